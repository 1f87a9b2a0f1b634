"""Keep the ledger between runs, and bring it up to date when HEAD has moved."""

import marshal
import sys

from memory_cli import __version__
from memory_cli.git.repository import Repository
from memory_cli.provenance.ledger import Ledger
from memory_cli.store.local_state import load_cache, save_cache
from memory_cli.store.workspace import Workspace

_FILE = "history"
_HEADER = f"ledger 2, memory-cli {__version__}, Python {sys.hexversion >> 16:x}\n".encode()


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
        # Imported here, since it loads pygit2, which is slow to import.
        from memory_cli.provenance.walk import update_ledger

        ledger = update_ledger(known, tip, repository, workspace.progress)
        if workspace.cache_dir and (commit is None or known is empty):
            save_cache(workspace.cache_dir / _FILE, _HEADER + marshal.dumps(tuple(ledger)))
    workspace.warm[_FILE] = ledger
    return ledger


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
