"""Add an edge from A to B. Each is a memory or a page, and the edge is written in A's file."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.authoring.link import LinkResult, link
from memory_cli.commands import _options
from memory_cli.store.entry import RELATIONS

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli link deploy-day concepts/release-process --relation supports"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("source", metavar="A", help="an id, a page's slug or a file")
    parser.add_argument("target", metavar="B", help="the same")
    parser.add_argument(
        "--relation",
        default="related",
        metavar="R",
        help=f"{', '.join(RELATIONS)} (default: related)",
    )
    parser.add_argument("--note", metavar="TEXT", help="why they are connected")
    _options.add_write_options(parser, "secret")


def run(args: Namespace) -> LinkResult:
    workspace, write = _options.workspace(args), _options.write_options(args)
    return link(workspace, args.source, args.target, write, relation=args.relation, note=args.note)


def view(result: LinkResult, screen: Screen) -> None:
    told = ("Linked ", "green") if result.status == "linked" else "Already linked: "
    arrow = (f" -{result.relation}-> ", "dim")
    screen.show_write(result, told, (result.id, "bold"), arrow, (result.to, "bold"))
