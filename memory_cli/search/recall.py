"""A search as a user makes it: of every layer, with the use recorded."""

from collections.abc import Mapping, Sequence
from itertools import chain, zip_longest
from typing import Any

from memory_cli.index.corpus import Corpus
from memory_cli.search.filters import Filters, in_scope
from memory_cli.search.overrides import Overrides
from memory_cli.search.search import Match, SearchResult, record_use, search
from memory_cli.store.layers import Layer, Layers
from memory_cli.store.reading import read
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace


def recall(
    workspace: Workspace,
    queries: Sequence[str],
    *,
    at: str | None = None,
    settings: Mapping[str, Any] | None = None,
    record: bool = True,
    **options: Any,
) -> list[SearchResult]:
    """One result for each query. `options` are those of `search`. `at` asks one store alone."""

    def answer(snapshot: Snapshot) -> list[SearchResult]:
        tried = snapshot.for_user(dates_from_history=True).with_settings(settings or {})
        return [search(tried, query, **options) for query in queries]

    if at is not None:
        return read(workspace, answer, at=at)
    filters: Filters | None = options.get("filters")
    path = filters.path if filters else None
    layers = Layers(workspace, [path] if path else [])
    overrides = Overrides(layers)

    def answer_in(layer: Layer, snapshot: Snapshot) -> list[SearchResult]:
        if path and layer.kind == "personal":
            return [SearchResult(query, []) for query in queries]
        results, hidden = answer(snapshot), overrides.hidden_in(layer, snapshot)
        for result in results:
            result.rules = [rule for rule in result.rules if rule["id"] not in hidden]
            result.matches = [match for match in result.matches if match.id not in hidden]
            if path and layer.kind == "included":
                result.matches = [m for m in result.matches if _is_scoped_to(snapshot, m, path)]
        return results

    found = dict(layers.read_each(answer_in))
    for layer, results in found.items() if record and not settings else ():
        for result in () if path and layer.kind == "personal" else results:
            record_use(layer.workspace, result, filters)
    limit = options.get("limit") or layers.config["search.limit"]
    merged = [
        _merge(dict(zip(found, results, strict=True)), limit)
        for results in zip(*found.values(), strict=True)
    ]
    for result in merged[:1]:
        result.warnings += layers.warnings
    return merged


def _is_scoped_to(snapshot: Snapshot, match: Match, path: str) -> bool:
    """An included store's globs speak of the reader's files. Its citations speak of its own."""
    entry = Corpus.of(snapshot).require(match.id)
    return bool(entry.applies_to) and in_scope(entry, path)


def _merge(results: dict[Layer, SearchResult], limit: int) -> SearchResult:
    """All of the nearest store's matches, and up to `limit` from the other stores together."""
    merged = next(result for layer, result in results.items() if layer.kind == "nearest")
    others = []
    for layer, result in results.items():
        if result is merged:
            continue
        for match in result.matches:
            match.store = layer.name
        marks = {"personal": True} if layer.kind == "personal" else {}
        merged.rules += [{**rule, **marks, "store": layer.name} for rule in result.rules]
        merged.warnings += result.warnings
        if layer.kind == "personal":
            merged.personal = result.matches
        else:
            others.append(result.matches)
    kept = {id(match) for match in _take_turns(others)[:limit]}
    rest = [[match for match in matches if id(match) in kept] for matches in others]
    merged.matches = _take_turns([merged.matches, *rest])
    return merged


def _take_turns(rankings: list[list[Match]]) -> list[Match]:
    """The scores of two stores do not compare, so the best of each comes first."""
    return list(filter(None, chain(*zip_longest(*rankings))))
