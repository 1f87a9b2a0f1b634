"""What a check can find of a citation, and of the entry that has it."""

from typing import NamedTuple

from memory_cli.citations.notation import cited_path, format_location, label, parse_citation
from memory_cli.store.entry import Citation

# How `needs_review` starts when stale citations are all that is against an entry.
STALE_FLAG = "stale: "
# From the best to the worst.
STATES = ("current", "moved", "unanchored", "unknown", "changed", "missing")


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


def unknown_state(written: str | Citation, doubt: str) -> CitationState:
    reason = f"{label(written)} cannot be checked: {doubt}"
    return CitationState(parse_citation(written), "unknown", cited_path(written), reason=reason)


def flag_beside(flag: str | None, reason: str | None) -> str | None:
    """`needs_review`, unless it only repeats that the entry is stale."""
    return None if reason and flag and flag.startswith(STALE_FLAG) else flag
