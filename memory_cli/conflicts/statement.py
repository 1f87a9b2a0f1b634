"""A sentence cut into subject, verb and rest. Word order and word lists decide: no model does."""

import re
from functools import lru_cache
from itertools import islice, pairwise
from typing import NamedTuple

from memory_cli.conflicts import grammar, lexicon
from memory_cli.conflicts.words import MARKS, Token, read_words

# The cost grows with the square of each of these, and a memory is one fact.
MAX_SENTENCES = 8
_PIECE = re.compile(r"\S.{0,300}(?!\S)|\S{1,300}")
_SENTENCE_END = re.compile(r"(?<!\.[a-z])(?<!\b[DM]r)[.!]\s|(?<=\?)\s|[;。\n]")
_UNIQUE = re.compile(r" is (now )?(the|our) ")
_BEFORE_NOUNS = grammar.DETERMINERS | grammar.PREPOSITIONS | grammar.CONDITIONS | {"'s"}
_LINKS = grammar.PREPOSITIONS | grammar.CONDITIONS
_PHRASE_OPENERS = MARKS | grammar.JOINERS | grammar.DETERMINERS
_SAME_PREPOSITION = {"via": "through", "into": "to", "inside": "in", "within": "in", "upon": "on"}


class Clause(NamedTuple):
    """`terms` are the words that carry meaning. The role of each is one of:

    subject, verb, rest; condition ("when it rains"); denied ("not tabs"); aside ("because ...").
    """

    text: str
    terms: list[Token]
    negation: str  # the words that negate it, if any
    label: list[Token]  # what stands before a colon: a speaker, a heading, a setting's name
    predicate: list[str]  # the verb and its auxiliaries, as written

    @property
    def is_event(self) -> bool:
        return bool(self.predicate) and (
            self.predicate[0] in ("was", "were", "had", "did") or _is_past(self.predicate[0])
        )

    @property
    def is_over(self) -> bool:
        """ "Worked at" and "has been to" tell what once was. "Was rewritten in" tells what is."""
        *auxiliaries, verb = self.predicate or [""]
        is_done = bool(verb) and (verb == "been" or _is_past(verb))
        return is_done and auxiliaries in ([], ["has"], ["have"])

    @property
    def is_passive(self) -> bool:
        return len(self.predicate) > 1 and _is_past(self.predicate[-1])

    @property
    def has(self) -> bool:
        """Whether its verb is "have"."""
        return self.predicate[-1:] in (["has"], ["have"])

    @property
    def names_a_holder(self) -> bool:
        """Whether it says who or what holds a unique role: "Ana is the tech lead"."""
        subject = self.having("subject")
        is_named = bool(subject) and all(word.family and not word.is_quantity for word in subject)
        return is_named and self.predicate == ["is"] and bool(_UNIQUE.search(self.text))

    @property
    def numbers_by_label(self) -> dict[str, Token]:
        return {
            label.key: number
            for label, number in pairwise(self.terms)
            if number.family == "number" and label.phrase == number.phrase
        }

    def having(self, *roles: str) -> list[Token]:
        return [term for term in self.terms if term.role in roles]


@lru_cache(maxsize=4096)
def read_statements(text: str) -> list[Clause]:
    """Up to one more than are compared, which shows that there are more."""
    sentences = (part.strip() for part in _SENTENCE_END.split(text))
    pieces = (p for s in sentences if not s.endswith("?") for p in _PIECE.findall(s))
    statements = (statement for statement in map(_read_statement, pieces) if statement.terms)
    return list(islice(statements, MAX_SENTENCES + 1))


def _read_statement(sentence: str) -> Clause:
    words = read_words(sentence)
    start = _after_opening(words)
    verb = _find_verb(words, start)
    if verb is None:
        # "Timeout: 30 s" has a value. With no mark either, all of it names a subject.
        is_setting = start and words[start - 1].form in (":", "=") and _is_a_value(words[start:])
        verb = start if is_setting else len(words)
        end = verb
    else:
        end = _verb_end(words, verb)
    for at, word in enumerate(words):
        word.role = "subject" if at < verb else "verb" if at < end and not word.family else "rest"
    if start and words[0].form in _LINKS:
        for word in words[:start]:
            word.role = "condition"
    _mark_clauses(words, end)
    _number_phrases(words)
    _cancel_double_negation(words)
    negations = [word for word in words if word.negates and word.role not in ("denied", "aside")]
    if verb == 1 and _may_be_a_name(words[0]):
        words[0].family = "name"
    # "must not exceed 100" sets a limit, as "is at most 100" does.
    if any(w.is_quantity for w in words) and any(w.form in grammar.BOUNDS for w in words):
        negations = []
    return Clause(
        sentence,
        [word for word in words if word.key],
        " ".join(word.text for word in negations) if len(negations) % 2 else "",
        [word for word in words[:start] if word.key and words[start - 1].form == ":"],
        [word.form for word in words[verb:end]],
    )


def _is_a_value(words: list[Token]) -> bool:
    return len(words) == 1 or (bool(words) and words[0].family not in ("", "name"))


def _may_be_a_name(word: Token) -> bool:
    """For the first word, whose capital says nothing: a subject with no article and no plural."""
    is_known = word.family or word.is_light or (word.key,) in lexicon.MEANINGS
    return bool(word.key) and not is_known and not word.form.endswith(("s", "ing"))


def _after_opening(words: list[Token]) -> int:
    """Where the main clause starts, after "In staging," or "Timeout:"."""
    is_fronted = bool(words) and words[0].form in _LINKS
    marks = (",", ":") if is_fronted else (":", "=")
    ends = [at + 1 for at, word in enumerate(words[:10]) if word.form in marks]
    if is_fronted:
        openers = grammar.PRONOUNS | {"the"}
        ends += [at for at, word in enumerate(words[:6]) if at > 1 and word.form in openers]
    return ends[0] if ends else 0


def _find_verb(words: list[Token], start: int) -> int | None:
    likely = None
    for at in range(start, len(words)):
        word = words[at]
        before = [w for w in words[start:at] if w.form not in grammar.ADVERBS and not w.negates]
        if word.form in grammar.AUXILIARIES or word.form in ("has to", "have to", "would rather"):
            return at
        if likely is not None and _ends_clause(word):
            break
        if not word.key or word.is_quantity or not _agrees(word, before):
            continue
        following = words[at + 1] if at + 1 < len(words) else Token("")
        if following.form in grammar.AUXILIARIES and following.form != "have":
            continue
        stem = grammar.base(word.form.split()[0])
        # The number in "row 7" counts nothing.
        counts = following.family != "number" or any(w.key for w in words[at + 2 : at + 3])
        opens_object = following.form in grammar.DETERMINERS or (following.is_quantity and counts)
        if stem in grammar.VERBS or (before and before[-1].form in grammar.PRONOUNS):
            return (
                at if likely is None or before[-1] is words[likely] or not opens_object else likely
            )
        is_known = stem in grammar.NOUNS_OR_VERBS
        if not before and following.family == "number" and _starts_a_predicate(words[at + 2 :]):
            continue  # "Release 2.0 shipped"
        if is_known and following.form in grammar.DETERMINERS:
            return at
        fits = is_known or (before and not word.family and (opens_object or not following.key))
        # In "nightly builds run", the later of two neighbours is the verb.
        if fits and (likely is None or (is_known and likely == at - 1)):
            likely = at
    return likely


def _starts_a_predicate(words: list[Token]) -> bool:
    return any(w.form in grammar.AUXILIARIES or _is_past(w.form) for w in words[:1])


def _ends_clause(word: Token) -> bool:
    return word.form in MARKS or word.form in (
        grammar.JOINERS | grammar.EXPLANATIONS | (grammar.CONDITIONS - {"for"})
    )


def _agrees(word: Token, before: list[Token]) -> bool:
    """Whether `word` has the form of a verb whose subject is `before`."""
    form = word.form.split()[0]
    if form.endswith("ing") and form != "bring":
        return False
    if not before:
        return not _ends_in_s(form) and not _is_past(word.form)
    last = before[-1].form
    if last in _BEFORE_NOUNS or (word.family == "name" and not word.text.islower()):
        return False
    if last in grammar.PRONOUNS or _is_past(word.form):
        return True
    heads = [last, *(a.form for a, b in pairwise(before) if b.form in _LINKS)]
    if _ends_in_s(form):
        return bool(before[-1].family) or not all(map(_ends_in_s, heads))
    return any(map(_ends_in_s, heads)) or any(w.form in ("and", "people") for w in before)


def _ends_in_s(form: str) -> bool:
    return form.endswith("s") and not form.endswith(("ss", "us"))


def _is_past(phrase: str) -> bool:
    form = phrase.split()[0]
    is_regular = form.endswith("ed") and not form.endswith("eed")
    return is_regular or (form in grammar.IRREGULAR and form not in ("goes", "people", "children"))


def _verb_end(words: list[Token], verb: int) -> int:
    """Past the auxiliaries and the verb that they lead to, as in "must not be stored"."""
    if words[verb].key:
        return verb + 1
    takes_object = False
    for at in range(verb, len(words)):
        word = words[at]
        if word.form in grammar.AUXILIARIES:
            takes_object = word.form in ("am", "is", "are", "was", "were", "be", "has", "have")
        elif word.family:
            if not word.form.endswith("ly"):
                return at
        elif word.key:
            is_participle = (
                _is_past(word.form)
                or word.form.endswith("ing")
                or word.form in grammar.UNCHANGED_PARTICIPLES
            )
            is_verb = is_participle or not takes_object
            return at + is_verb
        elif not word.negates and word.form not in grammar.ADVERBS:
            return at
    return len(words)


def _mark_clauses(words: list[Token], verb_end: int) -> None:
    """Give a role to the words after the verb that are not part of the claim itself."""
    verbs = {word.key for word in words[:verb_end]}
    role, has_object = "", False
    for before, word in pairwise(words[verb_end - 1 :] if verb_end else []):
        form = word.form
        if role == "aside" or form in grammar.EXPLANATIONS:
            role = "aside"
        elif _denies(word, verbs, has_object=has_object):
            role = "denied"
        elif form in grammar.CONDITIONS and (role != "denied" or before.key):
            role = "condition"
        elif form in MARKS or (role == "denied" and form in ("but", "to")):
            role = ""
        has_object = has_object or bool(word.key and not word.is_light)
        word.role = role or word.role


def _cancel_double_negation(words: list[Token]) -> None:
    """ "No release without approval" asks for approval."""
    negations = [word for word in words if word.negates and word.role != "denied"]
    if len(negations) == 1 and any(word.form == "without" for word in words):
        negations[0].negates = False
        for word in words:
            word.role = "rest" if word.role == "denied" else word.role


def _denies(word: Token, verbs: set[str], *, has_object: bool) -> bool:
    """Whether what follows is ruled out: "not tabs", "over tabs", "switched from tabs"."""
    if word.form in ("without", "outside", "instead", "rather"):
        return True
    if not has_object:
        return word.form == "from" and bool(verbs & lexicon.LEAVING)
    return (word.negates and not word.key) or (
        bool(verbs & {"prefer", "like"}) and word.form in ("over", "than")
    )


def _number_phrases(words: list[Token]) -> None:
    phrase, preposition = 0, ""
    for at, word in enumerate(words):
        if word.form in _LINKS:
            phrase, preposition = phrase + 1, _SAME_PREPOSITION.get(word.form, word.form)
        elif at and word.role != words[at - 1].role:
            phrase, preposition = phrase + 1, ""
        elif word.form in _PHRASE_OPENERS:
            phrase += 1
        word.phrase, word.preposition = phrase, preposition
