"""Queries with the ids that they should find: a store's test cases, or a file of them."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

from memory_cli.checks.suite import chosen_cases
from memory_cli.results import Refused
from memory_cli.search.ranking import check_query
from memory_cli.store import decoding
from memory_cli.store.cases import Case
from memory_cli.store.snapshot import Snapshot

_SHAPE = 'Each line should be {"query": "…", "relevant": ["id", …]}.'
# A plain prompt may start with a bracket too, as in "[urgent] …".
_JSON_START = r'\s*(```|\{\s*["}/]|\[\s*(["{\]/]|$))'


class LabelledQuery(NamedTuple):
    query: str
    relevant: tuple[str, ...]


def from_cases(snapshot: Snapshot) -> list[LabelledQuery]:
    if labelled := by_query(chosen_cases(snapshot)):
        return labelled
    raise Refused(
        "no_queries",
        "The store has no test case to measure with. Add some, or pass --queries FILE.",
    )


def by_query(cases: Iterable[Case]) -> list[LabelledQuery]:
    """A query that several test cases share counts once, and should find all of their entries."""
    relevant: dict[str, dict[str, None]] = {}
    for case in cases:
        for query in case.queries:
            relevant.setdefault(query, {})[case.memory_id] = None
    return [LabelledQuery(query, tuple(ids)) for query, ids in relevant.items()]


def parse_queries(data: bytes, name: str) -> list[LabelledQuery]:
    """JSON Lines of `{query, relevant}`, or one JSON list of them."""
    rows = _parse_rows(data, name)
    if not rows:
        raise Refused("no_queries", f"{name} holds no query. {_SHAPE}")
    return [
        _parse_labelled_query(row, f"{name}, query {place}") for place, row in enumerate(rows, 1)
    ]


def parse_turns(data: bytes, name: str) -> list[str]:
    """A query a line, or JSON of queries or of objects with a `query`, such as earlier packets."""
    rows = _parse_rows(data, name, may_be_plain=not name.endswith((".json", ".jsonl")))
    queries = []
    for place, row in enumerate(rows, 1):
        query = row.get("query") if isinstance(row, dict) else row
        if not isinstance(query, str):
            cause = 'It should be text, or {"query": "…"}.'
            raise Refused("invalid_queries", f"{name}, turn {place}: {cause}")
        if query := query.strip():
            check_query(query)
            queries.append(query)
    if not queries:
        raise Refused("no_queries", f"{name} holds no query. Write one on each line.")
    return queries


def _parse_rows(data: bytes, name: str, *, may_be_plain: bool = False) -> list[Any]:
    """The items of a JSON list or of JSON Lines, or else the lines of plain text."""
    try:
        text = decoding.decode(data)
        if may_be_plain and not re.match(_JSON_START, text):
            return text.splitlines()
        rows = decoding.parse_documents(text)
    except decoding.Unreadable as fault:
        raise fault.refusal(name) from None
    return rows[0] if len(rows) == 1 and isinstance(rows[0], list) else rows


def _parse_labelled_query(row: Any, place: str) -> LabelledQuery:
    def fault(cause: str) -> Refused:
        return Refused("invalid_queries", f"{place}: {cause} {_SHAPE}")

    if not isinstance(row, dict):
        raise fault("This is not an object.")
    query, relevant = row.get("query"), row.get("relevant")
    if not isinstance(query, str):
        raise fault("'query' is missing, or is not text.")
    try:
        check_query(query)
    except Refused as refusal:
        raise fault(refusal.message) from None
    ids = relevant if isinstance(relevant, list) else [relevant]
    # Collections number their documents, and JSON writers drop the quotes.
    if not ids or not all(type(id_) in (str, int) and str(id_).strip() for id_ in ids):
        raise fault("'relevant' should list at least one id.")
    return LabelledQuery(query, tuple(dict.fromkeys(str(id_).strip() for id_ in ids)))
