"""Save the whole store, uncommitted files included, and go back to it.

A checkpoint is a commit under a git ref of its own. HEAD and the staging area do not move, and
`git push` does not send it. Commands that delete or overwrite an entry save one first; the last 50
of those are kept.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.authoring import checkpoints
from memory_cli.authoring.checkpoints import CheckpointList, CheckpointResult, RestoreResult
from memory_cli.commands import _options
from memory_cli.commands._actions import add_actions
from memory_cli.results import plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli checkpoint create before-import"
_ACTIONS = {
    "create": ("save the store as it is now", "before-import"),
    "list": ("list the checkpoints, newest first (the default)", ""),
    "restore": ("go back to one, after saving what it replaces", "before-import"),
    "delete": ("forget one", "before-import"),
}
Result = CheckpointList | CheckpointResult | RestoreResult


def configure(parser: ArgumentParser) -> None:
    actions = add_actions(parser, _ACTIONS)
    create, restore, delete = actions["create"], actions["restore"], actions["delete"]
    for action in (create, restore, delete):
        action.add_argument("name", metavar="NAME")
    for action in (create, delete):
        action.add_argument("--dry-run", action="store_true", help="check it, and write nothing")
        action.add_argument("--commit", action="store_true", help="no effect: no file changes")
    create.add_argument("--reason", default="", metavar="TEXT", help="a note for the list")
    _options.add_write_options(restore, checkpoint=True)


def run(args: Namespace) -> Result:
    workspace = _options.workspace(args)
    if args.action in (None, "list"):
        return checkpoints.list_all(workspace)
    if args.action == "create":
        return checkpoints.create(workspace, args.name, args.reason, dry_run=args.dry_run)
    if args.action == "delete":
        return checkpoints.delete(workspace, args.name, dry_run=args.dry_run)
    return checkpoints.restore(workspace, args.name, _options.write_options(args))


def view(result: Result, screen: Screen) -> None:
    if isinstance(result, CheckpointList):
        _view_list(result, screen)
        return
    done = (f"{result.status.capitalize()} ", "green"), "the checkpoint ", (result.name, "bold")
    if isinstance(result, CheckpointResult):
        screen.line(*done, (" (dry run: nothing was written)", "yellow") if result.dry_run else "")
        return
    screen.show_write(
        result, *done, "" if result.written or result.removed else ": nothing differed"
    )
    for label, paths in (("written", result.written), ("removed", result.removed)):
        for path in paths:
            screen.line((f"  {label} ", "dim"), path)
    if result.omitted:
        screen.line((f"  and {plural(result.omitted, 'more file')}", "dim"))


def _view_list(result: CheckpointList, screen: Screen) -> None:
    if not result.checkpoints:
        screen.line("There is no checkpoint. `memory-cli checkpoint create NAME` saves one.")
        return
    rows = [
        ((saved.name, "bold"), saved.created[:16].replace("T", " "), saved.commit[:8], saved.reason)
        for saved in result.checkpoints
    ]
    screen.table(["name", "saved (UTC)", "commit", "reason"], rows)
