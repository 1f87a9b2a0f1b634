"""Add and remove edges, between memories and pages alike."""

from dataclasses import dataclass

from memory_cli.authoring.edges import add_edge, links_in_prose, remove_edges, warn_of_prose
from memory_cli.browse.selection import find_entry, named_entry
from memory_cli.browse.trace import check_relation
from memory_cli.index.graph import Graph
from memory_cli.results import Refused, UsageError
from memory_cli.store.change import Change, WriteOptions, Written, open_change
from memory_cli.store.entry import Edge, Entry
from memory_cli.store.workspace import Workspace


@dataclass
class LinkResult(Written):
    status: str  # "linked", "unchanged" or "unlinked"
    id: str
    to: str
    path: str
    relation: str | None = None


def link(
    workspace: Workspace,
    source_name: str,
    target_name: str,
    write: WriteOptions,
    *,
    relation: str = "related",
    note: str | None = None,
) -> LinkResult:
    """Write the edge in the source's file. An edge that is there already only gets the new note."""
    check_relation(relation)
    with open_change(workspace, write) as change:
        source, target = (find_entry(change.before, name) for name in (source_name, target_name))
        if source.id == target.id:
            raise UsageError(f"'{source.id}' cannot be linked to itself. Name two entries.")
        edge = Edge(to=target.id, relation=relation)
        if note:
            edge["note"] = note
        add_edge(change, source, target, edge)
        changed = change.after.read(source.path) != change.before.read(source.path)
        written = change.apply(f"Link {source.id} to {target.id} ({relation})")
    status = "linked" if changed else "unchanged"
    path = workspace.display_path(source.path)
    return LinkResult(status, source.id, target.id, path, relation, **vars(written))


def unlink(
    workspace: Workspace,
    source_name: str,
    target_name: str,
    write: WriteOptions,
    *,
    relation: str | None = None,
) -> LinkResult:
    """Remove the source's edges to the target, which may be one that no longer exists."""
    if relation:
        check_relation(relation)
    with open_change(workspace, write) as change:
        source = find_entry(change.before, source_name)
        target = named_entry(change.before, target_name)
        target_id = target.id if target else target_name
        remove_edges(change, source, target_id, relation)
        if change.after.read(source.path) == change.before.read(source.path):
            raise _not_linked_refusal(change, source, target_id, relation)
        if relation in (None, "related"):
            warn_of_prose(change, source, target_id, "still links them")
        written = change.apply(f"Unlink {source.id} from {target_id}")
    path = workspace.display_path(source.path)
    return LinkResult("unlinked", source.id, target_id, path, relation, **vars(written))


def _not_linked_refusal(
    change: Change, source: Entry, target_id: str, relation: str | None
) -> Refused:
    message = f"'{source.id}' has no {relation + ' ' if relation else ''}edge to '{target_id}'."
    if prose := links_in_prose(change, source, target_id):
        place = f"{change.workspace.display_path(source.path)}:{prose[0]['line']}"
        message += f" It links to it in its text, at {place}. Edit that by hand."
    elif any(edge.source.id == target_id for edge in Graph.of(change.before).incoming(source)):
        message += " There is one the other way: swap the two ids."
    else:
        message += " `memory-cli trace --depth 1` shows those that it has."
    return Refused("not_linked", message, id=source.id, to=target_id)
