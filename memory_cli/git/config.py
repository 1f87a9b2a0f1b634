"""Our own section of git's configuration, read without starting git where there is none."""

import os
import re
from contextlib import suppress
from pathlib import Path

from memory_cli.git.repository import Repository

_OURS_OR_INCLUDED = rb"(?i)\[\s*(?:memory|include)"


def config_files(repository: Repository) -> list[Path]:
    """Those that git reads by itself, whether or not they exist."""
    home = Path(os.path.expanduser("~"))
    named = map(os.environ.get, ("GIT_CONFIG_SYSTEM", "GIT_CONFIG_GLOBAL"))
    return [
        *map(Path, filter(None, named)),
        Path("/etc/gitconfig"),
        Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git", "config"),
        home / ".gitconfig",
        repository.common_dir / "config",
        repository.git_dir / "config.worktree",
    ]


def included_paths(repository: Repository) -> list[str]:
    """The values of `memory.include`."""
    if not _may_have_section(repository):
        return []
    listed = repository.attempt("config", "--type=path", "-z", "--get-all", "memory.include")
    return list(filter(None, os.fsdecode(listed.stdout).split("\0")))


def _may_have_section(repository: Repository) -> bool:
    for file in config_files(repository):
        with suppress(OSError):
            if re.search(_OURS_OR_INCLUDED, file.read_bytes()):
                return True
    given = (value for name, value in os.environ.items() if name.startswith("GIT_CONFIG_"))
    return any("memory.include" in value.lower() for value in given)
