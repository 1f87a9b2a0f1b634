"""`--all-stores`: run a check on each store of the repository, alone."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from memory_cli.commands import _options
from memory_cli.results import Json, Notice, Refused, UsageError, plural
from memory_cli.store.layers import repository_stores
from memory_cli.store.secrets import mask
from memory_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen


@dataclass
class AllStores:
    ok: bool
    # By the store's folder: what the command gives for it alone, or its refusal.
    stores: dict[str, Any]
    warnings: list[Notice] = field(default_factory=list)


def add_flag(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--all-stores", action="store_true", help="every store of the repository, each alone"
    )


def run_each(args: Namespace, run: Callable[[Namespace], Any], barred: Json) -> AllStores:
    """`barred` are the arguments, by name, that make sense for one store only."""
    for name in filter(barred.get, barred):
        raise UsageError(f"--all-stores takes no {name}.")
    result = AllStores(True, {})
    for store in _stores(args):
        try:
            own = run(Namespace(**vars(args) | {"workspace": store, "all_stores": False}))
            result.warnings += own.warnings
        except UsageError:
            raise
        except Refused as refusal:
            own = mask(refusal.to_json())
        result.stores[store.prefix] = own
        result.ok = result.ok and getattr(own, "ok", False)
    return result


def _stores(args: Namespace) -> list[Workspace]:
    """The top of a monorepo need not have a store of its own."""
    try:
        start = _options.workspace(args)
    except Refused as refusal:
        start = Workspace(Path.cwd(), now=_options.fixed_now(args))
        if args.store or refusal.code != "memory_project_not_found" or not repository_stores(start):
            raise
    return repository_stores(start)


def view_each(result: AllStores, screen: Screen, view: Callable[[Any, Screen], None]) -> None:
    for name, own in result.stores.items():
        screen.line((name, "bold underline"))
        if isinstance(own, dict):
            screen.paragraph(("error: ", "bold red"), own["message"])
        else:
            view(own, screen)
        screen.line()
    failed = sum(not getattr(own, "ok", False) for own in result.stores.values())
    verdict = f"{plural(len(result.stores), 'store')}, {failed or 'none'} failed"
    screen.line((verdict, "green" if result.ok else "bold red"))
