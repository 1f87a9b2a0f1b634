"""Decide whether entries still hold. This reads only, so no lock is held while a judge thinks."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_cli.citations import STALE_FLAG, citation_states, stale_reason
from memory_cli.citations.renewal import Renewal, renew
from memory_cli.judge import Judge
from memory_cli.results import Refused
from memory_cli.reviews.dossier import gather_exhibits, prompt_for
from memory_cli.store.entry import Entry
from memory_cli.store.review import base_digest
from memory_cli.store.snapshot import Snapshot
from memory_cli.upkeep.verify.verdict import JudgeVerdict, read_verdict

# After one of these, the next call would fare no better.
_FINAL_FAILURES = ("judge_budget", "judge_failed", "judge_timeout")


@dataclass
class Finding:
    entry: Entry
    # The entry's digest when it was examined.
    base: str
    outcome: str
    renewal: Renewal
    reason: str | None = None
    verdict: JudgeVerdict | None = None
    # The code of what went wrong, if nothing could be decided.
    error: str | None = None


def examine(
    snapshot: Snapshot, entries: Sequence[Entry], judge: Judge | None, *, auto_apply: bool = False
) -> list[Finding]:
    findings = []
    stopped: Finding | None = None
    for done, entry in enumerate(entries, 1):
        if judge is None:
            findings.append(examine_citations(snapshot, entry))
        elif stopped:
            findings.append(_undecided_finding(entry, "skipped", stopped.error, stopped.reason))
        else:
            findings.append(_examine_with_judge(snapshot, entry, judge, auto_apply))
            stopped = findings[-1] if findings[-1].error in _FINAL_FAILURES else None
        snapshot.workspace.progress("Checking", done, len(entries))
    return findings


def examine_citations(snapshot: Snapshot, entry: Entry) -> Finding:
    renewal = renew(snapshot, entry.citations, stale=False)
    finding = Finding(entry, base_digest(snapshot, entry), "revalidated", renewal)
    states = {found.state for found in citation_states(snapshot, entry)}
    if against := "; ".join(filter(None, (stale_reason(snapshot, entry), renewal.losses))):
        finding.outcome, finding.reason = "flagged_needs_review", STALE_FLAG + against
    elif states <= {"unanchored"} and renewal.citations == entry.citations:
        finding.outcome, finding.reason = "unsupported", "It cites no file."
    return finding


def confirm_entry(snapshot: Snapshot, entry: Entry) -> Finding:
    """The user confirms that the entry holds, so its citations are anchored to today's code."""
    renewal = renew(snapshot, entry.citations, stale=True)
    if renewal.lost:
        raise Refused(
            "citation_not_found",
            f"{entry.id} cannot be anchored anew: {renewal.losses}. Cite what it rests on now "
            f"with `memory-cli update {entry.id} --cite PATH`, or pass --unset citations to that.",
            id=entry.id,
        )
    return Finding(entry, base_digest(snapshot, entry), "revalidated", renewal)


def _examine_with_judge(
    snapshot: Snapshot, entry: Entry, judge: Judge, auto_apply: bool
) -> Finding:
    # Both are taken before the call, so that they stand for what the judge saw.
    base, renewal = base_digest(snapshot, entry), renew(snapshot, entry.citations, stale=True)
    exhibits = gather_exhibits(snapshot, entry)
    try:
        reply = judge.ask(snapshot, prompt_for(snapshot, entry, exhibits))
        verdict = read_verdict(reply, exhibits, entry.content)
    except Refused as refusal:
        outcome = "skipped" if refusal.code == "judge_budget" else "failed"
        return _undecided_finding(entry, outcome, refusal.code, refusal.message)
    if entry.is_page:
        verdict.proposed = None
    if verdict.verdict != "valid":
        renewal = Renewal(entry.citations, [])
    return Finding(entry, base, verdict.outcome(auto_apply), renewal, verdict.summary, verdict)


def _undecided_finding(
    entry: Entry, outcome: str, error: str | None, reason: str | None
) -> Finding:
    return Finding(entry, "", outcome, Renewal(entry.citations, []), reason, error=error)
