"""Read the facts in a profile file."""

import re

from memory_cli.store import layout
from memory_cli.store.decoding import Unreadable, check_size, decode
from memory_cli.store.snapshot import Snapshot


def profile_text(snapshot: Snapshot, of: str) -> str:
    """The file's text, which is empty if there is no file."""
    data = snapshot.read(layout.PROFILES[of]) or b""
    try:
        check_size(data)
        return decode(data)
    except Unreadable as fault:
        raise fault.refusal(snapshot.workspace.display_path(layout.PROFILES[of])) from None


def fact_of(line: str) -> str:
    """The line without its bullet. Empty for a heading, a comment or a horizontal rule."""
    text = line.strip()
    if re.match(r"#+(\s|$)|<!--.*-->$|[-*_]+$", text):
        return ""
    return re.sub(r"^[-*+]\s+", "", text)


def facts_in(text: str) -> list[str]:
    return list(filter(None, map(fact_of, text.splitlines())))
