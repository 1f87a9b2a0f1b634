"""Add memories, each with its test."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from memory_cli.advice import Advice, Argument, Verb
from memory_cli.authoring import editing
from memory_cli.authoring.candidate import invalid_candidate, read_candidate, with_defaults
from memory_cli.authoring.check_candidate import ConflictsResult, check_candidate
from memory_cli.authoring.editing import EditResult
from memory_cli.authoring.inheritance import inherited_citations, with_inherited
from memory_cli.authoring.other_layers import with_overrides
from memory_cli.authoring.proof import FORCE_OVERRIDES, prove
from memory_cli.authoring.references import note_references
from memory_cli.conflicts.find import Conflict
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Refused, plural, to_json
from memory_cli.store import layout, memory
from memory_cli.store.cases import PROBE_KINDS
from memory_cli.store.change import Change, WriteOptions, Written, open_change
from memory_cli.store.entry import Entry
from memory_cli.store.reading import current
from memory_cli.store.secrets import mask
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from memory_cli.judge import Judge


@dataclass(frozen=True)
class AddOptions:
    # Also replaces a memory that has the id already.
    force: bool = False
    untested: bool = False
    # Whether a missing id or priority is filled in, and not a fault.
    complete: bool = False
    # Turns a conflicting candidate into a review. Without it, the candidate is refused.
    propose: Callable[[Change, Json, Refused], EditResult] | None = None
    # Settles the pairs whose words leave open whether they conflict.
    judge: Judge | None = None


@dataclass
class AddManyResult(Written):
    ok: bool
    added: int
    refused: int
    # For each candidate in order, what `add` would print for it alone.
    results: list[Json]
    proposed: int = 0


def add(workspace: Workspace, given: Any, write: WriteOptions, how: AddOptions) -> EditResult:
    [judged] = _judge_conflicts(workspace, [given], write, how)
    with open_change(workspace, with_force(write, how.force)) as change:
        result = _add_or_propose(change, given, how, judged, in_batch=False)
        _warn_of_dangling_edges(change, [result])
        message = f"{'Propose' if result.review else 'Remember'} {result.id}"
        written = change.apply(message, checkpoint=_needs_checkpoint(change, [result]))
    return replace(result, **vars(written))


def add_many(
    workspace: Workspace, candidates: Sequence[Any], write: WriteOptions, how: AddOptions
) -> AddManyResult:
    """Each is checked against those before it. One that is refused does not hold up the rest."""
    results: list[Json] = []
    added = []
    judged = _judge_conflicts(workspace, candidates, write, how)
    with open_change(workspace, with_force(write, how.force)) as change:
        for done, given in enumerate(candidates, 1):
            try:
                with change.attempt():
                    added.append(
                        _add_or_propose(change, given, how, judged[done - 1], in_batch=True)
                    )
                results.append(to_json(added[-1]))
            except Refused as refusal:
                named = {"id": given["id"]} if isinstance(given, dict) and "id" in given else {}
                results.append(mask({"status": refusal.code, **named, **refusal.to_json()}))
            workspace.progress("Adding", done, len(candidates))
        _warn_of_dangling_edges(change, added)
        message = f"Remember {plural(len(added), 'fact')}"
        written = change.apply(message, checkpoint=_needs_checkpoint(change, added))
    refused = len(results) - len(added)
    proposed = sum(result.review is not None for result in added)
    return AddManyResult(
        not refused, len(added) - proposed, refused, results, proposed, **vars(written)
    )


def add_in(
    change: Change,
    given: Any,
    how: AddOptions,
    *,
    in_batch: bool = False,
    judged: Sequence[Conflict] = (),
) -> EditResult:
    """Put one candidate into `change`, with all the checks."""
    before = change.after
    candidate = read_candidate(
        before,
        _with_defaults_if_asked(before, given, how),
        untested=how.untested,
        allow_secret="secret" in change.options.allow,
    )
    entry_id = candidate.memory["id"]
    old = _memory_to_replace(change, candidate.memory, how.force)
    path = old.path if old else editing.free_path(change, layout.memory_path(entry_id))
    previous = change.read_json(path) if old else {}
    fields = editing.anchor_citations(change, candidate.memory)
    if "citations" not in given and (superseded := candidate.links.get("supersedes")):
        citations, losses = inherited_citations(change.before, superseded, fields["content"])
        fields = fields | ({"citations": citations} if citations else {})
        for loss in losses:
            change.warn("citation_dropped", path, f"A citation was not handed on: {loss}.")
    fields = {k: v for k, v in (fields | note_references(change, fields)).items() if v is not None}
    change.write_json(
        path, {name: fields[name] for name in memory.FIELDS if name in fields} | fields
    )
    change.check(path, change.edits[path])
    entry = Corpus.of(change.after).require(entry_id)
    if any(map(candidate.test.get, PROBE_KINDS)):
        # A test that outlived its memory still says what readers ask.
        kept = {} if old else editing.probes_of(change, entry_id)
        test = dict.fromkeys(memory.TEST_FIELDS) | candidate.test | {"priority": entry.priority}
        editing.patch_test(change, entry, test | editing.join_probes(candidate.test, kept))
        editing.link_in(change, entry, candidate.links)
    else:
        # Its test, if it gets one, is made of the queries that it takes over.
        editing.link_in(change, entry, candidate.links)
        editing.patch_test(change, entry, {k: v for k, v in candidate.test.items() if v})
    cases = Cases.of(change.after).for_entry(entry_id)
    if not (how.untested or any(case.queries or case.prompts for case in cases)):
        raise invalid_candidate(
            "What it supersedes has no query to hand on. Give one.", ["queries"]
        )
    if not cases:
        for name in filter(candidate.test.get, candidate.test):
            change.warn("untested", path, f"'{name}' was not kept: a test needs a query.")
    for typo in candidate.typos:
        change.warn("unknown_field", path, typo)
    editing.warn_if_hidden(change, entry)
    findings = prove(change, before, entry_id, in_batch=in_batch, judged=judged)
    return EditResult(
        "added",
        entry_id,
        editing.absolute_path(change, path),
        previous=previous,
        superseded=candidate.links.get("supersedes", []),
        related=findings.related,
    )


def with_force(write: WriteOptions, force: bool = True) -> WriteOptions:
    return replace(write, allow=write.allow | FORCE_OVERRIDES) if force else write


def _judge_conflicts(
    workspace: Workspace, candidates: Sequence[Any], write: WriteOptions, how: AddOptions
) -> list[ConflictsResult | None]:
    """Ask the judge about each candidate. Call it before locking, since it may take minutes."""
    if how.judge is None or "conflict" in with_force(write, how.force).allow or workspace.read_only:
        return [None] * len(candidates)
    snapshot = current(workspace)
    return [
        check_candidate(
            snapshot,
            _with_defaults_if_asked(snapshot, given, how),
            how.judge,
            untested=how.untested,
        )
        for given in candidates
    ]


def _with_defaults_if_asked(snapshot: Snapshot, given: Any, how: AddOptions) -> Any:
    if not isinstance(given, dict):
        return given
    given = with_inherited(snapshot, with_overrides(snapshot, given))
    return with_defaults(snapshot, given) if how.complete else given


def _add_or_propose(
    change: Change, given: Any, how: AddOptions, judged: ConflictsResult | None, *, in_batch: bool
) -> EditResult:
    for notice in judged.warnings if judged else ():
        if notice.code.startswith("judge") and notice not in change.warnings:
            change.warnings.append(notice)
    try:
        with change.attempt():
            conflicts = judged.conflicts if judged else ()
            return add_in(change, given, how, in_batch=in_batch, judged=conflicts)
    except Refused as refusal:
        if not how.propose or refusal.code not in ("conflict", "exists"):
            raise
        rivals = [i for c in refusal.details.get("conflicts", []) for i in c["matching_ids"]]
        given = with_inherited(change.after, given, rivals)
        return how.propose(change, _with_defaults_if_asked(change.after, given, how), refusal)


def _memory_to_replace(change: Change, fields: Json, force: bool) -> Entry | None:
    """The memory that this one would replace."""
    corpus, entry_id = Corpus.of(change.after), fields["id"]
    old = corpus.get(entry_id)
    if old is None:
        for other in corpus.like(entry_id):
            raise invalid_candidate(
                f"The id '{entry_id}' differs from '{other.id}' only in case or Unicode form, and "
                "on macOS and Windows they would be one file. Pick another id.",
                fields=["id"],
            )
    elif not force:
        verb = "update" if old.is_live(change.after.now) else "restore"
        ways = "Use {}, pick another id, or replace it with {}."
        if old.content == fields["content"]:
            ways = "Use {}, or replace it with {}."
        raise Refused(
            "exists",
            f"'{entry_id}' is in the store already.",
            Advice(ways, Verb(verb, entry_id), Argument("force", True)),
            status="exists",
            id=entry_id,
            path=editing.absolute_path(change, old.path),
        )
    return old


def _warn_of_dangling_edges(change: Change, results: list[EditResult]) -> None:
    """Call it after the whole batch, since an edge may point to a later candidate."""
    index = Corpus.of(change.after).index
    linked = set(map(index.by_number("id").__getitem__, index.with_facet("linked")))
    for result in results:
        if not result.review and result.id in linked:
            editing.warn_of_dangling_edges(change, result.id)


def _needs_checkpoint(change: Change, added: list[EditResult]) -> bool:
    has_git = change.workspace.repository is not None
    wanted = change.after.config.dialect.checkpoints_overwrite(has_git=has_git)
    return wanted and any(result.previous for result in added)
