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


def renames(repository: Repository, since: str, *, staged: bool = False) -> dict[str, str]:
    """New paths by old path: in the work tree, or in the staging area."""
    if not _REVISION.fullmatch(since):
        return {}
    verb = ["diff-index", *["--cached"] * staged]
    found = _removals(repository, verb, [since], hook_index() if staged else {}) or {}
    return {old: new for old, new in found.items() if new}


def removals(repository: Repository, parent: str, commit: str) -> dict[str, str | None] | None:
    """Each path that a commit removed, with its new name if any. None if git cannot tell."""
    return _removals(repository, ["diff-tree", "-r"], [parent, commit], {})


def _removals(
    repository: Repository, verb: list[str], ends: list[str], env: dict[str, str]
) -> dict[str, str | None] | None:
    # Without -l0, git reports the files of a large move as deleted.
    options = ("--find-renames", "-l0", "--diff-filter=DR", "--name-status", "-z")
    done = repository.attempt(*verb, *options, *ends, "--", env=_OFFLINE | env)
    if done.returncode:
        return None
    columns = iter(os.fsdecode(done.stdout).split("\0")[:-1])
    return {next(columns): next(columns) if status[0] == "R" else None for status in columns}


def has_file(repository: Repository, commit: str, path: str) -> bool:
    return repository.attempt("cat-file", "-e", f"{commit}:{path}", env=_OFFLINE).returncode == 0


def last_change(repository: Repository, tip: str, path: str) -> list[str] | None:
    """The last commit that touched `path`, then its parents. None if git cannot tell."""
    last = ("rev-list", "--max-count=1", tip, "--", literal(path))
    found = repository.attempt(*last, env=_OFFLINE)
    if found.returncode or not found.stdout:
        return None if found.returncode else []
    # `rev-list --parents` with a path would give the previous commit that touched it.
    commit = found.stdout.decode().strip()
    return [commit, *repository.run("rev-parse", f"{commit}^@").decode().split()]


def last_addition(repository: Repository, tip: str, path: str) -> str | None:
    """The last commit that created `path`, or renamed a file to it."""
    options = ("--max-count=1", "--diff-filter=A", "--no-renames", "--no-follow", "--format=%H")
    log = ("log", *options, "--no-patch", "--no-show-signature", tip, "--", literal(path))
    return repository.attempt(*log, env=_OFFLINE).stdout.decode().strip() or None


def paths_added(repository: Repository, since: str, tip: str) -> set[str]:
    """The paths that any commit after `since` created."""
    if since == tip:
        return set()
    commits = repository.run("rev-list", f"{since}..{tip}")
    options = ("--stdin", "-r", "-c", "--root", "--no-commit-id", "--diff-filter=A", "--name-only")
    listed = repository.attempt("diff-tree", *options, "-z", stdin=commits, env=_OFFLINE).stdout
    return set(os.fsdecode(listed).split("\0"))


def file_versions(repository: Repository, path: str, most: int) -> list[tuple[str, str]]:
    """The last commits that touched a file, newest first, each with the name that it had then."""
    options = ("--follow", "--no-show-signature", "--format=%H", "--name-only", "-z")
    log = ("log", f"--max-count={most}", *options, "HEAD", "--", literal(path))
    listed = os.fsdecode(repository.attempt(*log, env=_OFFLINE).stdout)
    return re.findall(r"([0-9a-f]{40,64})\0\n([^\0]+)", listed)


def skipped_files(repository: Repository, *places: str) -> set[str]:
    """The files that a sparse checkout leaves out: all, or those at or under `places`."""
    if not os.path.exists(repository.git_dir / "info" / "sparse-checkout"):
        return set()
    asked = ("ls-files", "-t", "-z", "--", *map(literal, places))
    listed = os.fsdecode(repository.run(*asked, env=_OFFLINE)).split("\0")
    return {row.removeprefix("S ") for row in listed if row.startswith("S ")}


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


def shallow_boundary(repository: Repository) -> str:
    """The commits at which a shallow clone's history is cut. Empty for a whole one."""
    return (repository.common_dir / "shallow").read_text() if is_shallow(repository) else ""


def merge_base(repository: Repository, one: str, other: str) -> str | None:
    found = repository.attempt("merge-base", one, other, env=_OFFLINE)
    return found.stdout.decode().strip() if found.returncode == 0 else None
