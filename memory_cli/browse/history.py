"""An entry's past: who made it, and each version since."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from memory_cli.browse.selection import select
from memory_cli.git import compare
from memory_cli.index.corpus import Corpus
from memory_cli.provenance.fields import changed_fields, fields_of
from memory_cli.provenance.history import (
    CUT_MESSAGE,
    Commit,
    History,
    Version,
    entry_paths,
    find_history,
    history_of,
)
from memory_cli.provenance.renames import revision_under
from memory_cli.results import Json, Notice, Refused, cut
from memory_cli.store import layout
from memory_cli.store.entry import Entry
from memory_cli.store.pages.resolve import slug_of
from memory_cli.store.snapshot import Snapshot

if TYPE_CHECKING:
    from memory_cli.git.objects import Objects
    from memory_cli.store.revision import Revision

VERSIONS_SHOWN = 100


@dataclass
class Authorship:
    author: str
    date: str
    commit: str


@dataclass(kw_only=True)
class Provenance:
    created: Authorship | None = None
    changed: Authorship | None = None
    uncommitted: bool
    history_cut: bool = False
    # Why there is no history to read.
    unavailable: str | None = None


@dataclass
class PastVersion(Authorship):
    email: str
    subject: str
    action: str  # added, changed, renamed or deleted
    # From the top of the repository, as `git show COMMIT:PATH` takes it.
    path: str
    fields: list[str]
    renamed_from: str | None = None
    # A memory's content, where this version set it.
    content: str | None = None


@dataclass
class HistoryResult:
    id: str
    versions: list[PastVersion]
    uncommitted: bool
    uncommitted_fields: list[str] = field(default_factory=list)
    # No entry has this id now.
    deleted: bool = False
    renamed_to: str | None = None
    history_cut: bool = False
    omitted: int = 0
    warnings: list[Notice] = field(default_factory=list)


def provenance(snapshot: Snapshot, entry: Entry) -> Provenance:
    found = Provenance(uncommitted=True)
    try:
        found.uncommitted = _is_uncommitted(snapshot, snapshot.repository_path(entry.path))
        history, path = history_of(snapshot), committed_path(snapshot, entry.id)
    except Refused as refusal:
        found.unavailable = refusal.message
        return found
    found.history_cut = history.cut
    if path:
        found.created = _authorship(history.creation_commit(path))
        found.changed = _authorship(history.last_commit(path))
    return found


def entry_history(
    snapshot: Snapshot,
    entry_id: str | None,
    match: str | None = None,
    limit: int | None = VERSIONS_SHOWN,
) -> HistoryResult:
    history, corpus = history_of(snapshot), Corpus.of(snapshot)
    # The id of a deleted entry is known only to history.
    if entry_id is None or match is not None or not committed_path(snapshot, entry_id):
        try:
            entry_id = select(snapshot, entry_id, match).id
        except Refused as refusal:
            if history.cut and refusal.code == "not_found":
                refusal.message += f" {CUT_MESSAGE}"
            raise
    entry, path = corpus.get(entry_id), committed_path(snapshot, entry_id)
    versions, omitted = cut(history.versions(path) if path else [], limit)
    here = snapshot.repository_path(entry.path) if entry else path
    result = HistoryResult(
        id=entry_id,
        versions=[_describe_version(snapshot, version) for version in versions],
        uncommitted=here is not None and _is_uncommitted(snapshot, here),
        deleted=entry is None,
        history_cut=history.cut,
        omitted=omitted,
    )
    if path and not entry:
        result.renamed_to = _renamed_id(snapshot, path)
    if entry and path and result.uncommitted:
        committed = _fields_in(snapshot, path, history.blob(path))
        result.uncommitted_fields = changed_fields(committed, _fields_now(snapshot, entry))
    if history.cut:
        result.warnings.append(Notice("history_cut", "", CUT_MESSAGE))
    if any(v.blob and snapshot.memoize(_objects).blob(v.blob) is None for v in versions):
        message = "This partial clone lacks some old versions, so their fields are not listed."
        result.warnings.append(Notice("partial_clone", "", message))
    return result


def version_in(then: "Revision", now: Snapshot, entry_id: str) -> Entry | None:
    """The entry as it was `then`, under this id or an earlier one."""
    if entry := Corpus.of(then).get(entry_id):
        return entry
    history = find_history(now)
    path = committed_path(now, entry_id) if history else None
    if history is None or path is None:
        return None
    names = entry_paths(now)
    earlier = {
        names.get(version.path)
        for version in history.versions(path)
        if version.blob and then.blobs.get(version.path) == version.blob
    }
    return next((entry for entry in Corpus.of(then).entries() if entry.path in earlier), None)


def committed_path(snapshot: Snapshot, entry_id: str) -> str | None:
    """The last path that git has for an entry, which may since have been moved or deleted."""
    history, corpus = history_of(snapshot), Corpus.of(snapshot)
    entry = corpus.get(entry_id)
    if entry and history.blob(own := snapshot.repository_path(entry.path)):
        return own
    names = entry_paths(snapshot)
    expected = entry.path if entry else default_path(snapshot, entry_id)
    by_name = next((path for path, name in names.items() if name == expected), None)
    present = set(corpus.index.column("path"))
    gone = [path for path, name in names.items() if name not in present]
    if entry:
        now = _fields_now(snapshot, entry)
        for path in gone:
            old = _fields_in(snapshot, path, history.blob(path))
            if old and (old.get("id") == entry_id or old.get("content") == now.get("content")):
                return path
        return by_name
    if by_name and (by_name not in gone or _was_deleted(history, by_name)):
        return by_name
    # A file's name may differ from the id inside it. One that was renamed has the shorter history.
    held = [
        (_was_deleted(history, path), versions[0].commit.date, path)
        for path in gone
        if path.endswith(".json")
        and (versions := history.versions(path))
        and _fields_in(snapshot, path, versions[0].blob or versions[0].blob_before).get("id")
        == entry_id
    ]
    return max(held)[-1] if held else by_name


def _was_deleted(history: History, path: str) -> bool:
    """Whether a file that is gone was deleted, rather than renamed in a commit."""
    return bool(history.blob(path)) or any(not last.blob for last in history.versions(path)[:1])


def _renamed_id(snapshot: Snapshot, path: str) -> str | None:
    """The id of the entry that the file at `path` was renamed to."""
    history = history_of(snapshot)
    if _was_deleted(history, path):
        return None
    for entry in Corpus.of(snapshot).entries():
        versions = history.versions(snapshot.repository_path(entry.path))
        if any(version.renamed_from == path for version in versions):
            return entry.id
    return None


def default_path(snapshot: Snapshot, entry_id: str) -> str:
    if entry_id.startswith(layout.PAGE_ID_PREFIX):
        return snapshot.config.page_path(slug_of(entry_id))
    return layout.memory_path(entry_id)


def _describe_version(snapshot: Snapshot, version: Version) -> PastVersion:
    before = _fields_in(snapshot, version.path, version.blob_before)
    after = _fields_in(snapshot, version.path, version.blob)
    comparable = after and (before or version.blob_before is None)
    fields = changed_fields(before, after) if comparable else []
    is_set = "content" in fields and version.path.endswith(".json")
    commit = version.commit
    return PastVersion(
        author=commit.author,
        date=commit.date.isoformat(),
        commit=commit.id,
        email=commit.email,
        subject=commit.subject,
        action=version.action,
        path=version.path,
        fields=fields,
        renamed_from=version.renamed_from,
        content=str(after.get("content", "")) if is_set else None,
    )


def _authorship(commit: Commit | None) -> Authorship | None:
    return Authorship(commit.author, commit.date.isoformat(), commit.id) if commit else None


def _is_uncommitted(snapshot: Snapshot, path: str) -> bool:
    repository = snapshot.workspace.require_git("Reading history")
    return not revision_under(snapshot) and bool(compare.uncommitted_paths(repository, path))


def _fields_now(snapshot: Snapshot, entry: Entry) -> Json:
    return fields_of(entry.path, snapshot.read(entry.path))


def _fields_in(snapshot: Snapshot, path: str, blob: str | None) -> Json:
    return fields_of(path, snapshot.memoize(_objects).blob(blob)) if blob else {}


def _objects(snapshot: Snapshot) -> "Objects":
    from memory_cli.git.objects import Objects

    return Objects(snapshot.workspace.require_git("Reading history"))
