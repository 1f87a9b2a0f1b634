"""The bulk of an index: our own postings, columns and records, in one immutable Whoosh table.

This is the only module that opens Whoosh's files. It uses the hash tables under Whoosh's own term
index and not `whoosh.index`, which unpickles what it opens, counts deleted documents in its
statistics, and takes longer to import and open than a whole search may.
"""

import marshal
import os
import warnings
from array import array
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from memory_cli.index.deferred_imports import defer_imports

# Whoosh warns while it is compiled, and its tables need none of these, which take 35 ms to load.
with (
    warnings.catch_warnings(action="ignore"),
    defer_imports("hashlib", "html", "pickle", "queue", "random", "urllib.request"),
    defer_imports("whoosh.util.numlists", "whoosh.util.varints"),
):
    from whoosh.filedb.filetables import HashReader, HashWriter
    from whoosh.filedb.structfile import StructFile

# A term that starts with this is a facet (see `facets.py`), not a word of the text.
FACET = "\0"
_CRC32 = 1
# Most look-ups are guesses at compounds. After this many, it pays to read the list of all words.
_MANY_LOOKUPS = 2_000
Postings = tuple[list[int], list[int]]


class Document(NamedTuple):
    """One unit of search: a memory, a section of a page, or a query of a test case."""

    # Whole numbers, so that scores do not depend on where a document is kept.
    terms: dict[str, int]
    # Small values that ranking needs of many documents at once.
    columns: dict[str, Any]
    # Whatever else, as marshalled bytes.
    record: bytes = b""


class _Writer(HashWriter):  # type: ignore[misc]
    def _write_extras(self) -> None:
        """Whoosh pickles its extras here, and none are needed."""
        self.dbfile.write(b"\0")


class _Reader(HashReader):  # type: ignore[misc]
    def _read_extras(self) -> None:
        """Whoosh unpickles here, which could run code from an untrusted file."""


def write_segment(path: Path, documents: Iterable[Document]) -> None:
    postings: defaultdict[str, array[int]] = defaultdict(lambda: array("I"))
    columns: defaultdict[str, dict[int, Any]] = defaultdict(dict)
    size = 0
    with path.open("xb") as file:
        table = _Writer(StructFile(file), hashtype=_CRC32)
        for number, document in enumerate(documents):
            size = number + 1
            for term, weight in document.terms.items():
                postings[term].extend((number, weight))
            for name, value in document.columns.items():
                columns[name][number] = value
            if document.record:
                table.add(b"r%d" % number, document.record)
        for term, pairs in postings.items():
            table.add(_key("t", term), pairs.tobytes())
        for name, values in columns.items():
            table.add(_key("c", name), marshal.dumps(list(map(values.get, range(size)))))
        table.add(b"words", marshal.dumps(sorted(t for t in postings if not t.startswith(FACET))))
        table.add(b"size", marshal.dumps(size))
        table.close()
    with path.open("r+b") as file:
        os.fsync(file.fileno())


class Segment:
    """A written segment, or an empty one if `path` is None."""

    def __init__(self, path: Path | None = None) -> None:
        self.name = path.name if path else None
        self._file = path.open("rb") if path else None
        self._table: Any = None
        self._lookups = 0
        self.stamp = self.current_stamp()

    def current_stamp(self) -> tuple[int, ...]:
        """Tells whether these are still the bytes that were written, without reading them."""
        if self._file is None:
            return ()
        status = os.fstat(self._file.fileno())
        return status.st_size, status.st_mtime_ns, status.st_ctime_ns

    def __del__(self) -> None:
        if file := getattr(self, "_file", None):
            file.close()

    def size(self) -> int:
        return int(self._value(b"size", 0))

    def postings(self, term: str) -> Postings:
        self._lookups += 1
        if self._lookups > _MANY_LOOKUPS and not (term in self._vocabulary or term[:1] == FACET):
            return [], []
        pairs = array("I", self._bytes(_key("t", term)))
        return pairs[::2].tolist(), pairs[1::2].tolist()

    def column(self, name: str) -> list[Any]:
        return self._value(_key("c", name), None) or [None] * self.size()

    def record(self, number: int) -> bytes:
        return self._bytes(b"r%d" % number)

    def words(self) -> list[str]:
        return list(self._value(b"words", []))

    @cached_property
    def _vocabulary(self) -> frozenset[str]:
        return frozenset(self.words())

    def _value(self, key: bytes, default: Any) -> Any:
        data = self._bytes(key)
        return marshal.loads(data) if data else default

    def _bytes(self, key: bytes) -> bytes:
        if self._file is None:
            return b""
        self._table = self._table or _Reader(StructFile(self._file), self.stamp[0])
        return bytes(self._table.get(key, b""))


def _key(kind: str, name: str) -> bytes:
    return (kind + name).encode(errors="surrogatepass")
