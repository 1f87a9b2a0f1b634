"""Why a hit has its score."""

import re
from dataclasses import dataclass, field
from functools import singledispatch

from memory_cli.search.intent import Intent
from memory_cli.search.lanes.lexical import content_words
from memory_cli.search.ranking import Hit, Ranker, SubstringRanker
from memory_cli.search.scoring import NEEDS_REVIEW, Scoring

_UNSPACED = "\u3040-\u9fff\uac00-\ud7af"
_TOKEN = rf"[{_UNSPACED}]|[^\W{_UNSPACED}]+(?:\+\+|#|(?:\.\d+)+)?"


@dataclass
class Explanation:
    # Each lane's share of the score. They add up to 1.
    lanes: dict[str, float]
    # The words of the query that matched.
    words: list[str]
    # What the sum of the lanes was multiplied by.
    factors: dict[str, float] = field(default_factory=dict)


@singledispatch
def explanations(
    ranker: Ranker, query: str, hits: list[Hit], intent: Intent | None
) -> list[Explanation]:
    found = ranker.fusion.lexical.scores_by_word(ranker.corpus.analyzer.words(query))
    scoring = ranker.scoring(query, intent)
    return [
        Explanation(
            _shares(scoring, hit),
            [word.text for word in found if hit.document in found[word]],
            _factors(ranker, scoring, hit, intent),
        )
        for hit in hits
    ]


@explanations.register
def _substring_explanations(
    ranker: SubstringRanker, query: str, hits: list[Hit], intent: Intent | None
) -> list[Explanation]:
    matched = ranker.substring.matched_words
    return [Explanation({"lexical": 1.0}, matched(query, hit.document)) for hit in hits]


def matching_spans(ranker: Ranker, query: str, text: str) -> list[tuple[int, int]]:
    """Where the words that `query` matches stand in `text`."""
    words = ranker.corpus.analyzer.words
    asked = set().union(*map(ranker.fusion.lexical.terms_for, content_words(words(query))))

    def is_asked(token: str) -> bool:
        found = (each for word in words(token) for each in (word, *word.parts))
        return any(not asked.isdisjoint(word.terms) for word in found)

    return [token.span() for token in re.finditer(_TOKEN, text) if is_asked(token[0])]


def _shares(scoring: Scoring, hit: Hit) -> dict[str, float]:
    number, fused = hit.document, scoring.fused
    own, lift = scoring.score(number), scoring.lift(number)
    for_lanes = (own - lift) / (fused.total.get(number) or 1)
    points = {lane: scores.get(number, 0) * for_lanes for lane, scores in fused.lanes.items()}
    points |= {"trigger": lift, "supersedes": hit.score - own}
    largest_first = sorted(points.items(), key=lambda pair: -pair[1])
    shares = {lane: round(part / (hit.score or 1), 3) for lane, part in largest_first}
    return {lane: share for lane, share in shares.items() if share > 0}


def _factors(ranker: Ranker, scoring: Scoring, hit: Hit, intent: Intent | None) -> dict[str, float]:
    entry = ranker.corpus.entry_at(hit.document)
    factors = {
        "priority": scoring.priority_gain(hit.document),
        "intent": intent.gain(entry) if intent else 1,
        "needs_review": NEEDS_REVIEW if entry.needs_review else 1,
    }
    return {name: round(factor, 3) for name, factor in factors.items() if factor != 1}
