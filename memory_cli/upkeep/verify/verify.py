"""Check entries against the code that they cite."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_cli.browse.selection import find_entries
from memory_cli.citations.staleness import citation_states
from memory_cli.index.corpus import Corpus
from memory_cli.judge import Answer, Judge, Packet
from memory_cli.results import Notice, UsageError, plural
from memory_cli.store.change import WriteOptions, Written, open_change, require_writable
from memory_cli.store.entry import Entry
from memory_cli.store.reading import current
from memory_cli.store.review import base_digest, read_reviews
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace
from memory_cli.upkeep.scores import due_entries
from memory_cli.upkeep.verify import packets
from memory_cli.upkeep.verify.examination import confirm_entry, examine, refresh_corrections
from memory_cli.upkeep.verify.outcomes import EntryCheck, apply_finding, log_checks


@dataclass
class VerifyResult(Written):
    # False if an entry could not be checked. An entry that is flagged has been checked.
    ok: bool
    results: list[EntryCheck]
    error: str | None = None
    message: str | None = None


def verify(
    workspace: Workspace,
    ids: Sequence[str] | None,
    write: WriteOptions,
    *,
    judge: Judge | None = None,
    auto_apply: bool = False,
    confirm: bool = False,
    force: bool = False,
) -> VerifyResult:
    """Check `ids`, or what is due if that is None. With no judge, the citations decide."""
    if confirm and ids is None:
        raise UsageError("--confirm takes the ids of the memories that you have checked.")
    snapshot, entries = prepare_verification(workspace, ids, write, judged=judge is not None)
    for entry in entries if isinstance(judge, Answer) else ():
        packets.require_unchanged(snapshot, entry)
    if confirm:
        findings = [confirm_entry(snapshot, entry, force=force) for entry in entries]
    else:
        findings = examine(snapshot, entries, judge, auto_apply=auto_apply)
        findings += refresh_corrections(snapshot, entries) if ids is None else []
    with open_change(workspace, write) as change:
        results = [apply_finding(change, finding, confirmed=confirm) for finding in findings]
        names = results[0].id if len(results) == 1 else plural(len(results), "entry", "entries")
        written = change.apply(f"{'Confirm' if confirm else 'Verify'} {names}")
    if not write.dry_run:
        log_checks(workspace, results)
    written.warnings += missing_file_warnings(snapshot, results)
    written.warnings += unknown_warnings(snapshot) if ids is None else []
    if fault := first_fault(results, written, budget_is_fault=ids is not None):
        return VerifyResult(False, results, fault.error, fault.reason, **vars(written))
    return VerifyResult(True, results, **vars(written))


def packet(snapshot: Snapshot, ids: Sequence[str] | None) -> Packet | VerifyResult:
    """The prompt for the named entries or those that are due, as many as fit."""
    entries = _select_entries(snapshot, ids, judged=True)
    return packets.issue_packet(snapshot, entries) if entries else VerifyResult(True, [])


def prepare_verification(
    workspace: Workspace, ids: Sequence[str] | None, write: WriteOptions, *, judged: bool
) -> tuple[Snapshot, list[Entry]]:
    """What to examine. A write that cannot happen is refused here, before a judge is paid."""
    if not write.dry_run:
        require_writable(workspace)
    if write.commit:
        workspace.require_git("--commit")
    snapshot = current(workspace)
    return snapshot, _select_entries(snapshot, ids, judged)


def first_fault(
    results: list[EntryCheck], written: Written, *, budget_is_fault: bool
) -> EntryCheck | None:
    """Working through what is due, a spent budget only means that the rest waits for tomorrow."""
    waiting = [result for result in results if result.error == "judge_budget"]
    if waiting and not budget_is_fault:
        message = f"{plural(len(waiting), 'check')} must wait. {waiting[0].reason}"
        written.warnings.append(Notice("judge_budget", "", message))
    faults = [r for r in results if r.error and (budget_is_fault or r.error != "judge_budget")]
    for result in results:
        if result.outcome == "skipped" and result not in faults[:1]:
            result.reason = None
    return faults[0] if faults else None


def missing_file_warnings(snapshot: Snapshot, results: list[EntryCheck]) -> list[Notice]:
    """Warn that outside git, a missing file may be no loss."""
    workspace = snapshot.workspace
    if workspace.repository or not any(result.cites_a_missing_file for result in results):
        return []
    message = f"Outside git, cited files are looked for only in {workspace.boundary}."
    return [Notice("not_a_repository", "", message)]


def unknown_warnings(snapshot: Snapshot) -> list[Notice]:
    """Warn that what is due leaves out the citations which this checkout cannot see."""
    live = [e for e in Corpus.of(snapshot).with_facet("cites") if e.is_live(snapshot.now)]
    unknown = [s for e in live for s in citation_states(snapshot, e) if s.state == "unknown"]
    if not unknown:
        return []
    is_cut = any("shallow" in (found.reason or "") for found in unknown)
    message = (
        f"The state of {plural(len(unknown), 'citation')} is unknown, and nothing was written for "
        f"that. {unknown[0].reason}. Check again in a full clone (in CI, `fetch-depth: 0`)."
    )
    return [Notice("history_cut" if is_cut else "citation_unknown", "", message)]


def _select_entries(snapshot: Snapshot, ids: Sequence[str] | None, judged: bool) -> list[Entry]:
    if ids is not None:
        return find_entries(snapshot, ids)
    # A judge is not paid again for an entry whose correction waits for a person.
    reviews = read_reviews(snapshot)[0] if judged else []
    waiting = {r.base for r in reviews if (r.status, r.kind) == ("pending", "correction")}
    return [e for e in due_entries(snapshot) if base_digest(snapshot, e) not in waiting]
