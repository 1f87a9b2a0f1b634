"""The one change that would make failing tests pass. Each is tried before it is advised."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from memory_cli.advice import Advice, Argument, Verb
from memory_cli.checks.filler import filler_in
from memory_cli.checks.verdict import Failure, passes
from memory_cli.checks.what_if import with_fields
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.search.ranking import Ranker
from memory_cli.store.snapshot import Snapshot

# A prompt of at most this many words may be its own trigger.
_TRIGGER_WORDS = 8


def remedy(snapshot: Snapshot, failures: Sequence[Failure]) -> list[Advice]:
    """For the tests of the entry that is being written."""
    first = failures[0]
    if first.missing_phrases:
        template = "Keep that phrase in the content, or give the new one with {}."
        return [Advice(template, Argument("must_include"))]
    if first.reason == "forbidden":
        return [Advice("Make the query more specific, or take that id out of must_not_return.")]
    arguments = _mending_arguments(snapshot, failures)
    # A failure of delivery has said what to change.
    if first.kind != "query":
        return [Advice(f"It passes with {_slots(arguments)}.", *arguments)] if arguments else []
    if arguments:
        mend = Advice(f"Say that in the content, or pass {_slots(arguments)}.", *arguments)
        return [mend, Advice("The first is better: `test` warns of a query that needs a keyword.")]
    return [Advice("Ask more specifically, with words that are in the content.")]


def remedy_by_update(snapshot: Snapshot, failures: Sequence[Failure]) -> list[Advice]:
    """For the tests of the first failure's entry, which is in the store."""
    entry_id = failures[0].memory_id
    arguments = _mending_arguments(snapshot, [f for f in failures if f.memory_id == entry_id])
    template = f"To mend that test, run {{}} with {_slots(arguments)}."
    return [Advice(template, Verb("update", entry_id), *arguments)] if arguments else []


def _slots(arguments: list[Argument]) -> str:
    return " and ".join("{}" for _ in arguments)


def _mending_arguments(snapshot: Snapshot, failures: Sequence[Failure]) -> list[Argument]:
    """Whole new lists, with which these failures pass and no other test of the entry breaks."""
    entry = Corpus.of(snapshot).require(failures[0].memory_id)
    failed = {failure.probe for failure in failures}
    if entry.is_page or any(probe.kind == "silent_on" for probe in failed):
        return []
    tests = [
        (case, probe)
        for case in Cases.of(snapshot).for_entry(entry.id)
        for probe in case.probes
        if probe in failed or passes(snapshot, case, probe)
    ]
    for additions in _additions(snapshot, failures):
        lists = {
            name: list(dict.fromkeys([*getattr(entry, name), *texts]))
            for name, texts in additions.items()
            if texts
        }
        tried = with_fields(snapshot, {entry: lists})
        if lists and all(passes(tried, *test) for test in tests):
            return [Argument(name, texts) for name, texts in lists.items()]
    return []


def _additions(snapshot: Snapshot, failures: Sequence[Failure]) -> Iterator[dict[str, list[str]]]:
    """The mildest first: a keyword draws other queries too, and a trigger overrules the gate."""
    yield {"keywords": [_keyword_for(snapshot, f) for f in failures if f.missing_words]}
    yield {"keywords": [word for failure in failures for word in failure.missing_words]}
    if prompts := [failure.query for failure in failures if failure.kind == "prompt"]:
        yield {
            "keywords": [word for f in failures if f.kind == "query" for word in f.missing_words],
            "triggers": [phrase for text in prompts if (phrase := _key_phrase(snapshot, text))],
        }


def _keyword_for(snapshot: Snapshot, failure: Failure) -> str:
    """One missing word, or two in a row: what the fewest entries have, and then the longest."""
    ranker, words = Ranker.of(snapshot), failure.missing_words
    pairs = [pair for pair in map(" ".join, pairwise(words)) if pair in failure.query.lower()]

    def document_frequency(text: str) -> int:
        analysed = ranker.corpus.analyzer.words(text)
        return sum(len(ranker.fusion.lexical.word_scores(word)) for word in analysed)

    return min([*words, *pairs], key=lambda text: (document_frequency(text), -len(text)))


def _key_phrase(snapshot: Snapshot, prompt: str) -> str:
    """Its longest pair of content words, else all of it if it is short and not all filler."""
    filler = filler_in(snapshot, prompt)
    words = [word.text for word in Corpus.of(snapshot).analyzer.words(prompt)]
    pairs = [" ".join(pair) for pair in pairwise(words) if filler.isdisjoint(pair)]
    is_short = len(words) <= _TRIGGER_WORDS and not filler.issuperset(words)
    return max(pairs, key=len, default=" ".join(words) if is_short else "")
