"""Entries that two sides hold under different ids, so that moving a page is not losing it."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping

from memory_cli.evaluation.sides import Side
from memory_cli.index.corpus import Corpus
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot

# As in git: the share of the longer text that the two must have in common.
_MIN_SIMILARITY = 0.5


def detect_renames(old: Side, new: Side) -> dict[str, str]:
    """The new id for each old one. It goes by the text, as two folders share no history."""
    before, after = (side.read(lambda files: Corpus.of(files).ids()) for side in (old, new))
    if before <= after or after <= before:
        return {}
    return _match_by_similarity(
        _sentences_by_id(old, before - after), _sentences_by_id(new, after - before)
    )


def translate_ids(ids: Iterable[str], names: Mapping[str, str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names.get(id_, id_) for id_ in ids))


def _sentences_by_id(side: Side, ids: Collection[str]) -> dict[str, set[str]]:
    def read(snapshot: Snapshot) -> dict[str, set[str]]:
        entries = filter(None, map(Corpus.of(snapshot).get, ids))
        return {entry.id: _sentences(entry) for entry in entries}

    return side.read(read)


def _sentences(entry: Entry) -> set[str]:
    """A page's links change as it moves. A memory with one other word is another fact."""
    pieces = re.split(r"\n|(?<=[.!?]) ", entry.content) if entry.is_page else [entry.content]
    return {" ".join(piece.split()) for piece in pieces} - {""}


def _match_by_similarity(gone: dict[str, set[str]], added: dict[str, set[str]]) -> dict[str, str]:
    """One to one, the most alike first."""
    holders: defaultdict[str, list[str]] = defaultdict(list)
    for new, pieces in added.items():
        for piece in pieces:
            holders[piece].append(new)
    size = {id_: sum(map(len, pieces)) for id_, pieces in (gone | added).items()}
    likely = []
    for old, pieces in gone.items():
        shared: Counter[str] = Counter()
        for piece in pieces:
            shared.update(dict.fromkeys(holders[piece], len(piece)))
        shares = {new: common / max(size[old], size[new]) for new, common in shared.items()}
        likely += [(-share, old, new) for new, share in shares.items() if share >= _MIN_SIMILARITY]
    names: dict[str, str] = {}
    free = set(added)
    for _, old, new in sorted(likely):
        if old not in names and new in free:
            names[old] = new
            free.remove(new)
    return names
