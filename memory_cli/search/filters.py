"""Narrow a search or a listing by an entry's fields."""

import os
import re
from collections.abc import Sequence
from datetime import UTC
from pathlib import Path
from typing import NamedTuple

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import is_conversation_stub
from memory_cli.results import Refused, UsageError
from memory_cli.search.dating import date_of
from memory_cli.store import fields
from memory_cli.store.entry import KINDS, STATUSES, TIERS, TYPES, Entry, end_of, start_of
from memory_cli.store.ids import fold_id
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace
from memory_cli.text import globs

_READERS = {
    "type": fields.one_of(TYPES),
    "kind": fields.one_of(KINDS),
    "status": fields.one_of(STATUSES),
    "tier": fields.one_of(TIERS),
    "min_priority": fields.priority,
    "since": fields.moment,
    "until": fields.moment,
}


class Filters(NamedTuple):
    type: str | None = None
    kind: str | None = None
    # An entry must have all of them.
    tags: Sequence[str] = ()
    status: str | None = None
    tier: str | None = None
    pinned: bool = False
    min_priority: int | None = None
    # Bounds on an entry's date, both inclusive.
    since: str | None = None
    until: str | None = None
    # A file or folder, from the repository's root: see `repository_path`.
    path: str | None = None
    conclusions: bool = False
    # Names that files at `path` had when they were cited: see `for_snapshot`.
    former_paths: Sequence[str] = ()
    # Gives the zone and the dates for `since` and `until`: see `for_snapshot`.
    snapshot: Snapshot | None = None

    def normalize(self) -> "Filters":
        """With each value in its proper form, or a usage error that names the wrong one."""
        values, faults = fields.read_fields(self._asdict(), _READERS)
        if faults:
            raise UsageError(" ".join(faults.values()))
        return self._replace(**values)

    def for_snapshot(self, snapshot: Snapshot) -> "Filters":
        """With what the snapshot knows of entries' dates, and of the names that `path` has had."""
        dated = self._replace(snapshot=snapshot) if self.has_period else self
        return dated if self.path is None else dated._with_former_paths(snapshot, self.path)

    @property
    def has_period(self) -> bool:
        return bool(self.since or self.until)

    def _with_former_paths(self, snapshot: Snapshot, path: str) -> "Filters":
        from memory_cli.citations.checker import checker_of
        from memory_cli.citations.notation import cited_path
        from memory_cli.citations.staleness import citation_state

        checker = checker_of(snapshot)
        cited = [c for entry in Corpus.of(snapshot).with_facet("cites") for c in entry.citations]
        lost = (c for c in cited if not checker.code.exists(cited_path(c)))
        states = (citation_state(snapshot, c) for c in lost)
        former = {cited_path(s.citation) for s in states if _is_within(s.path, path)}
        return self._replace(former_paths=sorted(former))

    def accepts(self, entry: Entry) -> bool:
        tags = set(map(fold_id, entry.tags))
        return (
            self.type in (None, entry.type)
            and self.kind in (None, entry.kind)
            and all(_has_tag(tags, fold_id(tag)) for tag in self.tags)
            and self.status in (None, entry.status)
            and self.tier in (None, entry.tier)
            and (entry.pinned or not self.pinned)
            and (self.min_priority is None or entry.priority >= self.min_priority)
            and (not self.has_period or self._in_period(entry))
            and (
                self.path is None
                or any(is_about(entry, p) for p in (self.path, *self.former_paths))
            )
            and (not self.conclusions or bool(entry.targets("derived_from")))
        )

    def _in_period(self, entry: Entry) -> bool:
        moment = date_of(self.snapshot, entry) if self.snapshot else entry.occurred_at
        zone = self.snapshot.now.tzinfo if self.snapshot else UTC
        return moment is not None and not (
            (self.since and end_of(moment, zone) < start_of(self.since, zone))
            or (self.until and start_of(moment, zone) > end_of(self.until, zone))
        )


def _has_tag(held: set[str], wanted: str) -> bool:
    """`a,b` is two tags, as it is when they are written. `ops` stands for `ops/tls` too."""
    if wanted in held:
        return True
    parts = [f"{part.removeprefix('#')}/" for part in fields.tags(wanted)]
    return bool(parts) and all(any(f"{tag}/".startswith(part) for tag in held) for part in parts)


def is_about(entry: Entry, path: str) -> bool:
    """Whether the entry cites or names this file or one in this folder, or is scoped to it."""
    from memory_cli.citations.notation import cited_path

    scope = scope_of(entry)
    named = [globs.as_path(glob) for glob in scope if not glob.startswith("!")]
    places = [*map(cited_path, [*entry.citations, *entry.references]), *named]
    return any(_is_within(place, path) for place in places) or globs.matches(scope, path)


def scope_of(entry: Entry) -> list[str]:
    """The entry's `applies_to`, as gitignore's rules must read it.

    For `*.ts` in a rule under web/.cursor, 0.1's `import` stored `web/*.ts` and meant any depth.
    """
    rule = entry.applies_to and re.match(r"(.+/)\.(?:cursor|github)/", entry.source or "")
    if not rule or entry.statement:
        return entry.applies_to
    bare = rf"^({re.escape(rule[1])})(?=\*[^*/][^/]*$)"
    return [re.sub(bare, r"\1**/", glob) for glob in entry.applies_to]


def _is_within(place: str, path: str) -> bool:
    return path in (".", place) or place.startswith(f"{path}/")


def in_scope(entry: Entry, path: str) -> bool:
    """Whether the entry holds at `path`: it has no `applies_to`, or one that covers the path."""
    return not entry.applies_to or globs.matches(scope_of(entry), path)


def repository_path(workspace: Workspace, typed: str) -> str:
    """A path as typed (from the current folder, or else from the root), from the root."""
    top = workspace.boundary
    if "\0" in typed:
        raise UsageError("A path cannot have a NUL character.")
    places = [Path(os.path.realpath(base / typed)) for base in (Path.cwd(), top)]
    inside = [place for place in places if place.is_relative_to(top)]
    if not inside:
        raise Refused("outside_repository", f"{typed} is not inside {top}.")
    return next(filter(Path.exists, inside), inside[0]).relative_to(top).as_posix()


def newest_in_period(snapshot: Snapshot, filters: Filters) -> list[Entry]:
    """The live entries that `filters` accepts. Of one date, the highest priority comes first."""
    live = (entry for entry in Corpus.of(snapshot).entries() if entry.is_live(snapshot.now))
    found = [entry for entry in live if not is_conversation_stub(entry) and filters.accepts(entry)]

    def age(entry: Entry) -> tuple[float, int, str]:
        start = start_of(date_of(snapshot, entry) or "", snapshot.now.tzinfo)
        return -start.timestamp(), -entry.priority, entry.id

    return sorted(found, key=age)


def about_path(snapshot: Snapshot, filters: Filters) -> list[Entry]:
    """The live entries that cite `filters.path`, then those that apply to it."""
    corpus = Corpus.of(snapshot)
    known = {e.id: e for facet in ("cites", "scoped") for e in corpus.with_facet(facet)}.values()
    about = [e for e in known if e.is_live(snapshot.now) and filters.accepts(e)]
    return sorted(about, key=lambda entry: (not entry.citations, -entry.priority, entry.id))
