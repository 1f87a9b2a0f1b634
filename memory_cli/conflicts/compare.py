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
from memory_cli.text.analysis import fold

CONFLICT_KINDS = ("contradiction", "duplicate", "overlap")
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?=[^\sa-z])|(?<=。)(?=.)")
# With more words of their own than these, two texts differ in more than one thing.
_MOST_DIFFERING = 10
_SPEAKER = re.compile(r"\w+( [A-Z]\w+)?: ")
_TALK = re.compile(r"[?!](\s|$)|\b(I|[Mm]y|me)\b")
_LEAD_IN = re.compile(r".*:\**\n(?=.)")
# A label or a caption is none: "Java runtime", "Return the width."
_STATEMENT = re.compile(
    r"^(?!\w+ (the|an?) ).*[.!。]\W*$|\b(is|are|has|have|must|shall|should|will|can|may)\b",
    re.DOTALL,
)
# Code, a quotation, a flag, a pattern: in these, case and punctuation count.
_LITERAL = re.compile(r'`([^`\n]+)`|"([^"\n]+)"|(?<![\w*])((?:[-!]|\*+\.)\w+)')


class PairVerdict(NamedTuple):
    """`kind` is one of CONFLICT_KINDS, or `unclear` or `compatible`."""

    kind: str
    reason: str

    @property
    def is_conflict(self) -> bool:
        return self.kind in CONFLICT_KINDS


def is_copy(old: str, new: str) -> bool:
    return plain_content(old) == plain_content(new) and _have_the_same_literals(old, new)


def _have_the_same_literals(old: str, new: str) -> bool:
    return all(
        "".join(literal) in other
        for one, other in ((old, new), (new, old))
        for literal in _LITERAL.findall(one)
    )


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
    if verdict.kind == "duplicate" and not _have_the_same_literals(old, new):
        verdict = PairVerdict("unclear", "the same words, with other signs or case")
    # With a word more, what is no statement names another thing: "Java runtime (headless)".
    if verdict.kind == "overlap" and not all(map(_STATEMENT.search, (old, new))):
        verdict = verdict._replace(kind="unclear")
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
    return f"same subject, {reason}" if reason and not pair.is_of_a_template() else ""


def _say_the_same(pair: Difference) -> bool:
    """Two texts with the same content words may still differ in a link, a tense or the order."""
    old, new = pair.sides
    if _links(old) != _links(new) or _swap_a_link(old, new):
        return False
    if keys(old.content) == keys(new.content):
        return _differ_only_in_padding(old, new)
    for group in (lexicon.LIGHT, lexicon.FILLERS - lexicon.PADDING):
        olds, news = (group.intersection(keys(side.words)) for side in pair.sides)
        if olds - news and news - olds:
            return False
    # "Production deploys" may become "deploys to production". With no such sign, order is meaning.
    links = [{w.key for w in side.words if w.family == "link"} for side in pair.sides]
    is_fronted = any(side.words[0].family == "link" for side in pair.sides)
    return (links[0] != links[1] or is_fronted) and _is_one_move(old, new)


def _differ_only_in_padding(old: Side, new: Side) -> bool:
    """Another ending is meaning ("importer", "import"), but for a plural with its article."""
    olds, news = ([w for w in side.words if w.key not in lexicon.PADDING] for side in (old, new))
    ending = "s" if len(old.words) != len(new.words) else ""
    forms = ((fold(a.text), fold(b.text)) for a, b in zip(olds, news, strict=True))
    return keys(olds) == keys(news) and all(
        a.removesuffix(ending) == b.removesuffix(ending) or lexicon.stem(a) != lexicon.stem(b)
        for a, b in forms
    )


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
