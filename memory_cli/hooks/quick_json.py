"""Parse JSON without importing `json` and so `re`, which nearly doubles an idle hook's time."""

from __future__ import annotations

TYPE_CHECKING = False

if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    """What the C scanner reads from a `json.JSONDecoder`."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_float = parse_constant = float
    parse_int = int


def loads(data: bytes) -> Any:
    """Plain UTF-8 goes straight to the scanner that `json` uses. All else goes through `json`."""
    try:
        from _json import make_scanner

        text = data.decode().strip()
        value, end = make_scanner(_Defaults)(text, 0)  # type: ignore[arg-type]
        if end == len(text):
            return value
    except Exception:  # noqa: BLE001 - `json` then reads it, or says what is wrong
        pass
    import json

    return json.loads(data.decode(json.detect_encoding(data), errors="replace"))
