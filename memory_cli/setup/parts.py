"""The pieces that go into a client's files. Each can be added, found and taken out again.

They work on a file's bytes. Empty bytes stand for no file.
"""

import re
from dataclasses import dataclass, field
from typing import Any, Protocol

from memory_cli.results import Json
from memory_cli.setup.formats import Settings, Text
from memory_cli.store.decoding import Unreadable
from memory_cli.text import globs

NAME = "memory-cli"
BEGIN, END = f"<!-- {NAME}:begin -->", f"<!-- {NAME}:end -->"
_SECTION = re.compile(rf"(?ms)^{BEGIN}[ \t\r]*$.*?^{END}[ \t\r]*$\n?")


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
    # The object that lists the servers.
    key: str = "mcpServers"
    # As `setup` wrote it before the store moved.
    former_entries: list[Json] = field(default_factory=list)

    def is_in(self, data: bytes) -> bool:
        return NAME in Settings(data).member(self.key)

    def add_to(self, data: bytes) -> bytes:
        settings = Settings(data)
        servers = settings.member(self.key)
        if NAME in servers:
            moved = follow_move(servers[NAME], self.entry, self.former_entries)
            return settings.to_bytes() if moved else data
        servers[NAME] = self.entry
        return settings.to_bytes()

    def remove_from(self, data: bytes) -> bytes:
        settings = Settings(data)
        servers = settings.member(self.key)
        if NAME not in servers:
            return data
        del servers[NAME]
        if not servers:
            del settings.document[self.key]
        return settings.to_bytes()


def follow_move(present: Any, wanted: Json, former_entries: list[Json]) -> bool:
    """Repoint a server's entry if it names a place that the store has left, and say whether so."""
    keys = [key for key in ("command", "args") if key in wanted]
    is_behind = isinstance(present, dict) and any(
        all(present.get(key) == former[key] for key in keys) for former in former_entries
    )
    if is_behind:
        present.update({key: wanted[key] for key in keys})
    return is_behind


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
