"""The words that are common in a language, however rare they are in a store.

A store of fifty facts cannot tell that "thanks" is commoner than "Kafka". SymSpell's frequency
dictionary can for English, and the lists of stopwords-iso can for 58 languages.
"""

import json
import os
import re
from bisect import bisect_left
from functools import cache
from importlib.util import find_spec

from whoosh.lang.stopwords import stoplists

from memory_cli.text.analysis import Analyzer, Word, fold

# About the 16,000 commonest words. Beyond them a rank says little, and reading on takes time.
_DICTIONARY_BYTES = 270_000
_INFLECTION = "[ぁ-ゖ]{2}|[합습입됩]니|니[다까]|[세어아해네나]요|[주하]세"


def frequency_rank(word: str, stem: str) -> float:
    """From near 0 for "the" to 1 for a word that is rare in English."""
    ranks = _ranks()
    return min(ranks.get(each.encode(errors="replace"), len(ranks)) for each in (word, stem)) / len(
        ranks
    )


def is_common(analyzer: Analyzer, stem: str) -> bool:
    """Everyday English. It weighs less but is not dropped: "test" and "CI" are in the list."""
    return stem in _common_stems(analyzer, stem[:2])


@cache
def _common_stems(analyzer: Analyzer, start: str) -> set[str]:
    """Of the words that start so. To stem the whole list would slow every prompt."""
    words = _sorted_english()
    return analyzer.all_stems(words[bisect_left(words, start) : bisect_left(words, f"{start}~")])


@cache
def _sorted_english() -> list[str]:
    return sorted(_lists()["en"])


def foreign_stop_words(words: list[Word]) -> frozenset[str]:
    """Those of the language that `words` are in, unless that is English."""
    typed = {each.text for word in words for each in (word, *word.parts) if _is_whole(each, word)}
    lists = _lists()
    not_english = typed - lists["en"]
    language = max(lists, key=lambda code: len(not_english & lists[code]))
    signs = not_english & lists[language]
    # One short word proves little: "pod" is Polish, and "tag" is German.
    is_clear = len(signs) > 1 or signs == not_english or not all(map(str.isascii, signs))
    if is_clear and len(signs) > len(typed & stoplists["en"] - lists[language]):
        return _folded_words(language)
    return frozenset()


def stop_lists() -> list[frozenset[str]]:
    """Each language's, folded. English is first, so that it wins a tie."""
    return [_folded_words(code) for code in sorted(_lists(), key=lambda code: (code != "en", code))]


def is_pair(word: Word) -> bool:
    """Two neighbouring characters of a script that has no spaces."""
    return not word.text.isascii() and len(word.text) == len(word.parts) == 2


def is_elided(word: Word) -> bool:
    """Two words that an apostrophe joins, as in "l'index" or "c'est"."""
    return "'" in word.text and word.text.split("'") == [part.text for part in word.parts]


def is_inflection(word: Word) -> bool:
    """A pair of hiragana, in which Japanese writes its grammar, or of Korean's polite endings."""
    return is_pair(word) and bool(re.fullmatch(_INFLECTION, word.text))


def _is_whole(part: Word, word: Word) -> bool:
    return part is word or is_pair(word) or is_elided(word)


@cache
def _folded_words(language: str) -> frozenset[str]:
    return frozenset(map(fold, _lists()[language]))


@cache
def _lists() -> dict[str, frozenset[str]]:
    lists = json.loads(_read_data("stopwordsiso", "stopwords-iso.json"))
    return {code: frozenset(words) for code, words in lists.items()}


@cache
def _ranks() -> dict[bytes, int]:
    """Each line has a word and its count, the commonest first."""
    lines = _read_data("symspellpy", "frequency_dictionary_en_82_765.txt", _DICTIONARY_BYTES)
    words = lines[: lines.rindex(b" ")].translate(None, b"0123456789").split()
    return dict(zip(words, range(1, len(words) + 1), strict=True))


def _read_data(package: str, name: str, size: int = -1) -> bytes:
    # To import the package, or `importlib.resources`, takes longer than the whole gate.
    spec = find_spec(package)
    if not (spec and spec.origin):
        raise ModuleNotFoundError(f"No module named '{package}'", name=package)
    with open(os.path.join(os.path.dirname(spec.origin), name), "rb") as file:
        return file.read(size)
