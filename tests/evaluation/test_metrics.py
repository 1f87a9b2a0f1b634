import ir_measures
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_cli.evaluation import metrics

IDS = st.sampled_from([f"m{number}" for number in range(15)])


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(IDS, unique=True, min_size=1), st.sets(IDS, min_size=1), st.integers(1, 20))
def test_metrics_agree_with_trec_eval(ranked, relevant, k):
    ours = {
        ir_measures.R @ k: metrics.recall(ranked, relevant, k),
        ir_measures.nDCG @ k: metrics.ndcg(ranked, relevant, k),
        ir_measures.RR: metrics.reciprocal_rank(ranked, relevant),
    }
    judged = {"q": dict.fromkeys(relevant, 1)}
    run = {"q": {found: 100.0 - rank for rank, found in enumerate(ranked)}}
    assert ours == pytest.approx(ir_measures.pytrec_eval.calc_aggregate(ours, judged, run))


def test_an_empty_ranking_scores_nothing():
    assert metrics.recall([], ["a"], 5) == metrics.ndcg([], ["a"], 5) == 0
    assert metrics.reciprocal_rank([], ["a"]) == 0


def test_a_repeated_id_counts_once():
    assert metrics.recall(["a", "a"], ["a", "a", "b"], 5) == 0.5
