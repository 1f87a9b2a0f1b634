"""Vectors by content, so that only new text is embedded.

The cache is a folder of files that are written whole and never changed. Processes need no lock:
the worst that a race, a kill or a damaged file can cost is embedding a text again.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from memory_cli.index.content_key import KEY_BYTES, content_key
from memory_cli.store.local_state import load_cache, save_cache
from memory_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from memory_cli.search.semantic.model import Model

_SAVE_EVERY = 512
_MAX_FILES = 16
# Room for the text of other branches and of old commits, in a store of any size: 4 MB.
SPARE_VECTORS = 10_000


class Vectors:
    """The vectors of some texts, in their order."""

    def __init__(self, rows: NDArray[np.int8]) -> None:
        # Sums of these whole numbers are exact in float32, so no cosine depends on row order.
        self._rows = rows.astype(np.float32)
        self._lengths = np.sqrt(np.einsum("ij,ij->i", self._rows, self._rows))

    def __len__(self) -> int:
        return len(self._rows)

    def cosines(self, others: Vectors) -> NDArray[np.float32]:
        """A row for each of these texts, and a column for each of the others."""
        products: NDArray[np.float32] = self._rows @ others._rows.T
        products /= np.outer(self._lengths, others._lengths)
        return products


class Embedder:
    def __init__(self, model: Model, workspace: Workspace, *, of_queries: bool = False) -> None:
        self.model = model
        self._vector = partial(model.vector, is_query=of_queries)
        self._workspace = workspace
        cache, kind = workspace.cache_dir, "query-vectors" if of_queries else "vectors"
        self._folder = cache / kind / model.fingerprint if cache else None
        self._known: dict[bytes, bytes | memoryview] = {}
        self._files_read: set[Path] = set()
        # A long-lived process asks for the same store again and again.
        self._last: tuple[Sequence[bytes], Vectors] | None = None
        self._recent = lru_cache(maxsize=4096)(self._vector)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """For text of the store: its vectors are kept."""
        return self.embed_keyed([content_key(text) for text in texts], texts.__getitem__)

    def embed_once(self, text: str) -> Vectors:
        """For a candidate: nothing is written."""
        kept = self._known.get(content_key(text)) if self._known else None
        vector = np.frombuffer(kept, dtype=np.int8) if kept else self._recent(text)
        return Vectors(vector[np.newaxis])

    def embed_query(self, text: str) -> Vectors:
        """Some models read a query otherwise than the text that answers it."""
        return self._queries.embed_once(text)

    def keep_queries(self, texts: Sequence[str]) -> None:
        self._queries.embed(texts)
        self._queries.prune(list(map(content_key, texts)))

    @cached_property
    def _queries(self) -> Embedder:
        return Embedder(self.model, self._workspace, of_queries=True)

    def embed_keyed(self, keys: Sequence[bytes], text_at: Callable[[int], str]) -> Vectors:
        """The same as `embed`, for a caller that has the keys and would have to load the texts."""
        if self._last and self._last[0] == keys:
            return self._last[1]
        if not all(map(self._known.__contains__, keys)):
            self._read_new_files()
            missing = {key: place for place, key in enumerate(keys) if key not in self._known}
            if missing:
                self._compute([(key, text_at(place)) for key, place in missing.items()])
        rows = np.frombuffer(b"".join(map(self._known.__getitem__, keys)), dtype=np.int8)
        self._last = list(keys), Vectors(rows.reshape(len(keys), self.model.dimensions))
        return self._last[1]

    def prune(self, in_use: Sequence[bytes]) -> None:
        """Forget all other vectors, once they outnumber both these and the spare room."""
        if len(self._known) > len(in_use) + max(len(in_use), SPARE_VECTORS):
            # Copied, since a view would keep the whole of its old file in memory.
            self._known = {key: bytes(self._known[key]) for key in in_use}
            self._merge_files()

    def _compute(self, texts: list[tuple[bytes, str]]) -> None:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(8, os.cpu_count() or 1)) as pool:
            for start in range(0, len(texts), _SAVE_EVERY):
                part = dict(texts[start : start + _SAVE_EVERY])
                vectors = pool.map(self._vector, part.values())
                for done, (key, vector) in enumerate(zip(part, vectors, strict=True), start + 1):
                    self._known[key] = vector.tobytes()
                    self._workspace.progress("Embedding", done, len(texts))
                self._save(list(part))
        if len(self._files_read) > _MAX_FILES:
            self._merge_files()

    def _read_new_files(self) -> None:
        size = KEY_BYTES + self.model.dimensions
        for path in set(self._folder.glob("*.bin") if self._folder else ()) - self._files_read:
            data = load_cache(path) or b""
            view = memoryview(data)
            for at in range(0, len(data) - size + 1, size):
                self._known[data[at : at + KEY_BYTES]] = view[at + KEY_BYTES : at + size]
            self._files_read.add(path)

    def _save(self, keys: list[bytes]) -> bool:
        if self._folder is None:
            return False
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
        path = self._folder / f"{os.urandom(8).hex()}.bin"
        save_cache(path, b"".join(key + self._known[key] for key in keys))
        self._files_read.add(path)
        return os.path.exists(path)

    def _merge_files(self) -> None:
        merged, self._files_read = self._files_read, set()
        if self._save(list(self._known)):
            for path in merged:
                with suppress(OSError):
                    path.unlink()
