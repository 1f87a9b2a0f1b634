"""Build the block that an agent should read: rules, the profile, and the relevant memories."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from memory_cli.block.text import RULES, BlockItem, fit_to_budget, pointer_key
from memory_cli.context import sessions
from memory_cli.context.notes import notes_on
from memory_cli.context.offer import Offer, RankedItem, Request
from memory_cli.context.sessions.state import SentItems
from memory_cli.gate.decision import MOST_ENTRIES
from memory_cli.results import Json, Notice, UsageError
from memory_cli.search.overrides import Overrides
from memory_cli.store import usage
from memory_cli.store.entry import count_tokens
from memory_cli.store.layers import PERSONAL, Layer, Layers
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace


@dataclass
class ContextResult:
    """The block, and what went into it."""

    # Empty when there is nothing to say.
    text: str
    tokens: int
    # The ids in the block, in its order.
    included: list[str]
    # How many the budget left out.
    omitted: int
    # Those of `included` that are from the personal store.
    personal: list[str] = field(default_factory=list)
    # Those from any other store than the nearest and the personal one, by its folder.
    stores: dict[str, list[str]] = field(default_factory=dict)
    # Why the block has no memories, if it has none.
    reason: str | None = None
    # With `explain`: the entries that the gate weighed, with their probabilities and the reasons.
    explain: list[Json] | None = None
    warnings: list[Notice] = field(default_factory=list)


def context(
    workspace: Workspace,
    prompt: str | None = None,
    *,
    budget: int | None = None,
    session: str | None = None,
    path: str | None = None,
    tags: Sequence[str] = (),
    record: bool = True,
    explain: bool = False,
) -> ContextResult:
    """With no prompt and no path, an overview. What `session` has been given is not repeated."""
    if budget is not None and budget < 0:
        raise UsageError("The budget must be a number of tokens, 0 or more.")
    if explain and prompt is None:
        raise UsageError("There is nothing to explain without a prompt.")
    request = Request(prompt, budget, path, tags)
    return build(
        workspace, request, SentItems(workspace, session), session, record=record, explain=explain
    )


def build(
    workspace: Workspace,
    request: Request,
    sent: SentItems,
    session: str | None,
    *,
    record: bool = True,
    notes: Sequence[BlockItem] = (),
    explain: bool = False,
) -> ContextResult:
    paths = request.action.files if request.action else filter(None, [request.path])
    layers = Layers(workspace, paths, request.folder, request.prompt or "")
    if request.path:
        request = request._replace(path=layers.paths[0])
    offers = _read_offers(layers, request)
    nearest = next(offer for offer in offers if offer.layer.kind == "nearest")
    budget = nearest.budget
    warnings = [warning for offer in offers for warning in offer.warnings] + layers.warnings
    standing = [] if request.action else notes_on(layers)
    standing += _without_repeats(item for offer in offers for item in offer.standing)
    standing = [item for item in standing if item.key not in sent.keys]
    merged = heapq.merge(*(offer.ranked for offer in offers), key=lambda each: each.order)
    offered = _under_one_cap([*merged])
    ranked = [i for i in offered if sent.keys.isdisjoint((i.key, pointer_key(i.key, budget)))]
    standing += [note for note in notes if note.key not in sent.keys]
    block = fit_to_budget(standing, ranked, budget, request.max_chars)
    entries = [item for item in block.items if item.id and not item.is_pointer]
    result = ContextResult(
        block.text,
        count_tokens(block.text),
        [item.id for item in entries],
        block.omitted,
        personal=[item.id for item in entries if item.store == PERSONAL],
        stores=_ids_by_store(entries),
        warnings=warnings,
    )
    if all(item.heading == RULES for item in entries):
        empty_reason = nearest.decision.reason if nearest.decision else "no_match"
        result.reason = "over_budget" if ranked else "already_given" if offered else empty_reason
    if explain:
        from memory_cli.gate.explain import explain_decision

        decisions = filter(None, (offer.decision for offer in offers))
        result.explain = [row for decision in decisions for row in explain_decision(decision)]
    if record:
        keys = [pointer_key(i.key, budget) if i.is_pointer else i.key for i in block.items]
        if keys and not sent.add(keys):
            # A client that reads two settings files runs the hook twice at once.
            return ContextResult("", 0, [], 0, reason="already_given", warnings=warnings)
        _log_usage(nearest, offers, request, result, session or sessions.current(workspace))
    return result


def _read_offers(layers: Layers, request: Request) -> list[Offer]:
    """Nearest first, and all under the nearest store's budget."""
    if request.budget is None:
        request = request._replace(budget=layers.config[request.budget_setting])
    overrides, top = Overrides(layers), layers.nearest.boundary

    def offer(layer: Layer, snapshot: Snapshot) -> Offer:
        snapshot = snapshot.for_user()
        return Offer(snapshot, request, layer, top, overrides.hidden_in(layer, snapshot))

    return [each for _, each in layers.read_each(offer)]


def _without_repeats(items: Iterable[BlockItem]) -> list[BlockItem]:
    """A text that two stores have comes once."""
    stores: dict[str, str] = {}
    return [i for i in items if not i.id or stores.setdefault(i.content, i.store) == i.store]


def _under_one_cap(ranked: list[RankedItem]) -> list[BlockItem]:
    """A prompt brings no more from several stores than it would from one."""
    items = _without_repeats(each.item for each in ranked)
    capped = [each.item for each in ranked if each.is_capped and each.item in items]
    surplus = capped[MOST_ENTRIES:]
    return [item for item in items if item not in surplus]


def _ids_by_store(entries: list[BlockItem]) -> dict[str, list[str]]:
    ids: dict[str, list[str]] = {}
    for item in entries:
        if item.store not in ("", PERSONAL):
            ids.setdefault(item.store, []).append(item.id)
    return ids


def _log_usage(
    nearest: Offer,
    offers: list[Offer],
    request: Request,
    result: ContextResult,
    session: str | None,
) -> None:
    project, query = nearest.workspace, request.prompt
    # A replay of the prompt alone would not give the same entries.
    narrowed = bool(request.path or request.tags or request.action) or None
    if decisions := [offer.decision for offer in offers if offer.decision]:
        is_open = any(decision.passed for decision in decisions)
        scored = [each for decision in decisions for each in decision.scored]
        usage.record(
            project,
            "gate",
            query=query,
            session=session,
            narrowed=narrowed,
            open=is_open,
            reason=result.reason or "relevant",
            scored=[
                {"id": each.entry.id, "probability": round(each.probability, 2)} for each in scored
            ],
            store_size=nearest.size,
        )
    if result.text:
        ids = list(result.included)
        elsewhere = {PERSONAL: result.personal, **result.stores}
        for offer in offers:
            if theirs := elsewhere.get(offer.layer.label):
                usage.record(offer.workspace, "injected", ids=theirs, session=session)
                for entry_id in theirs:
                    ids.remove(entry_id)
        path = next(iter(request.action.files), None) if request.action else request.path
        details = {"query": query, "path": path, "session": session, "narrowed": narrowed}
        personal = result.personal or None
        usage.record(
            project, "injected", ids=ids, personal=personal, tokens=result.tokens, **details
        )
