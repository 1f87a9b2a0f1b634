"""`setup` with no client: the offer of the model, and what it all came to."""

from __future__ import annotations

import os
import shlex
import sys
from argparse import Namespace
from pathlib import Path
from typing import TYPE_CHECKING

from memory_cli.api.door_store import DoorStore
from memory_cli.commands.import_ import summary_of, view_outcome
from memory_cli.results import Notice, Refused, plural
from memory_cli.setup.adoption import Adoption, adopt, store_to_adopt
from memory_cli.store.change import WriteOptions
from memory_cli.store.workspace import Workspace

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

_MOST_FINDINGS = 10


def run_adoption(args: Namespace) -> Adoption:
    root = store_to_adopt(args.store or os.environ.get("MEMORY_CLI_STORE"))
    write = WriteOptions(dry_run=args.rehearse)
    result = adopt(Workspace(root, progress=args.output.progress), write)
    can_ask = args.output.is_text and all(s and s.isatty() for s in (sys.stdin, sys.stdout))
    if can_ask and not (result.semantic or result.dry_run) and _wants_the_model():
        try:
            result.semantic = DoorStore.create(root, write, semantic=True).semantic
        except Refused as refusal:
            result.warnings.append(Notice(refusal.code, "", refusal.message))
    return result


def _wants_the_model() -> bool:
    try:
        answer = input("Search by meaning too? That downloads a small local model. [y/N] ")
    except EOFError:
        return False
    return answer.strip().lower() in ("y", "yes")


def view_adoption(result: Adoption, screen: Screen) -> None:
    if result.dry_run:
        screen.line(("Dry run: nothing was written.", "yellow"))
    for label, text in _steps(result).items():
        screen.line((f"{label:<10}", "bold"), text)
    for outcome in result.imported.results if result.imported else ():
        if outcome.action in ("refused", "review"):
            view_outcome(outcome, screen)
    _view_audit(result, screen)
    screen.line()
    if result.dry_run:
        screen.paragraph(f"To commit afterwards: {', '.join(result.to_commit) or 'nothing'}.")
        return
    screen.line(("Next:", "bold"))
    if result.to_commit:
        screen.line("  ", shlex.join(["git", "add", *result.to_commit]))
    if result.imported and result.imported.added:
        screen.line(
            "  memory-cli maintain --draft-tests --packet",
            ("  # ask your agent to answer it", "dim"),
        )
    for client in result.clients:
        if client.status == "installed" and client.next_step:
            screen.paragraph(client.next_step, indent=2)


def _steps(result: Adoption) -> dict[str, str]:
    store = Path(os.path.relpath(result.root)).as_posix()
    clients = ", ".join(client.client for client in result.clients)
    steps = {
        "Store": f"{store}/" + (", new" if result.created else ""),
        "Imported": summary_of(result.imported) if result.imported else "nothing",
        "Clients": clients or "none found. Name yours, as in `memory-cli setup claude`",
        "Git": "each commit is checked, and memories merge by field" if result.git else "",
        "Search": "by words and by meaning" if result.semantic else "",
    }
    return {label: text for label, text in steps.items() if text}


def _view_audit(result: Adoption, screen: Screen) -> None:
    from memory_cli.commands._audit_view import show_findings

    if result.audit is None or not result.audit.files:
        return
    findings = result.audit.findings
    lines = plural(len({(finding.path, finding.line) for finding in findings}), "false line")
    scope = (
        f"{plural(result.audit.references, 'reference')} in {plural(result.audit.files, 'file')}"
    )
    verdict = (lines, "bold red") if findings else ("no false line", "green")
    screen.line((f"{'Audit':<10}", "bold"), verdict, f", from {scope}")
    if findings:
        screen.line()
        show_findings(findings[:_MOST_FINDINGS], screen)
    if len(findings) > _MOST_FINDINGS:
        screen.line((f"`memory-cli audit` lists all {len(findings):,}.", "dim"))
    if renames := sum(finding.code == "renamed" for finding in findings):
        screen.line(f"`memory-cli audit --fix` applies {plural(renames, 'rename')}.")
