"""Check memories against the code that they cite.

With no judge, the citations decide, and a quoted value that the code has replaced is filed as a
correction for `review`. A judge sees what changed in the cited text, and may propose one too.
To be the judge yourself, answer the prompt of --packet and pass the reply to --answer.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _judge, _options
from memory_cli.judge import Packet
from memory_cli.results import UsageError
from memory_cli.upkeep.verify.outcomes import EntryCheck
from memory_cli.upkeep.verify.verify import VerifyResult, packet, verify

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli verify --due --judge 'claude -p'"
_COLOURS = {"revalidated": "green", "reworded": "green", "failed": "red", "skipped": "dim"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--due", action="store_true", help="all that `scores` says is due")
    parser.add_argument(
        "--confirm", action="store_true", help="it still holds: anchor it anew and clear its flag"
    )
    parser.add_argument("--force", action="store_true", help="confirm it though it is contradicted")
    add_auto_apply(parser)
    _judge.add_judge_arguments(parser)
    _options.add_write_options(parser)


def add_auto_apply(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--auto-apply", action="store_true", help="take a sure judge's rewording of a valid memory"
    )


def run(args: Namespace) -> VerifyResult | Packet:
    if bool(args.ids) == args.due:
        raise UsageError("Give either the ids to check, or --due for all that need it.")
    if args.confirm and (args.judge or args.packet or args.answer):
        raise UsageError("--confirm is your own verdict, so it takes no judge, packet or answer.")
    if args.force and not args.confirm:
        raise UsageError("--force goes with --confirm.")
    if args.answer and not args.ids:
        raise UsageError("An answer takes the ids that its packet names, and not --due.")
    workspace, ids = _options.workspace(args), args.ids or None
    if args.packet:
        return _options.read(args, lambda snapshot: packet(snapshot, ids))
    return verify(
        workspace,
        ids,
        _options.write_options(args),
        judge=None if args.confirm else _judge.judge_from(args, workspace),
        auto_apply=args.auto_apply,
        confirm=args.confirm,
        force=args.force,
    )


def view(result: VerifyResult | Packet, screen: Screen) -> None:
    if isinstance(result, Packet):
        screen.line(result.prompt.rstrip())
        return
    for checked in result.results:
        view_check(checked, screen)
    if not result.results:
        screen.line(("No check is due.", "dim"))
    elif result.dry_run or result.commit:
        screen.show_write(result, f"Checked {len(result.results):,}.")


def view_check(checked: EntryCheck, screen: Screen) -> None:
    colour = _COLOURS.get(checked.outcome.removeprefix("would_"), "yellow")
    screen.line((checked.id, "bold"), ": ", (checked.outcome, colour))
    if checked.reason:
        screen.paragraph(checked.reason, indent=2)
    for place in checked.anchored:
        screen.line(("  anchored to ", "dim"), place)
    if checked.previous:
        screen.paragraph(("content was: ", "dim"), checked.previous, indent=2)
    if checked.review:
        screen.line(("  see: ", "dim"), f"memory-cli review show {checked.review}")
    if checked.advice:
        screen.paragraph((checked.advice, "dim"), indent=2)
