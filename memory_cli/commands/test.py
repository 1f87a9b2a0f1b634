"""Run the tests of search and delivery, and explain each failure.

The run fails on a failure at or above priority_thresholds.blocking_failure, and on a file that
cannot be read.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from memory_cli.api import Failure, SuiteResult
from memory_cli.commands import _all_stores, _options
from memory_cli.commands._all_stores import AllStores
from memory_cli.results import UsageError, plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli test --junit report.xml"
_STYLES = {"blocking": ("FAIL", "bold red"), "warning": ("WARN", "yellow"), "note": ("note", "dim")}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="only the tests of these entries")
    parser.add_argument("--strict", action="store_true", help="fail on any failure or warning")
    parser.add_argument("--junit", metavar="FILE", help="also write JUnit XML")
    _options.add_at_or_staged(parser)
    _all_stores.add_flag(parser)


def run(args: Namespace) -> SuiteResult | AllStores:
    if args.all_stores:
        return _all_stores.run_each(args, run, {"ids": args.ids, "--junit": args.junit})
    if args.junit == "-":
        raise UsageError("--junit takes a file's name: standard output has the result.")
    store = _options.store(args)
    if not args.junit:
        return store.test(args.ids, strict=args.strict, at=args.at)
    result, report = store.test_with_junit(args.ids, strict=args.strict, at=args.at)
    Path(args.junit).parent.mkdir(parents=True, exist_ok=True)
    Path(args.junit).write_bytes(report)
    return result


def view(result: SuiteResult | AllStores, screen: Screen) -> None:
    if isinstance(result, AllStores):
        _all_stores.view_each(result, screen, view)
        return
    show_failures(result.failures, screen)
    counts = [f"{result.total - result.failed - result.failed_at_head:,} passed"]
    if result.failed_at_head:
        counts.append(f"{result.failed_at_head:,} failing since before this commit")
    if result.failed:
        counts.append(f"{result.failed:,} failed ({result.blocking_failed:,} blocking)")
    if result.unreadable:
        counts.append(f"{plural(result.unreadable, 'file')} unreadable")
    verdict = (", ".join(counts), "green" if result.ok else "bold red")
    screen.line(verdict, (f" in {result.elapsed_ms:,.0f} ms", "dim"))
    if result.untested:
        subject = plural(result.untested, "memory has", "memories have")
        screen.paragraph((f"{subject} no test: `memory-cli list --untested` shows which.", "dim"))


def show_failures(failures: Iterable[Failure], screen: Screen) -> None:
    for failure in failures:
        name = (f" {failure.memory_id}", "bold")
        screen.paragraph(_STYLES[failure.severity], name, (f"  {failure.probe.label}", ""))
        screen.paragraph(failure.message, indent=5)
