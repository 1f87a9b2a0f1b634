"""Find a repository, and run git in it."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from memory_cli.git.deadline import OutOfTime, seconds_left
from memory_cli.results import Refused

if TYPE_CHECKING:
    from subprocess import CompletedProcess

# Inside a hook, git exports these: its own repository, which need not be this one, and the way in
# which its caller spells paths.
_HOOK_VARIABLES = frozenset(
    {"GIT_COMMON_DIR", "GIT_DIR", "GIT_INDEX_FILE", "GIT_PREFIX", "GIT_WORK_TREE"}
    | {"GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_LITERAL_PATHSPECS", "GIT_NOGLOB_PATHSPECS"}
)


class Repository:
    """A work tree, its own git directory, and the one that it shares with linked work trees."""

    def __init__(self, root: Path, git_dir: Path) -> None:
        self.root = root
        self.git_dir = git_dir
        self.common_dir = _read_pointer_file(git_dir / "commondir", "") or git_dir

    @classmethod
    def find(cls, start: Path) -> Repository | None:
        """The repository around `start`, found only through a `.git` entry.

        Git and libgit2 also accept any folder with HEAD, objects/ and refs/. Such a folder can be
        committed, and its config can name programs to run.
        """
        for folder in (start, *start.parents):
            entry = folder / ".git"
            git_dir = entry if os.path.isdir(entry) else _read_pointer_file(entry, "gitdir:")
            if git_dir and os.path.exists(git_dir / "HEAD"):
                return cls(folder, git_dir)
        return None

    @classmethod
    def create(cls, root: Path) -> Repository:
        _require_success(_run(["init", "--quiet"], root, None, {}), "init")
        return cls(root, root / ".git")

    def attempt(
        self, *arguments: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None
    ) -> CompletedProcess[bytes]:
        """Run git at the top of the work tree, whatever its exit code."""
        # Naming the git directory skips git's `safe.directory` check, so not for another's.
        mine = not hasattr(os, "geteuid") or self.git_dir.stat().st_uid == os.geteuid()
        named = [f"--git-dir={self.git_dir}", f"--work-tree={self.root}"] if mine else []
        return _run([*named, *arguments], self.root, stdin, env or {})

    def run(
        self, *arguments: str, stdin: bytes | None = None, env: Mapping[str, str] | None = None
    ) -> bytes:
        """Git's output, or a refusal that quotes git."""
        return _require_success(self.attempt(*arguments, stdin=stdin, env=env), arguments[0])

    def setting(self, key: str) -> str | None:
        return os.fsdecode(self.attempt("config", "--get", key).stdout).strip() or None

    def find_commit(self, revision: str) -> str | None:
        # `:/text` always names a commit, and would take a suffix for more of its text.
        peeled = revision if revision.startswith(":/") else f"{revision}^{{commit}}"
        found = self.attempt("rev-parse", "--verify", "--quiet", "--end-of-options", peeled)
        commit = found.stdout.decode().strip()
        # Git verifies `^HEAD` too, and prints it with its `^`.
        return commit if found.returncode == 0 and commit.isalnum() else None

    def commit_id(self, revision: str) -> str:
        commit = self.find_commit(revision)
        if commit is None:
            raise Refused(
                "unknown_revision",
                f"'{revision}' names no commit in {self.root}. `git log --oneline` lists them.",
            )
        return commit


def blob_id(data: bytes) -> str:
    """The id that git gives these bytes, so that a file and a commit compare without a read."""
    from hashlib import sha1

    return sha1(b"blob %d\0%b" % (len(data), data), usedforsecurity=False).hexdigest()


def _read_pointer_file(pointer: Path, prefix: str) -> Path | None:
    try:
        text = os.fsdecode(pointer.read_bytes())
    except OSError:
        return None
    if not text.startswith(prefix):
        return None
    return (pointer.parent / text.removeprefix(prefix).strip()).resolve()


def _run(
    arguments: list[str], cwd: Path, stdin: bytes | None, env: Mapping[str, str]
) -> CompletedProcess[bytes]:
    import subprocess

    inherited = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    try:
        return subprocess.run(
            [_program(), *arguments],
            cwd=cwd,
            input=stdin or b"",
            env={**inherited, **env},
            capture_output=True,
            check=False,
            timeout=seconds_left(),
        )
    except subprocess.TimeoutExpired:
        raise OutOfTime from None
    except FileNotFoundError:
        raise Refused("git_missing", "This needs the git program, which is not on PATH.") from None


def _program() -> str:
    if sys.platform != "win32":
        return "git"
    # Given a bare name, Windows would run a git.exe that came with the clone.
    for folder in filter(os.path.isabs, os.get_exec_path()):
        if os.path.isfile(program := os.path.join(folder, "git.exe")):
            return program
    raise FileNotFoundError


def _require_success(done: CompletedProcess[bytes], verb: str) -> bytes:
    if done.returncode != 0:
        said = (done.stderr + done.stdout).decode(errors="replace").strip()
        said = said or f"it exited with {done.returncode} and no message, as a silent hook would."
        # Git has its own words for a full disk, and puts them in the middle of its report.
        cause = "No space left on device. " if "Out of diskspace" in said else ""
        raise Refused("git_failed", f"{cause}git {verb} failed: {said}")
    return done.stdout
