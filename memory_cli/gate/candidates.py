"""Choose the documents that are worth weighing for a prompt, and gather their features."""

from collections.abc import Callable, Collection
from itertools import islice

from memory_cli.gate.features import Candidate, Pool, WordFeatures
from memory_cli.gate.prompt import Prompt
from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes import Scores, best

# How many are taken for their words, and how many more for their meaning.
_BY_WORDS, _BY_MEANING = 12, 6


class Candidates:
    def __init__(self, corpus: Corpus, prompt: Prompt, left_out: Collection[int] = ()) -> None:
        self._pool = Pool(corpus, prompt, left_out)
        self._paths = corpus.index.column("path")
        self._rankings = [(self._pool.rough_scores(), _BY_WORDS)]
        self._closeness = None
        if corpus.snapshot.config["search.semantic"]:
            from memory_cli.gate.meaning import Closeness

            self._closeness = Closeness.of(corpus.snapshot, prompt, left_out)
        if self._closeness:
            self._rankings.append((self._closeness.by_document, _BY_MEANING))
        self._known: dict[int, Candidate] = {}

    @property
    def has_meaning(self) -> bool:
        return self._closeness is not None

    def best(self, is_wanted: Callable[[int], bool] = lambda number: True) -> list[int]:
        found = (self._first(scores, count, is_wanted) for scores, count in self._rankings)
        return list(dict.fromkeys(number for numbers in found for number in numbers))

    def features(self) -> tuple[list[WordFeatures], list[Candidate]]:
        """Of the prompt's words, and of the best documents, wanted or not."""
        return self._pool.word_features(), list(map(self.candidate, self.best()))

    def candidate(self, number: int) -> Candidate:
        if number not in self._known:
            found = self._pool.candidate(number)
            self._known[number] = self._closeness.added_to(found) if self._closeness else found
        return self._known[number]

    def _first(self, scores: Scores, count: int, is_wanted: Callable[[int], bool]) -> list[int]:
        depth = count
        while True:
            found = list(islice(filter(is_wanted, best(scores, depth, self._paths)), count))
            if len(found) == count or depth >= len(scores):
                return found
            depth *= 8
