"""Each tool's call to its workflow. The arguments have been checked against the listing."""

from collections.abc import Sequence
from typing import Any

from memory_cli.authoring.add import AddOptions, add
from memory_cli.authoring.retire import retire as retire_entry
from memory_cli.authoring.update import update
from memory_cli.browse.show import show
from memory_cli.checks.suite import run_suite
from memory_cli.context.build import context
from memory_cli.results import UsageError
from memory_cli.reviews.propose import propose_in
from memory_cli.search.filters import Filters, repository_path
from memory_cli.search.recall import recall as search_stores
from memory_cli.store import reading, usage
from memory_cli.store.change import WriteOptions
from memory_cli.store.workspace import Workspace


def recall(
    workspace: Workspace,
    query: str = "",
    path: str = "",
    tags: Sequence[str] = (),
    limit: float | None = None,
) -> object:
    if not (query or path):
        return context(workspace, tags=tags)
    filters = Filters(tags=tuple(tags), path=repository_path(workspace, path) if path else None)
    # JSON Schema takes 5.0 for an integer.
    return search_stores(workspace, [query], filters=filters, limit=limit and int(limit))[0]


def read(workspace: Workspace, id: str) -> object:
    shown = reading.read(workspace, lambda snapshot: show(snapshot, id))
    usage.record(workspace, "read", ids=[shown.memory["id"]])
    return shown


def remember(workspace: Workspace, propose: bool = False, **candidate: Any) -> object:
    return add(
        workspace,
        candidate,
        WriteOptions(),
        AddOptions(complete=True, propose=propose_in if propose else None),
    )


def revise(
    workspace: Workspace, id: str, add_queries: Sequence[str] = (), retire: str = "", **fields: Any
) -> object:
    if bool(retire) == bool(fields or add_queries):
        raise UsageError("Give either the fields to change, or retire with the reason.")
    if retire:
        return retire_entry(workspace, id, WriteOptions(), reason=retire)
    return update(workspace, id, fields, WriteOptions(), more_queries=add_queries)


def check(workspace: Workspace, ids: Sequence[str] = ()) -> object:
    return reading.read(workspace, lambda snapshot: run_suite(snapshot, ids))
