"""Find the lines of AGENTS.md and its like that name what the repository had and no longer has.

It checks files, folders, links, identifiers, environment variables, and the targets of make, just,
npm and others, in the instruction files and the store. It needs no store, and exits 1 on a finding.
`<!-- audit-ignore -->` on a line, or above it, excuses the line.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from memory_cli.audit.audit import AuditResult, audit
from memory_cli.commands import _options
from memory_cli.commands._output import Raw
from memory_cli.results import Refused
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli audit --since origin/main"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="audit these files, or the Markdown in a folder"
    )
    parser.add_argument("--since", metavar="REV", help="only what broke since this commit")
    parser.add_argument("--fix", action="store_true", help="apply the renames")
    parser.add_argument("--all", action="store_true", help="also list names that were never there")
    parser.add_argument(
        "--format",
        choices=("json", "text", "sarif", "github", "markdown"),
        help="sarif is for code scanning, github for annotations, markdown for a pull request",
    )


def run(args: Namespace) -> AuditResult | Raw:
    def work(snapshot: Snapshot | None) -> AuditResult:
        folder = snapshot.workspace.root if args.store and snapshot else Path.cwd()
        return audit(
            folder, snapshot, args.paths, since=args.since, fix=args.fix, list_unknown=args.all
        )

    if args.format in ("json", "text"):
        args.output.is_text = args.format == "text"
    result = work(_options.read(args, lambda snapshot: snapshot) if _has_store(args) else None)
    if args.format in (None, "json", "text"):
        return result
    from memory_cli.commands._audit_view import FORMATS

    return Raw(FORMATS[args.format](result), int(not result.ok))


def _has_store(args: Namespace) -> bool:
    """A store above the repository, such as one in the home folder, is not this repository's."""
    try:
        workspace = _options.workspace(args)
    except Refused as refusal:
        if refusal.code != "memory_project_not_found" or args.store:
            raise
        return False
    return bool(args.store) or workspace.boundary == Workspace(Path.cwd()).boundary


def view(result: AuditResult, screen: Screen) -> None:
    from memory_cli.commands import _audit_view

    _audit_view.view(result, screen)
