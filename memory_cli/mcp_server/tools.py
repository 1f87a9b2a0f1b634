"""Each tool's call to `Store`. The arguments have been checked against the listing."""

from collections.abc import Sequence
from typing import Any

from memory_cli.api.door_store import DoorStore
from memory_cli.results import UsageError
from memory_cli.store.workspace import Workspace


def recall(
    workspace: Workspace,
    query: str = "",
    path: str = "",
    tags: Sequence[str] = (),
    limit: int | None = None,
    since: str | None = None,
    until: str | None = None,
) -> object:
    store = DoorStore(workspace)
    if query or path or since or until:
        return store.search(
            query, tags=tags, path=path or None, limit=limit, since=since, until=until
        )
    return store.context(tags=tags)


def read(workspace: Workspace, id: str) -> object:
    return DoorStore(workspace).show(id)


def remember(workspace: Workspace, propose: bool = False, **candidate: Any) -> object:
    return DoorStore(workspace).add_candidate(candidate, propose=propose)


def revise(
    workspace: Workspace, id: str, add_queries: Sequence[str] = (), retire: str = "", **fields: Any
) -> object:
    if bool(retire) == bool(fields or add_queries):
        raise UsageError("Give either the fields to change, or retire with the reason.")
    if retire:
        return DoorStore(workspace).retire(id, retire)
    return DoorStore(workspace).update_fields(id, fields, more_queries=add_queries)


def check(workspace: Workspace, ids: Sequence[str] = ()) -> object:
    return DoorStore(workspace).test(ids)
