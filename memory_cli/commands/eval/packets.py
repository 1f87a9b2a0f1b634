"""Write what two sides return as blinded packets for a judge, and the key to them.

Give the judge packets.json, and never key.json. `eval tally` reads the verdicts.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from memory_cli.commands import _input, _options, _settings
from memory_cli.commands.eval import _inputs, _log, _sides
from memory_cli.evaluation.packets import PacketsResult, write_packets
from memory_cli.evaluation.queries import parse_turns
from memory_cli.evaluation.sampling import sample
from memory_cli.evaluation.sides import Side, on_one_date, shared_cases
from memory_cli.results import UsageError, plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli eval packets --snapshot main --staging . --out ../judging"
RESULT = PacketsResult
_TURNS = 30


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--snapshot", required=True, metavar="A", help=f"the side to hold to: {_sides.FORMS}")
    add("--staging", required=True, metavar="B", help="the side on trial")
    add("--out", required=True, metavar="DIR", help="the folder for packets.json and key.json")
    add(
        "--turns",
        type=_options.positive,
        metavar="N",
        help=f"how many queries to draw (default: {_TURNS}, or all of --turns-file)",
    )
    _inputs.add_depth(parser, 8)
    add("--seed", type=_options.count, default=1, metavar="N", help="for all chance (default: 1)")
    add("--turns-file", metavar="F", help="the queries: one a line, or JSON such as packets.json")
    _inputs.add_queries(parser)
    _log.add_from_log(parser)
    _settings.add_set(parser)


def run(args: Namespace) -> PacketsResult:
    if args.turns_file is not None and args.queries is not None:
        raise UsageError("Give --turns-file or --queries, not both.")
    snapshot, staging = on_one_date(
        _sides.side(args, args.snapshot), _sides.side(args, args.staging)
    )
    turns = args.turns or (_TURNS if args.turns_file is None else None)
    logged = _log.query_log(args)
    pool = [each.query for each in logged.asked] if logged else _queries(args, snapshot, staging)
    queries = sample(pool, turns, args.seed)
    packed = write_packets(snapshot, staging, queries, Path(args.out), depth=args.k, seed=args.seed)
    packed.warnings += logged.warnings if logged else []
    return packed


def _queries(args: Namespace, *sides: Side) -> list[str]:
    """Each once: the sign test takes turns to be independent."""
    file = args.queries if args.turns_file is None else args.turns_file
    if file is None:
        return [each.query for each in shared_cases(sides)]
    return list(dict.fromkeys(parse_turns(_input.read_bytes(file), _input.name_of(file))))


def view(result: PacketsResult, screen: Screen) -> None:
    screen.line(f"Wrote {plural(result.turns, 'turn')}, {result.identical:,} with equal sides.")
    screen.line(("For the judge: ", "dim"), result.packets)
    screen.line(("Keep from the judge: ", "dim"), result.key)
    screen.line(("Conditions: ", "dim"), result.conditions)
