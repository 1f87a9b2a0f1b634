"""Which memories follow which files."""

import json
import posixpath
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from memory_cli.citations.checker import checker_of
from memory_cli.citations.imported import source_state
from memory_cli.git.compare import file_at
from memory_cli.git.trees import literal
from memory_cli.importing.formats import source_path
from memory_cli.importing.sources import SourceFile, instruction_sources
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.references.instruction_files import is_instruction_file
from memory_cli.results import Refused
from memory_cli.statements import followed_digest, text_digest, unmarked
from memory_cli.statements.document import parse_instructions
from memory_cli.store import layout
from memory_cli.store.decoding import Unreadable
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot


def followers(snapshot: Snapshot) -> Iterator[tuple[Entry, str, bool]]:
    """Each memory that may follow a file, the file's name now, and whether it was deleted."""
    code = checker_of(snapshot).code
    for entry in Corpus.of(snapshot).entries():
        if entry.source and (followed_digest(entry) or unmarked.may_be_imported(entry)):
            name, is_deleted = entry.source, False
            with suppress(Refused):
                if code.exists(name):
                    name = code.resolve(name)
                elif (entry.statement or is_instruction_file(name)) and (
                    state := source_state(snapshot, name)
                ):
                    name, is_deleted = state.path or name, state.path is None
            yield entry, name, is_deleted


def is_as_imported(snapshot: Snapshot, entry: Entry, source: str) -> bool:
    """Whether 0.1 took its text from `source`. `add --source` leaves the same, with a test."""
    if not unmarked.has_imported_words(entry):
        return False
    if (stood := unmarked.once_stood_in(snapshot, entry, source)) is not None:
        return stood
    return not (unmarked.is_skill(entry) or Cases.of(snapshot).for_entry(entry.id))


def followed_files(snapshot: Snapshot) -> list[SourceFile]:
    """The files that active memories were imported from, as far as this checkout may read them."""
    workspace, code = snapshot.workspace, checker_of(snapshot).code
    active = [(entry, name) for entry, name, _ in followers(snapshot) if entry.status == "active"]
    marked = {name for entry, name in active if entry.statement}
    names = set(marked)
    unsure = [(entry, name) for entry, name in active if not entry.statement]
    if not active:
        return []
    # An included file has the scope of the one that includes it.
    found: dict[str | None, SourceFile] = {}
    with suppress(Refused):
        found = {source_path(workspace, f.path): f for f in instruction_sources(workspace.boundary)}
    for entry, name in unsure:
        if name in found and name not in names and is_as_imported(snapshot, entry, name):
            names.add(name)
    files = []
    for name in sorted(names):
        with suppress(Refused):
            if (data := code.read(name)) is not None:
                place = Path(workspace.boundary, name)
                file = found.get(name) or SourceFile(place, data, place)
                files.append(file._replace(is_revisited=name in marked))
    return files


def digests_at_last_import(snapshot: Snapshot, name: str) -> set[str]:
    """Of the file's statements then. If one has no memory now, someone chose to delete that."""
    repository = snapshot.workspace.repository
    if repository is None:
        return set()
    folder = literal(snapshot.workspace.repository_path(layout.MEMORIES))
    pickaxe = f'-S"source": {json.dumps(name, ensure_ascii=False)}'
    options = ("-1", "--format=%H", "--no-renames", "--diff-filter=A", pickaxe)
    commit = repository.attempt("log", *options, "--", folder).stdout.decode().strip()
    data = file_at(repository, commit or "HEAD", name) or b""
    try:
        found = parse_instructions(posixpath.basename(name), data).statements
    except Unreadable:
        return set()
    return {text_digest(statement.text) for statement in found}
