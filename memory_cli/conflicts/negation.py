"""Whether one text denies what the other states."""

from itertools import takewhile

from memory_cli.conflicts.difference import Difference, Wording, keys, quote
from memory_cli.conflicts.words import Token

_PREFERRING = ("over", "than", "not")


def find_denial(pair: Difference) -> str:
    """What shows that they are the same but for a negation, or nothing."""
    negative, positive = sorted(pair.sides, key=lambda side: -len(side.denials))
    if len(negative.denials) == len(positive.denials):
        return "" if pair.old.own or pair.new.own else _reversed_preference(pair)
    extra, details = negative.own_topic_words, positive.own_topic_words
    if len(extra + details) > (pair.evidence + 1 if len(pair.shared) > 1 else 0):
        return ""
    is_contrast = any(word.family == "contrast" for word in negative.denials)
    if not is_contrast and pair.swap_words(pair.old.own_topic_words, pair.new.own_topic_words):
        return ""
    if any(side.narrows(word) for side in pair.sides for word in side.own_topic_words):
        return ""
    denied_by_both = {key for word in positive.denials for key in _negated_keys(positive, word)[:1]}
    for word in negative.denials:
        # "Not on Sundays" denies a special case, and leaves room for the rule.
        reach = takewhile(lambda other: other.key not in ("and", "but"), negative.before(word))
        is_special = word.family != "contrast" and set(extra) & {*reach, *negative.after(word)}
        if not is_special and not denied_by_both & set(_negated_keys(negative, word)[:1]):
            return f"and only one has {quote([word])}"
    return ""


def _negated_keys(side: Wording, word: Token) -> list[str]:
    return keys(side.content_from(word))


def _reversed_preference(pair: Difference) -> str:
    """As "tabs over spaces" against "spaces over tabs"."""
    for old in pair.old.words:
        if old.key in _PREFERRING or (old.key == "to" and "prefer" in pair.shared):
            new = next((word for word in pair.new.words if word.key == old.key), old)
            losers = _negated_keys(pair.old, old), _negated_keys(pair.new, new)
            if all(losers) and (losers[0][0] not in losers[1] and losers[1][0] not in losers[0]):
                return f"and they differ in what follows {quote([old])}"
    return ""
