"""Show one entry whole: its fields, tests, links, evidence and provenance."""

from dataclasses import dataclass, field

from memory_cli.browse.history import Provenance, provenance, version_in
from memory_cli.browse.selection import named_entry, select
from memory_cli.citations.notation import label
from memory_cli.citations.staleness import citation_states, staleness_of
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.index.graph import Graph
from memory_cli.provenance.fields import fields_of
from memory_cli.results import Json, Notice, cut, to_json
from memory_cli.store import memory
from memory_cli.store.entry import Entry
from memory_cli.store.reading import current
from memory_cli.store.revision import Revision
from memory_cli.store.snapshot import Snapshot, StoreChanged

_LINKS_SHOWN = 100


@dataclass
class Neighbour:
    id: str
    relation: str
    note: str | None = None


@dataclass
class Evidence:
    citation: str
    state: str
    # Where the text is now, if it moved.
    now_at: str | None = None


@dataclass
class ShowResult:
    # Every field of the file, unknown ones too.
    memory: Json
    type: str
    path: str
    tier: str
    provenance: Provenance
    tests: list[Json] = field(default_factory=list)
    links: list[Neighbour] = field(default_factory=list)
    backlinks: list[Neighbour] = field(default_factory=list)
    citations: list[Evidence] = field(default_factory=list)
    expired: bool = False
    stale: bool = False
    stale_reason: str | None = None
    contradicted: bool = False
    omitted: int = 0
    # Where it comes from, if not from the nearest store.
    store: str | None = None
    warnings: list[Notice] = field(default_factory=list)


def show(snapshot: Snapshot, entry_id: str | None, match: str | None = None) -> ShowResult:
    entry = _select_at_revision(snapshot, entry_id, match)
    workspace, graph = snapshot.workspace, Graph.of(snapshot)
    stale = staleness_of(snapshot, entry)
    corpus = Corpus.of(snapshot)
    notices = [notice for notice in corpus.notices() if notice.path == entry.path]
    outgoing, more_out = cut(graph.outgoing(entry), _LINKS_SHOWN)
    incoming, more_in = cut(graph.incoming(entry), _LINKS_SHOWN)
    return ShowResult(
        memory=_written_fields(snapshot, entry),
        type=entry.type,
        path=workspace.display_path(entry.path),
        tier=entry.tier,
        provenance=provenance(snapshot, entry),
        tests=[
            {**to_json(case), "path": workspace.display_path(case.path)}
            for case in Cases.of(snapshot).for_entry(entry.id)
        ],
        links=[Neighbour(edge.target.id, edge.relation, edge.note) for edge in outgoing],
        backlinks=[Neighbour(edge.source.id, edge.relation, edge.note) for edge in incoming],
        citations=evidence_of(snapshot, entry),
        expired=entry.is_expired(snapshot.now),
        stale=bool(stale.causes),
        stale_reason=stale.reason,
        contradicted=stale.contradicted,
        omitted=more_out + more_in,
        warnings=[*map(workspace.shown_notice, notices), *corpus.twin_warnings([entry])],
    )


def _select_at_revision(snapshot: Snapshot, entry_id: str | None, match: str | None) -> Entry:
    """A commit may have the entry under an earlier name."""
    if isinstance(snapshot, Revision) and entry_id and match is None:
        if entry := named_entry(snapshot, entry_id):
            return entry
        now = current(snapshot.workspace)
        if (today := named_entry(now, entry_id)) and (old := version_in(snapshot, now, today.id)):
            return old
    return select(snapshot, entry_id, match)


def evidence_of(snapshot: Snapshot, entry: Entry) -> list[Evidence]:
    states = citation_states(snapshot, entry)
    return [Evidence(label(found.citation), found.state, found.now_at) for found in states]


def _written_fields(snapshot: Snapshot, entry: Entry) -> Json:
    data = snapshot.read(entry.path)
    if data is None:
        raise StoreChanged
    written = fields_of(entry.path, data)
    if entry.is_page:
        if "id" in written:
            written["frontmatter.id"] = written.pop("id")
        lists = {name: getattr(entry, name) for name in ("tags", "aliases") if name in written}
        return {"id": entry.id, "title": entry.title} | written | lists
    return snapshot.config.dialect.fields_to_show(written, memory.FIELDS)
