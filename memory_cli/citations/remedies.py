"""What to do about a stale entry."""

from memory_cli.citations.states import Staleness
from memory_cli.store.entry import Entry

# For a list, where `ways_on` for each entry would be too long.
WAYS_ON = (
    "Stale and wrong: `memory-cli update ID --content TEXT`. "
    "Still true: `memory-cli verify ID --confirm`."
)


def ways_on(entry_id: str, *, is_page: bool, contradicted: bool) -> str:
    """What to do about a stale entry, if it is now wrong and if it is still true."""
    import shlex

    name = shlex.quote(entry_id)
    mend = (
        "edit the page, and confirm it"
        if is_page
        else f"run `memory-cli update {name} --content TEXT`"
    )
    confirm = f"memory-cli verify {name} --confirm" + " --force" * contradicted
    return f"If it is now wrong, {mend}. If it still holds, run `{confirm}`."


def stale_origin(entry: Entry, staleness: Staleness) -> str:
    """`source_changed` or `source_outdated` if its imported line is the cause, else `code`."""
    if any(cause.key == (entry.statement or entry.id) for cause in staleness.causes):
        return "source_changed"
    if entry.statement and all(cause.key in entry.references for cause in staleness.causes):
        return "source_outdated"
    return "code"


def stale_advice(entry: Entry, staleness: Staleness) -> str:
    origin = stale_origin(entry, staleness) if staleness.causes else "code"
    if origin == "source_changed":
        return "`memory-cli maintain` brings it into step."
    if origin == "source_outdated":
        return (
            f"If it is now wrong, mend its line in {entry.source} "
            "(`memory-cli audit --fix` follows renames), and run `memory-cli maintain`. "
            f"If it still holds, run `memory-cli verify {entry.id} --confirm`."
        )
    if not any(cause.is_missing_file for cause in staleness.causes):
        return ways_on(entry.id, is_page=entry.is_page, contradicted=staleness.contradicted)
    # What is gone cannot be anchored anew, so `verify --confirm` would refuse.
    if entry.is_page:
        return "Mend the page's `citations`, and its text if that is now wrong."
    return (
        f"If it is now wrong, run `memory-cli retire {entry.id}`. If it still holds, run "
        f"`memory-cli update {entry.id} --cite PATH`."
    )


def stale_notice(entry: Entry, staleness: Staleness) -> str:
    return f"{staleness.reason}. {stale_advice(entry, staleness)}"
