"""Make a store, or move a reference store to the current format."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from memory_cli.advice import Advice, Argument
from memory_cli.authoring.adopt import adopt_pages, pages_setting
from memory_cli.checks.suite import run_suite
from memory_cli.checks.verdict import Failure
from memory_cli.git.repository import Repository
from memory_cli.results import Json, Refused
from memory_cli.store import layout
from memory_cli.store.change import Change, WriteOptions, Written, open_change, require_writable
from memory_cli.store.config import SETTINGS, with_setting
from memory_cli.store.dialect import FORMAT
from memory_cli.store.journal import KEEP_FILE
from memory_cli.store.layers import stores_above
from memory_cli.store.reading import current
from memory_cli.store.sparse import require_checked_out
from memory_cli.store.workspace import Workspace, is_store, store_in

_WRITTEN_SETTINGS = (
    "priority_thresholds.blocking_failure",
    "priority_thresholds.warning_failure",
    "performance_budget_ms.p95_search",
    "performance_budget_ms.full_test_suite",
    "search.limit",
    "search.languages",
    "search.semantic",
    "tests.max_rank",
)


@dataclass
class InitResult(Written):
    status: str
    root: str
    memories: str
    test_cases: str
    created: bool
    next: list[str]
    git_initialized: bool = False
    upgraded: bool = False
    # After an upgrade: the queries whose verdict is not what it was.
    tests: dict[str, list[Failure]] = field(default_factory=dict)
    pages_dir: str | None = None
    page_count: int | None = None
    semantic: bool = False
    # The stores above it, nearest first.
    above: list[str] = field(default_factory=list)


def default_root(folder: Path) -> Path:
    """The folder itself if it is empty or a store already, else its `.memory`."""
    empty = not set(os.listdir(folder)) - {".git"}
    return store_in(folder) or (folder if empty else folder / ".memory")


def init(
    root: Path,
    write: WriteOptions,
    *,
    git: bool = True,
    upgrade: bool = False,
    own_repository: bool = False,
    pages: Path | None = None,
    semantic: bool = False,
) -> InitResult:
    """Safe to repeat. With `own_repository`, one around the folder does not count."""
    workspace = Workspace(root)
    created = not is_store(workspace.root)
    beside = (
        workspace.root.parent if workspace.root.name == ".memory" else workspace.root / ".memory"
    )
    require_checked_out([workspace.root, beside] if created else [workspace.root])
    outside = workspace.repository is None or (own_repository and workspace.prefix != ".")
    is_reference = not created and current(workspace).config.is_reference
    upgraded, left_alone = is_reference and upgrade, is_reference and not upgrade
    new_repository = git and outside and not left_alone
    boundary = workspace.boundary
    if new_repository:
        # A hidden store belongs to the project around it.
        hidden = workspace.root.name == ".memory" and not own_repository
        boundary = workspace.root.parent if hidden else workspace.root
    if (pages or semantic) and left_alone:
        message = "is a reference store, which init leaves as it is."
        advice = Advice("Add {}.", Argument("upgrade", True))
        raise Refused("reference_store", f"{workspace.root} {message}", advice)
    pages_dir = pages_setting(pages, workspace.root, boundary) if pages else None
    if not write.dry_run:
        _prepare(workspace, boundary if new_repository else None, semantic)
        workspace = Workspace(root)
    workspace.boundary = boundary  # A dry run has not made the repository.
    tests = {}
    with open_change(workspace, write) as change:
        if created or upgraded:
            _write_config(change)
        if semantic:
            _turn_on_model(change)
        page_count = adopt_pages(change, pages_dir) if pages_dir else None
        if not left_alone:
            _keep_folders(change)
        if upgraded:
            tests = _changed_tests(change)
        written = change.apply("Start a memory store" if created else "Update the store's settings")
    hints = ['memory-cli add "TEXT" -q "a question that it answers"', "memory-cli test"]
    if pages:
        hints = ['memory-cli search "a question"', "memory-cli validate"]
    return InitResult(
        status="initialized",
        root=str(workspace.root),
        memories=str(workspace.root / layout.MEMORIES),
        test_cases=str(workspace.root / layout.TEST_CASES),
        created=created,
        next=["memory-cli init --upgrade --dry-run"] if left_alone else hints,
        git_initialized=new_repository,
        upgraded=upgraded,
        tests=tests,
        pages_dir=workspace.display_path(pages_dir) if pages_dir else None,
        page_count=page_count,
        semantic=semantic,
        above=[workspace.open(each).prefix for each in stores_above(workspace)],
        **vars(written),
    )


def _prepare(workspace: Workspace, repository: Path | None, semantic: bool) -> None:
    """Download the model before making anything, so that a failure leaves nothing behind."""
    require_writable(workspace)
    if semantic:
        from memory_cli.search.semantic.download import download_model

        download_model(current(workspace).config["search.model"])
    _make_folder(workspace.root)
    if repository:
        Repository.create(repository)


def _turn_on_model(change: Change) -> None:
    config = change.read_json(layout.CONFIG)
    change.write_json(layout.CONFIG, with_setting(config, "search.semantic", True))


def _make_folder(root: Path) -> None:
    try:
        root.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Refused("write_failed", f"Cannot make the folder {root}: {error.strerror}.") from None


def _write_config(change: Change) -> None:
    """Write the config, keeping the settings that the file already has."""
    config: Json = {"format": FORMAT, **change.read_json(layout.CONFIG)}
    for key in _WRITTEN_SETTINGS:
        section, name = key.split(".")
        if isinstance(config.setdefault(section, {}), dict):
            config[section].setdefault(name, SETTINGS[key][0])
    change.write_json(layout.CONFIG, config)


def _keep_folders(change: Change) -> None:
    """Put a placeholder file in each empty folder, since git tracks only files."""
    folders = [layout.MEMORIES, layout.TEST_CASES]
    if change.after.config["pages.dir"] == SETTINGS["pages.dir"][0]:
        folders.append(change.after.config["pages.dir"])
    for folder in folders:
        if not change.after.listing(folder, ""):
            change.write(f"{folder}/{KEEP_FILE}", b"")


def _changed_tests(change: Change) -> dict[str, list[Failure]]:
    before, after = run_suite(change.before), run_suite(change.after)
    old, new = ({(f.path, f.probe): f for f in run.failures} for run in (before, after))
    change.warnings += [notice for notice in after.warnings if notice not in before.warnings]
    worse = [f for key, f in new.items() if key not in old or old[key].severity != f.severity]
    return {"broken": worse, "fixed": [failure for key, failure in old.items() if key not in new]}
