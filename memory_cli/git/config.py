"""Our own section of git's configuration, read without starting git where there is none."""

import os
import re
from contextlib import suppress
from pathlib import Path

from memory_cli.git.repository import Repository

# An included file whose name is escaped, or starts at git's own prefix, takes git to find.
_TAKES_GIT = r"(?i)\[\s*memory\s*\]|\bpath\s*=.*(?:\\|%\()"
_PATH_VALUE = r"""(?i)\bpath\s*=((?:"[^"\n]*"|[^"#;\n])*)"""
# Git's own limit.
_MOST_NESTED = 10


def config_files(repository: Repository) -> dict[Path, str]:
    """Those that git may read, with their text. One that does not exist has none."""
    texts: dict[Path, str] = {}
    files = _standard_files(repository)
    for _ in range(_MOST_NESTED + 1):
        new = {file: _read(file) for file in files if file not in texts}
        texts |= new
        files = [each for file, text in new.items() for each in _included_files(file, text)]
    return texts


def _standard_files(repository: Repository) -> list[Path]:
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


def _read(file: Path) -> str:
    with suppress(OSError, ValueError):
        return os.fsdecode(file.read_bytes())
    return ""


def _included_files(file: Path, text: str) -> list[Path]:
    """Whatever their conditions. The `path` of another section only costs a look."""
    values = re.findall(_PATH_VALUE, text) if "[include" in text.lower() else []
    return [file.parent / os.path.expanduser(value.strip().replace('"', "")) for value in values]


def _may_have_section(repository: Repository) -> bool:
    texts = (text.lower() for text in config_files(repository).values())
    if any(re.search(_TAKES_GIT, text) for text in texts if "memory" in text or "[include" in text):
        return True
    given = (value for name, value in os.environ.items() if name.startswith("GIT_CONFIG_"))
    return any("memory.include" in value.lower() for value in given)
