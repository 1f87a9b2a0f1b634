"""Find the conflicts of a whole store. Each memory is compared only with its nearest."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from memory_cli.conflicts.compare import CONFLICT_KINDS, shared_fraction
from memory_cli.conflicts.find import Conflict, compare_with_nearest
from memory_cli.conflicts.judging import UnclearPair, judge_pairs
from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice, cut
from memory_cli.search import semantic
from memory_cli.store.snapshot import Snapshot

if TYPE_CHECKING:
    from memory_cli.judge import Judge

_SHOWN = 100


@dataclass
class SweepResult:
    valid: bool
    checked: int
    conflicts: list[Conflict]
    omitted: int = 0
    # How many pairs are left that a judge could settle.
    unclear: int = 0
    warnings: list[Notice] = field(default_factory=list)


class ConflictSurvey(NamedTuple):
    # How many memories.
    checked: int
    conflicts: list[Conflict]
    doubts: list[UnclearPair]


def sweep(snapshot: Snapshot, judge: Judge | None = None) -> SweepResult:
    checked, conflicts, doubts = survey_conflicts(snapshot)
    settled = judge_pairs(snapshot, doubts, judge)
    conflicts += settled.conflicts()
    conflicts.sort(key=lambda c: (CONFLICT_KINDS.index(c.kind), c.id, c.matching_ids))
    warnings = [*Corpus.of(snapshot).warnings(), *semantic.warnings(snapshot), *settled.warnings]
    unclear = len(doubts) - len(settled.verdicts)
    return SweepResult(True, checked, *cut(conflicts, _SHOWN), unclear, warnings)


def survey_conflicts(snapshot: Snapshot) -> ConflictSurvey:
    """Each pair in conflict or in doubt, once."""
    memories = [entry for entry in Corpus.of(snapshot).live() if not entry.is_page]
    conflicts: dict[frozenset[str], Conflict] = {}
    doubts: dict[frozenset[str], UnclearPair] = {}
    for done, entry in enumerate(memories, 1):
        for other, verdict, is_near in compare_with_nearest(snapshot, entry):
            pair = frozenset((entry.id, other.id))
            if verdict.is_conflict:
                conflict = Conflict(entry.content, [other.id], *verdict, other.content, entry.id)
                conflicts.setdefault(pair, conflict)
            elif is_near and verdict.kind == "unclear":
                doubt = UnclearPair(other.id, other.content, entry.id, entry.content)
                doubts.setdefault(pair, doubt)
        snapshot.workspace.progress("Comparing", done, len(memories))
    left = [doubt for pair, doubt in doubts.items() if pair not in conflicts]
    # A judge gets only the first few.
    left.sort(key=lambda doubt: -shared_fraction(doubt.old, doubt.new))
    return ConflictSurvey(len(memories), list(conflicts.values()), left)
