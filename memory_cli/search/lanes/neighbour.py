"""The turns beside a hit, and its session: a reply seldom repeats the words that it answers."""

from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes import Scores

# What a turn lends to the one at each distance. Talk runs forward, so the next gets most.
_LENT = {-2: 0.25, -1: 0.25, 1: 0.5, 2: 0.25}
_LENT_TO_AN_ANSWER = 0.9
_LENT_TO_THE_SESSION = 0.5
# Only the sessions of the best hits are opened.
_SESSIONS = 10


class NeighbourLane:
    def __init__(self, corpus: Corpus) -> None:
        self._index = corpus.index
        self._sessions = self._index.column("session")
        self._members: dict[str, tuple[Scores, dict[int, list[int]]]] = {}

    def scores(self, hits: Scores) -> Scores:
        """`hits` are turns, best first."""
        positions, asks = map(self._index.column, ("position", "asks"))
        lent: Scores = {}
        best_in: dict[str, float] = {}
        for number, score in hits.items():
            session, position = self._sessions[number], positions[number]
            if session not in best_in and len(best_in) == _SESSIONS:
                continue
            best_in.setdefault(session, score)
            turns = self._session(session)[1]
            for step, share in _LENT.items() if position is not None else ():
                given = score * (_LENT_TO_AN_ANSWER if step == 1 and asks[number] else share)
                for other in turns.get(position + step, ()):
                    lent[other] = lent.get(other, 0.0) + given
        return {
            number: (score * _LENT_TO_THE_SESSION + lent.get(number, 0.0)) * substance
            for session, score in best_in.items()
            for number, substance in self._session(session)[0].items()
        }

    def _session(self, name: str) -> tuple[Scores, dict[int, list[int]]]:
        """How much each of its turns has to say, and the turns by position."""
        if name not in self._members:
            numbers = self._index.having(f"session:{name}")
            lengths, positions = map(self._index.column, ("length", "position"))
            mean = sum(lengths[number] for number in numbers) / len(numbers)
            turns: dict[int, list[int]] = {}
            for number in numbers:
                turns.setdefault(positions[number], []).append(number)
            # "Thanks, bye!" stands beside many a hit, and answers nothing.
            substance = {n: min(1.0, lengths[n] / mean) ** 0.5 for n in numbers}
            self._members[name] = substance, turns
        return self._members[name]
