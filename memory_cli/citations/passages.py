"""The passage that a citation was anchored to, and the passage that is in its place now."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from memory_cli.citations.anchoring import Anchorer, span_of
from memory_cli.citations.checker import checker_of
from memory_cli.citations.code import load_copy
from memory_cli.citations.notation import cited_path, parse_citation
from memory_cli.citations.text import CitedFile, Span, parse_span
from memory_cli.git import compare
from memory_cli.git.repository import Repository
from memory_cli.git.submodules import Submodules
from memory_cli.results import Refused
from memory_cli.store.entry import Citation
from memory_cli.store.snapshot import Snapshot

_MAX_VERSIONS = 30


class Passage(NamedTuple):
    file: CitedFile
    span: Span

    @property
    def text(self) -> str:
        return self.file.excerpt(self.span)


def passage_then(snapshot: Snapshot, citation: Citation) -> Passage | None:
    """The text with the citation's digest, from the newest version of the file that has it."""
    for file in _versions(snapshot, citation) if citation.get("digest") else ():
        if span := file.locate(citation):
            return Passage(file, span)
    return None


def passage_now(snapshot: Snapshot, citation: Citation) -> Passage:
    """The cited text, or what it has become. Refused if nothing is left of it."""
    file = checker_of(snapshot).file(citation)
    if file is None:
        raise Refused("citation_not_found", f"{cited_path(citation)} is gone")
    if span := citation.get("digest") and file.locate(citation):
        return Passage(file, span)
    was = parse_span(citation.get("lines", ""))
    if was is None or citation.get("symbol") or not citation.get("digest"):
        return Passage(file, span_of(citation, file) or file.whole)
    then = passage_then(snapshot, citation)
    first, last = _map_span_by_diff(then, file) if then else (was[0], min(was[1], len(file.lines)))
    if first > last or not file.excerpt((first, last)).strip():
        raise Refused("citation_not_found", "those lines were removed")
    return Passage(file, (first, last))


def reanchor(snapshot: Snapshot, written: str | Citation) -> Citation:
    """Anchor to what the text has become. A citation that holds in its file is unchanged."""
    citation = parse_citation(written)
    found = checker_of(snapshot).state(citation)
    if found.state in ("current", "moved") and found.path == cited_path(citation):
        return citation
    file, span = passage_now(snapshot, citation)
    is_part = "lines" in citation or "symbol" in citation
    return snapshot.memoize(_anchorer).pin(citation, file, span if is_part else None)


def name_in_head(snapshot: Snapshot, path: str) -> str:
    """The name under which history knows a file, which an uncommitted `git mv` has not changed."""
    return snapshot.memoize(_names_in_head).get(path, path)


def _names_in_head(snapshot: Snapshot) -> dict[str, str]:
    repository = snapshot.workspace.repository
    moves = compare.renames(repository, "HEAD") if repository else {}
    return {new: old for old, new in moves.items()}


def _anchorer(snapshot: Snapshot) -> Anchorer:
    return Anchorer(snapshot.workspace)


def _versions(snapshot: Snapshot, citation: Citation) -> Iterator[CitedFile]:
    """The named commit may be squashed away, or older than text that was not yet committed."""
    top, path = snapshot.workspace.repository, cited_path(citation)
    code = checker_of(snapshot).code
    if not code.is_allowed(path):
        return
    if data := load_copy(snapshot.workspace, path):
        yield CitedFile(path, data)
    if top is None:
        return
    repository = Repository.find((top.root / path).parent) or top
    commit, folder = citation.get("commit", ""), ""
    if repository.root != top.root:
        folder = f"{repository.root.relative_to(top.root).as_posix()}/"
        pinned = commit.isalnum() and Submodules(top, commit).find(path)
        commit = pinned.commit if pinned else ""
    if data := compare.file_at(repository, commit, path.removeprefix(folder)):
        yield CitedFile(path, data)
    name = name_in_head(snapshot, path).removeprefix(folder)
    for commit, old in compare.file_versions(repository, name, _MAX_VERSIONS):
        if code.is_allowed(folder + old) and (data := compare.file_at(repository, commit, old)):
            yield CitedFile(folder + old, data)


def _map_span_by_diff(then: Passage, file: CitedFile) -> Span:
    """The lines of `file` that a diff puts in the place of the passage."""
    old, new = (["".join(line.split()) for line in side.lines] for side in (then.file, file))
    start, end = then.span[0] - 1, then.span[1]
    rows: list[int] = []
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(
        None, old, new
    ).get_opcodes():
        if kind == "equal" or old_end - old_start == new_end - new_start:
            shift = new_start - old_start
            rows += range(max(start, old_start) + shift, min(end, old_end) + shift)
        elif old_start < end and start < old_end:
            rows += range(new_start, new_end)
    return (rows[0] + 1, rows[-1] + 1) if rows else (1, 0)
