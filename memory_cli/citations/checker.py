"""Work out the state of a citation."""

from functools import cached_property
from hashlib import sha256
from typing import TYPE_CHECKING

from memory_cli import __version__
from memory_cli.citations.code import code_of, load_note, save_note
from memory_cli.citations.fingerprint import fingerprint_of
from memory_cli.citations.folders import folder_renamed_to, read_file_or_folder
from memory_cli.citations.notation import cited_path, label, names_a_file, parse_citation
from memory_cli.citations.states import CitationState, unknown_state
from memory_cli.citations.text import CitedFile, Span, format_span, parse_span
from memory_cli.results import Refused
from memory_cli.store.entry import Citation
from memory_cli.store.snapshot import Snapshot

if TYPE_CHECKING:
    from memory_cli.citations.moves import MoveFinder

# Raise this when the same file and citation would get another answer.
_RULES = 4


class Checker:
    """Checks citations against one state of the code, and reads each file once."""

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.code = code_of(snapshot)
        self._files: dict[str, CitedFile | None] = {}
        self._kept: dict[str, dict[str, str]] = {}
        self._upgrades: dict[str, dict[str, Citation | None]] = {}
        self._unseen_homes: dict[str, str] = {}

    def state(self, written: str | Citation) -> CitationState:
        citation, path = parse_citation(written), cited_path(written)
        gone = CitationState(citation, "missing", path, reason=f"{path} is gone")
        if not citation.get("digest"):
            lost = names_a_file(citation) and not self.code.exists(path)
            return gone if lost else CitationState(citation, "unanchored", path)
        try:
            file, span = self._find(citation)
        except Refused as refusal:
            return gone._replace(reason=f"{refusal.message}, so it is not read")
        if span is None and (home := self._unseen_homes.get(_key(citation))):
            doubt = f"it may have moved to {home}, which is outside this sparse checkout"
            return unknown_state(citation, doubt)
        if file is None:
            return gone
        if span is None:
            has_left = self._answers(file.path, file).get(f"left {_key(citation)}")
            reason = f"{label(citation)} {'is no longer defined' if has_left else 'has changed'}"
            if file.path != path:
                reason += f" (the file is now {file.path})"
            return CitationState(citation, "changed", file.path, reason=reason)
        was = parse_span(self._upgrade(citation).get("lines", ""))
        stayed = file.path == path and was in (None, span)
        lines = format_span(span) if was else None
        return CitationState(citation, "current" if stayed else "moved", file.path, lines)

    def file(self, citation: Citation) -> CitedFile | None:
        """The cited file, the one that git says it was renamed to, or the definition's new one."""
        return self._find(citation)[0] if citation.get("digest") else self._follow(citation)

    def _find(self, citation: Citation) -> tuple[CitedFile | None, Span | None]:
        file = self._follow(citation)
        span = self._locate(file, citation) if file else None
        if span is None and citation.get("symbol") and (home := self._new_home(file, citation)):
            return home, self._locate(home, citation)
        return file, span

    def _follow(self, citation: Citation) -> CitedFile | None:
        path = cited_path(citation)
        if found := self._read(path):
            return found
        from memory_cli.provenance.renames import renamed_to

        renamed = renamed_to(self.snapshot, path)
        if not renamed and "lines" not in citation and "symbol" not in citation:
            renamed = folder_renamed_to(self.snapshot, path, citation.get("commit", ""))
        return self._read(renamed) if renamed else None

    def _read(self, path: str) -> CitedFile | None:
        if path not in self._files:
            data = read_file_or_folder(self.code, path)
            self._files[path] = None if data is None else CitedFile(path, data)
        return self._files[path]

    def _answers(self, path: str, file: CitedFile | None) -> dict[str, str]:
        """Parsing a file takes longer than a whole search, so answers are kept until it changes."""
        if path not in self._kept:
            version = f"{__version__} {_RULES} {sha256(file.data).hexdigest() if file else None}"
            kept = load_note(self.code.workspace, "cited", path)
            self._kept[path] = kept if kept.get("of") == version else {"of": version}
        return self._kept[path]

    def _locate(self, file: CitedFile, citation: Citation) -> Span | None:
        answers, key = self._answers(file.path, file), _key(citation)
        if key not in answers:
            span = file.locate(self._upgrade(citation))
            symbol = citation.get("symbol")
            if span is None and (not symbol or file.definitions(symbol)):
                # Its fingerprint may have been taken with another version of the grammar.
                span = file.locate(self._from_history(citation))
            answers[key] = format_span(span) if span else ""
            save_note(self.code.workspace, "cited", file.path, answers)
        return parse_span(answers[key])

    def _upgrade(self, citation: Citation) -> Citation:
        """One that has only a digest, as it would be anchored today. The entry stays as it is."""
        return citation if fingerprint_of(citation) else self._from_history(citation)

    def _from_history(self, citation: Citation) -> Citation:
        path, key = cited_path(citation), f"{__version__} {_RULES} {_key(citation)}"
        if path not in self._upgrades:
            self._upgrades[path] = load_note(self.code.workspace, "upgraded", path)
        upgrades = self._upgrades[path]
        if key not in upgrades:
            from memory_cli.citations.upgrade import describe_from_history

            upgrades[key] = describe_from_history(self.code, citation)
            save_note(self.code.workspace, "upgraded", path, upgrades)
        return upgrades[key] or citation

    def _new_home(self, file: CitedFile | None, citation: Citation) -> CitedFile | None:
        """The file that a definition was moved to, if its own no longer defines that name."""
        path = file.path if file else cited_path(citation)
        answers, key = self._answers(path, file), f"home {_key(citation)}"
        home = answers.get(key)
        # A cut may be seen before its paste, so one that was not committed is looked at again.
        is_due = f"{key} until" in answers and answers[f"{key} until"] != self._moves.last_commit
        if home is None or is_due or (home and not self._holds(home, citation)):
            has_left = not (file and file.definitions(citation["symbol"]))
            answers[f"left {_key(citation)}"] = "yes" * has_left
            answers.pop(f"{key} until", None)
            if has_left and self._moves.is_uncommitted(path):
                answers[f"{key} until"] = self._moves.last_commit
            homes = self._moves.candidates(citation) if has_left else ()
            answers[key] = next((home for home in homes if self._holds(home, citation)), "")
            if has_left and not answers[key] and (unseen := self._moves.unseen_home(citation)):
                # No answer is kept, since the checkout may be widened.
                self._unseen_homes[_key(citation)] = unseen
                del answers[key]
                return None
            save_note(self.code.workspace, "cited", path, answers)
        return self._read(answers[key]) if answers[key] else None

    def _holds(self, path: str, citation: Citation) -> bool:
        try:
            file = self._read(path)
        except Refused:
            return False
        return file is not None and self._locate(file, citation) is not None

    @cached_property
    def _moves(self) -> "MoveFinder":
        from memory_cli.citations.moves import MoveFinder

        return MoveFinder(self.code)


def _key(citation: Citation) -> str:
    parts = ("path", "digest", "lines", "symbol", "fingerprint", "commit")
    return " ".join(str(citation.get(part)) for part in parts)


def checker_of(snapshot: Snapshot) -> Checker:
    return snapshot.memoize(Checker)
