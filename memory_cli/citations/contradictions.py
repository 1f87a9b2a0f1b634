"""What an entry quotes that its cited code had and no longer has."""

import json
import re
from hashlib import sha256

from memory_cli import __version__
from memory_cli.citations.checker import checker_of
from memory_cli.citations.code import load_note, save_note
from memory_cli.citations.notation import label, symbol_names
from memory_cli.citations.states import CitationState, Contradiction
from memory_cli.citations.symbols.languages import language_of
from memory_cli.citations.text import CitedFile
from memory_cli.git import compare
from memory_cli.results import Refused
from memory_cli.store.entry import Citation, Entry
from memory_cli.store.snapshot import Snapshot

_TOPIC = "contradicted"
# Past this, comparing would hold up the search that asked.
_MOST_CHARS = 400_000


def find_contradictions(
    snapshot: Snapshot, entry: Entry, state: CitationState
) -> list[Contradiction]:
    """For a citation that has changed. The answer is kept until the entry or the file changes."""
    file = checker_of(snapshot).file(state.citation)
    repository = snapshot.workspace.repository
    if file is None:
        return []
    # Deepening a shallow clone can bring the old text.
    boundary = repository and compare.shallow_boundary(repository)
    given = [__version__, entry.content, state.citation, boundary]
    version = sha256(json.dumps(given).encode() + file.data).hexdigest()
    name = f"{entry.id} {label(state.citation)}"
    kept = load_note(snapshot.workspace, _TOPIC, name)
    if kept.get("of") != version:
        kept = {"of": version, "found": _compare(snapshot, entry.content, state.citation, file)}
        save_note(snapshot.workspace, _TOPIC, name, kept)
    return [Contradiction(*found) for found in kept["found"]]


def _compare(
    snapshot: Snapshot, content: str, citation: Citation, file: CitedFile
) -> list[Contradiction]:
    from memory_cli.citations.passages import passage_now, passage_then

    then = passage_then(snapshot, citation)
    if then is None or max(len(file.text), len(then.file.text)) > _MOST_CHARS:
        return []
    try:
        span = passage_now(snapshot, citation).span
    except Refused:
        span = None
    if span is None and _is_still_used(citation, file):
        return []
    return compare_passages(content, then.file, then.span, file, span)


def _is_still_used(citation: Citation, file: CitedFile) -> bool:
    """Then it is defined elsewhere now, maybe with the same value. Go exports by a capital."""
    name = "".join(symbol_names(citation.get("symbol", ""))[-1:])
    use = rf"(?<![\w\"'-])(?i:{name[:1]}){name[1:]}(?![\w\"'-])"
    is_code = (language := language_of(file.path)) and not language.items
    return bool(name and is_code and re.search(use, "\n".join(file.code_lines)))


def _is_renaming(change: Contradiction, old: list[str], new: list[str]) -> bool:
    """Whether a line is as it was, but for this."""
    renamed = (line.replace(change.old, change.new or "") for line in old if change.old in line)
    return not {"".join(line.split()) for line in renamed}.isdisjoint(
        "".join(line.split()) for line in new
    )


def compare_passages(
    content: str,
    old_file: CitedFile,
    old_span: tuple[int, int],
    new_file: CitedFile,
    new_span: tuple[int, int] | None,
) -> list[Contradiction]:
    """With no `new_span` the passage is gone, and all that its file has gained stands for it."""
    from memory_cli.citations.quoted_values import CodeChange
    from memory_cli.store.secrets import mask

    old_lines, new_lines = old_file.code_lines, new_file.code_lines
    old = old_lines[old_span[0] - 1 : old_span[1]]
    first, last = new_span or (1, 0)
    others = set(old_lines[: old_span[0] - 1] + old_lines[old_span[1] :])
    rest = [line for line in new_lines[: first - 1] + new_lines[last:] if line not in others]
    new, elsewhere = (new_lines[first - 1 : last], rest) if new_span else (rest, [])
    new_text = "\n".join(new)
    found = CodeChange("\n".join(old), new_text, "\n".join(elsewhere)).contradictions(content)
    if not new_span:
        # What the file has gained may have nothing to do with what it lost.
        found = [
            each if _is_renaming(each, old, new) else each._replace(new=None) for each in found
        ]
    # A new value is shown to agents and written to a review, so it must be no credential.
    masked = mask(new_text) if found else ""
    return [
        each._replace(new=None)
        if each.new and new_text.count(each.new) > masked.count(each.new)
        else each
        for each in found
    ]
