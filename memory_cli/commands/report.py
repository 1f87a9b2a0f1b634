"""Write one HTML file that shows the state of the store, and needs no network and no server.

It exits 0 whatever it finds: `test` and `validate` are the checks.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from memory_cli.commands import _options
from memory_cli.commands._output import Raw
from memory_cli.report.data import gather_report_data
from memory_cli.report.output import DEFAULT_FILE, ReportResult, check_destination, save
from memory_cli.report.page import render
from memory_cli.results import UsageError, plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli report --open"
_HEALTH = {
    "empty": ("Empty", "dim"),
    "healthy": ("Healthy", "green"),
    "attention": ("Needs attention", "yellow"),
    "failing": ("Failing", "red"),
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out", default=DEFAULT_FILE, metavar="FILE", help=f"default: {DEFAULT_FILE}; - prints it"
    )
    parser.add_argument("--open", action="store_true", help="show it in your browser")
    parser.add_argument(
        "--no-tests", action="store_true", help="skip the tests and the sweep for conflicts"
    )
    _options.add_at(parser)


def run(args: Namespace) -> ReportResult | Raw:
    prints, out = args.out == "-", Path(os.path.expanduser(args.out))
    if prints and args.open:
        raise UsageError("--open needs a file, so it does not go with `--out -`.")
    if not prints:
        check_destination(out)
    found = _options.read(
        args, lambda snapshot: gather_report_data(snapshot, run_tests=not args.no_tests)
    )
    return Raw(render(found)) if prints else save(found, out, show=args.open)


def view(result: ReportResult, screen: Screen) -> None:
    screen.line("Wrote ", (result.path, "bold"), (f" ({result.bytes / 1000:,.0f} kB)", "dim"))
    counts = {
        plural(result.entries, "entry", "entries"): True,
        "tests not run": result.failed is None,
        plural(result.failed or 0, "failing test"): result.failed,
        f"{result.untested:,} untested": result.untested,
        f"{plural(result.problems, 'problem')} in files": result.problems,
        f"{result.stale:,} stale": result.stale,
        plural(result.audit_findings, "audit finding"): result.audit_findings,
        plural(result.pending_reviews, "pending review"): result.pending_reviews,
    }
    told = ", ".join(text for text, matters in counts.items() if matters)
    screen.paragraph(_HEALTH[result.health], f": {told}.")
