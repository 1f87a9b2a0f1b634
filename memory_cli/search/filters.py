"""Narrow a search or a listing by an entry's fields."""

import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memory_cli.index.corpus import Corpus
from memory_cli.results import Refused, UsageError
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
    # Bounds on `occurred_at`, both inclusive.
    since: str | None = None
    until: str | None = None
    # A file or folder, from the repository's root: see `repository_path`.
    path: str | None = None
    conclusions: bool = False
    # Names that files at `path` had when they were cited: see `following_renames`.
    former_paths: Sequence[str] = ()

    def checked(self) -> "Filters":
        """With each value in its proper form, or a usage error that names the wrong one."""
        values, faults = fields.read_fields(self._asdict(), _READERS)
        if faults:
            raise UsageError(" ".join(faults.values()))
        return self._replace(**values)

    def following_renames(self, snapshot: Snapshot) -> "Filters":
        """So that `path` also finds what cites the file under the name that it had before."""
        if self.path is None:
            return self
        from memory_cli.citations import checker_of, citation_state, cited_path

        checker = checker_of(snapshot)
        cited = [c for entry in Corpus.of(snapshot).having("cites") for c in entry.citations]
        lost = (c for c in cited if not checker.code.exists(cited_path(c)))
        states = (citation_state(snapshot, c) for c in lost)
        former = {cited_path(s.citation) for s in states if _is_within(s.path, self.path)}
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
            and self._in_period(entry.occurred_at)
            and (
                self.path is None
                or any(is_about(entry, p) for p in (self.path, *self.former_paths))
            )
            and (not self.conclusions or bool(entry.targets("derived_from")))
        )

    def _in_period(self, moment: str | None) -> bool:
        if moment is None:
            return not (self.since or self.until)
        return not (
            (self.since and end_of(moment) < start_of(self.since))
            or (self.until and start_of(moment) > end_of(self.until))
        )


def _has_tag(held: set[str], wanted: str) -> bool:
    """`a,b` is two tags, as it is when they are written. `ops` stands for `ops/tls` too."""
    if wanted in held:
        return True
    parts = [f"{part.removeprefix('#')}/" for part in fields.tags(wanted)]
    return bool(parts) and all(any(f"{tag}/".startswith(part) for tag in held) for part in parts)


def is_about(entry: Entry, path: str) -> bool:
    """Whether the entry cites or names this file or one in this folder, or is scoped to it."""
    from memory_cli.citations import cited_path

    scope = scope_of(entry)
    named = [globs.as_path(glob) for glob in scope if not glob.startswith("!")]
    places = [*map(cited_path, [*entry.citations, *entry.references]), *named]
    return any(_is_within(place, path) for place in places) or globs.matches(scope, path)


def scope_of(entry: Entry) -> list[str]:
    """The entry's `applies_to`, as gitignore's rules must read it.

    For `*.ts` in a rule under web/.cursor, 0.1's `import` stored `web/*.ts` and meant any depth.
    """
    rule = entry.applies_to and re.match(r"(.+/)\.(?:cursor|github)/", entry.source or "")
    if not rule:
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
