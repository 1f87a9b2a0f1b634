"""See what a candidate would repeat or contradict, or sweep the store. Nothing is written.

Near memories that are not conflicts come back as related. A judge settles those that are unclear.
"""

from __future__ import annotations

import shlex
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.api import ConflictsResult
from memory_cli.commands import _input, _options
from memory_cli.commands._judge import add_judge_arguments, judge_from, view_packet
from memory_cli.conflicts.judging import UnclearPair, prompt_for
from memory_cli.conflicts.sweep import SweepResult, survey_conflicts, sweep
from memory_cli.judge import Packet
from memory_cli.results import UsageError, plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli check-conflicts --file candidate.json"
Result = ConflictsResult | SweepResult | Packet


def configure(parser: ArgumentParser) -> None:
    what = parser.add_mutually_exclusive_group(required=True)
    what.add_argument("--file", metavar="F", help="a candidate; - is standard input")
    what.add_argument("--all", action="store_true", help="every memory, as after a merge")
    parser.add_argument("--strict", action="store_true", help="exit 1 on a finding")
    add_judge_arguments(parser)


def run(args: Namespace) -> Result:
    if args.file == args.answer == "-":
        raise UsageError("Only one of --file and --answer can be standard input.")
    workspace = _options.workspace(args)
    judge = None if args.packet else judge_from(args, workspace)
    if args.all:
        if args.packet and (doubts := _options.read(args, survey_conflicts).doubts):
            return _packet(doubts, "--all")
        return _options.read(args, lambda snapshot: sweep(snapshot, judge))
    given = _input.read_json(args.file)
    store = _options.store(args)
    result = store.check_candidate(given, judge=judge)
    if args.packet and (doubts := store.doubts_of(given, result)):
        return _packet(doubts, f"--file {shlex.quote(args.file)}")
    return result


def _packet(doubts: list[UnclearPair], what: str) -> Packet:
    return Packet(prompt_for(doubts), f"memory-cli check-conflicts {what} --answer FILE")


def failed(result: Result, args: Namespace) -> bool:
    if isinstance(result, Packet):
        return False
    return bool(args.strict and (result.conflicts or not result.valid))


def view(result: Result, screen: Screen) -> None:
    if isinstance(result, Packet):
        view_packet(result, screen)
    elif isinstance(result, SweepResult):
        _view_sweep(result, screen)
    elif not result.valid:
        screen.paragraph(("Not valid: ", "red"), result.message or "")
    else:
        _view_candidate(result, screen)


def _view_candidate(result: ConflictsResult, screen: Screen) -> None:
    for conflict in result.conflicts:
        ids = ", ".join(conflict.matching_ids)
        screen.paragraph((f"{conflict.kind} ", "red"), (ids, "bold"), f": {conflict.reason}")
        if conflict.content:
            screen.paragraph(conflict.content, indent=2)
    if not result.conflicts:
        screen.line(("No conflict.", "green"))
    for other in result.related:
        label = ("unclear ", "yellow") if other.unclear else ("related ", "dim")
        screen.paragraph(label, (other.id, "bold"), f": {other.unclear}" if other.unclear else "")
        screen.paragraph(other.content, indent=2)
    if result.conflicts:
        first = shlex.quote(result.conflicts[0].matching_ids[0])
        screen.paragraph(
            f"Add it with --supersedes {first} to replace that, --propose to have the change "
            f"reviewed, or --distinct-from {first} if both hold."
        )


def _view_sweep(result: SweepResult, screen: Screen) -> None:
    for conflict in result.conflicts:
        screen.paragraph((conflict.kind, "red"), f": {conflict.reason}")
        screen.paragraph((conflict.matching_ids[0], "bold"), f"  {conflict.content}", indent=2)
        screen.paragraph((conflict.id, "bold"), f"  {conflict.query}", indent=2)
    found = len(result.conflicts) + result.omitted
    summary = f"{plural(found, 'conflict')} among {plural(result.checked, 'memory', 'memories')}."
    left_out = f" {result.omitted:,} are not shown." if result.omitted else ""
    screen.line((summary, "red" if found else "green"), left_out)
    if found:
        screen.paragraph(
            "Retire one of a pair, or keep both: memory-cli link ID OTHER --relation distinct_from"
        )
    if result.unclear:
        screen.paragraph(
            f"--judge or --packet can settle {plural(result.unclear, 'unclear pair')}."
        )
