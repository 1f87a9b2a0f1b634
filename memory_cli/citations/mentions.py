"""The values and names that an entry's text quotes."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from memory_cli.citations.quantities import IN_PROSE, Quantity, read_quantity

_QUOTED = re.compile(r"`([^`\n]+)`|\"([^\"\n]+)\"|“([^”\n]+)”|(?<!\w)'([^'\n]+)'(?!\w)")
_CHUNK = r"(?:(?<!\S)--?)?\w+(?:(?:://|::|[-./@:])\w+)*"
_DATE = r"\d{4}-\d\d-\d\d[\w-]*"
_PIECE = re.compile(rf"{_DATE}|(?P<quantity>{IN_PROSE})|{_CHUNK}", re.IGNORECASE)
# Thai, Chinese, Japanese and Korean put no space between a word and a number or a name.
_UNSPACED = "[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]"
_AGAINST_A_VALUE = re.compile(rf"(?<=[0-9A-Za-z]){_UNSPACED}+|{_UNSPACED}(?=[0-9A-Za-z])")
_CODE_LIKE = re.compile(r"[_./@:\d]|[a-z][A-Z]|^-")
_OPPOSITES = {"true": "false", "enabled": "disabled", "on": "off"}
OPPOSITE = _OPPOSITES | {no: yes for yes, no in _OPPOSITES.items()}
# "Is enabled" states a setting. "When it is enabled" and "runs on" do not.
_SWITCH = re.compile(
    r"\b(?:(?:is|are|turned|switched|to|ships?|comes?|stays?) (enabled|disabled|off|on(?! \w))"
    r"|(enabled|disabled|on|off)(?= by default| unless| out of the box)|(true|false))\b",
    re.IGNORECASE,
)
_CONDITION = re.compile(r"\b(?:if|when|whenever|unless|once|while|whether)\b[^,.;]*$", re.I)


class QuotedTerm(NamedTuple):
    # A name is sure to be code. A word or a phrase counts only where it is a whole value.
    kind: Literal["quantity", "switch", "name", "word", "phrase"]
    text: str
    start: int
    quantity: Quantity | None = None

    @property
    def end(self) -> int:
        return self.start + len(self.text)

    @property
    def literal(self) -> str:
        """As code would have it."""
        if self.kind == "switch":
            return "true" if self.text.lower() in _OPPOSITES else "false"
        return self.text


def find_mentions(text: str) -> Iterator[QuotedTerm]:
    """Where two overlap, the one that says more comes first."""
    quoted = [found.span(found.lastindex or 0) for found in _QUOTED.finditer(text)]
    for start, end in quoted:
        if not _PIECE.fullmatch(text, start, end):
            yield QuotedTerm("phrase", text[start:end], start)
    for found in _SWITCH.finditer(text):
        start, end = found.span(found.lastindex or 0)
        if not _CONDITION.search(text[max(0, start - 80) : start]):
            yield QuotedTerm("switch", text[start:end], start)
    for found in _PIECE.finditer(_AGAINST_A_VALUE.sub(lambda run: " " * len(run[0]), text)):
        piece, start = found[0], found.start()
        if found["quantity"]:
            yield QuotedTerm("quantity", piece, start, read_quantity(found))
        elif piece.lower() not in OPPOSITE:
            is_name = _CODE_LIKE.search(piece) or any(a <= start < b for a, b in quoted)
            yield QuotedTerm("name" if is_name else "word", piece, start)
            yield from _inner_mentions(piece, start)


def _inner_mentions(piece: str, start: int) -> Iterator[QuotedTerm]:
    """Code has `max_size` for "Config.max_size", and may have the 80 of "localhost:80" apart."""
    if last := re.search(r"(?<=[.:@])(?:\w+|v?[\d.]+)$", piece):
        found = _PIECE.fullmatch(last[0])
        if found and found["quantity"] and piece[last.start() - 1] != ".":
            yield QuotedTerm("quantity", last[0], start + last.start(), read_quantity(found))
        elif re.search("_|[a-z][A-Z]", last[0]):
            yield QuotedTerm("name", last[0], start + last.start())
