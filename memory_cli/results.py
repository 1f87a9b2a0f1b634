"""What every workflow hands back: a result, a warning or a refusal, and their JSON form."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import MISSING, dataclass, fields, is_dataclass
from typing import Any, TypeVar

from memory_cli.advice import Advice, with_advice

T = TypeVar("T")
Json = dict[str, Any]
# Called with (what is being done, steps done, steps in all) during long work.
Progress = Callable[[str, int, int], None]


class Refused(Exception):
    """A request that was not carried out. `code` is for programs, `message` for people.

    The message is `reason`, then as much of `advice` as the caller can follow, in its terms.
    """

    def __init__(self, code: str, reason: str, /, *advice: Advice, **details: Any) -> None:
        self.code = code
        self.reason = reason
        self.advice = advice
        self.message = with_advice(reason, advice)
        self.details = details
        super().__init__(self.message)

    def __str__(self) -> str:
        return self.message

    def advise(self, advice: Advice) -> None:
        self.advice += (advice,)
        self.message = with_advice(self.message, [advice])

    def __reduce__(self) -> tuple[Any, ...]:
        """So that it can be raised across processes."""
        return Exception.__new__, (type(self), self.message), vars(self)

    def to_json(self) -> Json:
        return {**to_json(self.details), "error": self.code, "message": self.message}


class UsageError(Refused):
    """A request that makes no sense whatever the store holds. Exit code 2."""

    def __init__(self, message: str | Advice) -> None:
        reason, advice = (message, []) if isinstance(message, str) else ("", [message])
        super().__init__("usage", reason, *advice)


@dataclass
class Notice:
    """Something wrong with a file that did not stop the command."""

    code: str
    path: str
    message: str
    line: int | None = None


def to_json(value: Any) -> Any:
    """Plain data for a result. A field that has a default is left out while it holds it.

    Keyword-only fields, such as the warnings of a write, come after the answer itself.
    """
    if is_dataclass(value):
        return {
            spec.name: to_json(item)
            for spec in sorted(fields(value), key=lambda spec: spec.kw_only is True)
            if (item := getattr(value, spec.name)) != spec.default
            and (spec.default_factory is MISSING or item)
        }
    if isinstance(value, dict):
        return {key: to_json(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    return value


def to_text(document: Any) -> str:
    """Compact JSON that any parser takes, though a file held NaN or had a name in no encoding."""
    try:
        text = json.dumps(document, ensure_ascii=False, separators=(",", ":"), allow_nan=False)
    except ValueError:
        return to_text(json.loads(json.dumps(document), parse_constant=lambda _: None))
    return text if text.isascii() else text.encode(errors="replace").decode()


def cut(items: Sequence[T], limit: int | None) -> tuple[list[T], int]:
    """The first `limit` items, and how many were left out."""
    kept = list(items[:limit])
    return kept, len(items) - len(kept)


def nearest(word: str, known: Iterable[str], cutoff: float = 0.7) -> str | None:
    """The known name that `word` is most likely a slip for."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in sorted(known)}
    found = get_close_matches(word.casefold(), by_folded, n=1, cutoff=cutoff)
    return by_folded[found[0]] if found else None


def plural(count: int, noun: str, many: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else many or noun + 's'}"


def quote_each(texts: Iterable[str]) -> str:
    return ", ".join(f"'{clip(text, 200)}'" for text in texts)


def clip(text: str, most: int) -> str:
    """On one line of at most this many characters."""
    line = " ".join(text.split())
    return line if len(line) <= most else line[: most - 1] + "…"
