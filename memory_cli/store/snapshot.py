"""A snapshot: a read-only view of a store's files. Everything that reads takes one."""

from __future__ import annotations

import posixpath
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import datetime
from functools import cached_property, partial
from typing import Any, TypeVar

from memory_cli.results import Notice
from memory_cli.store import layout
from memory_cli.store.config import Config, is_passed_over, parse_config
from memory_cli.store.decoding import Unreadable
from memory_cli.store.workspace import Workspace
from memory_cli.text import globs

T = TypeVar("T")
# Changes when a file does: a digest of its status in the work tree, else its git blob id.
Stamp = int | str
# New bytes by path. None removes the file.
Edits = Mapping[str, bytes | None]


class StoreChanged(Exception):
    """A writer got in between two reads. `reading.read` starts again."""


class Snapshot(ABC):
    def __init__(self, workspace: Workspace, now: datetime) -> None:
        self.workspace = workspace
        globs.use_cache(
            partial(workspace.load_cache, "globs"), partial(workspace.save_cache, "globs")
        )
        self.now = now
        # Whether an entry with no `occurred_at` is dated by the commit that added it.
        self.dates_from_history = False
        # Trouble met while listing, such as a link that was not followed.
        self.notices: list[Notice] = []
        # By area. They outlast `drop_derived`, so that a document keeps its number.
        self.indexes: dict[str, Any] = {}
        self._derived: dict[Callable[..., Any], Any] = {}

    def for_user(self, *, dates_from_history: bool = False) -> Snapshot:
        """Count days in the user's zone. Call it before reading, and never for a test's verdict."""
        self.now, self.dates_from_history = self.workspace.local_now, dates_from_history
        return self

    @property
    def prefix(self) -> str:
        """The store's folder from the top of the repository. A commit may have it elsewhere."""
        return self.workspace.prefix

    def repository_path(self, path: str) -> str:
        """A store's path as git names it in this snapshot."""
        return posixpath.normpath(posixpath.join(self.prefix, path))

    @abstractmethod
    def listing(self, folder: str, suffix: str) -> dict[str, Stamp]:
        """The files under `folder` whose names end in `suffix`, hidden ones aside."""

    @abstractmethod
    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        """The bytes of those paths that exist. Call `confirm` before keeping or acting on them."""

    def confirm(self) -> None:  # noqa: B027 - only the work tree can change
        """Raise StoreChanged unless all that was read so far belongs to one state of the store."""

    def read(self, path: str) -> bytes | None:
        """One file's bytes, or None if there is no such file."""
        data = dict(self.read_many([path])).get(path)
        self.confirm()
        if isinstance(data, Unreadable):
            raise data.refusal(self.workspace.display_path(path))
        return data

    @cached_property
    def config(self) -> Config:
        return parse_config(self.read(layout.CONFIG))

    def entry_files(self) -> dict[str, Stamp]:
        """Every memory and page file."""
        files = self.listing(layout.MEMORIES, ".json")
        pages = self.listing(self.config["pages.dir"], ".md")
        files.update({path: stamp for path, stamp in pages.items() if self.config.page_slug(path)})
        return files

    def case_files(self) -> dict[str, Stamp]:
        return self.listing(layout.TEST_CASES, ".json")

    def with_edits(self, edits: Edits) -> Edited:
        return Edited(self, edits)

    def with_settings(self, settings: Mapping[str, Any]) -> Snapshot:
        """The same files under other settings, given by dotted key."""
        if not settings:
            return self
        tried = Edited(self, {})
        tried.config = self.config.with_overrides(settings)
        return tried

    def memoize(self, make: Callable[[Snapshot], T]) -> T:
        """`make(self)`, worked out once for this snapshot."""
        if make not in self._derived:
            self._derived[make] = make(self)
        made: T = self._derived[make]
        return made

    def drop_derived(self) -> None:
        """What is derived points back here, so without this it waits for the cycle collector."""
        self._derived.clear()


class EmptySnapshot(Snapshot):
    """A store where there is none yet, as before the first commit."""

    def listing(self, folder: str, suffix: str) -> dict[str, Stamp]:
        return {}

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        return iter(())


class Edited(Snapshot):
    """Another snapshot with proposed edits on top, which may not change afterwards."""

    def __init__(self, base: Snapshot, edits: Edits) -> None:
        super().__init__(base.workspace, base.now)
        self.dates_from_history = base.dates_from_history
        self.base = base
        self.edits = edits
        self.notices = base.notices
        if layout.CONFIG not in edits:
            self.config = base.config

    @property
    def prefix(self) -> str:
        return self.base.prefix

    def listing(self, folder: str, suffix: str) -> dict[str, Stamp]:
        from memory_cli.git.repository import blob_id

        files = self.base.listing(folder, suffix)
        for path, data in self.edits.items():
            if data is None:
                files.pop(path, None)
            elif is_listed(path, folder, suffix):
                files[path] = blob_id(data)
        return files

    def read_many(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes | Unreadable]]:
        wanted = list(paths)
        yield from self.base.read_many(path for path in wanted if path not in self.edits)
        yield from ((p, data) for p in wanted if (data := self.edits.get(p)) is not None)

    def confirm(self) -> None:
        self.base.confirm()


def is_listed(path: str, folder: str, suffix: str) -> bool:
    start = layout.join_path(folder, "")
    return (
        path.startswith(start)
        and path.endswith(suffix)
        and not any(map(is_passed_over, path.removeprefix(start).split("/")))
    )
