"""Where a definition may have gone when its file no longer has it."""

from collections.abc import Iterator
from functools import cached_property

from memory_cli.citations import cited_path
from memory_cli.citations.code import Code, StoredCode
from memory_cli.citations.symbols.definition import name_parts
from memory_cli.citations.symbols.languages import language_of, suffix_of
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
        repository, origin = self.code.workspace.repository, cited_path(citation)
        symbol, commit = citation["symbol"], citation.get("commit", "")
        if repository is None:
            return
        if commit not in self._changed:
            until = (self.code.commit or "") if isinstance(self.code, StoredCode) else None
            self._changed[commit] = versions.files_written(repository, commit, until)
        name, family = "".join(name_parts(symbol)[-1:]).encode(), _family(origin)
        for path in self._changed[commit]:
            if path != origin and _family(path) == family and name in self._read(path):
                before = compare.file_at(repository, commit, path)
                # A twin that was there all along is no sign of a move.
                if not (before and name in before and CitedFile(path, before).definitions(symbol)):
                    yield path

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


def _family(path: str) -> object:
    """The same for `.ts` and `.tsx`, and for `.c` and `.h`."""
    language = language_of(path)
    return (language.functions, language.containers) if language else suffix_of(path)
