"""An edit for people: what was done, and the values that it replaced."""

from __future__ import annotations

import json
from typing import TYPE_CHECKING, Any

from memory_cli.authoring.editing import EditResult
from memory_cli.browse.listing import PREVIEW_CHARS
from memory_cli.results import Json, clip

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen


def view_edit(result: EditResult, screen: Screen) -> None:
    screen.show_write(result, (f"{result.status.capitalize()} ", "green"), (result.id, "bold"))
    if result.review:
        screen.line(
            ("  It waits for a decision: ", "dim"), f"memory-cli review show {result.review}"
        )
    view_replaced(result.superseded, result.previous, screen)
    for other in result.related:
        text = clip(other.content, PREVIEW_CHARS)
        screen.paragraph(("related: ", "dim"), (other.id, "bold"), f"  {text}", indent=2)


def view_replaced(superseded: list[str], previous: Json, screen: Screen) -> None:
    for old in superseded:
        screen.line("  retired ", (old, "bold"))
    for name, value in previous.items():
        screen.paragraph((f"{name} was: ", "dim"), value_as_text(value), indent=2)


def value_as_text(value: Any) -> str:
    if value is None:
        return "(not set)"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
