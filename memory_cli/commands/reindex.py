"""Rebuild the index from nothing. No edit ever needs this: every command sees the files."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.api import ReindexResult
from memory_cli.commands import _options
from memory_cli.results import plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli reindex"


def configure(parser: ArgumentParser) -> None:
    """It has no flags of its own."""


def run(args: Namespace) -> ReindexResult:
    return _options.store(args).reindex()


def view(result: ReindexResult, screen: Screen) -> None:
    entries, cases = (
        plural(result.entries, "entry", "entries"),
        plural(result.test_cases, "test case"),
    )
    screen.line(f"Indexed {entries} and {cases} in {result.elapsed_ms:,.0f} ms.")
