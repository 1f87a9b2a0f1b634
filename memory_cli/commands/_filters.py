"""The flags that narrow `search` and `list`."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memory_cli.api.arguments import ListFilters
from memory_cli.results import Json
from memory_cli.store.entry import KINDS, TYPES


def add_filter_flags(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("filters")
    group.add_argument("--type", choices=TYPES, help="only memories, or only pages")
    group.add_argument("--kind", choices=KINDS, metavar="KIND", help=", ".join(KINDS))
    group.add_argument(
        "--tag", dest="tags", action="append", metavar="TAG", help="repeat it to want several"
    )
    group.add_argument("--min-priority", metavar="N", help="at least this priority")
    group.add_argument("--since", metavar="DATE", help="occurred, or else was added, on or after")
    group.add_argument("--until", metavar="DATE", help="the same, on or before")
    group.add_argument("--path", metavar="PATH", help="what cites or applies to a file or folder")


def given_filters(args: Namespace) -> Json:
    names = ListFilters.__annotations__
    return {name: value for name in names if (value := getattr(args, name, None))}
