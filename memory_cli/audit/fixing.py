"""Write the new names of what was renamed into the documents that have the old ones."""

import os
import re
from collections import defaultdict
from pathlib import Path
from urllib.parse import quote

from memory_cli.audit.documents import AuditedFile, with_replacements
from memory_cli.audit.removals import Mention
from memory_cli.citations.staleness import stale_reason
from memory_cli.citations.states import STALE_FLAG
from memory_cli.git.repository import Repository
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice, Refused
from memory_cli.store import local_state
from memory_cli.store.change import Change, WriteOptions, open_change
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot


def apply_renames(
    repository: Repository,
    snapshot: Snapshot | None,
    documents: dict[str, AuditedFile],
    new_names: dict[Mention, str],
) -> list[Notice]:
    """The store's entries are written first, in one change, since that may be refused."""
    replacements: dict[str, dict[tuple[int, int], str]] = defaultdict(dict)
    for (path, reference, _), name in new_names.items():
        written = quote(name, safe="/[]()@+") if reference.kind == "link" else name
        replacements[path][reference.start, reference.end] = written
        for span in documents[path].spans_in_notes(reference.name):
            replacements[path][span] = name.removeprefix("./").rstrip("/")
    files = {path: with_replacements(documents[path], replacements[path]) for path in replacements}
    warnings = []
    if snapshot and (entries := _entries_among(snapshot, files)):
        with open_change(snapshot.workspace, WriteOptions()) as change:
            for path, entry in entries.items():
                if change.before.read(entry.path) != documents[path].data:
                    raise Refused("changed", f"{path} changed during the audit. Run it again.")
                change.write(entry.path, files.pop(path))
                own = {m.reference.name: new for m, new in new_names.items() if m.document == path}
                _rename_in_tests(change, entry, own)
                _lift_stale_flag(change, entry)
            warnings = change.apply("Follow renames in the text of entries").warnings
    for path, data in files.items():
        _replace(repository.root / path, data)
    return warnings


def _entries_among(snapshot: Snapshot, files: dict[str, bytes]) -> dict[str, Entry]:
    entries = Corpus.of(snapshot).entries()
    by_path = {snapshot.workspace.repository_path(entry.path): entry for entry in entries}
    return {path: by_path[path] for path in files if path in by_path}


def _rename_in_tests(change: Change, entry: Entry, new_names: dict[str, str]) -> None:
    """A test that wants the old name in the text would fail from now on."""
    names = "|".join(map(re.escape, sorted(new_names, key=len, reverse=True)))
    old_name = re.compile(rf"(?<![\w/-])(?:{names})")
    for case in Cases.of(change.before).for_entry(entry.id):
        phrases = [old_name.sub(lambda old: new_names[old[0]], p) for p in case.must_include]
        if phrases != list(case.must_include):
            change.write_json(case.path, change.read_json(case.path) | {"must_include": phrases})


def _lift_stale_flag(change: Change, entry: Entry) -> None:
    if entry.is_page or not (entry.needs_review or "").startswith(STALE_FLAG):
        return
    if not stale_reason(change.after, Corpus.of(change.after).require(entry.id)):
        fields = change.read_json(entry.path)
        change.write_json(entry.path, {k: v for k, v in fields.items() if k != "needs_review"})


def _replace(file: Path, data: bytes) -> None:
    try:
        mode = file.stat().st_mode
        local_state.replace_file(file, data)
        os.chmod(file, mode)
    except OSError as error:
        raise Refused("write_failed", f"Cannot write {file}: {error.strerror}.") from None
