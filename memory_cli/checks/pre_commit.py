"""What git's hook does: `validate --staged` and `test --staged`, on one reading of the store.

It also names the lines of instruction files that the commit makes false.

It takes no lock, since `--commit` holds the store's own while git runs the hook.
"""

from __future__ import annotations

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from memory_cli.checks.staged import Staged
from memory_cli.git.hooks import staged_changes
from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice, Refused
from memory_cli.store import layout
from memory_cli.store.layers import own_stores, stores_above
from memory_cli.store.relocation import moved_store
from memory_cli.store.revision import Revision
from memory_cli.store.workspace import Workspace, find_root, stores_around

if TYPE_CHECKING:
    from memory_cli.audit.audit import Finding
    from memory_cli.checks.validate.validate import Problem
    from memory_cli.checks.verdict import Failure

_OWN_FOLDERS = (f"{layout.MEMORIES}/", f"{layout.TEST_CASES}/")


@dataclass
class CommitCheck:
    ok: bool = True
    problems: list[Problem] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    false_lines: list[Finding] = field(default_factory=list)


def check_commit(store: str | None) -> CommitCheck:
    """Judge the commit that is being made in the current folder, in each store that it touches."""
    workspace = _own_store(store)
    staged = Staged.of(Revision.staged(workspace)) if workspace else None
    check = _check_staged(staged) if staged else CommitCheck()
    for other in _other_stores(workspace, staged):
        theirs = _check_staged(Revision.staged(other).memoize(Staged))
        check.ok = check.ok and theirs.ok
        check.problems += theirs.problems
        check.failures += theirs.failures
        check.warnings += theirs.warnings
        if not theirs.ok and stores_above(other):
            message = f"If this store is only test data, add it to `exclude` in {layout.CONFIG}."
            check.warnings.append(Notice("other_store", other.prefix, message))
    check.false_lines = _false_lines(staged)
    return check


def _other_stores(workspace: Workspace | None, staged: Staged | None) -> list[Workspace]:
    """The others in whose folders the commit changes something."""
    start = workspace or Workspace(Path.cwd())
    if start.repository is None:
        return []
    changed = staged.changed if staged else staged_changes(start.repository)
    base, top = start.root if staged else start.boundary, start.boundary
    folders = {Path(os.path.normpath(base / path)).parent for path in changed}
    roots = (root for folder in folders for root in stores_around(folder, top))
    return [other for other in own_stores(start, roots) if other is not workspace]


def _false_lines(staged: Staged | None) -> list[Finding]:
    """The instructions that this commit makes false. They never stop it, nor does a fault here."""
    if staged and all(path.startswith(_OWN_FOLDERS) for path in staged.changed):
        return []
    from memory_cli.audit.audit import audit

    snapshot = staged.snapshot if staged else None
    try:
        return audit(Path.cwd(), snapshot, since="HEAD", staged=True).findings
    except Refused:
        return []


def _check_staged(staged: Staged) -> CommitCheck:
    try:
        if staged.touches_store:
            return _check_store(staged)
    except Refused as refusal:
        # A teammate's newer format is not the fault of this commit.
        if refusal.code != "unsupported_format" or layout.CONFIG in staged.changed:
            raise
        return CommitCheck(warnings=[Notice(refusal.code, "", refusal.message)])
    return _check_code(staged)


def _own_store(store: str | None) -> Workspace | None:
    """The store, if this checkout has it: a hook also runs on other branches and clones."""
    try:
        workspace = Workspace(find_root(store))
    except Refused:
        repository = Workspace(Path.cwd()).repository
        return moved_store(repository, store) if repository and store else None
    return workspace if workspace.boundary == Workspace(Path.cwd()).boundary else None


def _check_store(staged: Staged) -> CommitCheck:
    from memory_cli.checks.suite import run_suite, unreadable_files
    from memory_cli.checks.validate.validate import find_problems
    from memory_cli.search import semantic

    snapshot, check = staged.snapshot, CommitCheck()
    check.problems = find_problems(snapshot, check.warnings)
    check.ok = not any(problem.severity == "error" for problem in check.problems)
    if missing := semantic.unavailable(snapshot):
        missing.message += " The retrieval tests were not run."
        check.warnings.append(snapshot.workspace.shown_notice(missing))
        return check
    suite = run_suite(snapshot)
    # `validate` gives the better message for a missing memory.
    check.failures = [f for f in suite.failures if check.ok or f.reason != "no_memory"]
    if check.ok and suite.unreadable:  # validate.severity has hidden the cause
        check.warnings += map(snapshot.workspace.shown_notice, unreadable_files(snapshot))
    check.ok = check.ok and suite.ok
    return check


def _check_code(staged: Staged) -> CommitCheck:
    """Warn of the memories that a commit of code makes stale. It is never blocked for them."""
    if not staged.changed or not Corpus.of(staged.snapshot).index.with_facet("cites"):
        return CommitCheck()
    from memory_cli.checks.validate.validate import newly_stale

    return CommitCheck(problems=newly_stale(staged))
