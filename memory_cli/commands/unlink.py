"""Remove the edges from A to B. A link in a page's text is left for its author to edit."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.authoring.link import LinkResult, unlink
from memory_cli.commands import _options

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli unlink deploy-day concepts/release-process"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="A", help="an id, a page's slug or a file")
    parser.add_argument("target", metavar="B", help="the same; it need not exist any more")
    parser.add_argument("--relation", metavar="R", help="only the edge with this relation")
    _options.add_write_options(parser)


def run(args: Namespace) -> LinkResult:
    workspace, write = _options.workspace(args), _options.write_options(args)
    return unlink(workspace, args.source, args.target, write, relation=args.relation)


def view(result: LinkResult, screen: Screen) -> None:
    screen.show_write(
        result, ("Unlinked ", "green"), (result.id, "bold"), " from ", (result.to, "bold")
    )
