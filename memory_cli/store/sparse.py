"""Refuse a store that a sparse checkout leaves out: it would seem empty, or not to be there."""

import os
from collections.abc import Iterable
from pathlib import Path

from memory_cli.git.repository import Repository
from memory_cli.results import Refused
from memory_cli.store import layout

_PARTS = (layout.CONFIG, layout.MEMORIES, layout.TEST_CASES)


def require_checked_out(roots: Iterable[Path], code: str = "sparse_checkout") -> None:
    for root in roots:
        repository = Repository.find(root)
        if repository is None or not os.path.exists(repository.git_dir / "info/sparse-checkout"):
            continue
        import shlex

        from memory_cli.git.compare import skipped_files

        prefix = root.relative_to(repository.root).as_posix()
        if skipped_files(repository, *(layout.join_path(prefix, part) for part in _PARTS)):
            folders = layout.FOLDERS if prefix == "." else [prefix]
            raise Refused(
                code,
                f"The store in {root} is outside this sparse checkout, in whole or in part. "
                f"Run `git sparse-checkout add {shlex.join(folders)}` in {repository.root}.",
                path=str(root),
            )
