"""Where a store is: its folder, its repository and its local state."""

from __future__ import annotations

import os
import posixpath
import sys
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from memory_cli.advice import Advice, Argument
from memory_cli.git.repository import Repository
from memory_cli.results import Notice, Progress, Refused
from memory_cli.store import layout, local_state
from memory_cli.store.sparse import require_checked_out
from memory_cli.text.local_zone import LOCAL_ZONE

HIDDEN = ".memory"
# What can change where the user's folders are.
_FOLDER_VARIABLES = ("HOME", "XDG_DATA_HOME", "USERPROFILE", "LOCALAPPDATA")


class Workspace:
    def __init__(
        self,
        root: Path,
        *,
        now: datetime | None = None,
        progress: Progress | None = None,
        read_only: bool = False,
    ) -> None:
        self.root = root.resolve()
        self.repository = Repository.find(self.root)
        # Nothing in a store may lead to a file outside this folder.
        self.boundary = self.repository.root if self.repository else self.root
        self.fixed_now = now
        self.progress: Progress = progress or (lambda *_: None)
        self.read_only = read_only or _is_set("MEMORY_CLI_READ_ONLY")
        # What a long-lived process keeps between snapshots. Its users check that it is fresh.
        self.warm: dict[str, Any] = {}

    @property
    def now(self) -> datetime:
        """In UTC, unless a fixed time names its zone, so that a test is the same on every clone."""
        now = self.fixed_now or datetime.now(UTC)
        return now.replace(tzinfo=now.tzinfo or UTC)

    @property
    def local_now(self) -> datetime:
        """The same in the user's zone. A fixed time with no zone is what the user's clock shows."""
        now = self.fixed_now or datetime.now(UTC)
        if now.tzinfo is None:
            return now.replace(tzinfo=LOCAL_ZONE)
        return now if now.utcoffset() else now.astimezone(LOCAL_ZONE)

    def open(self, root: Path) -> Workspace:
        """Another store under the same options. It stays warm as long as this one does."""
        key = f"store:{root}"
        if root != self.root and key not in self.warm:
            self.warm[key] = Workspace(
                root, now=self.fixed_now, progress=self.progress, read_only=self.read_only
            )
        opened: Workspace = self.warm.get(key, self)
        return opened

    @property
    def folder(self) -> Path:
        """The folder from which the store is found: its own, or the one around `.memory`."""
        return self.root.parent if self.root.name == HIDDEN else self.root

    @cached_property
    def prefix(self) -> str:
        """The store's folder from the top of the repository; `.` if they are the same."""
        return self.root.relative_to(self.boundary).as_posix()

    @cached_property
    def cache_dir(self) -> Path | None:
        """For what can be rebuilt from this work tree. None if nothing is writable."""
        return self._state_dir(self.repository.git_dir if self.repository else None)

    def load_cache(self, name: str) -> bytes | None:
        return local_state.load_cache(self.cache_dir / name) if self.cache_dir else None

    def save_cache(self, name: str, data: bytes) -> None:
        if self.cache_dir:
            local_state.save_cache(self.cache_dir / name, data)

    @cached_property
    def log_dir(self) -> Path | None:
        """For what all work trees of the repository share. None if nothing is writable."""
        return self._state_dir(self.repository.common_dir if self.repository else None)

    def require_git(self, purpose: str) -> Repository:
        if self.repository is None:
            step = "Run `git init`." if self.root.exists() else "Make the store first, with `init`."
            raise Refused(
                "not_a_repository",
                f"{purpose} needs git, and {self.root} is not in a repository. {step}",
            )
        return self.repository

    def repository_path(self, path: str) -> str:
        """A store's path as git names it."""
        return posixpath.normpath(posixpath.join(self.prefix, path))

    def contains(self, path: Path) -> bool:
        """Whether `path`, with its links followed, is in the repository and not in `.git`."""
        if self.is_remote(path):
            return False
        real = Path(os.path.realpath(path))
        return real.is_relative_to(self.boundary) and not any(
            part.lower().rstrip(". ") in (".git", "git~1")
            for part in real.relative_to(self.boundary).parts
        )

    def is_remote(self, path: PurePath) -> bool:
        """Whether Windows would call on another machine, or a device, merely to look at `path`."""
        return path.drive.startswith("\\\\") and path.drive.lower() != self.boundary.drive.lower()

    def display_path(self, path: str) -> str:
        """A store's path as the user can open it: from the current folder if it is below that."""
        full = os.path.normpath(os.path.join(self.root, path))
        return full.removeprefix(os.path.join(os.getcwd(), "")).replace(os.sep, "/")

    def shown_notice(self, notice: Notice) -> Notice:
        return Notice(notice.code, self.display_path(notice.path), notice.message, notice.line)

    @property
    def is_personal(self) -> bool:
        return self.root == personal_root(self).resolve()

    def _state_dir(self, git_dir: Path | None) -> Path | None:
        store = "" if self.prefix == "." else self.prefix
        return local_state.writable_folder(git_dir, git_dir or self.root, store, self.boundary)


class SubtreeWorkspace(Workspace):
    """A store that was copied in from another repository, whose top is now the folder `top`.

    Its citations are from there, and name commits that this repository need not have.
    """

    def __init__(self, inside: Workspace, top: Path) -> None:
        super().__init__(inside.root, now=inside.fixed_now, read_only=True)
        self.repository, self.boundary = None, top
        self._inside = inside

    def require_git(self, purpose: str) -> Repository:
        reason = f"{purpose} needs the repository from which {self._inside.prefix} was copied."
        raise Refused("not_a_repository", reason)

    def _state_dir(self, git_dir: Path | None) -> Path | None:
        repository = self._inside.repository
        git_dir, name = repository.git_dir if repository else None, f"{self._inside.prefix}//"
        return local_state.writable_folder(git_dir, self.root, name, self._inside.boundary)


def _is_set(variable: str) -> bool:
    return os.environ.get(variable, "").lower() not in ("", "0", "false", "no")


def has_config(folder: Path) -> bool:
    return os.path.isfile(folder / layout.CONFIG)


def is_store(folder: Path) -> bool:
    return has_config(folder) or os.path.isdir(folder / layout.MEMORIES)


def store_in(folder: Path) -> Path | None:
    """`folder` or its `.memory`, whichever is a store. One with a config wins."""
    places = (folder, *_hidden_store(folder))
    return next((p for test in (has_config, is_store) for p in places if test(p)), None)


def find_root(explicit: str | os.PathLike[str] | None = None, start: Path | None = None) -> Path:
    """The store that was named, else the nearest one from `start` or the current folder."""
    named = explicit or os.environ.get("MEMORY_CLI_STORE")
    start = (Path(named).expanduser() if named else start or Path.cwd()).resolve()
    above = () if named else start.parents
    if found := store_in(start) or next(filter(None, map(_store_above, above)), None):
        require_checked_out([found])
        return found
    places = (place for folder in (start, *above) for place in (folder / HIDDEN, folder))
    require_checked_out(places, "memory_project_not_found")
    raise Refused(
        "memory_project_not_found",
        f"There is no memory store in {start}{'' if named else ' or above it'}.",
        Advice(
            "Run `memory-cli setup` to adopt the tool here, `memory-cli init` for a store alone, "
            "or name a store with {}.",
            Argument("store"),
        ),
        path=str(start),
    )


def stores_around(place: Path, top: Path) -> list[Path]:
    """The stores of `place` and of the folders above it as far as `top`, nearest first."""
    folders = (folder for folder in (place, *place.parents) if folder.is_relative_to(top))
    found = filter(None, map(_store_above, folders))
    return list(dict.fromkeys(root.resolve() for root in found))


def _store_above(folder: Path) -> Path | None:
    hidden = next(filter(is_store, _hidden_store(folder)), None)
    return hidden or (folder if has_config(folder) else None)


def _hidden_store(folder: Path) -> list[Path]:
    """`.memory` in `folder`, unless it is a link that leads out, as a cloned one might."""
    hidden = folder / HIDDEN
    leads_out = os.path.islink(hidden) and not Workspace(folder).contains(hidden)
    return [] if leads_out else [hidden]


def personal_root(asker: Workspace | None = None) -> Path:
    """Where the store for what holds across projects is, or would be."""
    if named := os.environ.get("MEMORY_CLI_USER_STORE"):
        return Path(named).expanduser()
    return _user_data(asker) / "personal"


def _user_data(asker: Workspace | None) -> Path:
    """Every search asks, and platformdirs takes 6 ms to load, so its answer is cached."""
    key = ascii([sys.platform, *map(os.environ.get, _FOLDER_VARIABLES)]).encode()
    cached = asker.load_cache("user-data") if asker else None
    if cached and cached.startswith(key):
        return Path(os.fsdecode(cached.removeprefix(key)))
    from platformdirs import user_data_path

    folder = user_data_path(local_state.APP, appauthor=False)
    if asker:
        asker.save_cache("user-data", key + os.fsencode(folder))
    return folder
