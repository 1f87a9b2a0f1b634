"""Build the block that an agent should read: rules, the profile, and what bears on the prompt.

A prompt gets the few entries that are likely to be useful, or none. With no prompt, the block has
the last handover, what is known of the files changed on this branch, and the most important
entries. The personal store is included, and labelled.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.api import ContextResult
from memory_cli.commands import _input, _options
from memory_cli.store.decoding import decode_lossy

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = 'memory-cli context "add a migration for the orders table" --budget 600'


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("prompt", nargs="?", metavar="PROMPT", help="- reads standard input")
    parser.add_argument(
        "--budget",
        type=_options.count,
        metavar="TOKENS",
        help="beyond the rules and the profile (default: context.budget_tokens)",
    )
    parser.add_argument("--session", metavar="ID", help="leave out what this session was given")
    parser.add_argument("--path", metavar="FILE", help="add what is known about a file or folder")
    parser.add_argument(
        "--tag", dest="tags", action="append", metavar="TAG", help="only entries with this tag"
    )
    parser.add_argument(
        "--explain", action="store_true", help="show each candidate's probability, and its causes"
    )
    _options.add_no_record(parser)


def run(args: Namespace) -> ContextResult:
    store = _options.store(args)
    piped = args.prompt == "-"
    return store.context(
        decode_lossy(_input.read_bytes("-")) if piped else args.prompt,
        budget=args.budget,
        session=args.session,
        path=args.path,
        tags=args.tags or (),
        record=not args.no_record,
        explain=args.explain,
    )


def view(result: ContextResult, screen: Screen) -> None:
    if result.text:
        screen.line(result.text)
    if result.explain == []:
        screen.line(("No entry shares an informative word with the prompt.", "dim"))
    for row in result.explain or ():
        verdict = ("passed", "green") if row["passed"] else ("held back", "dim")
        screen.line("\n", (row["id"], "cyan"), f"  probability {row['probability']:.2f}, ", verdict)
        details = {
            "words": ", ".join(row["words"]),
            "cites": row.get("named"),
            "log-odds": ", ".join(f"{name} {term:+.1f}" for name, term in row["factors"].items()),
        }
        for label, detail in details.items():
            if detail:
                screen.paragraph((f"{label}: ", "dim"), detail, indent=2)
