"""Whether one query of a test case passes, and if not, why."""

from dataclasses import dataclass, field

from memory_cli.index.corpus import Corpus
from memory_cli.results import Refused
from memory_cli.search.ranking import Ranker
from memory_cli.store import layout
from memory_cli.store.cases import Case
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.analysis import fold_line

_DEEPEST_RANK = 1000


@dataclass
class Failure:
    memory_id: str
    priority: int
    query: str
    expected: list[str]
    found_ids: list[str]
    # blocking, warning or note
    severity: str
    # no_memory, not_found, rank, missing_phrase, forbidden or bad_query
    reason: str
    message: str
    path: str
    rank: int | None = None
    max_rank: int | None = None
    outranked_by: list[str] = field(default_factory=list)
    missing_words: list[str] = field(default_factory=list)
    missing_phrases: list[str] = field(default_factory=list)
    forbidden_ids: list[str] = field(default_factory=list)


def is_run(snapshot: Snapshot, case: Case) -> bool:
    """The test of a retired or expired entry is left out."""
    entry = Corpus.of(snapshot).get(case.memory_id)
    if entry is None:
        return snapshot.config.dialect.orphan_severity == "error"
    return entry.is_live(snapshot.now)


def passes(snapshot: Snapshot, case: Case, query: str) -> bool:
    ranker, max_rank = Ranker.of(snapshot), _max_rank(snapshot, case)

    def is_wanted(entry: Entry) -> bool:
        return entry.id == case.memory_id and not _missing_phrases(case, entry)

    try:
        if max_rank is None and not case.must_not_return:
            # Any rank will do, so nothing below the memory matters.
            return bool(ranker.rank(query, 1, is_wanted))
        hits = ranker.rank(query, max_rank)
    except Refused:
        return False
    return not any(hit.id in case.must_not_return for hit in hits) and any(
        is_wanted(ranker.corpus.entry_at(hit.document)) for hit in hits if hit.id == case.memory_id
    )


def failure_of(snapshot: Snapshot, case: Case, query: str) -> Failure | None:
    if passes(snapshot, case, query):
        return None
    ranker = Ranker.of(snapshot)
    entry = ranker.corpus.get(case.memory_id)
    max_rank = _max_rank(snapshot, case)
    priority = priority_of(snapshot, case, entry)
    failure = Failure(
        memory_id=case.memory_id,
        priority=priority,
        query=query,
        expected=case.must_include,
        found_ids=[],
        severity=severity_of(snapshot, priority) if entry else "blocking",
        reason="no_memory",
        message="" if entry else _orphan_message(snapshot, case.memory_id),
        path=snapshot.workspace.shown(case.path),
        max_rank=max_rank,
    )
    try:
        ranked = [hit.id for hit in ranker.rank(query, max_rank and max(max_rank, _DEEPEST_RANK))]
    except Refused as refusal:
        failure.reason, failure.message = "bad_query", refusal.message
        return failure
    failure.found_ids = ranked[:max_rank]
    if entry:
        failure.rank = ranked.index(entry.id) + 1 if entry.id in ranked else None
        failure.missing_phrases = _missing_phrases(case, entry)
        failure.forbidden_ids = [id_ for id_ in failure.found_ids if id_ in case.must_not_return]
        if entry.id not in failure.found_ids:
            failure.outranked_by = failure.found_ids
            failure.missing_words = ranker.missing_words(query, entry)
        failure.reason, failure.message = _reason_and_message(failure)
    return failure


def _orphan_message(snapshot: Snapshot, memory_id: str) -> str:
    corpus, path = Corpus.of(snapshot), layout.memory_path(memory_id)
    remedy = "Bring it back, or delete this test case."
    if path in corpus.index.column("path"):
        remedy = f"{snapshot.workspace.shown(path)} cannot be read, or has another id."
    return f"No entry has the id '{memory_id}'. {remedy}"


def priority_of(snapshot: Snapshot, case: Case, entry: Entry | None) -> int:
    if entry is None:
        return case.priority
    return snapshot.config.dialect.test_priority(case.priority, entry.priority)


def severity_of(snapshot: Snapshot, priority: int) -> str:
    if priority >= snapshot.config["priority_thresholds.blocking_failure"]:
        return "blocking"
    return (
        "warning" if priority >= snapshot.config["priority_thresholds.warning_failure"] else "note"
    )


def _max_rank(snapshot: Snapshot, case: Case) -> int | None:
    default: int | None = snapshot.config["tests.max_rank"]
    return case.max_rank or default


def _missing_phrases(case: Case, entry: Entry) -> list[str]:
    if not case.must_include:
        return []
    # A phrase may be broken over two lines of a page.
    text = fold_line(f"{entry.content}\n{entry.title}\n{entry.summary}")
    return [phrase for phrase in case.must_include if fold_line(phrase) not in text]


def quote_each(texts: list[str]) -> str:
    return ", ".join(f"'{text}'" for text in texts)


def _reason_and_message(failure: Failure) -> tuple[str, str]:
    causes = {}
    if failure.memory_id not in failure.found_ids:
        above = f", behind {', '.join(failure.outranked_by)}" if failure.outranked_by else ""
        if failure.rank:
            causes["rank"] = (
                f"It ranks {failure.rank} and must be within {failure.max_rank}{above}."
            )
        else:
            instead = f", only {', '.join(failure.found_ids[:5])}" if failure.found_ids else ""
            causes["not_found"] = f"The query does not find it{instead}."
        if words := failure.missing_words:
            noun = "word" if len(words) == 1 else "words"
            causes["words"] = f"It lacks the query's {noun} {quote_each(words)}."
    if failure.missing_phrases:
        causes["missing_phrase"] = f"Its content lacks {quote_each(failure.missing_phrases)}."
    if failure.forbidden_ids:
        causes["forbidden"] = f"The query must not return {', '.join(failure.forbidden_ids)}."
    return next(iter(causes), "missing_phrase"), " ".join(causes.values())
