"""Whether an entry is stale, and why.

Search asks this of every hit, so it imports little until it has to.
"""

from collections.abc import Iterable
from contextlib import suppress

from memory_cli.citations.notation import cited_path, label
from memory_cli.citations.states import CitationState, StaleCause, Staleness, unknown_state
from memory_cli.git.deadline import OutOfTime, optional_work
from memory_cli.store.entry import Citation, Entry
from memory_cli.store.snapshot import Snapshot

_MOST_NAMED = 4


def citation_state(snapshot: Snapshot, written: str | Citation) -> CitationState:
    """A citation against the snapshot's own code: the work tree, staging area or commit."""
    known, key = snapshot.memoize(_known_states), repr(written)
    if key not in known:
        known[key] = _find_state(snapshot, written)
    return known[key]


def _known_states(_: Snapshot) -> dict[str, CitationState]:
    return {}


def _find_state(snapshot: Snapshot, written: str | Citation) -> CitationState:
    from memory_cli.citations.checker import checker_of

    path = cited_path(written)
    with suppress(OutOfTime), optional_work():
        found = checker_of(snapshot).state(written)
        if not found.is_stale and found.path == path:
            return found
        from memory_cli.citations.visibility import doubt_about

        why = doubt_about(snapshot, found)
        return unknown_state(written, why) if why else found
    return unknown_state(written, "there was no time to check it")


def citation_states(snapshot: Snapshot, entry: Entry) -> list[CitationState]:
    return [citation_state(snapshot, citation) for citation in entry.citations]


def may_follow_a_file(entry: Entry) -> bool:
    """0.1 marked its imports with nothing but their source."""
    is_from_prose = (entry.source or "").endswith((".md", ".mdc", "rules")) and not entry.is_page
    return bool(entry.statement) or is_from_prose


def staleness_of(snapshot: Snapshot, entry: Entry) -> Staleness:
    """Every cause of staleness is gathered here. Those that contradict the entry come first."""
    causes = [*_citation_causes(snapshot, entry)]
    if entry.references:
        from memory_cli.citations.references import reference_causes

        told = {each.old for cause in causes for each in cause.contradictions}
        named = reference_causes(snapshot, entry)
        causes += [cause for cause in named if cause.source.rpartition("::")[2] not in told]
    if may_follow_a_file(entry):
        from memory_cli.citations.imported import statement_causes

        causes += statement_causes(snapshot, entry)
    return Staleness(tuple(sorted(causes, key=lambda cause: not cause.contradictions)))


def stale_entries(snapshot: Snapshot, entries: Iterable[Entry]) -> list[tuple[Entry, Staleness]]:
    """Those that are stale, in their order but with the contradicted first."""
    found = [(entry, staleness_of(snapshot, entry)) for entry in entries]
    return sorted((pair for pair in found if pair[1].causes), key=lambda p: not p[1].contradicted)


def stale_reason(snapshot: Snapshot, entry: Entry) -> str | None:
    return staleness_of(snapshot, entry).reason


def _citation_causes(snapshot: Snapshot, entry: Entry) -> Iterable[StaleCause]:
    for found in citation_states(snapshot, entry):
        if not found.is_stale:
            continue
        source, reason, lost = label(found.citation), found.reason or "", []
        if found.state == "changed":
            from memory_cli.citations.contradictions import find_contradictions

            with suppress(OutOfTime), optional_work():
                lost = find_contradictions(snapshot, entry, found)
        if lost:
            reason += f": {', '.join(list(dict.fromkeys(map(str, lost)))[:_MOST_NAMED])}"
        key = found.citation.get("digest") or source
        yield StaleCause(key, source, reason, tuple(lost), found.state == "missing")
