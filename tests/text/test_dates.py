from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory_cli.text.dates import named_periods

TODAY = date(2024, 3, 13)  # a Wednesday


def shown(query):
    def day(ordinal):
        known = date(1900, 1, 1).toordinal() < ordinal < date(2100, 1, 1).toordinal()
        return date.fromordinal(ordinal).isoformat() if known else ""

    periods = named_periods(query, TODAY, [2022, 2023])
    return " ".join(day(a) if a == b else f"{day(a)}..{day(b)}" for a, b in periods)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("the outage of 2023-05-08", "2023-05-08"),
        ("at 2023-05-08T10:00:00Z", "2023-05-08"),
        ("2023-02 invoices", "2023-02-01..2023-02-28"),
        ("on 8 May, 2023?", "2023-05-08"),
        ("the 8th of May 2023", "2023-05-08"),
        ("Sept. 3rd, 2023", "2023-09-03"),
        ("December 2023", "2023-12-01..2023-12-31"),
        ("on May 8", "2022-05-08 2023-05-08"),
        ("in June", "2022-06-01..2022-06-30 2023-06-01..2023-06-30"),
        ("in 2022.", "2022-01-01..2022-12-31"),
        ("Q4 2023", "2023-10-01..2023-12-31"),
        ("summer of 2022", "2022-06-01..2022-08-31"),
        ("yesterday", "2024-03-12"),
        ("last night", "2024-03-12"),
        ("this morning", "2024-03-13"),
        ("last Wednesday", "2024-03-06"),
        ("last Monday", "2024-03-11"),
        ("last week", "2024-03-04..2024-03-10"),
        ("last weekend", "2024-03-09..2024-03-10"),
        ("last month", "2024-02-01..2024-02-29"),
        ("this year", "2024-01-01..2024-12-31"),
        ("three days ago", "2024-03-10"),
        ("2 weeks ago", "2024-02-25..2024-03-02"),
        ("in the last 10 days", "2024-03-03..2024-03-13"),
        ("the past week", "2024-03-06..2024-03-13"),
        ("between August 11 and August 15 2023", "2023-08-11..2023-08-15"),
        ("from May to July 2023", "2023-05-01..2023-07-31"),
        ("before 2023", "..2022-12-31"),
        ("after March 2023", "2023-04-01.."),
        ("since October", "2023-10-01.."),
        ("the week before 10 May 2023", "2023-05-03..2023-05-10"),
    ],
)
def test_periods(query, expected):
    assert shown(query) == expected


@pytest.mark.parametrize(
    "query",
    [
        *("may I deploy", "talk to June", "port 2048", "RSA-2048", "release 2023.1", "OPS-2023-05"),
        *("30 February 2023", "2023-13", "deploys on Tuesdays", "in marching order", ""),
    ],
)
def test_what_is_no_date(query):
    assert shown(query) == ""


WORDS = ["in", "since", "between", "and", "to", "may", "29", "feb", "2023", "9999", "years", "ago"]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([*WORDS, "last", "0", "today", "٢"]), max_size=7), st.dates())
def test_no_query_or_date_raises(words, today):
    for period in named_periods(" ".join(words), today, [1, 2023, 9999]):
        assert isinstance(period.first, int)
