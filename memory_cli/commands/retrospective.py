"""Learn from an agent's transcript, a chat export, or a JSON list of {role, content}.

A judge proposes memories, and each goes through the checks of `add`. One that conflicts is filed
for `review`. A run starts where the last successful one stopped.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _input, _judge, _options
from memory_cli.commands._actions import add_actions
from memory_cli.judge import Packet
from memory_cli.learning.pending_run import next_pending_packet, retrospect_pending
from memory_cli.learning.retrospective import (
    Passes,
    Retrospective,
    list_passes,
    next_packet,
    retrospect,
)
from memory_cli.results import Json, UsageError, plural
from memory_cli.transcripts.reader import read_transcripts

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli retrospective run session.jsonl --judge 'claude -p'"
_ACTIONS = {
    "run": ("read the new turns of a transcript", "session.jsonl --packet"),
    "list": ("the passes made so far, newest first (the default)", ""),
}
_LISTED = 20
_COLOURS = {"added": "green", "proposed": "yellow", "known": "dim"}


def configure(parser: ArgumentParser) -> None:
    actions = add_actions(parser, _ACTIONS)
    actions["run"].add_argument(
        "transcript", nargs="?", metavar="TRANSCRIPT", help="- for standard input"
    )
    actions["run"].add_argument(
        "--pending", action="store_true", help="read the sessions that the hook has noted"
    )
    actions["run"].add_argument("--from-start", action="store_true", help="read all of it again")
    _judge.add_judge_arguments(actions["run"])
    _options.add_write_options(actions["run"])
    actions["list"].add_argument(
        "--limit", type=_options.count, default=_LISTED, metavar="N", help="0 for no limit"
    )


def run(args: Namespace) -> Retrospective | Packet | Passes:
    workspace = _options.workspace(args)
    if args.action != "run":
        return list_passes(workspace, getattr(args, "limit", _LISTED) or None)
    if args.pending == (args.transcript is not None):
        raise UsageError("Give either a transcript or --pending.")
    if args.pending:
        if args.from_start:
            raise UsageError("--from-start needs a transcript. `retrospective list` names them.")
        if args.packet:
            return next_pending_packet(workspace)
        judge = _judge.judge_from(args, workspace)
        return retrospect_pending(workspace, judge, _options.write_options(args))
    if args.transcript == args.answer == "-":
        raise UsageError("Standard input can hold the transcript or the answer, not both.")
    transcripts = read_transcripts(_input.read_bytes(args.transcript), args.transcript)
    if args.packet:
        return next_packet(workspace, transcripts, from_start=args.from_start)
    judge, write = _judge.judge_from(args, workspace), _options.write_options(args)
    return retrospect(workspace, transcripts, judge, write, from_start=args.from_start)


def view(result: Retrospective | Packet | Passes, screen: Screen) -> None:
    if isinstance(result, Packet):
        _judge.view_packet(result, screen)
    elif isinstance(result, Passes):
        rows = [
            [
                p["at"][:16].replace("T", " "),
                f"{p['start'] + 1}-{p['end']}",
                _outcome(p),
                p["transcript"],
            ]
            for p in result.passes
        ]
        if rows:
            screen.table(["when", "turns", "outcome", "transcript"], rows)
        else:
            screen.line("No transcript has been read yet.")
    elif result.status == "up_to_date" and result.remaining:
        screen.line("That answer has been taken already. --packet has the turns since.")
    elif not result.session:
        screen.line("No session is waiting.")
    elif result.status == "up_to_date":
        screen.line("There are no new turns. --from-start reads them all again.")
    else:
        _view_run(result, screen)


def _view_run(result: Retrospective, screen: Screen) -> None:
    for each in result.results:
        status = (f"{each['status']} ", _COLOURS.get(each["status"], "red"))
        screen.line(status, (str(each["id"]), "bold"))
        if each["status"] != "known":
            screen.paragraph(each.get("message") or each["content"], indent=2)
        for reason in each.get("dropped", ()):
            screen.paragraph(("Left out: ", "yellow"), reason, indent=2)
        if "review" in each:
            screen.line(("  Decide with: ", "dim"), f"memory-cli review show {each['review']}")
    screen.show_write(
        result, f"Read {plural(result.turns_read, 'turn')}: {_outcome(vars(result))}."
    )
    if result.remaining:
        screen.line(f"Run it again for the {plural(result.remaining, 'turn')} after those.")


def _outcome(counts: Json) -> str:
    if "error" in counts:
        return f"failed: {counts['error']}"
    told = [f"{counts[name]} {name}" for name in (*_COLOURS, "refused") if counts[name]]
    return ", ".join(told) or "nothing to keep"
