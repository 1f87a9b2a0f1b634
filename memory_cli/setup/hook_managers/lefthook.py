"""lefthook runs the `commands` of each hook in its config, which is YAML, TOML or JSON."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from memory_cli.setup import yaml_splice
from memory_cli.setup.formats import Settings
from memory_cli.setup.hook_managers.manager import (
    HookManager,
    check_name,
    one_line_check,
    parse_yaml,
    require_meaning,
)
from memory_cli.store.decoding import Unreadable

_STEMS = ("lefthook", ".lefthook", ".config/lefthook")
_SUFFIXES = (".yml", ".yaml", ".json", ".toml")


class Lefthook(HookManager):
    name = "lefthook"
    signature = "call_lefthook"

    def config(self, hook: str) -> Path:
        files = (self.root / f"{stem}{suffix}" for stem in _STEMS for suffix in _SUFFIXES)
        return next(filter(Path.is_file, files), self.root / "lefthook.yml")

    def private_config(self) -> Path:
        shared = self.config("")
        return shared.with_stem(f"{shared.stem}-local")

    def has_check(self, text: str, hook: str, prefix: str) -> bool:
        return bool(_name_of_check(self._parse(text), hook, prefix))

    def add_check(self, text: str, hook: str, prefix: str) -> str:
        document = self._parse(text)
        if _name_of_check(document, hook, prefix):
            return text
        name = check_name(prefix)
        name = f"memory-cli {prefix}" if name in _commands(document, hook) else name
        # lefthook splits a key at its dots.
        command = {name.replace(".", "_"): {"run": one_line_check(prefix)}}

        def add(to: Any) -> None:
            for key in (hook, "commands"):
                if not to.get(key):
                    to[key] = {}
                to = to[key]
            to.update(command)

        return self._edit(text, add, lambda: yaml_splice.insert(text, (hook, "commands"), command))

    def remove_check(self, text: str, hook: str, prefix: str) -> str:
        document = self._parse(text)
        if not (name := _name_of_check(document, hook, prefix)):
            return text
        keys = [hook, "commands", name]
        if len(document[hook]["commands"]) == 1:
            keys = keys[:1] if len(document[hook]) == 1 else keys[:2]

        def remove(of: Any) -> None:
            for key in keys[:-1]:
                of = of[key]
            del of[keys[-1]]

        return self._edit(text, remove, lambda: yaml_splice.remove(text, keys))

    def _parse(self, text: str) -> Any:
        suffix = self.config("").suffix
        if suffix not in (".json", ".toml"):
            return parse_yaml(text)
        import tomlkit

        try:
            return tomlkit.parse(text) if suffix == ".toml" else dict(json.loads(text or "{}"))
        except (TypeError, ValueError):
            raise Unreadable(f"It is not valid {suffix[1:].upper()}.") from None

    def _edit(self, text: str, change: Callable[[Any], None], splice: Callable[[], str]) -> str:
        suffix = self.config("").suffix
        if suffix == ".json":
            settings = Settings(text.encode())
            change(settings.document)
            return settings.to_bytes().decode()
        document = self._parse(text)
        change(document)
        return document.as_string() if suffix == ".toml" else require_meaning(splice(), document)


def _commands(document: Any, hook: str) -> dict[str, Any]:
    settings = document.get(hook) or {}
    commands = (settings.get("commands") or {}) if isinstance(settings, dict) else None
    if not isinstance(commands, dict):
        raise Unreadable(f"The commands of {hook} are not a mapping.")
    return commands


def _name_of_check(document: Any, hook: str, prefix: str) -> str | None:
    commands, line = _commands(document, hook).items(), one_line_check(prefix)
    return next((n for n, c in commands if isinstance(c, dict) and c.get("run") == line), None)
