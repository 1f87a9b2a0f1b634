"""Say what a candidate would conflict with, and write nothing."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

from memory_cli.authoring.candidate import read_candidate
from memory_cli.conflicts.find import Conflict, Related, find_conflicts
from memory_cli.conflicts.judging import UnclearPair, judge_pairs
from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice, Refused
from memory_cli.search import semantic
from memory_cli.store import json_edit, layout
from memory_cli.store.memory import parse_memory
from memory_cli.store.snapshot import Snapshot

if TYPE_CHECKING:
    from memory_cli.judge import Judge


@dataclass
class ConflictsResult:
    valid: bool
    conflicts: list[Conflict]
    related: list[Related] = field(default_factory=list)
    # If not valid: the required fields that it lacks, which may be none, and what is wrong.
    missing: list[str] | None = None
    message: str | None = None
    warnings: list[Notice] = field(default_factory=list)


def check_candidate(
    snapshot: Snapshot, given: Any, judge: Judge | None = None, *, untested: bool = False
) -> ConflictsResult:
    """Find the candidate's conflicts. Hold no lock if there is a judge: it may take minutes."""
    try:
        candidate = read_candidate(snapshot, given, untested=untested)
    except Refused as refusal:
        missing = refusal.details.get("missing") or refusal.details.get("fields", [])
        return ConflictsResult(False, [], missing=missing, message=refusal.message)
    path = layout.memory_path(candidate.memory["id"])
    entry, notices = parse_memory(path, json_edit.dump(candidate.memory), snapshot.config.dialect)
    if entry is None:
        return ConflictsResult(False, [], missing=[], message=notices[0].message)
    for relation, targets in candidate.links.items():
        entry.edges += [{"to": target, "relation": relation} for target in targets]
    queries = candidate.test.get("queries") or []
    found = find_conflicts(snapshot, entry, queries, candidate.test.get("must_include") or [])
    result = ConflictsResult(True, found.conflicts, found.related)
    settled = judge_pairs(snapshot, doubts_of(given, result), judge)
    verdicts = {doubt.old_id: verdict for doubt, verdict in settled.verdicts.items()}
    result.conflicts += settled.conflicts(queries[0] if queries else entry.content)
    result.related = [
        replace(other, unclear="") if other.id in verdicts else other
        for other in result.related
        if other.id not in verdicts or not verdicts[other.id].is_conflict
    ]
    result.warnings = (
        Corpus.of(snapshot).warnings() + semantic.warnings(snapshot) + settled.warnings
    )
    return result


def doubts_of(given: Any, result: ConflictsResult) -> list[UnclearPair]:
    """The pairs that are still unclear in the result for the candidate `given`."""
    unclear = [other for other in result.related if other.unclear]
    return [
        UnclearPair(other.id, other.content, given["id"], given["content"]) for other in unclear
    ]
