"""Say whether a result was useful.

With --as-test, the verdict becomes a test. For a --query, `useful` adds it to the entry's test,
and `not` adds the entry to must_not_return of the test that asks it. A --prompt joins the entry's
prompts or silent_on. With neither, the prompt is the last one that the log has for this entry.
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
    parser.add_argument("-q", "--query", metavar="QUERY", help="what search was asked")
    parser.add_argument("--prompt", metavar="TEXT", help="what the user typed to the agent")
    parser.add_argument("--as-test", action="store_true", help="hold the store to it from now on")
    _options.add_write_options(parser, "secret")


def run(args: Namespace) -> FeedbackResult:
    return _options.store(args).feedback(
        args.id,
        useful=args.verdict == "useful",
        query=args.query,
        prompt=args.prompt,
        as_test=args.as_test,
    )


def view(result: FeedbackResult, screen: Screen) -> None:
    verdict = "useful" if result.verdict == "useful" else "not useful"
    screen.show_write(result, ("Recorded ", "green"), (result.id, "bold"), f" as {verdict}")
    if result.prompt:
        screen.paragraph(("for the prompt ", "dim"), result.prompt, indent=2)
    for path in result.tests:
        screen.line(("  tested in ", "dim"), path)
