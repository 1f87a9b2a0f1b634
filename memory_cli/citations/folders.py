"""A cited folder, whose text is the list of the names in it."""

import os
from collections.abc import Iterable

from memory_cli.citations.code import Code, StoredCode, load_note, save_note
from memory_cli.citations.fingerprint import short_hash
from memory_cli.git.repository import Repository
from memory_cli.results import Refused
from memory_cli.store.snapshot import Snapshot

_FILES_FOLLOWED = 3


def read_file_or_folder(code: Code, path: str) -> bytes | None:
    """None if it is gone. Refused if it may not serve as evidence."""
    if isinstance(code, StoredCode):
        if path in code.blobs:
            return code.read(path)
        if names := _list_names(code.blobs, path):
            return os.fsencode(names)
    if is_folder(code, path):
        return os.fsencode(_names_on_disk(code, code.resolve(path))) or None
    return code.read(path)


def is_folder(code: Code, path: str) -> bool:
    return code.exists(path) and os.path.isdir(code.workspace.boundary / path)


def folder_renamed_to(snapshot: Snapshot, folder: str, commit: str) -> str | None:
    """Git knows only of files, so this follows a few that the folder had in `commit`."""
    from memory_cli.git.versions import files_under
    from memory_cli.provenance.renames import renamed_to

    workspace = snapshot.workspace
    kept = load_note(workspace, "folder-had", folder)
    if commit not in kept and workspace.repository:
        kept[commit] = files_under(workspace.repository, commit, folder)[:_FILES_FOLLOWED]
        save_note(workspace, "folder-had", folder, kept)
    for file in kept.get(commit, []):
        now, rest = renamed_to(snapshot, file), file.removeprefix(folder)
        if now and now.endswith(rest):
            return now.removesuffix(rest)
    return None


def _names_on_disk(code: Code, folder: str) -> str:
    """Those that a clone would have. Git is asked again only when the folder's names change."""
    place = code.workspace.boundary / folder
    # The folder may be in a submodule.
    repository = code.workspace.repository and Repository.find(place)
    try:
        present = sorted(os.listdir(place))
    except OSError as error:
        raise Refused("bad_citation", f"{folder} cannot be read ({error.strerror})") from None
    if repository is None:
        return "".join(f"{name}\n" for name in present)
    kept = load_note(code.workspace, "folder", folder)
    if kept.get("of") != short_hash(present) or not kept["is_whole"]:
        from memory_cli.git.versions import visible_files

        inner = place.relative_to(repository.root).as_posix()
        files = visible_files(repository, inner)
        if not files and not code.is_allowed(folder):
            raise Refused("unsafe_citation", f"{folder} is ignored by git")
        names = _list_names(files, inner)
        # A name that git left out can come to count, as an empty folder does with its first file.
        kept = {"of": short_hash(present), "names": names}
        kept["is_whole"] = names.splitlines() == present
        save_note(code.workspace, "folder", folder, kept)
    return str(kept["names"])


def _list_names(files: Iterable[str], folder: str) -> str:
    prefix = "" if folder == "." else f"{folder}/"
    names = {file[len(prefix) :].partition("/")[0] for file in files if file.startswith(prefix)}
    return "".join(f"{name}\n" for name in sorted(names))
