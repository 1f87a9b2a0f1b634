"""Start, end and resume a piece of work.

`end` writes a handover, an episode that `resume` and the next `context` bring back on this branch.
Rate yourself at the start and at the end, and `end` gives the learning index.
"""

from __future__ import annotations

import json
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _options
from memory_cli.commands._actions import add_actions
from memory_cli.context.sessions import lifecycle, log
from memory_cli.context.sessions.lifecycle import EndResult, ResumeResult, StartResult
from memory_cli.context.sessions.log import (
    LISTED,
    MOST_LISTED,
    RATINGS,
    Conclusions,
    Sessions,
    SessionTrace,
)
from memory_cli.results import Json
from memory_cli.store import fields

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

Result = StartResult | EndResult | ResumeResult | Sessions | Conclusions | SessionTrace
EXAMPLE = 'memory-cli session end --summary "Uploads now retry." --next "Add the metric."'
_ACTIONS = {
    "start": ("note that a piece of work begins", '--task "Fix the flaky upload" --knowledge 30'),
    "end": ("write a handover", '--summary "Uploads now retry." --next "Add the metric."'),
    "resume": ("the last handover on this branch, and what has changed in the store since", ""),
    "list": ("sessions, newest first, with the trend of the learning index (the default)", ""),
    "trace": ("replay what a session was given, and the calls that it made", "20260301-4f9a1c"),
}
_RATED = {
    "knowledge": "how well you know the subject",
    "uncertainty": "how unsure you are",
    "context": "how much of the context you have",
}


def configure(parser: ArgumentParser) -> None:
    actions = add_actions(parser, _ACTIONS)
    actions["end"].add_argument("--summary", required=True, metavar="TEXT", help="what was done")
    actions["end"].add_argument("--next", metavar="TEXT", help="what is to be done next")
    rating = _options.flag_type(fields.whole_number(0, 100))
    for action in (actions["start"], actions["end"]):
        action.add_argument("--task", metavar="TEXT", help="what the work is")
        action.add_argument("--session", metavar="ID", help="default: $MEMORY_CLI_SESSION")
        for name, meaning in _RATED.items():
            action.add_argument(f"--{name}", type=rating, metavar="0-100", help=meaning)
    _options.add_write_options(actions["end"], "secret")
    actions["list"].add_argument(
        "--limit",
        type=_options.count,
        default=LISTED,
        metavar="N",
        help=f"default: {LISTED}; at most {MOST_LISTED}, which 0 also gives",
    )
    actions["list"].add_argument(
        "--conclusions", action="store_true", help="what was derived from episodes instead"
    )
    actions["trace"].add_argument("id", metavar="ID")
    actions["trace"].add_argument(
        "--limit", type=_options.count, default=MOST_LISTED, metavar="N", help="0 for no limit"
    )


def run(args: Namespace) -> Result:
    workspace = _options.workspace(args)
    if args.action == "resume":
        return _options.read(args, lifecycle.resume)
    if args.action == "trace":
        return log.trace(workspace, args.id, args.limit or None)
    if args.action is None:
        return _options.read(args, log.list_sessions)
    if args.action == "list":
        limit = args.limit or MOST_LISTED
        if args.conclusions:
            return _options.read(args, lambda snapshot: log.list_conclusions(snapshot, limit))
        return _options.read(args, lambda snapshot: log.list_sessions(snapshot, limit))
    ratings = {name: getattr(args, name) for name in RATINGS}
    given = {"session": args.session, "task": args.task, "ratings": ratings}
    if args.action == "start":
        return lifecycle.start(workspace, **given)
    write = _options.write_options(args)
    return lifecycle.end(workspace, args.summary, write, next_step=args.next, **given)


def view(result: Result, screen: Screen) -> None:
    match result:
        case StartResult():
            screen.line("Started session ", (result.session, "bold"), ".")
        case EndResult():
            screen.show_write(result, "Handed over in ", (result.path, "bold"))
            if result.learning_index is not None:
                screen.line(f"Learning index: {result.learning_index:+g}")
        case ResumeResult():
            _view_resumed(result, screen)
        case Sessions():
            _view_sessions(result, screen)
        case Conclusions():
            _view_conclusions(result, screen)
        case SessionTrace():
            rows = [
                [e["at"][:19].replace("T", " "), e["event"], _describe_event(e)]
                for e in result.events
            ]
            screen.table(["", "", ""], rows)
    if omitted := getattr(result, "omitted", 0):
        screen.line((f"{omitted:,} earlier left out.", "dim"))


def _view_resumed(result: ResumeResult, screen: Screen) -> None:
    if result.id is None:
        place = f" on {result.branch}" if result.branch else ""
        screen.line(f"There is no handover{place}. `memory-cli session end` writes one.")
        return
    screen.line((result.id, "bold cyan"), (f"  {result.ended_at}  {result.branch or ''}", "dim"))
    for label, text in (("Task", result.task), ("Done", result.summary), ("Next", result.next)):
        if text:
            screen.paragraph((f"{label}: ", "bold"), text)
    if result.changes:
        groups = {n: ids for n, ids in vars(result.changes).items() if ids and n != "omitted"}
        screen.line(("Since then:", "bold") if groups else "The store has not changed since.")
        for name, ids in groups.items():
            screen.paragraph((f"{name}: ", "dim"), ", ".join(ids), indent=2)
        if result.changes.omitted:
            screen.line((f"  and {result.changes.omitted:,} more", "dim"))


def _view_sessions(result: Sessions, screen: Screen) -> None:
    if not result.sessions:
        screen.line("There are no sessions yet.")
        return
    rows = [
        [
            (row.session, "cyan"),
            row.ended_at[:16].replace("T", " ") if row.ended_at else "not ended",
            row.learning_index,
            row.branch,
            row.task or (row.summary or "").partition("\n")[0],
        ]
        for row in result.sessions
    ]
    screen.table(["session", "ended", "learning", "branch", "task"], rows)
    if result.trend:
        screen.line(f"Learning index: {result.mean_learning_index:+g} on average, {result.trend}.")


def _view_conclusions(result: Conclusions, screen: Screen) -> None:
    if not result.conclusions:
        screen.line("Nothing has been derived from an episode yet.")
    for each in result.conclusions:
        screen.line((each.id, "bold cyan"), (f"  from {', '.join(each.derived_from)}", "dim"))
        screen.paragraph(each.content, indent=2)


def _describe_event(event: Json) -> str:
    """One line for an event of the log."""
    if event["event"] == "call":
        arguments = json.dumps(event.get("arguments", {}), ensure_ascii=False)
        return f"{event.get('command')} {arguments}: {event.get('outcome')}"
    if event["event"] == "gate":
        return f"{json.dumps(event.get('query'), ensure_ascii=False)}: {event.get('reason')}"
    if event["event"] == "injected":
        ids = [*event.get("ids", ()), *event.get("personal", ())]
        return f"{', '.join(ids) or 'no entries'} ({event.get('tokens')} tokens)"
    return str(event.get("episode") or event.get("task") or event.get("source") or "")
