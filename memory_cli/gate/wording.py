"""How a document has its terms: their places, forms and neighbours, which the index lacks."""

from itertools import pairwise
from typing import NamedTuple

from memory_cli.gate.common_words import is_elided, is_pair
from memory_cli.index.corpus import Corpus
from memory_cli.text.analysis import Word


class Wording(NamedTuple):
    # By stem: how many words of the text come before it.
    places: dict[str, int]
    # The stems of its subject, heading, title and tags, and of the headings above that.
    heading: set[str]
    outer_headings: set[str]
    # Stems that it has only inside identifiers and paths.
    only_in_code: set[str]
    forms: set[str]
    pairs: set[tuple[str, str]]
    # Of its text, in bytes.
    size: int


def wording_of(corpus: Corpus, number: int) -> Wording:
    def words(text: str) -> list[Word]:
        return [word for word in corpus.analyzer.words(text) if not word.is_stop]

    entry = corpus.entry_at(number)
    section = entry.sections[number - corpus.first_document(number)] if entry.sections else None
    # An imported subject is the trail of headings above the line.
    *trail, subject = entry.subject.split(" > ")
    labels = [subject, entry.title, section["heading"] if section else ""]
    text = section["text"] if section else entry.content
    body = words(text)
    heading = words(" ".join([*labels, *entry.tags, *entry.keywords, *entry.aliases]))
    outer = words(" ".join(trail))
    places = _places(body)
    plain = [each for word in body + heading for each in (word, *_plain_parts(word))]
    return Wording(
        places=places,
        only_in_code=set(places).difference(*(word.terms for word in plain)),
        heading=set(_places(heading)),
        outer_headings=set(_places(outer)),
        forms={each.text for word in body + heading + outer for each in (word, *word.parts)},
        pairs={*pairwise(_split_stems(body)), *pairwise(_split_stems(heading))},
        size=len(text.encode(errors="replace")),
    )


def _plain_parts(word: Word) -> tuple[Word, ...]:
    """Those of "force-push", `settings.py` or a Chinese pair, and not those of `forcePush`."""
    is_plain = word.text.split("-") == [part.text for part in word.parts]
    is_plain |= word.text.split(".", 1) == [part.text for part in word.parts]
    return word.parts if is_plain or is_pair(word) or is_elided(word) else ()


def _places(words: list[Word]) -> dict[str, int]:
    return {
        stem: place
        for place, word in reversed(list(enumerate(words)))
        for each in (word, *word.parts)
        for stem in each.terms
    }


def _split_stems(words: list[Word]) -> list[str]:
    """So that "shadow branch" is a phrase of `shadow_branch` too."""
    pieces = (word.parts if word.parts and not is_pair(word) else (word,) for word in words)
    return [each.terms[0] for parts in pieces for each in parts if not each.is_stop]
