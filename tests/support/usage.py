"""Writing the usage log, and reading scores from it."""

from datetime import UTC, datetime, timedelta

from memory_cli.store import usage
from memory_cli.store.workspace import Workspace

START = datetime(2040, 1, 1, tzinfo=UTC)


def day(number):
    return "--now", (START + timedelta(days=number)).isoformat()


def log(project, event, ids, times=1, on=0):
    workspace = Workspace(project.root, now=START + timedelta(days=on))
    for _ in range(times):
        usage.record(workspace, event, ids=ids)


def score(project, on=0):
    return next(s for s in project.ok("scores", *day(on))["scores"] if s["id"] == "retries")
