"""Flags that several commands share, and the values that they stand for."""

from __future__ import annotations

from argparse import ArgumentParser, ArgumentTypeError, Namespace, _ActionsContainer
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from memory_cli.results import UsageError
from memory_cli.store import fields, reading
from memory_cli.store.entry import start_of
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace, find_root, is_store, personal_root

if TYPE_CHECKING:
    from memory_cli.api.door_store import DoorStore
    from memory_cli.store.change import WriteOptions

T = TypeVar("T")


def flag_type(reader: fields.Reader) -> Callable[[str], Any]:
    """A field's reader as the `type` of a flag."""

    def convert(text: str) -> Any:
        try:
            return reader(text)
        except fields.WrongValue as wanted:
            raise ArgumentTypeError(f"must be {wanted}, not '{text}'") from None

    return convert


count = flag_type(fields.whole_number(0))
positive = flag_type(fields.whole_number(1))
date = flag_type(fields.moment)


def workspace(args: Namespace) -> Workspace:
    """The store that the flags name. The personal one is made on first use."""
    if "workspace" not in args:
        if args.user and args.store:
            raise UsageError("Give --user or --store, not both.")
        now = fixed_now(args)
        root = _personal_store(args) if args.user else find_root(args.store)
        args.workspace = Workspace(root, now=now, progress=args.output.progress)
    opened: Workspace = args.workspace
    return opened


def fixed_now(args: Namespace) -> datetime | None:
    try:
        return start_of(date(args.now), None) if args.now else None
    except ArgumentTypeError as fault:
        raise UsageError(f"--now {fault}.") from None


def store(args: Namespace) -> DoorStore:
    """The `Store` that the flags name, with --staged and the flags for writing applied."""
    from memory_cli.api.door_store import DoorStore

    write = write_options(args) if "commit" in args else None
    return DoorStore(workspace(args), staged=getattr(args, "staged", False), write=write)


def _personal_store(args: Namespace) -> Path:
    root = personal_root()
    if not is_store(root) and not getattr(args, "dry_run", False):
        from memory_cli.api.door_store import DoorStore
        from memory_cli.store.change import WriteOptions

        DoorStore.create(root, WriteOptions(), own_repository=True)
    return root


def read(args: Namespace, work: Callable[[Snapshot], T]) -> T:
    """`work` on the snapshot that the flags name."""
    at, staged = getattr(args, "at", None), getattr(args, "staged", False)
    return reading.read(workspace(args), work, at=at, staged=staged)


def add_at(parser: _ActionsContainer) -> None:
    parser.add_argument("--at", metavar="REV", help="as of a commit; the work tree is not touched")


def add_at_or_staged(parser: ArgumentParser) -> None:
    state = parser.add_mutually_exclusive_group()
    add_at(state)
    state.add_argument(
        "--staged",
        action="store_true",
        help="judge what is about to be committed, and only on what is new since HEAD",
    )


def add_no_record(parser: ArgumentParser) -> None:
    parser.add_argument("--no-record", action="store_true", help="do not log this as a use")


def add_selector(parser: ArgumentParser) -> None:
    parser.add_argument("id", nargs="?", metavar="ID")
    parser.add_argument("--match", metavar="TEXT", help="pick the entry by its text, not its id")


def add_write_options(parser: ArgumentParser, *allow: str, checkpoint: bool = False) -> None:
    """`allow` names the checks that this command makes and that a user may override."""
    group = parser.add_argument_group("writing")
    group.add_argument("--dry-run", action="store_true", help="check it all, and write nothing")
    group.add_argument("--commit", action="store_true", help="commit the files that this touches")
    if allow:
        group.add_argument("--allow", action="append", choices=allow, help="override one check")
    if checkpoint:
        group.add_argument(
            "--no-checkpoint", action="store_true", help="go on without saving a way back"
        )


def write_options(args: Namespace) -> WriteOptions:
    from memory_cli.store.change import WriteOptions

    return WriteOptions(
        dry_run=args.dry_run,
        commit=args.commit,
        allow=frozenset(getattr(args, "allow", None) or ()),
        no_checkpoint=getattr(args, "no_checkpoint", False),
    )
