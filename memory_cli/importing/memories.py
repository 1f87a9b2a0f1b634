"""Add what is new in some files, through the checks of `add`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from memory_cli.authoring.add import AddOptions, add_in
from memory_cli.authoring.candidate import invalid_candidate, with_defaults
from memory_cli.importing.formats import ImportItem, read_items, source_name
from memory_cli.importing.sources import SourceFile
from memory_cli.index.corpus import Corpus
from memory_cli.index.facets import plain_content
from memory_cli.results import Json, Refused, cut, plural
from memory_cli.search.filters import scope_of
from memory_cli.store import fields, ids
from memory_cli.store.change import Change, WriteOptions, Written, changing
from memory_cli.store.decoding import Unreadable
from memory_cli.store.entry import Entry
from memory_cli.store.secrets import mask
from memory_cli.store.workspace import Workspace
from memory_cli.text import globs

_RESULTS_SHOWN = 100
_AS_GIVEN = AddOptions(untested=True, complete=True)


@dataclass
class ImportOutcome:
    # added or refused
    action: str
    source: str
    # The line of a statement, or the number of a JSON record.
    place: int
    id: str | None = None
    error: str | None = None
    message: str | None = None


@dataclass
class Conversation:
    source: str
    session: str
    added: int
    # Turns in which a secret was masked.
    masked: int = 0


@dataclass
class ImportResult(Written):
    ok: bool
    added: int
    # Those that the store has already.
    skipped: int
    refused: int
    files: list[str]
    # The refused ones first.
    results: list[ImportOutcome]
    omitted: int = 0
    transcripts: list[Conversation] = field(default_factory=list)
    note: str | None = None


def import_memories(
    workspace: Workspace, files: Sequence[SourceFile], write: WriteOptions
) -> ImportResult:
    """A statement or a file that is refused does not hold up the rest.

    A conflict is only a warning: both statements were in force before the import, too.
    """
    names = [source_name(workspace, file.path) for file in files]
    items: list[tuple[str, ImportItem]] = []
    added: list[ImportOutcome] = []
    refused: list[ImportOutcome] = []
    for name, file in zip(names, files, strict=True):
        try:
            items += [(name, item) for item in read_items(workspace, file)]
        except Unreadable as fault:
            place = fault.line or 1
            refused.append(ImportOutcome("refused", name, place, None, fault.code, fault.message))
    skipped = 0
    with changing(workspace, replace(write, allow=write.allow | {"conflict"})) as change:
        for done, (name, (candidate, place)) in enumerate(items, 1):
            try:
                with change.attempt():
                    new_id = _add_if_new(change, candidate)
            except Refused as refusal:
                message = mask(refusal.message)
                refused.append(ImportOutcome("refused", name, place, None, refusal.code, message))
            else:
                if new_id:
                    added.append(ImportOutcome("added", name, place, new_id))
                else:
                    skipped += 1
            workspace.progress("Importing", done, len(items))
        origin = names[0] if len(names) == 1 else plural(len(names), "file")
        written = change.apply(f"Import {plural(len(added), 'memory', 'memories')} from {origin}")
    shown, omitted = cut([*refused, *added], _RESULTS_SHOWN)
    return ImportResult(
        not refused, len(added), skipped, len(refused), names, shown, omitted, **vars(written)
    )


def _add_if_new(change: Change, given: Any) -> str | None:
    """The new memory's id. What was retired or reworded since an earlier import is not new."""
    if not isinstance(given, dict) or "content" not in given:
        raise invalid_candidate(
            "A record must be text, or an object that has 'content'.", ["content"]
        )
    candidate = with_defaults(change.after, given)
    if "id" not in given and (setting := _scope_key(given)):
        candidate["id"] += "-" + ids.generate_id([], setting)
    corpus, content = Corpus.of(change.after), str(given["content"])
    if holder := corpus.get(str(candidate["id"])):
        if "id" in given and plain_content(holder.content) != plain_content(content):
            message = f"'{holder.id}' has other content in {given['source']}, and is left as it is."
            change.warn("exists", holder.path, mask(message))
        return None
    # Two turns of a conversation may well have the same words.
    is_fact = given.get("kind") != "episodic"
    if is_fact and any(_covers(other, given) for other in corpus.with_content(content)):
        return None
    return add_in(change, candidate, _AS_GIVEN, in_batch=True).id


def _scope_key(given: Json) -> str:
    """The fields in which two memories with the same text may still differ."""
    names = ("applies_to", "occurred_at", "session", "position")
    return "".join(ascii(given[name]) for name in names if name in given)


def _covers(known: Entry, given: Json) -> bool:
    scope = fields.read_fields(given, {"applies_to": fields.texts})[0].get("applies_to")
    # Anchors and escapes aside, since 0.1 stored none.
    held = set(map(globs.as_path, scope_of(known)))
    return not held or bool(scope and held.issuperset(map(globs.as_path, scope)))
