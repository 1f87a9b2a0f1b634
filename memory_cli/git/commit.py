"""Commit some paths through the git program, so that the user's hooks and signing apply."""

import os
from collections import Counter
from collections.abc import Iterable
from tempfile import TemporaryDirectory

from memory_cli.git.repository import Repository
from memory_cli.git.trees import literal
from memory_cli.results import Refused

_PATHS_ON_STDIN = ("--pathspec-from-file=-", "--pathspec-file-nul")
# What git keeps in its directory while an operation is under way. The first that is there counts.
_OPERATIONS = {
    "rebase-apply/applying": "`git am`",
    "rebase-apply": "rebase",
    "rebase-merge": "rebase",
    "BISECT_START": "bisect",
    "MERGE_HEAD": "merge",
    "sequencer": "cherry-pick or revert",
}
# These are refs, and so no files in a reftable repository.
_OPERATION_REFS = {"CHERRY_PICK_HEAD": "cherry-pick", "REVERT_HEAD": "revert"}


def unfinished_operation(repository: Repository) -> str | None:
    """The rebase, bisect or the like whose abort would drop a commit that is made now."""
    for name, operation in _OPERATIONS.items():
        if os.path.exists(repository.git_dir / name):
            return operation
    return next((op for ref, op in _OPERATION_REFS.items() if repository.find_commit(ref)), None)


def commit_paths(repository: Repository, paths: Iterable[str], message: str) -> str | None:
    """Commit `paths` alone and leave what else is staged. None if HEAD already has them."""
    if operation := unfinished_operation(repository):
        raise Refused(
            "not_committed",
            f"A {operation} is under way, and a commit made now could be lost with it. "
            "Commit the files when it is over.",
        )
    wanted = set(paths)
    tracked = wanted & _names(repository.run("ls-files", "-z"))
    present = {path for path in wanted if (repository.root / path).exists()}
    old_names = _old_spellings(repository, tracked & present, present)
    if old_names and repository.find_commit("HEAD"):
        return _commit_by_index(repository, wanted, old_names, message)
    new = present - tracked
    try:
        if new:
            repository.run("add", "--intent-to-add", *_PATHS_ON_STDIN, stdin=_pathspecs(new))
        differing = present
        if repository.find_commit("HEAD"):
            listed = repository.run("diff", "--name-only", "--no-renames", "-z", "HEAD", "--")
            differing = wanted & _names(listed)
        # Staged as new and removed since: the next commit must not bring it back.
        _unstage(repository, tracked - present - differing)
        if not differing:
            return None
        repository.run(
            *("commit", "--quiet", "--only", f"--message={message}", *_PATHS_ON_STDIN),
            stdin=_pathspecs(differing),
        )
    except Refused:
        _unstage(repository, new)
        raise
    return repository.commit_id("HEAD")


def _old_spellings(repository: Repository, tracked: set[str], present: set[str]) -> set[str]:
    """Names that seem to be there only because the file system ignores case."""
    spellings = Counter(path.lower() for path in present)
    files = {path: repository.root / path for path in tracked if spellings[path.lower()] > 1}
    return {path for path, file in files.items() if file.name not in os.listdir(file.parent)}


def _commit_by_index(
    repository: Repository, paths: set[str], old_names: set[str], message: str
) -> str:
    """`commit --only` would find the old names on disk and keep them, so this does its steps."""

    def stage(env: dict[str, str]) -> None:
        for how, names in (
            (["--force-remove"], old_names),
            (["--add", "--remove"], paths - old_names),
        ):
            listed = b"".join(os.fsencode(name) + b"\0" for name in sorted(names))
            repository.run("update-index", *how, "-z", "--stdin", stdin=listed, env=env)

    with TemporaryDirectory(dir=repository.git_dir) as folder:
        apart = {"GIT_INDEX_FILE": os.path.join(folder, "index")}
        repository.run("read-tree", "HEAD", env=apart)
        stage(apart)
        repository.run("commit", "--quiet", f"--message={message}", env=apart)
    stage({})
    return repository.commit_id("HEAD")


def _unstage(repository: Repository, paths: set[str]) -> None:
    if paths:
        forget = ("rm", "--cached", "--quiet", "--ignore-unmatch", *_PATHS_ON_STDIN)
        repository.attempt(*forget, stdin=_pathspecs(paths))


def _names(listed: bytes) -> set[str]:
    return set(os.fsdecode(listed).split("\0"))


def _pathspecs(paths: Iterable[str]) -> bytes:
    return b"\0".join(os.fsencode(literal(path)) for path in sorted(paths))
