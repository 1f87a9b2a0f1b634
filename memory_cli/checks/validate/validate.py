"""Check a store's files, links and limits."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from memory_cli.checks.staged import Staged, baseline
from memory_cli.checks.validate import between_files, in_file
from memory_cli.checks.validate.in_file import Fault
from memory_cli.checks.validate.links import link_faults
from memory_cli.checks.validate.scope import (
    affected_files,
    changed_memories,
    entries_citing,
    named_files,
)
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.index.graph import Graph
from memory_cli.provenance.renames import revision_under
from memory_cli.results import Notice, cut, nearest
from memory_cli.search.overrides import lapsed_in_layers
from memory_cli.store import layout, unshared
from memory_cli.store.checkpoint import store_paths
from memory_cli.store.secrets import mask
from memory_cli.store.snapshot import Snapshot

_ERRORS = (
    *("dangling_link", "oversized_page", "parse_failure", "schema", "duplicate_id"),
    *("orphan_test", "conflict_markers", "secret", "over_budget", "outside_repository"),
)
_WARNINGS = (
    *("ambiguous_link", "missing_heading", "untested", "supersedes_cycle", "stale_citation"),
    *("conflict", "rules_budget", "orphan_review", "unknown_field", "ignored_field"),
    *("stray_queries", "not_a_file", unshared.CODE),
)
PROBLEMS_SHOWN = 500
# Each costs a search, and a first commit may bring tens of thousands of memories.
_COMPARED_FOR_CONFLICTS = 1000


@dataclass
class Problem:
    code: str
    severity: str
    path: str
    line: int
    message: str


@dataclass
class ValidateResult:
    ok: bool
    page_count: int
    edge_count: int
    # Errors first.
    problems: list[Problem]
    omitted: int = 0
    warnings: list[Notice] = field(default_factory=list)


def validate(
    snapshot: Snapshot,
    paths: Sequence[str] = (),
    *,
    strict: bool = False,
    limit: int | None = PROBLEMS_SHOWN,
) -> ValidateResult:
    """With `paths`, only of those files. Of the staging area, only what is new since HEAD."""
    warnings: list[Notice] = []
    named = named_files(snapshot, paths, warnings) if paths else None
    problems = find_problems(snapshot, warnings, named)
    if not (paths or revision_under(snapshot)):
        # Never a problem, since no other store may change this one's verdict.
        warnings += lapsed_in_layers(snapshot)
    shown, omitted = cut(problems, limit)
    return ValidateResult(
        ok=not any(strict or problem.severity == "error" for problem in problems),
        page_count=len(Corpus.of(snapshot).index.with_facet("page")),
        edge_count=len(Graph.of(snapshot).edges()),
        problems=shown,
        omitted=omitted,
        warnings=warnings,
    )


def find_problems(
    snapshot: Snapshot, warnings: list[Notice], named: set[str] | None = None
) -> list[Problem]:
    """What had to be left unchecked is added to `warnings`."""
    if staged := Staged.of(snapshot):
        faults = _new_faults(staged, _faults(snapshot, affected_files(staged)))
        faults = _drop_merged_in_faults(staged, faults, warnings)
        chosen = changed_memories(snapshot, staged.head, named)
    else:
        faults = _faults(snapshot, named)
        chosen = changed_memories(snapshot, None if named else baseline(snapshot), named)
    if _severity(snapshot, "conflict") != "off":
        compared, more = cut(chosen, _COMPARED_FOR_CONFLICTS)
        faults += between_files.conflicts(snapshot, compared)
        if more:
            message = f"{more:,} more changed memories were not compared for conflicts."
            warnings.append(
                Notice("omitted", snapshot.workspace.display_path(layout.MEMORIES), message)
            )
    return _problems(snapshot, (fault for fault in faults if named is None or fault.path in named))


def newly_stale(staged: Staged) -> list[Problem]:
    """The entries whose cited code this commit changes."""

    def stale(snapshot: Snapshot) -> list[Fault]:
        return list(
            between_files.stale_citations(snapshot, entries_citing(snapshot, staged.changed))
        )

    faults = stale(staged.snapshot)
    known = stale(staged.head) if faults and staged.head else []
    # One warning for each entry, of its gravest cause.
    gravest: dict[str, Fault] = {}
    for fault in _subtract_faults(faults, known, staged):
        gravest.setdefault(fault.path, fault)
    return _problems(staged.snapshot, gravest.values())


def _faults(snapshot: Snapshot, scope: set[str] | None) -> list[Fault]:
    """All that is wrong in the files of `scope`, and whatever else is cheap to find."""
    corpus = Corpus.of(snapshot)
    entries = list(corpus.entries()) if scope is None else corpus.in_files(scope)
    files = dict(snapshot.read_many(sorted(store_paths(snapshot) if scope is None else scope)))
    snapshot.confirm()
    faults = list(map(Fault.of, [*Cases.of(snapshot).notices(), *corpus.notices()]))
    reported = {fault.path for fault in faults if fault.code in _ERRORS}
    faults += in_file.schema_faults(snapshot, files, reported)
    if not revision_under(snapshot):
        faults += map(Fault.of, unshared.ignored_files(snapshot.workspace, files))
    return [
        *faults,
        *_unknown_codes(snapshot),
        *in_file.file_faults(snapshot, files),
        *in_file.oversized_pages(snapshot, entries),
        *map(Fault.of, link_faults(snapshot, entries)),
        *between_files.duplicate_ids(snapshot),
        *between_files.orphan_tests(snapshot),
        *between_files.rules_budget(snapshot),
        *between_files.review_faults(snapshot),
        *between_files.untested_entries(snapshot, entries),
        *between_files.supersedes_cycles(snapshot, entries),
        *between_files.stale_citations(snapshot, entries),
    ]


def _new_faults(staged: Staged, faults: list[Fault]) -> list[Fault]:
    if not faults or staged.head is None:
        return faults
    head = staged.head
    known = _faults(head, {staged.old_path(fault.path) for fault in faults})
    # If this commit makes a check stricter, all its faults count as new.
    alike = [
        f for f in known if _severity(head, f.code) in ("error", _severity(staged.snapshot, f.code))
    ]
    return _subtract_faults(faults, alike, staged)


def _drop_merged_in_faults(
    staged: Staged, faults: list[Fault], warnings: list[Notice]
) -> list[Fault]:
    """Keep the faults that a merge causes, and warn of those that the branch already had."""
    own = faults
    for side in staged.merge_parents if faults else ():
        own = _new_faults(side, own)
    brought = _problems(staged.snapshot, (Counter(faults) - Counter(own)).elements())
    for problem in (problem for problem in brought if problem.severity == "error"):
        message = f"The merged branch has this already: {problem.message}"
        warnings.append(Notice(problem.code, problem.path, message, problem.line))
    return own


def _subtract_faults(faults: list[Fault], known: list[Fault], staged: Staged) -> list[Fault]:
    left = Counter((fault.code, fault.path, fault.subject) for fault in known)
    new = []
    for fault in faults:
        key = (fault.code, staged.old_path(fault.path), fault.subject)
        left[key] -= 1
        if left[key] < 0:
            new.append(fault)
    return new


def _problems(snapshot: Snapshot, faults: Iterable[Fault]) -> list[Problem]:
    problems = []
    for fault in faults:
        if (severity := _severity(snapshot, fault.code)) != "off":
            shown = snapshot.workspace.shown_notice(Notice(fault.code, fault.path, fault.message))
            line, message = fault.line or 1, mask(shown.message)
            problems.append(Problem(fault.code, severity, shown.path, line, message))

    def place(problem: Problem) -> tuple[bool, str, int, str]:
        # Stale entries keep their order, which has the contradicted first.
        where = ("", 0) if problem.code == "stale_citation" else (problem.path, problem.line)
        return problem.severity != "error", *where, problem.code

    return sorted(problems, key=place)


def _severity(snapshot: Snapshot, code: str) -> str:
    default = "error" if code in _ERRORS else "warning"
    if code == "orphan_test":
        default = snapshot.config.dialect.orphan_severity
    return str(snapshot.config.values.get(f"validate.severity.{code}", default))


def _unknown_codes(snapshot: Snapshot) -> Iterator[Fault]:
    for code in snapshot.config.table("validate.severity").keys() - {*_ERRORS, *_WARNINGS}:
        meant = nearest(code, [*_ERRORS, *_WARNINGS], cutoff=0.5)
        hint = f" Did you mean '{meant}'?" if meant else ""
        message = f"'{code}' in validate.severity is not a code of `validate`.{hint}"
        yield Fault("unknown_field", layout.CONFIG, message, None, code)
