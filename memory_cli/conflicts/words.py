"""Text as a list of words, each with a key that its other spellings and its synonyms share."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from memory_cli.conflicts import grammar, lexicon, quantities

_TOKEN = re.compile(
    r"[\u3040-\u30ff\u3400-\u9fff]|[,:(=—]|\d{1,3}(?:,\d{3})+(?:\.\d+)?"
    r"|(?:~/|--?|[/#@$€£.])?\w+(?:(?:://|[-./:@+']|(?<=\d),(?=\d{3}\b))\w+)*[+#%]*"
)
_CONTRACTION = re.compile(r"(.+?)(n't|'s|'re|'m|'ve|'ll|'d)", re.IGNORECASE)
_SPELLED_OUT = {"ca": "can", "wo": "will", "n't": "not", "'re": "are", "'m": "am", "'ve": "have"}
_SPELLED_OUT |= {"'ll": "will", "'d": "would"}
_COMPOUND = re.compile(r"(?:[^\W\d_]{2,}|\d+|e)(?:-[^\W\d_]{2,})+")
MARKS = frozenset(",:(=—")
_FUNCTION_WORDS = frozenset({"'s", "without", "instead", "rather"}).union(
    *(grammar.DETERMINERS, grammar.PRONOUNS, grammar.AUXILIARIES, grammar.NEGATIONS, MARKS),
    *(grammar.PREPOSITIONS, grammar.CONDITIONS, grammar.EXPLANATIONS, grammar.JOINERS),
    *(grammar.ADVERBS, grammar.FILLERS),
)


@dataclass(eq=False, slots=True)
class Token:
    text: str
    # Empty for a function word.
    key: str = ""
    # "name" for a name or identifier, else a family of the lexicon or of quantities, if any.
    family: str = ""
    negates: bool = False
    # Its place in the sentence, which `statement` fills in.
    role: str = "rest"
    preposition: str = ""
    phrase: int = 0

    @property
    def form(self) -> str:
        return self.text.lower()

    @property
    def is_light(self) -> bool:
        return not self.family and self.key in lexicon.LIGHT

    @property
    def is_quantity(self) -> bool:
        return self.family in quantities.FAMILIES


def read_words(sentence: str) -> list[Token]:
    tokens = list(_tokens(sentence))
    forms = [_folded(token) for token in tokens]
    stems = list(map(grammar.base, forms))
    words: list[Token] = []
    at = 0
    while at < len(tokens):
        length = _known_length(stems[at : at + lexicon.LONGEST_PHRASE], forms[at])
        if (length < 2 and not (length and forms[at][0].isdigit())) and (
            quantity := quantities.read_quantity(forms[at : at + 6])
        ):
            family, value, length = quantity
            if forms[at] in ("a", "an") and any(word.is_quantity for word in words[-3:]):
                family = "period"  # 100 requests a minute
            word = Token(" ".join(tokens[at : at + length]), f"{family} {value}", family)
        elif length:
            meaning = lexicon.MEANINGS[tuple(stems[at : at + length])]
            word = Token(" ".join(tokens[at : at + length]), *meaning)
        else:
            word, length = _other_word(tokens[at], forms[at], stems[at], opens=not at), 1
        words.append(word)
        at += length
    for pair in pairwise(words):
        if {word.family for word in pair} == {"number", "month"}:
            next(word for word in pair if word.family == "number").family = "date"
    return words


def _tokens(sentence: str) -> Iterator[str]:
    plain = unicodedata.normalize("NFKC", sentence).replace("’", "'")
    for token in _TOKEN.findall(re.sub(r"\b([Cc]an)not\b", r"\1 not", plain)):
        if contraction := _CONTRACTION.fullmatch(token):
            first, second = (_SPELLED_OUT.get(part.lower(), part) for part in contraction.groups())
            is_verb = second == "'s" and first.lower() in grammar.PRONOUNS | {"that"}
            yield from (first, "is" if is_verb else second)
        elif _COMPOUND.fullmatch(token):
            yield from token.split("-")
        else:
            yield token


def _folded(token: str) -> str:
    decomposed = unicodedata.normalize("NFKD", token.casefold())
    return "".join(letter for letter in decomposed if not "\u0300" <= letter <= "\u036f")


def _known_length(stems: list[str], form: str) -> int:
    """How many of these words make the longest phrase of the lexicon."""
    shortest = 2 if form in _FUNCTION_WORDS else 1
    lengths = range(len(stems), shortest - 1, -1)
    return next((n for n in lengths if tuple(stems[:n]) in lexicon.MEANINGS), 0)


def _other_word(token: str, form: str, stem: str, *, opens: bool) -> Token:
    if token == "Go" and not opens:
        return Token(token, *lexicon.MEANINGS["golang",])
    if token == "May" and not opens:
        return Token(token, form, "month")
    if form in ("stopped", "quit"):
        return Token(token, "use", negates=True)
    is_label = token.isupper() and (token in ("US", "IT") or (token == "A" and not opens))
    if form in _FUNCTION_WORDS and not is_label:
        return Token(token, negates=form in grammar.NEGATIONS)
    if not form.isalpha():
        return Token(token, re.sub(r"(?<=\d)s$", "", form), "name")
    capitals = token[1:] if opens else token
    is_name = capitals != capitals.lower() and stem not in lexicon.LIGHT
    return Token(token, stem, "name" if is_name else "")
