"""Wire a store into git: the hooks that guard a commit, and the merge driver."""

import os
import re
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from memory_cli.git import hooks
from memory_cli.git.commit import commit_paths
from memory_cli.git.ignored import has_ignore_rule, is_tracked
from memory_cli.git.repository import Repository
from memory_cli.results import Notice, Refused
from memory_cli.setup.files import FileChange, action_between
from memory_cli.setup.formats import Text
from memory_cli.setup.hook_managers import all_managers, manager_in_use
from memory_cli.setup.hook_managers.manager import HOOKS, HookManager, one_line_check
from memory_cli.setup.hook_managers.pre_commit import PreCommit
from memory_cli.setup.marked_blocks import (
    BEGIN,
    INSTALLED,
    has_block,
    read_text,
    with_block,
    with_check,
    without_blocks,
)
from memory_cli.store import layout
from memory_cli.store.change import WriteOptions, Written, require_writable
from memory_cli.store.decoding import Unreadable
from memory_cli.store.layers import repository_stores
from memory_cli.store.relocation import former_prefixes
from memory_cli.store.workspace import Workspace, is_store

_DRIVER_KEY = "merge.memory-cli.driver"
# A failure that left no markers means that it did not run, and git would keep our side alone.
# Git gives up the whole merge on an exit above 128, which is merge-file's for a binary file.
_DRIVER = (
    f"if {INSTALLED}; then memory-cli merge-driver %O %A %B --marker-size=%L --path=%P && exit 0; "
    "grep -q '^<<* ours' %A && exit 1; fi; "
    "git merge-file --marker-size=%L -L ours -L base -L theirs %A %O %B || exit 1"
)
_MERGED = (
    layout.CONFIG,
    *(f"{folder}/**/*.json" for folder in (layout.MEMORIES, layout.TEST_CASES, layout.REVIEWS)),
)
_SHELL = re.compile(r"#![^\n]*[/ ](?:ba|da|k|z)?sh\b[^\n]*\n")
# A hook that cannot take a few lines of shell moves to this name, and is run from ours.
_KEPT = ".before-memory-cli"
_OWN_HOOK = f"""#!/bin/sh
# Made by `memory-cli setup git`, and taken away by `memory-cli setup git --remove`.
if [ -x "$0{_KEPT}" ]; then "$0{_KEPT}" "$@" || exit $?; fi
"""
# What the pre-commit framework and lefthook rename a hook to. The framework still runs it.
_LEGACY, _OLD = ".legacy", ".old"
_UNSTAGED = "Commit this file: pre-commit stops every commit while it is unstaged."
_NOT_AS_LEGACY = '[ -z "${PRE_COMMIT_RUNNING_LEGACY-}" ]'


@dataclass
class GitSetup(Written):
    # installed, removed or unchanged
    status: str
    changes: list[FileChange]


@dataclass
class HookStatus:
    hooks: dict[str, bool]
    merge_driver: bool
    # The hook manager whose next install would drop a hook that runs today.
    dropped_by: str | None = None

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
    setup = _Setup(workspace, repository, options.dry_run, remove, local)
    if setup.folder.exists() and not setup.folder.is_dir():
        raise Refused("write_failed", f"core.hooksPath is {setup.folder}, which is not a folder.")
    try:
        setup.attributes()
        setup.hooks()
        setup.other_stores()
    except OSError as error:
        raise Refused("write_failed", f"Cannot write {error.filename}: {error.strerror}.") from None
    setup.driver()
    changes = setup.changes()
    changed = any(change.action != "unchanged" for change in changes)
    status = ("removed" if remove else "installed") if changed else "unchanged"
    result = GitSetup(status, changes, dry_run=options.dry_run, warnings=setup.warnings)
    if not remove and shutil.which("memory-cli") is None:
        message = "memory-cli is not on PATH. Until it is, the hooks let every commit through."
        result.warnings.append(Notice("not_on_path", "", message))
    if options.commit and not (options.dry_run or local):
        message = "Stop checking and merging memories" if remove else "Check and merge memories"
        result.commit = commit_paths(repository, setup.shared_paths, message)
        result.warnings = [each for each in result.warnings if each.message != _UNSTAGED]
    return result


def hook_status(workspace: Workspace) -> HookStatus:
    """A hook counts if git would run it and it leads here, through a hook manager too."""
    repository = workspace.require_git("Looking for hooks")
    own = _status_of(repository, workspace.prefix)
    others = (_status_of(repository, store.prefix) for store in repository_stores(workspace))
    return own if own.installed else next((each for each in others if each.installed), own)


def dropped_check_warnings(workspace: Workspace) -> list[Notice]:
    """A manager that is adopted after `setup git` replaces our hook, and says nothing of it."""
    repository, hook = workspace.repository, HOOKS[0]
    if repository is None or shutil.which("git") is None or not repository.setting(_DRIVER_KEY):
        return []
    folder = hooks.hooks_folder(repository)
    for manager in all_managers(repository.root, folder):
        scripts = [folder / hook, folder / (hook + _LEGACY), *_configs(manager, hook)]
        if manager.owns(hook) and not any("memory-cli" in read_text(file) for file in scripts):
            message = (
                f"Commits are no longer checked: {manager.name} has replaced the hook. "
                "Run `memory-cli setup git`."
            )
            return [Notice("hook_manager", "", message)]
    return []


def _status_of(repository: Repository, prefix: str) -> HookStatus:
    folder = hooks.hooks_folder(repository)
    status = HookStatus({}, repository.setting(_DRIVER_KEY) is not None)
    managers = all_managers(repository.root, folder)
    in_use = manager_in_use(managers)
    for name in HOOKS:
        runs = in_script = has_block(read_text(folder / name), prefix)
        for manager in (manager for manager in managers if manager.owns(name)):
            legacy = (
                read_text(folder / f"{name}{_LEGACY}") if manager.name == PreCommit.name else ""
            )
            as_legacy = has_block(legacy, prefix) and _NOT_AS_LEGACY not in legacy
            if as_legacy or _is_in_config(manager, name, prefix):
                runs = True
            elif in_script:
                status.dropped_by = manager.name
        # The framework's install keeps the hook that it finds. The others' do not.
        is_awaited = in_use and not in_use.owns(HOOKS[0]) and not isinstance(in_use, PreCommit)
        if in_use and is_awaited and in_script and not _is_in_config(in_use, name, prefix):
            status.dropped_by = in_use.name
        status.hooks[name] = runs and os.access(folder / name, os.X_OK)
    return status


def _configs(manager: HookManager, hook: str) -> list[Path]:
    return list(filter(None, (manager.config(hook), manager.private_config())))


def _is_in_config(manager: HookManager, hook: str, prefix: str) -> bool:
    try:
        texts = (Text(file.read_bytes()).text for file in _configs(manager, hook) if file.is_file())
        return any(manager.has_check(text, hook, prefix) for text in texts)
    except Unreadable:
        return False


class _Setup:
    def __init__(
        self, workspace: Workspace, repository: Repository, dry_run: bool, remove: bool, local: bool
    ) -> None:
        self.workspace = workspace
        self.repository = repository
        self.dry_run = dry_run
        self.remove = remove
        self.local = local
        self.folder = hooks.hooks_folder(repository)
        self.warnings: list[Notice] = []
        self.shared_paths: set[str] = set()
        self._actions: dict[Path, str] = {}
        # One config may be edited for each hook, and a dry run does not write it in between.
        self._edited: dict[Path, bytes] = {}
        self._prefix = workspace.prefix
        moved_from = [p for p in former_prefixes(workspace) if not is_store(repository.root / p)]
        # The prefixes whose blocks are taken out.
        self._outdated = [*moved_from, *[self._prefix] * remove]
        # For each hook and config, whether its last edit left a check in it.
        self._has_check: dict[Path, bool] = {}

    @property
    def _serves_another_store(self) -> bool:
        return any(self._has_check.values())

    def changes(self) -> list[FileChange]:
        actions = self._actions.items()
        return [
            FileChange(self.workspace.display_path(str(file)), action) for file, action in actions
        ]

    def attributes(self) -> None:
        private = self.repository.common_dir / "info/attributes"
        if not self.local:
            self._attributes_in(self.workspace.root / ".gitattributes", ".")
            self.shared_paths.add(self.workspace.repository_path(".gitattributes"))
        if self.local or (self.remove and private.exists()):
            self._attributes_in(private, self._prefix)

    def hooks(self) -> None:
        """Through the manager's config, and directly where the manager is not installed yet."""
        managers = all_managers(self.repository.root, self.folder)
        in_use = None if self.remove else manager_in_use(managers)
        for name in HOOKS:
            for manager in managers:
                self._take_out_of_configs(manager, name)
            in_config = in_use is not None and self._add_to_config(in_use, name)
            owner = next((manager for manager in managers if manager.owns(name)), None)
            file = self.folder / name
            legacy = file.with_name(name + _LEGACY)
            target: Path | None = file
            if self.remove or (in_config and owner is in_use):
                target = None
            elif isinstance(owner, PreCommit):
                target = legacy
            elif owner:
                told = f"The next install of {owner.name} drops this check. Run this again then."
                self._warn(file, told)
            for other in (each for each in (file, legacy) if each != target):
                self._take_out_of_hook(other, file)
            for dormant in self._dormant_hooks(name) if self.remove else ():
                self._take_out_of_hook(dormant, file)
            if target:
                # Once the framework is installed, it runs both its config and this script.
                twice = in_config and isinstance(in_use, PreCommit)
                self._add_to_hook(
                    target, f"{_NOT_AS_LEGACY} && {INSTALLED}" if twice else INSTALLED
                )

    def other_stores(self) -> None:
        """One check guards every store that a commit touches, so these need only attributes."""
        if self.remove and self._serves_another_store:
            return
        for store in repository_stores(self.workspace):
            if store is not self.workspace:
                theirs = _Setup(store, self.repository, self.dry_run, self.remove, self.local)
                theirs._actions, theirs.shared_paths = self._actions, self.shared_paths
                theirs.attributes()

    def driver(self) -> None:
        old = self.repository.setting(_DRIVER_KEY)
        new = (old if self._serves_another_store else None) if self.remove else _DRIVER
        if new != old and not self.dry_run:
            hooks.configure(self.repository, _DRIVER_KEY, new)
        self._note(self.repository.common_dir / "config", "unchanged" if new == old else "updated")

    def _dormant_hooks(self, name: str) -> list[Path]:
        """What a manager has set aside, and git would run again if it were uninstalled."""
        default = self.repository.common_dir / "hooks"
        bypassed = [] if default == self.folder else [default / name]
        return [self.folder / (name + _OLD), *bypassed]

    def _attributes_in(self, file: Path, folder: str) -> None:
        if file.is_symlink():
            raise Refused("unsafe_path", f"{file} is a link, so it is not written. Use --local.")
        old = read_text(file)
        new = without_blocks(old, self._outdated)
        if not self.remove:
            lines = "".join(f"{_pattern(folder, name)} merge=memory-cli\n" for name in _MERGED)
            new = with_block(new, self._prefix, lines)
        self._save(file, old, new)

    def _add_to_config(self, manager: HookManager, hook: str) -> bool:
        file = manager.private_config() if self.local else manager.config(hook)
        if file is None or (self.local and self._is_tracked(file)):
            return _is_in_config(manager, hook, self._prefix)
        try:
            self._edit_config(file, lambda text: manager.add_check(text, hook, self._prefix))
        except Unreadable as fault:
            line = one_line_check(self._prefix)
            self._warn(file, f"{fault.message} Make {manager.name} run this yourself: {line}")
            return False
        if self.local:
            self._exclude(file)
        elif isinstance(manager, PreCommit) and self._actions[file] != "unchanged":
            self._warn(file, _UNSTAGED)
        return True

    def _take_out_of_configs(self, manager: HookManager, hook: str) -> None:
        for file in _configs(manager, hook):
            if "memory-cli" not in read_text(file):
                continue
            is_shared = file == manager.config(hook)
            for prefix in () if self.local and is_shared else self._outdated:
                try:
                    self._edit_config(file, partial(manager.remove_check, hook=hook, prefix=prefix))
                except Unreadable as fault:
                    self._warn(file, f"{fault.message} Take the check out yourself.")
            if not is_shared and not file.exists():
                self._exclude(file, undo=True)

    def _edit_config(self, file: Path, edit: Callable[[str], str]) -> None:
        if not self.workspace.contains(file):
            raise Unreadable("It leads out of the repository.")
        old = self._edited.get(file, file.read_bytes() if file.is_file() else b"")
        form = Text(old)
        edited = edit(form.text)
        new = old if edited == form.text else form.to_bytes(edited)
        self._save(file, old.decode(), new.decode())
        self._edited[file] = new
        if not old and new and not file.suffix and not self.dry_run:
            file.chmod(0o755)  # before husky 9, git runs the script itself
        self._has_check[file] = "memory-cli hook pre-commit" in edited
        name = self._in_repository(file)
        if self._is_tracked(file) or not has_ignore_rule(self.repository, name):
            self.shared_paths.add(name)

    def _exclude(self, file: Path, *, undo: bool = False) -> None:
        private_list, name = self.repository.common_dir / "info/exclude", self._in_repository(file)
        old = read_text(private_list)
        if undo and has_block(old, name):
            self._save(private_list, old, without_blocks(old, [name]))
        elif not undo and not has_ignore_rule(self.repository, name):
            self._save(private_list, old, with_block(old, name, f"/{name}\n"))

    def _add_to_hook(self, file: Path, condition: str) -> None:
        old = read_text(file)
        editable = _SHELL.match(old) and os.access(file, os.X_OK) and not file.is_symlink()
        if os.path.lexists(file) and not editable and BEGIN not in old:
            self._move(file, file.with_name(file.name + _KEPT))
        script = without_blocks(old, self._outdated) if editable or BEGIN in old else _OWN_HOOK
        self._save(file, old, with_check(script, self._prefix, condition))
        if not (self.dry_run or editable):
            file.chmod(0o755)

    def _take_out_of_hook(self, file: Path, hook: Path) -> None:
        """`file` is `hook`, or what a manager renamed it to."""
        old = read_text(file)
        new = old if file.is_symlink() else without_blocks(old, [*self._outdated, self._prefix])
        self._has_check[file] = BEGIN in new
        if new != old or file == hook:
            self._save(file, old, "" if new == _OWN_HOOK else new)
        for kept in (each.with_name(each.name + _KEPT) for each in (file, hook)):
            if new == _OWN_HOOK and os.path.lexists(kept):
                self._move(kept, file)
                break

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
        if action == "removed" or self._actions.get(file, "unchanged") == "unchanged":
            self._actions[file] = action

    def _warn(self, file: Path, message: str) -> None:
        notice = Notice("hook_manager", self.workspace.display_path(str(file)), message)
        if notice not in self.warnings:
            self.warnings.append(notice)

    def _in_repository(self, file: Path) -> str:
        return file.resolve().relative_to(self.repository.root).as_posix()

    def _is_tracked(self, file: Path) -> bool:
        return self.workspace.contains(file) and is_tracked(
            self.repository, self._in_repository(file)
        )


def _pattern(folder: str, name: str) -> str:
    """For a file of attributes, in which `?` is the plainest way to match a space."""
    literal = re.sub(r"\s", "?", re.sub(r"[*?\[\\]", r"\\\g<0>", folder))
    return f"/{layout.join_path(literal, name)}"
