"""Write JSON so that a diff shows only what changed."""

import json
import re
from typing import Any, NamedTuple

from memory_cli.results import Json
from memory_cli.store.decoding import Unreadable, decode, skip_space


class _Member(NamedTuple):
    lead: str  # the space before the key
    head: str  # the key, up to the value
    text: str
    value: Any


def dump(document: Any) -> bytes:
    return (json.dumps(document, ensure_ascii=False, indent=2) + "\n").encode()


def rewrite(original: bytes | None, document: Json) -> bytes:
    """`document`, with the order, layout and line ends that `original` has for what is equal."""
    try:
        text = decode(original or b"")
        before = json.loads(text)
    except (Unreadable, ValueError):
        before = None
    if original is None or not before or not isinstance(before, dict):
        return dump(document)
    if same_json(before, document):
        return original
    start, end = text.index("{"), text.rindex("}") + 1
    newline = "\r\n" if "\r\n" in text else "\n"
    edited = text[:start] + _edit_object(text[start:end], document, newline) + text[end:]
    return edited.encode("utf-8-sig" if json.detect_encoding(original) == "utf-8-sig" else "utf-8")


def same_json(one: Any, other: Any) -> bool:
    """Not `==`, which takes true for 1, and never takes NaN for itself."""
    return json.dumps(one, sort_keys=True) == json.dumps(other, sort_keys=True)


def _members(text: str) -> tuple[dict[str, _Member], str]:
    """The members of the object that `text` spells, and the space before its closing brace."""
    read = json.JSONDecoder().raw_decode
    members = {}
    position = 0
    while True:
        key_start = skip_space(text, position + 1)
        key, key_end = read(text, key_start)
        value_start = skip_space(text, skip_space(text, key_end) + 1)
        value, end = read(text, value_start)
        lead = text[position + 1 : key_start]
        members[key] = _Member(lead, text[key_start:value_start], text[value_start:end], value)
        position = skip_space(text, end)
        if text[position] == "}":
            return members, text[end:position]


def _edit_object(text: str, document: Json, newline: str) -> str:
    members, tail = _members(text)
    first, last = next(iter(members.values())), next(reversed(members.values()))
    lead = last.lead or " "
    indent = lead.rpartition("\n")[2] if "\n" in lead else None
    step = (indent or "").removeprefix(tail.rpartition("\n")[2]) or "  "

    def dump_member(value: Any, old: _Member | None) -> str:
        if old and same_json(old.value, value):
            return old.text
        if old and all(isinstance(side, dict) and side for side in (old.value, value)):
            return _edit_object(old.text, value, newline)
        on_one_line = old and isinstance(old.value, list) and old.value and "\n" not in old.text
        if indent is None or on_one_line:
            return json.dumps(value, ensure_ascii=False)
        return re.sub("\n", newline + indent, json.dumps(value, ensure_ascii=False, indent=step))

    parts: list[str] = []
    for key in [*(k for k in members if k in document), *(k for k in document if k not in members)]:
        old = members.get(key)
        head = old.head if old else f"{json.dumps(key, ensure_ascii=False)}: "
        space = (old.lead if old else lead) if parts else first.lead
        parts.append(space + head + dump_member(document[key], old))
    return "{" + ",".join(parts) + tail + "}"
