"""The system's time zone, with its daylight saving on any date."""

from datetime import UTC, datetime, timedelta, tzinfo


class _LocalZone(tzinfo):
    """`astimezone()` alone gives a fixed offset, which is wrong for half of the year."""

    def utcoffset(self, moment: datetime | None) -> timedelta | None:
        try:
            return moment.replace(tzinfo=None).astimezone().utcoffset() if moment else None
        except (OSError, OverflowError, ValueError):  # a year that the system has no rules for
            return timedelta()

    def fromutc(self, moment: datetime) -> datetime:
        try:
            return moment.replace(tzinfo=UTC).astimezone().replace(tzinfo=self)
        except (OSError, OverflowError, ValueError):
            return moment

    def dst(self, moment: datetime | None) -> None:
        return None

    def tzname(self, moment: datetime | None) -> None:
        return None


LOCAL_ZONE = _LocalZone()
