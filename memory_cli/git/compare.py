"""What happened to files since a commit, up to another commit, the staging area or the work tree.

These use git's plumbing, which runs no diff program from the config and refreshes no index.
`since` may come from a store's file: a commit that this clone lacks gives an empty answer.
"""

import os
import re

from memory_cli.git.repository import Repository
from memory_cli.git.trees import hook_index, literal

# A partial clone would ask its remote for a missing object.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
_REVISION = re.compile(r"HEAD|[0-9a-f]{7,64}")


def renames(
    repository: Repository, since: str, until: str | None = None, *, staged: bool = False
) -> dict[str, str]:
    """New paths by old path. With no `until`: in the work tree, or in the staging area."""
    ends = [since, until] if until else [since]
    if not all(map(_REVISION.fullmatch, ends)):
        return {}
    verb = ["diff-tree", "-r"] if until else ["diff-index", *["--cached"] * staged]
    options = ("--find-renames", "--diff-filter=R", "--name-status", "-z")
    env = {**_OFFLINE, **(hook_index() if staged else {})}
    done = repository.attempt(*verb, *options, *ends, "--", env=env)
    columns = os.fsdecode(done.stdout).split("\0") if done.returncode == 0 else []
    return dict(zip(columns[1::3], columns[2::3], strict=True))


def has_file(repository: Repository, commit: str, path: str) -> bool:
    return repository.attempt("cat-file", "-e", f"{commit}:{path}", env=_OFFLINE).returncode == 0


def committed_name(repository: Repository, tip: str, path: str) -> str | None:
    """The name that `path` has in the commit `tip`, after any renames. None if it is gone."""
    seen = set()
    name: str | None = path
    while name and name not in seen:
        if has_file(repository, tip, name):
            return name
        seen.add(name)
        last = ("rev-list", "--max-count=1", "--parents", tip, "--", literal(name))
        removal = repository.attempt(*last, env=_OFFLINE).stdout.decode().split()
        name = renames(repository, removal[1], removal[0]).get(name) if removal[1:] else None
    return None


def is_untouched(repository: Repository, since: str, tip: str, path: str) -> bool:
    """Whether `tip` descends from `since`, with no commit in between that touched `path`."""
    if repository.attempt("merge-base", "--is-ancestor", since, tip, env=_OFFLINE).returncode:
        return False
    between = ("rev-list", "--max-count=1", f"{since}..{tip}", "--", literal(path))
    return not repository.attempt(*between, env=_OFFLINE).stdout


def file_at(repository: Repository, commit: str, path: str) -> bytes | None:
    """A file's bytes in a commit. None if it was not there, or if this clone lacks them."""
    if not _REVISION.fullmatch(commit) or "\0" in path:
        return None
    shown = repository.attempt("cat-file", "blob", f"{commit}:{path}", env=_OFFLINE)
    return shown.stdout if shown.returncode == 0 else None


def uncommitted_paths(repository: Repository, *places: str) -> set[str]:
    """The files at or under `places` that differ from HEAD. Converted line ends do not count."""
    options = ("--porcelain", "-z", "--untracked-files=all", "--ignored", "--no-renames")
    listed = repository.run("status", *options, "--", *map(literal, places), env=_OFFLINE)
    return {row[len("XY ") :] for row in os.fsdecode(listed).split("\0") if row}


def is_shallow(repository: Repository) -> bool:
    return os.path.exists(repository.common_dir / "shallow")


def merge_base(repository: Repository, one: str, other: str) -> str | None:
    found = repository.attempt("merge-base", one, other, env=_OFFLINE)
    return found.stdout.decode().strip() if found.returncode == 0 else None
