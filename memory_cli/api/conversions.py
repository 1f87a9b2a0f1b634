"""Turn the arguments of `Store` into the values that the workflows take."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from datetime import date
from typing import TYPE_CHECKING, Any

from memory_cli.results import UsageError, nearest

if TYPE_CHECKING:
    from memory_cli.api.arguments import StrPath, Texts
    from memory_cli.authoring.add import AddOptions
    from memory_cli.judge import Judge
    from memory_cli.search.filters import Filters
    from memory_cli.store.change import WriteOptions
    from memory_cli.store.workspace import Workspace


def as_filters(workspace: Workspace, given: Mapping[str, Any], known: Iterable[str]) -> Filters:
    from memory_cli.search.filters import Filters, repository_path

    for name in given.keys() - set(known):
        meant = nearest(name, known)
        hint = f" Did you mean '{meant}'?" if meant else ""
        raise TypeError(f"'{name}' is not a filter.{hint}")
    filters = Filters(**as_json(given))
    path = filters.path and repository_path(workspace, filters.path)
    return filters._replace(tags=as_strings(filters.tags or ()), path=path).normalize()


def write_options(dry_run: bool, commit: bool, allow: Texts, checkpoint: bool) -> WriteOptions:
    from memory_cli.store.change import CHECKS, WriteOptions

    allowed = frozenset(as_strings(allow))
    if not allowed.issubset(CHECKS):
        raise UsageError(f"`allow` takes names from {', '.join(CHECKS)}.")
    return WriteOptions(dry_run, commit, allowed, no_checkpoint=not checkpoint)


def add_options(
    *,
    untested: bool = False,
    propose: bool = False,
    force: bool = False,
    complete: bool = True,
    judge: Judge | None = None,
) -> AddOptions:
    from memory_cli.authoring.add import AddOptions
    from memory_cli.reviews.propose import propose_in

    return AddOptions(
        force=force,
        untested=untested,
        complete=complete,
        propose=propose_in if propose else None,
        judge=judge,
    )


def as_strings(values: StrPath | Iterable[StrPath]) -> tuple[str, ...]:
    many = [values] if isinstance(values, str | os.PathLike) else values
    return tuple(os.fspath(value) for value in many)


def as_json(value: Any) -> Any:
    """Paths and dates become strings, and other iterables become lists."""
    if isinstance(value, Mapping):
        return {key: as_json(item) for key, item in value.items()}
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, set | frozenset):
        # Sorted, so that the file is the same in every run.
        return sorted(map(as_json, value), key=str)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return [as_json(item) for item in value]
    return value.isoformat() if isinstance(value, date) else value
