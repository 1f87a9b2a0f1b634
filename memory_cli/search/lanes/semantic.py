"""Entries close to the query in meaning. Imported only when there is a model."""

import numpy as np

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import text_to_embed
from memory_cli.search.lanes import Fused, Lane, Query, Scores
from memory_cli.search.lanes.lexical import LexicalLane, content_words
from memory_cli.search.lanes.speaker import SpeakerLane
from memory_cli.search.semantic.vectors import Embedder
from memory_cli.store.work_tree import WorkTree
from memory_cli.text.analysis import Word

# Below this, a hit needs a word of the query too.
_MIN_COSINE = 0.3
# A cosine counts by how far it is above that of the hundredth nearest, or in a smaller store,
# above that of unrelated text.
_DEPTH = 100
_UNRELATED = 0.1
# The nearest gets this share of the best score, if it leads the baseline by `_CLEAR_LEAD`.
_GAIN = 0.75
_CLEAR_LEAD = 0.2
_LEAST_LEAD = 0.05


class SemanticLane(Lane):
    def __init__(
        self, corpus: Corpus, embedder: Embedder, lexical: LexicalLane, speaker: SpeakerLane | None
    ) -> None:
        self._analyzer = corpus.analyzer
        self._lexical = lexical
        self._speaker = speaker
        self._embedder = embedder
        keys, sections = map(corpus.index.column, ("meaning", "section"))
        self._numbers = [number for number, key in enumerate(keys) if key]

        def text_at(place: int) -> str:
            number = self._numbers[place]
            return text_to_embed(corpus.entry_at(number), sections[number])

        in_use = [keys[number] for number in self._numbers]
        self._vectors = embedder.embed_keyed(in_use, text_at)
        # Pruning for an old commit would drop vectors that the work tree needs.
        if isinstance(corpus.snapshot, WorkTree):
            embedder.prune(in_use)

    def _is_readable(self, word: Word) -> bool:
        """To a model OPS-43 means much the same as OPS-42, and one function word as any other."""
        is_plain = not word.is_stop and not any(map(str.isdigit, word.text))
        return is_plain and self._embedder.model.can_read(word.text)

    def cosines(self, text: str, count: int) -> Scores:
        """The documents nearest to `text`: `count` of them, and any that tie with the last."""
        if not self._numbers:
            return {}
        cosines = self._vectors.cosines(self._embedder.embed_once(text))[:, 0]
        last = -min(count, len(cosines))
        places = np.flatnonzero(cosines >= np.partition(cosines, last)[last])
        numbers = map(self._numbers.__getitem__, places.tolist())
        return dict(zip(numbers, cosines[places].tolist(), strict=True))

    def scores(self, query: Query, fused: Fused) -> Scores:
        """By how far each cosine is above the baseline, scaled to the best score so far."""
        asked = content_words(query.words)
        near = self.cosines(self._without_speakers(query), _DEPTH) if asked else {}
        if not near:
            return {}
        unit = max(fused.top(), self._lexical.reference_score(asked))
        # If the model can read no word of the query, it only reorders what other lanes found.
        finds_more = any(map(self._is_readable, asked))
        baseline = min(near.values()) if len(near) >= _DEPTH else _UNRELATED
        nearest = max(near.values())
        baseline = min(baseline, nearest - _LEAST_LEAD)
        scale = unit * _GAIN / max(nearest - baseline, _CLEAR_LEAD)
        return {
            number: (cosine - baseline) * scale
            for number, cosine in near.items()
            if cosine > baseline
            and (number in fused.total or (finds_more and cosine >= _MIN_COSINE))
        }

    def _without_speakers(self, query: Query) -> str:
        """A name would make every greeting to that person a close match."""
        if not (self._speaker and (names := self._speaker.names_in(query.words))):
            return query.text
        words = self._analyzer.words
        kept = [t for t in query.text.split() if not any(w.text in names for w in words(t))]
        return " ".join(kept) or query.text
