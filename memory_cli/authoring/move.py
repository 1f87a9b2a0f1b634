"""Rename a page or a memory, and everything that points to it."""

import posixpath
from dataclasses import dataclass, replace
from typing import Any

from memory_cli.authoring.edges import edge_target
from memory_cli.authoring.relink import Relinker
from memory_cli.authoring.slugs import slug_fault
from memory_cli.browse.selection import find_entry, path_under
from memory_cli.citations.notation import cited_path
from memory_cli.index.corpus import Corpus
from memory_cli.index.graph import Graph
from memory_cli.results import Json, Refused
from memory_cli.store import ids, layout
from memory_cli.store.change import Change, WriteOptions, Written, open_change
from memory_cli.store.entry import Entry
from memory_cli.store.pages.resolve import slug_of
from memory_cli.store.review import base_digest, read_reviews
from memory_cli.store.secrets import secrets_in
from memory_cli.store.workspace import Workspace


@dataclass
class MoveResult(Written):
    status: str
    renamed_from: str
    id: str
    path: str
    # The other files in which something that points to it was rewritten.
    updated: list[str]


def move(workspace: Workspace, old_name: str, new_name: str, write: WriteOptions) -> MoveResult:
    with open_change(workspace, write) as change:
        old = find_entry(change.before, old_name)
        new = _entry_with_name(change, old, new_name)
        change.write_all({old.path: None, new.path: change.before.read(old.path)})
        if not old.is_page:
            change.write_json(new.path, {**change.read_json(new.path), "id": new.id})
        Relinker(change, old, new).run()
        for memory in Graph.of(change.before).backlink_candidates(old):
            if not memory.is_page:
                _rewrite(change, new.path if memory.path == old.path else memory.path, old, new)
        _update_citations(change, old, new)
        _update_cases(change, old, new)
        _update_reviews(change, old, new)
        updated = [
            workspace.display_path(path)
            for path, data in sorted(change.edits.items())
            if path != new.path and data not in (None, change.before.read(path))
        ]
        # Verbatim, since a fault that the file had would look new at its new path.
        written = change.apply(f"Rename {old.id} to {new.id}", verbatim=True)
    return MoveResult(
        "moved", old.id, new.id, workspace.display_path(new.path), updated, **vars(written)
    )


def _entry_with_name(change: Change, old: Entry, name: str) -> Entry:
    for kind in secrets_in(name).values():
        raise Refused("secret", f"The new name looks like {kind}. Choose another.")
    config = change.before.config
    if old.is_page:
        if name.endswith("/"):
            name += posixpath.basename(old.path)
        in_pages = name.endswith(".md") and path_under(change.before, config["pages.dir"], name)
        slug = (in_pages or slug_of(name)).removesuffix(".md")
        new = replace(old, id=layout.PAGE_ID_PREFIX + slug, path=config.page_path(slug))
        fault = slug_fault(config, slug)
    else:
        if name.endswith(".json") and (file := path_under(change.before, layout.MEMORIES, name)):
            name = file.removesuffix(".json")
        new, fault = replace(old, id=name, path=layout.memory_path(name)), ids.id_fault(name)
    if not fault and (marks := sorted(set(new.id) & set("#[]`"))):
        fault = f"a link cannot name what has the character {marks[0]}"
    if fault:
        message = f"{name!r} cannot be the new name: {fault}."
        raise Refused("invalid", message, status="invalid", id=name)
    _require_free(change, old, new)
    return new


def _require_free(change: Change, old: Entry, new: Entry) -> None:
    if new.id == old.id:
        raise Refused("exists", f"'{old.id}' has that name already.", status="exists", id=new.id)
    taken = [entry.path for entry in Corpus.of(change.before).like(new.id)]
    taken += [p for p in change.before.entry_files() if ids.fold_id(p) == ids.fold_id(new.path)]
    for path in taken:
        if path != old.path:
            message = f"The name '{new.id}' is taken by {change.workspace.display_path(path)}."
            raise Refused("exists", f"{message} Pick another.", status="exists", id=new.id)


def _update_citations(change: Change, old: Entry, new: Entry) -> None:
    """Point citations at the new path, or they would be stale until git knows of the rename."""
    was, now = (change.workspace.repository_path(entry.path) for entry in (old, new))

    def update_citation(citation: Any) -> Any:
        if isinstance(citation, list):
            return [update_citation(item) for item in citation]
        if cited_path(citation) != was:
            return citation
        return (
            citation.replace(was, now, 1) if isinstance(citation, str) else citation | {"path": now}
        )

    for entry in Corpus.of(change.before).with_facet("cites"):
        if not entry.is_page and was in map(cited_path, entry.citations):
            path = new.path if entry.path == old.path else entry.path
            document = change.read_json(path)
            change.write_json(
                path, {**document, "citations": update_citation(document["citations"])}
            )


def _update_cases(change: Change, old: Entry, new: Entry) -> None:
    usual, moved = layout.test_case_path(old.id), layout.test_case_path(new.id)
    paths = sorted(change.before.case_files())
    for path in paths:
        _rewrite(change, path, old, new)
    is_free = all(ids.fold_id(path) != ids.fold_id(moved) for path in paths if path != usual)
    if is_free and usual in change.edits and change.read_json(usual).get("memory_id") == new.id:
        change.write_all({usual: None, moved: change.after.read(usual)})


def _update_reviews(change: Change, old: Entry, new: Entry) -> None:
    """Update reviews, so that a proposal that applied before the rename still applies."""
    for review in read_reviews(change.before)[0]:
        _rewrite(change, review.path, old, new)
        subject = Corpus.of(change.before).get(review.memory_id)
        if subject is None or subject.path not in change.edits or review.status != "pending":
            continue
        if review.base == base_digest(change.before, subject):
            now = Corpus.of(change.after).get(new.id if subject.id == old.id else subject.id)
            base = base_digest(change.after, now or subject)
            change.write_json(review.path, {**change.read_json(review.path), "base": base})


def _rewrite(change: Change, path: str, old: Entry, new: Entry) -> None:
    try:
        document = change.read_json(path)
    except Refused:
        change.warn("parse_failure", path, f"It cannot be read, so any '{old.id}' in it was left.")
        return
    if (edited := _with_id(document, old.id, new.id)) != document:
        change.write_json(path, edited)


def _with_id(document: Json, old: str, new: str) -> Json:
    """A memory, test case, review or proposal, with the old id replaced in every id field."""

    def replace_id(value: Any) -> Any:
        if isinstance(value, list):
            return [replace_id(item) for item in value]
        if edge_target(value) != old:
            return value
        return {**value, "to": new} if isinstance(value, dict) else new

    edited = dict(document)
    for key in document.keys() & {"memory_id", "must_not_return", "edges"}:
        edited[key] = replace_id(document[key])
    if isinstance(proposed := document.get("proposed"), dict):
        edited["proposed"] = _with_id(proposed, old, new)
        if proposed.get("id") == old:
            edited["proposed"]["id"] = new
    return edited
