"""Two sides on the same queries. A win is a query that the second side, B, answers better."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import NamedTuple

from memory_cli.evaluation import metrics, query_log
from memory_cli.evaluation.evaluate import DIGITS, Ranking, rankings, warnings_for
from memory_cli.evaluation.queries import LabelledQuery
from memory_cli.evaluation.renames import detect_renames, translate_ids
from memory_cli.evaluation.sides import Side, merge_warnings
from memory_cli.evaluation.significance import paired_sign_test
from memory_cli.results import Notice, cut

MOVED_SHOWN = 20
_THE_LOG = "the log"


@dataclass
class SideScores:
    """Means over the queries that have something to find. None if no query has."""

    name: str
    recall: float | None = None
    ndcg: float | None = None
    mrr: float | None = None


@dataclass
class MovedQuery:
    query: str
    # "win" or "loss", or "tie" for a logged query that has another answer of the same score.
    outcome: str
    score_a: float
    score_b: float
    # Of the first relevant entry.
    rank_a: int | None
    rank_b: int | None
    # The relevant ids that only B returns, and only A. If the query has none, any ids.
    gained: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)


@dataclass
class Comparison:
    queries: int
    k: int
    # What decides each query: "ndcg" or "recall".
    metric: str
    a: SideScores
    b: SideScores
    wins: int
    losses: int
    ties: int
    p_value: float
    # The greatest change first, and of equal ones the loss.
    moved: list[MovedQuery]
    omitted: int = 0
    # Entries that B has under another id. Each counts as the same entry, and shows B's id.
    renamed: int = 0
    warnings: list[Notice] = field(default_factory=list)


class _SideRankings(NamedTuple):
    name: str
    ranked: Sequence[Ranking]
    warnings: list[Notice]


def compare(
    a: Side, b: Side, labelled: Sequence[LabelledQuery], depth: int, shown: int | None = MOVED_SHOWN
) -> Comparison:
    """By nDCG, which sees a relevant entry move within the depth as well as in or out of it."""
    queries, names = [each.query for each in labelled], detect_renames(a, b)

    def answers(side: Side, own_names: Mapping[str, str]) -> _SideRankings:
        wanted = _translate_labels(labelled, own_names)
        return side.read(
            lambda snapshot: _SideRankings(
                side.name, rankings(snapshot, queries, depth), warnings_for(snapshot, wanted)
            )
        )

    first = answers(a, {new: old for old, new in names.items()})
    return _compare_rankings(first, answers(b, names), labelled, names, "ndcg", depth, shown)


def compare_logged(
    a: Side | None,
    b: Side,
    logged: query_log.QueryLog,
    depth: int,
    shown: int | None = MOVED_SHOWN,
) -> Comparison:
    """By how much of what was picked then is picked again. With no `a`, that side is the log."""
    rules = {id_ for side in (a, b) if side for id_ in side.read(query_log.rule_ids)}
    asked = [query_log.without_rules(each, rules) for each in logged.asked]

    def answers(side: Side) -> _SideRankings:
        return side.read(
            lambda snapshot: _SideRankings(
                side.name, query_log.replay(snapshot, asked, depth), warnings_for(snapshot)
            )
        )

    first = answers(a) if a else _SideRankings(_THE_LOG, [each.picked for each in asked], [])
    labelled = [LabelledQuery(each.query, each.relevant) for each in asked]
    names = detect_renames(a, b) if a else {}
    result = _compare_rankings(first, answers(b), labelled, names, "recall", depth, shown)
    result.warnings += logged.warnings
    return result


def _translate_labels(
    labelled: Sequence[LabelledQuery], names: Mapping[str, str]
) -> list[LabelledQuery]:
    return [LabelledQuery(query, translate_ids(relevant, names)) for query, relevant in labelled]


def _compare_rankings(
    a: _SideRankings,
    b: _SideRankings,
    labelled: Sequence[LabelledQuery],
    names: Mapping[str, str],
    metric: str,
    depth: int,
    shown: int | None,
) -> Comparison:
    """`names` gives B's id for each entry that A has under another."""
    a = a._replace(ranked=[translate_ids(ids, names) for ids in a.ranked])
    labelled = _translate_labels(labelled, names)
    rows = [
        _compare_query(*row, metric, depth)
        for row in zip(labelled, a.ranked, b.ranked, strict=True)
    ]
    moved = [
        row
        for row, each in zip(rows, labelled, strict=True)
        # A logged query that found nothing has no score, but is listed if it finds something now.
        if row.outcome != "tie" or (not each.relevant and (row.gained or row.lost))
    ]
    moved.sort(key=lambda row: (-abs(row.score_b - row.score_a), row.outcome))
    kept, omitted = cut(moved, shown)
    return Comparison(
        queries=len(rows),
        k=depth,
        metric=metric,
        a=_side_scores(a, labelled, depth),
        b=_side_scores(b, labelled, depth),
        **vars(paired_sign_test((row.score_a for row in rows), (row.score_b for row in rows))),
        moved=kept,
        omitted=omitted,
        renamed=len(names),
        warnings=merge_warnings({"A": a.warnings, "B": b.warnings}),
    )


def _compare_query(
    asked: LabelledQuery, a: Ranking, b: Ranking, metric: str, depth: int
) -> MovedQuery:
    relevant = asked.relevant

    def score(ids: Ranking) -> float:
        if not relevant:
            return 0.0
        if metric == "ndcg":
            return round(metrics.ndcg(ids, relevant, depth), DIGITS)
        return round(metrics.recall(ids, relevant, len(ids)), DIGITS)

    def only(ids: Ranking, others: Ranking) -> list[str]:
        return [id_ for id_ in ids if id_ not in others and (id_ in relevant or not relevant)]

    before, after = score(a), score(b)
    outcome = "tie" if before == after else "win" if after > before else "loss"
    rank_a, rank_b = (metrics.first_rank(ids, relevant) for ids in (a, b))
    return MovedQuery(asked.query, outcome, before, after, rank_a, rank_b, only(b, a), only(a, b))


def _side_scores(
    answers: _SideRankings, labelled: Sequence[LabelledQuery], depth: int
) -> SideScores:
    pairs = [
        (ids, q.relevant) for ids, q in zip(answers.ranked, labelled, strict=True) if q.relevant
    ]
    if not pairs:
        return SideScores(answers.name)
    # A replay goes as deep as the search did then, which may be beyond `depth`.
    figures = (
        (metrics.recall(ids, relevant, len(ids)) for ids, relevant in pairs),
        (metrics.ndcg(ids, relevant, depth) for ids, relevant in pairs),
        (metrics.reciprocal_rank(ids, relevant) for ids, relevant in pairs),
    )
    return SideScores(answers.name, *(round(fmean(each), DIGITS) for each in figures))
