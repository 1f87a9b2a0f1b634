"""Shared by the tests of `check-conflicts`."""

from tests.project import candidate

TUESDAYS = "Production deploys go out on Tuesdays."

THURSDAYS = "Production deploys go out on Thursdays."


def check(project, content, *flags, **fields):
    return project.ok("check-conflicts", "--file", "-", *flags, stdin=candidate(content, **fields))


def named(result):
    return [(conflict["kind"], *conflict["matching_ids"]) for conflict in result["conflicts"]]
