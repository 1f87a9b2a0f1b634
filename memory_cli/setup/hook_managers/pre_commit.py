"""The pre-commit framework runs the hooks that `.pre-commit-config.yaml` lists under `repos`."""

import re
import shlex
from pathlib import Path
from typing import Any

from memory_cli.setup import yaml_splice
from memory_cli.setup.hook_managers.manager import (
    HOOKS,
    HookManager,
    check_name,
    one_line_check,
    parse_yaml,
    require_meaning,
)
from memory_cli.store.decoding import Unreadable


class PreCommit(HookManager):
    name = "pre-commit"
    signature = "hook-impl"

    def config(self, hook: str) -> Path:
        return self.root / ".pre-commit-config.yaml"

    def has_check(self, text: str, hook: str, prefix: str) -> bool:
        listed = (each for repo in _repos(parse_yaml(text)) for each in repo["hooks"])
        return any(_is_ours(each, prefix) or _is_published(each, prefix) for each in listed)

    def add_check(self, text: str, hook: str, prefix: str) -> str:
        if self.has_check(text, hook, prefix):
            return text
        check = {
            "id": "memory-cli",
            "name": check_name(prefix),
            "entry": _entry(prefix),
            "language": "system",
            "pass_filenames": False,
            "always_run": True,
            "verbose": True,
            "stages": list(HOOKS),
        }
        document, added = parse_yaml(text), [{"repo": "local", "hooks": [check]}]
        expected = document | {"repos": _repos(document) + added}
        return require_meaning(yaml_splice.insert(text, ["repos"], added), expected)

    def remove_check(self, text: str, hook: str, prefix: str) -> str:
        document = parse_yaml(text)
        repos = _repos(document)
        for number, repo in enumerate(repos):
            for place in (n for n, each in enumerate(repo["hooks"]) if _is_ours(each, prefix)):
                del repo["hooks"][place]
                steps: list[yaml_splice.Step] = ["repos", number, "hooks", place]
                if not repo["hooks"]:
                    del repos[number], steps[2:]
                left = yaml_splice.remove(text, steps)
                if not repos:
                    left = re.sub(r"(?m)^repos:", "repos: []", left)
                return require_meaning(left, document)
        return text


def _entry(prefix: str) -> str:
    return shlex.join(["sh", "-c", one_line_check(prefix)])


def _repos(document: dict[str, Any]) -> list[Any]:
    repos = document.get("repos") or []
    if isinstance(repos, list) and all(
        isinstance(repo, dict)
        and isinstance(repo.get("hooks"), list)
        and all(isinstance(each, dict) for each in repo["hooks"])
        for repo in repos
    ):
        return repos
    raise Unreadable("'repos' is not a list of repositories with hooks.")


def _is_ours(listed: dict[str, Any], prefix: str) -> bool:
    return listed.get("entry") == _entry(prefix)


def _is_published(listed: dict[str, Any], prefix: str) -> bool:
    """The hook of this tool's own repository, which the user has listed for this store."""
    if listed.get("id") != "memory-cli" or "entry" in listed:
        return False
    named = re.search(r"--store[= ](.+?)/?$", " ".join(map(str, listed.get("args") or ())))
    return named[1] == prefix if named else prefix in (".", ".memory")
