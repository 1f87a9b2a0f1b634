"""Tell the words that say what a text is about from those that any question might have.

Search's own stop lists are short, since it must not lose a word. These are long, since advice must
not name a useless one.
"""

import re

from memory_cli.gate.common_words import stop_lists
from memory_cli.index.corpus import Corpus
from memory_cli.search.ranking import Ranker
from memory_cli.store import limits
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.analysis import Word, fold

_MOST_WORDS = 8


def missing_words(snapshot: Snapshot, text: str, entry: Entry) -> list[str]:
    """The first content words of a query or a prompt that earn the entry nothing."""
    text = text[: limits.QUERY_CHARS]
    filler = filler_in(snapshot, text)
    accented = {fold(word): word.lower() for word in re.findall(r"\w+", text)}
    lacking = Ranker.of(snapshot).missing_words(text, entry)
    return [accented.get(word, word) for word in lacking if word not in filler][:_MOST_WORDS]


def filler_in(snapshot: Snapshot, text: str) -> set[str]:
    """Folded words. The text may be in any language, whatever the store is set to."""
    words = Corpus.of(snapshot).analyzer.words(text)
    texts = {word.text for word in words}
    listed = max((texts & stop_list for stop_list in stop_lists()), key=len)
    if not text.isupper():
        listed -= {acronym.lower() for acronym in re.findall(r"\b[A-Z]{2,}\b", text)}
    return listed | {word.text for word in words if word.is_stop or _is_fragment(word)}


def _is_fragment(word: Word) -> bool:
    """Where a script leaves no spaces, a pair of characters may be no word at all."""
    return not word.text.isascii() and len(word.text) in (1, len(word.parts))
