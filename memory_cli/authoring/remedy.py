"""The one change that would make failing tests pass. Each is tried before it is advised."""

from collections.abc import Sequence

from memory_cli.advice import Advice, Argument, Verb
from memory_cli.checks.verdict import Failure, passes
from memory_cli.checks.what_if import with_fields
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.store.snapshot import Snapshot


def remedy(snapshot: Snapshot, failures: Sequence[Failure]) -> list[Advice]:
    """For the tests of the entry that is being written."""
    first = failures[0]
    if first.missing_phrases:
        template = "Keep that phrase in the content, or give the new one with {}."
        return [Advice(template, Argument("must_include"))]
    if first.reason == "forbidden":
        return [Advice("Make the query more specific, or take that id out of must_not_return.")]
    # A failure of delivery says itself what to change.
    if first.kind != "query":
        return []
    if keywords := _mending_keywords(snapshot, failures):
        return [Advice("Say that in the content, or pass {}.", keywords)]
    return [Advice("Ask more specifically, with words that are in the content.")]


def remedy_by_update(snapshot: Snapshot, failures: Sequence[Failure]) -> list[Advice]:
    """For the tests of an entry that is in the store. Empty if keywords would not do."""
    keywords = _mending_keywords(snapshot, failures)
    update = Verb("update", failures[0].memory_id)
    return [Advice("To mend that test, run {} with {}.", update, keywords)] if keywords else []


def _mending_keywords(snapshot: Snapshot, failures: Sequence[Failure]) -> Argument | None:
    """The whole new list, if with it each failing query of the first failure's entry passes."""
    entry = Corpus.of(snapshot).require(failures[0].memory_id)
    own = [each for each in failures if each.memory_id == entry.id and each.kind == "query"]
    if entry.is_page or not all(failure.missing_words for failure in own):
        return None
    asked = {failure.probe for failure in own}
    tests = [(c, p) for c in Cases.of(snapshot).for_entry(entry.id) for p in asked & {*c.probes}]
    # Every keyword also draws unrelated prompts, so one for each query is tried first.
    fewest = [max(failure.missing_words, key=len) for failure in own]
    for words in (fewest, [word for failure in own for word in failure.missing_words]):
        keywords = list(dict.fromkeys([*entry.keywords, *words]))
        tried = with_fields(snapshot, {entry: {"keywords": keywords}})
        if tests and all(passes(tried, *test) for test in tests):
            return Argument("keywords", keywords)
    return None
