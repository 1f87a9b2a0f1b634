"""Check the config, files, git, index, lock, hooks, clients, model, layers and the last `maintain`.

Each fault comes with its fix. An error fails the run, and a warning does not.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _options
from memory_cli.setup.doctor import Diagnosis, doctor

if TYPE_CHECKING:
    from memory_cli.commands._screen import Part, Screen

EXAMPLE = "memory-cli doctor"
_STYLES = {"ok": "green", "warning": "yellow", "error": "bold red"}


def configure(parser: ArgumentParser) -> None:
    """It has no arguments of its own."""


def run(args: Namespace) -> Diagnosis:
    return doctor(_options.workspace(args))


def view(result: Diagnosis, screen: Screen) -> None:
    rows: list[list[Part]] = []
    for check in result.checks:
        rows.append([(check.status, _STYLES[check.status]), (check.name, "bold"), check.message])
        if check.fix and check.fix != check.message:
            rows.append(["", "", (check.fix, "cyan")])
    screen.table(["", "", ""], rows)
