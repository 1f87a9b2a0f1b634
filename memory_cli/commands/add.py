"""Remember a fact, with the queries that must find it.

The memory and its test are proven before they are written: it must be found, break no other
test, and conflict with nothing. --file takes one candidate, an array of them, or JSON Lines.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.api import AddManyResult, EditResult
from memory_cli.commands import _fields, _input, _judge, _options
from memory_cli.commands._edit_view import view_edit
from memory_cli.results import UsageError
from memory_cli.setup.git_hooks import dropped_check_warnings

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = 'memory-cli add "Production deploys go out on Tuesdays." -q "when do we deploy"'


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("content", nargs="?", metavar="TEXT", help="the fact, complete in itself")
    parser.add_argument("--id", help="default: a few of its words and a short hash")
    parser.add_argument("--untested", action="store_true", help="add it with no query")
    parser.add_argument(
        "--propose", action="store_true", help="if it conflicts, file it for review"
    )
    _fields.add_field_flags(parser)
    _judge.add_judge_arguments(parser, by_hand=False)
    _fields.add_override_flags(parser, checkpoint=True)


def run(args: Namespace) -> EditResult | AddManyResult:
    flags = ({} if args.id is None else {"id": args.id}) | _fields.given_fields(args)
    if (args.file is None) == (args.content is None):
        swallowed = args.file is None and len(args.queries or ()) > 1
        raise UsageError(
            'Give the fact as `memory-cli add "TEXT" -q QUERY`, or give --file.'
            + (" The text goes before -q, which takes all that follows it." if swallowed else "")
        )
    if not (
        args.file
        or args.queries
        or args.prompts
        or args.untested
        or args.supersedes
        or args.overrides
    ):
        raise UsageError(
            "Give at least one query with -q: what would a future reader ask to find this? "
            "Or pass --untested."
        )
    store = _options.store(args)
    options = {
        "force": args.force,
        "untested": args.untested,
        "complete": args.file is None,
        "propose": args.propose,
        "judge": _judge.judge_from(args, _options.workspace(args)),
    }
    given = _input.read_json(args.file) if args.file else {}
    if isinstance(given, list):
        items = [_fields.with_flags(item, flags) for item in given]
        result: EditResult | AddManyResult = store.add_candidates(items, **options)
    else:
        with _input.prefix_errors(args.file):
            result = store.add_candidate(_fields.with_flags(given, flags), **options)
    result.warnings += dropped_check_warnings(_options.workspace(args))
    return result


def view(result: EditResult | AddManyResult, screen: Screen) -> None:
    if isinstance(result, EditResult):
        view_edit(result, screen)
        return
    for place, item in enumerate(result.results, 1):
        if "error" in item:
            name = str(item.get("id") or f"item {place}")
            screen.paragraph((f"{item['status']} ", "red"), (name, "bold"), f": {item['message']}")
    proposed = f", proposed {result.proposed:,}" if result.proposed else ""
    screen.show_write(result, f"Added {result.added:,}{proposed}, refused {result.refused:,}.")
