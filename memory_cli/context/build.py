"""Build the block that an agent should read: rules, the profile, and the relevant memories."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain, zip_longest

from memory_cli.block.text import RULES, fit_to_budget, pointer_key
from memory_cli.context import sessions
from memory_cli.context.offer import Offer, Request
from memory_cli.context.sessions.state import SentItems
from memory_cli.results import Notice, Refused, UsageError
from memory_cli.search.recall import personal_store
from memory_cli.store import usage
from memory_cli.store.entry import count_tokens
from memory_cli.store.reading import read
from memory_cli.store.workspace import Workspace


@dataclass
class ContextResult:
    # Empty when there is nothing to say.
    text: str
    tokens: int
    # The ids in the block, in its order.
    included: list[str]
    # How many the budget left out.
    omitted: int
    # Those of `included` that are from the personal store.
    personal: list[str] = field(default_factory=list)
    # Why the block has no memories, if it has none.
    reason: str | None = None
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
) -> ContextResult:
    """With no prompt and no path, an overview. What `session` has been given is not repeated."""
    if budget is not None and budget < 0:
        raise UsageError("The budget must be a number of tokens, 0 or more.")
    request = Request(prompt, budget, path, tags)
    return build(workspace, request, SentItems(workspace, session), session, record=record)


def build(
    workspace: Workspace,
    request: Request,
    sent: SentItems,
    session: str | None,
    *,
    record: bool = True,
) -> ContextResult:
    offers = [read(workspace, lambda snapshot: Offer(snapshot.for_user(), request))]
    budget, warnings = offers[0].budget, offers[0].warnings
    if personal := personal_store(workspace):
        own = request._replace(budget=budget)
        try:
            offers.append(
                read(personal, lambda snapshot: Offer(snapshot.for_user(), own, personal=True))
            )
            warnings += offers[-1].warnings
        except Refused as refusal:
            warnings.append(Notice(refusal.code, str(personal.root), refusal.message))
    standing = [item for offer in offers for item in offer.standing if item.key not in sent.keys]
    # Scores of two stores do not compare, so the stores take turns.
    offered = list(filter(None, chain(*zip_longest(*(offer.ranked for offer in offers)))))
    ranked = [i for i in offered if sent.keys.isdisjoint((i.key, pointer_key(i.key, budget)))]
    block = fit_to_budget(standing, ranked, budget, request.max_chars)
    entries = [item for item in block.items if item.id and not item.is_pointer]
    result = ContextResult(
        block.text,
        count_tokens(block.text),
        [item.id for item in entries],
        block.omitted,
        personal=[item.id for item in entries if item.personal],
        warnings=warnings,
    )
    if all(item.heading == RULES for item in entries):
        empty_reason = offers[0].decision.reason if offers[0].decision else "no_match"
        result.reason = "over_budget" if ranked else "already_given" if offered else empty_reason
    if record:
        keys = [pointer_key(i.key, budget) if i.is_pointer else i.key for i in block.items]
        if keys and not sent.add(keys):
            # A client that reads two settings files runs the hook twice at once.
            return ContextResult("", 0, [], 0, reason="already_given", warnings=warnings)
        _log_usage(offers, request, result, session or sessions.current(workspace))
    return result


def _log_usage(
    offers: list[Offer], request: Request, result: ContextResult, session: str | None
) -> None:
    project, query = offers[0].workspace, request.prompt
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
            store_size=offers[0].size,
        )
    if result.text:
        ids = list(result.included)
        for personal_id in result.personal:
            ids.remove(personal_id)
        path = next(iter(request.action.files), None) if request.action else request.path
        details = {"query": query, "path": path, "session": session, "narrowed": narrowed}
        personal = result.personal or None
        usage.record(
            project, "injected", ids=ids, personal=personal, tokens=result.tokens, **details
        )
        if personal:
            usage.record(offers[-1].workspace, "injected", ids=personal, session=session)
