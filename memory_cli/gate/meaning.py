"""How close in meaning each document is to a prompt. Imported only when there is a model."""

from collections.abc import Callable, Collection
from heapq import nlargest
from math import fsum

from memory_cli.gate.features import Candidate
from memory_cli.gate.prompt import Prompt
from memory_cli.search import semantic
from memory_cli.search.ranking import Ranker
from memory_cli.store.snapshot import Snapshot

# A few entries have no mean to speak of, so unrelated text counts as this many more.
_CHANCE_ENTRIES = 10
# As in cross-domain similarity local scaling (Conneau et al., 2018).
_NEIGHBOURS = 10


class Closeness:
    """Cosines, in tens of standard deviations above chance, which mean the same for any model."""

    def __init__(self, by_document: dict[int, float], hubness: Callable[[int], float]) -> None:
        self.by_document, self._hubness = by_document, hubness
        self._mean = fsum(by_document.values()) / (len(by_document) + _CHANCE_ENTRIES)
        self._best, self._second = nlargest(2, [*by_document.values(), self._mean])

    @staticmethod
    def of(snapshot: Snapshot, prompt: Prompt, left_out: Collection[int]) -> "Closeness | None":
        """None without a model, or if it can read no word of the prompt."""
        embedder, ranker = semantic.embedder(snapshot), Ranker.of(snapshot)
        lane, index = ranker.fusion.semantic, ranker.corpus.index
        # To a model OPS-43 means much the same as OPS-42.
        words = [term.word.text for term in prompt.terms.values() if term.word.text.isalpha()]
        if not (embedder and lane and any(map(embedder.model.can_read, words))):
            return None
        mean, deviation = embedder.model.chance

        def scale(cosine: float) -> float:
            return (cosine - mean) / deviation / 10

        def hubness(number: int) -> float:
            return fsum(map(scale, lane.neighbours(number, _NEIGHBOURS, left_out))) / _NEIGHBOURS

        found = {
            number: scale(cosine)
            for number, cosine in lane.cosines(prompt.text, index.size).items()
            if number not in left_out
        }
        return Closeness(found, hubness) if found else None

    def added_to(self, candidate: Candidate) -> Candidate:
        own = self.by_document.get(candidate.document, self._mean)
        features = candidate.features._replace(
            meaning=own,
            store_meaning=self._mean,
            best_meaning=self._best,
            meaning_lead=max(own - self._second, 0),
            paraphrase=0 if candidate.matches else own,
            hubness=self._hubness(candidate.document),
        )
        return candidate._replace(features=features)
