"""Whether a text says nothing that the other does not."""

import re
from collections import Counter
from itertools import pairwise

from memory_cli.conflicts import lexicon
from memory_cli.conflicts.difference import Difference, Wording, keys
from memory_cli.conflicts.words import Token
from memory_cli.text.analysis import fold

# A label or a caption is none: "Java runtime", "Return the width."
_STATEMENT = re.compile(
    r"^(?!\w+ (the|an?) ).*[.!。]\W*$|\b(is|are|has|have|must|shall|should|will|can|may)\b",
    re.DOTALL,
)
# Code, a quotation, a flag, a pattern: in these, case and punctuation count.
_LITERAL = re.compile(r'`([^`\n]+)`|"([^"\n]+)"|(?<![\w*])((?:[-!]|\*+\.)\w+)')


def have_the_same_literals(old: str, new: str) -> bool:
    return all(
        "".join(literal) in other
        for one, other in ((old, new), (new, old))
        for literal in _LITERAL.findall(one)
    )


def say_the_same(pair: Difference) -> bool:
    """Two texts with the same content words may still differ in a link, a tense or the order."""
    old, new = pair.sides
    if old.own or new.own or not have_the_same_literals(*pair.texts):
        return False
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


def _differ_only_in_padding(old: Wording, new: Wording) -> bool:
    """Another ending is meaning ("importer", "import"), but for a plural in a rewording."""
    olds, news = ([w for w in side.words if w.key not in lexicon.PADDING] for side in (old, new))
    glue = [[w.text.lower() for w in side.words if not w.is_content] for side in (old, new)]
    ending = "s" if glue[0] != glue[1] else ""
    forms = ((fold(a.text), fold(b.text)) for a, b in zip(olds, news, strict=True))
    return keys(olds) == keys(news) and all(
        a.removesuffix(ending) == b.removesuffix(ending) or lexicon.stem(a) != lexicon.stem(b)
        for a, b in forms
    )


def _links(side: Wording) -> Counter[tuple[str, str]]:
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


def _swap_a_link(old: Wording, new: Wording) -> bool:
    """As "a reply to Ann" against "a reply of Ann"."""
    olds, news = (
        {(a.key, b.key) for a, b in pairwise(_without_filler(side)) if a.key in lexicon.PLACES}
        for side in (old, new)
    )
    return bool({word for _, word in olds - news} & {word for _, word in news - olds})


def _without_filler(side: Wording) -> list[Token]:
    return [word for word in side.words if word.family != "filler"]


def _is_one_move(old: Wording, new: Wording) -> bool:
    """Whether one stretch of words moved. Two that trade places around a third take two moves."""
    common = set(keys(old.words)) & set(keys(new.words))
    first, second = (
        [key for key in keys(_without_filler(side)) if key in common] for side in (old, new)
    )
    differing = [at for at, (a, b) in enumerate(zip(first, second, strict=False)) if a != b]
    if len(first) != len(second) or not differing:
        return False
    middle = slice(differing[0], differing[-1] + 1)
    return "\0".join(second[middle]) in "\0".join(first[middle] * 2)


def one_says_more(pair: Difference) -> bool:
    """With a word more, what is no statement names another thing: "Java runtime (headless)"."""
    return all(map(_STATEMENT.search, pair.texts)) and any(
        long.own and not short.own and _says_more(pair, short, long)
        for short, long in (pair.sides, pair.sides[::-1])
    )


def _says_more(pair: Difference, short: Wording, long: Wording) -> bool:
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
