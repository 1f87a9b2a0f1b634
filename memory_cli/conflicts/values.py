"""Whether two texts are the same but for one value, and the two values exclude each other."""

from itertools import pairwise, takewhile
from operator import attrgetter
from typing import NamedTuple

from memory_cli.conflicts import lexicon, quantities
from memory_cli.conflicts.difference import Difference, Wording, keys, quote
from memory_cli.conflicts.words import Token

_TIMES = frozenset({"weekday", "daypart", "clock", "period", "month", "date", "season"})
_AMOUNTS = quantities.FAMILIES - _TIMES
_SLOTS = {"on": "in", "at": "in", "within": "in", "by": "with", "through": "with", "via": "with"}
_LONGEST_VALUE = 4  # words
# How many words back a negation, a condition or a verb such as "supports" still governs a value.
_REACH = 4
# Texts that share this many distinctive words are about one thing, wherever a name differs.
_LONG = 8


class ValuePhrase(NamedTuple):
    """The words that stand where the other text has its value."""

    side: Wording
    words: list[Token]

    @property
    def before(self) -> list[Token]:
        return self.side.before(self.words[0])

    @property
    def after(self) -> list[Token]:
        return self.side.after(self.words[-1])

    @property
    def rest(self) -> list[Token]:
        """What else only this text says."""
        return [word for word in self.side.own_topic_words if word not in self.words]


def find_rival_values(pair: Difference) -> str:
    """The two values, quoted, or nothing."""
    if ("also" in keys(pair.old.words)) != ("also" in keys(pair.new.words)):
        return ""
    bounds = [_bounds(side) for side in pair.sides]
    if all(bounds) and bounds[0] != bounds[1] and bounds[0].keys() == bounds[1].keys():
        is_all = all(word.key in lexicon.BOUNDS for word in pair.old.own + pair.new.own)
        return str(pair) if is_all else ""
    kinds = {_kind(word) for word in pair.old.own} & {_kind(word) for word in pair.new.own}
    if all(any(map(_is_name, side.own)) for side in pair.sides):
        kinds.add("name")
    typed = kinds - {"", "name"}
    if len(typed) > 1 or typed & {"scope", "symbol"}:
        return ""
    kind = typed.pop() if typed else max(kinds, default="")
    old, new = (_phrase(side, kind) for side in pair.sides)
    if not old.words or not new.words or not _rest_is_slight(pair, old, new, kind):
        return ""
    # Where both have "also", it counts only beside the value: each adds one to a list.
    if "also" in keys(new.before[:_REACH] + new.after[:1]):
        return ""
    if not _exclude_each_other(pair, old, new, kind):
        return ""
    return f"{quote(old.words)} against {quote(new.words)}"


def _bounds(side: Wording) -> dict[str, str]:
    """Each amount that follows words such as "more than", with their direction."""
    words = (word for word in side.words if word.key != "than")
    return {
        amount.key: lexicon.BOUNDS[word.key]
        for word, amount in pairwise(words)
        if word.key in lexicon.BOUNDS and amount.family in _AMOUNTS
    }


def _kind(word: Token) -> str:
    """ "Monday at 9" is one value."""
    return "time" if word.family in _TIMES else word.family


def _is_name(word: Token) -> bool:
    return word.family == "name" or (word.family in lexicon.NAMED and not word.text.islower())


def _phrase(side: Wording, kind: str) -> ValuePhrase:
    """Its words of that kind, with the own words that follow at once. Nothing if they are apart."""
    words = [w for w in side.own if _kind(w) == kind or (kind == "name" and _is_name(w))]
    if not (words := words if kind else side.own_topic_words):
        return ValuePhrase(side, [])
    if (
        kind == "name"
        and words[0].place == 1
        and side.words[0] in side.own
        and words[0].text.istitle()
    ):
        words.insert(0, side.words[0])  # a first name that opens the text
    is_span = kind == "time" or "between" in keys(side.before(words[0])[:1])
    between = side.words[words[0].place : words[-1].place + 1]
    if not all(
        w in side.own or _is_name(w) or w.family == "filler" or (is_span and not w.is_content)
        for w in between
    ):
        return ValuePhrase(side, [])
    if kind in ("", "name") and words[0].clause != words[-1].clause:
        return ValuePhrase(side, [])
    words = [word for word in between if word.is_content]
    for word in side.own_topic_words:
        if word.place == words[-1].place + 1:
            words.append(word)
    return ValuePhrase(side, words if len(words) <= _LONGEST_VALUE else [])


def _rest_is_slight(pair: Difference, old: ValuePhrase, new: ValuePhrase, kind: str) -> bool:
    """Either text may say a little more, unless that is a second difference."""
    rest = old.rest + new.rest
    if all({"minimum", "maximum"} & set(keys(side.own)) for side in pair.sides):
        return False
    if not rest:
        return True
    allowed = (pair.evidence + 1) // 2 if kind == "name" else pair.evidence + 1
    if not kind or len(rest) > allowed or pair.swap_words(old.rest, new.rest):
        return False
    if any(value.side.narrows(word) for value in (old, new) for word in value.rest):
        return False
    if kind in _AMOUNTS or kind == "time":
        return True
    # Beside a vaguer value any other verb counts: "lives in Rome", "was born in Oslo".
    olds, news = ([w for w in value.side.own if w not in value.words] for value in (old, new))
    return not pair.swap_words(olds, news) and not (kind == "name" and old.rest and new.rest)


def _exclude_each_other(pair: Difference, old: ValuePhrase, new: ValuePhrase, kind: str) -> bool:
    both = old, new
    is_long = pair.distinctive(among=1) >= _LONG
    counts_other_things = _count_other_things(old, new, kind)
    if kind == "operator":
        return not counts_other_things
    if kind in _AMOUNTS:
        return not counts_other_things and all(_is_amount(value, is_long) for value in both)
    if any(map(_is_subject, both)):
        return any(map(_is_sole_holder, both)) and all(
            _is_sole_holder(v) or _slot(v) in ("with", "is") for v in both
        )
    if kind == "quantifier" or all(map(_is_manner, both)):
        return not counts_other_things
    if any(_picks_a_case(value) for value in both):
        return False
    if kind.startswith("opposite"):
        return not counts_other_things
    if any(_is_an_option(value) or (not is_long and _is_one_of_many(value)) for value in both):
        return False
    if kind and (is_long or kind != "name"):
        return kind == "name" or not counts_other_things
    return _fill_one_slot(pair, old, new, are_names=bool(kind))


def _count_other_things(old: ValuePhrase, new: ValuePhrase, kind: str) -> bool:
    """As "3 projects" and "5 seats", or "iOS 15" and "Android 10"."""
    if kind != "number":
        return all(any(_kind(word) != kind for word in value.words) for value in (old, new))
    following = (value.side.after(value.words[0]) for value in (old, new))
    counted = [set(keys(takewhile(attrgetter("is_content"), words))) for words in following]
    labels = [{word.key for word in value.before[:1] if _is_name(word)} for value in (old, new)]
    return any(one and other and not one & other for one, other in (counted, labels))


def _fill_one_slot(
    pair: Difference, old: ValuePhrase, new: ValuePhrase, *, are_names: bool
) -> bool:
    """A name or a plain word is a value only after a word that announces one."""
    both, slot = (old, new), _slot(old)
    if not slot or slot != _slot(new):
        return False
    if slot == "use":  # many things, but one for each purpose
        return all(keys(value.after[:1]) in (["as"], ["for"]) for value in both)
    if are_names:
        return True
    # A plain word needs more, as in "is stored as cents" or "the default branch is trunk".
    if any(word.family in _TIMES for word in old.words + new.words):
        return False
    if slot == "is":
        is_noun = not any(value.words[-1].text.endswith("ed") for value in both)
        return is_noun and bool(pair.shared & lexicon.SINGLING)
    return (
        slot != "to"
        and (slot == "as" or all(map(_is_passive, both)))
        and pair.distinctive(among=2) > 0
    )


def _is_amount(value: ValuePhrase, is_long: bool) -> bool:
    """Not a number that tells which one is meant, as in "worker 3", nor one of a list."""
    number, before = value.words[0], value.before
    if number.family != "number" or not before or before[0].family in ("link", "filler"):
        return not number.key.endswith(("st", "nd", "rd", "th")) or number.family != "number"
    if not number.text[0].isdigit():  # "five times"
        return True
    if before[0].key in lexicon.LABELS:
        return False
    is_listed = not is_long and bool(set(keys(before[1:2])) & (lexicon.ADDITIVE - {"requir"}))
    is_named = (
        before[0].is_content
        and before[0].family != "operator"
        and before[0].key not in lexicon.FRAMING
    )
    is_opening = before[0].place < 2 and value.side.words[0].key not in lexicon.LIGHT
    return not is_listed and not (is_named and is_opening and (value.after or number.place == 1))


def _is_subject(value: ValuePhrase) -> bool:
    return (
        any(word.key not in lexicon.PLACES for word in value.after[:1])
        and all(word.family == "filler" for word in value.before)
        and not set(keys(value.before)) & lexicon.COPULAS
    )


def _is_sole_holder(value: ValuePhrase) -> bool:
    """As Ann in "Ann owns billing" or in "Ann is the tech lead"."""
    following = keys(value.after)
    is_sole = following[:1] in (["own"], ["lead"], ["manag"]) or following[:2] == ["is", "the"]
    is_person = all(word.text.istitle() and word.text.isalpha() for word in value.words)
    return is_sole and is_person and not value.before and not value.side.negations


def _picks_a_case(value: ValuePhrase) -> bool:
    """ "For Go" and "for Rust" both hold, and so do "never on Monday" and "never on Friday"."""
    links = [word.key for word in value.before[:_REACH] if word.family == "link"]
    is_condition = links[:1] == ["for"] or set(links) & (lexicon.CONDITIONS - {"for"})
    is_denied = any(word.negates for word in value.before[: 2 * _REACH])
    is_kind = keys(value.before[:1]) == ["of"] and any(w.is_content for w in value.after[:1])
    return is_denied or is_kind or bool(is_condition and _kind(value.words[0]) != "time")


def _is_manner(value: ValuePhrase) -> bool:
    """As "lazily" at the end of a sentence."""
    word = value.words[0]
    return word.text.endswith("ly") and word.family not in _TIMES and not value.side.after(word)


def _is_an_option(value: ValuePhrase) -> bool:
    return bool(lexicon.OPTIONAL & set(keys(value.before)))


def _is_one_of_many(value: ValuePhrase) -> bool:
    """One may support many things, and what happened once may happen again."""
    before = [word for word in value.before if word.key not in ("a", "an", "the")]
    nearest = keys(before[:2])
    if nearest and nearest[0] in lexicon.LINKS:
        is_additive = nearest[-1] in lexicon.ADDITIVE_BEFORE_LINK and nearest != ["at", "work"]
    else:
        is_additive = bool(set(nearest[:1]) & lexicon.ADDITIVE) and not _is_passive(value)
    is_event = any(w.text.endswith("ed") for w in before[:2]) and not _is_passive(value)
    has_one = ("has", "a") in pairwise(keys(value.side.words))
    is_loose = not {"about", "been", "there"}.isdisjoint(keys(before[: _REACH + 1]))
    return is_additive or is_event or has_one or is_loose


def _is_passive(value: ValuePhrase) -> bool:
    verb = next((word for word in value.before if word.family not in ("link", "filler")), None)
    is_participle = verb and (verb.text.endswith("ed") or verb.text in lexicon.PARTICIPLES)
    return bool(is_participle and set(keys(value.before)) & lexicon.COPULAS)


def _slot(value: ValuePhrase) -> str:
    """The word that announces a value: a preposition, "is" or "uses"."""
    for word in value.before:
        if word.key in lexicon.COPULAS or word.key in ("name", "call"):
            return "is"
        if word.key in ("use", "prefer"):
            return "with" if word.text == "using" else "use"
        if word.family != "filler":
            is_link = word.family == "link" and word.key not in ("and", "or", "of")
            return _SLOTS.get(word.key, word.key) if is_link else ""
    return ""
