"""Entries whose trigger phrase is in the query."""

from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes import Fused, Lane, Query, Scores
from memory_cli.text.analysis import Word, split_compounds


class TriggerLane(Lane):
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._has_triggers = bool(corpus.index.with_facet("triggers"))

    def scores(self, query: Query, fused: Fused) -> Scores:
        return dict.fromkeys(self.matches(query.words), 1.0)

    def matches(self, words: list[Word]) -> set[int]:
        if not self._has_triggers:
            return set()
        corpus = self._corpus
        # "force push" is in "force-push" too, and "db.py" in "src/db.py".
        pieces = split_compounds(words)
        whole, apart = _join_terms(words), _join_terms(pieces)
        starts = {word.terms[0] for word in (*words, *pieces)}
        return {
            number
            for start in starts
            for number in corpus.index.with_facet(f"trigger:{start}")
            for phrase in map(corpus.analyzer.words, corpus.entry_at(number).triggers)
            if phrase
            and (_join_terms(phrase) in whole or _join_terms(split_compounds(phrase)) in apart)
        }


def _join_terms(words: list[Word]) -> str:
    return f" {' '.join(word.terms[0] for word in words)} "
