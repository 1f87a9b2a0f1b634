"""Spell a value as one line of YAML that every reader takes for the same text."""

import re
from typing import Any

import yaml

_PLAIN = re.compile(r"[^\W\d][\w./-]*(?: [\w./-]+)*")
_KEYWORDS = ("y", "n", "yes", "no", "on", "off", "true", "false", "null")


def quote_scalar(text: str) -> str:
    return yaml.safe_dump(text, default_style='"', allow_unicode=True, width=2**30).rstrip("\n")


def dump_value(value: Any) -> str:
    if isinstance(value, dict):
        return (
            "{" + ", ".join(f"{dump_value(key)}: {dump_value(value[key])}" for key in value) + "}"
        )
    if isinstance(value, list):
        return "[" + ", ".join(map(dump_value, value)) + "]"
    return (
        value if _PLAIN.fullmatch(value) and value.lower() not in _KEYWORDS else quote_scalar(value)
    )
