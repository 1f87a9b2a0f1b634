"""Count the day's calls to the judge against `verify.daily_budget`."""

from pathlib import Path

from memory_cli.results import Refused, plural
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace


def spend_a_call(snapshot: Snapshot) -> None:
    """A call is one byte appended to the day's file, so parallel callers each get a number."""
    budget, counter = snapshot.config["verify.daily_budget"], _counter_file(snapshot.workspace)
    for earlier in counter.parent.glob("judge-calls-*"):
        if earlier.name < counter.name:
            earlier.unlink(missing_ok=True)
    try:
        spent = counter.stat().st_size
    except FileNotFoundError:
        spent = 0
    if spent < budget:
        with counter.open("ab", buffering=0) as calls:
            calls.write(b".")
            if calls.tell() <= budget:
                return
    raise Refused(
        "judge_budget",
        f"Today's budget of {plural(budget, 'judge call')} is spent. Wait for tomorrow, raise "
        "verify.daily_budget in memory.config.json, or use --packet and --answer.",
    )


def _counter_file(workspace: Workspace) -> Path:
    """The day's file, which all work trees of a repository share."""
    if workspace.log_dir is None:
        raise Refused("judge_budget", "No folder is writable, so judge calls cannot be counted.")
    return workspace.log_dir / f"judge-calls-{workspace.now.date()}"
