"""`Store` calls the same workflows as the command line."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal, Self, Unpack

from memory_cli.api.arguments import (
    Check,
    Fields,
    ListFilters,
    SearchFilters,
    Sort,
    StrPath,
    Texts,
    filters_from,
    plain,
    several,
    write_options,
)
from memory_cli.authoring import add, init, retire, update
from memory_cli.authoring.add import AddManyResult, AddOptions
from memory_cli.authoring.check_candidate import ConflictsResult, check_candidate
from memory_cli.authoring.editing import EditResult
from memory_cli.browse.listing import ListResult, list_entries
from memory_cli.browse.show import ShowResult, show
from memory_cli.checks.bench import BenchResult, bench
from memory_cli.checks.suite import SuiteResult, run_suite
from memory_cli.checks.validate.validate import ValidateResult, validate
from memory_cli.context.build import ContextResult, context
from memory_cli.index.reindex import ReindexResult, reindex
from memory_cli.results import UsageError
from memory_cli.reviews.propose import propose_in
from memory_cli.search.filters import repository_path
from memory_cli.search.recall import recall
from memory_cli.search.search import SearchResult
from memory_cli.store import usage
from memory_cli.store.change import WriteOptions
from memory_cli.store.reading import read
from memory_cli.store.workspace import Workspace, find_root
from memory_cli.upkeep.feedback import FeedbackResult, feedback


class Store:
    """A memory store. Every call sees the files as they are then. Use one object a thread.

    Arguments are named as the flags and the fields are. What the command line refuses raises
    `Refused`.
    """

    def __init__(
        self, path: StrPath | None = None, *, now: datetime | None = None, read_only: bool = False
    ) -> None:
        """Open the store at `path`, or the one that the command line would find."""
        aware = now.replace(tzinfo=now.tzinfo or UTC) if now else None
        self._workspace = Workspace(find_root(path), now=aware, read_only=read_only)

    @classmethod
    def init(cls, path: StrPath, *, git: bool = True, upgrade: bool = False) -> Self:
        """Make a store at exactly `path`, unless one is there, and open it."""
        root = Path(path).expanduser().resolve()
        return cls(init.init(root, WriteOptions(), git=git, upgrade=upgrade).root)

    @property
    def root(self) -> Path:
        return self._workspace.root

    def __repr__(self) -> str:
        return f"Store({str(self.root)!r})"

    def search(
        self,
        query: str = "",
        *,
        limit: int | None = None,
        rules: bool = True,
        intent: str | None = None,
        explain: bool = False,
        at: str | None = None,
        record: bool = True,
        **filters: Unpack[SearchFilters],
    ) -> SearchResult:
        """The best live entries. With `path` and no query, all that is known about that file."""
        if limit is not None and limit < 1:
            raise UsageError("The limit must be 1 or more.")
        [result] = recall(
            self._workspace,
            [query],
            at=at,
            record=record,
            limit=limit,
            filters=filters_from(self._workspace, filters, SearchFilters.__annotations__),
            rules=rules,
            intent=intent,
            explain=explain,
        )
        return result

    def context(
        self,
        prompt: str | None = None,
        *,
        budget: int | None = None,
        session: str | None = None,
        path: StrPath | None = None,
        tags: Texts = (),
        record: bool = True,
    ) -> ContextResult:
        """A block of text for a model to read before `prompt`, within `budget` tokens."""
        return context(
            self._workspace,
            prompt,
            budget=budget,
            session=session,
            path=repository_path(self._workspace, os.fspath(path)) if path else None,
            tags=several(tags),
            record=record,
        )

    def list(
        self,
        *,
        search: str | None = None,
        untested: bool = False,
        stale: bool = False,
        sort: Sort = "priority",
        order: Literal["asc", "desc"] | None = None,
        limit: int | None = None,
        offset: int = 0,
        at: str | None = None,
        **filters: Unpack[ListFilters],
    ) -> ListResult:
        """Retired entries too. It stops at 100 unless told otherwise; limit 0 is none."""
        return read(
            self._workspace,
            lambda snapshot: list_entries(
                snapshot,
                filters_from(self._workspace, filters, ListFilters.__annotations__),
                text=search,
                untested=untested,
                stale=stale,
                sort=sort,
                order=order,
                limit=limit,
                offset=offset,
            ),
            at=at,
        )

    def show(
        self,
        id: str | None = None,
        *,
        match: str | None = None,
        at: str | None = None,
        record: bool = True,
    ) -> ShowResult:
        """One entry whole, by its id or by some of its text."""
        shown = read(self._workspace, lambda snapshot: show(snapshot, id, match), at=at)
        if record and at is None:
            usage.record(self._workspace, "read", ids=[shown.memory["id"]])
        return shown

    def add(
        self,
        content: str,
        queries: Texts = (),
        *,
        id: str | None = None,
        untested: bool = False,
        propose: bool = False,
        force: bool = False,
        allow: Check | Iterable[Check] = (),
        checkpoint: bool = True,
        dry_run: bool = False,
        commit: bool = False,
        **fields: Unpack[Fields],
    ) -> EditResult:
        """Remember a fact, once it is proven that `queries` find it and that it breaks nothing."""
        named = {} if id is None else {"id": id}
        given = plain({**named, "content": content, "queries": queries, **fields})
        how = AddOptions(
            force=force, untested=untested, complete=True, propose=propose_in if propose else None
        )
        return add.add(
            self._workspace, given, write_options(dry_run, commit, allow, checkpoint), how
        )

    def add_many(
        self,
        candidates: Iterable[Mapping[str, Any]],
        *,
        untested: bool = False,
        propose: bool = False,
        force: bool = False,
        allow: Check | Iterable[Check] = (),
        checkpoint: bool = True,
        dry_run: bool = False,
        commit: bool = False,
    ) -> AddManyResult:
        """Each as `add` takes it, in one write. A refusal goes in `results`, and is not raised."""
        how = AddOptions(
            force=force, untested=untested, complete=True, propose=propose_in if propose else None
        )
        options = write_options(dry_run, commit, allow, checkpoint)
        return add.add_many(self._workspace, [plain(given) for given in candidates], options, how)

    def check_conflicts(self, candidate: Mapping[str, Any]) -> ConflictsResult:
        """What a whole candidate would repeat or contradict. Nothing is written."""
        given = plain(candidate)
        return read(self._workspace, lambda snapshot: check_candidate(snapshot, given))

    def update(
        self,
        id: str | None = None,
        *,
        match: str | None = None,
        content: str | None = None,
        queries: Texts | None = None,
        add_queries: Texts = (),
        force: bool = False,
        allow: Check | Iterable[Check] = (),
        dry_run: bool = False,
        commit: bool = False,
        **fields: Unpack[Fields],
    ) -> EditResult:
        """Each of `fields` replaces the old value whole, and None removes it."""
        required = {"content": content, "queries": queries}
        given = plain({**{k: v for k, v in required.items() if v is not None}, **fields})
        options = add.forced(write_options(dry_run, commit, allow), force)
        more = several(add_queries)
        return update.update(self._workspace, id, given, options, match=match, more_queries=more)

    def retire(
        self,
        id: str | None = None,
        reason: str | None = None,
        *,
        match: str | None = None,
        dry_run: bool = False,
        commit: bool = False,
    ) -> EditResult:
        """Take an entry out of search and tests. Its file stays."""
        options = write_options(dry_run, commit)
        return retire.retire(self._workspace, id, options, reason=reason, match=match)

    def restore(
        self,
        id: str | None = None,
        *,
        match: str | None = None,
        at: str | None = None,
        dry_run: bool = False,
        commit: bool = False,
    ) -> EditResult:
        """Undo `retire`, or go back to the version in the commit `at`."""
        return retire.restore(
            self._workspace, id, write_options(dry_run, commit), match=match, at=at
        )

    def feedback(
        self,
        id: str,
        *,
        useful: bool,
        query: str | None = None,
        as_test: bool = False,
        dry_run: bool = False,
        commit: bool = False,
    ) -> FeedbackResult:
        """Record whether an entry helped. `as_test` keeps that, with `query`, as a test."""
        options = write_options(dry_run, commit)
        return feedback(self._workspace, id, useful, options, query=query, as_test=as_test)

    def test(self, ids: Texts = (), *, strict: bool = False, at: str | None = None) -> SuiteResult:
        """Run the tests of `ids`, or all. A failure is not raised: see `ok`."""
        chosen = several(ids)
        return read(
            self._workspace, lambda snapshot: run_suite(snapshot, chosen, strict=strict), at=at
        )

    def validate(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        strict: bool = False,
        at: str | None = None,
    ) -> ValidateResult:
        """Check these files, or all. A problem is not raised: see `ok`."""
        chosen = several(paths)
        return read(
            self._workspace, lambda snapshot: validate(snapshot, chosen, strict=strict), at=at
        )

    def bench(self) -> BenchResult:
        """Time the queries of the tests."""
        return read(self._workspace, bench)

    def reindex(self) -> ReindexResult:
        """Rebuild the index from nothing. No edit needs this."""
        return read(self._workspace, reindex)
