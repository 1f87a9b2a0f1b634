"""List the versions of an entry, newest first, across renames. It may have been deleted.

`restore ID --at COMMIT` brings one back, and `show ID --at COMMIT` prints it.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.browse.history import VERSIONS_SHOWN, HistoryResult, PastVersion, entry_history
from memory_cli.commands import _options
from memory_cli.results import plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli history deploy-day"


def configure(parser: ArgumentParser) -> None:
    _options.add_selector(parser)
    parser.add_argument(
        "--limit",
        type=_options.count,
        default=VERSIONS_SHOWN,
        metavar="N",
        help="at most this many versions; 0 for all (default: %(default)s)",
    )
    _options.add_at(parser)


def run(args: Namespace) -> HistoryResult:
    limit = args.limit or None
    return _options.read(args, lambda snapshot: entry_history(snapshot, args.id, args.match, limit))


def view(result: HistoryResult, screen: Screen) -> None:
    screen.line(
        (result.id, "bold cyan"), ("  no longer in the store", "red") if result.deleted else ""
    )
    if result.uncommitted:
        edits = ", ".join(result.uncommitted_fields)
        screen.line(("not committed", "yellow"), f"  changed {edits}" if edits else "")
    for version in result.versions:
        screen.paragraph(
            (version.commit[:8], "yellow"),
            f"  {version.date[:10]}  {version.author}  ",
            (_what_happened(version), "bold"),
            (f"  {version.subject}", "dim"),
        )
        if version.content:
            screen.paragraph(version.content, indent=10)
    if result.omitted:
        screen.line((f"{plural(result.omitted, 'older version')} left out: use --limit 0.", "dim"))
    last = next((version for version in result.versions if version.action != "deleted"), None)
    if result.renamed_to:
        screen.line(("It was renamed to ", "dim"), (result.renamed_to, "bold"))
    elif result.deleted and last:
        screen.line(("Bring it back with: ", "dim"), _restore_command(result.id, last.commit))


def _what_happened(version: PastVersion) -> str:
    if version.action in ("added", "deleted"):
        return version.action
    parts = [f"renamed from {version.renamed_from}"] if version.renamed_from else []
    parts += [f"changed {', '.join(version.fields)}"] if version.fields else []
    return "; ".join(parts) or "changed"


def _restore_command(entry_id: str, commit: str) -> str:
    from shlex import join

    return join(["memory-cli", "restore", entry_id, "--at", commit[:8]])
