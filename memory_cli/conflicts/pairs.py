"""The verdict on two memories: their links, scopes and times first, and then their words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory_cli.conflicts.compare import compare
from memory_cli.conflicts.rewording import RewordingSigns
from memory_cli.conflicts.rules import PairVerdict
from memory_cli.index.facets import plain_content
from memory_cli.search import semantic
from memory_cli.search.filters import scope_of
from memory_cli.store.entry import Entry, start_of
from memory_cli.store.snapshot import Snapshot
from memory_cli.text import globs
from memory_cli.text.analysis import fold

if TYPE_CHECKING:
    from memory_cli.search.semantic.vectors import Vectors


class Comparer:
    def __init__(self, snapshot: Snapshot) -> None:
        self._embedder = semantic.embedder(snapshot)
        self._vectors: dict[str, Vectors] = {}
        self.similarity = self._cosine if self._embedder else None

    @staticmethod
    def of(snapshot: Snapshot) -> Comparer:
        return snapshot.derived(Comparer)

    def verdict(
        self, old: Entry, new: Entry, queries: Sequence[str] = (), phrases: Sequence[str] = ()
    ) -> PairVerdict:
        """`queries` and `phrases` are those of the new one's test."""
        if _are_different_moments(old, new):
            return PairVerdict("compatible", "they happened at different times")
        if _lean_on_different_subjects(old, new):
            return PairVerdict("other_subject", f'"{old.subject}" against "{new.subject}"')
        if plain_content(old.content) == plain_content(new.content):
            return PairVerdict("duplicate", "the same content")
        episodes = [entry.kind == "episodic" for entry in (old, new)]
        if any(episodes) and old.session is not None and old.session == new.session:
            return PairVerdict("compatible", "turns of one conversation")
        verdict = compare(
            old.content, new.content, RewordingSigns(self.similarity, queries, phrases)
        )
        are_simultaneous = old.occurred_at and new.occurred_at
        if not any(episodes) or (
            all(episodes) and (are_simultaneous or verdict.kind == "duplicate")
        ):
            return verdict
        return PairVerdict("compatible", "what happened once refutes nothing at another time")

    def expect(self, texts: Sequence[str]) -> None:
        """Take the vectors of these texts of the store from the cache, and keep new ones there."""
        if self._embedder:
            self._embedder.embed(texts)
            self._vectors |= {text: self._embedder.embed([text]) for text in texts}

    def _cosine(self, old: str, new: str) -> float:
        assert self._embedder, "`similarity` is None without one"
        for text in {old, new} - self._vectors.keys():
            self._vectors[text] = self._embedder.embed_once(text)
        return float(self._vectors[old].cosines(self._vectors[new])[0, 0])


def is_settled(old: Entry, new: Entry) -> bool:
    """Whether the pair is never to be raised, not even as related."""
    linked = any(
        other.id in entry.targets(relation)
        for entry, other in ((old, new), (new, old))
        for relation in ("supersedes", "distinct_from")
    )
    return old.id == new.id or linked or _have_disjoint_scopes(old, new)


def is_turn(entry: Entry) -> bool:
    return entry.kind == "episodic" and entry.position is not None


def _have_disjoint_scopes(old: Entry, new: Entry) -> bool:
    scopes = scope_of(old), scope_of(new)
    return all(scopes) and not globs.may_overlap(*scopes)


def _are_different_moments(old: Entry, new: Entry) -> bool:
    if "episodic" not in (old.kind, new.kind) and None in (old.position, new.position):
        return False
    if (
        old.occurred_at
        and new.occurred_at
        and start_of(old.occurred_at) != start_of(new.occurred_at)
    ):
        return True
    places = ((old.session, new.session), (old.position, new.position))
    return any(a != b and None not in (a, b) for a, b in places)


def _lean_on_different_subjects(old: Entry, new: Entry) -> bool:
    """ "It listens on port 80" is about whatever its `subject` field names."""
    unspoken = all(e.subject and fold(e.subject) not in fold(e.content) for e in (old, new))
    return unspoken and fold(old.subject) != fold(new.subject)
