"""The JSON in what a model printed."""

import json
import re
from contextlib import suppress
from typing import Any

from memory_cli.results import Refused
from memory_cli.store.decoding import Unreadable, check_plain, parse_documents
from memory_cli.store.secrets import mask


def parse_reply(text: str) -> Any:
    """The last JSON object or list, past the thinking, prose and fences that models put around."""
    text = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text)
    if not text.lstrip().startswith(("{", "[")):
        text = text.rpartition("</think>")[2]
    try:
        found = parse_documents(text)
    except Unreadable:
        found = _find_embedded_json(text)
    reply = next((item for item in reversed(found) if isinstance(item, dict | list)), None)
    if reply is None:
        start = mask(" ".join(text.split()))[:80]
        raise Refused("judge_nonsense", f"The judge's reply holds no JSON: {start!r}.")
    # `claude -p --output-format json` wraps the model's text.
    if isinstance(reply, dict) and reply.get("type") == "result" and "result" in reply:
        return parse_reply(str(reply["result"]))
    return reply


def _find_embedded_json(text: str) -> list[Any]:
    found, end = [], 0
    for start in re.finditer(r'\[\s*\{|\{\s*"', text[-100_000:]):
        if (position := start.start() + max(0, len(text) - 100_000)) >= end:
            with suppress(RecursionError, Unreadable, ValueError):
                value, end = json.JSONDecoder(strict=False).raw_decode(text, position)
                check_plain(value)
                found.append(value)
    return found
