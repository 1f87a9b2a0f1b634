"""A cited folder, whose text is the list of the names in it."""

import os
from collections.abc import Iterable

from memory_cli.citations.code import Code, StoredCode, load_note, save_note
from memory_cli.citations.fingerprint import short_hash
from memory_cli.results import Refused


def read_file_or_folder(code: Code, path: str) -> bytes | None:
    """None if it is gone. Refused if it may not serve as evidence."""
    if isinstance(code, StoredCode):
        if path not in code.blobs and (names := _list_names(code.blobs, path)):
            return os.fsencode(names)
    elif is_folder(code, path):
        return os.fsencode(_names_on_disk(code, code.resolve(path))) or None
    return code.read(path)


def is_folder(code: Code, path: str) -> bool:
    return code.exists(path) and os.path.isdir(code.workspace.boundary / path)


def _names_on_disk(code: Code, folder: str) -> str:
    """Those that a clone would have. Git is asked again only when the folder's names change."""
    repository, top = code.workspace.repository, code.workspace.boundary
    try:
        present = sorted(os.listdir(top / folder))
    except OSError as error:
        raise Refused("bad_citation", f"{folder} cannot be read ({error.strerror})") from None
    if repository is None:
        return "".join(f"{name}\n" for name in present)
    kept = load_note(code.workspace, "folder", folder)
    if kept.get("of") != short_hash(present) or not kept["is_whole"]:
        from memory_cli.git.versions import visible_files

        files = [f for f in visible_files(repository, folder) if os.path.lexists(top / f)]
        if not files and not code.is_allowed(folder):
            raise Refused("unsafe_citation", f"{folder} is ignored by git")
        names = _list_names(files, folder)
        # A name that git left out can come to count, as an empty folder does with its first file.
        kept = {"of": short_hash(present), "names": names}
        kept["is_whole"] = names.count("\n") == len(present)
        save_note(code.workspace, "folder", folder, kept)
    return str(kept["names"])


def _list_names(files: Iterable[str], folder: str) -> str:
    prefix = "" if folder == "." else f"{folder}/"
    names = {file[len(prefix) :].partition("/")[0] for file in files if file.startswith(prefix)}
    return "".join(f"{name}\n" for name in sorted(names))
