"""Whether one query or prompt of a test case passes, and if not, why."""

from dataclasses import dataclass, field

from memory_cli.checks import delivery
from memory_cli.checks.filler import missing_words
from memory_cli.checks.what_if import without_flags
from memory_cli.index.corpus import Corpus
from memory_cli.results import Refused, clip, plural, quote_each
from memory_cli.search.ranking import Hit, Ranker
from memory_cli.store import layout
from memory_cli.store.cases import Case, Probe
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.analysis import fold_line

_DEEPEST_RANK = 1000
_FLAG_CHARS = 120


@dataclass
class Failure:
    memory_id: str
    priority: int
    # Or the prompt.
    query: str
    expected: list[str]
    found_ids: list[str]
    # blocking, warning or note
    severity: str
    # no_memory, not_found, rank, missing_phrase, forbidden, bad_query, not_delivered or delivered
    reason: str
    message: str
    path: str
    rank: int | None = None
    max_rank: int | None = None
    outranked_by: list[str] = field(default_factory=list)
    missing_words: list[str] = field(default_factory=list)
    missing_phrases: list[str] = field(default_factory=list)
    forbidden_ids: list[str] = field(default_factory=list)
    # query, prompt or silent_on
    kind: str = "query"
    # It would pass but for a `needs_review` flag, so it does not block.
    by_flag: bool = False

    @property
    def probe(self) -> Probe:
        return Probe(self.kind, self.query)


def is_run(snapshot: Snapshot, case: Case) -> bool:
    """The test of a retired or expired entry is left out."""
    entry = Corpus.of(snapshot).get(case.memory_id)
    if entry is None:
        return snapshot.config.dialect.orphan_severity == "error"
    return entry.is_live(snapshot.now)


def passes(snapshot: Snapshot, case: Case, probe: Probe) -> bool:
    if probe.kind == "query":
        return _query_passes(snapshot, case, probe.text)
    entry = Corpus.of(snapshot).get(case.memory_id)
    if entry is None:
        return False
    if probe.kind == "silent_on":
        return entry.id not in delivery.delivered_ids(snapshot, probe.text, pointers=True)
    is_delivered = entry.id in delivery.delivered_ids(snapshot, probe.text)
    return is_delivered and not _missing_phrases(case, entry)


def passes_unflagged(snapshot: Snapshot, case: Case, probe: Probe) -> bool:
    """Whether it passes, or would if no entry were flagged for review."""
    if passes(snapshot, case, probe):
        return True
    unflagged = snapshot.memoize(without_flags)
    return unflagged is not snapshot and passes(unflagged, case, probe)


def _query_passes(snapshot: Snapshot, case: Case, query: str) -> bool:
    ranker, max_rank = Ranker.of(snapshot), _max_rank(snapshot, case)
    try:
        if max_rank is None and not case.must_not_return:
            # Any rank will do, so nothing below the memory matters.
            return bool(ranker.rank(query, 1, lambda entry: _is_wanted(case, entry)))
        return hits_pass(snapshot, case, ranker.rank(query, max_rank))
    except Refused:
        return False


def hits_pass(snapshot: Snapshot, case: Case, hits: list[Hit], depth: int | None = None) -> bool:
    """Whether a query's hits show that it passes. `depth` is where they were cut off, if at all."""
    max_rank = _max_rank(snapshot, case)
    if depth and case.must_not_return and (max_rank is None or max_rank > depth):
        return False
    hits, entry_at = hits[:max_rank], Corpus.of(snapshot).entry_at
    return not any(hit.id in case.must_not_return for hit in hits) and any(
        _is_wanted(case, entry_at(hit.document)) for hit in hits if hit.id == case.memory_id
    )


def _is_wanted(case: Case, entry: Entry) -> bool:
    return entry.id == case.memory_id and not _missing_phrases(case, entry)


def failures_of(snapshot: Snapshot, case: Case) -> list[Failure]:
    return [failure for probe in case.probes if (failure := failure_of(snapshot, case, probe))]


def failure_of(snapshot: Snapshot, case: Case, probe: Probe) -> Failure | None:
    if passes(snapshot, case, probe):
        return None
    entry = Corpus.of(snapshot).get(case.memory_id)
    priority = priority_of(snapshot, case, entry)
    failure = Failure(
        memory_id=case.memory_id,
        priority=priority,
        query=probe.text,
        expected=case.must_include,
        found_ids=[],
        severity=severity_of(snapshot, priority) if entry else "blocking",
        reason="no_memory",
        message="" if entry else _orphan_message(snapshot, case.memory_id),
        path=snapshot.workspace.display_path(case.path),
        kind=probe.kind,
    )
    if probe.kind == "query":
        _explain_query(snapshot, case, entry, failure)
    elif entry:
        _explain_prompt(snapshot, case, entry, failure)
    if entry and passes_unflagged(snapshot, case, probe):
        failure.by_flag, failure.message = True, _flag_message(entry, failure)
        failure.severity = "note" if failure.severity == "note" else "warning"
    return failure


def _explain_query(snapshot: Snapshot, case: Case, entry: Entry | None, failure: Failure) -> None:
    failure.max_rank = max_rank = _max_rank(snapshot, case)
    try:
        hits = Ranker.of(snapshot).rank(failure.query, max_rank and max(max_rank, _DEEPEST_RANK))
    except Refused as refusal:
        failure.reason, failure.message = "bad_query", refusal.message
        return
    ranked = [hit.id for hit in hits]
    failure.found_ids = ranked[:max_rank]
    if entry:
        failure.rank = ranked.index(entry.id) + 1 if entry.id in ranked else None
        failure.missing_phrases = _missing_phrases(case, entry)
        failure.forbidden_ids = [id_ for id_ in failure.found_ids if id_ in case.must_not_return]
        if entry.id not in failure.found_ids:
            failure.outranked_by = failure.found_ids
            failure.missing_words = missing_words(snapshot, failure.query, entry)
        failure.reason, failure.message = _reason_and_message(failure)


def _explain_prompt(snapshot: Snapshot, case: Case, entry: Entry, failure: Failure) -> None:
    prompt = failure.query
    failure.found_ids = delivery.delivered_ids(snapshot, prompt)
    if failure.kind == "silent_on":
        failure.reason, failure.expected = "delivered", []
        failure.message = delivery.explain_noise(snapshot, prompt, entry)
    elif entry.id in failure.found_ids:
        failure.missing_phrases = _missing_phrases(case, entry)
        failure.reason, failure.message = _reason_and_message(failure)
    else:
        failure.reason = "not_delivered"
        failure.missing_words = missing_words(snapshot, prompt, entry)
        failure.message = delivery.explain_miss(snapshot, prompt, entry)


def _flag_message(entry: Entry, failure: Failure) -> str:
    if not entry.needs_review:
        return (
            "It fails only because other entries are flagged needs_review. "
            "`memory-cli review list` shows them."
        )
    cost = (
        f"it ranks {failure.rank}, not within {failure.max_rank}"
        if failure.reason == "rank"
        else "it fails"
    )
    return (
        f"Only because of its needs_review flag ({clip(entry.needs_review, _FLAG_CHARS)}), "
        f"{cost}. Settle that with `memory-cli verify {entry.id}`."
    )


def _orphan_message(snapshot: Snapshot, memory_id: str) -> str:
    corpus, path = Corpus.of(snapshot), layout.memory_path(memory_id)
    remedy = "Bring it back, or delete this test case."
    if path in corpus.index.column("path"):
        remedy = f"{snapshot.workspace.display_path(path)} cannot be read, or has another id."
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


def describe_missing_words(words: list[str]) -> str:
    return f"It lacks the {'word' if len(words) == 1 else 'words'} {quote_each(words)}."


def _reason_and_message(failure: Failure) -> tuple[str, str]:
    causes = {}
    if failure.memory_id not in failure.found_ids:
        if failure.rank:
            others = f" and {plural(failure.rank - 2, 'other')}" if failure.rank > 2 else ""
            causes["rank"] = (
                f"It ranks {failure.rank} and must be within {failure.max_rank}, "
                f"behind {failure.outranked_by[0]}{others}."
            )
        else:
            causes["not_found"] = "The query does not find it."
        if failure.missing_words:
            causes["words"] = describe_missing_words(failure.missing_words)
    if failure.missing_phrases:
        causes["missing_phrase"] = f"Its content lacks {quote_each(failure.missing_phrases)}."
    if failure.forbidden_ids:
        causes["forbidden"] = f"The query must not return {', '.join(failure.forbidden_ids)}."
    return next(iter(causes), "missing_phrase"), " ".join(causes.values())
