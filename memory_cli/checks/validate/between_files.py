"""What can be wrong between the files of a store."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from graphlib import CycleError, TopologicalSorter

from memory_cli.checks.rules_budget import ADVICE, RulesBudget
from memory_cli.checks.validate.in_file import Fault
from memory_cli.citations.notation import cited_path
from memory_cli.citations.remedies import stale_notice
from memory_cli.citations.staleness import stale_entries
from memory_cli.citations.states import Staleness
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.index.graph import Graph
from memory_cli.results import nearest
from memory_cli.store import layout
from memory_cli.store.decoding import line_of, line_with
from memory_cli.store.entry import Entry
from memory_cli.store.ids import fold_id
from memory_cli.store.pages.resolve import slug_of
from memory_cli.store.snapshot import Snapshot

_MUST_BE_TESTED = ("constitutional", "critical", "important")
# Finding the nearest id compares with every id, so it is skipped for many orphans.
_SUGGESTIONS = 20


def duplicate_ids(snapshot: Snapshot) -> Iterator[Fault]:
    """Reported for every file with the id, so that validating any one of them finds it."""
    index = Corpus.of(snapshot).index
    holders: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for entry_id, path in zip(index.column("id"), index.column("path"), strict=True):
        if entry_id:
            holders[fold_id(entry_id)][path] = entry_id
    for key, ids in holders.items():
        for path, entry_id in ids.items() if len(ids) > 1 else ():
            other = min(ids.keys() - {path})
            how = "" if ids[other] == entry_id else ", but for case or Unicode form"
            message = (
                f"{snapshot.workspace.display_path(other)} also has the id '{entry_id}'{how}. "
                "Rename or remove one of them."
            )
            yield Fault("duplicate_id", path, message, line_of(snapshot.read(path), "id"), key)


def orphan_tests(snapshot: Snapshot) -> Iterator[Fault]:
    """Tests whose entry is gone. An unreadable entry is reported itself, and its test is not."""
    cases, corpus = Cases.of(snapshot), Corpus.of(snapshot)
    ids = corpus.ids()
    files = zip(corpus.index.column("path"), corpus.index.column("id"), strict=True)
    unread = {path for path, entry_id in files if not entry_id}
    for count, lost in enumerate(sorted(cases.named_ids() - ids)):
        if unread & {layout.memory_path(lost), snapshot.config.page_path(slug_of(lost))}:
            continue
        meant = count < _SUGGESTIONS and nearest(lost, ids, cutoff=0.8)
        advice = f"Did you mean '{meant}'?" if meant else "Bring it back, or delete this test case."
        for case in cases.for_entry(lost):
            line = line_of(snapshot.read(case.path), "memory_id")
            message = f"No entry has the id '{lost}'. {advice}"
            yield Fault("orphan_test", case.path, message, line, lost)


def untested_entries(snapshot: Snapshot, entries: Iterable[Entry]) -> Iterator[Fault]:
    tested = Cases.of(snapshot).tested_ids()
    for entry in entries:
        matters = entry.tier in _MUST_BE_TESTED and not entry.is_page
        if matters and entry.id not in tested and entry.is_live(snapshot.now):
            yield Fault(
                "untested",
                entry.path,
                f"'{entry.id}' is {entry.tier} and has no test. "
                f"`memory-cli update {entry.id} -q QUERY` adds one.",
            )


def rules_budget(snapshot: Snapshot) -> Iterator[Fault]:
    budget = RulesBudget(snapshot)
    if budget.used and budget.is_nearly_spent:
        code = "over_budget" if budget.is_over else "rules_budget"
        yield Fault(code, layout.CONFIG, f"{budget.usage} {ADVICE}")


def supersedes_cycles(snapshot: Snapshot, entries: Iterable[Entry]) -> Iterator[Fault]:
    """The cycles that can be reached from `entries`, each at all of its members."""
    graph = Graph.of(snapshot)
    replaces: dict[str, dict[str, int | None]] = {}
    paths = {}
    waiting = list(filter(_supersedes_something, entries))
    while waiting:
        if (entry := waiting.pop()).id not in replaces:
            edges = [edge for edge in graph.outgoing(entry) if edge.relation == "supersedes"]
            replaces[entry.id] = {edge.target.id: edge.line for edge in edges}
            paths[entry.id] = entry.path
            waiting += [edge.target for edge in edges]
    while cycle := _find_cycle(replaces):
        for place, member in enumerate(cycle):
            loop = [*cycle[place:], *cycle[: place + 1]]
            message = f"These supersede each other: {' → '.join(loop)}. Unlink one of them."
            yield Fault("supersedes_cycle", paths[member], message, replaces[member].pop(loop[1]))


def stale_citations(snapshot: Snapshot, entries: Iterable[Entry]) -> Iterator[Fault]:
    live = (entry for entry in entries if entry.is_live(snapshot.now))
    for entry, staleness in stale_entries(snapshot, live):
        for cause in staleness.causes:
            verdict = "is contradicted" if cause.contradictions else "may be stale"
            yield Fault(
                "stale_citation",
                entry.path,
                f"'{entry.id}' {verdict}: {stale_notice(entry, Staleness((cause,)))}",
                line_with(snapshot.read(entry.path), cited_path(cause.source)),
                cause.source,
            )


def review_faults(snapshot: Snapshot) -> Iterator[Fault]:
    if not snapshot.listing(layout.REVIEWS, ".json"):
        return
    from memory_cli.store.review import read_reviews

    reviews, notices = read_reviews(snapshot)
    yield from map(Fault.of, notices)
    ids, first_with = Corpus.of(snapshot).ids(), dict[str, str]()
    for review in reviews:
        if (first := first_with.setdefault(review.id, review.path)) != review.path:
            message = f"{snapshot.workspace.display_path(first)} also has the id '{review.id}'."
            yield Fault("duplicate_id", review.path, f"{message} Remove one of them.")
        if review.status == "pending" and review.memory_id not in ids:
            yield Fault(
                "orphan_review",
                review.path,
                f"It waits to change '{review.memory_id}', which is gone. "
                f"`memory-cli review reject {review.id}` closes it.",
            )


def conflicts(snapshot: Snapshot, entries: Iterable[Entry]) -> Iterator[Fault]:
    """Memories that conflict, each pair reported once."""
    told = set()
    for entry in entries:
        from memory_cli.conflicts.find import find_conflicts

        for conflict in find_conflicts(snapshot, entry).conflicts:
            for other in conflict.matching_ids:
                if (pair := frozenset((entry.id, other))) not in told:
                    told.add(pair)
                    yield Fault(
                        "conflict",
                        entry.path,
                        f"'{entry.id}' conflicts with '{other}' ({conflict.kind}: "
                        f"{conflict.reason}). Retire one, or if both hold, run "
                        f"`memory-cli link {entry.id} {other} --relation distinct_from`.",
                        line_of(snapshot.read(entry.path), "content"),
                        other,
                    )


def _supersedes_something(entry: Entry) -> bool:
    in_page = any(link.get("relation") == "supersedes" for link in entry.links)
    return in_page or bool(entry.targets("supersedes"))


def _find_cycle(targets: dict[str, dict[str, int | None]]) -> list[str]:
    """Each member points to the next, and the last to the first. Empty if there is no cycle."""
    try:
        TopologicalSorter(dict(sorted(targets.items()))).prepare()
    except CycleError as found:
        return list(reversed(found.args[1][1:]))
    return []
