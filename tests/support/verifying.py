"""Shared by the tests of `verify`."""

FIVE = "Uploads are retried five times."

THRICE = "Uploads are retried up to three times."

VALID = {"verdict": "valid", "confidence": 0.9, "reasons": ["Fine."]}


def outcome(project, *flags):
    return project.ok("verify", "retries", *flags)["results"][0]["outcome"]


def memory(project):
    return project.load("memories/retries.json")


def is_stale(project):
    return bool(project.ok("list", "--stale")["memories"])
