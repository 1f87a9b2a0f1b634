"""Work out the state of a citation."""

from hashlib import sha256

from memory_cli import __version__
from memory_cli.citations import (
    CitationState,
    cited_path,
    label,
    names_a_file,
    parse_citation,
)
from memory_cli.citations.code import code_of, load_note, save_note
from memory_cli.citations.text import CitedFile, Span, format_span, parse_span
from memory_cli.results import Refused
from memory_cli.store.entry import Citation
from memory_cli.store.snapshot import Snapshot


class Checker:
    """Checks citations against one state of the code, and reads each file once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.code = code_of(snapshot)
        self._files: dict[str, CitedFile | None] = {}
        self._places: dict[str, dict[str, str]] = {}

    def state(self, written: str | Citation) -> CitationState:
        citation, path = parse_citation(written), cited_path(written)
        gone = CitationState(citation, "missing", path, reason=f"{path} is gone")
        if not citation.get("digest"):
            lost = names_a_file(citation) and not self.code.exists(path)
            return gone if lost else CitationState(citation, "unanchored", path)
        try:
            file = self.file(citation)
        except Refused as refusal:
            return gone._replace(reason=f"{refusal.message}, so it is not read")
        if file is None:
            return gone
        span = self._locate(file, citation)
        if span is None:
            reason = f"{label(citation)} has changed"
            if file.path != path:
                reason += f" (the file is now {file.path})"
            return CitationState(citation, "changed", file.path, reason=reason)
        was = parse_span(citation.get("lines", ""))
        stayed = file.path == path and was in (None, span)
        lines = format_span(span) if was else None
        return CitationState(citation, "current" if stayed else "moved", file.path, lines)

    def file(self, citation: Citation) -> CitedFile | None:
        """The cited file, or the one that git says it was renamed to."""
        path = cited_path(citation)
        if found := self._read(path):
            return found
        from memory_cli.provenance.renames import renamed_to

        renamed = renamed_to(self.snapshot, path)
        return self._read(renamed) if renamed else None

    def _read(self, path: str) -> CitedFile | None:
        if path not in self._files:
            data = self.code.read(path)
            self._files[path] = None if data is None else CitedFile(path, data)
        return self._files[path]

    def _locate(self, file: CitedFile, citation: Citation) -> Span | None:
        """Parsing or scanning a file takes longer than a whole search, so answers are kept."""
        if file.path not in self._places:
            version = f"{__version__} {sha256(file.data).hexdigest()}"
            kept = load_note(self.code.workspace, "cited", file.path)
            self._places[file.path] = kept if kept.get("of") == version else {"of": version}
        places = self._places[file.path]
        key = " ".join(str(citation.get(part)) for part in ("digest", "lines", "symbol"))
        if key not in places:
            span = file.locate(citation)
            places[key] = format_span(span) if span else ""
            save_note(self.code.workspace, "cited", file.path, places)
        return parse_span(places[key])
