"""Tools that write git's hooks anew at each install, so that only their own configuration lasts."""

from pathlib import Path

from memory_cli.setup.hook_managers.husky import Husky
from memory_cli.setup.hook_managers.lefthook import Lefthook
from memory_cli.setup.hook_managers.manager import HookManager
from memory_cli.setup.hook_managers.pre_commit import PreCommit


def all_managers(root: Path, hooks_folder: Path) -> list[HookManager]:
    return [kind(root, hooks_folder) for kind in (Husky, Lefthook, PreCommit)]


def manager_in_use(managers: list[HookManager]) -> HookManager | None:
    """The one that has the commit hook, else the first that the project is set up for."""
    installed = (manager for manager in managers if manager.owns("pre-commit"))
    return next(installed, None) or next((m for m in managers if m.is_configured()), None)
