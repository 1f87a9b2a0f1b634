"""Making A/B packets."""

import pytest

from tests.project import Project


@pytest.fixture
def out(tmp_path):
    return Project(tmp_path / "judging")


def pack(project, out, *flags, staging="."):
    sides = ("--snapshot", "HEAD", "--staging", staging)
    return project.ok("eval", "packets", *sides, "--out", out.root, *flags)


def tally(project, out, verdicts, *flags, code=0):
    files = ("--verdicts", "-", "--key", out.root / "key.json")
    return project.fails("eval", "tally", *files, *flags, stdin=verdicts, code=code)


def judged(out):
    """A judge who sees only the packets, and wants a text with all the words of the query."""
    verdicts = []
    for packet in out.load("packets.json"):
        words = packet["query"].split()
        a, b = (any(all(w in text for w in words) for text in packet[side]) for side in "AB")
        winner = "tie" if a == b else "A" if a else "B"
        verdicts.append({"turn": packet["turn"], "winner": winner, "scoreA": +a, "scoreB": +b})
    return verdicts
