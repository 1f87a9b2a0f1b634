"""Rename a page or a memory, and rewrite every link, edge, test case and review that names it.

Labels, anchors and every other byte of a page stay as they are.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.authoring.move import MoveResult, move
from memory_cli.commands import _options

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli mv concepts/deploy concepts/ops/deploy-guide"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("old", metavar="OLD", help="an id, a page's slug or a file")
    parser.add_argument(
        "new", metavar="NEW", help="the new id or slug; FOLDER/ keeps a page's name"
    )
    _options.add_write_options(parser)


def run(args: Namespace) -> MoveResult:
    return move(_options.workspace(args), args.old, args.new, _options.write_options(args))


def view(result: MoveResult, screen: Screen) -> None:
    screen.show_write(
        result, ("Renamed ", "green"), result.renamed_from, " to ", (result.id, "bold")
    )
    for path in result.updated:
        screen.line(("  updated ", "dim"), path)
