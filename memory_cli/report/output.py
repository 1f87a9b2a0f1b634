"""Save the report, and show it in a browser."""

import os
import subprocess
import sys
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from memory_cli.report.data import ReportData
from memory_cli.report.page import render
from memory_cli.results import Notice, Refused

DEFAULT_FILE = "memory-report.html"
_GENERATOR = b'<meta name="generator" content="memory-cli">'
_OPEN = "import sys, webbrowser; sys.exit(not webbrowser.open(sys.argv[1]))"
_OPEN_SECONDS = 5


@dataclass
class ReportResult:
    status: str
    path: str
    bytes: int
    health: str
    entries: int
    # Queries and prompts. None if the tests were not run.
    failed: int | None
    untested: int
    problems: int
    stale: int
    pending_reviews: int
    audit_findings: int
    opened: bool = False
    warnings: list[Notice] = field(default_factory=list)


def check_destination(out: Path) -> None:
    """Refuse before the work is done, and rather than overwrite a file by mistake."""
    if out.is_dir():
        message = f"{out} is a folder. Name a file, such as {out / DEFAULT_FILE}."
        raise Refused("write_failed", message, path=str(out))
    if not out.exists():
        return
    if not out.is_file():
        message = f"{out} is not a regular file. `--out -` prints the report."
        raise Refused("write_failed", message, path=str(out))
    if out.suffix.lower() not in (".html", ".htm"):
        with out.open("rb") as file:
            start = file.read(1000)
        if start and _GENERATOR not in start:
            message = f"{out} exists and is not a report. Remove it, or name another file."
            raise Refused("exists", message, path=str(out))


def save(report: ReportData, out: Path, *, show: bool = False) -> ReportResult:
    data = render(report).encode(errors="replace")
    _write_atomically(out, data)
    result = ReportResult(
        status="written",
        path=str(out),
        bytes=len(data),
        health=report.health,
        entries=len(report.entries),
        failed=None if report.tests.skipped else len(report.tests.failures),
        untested=len(report.untested),
        problems=len(report.problems),
        stale=len(report.stale),
        pending_reviews=len(report.reviews),
        audit_findings=len(report.audit.findings),
        opened=show and _open_in_browser(out),
        warnings=[Notice("incomplete", "", caveat) for caveat in report.caveats],
    )
    if show and not result.opened:
        message = "No browser could be started. Open the file yourself, or set $BROWSER."
        result.warnings.append(Notice("no_browser", str(out), message))
    return result


def _write_atomically(out: Path, data: bytes) -> None:
    """Whole or not at all, and never through a link: a clone may bring one of that name."""
    draft = out.with_name(f".report-{os.urandom(6).hex()}.tmp")
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("xb") as file:
            file.write(data)
        draft.replace(out)
    except OSError as error:
        message = f"Cannot write {out}: {error.strerror}. Name another file with --out."
        raise Refused("write_failed", message, path=str(out)) from None
    finally:
        with suppress(OSError):
            draft.unlink()


def _open_in_browser(out: Path) -> bool:
    """From a process of its own, because browsers write to the output that holds our JSON."""
    opener = subprocess.Popen(
        [sys.executable, "-I", "-c", _OPEN, out.absolute().as_uri()],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
    try:
        return opener.wait(_OPEN_SECONDS) == 0
    except subprocess.TimeoutExpired:  # some openers last as long as the window
        return True
