"""Decide on proposed changes: a judge's corrections, and replacements from `add --propose`.

ID is a review's, or a memory's. Either decision clears the memory's needs_review, also when it
has only that flag and no proposal.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.authoring.add import with_force
from memory_cli.commands import _fields, _options
from memory_cli.commands._actions import add_actions
from memory_cli.commands._edit_view import view_replaced
from memory_cli.reviews.decide import ReviewDecision, apply_review, reject_review
from memory_cli.reviews.listing import LISTED, ReviewList, ShownReview, list_reviews, show_review

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli review show deploy-day"
_ACTIONS = {
    "list": ("what waits for a decision (the default)", ""),
    "show": ("a proposal as a diff, and how the cited code has changed", "deploy-day"),
    "apply": (
        "make the change, with the checks of `update`, and anchor the citations anew",
        "deploy-day",
    ),
    "reject": ("leave the memory as it is", "deploy-day"),
}
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "dim"}


def configure(parser: ArgumentParser) -> None:
    parser.set_defaults(all=False, limit=LISTED)
    actions = add_actions(parser, _ACTIONS)
    actions["list"].add_argument("--all", action="store_true", help="decided ones and checks too")
    actions["list"].add_argument(
        "--limit", type=_options.count, default=LISTED, metavar="N", help="0 for no limit"
    )
    for name in ("show", "apply", "reject"):
        actions[name].add_argument("id", metavar="ID")
    actions["apply"].add_argument(
        "--must-include", action="append", metavar="PHRASE", help="what its test wants from now on"
    )
    _fields.add_override_flags(actions["apply"], checkpoint=True)
    actions["reject"].add_argument("--reason", metavar="TEXT", help="kept in the review")
    _options.add_write_options(actions["reject"])


def run(args: Namespace) -> ReviewList | ShownReview | ReviewDecision:
    if args.action == "show":
        return _options.read(args, lambda snapshot: show_review(snapshot, args.id))
    if args.action in (None, "list"):
        return _options.read(
            args,
            lambda snapshot: list_reviews(snapshot, everything=args.all, limit=args.limit or None),
        )
    workspace, write = _options.workspace(args), _options.write_options(args)
    if args.action == "reject":
        return reject_review(workspace, args.id, write, note=args.reason)
    phrases = args.must_include or ()
    return apply_review(workspace, args.id, with_force(write, args.force), must_include=phrases)


def view(result: ReviewList | ShownReview | ReviewDecision, screen: Screen) -> None:
    if isinstance(result, ReviewList):
        _view_list(result, screen)
    elif isinstance(result, ShownReview):
        _view_review(result, screen)
    else:
        screen.show_write(result, (f"{result.status.capitalize()} ", "green"), (result.id, "bold"))
        if result.added:
            screen.line("  added ", (result.added, "bold"))
        view_replaced(result.superseded, result.previous, screen)


def _view_list(result: ReviewList, screen: Screen) -> None:
    if result.reviews:
        screen.table(
            ["id", "kind", "status", "why"],
            (
                [
                    (r.id, "cyan"),
                    r.kind,
                    "outdated" if r.outdated else r.status,
                    " ".join(r.reasons),
                ]
                for r in result.reviews
            ),
        )
    else:
        screen.line(("Nothing waits for review.", "dim"))
    if result.checks:
        screen.line()
        rows = ([check["at"][:10], check["id"], str(check["outcome"])] for check in result.checks)
        screen.table(["checked", "id", "outcome"], rows)
    if result.omitted:
        screen.line((f"{result.omitted:,} more: use --limit 0 for all.", "dim"))


def _view_review(shown: ShownReview, screen: Screen) -> None:
    screen.line((shown.id, "bold"), f": {shown.kind} of {shown.memory_id}, {shown.status}")
    if verdict := shown.verdict:
        screen.line(f"  judged {verdict.get('verdict')} ({verdict.get('confidence')})")
    for text in filter(None, [*shown.reasons, shown.note]):
        screen.paragraph(text, indent=2)
    if shown.outdated:
        screen.line(("  The memory has changed since, so this can only be rejected.", "yellow"))
    screen.line()
    _view_diff(shown.diff, screen)
    if shown.content:
        screen.paragraph(shown.content)
    if shown.code_diff:
        screen.line()
        _view_diff(shown.code_diff, screen)


def _view_diff(diff: str, screen: Screen) -> None:
    for line in diff.split("\n") if diff else ():
        screen.line((line, _DIFF_COLOURS.get(line[:1], "")))
