"""Which files and commits to look in, for text that is no longer where it was."""

import os
import re

from memory_cli.git.repository import Repository
from memory_cli.git.trees import hook_index, literal

# A partial clone would ask its remote for a missing object.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
# A commit may be named by a store's file, so it must not pass for an option.
_COMMIT = re.compile(r"[0-9a-f]{7,64}")


def visible_files(repository: Repository, folder: str = ".") -> list[str]:
    """The files under `folder` that are not ignored, with those that a sparse checkout omits."""

    def list_files(*options: str) -> set[str]:
        return set(_paths(repository, "ls-files", "-z", *options, "--", literal(folder)) or [])

    listed = list_files("--cached", "--others", "--exclude-standard")
    return sorted(listed - list_files("--deleted"))


def files_under(repository: Repository, commit: str, folder: str) -> list[str]:
    if not _COMMIT.fullmatch(commit) or "\0" in folder:
        return []
    options = ("-r", "-z", "--name-only")
    return _paths(repository, "ls-tree", *options, commit, "--", literal(f"{folder}/")) or []


def files_written(repository: Repository, since: str, until: str | None) -> list[str]:
    """Added or changed up to a commit, the staging area ("") or the work tree (None).

    Every file, if this clone lacks `since`.
    """
    verb = ["diff-tree", "-r"] if until else ["diff-index", *["--cached"] * (until == "")]
    options = ("-z", "--name-only", "--no-renames", "--diff-filter=AM")
    ends = [since, until] if until else [since]
    written = _paths(repository, *verb, *options, *ends, "--") if _COMMIT.fullmatch(since) else None
    if written is None:
        return visible_files(repository)
    if until is None:
        written += _paths(repository, "ls-files", "-z", "--others", "--exclude-standard") or []
    return written


def uncommitted_edits(repository: Repository) -> list[str]:
    return _paths(repository, "diff-index", "-z", "--name-only", "HEAD", "--") or []


def commits_to(repository: Repository, path: str, since: str, most: int) -> list[str]:
    """The first commits to `path` after `since`. The latest, if this clone lacks `since`."""
    if _COMMIT.fullmatch(since):
        after = ("rev-list", "--reverse", f"{since}..HEAD", "--", literal(path))
        if (listed := repository.attempt(*after, env=_OFFLINE)).returncode == 0:
            return listed.stdout.decode().split()[:most]
    latest = ("rev-list", f"--max-count={most}", "HEAD", "--", literal(path))
    return repository.attempt(*latest, env=_OFFLINE).stdout.decode().split()


def _paths(repository: Repository, *arguments: str) -> list[str] | None:
    done = repository.attempt(*arguments, env={**_OFFLINE, **hook_index()})
    return os.fsdecode(done.stdout).split("\0")[:-1] if done.returncode == 0 else None
