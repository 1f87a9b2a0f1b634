"""An entry as an item of a context block."""

from memory_cli.block.text import RULES, BlockItem, format_item
from memory_cli.citations.notation import label
from memory_cli.citations.staleness import citation_states, staleness_of
from memory_cli.citations.states import flag_beside
from memory_cli.index.corpus import Corpus
from memory_cli.store.entry import Entry, count_tokens
from memory_cli.store.layers import PERSONAL, store_mark
from memory_cli.store.snapshot import Snapshot


def entry_item(
    snapshot: Snapshot,
    heading: str,
    entry: Entry,
    section: int,
    budget: int,
    *,
    store: str = "",
) -> BlockItem:
    part = entry.sections[section] if entry.sections and heading != RULES else None
    content, place = _passage(entry, section, budget) if part else (entry.content, "")
    stale = staleness_of(snapshot, entry)
    marks = {
        "section: ": part["heading"] if part else None,
        "only part ": place,
        "": (entry.occurred_at or "")[:10],
        "said by ": entry.subject if entry.position is not None else None,
        "applies to ": ", ".join(entry.applies_to),
        "stale: ": stale.reason,
        "contradicted": " by the code" * stale.contradicted,
        "unknown: ": _unknown_citations(snapshot, entry),
        "needs review: ": flag_beside(entry.needs_review, stale.reason),
        "overrides ": ", ".join(entry.overrides),
        "superseded by ": ", ".join(_successors(snapshot, entry)),
    }
    shown = store_marks(snapshot, store)
    shown += [name + mark for name, mark in marks.items() if mark]
    # The key changes when the entry goes stale, so that it is sent again.
    key = "\0".join([entry.id, content, stale.reason or ""])
    text = format_item(entry.id, shown, content)
    return BlockItem(heading, entry.id, text, key, store, content, is_stale=bool(stale.causes))


def store_marks(snapshot: Snapshot, store: str) -> list[str]:
    name = store or (PERSONAL if snapshot.workspace.is_personal else "")
    return [store_mark(name)] if name else []


def _unknown_citations(snapshot: Snapshot, entry: Entry) -> str:
    states = citation_states(snapshot, entry)
    names = ", ".join(label(found.citation) for found in states if found.state == "unknown")
    return names and f"{names} was not checked"


def _passage(page: Entry, section: int, budget: int) -> tuple[str, str]:
    """The whole section if it fits half the budget, else the matching part and its number."""
    whole = "\n".join(page.sections[number]["text"] for number in page.parts_of(section))
    if count_tokens(whole) <= budget // 2:
        return whole, ""
    return page.sections[section]["text"], page.place_of(section)


def _successors(snapshot: Snapshot, entry: Entry) -> list[str]:
    corpus = Corpus.of(snapshot)
    newer = corpus.successors_of(entry.id) if corpus.index.with_facet("relation:supersedes") else []
    return [other.id for other in newer if other.is_live(snapshot.now)]
