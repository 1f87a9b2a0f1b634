"""The MCP server's entry in Codex's config.toml."""

from dataclasses import dataclass, field
from difflib import SequenceMatcher
from itertools import takewhile
from typing import Any

from memory_cli.results import Json
from memory_cli.setup.formats import Text, expect
from memory_cli.setup.parts import NAME, follow_move
from memory_cli.store.decoding import Unreadable

_SERVERS = "mcp_servers"


@dataclass
class TomlServer:
    path: str
    entry: Json
    former_entries: list[Json] = field(default_factory=list)

    def is_in(self, data: bytes) -> bool:
        return NAME in expect(_parse(Text(data).text).get(_SERVERS, {}), dict, _SERVERS)

    def add_to(self, data: bytes) -> bytes:
        import tomlkit

        if self.is_in(data):
            return self._renew(data)
        # At the end of the file, the table cannot take in keys that follow dotted ones.
        file = Text(data)
        text = file.with_block(tomlkit.dumps({_SERVERS: {NAME: self.entry}}))
        if isinstance(_parse(file.text).get(_SERVERS), tomlkit.items.InlineTable):
            raise Unreadable(
                "Write each server as a table of its own, [mcp_servers.NAME], and retry."
            )
        return file.to_bytes(text)

    def _renew(self, data: bytes) -> bytes:
        """An entry that is there stays, since people tune them, but it gains the `env_vars`."""
        import tomlkit

        file = Text(data)
        document = _parse(file.text)
        entry = expect(document[_SERVERS][NAME], dict, NAME)
        named = expect(entry.get("env_vars", []), list, "env_vars")
        missing = [name for name in self.entry["env_vars"] if name not in named]
        if not follow_move(entry, self.entry, self.former_entries) and not missing:
            return data
        if "env_vars" in entry:
            named.extend(missing)
        else:
            entry["env_vars"] = missing
        return file.to_bytes(tomlkit.dumps(document))

    def remove_from(self, data: bytes) -> bytes:
        import tomlkit

        if not self.is_in(data):
            return data
        file = Text(data)
        document = _parse(file.text)
        del document[_SERVERS][NAME]
        return file.to_bytes(_with_comments_kept(file.text, tomlkit.dumps(document)))


def _with_comments_kept(before: str, after: str) -> str:
    """tomlkit deletes the comments below a table with it, though they head what comes next."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    lines: list[str] = []
    for change, start, end, new_start, new_end in SequenceMatcher(
        None, old, new, False
    ).get_opcodes():
        if change != "delete":
            lines += new[new_start:new_end]
            continue
        below = list(
            takewhile(lambda line: line.strip()[:1] in ("", "#"), reversed(old[start:end]))
        )
        # The blank line that `added` put above the table.
        if lines[-1:] == ["\n"] and (below or end == len(old)):
            lines.pop()
        lines += reversed(below)
    return "".join(lines)


def _parse(text: str) -> Any:
    import tomlkit

    try:
        return tomlkit.parse(text)
    except tomlkit.exceptions.TOMLKitError as error:
        raise Unreadable(f"Not valid TOML: {error}.") from None
