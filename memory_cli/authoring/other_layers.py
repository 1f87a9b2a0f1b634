"""How a new fact stands to the other layers: what it overrides, repeats or contradicts."""

import os
from contextlib import suppress
from typing import Any

from memory_cli.advice import Advice, Argument, with_advice
from memory_cli.authoring.inheritance import with_inherited
from memory_cli.citations.notation import cited_path
from memory_cli.conflicts.across import conflicts_across
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Refused
from memory_cli.search.overrides import overridden_ids
from memory_cli.store import fields
from memory_cli.store.change import Change
from memory_cli.store.entry import Entry
from memory_cli.store.layers import Layer, Layers, part_of
from memory_cli.store.snapshot import Snapshot
from memory_cli.text import globs

_LINKS = {"supersedes": fields.texts, "overrides": fields.texts}


def with_overrides(snapshot: Snapshot, given: Any, old: Entry | None = None) -> Any:
    """`given`, in which to supersede an entry of a farther store is to override it.

    A new memory takes the priority, pin, scope, tags and queries of that where it has none.
    """
    named = fields.read_fields(given, _LINKS)[0] if isinstance(given, dict) else {}
    superseded = named.get("supersedes", [])
    foreign = [entry_id for entry_id in superseded if not Corpus.of(snapshot).get(entry_id)]
    if not (wanted := [*named.get("overrides", ()), *foreign]):
        return given
    holders = _holders(snapshot, wanted)
    if moved := [entry_id for entry_id in foreign if entry_id in holders]:
        overrides = [*named.get("overrides", old.overrides if old else ()), *moved]
        given = given | {"overrides": list(dict.fromkeys(overrides))}
        given["supersedes"] = [entry_id for entry_id in superseded if entry_id not in moved]
    for entry_id, farther in () if old else holders.items():
        given = _with_queries(farther, entry_id, with_inherited(farther, given, [entry_id]))
    return given


def warn_of_other_layers(change: Change, entry: Entry) -> None:
    """Never a refusal: each store is judged alone."""
    for entry_id in sorted({*entry.overrides} - _holders(change.before, entry.overrides).keys()):
        message = f"No farther store has an entry '{entry_id}', so there is nothing to override."
        change.warn("dangling_override", entry.path, message)
    for layer, other in change.before.memoize(_other_snapshots).items():
        for conflict in conflicts_across(other, entry):
            other_id = conflict.matching_ids[0]
            if other_id in overridden_ids(change.after):
                continue
            reason = f"It conflicts with {other_id} in the store {layer.name}"
            advice = Advice("To replace that here, use {}.", Argument("overrides", [other_id]))
            message = with_advice(
                f"{reason} ({conflict.kind}: {conflict.reason}). Agents are given both.",
                [] if layer.kind == "personal" else [advice],
            )
            change.warn("layer_conflict", entry.path, message)


def warn_of_paths_from_package(change: Change, entry: Entry) -> None:
    """In a package, it is natural to write `src/**` or `package.json` for the package's own."""
    workspace = change.before.workspace
    if entry.is_page or not (entry.applies_to or entry.citations):
        return
    if (part := part_of(workspace)) == workspace.boundary:
        return
    folder = part.relative_to(workspace.boundary).as_posix()
    old = Corpus.of(change.before).get(entry.id)
    known = {*map(cited_path, old.citations if old else ())}
    for path in sorted({*map(cited_path, entry.citations)} - known):
        if os.path.lexists(part / path):
            message = f"This cites the {path} at the top of the repository, not {folder}/{path}."
            change.warn("outside_package", entry.path, message)
    is_new_scope = entry.applies_to and not (old and old.applies_to == entry.applies_to)
    if is_new_scope and not globs.may_match_in(entry.applies_to, f"{folder}/"):
        meant = f"{folder}/{entry.applies_to[0].removeprefix('./').lstrip('/')}"
        message = (
            f"Globs start at the top of the repository, so this applies to no file in {folder}. "
            f"Did you mean '{meant}'?"
        )
        change.warn("outside_package", entry.path, message)


def _with_queries(farther: Snapshot, entry_id: str, given: Json) -> Json:
    queries = [query for case in Cases.of(farther).for_entry(entry_id) for query in case.queries]
    if given.get("queries") or not queries:
        return given
    return {"must_include": [], **given, "queries": queries}


def _holders(snapshot: Snapshot, ids: list[str]) -> dict[str, Snapshot]:
    """For each id that a farther store has, the nearest such store."""
    layers = reversed(snapshot.memoize(_other_snapshots).items()) if ids else ()
    farther = [other for layer, other in layers if layer.kind != "personal"]
    return {i: other for other in farther for i in ids if Corpus.of(other).get(i)}


def _other_snapshots(snapshot: Snapshot) -> dict[Layer, Snapshot]:
    def with_index(other: Snapshot) -> Snapshot:
        return Corpus.of(other).snapshot

    layers, found = Layers(snapshot.workspace), {}
    for layer in layers.others:
        with suppress(Refused):
            found[layer] = layers.read(layer, with_index)
    return found
