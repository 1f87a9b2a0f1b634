"""Text for people. Nothing here reads markup, so stored text shows as it was typed."""

import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any, TextIO

from rich.console import Console
from rich.padding import Padding
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn
from rich.table import Table
from rich.text import Text

from memory_cli.results import Notice

# Plain text, or text with a style such as "bold red".
Part = str | tuple[str, str]
_UNBOUNDED = 10_000
_LEAST_COLUMN = 24
# What could move the cursor, recolour the terminal, or reorder what a reviewer reads.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def _text(parts: Iterable[Part]) -> Text:
    # A styled part is a name or a label. A new line in one could pass for the tool's own output.
    styled = [(p, "") if isinstance(p, str) else (p[0].replace("\n", "\\n"), p[1]) for p in parts]
    return Text.assemble(*((printable(text), style) for text, style in styled))


class _Console(Console):
    def on_broken_pipe(self) -> None:
        raise BrokenPipeError


class Screen:
    def __init__(self, stream: TextIO) -> None:
        self._wraps = stream is not None and stream.isatty()
        self._console = _Console(
            file=stream,
            width=None if self._wraps else _UNBOUNDED,
            color_system=None if os.environ.get("NO_COLOR") else "auto",
            markup=False,
            emoji=False,
            highlight=False,
        )

    @property
    def width(self) -> int:
        return self._console.width

    def line(self, *parts: Part) -> None:
        """Never broken, so that a path or a command in it can be copied."""
        self._console.print(_text(parts), soft_wrap=True)

    def paragraph(self, *parts: Part, indent: int = 0) -> None:
        """Wrapped between words on a terminal."""
        for line in _text(parts).wrap(self._console, max(self.width - indent, 10)):
            line.rstrip()
            self._console.print(Text(" " * indent if line else "") + line, soft_wrap=True)

    def table(
        self, headers: Sequence[str], rows: Iterable[Sequence[Part | float | None]], indent: int = 0
    ) -> None:
        """Numbers go to the right. The last column gives way first in a narrow window."""
        cells = [list(row) for row in rows]
        texts = [[_text([_part(cell)]) for cell in row] for row in cells]
        whole = indent + _leading_width(headers, texts) + _LEAST_COLUMN <= self.width
        table = Table(box=None, pad_edge=False, header_style="dim", show_header=any(headers))
        for place, header in enumerate(headers):
            numeric = any(isinstance(row[place], int | float) for row in cells)
            table.add_column(
                header,
                justify="right" if numeric else "left",
                overflow="fold",
                no_wrap=whole and place < len(headers) - 1,
            )
        for row_texts in texts:
            table.add_row(*row_texts)
        with self._console.capture() as captured:
            self._console.print(Padding(table, (0, 0, 0, indent), expand=False))
        self._console.file.write(re.sub(" +\n", "\n", captured.get()))

    def show_write(self, result: Any, *parts: Part) -> None:
        """The line that tells of a write, and what became of it."""
        self.line(*parts, (" (dry run: nothing was written)", "yellow") if result.dry_run else "")
        if result.checkpoint:
            self.line(("Undo with: ", "dim"), f"memory-cli checkpoint restore {result.checkpoint}")
        if result.commit:
            self.line((f"Committed as {result.commit[:8]}.", "dim"))

    def warnings(self, notices: Iterable[Notice]) -> None:
        for notice in notices:
            place = f"{notice.path}:{notice.line}" if notice.line else notice.path
            self.paragraph(("warning: ", "yellow"), f"{place}: " if place else "", notice.message)


def _leading_width(headers: Sequence[str], rows: list[list[Text]]) -> int:
    """What all columns but the last take, unbroken and with the gaps after them."""
    columns = list(zip(map(Text, headers), *rows, strict=False))[:-1]
    return sum(max(text.cell_len for text in column) + 2 for column in columns)


def _part(cell: Part | float | None) -> Part:
    if isinstance(cell, int | float):
        return f"{cell:,}"
    return cell or ""


class ProgressBar:
    def __init__(self) -> None:
        self._progress = Progress(
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            console=Console(file=sys.stderr),
            transient=True,
        )
        self._task = self._progress.add_task("")

    def show(self, label: str, done: int, total: int) -> None:
        self._progress.update(self._task, description=label, completed=done, total=total)
        self._progress.start()  # only now, so that no frame shows made-up numbers

    def close(self) -> None:
        self._progress.stop()
