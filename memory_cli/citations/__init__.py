"""Citations: parse one, and check whether the text that it names has changed.

Search calls this for every hit that cites something, so it imports little until it has to.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, NamedTuple

from memory_cli.store.entry import Citation, Entry
from memory_cli.store.snapshot import Snapshot

if TYPE_CHECKING:
    from memory_cli.citations.checker import Checker

# How `needs_review` starts when stale citations are all that is against an entry.
STALE_FLAG = "stale: "
# From the best to the worst.
STATES = ("current", "moved", "unanchored", "changed", "missing")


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


def citation_states(snapshot: Snapshot, entry: Entry) -> list[CitationState]:
    """Each citation against the snapshot's own code: the work tree, staging area or commit."""
    return [checker_of(snapshot).state(citation) for citation in entry.citations]


def stale_reason(snapshot: Snapshot, entry: Entry) -> str | None:
    """Why the entry is stale, or None if none of its citations is changed or missing."""
    return join_stale_reasons(citation_states(snapshot, entry))


def join_stale_reasons(states: Iterable[CitationState]) -> str | None:
    """The reasons of those that are stale, each once."""
    reasons = [found.reason or "" for found in states if found.is_stale]
    return "; ".join(dict.fromkeys(reasons)) or None


def checker_of(snapshot: Snapshot) -> Checker:
    return snapshot.derived(_checker)


def _checker(snapshot: Snapshot) -> Checker:
    from memory_cli.citations.checker import Checker

    return Checker(snapshot)
