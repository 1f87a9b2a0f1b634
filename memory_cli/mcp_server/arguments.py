"""Read a tool's arguments as clients really send them."""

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
_DEFAULTS = {"path": (".", "./"), "limit": (0, "0")}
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
    """An empty list clears a field, but not from a client that fills in what it does not use.

    Such a call has another filler, or several empty lists beside what it does use.
    """
    if sent.keys() == {"query"} and sent["query"]:
        return sent  # A search for `undefined`.
    given = {name: value for name, value in sent.items() if not _is_filler(name, value)}
    used = {name: value for name, value in given.items() if _parse_list(value) != []}
    only_clears = used.keys() <= {"id", "folder", "personal"}
    is_meant = len(given) == len(sent) and (only_clears or len(given) - len(used) == 1)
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
    if isinstance(value, str) and value.lstrip().startswith("["):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value
