"""Copy Markdown pages into the store, byte for byte, from a folder or a manifest.

A manifest is [{"slug": ..., "content": ...}], and is read from standard input unless --dir or
--file is given. Stop with Ctrl-C at any time: the same command carries on.
"""

from __future__ import annotations

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from memory_cli.commands import _input, _options
from memory_cli.importing.ingest import IngestResult, ingest_folder, ingest_manifest
from memory_cli.results import Notice, UsageError, plural
from memory_cli.store import layout

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli ingest --dir ~/notes"


def configure(parser: ArgumentParser) -> None:
    source = parser.add_mutually_exclusive_group()
    source.add_argument("--dir", metavar="DIR", help="every .md file in it, dot folders aside")
    source.add_argument("--file", metavar="F", help="a manifest; - is standard input")
    parser.add_argument("--overwrite", action="store_true", help="replace pages that exist")
    _options.add_write_options(parser, "secret", checkpoint=True)


def run(args: Namespace) -> IngestResult:
    workspace, write = _options.workspace(args), _options.write_options(args)
    if args.dir is not None:
        folder = Path(args.dir).expanduser()
        return ingest_folder(workspace, folder, write, overwrite=args.overwrite)
    if args.file is None and (sys.stdin is None or sys.stdin.isatty()):
        raise UsageError("Give --dir or --file, or pipe a manifest in.")
    manifest = _input.read_json(args.file or "-")
    return ingest_manifest(workspace, manifest, write, overwrite=args.overwrite)


def failed(result: IngestResult, _: Namespace) -> bool:
    return result.invalid > 0


def view(result: IngestResult, screen: Screen) -> None:
    notices = [notice for page in result.results for notice in page.warnings]
    if len(long := [notice for notice in notices if notice.code == "oversized_page"]) > 1:
        message = (
            f"{len(long):,} pages are longer than pages.max_chars. `memory-cli validate` lists "
            f"them. Split them into linked pages, or raise that in {layout.CONFIG}."
        )
        notices = [notice for notice in notices if notice.code != "oversized_page"]
        notices.append(Notice("oversized_page", "", message))
    screen.warnings(notices)
    for page in result.results:
        if page.error:
            screen.paragraph(("invalid: ", "red"), (page.slug, "bold"), f": {page.message}")
    counts = f"{plural(result.written, 'page')} written, {result.skipped:,} skipped"
    screen.show_write(result, f"{counts}, {result.invalid:,} invalid.")
    if result.skipped:
        screen.line(("Skipped pages exist already. --overwrite replaces them.", "dim"))
