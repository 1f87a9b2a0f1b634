"""Match paths against a list of globs, by gitignore's rules.

Unlike git, which never looks inside a folder that matched, `!` can take back part of one.
"""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from unicodedata import normalize

_WILDCARD = r"(?<!\\)(?:[*?]|\[.*?\])"
# Each star multiplies the time that a failing match takes, and a cloned store is untrusted.
_MOST_STARS, _MOST_STARS_IN_A_NAME = 8, 4


class _Expressions:
    """pathspec's regular expression for each glob. Loading pathspec takes half a search's time."""

    def __init__(self) -> None:
        self.known: dict[str, str | None] = {}
        self.load: Callable[[], bytes | None] = lambda: None
        self.save: Callable[[bytes], None] = lambda _: None

    def of(self, glob: str) -> str | None:
        if glob not in self.known:
            self.known.update(json.loads(self.load() or b"{}"))
        if glob not in self.known:
            self.known[glob] = _translate(glob)
            self.save(json.dumps(self.known).encode())
        return self.known[glob]


_EXPRESSIONS = _Expressions()


def use_cache(load: Callable[[], bytes | None], save: Callable[[bytes], None]) -> None:
    """Keep translated globs between processes."""
    _EXPRESSIONS.load, _EXPRESSIONS.save = load, save


def matches(globs: Sequence[str], path: str) -> bool:
    """Whether the globs select `path`. Of those that name its deepest part, the last decides."""
    path = normalize("NFC", path)
    deepest, selected = 0, False
    for glob in globs:
        for expression in _compile(glob):
            for found in expression.finditer(path):
                # pathspec's one group marks a match that ends at a folder above the file.
                depth = found.end() if found.lastgroup else len(path)
                if depth >= deepest:
                    deepest, selected = depth, not glob.startswith("!")
    return selected


def may_match_in(globs: Sequence[str], folder: str) -> bool:
    """Whether a file in `folder`, which ends in a slash, could match."""
    return any(
        _is_nested(_fixed_start(glob), folder) or matches([glob], folder)
        for glob in _in_force(globs, folder)
    )


def may_overlap(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether one file could match both lists, judged by the text around the wildcards."""
    return any(
        _may_share_a_file(one, other) and one in _in_force(first, _fixed_start(other))
        for one in _in_force(first, "")
        for other in _in_force(second, _fixed_start(one))
    )


def escape(path: str) -> str:
    """The glob that spells `path` as it is."""
    return re.sub(r"[*?\[\\]|^[!#]", r"\\\g<0>", path)


def as_path(glob: str) -> str:
    """The glob without its anchor and escapes."""
    return re.sub(r"\\(.)", r"\1", glob.removeprefix("./").lstrip("/"))


@cache
def _compile(glob: str) -> list[re.Pattern[str]]:
    glob = re.sub(r"^\./", "/", normalize("NFC", glob).removeprefix("!"))
    # `app/[slug]` also names the folder that is spelled so, as people and 0.1's `import` wrote it.
    spellings = {glob, re.sub(r"(?<!\\)\[", r"\\[", glob)}
    sources = [_EXPRESSIONS.of(spelling) for spelling in sorted(spellings)]
    return [re.compile(source) for source in sources if source]


def _translate(glob: str) -> str | None:
    """None for a glob that is not valid, which matches nothing, as in git."""
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    glob = re.sub(r"\*{3,}", "**", glob)
    stars = [len(re.findall(r"\*+", name)) for name in glob.split("/")]
    if sum(stars) > _MOST_STARS or max(stars) > _MOST_STARS_IN_A_NAME:
        return None
    try:
        regex = GitIgnoreSpecPattern(re.sub(r"^[!#]", r"\\\g<0>", glob)).regex
    except (ValueError, re.error):
        return None
    return str(regex.pattern) if regex else None


def _in_force(globs: Sequence[str], start: str) -> Iterator[str]:
    """The selecting globs, but for those that a later `!folder/**` overrides at `start`."""
    for glob in reversed(globs):
        if not glob.startswith("!"):
            yield glob
        elif glob.endswith("/**") and matches([glob[1:]], start):
            return


def _may_share_a_file(one: str, other: str) -> bool:
    starts = _fixed_start(one), _fixed_start(other)
    meet = _is_nested(*starts) or matches([one], starts[1]) or matches([other], starts[0])
    end, longer_end = sorted((_extension(one), _extension(other)), key=len)
    return meet and longer_end.endswith(end)


def _fixed_start(glob: str) -> str:
    """What a match begins with. A bare name, such as `docs`, is taken to be at the top."""
    fixed, *rest = re.split(_WILDCARD, glob.rstrip("/"), maxsplit=1)
    if not rest:
        return f"{as_path(fixed)}/"
    return as_path(fixed) if "/" in glob.rstrip("/") else ""


def _extension(glob: str) -> str:
    """Empty if the glob may name a folder, and so cover any file."""
    *before, end = re.split(_WILDCARD, glob)
    return end if before and end.startswith(".") and "/" not in end else ""


def _is_nested(one: str, other: str) -> bool:
    return one.startswith(other) or other.startswith(one)
