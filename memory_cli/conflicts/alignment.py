"""What two statements share, and which words of one stand in the place of words of the other."""

from itertools import groupby
from typing import NamedTuple

from memory_cli.conflicts import lexicon
from memory_cli.conflicts.statement import Clause
from memory_cli.conflicts.words import Token, read_words

_NEGATIVE_PREFIXES = ("un", "non", "dis")
_RECURRING = frozenset({"period", "weekday"})
_DAILY = read_words("daily")[0].key


class Swap(NamedTuple):
    old: list[Token]
    new: list[Token]

    @property
    def words(self) -> list[Token]:
        return self.old + self.new

    @property
    def family(self) -> str:
        """The family that both sides have a member of."""
        if not (old := _families(self.old)) or not (new := _families(self.new)):
            return ""
        if shared := old & new:
            return max(shared, key=lambda family: (family != "name", family != "number", family))
        # "every day" against "every Sunday"
        if old & _RECURRING and new & _RECURRING:
            period = next(word for word in self.words if word.family == "period")
            return "period" if period.key == _DAILY else ""
        return ""

    @property
    def roles(self) -> set[str]:
        return {self.old[0].role, self.new[0].role}

    def __str__(self) -> str:
        return f"{quote_words(self.old)} against {quote_words(self.new)}"


def _families(words: list[Token]) -> set[str]:
    return {word.family for word in words if word.family}


def quote_words(words: list[Token]) -> str:
    return '"' + " ".join(word.text for word in words) + '"'


def content_words(words: list[Token]) -> list[Token]:
    return [word for word in words if not word.is_light]


def keys(words: list[Token]) -> set[str]:
    return {word.key for word in words}


class AlignedStatement:
    """One statement, seen against the other."""

    def __init__(self, statement: Clause, other: Clause) -> None:
        self.statement = statement
        self.claim = statement.having("subject", "verb", "rest", "condition")
        self.subject = statement.having("subject")
        self.verb = statement.having("verb")
        known = keys(other.having("subject", "verb", "rest", "condition", "aside"))
        # "unsupported" is "supported", negated.
        self.negated = [w for w in statement.having("verb", "rest") if _unprefixed(w) & known]
        known |= {key for w in other.having("verb", "rest") for key in _unprefixed(w)}
        # The 80 of "service 80" is not the 80 of "service 7 on port 80".
        theirs = other.numbers_by_label
        mine = statement.numbers_by_label.items()
        moved = [w for label, w in mine if label in theirs and theirs[label].key != w.key]
        self.shared = [
            w for w in self.claim if (w.key in known and w not in moved) or w in self.negated
        ]
        self.only = [word for word in self.claim if word not in self.shared]
        # The weighty words that are neither shared nor swapped. `Alignment` takes the swapped out.
        self.extra = content_words(self.only)

    @property
    def negation(self) -> str:
        if bool(self.statement.negation) == bool(self.negated):
            return ""
        return self.statement.negation or self.negated[0].text

    @property
    def claim_is_shared(self) -> bool:
        said = [word for word in self.claim if word.role != "subject"]
        return not said or any(word in self.shared for word in content_words(said) or said)

    def runs(self) -> list[list[Token]]:
        """The words that the other lacks, with neighbours in a phrase together."""
        groups = groupby(self.claim, lambda word: (word in self.only, word.phrase))
        return [list(run) for (is_own, _), run in groups if is_own]

    def frame(self) -> list[str]:
        """The shared words in order, with a blank wherever others stand."""
        return [key for key, _ in groupby(w.key if w in self.shared else "" for w in self.claim)]

    def governor(self, run: list[Token]) -> Token | None:
        """The word that the phrase of a run hangs on: "talks" in "talks to the mail service"."""
        return next((w for w in reversed(self.claim) if w.phrase < run[0].phrase), None)

    def beside(self, run: list[Token], step: int) -> str:
        """The key of the word after (1) or before (-1) a run, within its phrase."""
        at = self.claim.index(run[-1] if step > 0 else run[0]) + step
        inside = 0 <= at < len(self.claim) and self.claim[at].phrase == run[0].phrase
        return self.claim[at].key if inside else ""


class Alignment:
    def __init__(self, old: Clause, new: Clause) -> None:
        self.old, self.new = AlignedStatement(old, new), AlignedStatement(new, old)
        self.sides = (self.old, self.new)
        self.shared = len(keys(content_words(self.old.shared)))
        self.verbs = keys(self.old.verb + self.new.verb)
        self.same_verb = keys(self.old.verb) == keys(self.new.verb)
        # Whether the subject is the value: who owns a thing, or holds a role.
        self.is_about_a_holder = self.same_verb and (
            bool(self.verbs & lexicon.EXCLUSIVE) or (old.names_a_holder and new.names_a_holder)
        )
        self.share_a_value = any(
            w.family and w.role != "subject" for w in self.old.shared + self.new.shared
        )
        self.swaps = self._swaps()
        swapped = [word for swap in self.swaps for word in swap.words]
        for side in self.sides:
            side.extra = [word for word in side.extra if word not in swapped]

    @property
    def is_parallel(self) -> bool:
        """Whether one could be the other with words replaced: then each replacement is meant."""
        old, new = ((len(side.statement.predicate), bool(side.verb)) for side in self.sides)
        return old == new and self.old.frame() == self.new.frame()

    @property
    def share_a_claim(self) -> bool:
        """Whether more than a subject is shared."""
        claims = [side.claim_is_shared for side in self.sides]
        return all(claims) or (any(claims) and self.shared > 2)

    @property
    def differ_in_polarity(self) -> bool:
        if bool(self.old.negation) == bool(self.new.negation):
            return False
        # "Do not ask" agrees with "go on without asking".
        negative, other = self.sides if self.old.negation else self.sides[::-1]
        return not keys(negative.claim) & keys(other.statement.having("denied"))

    @property
    def are_converse(self) -> bool:
        old, new = keys(self.old.only), keys(self.new.only)
        return any(old & verbs and new & verbs for verbs in lexicon.CONVERSES)

    def share_a_head(self, swap: Swap) -> bool:
        """Whether both sides qualify one noun, as in "dark mode" and "light mode"."""
        head = self.old.beside(swap.old, 1)
        return bool(head) and head == self.new.beside(swap.new, 1)

    def is_identifier(self, swap: Swap) -> bool:
        """Whether numbers name things ("worker 3"), unlike "Python 3" or "port 80"."""
        if swap.family == "number" and self.share_a_head(swap):
            return all(word.form.endswith(("st", "nd", "rd", "th")) for word in swap.words)
        label = self.label(swap)
        return label is not None and not label.family and label.key not in lexicon.MEASURES

    def label(self, swap: Swap) -> Token | None:
        """The word that stands before the number on both sides."""
        key = self.old.beside(swap.old, -1)
        are_numerals = all(run[0].family == "number" and run[0].text[0].isdigit() for run in swap)
        if not are_numerals or key != self.new.beside(swap.new, -1):
            return None
        return next((word for word in self.old.shared if word.key == key), None)

    def _swaps(self) -> list[Swap]:
        swaps: list[Swap] = []
        old_runs, new_runs = self.old.runs(), self.new.runs()
        for fits in (self._same_family, self._same_place, self._both_names):
            for old in list(old_runs):
                if new := next((run for run in new_runs if fits(Swap(old, run))), None):
                    swaps.append(Swap(old, new))
                    old_runs.remove(old)
                    new_runs.remove(new)
        return swaps

    def _same_family(self, swap: Swap) -> bool:
        return swap.family not in ("", "name")

    def _both_names(self, swap: Swap) -> bool:
        return swap.family == "name"

    def _same_place(self, swap: Swap) -> bool:
        old, new = swap.old[0], swap.new[0]
        if "verb" in swap.roles:
            return False
        if self.share_a_head(swap):
            return True
        if (old.role, old.preposition) != (new.role, new.preposition):
            return False
        if content_words(swap.old) and content_words(swap.new):
            return old.role != "rest" or self.same_verb
        # A light word counts where it is all that there is: "the user" against "Ahmed".
        alone = all(
            len(side.statement.having(old.role)) == len(run)
            for side, run in zip(self.sides, swap, strict=True)
        )
        return alone and self.same_verb and bool(content_words(swap.words))


def _unprefixed(word: Token) -> set[str]:
    if word.family or len(word.key) < 6:
        return set()
    return {word.key.removeprefix(p) for p in _NEGATIVE_PREFIXES if word.key.startswith(p)}
