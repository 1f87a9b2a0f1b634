"""See what an agent recalls differently: entries, broken and weakened tests, ranks, staleness.

Revisions are those of `git diff`: none for HEAD against the work tree, one for that commit against
the work tree, two, or A...B for what B did since it left A. It fails on a broken blocking test.
"""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from typing import TYPE_CHECKING

from memory_cli.checks.diff.diff import FAIL_ON, ITEMS_SHOWN, DiffResult, diff
from memory_cli.commands import _all_stores, _options
from memory_cli.commands._all_stores import AllStores
from memory_cli.commands._output import Raw

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli diff origin/main...HEAD --fail-on weakened,stale --format markdown"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("revisions", nargs="*", metavar="REV")
    parser.add_argument("--staged", action="store_true", help="the staging area, not the work tree")
    parser.add_argument(
        "--fail-on",
        type=_findings,
        action="extend",
        default=[],
        metavar="LIST",
        help=f"also fail on these, with commas between: {', '.join(FAIL_ON)} (at any priority)",
    )
    parser.add_argument(
        "--format", choices=("json", "text", "markdown"), help="markdown suits a pull request"
    )
    parser.add_argument("--all", action="store_true", help=f"do not cut lists at {ITEMS_SHOWN}")
    _all_stores.add_flag(parser)


def run(args: Namespace) -> DiffResult | AllStores | Raw:
    if args.format in ("json", "text"):
        args.output.is_text = args.format == "text"
    result = _all_stores.run_each(args, _diff, {}) if args.all_stores else _diff(args)
    if args.format != "markdown":
        return result
    from memory_cli.commands._diff_view import markdown, markdown_of_all

    text = markdown_of_all(result.stores) if isinstance(result, AllStores) else markdown(result)
    return Raw(text, int(not result.ok))


def _diff(args: Namespace) -> DiffResult:
    return diff(
        _options.workspace(args),
        args.revisions,
        staged=args.staged,
        fail_on=args.fail_on,
        limit=None if args.all else ITEMS_SHOWN,
    )


def view(result: DiffResult | AllStores, screen: Screen) -> None:
    from memory_cli.commands import _diff_view

    if isinstance(result, AllStores):
        _all_stores.view_each(result, screen, _diff_view.view)
    else:
        _diff_view.view(result, screen)


def _findings(typed: str) -> list[str]:
    names = typed.replace(",", " ").split()
    if unknown := [name for name in names if name not in FAIL_ON]:
        raise ArgumentTypeError(f"takes {', '.join(FAIL_ON)}, not '{unknown[0]}'")
    return names
