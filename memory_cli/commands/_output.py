"""Where results go: JSON for programs, text for people, progress on a terminal only."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from memory_cli.advice import Argument, Verb
from memory_cli.results import Refused, to_json, to_text

if TYPE_CHECKING:
    from memory_cli.commands._screen import ProgressBar, Screen

_PATIENCE_SECONDS = 0.4
_IRREGULAR_FLAGS = {
    "keywords": "--keyword",
    "add_queries": "--add-query",
    "prompts": "--prompt",
    "triggers": "--trigger",
}


class Raw(NamedTuple):
    """A result that is printed as it is, such as Mermaid or a hook's answer."""

    text: str = ""
    exit_code: int = 0


def as_flag(option: Argument | Verb) -> str:
    """How advice is spelled on the command line."""
    if isinstance(option, Verb):
        return f"`memory-cli {option.name} {option.entry_id}`"
    name, value = option.name.replace("_", "-"), option.value
    flag = _IRREGULAR_FLAGS.get(option.name, f"--no-{name}" if value is False else f"--{name}")
    if isinstance(value, list):
        from shlex import join

        return join(word for item in value for word in (flag, item))
    return f"{flag} {value}" if isinstance(value, str) else flag


class Output:
    def __init__(self, words: Sequence[str]) -> None:
        flags = words[: words.index("--")] if "--" in words else words
        asked = [word[2:] for word in flags if word in ("--json", "--text")]
        mode = asked[-1] if asked else os.environ.get("MEMORY_CLI_OUTPUT", "").lower()
        self.is_text = mode == "text" or (mode != "json" and _is_terminal(sys.stdout))
        for stream in (sys.stdout, sys.stderr):
            if hasattr(stream, "reconfigure"):
                stream.reconfigure(encoding="utf-8", errors="replace", newline="\n")
        self._shows_progress = _is_terminal(sys.stderr)
        self._started = time.monotonic()
        self._bar: ProgressBar | None = None
        self._label = ""

    def progress(self, label: str, done: int, total: int) -> None:
        if not self._shows_progress or time.monotonic() - self._started < _PATIENCE_SECONDS:
            return
        if done >= total:
            # A short step inside a long one must not take down the long one's bar.
            if label == self._label:
                self._end_progress()
            return
        self._label = label
        from memory_cli.commands._screen import ProgressBar

        self._bar = self._bar or ProgressBar()
        self._bar.show(label, done, total)

    def result(self, result: Any, view: Callable[[Any, Screen], None]) -> None:
        self._end_progress()
        if not self.is_text:
            self._json(to_json(result))
            return
        from memory_cli.commands._screen import Screen

        view(result, Screen(sys.stdout))
        sys.stdout.flush()
        Screen(sys.stderr).warnings(getattr(result, "warnings", ()))

    def refusal(self, refusal: Refused) -> None:
        from memory_cli.store.secrets import mask

        self._end_progress()
        if self.is_text:
            from memory_cli.commands._screen import Screen

            Screen(sys.stderr).paragraph(("error: ", "bold red"), mask(refusal.message))
        else:
            self._json(mask(refusal.to_json()))

    def raw(self, result: Raw) -> int:
        self._end_progress()
        if result.text:
            print(result.text, end="", flush=True)
        return result.exit_code

    def _json(self, document: Any) -> None:
        print(to_text(document), flush=True)

    def _end_progress(self) -> None:
        if self._bar:
            self._bar.close()
            self._bar = None


def _is_terminal(stream: Any) -> bool:
    return stream is not None and bool(stream.isatty())
