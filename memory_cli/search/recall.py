"""A search as a user makes it: the project's store and the personal one, with the use recorded."""

from collections.abc import Mapping, Sequence
from typing import Any

from memory_cli.results import Notice, Refused
from memory_cli.search.search import SearchResult, record_use, search
from memory_cli.store.reading import read
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace, is_store, personal_root


def recall(
    workspace: Workspace,
    queries: Sequence[str],
    *,
    at: str | None = None,
    settings: Mapping[str, Any] | None = None,
    record: bool = True,
    **options: Any,
) -> list[SearchResult]:
    """One result for each query. `options` are those of `search`."""

    def answer(snapshot: Snapshot) -> list[SearchResult]:
        tried = snapshot.for_user(dates_from_history=True).with_settings(settings or {})
        return [search(tried, query, **options) for query in queries]

    results = read(workspace, answer, at=at)
    record = record and at is None and not settings
    filters = options.get("filters")
    for result in results if record else ():
        record_use(workspace, result, filters)
    by_path = filters and filters.path
    if at is None and not by_path and (personal := personal_store(workspace)):
        try:
            for result, own in zip(results, read(personal, answer), strict=True):
                result.personal = own.matches
                result.rules += [{**rule, "personal": True} for rule in own.rules]
                result.warnings += own.warnings
                if record:
                    record_use(personal, own, filters)
        except Refused as refusal:
            results[0].warnings.append(Notice(refusal.code, str(personal.root), refusal.message))
    return results


def personal_store(workspace: Workspace) -> Workspace | None:
    """The personal store, if there is one and `workspace` is not it."""
    root = personal_root(workspace)
    if not is_store(root) or root.resolve() == workspace.root:
        return None
    personal: Workspace = workspace.warm.get("personal") or Workspace(root, now=workspace.fixed_now)
    workspace.warm["personal"] = personal
    return personal
