"""Merge two edits of a store's JSON file, field by field."""

import json
from collections import Counter
from difflib import SequenceMatcher
from pathlib import Path
from typing import Any, NamedTuple

from memory_cli.git.hooks import merge_lines
from memory_cli.git.repository import Repository
from memory_cli.results import Json, Refused
from memory_cli.store.decoding import Unreadable, decode, parse_object
from memory_cli.store.json_edit import rewrite, same_json

_ABSENT: Any = object()


class Merged(NamedTuple):
    clean: bool
    # The fields that both sides changed. Unknown for a file that was merged by lines.
    fields: list[str]


def merge_files(base: Path, ours: Path, theirs: Path, marker_size: int = 7) -> Merged:
    """What git asks of a merge driver: the result, conflict markers and all, replaces `ours`."""
    data = [file.read_bytes() for file in (base, ours, theirs)]
    try:
        # Git hands over an empty base for a file that both sides added.
        old, mine, other = _plain(data[0] or b"{}"), _plain(data[1]), _plain(data[2])
    except (Unreadable, ValueError):
        repository = Repository.find(Path.cwd())
        if repository is None:
            raise Refused("not_a_repository", "A merge driver is for git to run.") from None
        return Merged(merge_lines(repository, base, ours, theirs, marker_size), [])
    # Markers need lines of one encoding, and an edit is always written as UTF-8.
    is_utf8 = json.detect_encoding(data[1]).startswith("utf-8")
    layout = data[1] if is_utf8 else decode(data[1]).encode()
    for_us, for_them = Merger(ours_win=True), Merger(ours_win=False)
    result = rewrite(layout, for_us.merge(old, mine, other))
    if for_us.conflicts:
        rival = rewrite(layout, for_them.merge(old, mine, other))
        result = _with_markers(result, rival, marker_size)
    ours.write_bytes(result)
    return Merged(not for_us.conflicts, list(dict.fromkeys(for_us.conflicts)))


class Merger:
    """A three-way merge of JSON values. Each conflict is noted, and goes to one side."""

    def __init__(self, *, ours_win: bool) -> None:
        self.ours_win = ours_win
        self.conflicts: list[str] = []

    def merge(self, base: Any, ours: Any, theirs: Any, name: str = "") -> Any:
        if _same(base, theirs) or _same(ours, theirs):
            return ours
        if _same(base, ours):
            return theirs
        sides = (base, ours, theirs)
        if all(side is _ABSENT or isinstance(side, list) for side in sides):
            items = self._lists([[] if side is _ABSENT else side for side in sides], name)
            return items if items or _ABSENT not in (ours, theirs) else _ABSENT
        if name == "citations":
            # Its parts only hold together. One text anchored twice needs no person.
            if _same_text(ours, theirs):
                return ours
        elif isinstance(ours, dict) and isinstance(theirs, dict):
            return self._objects(base if isinstance(base, dict) else {}, ours, theirs, name)
        # A reference store stamps every edit with its date.
        if name == "updated_at" and isinstance(ours, str) and isinstance(theirs, str):
            return max(ours, theirs)
        self.conflicts.append(name)
        return ours if self.ours_win else theirs

    def _objects(self, base: Json, ours: Json, theirs: Json, name: str) -> Json:
        merged = {
            key: self.merge(
                base.get(key, _ABSENT),
                ours.get(key, _ABSENT),
                theirs.get(key, _ABSENT),
                f"{name}.{key}" if name else key,
            )
            for key in ours | theirs
        }
        return {key: value for key, value in merged.items() if value is not _ABSENT}

    def _lists(self, sides: list[list[Any]], name: str) -> list[Any]:
        """Our order, then what they added. A removal wins, even over an edit of that item."""
        old, mine, other = (_by_identity(items, name) for items in sides)
        if name == "citations":
            # Lines anchored anew on both sides may be one text under two numberings.
            anchored = [item for key, item in mine.items() if key not in old]
            other = {
                key: item
                for key, item in other.items()
                if key in old or key in mine or not any(_same_text(item, own) for own in anchored)
            }
        return [
            self.merge(old.get(key, _ABSENT), mine.get(key, _ABSENT), other.get(key, _ABSENT), name)
            for key in mine | other
            if key not in old or (key in mine and key in other)
        ]


def _by_identity(items: list[Any], name: str) -> dict[tuple[str, int], Any]:
    seen: Counter[str] = Counter()
    keyed = {}
    for item in items:
        identity = json.dumps(_identity(item, name), sort_keys=True)
        seen[identity] += 1
        keyed[identity, seen[identity]] = item
    return keyed


def _identity(item: Any, name: str) -> Any:
    if name == "edges":
        edge = item if isinstance(item, dict) else {"to": item}
        return [edge.get("to"), edge.get("relation", "related")]
    if name == "citations" and isinstance(item, dict):
        return [item.get("path"), item.get("symbol") or item.get("lines")]
    return item


def _same(one: Any, other: Any) -> bool:
    return one is other if one is _ABSENT or other is _ABSENT else same_json(one, other)


def _same_text(citation: Any, other: Any) -> bool:
    if not (isinstance(citation, dict) and isinstance(other, dict) and "digest" in citation):
        return False
    return all(citation.get(part) == other.get(part) for part in ("path", "symbol", "digest"))


def _plain(data: bytes) -> Json:
    """Strict JSON only: writing back a file with comments would lose them."""
    document = parse_object(data)
    json.loads(decode(data))
    return document


def _with_markers(ours: bytes, theirs: bytes, size: int) -> bytes:
    """Keeping every upper side gives `ours`, and keeping every lower side gives `theirs`."""
    newline = b"\r\n" if b"\r\n" in ours else b"\n"
    upper, lower = ours.splitlines(), theirs.splitlines()
    lines = []
    for kind, *bounds in SequenceMatcher(None, upper, lower, autojunk=False).get_opcodes():
        mine, other = upper[bounds[0] : bounds[1]], lower[bounds[2] : bounds[3]]
        if kind == "equal":
            lines += mine
        else:
            lines += [b"<" * size + b" ours", *mine, b"=" * size, *other, b">" * size + b" theirs"]
    return newline.join(lines) + newline
