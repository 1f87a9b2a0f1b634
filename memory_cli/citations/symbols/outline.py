"""Source text without its comments and strings, and where a statement in it ends."""

import re

_SLASHES = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_HASH = r"(?<![$\w{])#(?!\[)[^\n]*"
_DASHES = r"--\[\[(?s:.*?)(?:\]\]|\Z)|--[^\n]*"
_TRIPLE = r'"""(?s:.*?)(?:"""|\Z)' + r"|'''(?s:.*?)(?:'''|\Z)"
_DOUBLE = r'"(?:[^"\\\n]|\\(?s:.))*+"'
_SINGLE = r"'(?:[^'\\\n]|\\.)*+'"
# Where a single quote holds one character, a lone one is a lifetime or a prime.
_CHARACTER = r"'(?:[^'\\\n]|\\[^'\n]{0,9}|\\')'"
_BACKTICKS = r"`(?:[^`\\]|\\(?s:.))*+`"
_REGEX = r"(?:(?<=[=(,:!&|?])|(?<=return)) ?/(?![/*>])(?:[^/\\\n\[]|\\.|\[[^\]\n]*+\])++/"
_RAW = r'`[^`]*+`|\br(?P<fence>#+)"(?s:.*?)"(?P=fence)'

SCRIPT = frozenset({"js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts", "vue", "svelte"})
_HASH_COMMENTS = frozenset(
    {"", "py", "pyi", "pyw", "pyx", "rb", "rake", "sh", "bash", "zsh", "pl", "pm", "r", "jl"}
    | {"ex", "exs", "ps1", "yml", "yaml", "toml", "tf", "mk", "nix", "graphql", "cfg", "ini"}
)
# In these, a block that is not in brackets goes on for as long as it is indented.
_INDENTED = _HASH_COMMENTS | {"lua", "hs", "sql"}

_OPEN_END = re.compile(r"(?:[=,+|&\\]|=>|->)$")
_GOES_ON = re.compile(r"[{.?|&]|->|=>|:(?!:)|(?:where|throws|extends|implements)\b")
_SAME_BLOCK = re.compile(r"(?:rescue|ensure|else|elsif|catch|after)\b")
_ATTRIBUTE = re.compile(r"@(?!end\b|interface\b)\w|#\[|\[\w.*\]$|template\b")


class Outline:
    def __init__(self, suffix: str, text: str) -> None:
        self.by_indent = suffix in _INDENTED
        self.lines = re.sub(_noise(suffix), _blank_out, text).split("\n")

    def indent(self, row: int) -> int:
        return len(self.lines[row]) - len(self.lines[row].lstrip())

    def start(self, row: int) -> int:
        """The first of the attributes or decorators above `row`, or `row` itself."""
        depth = 0
        for above in range(row - 1, max(row - 40, -1), -1):
            line = self.lines[above].strip()
            depth += _depth_change(line)
            if not line or (depth == 0 and not _ATTRIBUTE.match(line)) or line.endswith(";"):
                break
            if depth == 0:
                row = above
        return row

    def end(self, row: int) -> int:
        """The last line of the statement or block that starts at `row`."""
        depth = 0
        last = row
        while True:
            depth += _depth_change(self.lines[last])
            following = self._next_filled(last)
            if following is None or depth < 0:
                return last
            if depth == 0 and not self._goes_on(row, last, following):
                closes = re.match(r"\s*end\b", self.lines[following])
                return following if closes and self.indent(following) == self.indent(row) else last
            last = following

    def _next_filled(self, row: int) -> int | None:
        return next((r for r in range(row + 1, len(self.lines)) if self.lines[r].strip()), None)

    def _goes_on(self, first: int, last: int, following: int) -> bool:
        line, coming = self.lines[last].rstrip(), self.lines[following].lstrip()
        deeper = self.indent(following) - self.indent(first)
        if self.by_indent:
            return deeper > 0 or (deeper == 0 and bool(coming == "{" or _SAME_BLOCK.match(coming)))
        if line.endswith((";", "}", "},")) and not coming.startswith(("{", "|", "=")):
            return False
        if line.endswith(",") and deeper <= 0 and last == first:
            return False
        return deeper > 0 or bool(_OPEN_END.search(line) or _GOES_ON.match(coming))


def _noise(suffix: str) -> str:
    if suffix in _HASH_COMMENTS:
        return "|".join((_HASH, _TRIPLE, _DOUBLE, _SINGLE))
    if suffix in ("lua", "sql", "hs"):
        return "|".join((_DASHES, _DOUBLE, _SINGLE))
    if suffix in SCRIPT:
        return "|".join((_SLASHES, _DOUBLE, _SINGLE, _BACKTICKS, _REGEX))
    if suffix in ("php", "dart", "groovy", "gradle"):
        return "|".join((_SLASHES, _HASH, _TRIPLE, _DOUBLE, _SINGLE))
    return "|".join((_SLASHES, _TRIPLE, _RAW, _DOUBLE, _CHARACTER))


def _blank_out(found: re.Match[str]) -> str:
    """A comment becomes space, and a string a pair of brackets that spans the same lines."""
    breaks = "\n" * found[0].count("\n")
    return breaks if found[0].startswith(("//", "/*", "#", "--")) else f"[{breaks}]"


def _depth_change(line: str) -> int:
    return sum(map(line.count, "([{")) - sum(map(line.count, ")]}"))
