"""Turn text into terms, the same way for entries and for queries."""

import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from functools import cache, lru_cache
from itertools import pairwise
from typing import NamedTuple

from whoosh.lang.stopwords import stoplists

from memory_cli.text.irregular_forms import BASE_FORMS
from memory_cli.text.stemming import stem_all

# Scripts that leave no space between words, or glue endings on: indexed by pairs of characters.
UNSPACED = (
    "\u0e00-\u0eff\u3005\u3040-\u30fa\u30fc-\u30ff\u3400-\u9fff\uac00-\ud7af\U00020000-\U0003ffff"
)
_EMOJI = "\u2600-\u27bf\u2b00-\u2bff\U0001f000-\U0001faff"
# `\w` leaves out the vowel signs of Indic scripts.
_LETTER = "(?:[^\\W_]|[\u0900-\u0963\u0970-\u0dff])"
# The dot of .NET belongs to its word, as do the signs of C++ and the comma of 10,000.
_CHUNK = (
    r"(?:\.(?<![^\s(`\"'/]\.)(?=[A-Za-z]))?{letter}+(?:\+\+|#(?!\w))?"
    r"(?:(?:[-./'@]|_+|::|(?<=[0-9]),(?=[0-9]{{3}}(?!\w))){letter}+(?:\+\+|#(?!\w))?)*"
)
_ASCII_CHUNKS = re.compile(_CHUNK.format(letter="[A-Za-z0-9]"))
_PIECE = (
    r"[0-9]+(?:\.[0-9]+)+|[A-Z]{2,}s(?![a-z])|[A-Z]+(?=[A-Z][a-z])"
    r"|[A-Z]?[^-./'@_:,A-Z]+|[A-Z]+[^-./'@_:,A-Z]*"
)
# So that getUserById, get_user_by_id and get-user-by-id are one term, as are U.S.A. and USA.
_JOINERS = r"(?<![0-9])[-_]+|[-_]+(?![0-9])|[',]|(?<=\b[A-Z])\.(?=[A-Z]\b)"
_TICKET_INSIDE = r"(?<![A-Za-z0-9])[A-Za-z]+-[0-9]+(?![.0-9A-Za-z])"
# Accents on Latin and Greek, the vowel signs that Hebrew and Arabic mostly leave out, and what is
# invisible. In other scripts a mark makes another letter.
_MARKS = (
    "(?<=[A-Za-z\u0391-\u03c9])[\u0300-\u036f]+"
    "|[\u0591-\u05bd\u05c1\u05c2\u0640\u064b-\u065f\u0670\u00ad\u200b-\u200d\ufe0f]"
)
_LETTER_FOLDS = str.maketrans("øØłŁđĐıёЁ", "oOlLdDiеЕ") | str.maketrans(
    {"œ": "oe", "Œ": "Oe", "æ": "ae", "Æ": "Ae"}
)
_CONTRACTION = r"(?i)(?:n't|'(?:s|d|m|ll|re|ve))$"
_LONGEST_TERM = 64
_STOP_MARK = "~"
_MORE_ENGLISH_STOP_WORDS = ("ca", "cannot", "could", "might", "shall", "us", "wo", "would")


class Word(NamedTuple):
    """A word as typed. `getUserById` or `src/db.py` also has the words inside it as `parts`."""

    text: str
    # Its stem in each language.
    terms: tuple[str, ...]
    parts: tuple["Word", ...] = ()
    is_stop: bool = False
    # A stop word in capitals, which may be a name: US, IT, CAN.
    is_acronym: bool = False

    @property
    def is_numbered(self) -> bool:
        """Like OPS-42, CVE-2024-3094 or 2026-03-01: with another number it is another thing."""
        return bool(re.fullmatch(r"(?:[a-z][a-z0-9]*|[0-9]{4})(?:[-_][0-9]+)+", self.text))


def split_compounds(words: Sequence[Word]) -> list[Word]:
    """The words, with each compound replaced by its parts."""
    return [part for word in words for part in word.parts or (word,)]


def fold(text: str) -> str:
    """Without case, accents, or the differences between Unicode forms."""
    return _strip_accents(text).casefold()


def fold_line(text: str) -> str:
    """`fold`, on one line and with single spaces."""
    return " ".join(fold(text).split())


def _strip_accents(text: str) -> str:
    if text.isascii():
        return text
    text = unicodedata.normalize("NFKD", re.sub("[’ʼ]", "'", text.replace("\u2011", "-")))
    return unicodedata.normalize("NFC", re.sub(_MARKS, "", text)).translate(_LETTER_FOLDS)


class Analyzer:
    def __init__(self, languages: Sequence[str]) -> None:
        self._languages = languages
        self._stop_words = {fold(word) for code in languages for word in stoplists.get(code, ())}
        if "en" in languages:
            self._stop_words.update(_MORE_ENGLISH_STOP_WORDS)
            # The list has it as half of "don't", which is read whole here.
            self._stop_words.discard("don")
        self._base_forms = BASE_FORMS if "en" in languages else {}
        self._word = lru_cache(maxsize=200_000)(self._analyse)

    def words(self, text: str) -> list[Word]:
        if text.isascii():
            return list(map(self._word, _ASCII_CHUNKS.findall(text)))
        return list(self._words_of_any_script(_strip_accents(text)))

    def stems(self, folded: str) -> tuple[str, ...]:
        if not folded.isalpha() and folded.isascii():
            return (folded,)
        # In another language the same letters may be a word of their own, so that stem stays too.
        base = self._base_forms.get(folded, folded)
        forms = [base, folded] if len(self._languages) > 1 else [base]
        stems = (stem_all(code, [form])[0] for form in forms for code in self._languages)
        return tuple(dict.fromkeys(stems)) or (folded,)

    def all_stems(self, folded: Collection[str]) -> set[str]:
        """The regular stems of many words at once."""
        stems = {stem for code in self._languages for stem in stem_all(code, folded)}
        return stems or set(folded)

    def _words_of_any_script(self, text: str) -> Iterator[Word]:
        for place, run in enumerate(re.split(f"([{UNSPACED}]+|[{_EMOJI}])", text)):
            if place % 2 == 0:
                yield from map(self._word, re.findall(_CHUNK.format(letter=_LETTER), run))
            elif len(run) == 1:
                yield Word(run, (run,))
            else:
                for pair in map("".join, pairwise(run)):
                    yield Word(pair, (pair,), tuple(Word(single, (single,)) for single in pair))

    def _analyse(self, chunk: str) -> Word:
        if "'" in chunk:
            chunk = re.sub(_CONTRACTION, "", chunk) or chunk
        if chunk.isalpha() and (chunk.islower() or chunk.istitle() or chunk.isupper()):
            return self.simple_word(chunk)
        segments = chunk.split("/")
        if len(segments) > 1:
            inner = [self._word(segment) for segment in segments]
            parts = [part for word in inner for part in (word._replace(parts=()), *word.parts)]
        else:
            parts = [self.simple_word(piece) for piece in _pieces(chunk) if piece != chunk]
            tickets = re.findall(_TICKET_INSIDE, chunk) if "-" in chunk else ()
            parts += [self.simple_word(each.replace("-", "")) for each in tickets if each != chunk]
        whole = self.simple_word(re.sub(_JOINERS, "", chunk))
        return Word(chunk.casefold(), whole.terms, tuple(parts), whole.is_stop and not parts)

    def simple_word(self, text: str) -> Word:
        """The word, not looked into for parts."""
        folded = text.casefold()[:_LONGEST_TERM]
        if folded in self._stop_words:
            return Word(folded, (_STOP_MARK + folded,), (), True, len(text) > 1 and text.isupper())
        return Word(folded, self.stems(folded))


def _pieces(chunk: str) -> Iterator[str]:
    # Set a version apart from what it is glued to, as in python3.11 or v2.0.
    for segment in re.split(r"(?<![0-9])([0-9]+(?:\.[0-9]+)+)", chunk):
        for piece in re.findall(_PIECE, segment):
            yield piece
            if piece.count(".") == 2:
                yield ".".join(piece.split(".")[:2])


@cache
def analyzer_for(languages: tuple[str, ...]) -> Analyzer:
    return Analyzer(languages)
