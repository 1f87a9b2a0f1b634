"""Find the commit that removed a file or a folder, and where it went."""

import posixpath
import re
from collections import Counter

from memory_cli.audit.history import ChangeLog, Removal
from memory_cli.git.changes import PathChange
from memory_cli.references.extraction import Reference
from memory_cli.references.places import exact_places, tail_of
from memory_cli.references.tree import Tree, is_code

_NOT_OWN = re.compile(
    r"(?i)(?:fixtures?|test-?data|snapshots|vendor|node_modules|third[_-]party|site-packages"
    r"|examples?|samples?|demos?)_*/"
)
# An import or a link may leave out these extensions. `.env` does not mean `.env.example`.
_IMPORTED = re.compile(r"\.(?:[cm]?[jt]sx?|pyi?|r[bs]|go|lua|exs?|php|java|kt|vue|svelte|mdx?)$")
_NOT_PROGRAM = re.compile(r"(?i)test|spec\b|\.(?:json|toml|ya?ml|sh)$|config\.\w+$|(?:^|/)[^./]*$")


def path_removal(history: ChangeLog, reference: Reference, document: str) -> Removal | None:
    """For a reference that is at none of its exact places."""
    tail = tail_of(reference)
    gone, is_exact = _gone_paths(history, reference, document)
    namesakes = history.tree.paths.ending_in(tail) if reference.kind != "link" else []
    if not gone or (
        namesakes and not (is_exact and _outranks(reference, document, gone[0], namesakes))
    ):
        return None
    path, mention = gone[0], history.first_mention(reference.name)
    if "/" not in reference.name and reference.kind == "path" and not namesakes:
        path = _last_home(history, path)
    last = _deletions(history, path)[0]
    was_true = last.age < mention
    # What went before the line was written counts only if the line can mean nothing else.
    is_whole = "/" in tail and (is_exact or "." in posixpath.basename(tail))
    is_whole = is_whole and (reference.is_marked or not mention)
    is_plain = is_whole or (is_exact and (reference.kind == "link" or not mention))
    if not (was_true or (is_plain and not namesakes)):
        return None
    if not _is_meant(reference, tail, path, is_exact):
        return None
    new_path = _follow_renames(history, path) if is_exact or len(gone) == 1 else None
    new_name = new_path and _respell(history.tree, reference, document, path, new_path)
    if new_name == reference.name:
        return None
    return Removal(last.commit, path, new_name, was_true, last.age)


def last_files(history: ChangeLog, path: str) -> list[str]:
    """The file, or what the folder had at its end."""
    deletions = _deletions(history, path)
    return [change.path for change in deletions if change.age == deletions[0].age]


def _gone_paths(history: ChangeLog, reference: Reference, document: str) -> tuple[list[str], bool]:
    """The deleted paths that it may mean, the likeliest first, and whether it is exact."""
    tail = tail_of(reference)
    gone = [
        path
        for path in history.deleted.ending_in(tail)
        if not history.tree.has(path)
        if f"/{path}".endswith(f"/{tail}") or _IMPORTED.search(path)
        if path in history.deleted.folders or not reference.name.endswith("/")
    ]
    places = exact_places(reference, document)
    if exact := [p for place in places for p in gone if place in (p, posixpath.splitext(p)[0])]:
        return exact, True
    own = [
        path
        for path in gone
        if _is_own(path.removesuffix(tail), document) or _is_about(history.tree, document, path)
    ]
    return sorted(own, key=lambda path: _deletions(history, path)[0].age), False


def _last_home(history: ChangeLog, path: str) -> str:
    """A bare name stays true while its file only moves from folder to folder."""
    while change := history.deletions.get(path):
        moved = history.deletions.get(history.renames(change.commit).get(path, ""))
        if not moved or moved.age >= change.age:
            break
        if posixpath.basename(moved.path) != posixpath.basename(path):
            break
        path = moved.path
    return path


def _is_own(path: str, document: str) -> bool:
    """A fixture or an example is a project of its own, except to a document that is in it."""
    return all(document.startswith(path[: other.end()]) for other in _NOT_OWN.finditer(path))


def _is_about(tree: Tree, document: str, path: str) -> bool:
    """Whether the document names the example that has `path`, as in "run it from examples/a"."""
    other = _NOT_OWN.search(path)
    if not other or (end := path.find("/", other.end())) < 0:
        return False
    name = re.escape(path[:end].encode(errors="replace")) + rb"/?[`\s]"
    return any(re.search(name, data) for _, data in tree.read({document} & tree.blobs.keys()))


def _outranks(reference: Reference, document: str, gone: str, namesakes: list[str]) -> bool:
    """Whether it means the path that is gone. A bare name is true of any file that has it."""
    if "/" in reference.name.strip("./"):
        return True
    folder = posixpath.dirname(document)
    base = f"{folder}/" if reference.is_marked and posixpath.dirname(gone) == folder != "" else ""
    return not any(path.startswith(base) and _is_own(path, document) for path in namesakes)


def names_in_use(tree: Tree, names: set[str]) -> set[str]:
    """The file names that the program has as strings: it reads or writes such files as it runs."""
    quoted = {
        f"{mark}{name}{mark}".encode(errors="replace"): name for name in names for mark in "\"'"
    }
    paths = [
        path for path in tree.blobs if names and is_code(path) and not _NOT_PROGRAM.search(path)
    ]
    return {quoted[text] for _, data in tree.read(paths) for text in quoted if text in data}


def _is_meant(reference: Reference, tail: str, path: str, is_exact: bool) -> bool:
    """`/health` is a route and "read/write" a phrase, whatever folders there once were."""
    name = reference.name
    if reference.kind == "link" or "." in tail:
        return True
    if name.startswith("/"):
        return is_exact and path == tail and (name.endswith("/") or "/" in tail)
    return reference.is_marked or is_exact or name.endswith("/")


def _deletions(history: ChangeLog, path: str) -> list[PathChange]:
    """Of the file, or of the files in the folder, newest first."""
    if path in history.deletions:
        return [history.deletions[path]]
    inside = (change for file, change in history.deletions.items() if file.startswith(f"{path}/"))
    return sorted(inside, key=lambda change: change.age)


def _follow_renames(history: ChangeLog, path: str) -> str | None:
    """Today's path, after any number of renames. A folder goes where most of its files went."""
    seen = set()
    while not history.tree.has(path):
        if path in seen or not (deletions := _deletions(history, path)):
            return None
        seen.add(path)
        last, renames = last_files(history, path), history.renames(deletions[0].commit)
        moved = ((renames.get(file, ""), file.removeprefix(path)) for file in last)
        homes = Counter(new.removesuffix(rest) for new, rest in moved if new and new.endswith(rest))
        if not homes or homes.most_common(1)[0][1] * 2 <= len(last):
            return None
        path = homes.most_common(1)[0][0]
    return path


def _respell(tree: Tree, reference: Reference, document: str, old: str, new: str) -> str:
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
        is_unique = len(tree.paths.ending_in(posixpath.basename(new))) == 1
        base = posixpath.dirname(new) + "/" if is_unique else ""
    start = next((start for start in ("./", "/") if name.startswith(start)), "")
    return start + new.removeprefix(base) + end
