"""Read a tool's arguments as clients really send them."""

import ast
import json
from contextlib import suppress
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import best_match
from mcp.types import Tool

from memory_cli.results import Json, UsageError
from memory_cli.store import fields

# What clients and models fill an unused argument with.
_NOTHING = ("", "null", "None", "undefined")
_DEFAULTS = {"path": (".", "./"), "limit": (0, "0"), "retire": (False, "false", "False")}
_READERS = {"boolean": fields.flag, "integer": fields.whole_number(0)}


def read_arguments(tool: Tool, sent: Json) -> Json:
    """Typed as the listing says, without the unused ones. Raises UsageError for what is wrong."""
    schema = tool.input_schema
    known = schema["properties"]
    arguments = {
        name: _as_type(known.get(name, {}).get("type"), value)
        for name, value in _without_fillers(sent).items()
    }
    if fault := best_match(Draft202012Validator(schema).iter_errors(arguments)):
        place = f"{fault.path[0]}: " if fault.path else ""
        raise UsageError(
            f"{place}{fault.message}. Mend that and call again; "
            f"{tool.name} takes {', '.join(known)}."
        )
    return arguments


def _without_fillers(sent: Json) -> Json:
    """An empty list or a priority of 0 is meant, but not from a client that fills in the unused.

    Such a call has another filler, or several empty lists beside what it does use.
    """
    if sent.keys() == {"query"} and sent["query"]:
        return sent  # A search for `undefined`.
    given = {name: value for name, value in sent.items() if not _is_filler(name, value)}
    used = {name: value for name, value in given.items() if _parse_list(value) != []}
    only_clears = used.keys() <= {"id", "folder", "personal"}
    is_meant = len(given) == len(sent) and (only_clears or len(given) - len(used) <= 1)
    if not is_meant and used.get("priority") in (0, "0"):
        del used["priority"]
    return given if is_meant else used


def _is_filler(name: str, value: Any) -> bool:
    items = _parse_list(value)
    if isinstance(items, list):
        return bool(items) and all(map(_is_nothing, items))
    return _is_nothing(value) or value in _DEFAULTS.get(name, ())


def _is_nothing(value: Any) -> bool:
    return value is None or (isinstance(value, str) and value.strip() in _NOTHING)


def _as_type(kind: str | None, value: Any) -> Any:
    """A value that cannot be read so is left for the schema to refuse."""
    with suppress(fields.WrongValue):
        if kind == "array":
            return fields.texts(_parse_list(value))
        if kind == "string" and type(value) is int:
            return str(value)
        if kind in _READERS:
            return _READERS[kind](value)
    return value


def _parse_list(value: Any) -> Any:
    """A list written as JSON or as Python prints it, perhaps as the one item of a list."""
    text = value[0] if isinstance(value, list) and len(value) == 1 else value
    if isinstance(text, str) and text.lstrip().startswith("["):
        for parse in (json.loads, ast.literal_eval):
            with suppress(MemoryError, RecursionError, SyntaxError, TypeError, ValueError):
                items = parse(text.strip())
                # `["[1]"]` is a list already, whose item only looks like one.
                if isinstance(items, list) and (text is value or _is_texts(items)):
                    return items
    return value


def _is_texts(items: list[Any]) -> bool:
    return bool(items) and all(isinstance(item, str) for item in items)
