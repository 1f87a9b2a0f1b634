"""Turn what you already have into memories. Importing again follows what has changed.

It reads AGENTS.md, CLAUDE.md, MEMORY.md with its topic files, the rules of Cursor, Copilot and
others, SKILL.md, JSON or JSON Lines of memories, and transcripts. A folder is searched for these.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _input, _options
from memory_cli.importing.files import import_files
from memory_cli.importing.memories import ImportResult
from memory_cli.importing.sources import SourceFile, find_sources
from memory_cli.importing.sync import ImportOutcome
from memory_cli.results import plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli import AGENTS.md .cursor/rules --dry-run"
_STYLES = {"added": "green", "refused": "bold red"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("paths", nargs="+", metavar="PATH", help="a file, a folder, or - for stdin")
    _options.add_write_options(parser, "unfindable", "regression", "secret")


def run(args: Namespace) -> ImportResult:
    workspace = _options.workspace(args)
    files = find_sources(path for path in args.paths if path != "-")
    if "-" in args.paths:
        files.append(SourceFile(None, _input.read_bytes("-")))
    return import_files(workspace, files, _options.write_options(args))


def view(result: ImportResult, screen: Screen) -> None:
    for outcome in result.results:
        view_outcome(outcome, screen)
    for kept in result.transcripts:
        masked = f", secrets masked in {kept.masked:,}" if kept.masked else ""
        screen.line(
            ("added  ", "green"),
            f" {plural(kept.added, 'turn')}{masked}",
            (f" {kept.source}", "dim"),
        )
    if result.omitted:
        screen.line((f"and {result.omitted:,} more", "dim"))
    screen.show_write(result, f"Imported {summary_of(result)}.")
    if result.note:
        screen.paragraph((result.note, "yellow"))
    if result.added > sum(kept.added for kept in result.transcripts) and not result.dry_run:
        screen.paragraph(("`memory-cli maintain --draft-tests` gives them tests.", "dim"))


def view_outcome(outcome: ImportOutcome, screen: Screen) -> None:
    place = f" {outcome.source}:{outcome.place}" if outcome.place else f" {outcome.source}"
    screen.line(
        (f"{outcome.action:<7}", _STYLES.get(outcome.action, "yellow")),
        f" {outcome.id}" if outcome.id else "",
        (place, "dim"),
        f": {outcome.message}" if outcome.message else "",
    )


def summary_of(result: ImportResult) -> str:
    added = f"{plural(result.added, 'memory', 'memories')} from {plural(len(result.files), 'file')}"
    others = {
        "updated": result.updated,
        "retired": result.retired,
        "to review": result.to_review,
        "known already": result.skipped,
        "refused": result.refused,
    }
    return ", ".join([added, *(f"{count:,} {fate}" for fate, count in others.items() if count)])
