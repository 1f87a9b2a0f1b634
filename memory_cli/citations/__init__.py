"""Citations: parse one, and check whether the text that it names has changed.

Search calls this for every hit that cites something, so it imports little until it has to.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from memory_cli.git.deadline import OutOfTime, optional_work
from memory_cli.store.entry import Citation, Entry
from memory_cli.store.snapshot import Snapshot

if TYPE_CHECKING:
    from memory_cli.citations.checker import Checker

# How `needs_review` starts when stale citations are all that is against an entry.
STALE_FLAG = "stale: "
# From the best to the worst.
STATES = ("current", "moved", "unanchored", "unknown", "changed", "missing")
# For a list, where `ways_on` for each entry would be too long.
WAYS_ON = (
    "Stale and wrong: `memory-cli update ID --content TEXT`. "
    "Still true: `memory-cli verify ID --confirm`."
)
_MOST_NAMED = 4


class CitationState(NamedTuple):
    citation: Citation
    state: str
    # Where the text is now. For a changed one, only the path is known.
    path: str
    lines: str | None = None
    reason: str | None = None

    @property
    def is_stale(self) -> bool:
        return self.state in ("changed", "missing")

    @property
    def now_at(self) -> str | None:
        """Where the text is now, if it moved."""
        return format_location(self.path, self.lines) if self.state == "moved" else None


class Contradiction(NamedTuple):
    """A value or a name that an entry quotes, and that the code had and no longer has."""

    old: str
    # What plainly took its place, in the entry's own words.
    new: str | None
    # Where it is in the entry's content.
    start: int

    @property
    def end(self) -> int:
        return self.start + len(self.old)

    def __str__(self) -> str:
        return f"{self.old} is now {self.new}" if self.new else f"{self.old} is no longer there"


class StaleCause(NamedTuple):
    # The same for as long as the cause stands, so that `diff` can tell a new one.
    key: str
    # What has changed, as a person would type it.
    source: str
    reason: str
    contradictions: tuple[Contradiction, ...] = ()
    is_missing_file: bool = False


class Staleness(NamedTuple):
    """All that is against an entry."""

    causes: tuple[StaleCause, ...] = ()

    @property
    def reason(self) -> str | None:
        """None if the entry is not stale."""
        return "; ".join(dict.fromkeys(cause.reason for cause in self.causes)) or None

    @property
    def contradictions(self) -> list[Contradiction]:
        return list(dict.fromkeys(each for cause in self.causes for each in cause.contradictions))

    @property
    def contradicted(self) -> bool:
        return bool(self.contradictions)

    @property
    def mark(self) -> str:
        return "contradicted" if self.contradicted else "stale"


def parse_citation(citation: str | Citation) -> Citation:
    """`PATH`, `PATH:10-20` or `PATH::symbol` in its parts. No file is read."""
    if not isinstance(citation, str):
        return citation
    typed = citation.strip()
    path, separator, symbol = typed.partition("::")
    if separator:
        return {"path": path, "symbol": symbol.strip().removesuffix("()")}
    if found := re.fullmatch(r"(.+?)(?::|#L)L?([0-9]+)(?: ?[-–] ?L?([0-9]+))?", typed):
        return {"path": found[1], "lines": f"{found[2]}-{found[3]}" if found[3] else found[2]}
    return {"path": typed}


def cited_path(citation: str | Citation) -> str:
    """The cited file, from the top of the repository."""
    return posixpath.normpath(parse_citation(citation)["path"].replace("\\", "/"))


def symbol_names(symbol: str) -> list[str]:
    """`Server` and `handle`, of `Server.handle`, `(*Server).handle` or `Server::handle`."""
    return re.findall(r"\w+", symbol)


def names_a_file(citation: str | Citation) -> bool:
    """Written by hand, a citation may as well be a web address or a book."""
    return bool(re.fullmatch(r"[^\s:]*[./][^\s:]*", cited_path(citation)))


def label(citation: str | Citation) -> str:
    """A citation as a person would type it."""
    parts = parse_citation(citation)
    if symbol := parts.get("symbol"):
        return f"{parts['path']}::{symbol}"
    return format_location(parts["path"], parts.get("lines"))


def format_location(path: str, lines: str | None) -> str:
    return f"{path}:{lines}" if lines else path


def citation_state(snapshot: Snapshot, written: str | Citation) -> CitationState:
    """A citation against the snapshot's own code: the work tree, staging area or commit."""
    known, key = snapshot.memoize(_known_states), repr(written)
    if key not in known:
        known[key] = _find_state(snapshot, written)
    return known[key]


def _known_states(_: Snapshot) -> dict[str, CitationState]:
    return {}


def _find_state(snapshot: Snapshot, written: str | Citation) -> CitationState:
    path = cited_path(written)
    with suppress(OutOfTime), optional_work():
        found = checker_of(snapshot).state(written)
        if not found.is_stale and found.path == path:
            return found
        from memory_cli.citations.visibility import doubt_about

        why = doubt_about(snapshot, found)
        return unknown_state(written, why) if why else found
    return unknown_state(written, "there was no time to check it")


def unknown_state(written: str | Citation, doubt: str) -> CitationState:
    reason = f"{label(written)} cannot be checked: {doubt}"
    return CitationState(parse_citation(written), "unknown", cited_path(written), reason=reason)


def citation_states(snapshot: Snapshot, entry: Entry) -> list[CitationState]:
    return [citation_state(snapshot, citation) for citation in entry.citations]


def may_follow_a_file(entry: Entry) -> bool:
    """0.1 marked its imports with nothing but their source."""
    is_from_prose = (entry.source or "").endswith((".md", ".mdc", "rules")) and not entry.is_page
    return bool(entry.statement) or is_from_prose


def staleness_of(snapshot: Snapshot, entry: Entry) -> Staleness:
    """Every cause of staleness is gathered here. Those that contradict the entry come first."""
    causes = [*_citation_causes(snapshot, entry)]
    if entry.references:
        from memory_cli.citations.references import reference_causes

        told = {each.old for cause in causes for each in cause.contradictions}
        named = reference_causes(snapshot, entry)
        causes += [cause for cause in named if cause.source.rpartition("::")[2] not in told]
    if may_follow_a_file(entry):
        from memory_cli.citations.imported import statement_causes

        causes += statement_causes(snapshot, entry)
    return Staleness(tuple(sorted(causes, key=lambda cause: not cause.contradictions)))


def stale_entries(snapshot: Snapshot, entries: Iterable[Entry]) -> list[tuple[Entry, Staleness]]:
    """Those that are stale, in their order but with the contradicted first."""
    found = [(entry, staleness_of(snapshot, entry)) for entry in entries]
    return sorted((pair for pair in found if pair[1].causes), key=lambda p: not p[1].contradicted)


def stale_reason(snapshot: Snapshot, entry: Entry) -> str | None:
    return staleness_of(snapshot, entry).reason


def ways_on(entry_id: str, *, is_page: bool, contradicted: bool) -> str:
    """What to do about a stale entry, if it is now wrong and if it is still true."""
    import shlex

    name = shlex.quote(entry_id)
    mend = (
        "edit the page, and confirm it"
        if is_page
        else f"run `memory-cli update {name} --content TEXT`"
    )
    confirm = f"memory-cli verify {name} --confirm" + " --force" * contradicted
    return f"If it is now wrong, {mend}. If it still holds, run `{confirm}`."


def flag_beside(flag: str | None, reason: str | None) -> str | None:
    """`needs_review`, unless it only repeats that the entry is stale."""
    return None if reason and flag and flag.startswith(STALE_FLAG) else flag


def stale_origin(entry: Entry, staleness: Staleness) -> str:
    """`source_changed` or `source_outdated` if its imported line is the cause, else `code`."""
    if any(cause.key == (entry.statement or entry.id) for cause in staleness.causes):
        return "source_changed"
    if entry.statement and all(cause.key in entry.references for cause in staleness.causes):
        return "source_outdated"
    return "code"


def stale_advice(entry: Entry, staleness: Staleness) -> str:
    origin = stale_origin(entry, staleness) if staleness.causes else "code"
    if origin == "source_changed":
        return "`memory-cli maintain` brings it into step."
    if origin == "source_outdated":
        return (
            f"If it is now wrong, mend its line in {entry.source} "
            "(`memory-cli audit --fix` follows renames), and run `memory-cli maintain`. "
            f"If it still holds, run `memory-cli verify {entry.id} --confirm`."
        )
    if not any(cause.is_missing_file for cause in staleness.causes):
        return ways_on(entry.id, is_page=entry.is_page, contradicted=staleness.contradicted)
    # What is gone cannot be anchored anew, so `verify --confirm` would refuse.
    if entry.is_page:
        return "Mend the page's `citations`, and its text if that is now wrong."
    return (
        f"If it is now wrong, run `memory-cli retire {entry.id}`. If it still holds, run "
        f"`memory-cli update {entry.id} --cite PATH`."
    )


def stale_notice(entry: Entry, staleness: Staleness) -> str:
    return f"{staleness.reason}. {stale_advice(entry, staleness)}"


def _citation_causes(snapshot: Snapshot, entry: Entry) -> Iterable[StaleCause]:
    for found in citation_states(snapshot, entry):
        if not found.is_stale:
            continue
        source, reason, lost = label(found.citation), found.reason or "", []
        if found.state == "changed":
            from memory_cli.citations.contradictions import find_contradictions

            with suppress(OutOfTime), optional_work():
                lost = find_contradictions(snapshot, entry, found)
        if lost:
            reason += f": {', '.join(list(dict.fromkeys(map(str, lost)))[:_MOST_NAMED])}"
        key = found.citation.get("digest") or source
        yield StaleCause(key, source, reason, tuple(lost), found.state == "missing")


def checker_of(snapshot: Snapshot) -> Checker:
    return snapshot.memoize(_checker)


def _checker(snapshot: Snapshot) -> Checker:
    from memory_cli.citations.checker import Checker

    return Checker(snapshot)
