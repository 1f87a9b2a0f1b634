"""Read the pages to ingest, from a folder or from a manifest."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from memory_cli.results import Notice, Refused, plural
from memory_cli.store import limits
from memory_cli.store.config import is_passed_over


class IncomingPage(NamedTuple):
    slug: str
    data: bytes = b""
    # Why there is no data.
    fault: str | None = None


def from_manifest(manifest: Any) -> list[IncomingPage]:
    """From a list of {slug, content}, or from one alone."""
    items = manifest if isinstance(manifest, list) else [manifest]
    return [_from_manifest_item(number, item) for number, item in enumerate(items, 1)]


def _from_manifest_item(number: int, item: Any) -> IncomingPage:
    given = item if isinstance(item, dict) else {}
    slug, content = given.get("slug"), given.get("content")
    if isinstance(slug, int) and not isinstance(slug, bool):
        slug = str(slug)
    if not isinstance(slug, str):
        return IncomingPage("", fault=f'Item {number} needs a "slug" and a "content", both text.')
    if not isinstance(content, str):
        return IncomingPage(slug, fault=f'Item {number} needs a "content": the text of the page.')
    return IncomingPage(slug.removesuffix(".md"), content.encode())


def from_folder(folder: Path, own: list[Path]) -> tuple[list[IncomingPage], list[Notice]]:
    """Every Markdown file under `folder`, but for those in the store's `own` folders."""
    if not folder.is_dir():
        raise Refused("not_found", f"{folder} is not a folder. Name one that holds .md files.")
    pages, notices, others = [], list[Notice](), 0
    for file in _files(folder, {path.resolve() for path in own}, notices):
        if file.suffix.lower() in (".md", ".markdown"):
            slug = file.relative_to(folder).with_suffix("").as_posix()
            pages.append(_read(os.fsencode(slug).decode(errors="backslashreplace"), file))
        else:
            others += 1
    if others:
        message = f"Only Markdown is brought in, so {plural(others, 'other file')} stayed behind."
        notices.append(Notice("not_markdown", str(folder), message))
    return pages, notices


def _files(folder: Path, left_out: set[Path], notices: list[Notice]) -> Iterator[Path]:
    def unreadable(error: OSError) -> None:
        message = f"The folder cannot be read. {error.strerror}."
        notices.append(Notice("parse_failure", str(error.filename), message))

    for place, folders, names in os.walk(folder, onerror=unreadable):
        folders[:] = [
            name
            for name in sorted(folders)
            if not is_passed_over(name) and Path(place, name).resolve() not in left_out
        ]
        for linked in (Path(place, name) for name in folders if Path(place, name).is_symlink()):
            notices.append(Notice("not_a_file", str(linked), "A linked folder is not followed."))
        yield from (Path(place, name) for name in sorted(names) if not is_passed_over(name))


def _read(slug: str, file: Path) -> IncomingPage:
    # A link in a cloned folder could bring a private file into the repository.
    if file.is_symlink() or not file.is_file():
        return IncomingPage(slug, fault="It is a link or a special file, which is not read.")
    try:
        with file.open("rb") as opened:
            return IncomingPage(slug, opened.read(limits.FILE_BYTES + 1))
    except OSError as error:
        return IncomingPage(slug, fault=f"The file cannot be read. {error.strerror}.")
