"""Find what a text quotes that a piece of code had and no longer has, and what took its place."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from memory_cli.citations.mentions import OPPOSITE, QuotedTerm, find_mentions
from memory_cli.citations.quantities import IN_CODE, Quantity, is_same, read_quantity, restate
from memory_cli.citations.states import Contradiction

# `^` and `~` are left out, so that `^1.2.0` is plainly replaced by `1.3.0`.
_TOKEN = re.compile(rf"(?P<quantity>{IN_CODE})|\w+|[^\s^~]", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z]{3,}|[A-Z]{3,}(?![a-z])")
_QUOTES = ("'", '"', "`")
_NOTHING = ("none", "null", "nil", "undefined")
# In a passage of more lines, a bare number counts only on a line that shares a word with the text.
_SHORT_PASSAGE = 30
# Aligning takes quadratic time.
_MOST_ALIGNED = 2000
_LONGEST_VALUE = 100
_LABEL_TOKENS = 12


class _Token(NamedTuple):
    # Its text, with every kind of quote made the same.
    key: str
    start: int
    end: int
    row: int
    quantity: Quantity | None


class _Tokens:
    def __init__(self, text: str) -> None:
        self.text, self.lines = text, text.split("\n")
        self.all: list[_Token] = []
        self.by_row: list[int] = []
        self._by_key: dict[str, list[int]] = {}
        offset = 0
        for row, line in enumerate(self.lines):
            self.by_row.append(len(self.all))
            for found in _TOKEN.finditer(line):
                key = '"' if found[0] in _QUOTES else found[0]
                quantity = read_quantity(found) if found["quantity"] else None
                self._by_key.setdefault("" if quantity else key.lower(), []).append(len(self.all))
                start, end = offset + found.start(), offset + found.end()
                self.all.append(_Token(key, start, end, row, quantity))
            offset += len(line) + 1
        self.by_row.append(len(self.all))

    def key(self, index: int) -> str:
        return self.all[index].key if 0 <= index < len(self.all) else ""

    def find(self, mention: QuotedTerm) -> list[range]:
        """The runs of tokens that say what `mention` says."""
        if said := mention.quantity:
            numbers = ((at, self.all[at].quantity) for at in self._by_key.get("", ()))
            return [range(at, at + 1) for at, coded in numbers if coded and is_same(said, coded)]
        wanted = _Tokens(mention.literal).all
        if not wanted:
            return []
        starts = self._by_key.get("" if wanted[0].quantity else wanted[0].key.lower(), ())
        fold = str if mention.kind == "name" else str.lower
        runs = (range(at, at + len(wanted)) for at in starts)
        return [
            run
            for run in runs
            if all(fold(self.key(at)) == fold(t.key) for at, t in zip(run, wanted, strict=True))
            and not re.match(r"-\w", self.text[self.all[run[-1]].end :][:2])
        ]

    def is_whole_value(self, run: range) -> bool:
        """Whether it is all of a string, or all that follows the `=` or `:` on its line."""
        before, after = self.key(run.start - 1), self.key(run.stop)
        return before == after == '"' or (before in ("=", ":") and self.ends_line(run.stop - 1))

    def ends_line(self, index: int) -> bool:
        return index + 1 == self.by_row[self.all[index].row + 1]

    def label(self, index: int) -> tuple[str, ...]:
        """What comes before a token on its line."""
        first = self.by_row[self.all[index].row]
        return tuple(map(self.key, range(max(first, index - _LABEL_TOKENS), index)))

    def places_after(self, label: tuple[str, ...]) -> list[int]:
        """The tokens that have this label. None have one that holds no name."""
        names = [(at, key) for at, key in enumerate(label) if key.isidentifier()]
        if not names:
            return []
        offset, name = names[-1]
        places = (at - offset + len(label) for at in self._by_key.get(name.lower(), ()))
        return [at for at in places if at < len(self.all) and self.label(at) == label]

    def words_at(self, run: range) -> set[str]:
        return word_starts(self.lines[self.all[run.start].row])


class CodeChange:
    """A passage before and after, and the lines that the rest of its file has gained."""

    def __init__(self, old: str, new: str, elsewhere: str = "") -> None:
        self._old, self._new, self._elsewhere = _Tokens(old), _Tokens(new), _Tokens(elsewhere)

    def contradictions(self, text: str) -> list[Contradiction]:
        mentions, words = list(find_mentions(text)), word_starts(text)
        # "It was raised from 30 to 60" already knows of the change.
        foreseen = {m.text for m in mentions if self._new.find(m) and not self._old.find(m)}
        found: list[Contradiction] = []
        for mention in mentions:
            if any(c.start < mention.end and mention.start < c.end for c in found):
                continue
            lost = self._contradiction(mention, words - word_starts(mention.text))
            if lost and lost.new not in foreseen:
                found.append(lost)
        return sorted(found, key=lambda contradiction: contradiction.start)

    def _contradiction(self, mention: QuotedTerm, words: set[str]) -> Contradiction | None:
        runs = self._meant_runs(mention, words)
        if not runs or self._has_moved_out(mention):
            return None
        places = [self._counterpart(run) for run in runs]
        successors = {self._successor(mention, *pair) for pair in zip(runs, places, strict=True)}
        new = successors.pop() if len(successors) == 1 else None
        if kept := self._new.find(mention):
            # It is still there, so only a line that is more clearly the one meant can decide.
            fit = len(words & self._old.words_at(runs[0]))
            if new is None or any(len(words & self._new.words_at(run)) >= fit for run in kept):
                return None
        if new is None and (mention.kind in ("word", "switch") or self._is_named(mention, places)):
            return None
        return Contradiction(mention.text, new, mention.start)

    def _meant_runs(self, mention: QuotedTerm, words: set[str]) -> list[range]:
        """Where the old code has it: on those lines that share most words with the text."""
        old, runs = self._old, self._old.find(mention)
        if mention.kind in ("word", "phrase"):
            runs = list(filter(old.is_whole_value, runs))
        fits = [len(words & old.words_at(run)) for run in runs]
        best = max(fits, default=0)
        if not best and self._is_vague(mention):
            return []
        if mention.kind == "name" and not any(map(old.is_whole_value, runs)):
            return runs
        return [run for run, fit in zip(runs, fits, strict=True) if fit == best]

    def _is_vague(self, mention: QuotedTerm) -> bool:
        """Whether it could meet a value of this passage by chance."""
        said = mention.quantity
        if said and not said.unit and said.text.lower() in ("one", "once"):
            return len(self._old.lines) > 1
        is_bare = said and not said.unit and said.amount is not None and abs(said.amount) < 100
        is_common = is_bare or mention.kind in ("switch", "word")
        return bool(is_common) and len(self._old.lines) > _SHORT_PASSAGE

    def _has_moved_out(self, mention: QuotedTerm) -> bool:
        """Whether it went into a new constant or helper, which the passage now names."""
        rest, gained = self._elsewhere, self._gained_names
        for run in rest.find(mention):
            row = rest.all[run.start].row
            first = rest.by_row[max(0, row - _SHORT_PASSAGE)]
            if any(token.key in gained for token in rest.all[first : run.start]):
                return True
        return False

    @cached_property
    def _gained_names(self) -> set[str]:
        gained = {token.key for token in self._new.all} - {token.key for token in self._old.all}
        return set(filter(str.isidentifier, gained))

    def _is_named(self, mention: QuotedTerm, places: list[int | None]) -> bool:
        """Whether a name stands where the value stood. It may well hold the same value."""
        keys = (
            self._new.key(place)
            for place in places
            if place is not None and self._new.key(place - 1) != '"'
        )
        is_value = mention.kind != "name" or self._old.is_whole_value(self._old.find(mention)[0])
        return is_value and any(key.isidentifier() and key.lower() not in _NOTHING for key in keys)

    def _counterpart(self, run: range) -> int | None:
        """Where the new code goes on after what came before `run`."""
        label = self._old.label(run.start)
        if len(places := self._new.places_after(label)) == len(self._old.places_after(label)) == 1:
            return places[0]
        for back in (1, 2) if self._old.key(run.start - 1) == '"' else (1,):
            if (before := self._aligned.get(run.start - back)) is not None:
                place = before + 1
                return place if place < len(self._new.all) else None
        return None

    def _successor(self, mention: QuotedTerm, run: range, place: int | None) -> str | None:
        """The one value that stands in the place of `run`, in the words of the mention."""
        old, new = self._old, self._new
        if place is None or (run.start and old.key(run.start - 1) != new.key(place - 1)):
            return None
        for end, value in self._candidates(mention, run, place):
            follows = old.key(run.stop) == new.key(end) or new.key(end) == ","
            if not (follows or (old.ends_line(run.stop - 1) and new.ends_line(end - 1))):
                continue
            # Where an item leaves a list, the next one stands in its place and is no successor.
            is_listed = new.key(place - 1 - (new.key(place - 1) == '"')) not in ("=", ":")
            is_new = not (is_listed and self._survivors.issuperset(range(place, end)))
            is_other = value and value != mention.text and len(value) <= _LONGEST_VALUE
            return value if is_new and is_other else None
        return None

    def _candidates(
        self, mention: QuotedTerm, run: range, place: int
    ) -> Iterator[tuple[int, str | None]]:
        """Values of the mention's kind that start at `place`, each with where it ends."""
        first = self._new.all[place]
        if mention.quantity:
            was = self._old.all[run.start].quantity
            if was and first.quantity and not is_same(mention.quantity, first.quantity):
                yield place + 1, restate(mention.quantity, was, first.quantity)
        elif mention.kind == "switch":
            if first.key.lower() == OPPOSITE[mention.literal]:
                opposite = OPPOSITE[mention.text.lower()]
                yield place + 1, opposite.capitalize() if mention.text[0].isupper() else opposite
        else:
            is_string = self._old.key(run.start - 1) == self._old.key(run.stop) == '"'
            shape = r"[^\"'`\n]+" if is_string else r"-{0,2}\w+(?:[-./@:]+\w+)*"
            if not self._old.is_whole_value(run) and mention.text.isidentifier():
                shape = r"[^\W\d]\w*"
            start = self._new.all[place - 1].end if is_string else first.start
            if found := re.compile(shape).match(self._new.text, start):
                yield place + len(_Tokens(found[0]).all), found[0]

    @cached_property
    def _survivors(self) -> set[int]:
        return set(self._aligned.values())

    @cached_property
    def _aligned(self) -> dict[int, int]:
        """The new place of each old token that stayed. Lines are matched first, for speed."""
        old, new = self._old, self._new
        rows = SequenceMatcher(None, old.lines, new.lines)
        aligned = {-1: -1}
        for kind, old_from, old_to, new_from, new_to in rows.get_opcodes():
            olds = range(old.by_row[old_from], old.by_row[old_to])
            news = range(new.by_row[new_from], new.by_row[new_to])
            if kind == "equal":
                aligned.update(zip(olds, news, strict=True))
            elif max(len(olds), len(news)) <= _MOST_ALIGNED:
                keys = list(map(old.key, olds)), list(map(new.key, news))
                for a, b, size in SequenceMatcher(None, *keys, False).get_matching_blocks():
                    aligned.update(zip(olds[a : a + size], news[b : b + size], strict=True))
        return aligned


def word_starts(text: str) -> set[str]:
    """The starts of its words, so that "retried" meets `MAX_RETRIES`."""
    return {word[:4].lower() for word in _WORD.findall(text)} - {"the", "and", "for"}
