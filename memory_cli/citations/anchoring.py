"""Anchor a citation: record the digest, lines and commit of the text that it names."""

import os
from functools import cached_property

from memory_cli.citations.code import Code, save_copy
from memory_cli.citations.folders import is_folder, read_file_or_folder
from memory_cli.citations.notation import cited_path, label, parse_citation
from memory_cli.citations.text import CitedFile, Span, parse_span
from memory_cli.results import Refused, nearest, plural
from memory_cli.store.entry import Citation
from memory_cli.store.workspace import Workspace


class Anchorer:
    """Anchors to the work tree. Keep one for many citations: it asks git for HEAD once."""

    def __init__(self, workspace: Workspace) -> None:
        self.workspace = workspace
        self.code = Code(workspace)

    def anchor(self, written: str | Citation) -> Citation:
        """Refused if the text is not there. A given digest is kept, so stale stays stale."""
        citation = parse_citation(written)
        try:
            file = self._open(citation)
            if citation.get("digest"):
                return {**citation, "path": file.path}
            return self.pin(citation, file, span_of(citation, file))
        except Refused as refusal:
            message = f"Cannot cite {label(citation)}: {refusal.message}."
            if hint := refusal.details.get("hint"):
                message += f" {hint}"
            if refusal.code == "unsafe_citation":
                message += " Cite a file that a clone of the repository would have."
            raise Refused(refusal.code, message, citation=label(citation)) from None

    def pin(self, citation: Citation, file: CitedFile, span: Span | None) -> Citation:
        """The citation, anchored to these lines of `file` or to all of it."""
        pinned = file.describe(span, citation.get("symbol"))
        save_copy(self.workspace, file.path, file.data)
        if self._head:
            pinned["commit"] = self._head
        return {**pinned, **citation, **pinned}

    @cached_property
    def _head(self) -> str | None:
        return self.workspace.repository.find_commit("HEAD") if self.workspace.repository else None

    def _open(self, citation: Citation) -> CitedFile:
        """From the top of the repository, or from the current folder as a shell completes it."""
        path = cited_path(citation)
        from_here = os.path.join(os.getcwd(), path)
        dotted = citation["path"].startswith(("./", "../"))
        if (dotted or not self.code.exists(path)) and self.code.exists(from_here):
            try:
                path = self.code.resolve(from_here)
            except Refused:
                self.code.resolve(path)
        data = read_file_or_folder(self.code, path)
        if data is None:
            raise Refused(
                "citation_not_found",
                f"there is no such file in {self.workspace.boundary}",
                hint="Type PATH, PATH:10-20 or PATH::symbol.",
            )
        if ("lines" in citation or "symbol" in citation) and is_folder(self.code, path):
            raise Refused("bad_citation", f"{path} is a folder, which has no lines or symbols")
        return CitedFile(self.code.resolve(path), data)


def span_of(citation: Citation, file: CitedFile) -> Span | None:
    """The lines that a citation names, or None if it names the whole file."""
    if "symbol" in citation:
        return _symbol_span(citation["symbol"], file)
    if "lines" not in citation:
        return None
    span = parse_span(citation["lines"])
    if span is None or not 1 <= span[0] <= span[1]:
        raise Refused("bad_citation", "lines count from 1, and go from first to last, as in 10-20")
    if span[1] > len(file.lines):
        raise Refused("citation_not_found", f"the file has {plural(len(file.lines), 'line')}")
    if not file.excerpt(span).strip():
        raise Refused("citation_not_found", "those lines are blank")
    return span


def _symbol_span(symbol: str, file: CitedFile) -> Span:
    found = file.definitions(symbol)
    if not found:
        words = set("".join(c if c.isalnum() or c == "_" else " " for c in file.text).split())
        last = symbol.rpartition(".")[2]
        meant = nearest(last, words - {last})
        others = file.definitions(last) or file.definitions(meant or "")
        guess = f"Did you mean {others[0].name}? If not, cite" if others else "Cite"
        raise Refused(
            "citation_not_found",
            f"the file has no definition of '{symbol}'",
            hint=f"{guess} lines, as in {file.path}:10-20.",
        )
    found = [definition for definition in found if not definition.is_member] or found
    if len(names := sorted({definition.name for definition in found})) > 1:
        raise Refused(
            "ambiguous_citation", f"it could be {' or '.join(names)}", hint="Name one of them."
        )
    # One name defined in several places, such as a stub and the real thing.
    return max((definition.span for definition in found), key=lambda span: span[1] - span[0])
