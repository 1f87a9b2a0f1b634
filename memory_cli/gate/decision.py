"""Decide which entries bear on a prompt, if any do.

Search always has a best hit, and its score has no meaning of its own. The gate gives each entry a
probability of being useful, and lets through the few that reach `context.threshold`.
"""

from collections.abc import Callable, Collection, Iterable
from functools import cached_property
from math import exp, fsum, log
from typing import NamedTuple

from memory_cli.gate import model
from memory_cli.gate.candidates import Candidates
from memory_cli.gate.prompt import Prompt, cut_middle, questions_around_paste
from memory_cli.index.corpus import Corpus
from memory_cli.index.documents import documents_from, first_document_of
from memory_cli.search.lanes.trigger import TriggerLane
from memory_cli.store.entry import HISTORY_PRIORITY, Entry
from memory_cli.store.snapshot import Snapshot
from memory_cli.transcripts.inserted import strip_inserted_text

MOST_ENTRIES = 4
_LOGGED = 5
# These odds are policy, and not fitted. What an author tied to a phrase, a symbol or a file gains
# this much, and what was only said in a conversation needs a better match than a fact.
_TRIGGER_ODDS, _EXACT_ODDS, _FILE_ODDS, _HISTORY_SHARE = 10_000, 19, 4, 0.5


class Scored(NamedTuple):
    entry: Entry
    # For a page, the section that fits best.
    section: int
    probability: float
    # The prompt's words that it has, by falling weight.
    shared: list[str]
    # The terms of the log-odds, by name.
    factors: dict[str, float]
    # Its citation that the prompt names.
    named: str | None = None


class GateDecision(NamedTuple):
    passed: list[Scored]
    # The likeliest, whether they passed or not.
    scored: list[Scored]
    reason: str


def decide(
    snapshot: Snapshot,
    text: str,
    accept: Callable[[Entry], bool] = lambda entry: True,
    *,
    threshold: float | None = None,
) -> GateDecision:
    """What the prompt brings, of the live entries that are not rules and that `accept` takes.

    The likeliest come first, but facts before history.
    """
    readings = _readings(snapshot, text)

    def is_eligible(entry: Entry) -> bool:
        is_allowed = snapshot.config["context.pages"] or not entry.is_page
        return is_allowed and not entry.pinned and entry.is_live(snapshot.now) and accept(entry)

    scored = _best_of_each(
        reading.score(number) for reading in readings for number in reading.shortlist(is_eligible)
    )
    least = snapshot.config["context.threshold"] if threshold is None else threshold
    passed = [each for each in scored if each.probability >= least]
    passed.sort(key=lambda each: is_history(each.entry) and "trigger" not in each.factors)
    passed = [
        each
        for place, each in enumerate(passed)
        if place < MOST_ENTRIES or "trigger" in each.factors
    ]
    if passed:
        reason = "relevant"
    elif all(term.is_common for term in readings[0].prompt.terms.values()):
        reason = "no_informative_words"
    else:
        reason = "weak_match" if scored else "no_match"
    return GateDecision(passed, scored[:_LOGGED], reason)


def assess(snapshot: Snapshot, text: str, entry: Entry) -> Scored:
    """How likely `entry` is to be useful for a prompt, whether or not it would be delivered."""
    index = Corpus.of(snapshot).index
    documents = documents_from(index, first_document_of(index, entry))
    readings = _readings(snapshot, text)
    return _best_of_each(reading.score(number) for reading in readings for number in documents)[0]


def is_history(entry: Entry) -> bool:
    return entry.priority <= HISTORY_PRIORITY or (
        entry.kind == "episodic" and "handover" in entry.tags
    )


class _Contest:
    """The candidates of one pool of documents, and the model that weighs them."""

    def __init__(self, corpus: Corpus, prompt: Prompt, left_out: Collection[int]) -> None:
        self.candidates = candidates = Candidates(corpus, prompt, left_out)
        weights = model.fitted_weights(candidates.has_meaning)
        self.estimator = model.Estimator(weights, *candidates.features())


class _Reading:
    """One prompt against one store."""

    def __init__(self, snapshot: Snapshot, text: str) -> None:
        self._corpus = corpus = Corpus.of(snapshot)
        self.prompt = Prompt(corpus, cut_middle(text))
        self._triggered = TriggerLane(corpus).matches(self.prompt.words)
        self._named = {}
        if corpus.index.with_facet("cites"):
            from memory_cli.gate.named import mentions

            self._named = mentions(corpus, text)
        self._unused, self._history = snapshot.memoize(_unused_and_history)

    @cached_property
    def _facts(self) -> _Contest:
        """Imported turns can outnumber the facts by far, and must not make those count for less."""
        return _Contest(self._corpus, self.prompt, self._unused | self._history)

    @cached_property
    def _everything(self) -> _Contest:
        return _Contest(self._corpus, self.prompt, self._unused)

    def shortlist(self, is_eligible: Callable[[Entry], bool]) -> set[int]:
        def is_wanted(number: int) -> bool:
            return is_eligible(self._corpus.entry_at(number))

        found = set(self._facts.candidates.best(is_wanted))
        if self._history:
            found.update(self._history.intersection(self._everything.candidates.best(is_wanted)))
        return found.union(filter(is_wanted, (*self._triggered, *self._named)))

    def score(self, number: int) -> Scored:
        entry, first = self._corpus.entry_at(number), self._corpus.first_document(number)
        contest = self._everything if number in self._history else self._facts
        candidate = contest.candidates.candidate(number)
        factors = contest.estimator.factors(candidate)
        if is_history(entry):
            factors["history"] = log(_HISTORY_SHARE)
        if mention := self._named.get(first):
            factors["named"] = _gain(factors, _EXACT_ODDS if mention.is_exact else _FILE_ODDS)
        if first in self._triggered:
            factors["trigger"] = _gain(factors, _TRIGGER_ODDS)
        evidence, terms = contest.estimator.evidence(candidate), list(self.prompt.terms.values())
        places = sorted(evidence, key=evidence.__getitem__, reverse=True)
        return Scored(
            entry,
            number - first,
            round(1 / (1 + exp(-fsum(factors.values()))), 6),
            [terms[place].word.text for place in places],
            factors,
            mention.citation if mention else None,
        )


def _readings(snapshot: Snapshot, text: str) -> list[_Reading]:
    typed = strip_inserted_text(text)
    return [_Reading(snapshot, each) for each in (typed, *questions_around_paste(typed))]


def _best_of_each(scored: Iterable[Scored]) -> list[Scored]:
    """Each entry once, the likeliest first."""
    best: dict[str, Scored] = {}
    for each in sorted(
        scored, key=lambda s: (-s.probability, -s.entry.priority, s.entry.id, s.section)
    ):
        best.setdefault(each.entry.id, each)
    return list(best.values())


def _gain(factors: dict[str, float], odds: float) -> float:
    """What the log-odds rise by when `odds` are added to the odds."""
    return log(1 + odds / exp(fsum(factors.values())))


def _unused_and_history(snapshot: Snapshot) -> tuple[set[int], set[int]]:
    """The documents that no prompt can get, and those that record what was said."""
    corpus = Corpus.of(snapshot)
    pages = [] if snapshot.config["context.pages"] else corpus.index.with_facet("page")
    unused = {n for first in (*corpus.hidden, *pages) for n in documents_from(corpus.index, first)}
    priorities = enumerate(corpus.index.column("priority"))
    return unused, {n for n, each in priorities if each is not None and each <= HISTORY_PRIORITY}
