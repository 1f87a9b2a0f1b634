"""Follow the edges and links from one entry, nearest first. A cycle is shown once."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections import defaultdict
from functools import partial
from typing import TYPE_CHECKING

from memory_cli.browse import trace as tracing
from memory_cli.browse.trace import Reached, Trace
from memory_cli.commands import _options
from memory_cli.commands._mermaid import mermaid
from memory_cli.commands._output import Raw
from memory_cli.results import Json, to_json

if TYPE_CHECKING:
    from memory_cli.commands._screen import Part, Screen

EXAMPLE = "memory-cli trace deploy-day --depth 2 --format mermaid"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="an id, a page's slug or a file")
    parser.add_argument(
        "--depth",
        type=_options.count,
        default=tracing.DEFAULT_DEPTH,
        metavar="N",
        help=f"how many edges away, at most {tracing.MAX_DEPTH} (default: %(default)s)",
    )
    parser.add_argument(
        "--direction", choices=tracing.DIRECTIONS, default="both", help="(default: both)"
    )
    parser.add_argument("--relation", metavar="R", help="follow only edges with this relation")
    parser.add_argument(
        "--limit",
        type=_options.count,
        default=tracing.DEFAULT_LIMIT,
        metavar="N",
        help="how many entries to show; 0 for all (default: %(default)s)",
    )
    parser.add_argument(
        "--format", choices=["mermaid"], help="print a diagram; with --json, under `mermaid`"
    )
    _options.add_at(parser)


def run(args: Namespace) -> Trace | Json | Raw:
    settings = {name: getattr(args, name) for name in ("depth", "direction", "relation", "limit")}
    traced = _options.read(args, partial(tracing.trace, name=args.id, **settings))
    if not args.format:
        return traced
    diagram = mermaid(traced)
    return {**to_json(traced), "mermaid": diagram} if args.json else Raw(f"{diagram}\n")


def view(result: Trace, screen: Screen) -> None:
    """A tree. An edge hangs under the end that it was followed from. An entry opens once."""
    nodes = {node.id: node for node in result.nodes}
    order = {name: number for number, name in enumerate(nodes)}
    below: defaultdict[str, list[tuple[Json, str, bool]]] = defaultdict(list)
    opened = {result.id}
    for edge in result.edges:
        near, far = edge["from"], edge["to"]
        if result.direction == "in" or (result.direction == "both" and order[far] < order[near]):
            near, far = far, near
        below[near].append((edge, far, far not in opened))
        opened.add(far)

    def branch(name: str, indent: str) -> None:
        for edge, far, is_first in below[name]:
            arrow = f"-{edge['relation']}->" if far == edge["to"] else f"<-{edge['relation']}-"
            shown = _node_label(nodes[far]) if is_first else [far]
            note = f"  ({' '.join(edge['note'].split())})" if "note" in edge else ""
            screen.line((f"{indent}{arrow} ", "dim"), *shown, (note, "dim"))
            if is_first:
                branch(far, f"{indent}  ")

    screen.line(*_node_label(nodes[result.id]))
    branch(result.id, "  ")
    if result.omitted:
        screen.line((f"{result.omitted} more left out. --limit 0 shows them all.", "dim"))
    elif not result.edges:
        screen.line(("  No edges.", "dim"))


def _node_label(node: Reached) -> list[Part]:
    retired = " (retired)" if node.status == "retired" else ""
    return [(node.id, "bold"), (retired, "yellow"), f"  {node.title}"]
