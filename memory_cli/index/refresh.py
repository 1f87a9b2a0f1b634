"""Give any snapshot its index, reading only the files that changed.

Only the work tree's index is kept. Any other snapshot overlays it, and never changes it.
"""

import marshal
import os
import sys
import time
from array import array
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memory_cli import __version__
from memory_cli.git.repository import blob_id
from memory_cli.index.inverted import Index
from memory_cli.index.segment import Document, Segment, write_segment
from memory_cli.results import Refused
from memory_cli.store import local_state
from memory_cli.store.config import Config
from memory_cli.store.decoding import Unreadable
from memory_cli.store.snapshot import Edited, Edits, Snapshot, Stamp
from memory_cli.store.work_tree import UNSETTLED, WorkTree

# Raise this when the same files would give other documents, or another manifest.
_LAYOUT = 9
_FEW_FILES = 300
_ABANDONED_SECONDS = 3600
Stamps = dict[str, Stamp]


class Area(NamedTuple):
    """A set of files that has an index of its own."""

    name: str
    files: Callable[[Snapshot], Stamps]
    holds: Callable[[Config, str], bool]
    # At least one document for each file, even if it is unreadable.
    documents: Callable[[Config, str, bytes | Unreadable], list[Document]]


class _CachedIndex(NamedTuple):
    signature: str
    stamps: Stamps
    content: Index


def index_of(snapshot: Snapshot, area: Area) -> Index:
    indexes: dict[str, Index] = snapshot.indexes
    if area.name not in indexes:
        if isinstance(snapshot, WorkTree):
            index = _refresh(snapshot, area)
        elif isinstance(snapshot, Edited) and _signature(snapshot) == _signature(snapshot.base):
            index = _overlay_edits(snapshot, area)
        else:
            index = _overlay_on_work_tree(snapshot, area)
        snapshot.confirm()
        indexes[area.name] = index
    return indexes[area.name]


def discard(snapshot: Snapshot, area: Area) -> None:
    """Forget the kept index, so that the next read builds it from nothing."""
    snapshot.workspace.warm.pop(area.name, None)
    if folder := snapshot.workspace.cache_dir:
        for path in folder.glob(f"{area.name}[.-]*"):
            with suppress(OSError):
                path.unlink()


def _last_overlays(_: Snapshot) -> dict[str, tuple[Edits, Index]]:
    return {}


def _signature(snapshot: Snapshot) -> str:
    config = snapshot.config
    settings = [config[key] for key in ("search.languages", "pages.dir", "pages.exclude")]
    versions = (__version__, _LAYOUT, sys.version_info[:2], sys.byteorder)
    return repr((versions, settings, config.dialect.format))


def _documents(
    snapshot: Snapshot, area: Area, paths: Iterable[str], known: dict[str, str] | None = None
) -> Iterator[Document]:
    """The documents of `paths`. A file whose blob is in `known` is skipped and removed from it."""
    wanted = sorted(paths)
    for done, (path, data) in enumerate(snapshot.read_many(wanted), 1):
        blob = "" if isinstance(data, Unreadable) else blob_id(data)
        if known and blob and known.get(path) == blob:
            del known[path]
            continue
        for document in area.documents(snapshot.config, path, data):
            document.columns.update(path=path, blob=blob)
            yield document
        if done % 100 == 0:
            snapshot.workspace.progress("Indexing", done, len(wanted))
    snapshot.workspace.progress("Indexing", len(wanted), len(wanted))


def _blobs(index: Index) -> dict[str, str]:
    blobs = dict(zip(index.column("path"), index.column("blob"), strict=True))
    blobs.pop(None, None)
    return blobs


def _overlay_edits(snapshot: Edited, area: Area) -> Index:
    """Starts from the last overlay of the same base, so that a batch of edits stays linear."""
    overlays = snapshot.base.memoize(_last_overlays)
    edits, index = overlays.get(area.name) or ({}, index_of(snapshot.base, area))
    differing = _changed_paths(edits, snapshot.edits)
    if paths := {path for path in differing if area.holds(snapshot.config, path)}:
        index = index.replace(paths, list(_documents(snapshot, area, paths)))
    overlays[area.name] = (snapshot.edits, index)
    return index


def _changed_paths(old: Edits, new: Edits) -> set[str]:
    from memory_cli.store.edit_log import EditLog

    written = new.paths_written_since(old) if isinstance(new, EditLog) else {*old, *new}
    return {path for path in written if old.get(path, False) != new.get(path, False)}


def _overlay_on_work_tree(snapshot: Snapshot, area: Area) -> Index:
    on_disk = WorkTree(snapshot.workspace)
    index = Index.over(Segment())
    with suppress(Refused):
        if _signature(on_disk) == _signature(snapshot):
            index = index_of(on_disk, area)
    files, known = area.files(snapshot), _blobs(index)
    differing = {path for path, _ in files.items() ^ known.items()}
    return index.replace(differing, _documents(snapshot, area, differing & files.keys()))


def _refresh(snapshot: WorkTree, area: Area) -> Index:
    workspace = snapshot.workspace
    signature = _signature(snapshot)
    # Stamps are taken before files are read: an edit in between shows as a change next time.
    stamps = area.files(snapshot)
    kept: _CachedIndex | None = workspace.warm.get(area.name)
    if not (kept and kept.signature == signature and kept.stamps == stamps and _is_intact(kept)):
        kept = _load(workspace.cache_dir, area, signature, stamps)
    index = kept.content
    if (kept.stamps is not stamps and kept.stamps != stamps) or UNSETTLED in stamps.values():
        index = _update(snapshot, area, kept, stamps)
        stamps = stamps | {path: UNSETTLED for path in snapshot.unread if path in stamps}
        if workspace.cache_dir and (index is not kept.content or kept.stamps != stamps):
            _save(
                workspace.cache_dir,
                area,
                _CachedIndex(signature, stamps, index),
                kept.content.segment,
            )
    workspace.warm[area.name] = _CachedIndex(signature, stamps, index)
    return index


def _is_intact(kept: _CachedIndex) -> bool:
    return kept.content.segment.stamp == kept.content.segment.current_stamp()


def _update(snapshot: WorkTree, area: Area, kept: _CachedIndex, stamps: Stamps) -> Index:
    old = kept.stamps
    suspects = {path for path, stamp in stamps.items() if not stamp or old.get(path) != stamp}
    too_many = max(_FEW_FILES, len(stamps) // 25)
    folder = snapshot.workspace.cache_dir
    if len(suspects - old.keys()) <= too_many or not folder:
        removed = old.keys() - stamps.keys()
        pairs = zip(kept.content.column("path"), kept.content.column("blob"), strict=True)
        replaced = {path: blob for path, blob in pairs if path in suspects}
        documents = list(_documents(snapshot, area, suspects, replaced))
        if not (removed or replaced or documents):
            return kept.content
        index = kept.content.replace({*removed, *replaced}, documents)
        if max(len(index.added), len(index.gone)) <= too_many or not folder:
            return index
    path = folder / f"{area.name}-{os.urandom(6).hex()}.segment"
    try:
        write_segment(path, _documents(snapshot, area, stamps))
        return Index.over(Segment(path))
    except OSError:  # the cache is full or read-only, so index in memory
        with suppress(OSError):
            path.unlink()
        return Index.over(Segment()).replace((), _documents(snapshot, area, stamps))


def _pack_stamps(stamps: Stamps) -> tuple[str, bytes]:
    """A work tree's stamps, in a form that loads and compares much faster than a dict."""
    return "\0".join(stamps), array("q", map(int, stamps.values())).tobytes()


def _load(folder: Path | None, area: Area, signature: str, likely: Stamps) -> _CachedIndex:
    """The kept index, or an empty one if it is missing, damaged or from another version.

    If the saved stamps equal `likely`, that object is reused, which spares unpacking them.
    """
    data = local_state.load_cache(folder / f"{area.name}.manifest") if folder else None
    if folder and data and data.startswith(signature.encode()):
        name, stamp, packed, gone, added = marshal.loads(data[len(signature.encode()) :])
        stamps = likely
        if packed != _pack_stamps(likely):
            stamps = dict(zip(packed[0].split("\0"), array("q", packed[1]), strict=False))
        with suppress(OSError):
            segment = Segment(folder / name if name else None)
            if segment.stamp == stamp:
                index = Index.over(segment, gone).replace((), map(Document._make, added))
                return _CachedIndex(signature, stamps, index)
    return _CachedIndex(signature, {}, Index.over(Segment()))


def _save(folder: Path, area: Area, kept: _CachedIndex, replaced: Segment) -> None:
    """Needs no lock: a manifest is replaced atomically, and holds the stamps that it is for."""
    segment, size = kept.content.segment, kept.content.segment.size()
    gone = [number for number in kept.content.gone if number < size]
    added = list(map(tuple, kept.content.added))
    state = (segment.name, segment.stamp, _pack_stamps(kept.stamps), gone, added)
    old = set()
    if segment is not replaced:
        # Another process may have built one meanwhile.
        old = {replaced.name, _load(folder, area, kept.signature, kept.stamps).content.segment.name}
    local_state.save_cache(
        folder / f"{area.name}.manifest", kept.signature.encode() + marshal.dumps(state)
    )
    if old:
        for path in [*folder.glob(f"{area.name}-*.segment"), *folder.glob(f"{area.name}.*.tmp")]:
            with suppress(OSError):
                abandoned = time.time() - path.stat().st_mtime > _ABANDONED_SECONDS
                if path.name != segment.name and (path.name in old or abandoned):
                    path.unlink()
