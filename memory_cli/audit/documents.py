"""The texts to audit: instruction files, a store's entries, or the files that were named."""

import json
import os
import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memory_cli.references import instruction_files
from memory_cli.references.tree import Tree
from memory_cli.results import Notice, Refused
from memory_cli.statements import followed_digest, text_digest
from memory_cli.store.decoding import Unreadable, check_size, decode
from memory_cli.store.entry import HISTORY_PRIORITY
from memory_cli.store.snapshot import Snapshot

_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown")
_NOTES = re.compile(r'"references"\s*:\s*\[((?:\s*"[^"]*",?)*)')
_CONTENT = re.compile(r'"content"\s*:\s*"((?:[^"\\]|\\.)*)"')


class AuditedFile(NamedTuple):
    # From the top of the repository.
    path: str
    data: bytes
    text: str

    @property
    def plain_text(self) -> str:
        """With a line feed at the end of each line, and of the same length."""
        return re.sub(r"\r(?!\n)", "\n", self.text)

    @property
    def prose(self) -> str:
        """The text, with all of a memory's file but its content blanked, so that offsets hold."""
        content = _CONTENT.search(self.text) if self.path.endswith(".json") else None
        if not content:
            return self.plain_text
        words = re.sub(r"\\u[0-9a-fA-F]{4}|\\.", lambda escape: " " * len(escape[0]), content[1])
        return re.sub(r"[^\n]", " ", self.text[: content.start(1)]) + words

    def spans_in_notes(self, name: str) -> list[tuple[int, int]]:
        """Where a memory's `references` have this name."""
        notes = _NOTES.search(self.text) if self.path.endswith(".json") else None
        written = re.escape(name.removeprefix("./").rstrip("/"))
        pattern = re.compile(rf'(?<=["/: ]){written}(?="|::)')
        return (
            [found.span() for found in pattern.finditer(self.text, *notes.span(1))] if notes else []
        )


def default_documents(
    tree: Tree, snapshot: Snapshot | None, warnings: list[Notice]
) -> list[AuditedFile]:
    installed = _installed_skills(tree)
    paths = [
        path
        for path in sorted(tree.blobs)
        if _is_instructions(path)
        if not path.endswith(installed)
    ]
    documents = _with_linked(tree, paths, warnings)
    seen = {document.path for document in documents}
    seen |= {path for path in tree.blobs if path.endswith(installed)}
    entries = [
        path for path in _entry_paths(snapshot, seen) if path in tree.blobs and path not in seen
    ]
    return documents + _decode_all(dict(tree.read(entries)), warnings)


def named_documents(tree: Tree, given: Sequence[str], warnings: list[Notice]) -> list[AuditedFile]:
    """Each file, and the Markdown in each folder."""
    files: dict[str, bytes] = {}
    for name in given:
        place = Path(os.path.realpath(os.path.expanduser(name)))
        path = Path(os.path.relpath(place, tree.repository.root)).as_posix()
        if place.is_dir():
            start = "" if path == "." else f"{path}/"
            inside = (file for file in sorted(tree.blobs) if file.startswith(start))
            files.update(
                tree.read(f for f in inside if f.endswith(_MARKDOWN) or _is_instructions(f))
            )
            continue
        try:
            files[path] = place.read_bytes()
        except OSError as error:
            raise Refused("unreadable_file", f"Cannot read {name}: {error.strerror}.") from None
    return _decode_all(files, warnings)


def _is_instructions(path: str) -> bool:
    return instruction_files.is_found_by_name(path, "/" not in path) and all(
        map(instruction_files.is_searched_folder, path.split("/")[:-1])
    )


def _installed_skills(tree: Tree) -> tuple[str, ...]:
    """The ends of the paths of skills that `npx skills` fetched. They speak of other projects."""
    for _, data in tree.read({"skills-lock.json"} & tree.blobs.keys()):
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            return tuple(
                f"/skills/{name}/{instruction_files.SKILL}"
                for name, skill in json.loads(data)["skills"].items()
                if skill.get("sourceType") != "local"
            )
    return ()


def _with_linked(tree: Tree, paths: list[str], warnings: list[Notice]) -> list[AuditedFile]:
    """With the files that they include, list, or are symbolic links to."""
    documents: list[AuditedFile] = []
    seen: set[str] = set()
    while paths := sorted({_link_target(tree, path) for path in paths} & tree.blobs.keys() - seen):
        seen.update(paths)
        read = _decode_all(dict(tree.read(paths)), warnings)
        documents += read
        paths = [path for document in read for path in _linked_paths(document)]
    return sorted(documents, key=lambda document: (document.path.count("/"), document.path))


def _link_target(tree: Tree, path: str) -> str:
    if path not in tree.opaque:
        return path
    root = tree.repository.root
    real = Path(os.path.realpath(root / path))
    return real.relative_to(root).as_posix() if real.is_relative_to(root) else path


def _linked_paths(document: AuditedFile) -> Iterator[str]:
    folder, name = posixpath.split(document.path)
    names = instruction_files.included_names(document.text)
    if name == instruction_files.INDEX:
        names += instruction_files.topic_names(document.text)
    return (posixpath.normpath(posixpath.join(folder, name)) for name in names)


def _entry_paths(snapshot: Snapshot | None, audited: set[str]) -> list[str]:
    """Of the entries that claim to be true today: not the record of an event."""
    if snapshot is None:
        return []
    from memory_cli.index.corpus import Corpus

    return sorted(
        snapshot.workspace.repository_path(entry.path)
        for entry in Corpus.of(snapshot).entries()
        if entry.is_live(snapshot.now) and entry.priority > HISTORY_PRIORITY
        if entry.kind != "episodic"
        # An import says what its file does, and that is where it is mended.
        if entry.source not in audited or followed_digest(entry) != text_digest(entry.content)
    )


def _decode_all(files: dict[str, bytes], warnings: list[Notice]) -> list[AuditedFile]:
    documents = []
    for path, data in files.items():
        try:
            check_size(data)
            documents.append(AuditedFile(path, data, decode(data)))
        except Unreadable as fault:
            warnings.append(fault.notice(path))
    return documents


def with_replacements(document: AuditedFile, replacements: dict[tuple[int, int], str]) -> bytes:
    """The file's bytes with these spans of its text replaced, in its own encoding."""
    encoding = json.detect_encoding(document.data).removesuffix("-sig")
    if encoding in ("utf-16", "utf-32"):
        encoding += "-le" if document.data.startswith(b"\xff\xfe") else "-be"
    text, limit = document.text, len(document.text)
    for (start, end), new in sorted(replacements.items(), reverse=True):
        if end <= limit:
            text, limit = text[:start] + new + text[end:], start
    mark = document.data.removesuffix(document.text.encode(encoding))
    return mark + text.encode(encoding)
