import numpy as np
import pytest
from gate_data import model_labelled, open_store, trials
from gate_fit import Objective, gather
from scipy.optimize import approx_fprime

from memory_cli.gate.decision import decide
from memory_cli.gate.model import fitted_weights
from memory_cli.store.reading import current


def test_the_fit_has_the_gates_own_probabilities_and_their_true_gradient(tmp_path):
    trial = next(trials([next(model_labelled())]))
    trial = trial._replace(prompts=trial.prompts[:20])
    samples, theta = gather([trial], tmp_path, False), np.concatenate(fitted_weights(False))
    fitted = Objective(samples, theta)
    snapshot = current(open_store(tmp_path, trial))
    for number in set(samples.row_prompt):
        best = decide(snapshot, trial.prompts[number].prompt).scored[0]
        log_odds = fitted.log_odds[samples.row_prompt == number].max()
        assert sum(best.factors.values()) == pytest.approx(log_odds)

    def loss(theta):
        return Objective(samples, theta).loss_and_gradient(samples.importance)[0]

    gradient = fitted.loss_and_gradient(samples.importance)[1]
    assert gradient == pytest.approx(approx_fprime(theta, loss), abs=1e-3)
