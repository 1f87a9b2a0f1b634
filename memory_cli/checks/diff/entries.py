"""Which entries, profile lines and settings differ between two snapshots."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from memory_cli.index.corpus import Corpus
from memory_cli.provenance.fields import changed_fields, fields_of
from memory_cli.results import Json
from memory_cli.store import layout
from memory_cli.store.config import SETTINGS, Config
from memory_cli.store.decoding import Unreadable, decode
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot


class Pair(NamedTuple):
    """The two versions of an entry that differs. One may be absent."""

    old: Entry | None
    new: Entry | None
    old_fields: Json
    new_fields: Json


@dataclass
class EntryChange:
    id: str
    type: str
    path: str
    # A memory's content, or a page's title. The whole of a page that is pinned.
    content: str
    # It is a rule on either side, so every prompt is affected.
    pinned: bool = False
    renamed_from: str | None = None
    fields: list[str] = field(default_factory=list)
    # The values of those fields, but for a page's body: `git diff` shows that better.
    before: Json = field(default_factory=dict)
    after: Json = field(default_factory=dict)
    # The included store that has it.
    store: str | None = None


@dataclass
class ProfileChange:
    path: str
    added: list[str]
    removed: list[str]


@dataclass
class SettingChange:
    setting: str
    before: Any
    after: Any


def differing_entries(before: Snapshot, after: Snapshot) -> list[Pair]:
    """By id. A file whose layout or line ends alone differ is not among them."""
    old_files, new_files = _indexed_files(before), _indexed_files(after)
    ids = sorted({entry_id for entry_id, *_ in old_files ^ new_files})
    olds, news = (
        {entry.id: entry for entry in map(Corpus.of(side).get, ids) if entry}
        for side in (before, after)
    )
    old_fields, new_fields = (
        _fields_by_path(before, olds.values()),
        _fields_by_path(after, news.values()),
    )
    earlier_id = _renames(olds, news)
    matched = [(olds.pop(earlier_id.get(new.id, new.id), None), new) for new in news.values()]
    pairs = [
        Pair(old, new, old_fields[old.path] if old else {}, new_fields[new.path])
        for old, new in matched
    ]
    pairs += [Pair(old, None, old_fields[old.path], {}) for old in olds.values()]
    return [pair for pair in pairs if _differs(pair)]


def describe_change(snapshot: Snapshot, pair: Pair) -> EntryChange:
    old, new, old_fields, new_fields = pair
    entry = new or old
    assert entry, "a pair has at least one side"
    pinned = any(side.pinned for side in (old, new) if side)
    brief = entry.is_page and not pinned
    change = EntryChange(
        entry.id,
        entry.type,
        snapshot.workspace.display_path(entry.path),
        entry.title if brief else entry.content,
        pinned,
    )
    if old and new:
        change.fields = changed_fields(old_fields, new_fields)
        valued = [name for name in change.fields if not (brief and name == "content")]
        change.before = {name: old_fields.get(name) for name in valued}
        change.after = {name: new_fields.get(name) for name in valued}
        if old.id != new.id:
            change.renamed_from = old.id
        elif old.path != new.path:
            change.renamed_from = snapshot.workspace.display_path(old.path)
    return change


def profile_changes(before: Snapshot, after: Snapshot) -> list[ProfileChange]:
    old, new = _profile_lines(before), _profile_lines(after)
    changes = [
        ProfileChange(
            after.workspace.display_path(path),
            [line for line in new.get(path, ()) if line not in old.get(path, ())],
            [line for line in old.get(path, ()) if line not in new.get(path, ())],
        )
        for path in sorted(old | new)
    ]
    return [change for change in changes if change.added or change.removed]


def setting_changes(before: Snapshot, after: Snapshot) -> list[SettingChange]:
    """Values in effect, so that a default that is spelled out is no change."""
    if before.read(layout.CONFIG) is None and not Corpus.of(before).ids():
        return []  # there was no store
    old, new = _effective_settings(before.config), _effective_settings(after.config)
    return [
        SettingChange(key, old.get(key), new.get(key))
        for key in new | old
        if old.get(key) != new.get(key)
    ]


def _indexed_files(snapshot: Snapshot) -> set[tuple[str, str, str]]:
    columns = map(Corpus.of(snapshot).index.column, ("id", "path", "blob"))
    return {
        (entry_id, path, blob) for entry_id, path, blob in zip(*columns, strict=True) if entry_id
    }


def _fields_by_path(snapshot: Snapshot, entries: Iterable[Entry]) -> dict[str, Json]:
    paths = [entry.path for entry in entries]
    files = dict(snapshot.read_many(paths))
    snapshot.confirm()
    return {path: fields_of(path, files.get(path)) for path in paths}


def _renames(olds: dict[str, Entry], news: dict[str, Entry]) -> dict[str, str]:
    """Old ids by new id, for an entry that kept its file, its text, or as a page its title."""
    marks: list[Callable[[Entry], str]] = [
        lambda entry: entry.path,
        lambda entry: " ".join(entry.content.split()),
        lambda entry: entry.title,
    ]
    gone = [entry for entry in olds.values() if entry.id not in news]
    come = [entry for entry in news.values() if entry.id not in olds]
    found: dict[str, str] = {}
    for mark in marks:
        taken = set(found.values())
        left = {(old.type, mark(old)): old.id for old in gone if mark(old) and old.id not in taken}
        for new in come:
            if new.id not in found and (old_id := left.pop((new.type, mark(new)), None)):
                found[new.id] = old_id
    return found


def _differs(pair: Pair) -> bool:
    if not (pair.old and pair.new) or pair.old.path != pair.new.path:
        return True
    return bool(changed_fields(pair.old_fields, pair.new_fields))


def _profile_lines(snapshot: Snapshot) -> dict[str, list[str]]:
    files = snapshot.read_many(snapshot.listing(layout.PROFILE, ".md"))
    return {
        path: [line.strip().removeprefix("- ") for line in _lines(data) if line.strip()]
        for path, data in files
        if isinstance(data, bytes)
    }


def _lines(data: bytes) -> list[str]:
    try:
        return decode(data).splitlines()
    except Unreadable:
        return data.decode(errors="replace").splitlines()


def _effective_settings(config: Config) -> Json:
    plain = {key: config[key] for key in SETTINGS if not key.endswith("*")}
    return {"format": config.dialect.format} | plain | config.values
