"""Whether two statements are one fact in other words.

No one sign tells, so a logistic model weighs several. benchmarks/conflicts_fit.py prints WEIGHTS.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from memory_cli.conflicts import lexicon, subjects
from memory_cli.conflicts.alignment import AlignedStatement, Alignment, content_words, keys
from memory_cli.conflicts.words import Token, read_words

# The cosine of two texts' sentence vectors.
Similarity = Callable[[str, str], float]

# The log odds that a sign adds: (by words alone, with sentence vectors).
WEIGHTS = {
    "bias": (-3.0, -7.8),
    "shared words": (2.2, 1.2),
    "shared light words": (1.7, 1.1),
    "shared value": (1.8, 1.1),
    "shared claim": (2.0, 1.2),
    "shared root": (4.0, 2.7),
    "own words": (-0.6, -0.2),
    "length": (-1.0, -0.8),
    "own value": (-1.3, -1.1),
    "other order": (0.6, 0.9),
    "same subject": (-1.7, -1.8),
    "same verb, own words": (-0.6, -0.6),
    "other subject": (-1.7, -1.4),
    "cosine": (0.0, 7.3),
    "cosine of own words": (0.0, 4.1),
}
# The log odds that it takes to refuse, in the same two cases.
_ENOUGH = (0.5, -0.5)
_ANSWERS_THE_TEST = 2.0
# Below this cosine, words that stand in one place are not synonyms, nor are texts about one thing.
_AKIN = 0.45
CLOSE = 0.8
# Long sentences on one topic share many words by chance, so only this many may differ.
_OWN_WORDS = 4


class RewordingSigns(NamedTuple):
    """What is known besides the two texts: the model, and the new memory's test."""

    similarity: Similarity | None = None
    queries: Sequence[str] = ()
    phrases: Sequence[str] = ()


def is_reworded(pair: Alignment, evidence: RewordingSigns) -> bool:
    similarity = evidence.similarity
    if differ_on_purpose(pair, similarity):
        return False
    is_answered = _answers_the_test(pair, evidence)
    old, new = (keys(content_words(side.statement.terms)) for side in pair.sides)
    is_vouched_for = is_answered or (similarity and _cosine(pair, similarity) >= CLOSE)
    if old - new and new - old and len(old ^ new) > _OWN_WORDS + 2 * bool(is_vouched_for):
        return False
    column = bool(similarity)
    odds = sum(
        WEIGHTS[name][column] * sign for name, sign in rewording_features(pair, similarity).items()
    )
    return odds + _ANSWERS_THE_TEST * is_answered > _ENOUGH[column]


def differ_on_purpose(pair: Alignment, similarity: Similarity | None) -> bool:
    """What no likeness outweighs. Vectors barely notice one changed value or negation."""
    old, new = (side.statement for side in pair.sides)
    own = [content_words(side.only) for side in pair.sides]
    lists = [(old.label, new.label), (old.having("denied"), new.having("denied"))]
    if (
        pair.differ_in_polarity
        or pair.are_converse
        or any(swap.family for swap in pair.swaps)
        or any(word.family == "relative" for word in own[0] + own[1])
        or any(a and b and not keys(a) <= keys(b) and not keys(b) <= keys(a) for a, b in lists)
        or subjects.trade_places(pair)
        or any(_names_another_thing(*sides) for sides in (pair.sides, pair.sides[::-1]))
    ):
        return True
    if similarity and _cosine(pair, similarity) < _AKIN:
        return True
    if not (pair.is_parallel and any(own) and all(side.only for side in pair.sides)):
        return False
    # In one frame each replaced word is meant. The model may vouch for a verb, but it puts
    # "tennis" as near to "chess" as to a synonym.
    is_replaced = any(pair.same_verb or pair.share_a_head(swap) for swap in pair.swaps)
    if is_replaced or not similarity:
        return True
    return all(own) and _own_cosine(pair, similarity) < _AKIN


def rewording_features(pair: Alignment, similarity: Similarity | None) -> dict[str, float]:
    old, new = (content_words(side.only) for side in pair.sides)
    orders = [list(dict.fromkeys(word.key for word in side.shared)) for side in pair.sides]
    found = {
        "bias": 1.0,
        "shared words": min(pair.shared, 6),
        "shared light words": min(len(orders[0]) - pair.shared, 2),
        "shared value": pair.share_a_value,
        "shared claim": pair.share_a_claim,
        "shared root": any(_have_one_root(a, b) for a in old for b in new),
        "own words": len(keys(pair.old.statement.terms) ^ keys(pair.new.statement.terms)),
        "length": sum(len(side.statement.text.split()) for side in pair.sides) / 10,
        "own value": any(word.family not in ("", "period") for word in old + new),
        # Who rewords a sentence rebuilds it. Who states another fact keeps the frame.
        "other order": orders[0] != orders[1],
        "same subject": keys(pair.old.subject) == keys(pair.new.subject),
        "same verb, own words": pair.same_verb and bool(old and new),
        "other subject": bool(subjects.subject_difference(pair)),
    }
    if similarity:
        found["cosine"] = _cosine(pair, similarity)
        found["cosine of own words"] = _own_cosine(pair, similarity)
    return found


def _answers_the_test(pair: Alignment, evidence: RewordingSigns) -> bool:
    """Whether the old one has the phrases of the new one's test, and fits a query as well."""
    old, new = (keys(side.statement.terms) for side in pair.sides)
    answer = keys([word for phrase in evidence.phrases for word in read_words(phrase)]) - {""}
    questions = (keys(content_words(read_words(query))) - answer for query in evidence.queries)
    return (
        bool(answer)
        and answer <= old
        and any(len(asked & old) >= max(1, len(asked & new)) for asked in questions)
    )


def _names_another_thing(side: AlignedStatement, other: AlignedStatement) -> bool:
    """ "Room 12" has nothing to do with "12 seats" or "week 12"."""
    known = keys(other.statement.terms) | lexicon.MEASURES
    numbers = side.statement.numbers_by_label
    return any(label not in known and number.text.isdigit() for label, number in numbers.items())


def _have_one_root(first: Token, second: Token) -> bool:
    """As "explain" and "explanation" do, whose stems differ."""
    return not first.family and len(first.key) > 3 and first.key[:4] == second.key[:4]


def _cosine(pair: Alignment, similarity: Similarity) -> float:
    return similarity(pair.old.statement.text, pair.new.statement.text)


def _own_cosine(pair: Alignment, similarity: Similarity) -> float:
    old, new = (" ".join(word.text for word in side.only) for side in pair.sides)
    return similarity(old, new) if old and new else _AKIN
