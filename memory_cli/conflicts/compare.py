"""Whether two texts surely say the same, or surely cannot both hold. All else is unclear."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise, product
from typing import NamedTuple

from memory_cli.conflicts import lexicon
from memory_cli.conflicts.difference import Difference, Side, content_keys, keys, quote
from memory_cli.conflicts.negation import find_denial
from memory_cli.conflicts.values import find_rival_values
from memory_cli.conflicts.words import Token
from memory_cli.index.facets import plain_content

CONFLICT_KINDS = ("contradiction", "duplicate", "overlap")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\sa-z])|(?<=。)(?=.)")
# A wording that this many other memories have is a template, and its values are a list.
_TEMPLATE = 3
# With more words of their own than these, two texts differ in more than one thing.
_MOST_DIFFERING = 10
_SPEAKER = re.compile(r"\w+( [A-Z]\w+)?: ")
_TALK = re.compile(r"[?!](\s|$)|\b(I|[Mm]y|me)\b")
_LEAD_IN = re.compile(r".*:\**\n(?=.)")
_FLAG = re.compile(r"(?<!\w)-\w+")


class PairVerdict(NamedTuple):
    """`kind` is one of CONFLICT_KINDS, or `unclear` or `compatible`."""

    kind: str
    reason: str

    @property
    def is_conflict(self) -> bool:
        return self.kind in CONFLICT_KINDS


def is_copy(old: str, new: str) -> bool:
    return plain_content(old) == plain_content(new) and _FLAG.findall(old) == _FLAG.findall(new)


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
    if not pair.old.own and not pair.new.own and _say_the_same(pair):
        return PairVerdict("duplicate", f"both say {quote(pair.old.content)}")
    if reason := _contradiction(pair):
        return PairVerdict("contradiction", reason)
    for short, long in (pair.sides, pair.sides[::-1]):
        if long.own and not short.own and _says_more(pair, short, long):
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
    return f"same subject, {reason}" if reason and pair.distinctive(among=_TEMPLATE) else ""


def _say_the_same(pair: Difference) -> bool:
    """Two texts with the same content words may still differ in a link, a tense or the order."""
    old, new = pair.sides
    if _links(old) != _links(new) or _swap_a_link(old, new):
        return False
    verbs = [{w.key for w in side.words if w.key in lexicon.LIGHT} for side in pair.sides]
    if verbs[0] - verbs[1] and verbs[1] - verbs[0]:
        return False
    glue = [sorted(w.key for w in side.words if not w.is_content) for side in pair.sides]
    if keys(old.content) == keys(new.content):
        past = [[w.text.endswith("ed") for w in side.content] for side in pair.sides]
        return past[0] == past[1] or glue[0] != glue[1]
    # "Production deploys" may become "deploys to production". With no such sign, order is meaning.
    links = [{w.key for w in side.words if w.family == "link"} for side in pair.sides]
    is_fronted = any(side.words[0].family == "link" for side in pair.sides)
    return (links[0] != links[1] or is_fronted) and _is_one_move(old, new)


def _links(side: Side) -> Counter[tuple[str, str]]:
    """Each negation, direction or condition, with the content word that it leads to."""
    links: Counter[tuple[str, str]] = Counter()
    following = ""
    for word in reversed(side.words):
        following = word.key if word.is_content else following
        is_idiom = word.key == "out" and keys(side.before(word)[:1]) == ["go"]
        if word.negates:
            links["not", following] += 1
        elif word.family == "link" and word.key not in lexicon.PLACES and not is_idiom:
            links[word.key, following] += 1
    return links


def _swap_a_link(old: Side, new: Side) -> bool:
    """As "a reply to Ann" against "a reply of Ann"."""
    olds, news = (
        {(a.key, b.key) for a, b in pairwise(_unpadded(side)) if a.key in lexicon.PLACES}
        for side in (old, new)
    )
    return bool({word for _, word in olds - news} & {word for _, word in news - olds})


def _unpadded(side: Side) -> list[Token]:
    return [word for word in side.words if word.family != "filler"]


def _is_one_move(old: Side, new: Side) -> bool:
    """Whether one stretch of words moved. Two that trade places around a third take two moves."""
    common = set(keys(old.words)) & set(keys(new.words))
    first, second = ([key for key in keys(_unpadded(side)) if key in common] for side in (old, new))
    differing = [at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b]
    if len(first) != len(second) or not differing:
        return False
    middle = slice(differing[0], differing[-1] + 1)
    return "\0".join(second[middle]) in "\0".join(first[middle] * 2)


def _says_more(pair: Difference, short: Side, long: Side) -> bool:
    """Whether the long text is the short one with words put in, and about the same thing."""
    added = set(long.own)
    kept = [word for word in long.content if word not in added]
    if keys(kept) != keys(short.content) or len(short.negations) != len(long.negations):
        return False
    if "also" in keys(long.words) or long.narrows(long.own[0]):
        return False
    if any(word.family in ("scope", "operator", "symbol") for word in long.own):
        return False
    dropped = {
        word.key for word in short.words if word.family == "link" or word.key in lexicon.LIGHT
    } - set(keys(long.words))
    if dropped - {"should", "only"} or _swap_a_link(short, long):
        return False
    inside = [word for word in long.own if word.clause <= kept[-1].clause]
    is_enough = len(kept) >= max(len(inside), 4 if inside else 3) and pair.evidence > max(
        1, len(inside) / 2
    )
    return is_enough and pair.distinctive(among=2) > 0
