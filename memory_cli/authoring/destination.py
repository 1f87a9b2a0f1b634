"""Send a write to the work tree whose files it cites."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from memory_cli.browse.elsewhere import find_elsewhere
from memory_cli.citations.notation import cited_path
from memory_cli.results import Notice, Refused
from memory_cli.store import fields
from memory_cli.store.change import Written
from memory_cli.store.work_trees import store_for_paths
from memory_cli.store.workspace import Workspace

W = TypeVar("W", bound=Written)


def write_where_cited(
    workspace: Workspace, candidates: Iterable[object], write: Callable[[Workspace], W]
) -> W:
    """A refusal for an id that only another layer has says where that is."""
    chosen = store_for_paths(workspace, _cited_paths(candidates))
    try:
        result = write(chosen)
    except Refused as refusal:
        missing = refusal.details.get("id") if refusal.code == "not_found" else None
        if not (missing and (found := find_elsewhere(chosen, missing))):
            raise
        layer, entry_id = found
        way = "run this in that store's folder" if layer.is_own else "change it at its source"
        message = f"'{entry_id}' is in the store {layer.name}: {way}, or override it here."
        raise Refused(
            "not_found", message, status="not_found", id=missing, store=layer.name
        ) from None
    if chosen is not workspace:
        message = f"The cited files are in the work tree {chosen.boundary}, so its store was used."
        result.warnings.append(Notice("other_work_tree", str(chosen.root), message))
    return result


def _cited_paths(candidates: Iterable[object]) -> Iterator[str]:
    for given in candidates:
        if isinstance(given, dict):
            values, _ = fields.read_fields(given, {"citations": fields.citations})
            yield from map(cited_path, values.get("citations", ()))
