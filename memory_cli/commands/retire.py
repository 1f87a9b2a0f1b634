"""Take an entry out of search and tests. Its file stays, and `restore` undoes this."""

from argparse import ArgumentParser, Namespace

from memory_cli.api import EditResult
from memory_cli.commands import _options
from memory_cli.commands._edit_view import view_edit

EXAMPLE = 'memory-cli retire deploy-day --reason "we deploy continuously now"'
view = view_edit


def configure(parser: ArgumentParser) -> None:
    _options.add_selector(parser)
    parser.add_argument("--reason", metavar="TEXT", help="why it no longer holds")
    _options.add_write_options(parser, "secret")


def run(args: Namespace) -> EditResult:
    return _options.store(args).retire(args.id, args.reason, match=args.match)
