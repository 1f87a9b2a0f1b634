"""Start a piece of work, end it with a handover, and take it up again."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field

from memory_cli.authoring.add import AddOptions, add_in, with_force
from memory_cli.context import sessions
from memory_cli.context.sessions.changes import Changes, changes_since, save_baseline
from memory_cli.context.sessions.handover import HANDOVER, branch_of, handovers, last_handover
from memory_cli.context.sessions.log import RATINGS, Session, learning_index, logged_sessions
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Notice, UsageError
from memory_cli.store import fields, usage
from memory_cli.store.change import WriteOptions, Written, open_change
from memory_cli.store.ids import generate_id
from memory_cli.store.secrets import mask
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

_PRIORITY = 40
_NEXT = "\nNext: "


@dataclass
class StartResult:
    status: str
    session: str
    task: str | None = None
    branch: str | None = None
    ratings: dict[str, int] = field(default_factory=dict)
    warnings: list[Notice] = field(default_factory=list)


@dataclass
class EndResult(Written):
    status: str
    session: str
    # The episode that was written.
    id: str
    path: str
    learning_index: float | None = None


@dataclass
class ResumeResult:
    # "resumed", or "none" if this branch has no handover.
    status: str
    branch: str | None = None
    session: str | None = None
    id: str | None = None
    path: str | None = None
    ended_at: str | None = None
    task: str | None = None
    summary: str | None = None
    next: str | None = None
    changes: Changes | None = None
    warnings: list[Notice] = field(default_factory=list)


def start(
    workspace: Workspace,
    *,
    session: str | None = None,
    task: str | None = None,
    ratings: Mapping[str, int | None] | None = None,
) -> StartResult:
    """Nothing is written to the store."""
    session = session or os.environ.get(usage.SESSION_VARIABLE) or _new_id(workspace)
    result = StartResult(
        "started", session, mask(task), branch_of(workspace), _validate_ratings(ratings)
    )
    details = {"task": task, "branch": result.branch, "ratings": result.ratings}
    usage.record(workspace, "session_start", session=session, **details)
    sessions.set_current(workspace, session)
    if workspace.log_dir is None:
        message = "No folder is writable, so this start is not logged."
        result.warnings.append(Notice("not_logged", "", message))
    return result


def end(
    workspace: Workspace,
    summary: str,
    write: WriteOptions,
    *,
    next_step: str | None = None,
    session: str | None = None,
    task: str | None = None,
    ratings: Mapping[str, int | None] | None = None,
) -> EndResult:
    """Write the handover. A session need not have been started."""
    if not summary.strip():
        raise UsageError("The summary is empty. Say what was done and what was learnt.")
    branch, after = branch_of(workspace), _validate_ratings(ratings)
    begun = _session_to_end(workspace, session, branch)
    index = learning_index(begun.start_ratings, after)
    given = {"branch": branch, "task": task or begun.task, "learning_index": index}
    details = {name: value for name, value in given.items() if value is not None}
    # Forced: a handover must not be refused as a duplicate of an earlier one.
    with open_change(workspace, with_force(write)) as change:
        number = 1 + max((each.number for each in handovers(change.before)), default=0)
        content = _handover_text(summary, next_step)
        # One word: an id is searched, and its year would match every date of that year.
        day = f"{workspace.now:%Y%m%d}"
        episode = {
            "id": generate_id(
                [HANDOVER, day], f"{begun.session} {workspace.now} {number} {content}"
            ),
            "priority": _PRIORITY,
            "content": content,
            "kind": "episodic",
            "tags": [HANDOVER],
            "session": begun.session,
            "occurred_at": workspace.now.isoformat(timespec="seconds"),
            HANDOVER: {**details, "number": number},
        }
        added = add_in(change, episode, AddOptions(untested=True))
        change.warnings = [notice for notice in change.warnings if notice.code != "conflict"]
        written = change.apply(f"Hand over in {added.id}")
        if not write.dry_run:
            save_baseline(change.after, added.id)
    if not write.dry_run:
        usage.record(
            workspace,
            "session_end",
            session=begun.session,
            episode=added.id,
            ratings=after,
            **details,
        )
        sessions.set_current(workspace, None)
    if after and index is None:
        message = "There is no learning index: `session start` was given none of these ratings."
        written.warnings.append(Notice("no_start_ratings", "", message))
    return EndResult(
        "ended", begun.session, added.id, workspace.display_path(added.path), index, **vars(written)
    )


def resume(snapshot: Snapshot) -> ResumeResult:
    workspace, warnings = snapshot.workspace, Corpus.of(snapshot).warnings()
    last = last_handover(snapshot)
    if last is None:
        return ResumeResult("none", branch_of(workspace), warnings=warnings)
    summary, mark, next_step = last.entry.content.rpartition(_NEXT)
    changes = changes_since(snapshot, last.entry)
    if changes is None:
        message = "What has changed is not known: this handover is in no commit that can be read."
        warnings.append(Notice("no_baseline", workspace.display_path(last.entry.path), message))
    return ResumeResult(
        "resumed",
        branch=last.text("branch"),
        session=last.entry.session,
        id=last.entry.id,
        path=workspace.display_path(last.entry.path),
        ended_at=last.entry.occurred_at,
        task=last.text("task"),
        summary=summary if mark else last.entry.content,
        next=next_step if mark else None,
        changes=changes,
        warnings=warnings,
    )


def _handover_text(summary: str, next_step: str | None) -> str:
    return summary.strip() + (_NEXT + next_step.strip() if next_step and next_step.strip() else "")


def _session_to_end(workspace: Workspace, named: str | None, branch: str | None) -> Session:
    """The one that is named, else the last that was started on this branch, else the current."""
    unended = [each for each in logged_sessions(workspace) if not each.ended_at]
    session = named or os.environ.get(usage.SESSION_VARIABLE)
    if not session:
        started = [each.session for each in unended if not each.source and each.branch == branch]
        current = sessions.current(workspace)
        is_ours = any(each.session == current and not each.source for each in unended)
        session = current if is_ours or not started else started[-1]
    known = [each for each in unended if each.session == session]
    return known[-1] if known else Session(session or _new_id(workspace))


def _validate_ratings(ratings: Mapping[str, int | None] | None) -> dict[str, int]:
    readers = dict.fromkeys(RATINGS, fields.whole_number(0, 100))
    values: Json
    values, faults = fields.read_fields(dict(ratings or {}), readers)
    if faults:
        raise UsageError(" ".join(faults.values()))
    return values


def _new_id(workspace: Workspace) -> str:
    return f"{workspace.now:%Y%m%d}-{os.urandom(3).hex()}"
