"""Tell whether git ignores a file."""

import os
from collections.abc import Collection
from pathlib import Path

from memory_cli.git.repository import Repository
from memory_cli.git.trees import literal
from memory_cli.results import Refused


def tracked_files(repository: Repository) -> set[str]:
    return set(os.fsdecode(repository.run("ls-files", "-z")).split("\0"))


def is_tracked(repository: Repository, path: str) -> bool:
    return bool(repository.run("ls-files", "--", literal(path)))


def has_ignore_rule(repository: Repository, path: str) -> bool:
    """Whether a rule matches `path`. Git ignores such a file unless it is tracked."""
    asked = os.fsencode(f"./{path}") + b"\0"
    done = repository.attempt("check-ignore", "--no-index", "--stdin", "-z", stdin=asked)
    if done.returncode not in (0, 1):
        said = done.stderr.decode(errors="replace").strip()
        raise Refused("git_failed", f"git cannot tell whether it ignores {path}: {said}")
    return done.returncode == 0


def ignoring_rules(repository: Repository, paths: Collection[str]) -> dict[str, str]:
    """For each of `paths` that git ignores, the rule and where it stands."""
    if not paths:
        return {}
    asked = os.fsencode("".join(f"./{path}\0" for path in paths))
    # Without --no-index, git goes through all tracked files for each path.
    done = repository.attempt("check-ignore", "--no-index", "-v", "--stdin", "-z", stdin=asked)
    columns = iter(os.fsdecode(done.stdout).split("\0"))
    rules = {
        path.removeprefix("./"): f"`{pattern}` ({source}:{line})"
        for source, line, pattern, path in zip(columns, columns, columns, columns, strict=False)
        if not pattern.startswith("!")
    }
    tracked = tracked_files(repository) if rules else set()
    return {path: rule for path, rule in rules.items() if path not in tracked and path in paths}


def rule_files(repository: Repository, path: str) -> list[str]:
    """The files, there or not, that decide what `has_ignore_rule` says of `path`."""
    home = Path(os.path.expanduser("~"))
    personal = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config", "git")
    settings = repository.run("config", "--list", "--name-only", "--show-origin", "-z")
    origins = os.fsdecode(settings).split("\0")[::2]
    named = [origin.removeprefix("file:") for origin in origins if origin.startswith("file:")]
    if excludes := repository.setting("core.excludesFile"):
        named.append(os.path.expanduser(excludes))
    files = {
        *(repository.root / name for name in named),
        *(repository.root / folder / ".gitignore" for folder in Path(path).parents),
        *(home / ".gitconfig", personal / "config", personal / "ignore"),
        repository.common_dir / "info" / "exclude",
    }
    return sorted(map(str, files))


def ignored_name(repository: Repository, path: str) -> str | None:
    """The name of the topmost part of `path` that git ignores, such as `node_modules`."""
    names = path.split("/")
    asked = "".join(f"./{'/'.join(names[: n + 1])}\0" for n in range(len(names)))
    done = repository.attempt("check-ignore", "--stdin", "-z", stdin=os.fsencode(asked))
    return os.fsdecode(done.stdout).partition("\0")[0].rpartition("/")[2] or None
