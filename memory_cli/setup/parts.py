"""The pieces that go into a client's files. Each can be added, found and taken out again.

They work on a file's bytes. Empty bytes stand for no file.
"""

import re
from dataclasses import dataclass
from typing import Protocol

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

    def is_in(self, data: bytes) -> bool:
        return NAME in Settings(data).member(self.key)

    def add_to(self, data: bytes) -> bytes:
        settings = Settings(data)
        servers = settings.member(self.key)
        if NAME in servers:
            return data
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
