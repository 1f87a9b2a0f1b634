"""What each lane is worth: the same queries with that lane turned off."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from memory_cli.evaluation import metrics
from memory_cli.evaluation.evaluate import DIGITS, rankings, warnings_for
from memory_cli.evaluation.queries import LabelledQuery
from memory_cli.evaluation.significance import paired_sign_test
from memory_cli.results import Notice
from memory_cli.search.lanes import LANES
from memory_cli.search.ranking import Ranker
from memory_cli.store.snapshot import Snapshot


@dataclass
class LaneOff:
    """Recall without one lane. `losses` are the queries that needed it."""

    lane: str
    recall: float
    change: float
    wins: int
    losses: int
    ties: int
    p_value: float


@dataclass
class Ablation:
    queries: int
    k: int
    # With every lane on.
    recall: float
    lanes: list[LaneOff]
    warnings: list[Notice] = field(default_factory=list)


def ablate(snapshot: Snapshot, labelled: Sequence[LabelledQuery], depth: int) -> Ablation:
    whole = recalls(snapshot, labelled, depth)
    lanes = lanes_off(whole, recalls_by_lane(snapshot, labelled, depth))
    mean = round(fmean(whole), DIGITS)
    return Ablation(len(labelled), depth, mean, lanes, warnings_for(snapshot, labelled))


def recalls(snapshot: Snapshot, labelled: Sequence[LabelledQuery], depth: int) -> list[float]:
    ranked = rankings(snapshot, [each.query for each in labelled], depth)
    pairs = zip(ranked, labelled, strict=True)
    return [metrics.recall(ids, each.relevant, depth) for ids, each in pairs]


def recalls_by_lane(
    snapshot: Snapshot, labelled: Sequence[LabelledQuery], depth: int
) -> dict[str, list[float]]:
    """For each lane that is on, each query's recall without it."""
    ranker = Ranker.of(snapshot)
    ranker.require_lanes()
    weights = ranker.weights
    unused = () if snapshot.config["search.semantic"] else ("semantic",)
    return {
        lane: recalls(snapshot.with_settings({f"search.weights.{lane}": 0}), labelled, depth)
        for lane in LANES
        if weights[lane] and lane not in unused
    }


def lanes_off(whole: Sequence[float], without: Mapping[str, Sequence[float]]) -> list[LaneOff]:
    return [
        LaneOff(
            lane,
            recall=round(fmean(scores), DIGITS),
            change=round(fmean(scores) - fmean(whole), DIGITS),
            **vars(paired_sign_test(whole, scores)),
        )
        for lane, scores in without.items()
    ]
