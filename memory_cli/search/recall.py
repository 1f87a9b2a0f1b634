"""A search as a user makes it: of every layer, with the use recorded."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from memory_cli.index.corpus import Corpus
from memory_cli.search.filters import Filters, in_scope
from memory_cli.search.overrides import Overrides
from memory_cli.search.search import Match, SearchResult, record_use, search
from memory_cli.store.layers import Layer, Layers
from memory_cli.store.reading import read
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from memory_cli.search.federation import Ranking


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

    def answer(snapshot: Snapshot, **changed: Any) -> list[SearchResult]:
        tried = snapshot.for_user(dates_from_history=True).with_settings(settings or {})
        return [search(tried, query, **options | changed) for query in queries]

    if at is not None:
        return read(workspace, answer, at=at)
    filters: Filters | None = options.get("filters")
    paths = [filters.path] if filters and filters.path else []
    layers = Layers(workspace, paths, text=" ".join(queries))
    if (path := layers.paths[0] if paths else None) and filters:
        options["filters"] = filters._replace(path=path)
    overrides = Overrides(layers)
    config = layers.config.with_overrides(settings) if settings else layers.config
    limit = options.get("limit") or config["search.limit"]
    is_shared = any(layer.kind != "personal" for layer in layers.others)
    rankings: dict[Layer, list[Ranking]] = {}

    def answer_in(layer: Layer, snapshot: Snapshot) -> list[SearchResult]:
        if path and layer.kind == "personal":
            return [SearchResult(query, []) for query in queries]
        if layer.kind == "personal" or not is_shared:
            return answer(snapshot)
        from memory_cli.search.federation import ranking_of

        hidden, corpus = overrides.hidden_in(layer, snapshot), Corpus.of(snapshot)
        must_be_scoped = path and layer.kind == "included"
        spare = len(corpus.index.with_facet("cites")) if must_be_scoped else 0
        results = answer(snapshot, limit=limit + len(hidden) + spare)
        for result in results:
            result.rules = [rule for rule in result.rules if rule["id"] not in hidden]
            result.matches = [match for match in result.matches if match.id not in hidden]
            if path and must_be_scoped:
                result.matches = [m for m in result.matches if _is_scoped_to(snapshot, m, path)]
        rankings[layer] = [ranking_of(corpus, each.query, each.matches) for each in results]
        return results

    found = dict(layers.read_each(answer_in))
    merged = []
    for number in range(len(queries)):
        results = {layer: each[number] for layer, each in found.items()}
        ranked = {layer: rankings[layer][number] for layer in found if layer in rankings}
        merged.append(_merge(results, ranked, limit))
        if record and not settings:
            _record_shown(results, merged[-1], filters, limit)
    for result in merged[:1]:
        result.warnings += layers.warnings
    return merged


def _record_shown(
    results: dict[Layer, SearchResult], merged: SearchResult, filters: Filters | None, limit: int
) -> None:
    """Each store logs those of its matches that the user saw."""
    shown = {id(match) for match in (*merged.matches, *merged.personal)}
    for layer, result in results.items():
        if not (filters and filters.path and layer.kind == "personal"):
            kept = [match for match in result.matches if id(match) in shown]
            is_cut = len(kept) < len(result.matches[:limit])
            record_use(layer.workspace, replace(result, matches=kept), filters, is_cut=is_cut)


def _is_scoped_to(snapshot: Snapshot, match: Match, path: str) -> bool:
    """An included store's globs speak of the reader's files. Its citations speak of its own."""
    entry = Corpus.of(snapshot).require(match.id)
    return bool(entry.applies_to) and in_scope(entry, path)


def _merge(
    results: dict[Layer, SearchResult], rankings: dict[Layer, "Ranking"], limit: int
) -> SearchResult:
    """The personal store's matches stay apart. The others share the `limit` places."""
    nearest = next(layer for layer in results if layer.kind == "nearest")
    merged = replace(results[nearest])
    for layer, result in results.items():
        if layer is nearest:
            continue
        for match in result.matches:
            match.store = layer.name
        marks = {"personal": True} if layer.kind == "personal" else {}
        merged.rules += [{**rule, **marks, "store": layer.name} for rule in result.rules]
        merged.warnings += result.warnings
        if layer.kind == "personal":
            merged.personal = result.matches
    if rankings:
        from memory_cli.search.federation import merge_rankings

        others = (ranking for layer, ranking in rankings.items() if layer is not nearest)
        merged.matches = merge_rankings([rankings[nearest], *others], limit)
    return merged
