"""The ledger: what each commit did to each file, kept between runs.

It is plain tuples and dictionaries, because `marshal` loads those several times faster than
anything else, and while HEAD stays where it is a reader needs nothing more.
"""

import marshal
import sys
from collections.abc import Iterable
from typing import Final, NamedTuple

from memory_cli import __version__
from memory_cli.git.repository import Repository
from memory_cli.store.local_state import load_cache, save_cache
from memory_cli.store.workspace import Workspace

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

_FILE = "history"
_HEADER = f"ledger 2, memory-cli {__version__}, Python {sys.hexversion >> 16:x}\n".encode()


class Ledger(NamedTuple):
    tip: str | None
    # The commits at which a shallow clone ends.
    shallow: frozenset[str]
    commits: dict[str, Row]
    # By path, oldest first.
    touches: dict[str, list[Touch]]
    # The tip's blob, for each path whose latest change a merge discarded.
    settled: dict[str, str | None]


def ledger_at(workspace: Workspace, repository: Repository, commit: str | None) -> Ledger:
    """The ledger that ends at `commit`. Only HEAD's, asked for with None, is kept."""
    tip = commit or repository.find_commit("HEAD")
    shallow = _shallow_ends(repository)
    empty = Ledger(None, shallow, {}, {}, {})
    if tip is None:
        return empty
    known: Ledger | None = workspace.warm.get(_FILE)
    if known is None or known.tip != tip:
        known = _load(workspace)
    if known is None or known.shallow != shallow:
        known = empty
    ledger = known
    if known.tip != tip:
        from memory_cli.provenance.walk import update_ledger

        ledger = update_ledger(known, tip, repository, workspace.progress)
        if workspace.cache_dir and (commit is None or known is empty):
            save_cache(workspace.cache_dir / _FILE, _HEADER + marshal.dumps(tuple(ledger)))
    workspace.warm[_FILE] = ledger
    return ledger


def ancestry(ledger: Ledger, tips: Iterable[str]) -> set[str]:
    """These commits of the ledger, and all before them."""
    found = set()
    stack = list(tips)
    while stack:
        if (commit := stack.pop()) not in found:
            found.add(commit)
            stack += ledger.commits[commit][PARENTS]
    return found


def _load(workspace: Workspace) -> Ledger | None:
    data = load_cache(workspace.cache_dir / _FILE) if workspace.cache_dir else None
    if data is None or not data.startswith(_HEADER):
        return None
    return Ledger(*marshal.loads(data[len(_HEADER) :]))


def _shallow_ends(repository: Repository) -> frozenset[str]:
    try:
        return frozenset((repository.common_dir / "shallow").read_text("ascii", "replace").split())
    except OSError:
        return frozenset()
