"""The items that one store offers for a context block, before any budget is applied."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from memory_cli.block.items import entry_item
from memory_cli.block.text import HANDOVER, MEMORIES, PROFILE, RULES, BlockItem, format_item
from memory_cli.context.profile.lines import facts_in, profile_text
from memory_cli.context.sessions.state import digest
from memory_cli.gate.decision import GateDecision, decide
from memory_cli.index.corpus import Corpus
from memory_cli.results import Notice, Refused
from memory_cli.search import semantic
from memory_cli.search.filters import Filters, in_scope, is_about, scope_of
from memory_cli.search.search import about_path
from memory_cli.store import layout
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot
from memory_cli.text import globs

_FEWEST_CANDIDATES = 64
_SHORT_ENTRY_TOKENS = 10


class Request(NamedTuple):
    prompt: str | None = None
    # In tokens. None takes it from the setting named by `budget_setting`.
    budget: int | None = None
    # A file or folder, from the top of the repository.
    path: str | None = None
    tags: Sequence[str] = ()
    # Where the agent works, for `applies_to` when there is no `path`. None is the current folder.
    folder: Path | None = None
    budget_setting: str = "context.budget_tokens"
    max_chars: int | None = None
    # Only what is known about `path`: no other rule, and no profile.
    path_only: bool = False


class Offer:
    """What one store has for a request, most valuable first."""

    def __init__(self, snapshot: Snapshot, request: Request, personal: bool = False) -> None:
        self.workspace = snapshot.workspace
        self.personal = personal
        self._own_marks = ["personal"] if personal or self.workspace.is_personal else []
        self.budget: int = (
            snapshot.config[request.budget_setting] if request.budget is None else request.budget
        )
        self.decision: GateDecision | None = None
        self._snapshot, self._request = snapshot, request
        self._corpus = corpus = Corpus.of(snapshot)
        self._filters = Filters(tags=request.tags)
        self.warnings = corpus.warnings()
        rules = [rule for rule in corpus.rules() if self._applies_here(rule)]
        if request.path_only:
            rules = [rule for rule in rules if is_about(rule, request.path or ".")]
        self.standing = [self._item(RULES, rule) for rule in rules]
        self.standing += [] if request.path_only else self._profile_items()
        self.ranked = self._rank_items()

    @property
    def size(self) -> int:
        return self._corpus.index.column("section").count(0)

    def _rank_items(self) -> list[BlockItem]:
        prompt, path = self._request.prompt, self._request.path
        most = max(_FEWEST_CANDIDATES, self.budget // _SHORT_ENTRY_TOKENS)
        if prompt is None and path is None:
            from memory_cli.context.overview import overview

            handover, entries = overview(self._snapshot, self._is_eligible)
            first = [self._item(HANDOVER, handover)] if handover else []
            return first + [self._item(MEMORIES, entry) for entry in entries]
        found = []
        if prompt is not None:
            self.decision = decide(self._snapshot, prompt, self._is_eligible, most)
            self.warnings += semantic.warnings(self._snapshot)
            found = [(each.entry, each.section) for each in self.decision.passed]
        if path and not self.personal:
            found += self._entries_about(path)
        sections: dict[Entry, int] = {}
        for entry, section in found:
            sections.setdefault(entry, section)
        return [self._item(MEMORIES, *each) for each in sections.items()]

    def _entries_about(self, path: str) -> list[tuple[Entry, int]]:
        """What cites the path, then what applies to it, then the facts that name it."""
        corpus, snapshot = self._corpus, self._snapshot
        placed = about_path(snapshot, Filters(path=path).following_renames(snapshot))
        words = corpus.analyzer.words(path)
        is_one_compound_word = len(words) == 1 and words[0].parts
        numbers = corpus.index.postings(words[0].terms[0])[0] if is_one_compound_word else []
        named = [(corpus.entry_at(n), n - corpus.first_document(n)) for n in numbers]
        named = [each for each in named if each[0].kind != "episodic"]
        named.sort(key=lambda each: (-each[0].priority, each[0].id, each[1]))
        return [each for each in (*((e, 0) for e in placed), *named) if self._is_eligible(each[0])]

    def _is_eligible(self, entry: Entry) -> bool:
        return (
            not entry.pinned
            and entry.is_live(self._snapshot.now)
            and self._filters.accepts(entry)
            and self._applies_here(entry)
        )

    def _applies_here(self, entry: Entry) -> bool:
        if not entry.applies_to or self.personal:
            return True
        top, path = self.workspace.boundary, self._request.path
        if path and not (top / path).is_dir():
            return in_scope(entry, path) or is_about(entry, path)
        folder = top / path if path else (self._request.folder or Path.cwd()).resolve()
        if folder == top or not folder.is_relative_to(top):
            return True
        inside = f"{folder.relative_to(top).as_posix()}/"
        return globs.may_match_in(scope_of(entry), inside)

    def _profile_items(self) -> list[BlockItem]:
        items = []
        for of, path in layout.PROFILES.items():
            try:
                facts = facts_in(profile_text(self._snapshot, of))
            except Refused as refusal:
                self.warnings.append(
                    Notice(refusal.code, self.workspace.shown(path), refusal.message)
                )
                continue
            for fact in facts:
                text = format_item(of, self._own_marks, fact)
                items.append(BlockItem(PROFILE, "", text, digest(text), self.personal))
        return items

    def _item(self, heading: str, entry: Entry, section: int = 0) -> BlockItem:
        item = entry_item(
            self._snapshot, heading, entry, section, self.budget, personal=self.personal
        )
        return item._replace(key=digest(item.key))
