"""Whether two texts surely say the same, or surely cannot both hold. All else is unclear."""

import re
from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

from memory_cli.conflicts.difference import Difference, content_keys, quote
from memory_cli.conflicts.negation import find_denial
from memory_cli.conflicts.sameness import have_the_same_literals, one_says_more, say_the_same
from memory_cli.conflicts.values import find_rival_values
from memory_cli.index.facets import plain_content

CONFLICT_KINDS = ("contradiction", "duplicate", "overlap")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\sa-z])|(?<=。)(?=.)")
# With more words of their own than these, two texts differ in more than one thing.
_MOST_DIFFERING = 10
_SPEAKER = re.compile(r"\w+( [A-Z]\w+)?: ")
_TALK = re.compile(r"[?!](\s|$)|\b(I|[Mm]y|me)\b")
_LEAD_IN = re.compile(r".*:\**\n(?=.)")


class PairVerdict(NamedTuple):
    """`kind` is one of CONFLICT_KINDS, or `unclear` or `compatible`."""

    kind: str
    reason: str

    @property
    def is_conflict(self) -> bool:
        return self.kind in CONFLICT_KINDS


def is_copy(old: str, new: str) -> bool:
    return plain_content(old) == plain_content(new) and have_the_same_literals(old, new)


def shared_fraction(old: str, new: str) -> float:
    """The Jaccard index of their content words."""
    olds, news = content_keys(old), content_keys(new)
    return len(olds & news) / (len(olds | news) or 1)


def is_mostly_shared(old: str, new: str) -> bool:
    """Whether one may be a rewording or a correction of the other."""
    return shared_fraction(old, new) >= 0.5


def compare(old: str, new: str, others: Sequence[str] = ()) -> PairVerdict:
    """`others` are texts near the two, which show what wording is common."""
    if is_copy(old, new):
        return PairVerdict("duplicate", "the same words")
    if _is_talk(old) or _is_talk(new):
        return PairVerdict("compatible", "a turn of a conversation")
    if not content_keys(old) & content_keys(new):
        return PairVerdict("compatible", "no word in common")
    # Items of one list have the line that introduces it, which does not make them alike.
    if (lead := _LEAD_IN.match(old)) and new.startswith(lead[0]):
        old, new = old.removeprefix(lead[0]), new.removeprefix(lead[0])
    verdict = _compare_whole(Difference(old, new, others))
    olds, news = _SENTENCE_END.split(old.strip()), _SENTENCE_END.split(new.strip())
    if verdict.kind != "unclear" or (len(olds) > 1) == (len(news) > 1):
        return verdict
    # One sentence may contradict a sentence of a longer memory.
    for one, other in product(olds, news):
        if is_mostly_shared(one, other) and (
            reason := _contradiction(Difference(one, other, others))
        ):
            return PairVerdict("contradiction", reason)
    return verdict


def _is_talk(text: str) -> bool:
    return bool(_SPEAKER.match(text) and _TALK.search(text))


def _compare_whole(pair: Difference) -> PairVerdict:
    if say_the_same(pair):
        return PairVerdict("duplicate", f"both say {quote(pair.old.content)}")
    if reason := _contradiction(pair):
        return PairVerdict("contradiction", reason)
    if one_says_more(pair):
        return PairVerdict("overlap", str(pair))
    are_apart = all(any(word.family == "scope" for word in side.own) for side in pair.sides)
    return PairVerdict("compatible" if are_apart else "unclear", str(pair))


def _contradiction(pair: Difference) -> str:
    """The reason why they cannot both hold, or nothing."""
    if len(pair.old.own) + len(pair.new.own) > _MOST_DIFFERING:
        return ""
    reason = find_denial(pair)
    if not reason and len(pair.old.denials) == len(pair.new.denials):
        reason = find_rival_values(pair)
    return f"same subject, {reason}" if reason and not pair.is_of_a_template() else ""
