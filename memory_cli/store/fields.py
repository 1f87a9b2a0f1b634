"""Read one field's value. What has one plain meaning is accepted; the rest says how to fix it."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any

from memory_cli.results import Json, nearest
from memory_cli.store.entry import RELATIONS, start_of

Reader = Callable[[Any], Any]
# Wrong field names that a spelling comparison would not catch.
_SLIPS = {"query": "queries", "querys": "queries"}


class WrongValue(ValueError):
    """Its text says what the field must be."""


def read_fields(data: Json, readers: Mapping[str, Reader]) -> tuple[Json, dict[str, str]]:
    """The known fields of `data` that could be read, and a message for each that could not.

    A null is an absent field. The caller knows which fields must not be absent.
    """
    values, faults = {}, {}
    for name, value in data.items():
        if name in readers and value is not None:
            try:
                values[name] = readers[name](value)
            except WrongValue as wanted:
                shown = json.dumps(value, ensure_ascii=False, default=str)
                shown = shown if len(shown) <= 30 else f"this {type(value).__name__}"
                faults[name] = f"'{name}' must be {wanted}, not {shown}."
    return values, faults


def likely_typos(data: Json, known: Sequence[str]) -> dict[str, str]:
    """Unknown fields that look like a known one, each with a message."""
    unknown = [name for name in data if name not in known]
    meant = {name: nearest(_SLIPS.get(name, name), known, cutoff=0.82) for name in unknown}
    return {
        name: f"'{name}' is not a known field, so it has no effect. Did you mean '{field}'?"
        for name, field in meant.items()
        if field
    }


def text(value: Any) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int):
        raise WrongValue("text")
    return str(value)


def filled_text(value: Any) -> str:
    if not isinstance(value, str) or not value.strip():
        raise WrongValue("text that is not blank")
    return value


def texts(value: Any) -> list[str]:
    try:
        items = [text(item) for item in (value if isinstance(value, list) else [value])]
    except WrongValue:
        raise WrongValue("a list of strings") from None
    return list(dict.fromkeys(item for item in items if item.strip()))


def tags(value: Any) -> list[str]:
    given = texts(value.split(",") if isinstance(value, str) else value)
    return list(dict.fromkeys(map(str.strip, given)))


def flag(value: Any) -> bool:
    spelled = str(value).strip().lower()
    if spelled not in ("true", "false"):
        raise WrongValue("true or false")
    return spelled == "true"


def whole_number(least: int, most: int | None = None) -> Reader:
    bounds = f"from {least} to {most}" if most is not None else f"of {least} or more"

    def read(value: Any) -> int:
        found = re.fullmatch(r"([-+]?[0-9]{1,15})(?:\.0)?", str(value).strip())
        if not found or int(found[1]) < least or (most is not None and int(found[1]) > most):
            raise WrongValue(f"a whole number {bounds}")
        return int(found[1])

    return read


def amount(value: Any) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = -1
    if not 0 <= number < 1e15:
        raise WrongValue("a number of 0 or more")
    return int(number) if number.is_integer() else number


def one_of(choices: Sequence[str]) -> Reader:
    def read(value: Any) -> str:
        if (choice := str(value).strip().lower()) not in choices:
            raise WrongValue(f"one of {', '.join(choices)}")
        return choice

    return read


def moment(value: Any) -> str:
    try:
        if start_of(value.strip()).year > 1:
            return str(value.strip())
    except (AttributeError, ValueError):
        pass
    raise WrongValue("an ISO 8601 date, such as 2026-03-01 or 2026-03-01T14:30:00Z")


def reason(value: Any) -> str | None:
    if isinstance(value, bool):
        return "flagged by hand" if value else None
    return text(value) or None


def edges(value: Any) -> list[Json]:
    def edge(item: Any) -> Json:
        given = item if isinstance(item, dict) else {"to": item}
        relation = one_of(RELATIONS)(given.get("relation", "related"))
        text(given.get("note", ""))
        return {**given, "to": filled_text(given.get("to")), "relation": relation}

    try:
        return [edge(item) for item in (value if isinstance(value, list) else [value])]
    except WrongValue:
        raise WrongValue(
            f'a list of {{"to": ID, "relation": R}} with R one of {", ".join(RELATIONS)}'
        ) from None


def citations(value: Any) -> list[Json | str]:
    def citation(item: Any) -> Json | str:
        if not isinstance(item, dict):
            return filled_text(item)
        parts = {
            key: text(item[key]) for key in item.keys() & {"lines", "symbol", "commit", "digest"}
        }
        return {**item, **parts, "path": filled_text(item.get("path"))}

    try:
        return [citation(item) for item in (value if isinstance(value, list) else [value])]
    except WrongValue:
        raise WrongValue('a list of "PATH", "PATH:10-20" or "PATH::symbol"') from None


priority = whole_number(0, 100)
