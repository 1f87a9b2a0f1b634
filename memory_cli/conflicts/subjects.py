"""Whether two statements speak of the same thing. Most false alarms start here."""

from memory_cli.conflicts import lexicon
from memory_cli.conflicts.alignment import (
    AlignedStatement,
    Alignment,
    Swap,
    content_words,
    keys,
    quote_words,
)


def subject_difference(pair: Alignment) -> str:
    """What shows that the subjects differ, or nothing."""
    labels = Swap(pair.old.statement.label, pair.new.statement.label)
    if all(labels) and keys(labels.old) != keys(labels.new):
        return str(labels)
    for swap in pair.swaps:
        if _names_a_subject(pair, swap):
            return str(swap)
    relatives = [word for side in pair.sides for word in side.extra if word.family == "relative"]
    if relatives:
        return f"only one speaks of {quote_words(relatives)}"
    if narrowing := _narrowing(pair):
        return f"only one speaks of {narrowing}"
    if trade_places(pair) or not _subject_is_shared(pair):
        return str(Swap(pair.old.subject or pair.old.claim, pair.new.subject or pair.new.claim))
    return ""


def is_renamed(pair: Alignment, swap: Swap) -> bool:
    """Whether a swap looks like a rewording: plain words, in sentences with different verbs."""
    if pair.same_verb or any(word.family for word in swap.words):
        return False
    return not pair.share_a_head(swap) or (pair.share_a_value and "subject" not in swap.roles)


def _names_a_subject(pair: Alignment, swap: Swap) -> bool:
    if swap.family in lexicon.SCOPE_FAMILIES:
        return True
    if swap.family != "number" and pair.is_identifier(swap):
        return True  # "job 3 every hour"
    if swap.roles == {"subject"}:
        return not pair.is_about_a_holder and not is_renamed(pair, swap)
    # "for shard 1" picks a case, and "for 30 days" is a value.
    labels = swap.family in ("", "name") or pair.is_identifier(swap)
    if labels and not pair.old.subject and not pair.new.subject:
        # An instruction is about its object, unless it tells what to use.
        is_object = not swap.old[0].preposition and not pair.verbs <= {"use", "prefer"}
        # "Use proper event types" picks the types that it is about.
        picks = pair.share_a_head(swap) and pair.old.beside(swap.old, -1)
        if is_object or picks or pair.is_identifier(swap):
            return True
    if swap.roles == {"condition"}:
        return labels and not is_renamed(pair, swap)
    return labels and "subject" in swap.roles and pair.share_a_head(swap)


def _narrowing(pair: Alignment) -> str:
    """ "Hotfix deploys go out on Fridays" is an exception to "Deploys go out on Tuesdays"."""
    added = [word for word in pair.new.extra if word.role == "subject"]
    is_narrower = added and pair.same_verb and pair.old.subject and not pair.old.extra
    return quote_words(added) if is_narrower else ""


def trade_places(pair: Alignment) -> bool:
    """ "A calls B" and "B calls C" share B, and no subject."""
    old, new = (keys(side.subject) for side in pair.sides)
    same_voice = [w.form for w in pair.old.verb] == [w.form for w in pair.new.verb]
    passive = pair.old.statement.is_passive or pair.new.statement.is_passive
    has_moved = old & keys(pair.new.claim) or new & keys(pair.old.claim)
    is_handover = pair.is_about_a_holder and not has_moved
    return bool(
        old and new and pair.verbs and same_voice and not (old & new or passive or is_handover)
    )


def _subject_is_shared(pair: Alignment) -> bool:
    """Whether one's subject is found in the other, in any role: a passive moves it."""
    subjects = [side for side in pair.sides if side.subject]
    return not subjects or pair.is_about_a_holder or any(map(_mostly_shared, subjects))


def _mostly_shared(side: AlignedStatement) -> bool:
    subject = content_words(side.subject) or side.subject
    if all(word.family for word in subject) and not set(subject) & set(side.extra):
        return True  # a value that stands first: "Tuesday is the day for releases"
    return 2 * sum(word in side.shared for word in subject) >= len(subject)
