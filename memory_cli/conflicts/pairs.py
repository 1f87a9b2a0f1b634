"""The verdict on two memories: their links, scopes and times first, and then their words."""

from collections.abc import Sequence

from memory_cli.conflicts.compare import PairVerdict, compare, is_copy
from memory_cli.search.filters import scope_of
from memory_cli.store.entry import Entry, start_of
from memory_cli.text import globs
from memory_cli.text.analysis import fold


def compare_memories(old: Entry, new: Entry, others: Sequence[str] = ()) -> PairVerdict:
    """`others` are the contents of the other memories near them."""
    if _are_different_moments(old, new):
        return PairVerdict("compatible", "they happened at different times")
    if _lean_on_different_subjects(old, new):
        return PairVerdict("compatible", f'"{old.subject}" against "{new.subject}"')
    if is_copy(old.content, new.content):
        return PairVerdict("duplicate", "the same content")
    episodes = [entry.kind == "episodic" for entry in (old, new)]
    if any(episodes) and old.session is not None and old.session == new.session:
        return PairVerdict("compatible", "turns of one conversation")
    verdict = compare(old.content, new.content, others)
    are_simultaneous = old.occurred_at and new.occurred_at
    if not any(episodes) or (all(episodes) and (are_simultaneous or verdict.kind == "duplicate")):
        return verdict
    return PairVerdict("compatible", "what happened once refutes nothing at another time")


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
