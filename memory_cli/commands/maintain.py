"""Do the background work in one run, for cron or CI.

It refreshes the index, retires what has expired, follows cited files that were renamed, keeps
imports in step with their files, reports orphans, checks what is due within the judge's budget, and
compacts the usage log. With --draft-tests, it gives tests to entries that have none instead.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _judge, _options
from memory_cli.commands.import_ import view_outcome
from memory_cli.commands.verify import add_auto_apply, view_check
from memory_cli.judge import Packet
from memory_cli.results import UsageError, plural, quote_each
from memory_cli.upkeep.draft_tests import DraftResult, draft_packet, draft_tests
from memory_cli.upkeep.maintain import MaintainResult, maintain

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli maintain --commit"


def configure(parser: ArgumentParser) -> None:
    add_auto_apply(parser)
    parser.add_argument(
        "--draft-tests",
        action="store_true",
        help="ask the judge for tests of untested entries, and write those that pass",
    )
    _judge.add_judge_arguments(parser)
    _options.add_write_options(parser)


def run(args: Namespace) -> MaintainResult | DraftResult | Packet:
    if not args.draft_tests and (args.packet or args.answer):
        raise UsageError("--packet and --answer go with --draft-tests. `verify` has its own.")
    if args.packet:
        return _options.read(args, draft_packet)
    workspace = _options.workspace(args)
    judge = _judge.judge_from(args, workspace)
    if args.draft_tests:
        return draft_tests(workspace, _options.write_options(args), judge)
    return maintain(
        workspace, _options.write_options(args), judge=judge, auto_apply=args.auto_apply
    )


def view(result: MaintainResult | DraftResult | Packet, screen: Screen) -> None:
    if isinstance(result, Packet):
        _judge.view_packet(result, screen)
    elif isinstance(result, DraftResult):
        _view_drafts(result, screen)
    else:
        _view_upkeep(result, screen)


def _view_drafts(result: DraftResult, screen: Screen) -> None:
    for test in result.written:
        screen.line(
            ("tested ", "green"), test.id, (f" {quote_each(test.queries + test.prompts)}", "dim")
        )
    for draft in result.failed:
        part = f" {draft.kind} {quote_each([draft.text])}" if draft.text else ""
        screen.line(("failed ", "yellow"), draft.id, (part, "dim"))
        screen.paragraph(draft.message, indent=2)
    if result.message:
        screen.paragraph((result.message, "red"))
    left = plural(result.untested, "entry", "entries")
    screen.show_write(
        result, f"Wrote {plural(len(result.written), 'test')}. That leaves {left} untested."
    )


def _view_upkeep(result: MaintainResult, screen: Screen) -> None:
    for entry_id in result.retired:
        screen.line((entry_id, "bold"), ": retired, since it has expired")
    for move in result.renamed:
        screen.line((move["id"], "bold"), f": follows {move['from']} to {move['to']}")
    for outcome in result.imported:
        view_outcome(outcome, screen)
    for checked in result.checked:
        view_check(checked, screen)
    for path in result.orphan_tests:
        screen.line((path, "bold"), ": ", ("tests an entry that is gone", "yellow"))
    if result.orphans.count:
        # Many stores use few edges, and a part of a long list would only fill the log.
        named = "." if result.orphans.omitted else f": {', '.join(result.orphans.ids)}"
        screen.paragraph((f"{plural(result.orphans.count, 'orphan')} (no edges){named}", "dim"))
    screen.show_write(
        result,
        f"Indexed {plural(result.indexed, 'entry', 'entries')}, checked {len(result.checked):,}, "
        f"folded {plural(result.compacted, 'log event')}.",
    )
