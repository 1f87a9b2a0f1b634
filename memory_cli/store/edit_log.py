"""Edits that grow one step at a time, where a step costs the same however many came before."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Mapping


class EditLog(Mapping[str, bytes | None]):
    """Immutable: new bytes by path, and None for a removal.

    All versions share one list of writes, which only grows. Each sees as much as there was of it.
    """

    def __init__(self) -> None:
        # The path, whether it is edited from here on, and its bytes.
        self._writes: list[tuple[str, bool, bytes | None]] = []
        self._places: dict[str, list[int]] = {}
        self._seen = 0

    def with_edits(self, edits: Mapping[str, bytes | None]) -> EditLog:
        # Take back what was written on top of this version, and then given up.
        given_up = self._paths_between(self._seen, len(self._writes))
        writes = [(path, path in self, self.get(path)) for path in given_up]
        for write in (*writes, *((path, True, data) for path, data in edits.items())):
            self._places.setdefault(write[0], []).append(len(self._writes))
            self._writes.append(write)
        log = EditLog()
        log._writes, log._places, log._seen = self._writes, self._places, len(self._writes)
        return log

    def paths_written_since(self, other: Mapping[str, bytes | None]) -> set[str]:
        """All paths at which the two may differ."""
        if isinstance(other, EditLog) and other._writes is self._writes:
            return self._paths_between(*sorted((self._seen, other._seen)))
        return {*self, *other}

    def _paths_between(self, start: int, end: int) -> set[str]:
        return {path for path, _, _ in self._writes[start:end]}

    def __getitem__(self, path: str) -> bytes | None:
        places = self._places[path]
        if count := bisect_left(places, self._seen):
            _, is_edited, data = self._writes[places[count - 1]]
            if is_edited:
                return data
        raise KeyError(path)

    def __iter__(self) -> Iterator[str]:
        return filter(self.__contains__, list(self._places))

    def __len__(self) -> int:
        return sum(1 for _ in self)
