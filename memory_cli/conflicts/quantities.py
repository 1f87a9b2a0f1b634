"""Numbers, amounts and times of day, read so that "half an hour" equals "30 min"."""

import re
from collections.abc import Sequence
from typing import NamedTuple

FAMILIES = frozenset({"number", "duration", "period", "size", "money", "percent", "clock", "date"})
_DAY = 86_400
# More times than these make a rate, to be compared with "100 requests a minute".
_FEW = ("1", "2", "3", "4", "5", "6")


def _table(text: str) -> dict[str, float]:
    rows = (row.partition(":") for row in text.split())
    return {name: float(value) for names, _, value in rows for name in names.split(",")}


_NUMBERS = _table("""
    zero:0 one,once,single:1 two,twice,pair,couple:2 three,thrice:3 four:4 five:5 six:6 seven:7
    eight:8 nine:9 ten:10 eleven:11 twelve,dozen:12 thirteen:13 fourteen:14 fifteen:15 sixteen:16
    seventeen:17 eighteen:18 nineteen:19 twenty:20 thirty:30 forty:40 fifty:50 sixty:60 seventy:70
    eighty:80 ninety:90 hundred:100 thousand:1000 unlimited:inf
""")
_SCALES = _table("hundred:100 thousand,k:1e3 million:1e6 billion:1e9")
_SECONDS = _table("""
    ms,millisecond:0.001 s,sec,second:1 min,minute:60 h,hr,hour:3600 d,day:86400 week:604800
    fortnight:1209600 month:2592000 quarter:7776000 year,yr:31104000
""")
_PERIODS = _table("""
    hourly:3600 daily,nightly:86400 weekly:604800 fortnightly,biweekly:1209600 monthly:2592000
    quarterly:7776000 yearly,annual,annually:31104000
""")
_UNITS = {
    "duration": _SECONDS,
    "size": _table("""
        byte:1 kb,kilobyte:1e3 mb,megabyte:1e6 gb,gigabyte:1e9 tb,terabyte:1e12
        kib:1024 mib:1048576 gib:1073741824
    """),
    "percent": _table("%,percent:1"),
}
_CURRENCIES = {"dollar": "$", "usd": "$", "euro": "€", "eur": "€", "gbp": "£"}
_NUMERAL = re.compile(r"([$€£]?)(-?\d{1,3}(?:,\d{3})+|-?\d{1,15})(\.\d+)?([a-z%]*)")
_VERSION = re.compile(r"\d+(\.\d+){2}")
_CLOCK = re.compile(r"(\d\d?)(?::(\d\d))?([ap]m)?")
_DATE = re.compile(r"\d{4}-\d\d-\d\d(t.*)?|\d\d?/\d\d?/\d{2,4}")


class Measure(NamedTuple):
    family: str
    value: str
    length: int  # in words


def read_quantity(words: Sequence[str]) -> Measure | None:
    """The quantity that these lower-case words begin with."""
    padded = [*words, "", "", "", ""]
    if _DATE.fullmatch(padded[0]):
        return Measure("date", padded[0], 1)
    if _VERSION.fullmatch(padded[0]):
        return Measure("number", padded[0], 1)
    return _clock(padded) or _period(padded) or _amount(padded)


def _clock(words: list[str]) -> Measure | None:
    if words[0] in ("noon", "midday", "midnight"):
        return Measure("clock", "0:00" if words[0] == "midnight" else "12:00", 1)
    if not (found := _CLOCK.fullmatch(words[0])):
        return None
    apart = words[1].replace(".", "") in ("am", "pm")
    half = words[1].replace(".", "") if apart else found[3]
    if not (half or found[2]):
        return None
    hour = int(found[1]) % 12 + 12 * (half == "pm") if half else int(found[1])
    return Measure("clock", f"{hour}:{found[2] or '00'}", 1 + apart)


def _period(words: list[str]) -> Measure | None:
    first, second = words[:2]
    if first in _PERIODS:
        return Measure("period", _format_number(_PERIODS[first]), 1)
    count = _amount(words)
    if count and (first in ("once", "twice") or second == "times"):
        unit = words[count.length + 1] if words[count.length] in ("a", "an", "per") else ""
        if (seconds := _PERIODS.get(words[count.length])) and count.value in _FEW:
            return Measure("period", _format_number(seconds / int(count.value)), count.length + 1)
        if unit in _SECONDS and count.value in _FEW:
            return Measure(
                "period", _format_number(_SECONDS[unit] / int(count.value)), count.length + 2
            )
    if first not in ("every", "each", "per"):
        return None
    if seconds := _DAY if second == "night" else _SECONDS.get(second):
        return Measure("period", _format_number(seconds), 2)
    amount = _amount(["two" if second == "other" else second, *words[2:], ""])
    if amount and amount.family == "duration":
        return Measure("period", amount.value, amount.length + 1)
    return None


def _amount(words: list[str]) -> Measure | None:
    if words[0] == "half" and words[1] in ("a", "an") and words[2] in _SECONDS:
        return Measure("duration", _format_number(_SECONDS[words[2]] / 2), 3)
    if words[0] in ("a", "an") and words[1] in _SECONDS and words[1] != "second":
        return Measure("duration", _format_number(_SECONDS[words[1]]), 2)
    numeral = _NUMERAL.fullmatch(words[0])
    if not numeral and words[0] not in _NUMBERS:
        return None
    currency, whole, fraction, suffix = numeral.groups("") if numeral else ("", "", "", "")
    digits = whole.replace(",", "") + fraction
    value, length = (float(digits), 1) if numeral else _read_number_words(words)
    if scale := _SCALES.get(suffix or words[length]):
        value, length, digits, suffix = value * scale, length + (not suffix), "", ""
    unit = suffix or words[length]
    for family, units in _UNITS.items():
        if factor := units.get(unit) or units.get(unit.removesuffix("s")):
            return Measure(family, _format_number(value * factor), length + (not suffix))
    length += unit == "times"
    if named := _CURRENCIES.get(unit.removesuffix("s")):
        return Measure("money", named + _format_number(value), length + (not suffix))
    if currency:
        return Measure("money", currency + _format_number(value) + suffix, length)
    # Digits stay as typed, because version 3.10 is not version 3.1.
    return Measure("number", (digits or _format_number(value)) + suffix, length)


def _read_number_words(words: list[str]) -> tuple[float, int]:
    value = _NUMBERS[words[0]]
    if 20 <= value < 100 and _NUMBERS.get(words[1], 10) < 10:
        return value + _NUMBERS[words[1]], 2
    return value, 1


def _format_number(value: float) -> str:
    return f"{value:.15g}"
