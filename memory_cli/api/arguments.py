"""The keyword arguments of `Store`, and their way to the workflows."""

import os
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Literal, TypedDict

from memory_cli.results import UsageError, nearest
from memory_cli.search.filters import Filters, repository_path
from memory_cli.store.change import CHECKS, WriteOptions
from memory_cli.store.workspace import Workspace

Check = Literal["conflict", "unfindable", "regression", "secret"]
Kind = Literal[
    "semantic",
    "episodic",
    "procedural",
    "emotional",
    "prospective",
    "behavioral",
    "narrative",
    "shared",
]
Sort = Literal["priority", "id", "kind", "content", "occurred_at"]
Status = Literal["active", "retired"]
Tier = Literal["constitutional", "critical", "important", "normal", "temporary", "deprecated"]
StrPath = str | os.PathLike[str]
# One string stands for a list of one.
Texts = str | Iterable[str]


class Fields(TypedDict, total=False):
    """A memory and its test, as in the files. In an update, None removes a field."""

    priority: int
    tier: Tier
    kind: Kind | None
    subject: str | None
    tags: Texts | None
    keywords: Texts | None
    aliases: Texts | None
    triggers: Texts | None
    pinned: bool | None
    applies_to: Texts | None
    source: str | None
    citations: str | Iterable[StrPath | Mapping[str, Any]] | None
    edges: Iterable[Mapping[str, str]] | None
    occurred_at: str | date | None
    session: str | None
    position: int | None
    expires_at: str | date | None
    needs_review: str | None
    must_include: Texts | None
    max_rank: int | None
    must_not_return: Texts | None
    supersedes: Texts
    distinct_from: Texts


class SearchFilters(TypedDict, total=False):
    type: Literal["memory", "concept"] | None
    kind: Kind | None
    tags: Texts | None
    min_priority: int | None
    since: str | date | None
    until: str | date | None
    path: StrPath | None


class ListFilters(SearchFilters, total=False):
    status: Status | None
    tier: Tier | None
    pinned: bool
    conclusions: bool


def filters_from(workspace: Workspace, given: Mapping[str, Any], known: Iterable[str]) -> Filters:
    for name in given.keys() - set(known):
        meant = nearest(name, known)
        hint = f" Did you mean '{meant}'?" if meant else ""
        raise TypeError(f"'{name}' is not a filter.{hint}")
    filters = Filters(**plain(given))
    path = filters.path and repository_path(workspace, filters.path)
    return filters._replace(tags=several(filters.tags or ()), path=path).checked()


def write_options(
    dry_run: bool, commit: bool, allow: Texts = (), checkpoint: bool = True
) -> WriteOptions:
    allowed = frozenset(several(allow))
    if not allowed.issubset(CHECKS):
        raise UsageError(f"`allow` takes names from {', '.join(CHECKS)}.")
    return WriteOptions(dry_run, commit, allowed, no_checkpoint=not checkpoint)


def several(values: StrPath | Iterable[StrPath]) -> tuple[str, ...]:
    many = [values] if isinstance(values, str | os.PathLike) else values
    return tuple(os.fspath(value) for value in many)


def plain(value: Any) -> Any:
    """Python's values as JSON would have them."""
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, set | frozenset):
        # Or the file would differ from run to run.
        return sorted(map(plain, value), key=str)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [plain(item) for item in value]
    return value.isoformat() if isinstance(value, date) else value
