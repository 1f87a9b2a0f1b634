"""A prompt as the gate reads it: its terms, with how and where each was typed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

from memory_cli.gate.common_words import (
    foreign_stop_words,
    frequency_rank,
    is_common,
    is_elided,
    is_inflection,
    is_pair,
)
from memory_cli.index.corpus import Corpus
from memory_cli.text.analysis import Word

_PROMPT_CHARS, _PASTE_CHARS = 6000, 1000
# For a word that the English dictionary cannot rank: that of an ordinary noun.
_MIDDLE_RANK = 0.25
# So few words often do not show their language.
_FEW_WORDS = 5
_SENTENCE_END = r"(?<=[.?!;])\s+|[\n。？！]"
# Inside a sentence: a word with a capital or a digit, an identifier, a path or code.
_NAMES = r"(?<=[^.!?:\s] )(?=\S{0,40}?(?:[A-Z0-9_`]|\w[./]\w))\S+"


@dataclass(repr=False, eq=False)
class Term:
    """A word of the prompt, with all its forms."""

    stem: str
    # As it was first typed, and how many terms came before that.
    word: Word
    place: int
    is_common: bool
    is_name: bool
    rank: float
    # It is only ever inside an identifier or a path.
    is_part: bool = True
    forms: set[str] = field(default_factory=set)


def cut_middle(prompt: str) -> str:
    """What is asked stands before or after a long paste, not in its middle."""
    half = _PROMPT_CHARS // 2
    return prompt if len(prompt) <= _PROMPT_CHARS else f"{prompt[:half]}\n{prompt[-half:]}"


def questions_around_paste(prompt: str) -> list[str]:
    """These are weighed alone too, since the paste's many words would drown them."""
    lines = prompt.splitlines()
    ends = (lines[0], lines[-1]) if len(prompt) > _PASTE_CHARS and len(lines) > 1 else ()
    return [line for line in ends if line.rstrip().endswith(("?", "？"))]


def _stop_words_of_matches(corpus: Corpus, words: list[Word]) -> frozenset[str]:
    """A prompt that is too short to tell is taken to be in the language of an entry it matches."""
    if len(words) > _FEW_WORDS:
        return frozenset()
    holders = (corpus.index.postings(word.terms[0])[0] for word in words if not word.is_stop)
    fewest = min(filter(None, holders), key=len, default=None)
    if not fewest:
        return frozenset()
    entry = corpus.entry_at(min(fewest, key=corpus.index.by_number("path").__getitem__))
    return foreign_stop_words(corpus.analyzer.words(entry.content[:_PASTE_CHARS]))


class Prompt:
    def __init__(self, corpus: Corpus, text: str) -> None:
        self._index, analyzer = corpus.index, corpus.analyzer
        self.text = text
        sentences = list(map(analyzer.words, re.split(_SENTENCE_END, text)))
        self.words = [word for sentence in sentences for word in sentence]
        self._stop_words = foreign_stop_words(self.words) or _stop_words_of_matches(
            corpus, self.words
        )
        names = {word.text for word in analyzer.words(" ".join(re.findall(_NAMES, text)))}
        self._analyzer = analyzer
        self.terms: dict[str, Term] = {}
        self.sentences: list[set[str]] = []
        in_order: list[str] = []
        for sentence in sentences:
            self.sentences.append(set())
            for whole in self._content_words(sentence):
                for word in (whole, *self._parts(whole)):
                    stem = self._stem(word)
                    if stem not in self.terms:
                        self.terms[stem] = self._term(
                            stem, word, len(in_order), whole.text in names
                        )
                    term = self.terms[stem]
                    term.is_part &= word is not whole
                    term.forms.add(word.text)
                    self.sentences[-1].add(stem)
                in_order.append(whole.terms[0])
        self.pairs = set(pairwise(in_order))

    def _term(self, stem: str, word: Word, place: int, is_name: bool) -> Term:
        is_small_number = stem.isdigit() and len(stem) < 3
        is_foreign = not word.text.isascii() or (self._stop_words and not word.parts)
        rank = _MIDDLE_RANK if is_foreign or is_small_number else frequency_rank(word.text, stem)
        return Term(
            stem, word, place, is_common(self._analyzer, stem) or is_small_number, is_name, rank
        )

    def _content_words(self, words: list[Word]) -> Iterator[Word]:
        if self._stop_words:
            words = [each for word in words for each in (word.parts if is_elided(word) else [word])]
        for place, word in enumerate(words):
            if self._is_stop(word):
                continue
            if is_pair(word) and not self._is_held(word):
                # Beside a pair that is known to be a word, it straddles two words.
                around = filter(is_pair, words[max(place - 1, 0) : place + 2])
                if any(self._is_stop(each) or self._is_held(each) for each in around):
                    continue
            yield word

    def _is_stop(self, word: Word) -> bool:
        if is_pair(word) and self._stop_words.issuperset(word.text):
            return True
        return word.is_stop or word.text in self._stop_words or is_inflection(word)

    def _is_held(self, word: Word) -> bool:
        return bool(self._index.postings(word.terms[0])[0])

    def _parts(self, word: Word) -> list[Word]:
        """OPS-43 is not about every other OPS ticket, nor a pair about either character."""
        if not word.parts or word.is_numbered or is_pair(word):
            return []
        return [part for part in word.parts if not part.is_stop]

    def _stem(self, word: Word) -> str:
        """With several languages, the one of its stems that most documents have."""
        if len(word.terms) == 1:
            return word.terms[0]
        return max(word.terms, key=lambda stem: len(self._index.postings(stem)[0]))
