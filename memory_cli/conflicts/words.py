"""Text as a list of words, each with a key that its other spellings and its synonyms share."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from sys import intern
from typing import NamedTuple

from memory_cli.conflicts import lexicon, quantities
from memory_cli.text.analysis import fold

_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u9fff"
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0900-\u0963\u0970-\u0dff])"
_COMPARISON = r"[<>!=~^]\s?==?|~>|[<>≤≥≠]"
# Code, a word with its signs, a run of symbols, or any other mark that is not emphasis.
_TOKEN = re.compile(
    rf"`[^`\n]+`|[<>]\s=|[-$€£]?\d{{1,3}}(?:,\d{{3}})+(?:\.\d+)?"
    rf"|(?:~/\.?|--?|[/#@$€£]|(?<!\S)\.)?{_LETTER}+(?:(?:://|[-./:@+']){_LETTER}+)*[+#%]*"
    r"""|[-+/%&|^~<>=]+|!=+|(?<=\s)\*+=?(?=\s)|\n|[^\s*"'`“”„«»]"""
)
# A dash between words, or a bullet, is no minus sign.
_DASH = re.compile(r"(?<=[^\d\s]{2}) -(?= \D)|^ *[-*](?= )", re.MULTILINE)
# Other ways to write a negative number. Between two numbers they are a range or a difference.
_MINUS = re.compile(r"−|(?<![^\s(])(?<!\d )(?:–|minus )(?=\d)")
_PAUSES = frozenset(",;:.!()—–\n。、")
_CONTRACTION = re.compile(r"(.+?)(n't|'s|'re|'m|'ve|'ll)", re.IGNORECASE)
_SPELLED_OUT = {"ca": "can", "wo": "will", "n't": "not", "'re": "are", "'m": "am", "'ve": "have"}
_SPELLED_OUT |= {"'ll": "will"}
_SAME_FUNCTION = {"into": "to", "onto": "to", "shall": "must"}
_COMPOUND = re.compile(r"(?:[^\W\d_]{2,}|\d+|e)(?:-[^\W\d_]{2,})+")
_FUNCTION_WORDS = (
    dict.fromkeys(lexicon.FILLERS, "filler")
    | dict.fromkeys(lexicon.LINKS, "link")
    | dict.fromkeys(lexicon.NEGATIONS, "negation")
)


class Token(NamedTuple):
    text: str
    key: str
    # A family of values, "name", "operator", "symbol", or a kind of function word. Empty if plain.
    family: str
    negates: bool
    # Its number among the text's words, and that of its stretch between punctuation marks.
    place: int
    clause: int

    @property
    def is_content(self) -> bool:
        if not self.family:
            return self.key not in lexicon.LIGHT and self.key != "also"
        return self.family not in ("filler", "link", "negation", "contrast")


@lru_cache(maxsize=32_768)
def read_words(text: str) -> tuple[Token, ...]:
    tokens = list(_split(text))
    forms = [_SAME_FUNCTION.get(form, form) for form in map(fold, tokens)]
    stems = list(map(lexicon.stem, forms))
    words: list[Token] = []
    at = clause = 0
    while at < len(tokens):
        if tokens[at] in _PAUSES:
            at, clause = at + 1, clause + 1
            continue
        length = _known_length(stems[at : at + lexicon.LONGEST_PHRASE], forms[at])
        if length < 2 and (quantity := quantities.read_quantity(forms[at : at + 6])):
            family, value, length = quantity
            if forms[at] in ("a", "an") and any(
                w.family in quantities.FAMILIES for w in words[-2:]
            ):
                family = "period"  # 100 requests a minute
            meaning = f"{family} {value}", family, False
        elif length:
            meaning = lexicon.MEANINGS[tuple(stems[at : at + length])]
        elif forms[at] in ("stopped", "quit") and "".join(forms[at + 1 : at + 2]).endswith("ing"):
            meaning, length = ("not", "negation", True), 1
        elif forms[at] == "over" and any(word.key == "prefer" for word in words[-5:]):
            meaning, length = ("not", "contrast", True), 1
        elif _is_a_state(forms[max(at - 1, 0) : at + 2]):
            meaning, length = (lexicon.stem("enable"), "", forms[at] == "off"), 1
        else:
            opens = not at or tokens[at - 1] in ".!?:\n—"
            meaning, length = _meaning(tokens[at], forms[at], opens=opens), 1
        # Interned, since a batch keeps the words of thousands of texts.
        typed, key = intern(" ".join(tokens[at : at + length])), intern(meaning[0])
        words.append(Token(typed, key, *meaning[1:], len(words), clause))
        at += length
    for one, other in pairwise(words):
        if {one.family, other.family} == {"number", "month"}:
            day = one if one.family == "number" else other
            words[day.place] = day._replace(family="date")
    return tuple(words)


def _split(text: str) -> Iterator[str]:
    plain = unicodedata.normalize("NFKC", text).replace("’", "'")
    plain = _DASH.sub(" — ", _MINUS.sub("-", plain))
    for token in _TOKEN.findall(re.sub(r"\b([Cc]an)not\b", r"\1 not", plain)):
        if token[0] == "`":
            # Code is one name, unless it sets or compares a value.
            code = token[1:-1]
            yield from _split(code) if re.search("[=<>]|: ", code) else (code,)
        elif contraction := _CONTRACTION.fullmatch(token):
            yield from (_SPELLED_OUT.get(part.lower(), part) for part in contraction.groups())
        elif _COMPOUND.fullmatch(token):
            yield from token.split("-")
        else:
            yield token


def _known_length(stems: list[str], form: str) -> int:
    """How many of these words make the longest phrase of the lexicon."""
    lengths = range(len(stems), form in _FUNCTION_WORDS, -1)
    return next((n for n in lengths if tuple(stems[:n]) in lexicon.MEANINGS), 0)


def _is_a_state(forms: list[str]) -> bool:
    """As "on" in "tracing is on by default", and not in "standup is on Monday"."""
    before, word, after, *_ = *forms, "", "", ""
    is_last = after in _PAUSES or after in lexicon.LINKS or not after
    return before in lexicon.COPULAS and word in ("on", "off") and is_last


def _meaning(token: str, form: str, *, opens: bool) -> tuple[str, str, bool]:
    has_capitals = token[opens:] != token[opens:].lower()
    is_label = has_capitals and token in ("A", "US", "IT", "Go", "May")
    if (family := _FUNCTION_WORDS.get(form)) and not is_label:
        return ("not", family, True) if family == "negation" else (form, family, False)
    if re.fullmatch(_COMPARISON, token):
        return token.replace(" ", "").replace("≤", "<=").replace("≥", ">="), "operator", False
    if not form.isalpha() and (form.isascii() or not form[0].isalpha()):
        # In code and flags, case counts: -v is not -V.
        return token, "name" if re.search(r"\w", token) else "symbol", False
    return form if is_label else lexicon.stem(form), "name" if has_capitals else "", False
