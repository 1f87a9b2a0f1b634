"""The dates and periods that a query names, in English or as ISO 8601."""

import re
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from datetime import date
from typing import NamedTuple

_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
# The first month of three. Seasons are those of the northern hemisphere.
_QUARTERS = {"q1": 1, "q2": 4, "q3": 7, "q4": 10}
_QUARTERS |= {"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 0}
_COUNTS = ("a", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}

_MONTH = f"(?P<month>{'|'.join(f'{name}|{name[:3]}' for name in _MONTHS)}|sept)\\b\\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)"
_COUNT = rf"(?P<count>\d{{1,4}}|one|{'|'.join(_COUNTS)}) (?P<unit>{'|'.join(_UNIT_DAYS)})s?"
# Alone, "may" and "2048" are dates only after a word such as "in".
_AFTER_PREPOSITION = "(?:{})".format(
    "|".join(
        rf"(?<=\b{word} )"
        for word in (
            *("in", "of", "during", "since", "before", "after", "until"),
            *("between", "from", "early", "mid", "late"),
        )
    )
)


class Period(NamedTuple):
    """Days as ordinals, both ends included."""

    first: int
    last: int


Parts = dict[str, str | None]
Reader = Callable[[Parts, date], Period]


def _months(year: int, month: int, count: int) -> Period:
    start, end = (year * 12 + month - 1 + step for step in (0, count))
    first, after = (date(at // 12, at % 12 + 1, 1).toordinal() for at in (start, end))
    return Period(first, after - 1)


def _month_number(name: str) -> int:
    return int(name) if name.isdigit() else [month[:3] for month in _MONTHS].index(name[:3]) + 1


def _read_calendar_date(parts: Parts, today: date) -> Period:
    year = int(parts.get("year") or today.year)
    if quarter := parts.get("quarter"):
        return _months(year, _QUARTERS[quarter], 3)
    if not (month := parts.get("month")):
        return _months(year, 1, 12)
    # Made first, so that a month or day that does not exist raises.
    day = date(year, _month_number(month), int(parts.get("day") or 1))
    return Period(*[day.toordinal()] * 2) if parts.get("day") else _months(year, day.month, 1)


def _read_relative_name(parts: Parts, today: date) -> Period:
    name, back, day = parts["name"], int(parts.get("which") == "last"), today.toordinal()
    if name == "year":
        return _months(today.year - back, 1, 12)
    if name == "month":
        return _months(today.year, today.month - back, 1)
    if name in ("week", "weekend"):
        monday = day - today.weekday() - 7 * back
        return Period(monday + 5 * (name == "weekend"), monday + 6)
    if name in _WEEKDAYS:
        day -= (today.weekday() - _WEEKDAYS.index(name) - 1) % 7 + 1
    else:
        day += {"yesterday": -1, "tomorrow": 1}.get(name or "", -back)
    return Period(day, day)


def _read_count(parts: Parts, today: date) -> Period:
    said, unit = parts["count"] or "one", _UNIT_DAYS[parts["unit"] or "day"]
    count = int(said) if said.isdigit() else _COUNTS.index(said.replace("one", "a")) + 1
    then = today.toordinal() - count * unit
    if parts.get("ago"):
        return Period(then - unit // 2, then + unit // 2)
    return Period(then, today.toordinal())


# The most exact first: text that one form has read is not read again.
_FORMS: tuple[tuple[str, Reader], ...] = (
    (rf"{_YEAR}[-/](?P<month>\d\d)(?:[-/](?P<day>\d\d)(?:t[\d:.]+z?)?)?", _read_calendar_date),
    (rf"{_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})?", _read_calendar_date),
    (rf"{_MONTH} {_DAY}(?:(?:, ?| ){_YEAR})?", _read_calendar_date),
    (rf"{_MONTH},? (?:of )?{_YEAR}", _read_calendar_date),
    (rf"(?P<quarter>{'|'.join(_QUARTERS)}),? (?:of )?{_YEAR}", _read_calendar_date),
    (rf"(?:last|past) {_COUNT}", _read_count),
    (rf"past (?P<count>)(?P<unit>{'|'.join(_UNIT_DAYS)})", _read_count),
    (rf"{_COUNT} (?P<ago>ago)", _read_count),
    (r"(?P<which>last|this) (?P<name>weekend|week|month|year|night|morning)", _read_relative_name),
    (rf"last (?P<name>{'|'.join(_WEEKDAYS)})", _read_relative_name),
    (r"(?P<name>yesterday|today|tonight|tomorrow)", _read_relative_name),
    (rf"{_AFTER_PREPOSITION}{_MONTH}", _read_calendar_date),
    (rf"{_AFTER_PREPOSITION}{_YEAR}", _read_calendar_date),
    (rf"(?:(?<=\band )|(?<=\bto )){_MONTH}", _read_calendar_date),
)


class _Mention(NamedTuple):
    start: int
    end: int
    read: Reader
    parts: Parts


def named_periods(query: str, today: date, years: Collection[int]) -> list[Period]:
    """Each period in `query`. A date with no year stands for that date in each of `years`."""
    text = " ".join(query.lower().split())
    mentions = sorted(_mentions(text), key=lambda mention: mention.start)
    periods: list[Period] = []
    while mentions:
        first = last = mentions.pop(0)
        preposition = text[: first.start].removesuffix("the ").rstrip().rpartition(" ")[2]
        joint = text[first.end : mentions[0].start].strip() if mentions else ""
        if joint in ("to", "until", "through", "-") or (preposition, joint) == ("between", "and"):
            last = mentions.pop(0)
        elif (
            text[: first.start].endswith((" and ", " to "))
            and not periods
            and _is_month_only(first)
        ):
            continue
        stated = last.parts.get("year") or first.parts.get("year")
        floating = first.read is _read_calendar_date and last.read is _read_calendar_date
        days = [date(int(y), 1, 1) for y in ([stated] if stated else years)] if floating else []
        # "Since May" means the last May, where "in May" may mean any.
        if floating and not stated and preposition in ("since", "until", "before", "after"):
            days = [date(_latest_year(first, today), 1, 1)]
        for day in days or [today]:
            with suppress(ValueError):
                start, end = first.read(first.parts, day), last.read(last.parts, day)
                periods.append(_apply_preposition(Period(start.first, end.last), preposition))
    return periods


def _latest_year(mention: _Mention, today: date) -> int:
    return today.year - (_month_number(mention.parts.get("month") or "1") > today.month)


def _is_month_only(mention: _Mention) -> bool:
    return [name for name, value in mention.parts.items() if value] == ["month"]


def _mentions(text: str) -> Iterator[_Mention]:
    for pattern, read in _FORMS:
        for found in re.finditer(rf"(?<![\w.:/-]){pattern}(?!\w|[.:/-]\d)", text):
            start, end = found.span()
            text = text[:start] + "\0" * (end - start) + text[end:]
            yield _Mention(start, end, read, found.groupdict())


def _apply_preposition(period: Period, preposition: str) -> Period:
    """The open-ended period that "before", "after", "since" or "until" turns this one into."""
    first, last = period
    # "The week before 3 May" is about days close to it, and "before 2023" about any time.
    reach = 7 if first == last and preposition in ("before", "after") else date.max.toordinal()
    edge = int(first != last)
    opened = {
        "before": Period(first - reach, first - edge),
        "after": Period(last + edge, last + reach),
        "since": Period(first, last + reach),
        "until": Period(first - reach, last),
    }
    return opened.get(preposition, period)
