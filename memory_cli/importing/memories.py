"""Add what is new in some files, through the checks of `add`, and follow what has changed."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from memory_cli.authoring.add import AddOptions, add_in
from memory_cli.authoring.candidate import invalid_candidate, with_defaults
from memory_cli.importing.followers import digests_at_last_import, followers
from memory_cli.importing.formats import (
    AboutTheUser,
    ImportItem,
    holds_json,
    read_items,
    source_name,
    source_path,
)
from memory_cli.importing.sources import SourceFile
from memory_cli.importing.sync import ImportOutcome, ImportSync, is_lapsed
from memory_cli.index.corpus import Corpus
from memory_cli.index.facets import plain_content
from memory_cli.results import Json, Notice, Refused, cut, plural
from memory_cli.search.filters import scope_of
from memory_cli.statements import followed_digest, text_digest
from memory_cli.store import fields, ids
from memory_cli.store.change import Change, WriteOptions, Written, open_change
from memory_cli.store.decoding import Unreadable
from memory_cli.store.entry import Entry
from memory_cli.store.secrets import mask
from memory_cli.store.workspace import Workspace
from memory_cli.text import globs

_RESULTS_SHOWN = 100
# In the order in which they are shown.
_ACTIONS = ("refused", "review", "retired", "updated", "added")
_AS_GIVEN = AddOptions(untested=True, complete=True)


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
    updated: int
    retired: int
    # Reworded memories whose statement has changed or gone.
    to_review: int
    omitted: int = 0
    transcripts: list[Conversation] = field(default_factory=list)
    note: str | None = None


def import_memories(
    workspace: Workspace, files: Sequence[SourceFile], write: WriteOptions
) -> ImportResult:
    names = [source_name(workspace, file.path) for file in files]
    with open_change(workspace, write) as change:
        outcomes, skipped = import_in(change, files)
        counts = Counter(outcome.action for outcome in outcomes)
        origin = names[0] if len(names) == 1 else plural(len(names), "file")
        imported = plural(counts["added"] + counts["updated"], "memory", "memories")
        written = change.apply(f"Import {imported} from {origin}")
    shown, omitted = cut(outcomes, _RESULTS_SHOWN)
    return ImportResult(
        not counts["refused"],
        counts["added"],
        skipped,
        counts["refused"],
        names,
        shown,
        omitted=omitted,
        updated=counts["updated"],
        retired=counts["retired"],
        to_review=counts["review"],
        **vars(written),
    )


def import_in(change: Change, files: Sequence[SourceFile]) -> tuple[list[ImportOutcome], int]:
    """What became of each statement and memory, and how many statements were known already.

    One that is refused does not hold up the rest. A conflict is only a warning: both statements
    were in force before the import, too.
    """
    workspace, options = change.workspace, change.options
    outcomes: list[ImportOutcome] = []
    items: list[tuple[str, ImportItem, bool]] = []
    sources: dict[str, list[ImportItem]] = {}
    for file in files:
        found = _read_or_report(change, file, outcomes)
        name = source_name(workspace, file.path)
        is_followed = bool(source_path(workspace, file.path)) and not holds_json(file)
        items += [(name, item, is_followed) for item in found or ()]
        sources |= {name: found} if is_followed and found is not None else {}
    change.options = replace(options, allow=options.allow | {"conflict"})
    sync = _sync_with(change, sources)
    outcomes += sync.outcomes
    reported = {(outcome.source, outcome.place) for outcome in sync.outcomes}
    declined = _declined_statements(change, files, sources, sync)
    skipped = 0
    for done, (name, item, is_followed) in enumerate(items, 1):
        if is_followed and (sync.has_memory(item) or (name, item.place) in declined):
            skipped += (name, item.place) not in reported
        elif outcome := _add_or_report(change, name, item):
            outcomes.append(outcome)
        else:
            skipped += 1
        workspace.progress("Importing", done, len(items))
    change.options = options
    return sorted(outcomes, key=lambda outcome: _ACTIONS.index(outcome.action)), skipped


def _declined_statements(
    change: Change,
    files: Sequence[SourceFile],
    sources: dict[str, list[ImportItem]],
    sync: ImportSync,
) -> set[tuple[str, int]]:
    """The statements whose memories were deleted, in files that nobody asked to import again."""
    declined = set()
    for name in (source_name(change.workspace, f.path) for f in files if f.is_revisited):
        if loose := [item for item in sources.get(name, ()) if not sync.has_memory(item)]:
            old = digests_at_last_import(change.before, name)
            declined |= {
                (name, i.place) for i in loose if text_digest(i.candidate["content"]) in old
            }
    return declined


def _read_or_report(
    change: Change, file: SourceFile, outcomes: list[ImportOutcome]
) -> list[ImportItem] | None:
    name = source_name(change.workspace, file.path)
    try:
        return read_items(change.workspace, file)
    except AboutTheUser:
        message = f"{name} is about one person, and was left out. `import --user` keeps it."
        change.warnings.append(Notice("personal", "", message))
    except Unreadable as fault:
        place = fault.line or 1
        outcomes.append(ImportOutcome("refused", name, place, None, fault.code, fault.message))
    return None


def _sync_with(change: Change, sources: dict[str, list[ImportItem]]) -> ImportSync:
    """The memories of a file that was deleted come along, since nobody can name it."""
    found = list(followers(change.before))
    deleted: dict[str, list[ImportItem]] = {name: [] for _, name, is_gone in found if is_gone}
    sync = ImportSync(change, deleted | sources)
    sync.follow([(entry, name) for entry, name, is_gone in found if is_gone or name in sources])
    return sync


def _add_or_report(change: Change, name: str, item: ImportItem) -> ImportOutcome | None:
    try:
        with change.attempt():
            new_id = _add_if_new(change, item.candidate)
    except Refused as refusal:
        return ImportOutcome("refused", name, item.place, None, refusal.code, mask(refusal.message))
    return ImportOutcome("added", name, item.place, new_id) if new_id else None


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
    # A memory keeps its id as its statement changes, and the old words may come back beside it.
    while "id" not in given and _has_moved_on(corpus.get(candidate["id"]), content):
        candidate["id"] += "-" + ids.generate_id([], candidate["id"])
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


def _has_moved_on(holder: Entry | None, content: str) -> bool:
    return holder is not None and followed_digest(holder) not in (None, text_digest(content))


def _scope_key(given: Json) -> str:
    """The fields in which two memories with the same text may still differ."""
    names = ("applies_to", "occurred_at", "session", "position")
    return "".join(ascii(given[name]) for name in names if name in given)


def _covers(known: Entry, given: Json) -> bool:
    if is_lapsed(known):
        return False
    scope = fields.read_fields(given, {"applies_to": fields.texts})[0].get("applies_to")
    # Anchors and escapes aside, since 0.1 stored none.
    held = set(map(globs.as_path, [*known.applies_to, *scope_of(known)]))
    return not held or bool(scope and held.issuperset(map(globs.as_path, scope)))
