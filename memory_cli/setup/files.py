"""Edits to a project's files, all worked out before the first is written."""

import os
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import AnyStr, TypeVar

from memory_cli.git.ignored import has_ignore_rule, is_tracked
from memory_cli.results import Refused
from memory_cli.setup.hooks_part import Hooks
from memory_cli.setup.parts import Excluded, Part
from memory_cli.store.decoding import Unreadable
from memory_cli.store.workspace import Workspace

T = TypeVar("T")


@dataclass
class FileChange:
    path: str
    # created, updated, removed or unchanged
    action: str


class Files:
    def __init__(self, root: Path) -> None:
        self.folder = Workspace(root)
        self.repository = self.folder.repository
        self._old: dict[Path, bytes] = {}
        self._new: dict[Path, bytes] = {}

    def place(self, part: Part) -> Path:
        """The real file, since CLAUDE.md is often a link to AGENTS.md."""
        named = self.folder.root / part.path
        if not isinstance(part, Excluded) and not self.folder.contains(named):
            raise Refused(
                "unsafe_path",
                f"{self.folder.display_path(part.path)} leads out of the project through a link, "
                "so nothing was written. Replace the link with a file or folder.",
            )
        return Path(os.path.realpath(named))

    def has(self, part: Part) -> bool:
        """A file that cannot be read has no part."""
        try:
            return self._with_bytes(part, part.is_in)
        except Refused:
            return False

    def has_outdated(self, hooks: Hooks) -> bool:
        return self.has(hooks) and self._with_bytes(hooks, hooks.is_outdated)

    def edit(self, part: Part, *, remove: bool) -> None:
        self._new[self.place(part)] = self._with_bytes(
            part, part.remove_from if remove else part.add_to
        )

    def remains(self, part: Part) -> bool:
        return self._with_bytes(part, bool)

    def exclusion(self, part: Part) -> Excluded | None:
        if self.repository is None:
            return None
        private_list = self.repository.common_dir / "info" / "exclude"
        return Excluded(str(private_list), self._in_repository(self.place(part)))

    def is_tracked(self, file: Path) -> bool:
        return bool(self.repository and is_tracked(self.repository, self._in_repository(file)))

    def is_shared(self, file: Path) -> bool:
        """Whether the file is committed, or would be by the next `git add`."""
        if self.repository is None or self.is_tracked(file):
            return self.repository is not None
        return file.exists() and not has_ignore_rule(self.repository, self._in_repository(file))

    def changes(self) -> list[FileChange]:
        return [
            FileChange(self.folder.display_path(str(file)), action_between(self._old[file], new))
            for file, new in self._new.items()
            if self.folder.contains(file) or new != self._old[file]
        ]

    def shared_paths(self) -> list[str]:
        files = filter(self.folder.contains, self._new)
        return [self._in_repository(file) for file in files if self.is_shared(file)]

    def save(self) -> None:
        changed = {file: new for file, new in self._new.items() if new != self._old[file]}
        drafts = {file: file.with_name(f".{file.name}.{os.urandom(4).hex()}") for file in changed}
        try:
            for file in filter(changed.get, changed):
                file.parent.mkdir(parents=True, exist_ok=True)
                drafts[file].write_bytes(changed[file])
                with suppress(FileNotFoundError):
                    shutil.copymode(file, drafts[file])
            for file, new in changed.items():
                if new:
                    os.replace(drafts[file], file)
                else:
                    file.unlink()
        except OSError as error:
            message = f"Cannot write {self.folder.display_path(str(file))}: {error.strerror}."
            raise Refused("write_failed", message) from None
        finally:
            for draft in drafts.values():
                with suppress(OSError):
                    draft.unlink()
                self._prune(draft.parent)

    def _prune(self, folder: Path) -> None:
        with suppress(OSError):
            while self.folder.root in folder.parents and self.folder.contains(folder):
                folder.rmdir()
                folder = folder.parent

    def _in_repository(self, file: Path) -> str:
        return file.relative_to(self.folder.boundary).as_posix()

    def _with_bytes(self, part: Part, work: Callable[[bytes], T]) -> T:
        file, name = self.place(part), self.folder.display_path(part.path)
        try:
            if file not in self._old:
                self._old[file] = file.read_bytes() if file.exists() else b""
            return work(self._new.get(file, self._old[file]))
        except OSError as error:
            raise Refused("unreadable_file", f"Cannot read {name}: {error.strerror}.") from None
        except Unreadable as fault:
            fault.message += " Nothing was written."
            raise fault.refusal(name) from None


def action_between(old: AnyStr, new: AnyStr) -> str:
    if old == new:
        return "unchanged"
    return "removed" if not new else "updated" if old else "created"
