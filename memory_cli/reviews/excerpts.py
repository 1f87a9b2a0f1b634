"""Cut code and diffs down to the part that bears on an entry."""

from collections.abc import Sequence
from difflib import unified_diff

from memory_cli.citations.quoted_values import word_starts

_CONTEXT_LINES = 2
# A passage of no more lines is shown whole around its changes.
_SHORT_LINES = 12
_BLOCK_LINES = 6
_LINE_CHARS = 240


def diff_excerpt(old: str, new: str, about: str, most: int) -> str:
    """A unified diff of about `most` characters at most."""
    sides = old.split("\n"), new.split("\n")
    context = _SHORT_LINES if max(map(len, sides)) <= _SHORT_LINES else _CONTEXT_LINES
    lines = list(unified_diff(*sides, "then", "now", lineterm="", n=context))
    changed = [line.startswith(("+", "-")) for line in lines[2:]]
    return "\n".join(lines[:2] + _select_lines(lines[2:], changed, about, most))


def text_excerpt(text: str, about: str, most: int) -> str:
    lines = text.split("\n")
    return "\n".join(_select_lines(lines, [True] * len(lines), about, most))


def _select_lines(lines: list[str], counts: Sequence[bool], about: str, most: int) -> list[str]:
    """The blocks whose counted lines share most words with `about`. Each gap is marked."""
    if sum(map(len, lines)) + len(lines) <= most:
        return lines
    lines = [line if len(line) <= _LINE_CHARS else line[:_LINE_CHARS] + "…" for line in lines]
    wanted = word_starts(about) | set(filter(str.isdigit, about.split()))

    def fit(row: int) -> int:
        words = word_starts(lines[row]) | set(lines[row].split())
        return len(wanted & words) * (1 + counts[row]) + counts[row]

    shown: set[int] = set()
    for row in sorted(range(len(lines)), key=fit, reverse=True):
        block = set(
            range(max(0, row - _BLOCK_LINES // 2), min(len(lines), row + _BLOCK_LINES // 2))
        )
        size = sum(len(lines[each]) + 1 for each in block - shown)
        if shown and size > most:
            break
        shown, most = shown | block, most - size
    kept, last = [], -1
    for row in [*sorted(shown), len(lines)]:
        kept += [f"[{row - last - 1} lines cut]"] * (row - last > 1) + lines[row : row + 1]
        last = row
    return kept
