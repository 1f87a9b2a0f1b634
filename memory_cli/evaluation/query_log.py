"""Real prompts and searches from the usage log, with what was picked for them then."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from typing import NamedTuple

from memory_cli.evaluation.evaluate import Ranking
from memory_cli.evaluation.queries import LabelledQuery
from memory_cli.evaluation.sampling import sample
from memory_cli.evaluation.sides import on_date
from memory_cli.gate.decision import decide
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Notice, Refused, plural
from memory_cli.search import semantic
from memory_cli.search.ranking import Ranker
from memory_cli.store import reading, usage
from memory_cli.store.activity import ids_in
from memory_cli.store.secrets import MASK
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

STRATEGIES = ("recent", "random")
_HOW_FILLED = "`search`, `context` and the prompt hook fill it as they are used."


class LoggedQuery(NamedTuple):
    query: str
    at: datetime
    # A prompt went through the context gate. Anything else was a search.
    is_prompt: bool
    picked: tuple[str, ...]
    # What was picked, corrected by any feedback on this query.
    relevant: tuple[str, ...] = ()


class QueryLog(NamedTuple):
    asked: list[LoggedQuery]
    warnings: list[Notice]


def log_events(workspace: Workspace, excluded: Collection[str], *kinds: str) -> Iterator[Json]:
    """The events of these kinds, oldest first, outside the sessions that are `excluded`."""
    searched = _queries_of_sessions(workspace, excluded) if excluded else set()
    for event in usage.events(workspace, *kinds):
        session = event.get("session")
        if not (str(session) in excluded if session else str(event.get("query")) in searched):
            yield event


def _queries_of_sessions(workspace: Workspace, sessions: Collection[str]) -> set[str]:
    """A search may be logged with no session. The call that made it has one."""
    queries: set[str] = set()
    for call in usage.events(workspace, "call"):
        given = call.get("arguments")
        if str(call.get("session")) in sessions and isinstance(given, dict):
            for value in filter(None, (given.get("query"), given.get("queries"))):
                queries.update(map(str, value if isinstance(value, list) else [value]))
    return queries


def from_log(
    workspace: Workspace,
    *,
    excluded: Collection[str] = (),
    limit: int | None = None,
    strategy: str = "recent",
    seed: int = 1,
) -> QueryLog:
    """Each query once, as it was last answered, newest first."""
    latest: dict[str, LoggedQuery] = {}
    useful: defaultdict[str, dict[str, bool]] = defaultdict(dict)
    partial: set[str] = set()
    kinds = ("retrieved", "gate", "injected", "useful", "not_useful")
    for event in log_events(workspace, excluded, *kinds):
        kind, query, ids = event["event"], event.get("query"), tuple(ids_in(event))
        if not isinstance(query, str) or not query.strip():
            continue
        if kind in ("useful", "not_useful"):
            useful[query] |= dict.fromkeys(ids, kind == "useful")
        elif not _is_replayable(event):
            partial.add(query)
        # What an open gate picked is in the `injected` event after it, unless it was a repeat.
        elif kind != "gate" or not event.get("open"):
            latest.pop(query, None)
            latest[query] = LoggedQuery(
                query, datetime.fromisoformat(event["at"]), kind != "retrieved", ids
            )
    left_out = _not_replayed_warnings(len(partial - latest.keys()))
    if not latest:
        where = " outside those sessions" if excluded else ""
        raise Refused(
            "no_queries",
            f"The usage log has no prompt or search{where}. "
            + (left_out[0].message if left_out else _HOW_FILLED),
        )
    queries = list(reversed(latest))
    chosen = queries[:limit] if strategy == "recent" else sample(queries, limit, seed)
    rules = reading.read(workspace, rule_ids)
    asked = [without_rules(_with_feedback(latest[query], useful[query]), rules) for query in chosen]
    return QueryLog(asked, left_out)


def to_labelled_queries(logged: list[LoggedQuery], rules: Collection[str]) -> list[LabelledQuery]:
    """The logged queries that have at least one relevant entry."""
    found = [without_rules(each, rules) for each in logged]
    if not any(each.relevant for each in found):
        raise Refused("no_queries", "Nothing was picked for any of the logged prompts.")
    return [LabelledQuery(each.query, each.relevant) for each in found if each.relevant]


def rule_ids(snapshot: Snapshot) -> set[str]:
    return {rule.id for rule in Corpus.of(snapshot).rules()}


def without_rules(logged: LoggedQuery, rules: Collection[str]) -> LoggedQuery:
    """Rules come with every prompt, so they do not count as retrieved."""
    if not logged.is_prompt:
        return logged
    return logged._replace(
        picked=tuple(id_ for id_ in logged.picked if id_ not in rules),
        relevant=tuple(id_ for id_ in logged.relevant if id_ not in rules),
    )


def replay(snapshot: Snapshot, asked: Sequence[LoggedQuery], depth: int) -> list[Ranking]:
    """What these files give for each query on its own day, which is what "yesterday" goes by."""
    semantic.require(snapshot)
    picks: list[Ranking] = []
    for _, of_one_day in groupby(asked, key=lambda each: each.at.date()):
        queries = list(of_one_day)
        dated = on_date(snapshot, queries[0].at)
        for each in queries:
            picks.append(_replay_query(dated, each, depth))
            snapshot.workspace.progress("Replaying", len(picks), len(asked))
    return picks


def _replay_query(snapshot: Snapshot, logged: LoggedQuery, depth: int) -> list[str]:
    """A prompt goes through the gate, and anything else through search."""
    if not logged.is_prompt:
        hits = Ranker.of(snapshot).rank(logged.query, max(depth, len(logged.picked)))
        return [hit.id for hit in hits]
    return [each.entry.id for each in decide(snapshot, logged.query).passed]


def _is_replayable(event: Json) -> bool:
    """The log does not have a search's filters, the end of a long prompt, or a secret."""
    query = event["query"]
    return not (event.get("narrowed") or len(query) >= usage.STRING_CHARS or MASK in query)


def _not_replayed_warnings(count: int) -> list[Notice]:
    queries = plural(count, "query", "queries")
    message = f"Left out {queries} that had a filter or a secret, or that the log has cut short."
    return [Notice("not_replayed", "", message)] if count else []


def _with_feedback(logged: LoggedQuery, useful: dict[str, bool]) -> LoggedQuery:
    judged = dict.fromkeys(logged.picked, True) | useful
    return logged._replace(relevant=tuple(id_ for id_, good in judged.items() if good))
