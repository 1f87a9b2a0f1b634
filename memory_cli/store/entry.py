"""An entry: a memory or a concept page, as search and the checks see it."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo
from typing import NamedTuple, NotRequired, TypedDict

from memory_cli.results import Notice

KINDS = (
    *("semantic", "episodic", "procedural", "emotional"),
    *("prospective", "behavioral", "narrative", "shared"),
)
RELATIONS = (
    *("related", "supersedes", "caused", "enabled"),
    *("supports", "derived_from", "contradicts", "distinct_from"),
)
STATUSES = ("active", "retired")
TYPES = ("memory", "concept")
TIERS = ("constitutional", "critical", "important", "normal", "temporary", "deprecated")
DEFAULT_PRIORITY = 60
# At or below this, an entry records what was said, and is not a fact.
HISTORY_PRIORITY = 20


class Edge(TypedDict):
    to: str
    relation: str
    note: NotRequired[str]


class Citation(TypedDict):
    path: str
    lines: NotRequired[str]
    symbol: NotRequired[str]
    commit: NotRequired[str]
    digest: NotRequired[str]
    fingerprint: NotRequired[str]


class Section(TypedDict):
    heading: str
    line: int
    text: str


class Link(TypedDict):
    """A page's link as it was typed. What it points to depends on the other files."""

    target: str
    style: str  # "wiki" or "markdown"
    line: int
    anchor: NotRequired[str]
    relation: NotRequired[str]
    note: NotRequired[str]
    # A wikilink that has a link reference definition, as Foam writes them.
    defined: NotRequired[bool]


@dataclass(repr=False, eq=False)
class Entry:
    """Holds only plain data, so that the index can keep it."""

    id: str
    path: str
    content: str
    type: str = "memory"
    priority: int = DEFAULT_PRIORITY
    kind: str = "semantic"
    status: str = "active"
    subject: str = ""
    tags: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    triggers: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    pinned: bool = False
    applies_to: list[str] = field(default_factory=list)
    source: str | None = None
    # Which statement of `source` it was imported from, as `importing/formats.py` writes it.
    statement: str | None = None
    citations: list[Citation | str] = field(default_factory=list)
    # What the content names, as `audit/noting.py` writes it.
    references: list[str] = field(default_factory=list)
    edges: list[Edge] = field(default_factory=list)
    # Ids of entries in farther stores that it replaces for this store's part of the tree.
    overrides: list[str] = field(default_factory=list)
    occurred_at: str | None = None
    session: str | None = None
    position: int | None = None
    expires_at: str | None = None
    needs_review: str | None = None
    retired_at: str | None = None
    retired_reason: str | None = None
    # Pages only. Their frontmatter edges are among `links`, and `edges` stays empty.
    title: str = ""
    summary: str = ""
    sections: list[Section] = field(default_factory=list)
    links: list[Link] = field(default_factory=list)

    @property
    def is_page(self) -> bool:
        return self.type == "concept"

    @property
    def tier(self) -> str:
        if self.status == "retired":
            return "deprecated"
        if self.pinned:
            return "constitutional"
        floors = ((90, "critical"), (70, "important"), (50, "normal"))
        return next((tier for floor, tier in floors if self.priority >= floor), "temporary")

    def is_expired(self, now: datetime) -> bool:
        return self.expires_at is not None and now >= end_of(self.expires_at, now.tzinfo)

    def is_live(self, now: datetime) -> bool:
        return self.status != "retired" and not self.is_expired(now)

    def state(self, now: datetime) -> str:
        """`status`, or "expired" for an active entry whose time has passed."""
        return "expired" if self.status == "active" and self.is_expired(now) else self.status

    def targets(self, relation: str) -> list[str]:
        return [edge["to"] for edge in self.edges if edge["relation"] == relation]

    def parts_of(self, section: int) -> range:
        """A long section is kept as several in a row, under one heading."""
        heading, first, end = self.sections[section]["heading"], section, section + 1
        while first and self.sections[first - 1]["heading"] == heading:
            first -= 1
        while end < len(self.sections) and self.sections[end]["heading"] == heading:
            end += 1
        return range(first, end)

    def place_of(self, section: int) -> str:
        """Such as "1 of 2". Empty for a section that is whole."""
        parts = self.parts_of(section)
        return f"{parts.index(section) + 1} of {len(parts)}" if len(parts) > 1 else ""


class Parsed(NamedTuple):
    """What one file gave: an entry unless it was unreadable, and whatever is wrong with it."""

    entry: Entry | None
    notices: list[Notice]


def start_of(moment: str, zone: tzinfo | None = UTC) -> datetime:
    """An ISO 8601 date or time. One that names no zone is in `zone`."""
    parsed = datetime.fromisoformat(moment)
    return parsed if parsed.tzinfo else parsed.replace(tzinfo=zone)


def end_of(moment: str, zone: tzinfo | None = UTC) -> datetime:
    """The same, except that a bare date lasts through its day."""
    start = start_of(moment, zone)
    whole_day = len(moment) <= len("2000-01-01")
    return start + timedelta(days=1, microseconds=-1) if whole_day else start


def count_tokens(text: str) -> int:
    return -(-len(text.encode(errors="replace")) // 4)
