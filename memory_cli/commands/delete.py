"""Remove entries for good, with their tests, pending reviews and the edges that lead to them.

It asks first, and saves a checkpoint to go back to. To keep the file, use `retire`.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memory_cli.authoring.delete import DeleteResult, Selection, delete, list_ids
from memory_cli.browse.listing import preview
from memory_cli.commands import _options
from memory_cli.results import Refused, cut, plural
from memory_cli.store.entry import TIERS, Entry

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli delete --tier temporary --older-than 30"
_LISTED = 20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID")
    parser.add_argument("--match", metavar="TEXT", help="pick the entry by its text, not its id")
    parser.add_argument("--tier", choices=TIERS, metavar="TIER", help=", ".join(TIERS))
    parser.add_argument(
        "--tag", dest="tags", action="append", metavar="TAG", help="with --tier: only with this tag"
    )
    parser.add_argument(
        "--older-than",
        type=_options.count,
        metavar="DAYS",
        help="with --tier: only if its last commit is older",
    )
    parser.add_argument("--force", action="store_true", help="do not ask; needed with no terminal")
    _options.add_write_options(parser, checkpoint=True)


def run(args: Namespace) -> DeleteResult:
    selection = Selection(args.ids, args.match, args.tier, args.tags or (), args.older_than)
    write = _options.write_options(args)
    return delete(_options.workspace(args), selection, write, None if args.force else _ask)


def view(result: DeleteResult, screen: Screen) -> None:
    if not result.count:
        screen.line("No entry matches, so nothing was deleted.")
        return
    tests = f" and {plural(result.tests_deleted, 'test case')}" if result.tests_deleted else ""
    more = f" and {result.omitted:,} more" if result.omitted else ""
    what = result.deleted[0] if result.count == 1 else f"{result.count:,} entries"
    screen.show_write(result, ("Deleted ", "green"), (what, "bold"), tests)
    if result.count > 1:
        screen.paragraph(("deleted: ", "dim"), ", ".join(result.deleted), more, indent=2)
    if result.reviews_deleted:
        reviews = ", ".join(result.reviews_deleted)
        screen.paragraph(("pending reviews deleted: ", "dim"), reviews, indent=2)
    if result.unlinked:
        screen.paragraph(("edges removed from: ", "dim"), ", ".join(result.unlinked), indent=2)


def _ask(entries: Sequence[Entry]) -> bool:
    listed, more = cut(entries, _LISTED)
    if not all(stream and stream.isatty() for stream in (sys.stdin, sys.stderr)):
        raise Refused(
            "confirmation_required",
            f"This would delete {list_ids(entries)}, and there is no terminal to ask on. "
            "Pass --force to go on, or --dry-run to see it all.",
            count=len(entries),
            ids=[entry.id for entry in listed],
        )
    from memory_cli.commands._screen import Screen

    screen = Screen(sys.stderr)
    rows = [((entry.id, "bold"), preview(entry)) for entry in listed]
    screen.table(["", ""], [*rows, (f"and {more:,} more", "")] if more else rows, indent=2)
    question = f"Delete {plural(len(entries), 'entry', 'entries')}? [y/N] "
    print(question, end="", file=sys.stderr, flush=True)
    return sys.stdin.readline().strip().lower() in ("y", "yes")
