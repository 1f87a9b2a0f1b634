"""What a repository has now: its paths, its targets, and the words of its code."""

import json
import os
import posixpath
import re
import stat
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path

from memory_cli import __version__
from memory_cli.git import changes
from memory_cli.git.changes import ON_DISK
from memory_cli.git.repository import Repository, blob_id
from memory_cli.git.trees import larger_blobs, read_blobs
from memory_cli.references.targets import RUNNERS, runners_of
from memory_cli.results import Json
from memory_cli.store import local_state

# Prose goes on naming what is gone, as a changelog does, so it is no proof that a name is there.
_NOT_CODE = re.compile(
    r"(?i)\.(?:md[cx]?|markdown|rst|adoc|txt|lock|sum|snap|map|min\.js|svg|png|jpe?g|gif|webp|ico"
    r"|pdf|woff2?|ttf|otf|mp4|zip|gz|csv|jsonl|patch|diff|po|log)$|-lock\.\w+$"
    r"|\.(?:cursor|windsurf|cline)rules$|(?:^|/)(?:changelog|changes|news|history)$"
    r"|(?:^|/)(?:memories|test-cases|reviews)/.*\.json$|memory\.config\.json$"
)
_WORD_BYTES = bytes(b if b < 128 and (chr(b).isalnum() or b == 95) else 32 for b in range(256))
_MOST_BYTES = 1 << 20
_BLOBS_A_READ = 1000


def is_code(path: str) -> bool:
    return path.endswith("CMakeLists.txt") or not _NOT_CODE.search(path)


def words_of(data: bytes) -> list[bytes]:
    return [] if b"\0" in data[:1024] else data.translate(_WORD_BYTES).split()


def words_among(data: bytes, wanted: set[bytes]) -> set[bytes]:
    return wanted.intersection(words_of(data))


def stream_blobs(repository: Repository, blobs: list[str]) -> Iterator[tuple[str, bytes]]:
    """A few at a time, and without those too large to have been written by hand."""
    large = larger_blobs(repository, blobs, _MOST_BYTES)
    small = [blob for blob in blobs if blob not in large]
    for first in range(0, len(small), _BLOBS_A_READ):
        batch = small[first : first + _BLOBS_A_READ]
        for blob, data in zip(batch, read_blobs(repository, batch), strict=True):
            yield blob, data or b""


def folders_above(path: str) -> list[str]:
    """Nearest first. The last is "", the top."""
    parts = path.split("/")
    return ["/".join(parts[:depth]) for depth in reversed(range(len(parts)))]


class PathSet:
    """Files and their folders, to be found by how their paths end."""

    def __init__(self, files: Iterable[str]) -> None:
        self.files = set(files)
        self.folders: set[str] = set()
        parents = self.files
        while parents := {path.rpartition("/")[0] for path in parents} - self.folders:
            self.folders |= parents

    @cached_property
    def _by_name(self) -> dict[str, list[str]]:
        by_name = defaultdict(list)
        for path in sorted(self.files | self.folders):
            by_name[path.rpartition("/")[2]].append(path)
        for file in sorted(self.files):
            stem, dot, _ = file.rpartition("/")[2].rpartition(".")
            if dot and stem:
                by_name[stem].append(file)
        return by_name

    def __contains__(self, path: str) -> bool:
        return path in self.files or path in self.folders

    def ending_in(self, tail: str) -> list[str]:
        """An import leaves out the file's extension, so `tail` may too."""
        end = f"/{tail}"
        return [
            path
            for path in self._by_name.get(tail.rpartition("/")[2], ())
            if f"/{path}".endswith(end) or f"/{posixpath.splitext(path)[0]}".endswith(end)
        ]


class Tree:
    """The work tree without its ignored files, or the staging area."""

    def __init__(self, repository: Repository, *, staged: bool = False) -> None:
        self.repository = repository
        self.staged = staged
        self.head = repository.find_commit("HEAD")
        entries = list(changes.index_entries(repository))
        # Links and submodules: git does not list what is below them.
        self.opaque = {path for mode, _, path in entries if not mode.startswith("100")}
        self.blobs = {path: blob if self.head or staged else ON_DISK for _, blob, path in entries}
        self.changes = changes.uncommitted_changes(repository, staged=staged) if self.head else []
        self.blobs.update({change.path: change.new for change in self.changes})
        if not staged:
            self._drop_unchanged()
            untracked = (path.rstrip("/") for path in changes.untracked_files(repository))
            self.blobs.update(dict.fromkeys(untracked, ON_DISK))
        self.blobs = {path: blob for path, blob in self.blobs.items() if blob}
        self._targets: dict[str, dict[str, set[str]]] = {}

    def _drop_unchanged(self) -> None:
        """Git lists a file whose time is new, as in a fresh clone, whatever its content."""
        touched = {change.path: change.old for change in self.changes if change.new == ON_DISK}
        same = {path for path, data in self.read(touched) if blob_id(data) == touched[path]}
        self.blobs.update({path: touched[path] for path in same})
        self.changes = [change for change in self.changes if change.path not in same]

    @cached_property
    def paths(self) -> PathSet:
        return PathSet(self.blobs)

    def has(self, path: str) -> bool:
        return path in self.paths or not self.opaque.isdisjoint(folders_above(path))

    def read(self, paths: Iterable[str]) -> Iterator[tuple[str, bytes]]:
        """Regular files only, so that no link is followed out of the repository."""
        stored = defaultdict(list)
        for path in paths:
            blob = self.blobs[path]
            if path in self.opaque:
                continue
            data = None if self.staged else _read_file(self.repository.root / path)
            if data is not None:
                yield path, data
            elif blob != ON_DISK and (self.staged or not changes.is_partial(self.repository)):
                stored[blob].append(path)
        for blob, data in stream_blobs(self.repository, list(stored)):
            yield from ((path, data) for path in stored[blob])

    def targets(self, runner: str) -> dict[str, set[str]]:
        """The targets of each file that defines some for this runner."""
        if runner not in self._targets:
            files = self.read(self._manifests[runner])
            parse = RUNNERS[runner].parse
            self._targets[runner] = {p: parse(d.decode("utf-8-sig", "replace")) for p, d in files}
        return self._targets[runner]

    @cached_property
    def _manifests(self) -> dict[str, list[str]]:
        manifests = defaultdict(list)
        for path in self.blobs:
            for runner in runners_of(path):
                manifests[runner].append(path)
        return manifests

    def files_with(self, words: set[str]) -> dict[str, str]:
        """For each word that the code has, one file that has it.

        A word is looked for first where it was last time, and never twice in a blob that lacks it.
        """
        if not words:
            return {}
        versions = {path: f"{blob} {path}" for path, blob in self.blobs.items() if is_code(path)}
        stored = {versions[path] for path in versions if self.blobs[path] != ON_DISK}
        kept = self.load("words")
        holders: dict[str, str] = kept.get("holders", {})
        lacking, searched = set(kept.get("lacking", ())), set(kept.get("searched", ()))
        was_in = {word: holders[word].partition(" ")[2] for word in words & holders.keys()}
        found = {word: path for word, path in was_in.items() if holders[word] in stored}
        moved = {was_in[word] for word in was_in.keys() - found.keys()} & versions.keys()
        found |= self._search(words - found.keys(), sorted(moved))
        missing = words - found.keys()
        skipped = searched if missing <= lacking else set()
        found |= self._search(missing, [path for path in versions if versions[path] not in skipped])
        facts = {
            "holders": holders | {word: versions[path] for word, path in found.items()},
            "lacking": sorted((lacking if searched == stored else set()) | words - found.keys()),
            "searched": sorted(stored),
        }
        if any(kept.get(key) != value for key, value in facts.items()):
            self.save("words", facts)
        return found

    def _search(self, words: set[str], paths: Iterable[str]) -> dict[str, str]:
        wanted, found = {word.encode() for word in words}, {}
        for path, data in self.read(paths if wanted else ()):
            present = words_among(data, wanted)
            found.update({word.decode(): path for word in present})
            if not (wanted := wanted - present if present else wanted):
                break
        return found

    @cached_property
    def _cache_folder(self) -> Path | None:
        git_dir = self.repository.git_dir
        return local_state.writable_folder(git_dir, git_dir, "", self.repository.root)

    def load(self, name: str) -> Json:
        folder = self._cache_folder
        data = local_state.load_cache(folder / f"references-{name}") if folder else None
        kept = json.loads(data) if data else {}
        return kept if kept.get("version") == __version__ else {}

    def save(self, name: str, facts: Json) -> None:
        if folder := self._cache_folder:
            data = json.dumps({**facts, "version": __version__}).encode()
            local_state.save_cache(folder / f"references-{name}", data)


def _read_file(file: Path) -> bytes | None:
    """None if it is not on disk, as in a sparse checkout."""
    try:
        status = os.lstat(file)
        is_plain = stat.S_ISREG(status.st_mode) and status.st_size <= _MOST_BYTES
        return file.read_bytes() if is_plain else b""
    except OSError:
        return None
