"""Whether the words that two statements swap are two answers to one question."""

from memory_cli.conflicts import lexicon, quantities
from memory_cli.conflicts.alignment import AlignedStatement, Alignment, Swap, content_words, keys
from memory_cli.conflicts.words import Token

TIMES = frozenset({"weekday", "daypart", "clock", "period", "month", "date", "season"})


def can_both_hold(pair: Alignment, swap: Swap) -> bool:
    """One may like jazz and blues, but not have both two cats and three."""
    is_amount = swap.family in quantities.FAMILIES and not pair.is_identifier(swap)
    if swap.family.startswith("opposite") or "subject" in swap.roles:
        return False
    if swap.family in TIMES:
        return all(" has a " in side.statement.text for side in pair.sides) and not is_amount
    additive = [_takes_many(side, run) for side, run in zip(pair.sides, swap, strict=True)]
    if is_amount:
        # One may allow port 80 and port 443, but not require both Python 3.9 and Python 3.12.
        is_bound = keys(pair.old.claim + pair.new.claim) & {"requir", "minimum", "limit"}
        return all(additive) and bool(pair.label(swap)) and not is_bound
    if pair.is_identifier(swap) and not swap.old[0].preposition:
        return bool(pair.verbs) and not pair.verbs & {"use", "prefer"}
    left = [keys(side.statement.having("denied")) for side in pair.sides]
    if pair.same_verb and pair.verbs & lexicon.LEAVING and all(left):
        return not left[0] & keys(pair.new.statement.terms) and not left[1] & keys(pair.old.claim)
    return all(additive) or (any(additive) and swap.family == "name" and pair.shared < 3)


def _takes_many(side: AlignedStatement, run: list[Token]) -> bool:
    statement, link, governor = side.statement, run[0].preposition, side.governor(run)
    if link == "about" or (governor and (governor.key, link) in lexicon.ADDITIVE_LINKS):
        return True
    if statement.is_passive or " to be " in statement.text:
        return False
    is_object = not link or (governor in side.verb and link in ("on", "for", "with", "to"))
    is_additive = is_object and bool(keys(side.verb) & lexicon.ADDITIVE)
    return is_additive or statement.has or statement.predicate[:1] == ["can"]


def may_be_two_events(pair: Alignment, swap: Swap) -> bool:
    """ "We flew to Rome" leaves room for "We flew to Oslo". "We chose Rome" does not."""
    old, new = pair.old.statement, pair.new.statement
    in_the_past = (old.is_event and new.is_event) or (
        pair.same_verb and (old.is_over or new.is_over)
    )
    is_amount = swap.family in quantities.FAMILIES - TIMES and not pair.is_identifier(swap)
    return in_the_past and not is_amount and not pair.verbs & lexicon.SETTLING


def are_one_difference(pair: Alignment, swaps: list[Swap]) -> bool:
    """ "Monday at 9" against "Friday at 10" is one difference, where nothing else differs."""
    measures = all(
        swap.family in TIMES | quantities.FAMILIES
        and swap.roles == {"rest"}
        and not pair.label(swap)
        for swap in swaps
    )
    return len(swaps) == 1 or (measures and not pair.old.extra and not pair.new.extra)


def are_rivals(pair: Alignment, swap: Swap) -> bool:
    if swap.family in quantities.FAMILIES:
        # "3 projects" is no rival of "5 seats", nor of "Python 3".
        counted = [[w for w in run if not _is_measure(w)] for run in swap]
        if not pair.is_parallel:
            counted = list(map(content_words, counted))
        labelled = [side.beside(run, -1) for side, run in zip(pair.sides, swap, strict=True)]
        if swap.family == "number" and "subject" in swap.roles and any(labelled):
            return False  # "worker 3" tells which, not how many
        if swap.family == "number" and (any(counted) or not pair.same_verb):
            is_named_alike = len(set(labelled)) == 1 or not (any(counted) or all(labelled))
            return not all(counted) and is_named_alike
        return not all(counted)
    if swap.family not in ("", "name") or swap.roles == {"subject"}:
        return True
    if pair.same_verb and [run[0].preposition for run in swap].count("to") == 1:
        return False  # "deployed with Helm" tells how, and "deployed to Frankfurt" where
    if len({any(map(_is_measure, run)) and run[0].family != "name" for run in swap}) > 1:
        return False
    is_singled_out = bool(keys(pair.old.subject) & keys(pair.new.subject) & lexicon.SINGLING)
    is_loose = bool(pair.verbs) and pair.verbs <= lexicon.CHOOSING
    if swap.family == "name":
        if not content_words(pair.old.verb + pair.new.verb) and not pair.shared:
            return swap.old[0].preposition == swap.new[0].preposition != ""
        has_purpose = any(word.role != "subject" for word in content_words(pair.old.shared))
        return has_purpose or is_singled_out or not is_loose or bool(swap.old[0].preposition)
    # What rivals "short" is known, and "direct" is not it.
    has_a_known_rival = any(len(run) == 1 and run[0].family.startswith("opposite") for run in swap)
    if pair.old.extra or pair.new.extra or (has_a_known_rival and pair.share_a_head(swap)):
        return False
    if is_loose or not content_words(pair.old.verb):
        return is_singled_out or (pair.share_a_head(swap) and pair.verbs != {"run"})
    # Most verbs take many objects ("posts a summary", "posts a reminder"), but one way or place.
    return pair.same_verb and bool(swap.old[0].preposition)


def have_one_attribute(pair: Alignment, swap: Swap, renamed: list[Swap]) -> bool:
    """Whether the words around the values say the same. A vaguer value needs more of them to."""
    if pair.is_parallel and not renamed and not pair.old.extra and not pair.new.extra:
        return True
    if not pair.shared or any("subject" in other.roles for other in renamed):
        return False
    old, new = ([w for w in side.extra if w.family not in TIMES] for side in pair.sides)
    own_verbs = [any(word.role == "verb" for word in extra) for extra in (old, new)]
    if all(own_verbs) and pair.shared < 3:
        return False
    unexplained = len(old) + len(new) + 2 * len(renamed)
    if swap.family not in ("", "name"):
        return unexplained <= pair.shared
    has_other_link = swap.old[0].preposition != swap.new[0].preposition
    if (
        swap.family
        and not any(own_verbs)
        and swap.old[0].preposition
        and not has_other_link
        and pair.same_verb
    ):
        return unexplained <= pair.shared
    has_other_link = has_other_link and any(own_verbs)
    return unexplained < min(pair.shared, 4) - any(own_verbs) - has_other_link


def _is_measure(word: Token) -> bool:
    return word.is_quantity or word.family in TIMES
