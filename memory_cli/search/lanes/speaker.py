"""The turns of someone whom the query names. People mostly speak of themselves."""

from collections.abc import Iterable

from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes import Scores
from memory_cli.text.analysis import Word

_GAIN = 0.5


class SpeakerLane:
    def __init__(self, corpus: Corpus) -> None:
        self._speakers = corpus.index.column("speaker")
        self._names = {name for names in set(self._speakers) if names for name in names.split()}

    def named(self, words: list[Word]) -> set[str]:
        return self._names.intersection(word.text for word in words)

    def scores(self, words: list[Word], found: Scores, turns: Iterable[int]) -> Scores:
        if not (named := self.named(words)):
            return {}
        return {
            number: found[number] * _GAIN
            for number in turns
            if (speaker := self._speakers[number]) and not named.isdisjoint(speaker.split())
        }
