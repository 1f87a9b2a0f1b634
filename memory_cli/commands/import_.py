"""Turn what you already have into memories. Importing again adds only what is new.

It reads AGENTS.md, CLAUDE.md, MEMORY.md with its topic files, Cursor rules, Copilot instructions,
SKILL.md, JSON or JSON Lines of memories, and transcripts. A folder is searched for these.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _input, _options
from memory_cli.importing.files import import_files
from memory_cli.importing.memories import ImportResult
from memory_cli.importing.sources import SourceFile, find_sources
from memory_cli.results import plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli import AGENTS.md .cursor/rules --dry-run"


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
        place = (f" {outcome.source}:{outcome.place}", "dim")
        if outcome.action == "added":
            screen.line(("added  ", "green"), f" {outcome.id}", place)
        else:
            screen.paragraph(("refused", "bold red"), place, f": {outcome.message}")
    for kept in result.transcripts:
        masked = f", secrets masked in {kept.masked:,}" if kept.masked else ""
        screen.line(
            ("added  ", "green"),
            f" {plural(kept.added, 'turn')}{masked}",
            (f" {kept.source}", "dim"),
        )
    if result.omitted:
        screen.line((f"and {result.omitted:,} more", "dim"))
    counts = [f"Imported {plural(result.added, 'memory', 'memories')}"]
    counts[0] += f" from {plural(len(result.files), 'file')}"
    counts += [f"{result.skipped:,} known already"] if result.skipped else []
    counts += [f"{result.refused:,} refused"] if result.refused else []
    screen.written(result, f"{', '.join(counts)}.")
    if result.note:
        screen.paragraph((result.note, "yellow"))
    if result.added > sum(kept.added for kept in result.transcripts) and not result.dry_run:
        screen.paragraph(("`memory-cli list --untested` shows which still need a test.", "dim"))
