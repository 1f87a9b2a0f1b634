import pytest
from scipy.stats import binomtest

from memory_cli.evaluation.significance import SignTest, paired_sign_test, sign_test


@pytest.mark.parametrize("wins", [0, 1, 2, 5, 6, 17, 400, 3000])
@pytest.mark.parametrize("losses", [1, 2, 6, 30, 450, 3100])
def test_sign_test_agrees_with_scipy(wins, losses):
    expected = binomtest(wins, wins + losses).pvalue
    assert sign_test(wins, losses) == pytest.approx(expected, rel=1e-9, abs=1e-300)
    assert sign_test(losses, wins) == sign_test(wins, losses)


def test_ties_are_no_evidence():
    assert paired_sign_test([1, 0.5], [1, 0.5]) == SignTest(0, 0, 2, 1.0)
    assert paired_sign_test([0, 0, 0, 1], [1, 1, 1, 1]) == SignTest(3, 0, 1, 0.25)
