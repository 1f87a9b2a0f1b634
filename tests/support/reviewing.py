"""A store with a pending review."""

import pytest

FIVE = "Uploads are retried five times."


@pytest.fixture
def review(stale, judge):
    """The id of a pending correction."""
    result = stale.ok("verify", "retries", "--judge", judge.says("outdated", proposed=FIVE))
    return result["results"][0]["review"]


def listed(project, *flags):
    return [(r["kind"], r["status"]) for r in project.ok("review", "list", *flags)["reviews"]]
