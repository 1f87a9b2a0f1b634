"""Numbers as code and prose write them, so that "30 seconds" meets `30 * time.Second`."""

import re
from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import NamedTuple


class Unit(NamedTuple):
    dimension: str
    # In seconds, bytes or wholes. A kilobyte has two sizes.
    sizes: tuple[Fraction, ...]


def _units(dimension: str, spellings: str, *sizes: int | str) -> dict[str, Unit]:
    return dict.fromkeys(spellings.split(), Unit(dimension, tuple(map(Fraction, sizes))))


_UNITS = {
    **_units("time", "ns nanos nanosecond nanoseconds", "1e-9"),
    **_units("time", "µs micros microsecond microseconds", "1e-6"),
    **_units("time", "ms msec millis millisecond milliseconds", "1e-3"),
    **_units("time", "s sec secs second seconds", 1),
    **_units("time", "m min mins minute minutes", 60),
    **_units("time", "h hr hrs hour hours", 3600),
    **_units("time", "d day days", 86400),
    **_units("time", "week weeks", 604800),
    **_units("size", "byte bytes", 1),
    **_units("size", "kb kib ki kilobyte kilobytes", 2**10, 10**3),
    **_units("size", "mb mib mi megabyte megabytes", 2**20, 10**6),
    **_units("size", "gb gib gi gigabyte gigabytes", 2**30, 10**9),
    **_units("share", "% percent", "0.01"),
    **_units("count", "k thousand", 10**3, 2**10),
    **_units("count", "million", 10**6),
    **_units("count", "billion", 10**9),
}
# What a bare number in code may count, beside the unit in which the prose gives it.
_IMPLIED = {
    "time": (Fraction(1), Fraction(1, 1000)),
    "size": (Fraction(1),),
    "share": (Fraction(1),),
    "count": (Fraction(1),),
}
_SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_SPELLED = {word: number for number, word in enumerate(_SMALL)}
_SPELLED |= {word: 10 * number for number, word in enumerate(_TENS, 2)}
_SPELLED |= {"a": 1, "an": 1, "once": 1, "twice": 2}

_UNIT = "|".join(sorted(_UNITS, key=len, reverse=True))
_TIME_WORD = "|".join(u for u in _UNITS if _UNITS[u].dimension == "time" and len(u) > 3)
_DIGITS = r"(?:0x[0-9a-f][0-9a-f_]{0,31}|0o[0-7]+|\d[\d_]{0,30}(?:\.\d{1,30})?(?:e-?\d\d?)?)"
_FACTOR = rf"{_DIGITS}(?:\s*(?:<<|\*\*)\s*\d\d?(?!\d))?"
_TYPE_SUFFIX = r"(?:_?(?:[uif](?:8|16|32|64|size))|u?l{0,2}|f)"
_END = r"(?!\w|\.\d)"
_VERSION = r"(?P<version>v\d+(?:\.\d+)*|\d+(?:\.\d+){2,})(?P<tag>-?(?:a|b|rc|alpha|beta)\.?\d+)?"
# As in `Duration.ofMinutes(5)`, `:timer.minutes(5)` and `TimeUnit.MINUTES.toMillis(5)`.
_UNIT_CALL = r"(?:time\.|from_|timedelta\(\s*|(?<=[.:])(?:of|from)?(?=\w+(?:\.to\w+)?\())"
# The `-` of the shell's `${PORT:-80}` is no sign.
_PRODUCT = (
    rf"(?:{_UNIT_CALL}(?P<before>{_TIME_WORD})(?:\.to\w+)?\s*[*(=]\s*)?"
    rf"(?P<sign>(?<![\w)\]-])(?<!\w:)-)?(?P<factors>{_FACTOR}(?:\s*\*\s*{_FACTOR}){{0,6}})"
    rf"(?:(?:\s*\*\s*(?:\w+\.)?|L?,\s*TimeUnit\.|\.(?=\w{{3}}))(?P<times>{_UNIT})(?:\s*\*\s*(?P<more>\d{{1,9}}))?"
    rf"|(?:[ -](?=\w\w|s))?(?P<unit>{_UNIT})|{_TYPE_SUFFIX})"
)
IN_CODE = rf"(?<!\w)(?:{_VERSION}|{_PRODUCT}|time\.(?P<alone>{_TIME_WORD})){_END}"
IN_PROSE = (
    rf"(?<!\w)(?P<words>\d{{1,3}}(?:,\d{{3}}){{1,6}}"
    rf"|(?:half )?an?(?= (?:{_TIME_WORD}|hundred|thousand|million)\b)|once|twice"
    rf"|(?:{'|'.join(_TENS)})(?:[ -](?:{'|'.join(_SMALL[1:10])}))?|{'|'.join(_SMALL)})"
    rf"(?P<hundred> hundred)?(?:[ -]?(?P<spelled_unit>(?=\w\w|%)(?:{_UNIT})))?{_END}"
    rf"|{IN_CODE}"
)


class Quantity(NamedTuple):
    text: str
    # None for a version of three parts or more.
    amount: Fraction | None
    unit: Unit | None = None
    # How the unit is written, if it follows the number.
    unit_text: str = ""

    @property
    def version(self) -> list[str]:
        """Its parts, if it could be a version. `3.10` could."""
        could_be = self.amount is None or re.fullmatch(r"\d+(\.\d+)?", self.text)
        return re.findall(r"\d+|[a-z]+", self.text.lower().removeprefix("v")) if could_be else []


def read_quantity(found: re.Match[str]) -> Quantity:
    """From a match of IN_CODE or IN_PROSE."""
    parts = {name: text for name, text in found.groupdict().items() if text}
    if "version" in parts:
        return Quantity(found[0], None)
    written = parts.get("unit") or parts.get("spelled_unit", "")
    named = written or parts.get("before") or parts.get("times") or parts.get("alone", "")
    # `1M` is a million, and `1m` a minute.
    unit = _UNITS["million"] if named == "M" else _UNITS.get(named.lower())
    if "words" in parts:
        amount = _read_words(parts["words"].lower()) * (100 if "hundred" in parts else 1)
    else:
        factors = re.findall(_FACTOR, parts.get("factors", "1").lower())
        amount = prod(map(_read_factor, factors), start=Fraction(parts.get("more", 1)))
    return Quantity(found[0], -amount if "sign" in parts else amount, unit, written)


def is_same(said: Quantity, coded: Quantity) -> bool:
    """Whether prose that says `said` is true of `coded`. "2.9" is true of 2.9.1."""
    if said.amount is None or coded.amount is None:
        parts = said.version
        return bool(parts) and parts == coded.version[: len(parts)]
    return _scale(said, coded) is not None


def restate(said: Quantity, old: Quantity, new: Quantity) -> str | None:
    """`new` in the words in which `said` gives `old`. None if the two cannot be compared."""
    if said.amount is None or old.amount is None or new.amount is None:
        return _restate_version(said, old, new)
    scale = _scale(said, old)
    if scale is None or bool(old.unit) != bool(new.unit):
        return None
    if said.text == old.text and not re.fullmatch(r"[-\d.]+ ?\w*%?", said.text):
        return new.text
    if said.text == old.text and re.match(r"0[\dxo]", said.text):
        return new.text  # 0o600 is not written 384
    if not said.unit and re.fullmatch(r"\d+\.\d+", new.text):
        return new.text  # 3.10 is not 3.1
    if old.unit and new.unit and old.unit != new.unit:
        if not said.unit or old.unit.dimension != new.unit.dimension:
            return None
        scale *= new.unit.sizes[0] / old.unit.sizes[0]
    amount = new.amount * scale
    if said.unit and not said.unit_text:
        return new.text
    if said.unit and said.unit.dimension == "time" and (amount < 1 or amount.denominator > 2):
        return _in_round_unit(amount * said.unit.sizes[0]) or _with_amount(said, amount)
    return _with_amount(said, amount)


def _read_factor(text: str) -> Fraction:
    base, *rest = re.split(r"\s*(<<|\*\*)\s*", text.replace("_", ""))
    number = Fraction(int(base, 0) if base.startswith(("0x", "0o")) else base)
    if not rest:
        return number
    return number * (1 << int(rest[1])) if rest[0] == "<<" else number ** int(rest[1])


def _read_words(text: str) -> Fraction:
    if text.startswith("half"):
        return Fraction(1, 2)
    with suppress(ValueError):
        return Fraction(text.replace(",", ""))
    return Fraction(sum(_SPELLED.get(word, 0) for word in re.split("[ -]", text)))


def _scale(said: Quantity, coded: Quantity) -> Fraction | None:
    """What turns the code's amount into the prose's, if the two are the same quantity."""
    scales = [Fraction(1)]
    if said.unit and coded.unit:
        alike = said.unit.dimension == coded.unit.dimension
        pairs = zip(coded.unit.sizes * 2, said.unit.sizes * 2, strict=False)
        scales = [theirs / ours for theirs, ours in pairs if alike]
    elif said.unit:
        implied = _IMPLIED[said.unit.dimension]
        own = scales if said.unit.dimension != "count" else []
        scales = own + [theirs / ours for theirs in implied for ours in said.unit.sizes]
    elif coded.unit and coded.unit.dimension == "count":
        scales = list(coded.unit.sizes)
    return next((s for s in scales if (coded.amount or 0) * s == said.amount), None)


def _restate_version(said: Quantity, old: Quantity, new: Quantity) -> str | None:
    if not new.version:
        return None
    is_whole = said.version == old.version
    text = new.text.lstrip("vV") if is_whole else ".".join(new.version[: len(said.version)])
    return said.text[0] + text if said.text[0] in "vV" else text


def _in_round_unit(seconds: Fraction) -> str | None:
    for name in ("day", "hour", "minute", "second", "millisecond"):
        amount = seconds / _UNITS[name].sizes[0]
        if amount > 0 and amount.denominator == 1:
            return f"{amount} {name}{'s' * (amount != 1)}"
    return None


def _with_amount(said: Quantity, amount: Fraction) -> str | None:
    if (amount * 10**6).denominator != 1:
        return None
    number = said.text.removesuffix(said.unit_text).rstrip(" -")
    gap, unit = said.text[len(number) : len(said.text) - len(said.unit_text)], said.unit_text
    digits = f"{int(amount):{',' * (',' in number)}}"
    if amount.denominator != 1:
        digits = f"{float(amount):f}".rstrip("0")
    elif number[0].isalpha() and 0 <= amount < len(_SMALL):
        digits = _SMALL[int(amount)].capitalize() if number[0].isupper() else _SMALL[int(amount)]
    if number.lower() in ("once", "twice"):
        return {1: "once", 2: "twice"}.get(int(amount), f"{digits} times")
    if gap == " " and len(singular := unit.removesuffix("s")) > 2 and f"{singular}s" in _UNITS:
        # "A 30 second wait" keeps its singular.
        is_plural = amount != 1 and (unit != singular or said.amount == 1)
        unit = singular + "s" * is_plural
    return digits + gap + unit
