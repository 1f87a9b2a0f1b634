"""Adopt the tool in this repository, or wire up one client, git, the model or a shell.

With no target it makes the store, imports the instruction files, wires up git and the clients that
are in use, and audits the instructions.

A client gets the MCP entry, its hooks, a short section in its instructions, and the skill. They
are merged into the files that are there, and running this again brings them up to date.
"""

from __future__ import annotations

import os
from argparse import ArgumentParser, BooleanOptionalAction, Namespace
from importlib import import_module
from typing import TYPE_CHECKING

from memory_cli.commands import SUMMARIES, _options, module_name
from memory_cli.commands._adoption import run_adoption, view_adoption
from memory_cli.commands._output import Raw
from memory_cli.commands._parser import Parser
from memory_cli.hooks.clients import CLIENTS as HOOK_CLIENTS
from memory_cli.results import Refused, UsageError
from memory_cli.search.semantic.download import ReadyModel, download_model
from memory_cli.setup.adoption import Adoption
from memory_cli.setup.git_hooks import GitSetup, setup_git
from memory_cli.setup.install import ClientSetup, setup_client

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli setup claude"
_WIRED = {
    "claude": "Claude Code",
    "codex": "Codex",
    "cursor": "Cursor",
    "gemini": "Gemini CLI",
    "copilot": "GitHub Copilot, in its CLI and VS Code",
    "opencode": "OpenCode",
    "mcp": "any other MCP client",
    "git": "the commit hooks and the merge driver",
}
_SHELLS = ("bash", "zsh", "fish", "tcsh", "powershell")
_STYLES = {"created": "green", "updated": "yellow", "removed": "red", "unchanged": "dim"}


def configure(parser: ArgumentParser) -> None:
    # Under a name of its own, or a target's default for --dry-run would replace it.
    parser.add_argument(
        "--dry-run", action="store_true", dest="rehearse", help="check it all, and write nothing"
    )
    targets = parser.add_subparsers(dest="target", metavar="TARGET")

    def target(name: str, text: str, example: str = "") -> ArgumentParser:
        epilog = f"example:\n  memory-cli setup {name} {example}".rstrip()
        return targets.add_parser(name, help=text, description=text, epilog=epilog)

    for name, text in _WIRED.items():
        wired = target(name, f"wire up {text}", "--dry-run")
        wired.add_argument("--remove", action="store_true", help="take out what this put in")
        wired.add_argument("--local", action="store_true", help="touch nothing that git shares")
        if name in HOOK_CLIENTS:
            wired.add_argument(
                "--guard",
                action=BooleanOptionalAction,
                help="hold a command back once a session if a memory lists it",
            )
            wired.add_argument(
                "--learn",
                action=BooleanOptionalAction,
                help="learn from each session unasked, with the judge or else the agent",
            )
        _options.add_write_options(wired)
    target("model", "download the model for search by meaning")
    shell = target("shell", "print completions", "bash >> ~/.bash_completion")
    shell.add_argument("shell", nargs="?", choices=_SHELLS, help="default: $SHELL, or bash")


def run(args: Namespace) -> Adoption | ClientSetup | GitSetup | ReadyModel | Raw:
    if args.rehearse and args.target:
        raise UsageError("Give --dry-run after the target, if that takes it.")
    if args.target == "shell":
        return Raw(_completions(args.shell))
    if args.target == "model":
        return download_model(_model_setting(args))
    if args.user and args.target != "git":
        raise UsageError(
            "Run this in a project, without --user: its context includes the personal store."
        )
    if args.target is None:
        return run_adoption(args)
    workspace, write = _options.workspace(args), _options.write_options(args)
    if args.target == "git":
        return setup_git(workspace, write, remove=args.remove, local=args.local)
    guard, learn = getattr(args, "guard", None), getattr(args, "learn", None)
    return setup_client(
        workspace,
        args.target,
        write,
        remove=args.remove,
        local=args.local,
        guard=guard,
        learn=learn,
    )


def _model_setting(args: Namespace) -> str | None:
    """The store's model. Outside a store, as when an image is built, the default one."""
    try:
        setting: str | None = _options.read(args, lambda snapshot: snapshot.config["search.model"])
    except Refused as refusal:
        if args.store or refusal.code != "memory_project_not_found":
            raise
        return None
    return setting


def _completions(shell: str | None) -> str:
    import shtab

    parser = Parser(prog="memory-cli")
    parser.add_argument("--version", action="store_true", help="print the version")
    commands = parser.add_subparsers()
    for name, summary in SUMMARIES.items():
        import_module(module_name(name)).configure(commands.add_parser(name, help=summary))
    login = os.path.basename(os.environ.get("SHELL", ""))
    return shtab.complete(parser, shell or (login if login in _SHELLS else "bash")) + "\n"


def view(result: Adoption | ClientSetup | GitSetup | ReadyModel, screen: Screen) -> None:
    if isinstance(result, Adoption):
        view_adoption(result, screen)
        return
    if isinstance(result, ReadyModel):
        screen.line(("Downloaded " if result.downloaded else "Ready: ", "green"), result.model)
        screen.line((result.path, "dim"))
        return
    for change in result.changes:
        screen.line((f"{change.action:<11}", _STYLES[change.action]), change.path)
    outcome = "Nothing to change." if result.status == "unchanged" else f"{result.status.title()}."
    screen.show_write(result, (outcome, "bold"))
    if isinstance(result, ClientSetup) and result.next_step and not result.dry_run:
        screen.line(result.next_step)
