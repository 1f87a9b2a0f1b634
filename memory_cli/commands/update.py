"""Change a memory or its test, and print the values that were replaced.

Each given field replaces the old one whole; in --file, null removes a field. The change is proven
like an `add`. For a page, only its test can be changed here.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace

from memory_cli.api import EditResult
from memory_cli.commands import _fields, _input, _options
from memory_cli.commands._edit_view import view_edit
from memory_cli.results import UsageError

EXAMPLE = 'memory-cli update deploy-day --content "Deploys go out on Thursdays."'
view = view_edit


def configure(parser: ArgumentParser) -> None:
    _options.add_selector(parser)
    parser.add_argument("--content", metavar="TEXT", help="the new text")
    parser.add_argument(
        "--add-query", action="append", metavar="QUERY", help="ask this too; -q replaces them all"
    )
    parser.add_argument("--unset", action="append", metavar="FIELD", help="remove a field")
    _fields.add_field_flags(parser)
    _fields.add_override_flags(parser)


def run(args: Namespace) -> EditResult:
    flags = dict.fromkeys(args.unset or ()) | _fields.given_fields(args)
    if not (flags or args.file or args.add_query):
        raise UsageError("Say what to change, with a flag such as --content or with --file.")
    store = _options.store(args)
    given = _input.read_json(args.file) if args.file else {}
    with _input.prefix_errors(args.file):
        return store.update_fields(
            args.id,
            _fields.with_flags(given, flags),
            force=args.force,
            match=args.match,
            more_queries=args.add_query or (),
        )
