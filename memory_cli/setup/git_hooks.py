"""Wire a store into git: the hooks that guard a commit, and the merge driver."""

import os
import re
import shlex
import shutil
from dataclasses import dataclass
from pathlib import Path

from memory_cli.git import hooks
from memory_cli.git.commit import commit_paths
from memory_cli.git.repository import Repository
from memory_cli.results import Notice, Refused
from memory_cli.setup.files import FileChange, action_between
from memory_cli.store import layout
from memory_cli.store.change import WriteOptions, Written, require_writable
from memory_cli.store.workspace import Workspace

HOOKS = ("pre-commit", "pre-merge-commit")
_INSTALLED = "command -v memory-cli >/dev/null 2>&1"
_DRIVER_KEY = "merge.memory-cli.driver"
# A failure that left no markers means that it did not run, and git would keep our side alone.
# Git gives up the whole merge on an exit above 128, which is merge-file's for a binary file.
_DRIVER = (
    f"if {_INSTALLED}; then memory-cli merge-driver %O %A %B --marker-size=%L --path=%P && exit 0; "
    "grep -q '^<<* ours' %A && exit 1; fi; "
    "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1"
)
_MERGED = (
    layout.CONFIG,
    *(f"{folder}/**/*.json" for folder in (layout.MEMORIES, layout.TEST_CASES, layout.REVIEWS)),
)
_BEGIN, _END = "# >>> memory-cli", "# <<< memory-cli"
_SHELL = re.compile(r"#![^\n]*[/ ](?:ba|da|k|z)?sh\b[^\n]*\n")
# A hook that cannot take a few lines of shell moves to this name, and is run from ours.
_KEPT = ".before-memory-cli"
_OWN_HOOK = f"""#!/bin/sh
# Made by `memory-cli setup git`, and taken away by `memory-cli setup git --remove`.
if [ -x "$0{_KEPT}" ]; then "$0{_KEPT}" "$@" || exit $?; fi
"""


@dataclass
class GitSetup(Written):
    # installed, removed or unchanged
    status: str
    changes: list[FileChange]


@dataclass
class HookStatus:
    hooks: dict[str, bool]
    merge_driver: bool

    @property
    def installed(self) -> bool:
        return all(self.hooks.values()) and self.merge_driver


def setup_git(
    workspace: Workspace, options: WriteOptions, *, remove: bool = False, local: bool = False
) -> GitSetup:
    """Safe to repeat. With `local`, no file that the team shares is touched."""
    repository = workspace.require_git("`setup git`")
    if not options.dry_run:
        require_writable(workspace)
    folder = hooks.hooks_folder(repository)
    if folder.exists() and not folder.is_dir():
        raise Refused("write_failed", f"core.hooksPath is {folder}, which is not a folder.")
    setup = _Setup(workspace, repository, options.dry_run, remove)
    shared, private = workspace.root / ".gitattributes", repository.common_dir / "info/attributes"
    try:
        if not local:
            setup.attributes(shared, ".")
        if local or (remove and private.exists()):
            setup.attributes(private, workspace.prefix)
        for name in HOOKS:
            setup.hook(folder / name)
    except OSError as error:
        raise Refused("write_failed", f"Cannot write {error.filename}: {error.strerror}.") from None
    setup.driver()
    changed = any(change.action != "unchanged" for change in setup.changes)
    status = ("removed" if remove else "installed") if changed else "unchanged"
    result = GitSetup(status, setup.changes, dry_run=options.dry_run)
    if not remove and shutil.which("memory-cli") is None:
        message = "memory-cli is not on PATH. Until it is, the hooks let every commit through."
        result.warnings.append(Notice("not_on_path", "", message))
    if options.commit and not (options.dry_run or local):
        message = f"{'Stop merging' if remove else 'Merge'} memories field by field"
        result.commit = commit_paths(repository, [workspace.repository_path(shared.name)], message)
    return result


def hook_status(workspace: Workspace) -> HookStatus:
    """A hook counts if git would run it and it leads here, through the pre-commit framework too."""
    repository = workspace.require_git("Looking for hooks")
    folder = hooks.hooks_folder(repository)
    in_framework = re.search(
        r"id: *.?memory-cli", _text(repository.root / ".pre-commit-config.yaml")
    )

    def runs(hook: Path) -> bool:
        script = _text(hook) if os.access(hook, os.X_OK) else ""
        return bool(_block(workspace).search(script) or (in_framework and "hook-impl" in script))

    found = {name: runs(folder / name) for name in HOOKS}
    return HookStatus(found, repository.setting(_DRIVER_KEY) is not None)


class _Setup:
    """Each store of a repository has its own marked block in the files that they share."""

    def __init__(
        self, workspace: Workspace, repository: Repository, dry_run: bool, remove: bool
    ) -> None:
        self.workspace = workspace
        self.repository = repository
        self.dry_run = dry_run
        self.remove = remove
        self.changes: list[FileChange] = []
        self._serves_another_store = False

    def attributes(self, file: Path, folder: str) -> None:
        if file.is_symlink():
            raise Refused("unsafe_path", f"{file} is a link, so it is not written. Use --local.")
        old = _text(file)
        lines = "".join(f"{_pattern(folder, name)} merge=memory-cli\n" for name in _MERGED)
        self._save(file, old, self._with_block(old, lines, 0))

    def hook(self, file: Path) -> None:
        old, kept = _text(file), file.with_name(file.name + _KEPT)
        editable = _SHELL.match(old) and os.access(file, os.X_OK) and not file.is_symlink()
        if self.remove and not (editable and _block(self.workspace).search(old)):
            self._serves_another_store |= _BEGIN in old
            self._note(file, "unchanged")
            return
        if os.path.lexists(file) and not editable and _BEGIN not in old:
            self._move(file, kept)
        script = old if editable or _BEGIN in old else _OWN_HOOK
        store = shlex.quote(f"--store={self.workspace.prefix}")
        # Exit 2 is wrong usage: a teammate's `memory-cli` may be another tool of that name.
        check = f"memory-cli hook pre-commit {store} || [ $? -eq 2 ] || exit 1"
        call = f"if {_INSTALLED}; then\n  {check}\nfi\n"
        # First in the script, since the rest may end in `exec` or `exit`.
        new = self._with_block(script, call, script.find("\n") + 1)
        self._serves_another_store |= _BEGIN in new
        self._save(file, old, "" if new == _OWN_HOOK else new)
        if new == _OWN_HOOK and os.path.lexists(kept):
            self._move(kept, file)
        elif not (self.remove or self.dry_run or editable):
            file.chmod(0o755)

    def driver(self) -> None:
        old = self.repository.setting(_DRIVER_KEY)
        new = (old if self._serves_another_store else None) if self.remove else _DRIVER
        if new != old and not self.dry_run:
            hooks.configure(self.repository, _DRIVER_KEY, new)
        self._note(self.repository.common_dir / "config", "unchanged" if new == old else "updated")

    def _with_block(self, text: str, lines: str, place: int) -> str:
        block = "" if self.remove else f"{_marker(self.workspace)}\n{lines}{_END}\n"
        if found := _block(self.workspace).search(text):
            is_same = found[0].replace("\r\n", "\n") == block
            return text if is_same else text[: found.start()] + block + text[found.end() :]
        return text[:place] + block + text[place:]

    def _save(self, file: Path, old: str, new: str) -> None:
        self._note(file, action_between(old, new))
        if new == old or self.dry_run:
            return
        if new:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(new.encode(errors="surrogateescape"))
        else:
            file.unlink()

    def _move(self, file: Path, to: Path) -> None:
        if to.name.endswith(_KEPT):
            if os.path.lexists(to):
                raise Refused("exists", f"{file} cannot be kept as {to}, which exists. Remove one.")
            self._note(to, "created")
        if not self.dry_run:
            file.rename(to)

    def _note(self, file: Path, action: str) -> None:
        self.changes.append(FileChange(self.workspace.shown(str(file)), action))


def _marker(workspace: Workspace) -> str:
    return f"{_BEGIN} {workspace.prefix!a}"


def _block(workspace: Workspace) -> re.Pattern[str]:
    return re.compile(rf"(?ms)^{re.escape(_marker(workspace))}\r?\n.*?^{_END}\r?$\n?")


def _pattern(folder: str, name: str) -> str:
    """For a file of attributes, in which `?` is the plainest way to match a space."""
    literal = re.sub(r"\s", "?", re.sub(r"[*?\[\\]", r"\\\g<0>", folder))
    return f"/{layout.joined(literal, name)}"


def _text(file: Path) -> str:
    return file.read_bytes().decode(errors="surrogateescape") if file.is_file() else ""
