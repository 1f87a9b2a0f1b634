"""Find the commit that removed a file or a folder, and where it went."""

import posixpath
import re
from collections import Counter

from memory_cli.audit.history import History, Removal
from memory_cli.git.changes import FileChange
from memory_cli.references.extraction import Reference
from memory_cli.references.places import exact_places, tail_of

_FIXTURE = re.compile(r"(?i)(?:fixtures?|testdata|test-data|snapshots)_*/")


def path_removal(history: History, reference: Reference, document: str) -> Removal | None:
    """For a reference that is at none of its exact places."""
    tree, tail = history.tree, tail_of(reference)
    places = exact_places(reference, document)
    is_folder = reference.name.endswith("/")
    gone = [
        path
        for path in history.deleted.ending_in(tail)
        if not tree.has(path) and (not is_folder or path in history.deleted.folders)
    ]
    exact = [p for place in places for p in gone if place in (p, posixpath.splitext(p)[0])]
    namesakes = tree.paths.ending_in(tail) if reference.kind != "link" else []
    is_unique = not namesakes
    if exact:
        base = exact[0][: exact[0].rfind(tail)]
        namesakes = [p for p in namesakes if p.startswith(base) and not _FIXTURE.search(p)]
    # A short name that still fits a file there is true of that file.
    if not gone or (namesakes and not (exact and "/" in reference.name.strip("./"))):
        return None
    mention = history.first_mention(reference.name)
    deletions = {path: _deletions(history, path) for path in exact or gone}
    path = exact[0] if exact else min(gone, key=lambda path: deletions[path][0].age)
    last = deletions[path][0]
    was_true = last.age < mention
    # What went before the line was written counts only if the line can mean nothing else.
    is_plain = "/" in tail and (exact or "." in tail) and is_unique
    if not (
        was_true or is_plain or (exact and is_unique and (reference.kind == "link" or not mention))
    ):
        return None
    if not _is_meant(reference, tail, path, bool(exact)):
        return None
    new_path = _renamed(history, path) if exact or len(gone) == 1 else None
    new_name = new_path and _respelled(reference, document, path, new_path)
    return None if new_name == reference.name else Removal(last.commit, path, new_name, was_true)


def _is_meant(reference: Reference, tail: str, path: str, is_exact: bool) -> bool:
    """`/health` is a route and "read/write" a phrase, whatever folders there once were."""
    name = reference.name
    if reference.kind == "link" or "." in tail:
        return True
    if name.startswith("/"):
        return is_exact and path == tail and (name.endswith("/") or "/" in tail)
    return reference.is_marked or is_exact or name.endswith("/")


def _deletions(history: History, path: str) -> list[FileChange]:
    """Of the file, or of the files in the folder, newest first."""
    if path in history.deletions:
        return [history.deletions[path]]
    inside = (change for file, change in history.deletions.items() if file.startswith(f"{path}/"))
    return sorted(inside, key=lambda change: change.age)


def _renamed(history: History, path: str) -> str | None:
    """Today's path, after any number of renames. A folder goes where most of its files went."""
    seen = set()
    while not history.tree.has(path):
        if path in seen or not (deletions := _deletions(history, path)):
            return None
        seen.add(path)
        last = [change.path for change in deletions if change.age == deletions[0].age]
        renames = history.renames(deletions[0].commit)
        moved = ((renames.get(file, ""), file.removeprefix(path)) for file in last)
        homes = Counter(new.removesuffix(rest) for new, rest in moved if new and new.endswith(rest))
        if not homes or homes.most_common(1)[0][1] * 2 <= len(last):
            return None
        path = homes.most_common(1)[0][0]
    return path


def _respelled(reference: Reference, document: str, old: str, new: str) -> str:
    """The new path, written from where the old one was."""
    name, tail = reference.name, tail_of(reference)
    if not f"/{old}".endswith(f"/{tail}"):
        old, new = posixpath.splitext(old)[0], posixpath.splitext(new)[0]
    base, end = old.removesuffix(tail), "/" * name.endswith("/")
    if reference.kind == "module":
        return new.removeprefix(base).replace("/", ".")
    folder = posixpath.dirname(document)
    is_relative = posixpath.normpath(posixpath.join(folder, name)) == old
    leaves = name.startswith("../") or not new.startswith(base)
    if is_relative and leaves and (reference.kind == "link" or name.startswith(("./", "../"))):
        return posixpath.relpath(f"/{new}", f"/{folder}") + end
    if "/" not in tail and not is_relative and posixpath.basename(new) != tail:
        base = posixpath.dirname(new) + "/"
    start = next((start for start in ("./", "/") if name.startswith(start)), "")
    return start + new.removeprefix(base) + end
