"""Make a store, and a git repository around it if there is none. Safe to repeat.

The store is the current folder if that is empty, and .memory/ otherwise.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from memory_cli.api import InitResult
from memory_cli.api.door_store import DoorStore
from memory_cli.commands import _options
from memory_cli.results import plural
from memory_cli.store.workspace import personal_root

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli init"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--path", metavar="DIR", help="make it exactly here")
    parser.add_argument("--no-git", action="store_true", help="do not run `git init`")
    parser.add_argument(
        "--upgrade", action="store_true", help="move a reference store to the current format"
    )
    parser.add_argument(
        "--pages", metavar="DIR", help="use this vault or docs folder as the pages, where it is"
    )
    parser.add_argument(
        "--semantic",
        action="store_true",
        help="download the local model, and search by meaning too",
    )
    _options.add_write_options(parser)


def run(args: Namespace) -> InitResult:
    named = args.path or (personal_root() if args.user else args.store)
    named = named or os.environ.get("MEMORY_CLI_STORE")
    root = Path(named).expanduser().resolve() if named else None
    return DoorStore.create(
        root,
        _options.write_options(args),
        git=not args.no_git,
        upgrade=args.upgrade,
        own_repository=bool(args.user),
        pages=None if args.pages is None else Path(args.pages).expanduser(),
        semantic=args.semantic,
    )


def view(result: InitResult, screen: Screen) -> None:
    opening = "Made a store in " if result.created else "There is a store in "
    screen.show_write(result, "Upgraded the store in " if result.upgraded else opening, result.root)
    if result.git_initialized and not result.dry_run:
        screen.line("Started a git repository for it.")
    if result.pages_dir:
        pages = "the pages" if result.page_count is None else plural(result.page_count, "page")
        screen.line(f"It reads {pages} in {result.pages_dir}.")
    if result.above:
        screen.paragraph(
            f"It adds to {' and '.join(result.above)}, above it: agents here get the entries of "
            "each, and what is added here goes into this one. To replace an entry from above in "
            "this folder only, add yours with --overrides ID."
        )
    if result.semantic:
        screen.line("Search by meaning is on.")
    for change, failures in result.tests.items():
        for failure in failures:
            screen.paragraph(f"{change}: ", (failure.memory_id, "bold"), f" {failure.probe.label}")
            if change == "broken":
                screen.paragraph(failure.message, indent=2)
    if result.upgraded and not any(result.tests.values()):
        screen.line("No test changes its verdict.")
    screen.line(("Next:", "dim"))
    for command in result.next:
        screen.line(f"  {command}")
