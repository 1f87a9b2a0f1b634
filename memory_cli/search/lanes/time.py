"""Entries that occurred in a period that the query names."""

import math
import re
from collections import defaultdict
from collections.abc import Sequence
from datetime import date
from functools import cache, cached_property

from memory_cli.index.corpus import Corpus
from memory_cli.search.dating import day_added, day_of
from memory_cli.search.lanes import Fused, Lane, Query, Scores

# Every date has one of these. Most queries have none, and are spared the parser's import.
_DATE_HINT = (
    r"(?:19|20)\d\d|day|week|month|year|night|morning|morrow"
    r"|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec)(?:\w*(?:ary|ber)|ch|il|ust|[ety])?\b"
)
# People tell of a thing in the days after it, so a period fades out over a week.
_DAYS_AFTER = 7
_DATE_ONLY_SHARE = 0.5
_LEAP_YEAR = 2024


class TimeLane(Lane):
    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus

    def scores(self, query: Query, fused: Fused) -> Scores:
        """Doubles what was found in the period, and finds the rest of it at a lower score."""
        if not self.names_period(query.text) or not (days := self._closeness(query.text)):
            return {}
        found = fused.total
        unit = max(found.values(), default=1.0)
        # Like IDF: the more entries a period holds, the less it adds to each.
        inside = sum(len(self._by_day[day]) for day in days)
        dated = sum(map(len, self._by_day.values())) + 1
        alone = unit * _DATE_ONLY_SHARE * (1 - math.log(inside) / math.log(dated)) ** 0.5
        # A date from history says when an entry was learned, so it has no days of grace.
        occurred = self._corpus.index.column("day")
        return {
            number: closeness * (alone + found.get(number, 0.0))
            for day, closeness in days.items()
            for number in self._by_day[day]
            if closeness == 1 or occurred[number]
        }

    def names_period(self, query: str) -> bool:
        """Asked before any entry is dated, since that may read the history."""
        snapshot = self._corpus.snapshot
        if not re.search(_DATE_HINT, query.lower()):
            return False
        if not snapshot.dates_from_history:
            return bool(self._by_day)
        from memory_cli.text.dates import named_periods

        return bool(named_periods(query, snapshot.now.date(), [_LEAP_YEAR]))

    def _closeness(self, query: str) -> dict[int, float]:
        from memory_cli.text.dates import named_periods

        days: dict[int, float] = {}
        for first, last in named_periods(query, self._corpus.snapshot.now.date(), self._years):
            for day in self._by_day:
                if first <= day <= last + _DAYS_AFTER:
                    late = max(day - last, 0)
                    closeness = 0.75 - 0.5 * late / _DAYS_AFTER if late else 1
                    days[day] = max(closeness, days.get(day, 0))
        return days

    @cached_property
    def _years(self) -> set[int]:
        return {date.fromordinal(day).year for day in self._by_day}

    @cached_property
    def _by_day(self) -> dict[int, list[int]]:
        by_day = defaultdict(list)
        for number, day in enumerate(self._days()):
            if day:
                by_day[day].append(number)
        return by_day

    def _days(self) -> Sequence[int | None]:
        """Each document's day, as an ordinal."""
        snapshot, column = self._corpus.snapshot, self._corpus.index.column
        if not snapshot.dates_from_history:
            return column("day")

        @cache
        def ordinal(moment: str | None, path: str) -> int | None:
            day = day_of(snapshot, moment) if moment else day_added(snapshot, path)
            return day.toordinal() if day else None

        documents = zip(column("id"), column("occurred_at"), column("path"), strict=True)
        return [ordinal(moment, path) if id else None for id, moment, path in documents]
