"""`Store` is the one caller of every workflow that two doors share.

The command line imports this module, so each verb imports its workflow only when it is called.
Result types are written `api.Name`, which `typing.get_type_hints` resolves on demand.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Self, TypeVar, Unpack

from memory_cli import api
from memory_cli.api.arguments import (
    Check,
    ListFilters,
    MemoryFields,
    SearchFilters,
    Sort,
    StrPath,
    Texts,
)
from memory_cli.api.conversions import add_options, as_filters, as_json, as_strings, write_options
from memory_cli.results import Refused, UsageError
from memory_cli.store.layers import Layers
from memory_cli.store.reading import read
from memory_cli.store.work_trees import store_for_paths
from memory_cli.store.workspace import Workspace, find_root

if TYPE_CHECKING:
    from memory_cli.store.change import WriteOptions
    from memory_cli.store.snapshot import Snapshot

T = TypeVar("T")


class Store:
    """A memory store. Every call sees the files as they are then. Give each thread its own.

    Arguments are named as the flags and the fields are. What the command line refuses raises
    `Refused`.
    """

    def __init__(
        self, path: StrPath | None = None, *, now: datetime | None = None, read_only: bool = False
    ) -> None:
        """Open the store at `path`, or the one that the command line would find."""
        self._workspace = Workspace(find_root(path), now=now, read_only=read_only)

    @classmethod
    def init(cls, path: StrPath, *, git: bool = True, upgrade: bool = False) -> Self:
        """Make a store at exactly `path`, unless one is there, and open it."""
        from memory_cli.authoring.init import init
        from memory_cli.store.change import WriteOptions

        root = Path(path).expanduser().resolve()
        return cls(init(root, WriteOptions(), git=git, upgrade=upgrade).root)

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
    ) -> api.SearchResult:
        """The best live entries. With `path` and no query, all that is known about that file."""
        if limit is not None and limit < 1:
            raise UsageError("The limit must be 1 or more.")
        [result] = self._search(
            [query],
            filters,
            limit=limit,
            rules=rules,
            intent=intent,
            explain=explain,
            at=at,
            record=record,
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
        explain: bool = False,
    ) -> api.ContextResult:
        """A block of text for a model to read before `prompt`, within `budget` tokens."""
        from memory_cli.context.build import context
        from memory_cli.search.filters import repository_path

        workspace = self._workspace_for(path)
        return context(
            workspace,
            prompt,
            budget=budget,
            session=session,
            path=repository_path(workspace, os.fspath(path)) if path else None,
            tags=as_strings(tags),
            record=record,
            explain=explain,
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
    ) -> api.ListResult:
        """List entries, retired ones too. The default limit is 100, and 0 means no limit."""
        from memory_cli.browse.listing import list_entries

        workspace = self._workspace_for(filters.get("path"))
        return read(
            workspace,
            lambda snapshot: list_entries(
                snapshot.for_user(dates_from_history=True),
                as_filters(workspace, filters, ListFilters.__annotations__),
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
    ) -> api.ShowResult:
        """One entry whole, by its id or by some of its text. An id may be of another layer."""
        from memory_cli.browse.elsewhere import find_elsewhere
        from memory_cli.browse.show import show
        from memory_cli.store import usage

        workspace = self._workspace
        try:
            shown = self._read(lambda snapshot: show(snapshot.for_user(), id, match), at=at)
        except Refused as refusal:
            may_be_elsewhere = refusal.code == "not_found" and at is None
            if not (may_be_elsewhere and id and (found := find_elsewhere(workspace, id))):
                raise
            layer, entry_id = found
            workspace = layer.workspace
            shown = Layers(self._workspace).read(layer, lambda s: show(s.for_user(), entry_id))
            shown.store = layer.label or None
        if record and at is None:
            usage.record(workspace, "read", ids=[shown.memory["id"]])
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
        **fields: Unpack[MemoryFields],
    ) -> api.EditResult:
        """Remember a fact, once it is proven that `queries` find it and that it breaks nothing."""
        named = {} if id is None else {"id": id}
        given = as_json({**named, "content": content, "queries": queries, **fields})
        write = self._write_options(dry_run, commit, allow, checkpoint)
        return self._add(given, write, untested=untested, propose=propose, force=force)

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
    ) -> api.AddManyResult:
        """Each as `add` takes it, in one write. A refusal goes in `results`, and is not raised."""
        write = self._write_options(dry_run, commit, allow, checkpoint)
        given = [as_json(candidate) for candidate in candidates]
        return self._add_many(given, write, untested=untested, propose=propose, force=force)

    def check_conflicts(self, candidate: Mapping[str, Any]) -> api.ConflictsResult:
        """What a whole candidate would repeat or contradict. Nothing is written."""
        return self._check_conflicts(as_json(candidate))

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
        **fields: Unpack[MemoryFields],
    ) -> api.EditResult:
        """Each of `fields` replaces the old value whole, and None removes it."""
        required = {"content": content, "queries": queries}
        given = as_json({**{k: v for k, v in required.items() if v is not None}, **fields})
        write = self._write_options(dry_run, commit, allow)
        more = as_strings(add_queries)
        return self._update(id, given, write, force=force, match=match, more_queries=more)

    def retire(
        self,
        id: str | None = None,
        reason: str | None = None,
        *,
        match: str | None = None,
        allow: Check | Iterable[Check] = (),
        dry_run: bool = False,
        commit: bool = False,
    ) -> api.EditResult:
        """Take an entry out of search and tests. Its file stays."""
        from memory_cli.authoring.destination import write_where_cited
        from memory_cli.authoring.retire import retire

        write = self._write_options(dry_run, commit, allow)
        return write_where_cited(
            self._workspace, [], lambda at: retire(at, id, write, reason=reason, match=match)
        )

    def restore(
        self,
        id: str | None = None,
        *,
        match: str | None = None,
        at: str | None = None,
        checkpoint: bool = True,
        dry_run: bool = False,
        commit: bool = False,
    ) -> api.EditResult:
        """Undo `retire`, or go back to the version in the commit `at`."""
        from memory_cli.authoring.retire import restore

        write = self._write_options(dry_run, commit, checkpoint=checkpoint)
        return restore(self._workspace, id, write, match=match, at=at)

    def feedback(
        self,
        id: str,
        *,
        useful: bool,
        query: str | None = None,
        prompt: str | None = None,
        as_test: bool = False,
        allow: Check | Iterable[Check] = (),
        dry_run: bool = False,
        commit: bool = False,
    ) -> api.FeedbackResult:
        """Record whether an entry helped. `as_test` keeps that as a test of search or the hook."""
        from memory_cli.upkeep.feedback import feedback

        write = self._write_options(dry_run, commit, allow)
        return feedback(
            self._workspace, id, useful, write, query=query, prompt=prompt, as_test=as_test
        )

    def test(
        self, ids: Texts = (), *, strict: bool = False, at: str | None = None
    ) -> api.SuiteResult:
        """Run the tests of `ids`, or all. A failure is not raised: see `ok`."""
        from memory_cli.checks.suite import run_suite

        chosen = as_strings(ids)
        return self._read(lambda snapshot: run_suite(snapshot, chosen, strict=strict), at=at)

    def validate(
        self,
        paths: StrPath | Iterable[StrPath] = (),
        *,
        strict: bool = False,
        at: str | None = None,
    ) -> api.ValidateResult:
        """Check these files, or all. A problem is not raised: see `ok`."""
        return self._validate(as_strings(paths), strict=strict, at=at)

    def bench(self) -> api.BenchResult:
        """Time the queries of the tests."""
        from memory_cli.checks.bench import bench

        return self._read(bench)

    def reindex(self) -> api.ReindexResult:
        """Rebuild the index from nothing. No edit needs this."""
        from memory_cli.index.reindex import reindex

        return self._read(reindex)

    # What follows is shared with `DoorStore`. `options` go to the workflow as they are.

    def _read(self, work: Callable[[Snapshot], T], *, at: str | None = None) -> T:
        return read(self._workspace, work, at=at)

    def _workspace_for(self, path: StrPath | None) -> Workspace:
        return store_for_paths(self._workspace, [os.fspath(path)] if path else [])

    def _write_options(
        self,
        dry_run: bool = False,
        commit: bool = False,
        allow: Texts = (),
        checkpoint: bool = True,
    ) -> WriteOptions:
        return write_options(dry_run, commit, allow, checkpoint)

    def _search(
        self, queries: Sequence[str], filters: Mapping[str, Any], **options: Any
    ) -> Sequence[api.SearchResult]:
        from memory_cli.search.recall import recall

        workspace = self._workspace_for(filters.get("path"))
        checked = as_filters(workspace, filters, SearchFilters.__annotations__)
        return recall(workspace, queries, filters=checked, **options)

    def _add(self, candidate: object, write: WriteOptions, **options: Any) -> api.EditResult:
        from memory_cli.authoring.add import add
        from memory_cli.authoring.destination import write_where_cited

        return write_where_cited(
            self._workspace,
            [candidate],
            lambda at: add(at, candidate, write, add_options(**options)),
        )

    def _add_many(
        self, candidates: Sequence[object], write: WriteOptions, **options: Any
    ) -> api.AddManyResult:
        from memory_cli.authoring.add import add_many
        from memory_cli.authoring.destination import write_where_cited

        how = add_options(**options)
        return write_where_cited(
            self._workspace, candidates, lambda at: add_many(at, candidates, write, how)
        )

    def _check_conflicts(self, candidate: object, **options: Any) -> api.ConflictsResult:
        from memory_cli.authoring.check_candidate import check_candidate

        return self._read(lambda snapshot: check_candidate(snapshot, candidate, **options))

    def _update(
        self,
        id: str | None,
        fields: object,
        write: WriteOptions,
        *,
        force: bool = False,
        **options: Any,
    ) -> api.EditResult:
        from memory_cli.authoring.add import with_force
        from memory_cli.authoring.destination import write_where_cited
        from memory_cli.authoring.update import update

        write = with_force(write, force)
        return write_where_cited(
            self._workspace, [fields], lambda at: update(at, id, fields, write, **options)
        )

    def _validate(
        self, paths: Sequence[str], *, at: str | None, **options: Any
    ) -> api.ValidateResult:
        from memory_cli.checks.validate.validate import validate

        return self._read(lambda snapshot: validate(snapshot, paths, **options), at=at)
