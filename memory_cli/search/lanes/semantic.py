"""Entries close to the query in meaning. Imported only when there is a model."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import text_to_embed
from memory_cli.search.lanes import Fused, Lane, Query, Scores
from memory_cli.search.lanes.lexical import LexicalLane, content_words
from memory_cli.search.lanes.speaker import SpeakerLane
from memory_cli.search.semantic.chance import Spread
from memory_cli.search.semantic.vectors import Embedder
from memory_cli.store.work_tree import WorkTree
from memory_cli.text.analysis import Word

# In standard deviations above chance: close beyond doubt, alone or with a word of the query, and
# near enough to follow such a hit.
_CLOSE, _CLOSE_WITH_WORDS, _NEAR = 4.0, 3.0, 1.5
# In standard deviations above the store's mean: what a near entry needs as well.
_STANDS_OUT = 0.5
# A few entries have no spread to speak of, so chance counts as this many more.
_CHANCE_ENTRIES = 10
# The share of the best score so far that one standard deviation is worth.
_GAIN = 0.3
# Only the nearest score, by how far they are above the last of them, or else above the mean.
_DEPTH = 100


class SemanticLane(Lane):
    def __init__(
        self, corpus: Corpus, embedder: Embedder, lexical: LexicalLane, speaker: SpeakerLane | None
    ) -> None:
        self._corpus, self._analyzer = corpus, corpus.analyzer
        self._lexical = lexical
        self._speaker = speaker
        self._embedder = embedder
        keys, sections = map(corpus.index.column, ("meaning", "section"))
        self._numbers = [number for number, key in enumerate(keys) if key]
        # Counted in entries, or the sections of a few pages would leave no room for a fact.
        self._depth = _DEPTH * len(self._numbers) // (sections.count(0) or 1)
        in_use = [keys[number] for number in self._numbers]
        self._vectors = embedder.embed_keyed(in_use, lambda at: self._text_of(self._numbers[at]))
        self._biases = embedder.model.cohort.text_bias(self._vectors)
        # Pruning for an old commit would drop vectors that the work tree needs.
        if isinstance(corpus.snapshot, WorkTree):
            embedder.prune(in_use)

    def _text_of(self, number: int) -> str:
        corpus = self._corpus
        return text_to_embed(corpus.entry_at(number), corpus.index.column("section")[number])

    def _is_readable(self, word: Word) -> bool:
        """To a model OPS-43 means much the same as OPS-42, and one function word as any other."""
        is_plain = not word.is_stop and not any(map(str.isdigit, word.text))
        return is_plain and self._embedder.model.can_read(word.text)

    def cosines(self, text: str, count: int) -> Scores:
        """The documents nearest to `text`: `count` of them, and any that tie with the last."""
        return self._nearest(self._all_cosines(text), count) if self._numbers else {}

    def neighbours(self, number: int, count: int, left_out: Collection[int]) -> list[float]:
        """The cosines of the documents nearest to this one."""
        cosines = self._vectors.cosines(self._embedder.embed_once(self._text_of(number)))[:, 0]
        others = np.isin(self._numbers, [number, *left_out], invert=True)
        return list(map(float, np.sort(cosines[others])[-count:]))

    def scores(self, query: Query, fused: Fused) -> Scores:
        """By each cosine's z-score among the store's, scaled to the best score so far."""
        asked = content_words(query.words)
        if not (asked and self._numbers):
            return {}
        cosines = self._all_cosines(self._without_speakers(query))
        if query.subject:
            cosines = (cosines + self._all_cosines(query.subject)) / 2
        chance = self._embedder.model.chance
        spread = Spread.of(cosines).pool_with(
            chance, _CHANCE_ENTRIES / (_CHANCE_ENTRIES + len(cosines))
        )
        near = self._nearest(cosines, self._depth)
        # If the model can read no word of the query, it only reorders what other lanes found.
        finds_more = any(map(self._is_readable, asked)) and _has_close_hit(near, fused, chance)
        least = min(chance.above(_CLOSE), max(chance.above(_NEAR), spread.above(_STANDS_OUT)))
        baseline = max(min(near.values()), spread.mean) if len(near) < len(cosines) else spread.mean
        baseline = min(baseline, max(near.values()) - chance.deviation)
        unit = max(fused.top(), self._lexical.reference_score(asked))
        scale = unit * _GAIN / spread.deviation
        return {
            number: (cosine - baseline) * scale
            for number, cosine in near.items()
            if cosine > baseline and (number in fused.total or (finds_more and cosine >= least))
        }

    def _all_cosines(self, text: str) -> NDArray[np.float32]:
        query = self._embedder.embed_query(text)
        biases = self._biases + self._embedder.model.cohort.query_bias(query)
        return self._vectors.cosines(query)[:, 0] - biases

    def _nearest(self, cosines: NDArray[np.float32], count: int) -> Scores:
        last = -min(count, len(cosines))
        places = np.flatnonzero(cosines >= np.partition(cosines, last)[last])
        numbers = map(self._numbers.__getitem__, places.tolist())
        return dict(zip(numbers, cosines[places].tolist(), strict=True))

    def _without_speakers(self, query: Query) -> str:
        """A name would make every greeting to that person a close match."""
        if not (self._speaker and (names := self._speaker.names_in(query.words))):
            return query.text
        words = self._analyzer.words
        kept = [t for t in query.text.split() if not any(w.text in names for w in words(t))]
        return " ".join(kept) or query.text


def _has_close_hit(near: Scores, fused: Fused, chance: Spread) -> bool:
    """Whether the store has anything on the query. Even an unrelated one has a nearest entry."""
    return any(
        cosine >= chance.above(_CLOSE_WITH_WORDS if number in fused.total else _CLOSE)
        for number, cosine in near.items()
    )
