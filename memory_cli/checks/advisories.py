"""Warn of queries that pass and yet prove little, since the entry was fitted to them."""

from collections import defaultdict
from collections.abc import Iterator

from memory_cli.checks.verdict import passes
from memory_cli.checks.what_if import with_fields
from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice, quote_each
from memory_cli.store.cases import Case, Probe
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.analysis import Analyzer


def trigger_only(snapshot: Snapshot, cases: list[Case]) -> Iterator[Notice]:
    triggered = {entry.id for entry in Corpus.of(snapshot).with_facet("triggers")}
    untriggered = snapshot.with_settings({"search.weights.trigger": 0})
    for case in cases:
        for query in case.queries if case.memory_id in triggered else ():
            if _passes_only_in(snapshot, untriggered, case, query):
                message = (
                    f"'{query}' passes only because it repeats a trigger, so it proves little. "
                    "Add a query in a reader's own words."
                )
                yield Notice("trigger_only", case.path, message)


def keyword_only(snapshot: Snapshot, cases: list[Case]) -> Iterator[Notice]:
    corpus = Corpus.of(snapshot)
    suspects = []
    copies: defaultdict[Entry, set[str]] = defaultdict(set)
    for case in cases:
        entry = corpus.get(case.memory_id)
        for query in case.queries:
            if entry and (copied := _copied_keywords(corpus.analyzer, entry, query)):
                suspects.append((case, query, copied))
                copies[entry].update(copied)
    # One snapshot for all, since one for each entry would take quadratic time.
    plain = with_fields(
        snapshot,
        {e: {"keywords": [k for k in e.keywords if k not in copies[e]] or None} for e in copies},
    )
    for case, query, copied in suspects:
        if _passes_only_in(snapshot, plain, case, query):
            message = (
                f"'{query}' passes only because keywords repeats {quote_each(copied)}, so it "
                "proves little. Say that in the content, or ask in other words."
            )
            yield Notice("keyword_only", case.path, message)


def _copied_keywords(analyzer: Analyzer, entry: Entry, query: str) -> list[str]:
    """The keywords that have a word of the query which the content lacks."""

    def terms(text: str) -> set[str]:
        words = (each for word in analyzer.words(text) for each in (word, *word.parts))
        return {term for word in words if not word.is_stop for term in word.terms}

    lacking = terms(query) - terms(entry.content) if entry.keywords else set()
    return [keyword for keyword in entry.keywords if terms(keyword) & lacking]


def _passes_only_in(snapshot: Snapshot, other: Snapshot, case: Case, query: str) -> bool:
    probe = Probe("query", query)
    return not passes(other, case, probe) and passes(snapshot, case, probe)
