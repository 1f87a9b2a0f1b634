"""Sentence embeddings from a local model. Importing this loads no optional package."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from memory_cli.results import Notice, Refused
from memory_cli.store import layout
from memory_cli.store.snapshot import Snapshot

if TYPE_CHECKING:
    from memory_cli.search.semantic.vectors import Embedder


def embedder(snapshot: Snapshot) -> Embedder | None:
    """The store's model, or None if `search.semantic` is off or the model cannot be used."""
    loaded = _embedder_or_refusal(snapshot)
    return None if isinstance(loaded, Refused) else loaded


def unavailable(snapshot: Snapshot) -> Notice | None:
    """A warning if the store asks for a model that cannot be used."""
    loaded = _embedder_or_refusal(snapshot)
    if isinstance(loaded, Refused):
        return Notice(loaded.code, layout.CONFIG, loaded.message)
    return None


def warnings(snapshot: Snapshot) -> list[Notice]:
    """The warning of `unavailable`, with its path as the user sees it."""
    notice = unavailable(snapshot)
    return [snapshot.workspace.shown_notice(notice)] if notice else []


def require(snapshot: Snapshot) -> None:
    """Refuse to give a verdict that would differ on a machine that has the model."""
    if notice := unavailable(snapshot):
        raise Refused(notice.code, f"{notice.message} Without it the results would differ.")


def keep_queries(snapshot: Snapshot, queries: Iterable[str]) -> None:
    """Embed queries that will be asked again, as those of tests are, once for all runs."""
    if found := embedder(snapshot):
        found.keep_queries(list(queries))


def _embedder_or_refusal(snapshot: Snapshot) -> Embedder | Refused | None:
    return snapshot.memoize(_load) if snapshot.config["search.semantic"] else None


def _load(snapshot: Snapshot) -> Embedder | Refused:
    from memory_cli.search.semantic.files import find_model

    workspace = snapshot.workspace
    try:
        files = find_model(snapshot.config["search.model"])
        from memory_cli.search.semantic.loading import load_model
        from memory_cli.search.semantic.vectors import Embedder

        model = load_model(files, workspace.log_dir)
    except Refused as refusal:
        return refusal
    key = f"embedder {model.fingerprint}"
    if key not in workspace.warm:
        workspace.warm[key] = Embedder(model, workspace)
    kept: Embedder = workspace.warm[key]
    return kept
