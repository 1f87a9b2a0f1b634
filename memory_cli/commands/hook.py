"""Answer a hook. `setup` wires this in.

With no argument it serves an agent client, which sends the event on standard input. `pre-commit`
is for git: it runs `validate --staged` and `test --staged` in one process.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands._output import Raw
from memory_cli.hooks.clients import CLIENTS
from memory_cli.hooks.serve import HookOptions, serve

if TYPE_CHECKING:
    from memory_cli.checks.pre_commit import CommitCheck

EXAMPLE = "memory-cli hook pre-commit"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", choices=["pre-commit"], help="the git hook to serve")
    parser.add_argument("--client", choices=list(CLIENTS), help="default: told from the event")
    parser.add_argument(
        "--guard", action="store_true", help="hold a command back once if a memory lists it"
    )
    parser.add_argument("--learn", action="store_true", help="learn from sessions unasked")


def run(args: Namespace) -> Raw:
    if args.name:
        return _pre_commit(args)
    options = HookOptions()
    options.store, options.client, options.guard = args.store, args.client, args.guard
    options.learn = args.learn
    return Raw(serve(options))


def _pre_commit(args: Namespace) -> Raw:
    from memory_cli.checks.pre_commit import check_commit

    # Git captures this, but it is a person who reads it.
    args.output.is_text = True
    check = check_commit(args.store)
    if check.problems or check.failures or check.warnings:
        _tell(check)
    if check.ok and check.false_lines:
        from memory_cli.commands._audit_view import tell_of_commit

        tell_of_commit(check.false_lines)
    return Raw(exit_code=int(not check.ok))


def _tell(check: CommitCheck) -> None:
    from memory_cli.commands._screen import Screen
    from memory_cli.commands.test import show_failures
    from memory_cli.commands.validate import show_problems

    screen = Screen(sys.stderr)
    show_problems(check.problems, screen)
    show_failures(check.failures, screen)
    screen.warnings(check.warnings)
    if not check.ok:
        screen.paragraph(
            ("memory-cli stopped this commit. ", "bold red"),
            "Mend the above and stage it, or skip the check with `git commit --no-verify`.",
        )
