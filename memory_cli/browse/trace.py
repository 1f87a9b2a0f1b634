"""Follow the edges from one entry."""

from collections import deque
from dataclasses import dataclass, field

from memory_cli.browse.listing import preview
from memory_cli.browse.selection import find_entry
from memory_cli.index.graph import Connection, Graph
from memory_cli.results import Json, Notice, UsageError
from memory_cli.store.entry import RELATIONS, Entry
from memory_cli.store.snapshot import Snapshot

DIRECTIONS = ("in", "out", "both")
DEFAULT_DEPTH = 3
MAX_DEPTH = 10
DEFAULT_LIMIT = 100
_LABEL_CHARS = 80


@dataclass
class Reached:
    id: str
    type: str
    path: str
    depth: int
    # A page's title, or the start of a memory's content.
    title: str
    status: str = "active"


@dataclass
class Trace:
    id: str
    direction: str
    nodes: list[Reached]
    # Each is {from, to, relation, note?}.
    edges: list[Json]
    omitted: int = 0
    warnings: list[Notice] = field(default_factory=list)


def trace(
    snapshot: Snapshot,
    name: str,
    *,
    depth: int = DEFAULT_DEPTH,
    direction: str = "both",
    relation: str | None = None,
    limit: int = DEFAULT_LIMIT,
) -> Trace:
    """Breadth first, so each entry is at its least depth and `limit` cuts the farthest."""
    if not 0 <= depth <= MAX_DEPTH:
        raise UsageError(f"The depth must be from 0 to {MAX_DEPTH}, not {depth}.")
    if direction not in DIRECTIONS:
        raise UsageError(f"The direction must be one of {', '.join(DIRECTIONS)}.")
    if relation:
        check_relation(relation)
    graph, start = Graph.of(snapshot), find_entry(snapshot, name)
    nodes = {start.id: _reached_entry(snapshot, start, 0)}
    edges: dict[tuple[str, str, str], Connection] = {}
    waiting = deque([start])
    while waiting and nodes[waiting[0].id].depth < depth:
        entry = waiting.popleft()
        for edge, other in _adjacent_edges(graph, entry, direction):
            if relation in (None, edge.relation):
                edges[edge.source.id, edge.target.id, edge.relation] = edge
                if other.id not in nodes:
                    nodes[other.id] = _reached_entry(snapshot, other, nodes[entry.id].depth + 1)
                    waiting.append(other)
    kept = {node.id: node for node in list(nodes.values())[: limit or None]}
    shown = [_edge_json(e) for e in edges.values() if e.source.id in kept and e.target.id in kept]
    return Trace(
        start.id,
        direction,
        list(kept.values()),
        shown,
        len(nodes) - len(kept),
        graph.corpus.warnings(),
    )


def check_relation(relation: str) -> None:
    if relation not in RELATIONS:
        raise UsageError(f"'{relation}' is not a relation. Use one of {', '.join(RELATIONS)}.")


def _adjacent_edges(graph: Graph, entry: Entry, direction: str) -> list[tuple[Connection, Entry]]:
    outward = graph.outgoing(entry) if direction != "in" else []
    inward = graph.incoming(entry) if direction != "out" else []
    return [(edge, edge.target) for edge in outward] + [(edge, edge.source) for edge in inward]


def _reached_entry(snapshot: Snapshot, entry: Entry, depth: int) -> Reached:
    title = preview(entry, _LABEL_CHARS)
    return Reached(
        entry.id,
        entry.type,
        snapshot.workspace.display_path(entry.path),
        depth,
        title,
        entry.status,
    )


def _edge_json(edge: Connection) -> Json:
    written = {"from": edge.source.id, "to": edge.target.id, "relation": edge.relation}
    return {**written, "note": edge.note} if edge.note else written
