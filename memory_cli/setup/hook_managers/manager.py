"""What `setup git` and `doctor` ask of a hook manager."""

from abc import ABC, abstractmethod
from pathlib import Path
from typing import Any

import yaml

from memory_cli.setup.marked_blocks import INSTALLED, check_command, read_text
from memory_cli.store.decoding import Unreadable

HOOKS = ("pre-commit", "pre-merge-commit")


class HookManager(ABC):
    """The methods that take a config's text raise Unreadable if they cannot handle it."""

    name: str
    # Found in every hook that it writes.
    signature: str

    def __init__(self, root: Path, hooks_folder: Path) -> None:
        self.root = root
        self.hooks_folder = hooks_folder

    def owns(self, hook: str) -> bool:
        return self.signature in read_text(self.hooks_folder / hook)

    def is_configured(self) -> bool:
        return self.config(HOOKS[0]).is_file()

    @abstractmethod
    def config(self, hook: str) -> Path:
        """The file, shared with the team, that says what the hook runs."""

    def private_config(self) -> Path | None:
        """The same for this clone alone, if the manager has such a file."""
        return None

    @abstractmethod
    def has_check(self, text: str, hook: str, prefix: str) -> bool: ...

    @abstractmethod
    def add_check(self, text: str, hook: str, prefix: str) -> str: ...

    @abstractmethod
    def remove_check(self, text: str, hook: str, prefix: str) -> str: ...


def one_line_check(prefix: str) -> str:
    return f"if {INSTALLED}; then {check_command(prefix)}; fi"


def check_name(prefix: str) -> str:
    return "memory-cli" if prefix in (".", ".memory") else f"memory-cli {prefix}"


def parse_yaml(text: str) -> dict[str, Any]:
    try:
        document = yaml.safe_load(text) or {}
    except yaml.YAMLError:
        raise Unreadable("It is not valid YAML.") from None
    if not isinstance(document, dict):
        raise Unreadable("It is not a mapping.")
    return document


def require_meaning(text: str, expected: dict[str, Any]) -> str:
    """`text`, if a splice made of it exactly what was meant."""
    try:
        if parse_yaml(text) == expected:
            return text
    except Unreadable:
        pass
    raise Unreadable("Its YAML is in a style that cannot be edited without loss.")
