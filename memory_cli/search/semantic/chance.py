"""How close a model puts texts that have nothing to do with each other.

Each model has its own scale: a cosine of 0.7 is a paraphrase to one, and chance to another. So the
scale is measured, on a fixed cohort of unrelated texts, as in score normalisation for speaker
verification (Auckenthaler, Carey and Lloyd-Thomas, 2000).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from memory_cli.search.semantic.vectors import Vectors

# No two of these, in either list, share a topic.
QUERIES = (
    "how long to boil an egg",
    "Who won the football final?",
    "mortgage interest",
    "Why does my knee hurt after running?",
    "cheap flights",
    "When was the pyramid built?",
    "reset a forgotten password",
    "What should I plant in a shady garden?",
    "violin lessons",
    "Can my landlord keep the deposit?",
    "distance to the moon",
    "Fix the typo in the heading, and tell me when that is done.",
    "wedding speech",
    "Is it going to snow this weekend?",
    "chess openings",
    "I need a name for my bakery. Do you have any ideas?",
)
TEXTS = (
    "The library closes at six on Fridays.",
    "Whales feed on krill in cold water.",
    "Never mix bleach with ammonia.",
    "She was elected mayor by a narrow margin.",
    "The compiler warns about unused variables.",
    "I prefer wool socks to cotton ones.",
    "Invoices are numbered in the order in which they are sent.",
    "The second act of the play takes place in a prison.",
    "Check the oil before you start the tractor.",
    "Every prime number above two is odd.",
    "Our daughter has lost her first tooth.",
    "Copper is mined in open pits, then crushed and smelted.",
    "French nouns have one of two genders.",
    "The lens needs a wide aperture for portraits in dim light.",
    "Monks meditate in silence before dawn.",
    "Parcels that nobody collects go back to the sender after ten days.",
)


class Spread(NamedTuple):
    """The mean and the standard deviation of some cosines."""

    mean: float
    deviation: float

    @classmethod
    def of(cls, cosines: NDArray[np.float32]) -> "Spread":
        # Sorted, so that rounding does not depend on the order of an index.
        ordered = np.sort(cosines, axis=None).astype(np.float64)
        return cls(float(ordered.mean()), float(ordered.std()))

    def above(self, deviations: float) -> float:
        """The cosine that has this z-score."""
        return self.mean + deviations * self.deviation

    def pool_with(self, other: "Spread", share: float) -> "Spread":
        """The spread of a mixture, of which `other` is this share."""
        mean = (1 - share) * self.mean + share * other.mean
        ours, theirs = (s.deviation**2 + (s.mean - mean) ** 2 for s in (self, other))
        return Spread(mean, ((1 - share) * ours + share * theirs) ** 0.5)


class Cohort:
    """One model's vectors of `QUERIES` and `TEXTS`.

    Some texts are close to everything, the more so the more a model's vectors share one direction.
    That bias is taken off their cosines.
    """

    def __init__(self, rows: NDArray[np.int8]) -> None:
        self._queries, self._texts = Vectors(rows[: len(QUERIES)]), Vectors(rows[len(QUERIES) :])
        cosines = self._texts.cosines(self._queries)
        self._mean = float(cosines.mean())
        biases = np.add.outer(self.text_bias(self._texts), self.query_bias(self._queries))
        self.spread = Spread.of(cosines - biases)

    def text_bias(self, texts: Vectors) -> NDArray[np.float32]:
        return self._bias(texts.cosines(self._queries))

    def query_bias(self, queries: Vectors) -> NDArray[np.float32]:
        return self._bias(queries.cosines(self._texts))

    def _bias(self, cosines: NDArray[np.float32]) -> NDArray[np.float32]:
        bias: NDArray[np.float32] = (cosines.mean(axis=1) - self._mean) * self._mean
        return bias
