"""The turns of someone whom the query names. People mostly speak of themselves."""

from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes import Fused, Lane, Query, Scores
from memory_cli.text.analysis import Word

_GAIN = 0.5


class SpeakerLane(Lane):
    def __init__(self, corpus: Corpus) -> None:
        self._speakers = corpus.index.column("speaker")
        self._names = {name for names in set(self._speakers) if names for name in names.split()}

    def names_in(self, words: list[Word]) -> set[str]:
        return self._names.intersection(word.text for word in words)

    def scores(self, query: Query, fused: Fused) -> Scores:
        if not (named := self.names_in(query.words)):
            return {}
        return {
            number: fused.total[number] * _GAIN
            for number in fused.conversation_hits()
            if (speaker := self._speakers[number]) and not named.isdisjoint(speaker.split())
        }
