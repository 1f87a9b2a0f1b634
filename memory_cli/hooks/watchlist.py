"""The commands and paths that any entry could match, kept so that most tool calls need no index.

It errs on the side of a match, and holds only while every file of the stores is as it was.
"""

from __future__ import annotations

import os
import zlib

from memory_cli import __version__
from memory_cli.hooks.event import Event
from memory_cli.hooks.quick_json import loads
from memory_cli.store.stamps import is_settled, items_in

TYPE_CHECKING = False

if TYPE_CHECKING:
    from collections.abc import Iterator

# Raise this when the same files would give another watchlist.
_LAYOUT = 4
# All that decides which stores an event meets, beside `--store`.
_STORE_MARKERS = ("memory.config.json", "memories", ".memory", ".memory/memory.config.json", ".git")
_STORE_VARIABLES = (
    *("MEMORY_CLI_STORE", "MEMORY_CLI_USER_STORE", "CLAUDE_PROJECT_DIR"),
    *("HOME", "XDG_DATA_HOME", "USERPROFILE", "LOCALAPPDATA"),
    *("XDG_CONFIG_HOME", "GIT_CONFIG_GLOBAL"),
)


class Watchlist:
    def __init__(self) -> None:
        # What it was made from: folders with the suffix of their files, and single files.
        self.folders: list[tuple[str, str]] = []
        self.files: list[str] = []
        self.stamp: int | None = None
        # Each prefix, with the words that a line must have to run it.
        self.commands: dict[str, list[str]] = {}
        # The top of the repository. The paths below are from there.
        self.top = ""
        # Each cited path, and whether it exists. One that goes may have been renamed.
        self.cited: dict[str, bool] = {}
        # For each glob, the pieces between its wildcards.
        self.scopes: list[list[str]] = []
        # The entries' words, each as `squeeze` gives it.
        self.words = ""

    def may_match(self, event: Event) -> bool:
        line = event.command.lower()
        if near := [p for p, words in self.commands.items() if all(w in line for w in words)]:
            from memory_cli.text import shell

            commands = shell.commands_in(event.command)
            if any(shell.runs(commands, prefix) for prefix in near):
                return True
        return any(map(self._may_be_about, paths_from(self.top, event)))

    def current_stamp(self, read_at: int | None = None) -> int | None:
        """None if a file may have changed, unseen, since it was read at `read_at`."""
        statuses = {path: os.lstat(path) for path in self.files if os.path.lexists(path)}
        for folder, suffix in self.folders:
            if os.path.isdir(folder):
                _scan(folder, suffix, statuses)
        if read_at and not all(is_settled(status, read_at) for status in statuses.values()):
            return None
        stamps = [(s.st_ctime_ns, s.st_mtime_ns, s.st_size, s.st_ino) for s in statuses.values()]
        return hash((zlib.crc32(os.fsencode("\0".join(statuses))), *stamps))

    def _may_be_about(self, path: str) -> bool:
        return (
            # Unicode has several spellings of one name, which only the index tells.
            not path.isascii()
            or os.path.isdir(os.path.join(self.top, path))
            or any(f"{path}/".startswith(f"{cited}/") for cited in self.cited)
            or any(all(piece in path for piece in pieces) for pieces in self.scopes)
            or f" {squeeze(path)} " in self.words
            or any(os.path.exists(f"{self.top}/{p}") != was for p, was in self.cited.items())
        )


class WatchlistFile:
    """Where the watchlist for an event's stores is kept: in the git directory, if there is one."""

    def __init__(self, event: Event, store: str | None) -> None:
        folder = os.path.realpath(event.folder or ".")
        above = list(_folders_from(folder))
        near = {
            *above,
            *(f for file in event.files for f in _folders_from(os.path.join(folder, file))),
        }
        markers = sorted(
            path
            for f in near
            for m in _STORE_MARKERS
            if os.path.lexists(path := os.path.join(f, m))
        )
        # A folder with only `memories` is a store just for one who works in it.
        here = folder if os.path.join(folder, "memories") in markers else None
        named = store and os.path.abspath(store)
        variables = list(map(os.environ.get, _STORE_VARIABLES))
        # A package's rules come with its files only to one who works outside it.
        around = [path for path in markers if os.path.dirname(path) in above]
        self._key = ascii((__version__, _LAYOUT, named, here, markers, around, variables))
        git_dir = next(filter(None, map(_git_dir_in, above)), None)
        name = f"watchlist-{zlib.crc32(self._key.encode()):08x}"
        self.path = git_dir and os.path.join(git_dir, "memory-cli", name)

    def load(self) -> Watchlist | None:
        """None if there is none, or if a file has changed since."""
        watchlist = Watchlist()
        try:
            with open(self.path or "", "rb") as file:
                key, fields = loads(file.read())
            vars(watchlist).update(fields)
            is_fresh = key == self._key and watchlist.stamp == watchlist.current_stamp()
        except (OSError, TypeError, ValueError):
            return None
        return watchlist if is_fresh else None

    def encode(self, watchlist: Watchlist) -> bytes:
        import json

        return json.dumps([self._key, vars(watchlist)]).encode()


def paths_from(top: str, event: Event) -> list[str]:
    """Those of the event's files that are under `top`, as git names them."""
    start = os.path.join(top, "")
    files = (os.path.realpath(os.path.join(event.folder, file)) for file in event.files)
    inside = (f for f in files if os.path.normcase(f).startswith(os.path.normcase(start)))
    return [file[len(start) :].replace(os.sep, "/") for file in inside]


def squeeze(word: str) -> str:
    """Equal for all spellings of a path that the index takes for one word."""
    return "".join(filter(str.isalnum, word.lower()))


def _scan(folder: str, suffix: str, statuses: dict[str, os.stat_result]) -> None:
    for item in items_in(folder):
        name = item.name
        if item.is_dir(follow_symlinks=False):
            if name[0] != "." and name != "node_modules":
                _scan(f"{folder}/{name}", suffix, statuses)
        elif name.endswith(suffix):
            statuses[f"{folder}/{name}"] = item.stat(follow_symlinks=False)


def _folders_from(path: str) -> Iterator[str]:
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def _git_dir_in(folder: str) -> str | None:
    """As `Repository.find` does it, which needs pathlib."""
    git_dir = os.path.join(folder, ".git")
    if os.path.isfile(git_dir):
        with open(git_dir, "rb") as file:
            git_dir = os.path.join(folder, os.fsdecode(file.read()).removeprefix("gitdir:").strip())
    return git_dir if os.path.exists(os.path.join(git_dir, "HEAD")) else None
