"""From features to the probability that an entry is useful. `benchmarks/gate_fit.py` fits it.

A logistic regression with two log-linear sums inside it: the weight of the prompt's words, and the
evidence of those that an entry shares.
"""

import json
import os
from functools import cache
from math import exp, fsum, log
from operator import mul
from typing import NamedTuple

from memory_cli.gate.features import Candidate, EntryFeatures, MatchFeatures, WordFeatures

WEIGHTS_FILE = os.path.join(os.path.dirname(__file__), "weights.json")
# Rivals add up as a norm of this order, which is close to their maximum and has a gradient.
RIVAL_NORM = 4


class Totals(NamedTuple):
    """What the sums give for one entry."""

    # The logarithm of the evidence of the words that it shares.
    evidence: float
    # Their share of the prompt's weight.
    coverage: float
    # The logarithm of the prompt's weight, and of the evidence for other entries.
    prompt_length: float
    rivals: float


class Weights(NamedTuple):
    word: WordFeatures
    match: MatchFeatures
    totals: Totals
    entry: EntryFeatures


@cache
def fitted_weights(with_meaning: bool) -> Weights:
    with open(WEIGHTS_FILE, "rb") as file:
        saved = json.load(file)["with_meaning" if with_meaning else "words"]
    return Weights(
        WordFeatures(**saved["word"]),
        MatchFeatures(**saved["match"]),
        Totals(**saved["totals"]),
        EntryFeatures(**saved["entry"]),
    )


class Estimator:
    """The model, for one prompt and the candidates that compete for it."""

    def __init__(
        self, weights: Weights, words: list[WordFeatures], shortlist: list[Candidate]
    ) -> None:
        self._weights = weights
        self._words = [exp(_dot(word, weights.word)) for word in words]
        self._prompt = 1 + fsum(self._words)
        self._rivals = [
            (each.entry_id, (1 + fsum(self.evidence(each).values())) ** RIVAL_NORM)
            for each in shortlist
        ]

    def evidence(self, candidate: Candidate) -> dict[int, float]:
        """By the word's place in the prompt's features."""
        return {
            place: self._words[place] * exp(_dot(match, self._weights.match))
            for place, match in candidate.matches.items()
        }

    def factors(self, candidate: Candidate) -> dict[str, float]:
        """The terms of the log-odds, by name."""
        rivals = 1 + fsum(power for id_, power in self._rivals if id_ != candidate.entry_id)
        totals = Totals(
            evidence=log(1 + fsum(self.evidence(candidate).values())),
            coverage=fsum(self._words[place] for place in candidate.matches) / self._prompt,
            prompt_length=log(self._prompt),
            rivals=log(rivals) / RIVAL_NORM,
        )
        names = Totals._fields + EntryFeatures._fields
        products = map(mul, totals + candidate.features, self._weights.totals + self._weights.entry)
        return {name: product for name, product in zip(names, products, strict=True) if product}


def _dot(features: tuple[float, ...], weights: tuple[float, ...]) -> float:
    return fsum(map(mul, features, weights))
