"""The turns beside a hit, and its session: a reply seldom repeats the words that it answers."""

from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes import Fused, Lane, Query, Scores

# The share of a hit's score that the turn at each offset gets. The next one is most often a reply.
_SHARE_BY_OFFSET = {-2: 0.25, -1: 0.25, 1: 0.5, 2: 0.25}
_ANSWER_SHARE = 0.9
_SESSION_SHARE = 0.5
# Only the sessions of the best hits are opened.
_MAX_SESSIONS = 10


class NeighbourLane(Lane):
    def __init__(self, corpus: Corpus) -> None:
        self._index = corpus.index
        self._sessions = self._index.column("session")
        self._members: dict[str, tuple[Scores, dict[int, list[int]]]] = {}

    def scores(self, query: Query, fused: Fused) -> Scores:
        positions, asks = map(self._index.column, ("position", "asks"))
        from_neighbours: Scores = {}
        best_in: dict[str, float] = {}
        for number, score in fused.best_turns.items():
            session, position = self._sessions[number], positions[number]
            if session not in best_in and len(best_in) == _MAX_SESSIONS:
                continue
            best_in.setdefault(session, score)
            turns = self._session(session)[1]
            for step, share in _SHARE_BY_OFFSET.items() if position is not None else ():
                given = score * (_ANSWER_SHARE if step == 1 and asks[number] else share)
                for other in turns.get(position + step, ()):
                    from_neighbours[other] = from_neighbours.get(other, 0.0) + given
        return {
            number: (score * _SESSION_SHARE + from_neighbours.get(number, 0.0)) * length_weight
            for session, score in best_in.items()
            for number, length_weight in self._session(session)[0].items()
        }

    def _session(self, name: str) -> tuple[Scores, dict[int, list[int]]]:
        """A weight from 0 to 1 for each turn's length, and the turns by position."""
        if name not in self._members:
            numbers = self._index.with_facet(f"session:{name}")
            lengths, positions = map(self._index.column, ("length", "position"))
            mean = sum(lengths[number] for number in numbers) / len(numbers)
            turns: dict[int, list[int]] = {}
            for number in numbers:
                turns.setdefault(positions[number], []).append(number)
            # A short turn ("Thanks, bye!") seldom holds an answer.
            length_weight = {n: min(1.0, lengths[n] / mean) ** 0.5 for n in numbers}
            self._members[name] = length_weight, turns
        return self._members[name]
