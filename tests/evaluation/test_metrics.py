import ir_measures
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.stats import binomtest

from memory_cli.evaluation import metrics
from memory_cli.evaluation.significance import SignTest, paired, sign_test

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


@pytest.mark.parametrize("wins", [0, 1, 2, 5, 6, 17, 400, 3000])
@pytest.mark.parametrize("losses", [1, 2, 6, 30, 450, 3100])
def test_sign_test_agrees_with_scipy(wins, losses):
    expected = binomtest(wins, wins + losses).pvalue
    assert sign_test(wins, losses) == pytest.approx(expected, rel=1e-9, abs=1e-300)
    assert sign_test(losses, wins) == sign_test(wins, losses)


def test_ties_are_no_evidence():
    assert paired([1, 0.5], [1, 0.5]) == SignTest(0, 0, 2, 1.0)
    assert paired([0, 0, 0, 1], [1, 1, 1, 1]) == SignTest(3, 0, 1, 0.25)
