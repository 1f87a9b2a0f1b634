"""Say whether a result was useful.

With --as-test, `useful` adds the query to the entry's test case, and `not` adds the entry to
must_not_return of the test that asks the query. So a miss that was seen once stays fixed.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.api import FeedbackResult
from memory_cli.commands import _options

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = 'memory-cli feedback deploy-day useful --query "which day do we deploy" --as-test'


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID")
    parser.add_argument("verdict", choices=("useful", "not"))
    parser.add_argument("-q", "--query", metavar="QUERY", help="what was asked")
    parser.add_argument("--as-test", action="store_true", help="hold search to it from now on")
    _options.add_write_options(parser, "secret")


def run(args: Namespace) -> FeedbackResult:
    return _options.store(args).feedback(
        args.id, useful=args.verdict == "useful", query=args.query, as_test=args.as_test
    )


def view(result: FeedbackResult, screen: Screen) -> None:
    verdict = "useful" if result.verdict == "useful" else "not useful"
    screen.written(result, ("Recorded ", "green"), (result.id, "bold"), f" as {verdict}")
    for path in result.tests:
        screen.line(("  tested in ", "dim"), path)
