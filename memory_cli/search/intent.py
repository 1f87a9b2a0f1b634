"""What the asker is doing, and the kinds, tags and lanes that suit it."""

from typing import NamedTuple

from memory_cli.results import UsageError
from memory_cli.store.entry import Entry
from memory_cli.text.analysis import analyzer_for

_GAIN_FOR_KIND = 1.15
_GAIN_FOR_TAG = 1.3


class Intent(NamedTuple):
    name: str
    kinds: str
    tags: str
    # For `auto`: words of a query that suggest this intent, beside its tags.
    cues: str
    lanes: dict[str, float]

    @property
    def max_gain(self) -> float:
        return _GAIN_FOR_KIND * _GAIN_FOR_TAG

    def gain(self, entry: Entry) -> float:
        kind = "page" if entry.is_page else entry.kind
        tagged = not _stems(self.tags).isdisjoint(_stems(" ".join(entry.tags)))
        return _GAIN_FOR_KIND ** (kind in self.kinds.split()) * _GAIN_FOR_TAG**tagged


# Where a query suggests two equally, the first wins.
_INTENTS = (
    Intent(
        "security_audit",
        "procedural behavioral",
        "security auth authentication authorization secret vulnerability permission privacy",
        "audit cve injection xss csrf exploit leak",
        {},
    ),
    Intent(
        "fix_bug",
        "episodic procedural",
        "bug bugfix fix error incident debug gotcha workaround postmortem",
        "crash fail failure broken exception traceback regression flaky",
        {},
    ),
    Intent(
        "find_decision",
        "semantic narrative",
        "decision adr rationale tradeoff",
        "why decide choose chose chosen instead",
        {"graph": 1.5},
    ),
    Intent(
        "find_spec",
        "semantic page",
        "spec specification requirement api schema contract rfc",
        "",
        {},
    ),
    Intent(
        "refactor",
        "procedural behavioral",
        "refactor architecture pattern convention style debt",
        "restructure rename simplify cleanup extract",
        {"graph": 1.5},
    ),
    Intent(
        "add_feature",
        "procedural prospective",
        "feature pattern convention example api architecture",
        "add implement build create",
        {},
    ),
    Intent(
        "understand",
        "semantic narrative page",
        "overview architecture design concept guide glossary",
        "how explain understand",
        {"graph": 1.5},
    ),
)
INTENTS = (*sorted(intent.name for intent in _INTENTS), "auto")


def intent_for(name: str | None, query: str) -> Intent | None:
    """The intent of this name. For `auto`, the one that the query's words suggest, if any."""
    if name is None:
        return None
    if name not in INTENTS:
        raise UsageError(f"'{name}' is not an intent. Use one of {', '.join(INTENTS)}.")
    if name != "auto":
        return next(intent for intent in _INTENTS if intent.name == name)
    asked = _stems(query)
    votes = [len(asked & _stems(f"{intent.tags} {intent.cues}")) for intent in _INTENTS]
    return _INTENTS[votes.index(max(votes))] if any(votes) else None


def _stems(text: str) -> set[str]:
    words = analyzer_for(("en",)).words(text)
    return {term for word in words for each in (word, *word.parts) for term in each.terms}
