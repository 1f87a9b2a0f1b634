"""Bring a ledger to another commit, reading only the commits that it does not have."""

from collections.abc import Callable, Iterator
from functools import cache

from memory_cli.git.objects import Objects, RawCommit, TreeChange
from memory_cli.git.repository import Repository
from memory_cli.provenance.ledger import (
    ADDED,
    BLOB,
    CHANGED,
    COMMIT,
    DELETED,
    ORDER,
    PARENTS,
    RENAMED,
    RENAMED_AWAY,
    TREE,
    Ledger,
    Row,
    Touch,
    ancestry,
)
from memory_cli.results import Json, Progress
from memory_cli.store import layout
from memory_cli.store.decoding import Unreadable, parse_object

_PROGRESS_STEP = 500
_EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"


def update_ledger(known: Ledger, tip: str, repository: Repository, progress: Progress) -> Ledger:
    """The ledger at `tip`, reusing `known`. It equals a fresh one, even after a rebase."""
    objects = Objects(repository)
    new = _new_commits(known, tip, objects)
    known_parents = {tip, *(parent for row in new.values() for parent in row[PARENTS])} - new.keys()
    commits, touches = _copy_ancestry(known, known_parents)
    commits |= new
    touched = set()
    for done, commit in enumerate(new, 1):
        _, parents, tree, *_ = commits[commit]
        for path, touch in _touches(objects, commit, tree, [commits[p][TREE] for p in parents]):
            touches.setdefault(path, []).append(touch)
            touched.add(path)
        if len(new) > _PROGRESS_STEP and (done % _PROGRESS_STEP == 0 or done == len(new)):
            progress("Reading history", done, len(new))
    for path in touched:
        touches[path].sort(key=lambda touch: (commits[touch[COMMIT]][ORDER], touch[COMMIT]))
    at_tip = {change.path: change.after for change in objects.changes(commits[tip][TREE], [])}
    settled = {
        path: at_tip.get(path)
        for path, past in touches.items()
        if past[-1][BLOB] != at_tip.get(path)
    }
    return Ledger(tip, known.shallow, commits, touches, settled)


def _new_commits(known: Ledger, tip: str, objects: Objects) -> dict[str, Row]:
    """Those of `tip` and its ancestors that the ledger lacks."""
    rows: dict[str, Row] = {}
    unfinished: dict[str, RawCommit] = {}
    stack = [tip]
    while stack:
        commit = stack[-1]
        if commit in rows or commit in known.commits:
            stack.pop()
            continue
        raw = unfinished.pop(commit, None) or objects.commit(commit)
        parents = () if commit in known.shallow else raw.parents
        earlier = [row for p in parents if (row := rows.get(p) or known.commits.get(p))]
        if len(earlier) < len(parents):
            unfinished[commit] = raw
            stack += parents
        else:
            # In millionths of a second, so that commits made in one second do not overtake others.
            order = max([raw.time * 1_000_000, *(row[ORDER] + 1 for row in earlier)])
            rows[commit] = (order, parents, *raw[1:])
    return rows


def _copy_ancestry(known: Ledger, tips: set[str]) -> tuple[dict[str, Row], dict[str, list[Touch]]]:
    """A copy of the part of the ledger that `tips` descend from."""
    if known.tip in tips:
        return dict(known.commits), {path: list(old) for path, old in known.touches.items()}
    kept = ancestry(known, tips)
    touches = {
        path: left
        for path, old in known.touches.items()
        if (left := [touch for touch in old if touch[COMMIT] in kept])
    }
    return {commit: known.commits[commit] for commit in kept}, touches


def _touches(
    objects: Objects, commit: str, tree: str, parents: list[str]
) -> Iterator[tuple[str, Touch]]:
    """A merge touches only what differs from every parent: the rest has its own commits."""
    changes = list(objects.changes(tree, parents))
    added = [change for change in changes if change.before is None]
    deleted = [change for change in changes if change.after is None]
    sources = _renames(objects, added, deleted, parents[0], tree) if added and deleted else {}
    blobs_before = {change.path: change.before for change in deleted}
    targets = {old: new for new, old in sources.items()}
    for path, before, after in changes:
        if path in sources:
            yield path, (commit, RENAMED, after, blobs_before[sources[path]], sources[path])
        elif path in targets:
            yield path, (commit, RENAMED_AWAY, None, before, targets[path])
        else:
            action = ADDED if before is None else DELETED if after is None else CHANGED
            yield path, (commit, action, after, before, None)


def _renames(
    objects: Objects, added: list[TreeChange], deleted: list[TreeChange], old: str, new: str
) -> dict[str, str]:
    """Old paths by new path.

    Any two short memories look alike to git, since most of their lines are field names. So a
    memory is the same one only if it keeps its id or its content.
    """
    come = {change.path: change.after or "" for change in added}
    gone = {change.path: change.before or "" for change in deleted}
    sources: dict[str, str] = {}

    @cache
    def fields(blob: str) -> Json:
        try:
            return parse_object(objects.blob(blob) or b"")
        except Unreadable:
            return {}

    def field(name: str) -> Callable[[str, str], object]:
        return lambda path, blob: _is_memory(path) and str(fields(blob).get(name, ""))

    def pair_by(key: Callable[[str, str], object]) -> None:
        candidates = {key(path, blob): path for path, blob in gone.items()}
        for path, blob in list(come.items()):
            if (found := key(path, blob)) and found in candidates:
                sources[path] = candidates.pop(found)
                del come[path], gone[sources[path]]

    pair_by(lambda path, blob: (path.rpartition("/")[2], blob))
    pair_by(lambda _, blob: blob != _EMPTY_BLOB and blob)
    pair_by(field("id"))
    pair_by(field("content"))
    if not all(map(_is_memory, come)) and not all(map(_is_memory, gone)):
        for path, source in objects.similar(old, new).items():
            if path in come and source in gone and not _is_memory(path):
                sources[path] = source
    return sources


def _is_memory(path: str) -> bool:
    return path.endswith(".json") and f"/{layout.MEMORIES}/" in f"/{path}"
