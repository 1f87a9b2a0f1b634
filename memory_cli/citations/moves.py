"""Where a definition may have gone when its file no longer has it."""

from collections.abc import Iterator
from functools import cached_property

from memory_cli.citations.code import Code, StoredCode
from memory_cli.citations.notation import cited_path
from memory_cli.citations.symbols.definition import name_parts
from memory_cli.citations.symbols.languages import is_makefile, language_of, suffix_of
from memory_cli.citations.text import CitedFile
from memory_cli.git import compare, versions
from memory_cli.results import Refused
from memory_cli.store.entry import Citation


class MoveFinder:
    """Keep one for many citations: it asks git once for each commit, and reads each file once."""

    def __init__(self, code: Code) -> None:
        self.code = code
        self._changed: dict[str, list[str]] = {}
        self._data: dict[str, bytes] = {}

    def candidates(self, citation: Citation) -> Iterator[str]:
        """Files of the same language that have gained a definition of the name since."""
        name = _short_name(citation)
        written = (path for path in self._written_since(citation) if name in self._read(path))
        return (path for path in written if not self._had_twin(path, citation))

    def unseen_home(self, citation: Citation) -> str | None:
        """A file that a sparse checkout leaves out, and that may have gained the definition."""
        repository = self.code.workspace.repository
        if repository is None or isinstance(self.code, StoredCode):
            return None
        for path in filter(self._left_out.__contains__, self._written_since(citation)):
            data = compare.file_at(repository, "HEAD", path)
            # A blobless clone lacks its content too.
            if data is None or (
                _defines(path, data, citation) and not self._had_twin(path, citation)
            ):
                return path
        return None

    def _written_since(self, citation: Citation) -> list[str]:
        repository, origin = self.code.workspace.repository, cited_path(citation)
        commit, family = citation.get("commit", ""), _family(origin)
        if repository is None:
            return []
        if commit not in self._changed:
            until = (self.code.commit or "") if isinstance(self.code, StoredCode) else None
            self._changed[commit] = versions.files_written(repository, commit, until)
        return [
            path for path in self._changed[commit] if path != origin and _family(path) == family
        ]

    def _had_twin(self, path: str, citation: Citation) -> bool:
        """A definition that was there all along is no sign of a move."""
        repository = self.code.workspace.require_git("Reading an old file")
        before = compare.file_at(repository, citation.get("commit", ""), path)
        return before is not None and _defines(path, before, citation)

    @cached_property
    def _left_out(self) -> set[str]:
        return compare.skipped_files(self.code.workspace.require_git("Listing a sparse checkout"))

    @cached_property
    def last_commit(self) -> str:
        repository = self.code.workspace.repository
        return (repository.find_commit("HEAD") if repository else None) or ""

    def is_uncommitted(self, path: str) -> bool:
        return path in self._uncommitted

    @cached_property
    def _uncommitted(self) -> set[str]:
        repository = self.code.workspace.repository
        return set(versions.uncommitted_edits(repository)) if repository else set()

    def _read(self, path: str) -> bytes:
        if path not in self._data:
            try:
                self._data[path] = self.code.read(path) or b""
            except Refused:
                self._data[path] = b""
        return self._data[path]


def _short_name(citation: Citation) -> bytes:
    return "".join(name_parts(citation["symbol"])[-1:]).encode()


def _defines(path: str, data: bytes, citation: Citation) -> bool:
    has_name = _short_name(citation) in data
    return has_name and bool(CitedFile(path, data).definitions(citation["symbol"]))


def _family(path: str) -> object:
    """The same for `.ts` and `.tsx`, for `.c` and `.h`, and for a Makefile and `.mk`."""
    if is_makefile(path):
        return "mk"
    language = language_of(path)
    return (language.functions, language.containers) if language else suffix_of(path)
