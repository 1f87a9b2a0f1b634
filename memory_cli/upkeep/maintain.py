"""All the background work in one run, for cron or CI."""

from dataclasses import dataclass, field

from memory_cli.authoring import editing
from memory_cli.checks.validate.between_files import orphan_tests
from memory_cli.citations.imported import statement_causes
from memory_cli.citations.notation import cited_path
from memory_cli.citations.passages import reanchor
from memory_cli.citations.staleness import citation_state, citation_states, stale_reason
from memory_cli.citations.states import STALE_FLAG, CitationState
from memory_cli.importing.followers import followed_files
from memory_cli.importing.memories import import_in
from memory_cli.importing.sync import ImportOutcome
from memory_cli.index.corpus import Corpus
from memory_cli.judge import Judge
from memory_cli.results import Json, Refused
from memory_cli.store import usage
from memory_cli.store.change import Change, WriteOptions, Written, open_change
from memory_cli.store.entry import Citation, Entry
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace
from memory_cli.upkeep import compaction
from memory_cli.upkeep.stats import Orphans, orphans
from memory_cli.upkeep.verify.examination import (
    Examination,
    examine,
    examine_citations,
    refresh_corrections,
)
from memory_cli.upkeep.verify.outcomes import EntryCheck, apply_finding, log_checks
from memory_cli.upkeep.verify.verify import (
    first_fault,
    missing_file_warnings,
    prepare_verification,
    unknown_warnings,
)


@dataclass
class MaintainResult(Written):
    ok: bool
    # How many entries the refreshed index has.
    indexed: int
    retired: list[str]
    # Cited files that were renamed, as {id, from, to}.
    renamed: list[Json]
    checked: list[EntryCheck]
    orphans: Orphans
    # How many events of the usage log were folded.
    compacted: int
    # Test cases whose entry is gone.
    orphan_tests: list[str] = field(default_factory=list)
    # What following the imported files did.
    imported: list[ImportOutcome] = field(default_factory=list)
    error: str | None = None
    message: str | None = None


def maintain(
    workspace: Workspace,
    write: WriteOptions,
    *,
    judge: Judge | None = None,
    auto_apply: bool = False,
) -> MaintainResult:
    """One change, and so one commit. A run that finds nothing new leaves no diff."""
    snapshot, due = prepare_verification(workspace, None, write, judged=judge is not None)
    due = [entry for entry in due if not any(statement_causes(snapshot, entry))]
    findings = examine(snapshot, due, judge, auto_apply=auto_apply)
    findings += _examine_no_longer_stale(snapshot, due) + refresh_corrections(snapshot, due)
    with open_change(workspace, write) as change:
        checked = [apply_finding(change, finding) for finding in findings]
        renamed = _follow_renames(change)
        imported, _ = import_in(change, followed_files(change.before))
        retired = _retire_expired(change)
        written = change.apply("Maintain the memory store")
        # Reading what was just written is what brings the indexes up to date.
        after = change.after
        ids = Corpus.of(after).ids()
        orphan_test_paths = [fault.path for fault in orphan_tests(after)]
        unlinked = orphans(after)
        written.warnings += Corpus.of(after).warnings() + missing_file_warnings(snapshot, checked)
    written.warnings += unknown_warnings(snapshot)
    if write.dry_run:
        compacted = compaction.count_compactable(workspace)
    else:
        compacted = compaction.compact(workspace)
        log_checks(workspace, checked)
        usage.record(workspace, "maintained")
    fault = first_fault(checked, written, budget_is_fault=False)
    return MaintainResult(
        ok=fault is None,
        indexed=len(ids),
        retired=retired,
        renamed=renamed,
        checked=checked,
        orphans=unlinked,
        compacted=compacted,
        orphan_tests=list(map(workspace.display_path, orphan_test_paths)),
        imported=imported,
        error=fault.error if fault else None,
        message=fault.reason if fault else None,
        **vars(written),
    )


def _examine_no_longer_stale(snapshot: Snapshot, due: list[Entry]) -> list[Examination]:
    """Entries that were flagged as stale, and whose code has come back."""
    due_ids = {entry.id for entry in due}
    return [
        examine_citations(snapshot, entry)
        for entry in Corpus.of(snapshot).with_facet("needs_review")
        if (entry.needs_review or "").startswith(STALE_FLAG)
        and entry.id not in due_ids
        and entry.is_live(snapshot.now)
        and not stale_reason(snapshot, entry)
    ]


def _follow_renames(change: Change) -> list[Json]:
    """The digest stays, so text that changed on the way is still stale."""
    followed = []
    for entry in Corpus.of(change.after).with_facet("cites"):
        states = citation_states(change.before, entry) if entry.is_live(change.before.now) else []
        moves = {cited_path(s.citation): s.path for s in states if s.path != cited_path(s.citation)}
        if not moves:
            continue
        citations = [
            _with_current_path(change.before, *pair)
            for pair in zip(entry.citations, states, strict=True)
        ]
        try:
            editing.patch_memory(change, entry, {"citations": citations})
            followed += [{"id": entry.id, "from": old, "to": new} for old, new in moves.items()]
        except Refused as refusal:
            change.warn(refusal.code, entry.path, refusal.message)
    return followed


def _with_current_path(
    snapshot: Snapshot, written: Citation | str, found: CitationState
) -> Citation | str:
    if found.path == cited_path(written):
        return written
    citation: Citation = {**found.citation, "path": found.path}
    if found.lines:
        citation["lines"] = found.lines
    if found.state == "moved" and citation_state(snapshot, citation).is_stale:
        return reanchor(snapshot, written)  # It was exported on the way.
    return citation


def _retire_expired(change: Change) -> list[str]:
    expired = [
        entry
        for entry in Corpus.of(change.before).with_facet("expires")
        if entry.state(change.workspace.local_now) == "expired"
    ]
    for entry in expired:
        editing.retire_in(change, entry, "expired")
    return [entry.id for entry in expired]
