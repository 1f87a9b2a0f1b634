"""Tell the words that say what a query is about from those that any query might have."""

from functools import cache

from whoosh.lang.stopwords import stoplists

from memory_cli.gate.words import plain_weights
from memory_cli.index.corpus import Corpus
from memory_cli.search.ranking import Ranker
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.analysis import fold


def missing_words(snapshot: Snapshot, text: str, entry: Entry) -> list[str]:
    """The words of a query or a prompt that earn the entry nothing, without filler."""
    lacking = Ranker.of(snapshot).missing_words(text, entry)
    analyzer = Corpus.of(snapshot).analyzer
    weights, words = plain_weights(analyzer), analyzer.words(text)
    filler = {word.text for word in words if word.is_stop or word.terms[0] in weights}
    # The text may be in a language that the store is not set to: the one that it has most of.
    texts = {word.text for word in words}
    filler |= max((texts & stop_words for stop_words in _stop_lists()), key=len)
    return [word for word in lacking if word not in filler]


@cache
def _stop_lists() -> list[set[str]]:
    """English first, so that it wins a tie."""
    codes = sorted(stoplists, key=lambda code: (code != "en", code))
    return [set(map(fold, stoplists[code])) for code in codes]
