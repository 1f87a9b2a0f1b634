"""Check the store's files, links and limits, and say where each problem is.

An error exits 1, and so does a warning under --strict. validate.severity in the config sets any
code to error, warning or off.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from typing import TYPE_CHECKING

from memory_cli.api import PROBLEMS_SHOWN, Problem, ValidateResult
from memory_cli.commands import _all_stores, _options
from memory_cli.commands._all_stores import AllStores
from memory_cli.results import plural
from memory_cli.setup.git_hooks import dropped_check_warnings

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli validate --staged"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="*", metavar="PATH", help="report only on these files")
    parser.add_argument("--strict", action="store_true", help="fail on a warning too")
    parser.add_argument(
        "--limit",
        type=_options.count,
        default=PROBLEMS_SHOWN,
        metavar="N",
        help=f"print at most N problems (default {PROBLEMS_SHOWN}; 0 for all)",
    )
    _options.add_at_or_staged(parser)
    _all_stores.add_flag(parser)


def run(args: Namespace) -> ValidateResult | AllStores:
    if args.all_stores:
        return _all_stores.run_each(args, run, {"paths": args.paths})
    result = _options.store(args).validate_with_limit(
        args.paths, args.limit or None, strict=args.strict, at=args.at
    )
    result.warnings += dropped_check_warnings(_options.workspace(args))
    return result


def view(result: ValidateResult | AllStores, screen: Screen) -> None:
    if isinstance(result, AllStores):
        _all_stores.view_each(result, screen, view)
        return
    show_problems(result.problems, screen)
    errors = sum(problem.severity == "error" for problem in result.problems)
    counts = {"error": errors, "warning": len(result.problems) - errors}
    found = ", ".join(plural(count, noun) for noun, count in counts.items() if count)
    if result.omitted:
        found += f", and {result.omitted:,} more that --limit 0 shows"
    size = f" ({plural(result.page_count, 'page')}, {plural(result.edge_count, 'edge')})"
    screen.line((found or "No problems", "green" if result.ok else "bold red"), (size, "dim"))


def show_problems(problems: Iterable[Problem], screen: Screen) -> None:
    """In the form that editors and CI systems turn into links."""
    for problem in problems:
        colour = "red" if problem.severity == "error" else "yellow"
        screen.line(
            (f"{problem.path}:{problem.line}: ", "bold"),
            " ".join(problem.message.splitlines()),
            (f" [{problem.severity}: {problem.code}]", colour),
        )
