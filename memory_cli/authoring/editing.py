"""The small edits that adding, updating and retiring share. Each works inside a Change."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import reduce

from memory_cli.advice import Advice, Argument, with_advice
from memory_cli.conflicts.find import Related
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Refused
from memory_cli.store import ids, layout
from memory_cli.store.cases import PROBE_KINDS
from memory_cli.store.change import Change, Written
from memory_cli.store.decoding import Unreadable
from memory_cli.store.entry import Citation, Entry

RETIREMENT = ("status", "retired_at", "retired_reason", "former_status")
# The frontmatter that commands maintain. The rest of a page is its author's.
_KEPT_FOR_PAGES = frozenset({*RETIREMENT, "needs_review", "citations"})


@dataclass
class EditResult(Written):
    status: str
    id: str
    # Absolute, as the ten-command contract has it.
    path: str
    # The values that were replaced. None stands for a field that was absent.
    previous: Json = field(default_factory=dict)
    superseded: list[str] = field(default_factory=list)
    related: list[Related] = field(default_factory=list)
    # The id of the review that was filed in place of the edit.
    review: str | None = None


def absolute_path(change: Change, path: str) -> str:
    return str((change.workspace.root / path).resolve())


def patch_json(change: Change, path: str, patch: Json) -> Json:
    """Set the fields of `patch`, remove those that are None, and return what they replaced."""
    document = change.read_json(path)
    previous = {name: document.get(name) for name in patch if document.get(name) != patch[name]}
    if previous:
        merged = (document | {name: patch[name] for name in previous}).items()
        change.write_json(path, {k: v for k, v in merged if v is not None or k not in previous})
    return previous


def patch_memory(change: Change, entry: Entry, patch: Json) -> Json:
    if entry.is_page:
        return _patch_page(change, entry, patch)
    previous = patch_json(change, entry.path, patch)
    if previous and (stamp := change.after.config.dialect.edit_stamp(_today(change))):
        patch_json(change, entry.path, stamp)
    return previous


def _patch_page(change: Change, entry: Entry, patch: Json) -> Json:
    from memory_cli.store.pages.edit import set_fields
    from memory_cli.store.pages.parse import frontmatter_values

    old = frontmatter_values(change.after.read(entry.path) or b"")
    patch = {name: value for name, value in patch.items() if old.get(name) != value}
    if not _KEPT_FOR_PAGES.issuperset(patch):
        raise Refused(
            "is_a_page",
            f"{entry.id} is a page: edit {change.workspace.display_path(entry.path)} itself.",
            id=entry.id,
        )
    if patch:
        edit_page(change, entry.path, lambda data: set_fields(data, patch))
    return {name: old.get(name) for name in patch}


def edit_page(change: Change, path: str, edited: Callable[[bytes], bytes]) -> None:
    try:
        change.write(path, edited(change.after.read(path) or b""))
    except Unreadable as fault:
        raise fault.refusal(change.workspace.display_path(path)) from None


def patch_test(change: Change, entry: Entry, patch: Json) -> Json:
    """Patch the entry's test case. If it has none and `patch` has something to run, create one."""
    cases = Cases.of(change.after).for_entry(entry.id)
    if cases:
        if not any(map((vars(cases[0]) | patch).get, PROBE_KINDS)) and cases[0].probes:
            message = "That would leave its test with nothing to run. Give a query."
            raise Refused("invalid", message, status="invalid", id=entry.id)
        return patch_json(change, cases[0].path, patch)
    if any(map(patch.get, PROBE_KINDS)):
        require_readable_test(change, entry.id)
        start = {
            "memory_id": entry.id,
            "priority": entry.priority,
            "queries": [],
            "must_include": [],
        }
        given = {name: value for name, value in patch.items() if value is not None}
        change.write_json(free_path(change, layout.test_case_path(entry.id)), start | given)
        return dict.fromkeys(filter(patch.get, PROBE_KINDS))
    return {}


def require_readable_test(change: Change, entry_id: str) -> None:
    """Refuse if the entry's test file is there and broken, rather than write a second one."""
    if faults := Cases.of(change.after).unreadable_for(entry_id):
        shown = change.workspace.display_path(faults[0].path)
        message = f"Its test, {shown}, cannot be read. {faults[0].message} Mend or delete it first."
        raise Refused(faults[0].code, message, id=entry_id, path=shown)


def free_path(change: Change, path: str) -> str:
    """`path`, or one beside it if a file for another id has that name."""
    if change.after.read(path) is None:
        return path
    stem = path.removesuffix(".json")
    return free_path(change, f"{stem}-{ids.generate_id([], stem)}.json")


def retire_in(change: Change, entry: Entry, reason: str | None) -> Json:
    patch = {"status": "retired", "retired_at": entry.retired_at or _today(change)}
    previous = patch_memory(change, entry, patch | ({"retired_reason": reason} if reason else {}))
    # Save a status that the author set, such as "accepted", for `restore` to put back.
    if previous.get("status") not in (None, "active"):
        patch_memory(change, entry, {"former_status": previous["status"]})
    return previous


def link_in(change: Change, entry: Entry, links: dict[str, list[str]]) -> Json:
    """Add edges by relation. A superseded entry is retired, and `entry` inherits its tests."""
    edges = list(entry.edges)
    inherited: Json = {}
    for relation, targets in links.items():
        for target in list(map(Corpus.of(change.after).require, targets)):
            if target.id == entry.id:
                raise Refused("invalid", f"{entry.id} cannot link to itself.", status="invalid")
            if target.id not in entry.targets(relation):
                edges.append({"to": target.id, "relation": relation})
            if relation == "supersedes":
                inherited = join_probes(inherited, probes_of(change, target.id))
                retire_in(change, target, f"superseded by {entry.id}")
                if target.pinned and not entry.pinned:
                    advice = Advice("{} makes it one.", Argument("pinned", True))
                    message = with_advice(f"{target.id} was a rule, and this is not.", [advice])
                    change.warn("rule_dropped", entry.path, message)
    previous = patch_memory(change, entry, {"edges": edges}) if edges != entry.edges else {}
    if inherited:
        previous |= patch_test(change, entry, join_probes(probes_of(change, entry.id), inherited))
    return previous


def warn_if_hidden(change: Change, entry: Entry) -> None:
    if not entry.is_live(change.after.now):
        state = "is retired" if entry.status == "retired" else f"expired on {entry.expires_at}"
        message = f"It {state}, so search will not return it. `memory-cli restore` brings it back."
        change.warn("not_live", entry.path, message)


def warn_of_dangling_edges(change: Change, entry_id: str) -> None:
    corpus = Corpus.of(change.after)
    entry = corpus.require(entry_id)
    for edge in entry.edges:
        if not corpus.get(edge["to"]):
            message = f"The edge to '{edge['to']}' names no memory or page, so `validate` fails."
            change.warn("dangling_link", entry.path, message)


def queries_of(change: Change, entry_id: str) -> list[str]:
    return [query for case in Cases.of(change.after).for_entry(entry_id) for query in case.queries]


def probes_of(change: Change, entry_id: str) -> Json:
    """What the entry's tests run, as the fields of a test case."""
    return reduce(join_probes, map(vars, Cases.of(change.after).for_entry(entry_id)), {})


def join_probes(own: Json, other: Json) -> Json:
    """The queries and prompts of both. Where they disagree on a prompt, `own` is right."""
    opposites: Json = {
        "queries": [],
        "prompts": own.get("silent_on"),
        "silent_on": own.get("prompts"),
    }
    joined = {
        name: [*(own.get(name) or ()), *(t for t in other.get(name, ()) if t not in (barred or ()))]
        for name, barred in opposites.items()
    }
    return {name: list(dict.fromkeys(texts)) for name, texts in joined.items() if texts}


def anchor_citations(change: Change, fields: Json, held: Sequence[Citation] = ()) -> Json:
    """`fields` with each citation tied to the text that it names. Those `held` may be stale."""
    if not isinstance(fields.get("citations"), list):
        return fields
    from memory_cli.citations.anchoring import Anchorer

    anchorer = Anchorer(change.workspace)
    citations = [c if c in held else anchorer.anchor(c) for c in fields["citations"]]
    distinct = [citation for n, citation in enumerate(citations) if citation not in citations[:n]]
    return {**fields, "citations": distinct}


def _today(change: Change) -> str:
    return change.after.now.date().isoformat()
