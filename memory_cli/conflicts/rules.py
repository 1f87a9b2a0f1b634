"""The verdict on two sentences.

They contradict when they differ in exactly one thing, and that is a value or a negation. Another
subject makes another fact, and so, most often, do two differences.
"""

from typing import NamedTuple

from memory_cli.conflicts import values
from memory_cli.conflicts.alignment import Alignment, Swap, content_words, keys, quote_words
from memory_cli.conflicts.rewording import CLOSE, RewordingSigns, Similarity, is_reworded
from memory_cli.conflicts.statement import Clause
from memory_cli.conflicts.subjects import is_renamed, subject_difference

CONFLICT_KINDS = ("contradiction", "duplicate", "overlap")
_VERY_CLOSE = 0.85


class PairVerdict(NamedTuple):
    """`kind` is one of CONFLICT_KINDS, or `unclear`, `other_subject` or `compatible`."""

    kind: str
    reason: str

    @property
    def is_conflict(self) -> bool:
        return self.kind in CONFLICT_KINDS


def compare_statements(old: Clause, new: Clause, evidence: RewordingSigns) -> PairVerdict:
    pair = Alignment(old, new)
    if not pair.old.shared:
        return PairVerdict("compatible", "no word in common")
    verdict = _difference(pair, evidence.similarity)
    return _repeated(pair) if not verdict.is_conflict and is_reworded(pair, evidence) else verdict


def _difference(pair: Alignment, similarity: Similarity | None) -> PairVerdict:
    if difference := subject_difference(pair):
        # With no verb to go by, as in another language, a plain word may as well be the value.
        is_parsed = pair.old.statement.predicate or pair.new.statement.predicate
        if not is_parsed and not any(swap.family for swap in pair.swaps):
            return PairVerdict("unclear", f"perhaps another subject, {difference}")
        return PairVerdict("other_subject", f"another subject, {difference}")
    if denial := _denial(pair):
        return PairVerdict("contradiction", f"same subject, {denial}")
    if swaps := [swap for swap in pair.swaps if not is_renamed(pair, swap)]:
        return _other_value(pair, swaps, similarity)
    if pair.differ_in_polarity:
        return _negated(pair, similarity)
    own = pair.old.only + pair.new.only
    return PairVerdict(
        "unclear", f"both say {quote_words(pair.old.shared)}, but not {quote_words(own)}"
    )


def _denial(pair: Alignment) -> str:
    """One rules out ("spaces, not tabs") what the other states."""
    for side, other in (pair.sides, pair.sides[::-1]):
        denied = content_words(side.statement.having("denied"))
        stated = [word for word in other.only if word.key in keys(denied)]
        unexplained = [word for word in content_words(other.only) if word not in stated]
        room = min(2, pair.shared - (not any(word.family for word in stated)))
        if stated and not other.negation and len(unexplained) <= room and len(side.extra) < 3:
            return f"one states {quote_words(stated)} and the other rules it out"
    return ""


def _other_value(pair: Alignment, swaps: list[Swap], similarity: Similarity | None) -> PairVerdict:
    swap, shown = swaps[0], ", ".join(map(str, swaps))
    if pair.old.negation or pair.new.negation or values.can_both_hold(pair, swap):
        return PairVerdict("compatible", f"both can hold, {shown}")
    if not values.are_one_difference(pair, swaps):
        return PairVerdict("unclear", f"more than one difference, {shown}")
    if values.may_be_two_events(pair, swap):
        return PairVerdict("unclear", f"perhaps two events, {shown}")
    renamed = [other for other in pair.swaps if other not in swaps]
    extra = [w for w in pair.old.extra + pair.new.extra if w.family not in values.TIMES]
    # Vectors put "opens at 9" close to "closes at 9", so they do not vouch for a verb.
    may_ask = swap.family and not any(w.role == "verb" or w.family for w in extra)
    if all(values.are_rivals(pair, each) for each in swaps) and (
        values.have_one_attribute(pair, swap, renamed)
        or (may_ask and _agree_but_for(pair, swaps, similarity))
    ):
        return PairVerdict("contradiction", f"same subject, {shown}")
    return PairVerdict("unclear", f"perhaps another attribute, {shown}")


def _negated(pair: Alignment, similarity: Similarity | None) -> PairVerdict:
    negative = pair.old if pair.old.negation else pair.new
    reason = f'only one has "{negative.negation}"'
    # A denial of a special case ("not on Sundays") leaves room for the rule.
    is_special = any(word.family or word.role == "condition" for word in negative.extra)
    fits = 2 * len(negative.extra) <= pair.shared and not pair.swaps
    fits = fits and len(pair.old.extra + pair.new.extra) <= pair.shared + 1
    if pair.share_a_claim and not is_special and (fits or _agree_but_for(pair, [], similarity)):
        return PairVerdict("contradiction", f"same subject, and {reason}")
    return PairVerdict("unclear", reason)


def _repeated(pair: Alignment) -> PairVerdict:
    old, new = (content_words(side.only) for side in pair.sides)
    both = f"both say {quote_words(pair.old.shared)}"
    if old and new:
        return PairVerdict(
            "duplicate", f"{both}, and {quote_words(new)} is taken for {quote_words(old)}"
        )
    added = old + new
    if len(added) > 1 or any(word.family or word.role == "condition" for word in added):
        which = "new" if new else "old"
        return PairVerdict("overlap", f"{both}, and the {which} one adds {quote_words(added)}")
    return PairVerdict("duplicate", both)


def _agree_but_for(pair: Alignment, swaps: list[Swap], similarity: Similarity | None) -> bool:
    """Whether the two would mean the same if the new one had the old one's values."""
    if not similarity or not pair.shared:
        return False
    text = pair.new.statement.text
    for swap in swaps:
        old, new = (" ".join(w.text for w in run if w.family == swap.family) for run in swap)
        text = text.replace(new, old, 1) if new else text
    # Values weigh much in a vector, so with little else in common they would decide alone.
    return similarity(pair.old.statement.text, text) >= (CLOSE if pair.shared > 1 else _VERY_CLOSE)
