"""`Store` with what only the command line, the MCP server and the pytest plugin need.

None of this is public. A door calls a public method of `Store` wherever one will do.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memory_cli.api.store import Store, T
from memory_cli.store.reading import read

if TYPE_CHECKING:
    from memory_cli import api
    from memory_cli.api.arguments import Texts
    from memory_cli.api.collection import CollectedSuite
    from memory_cli.conflicts.judging import UnclearPair
    from memory_cli.store.change import WriteOptions
    from memory_cli.store.snapshot import Snapshot
    from memory_cli.store.workspace import Workspace


class DoorStore(Store):
    """A candidate or a set of fields is any parsed JSON here: the workflow checks its shape.

    `options` go to the workflow as they are, so a new one needs no change in this class.
    """

    def __init__(
        self, workspace: Workspace, *, staged: bool = False, write: WriteOptions | None = None
    ) -> None:
        """`staged` reads the staging area. `write` replaces the write options of every verb."""
        self._workspace = workspace
        self._staged = staged
        self._write = write

    @staticmethod
    def create(root: Path | None, write: WriteOptions, **options: Any) -> api.InitResult:
        """Make a store at `root`, or at the default place for the current folder."""
        from memory_cli.authoring.init import default_root, init

        return init(root or default_root(Path.cwd()), write, **options)

    def search_many(
        self, queries: Sequence[str], filters: Mapping[str, Any], **options: Any
    ) -> Sequence[api.SearchResult]:
        """One result for each query, all from one snapshot."""
        return self._search(queries, filters, **options)

    def add_candidate(self, candidate: object, **options: Any) -> api.EditResult:
        return self._add(candidate, self._write_options(), **options)

    def add_candidates(self, candidates: Sequence[object], **options: Any) -> api.AddManyResult:
        return self._add_many(candidates, self._write_options(), **options)

    def check_candidate(self, candidate: object, **options: Any) -> api.ConflictsResult:
        return self._check_conflicts(candidate, **options)

    @staticmethod
    def doubts_of(candidate: Any, result: api.ConflictsResult) -> list[UnclearPair]:
        """The pairs in `result` that only a judge can settle."""
        from memory_cli.authoring.check_candidate import doubts_of

        return doubts_of(candidate, result)

    def update_fields(self, id: str | None, fields: object, **options: Any) -> api.EditResult:
        return self._update(id, fields, self._write_options(), **options)

    def validate_with_limit(
        self, paths: Sequence[str], limit: int | None, **options: Any
    ) -> api.ValidateResult:
        return self._validate(paths, limit=limit, **options)

    def test_with_junit(
        self, ids: Sequence[str], *, strict: bool, at: str | None
    ) -> tuple[api.SuiteResult, bytes]:
        """The result and its JUnit XML, both from one snapshot."""
        from memory_cli.checks.junit import junit_report
        from memory_cli.checks.suite import chosen_cases, run_suite

        def work(snapshot: Snapshot) -> tuple[api.SuiteResult, bytes]:
            result = run_suite(snapshot, ids, strict=strict)
            return result, junit_report(chosen_cases(snapshot, ids), result, strict=strict)

        return self._read(work, at=at)

    def collect_tests(self) -> CollectedSuite:
        from memory_cli.api.collection import collect

        return self._read(collect)

    def _read(self, work: Callable[[Snapshot], T], *, at: str | None = None) -> T:
        return read(self._workspace, work, at=at, staged=self._staged)

    def _write_options(
        self,
        dry_run: bool = False,
        commit: bool = False,
        allow: Texts = (),
        checkpoint: bool = True,
    ) -> WriteOptions:
        return self._write or super()._write_options(dry_run, commit, allow, checkpoint)
