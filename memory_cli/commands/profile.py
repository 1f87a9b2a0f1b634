"""Keep short facts about the user and the assistant, which are always in context.

Each is one line of profile/USER.md or profile/ASSISTANT.md, and each file has a cap. With --user
they hold in every project.
"""

from __future__ import annotations

import math
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _options
from memory_cli.commands._actions import add_actions
from memory_cli.context.profile.edit import (
    Profile,
    ProfileEdit,
    Profiles,
    add_line,
    remove_line,
    replace_line,
    show_profile,
)
from memory_cli.store import layout

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = 'memory-cli profile add "Prefers short answers, with the diff first."'
_ACTIONS = {
    "show": ("both lists, how full they are, and the store's counts (the default)", ""),
    "add": ("add a line", '"Prefers short answers."'),
    "replace": ("put a new line in the place of one", '"short answers" "Prefers long answers."'),
    "remove": ("remove a line", '"short answers"'),
}
_METER_WIDTH = 20


def configure(parser: ArgumentParser) -> None:
    actions = add_actions(parser, _ACTIONS)
    for name in ("replace", "remove"):
        actions[name].add_argument("match", metavar="OLD", help="words that only that line has")
    for name in ("add", "replace"):
        actions[name].add_argument("fact", metavar="TEXT", help="the whole new line")
    for name in ("add", "replace", "remove"):
        actions[name].add_argument(
            "--of", choices=list(layout.PROFILES), default="user", help="default: user"
        )
    for name in ("add", "replace"):
        _options.add_write_options(actions[name], "secret")
    _options.add_write_options(actions["remove"])
    actions["show"].add_argument(
        "--of", choices=list(layout.PROFILES), help="show gives both in any case"
    )


def run(args: Namespace) -> Profiles | ProfileEdit:
    if args.action in (None, "show"):
        return _options.read(args, show_profile)
    workspace, write = _options.workspace(args), _options.write_options(args)
    if args.action == "add":
        return add_line(workspace, args.of, args.fact, write)
    if args.action == "replace":
        return replace_line(workspace, args.of, args.match, args.fact, write)
    return remove_line(workspace, args.of, args.match, write)


def view(result: Profiles | ProfileEdit, screen: Screen) -> None:
    if isinstance(result, ProfileEdit):
        did = "It is there already" if result.status == "unchanged" else result.status.capitalize()
        screen.show_write(result, f"{did}. ", (result.path, "bold"), f"  {_meter(result)}")
        if result.previous:
            screen.paragraph(("was: ", "dim"), result.previous, indent=2)
        return
    for each in (result.user, result.assistant):
        screen.line((each.path, "bold"), f"  {_meter(each)}")
        for line in each.lines:
            screen.paragraph(f"- {line}", indent=2)
    screen.line((", ".join(f"{name}: {count:,}" for name, count in result.counts.items()), "dim"))


def _meter(each: Profile | ProfileEdit) -> str:
    full = min(_METER_WIDTH, math.ceil(each.chars * _METER_WIDTH / (each.max_chars or 1)))
    return f"[{'#' * full:-<{_METER_WIDTH}}] {each.chars:,} of {each.max_chars:,} characters"
