"""Check all that a store needs around it, and give the fix for each fault."""

import os
import shlex
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from memory_cli.checks.suite import unreadable_files
from memory_cli.git.compare import is_shallow, skipped_files
from memory_cli.git.ignored import has_ignore_rule, is_tracked
from memory_cli.git.objects import Objects
from memory_cli.git.repository import blob_id
from memory_cli.index.corpus import FAULTS, Corpus
from memory_cli.learning.pending import last_failure, list_pending, retrospective_command
from memory_cli.results import Refused, plural
from memory_cli.search import semantic
from memory_cli.search.overrides import lapsed_in_layers
from memory_cli.setup.git_hooks import dropped_check_warnings, hook_status
from memory_cli.setup.install import (
    PUT_ON_PATH,
    installed_clients,
    missing_programs,
    renewing_commands,
)
from memory_cli.store import journal, layout, lock, unshared, usage
from memory_cli.store.checkpoint import store_paths
from memory_cli.store.layers import Layers, part_of, repository_stores
from memory_cli.store.reading import read
from memory_cli.store.snapshot import Snapshot, is_listed
from memory_cli.store.workspace import Workspace, has_config

_MAINTAIN_DAYS = 30


class _Finding(NamedTuple):
    status: str
    message: str
    fix: str | None = None


@dataclass
class Check:
    name: str
    # ok, warning or error
    status: str
    message: str
    fix: str | None = None


@dataclass
class Diagnosis:
    # A warning does not count against this.
    ok: bool
    root: str
    checks: list[Check]


def doctor(workspace: Workspace) -> Diagnosis:
    # A fault that stops several checks is reported once, by the first.
    names: dict[_Finding, str] = {}
    for name, examine in _CHECKS.items():
        names.setdefault(_run_check(workspace, examine), name)
    checks = [Check(name, *finding) for finding, name in names.items()]
    if layers := _check_layers(workspace):
        checks.append(Check("layers", *layers))
    return Diagnosis(all(check.status != "error" for check in checks), str(workspace.root), checks)


def _run_check(workspace: Workspace, check: Callable[[Snapshot], _Finding]) -> _Finding:
    try:
        return read(workspace, check)
    except Refused as refusal:
        return _finding_from_message("error", refusal.message)
    except OSError as error:
        message = f"Cannot use {error.filename or workspace.root}: {error.strerror}."
        return _Finding("error", message, "Check that it exists, and who may read it.")


def _finding_from_message(status: str, message: str) -> _Finding:
    """A refusal's last sentence says what to do."""
    cause, _, fix = message.rpartition(". ")
    return _Finding(status, f"{cause}." if cause else message, fix)


def _check_config(snapshot: Snapshot) -> _Finding:
    config, path = snapshot.config, snapshot.workspace.display_path(layout.CONFIG)
    if config.notices:
        status = "error" if any(notice.code in FAULTS for notice in config.notices) else "warning"
        message = " ".join(notice.message for notice in config.notices)
        return _Finding(status, message, f"Edit {path}. Until then the defaults apply.")
    if config.is_reference:
        lacking = "no `format` key" if has_config(snapshot.workspace.root) else f"no {path}"
        message = f"There is {lacking}, so search matches substrings as the reference tool does."
        return _Finding("warning", message, "Run `memory-cli init --upgrade`.")
    repository, place = snapshot.workspace.repository, snapshot.repository_path(config["pages.dir"])
    left_out = skipped_files(repository) if repository else ()
    if any(is_listed(name, place, ".md") for name in left_out):
        message = "Some pages are outside this sparse checkout, so no search or link finds them."
        return _Finding("warning", message, f"Run `git sparse-checkout add {shlex.quote(place)}`.")
    if (pages := config.values.get("pages.dir")) and not (snapshot.workspace.root / pages).is_dir():
        message = f"pages.dir is '{pages}', and there is no such folder, so there are no pages."
        return _Finding("warning", message, f"Make the folder, or edit {path}.")
    return _Finding("ok", f"{path} is valid.")


def _check_layers(workspace: Workspace) -> _Finding | None:
    """None for a store that stands alone, or that cannot be read."""
    try:
        layers = Layers(workspace)
        sizes = dict(layers.read_each(lambda _, snapshot: len(Corpus.of(snapshot).ids())))
        layers.warnings += read(workspace, lapsed_in_layers)
    except (OSError, Refused):
        return None
    if not layers.warnings and all(layer.kind in ("nearest", "personal") for layer in sizes):
        return None
    rows = (f"{k.name} ({k.kind}, {plural(n, 'entry', 'entries')})" for k, n in sizes.items())
    message = f"Nearest first: {', '.join(rows)}."
    if layers.warnings:
        causes = " ".join(warning.message for warning in layers.warnings)
        return _finding_from_message("warning", f"{message} {causes}")
    return _Finding("ok", message)


def _check_files(snapshot: Snapshot) -> _Finding:
    told_elsewhere = (layout.CONFIG, layout.WRITE_AREA)
    broken = {
        n.path: n for n in unreadable_files(snapshot) if not n.path.startswith(told_elsewhere)
    }
    if broken:
        path, notice = next(iter(broken.items()))
        first = f"{snapshot.workspace.display_path(path)}: {notice.message}"
        message = f"{plural(len(broken), 'file')} cannot be used. {first}"
        return _Finding("error", message, "Run `memory-cli validate`, and mend what it lists.")
    return _Finding("ok", "Every file can be read.")


def _check_git(snapshot: Snapshot) -> _Finding:
    workspace, repository = snapshot.workspace, snapshot.workspace.repository
    if shutil.which("git") is None:
        message = "git is not on PATH, so there are no commits, checkpoints or history."
        return _Finding("error" if repository else "warning", message, "Install git.")
    if repository is None:
        message = "The store is not in a repository, so it has no history and no checkpoints."
        return _Finding("warning", message, f"Run `git init` in {workspace.root} or above it.")
    sample = workspace.repository_path(layout.memory_path("example"))
    if has_ignore_rule(repository, sample) and not is_tracked(repository, sample):
        message = "Git ignores new memories, so they are neither shared nor kept in history."
        return _Finding("warning", message, f"Remove the rule: `git check-ignore -v {sample}`.")
    present = (path for path in store_paths(snapshot) if (workspace.root / path).exists())
    if hidden := unshared.ignored_files(workspace, present):
        told = f"{workspace.display_path(hidden[0].path)}: {hidden[0].message}"
        return _finding_from_message("warning", told)
    try:
        Objects(repository)
    except Refused as refusal:
        fix = "For history and checkpoints, use a clone with SHA-1 ids and the files ref format."
        return _Finding("warning", refusal.message, fix)
    if is_shallow(repository):
        return _Finding("warning", "History is cut short.", "Run `git fetch --unshallow`.")
    return _Finding("ok", "History and checkpoints work.")


def _check_index(snapshot: Snapshot) -> _Finding:
    corpus = Corpus.of(snapshot)
    indexed = dict(zip(corpus.index.column("path"), corpus.index.column("blob"), strict=True))
    for path, data in snapshot.read_many(sorted(snapshot.entry_files())):
        if isinstance(data, bytes) and indexed.get(path) != blob_id(data):
            message = f"The index does not match {snapshot.workspace.display_path(path)}."
            return _Finding("error", message, "Run `memory-cli reindex`.")
    if snapshot.workspace.cache_dir is None:
        message = "No folder takes the index, so every command builds it again."
        return _Finding("warning", message, "Make .git, the cache folder or $TMPDIR writable.")
    return _Finding("ok", f"It matches the files: {plural(len(corpus.ids()), 'entry', 'entries')}.")


def _check_lock(snapshot: Snapshot) -> _Finding:
    workspace = snapshot.workspace
    area, shown = workspace.root / layout.WRITE_AREA, workspace.display_path(layout.WRITE_AREA)
    if area.is_symlink() or area.is_file():
        return _Finding("error", f"{shown} is not a folder, so nothing can write.", "Remove it.")
    if holder := lock.holder(workspace):
        return _Finding("warning", f"{holder} holds it.", "Wait for that process, or stop it.")
    if os.path.lexists(area / journal.NAME):
        for notice in snapshot.notices:
            if notice.path.startswith(layout.WRITE_AREA):
                return _finding_from_message("error", notice.message)
        message = "A write was cut short. Readers see it as done."
        return _Finding("warning", message, "Run `memory-cli maintain`: any write finishes it.")
    if workspace.read_only:
        return _Finding("ok", "It is free, and MEMORY_CLI_READ_ONLY turns writing off.")
    if not os.access(workspace.root, os.W_OK):
        return _Finding("warning", "The store is read-only.", f"Make {workspace.root} writable.")
    return _Finding("ok", "It is free.")


def _check_hooks(snapshot: Snapshot) -> _Finding:
    if snapshot.workspace.repository is None:
        return _Finding("ok", "There is no repository to guard.")
    for dropped in dropped_check_warnings(snapshot.workspace):
        return _finding_from_message("warning", dropped.message)
    status = hook_status(snapshot.workspace)
    missing = [f"the {name} hook" for name, installed in status.hooks.items() if not installed]
    missing += [] if status.merge_driver else ["the merge driver"]
    if missing:
        message = f"This clone lacks {', '.join(missing)}."
        return _Finding("warning", message, "Run `memory-cli setup git`.")
    if status.dropped_by:
        message = f"The check is in a hook that the next install of {status.dropped_by} replaces."
        return _Finding("warning", message, "Run `memory-cli setup git`.")
    if shutil.which("memory-cli") is None:
        message = "memory-cli is not on PATH, so the hooks let every commit through."
        return _Finding("warning", message, PUT_ON_PATH)
    return _Finding("ok", "The commit hooks and the merge driver are installed.")


def _check_clients(snapshot: Snapshot) -> _Finding:
    clients = installed_clients(snapshot.workspace)
    if not clients:
        return _Finding("ok", "None is set up. `memory-cli setup --help` lists them.")
    if missing := missing_programs():
        return _finding_from_message("warning", missing[0].message)
    if commands := renewing_commands(snapshot.workspace):
        message = "Some hooks were written by an earlier release, or before the store moved."
        return _Finding("warning", message, f"To renew them, run `{'` and `'.join(commands)}`.")
    return _Finding("ok", f"Set up: {', '.join(clients)}.")


def _check_learning(snapshot: Snapshot) -> _Finding:
    workspace = snapshot.workspace
    command = retrospective_command(workspace, "--pending")
    pending = {store: len(list_pending(store)) for store in _stores_within(workspace)}
    count = sum(pending.values())
    waiting = f"Pending: {plural(count, 'session')}." if count else "No session is pending."
    if failure := last_failure(workspace):
        message = f"{waiting} The last run failed on {failure.at[:10]}: {failure.message}"
        return _Finding("warning", message, f"Mend that, and run `{command}`.")
    commands = (f"`{retrospective_command(s, '--pending')}`" for s, n in pending.items() if n)
    return _Finding("ok", f"{waiting} Run {' and '.join(commands)}." if count else waiting)


def _stores_within(workspace: Workspace) -> list[Workspace]:
    """This one, and those of the packages under it."""
    try:
        others = [store for store in repository_stores(workspace) if store.root != workspace.root]
    except Refused:  # Git's fault, which another check reports.
        others = []
    part = part_of(workspace)
    return [workspace, *(store for store in others if store.root.is_relative_to(part))]


def _check_model(snapshot: Snapshot) -> _Finding:
    if not snapshot.config["search.semantic"]:
        return _Finding("ok", "None is needed: search.semantic is off.")
    if notice := semantic.unavailable(snapshot):
        return _finding_from_message("error", notice.message)
    return _Finding("ok", "It is downloaded, and loads.")


def _check_maintenance(snapshot: Snapshot) -> _Finding:
    """It is first due a month after the store's first use in this clone."""
    workspace = snapshot.workspace
    runs = [datetime.fromisoformat(e["at"]) for e in usage.events(workspace, "maintained")]
    uses = (datetime.fromisoformat(e["at"]) for e in usage.events(workspace))
    days = (snapshot.now - (max(runs) if runs else next(uses, snapshot.now))).days
    when = f"{plural(days, 'day')} ago" if days > 0 else "today"
    message = f"It last ran {when}." if runs else "It has not run in this clone yet."
    fix = "Run `memory-cli maintain`, from cron or CI if you can."
    return _Finding("warning", message, fix) if days > _MAINTAIN_DAYS else _Finding("ok", message)


_CHECKS = {
    "config": _check_config,
    "files": _check_files,
    "git": _check_git,
    "index": _check_index,
    "lock": _check_lock,
    "hooks": _check_hooks,
    "clients": _check_clients,
    "learning": _check_learning,
    "model": _check_model,
    "maintain": _check_maintenance,
}
