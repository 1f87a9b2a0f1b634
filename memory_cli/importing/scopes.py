"""Translate the globs of a client's rule into `applies_to`, which follows gitignore."""

import re
from typing import Any

from memory_cli.results import Json
from memory_cli.store.decoding import Unreadable
from memory_cli.text.globs import escape

# The key that holds a rule's globs, and whether one with no slash, such as `*.md`, holds at any
# depth. Claude Code and Cline (`paths`) keep it to the top. Those who write one for Cursor or
# Windsurf (`globs`), Copilot (`applyTo`) or Kiro mean every such file.
_AT_ANY_DEPTH = {"globs": True, "paths": False, "applyTo": True, "fileMatchPattern": True}
_EVERYWHERE = ("**", "**/*")
_MOST_BRACES = 100


def rule_scope(front: Json, folder: str) -> list[str]:
    """A rule's globs, else the `folder` that its file speaks for. Empty means everywhere."""
    start = f"{escape(folder)}/" if folder else ""
    always = str(front.get("alwaysApply")).strip().lower() == "true"
    always |= front.get("trigger") == "always_on" or front.get("inclusion") == "always"
    globs = [
        _translate(glob, folder, at_any_depth)
        for key, at_any_depth in _AT_ANY_DEPTH.items()
        for glob in ([] if always else _listed_globs(front.get(key)))
    ]
    everything = {start + glob for glob in (*_EVERYWHERE, "**/**")} | {"*"}
    if not any(glob.startswith("!") for glob in globs):
        if not globs or everything.intersection(globs):
            return [f"{start}**"] if start else []
        return list(dict.fromkeys(globs))
    return [f"{start}**", *globs] if all(glob.startswith("!") for glob in globs) else globs


def _translate(glob: str, folder: str, at_any_depth: bool) -> str:
    sign, glob = ("!", glob[1:]) if glob.startswith("!") else ("", glob)
    name = glob.removeprefix("./").lstrip("/")
    is_bare = "/" not in name.rstrip("/")
    floats = is_bare and name == glob and (at_any_depth or name in ("*", "**"))
    if folder:
        name = name.removeprefix(f"{folder}/").removeprefix(f"{escape(folder)}/")
        return f"{sign}{escape(folder)}/{'**/' if floats and name != '**' else ''}{name}"
    return f"{sign}/{name}" if is_bare and not floats else sign + name


def _listed_globs(value: Any) -> list[str]:
    """From a list or a line with commas. Gitignore has no braces, so they are spelled out."""
    if isinstance(value, list):
        return [glob for item in value for glob in _listed_globs(item)]
    line = value.strip() if isinstance(value, str) else ""
    line = line[1:-1] if line.startswith("[") and line.endswith("]") else line
    waiting = [part.strip().strip("\"'") for part in re.split(r",(?![^{]*\})", line)]
    globs: list[str] = []
    expansions = 0
    while waiting:
        if braces := re.fullmatch(r"(.*?)\{([^{}]*)\}(.*)", glob := waiting.pop(0)):
            if (expansions := expansions + 1) > _MOST_BRACES:
                raise Unreadable("The rule's globs have too many braces. Write them out.")
            waiting[:0] = [braces[1] + part.strip() + braces[3] for part in braces[2].split(",")]
        elif glob and glob != "null":
            globs.append(glob)
    return globs
