"""The entries of a snapshot, served from its index."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from memory_cli.index import documents
from memory_cli.index.facets import content_facet, plain_content
from memory_cli.index.refresh import Area, index_of
from memory_cli.results import Notice, Refused, nearest
from memory_cli.store import layout
from memory_cli.store.entry import Entry, Parsed, count_tokens
from memory_cli.store.ids import fold_id
from memory_cli.store.snapshot import Snapshot

ENTRIES = Area("entries", Snapshot.entry_files, documents.is_entry_file, documents.entry_documents)
# Notices with these codes mean that a file is not doing its job. The rest are advice.
FAULTS = frozenset({"conflict_markers", "outside_repository", "parse_failure", "schema"})
_WARNINGS_SHOWN = 10


class Corpus:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.index = index_of(snapshot, ENTRIES)
        self.analyzer = documents.analyzer_of(snapshot.config)
        self._parsed: dict[int, Parsed] = {}

    @staticmethod
    def of(snapshot: Snapshot) -> Corpus:
        return snapshot.memoize(Corpus)

    def first_document(self, number: int) -> int:
        """The first document of the entry that document `number` is a section of."""
        return number - int(self.index.by_number("section")[number] or 0)

    def entry_at(self, number: int) -> Entry:
        entry = self._parse(self.first_document(number)).entry
        assert entry, "only readable files have terms"
        return entry

    def with_facet(self, facet: str) -> list[Entry]:
        """The entries with a facet from `facets.py`, by id."""
        found = map(self.entry_at, self.index.with_facet(facet))
        return sorted(found, key=lambda entry: (entry.id, entry.path))

    def like(self, entry_id: str) -> list[Entry]:
        """The entries with this id, or one that differs only in case or Unicode form."""
        return self.with_facet(f"id:{fold_id(entry_id)}")

    def with_content(self, content: str) -> list[Entry]:
        """The entries with this content, but for case, spacing or the final stop."""
        alike = self.with_facet(content_facet(content))
        return [entry for entry in alike if plain_content(entry.content) == plain_content(content)]

    def successors_of(self, entry_id: str) -> list[Entry]:
        """The memories with a `supersedes` edge to this id, live or not."""
        return [e for e in self.with_facet(f"to:{entry_id}") if entry_id in e.targets("supersedes")]

    def get(self, entry_id: str) -> Entry | None:
        """Of two files with one id, the one that is named after it."""
        found = [entry for entry in self.like(entry_id) if entry.id == entry_id]
        return min(found, key=lambda e: e.path != layout.memory_path(entry_id), default=None)

    def require(self, entry_id: str) -> Entry:
        """The entry, or a refusal that suggests the nearest id."""
        if entry := self.get(entry_id):
            return entry
        message = f"No entry has the id '{entry_id}'."
        meant = nearest(entry_id, self.ids()) or self._only_id_with(entry_id)
        if self.like(entry_id):
            message += " One differs from it only in case or Unicode form."
        for notice in self.notices():
            if notice.path == layout.memory_path(entry_id) and notice.code in FAULTS:
                message += f" {self.snapshot.workspace.display_path(notice.path)}: {notice.message}"
        message += f" Did you mean '{meant}'?" if meant else " `memory-cli list` shows the ids."
        hint = {"suggestion": meant} if meant else {}
        raise Refused("not_found", message, status="not_found", id=entry_id, **hint)

    def ids(self) -> set[str]:
        return set(filter(None, self.index.column("id")))

    def entries(self) -> Iterator[Entry]:
        """Every entry by id, retired and expired ones too."""
        ids, sections = self.index.column("id"), self.index.column("section")
        paths = self.index.column("path")
        firsts = [number for number, section in enumerate(sections) if section == 0]
        return map(self.entry_at, sorted(firsts, key=lambda number: (ids[number], paths[number])))

    def in_files(self, paths: Collection[str]) -> list[Entry]:
        """The entries of these files, by path."""
        places = zip(self.index.column("path"), self.index.column("section"), strict=True)
        firsts = (n for n, (path, section) in enumerate(places) if section == 0 and path in paths)
        return sorted(map(self.entry_at, firsts), key=lambda entry: entry.path)

    def live(self) -> list[Entry]:
        return [entry for entry in self.entries() if entry.is_live(self.snapshot.now)]

    def rules(self) -> list[Entry]:
        """The pinned entries in force, most important first."""
        pinned = [entry for entry in self.with_facet("pinned") if entry.is_live(self.snapshot.now)]
        return sorted(pinned, key=lambda entry: -entry.priority)

    def rule_tokens(self) -> int:
        return sum(count_tokens(rule.content) for rule in self.rules())

    @cached_property
    def hidden(self) -> set[int]:
        """The first documents of what is retired or expired."""
        now = self.snapshot.now
        expired = [n for n in self.index.with_facet("expires") if self.entry_at(n).is_expired(now)]
        return {*self.index.with_facet("retired"), *expired}

    def notices(self) -> list[Notice]:
        """All that is wrong with the config, memories and pages, with paths within the store."""
        of_files = [
            n for number in self.index.with_facet("notices") for n in self._parse(number).notices
        ]
        of_files.sort(key=lambda notice: (notice.path, notice.line or 0))
        return [*self.snapshot.config.notices, *self.snapshot.notices, *of_files]

    def warnings(self) -> list[Notice]:
        """The faults that every reader mentions, ready to be shown."""
        faults = [notice for notice in self.notices() if notice.code in FAULTS]
        if (more := len(faults) - _WARNINGS_SHOWN) > 0:
            summary = f"{more} more faults are left out. `memory-cli validate` lists them all."
            faults = [*faults[:_WARNINGS_SHOWN], Notice("omitted", ".", summary)]
        return list(map(self.snapshot.workspace.shown_notice, faults))

    def twin_warnings(self, entries: Iterable[Entry]) -> list[Notice]:
        """For each other file that has the id of one of these, ready to be shown."""
        shown = self.snapshot.workspace.display_path
        return [
            Notice(
                "duplicate_id",
                shown(twin.path),
                f"It has the id '{entry.id}' of {shown(entry.path)}. Change or remove one.",
            )
            for entry in entries
            for twin in self.like(entry.id)
            if twin.id == entry.id and twin.path != entry.path
        ]

    def _parse(self, number: int) -> Parsed:
        if number not in self._parsed:
            self._parsed[number] = documents.read_record(self.index.record(number))
        return self._parsed[number]

    def _only_id_with(self, part: str) -> str | None:
        found = [known for known in self.ids() if part and fold_id(part) in fold_id(known)]
        return found[0] if len(found) == 1 else None
