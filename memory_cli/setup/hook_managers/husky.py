"""husky 9 writes `.husky/_/HOOK`, which runs `.husky/HOOK`. Git ran the latter itself before 9."""

from pathlib import Path

from memory_cli.setup import marked_blocks
from memory_cli.setup.hook_managers.manager import HookManager


class Husky(HookManager):
    name = "husky"
    signature = '/h"'

    def owns(self, hook: str) -> bool:
        return self._is_installed() and super().owns(hook)

    def is_configured(self) -> bool:
        if self.hooks_folder == self.root / ".husky":
            return False
        package = marked_blocks.read_text(self.root / "package.json")
        return (self.root / ".husky").is_dir() or '"husky"' in package

    def config(self, hook: str) -> Path:
        return (self.hooks_folder.parent if self._is_installed() else self.root / ".husky") / hook

    def has_check(self, text: str, hook: str, prefix: str) -> bool:
        return marked_blocks.has_block(text, prefix)

    def add_check(self, text: str, hook: str, prefix: str) -> str:
        return marked_blocks.with_check(text, prefix)

    def remove_check(self, text: str, hook: str, prefix: str) -> str:
        return marked_blocks.without_blocks(text, [prefix])

    def _is_installed(self) -> bool:
        """A new work tree has husky's `core.hooksPath`, but not yet the folder that it names."""
        folder = self.hooks_folder
        return folder.name == "_" and ((folder / "h").is_file() or folder.parent.name == ".husky")
