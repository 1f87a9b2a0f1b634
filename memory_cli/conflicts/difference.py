"""What two texts share, and what each has alone."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from typing import NamedTuple

from memory_cli.conflicts import lexicon
from memory_cli.conflicts.words import Token, read_words

_QUOTED = 8
# A wording is common if this many other memories have it.
_COMMON = 5
# A wording that this many other memories have is a template, and its values are a list.
_TEMPLATE = 3
_NEGATING_PREFIX = re.compile(r"(?:un|non|dis|im)([a-z]{4,})")


class Wording(NamedTuple):
    words: Sequence[Token]
    # The content words that the other text lacks.
    own: list[Token]

    @property
    def content(self) -> list[Token]:
        return [word for word in self.words if word.is_content]

    @property
    def own_topic_words(self) -> list[Token]:
        """Its own words, without those that only frame a value, such as "limit" or "allowed"."""
        return [word for word in self.own if word.key not in lexicon.FRAMING]

    @property
    def negations(self) -> list[Token]:
        return [word for word in self.words if word.negates]

    @property
    def denials(self) -> list[Token]:
        """Its negations, but for those of something that only it mentions."""
        governed = ((word, self.content_from(word)) for word in self.negations)
        return [
            word
            for word, rest in governed
            if not rest or not set(rest) <= set(self.own_topic_words)
        ]

    def content_from(self, word: Token) -> list[Token]:
        return [other for other in (word, *self.after(word)) if other.is_content]

    def before(self, word: Token) -> list[Token]:
        """The words ahead of it in its clause, nearest first."""
        return [w for w in reversed(self.words[: word.place]) if w.clause == word.clause]

    def after(self, word: Token) -> list[Token]:
        return [w for w in self.words[word.place + 1 :] if w.clause == word.clause]

    def neighbours(self, words: Sequence[Token]) -> set[tuple[int, str]]:
        beside = ((step, word.place + step) for word in words for step in (-1, 1))
        return {(step, self.words[at].key) for step, at in beside if 0 <= at < len(self.words)}

    def narrows(self, word: Token) -> bool:
        """Whether an own word makes it another subject or case: "hotfix deploys", "for uploads"."""
        before = keys(self.before(word))
        is_case = bool(set(before[:2]) & lexicon.CONDITIONS) and word.family in ("", "name")
        if is_case or before[:1] == ["'s"] or word.family == "scope":
            return True
        ahead = [w for w in self.words[: word.place] if w.is_content and w not in self.own]
        opens = all(w.is_content or w.family == "filler" for w in self.before(word))
        is_in_a_noun = any(w.is_content and not w.family for w in self.after(word)[:1])
        if word.family == "quantifier":
            return False
        if not ahead:
            return keys(self.after(word)[:1]) not in (["the"], ["a"], ["an"], ["our"])
        return opens and len(ahead) == 1 and is_in_a_noun and before[:1] == keys(ahead)


class Difference:
    def __init__(self, old: str, new: str, others: Sequence[str] = ()) -> None:
        self.texts, self._others = (old, new), others
        olds, news = read_words(old), read_words(new)
        olds, news = _with_prefixes_read(olds, news), _with_prefixes_read(news, olds)
        self.old, self.new = (
            Wording(olds, _own_words(olds, news)),
            Wording(news, _own_words(news, olds)),
        )
        self.sides = self.old, self.new
        self.shared = set(keys(self.old.content)) & set(keys(self.new.content))

    @cached_property
    def _beyond_others(self) -> list[int]:
        return sorted(len(self.shared - content_keys(other)) for other in self._others)

    def distinctive(self, among: int) -> int:
        """How many shared words are left once a wording that `among` others have is set aside."""
        counts = self._beyond_others
        return counts[among - 1] if len(counts) >= among else len(self.shared)

    def is_of_a_template(self) -> bool:
        """Whether several others have all that the two share, and a value of their kind."""
        families = {w.family for w in self.old.own} & {w.family for w in self.new.own}
        # With more in common than a subject, the wording alone makes a template.
        families = families - {"", "name"} if len(self.shared) < 2 else set()
        alike = [
            other
            for other in self._others
            if self.shared <= content_keys(other)
            and families <= {word.family for word in read_words(other)}
        ]
        return not self.shared or len(alike) >= _TEMPLATE

    @property
    def evidence(self) -> int:
        """How many shared words show that the two are about one thing."""
        return self.distinctive(among=_COMMON)

    def swap_words(self, old: Sequence[Token], new: Sequence[Token]) -> bool:
        """Whether one of `old` stands where the other text has one of `new`."""
        return bool(self.old.neighbours(old) & self.new.neighbours(new))

    def __str__(self) -> str:
        old, new = self.old.own, self.new.own
        if not old and not new:
            old, new = (
                [word for word in one.words if word.key not in keys(other.words)]
                for one, other in (self.sides, self.sides[::-1])
            )
        if old and new:
            return f"{quote(old)} against {quote(new)}"
        if old or new:
            return f"only the {'old' if old else 'new'} one has {quote(old or new)}"
        return "the same words in another order or form, or with other signs"


@lru_cache(maxsize=32_768)
def content_keys(text: str) -> frozenset[str]:
    return frozenset(word.key for word in read_words(text) if word.is_content)


def keys(words: Iterable[Token]) -> list[str]:
    return [word.key for word in words]


def quote(words: Sequence[Token]) -> str:
    return f'"{" ".join(word.text for word in words[:_QUOTED])}{" …" * (len(words) > _QUOTED)}"'


def _with_prefixes_read(words: Sequence[Token], others: Sequence[Token]) -> tuple[Token, ...]:
    """ "Unsigned" is "not signed", where the other text has "signed"."""
    by_key = {word.key: word for word in others if word.is_content}

    def read(word: Token) -> Token:
        found = _NEGATING_PREFIX.fullmatch(word.text.lower())
        base = by_key.get(lexicon.stem(found[1])) if found and word.key not in by_key else None
        # As the subject or in a condition it picks other things: "for unexported names".
        before = keys(Wording(words, []).before(word)) if base else []
        if not base or not before or not lexicon.CONDITIONS.isdisjoint(before):
            return word
        return word._replace(key=base.key, family=base.family, negates=not base.negates)

    return tuple(map(read, words))


def _own_words(words: Sequence[Token], others: Sequence[Token]) -> list[Token]:
    """Of a word that one text has more often, those that do not line up with the other's."""
    counts = Counter(keys(others))
    surplus = Counter(word.key for word in words if word.is_content) - counts
    if any(counts[key] for key in surplus):
        blocks = SequenceMatcher(None, keys(words), keys(others)).get_matching_blocks()
        matched = {start + step for start, _, size in blocks for step in range(size)}
        words = [word for word in words if word.place not in matched]
    own = []
    for word in words:
        if word.is_content and surplus[word.key] > 0:
            surplus[word.key] -= 1
            own.append(word)
    return own
