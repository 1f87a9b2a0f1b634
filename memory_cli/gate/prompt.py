"""A prompt as the gate sees it: sentences of words, each weighed by how much it says."""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from memory_cli.gate.words import OURS, plain_weights, software_terms
from memory_cli.index.corpus import Corpus
from memory_cli.text.analysis import Word

_PROMPT_CHARS = 6000
_SENTENCE_END = r"(?<=[.?!;])\s+|[\n。？！]"
# How much more a shared word means in a sentence about this project, or in a prompt about software.
_OURS, _SOFTWARE = 1.8, 2.0
# The more sentences there are, the more words they share with an entry by chance.
_LENGTH_DOUBT = 0.45
# However long a paste is, the sentences before and after it count as this much of the prompt.
_ASKING_SHARE = 0.1
# The weight of a word that is in every entry, of a small number, and of an unseen Chinese pair.
_UBIQUITOUS, _SMALL_NUMBER, _UNKNOWN_PAIR = 0.15, 0.3, 0.35
# A word that the store has never seen hints at another subject. One that it has, less so.
_FAMILIAR = 0.15


class Span(NamedTuple):
    """A sentence of the prompt, or all of it."""

    weights: dict[str, float]
    total: float
    # The weight of its words that are neither in the store nor about software.
    foreign: float
    pairs: set[tuple[str, str]]
    trust: float

    def coverage(self, shared: float) -> float:
        """From 0 to 1, for an entry that has words of this much weight."""
        return shared / (shared + self.foreign + _FAMILIAR * (self.total - shared - self.foreign))


def shortened(prompt: str) -> str:
    """What is asked stands before or after a long paste, not in its middle."""
    half = _PROMPT_CHARS // 2
    return prompt if len(prompt) <= _PROMPT_CHARS else f"{prompt[:half]}\n{prompt[-half:]}"


class Prompt:
    def __init__(self, corpus: Corpus, text: str) -> None:
        self._corpus = corpus
        self._plain = plain_weights(corpus.analyzer)
        self._software = software_terms(corpus.analyzer)
        self._holders: dict[str, set[int]] = {}
        sentences = list(map(corpus.analyzer.words, re.split(_SENTENCE_END, text)))
        self.words = [word for sentence in sentences for word in sentence]
        whole = self._span(self.words)
        self._asked = list(whole.weights) if whole.weights.keys() - self._plain.keys() else []
        spans = [span for span in map(self._span, sentences) if span.total]
        trust = _SOFTWARE if any(word.terms[0] in self._software for word in self.words) else 1
        self.spans = []
        for span in spans:
            least = _ASKING_SHARE if span is spans[0] or span is spans[-1] else 0
            share = max(span.total / whole.total, least)
            self.spans.append(span._replace(trust=span.trust * trust * share**_LENGTH_DOUBT))
        if len(spans) > 1:
            # For a subject that is spread over several sentences.
            self.spans.append(whole._replace(trust=trust / len(spans) ** _LENGTH_DOUBT))

    def holders(self, term: str) -> set[int]:
        """The documents that have `term`."""
        if term not in self._holders:
            self._holders[term] = set(self._corpus.index.postings(term)[0])
        return self._holders[term]

    def terms_held_by(self, number: int) -> list[str]:
        return [term for term, holders in self._holders.items() if number in holders]

    def is_all_in(self, number: int) -> bool:
        """Whether the document has all that was asked, however many others have it too."""
        return bool(self._asked) and all(number in self.holders(term) for term in self._asked)

    def terms_in(self, text: str, *, parts: bool = False) -> list[str]:
        """The stems of any text that say something, in order."""
        words = self._corpus.analyzer.words(text)
        if parts:
            words += [part for word in words for part in word.parts]
        return self._terms(words)

    def _terms(self, words: list[Word]) -> list[str]:
        stems = (self._stem(word) for word in words if not word.is_stop)
        return [stem for stem in stems if self._plain.get(stem, 1)]

    def _stem(self, word: Word) -> str:
        """With several languages, the one of its stems that most documents have."""
        if len(word.terms) == 1:
            return word.terms[0]
        return max(word.terms, key=lambda term: (term in self._plain, len(self.holders(term))))

    def _span(self, words: list[Word]) -> Span:
        weights: dict[str, float] = {}
        for word in words:
            for term, share in self._shares(word):
                weights[term] = max(weights.get(term, 0.0), share * self._weight(term))
        foreign = (w for t, w in weights.items() if not self.holders(t) and t not in self._software)
        trust = _OURS if any(word.text in OURS for word in words) else 1
        pairs = set(pairwise(self._terms(words)))
        return Span(weights, sum(weights.values()), sum(foreign), pairs, trust)

    def _shares(self, word: Word) -> list[tuple[str, float]]:
        """A compound counts as about one word, whether it is found whole or by its parts."""
        whole = self._terms([word])
        if not word.parts or re.fullmatch(r"[a-z]+-[0-9]+", word.text):
            return [(term, 1.0) for term in whole]
        if len(word.text) == len(word.parts):
            # A pair of Chinese characters. One that the store lacks may straddle two words.
            return [(term, 1.0 if self.holders(term) else _UNKNOWN_PAIR) for term in whole]
        parts = self._terms(list(word.parts))
        if whole and self.holders(whole[0]):
            return [(whole[0], 1.0), *((term, 0.5 / len(parts)) for term in parts)]
        return [(term, len(parts) ** -0.5) for term in parts]

    def _weight(self, term: str) -> float:
        """1 for a word that is uncommon both in the language and in the store."""
        spread = math.log(len(self.holders(term)) or 1) / math.log(self._corpus.index.count + 50)
        plain = _SMALL_NUMBER if term.isdigit() and len(term) < 3 else self._plain.get(term, 1.0)
        return plain * (1 - (1 - _UBIQUITOUS) * spread)
