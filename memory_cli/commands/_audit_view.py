"""An audit for a terminal, a pull request's comment or annotations, and code scanning."""

import json
import sys
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import quote

from memory_cli import __version__
from memory_cli.audit.audit import AuditResult, Finding
from memory_cli.commands._diff_view import _code
from memory_cli.commands._screen import Part, Screen, printable
from memory_cli.results import Json, clip, plural

_RULES = {
    "gone": "A line names something that the repository no longer has.",
    "renamed": "A line names something by a name that it no longer has.",
    "unknown": "A line names something that was not found in the repository or its history.",
}
# GitHub refuses a comment of over 65,536 characters.
_MOST_ROWS = 150


def view(result: AuditResult, screen: Screen) -> None:
    show_findings(result.findings, screen)
    for finding in result.fixed:
        screen.line(
            (f"{finding.path}:{finding.line}", "bold"),
            ("  fixed  ", "green"),
            f"{finding.reference} → {finding.suggestion}",
        )
    if result.unknown:
        screen.line()
        screen.line(("Not in the repository, and not found in its history:", "bold"))
        for first, others in _group_by_name(result.unknown):
            screen.line((f"  {first.path}:{first.line}  ", "dim"), first.reference, _also(others))
    if result.findings or result.fixed or result.unknown:
        screen.line()
    screen.paragraph(
        (_verdict(result), "green" if result.ok else "bold red"), (f" {_scope(result)}", "dim")
    )
    _offer_fix(result.findings, screen)


def tell_of_commit(findings: list[Finding]) -> None:
    screen = Screen(sys.stderr)
    lines = plural(_line_count(findings), "line")
    screen.paragraph((f"This commit makes {lines} of instructions false:", "yellow"))
    show_findings(findings, screen)
    _offer_fix(findings, screen)


def _offer_fix(findings: list[Finding], screen: Screen) -> None:
    if renames := sum(finding.code == "renamed" for finding in findings):
        screen.paragraph(f"`memory-cli audit --fix` applies {plural(renames, 'rename')}.")


def _line_count(findings: list[Finding]) -> int:
    return len({(finding.path, finding.line) for finding in findings})


def show_findings(findings: Iterable[Finding], screen: Screen) -> None:
    """`path:line` comes first, which editors and terminals turn into a link."""
    for finding, others in _group_by_name(findings):
        fate: list[Part] = [" is gone"]
        if finding.suggestion:
            fate = [" is now ", (finding.suggestion, "green")]
        place = (f"{finding.path}:{finding.line}", "bold")
        screen.line(place, "  ", (finding.reference, "red"), *fate, _also(others))
        if finding.commit:
            since = f"    since {finding.date}, {finding.commit[:8]} "
            subject = clip(finding.subject or "", max(screen.width - len(since), 20))
            screen.line((since, "dim"), (subject, "dim"))


def _group_by_name(findings: Iterable[Finding]) -> list[tuple[Finding, list[int]]]:
    """A file's first line with each name, and its other lines with it."""
    groups = defaultdict(list)
    for finding in findings:
        groups[finding.path, finding.reference].append(finding)
    return [(first, [other.line for other in others]) for first, *others in groups.values()]


def _also(lines: list[int]) -> Part:
    listed = ", ".join(map(str, lines))
    return (f" (also on line{'s' * (len(lines) > 1)} {listed})" if lines else "", "dim")


def _verdict(result: AuditResult) -> str:
    if not result.files:
        return "No instruction files, such as AGENTS.md or CLAUDE.md."
    fixed = f"Applied {plural(len(result.fixed), 'rename')}. " if result.fixed else ""
    lines = _line_count(result.findings)
    if not lines:
        return f"{fixed}No stale lines."
    return f"{fixed}{plural(lines, 'line is', 'lines are')} no longer true."


def _scope(result: AuditResult) -> str:
    if not result.files:
        return "To audit other Markdown, name it: `memory-cli audit README.md docs`."
    excused = f", and excused {result.excused:,}" if result.excused else ""
    references = plural(result.references, "reference")
    return f"Checked {references} in {plural(result.files, 'file')}{excused}."


def markdown(result: AuditResult) -> str:
    lines = ["## Instruction audit", "", f"{_verdict(result)} {_scope(result)}"]
    findings = result.findings + result.unknown
    if findings:
        lines += ["", "| line | names | now | since |", "|---|---|---|---|"]
        lines += map(_row, findings[:_MOST_ROWS])
    if len(findings) > _MOST_ROWS:
        lines += ["", f"And {len(findings) - _MOST_ROWS:,} more, which `memory-cli audit` lists."]
    for warning in result.warnings:
        lines += ["", f"Warning: {_code(f'{warning.path} {warning.message}')}"]
    return "\n".join(lines) + "\n"


def _row(finding: Finding) -> str:
    since = "" if finding.code == "unknown" else "not committed"
    if finding.commit:
        since = f"{finding.commit[:8]}, {finding.date}: {_code(clip(finding.subject or '', 72))}"
    now = _code(finding.suggestion) if finding.suggestion else finding.code
    cells = (_code(f"{finding.path}:{finding.line}"), _code(finding.reference), now, since)
    return "| " + " | ".join(cell.replace("|", "\\|") for cell in cells) + " |"


def github(result: AuditResult) -> str:
    """Workflow commands, which GitHub shows on the lines of a pull request."""
    lines = [
        f"::{'notice' if finding.code == 'unknown' else 'error'} file={_property(finding.path)},"
        f"line={finding.line},title=memory-cli audit::{_escape(finding.message)}"
        for finding in result.findings + result.unknown
    ]
    lines += [f"::warning::{_escape(f'{w.path} {w.message}'.strip())}" for w in result.warnings]
    return "\n".join([*lines, f"{_verdict(result)} {_scope(result)}"]) + "\n"


def _escape(text: str) -> str:
    return printable(text).replace("%", "%25").replace("\n", "%0A")


def _property(text: str) -> str:
    return _escape(text).replace(":", "%3A").replace(",", "%2C")


def sarif(result: AuditResult) -> str:
    rules = [{"id": code, "shortDescription": {"text": text}} for code, text in _RULES.items()]
    notices = [{"message": {"text": f"{w.path} {w.message}".strip()}} for w in result.warnings]
    run = {
        "tool": {"driver": {"name": "memory-cli", "version": __version__, "rules": rules}},
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [_sarif_result(finding) for finding in result.findings + result.unknown],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _sarif_result(finding: Finding) -> Json:
    place = {
        "artifactLocation": {
            "uri": quote(finding.path, errors="replace"),
            "uriBaseId": "%SRCROOT%",
        },
        "region": {"startLine": finding.line},
    }
    return {
        "ruleId": finding.code,
        "level": "note" if finding.code == "unknown" else "error",
        # In SARIF, brackets make a link.
        "message": {"text": finding.message.replace("[", "\\[").replace("]", "\\]")},
        "locations": [{"physicalLocation": place}],
    }


FORMATS = {"markdown": markdown, "github": github, "sarif": sarif}
