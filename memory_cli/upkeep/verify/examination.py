"""Decide whether entries still hold. This reads only, so no lock is held while a judge thinks."""

from collections.abc import Sequence
from dataclasses import dataclass

from memory_cli.authoring.corrections import correction_of, is_from_code
from memory_cli.citations.renewal import Renewal, renew, require_uncontradicted
from memory_cli.citations.staleness import citation_states, stale_reason
from memory_cli.citations.states import STALE_FLAG
from memory_cli.index.corpus import Corpus
from memory_cli.judge import Answer, Judge
from memory_cli.results import Json, Refused
from memory_cli.reviews.dossier import Dossier, gather_exhibits, prompt_for
from memory_cli.store.entry import Entry
from memory_cli.store.review import base_digest, read_reviews
from memory_cli.store.snapshot import Snapshot
from memory_cli.upkeep.verify.packets import verdict_for
from memory_cli.upkeep.verify.verdict import JudgeVerdict, read_verdict

# After one of these, the next call would fare no better.
_FINAL_FAILURES = ("judge_budget", "judge_failed", "judge_timeout")


@dataclass
class Examination:
    entry: Entry
    # The entry's digest when it was examined.
    base: str
    outcome: str
    renewal: Renewal
    reason: str | None = None
    verdict: JudgeVerdict | None = None
    # The code of what went wrong, if nothing could be decided.
    error: str | None = None
    # The new fields, if the code alone says how to correct the entry.
    correction: Json | None = None


def examine(
    snapshot: Snapshot, entries: Sequence[Entry], judge: Judge | None, *, auto_apply: bool = False
) -> list[Examination]:
    findings = []
    stopped: Examination | None = None
    for done, entry in enumerate(entries, 1):
        if judge is None or _doubt(snapshot, entry):
            findings.append(examine_citations(snapshot, entry))
        elif stopped:
            findings.append(_undecided_finding(entry, "skipped", stopped.error, stopped.reason))
        else:
            findings.append(
                _examine_with_judge(snapshot, entry, judge, auto_apply, len(entries) == 1)
            )
            stopped = findings[-1] if findings[-1].error in _FINAL_FAILURES else None
        snapshot.workspace.progress("Checking", done, len(entries))
    return findings


def examine_citations(snapshot: Snapshot, entry: Entry) -> Examination:
    renewal = renew(snapshot, entry.citations, stale=False)
    finding = Examination(entry, base_digest(snapshot, entry), "revalidated", renewal)
    states = {found.state for found in citation_states(snapshot, entry)}
    if against := "; ".join(filter(None, (stale_reason(snapshot, entry), renewal.losses))):
        finding.outcome, finding.reason = "flagged_needs_review", STALE_FLAG + against
        finding.correction = correction_of(snapshot, entry)
    elif doubt := _doubt(snapshot, entry):
        finding.outcome, finding.reason = "unknown", doubt
    elif states <= {"unanchored"} and renewal.citations == entry.citations:
        finding.outcome, finding.reason = "unsupported", "It cites no file."
    return finding


def refresh_corrections(snapshot: Snapshot, examined: Sequence[Entry]) -> list[Examination]:
    """A judge is spared the entries whose correction waits, but the code may have moved on."""
    reviews = snapshot.memoize(read_reviews)[0]
    waiting = {r.memory_id for r in reviews if r.status == "pending" and is_from_code(r)}
    waiting -= {entry.id for entry in examined}
    return [
        examine_citations(snapshot, entry)
        for entry in (Corpus.of(snapshot).with_facet("cites") if waiting else ())
        if entry.id in waiting and entry.is_live(snapshot.now) and stale_reason(snapshot, entry)
    ]


def confirm_entry(snapshot: Snapshot, entry: Entry, *, force: bool) -> Examination:
    """The user confirms that the entry holds, so its citations are anchored to today's code."""
    if doubt := _doubt(snapshot, entry):
        raise Refused(
            "citation_unknown", f"{entry.id} cannot be anchored anew: {doubt}.", id=entry.id
        )
    if not force:
        require_uncontradicted(snapshot, entry)
    renewal = renew(snapshot, entry.citations, stale=True)
    if renewal.lost:
        raise Refused(
            "citation_not_found",
            f"{entry.id} cannot be anchored anew: {renewal.losses}. Cite what it rests on now "
            f"with `memory-cli update {entry.id} --cite PATH`, or pass --unset citations to that.",
            id=entry.id,
        )
    return Examination(entry, base_digest(snapshot, entry), "revalidated", renewal)


def _doubt(snapshot: Snapshot, entry: Entry) -> str:
    """Why this checkout cannot tell. Empty if it sees all that the entry cites."""
    states = citation_states(snapshot, entry)
    return "; ".join(found.reason or "" for found in states if found.state == "unknown")


def _examine_with_judge(
    snapshot: Snapshot, entry: Entry, judge: Judge, auto_apply: bool, is_alone: bool
) -> Examination:
    # Both are taken before the call, so that they stand for what the judge saw.
    base, renewal = base_digest(snapshot, entry), renew(snapshot, entry.citations, stale=True)
    exhibits = gather_exhibits(snapshot, entry)
    try:
        reply = judge.ask(snapshot, prompt_for(snapshot, [Dossier(entry, exhibits)]))
        if isinstance(judge, Answer):
            reply = verdict_for(reply, entry, is_alone=is_alone)
        verdict = read_verdict(reply, exhibits, entry.content)
    except Refused as refusal:
        outcome = "skipped" if refusal.code == "judge_budget" else "failed"
        return _undecided_finding(entry, outcome, refusal.code, refusal.message)
    if entry.is_page:
        verdict.proposed = None
    if verdict.verdict != "valid":
        renewal = Renewal(entry.citations, [])
    return Examination(entry, base, verdict.outcome(auto_apply), renewal, verdict.summary, verdict)


def _undecided_finding(
    entry: Entry, outcome: str, error: str | None, reason: str | None
) -> Examination:
    return Examination(entry, "", outcome, Renewal(entry.citations, []), reason, error=error)
