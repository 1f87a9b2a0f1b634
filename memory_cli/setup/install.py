"""Add a client's parts to a project, or take them out."""

import shutil
from dataclasses import dataclass
from importlib.util import find_spec

from memory_cli.git.commit import commit_paths
from memory_cli.results import Notice, Refused, UsageError
from memory_cli.setup.clients import CLIENTS
from memory_cli.setup.clients.claude import PRIVATE
from memory_cli.setup.clients.hook_commands import SetupOptions
from memory_cli.setup.clients.wiring import Project
from memory_cli.setup.files import FileChange, Files
from memory_cli.setup.hooks_part import Hooks
from memory_cli.setup.parts import NAME, Part, Server
from memory_cli.setup.toml_server import TomlServer
from memory_cli.store.change import WriteOptions, Written, require_writable
from memory_cli.store.workspace import Workspace

NEEDS_SDK = (
    "The MCP server needs the [mcp] extra. In your clone of memory-cli, run `pip install '.[mcp]'`."
)
PUT_ON_PATH = "In your clone of memory-cli, run `pipx install '.[mcp]'`."
# In a command, or in the list of arguments that OpenCode's plugin has.
_HOOK_FLAG = rb'\bhook"?(?:,? "?--client"?,? "?\w+"?)?,? "?--%b\b'
_BY_HAND = {
    ("claude", ".mcp.json"): f"Run `claude mcp add --scope local {NAME} -- {NAME} mcp`.",
    ("codex", ".codex/config.toml"): f"Run `codex mcp add {NAME} -- {NAME} mcp`.",
}


@dataclass
class ClientSetup(Written):
    # installed, removed or unchanged
    status: str
    client: str
    changes: list[FileChange]
    next_step: str | None = None


def setup_client(
    workspace: Workspace,
    client: str,
    write: WriteOptions,
    *,
    remove: bool = False,
    local: bool = False,
    guard: bool | None = None,
    learn: bool | None = None,
) -> ClientSetup:
    """Safe to repeat. With `local`, nothing that git would share is touched.

    With no word on `guard` or `learn`, it stays as it is.
    """
    if write.commit and local:
        raise UsageError("Give --local or --commit, not both: --local shares nothing.")
    repository = workspace.require_git("--commit") if write.commit else None
    if not write.dry_run:
        require_writable(workspace)
    project = Project(workspace)
    present = _present_options(project, client, local)
    options = SetupOptions(
        local,
        present.guard if guard is None else guard,
        present.learn if learn is None else learn,
    )
    files, wiring = Files(project.root), CLIENTS[client](project, options)
    for former in project.before_moves():
        for part, was in zip(wiring.parts, CLIENTS[client](former, options).parts, strict=True):
            if isinstance(part, Server | TomlServer) and isinstance(was, Server | TomlServer):
                part.former_entries.append(was.entry)
    parts = _removable_parts(project, files, client, local) if remove else wiring.parts
    skipped = [part for part in parts if local and _is_shared_with_team(files, part)]
    for part in parts:
        if part not in skipped:
            _edit(files, part, remove=remove, local=local)
    changes = [c for c in files.changes() if not remove or c.action != "unchanged"]
    changed = any(change.action != "unchanged" for change in changes)
    status = ("removed" if remove else "installed") if changed else "unchanged"
    result = ClientSetup(status, client, changes, dry_run=write.dry_run)
    if not remove:
        result.next_step = wiring.next_step
        result.warnings = [*_skipped_part_warnings(files, client, skipped), *missing_programs()]
    if not write.dry_run:
        files.save()
        if repository:
            message = f"{'Remove' if remove else 'Set up'} {NAME} for {client}"
            try:
                result.commit = commit_paths(repository, files.shared_paths(), message)
            except Refused as refusal:
                message = f"The files are written but not committed. {refusal.message}"
                raise Refused("not_committed", message) from None
    return result


def installed_clients(workspace: Workspace) -> list[str]:
    project = Project(workspace)
    return _find_installed_clients(project, Files(project.root))


def renewing_commands(workspace: Workspace) -> list[str]:
    """For each client whose hooks `setup` would now write differently, the command that does."""
    project = Project(workspace)
    files, commands = Files(project.root), []
    for client, wire in CLIENTS.items():
        for local in (False, True):
            hooks = wire(project, _present_options(project, client, local)).witness
            if isinstance(hooks, Hooks) and files.has_outdated(hooks):
                is_private = local or (
                    project.workspace.repository and not files.is_shared(files.place(hooks))
                )
                commands.append(f"{NAME} setup {client}{' --local' if is_private else ''}")
                break
    return commands


def missing_programs() -> list[Notice]:
    """What a client would fail to start on this machine."""
    notices = []
    if shutil.which(NAME) is None:
        message = f"{NAME} is not on PATH, so no client finds it. {PUT_ON_PATH}"
        notices.append(Notice("not_on_path", "", message))
    if find_spec("mcp") is None:
        notices.append(Notice("missing_extra", "", NEEDS_SDK))
    return notices


def _present_options(project: Project, client: str, local: bool) -> SetupOptions:
    hooks = CLIENTS[client](project, SetupOptions(local)).witness.path
    guard, learn = (project.mentions(hooks, _HOOK_FLAG % flag) for flag in (b"guard", b"learn"))
    return SetupOptions(local, guard, learn)


def _find_installed_clients(project: Project, files: Files) -> list[str]:
    found = [
        client
        for client, wire in CLIENTS.items()
        if any(files.has(wire(project, SetupOptions(local)).witness) for local in (False, True))
    ]
    # The server entry of these two is the generic one.
    is_generic = {"claude", "copilot"}.isdisjoint(found)
    return [client for client in found if client != "mcp" or is_generic]


def _removable_parts(project: Project, files: Files, client: str, local: bool) -> list[Part]:
    """The client's parts, without those that another client still uses."""
    in_use = {
        files.place(part)
        for other in _find_installed_clients(project, files)
        for options in (SetupOptions(), SetupOptions(local=True))
        if other != client and files.has((wiring := CLIENTS[other](project, options)).witness)
        for part in wiring.parts
        if files.has(part)
    }
    scopes = (True,) if local else (False, True)
    parts = [
        part for scope in scopes for part in CLIENTS[client](project, SetupOptions(scope)).parts
    ]
    return [part for part in parts if files.place(part) not in in_use]


def _is_shared_with_team(files: Files, part: Part) -> bool:
    file = files.place(part)
    if part.path in PRIVATE and file == files.folder.root / part.path:
        return files.is_tracked(file)
    return files.is_shared(file)


def _edit(files: Files, part: Part, *, remove: bool, local: bool) -> None:
    files.edit(part, remove=remove)
    # A private file that still holds something of the user's stays out of git.
    if (exclusion := files.exclusion(part)) and not (remove and files.remains(part)):
        files.edit(exclusion, remove=remove or not local)


def _skipped_part_warnings(files: Files, client: str, skipped: list[Part]) -> list[Notice]:
    return [
        Notice(
            "shared_file",
            files.folder.display_path(part.path),
            "Git shares this file, so --local left it alone. "
            + _BY_HAND.get((client, part.path), "Run this without --local to add to it."),
        )
        for part in skipped
        if not files.has(part)
    ]
