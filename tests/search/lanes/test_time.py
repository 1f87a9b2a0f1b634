import pytest

from tests.support.lanes import without


@pytest.fixture
def outages(project):
    project.memory("a-first", "The queue had an outage.", occurred_at="2024-03-05T23:30:00-08:00")
    project.memory("b-second", "The queue had an outage.", occurred_at="2024-06-11")
    project.memory("c-lunch", "We had pizza.", occurred_at="2024-06-11")
    return project


@pytest.mark.parametrize(
    "when", ["in June", "on 11 June 2024", "2024-06-11", "yesterday", "this week", "in Q2 2024"]
)
def test_a_named_period_picks_between_equal_hits(outages, when):
    query = f"outage {when}"
    assert outages.found(query, "--now", "2024-06-12")[0] == "b-second"
    assert outages.found(query, "--now", "2024-06-12", *without("time"))[0] == "a-first"


def test_a_date_alone_finds_its_day_as_it_was_written(outages):
    assert outages.found("what happened on 5 March 2024") == ["a-first"]
    assert outages.found("what happened on 6 March 2024") == []


def test_a_thing_told_of_days_later_is_found_below_the_day_itself(outages):
    outages.memory("a-later", "We had soup.", occurred_at="2024-06-14")
    assert outages.found("2024-06-11") == ["b-second", "c-lunch", "a-later"]


def test_a_year_does_not_bury_a_fact_under_its_episodes(outages):
    outages.memory("budget", "The budget is fixed.")
    assert outages.found("budget in 2024")[0] == "budget"
