"""Entries close to the query in meaning. Imported only when there is a model."""

import numpy as np

from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import meaning_of
from memory_cli.search.lanes import Scores
from memory_cli.search.semantic.vectors import Embedder
from memory_cli.store.work_tree import WorkTree
from memory_cli.text.analysis import Word

# Below this, a hit needs a word of the query too.
_MIN_COSINE = 0.3
# A cosine counts by how far it is above that of the hundredth nearest, or in a smaller store,
# above that of unrelated text.
_DEPTH = 100
_UNRELATED = 0.1
# The nearest gets this much of the unit, if it stands out by a clear lead.
_GAIN = 0.75
_CLEAR_LEAD = 0.2
_LEAST_LEAD = 0.05


class SemanticLane:
    def __init__(self, corpus: Corpus, embedder: Embedder) -> None:
        self._embedder = embedder
        keys, sections = map(corpus.index.column, ("meaning", "section"))
        self._numbers = [number for number, key in enumerate(keys) if key]

        def text_at(place: int) -> str:
            number = self._numbers[place]
            return meaning_of(corpus.entry_at(number), sections[number])

        in_use = [keys[number] for number in self._numbers]
        self._vectors = embedder.embed_keyed(in_use, text_at)
        # An old commit may be a small part of what the store needs today.
        if isinstance(corpus.snapshot, WorkTree):
            embedder.prune(in_use)

    def understands(self, word: Word) -> bool:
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

    def scores(self, text: str, found: Scores, unit: float, *, alone: bool) -> Scores:
        """By how far each stands out from the crowd. Unless `alone`, only what `found` has."""
        near = self.cosines(text, _DEPTH)
        if not near:
            return {}
        crowd = min(near.values()) if len(near) >= _DEPTH else _UNRELATED
        nearest = max(near.values())
        crowd = min(crowd, nearest - _LEAST_LEAD)
        scale = unit * _GAIN / max(nearest - crowd, _CLEAR_LEAD)
        return {
            number: (cosine - crowd) * scale
            for number, cosine in near.items()
            if cosine > crowd and (number in found or (alone and cosine >= _MIN_COSINE))
        }
