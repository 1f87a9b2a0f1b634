"""Snowball's stemmers: the C build, or the same algorithms in Python where that has no wheel."""

from collections.abc import Iterable

from memory_cli.text.languages import LANGUAGES, UNSTEMMED

try:
    from Stemmer import Stemmer
except ImportError:
    from snowballstemmer import stemmer as Stemmer  # noqa: N812


def stem_all(language: str, words: Iterable[str]) -> list[str]:
    """The stems of lower-case words, in a language named by its ISO 639-1 code."""
    if language in UNSTEMMED:
        return list(words)
    # A stemmer may not be shared between threads, and costs next to nothing to make.
    stems: list[str] = Stemmer(LANGUAGES[language]).stemWords(words)
    return stems
