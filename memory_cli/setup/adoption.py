"""Adopt the tool in a repository: the store, the import, the clients, git's hooks and an audit."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path

from memory_cli.audit.audit import AuditResult, audit
from memory_cli.authoring.init import default_root, init
from memory_cli.git.compare import uncommitted_paths
from memory_cli.git.ignored import has_ignore_rule
from memory_cli.git.repository import Repository
from memory_cli.importing.memories import ImportResult, import_memories
from memory_cli.importing.sources import SourceFile, instruction_sources
from memory_cli.references.instruction_files import SKILL
from memory_cli.results import Notice, Refused, plural
from memory_cli.setup.clients.wiring import Project
from memory_cli.setup.files import FileChange
from memory_cli.setup.git_hooks import GitSetup, setup_git
from memory_cli.setup.install import ClientSetup, installed_clients, setup_client
from memory_cli.store.change import WriteOptions
from memory_cli.store.reading import current
from memory_cli.store.workspace import Workspace, find_root

# For each client, its program and what a repository has if the team uses it.
_SIGNS = {
    "claude": ("claude", ("CLAUDE.md", ".claude")),
    "codex": ("codex", (".codex",)),
    "cursor": ("cursor", (".cursor", ".cursorrules")),
    "gemini": ("gemini", ("GEMINI.md", ".gemini")),
    "copilot": ("copilot", (".github/copilot-instructions.md", ".github/instructions")),
    "opencode": ("opencode", ("opencode.json", "opencode.jsonc", ".opencode")),
}


@dataclass
class Adoption:
    root: str
    created: bool
    dry_run: bool
    semantic: bool
    clients: list[ClientSetup]
    # The store, and the files that were written beside it, as far as they are not committed.
    to_commit: list[str]
    imported: ImportResult | None = None
    git: GitSetup | None = None
    audit: AuditResult | None = None
    warnings: list[Notice] = field(default_factory=list)


def store_to_adopt(named: str | None) -> Path:
    """This repository's store, or where it is to be. One above the repository does not count."""
    if named:
        return Path(named).expanduser().resolve()
    repository = Repository.find(Path.cwd().resolve())
    if repository is None:
        raise Refused(
            "not_a_repository",
            "`setup` adopts the tool in a git repository, and this folder is in none. Run "
            "`git init`, or `memory-cli init` for a store alone.",
        )
    with suppress(Refused):
        if (found := find_root()).is_relative_to(repository.root):
            return found
    return default_root(repository.root)


def adopt(workspace: Workspace, write: WriteOptions) -> Adoption:
    """Safe to repeat. A step that is refused becomes a warning, and the others go on."""
    workspace.require_git("`setup`")
    started = init(workspace.root, write)
    semantic = current(workspace).config["search.semantic"]
    result = Adoption(started.root, started.created, write.dry_run, semantic, [], [])
    result.warnings += started.warnings
    top = Project(workspace).root
    with _as_warning(result, "The audit"):
        result.audit = audit(top)
        result.warnings += _take_warnings(result.audit)
    with _as_warning(result, "The import"):
        if files := [f for f in instruction_sources(top) if not _is_shipped_skill(f, top)]:
            result.imported = import_memories(workspace, files, write)
            result.warnings += _summarize_conflicts(_take_warnings(result.imported))
    for client in clients_in_use(workspace):
        with _as_warning(result, f"`setup {client}`"):
            result.clients.append(setup_client(workspace, client, write))
            result.warnings += _take_warnings(result.clients[-1])
    with _as_warning(result, "`setup git`"):
        result.git = setup_git(workspace, write)
        result.warnings += _take_warnings(result.git)
    # Several steps find the same thing missing.
    result.warnings = list({(w.code, w.path, w.message): w for w in result.warnings}.values())
    result.to_commit = _paths_to_commit(workspace, result)
    return result


def clients_in_use(workspace: Workspace) -> list[str]:
    """Those that the repository has files for, and those that are installed on this machine."""
    top, wired = Project(workspace).root, installed_clients(workspace)
    return [
        client
        for client, (program, paths) in _SIGNS.items()
        if client in wired or any((top / path).exists() for path in paths) or shutil.which(program)
    ]


def _is_shipped_skill(file: SourceFile, top: Path) -> bool:
    """Outside a client's hidden folder, a skill is a product, and not about working here."""
    parts = file.path.relative_to(top).parts if file.path else ()
    return SKILL in parts and not any(part.startswith(".") for part in parts)


@contextmanager
def _as_warning(result: Adoption, step: str) -> Iterator[None]:
    try:
        yield
    except Refused as refusal:
        result.warnings.append(Notice(refusal.code, "", f"{step} was left out. {refusal.message}"))


def _take_warnings(step: AuditResult | ImportResult | ClientSetup | GitSetup) -> list[Notice]:
    warnings, step.warnings = step.warnings, []
    return warnings


def _summarize_conflicts(warnings: list[Notice]) -> list[Notice]:
    others = [warning for warning in warnings if warning.code != "conflict"]
    if count := len(warnings) - len(others):
        statements = plural(count, "imported statement")
        message = f"{statements} may conflict with another. See `memory-cli check-conflicts --all`."
        others.append(Notice("conflict", "", message))
    return others


def _paths_to_commit(workspace: Workspace, result: Adoption) -> list[str]:
    """As they would be typed in the current folder."""
    repository = workspace.require_git("`setup`")
    changes: list[FileChange] = [change for client in result.clients for change in client.changes]
    for change in result.git.changes if result.git else ():
        # A hook manager's files are shared, and git's own hooks are not.
        file = Path(change.path).resolve()
        is_shared = file.is_relative_to(repository.root) and not file.is_relative_to(workspace.root)
        if is_shared and ".git" not in file.relative_to(repository.root).parts:
            changes.append(change)
    is_new = result.created or bool(result.imported and result.imported.results)
    paths = []
    for change in [
        FileChange(workspace.display_path("."), "created" if is_new else "unchanged"),
        *changes,
    ]:
        inside = Path(change.path).resolve().relative_to(repository.root).as_posix()
        differs = change.action != "unchanged" or uncommitted_paths(repository, inside)
        if differs and not has_ignore_rule(repository, inside):
            paths.append(change.path)
    return list(dict.fromkeys(paths))
