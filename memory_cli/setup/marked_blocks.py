"""Each store of a repository has its own marked block in the scripts and lists that they share."""

import re
import shlex
from pathlib import Path

BEGIN, _END = "# >>> memory-cli", "# <<< memory-cli"
INSTALLED = "command -v memory-cli >/dev/null 2>&1"


def check_command(prefix: str) -> str:
    store = shlex.quote(f"--store={prefix}")
    # Exit 2 is wrong usage: a teammate's `memory-cli` may be another tool of that name.
    return f"memory-cli hook pre-commit {store} || [ $? -eq 2 ] || exit 1"


def has_block(text: str, prefix: str) -> bool:
    return bool(_block(prefix).search(text))


def with_block(text: str, prefix: str, lines: str, place: int = 0) -> str:
    block = f"{_marker(prefix)}\n{lines}{_END}\n"
    if found := _block(prefix).search(text):
        is_same = found[0].replace("\r\n", "\n") == block
        return text if is_same else text[: found.start()] + block + text[found.end() :]
    return text[:place] + block + text[place:]


def with_check(script: str, prefix: str, condition: str = INSTALLED) -> str:
    """The check comes first in the script, since the rest may end in `exec` or `exit`."""
    call = f"if {condition}; then\n  {check_command(prefix)}\nfi\n"
    return with_block(script, prefix, call, script.find("\n") + 1 if script[:2] == "#!" else 0)


def without_blocks(text: str, prefixes: list[str]) -> str:
    for prefix in prefixes:
        text = _block(prefix).sub("", text)
    return text


def read_text(file: Path) -> str:
    return file.read_bytes().decode(errors="surrogateescape") if file.is_file() else ""


def _marker(prefix: str) -> str:
    return f"{BEGIN} {prefix!a}"


def _block(prefix: str) -> re.Pattern[str]:
    return re.compile(rf"(?ms)^{re.escape(_marker(prefix))}\r?\n.*?^{_END}\r?$\n?")
