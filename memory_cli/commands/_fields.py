"""The flags for a memory's fields. `add` and `update` share them."""

from __future__ import annotations

from argparse import ArgumentParser, BooleanOptionalAction, Namespace

from memory_cli.commands import _options
from memory_cli.results import Json
from memory_cli.store.change import CHECKS
from memory_cli.store.entry import KINDS, TIERS

# flag: (field, metavar, help). These may be given several times.
_LISTS = {
    "--tag": ("tags", "TAG", "a label to filter by"),
    "--keyword": ("keywords", "WORD", "another word that a reader may search for"),
    "--alias": ("aliases", "NAME", "another name for it"),
    "--trigger": ("triggers", "PHRASE", "a query with this phrase brings it to the top"),
    "--command": ("commands", "PREFIX", "deliver it when the agent runs this, such as `git push`"),
    "--applies-to": ("applies_to", "GLOB", "where it holds, from the top of the repository"),
    "--cite": ("citations", "PATH[:LINES|::SYMBOL]", "the code that it describes"),
    "--supersedes": (
        "supersedes",
        "ID",
        "retire it; inherit its queries, priority, pin, scope, tags, citations",
    ),
    "--overrides": ("overrides", "ID", "replace that entry of a farther store, here only"),
    "--distinct-from": ("distinct_from", "ID", "both hold: do not call them a conflict again"),
    "--must-include": ("must_include", "PHRASE", "its test wants this in the content"),
    "--must-not-return": ("must_not_return", "ID", "its queries must not find that entry"),
    "--prompt": ("prompts", "TEXT", "its test wants the hook to deliver it for this prompt"),
    "--silent-on": ("silent_on", "TEXT", "and not for this one"),
}
_SINGLES = {
    "--priority": ("priority", "0-100", "100 hard constraint, 80 decision, 60 habit, 40 temporary"),
    "--tier": ("tier", "TIER", f"a priority by name: {', '.join(TIERS)}"),
    "--kind": ("kind", "KIND", ", ".join(KINDS)),
    "--subject": ("subject", "TEXT", "what it is about"),
    "--source": ("source", "TEXT", "where it came from"),
    "--occurred-at": ("occurred_at", "DATE", "when it happened"),
    "--expires": ("expires_at", "DATE", "the last day on which it holds"),
    "--max-rank": ("max_rank", "N", "the worst rank at which its test passes"),
}
_FIELDS = ("content", "queries", "pinned", *(row[0] for row in (_SINGLES | _LISTS).values()))


def add_field_flags(parser: ArgumentParser) -> None:
    parser.add_argument(
        *("-q", "--query"),
        dest="queries",
        action="extend",
        nargs="+",
        metavar="QUERY",
        help="what a future reader would ask; it becomes the test",
    )
    parser.add_argument("--file", metavar="F", help="the fields as JSON; - is standard input")
    group = parser.add_argument_group("fields (repeat a flag to give a list)")
    for flags, action in ((_SINGLES, "store"), (_LISTS, "append")):
        for flag, (field, metavar, text) in flags.items():
            group.add_argument(flag, dest=field, action=action, metavar=metavar, help=text)
    group.add_argument("--pinned", action=BooleanOptionalAction, help="a rule that always surfaces")


def add_override_flags(parser: ArgumentParser, *, checkpoint: bool = False) -> None:
    also = ", and replace the same id" if checkpoint else ""
    text = f"override every check but secrets{also}"
    parser.add_argument("--force", action="store_true", help=text)
    _options.add_write_options(parser, *CHECKS, checkpoint=checkpoint)


def given_fields(args: Namespace) -> Json:
    given = {name: getattr(args, name) for name in _FIELDS if getattr(args, name) is not None}
    if "tags" in given:
        given["tags"] = ",".join(given["tags"])
    return given | ({"pinned": None} if args.pinned is False else {})


def with_flags(document: object, flags: Json) -> object:
    """Flags win over --file. What is not a JSON object is left for the workflow to refuse."""
    return document | flags if isinstance(document, dict) else document
