"""The ledger: what each commit did to each file.

It is plain tuples and dictionaries, because `marshal` loads those several times faster than
anything else, and while HEAD stays where it is a reader needs nothing more.
"""

from collections.abc import Iterable
from typing import Final, NamedTuple

# (order, parents, tree, author's time, UTC offset in minutes, author, email, subject). `order` is
# that time, raised where a clock was wrong so that a commit always comes after its parents.
Row = tuple[int, tuple[str, ...], str, int, int, str, str, str]
ORDER: Final = 0
PARENTS: Final = 1
TREE: Final = 2
TIME: Final = 3
# (commit, action, blob afterwards, blob before, the other path of a rename)
Touch = tuple[str, str, str | None, str | None, str | None]
COMMIT: Final = 0
ACTION: Final = 1
BLOB: Final = 2
ADDED, CHANGED, DELETED, RENAMED, RENAMED_AWAY = "added", "changed", "deleted", "renamed", "away"


class Ledger(NamedTuple):
    tip: str | None
    # The commits at which a shallow clone ends.
    shallow: frozenset[str]
    commits: dict[str, Row]
    # By path, oldest first.
    touches: dict[str, list[Touch]]
    # The tip's blob, for each path whose latest change a merge discarded.
    settled: dict[str, str | None]


def ancestry(ledger: Ledger, tips: Iterable[str]) -> set[str]:
    """These commits of the ledger, and all before them."""
    found = set()
    stack = list(tips)
    while stack:
        if (commit := stack.pop()) not in found:
            found.add(commit)
            stack += ledger.commits[commit][PARENTS]
    return found
