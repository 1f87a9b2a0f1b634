"""Decide which entries bear on a prompt, if any do.

Search always has a best hit, and its score has no meaning of its own. So the gate looks at the
words: how much of a sentence an entry covers, and how much of the entry that takes.
"""

import heapq
import math
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, pairwise
from typing import NamedTuple

from memory_cli.gate.prompt import Prompt, Span, shortened
from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes.trigger import TriggerLane
from memory_cli.search.ranking import Hit, Ranker
from memory_cli.store.entry import HISTORY_PRIORITY, Entry
from memory_cli.store.snapshot import Snapshot

_THRESHOLD = 1.0
# What a shared word gains if it is the entry's topic, a name, or next to another shared word.
_TOPIC, _NAME, _PHRASE = 0.5, 0.5, 0.2
# One word is often shared by chance, and two or three seldom are.
_SEVERAL = 0.25
_LEADING_WORDS = 3
# The more entries there are, the more of them share words with a prompt by chance.
_STORE_DOUBT = 0.11
# What was only said in a conversation needs a better match than what someone chose to keep.
_HISTORY = 0.8
# A long entry shares words by chance, unless they are this much of it.
_ENOUGH_OF_ENTRY = 1 / 12
# An entry is left out if the best one is this many times as strong, unless search puts it on top.
_OUTCLASSED = 3
# Cosines: at the first, shared words count as they would without a model. From the second, none
# is needed in a small store. In a large one, something is always that close.
_NEAR, _CLOSE, _CLOSE_DOUBT = 0.3, 0.4, 1.5
_NEAREST, _LEAST_GAIN, _MOST_GAIN = 100, 0.3, 1.3
# The best hits of search are weighed first, then others until this many in a row have failed.
_FAVOURITES, _MISSES_IN_A_ROW = 8, 8
_LOGGED = 5
# Inside a sentence: a word with a capital or a digit, an identifier, a path or code.
_NAMES = r"(?<=[^.!?:\s] )(?=\S{0,40}?(?:[A-Z0-9_`]|\w[./]\w))\S+"


class Scored(NamedTuple):
    entry: Entry
    # For a page, the section that fits best.
    section: int
    strength: float

    @property
    def probability(self) -> float:
        return self.strength * 0.3 / (self.strength * 0.3 + 0.7)

    @property
    def shared(self) -> list[str]:
        return []

    @property
    def factors(self) -> dict[str, float]:
        return {}


class GateDecision(NamedTuple):
    passed: list[Scored]
    # The strongest, whether they passed or not, for the log.
    scored: list[Scored]
    reason: str


def assess(snapshot: Snapshot, text: str, entry: Entry) -> Scored:
    """How likely `entry` is to be useful for a prompt, whether or not it would be delivered."""
    scored = decide(snapshot, text, lambda other: other.id == entry.id).scored
    return scored[0] if scored else Scored(entry, 0, 0.0)


def decide(
    snapshot: Snapshot,
    text: str,
    accept: Callable[[Entry], bool] = lambda entry: True,
    most: int = 64,
) -> GateDecision:
    """About `most` entries that `accept` lets through: facts, then history, as search ranks."""
    corpus, text = Corpus.of(snapshot), shortened(text)
    prompt = Prompt(corpus, text)
    fired = TriggerLane(corpus).matches(prompt.words)
    if not prompt.spans and not fired:
        return GateDecision([], [], "no_informative_words")
    ranker = Ranker.of(snapshot)
    hits = ranker.rank(text, most)
    cosines = _cosines(ranker, text, hits)
    favourites = [hit.document for hit in hits[:_FAVOURITES]]
    others = (number for number in _candidates(corpus, prompt, fired) if number not in favourites)
    found: dict[str, Scored] = {}
    among_facts, among_all = _crowding(corpus)
    misses = 0
    for number in chain(favourites, others):
        entry, section = corpus.entry_at(number), number - corpus.first_document(number)
        if entry.pinned or not entry.is_live(snapshot.now) or not accept(entry):
            continue
        if entry.is_page and not snapshot.config["context.pages"]:
            continue
        trust = among_all * _HISTORY if is_history(entry) else among_facts
        strength = _strength(prompt, number, entry, section) * trust
        if cosines is not None:
            strength = _with_meaning(strength, cosines.get(number, 0.0), trust)
        if number in fired or prompt.is_all_in(number):
            strength = max(strength, _THRESHOLD)
        if entry.id not in found or strength > found[entry.id].strength:
            found[entry.id] = Scored(entry, section, strength)
        misses = 0 if strength >= _THRESHOLD or number in favourites else misses + 1
        if misses >= _MISSES_IN_A_ROW or len(found) >= max(most, len(favourites)):
            break
    return _decision(found.values(), hits, {corpus.entry_at(number).id for number in fired})


def is_history(entry: Entry) -> bool:
    return entry.priority <= HISTORY_PRIORITY or (
        entry.kind == "episodic" and "handover" in entry.tags
    )


def _crowding(corpus: Corpus) -> tuple[float, float]:
    """What a strength is worth among the store's facts, and among all of its entries.

    Imported turns can outnumber the facts by far, and must not make those count for less.
    """
    priorities = [each for each in corpus.index.column("priority") if each is not None]
    facts = len([each for each in priorities if each > HISTORY_PRIORITY])
    return (1 + facts / 100) ** -_STORE_DOUBT, (1 + len(priorities) / 100) ** -_STORE_DOUBT


def _decision(found: Iterable[Scored], hits: list[Hit], triggered: set[str]) -> GateDecision:
    scored = sorted(found, key=lambda each: (-each.strength, each.entry.id))
    if not scored:
        return GateDecision([], [], "no_match")
    places = {hit.id: place for place, hit in enumerate(hits)}
    exempt = triggered.union(hit.id for hit in hits[:2])

    def bar(entry: Entry) -> float:
        """A turn that has the very words of the prompt does not outclass a fact."""
        rivals = (each for each in scored if is_history(entry) or not is_history(each.entry))
        return next(rivals).strength / _OUTCLASSED

    passed = [
        each
        for each in scored
        if each.strength >= _THRESHOLD
        and (each.strength >= bar(each.entry) or each.entry.id in exempt)
    ]
    passed.sort(key=lambda each: (is_history(each.entry), places.get(each.entry.id, len(hits))))
    return GateDecision(passed, scored[:_LOGGED], "relevant" if passed else "weak_match")


def _cosines(ranker: Ranker, text: str, hits: list[Hit]) -> dict[int, float] | None:
    """None without a model. Only of the hits, since search knows that OPS-43 is not OPS-42."""
    if ranker.fusion.semantic is None:
        return None
    nearest = ranker.fusion.semantic.cosines(text, _NEAREST)
    return {hit.document: nearest.get(hit.document, 0.0) for hit in hits}


def _with_meaning(strength: float, cosine: float, trust: float) -> float:
    """A model lets in a paraphrase, and keeps out a word that is used in another sense."""
    gain = min(_MOST_GAIN, max(cosine / _NEAR, _LEAST_GAIN))
    return max(strength * gain, cosine / _CLOSE * math.pow(trust, _CLOSE_DOUBT))


def _candidates(corpus: Corpus, prompt: Prompt, fired: set[int]) -> Iterator[int]:
    """Documents, the likeliest first, going by the index alone."""
    best = dict.fromkeys(fired, math.inf)
    for span in prompt.spans:
        shared: dict[int, float] = {}
        scale = (span.trust**2 / span.total) ** (1 / 3)
        for term, weight in span.weights.items():
            for number in prompt.holders(term):
                shared[number] = shared.get(number, 0.0) + weight * scale
        best.update({n: weight for n, weight in shared.items() if weight > best.get(n, 0.0)})
    ids, priorities, lengths = map(corpus.index.column, ("id", "priority", "length"))
    queue = [(-weight, -priorities[n], lengths[n], ids[n], n) for n, weight in best.items()]
    heapq.heapify(queue)
    while queue:
        yield heapq.heappop(queue)[-1]


def _strength(prompt: Prompt, number: int, entry: Entry, section: int) -> float:
    """How well the document answers the sentence that it fits best."""
    part = entry.sections[section] if entry.sections else None
    text = part["text"] if part else entry.content
    terms = prompt.terms_in(text)
    labels = [entry.id.rpartition("/")[2], entry.subject, entry.title, *entry.tags]
    labels += [*entry.keywords, *entry.aliases, part["heading"] if part else ""]
    topic = {*terms[:_LEADING_WORDS], *prompt.terms_in(" ".join(labels), parts=True)}
    names = set(prompt.terms_in(" ".join(re.findall(_NAMES, text)), parts=True))
    pairs, length = set(pairwise(terms)), len(set(terms)) or 1

    held = prompt.terms_held_by(number)

    def against(span: Span) -> float:
        shared = {term: span.weights[term] for term in held if term in span.weights}
        if not shared:
            return 0.0
        evidence = _PHRASE * len(span.pairs & pairs) + sum(
            weight * (1 + _TOPIC * (term in topic) + _NAME * (term in names))
            for term, weight in shared.items()
        )
        of_entry = min(1.0, len(shared) / length / _ENOUGH_OF_ENTRY)
        of_span = span.coverage(sum(shared.values()))
        evidence *= math.pow(len(shared), _SEVERAL)
        return evidence * math.sqrt(of_span * of_entry) * span.trust

    return max(map(against, prompt.spans), default=0.0)
