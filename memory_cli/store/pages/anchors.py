"""The places inside a page that a link can name after its `#`."""

import re
from collections import Counter

from memory_cli.store.entry import Entry
from memory_cli.store.ids import fold_id
from memory_cli.store.pages.body import Body
from memory_cli.store.pages.source import Source

_NAMED = re.compile(r"""\{:? ?#([\w.:-]++)[^{}]*+\}|\s(?:id|name)=["']([^"']++)["']""")
_NOT_SHOWN = re.compile(r"\]\([^()]*+\)|\{:? ?#[^{}]*+\}|</?[a-z][^<>]*+>|\s\^[\w-]++$")


class Anchors:
    """Obsidian names a heading by its text and git hosts by a slug, so only letters must agree."""

    def __init__(self, page: Entry) -> None:
        body = Body(Source(page.content.encode()), 0)
        self.headings = [heading.text for heading in body.headings]
        self._keys = {_key(named[1] or named[2]) for named in _NAMED.finditer(page.content)}
        self._keys |= {"", "top", _key(page.title), *map(_key, self.headings)}
        counts = Counter(_key(_NOT_SHOWN.sub("", heading)) for heading in self.headings)
        # A repeated heading is `setup`, then `setup-1`.
        self._keys |= {f"{key}{n or ''}" for key, count in counts.items() for n in range(count)}

    def has(self, anchor: str) -> bool:
        """A block's `^id` and a range of lines are not headings, and are not checked."""
        if re.match(r"\^|L\d+(-L\d+)?$|:~:", anchor) or _key(anchor) in self._keys:
            return True
        return all(_key(part) in self._keys for part in anchor.split("#"))


def _key(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold_id(text))
