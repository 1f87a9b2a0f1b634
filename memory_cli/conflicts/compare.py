"""Whether two texts, of one sentence or several, say the same thing or cannot both be true."""

import re

from memory_cli.conflicts.alignment import keys
from memory_cli.conflicts.rewording import RewordingSigns
from memory_cli.conflicts.rules import PairVerdict, compare_statements
from memory_cli.conflicts.statement import MAX_SENTENCES, Clause, read_statements

_NO_EVIDENCE = RewordingSigns()
_SPEAKER = re.compile(r"\w+( [A-Z]\w+)?: ")
_TALK = re.compile(r"[?!](\s|$)|\b(I|[Mm]y|me|[Yy]our?)\b")


def compare(old: str, new: str, evidence: RewordingSigns = _NO_EVIDENCE) -> PairVerdict:
    if old.casefold().split() == new.casefold().split():
        return PairVerdict("duplicate", "the same words")
    if _is_a_turn(old) or _is_a_turn(new):
        return PairVerdict("compatible", "a turn of a conversation")
    olds, news = read_statements(old), read_statements(new)
    if not olds or not news:
        return PairVerdict("compatible", "no statement in common")
    opening = compare_statements(olds[0], news[0], evidence)
    # Later sentences lean on the first for their subject: "It is patched on Mondays".
    shorter, longer = sorted((len(olds), len(news)))
    if longer == 1 or (shorter > 1 and opening.kind == "other_subject"):
        return opening
    verdicts = {
        (i, j): compare_statements(a, b, evidence)
        for i, a in enumerate(olds[:MAX_SENTENCES])
        for j, b in enumerate(news[:MAX_SENTENCES])
        if (_is_a_claim(a) and _is_a_claim(b)) or _same_words(a, b)
    }
    repeats = {at: v for at, v in verdicts.items() if v.kind in ("duplicate", "overlap")}
    old_repeated, new_repeated = {i for i, _ in repeats}, {j for _, j in repeats}
    for (i, j), verdict in verdicts.items():
        is_anchored = not i or not j or (0, 0) in repeats
        is_settled = i in old_repeated and j in new_repeated
        if verdict.kind == "contradiction" and is_anchored and not is_settled:
            return verdict
    if not repeats:
        return PairVerdict("unclear", opening.reason) if opening.is_conflict else opening
    reason = next(iter(repeats.values())).reason
    return _by_cover(len(old_repeated) == len(olds), len(new_repeated) == len(news), reason)


def _is_a_turn(text: str) -> bool:
    return bool(_SPEAKER.match(text) and _TALK.search(text))


def _is_a_claim(statement: Clause) -> bool:
    """Not a greeting or a fragment."""
    return bool(statement.predicate) and len(statement.terms) > 1


def _same_words(old: Clause, new: Clause) -> bool:
    return keys(old.terms) == keys(new.terms)


def _by_cover(old_is_covered: bool, new_is_covered: bool, reason: str) -> PairVerdict:
    if old_is_covered and new_is_covered:
        return PairVerdict("duplicate", reason)
    if old_is_covered or new_is_covered:
        return PairVerdict(
            "overlap", f"{reason}; the {'new' if old_is_covered else 'old'} one says more"
        )
    return PairVerdict("unclear", f"{reason}; each says more")
