"""Our hooks in a client's JSON settings, among those of its user."""

import re
from dataclasses import dataclass, field
from typing import Any

from memory_cli.results import Json
from memory_cli.setup.formats import Settings, expect
from memory_cli.setup.parts import NAME

_COMMAND_KEYS = ("command", "commandWindows", "bash", "powershell")
_CALL = re.compile(rf"\b{NAME} hook\b")
_AS_WRITTEN = re.compile(rf"^command -v {NAME} >/dev/null 2>&1 && {NAME} hook\b.* \|\| true$")
# What 0.1.0 wrote for Claude Code's PostToolUse.
_FORMER_MATCHER = "Read|Edit|MultiEdit|Write|NotebookEdit"


@dataclass
class Hooks:
    """An item is a handler, or a group that has handlers under `hooks`.

    A command or matcher that is as `setup` wrote it is brought up to date. What a person has
    changed stays.
    """

    path: str
    # By event. None for one that is not to call the hook.
    items: dict[str, Json | None]
    # What the format requires beside `hooks`.
    header: Json = field(default_factory=dict)

    def is_in(self, data: bytes) -> bool:
        return self.remove_from(data) != data

    def add_to(self, data: bytes) -> bytes:
        settings = Settings(data)
        for name, value in self.header.items():
            settings.document.setdefault(name, value)
        hooks = settings.member("hooks")
        for event, item in self.items.items():
            if item:
                _add_or_renew(expect(hooks.setdefault(event, []), list, f"hooks.{event}"), item)
            else:
                _remove(hooks, event, _AS_WRITTEN)
        return settings.to_bytes()

    def is_outdated(self, data: bytes) -> bool:
        """An event that is missing does not count, since a person may have taken it out."""
        present = Settings(data).member("hooks")
        ours = {
            event: item
            for event, item in self.items.items()
            if _remove(dict(present), event, _CALL)
        }
        renewed: Json = Settings(Hooks(self.path, ours).add_to(data)).member("hooks")
        return bool(renewed != present)

    def remove_from(self, data: bytes) -> bytes:
        settings = Settings(data)
        hooks = settings.member("hooks")
        if not [event for event in list(hooks) if _remove(hooks, event, _CALL)]:
            return data
        if not hooks:
            del settings.document["hooks"]
        return b"" if settings.document == self.header else settings.to_bytes()


def _add_or_renew(present: list[Any], wanted: Json) -> None:
    (new,) = _handlers(wanted)
    ours = [(item, h) for item in present for h in _handlers(item) if _runs(h, _CALL)]
    if not ours:
        present.append(wanted)
    for item, handler in ours:
        if _runs(handler, _AS_WRITTEN):
            handler.update({key: new[key] for key in _COMMAND_KEYS if key in new})
        if item.get("matcher") == _FORMER_MATCHER and "matcher" in wanted:
            if len(_handlers(item)) == 1:
                item["matcher"] = wanted["matcher"]
            else:
                # The other handlers must not start to run for more tools.
                item["hooks"].remove(handler)
                present.append(wanted | {"hooks": [handler]})


def _remove(hooks: Json, event: str, command: re.Pattern[str]) -> bool:
    """Take out the event's handlers that run `command`, and say whether there were any."""
    items = hooks.get(event)
    if not isinstance(items, list):
        return False
    kept = []
    for item in items:
        others = [handler for handler in _handlers(item) if not _runs(handler, command)]
        if others == _handlers(item):
            kept.append(item)
        elif others:
            kept.append(item | {"hooks": others})
    if kept == items:
        return False
    hooks[event] = kept
    if not kept:
        del hooks[event]
    return True


def _handlers(item: Any) -> list[Any]:
    handlers = item.get("hooks") if isinstance(item, dict) else None
    return handlers if isinstance(handlers, list) else [item]


def _runs(handler: Any, command: re.Pattern[str]) -> bool:
    commands = map(handler.get, _COMMAND_KEYS) if isinstance(handler, dict) else ()
    return any(command.search(str(each)) for each in commands)
