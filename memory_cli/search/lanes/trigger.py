"""Entries whose trigger phrase is in the query."""

from memory_cli.index.corpus import Corpus
from memory_cli.text.analysis import Word, taken_apart


class TriggerLane:
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._any = bool(corpus.index.having("triggers"))

    def fired(self, words: list[Word]) -> set[int]:
        if not self._any:
            return set()
        corpus = self._corpus
        # "force push" is in "force-push" too, and "db.py" in "src/db.py".
        pieces = taken_apart(words)
        whole, apart = _spelled(words), _spelled(pieces)
        starts = {word.terms[0] for word in (*words, *pieces)}
        return {
            number
            for start in starts
            for number in corpus.index.having(f"trigger:{start}")
            for phrase in map(corpus.analyzer.words, corpus.entry_at(number).triggers)
            if phrase and (_spelled(phrase) in whole or _spelled(taken_apart(phrase)) in apart)
        }


def _spelled(words: list[Word]) -> str:
    return f" {' '.join(word.terms[0] for word in words)} "
