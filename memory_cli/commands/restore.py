"""Bring back an entry that was retired or has expired, or with --at, an old version of it.

An old version comes with the test that it had, also if the entry was deleted or renamed since.
`history ID` lists the commits. What it replaces is saved in a checkpoint.
"""

from argparse import ArgumentParser, Namespace

from memory_cli.api import EditResult
from memory_cli.commands import _options
from memory_cli.commands._edit_view import view_edit

EXAMPLE = "memory-cli restore deploy-day --at HEAD~3"
view = view_edit


def configure(parser: ArgumentParser) -> None:
    _options.add_selector(parser)
    parser.add_argument("--at", metavar="REV", help="the version that this commit has")
    _options.add_write_options(parser, checkpoint=True)


def run(args: Namespace) -> EditResult:
    return _options.store(args).restore(args.id, match=args.match, at=args.at)
