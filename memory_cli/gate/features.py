"""What the model is told of a prompt and of the entries that might bear on it.

The numbers here only bring each feature near the range of -1 to 1. The weights are fitted.
"""

from collections.abc import Collection
from math import log, log1p
from typing import NamedTuple

from memory_cli.gate.common_words import is_pair
from memory_cli.gate.prompt import Prompt, Term
from memory_cli.gate.wording import Wording, wording_of
from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import CONTENT_WEIGHT
from memory_cli.store.snapshot import Snapshot


class WordFeatures(NamedTuple):
    """Of a word of the prompt. They give its weight: how much it says."""

    base: float
    # How rare it is in English, and whether the dictionary lacks it.
    rare: float
    jargon: float
    length: float
    name: float
    part: float
    # The first word is often the verb of an order, which says little of the subject.
    first: float
    late: float
    # How many documents have it, and whether it is an uncommon word that only one has.
    holders: float
    unique: float
    # How much commoner in the store than in English. A project's own words are in any prompt.
    overused: float
    # The share of those that repeat it, or have it in a heading or a tag.
    topical: float
    # For a word that the store lacks, the store's size: what a large one lacks is often a typo.
    unknown: float


class MatchFeatures(NamedTuple):
    """Of that word in an entry. They multiply its weight, to give its evidence."""

    base: float
    in_text: float
    in_heading: float
    in_outer_heading: float
    # One word of a long heading says less. Where there is none, the text takes its place.
    heading_length: float
    no_heading: float
    # Not only the same stem: "stacked" is seldom about the "stack".
    same_form: float
    # Beside the same word as in the prompt.
    phrase: float
    late: float
    entry_length: float


class EntryFeatures(NamedTuple):
    """They add to the log-odds as they are."""

    base: float
    # Its share of the sentence that it covers best, and the rarity of the rarest word it shares.
    sentence: float
    rarest_word: float
    store_size: float
    # With the model: how close to the prompt it is, and the store's mean and best.
    meaning: float = 0.0
    store_meaning: float = 0.0
    best_meaning: float = 0.0
    # How much closer than any other, and how close if it shares no word.
    meaning_lead: float = 0.0
    paraphrase: float = 0.0
    # How close it is to its nearest neighbours. Such an entry is close to many prompts as well.
    hubness: float = 0.0


class Candidate(NamedTuple):
    document: int
    entry_id: str
    # By the word's place among the prompt's terms.
    matches: dict[int, MatchFeatures]
    features: EntryFeatures


class Pool:
    """The documents that are weighed against each other, and where a prompt's terms are in them."""

    def __init__(self, corpus: Corpus, prompt: Prompt, left_out: Collection[int]) -> None:
        self._corpus, self._prompt = corpus, prompt
        self._size = corpus.index.count - len(left_out)
        self._log_size = log((self._size + 20) / 200) / 2
        self._postings = {
            stem: dict(zip(*corpus.index.postings(stem), strict=True)) for stem in prompt.terms
        }
        for held in self._postings.values() if left_out else ():
            for number in [number for number in held if number in left_out]:
                del held[number]
        self._rough = {stem: self._rough_weight(term) for stem, term in prompt.terms.items()}
        self._sentences = [(each, self._rough_sum(each) + 0.5) for each in prompt.sentences if each]

    def rough_scores(self) -> dict[int, float]:
        """A form of BM25, which needs the index alone. Priority breaks a tie."""
        lengths, priorities = map(self._corpus.index.column, ("length", "priority"))
        scores: dict[int, float] = {}
        for stem, held in self._postings.items():
            weight = self._rough[stem]
            for number, tf in held.items():
                score = weight * tf / (tf + CONTENT_WEIGHT + lengths[number] / 16)
                scores[number] = scores.get(number, 0.0) + score
        return {number: score + priorities[number] * 1e-9 for number, score in scores.items()}

    def word_features(self) -> list[WordFeatures]:
        return list(map(self._word_features, self._prompt.terms.values()))

    def candidate(self, number: int) -> Candidate:
        text = self._wording_of(number)
        length = log(text.size / 150 + 0.1)
        in_phrase = {stem for pair in self._prompt.pairs & text.pairs for stem in pair}
        shared = {stem for stem, held in self._postings.items() if number in held}
        # An everyday word is not about every identifier that has it: "push" and `push_common.go`.
        terms, buried = self._prompt.terms, (shared & text.only_in_code) - in_phrase
        shared -= {stem for stem in buried if terms[stem].rank < 1 and not terms[stem].is_part}
        matches = {
            place: MatchFeatures(
                base=1,
                in_text=stem in text.places,
                in_heading=stem in text.heading,
                in_outer_heading=stem in text.outer_headings,
                heading_length=log1p(len(text.heading)) * (stem in text.heading),
                no_heading=not text.heading,
                same_form=not term.forms.isdisjoint(text.forms),
                phrase=stem in in_phrase,
                late=log1p(text.places.get(stem, 0)) / 2,
                entry_length=length,
            )
            for place, (stem, term) in enumerate(terms.items())
            if stem in shared
        }
        covered = (self._rough_sum(shared & stems) / total for stems, total in self._sentences)
        features = EntryFeatures(
            base=1,
            sentence=max(covered, default=0),
            rarest_word=max(map(self._rough.__getitem__, shared), default=0),
            store_size=self._log_size,
        )
        return Candidate(number, self._corpus.entry_at(number).id, matches, features)

    def _word_features(self, term: Term) -> WordFeatures:
        held, word = self._postings[term.stem], term.word
        letters = len(word.text.encode()) if is_pair(word) else len(word.text)
        # An id is made of an entry's first words, so a word that is in both is not repeated.
        stressed = sum(tf > CONTENT_WEIGHT + 1 for tf in held.values())
        share = max(len(held) - 1, 0) / (self._size + 20)
        return WordFeatures(
            base=1,
            rare=log(term.rank) / 3,
            jargon=term.rank == 1,
            length=log(min(letters, 14) / 5),
            name=term.is_name,
            part=term.is_part,
            first=term.place == 0,
            late=log1p(term.place) / 3,
            holders=log(len(held) or 1) / 2,
            unique=len(held) == 1 and not term.is_common,
            overused=log1p(300 * share * term.rank) / 3,
            topical=stressed / (len(held) + 2),
            unknown=0 if held else self._log_size,
        )

    def _wording_of(self, number: int) -> Wording:
        known = self._corpus.snapshot.memoize(_wordings)
        if number not in known:
            known[number] = wording_of(self._corpus, number)
        return known[number]

    def _rough_weight(self, term: Term) -> float:
        """From 0 to 1, by inverse document frequency. For choices that come before the model."""
        size = self._size + 30
        idf = log(size / (len(self._postings[term.stem]) or 1)) / log(size)
        return idf / (3 if term.is_common else 1) / (2 if term.is_part else 1)

    def _rough_sum(self, stems: set[str]) -> float:
        # Sorted, so that rounding is the same in every process.
        return sum(sorted(map(self._rough.__getitem__, stems)))


def _wordings(_: Snapshot) -> dict[int, Wording]:
    return {}
