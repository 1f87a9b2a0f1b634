"""Every change to every file, in one walk of history, and what is not committed yet."""

import os
from collections.abc import Iterator
from typing import NamedTuple

from memory_cli.git.repository import Repository
from memory_cli.git.trees import hook_index

_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_OPTIONAL_LOCKS": "0"}
_RAW = ("--raw", "--no-abbrev", "--no-renames", "-z")
# Stands for the blob of a file whose content is only on disk.
ON_DISK = "disk"


class PathChange(NamedTuple):
    # Counts commits back from the newest, which is 1. What is not committed is 0.
    age: int
    commit: str | None
    path: str
    # Blob ids. Empty where there is no file.
    old: str
    new: str


def committed_changes(repository: Repository, revisions: str) -> list[PathChange]:
    """Newest first. A merge has none of its own."""
    walk = repository.run("rev-list", "--no-merges", "--date-order", revisions, "--", env=_OFFLINE)
    listed = repository.run("diff-tree", "--stdin", "--root", "-r", *_RAW, stdin=walk, env=_OFFLINE)
    return list(_parse(listed))


def uncommitted_changes(repository: Repository, *, staged: bool) -> list[PathChange]:
    """HEAD against the staging area, or against the tracked files of the work tree."""
    where = ["--cached"] if staged else []
    env = {**_OFFLINE, **hook_index()}
    return list(_parse(repository.run("diff-index", *where, *_RAW, "HEAD", "--", env=env)))


def _parse(listed: bytes) -> Iterator[PathChange]:
    age, commit = 0, None
    columns = iter(os.fsdecode(listed).split("\0"))
    for column in columns:
        if column.startswith(":"):
            _, _, old, new, status = column.split()
            new = "" if status == "D" else new if new.strip("0") else ON_DISK
            yield PathChange(age, commit, next(columns), "" if status == "A" else old, new)
        elif column:
            age, commit = age + 1, column


def index_entries(repository: Repository) -> Iterator[tuple[str, str, str]]:
    """The mode, blob and path of all that git tracks, in a sparse checkout too."""
    listed = os.fsdecode(repository.run("ls-files", "--stage", "-z", env=hook_index()))
    for row in filter(None, listed.split("\0")):
        head, _, path = row.partition("\t")
        mode, blob, _ = head.split()
        yield mode, blob, path


def untracked_files(repository: Repository) -> list[str]:
    listed = repository.run("ls-files", "--others", "--exclude-standard", "-z")
    return [path for path in os.fsdecode(listed).split("\0") if path]


def ignored_among(repository: Repository, paths: list[str]) -> set[str]:
    asked = b"".join(os.fsencode(f"./{path}") + b"\0" for path in paths)
    done = repository.attempt("check-ignore", "--no-index", "--stdin", "-z", stdin=asked)
    return {path.removeprefix("./") for path in os.fsdecode(done.stdout).split("\0") if path}


def renames_in(repository: Repository, commit: str | None, edited: bool) -> dict[str, str]:
    """New paths by old path, in one commit or in the staging area.

    Only those with the same content, unless `edited` and this clone has the files to compare.
    """
    verb = ["diff-tree", "-r", "--no-commit-id"] if commit else ["diff-index", "--cached"]
    options = ("-M50%" if edited else "-M100%", "--diff-filter=R", "--name-status", "-z")
    env = {**_OFFLINE, **hook_index()}
    done = repository.attempt(*verb, *options, commit or "HEAD", "--", env=env)
    if done.returncode != 0:
        return renames_in(repository, commit, False) if edited else {}
    columns = os.fsdecode(done.stdout).split("\0")
    return dict(zip(columns[1::3], columns[2::3], strict=True))


def files_with_word(
    repository: Repository, word: str, commit: str | None, *, staged: bool
) -> list[str]:
    """In a commit, the staging area, or the work tree without its ignored files."""
    where = [commit] if commit else ["--cached" if staged else "--untracked"]
    options = ("-l", "-z", "-I", "-w", "-F", "--no-color", "--no-recurse-submodules", "-e", word)
    done = repository.attempt("grep", *options, *where, "--", env={**_OFFLINE, **hook_index()})
    return [
        path.removeprefix(f"{commit}:") for path in os.fsdecode(done.stdout).split("\0") if path
    ]


def dates_and_subjects(repository: Repository, commits: list[str]) -> dict[str, tuple[str, str]]:
    if not commits:
        return {}
    options = ("--no-walk", "--stdin", "--encoding=UTF-8", "--format=%cs %s")
    listed = repository.run("rev-list", *options, stdin="\n".join(commits).encode())
    rows = listed.decode(errors="replace").split("\n")
    pairs = zip(rows[::2], rows[1::2], strict=False)
    return {head.removeprefix("commit "): (row[:10], row[11:]) for head, row in pairs}


def is_partial(repository: Repository) -> bool:
    """Whether the clone was made with `--filter`, and so lacks the content of old files."""
    return any((repository.common_dir / "objects" / "pack").glob("*.promisor"))
