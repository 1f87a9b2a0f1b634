"""The pieces that go into a client's files. Each can be added, found and taken out again.

They work on a file's bytes. Empty bytes stand for no file.
"""

import re
from dataclasses import dataclass, field
from typing import Any, Protocol

from memory_cli.results import Json
from memory_cli.setup.formats import Settings, Text, expect
from memory_cli.store.decoding import Unreadable
from memory_cli.text import globs

NAME = "memory-cli"
BEGIN, END = f"<!-- {NAME}:begin -->", f"<!-- {NAME}:end -->"
_SECTION = re.compile(rf"(?ms)^{BEGIN}[ \t\r]*$.*?^{END}[ \t\r]*$\n?")
_HOOK_CALL = re.compile(rf"\b{NAME} hook\b")


class Part(Protocol):
    path: str

    def is_in(self, data: bytes) -> bool: ...

    def add_to(self, data: bytes) -> bytes: ...

    def remove_from(self, data: bytes) -> bytes: ...


@dataclass
class WholeFile:
    path: str
    content: bytes

    def is_in(self, data: bytes) -> bool:
        return bool(data)

    def add_to(self, data: bytes) -> bytes:
        return data if data.replace(b"\r\n", b"\n") == self.content else self.content

    def remove_from(self, data: bytes) -> bytes:
        return b""


@dataclass
class MarkedSection:
    """Marked lines in a markdown file that is otherwise a person's."""

    path: str
    body: str

    def is_in(self, data: bytes) -> bool:
        return self._find_section(Text(data).text) is not None

    def add_to(self, data: bytes) -> bytes:
        file, block = Text(data), f"{BEGIN}\n{self.body}{END}\n"
        if found := self._find_section(file.text):
            return file.to_bytes(file.text[: found.start()] + block + file.text[found.end() :])
        return file.to_bytes(file.with_block(block))

    def remove_from(self, data: bytes) -> bytes:
        file = Text(data)
        if not (found := self._find_section(file.text)):
            return data
        above, below = file.text[: found.start()], file.text[found.end() :]
        return file.to_bytes(re.sub(r"\n\n\Z", "\n", above) + below)

    def _find_section(self, text: str) -> re.Match[str] | None:
        found = _SECTION.search(text)
        markers = re.findall(rf"(?m)^(?:{BEGIN}|{END})", text)
        if markers != ([BEGIN, END] if found else []):
            raise Unreadable(
                f"It should have one line {BEGIN} and then one line {END}, or neither."
            )
        return found


@dataclass
class Server:
    """An entry among a client's MCP servers. One that is there stays, since people tune them."""

    path: str
    entry: Json

    def is_in(self, data: bytes) -> bool:
        return NAME in Settings(data).member("mcpServers")

    def add_to(self, data: bytes) -> bytes:
        settings = Settings(data)
        servers = settings.member("mcpServers")
        if NAME in servers:
            return data
        servers[NAME] = self.entry
        return settings.to_bytes()

    def remove_from(self, data: bytes) -> bytes:
        settings = Settings(data)
        servers = settings.member("mcpServers")
        if NAME not in servers:
            return data
        del servers[NAME]
        if not servers:
            del settings.document["mcpServers"]
        return settings.to_bytes()


@dataclass
class Hooks:
    """One item for each event. An event that calls the hook already is left as it is."""

    path: str
    items: dict[str, Json]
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
            present = expect(hooks.setdefault(event, []), list, f"hooks.{event}")
            if _without_ours(present) == present:
                present.append(item)
        return settings.to_bytes()

    def remove_from(self, data: bytes) -> bytes:
        settings = Settings(data)
        hooks = settings.member("hooks")
        left = {e: _without_ours(items) for e, items in hooks.items() if isinstance(items, list)}
        changed = {event: items for event, items in left.items() if items != hooks[event]}
        if not changed:
            return data
        for event, items in changed.items():
            hooks[event] = items
            if not items:
                del hooks[event]
        if not hooks:
            del settings.document["hooks"]
        return b"" if settings.document == self.header else settings.to_bytes()


def _without_ours(items: list[Any]) -> list[Any]:
    """An item is a handler, or a group that has handlers under `hooks`."""
    kept = []
    for item in items:
        handlers = item.get("hooks") if isinstance(item, dict) else None
        if handlers and isinstance(handlers, list):
            if others := _without_ours(handlers):
                kept.append(item | {"hooks": others})
        elif not (isinstance(item, dict) and _HOOK_CALL.search(str(item.get("command")))):
            kept.append(item)
    return kept


@dataclass
class Excluded:
    """A line of git's private ignore list, for a file that `--local` wrote."""

    path: str
    file: str

    @property
    def _lines(self) -> bytes:
        pattern = globs.escape(f"/{self.file}").replace("\n", "?")
        return f"# {NAME} setup --local\n{pattern}\n".encode()

    def is_in(self, data: bytes) -> bool:
        return self._lines in data

    def add_to(self, data: bytes) -> bytes:
        above = data.removesuffix(b"\n") + b"\n" if data else b""
        return data if self.is_in(data) else above + self._lines

    def remove_from(self, data: bytes) -> bytes:
        return data.replace(self._lines, b"")
