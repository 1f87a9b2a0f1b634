"""Find the files to import: those that were named, those in a folder, and those they point to."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from memory_cli.git.ignored import has_ignore_rule
from memory_cli.git.repository import Repository
from memory_cli.references.instruction_files import (
    INDEX,
    SKILL,
    included_names,
    is_found_by_name,
    is_searched_folder,
    topic_names,
)
from memory_cli.results import Refused
from memory_cli.store import limits
from memory_cli.store.decoding import Unreadable, check_size, decode

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")


class SourceFile(NamedTuple):
    # None for standard input.
    path: Path | None
    data: bytes
    # The file that pointed to this one.
    origin: Path | None = None
    # Nobody named it: it is read again because memories follow it.
    is_revisited: bool = False


def find_sources(paths: Iterable[str]) -> list[SourceFile]:
    """Each file once. A path that cannot be read refuses the whole import."""
    found: dict[Path, SourceFile] = {}
    for given in paths:
        place = Path(os.path.abspath(os.path.expanduser(given)))
        waiting = [(file, file) for file in (_in_folder(place) if place.is_dir() else [place])]
        for file, origin in waiting:
            if (real := Path(os.path.realpath(file))) not in found:
                source = found[real] = SourceFile(file, _read(file), origin)
                waiting += [(other, origin) for other in _linked_files(source, origin)]
    return list(found.values())


def instruction_sources(top: Path) -> list[SourceFile]:
    """The instruction files in and below a folder, with those that they point to."""
    return find_sources(map(str, _safe_files(_instruction_files(top), top)))


def _linked_files(source: SourceFile, origin: Path) -> list[Path]:
    """The topic files of a MEMORY.md, and what an instruction file includes with `@`."""
    if source.path is None or source.path.name == SKILL or source.path.suffix in JSON_SUFFIXES:
        return []
    try:
        text = decode(source.data)
    except Unreadable:
        return []
    folder = source.path.parent
    files = [folder / name for name in included_names(text)]
    if source.path.name == INDEX:
        files += linked_topics(folder, text)
        # Agents also write topic files and forget to list them.
        files += sorted((folder if folder.name == "memory" else folder / "memory").glob("*.md"))
    top = origin.parent.parent if origin.parent.name == ".claude" else origin.parent
    return _safe_files(files, top)


def linked_topics(folder: Path, text: str) -> list[Path]:
    return _safe_files((folder / name for name in topic_names(text)), folder)


def _in_folder(top: Path) -> list[Path]:
    files = _safe_files(_instruction_files(top), top) or _safe_files(
        (file for file in sorted(top.iterdir()) if file.suffix in (*JSON_SUFFIXES, ".mdc")), top
    )
    if not files:
        raise Refused(
            "nothing_to_import",
            f"{top} holds no AGENTS.md, CLAUDE.md, MEMORY.md, rules, skills or JSON. Name the "
            "files, or bring in a folder of pages with `memory-cli ingest --dir`.",
        )
    return files


def _instruction_files(top: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(filter(is_searched_folder, inner))
        files = (Path(folder, name) for name in sorted(names))
        yield from (file for file in files if is_found_by_name(file.as_posix(), file.parent == top))


def _safe_files(files: Iterable[Path], top: Path) -> list[Path]:
    """Nobody named these files, so none may lead out of `top`, or be kept from git as private."""
    top = top.resolve()
    reals = {file: Path(os.path.realpath(file)) for file in files if os.path.isfile(file)}
    inside = {file: real for file, real in reals.items() if real.is_relative_to(top)}
    if not inside:
        return []
    all_private = _is_private(top)
    return [
        Path(os.path.normpath(file))
        for file, real in inside.items()
        if all_private or not _is_private(real)
    ]


def _is_private(real: Path) -> bool:
    repository = Repository.find(real)
    if repository is None or real == repository.root:
        return False
    inside = real.relative_to(repository.root)
    return ".git" in inside.parts or has_ignore_rule(repository, inside.as_posix())


def _read(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            data = opened.read(limits.INPUT_BYTES + 1)
        check_size(data, limits.INPUT_BYTES)
    except OSError as error:
        raise Refused("unreadable_file", f"Cannot read {file}: {error.strerror}.") from None
    except Unreadable as fault:
        raise fault.refusal(str(file)) from None
    return data
