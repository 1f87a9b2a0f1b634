"""Correct an entry that quotes a value which its cited code has replaced."""

import re
from collections.abc import Sequence

from memory_cli.citations.staleness import staleness_of
from memory_cli.citations.states import Contradiction, Staleness
from memory_cli.index.cases import Cases
from memory_cli.results import Json
from memory_cli.store.change import Change
from memory_cli.store.entry import Entry
from memory_cli.store.review import Review, read_reviews
from memory_cli.store.snapshot import Snapshot

# How the reason of a correction starts if the code alone led to it, with no judge.
_FROM_CODE = "Contradicted: "


def correction_of(snapshot: Snapshot, entry: Entry) -> Json | None:
    """The new content and `must_include`, if one value plainly replaced each that is false."""
    found = sorted(staleness_of(snapshot, entry).contradictions, key=lambda each: each.start)
    is_plain = all(each.new for each in found) and len({c.start for c in found}) == len(found)
    if entry.is_page or not found or not is_plain:
        return None
    proposed: Json = {"content": _apply_corrections(entry.content, found, 0, len(entry.content))}
    phrases = _phrases(snapshot, entry)
    followed = [_corrected_phrase(entry.content, found, phrase) for phrase in phrases]
    return proposed | ({"must_include": followed} if followed != phrases else {})


def phrases_for(snapshot: Snapshot, entry: Entry, content: str) -> list[str] | None:
    """The test's phrases, where `content` corrects a value in them. None if they need no change."""
    found, phrases = staleness_of(snapshot, entry).contradictions, _phrases(snapshot, entry)
    followed = []
    for phrase in phrases:
        new = _corrected_phrase(entry.content, found, phrase)
        follows = phrase.lower() not in content.lower() and new.lower() in content.lower()
        followed.append(new if follows else phrase)
    return followed if followed != phrases else None


def reasons_for(staleness: Staleness) -> list[str]:
    changes = dict.fromkeys(map(str, staleness.contradictions))
    return [f"{_FROM_CODE}in the cited code, {change}." for change in changes]


def is_from_code(review: Review) -> bool:
    has_mark = any(reason.startswith(_FROM_CODE) for reason in review.reasons)
    return review.kind == "correction" and review.verdict is None and has_mark


def withdraw_corrections(change: Change, entry: Entry, *, but: str | None = None) -> None:
    """Remove the pending corrections that the code led to, and no longer does."""
    for review in change.before.memoize(read_reviews)[0]:
        is_open = (review.memory_id, review.status) == (entry.id, "pending")
        if is_open and is_from_code(review) and review.id != but:
            change.write_all({review.path: None})


def _phrases(snapshot: Snapshot, entry: Entry) -> list[str]:
    cases = Cases.of(snapshot).for_entry(entry.id)
    return list(cases[0].must_include) if cases else []


def _corrected_phrase(content: str, found: Sequence[Contradiction], phrase: str) -> str:
    pattern = r"\s+".join(map(re.escape, phrase.split()))
    for place in re.finditer(pattern, content, re.IGNORECASE):
        start, end = place.span()
        if touched := [c for c in found if c.new and c.start < end and start < c.end]:
            # A phrase may have the "30" of "30 seconds" alone, or only its unit.
            [first, *_] = touched
            if first.start <= start and end <= first.end:
                return _corrected_part(first, start - first.start, end - first.start)
            start, end = min(start, first.start), max(end, touched[-1].end)
            return _apply_corrections(content, touched, start, end)
    return phrase


def _corrected_part(value: Contradiction, start: int, end: int) -> str:
    new, part = value.new or "", value.old[start:end]
    around = re.fullmatch(f"{re.escape(value.old[:start])}(.+){re.escape(value.old[end:])}", new)
    return around[1] if around else part if part in new.split() else new


def _apply_corrections(content: str, found: Sequence[Contradiction], start: int, end: int) -> str:
    pieces = []
    for each in found:
        pieces += [content[start : each.start], each.new or each.old]
        start = each.end
    return "".join(pieces) + content[start:end]
