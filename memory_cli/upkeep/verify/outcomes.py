"""Apply a finding to its entry: flag it, anchor it again, reword it, or propose a correction."""

from dataclasses import dataclass, field

from memory_cli.authoring import corrections, editing
from memory_cli.authoring.references import note_references
from memory_cli.authoring.update import update_in
from memory_cli.browse.show import Evidence, evidence_of
from memory_cli.citations.imported import detach_if_lost
from memory_cli.citations.notation import format_location
from memory_cli.citations.remedies import stale_advice
from memory_cli.citations.staleness import staleness_of
from memory_cli.citations.states import STALE_FLAG
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Refused, to_json
from memory_cli.store import usage
from memory_cli.store.change import Change
from memory_cli.store.entry import Entry
from memory_cli.store.review import base_digest, file_proposal, read_reviews
from memory_cli.store.workspace import Workspace
from memory_cli.upkeep.verify.examination import Examination
from memory_cli.upkeep.verify.verdict import JudgeVerdict


@dataclass
class EntryCheck:
    id: str
    outcome: str
    path: str
    reason: str | None = None
    error: str | None = None
    # As they were found.
    citations: list[Evidence] = field(default_factory=list)
    # What citations were anchored to, as PATH:LINES.
    anchored: list[str] = field(default_factory=list)
    verdict: JudgeVerdict | None = None
    review: str | None = None
    # The text that a rewording replaced.
    previous: str | None = None
    contradicted: bool = False
    # Both ways on, for an entry that stays in doubt.
    advice: str | None = None

    @property
    def cites_a_missing_file(self) -> bool:
        return any(citation.state == "missing" for citation in self.citations)


def apply_finding(change: Change, finding: Examination, *, confirmed: bool = False) -> EntryCheck:
    """A refusal leaves this entry unchanged and is reported, so that the others go on."""
    entry = finding.entry
    checked = EntryCheck(
        entry.id, finding.outcome, change.workspace.display_path(entry.path), finding.reason
    )
    checked.error, checked.verdict = finding.error, finding.verdict
    if finding.error:
        return checked
    checked.citations = evidence_of(change.before, entry)
    if finding.outcome == "unknown":
        return checked
    staleness = staleness_of(change.before, entry)
    checked.contradicted = staleness.contradicted
    try:
        with change.attempt():
            _edit_entry(change, _require_unchanged(change, finding), finding, checked, confirmed)
            change.check(entry.path, change.edits.get(entry.path))
    except Refused as refusal:
        return EntryCheck(entry.id, "failed", checked.path, refusal.message, refusal.code)
    if checked.outcome == "flagged_needs_review":
        checked.advice = stale_advice(entry, staleness)
    if change.options.dry_run:
        checked.outcome = f"would_{checked.outcome}"
    return checked


def log_checks(workspace: Workspace, results: list[EntryCheck]) -> None:
    decided = [result for result in results if not result.error and result.outcome != "unknown"]
    for outcome in dict.fromkeys(result.outcome for result in decided):
        ids = [result.id for result in decided if result.outcome == outcome]
        usage.record(workspace, "checked", ids=ids, outcome=outcome)


def _require_unchanged(change: Change, finding: Examination) -> Entry:
    entry = Corpus.of(change.before).require(finding.entry.id)
    same = entry.citations == finding.entry.citations
    if not same or base_digest(change.before, entry) != finding.base:
        message = f"{entry.id} was edited during the check. Check it again."
        raise Refused("changed_meanwhile", message)
    return entry


def _edit_entry(
    change: Change, entry: Entry, finding: Examination, checked: EntryCheck, confirmed: bool
) -> None:
    verdict, flag = finding.verdict, entry.needs_review
    if verdict and checked.outcome == "reworded":
        _reword(change, entry, verdict, checked)
    if verdict and checked.outcome == "correction_pending":
        _propose(change, entry, verdict, checked)
    if finding.correction:
        _propose_from_code(change, entry, finding.correction, checked)
    holds = finding.outcome != "flagged_needs_review" and (
        verdict is None
        or (verdict.verdict == "valid" and checked.outcome != "flagged_needs_review")
    )
    if holds or not (verdict or any(cited.state == "unknown" for cited in checked.citations)):
        corrections.withdraw_corrections(change, entry, but=checked.review)
    is_ours = flag is None or flag.startswith(STALE_FLAG)
    if not holds:
        # A standing reason stays, so that checking again leaves no diff.
        lost = staleness_of(change.before, entry).contradictions[:1]
        is_news = verdict or any(str(value) not in (flag or "") for value in lost)
        flag = finding.reason if flag is None or (is_news and is_ours) else flag
    elif (
        confirmed or verdict or (is_ours and (checked.outcome == "revalidated" or entry.references))
    ):
        flag = None
    patch: Json = {} if flag == entry.needs_review else {"needs_review": flag}
    if (holds or verdict is None) and finding.renewal.citations != entry.citations:
        patch["citations"] = finding.renewal.citations
        new = [c for c in patch["citations"] if c not in entry.citations]
        checked.anchored = [format_location(c["path"], c.get("lines")) for c in new]
    if holds and (confirmed or verdict) and entry.references:
        patch |= note_references(change, vars(entry) | {"references": []})
    if holds and (confirmed or verdict):
        patch |= detach_if_lost(change.before, entry)
    if holds and finding.renewal.lost:
        message = f"It stays stale: {finding.renewal.losses}. Cite what it rests on now."
        change.warn("stale_citation", entry.path, message)
    if checked.outcome == "revalidated" and (confirmed or verdict):
        _warn_of_corrections(change, entry)
    editing.patch_memory(change, entry, patch)


def _warn_of_corrections(change: Change, entry: Entry) -> None:
    """The entry was found to hold, but closing a proposal is a person's decision."""
    for review in change.before.memoize(read_reviews)[0]:
        is_open = (review.memory_id, review.kind, review.status) == (
            entry.id,
            "correction",
            "pending",
        )
        if is_open and not corrections.is_from_code(review):
            message = f"A correction still waits. `memory-cli review reject {review.id}` closes it."
            change.warn("review_pending", review.path, message)


def _reword(change: Change, entry: Entry, verdict: JudgeVerdict, checked: EntryCheck) -> None:
    """Wording that an `update` would refuse is left to a person."""
    try:
        with change.attempt():
            update_in(change, entry, {"content": verdict.proposed})
        checked.previous = entry.content
    except Refused as refusal:
        change.warn(refusal.code, entry.path, f"Not reworded. {refusal.message}")
        checked.outcome = "correction_pending"


def _propose_from_code(change: Change, entry: Entry, proposed: Json, checked: EntryCheck) -> None:
    reasons = corrections.reasons_for(staleness_of(change.before, entry))
    review = file_proposal(change, entry, "correction", proposed, reasons)
    change.check(review.path, change.edits.get(review.path))
    if review.status == "pending":
        checked.outcome, checked.review = "correction_pending", review.id


def _propose(change: Change, entry: Entry, verdict: JudgeVerdict, checked: EntryCheck) -> None:
    proposed = {"content": verdict.proposed}
    said = {key: value for key, value in to_json(verdict).items() if key != "proposed"}
    review = file_proposal(change, entry, "correction", proposed, verdict.reasons, said)
    change.check(review.path, change.edits.get(review.path))
    checked.review = review.id
    if review.status == "rejected":
        change.warn("rejected", review.path, "The same correction was rejected before.")
        checked.outcome = "revalidated" if verdict.verdict == "valid" else "flagged_needs_review"
