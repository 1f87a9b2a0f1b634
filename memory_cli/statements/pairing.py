"""Tell which of a file's statements is a new wording of which memory."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher

# The share of words that two wordings of one statement have in common, in order.
_LEAST_LIKENESS = 0.5
# Scripts that put no space between words count by the character.
_WORD = re.compile(r"[^\W\u0e00-\u0eff\u2e80-\ud7ff]+|\w")


def pair_wordings(old: Sequence[str], new: Sequence[str]) -> dict[int, int]:
    """For each place in `old` that has one, the place of its successor. The closest pair first."""
    scored = [(_likeness(a, b), i, j) for i, a in enumerate(old) for j, b in enumerate(new)]
    pairs: dict[int, int] = {}
    for likeness, i, j in sorted(scored, key=lambda each: -each[0]):
        if likeness >= _LEAST_LIKENESS and i not in pairs and j not in pairs.values():
            pairs[i] = j
    return pairs


def is_part_of(part: str, whole: str) -> bool:
    """Whether `whole` has the words of each line of `part`, in a row."""
    words = f" {' '.join(_words(whole))} "
    lines = [" ".join(_words(line)) for line in part.split("\n")]
    return any(lines) and all(f" {line} " in words for line in lines if line)


def is_item_of(part: str, whole: str) -> bool:
    """Whether `whole` has each line of `part` as a line of its own, the lead-in aside."""
    lead, _, rest = part.partition("\n")
    lines = (rest if rest and lead.rstrip("*_").endswith(":") else part).split("\n")
    own = [_words(line) for line in whole.split("\n")]
    return len(own) > len(lines) and all(_words(line) in own for line in lines)


def follow_phrase(phrase: str, old: str, new: str) -> str:
    """A phrase of `old` as `new` has it, if words were plainly replaced by as many."""
    before, after = _words(old), _WORD.findall(new)
    followed = phrase
    matcher = SequenceMatcher(None, before, [word.lower() for word in after], autojunk=False)
    for action, a, b, c, d in matcher.get_opcodes():
        lost, gained = before[a:b], after[c:d]
        if action == "replace" and len(lost) == len(gained):
            for word, other in zip(lost, gained, strict=True):
                followed = re.sub(rf"(?i)\b{word}\b", other, followed)
    follows = phrase.lower() not in new.lower() and followed.lower() in new.lower()
    return followed if follows else phrase


def _likeness(old: str, new: str) -> float:
    """A lead-in that both have is left out, or any two of its bullets would be alike."""
    (lead, _, rest), (new_lead, _, new_rest) = old.partition("\n"), new.partition("\n")
    if lead == new_lead and lead.rstrip("*_").endswith(":") and "\n" not in rest + new_rest:
        old, new = rest, new_rest
    matcher = SequenceMatcher(None, _words(old), _words(new), autojunk=False)
    return matcher.ratio() if matcher.quick_ratio() >= _LEAST_LIKENESS else 0.0


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())
