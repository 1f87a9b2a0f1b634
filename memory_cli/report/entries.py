"""A row for each entry, and the edges between the rows."""

from dataclasses import dataclass, field

from memory_cli.citations.notation import label
from memory_cli.citations.staleness import citation_states
from memory_cli.index.cases import Cases
from memory_cli.index.graph import Graph
from memory_cli.provenance.history import Commit, find_history
from memory_cli.report.markdown import Node, markdown_tree
from memory_cli.store.cases import Case
from memory_cli.store.entry import Entry
from memory_cli.store.pages.parse import FIELDS, frontmatter_values
from memory_cli.store.secrets import mask
from memory_cli.store.snapshot import Snapshot
from memory_cli.upkeep.scores import score_of

# The entries share this many characters, so that a huge wiki still gives a file that opens.
_TOTAL_CHARS = 10_000_000
_MIN_CHARS, _MAX_CHARS = 300, 20_000

# The places of its source and its target among the rows, its relation, and its note.
Link = tuple[int, int, str, str | None]


@dataclass
class Row:
    id: str
    path: str
    # A page has `markdown` in its place.
    content: str
    priority: int
    tier: str
    # A memory's kind, or "page".
    kind: str
    # active, retired or expired
    status: str = "active"
    characters_cut: int = 0
    title: str = ""
    summary: str = ""
    tags: list[str] = field(default_factory=list)
    aliases: list[str] = field(default_factory=list)
    keywords: list[str] = field(default_factory=list)
    triggers: list[str] = field(default_factory=list)
    pinned: bool = False
    markdown: list[Node] = field(default_factory=list)
    # The frontmatter that has no field here, as a list in Markdown.
    properties: list[Node] = field(default_factory=list)
    applies_to: list[str] = field(default_factory=list)
    commands: list[str] = field(default_factory=list)
    source: str | None = None
    retired_reason: str | None = None
    needs_review: str | None = None
    stale_reason: str | None = None
    # Each as (citation, state).
    citations: list[tuple[str, str]] = field(default_factory=list)
    queries: list[str] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)
    silent_on: list[str] = field(default_factory=list)
    must_include: list[str] = field(default_factory=list)
    must_not_return: list[str] = field(default_factory=list)
    has_unreadable_test: bool = False
    activation: float = 0
    volatility: float = 0
    due: bool = False
    # Each as (day, author), or None before the first commit.
    created: tuple[str, str] | None = None
    changed: tuple[str, str] | None = None


def rows_of(snapshot: Snapshot, entries: list[Entry]) -> list[Row]:
    cases: dict[str, list[Case]] = {}
    for case in Cases.of(snapshot).all():
        cases.setdefault(case.memory_id, []).append(case)
    room = min(max(_TOTAL_CHARS // max(len(entries), 1), _MIN_CHARS), _MAX_CHARS)
    rows = []
    for done, entry in enumerate(entries, 1):
        rows.append(_row(snapshot, entry, cases.get(entry.id, []), room))
        snapshot.workspace.progress("Reading entries", done, len(entries))
    return rows


def links_of(snapshot: Snapshot, entries: list[Entry]) -> list[Link]:
    # By path, because two files may claim one id.
    places = {entry.path: place for place, entry in enumerate(entries)}
    return [
        (places[edge.source.path], places[edge.target.path], edge.relation, edge.note)
        for edge in Graph.of(snapshot).edges()
    ]


def _row(snapshot: Snapshot, entry: Entry, cases: list[Case], room: int) -> Row:
    # Masked first: a secret that is cut in two, or by markup, is no longer recognised.
    content = mask(entry.content) if entry.is_page or len(entry.content) > room else entry.content
    row = Row(
        id=entry.id,
        path=snapshot.workspace.repository_path(entry.path),
        content="" if entry.is_page else content[:room],
        priority=entry.priority,
        tier=entry.tier,
        kind="page" if entry.is_page else entry.kind,
        characters_cut=max(len(content) - room, 0),
        title=entry.title,
        summary=entry.summary,
        tags=entry.tags,
        aliases=entry.aliases,
        keywords=entry.keywords,
        triggers=entry.triggers,
        pinned=entry.pinned,
        applies_to=entry.applies_to,
        commands=entry.commands,
        source=entry.source,
        retired_reason=entry.retired_reason,
        queries=[text for case in cases for text in case.queries],
        prompts=[text for case in cases for text in case.prompts],
        silent_on=[text for case in cases for text in case.silent_on],
        must_include=[text for case in cases for text in case.must_include],
        must_not_return=[other for case in cases for other in case.must_not_return],
        has_unreadable_test=not cases and bool(Cases.of(snapshot).unreadable_for(entry.id)),
    )
    if entry.is_page:
        resolver = Graph.of(snapshot).resolver
        row.markdown = markdown_tree(content[:room], entry, resolver)
        if properties := _properties(snapshot, entry)[:room]:
            row.properties = markdown_tree(properties, entry, resolver)
    if history := find_history(snapshot):
        row.created = _day_and_author(history.creation_commit(row.path))
        row.changed = _day_and_author(history.last_commit(row.path))
    if not entry.is_live(snapshot.now):
        row.status = entry.state(snapshot.now)
        return row
    score = score_of(snapshot, entry)
    row.activation, row.volatility, row.due = score.activation, score.volatility, score.due
    row.needs_review, row.stale_reason = entry.needs_review, score.stale_reason
    row.citations = [(label(s.citation), s.state) for s in citation_states(snapshot, entry)]
    return row


def _properties(snapshot: Snapshot, page: Entry) -> str:
    """Many notes of a vault have nothing else."""
    lines = []
    for key, value in frontmatter_values(snapshot.read(page.path) or b"").items():
        if value and key not in FIELDS:
            items = value if isinstance(value, list) else [value]
            lines.append(" ".join(mask(f"- {key}: {', '.join(map(str, items))}").split()))
    return "\n".join(lines)


def _day_and_author(commit: Commit | None) -> tuple[str, str] | None:
    return (commit.date.date().isoformat(), commit.author) if commit else None
