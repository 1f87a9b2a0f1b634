"""Edit the edges in a memory's or a page's file, inside a Change."""

from typing import Any

from memory_cli.authoring.editing import edit_page
from memory_cli.index.graph import Graph
from memory_cli.results import Refused
from memory_cli.store import layout
from memory_cli.store.change import Change
from memory_cli.store.entry import Edge, Entry, Link
from memory_cli.store.pages import edit
from memory_cli.store.pages.resolve import slug_of


def add_edge(change: Change, source: Entry, target: Entry, edge: Edge) -> None:
    if source.is_page:
        _add_to_page(change, source, target, edge)
    else:
        _add_to_memory(change, source, edge)


def remove_edges_to(change: Change, entry: Entry) -> list[str]:
    """Remove every edge to an entry that is about to go, and give the ids of those that had one.

    Prose is its author's, so a link there stays, with a warning.
    """
    edited = []
    for source in dict.fromkeys(edge.source for edge in Graph.of(change.before).incoming(entry)):
        before = change.after.read(source.path)
        if before is not None:
            remove_edges(change, source, entry.id, None)
            warn_of_prose(change, source, entry.id, "will lead nowhere")
            edited += [source.id] if change.after.read(source.path) != before else []
    return edited


def remove_edges(change: Change, source: Entry, target_id: str, relation: str | None) -> None:
    def is_unwanted(link: Link) -> bool:
        return relation in (None, link["relation"]) and _points_to(change, source, link, target_id)

    if source.is_page:
        edit_page(change, source.path, lambda data: edit.remove_edges(data, is_unwanted))
        return
    document = change.read_json(source.path)
    kept = [edge for edge in _raw_edges(document) if not _is_edge(edge, target_id, relation)]
    if kept != _raw_edges(document):
        document["edges"] = kept
        change.write_json(source.path, {k: v for k, v in document.items() if k != "edges" or kept})


def links_in_prose(change: Change, page: Entry, target_id: str) -> list[Link]:
    return [k for k in page.links if "relation" not in k and _points_to(change, page, k, target_id)]


def warn_of_prose(change: Change, page: Entry, target_id: str, outcome: str) -> None:
    if links_in_prose(change, page, target_id):
        message = f"The link to '{target_id}' in this page's text {outcome}. Edit it by hand."
        change.warn("link_in_text", page.path, message)


def edge_target(edge: Any) -> Any:
    return edge.get("to") if isinstance(edge, dict) else edge


def _raw_edges(document: dict[str, Any]) -> list[Any]:
    """A memory's edges as its file has them: objects or bare ids, in a list or alone."""
    edges = document.get("edges") or []
    return edges if isinstance(edges, list) else [edges]


def _is_edge(edge: Any, target_id: str, relation: str | None) -> bool:
    given = edge.get("relation", "related") if isinstance(edge, dict) else "related"
    return edge_target(edge) == target_id and relation in (None, str(given).strip().lower())


def _add_to_memory(change: Change, memory: Entry, edge: Edge) -> None:
    document = change.read_json(memory.path)
    edges = list(_raw_edges(document))
    same = [n for n, old in enumerate(edges) if _is_edge(old, edge["to"], edge["relation"])]
    if not same:
        edges.append(edge)
    elif "note" in edge:
        edges[same[0]] = {**edges[same[0]], **edge} if isinstance(edges[same[0]], dict) else edge
    else:
        return
    change.write_json(memory.path, {**document, "edges": edges})


def _add_to_page(change: Change, page: Entry, target: Entry, edge: Edge) -> None:
    def is_same(link: Link) -> bool:
        return link.get("relation") == edge["relation"] and _points_to(
            change, page, link, target.id
        )

    if any(is_same(old) and edge.get("note") in (None, old.get("note")) for old in page.links):
        return
    # A link resolves to pages first, so a page with the same name can shadow a memory.
    for name in (slug_of(target.id), f"{layout.MEMORIES}/{target.id}"):
        named = Link(target=name, style="wiki", line=0)
        if not set(name) & set("#|") and _points_to(change, page, named, target.id):
            edge["to"] = name
            edit_page(change, page.path, lambda data: edit.remove_edges(data, is_same))
            edit_page(change, page.path, lambda data: edit.add_edge(data, edge))
            return
    raise Refused(
        "invalid",
        f"A page cannot link to '{target.id}' by that name. Rename it with `memory-cli mv`.",
        status="invalid",
        id=target.id,
    )


def _points_to(change: Change, page: Entry, link: Link, target_id: str) -> bool:
    found = Graph.of(change.before).resolver.among_entries(page, link).entry
    return found.id == target_id if found else slug_of(link["target"]) == slug_of(target_id)
