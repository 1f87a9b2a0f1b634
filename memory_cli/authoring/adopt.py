"""Use an existing folder of the repository as the store's pages, without moving it."""

import os
from pathlib import Path

from memory_cli.index.corpus import Corpus
from memory_cli.results import Refused, plural
from memory_cli.store import layout
from memory_cli.store.change import Change
from memory_cli.store.config import with_setting
from memory_cli.store.snapshot import Snapshot

# Pages that were written for another tool should not block a first commit.
ONLY_WARNINGS = ("dangling_link", "oversized_page")


def pages_setting(folder: Path, root: Path, boundary: Path) -> str:
    """`pages.dir` for `folder`, in a store at `root` whose repository is at `boundary`."""
    real = folder.resolve()
    if not real.is_dir():
        raise Refused("not_found", f"{folder} is not a folder. Name one that holds .md files.")
    if not real.is_relative_to(boundary) or ".git" in real.relative_to(boundary).parts:
        raise Refused(
            "outside_repository",
            f"{folder} is not among the files of {boundary}, and a store reads nothing outside its "
            f"repository. Copy the pages in with `memory-cli ingest --dir {folder}`.",
        )
    return Path(os.path.relpath(real, root)).as_posix()


def adopt_pages(change: Change, setting: str) -> int | None:
    """Point the config at the folder, and give the number of pages there if it can be read."""
    config = with_setting(change.read_json(layout.CONFIG), "pages.dir", setting)
    checks = config["validate"] = _dict_or_empty(config.get("validate"))
    checks["severity"] = dict.fromkeys(ONLY_WARNINGS, "warning") | _dict_or_empty(
        checks.get("severity")
    )
    change.write_json(layout.CONFIG, config)
    if not change.workspace.root.is_dir():  # In a dry run, `..` leads nowhere yet.
        return None
    adopted = _page_files(change.after)
    if left := _page_files(change.before) - adopted:
        message = f"The store no longer reads the {plural(len(left), 'page')} here. Move them over."
        change.warn("pages_left", change.before.config["pages.dir"], message)
    change.warnings += Corpus.of(change.after).warnings()
    return len(adopted)


def _dict_or_empty(value: object) -> dict[str, object]:
    return value if isinstance(value, dict) else {}


def _page_files(snapshot: Snapshot) -> set[str]:
    paths = (path for path in snapshot.entry_files() if path.endswith(".md"))
    return set(map(snapshot.workspace.repository_path, paths))
