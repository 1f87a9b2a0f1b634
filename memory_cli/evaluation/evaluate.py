"""Recall, MRR and nDCG of a store. Nothing here records a use."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from memory_cli.evaluation import metrics
from memory_cli.evaluation.queries import LabelledQuery
from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice, cut, plural
from memory_cli.search import semantic
from memory_cli.search.ranking import Ranker
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot

DEPTHS = (5, 10, 25, 50)
DIGITS = 4
_WORST_SHOWN = 10
_IDS_SHOWN = 3
Ranking = Sequence[str]


@dataclass
class Measures:
    queries: int
    # By depth. The depths are text, as JSON keys must be.
    recall: dict[str, float]
    # Within the greatest depth.
    mrr: float
    ndcg: dict[str, float]


@dataclass
class Miss:
    query: str
    relevant: list[str]
    # Of the first relevant entry, or None if there is none within the greatest depth.
    rank: int | None
    ndcg: float
    found_ids: list[str]


@dataclass
class Evaluation(Measures):
    by_kind: dict[str, Measures]
    by_tier: dict[str, Measures]
    worst: list[Miss]
    omitted: int = 0
    warnings: list[Notice] = field(default_factory=list)


def rankings(snapshot: Snapshot, queries: Sequence[str], depth: int) -> list[Ranking]:
    """The ids that `search` returns for each query."""
    semantic.require(snapshot)
    ranker = Ranker.of(snapshot)
    ranked: list[Ranking] = []
    for query in queries:
        ranked.append([hit.id for hit in ranker.rank(query, depth)])
        snapshot.workspace.progress("Searching", len(ranked), len(queries))
    return ranked


def measure(
    labelled: Sequence[LabelledQuery], ranked: Sequence[Ranking], depths: Sequence[int]
) -> Measures:
    """Means over the queries, for rankings from anywhere."""
    pairs = [(ids[: max(depths)], q.relevant) for ids, q in zip(ranked, labelled, strict=True)]

    def mean(metric: Callable[..., float], *depth: int) -> float:
        return round(fmean(metric(*pair, *depth) for pair in pairs), DIGITS)

    return Measures(
        queries=len(pairs),
        recall={str(depth): mean(metrics.recall, depth) for depth in depths},
        mrr=mean(metrics.reciprocal_rank),
        ndcg={str(depth): mean(metrics.ndcg, depth) for depth in depths},
    )


def evaluate(
    snapshot: Snapshot, labelled: Sequence[LabelledQuery], depths: Sequence[int] = DEPTHS
) -> Evaluation:
    corpus = Corpus.of(snapshot)
    ranked = rankings(snapshot, [each.query for each in labelled], max(depths))
    entries = {id_: corpus.get(id_) for each in labelled for id_ in each.relevant}

    def measure_by(group_of: Callable[[Entry], str]) -> dict[str, Measures]:
        """A query counts in each group that it has a relevant entry in, for those entries."""
        groups: defaultdict[str, list[tuple[LabelledQuery, Ranking]]] = defaultdict(list)
        for (query, relevant), ids in zip(labelled, ranked, strict=True):
            known = {id_: group_of(entry) for id_ in relevant if (entry := entries[id_])}
            for group in set(known.values()):
                own = tuple(id_ for id_ in known if known[id_] == group)
                groups[group].append((LabelledQuery(query, own), ids))
        return {
            group: measure([row[0] for row in rows], [row[1] for row in rows], depths)
            for group, rows in sorted(groups.items())
        }

    worst, omitted = cut(_misses(labelled, ranked, max(depths)), _WORST_SHOWN)
    return Evaluation(
        **vars(measure(labelled, ranked, depths)),
        by_kind=measure_by(lambda entry: entry.type if entry.is_page else entry.kind),
        by_tier=measure_by(lambda entry: entry.tier),
        worst=worst,
        omitted=omitted,
        warnings=warnings_for(snapshot, labelled),
    )


def warnings_for(snapshot: Snapshot, labelled: Sequence[LabelledQuery] = ()) -> list[Notice]:
    """Faults that lower the measures whatever the ranking, such as unknown relevant ids."""
    corpus = Corpus.of(snapshot)
    notices = [*corpus.warnings(), *Ranker.of(snapshot).warnings()]
    wanted = {id_: corpus.get(id_) for each in labelled for id_ in each.relevant}
    if lost := [id_ for id_, e in wanted.items() if not (e and e.is_live(snapshot.now))]:
        named = ", ".join(lost[:_IDS_SHOWN]) + (", …" if len(lost) > _IDS_SHOWN else "")
        message = f"No live entry has {plural(len(lost), 'relevant id')}, counted as missed"
        notices.append(Notice("unknown_id", "", f"{message}: {named}."))
    return notices


def _misses(labelled: Sequence[LabelledQuery], ranked: Sequence[Ranking], depth: int) -> list[Miss]:
    misses = []
    for (query, relevant), ids in zip(labelled, ranked, strict=True):
        if (ndcg := round(metrics.ndcg(ids, relevant, depth), DIGITS)) < 1:
            rank = metrics.first_rank(ids, relevant)
            misses.append(Miss(query, list(relevant), rank, ndcg, list(ids[:_IDS_SHOWN])))
    return sorted(misses, key=lambda miss: miss.ndcg)
