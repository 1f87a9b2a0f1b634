"""The items that one store offers for a context block, before any budget is applied."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from memory_cli.block.items import entry_item, store_marks
from memory_cli.block.text import (
    HANDOVER,
    MEMORIES,
    PROFILE,
    RULES,
    WARNING,
    BlockItem,
    format_item,
)
from memory_cli.context.sessions.state import digest
from memory_cli.gate.decision import GateDecision, decide, is_history
from memory_cli.git.repository import Repository
from memory_cli.index.corpus import FAULTS, Corpus
from memory_cli.results import Notice, Refused, cut
from memory_cli.search import semantic
from memory_cli.search.filters import Filters, about_path, in_scope, is_about, scope_of
from memory_cli.store import layout
from memory_cli.store.entry import Entry
from memory_cli.store.layers import Layer
from memory_cli.store.profile_lines import facts_in, profile_text
from memory_cli.store.snapshot import Snapshot
from memory_cli.text import globs, shell

_MOST_UNREAD_NAMED = 3


class Action(NamedTuple):
    # The files that were read or edited, from the top of the repository.
    files: Sequence[str] = ()
    # A line of shell. If it failed, the request's prompt is its error.
    command: str = ""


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
    # What the agent has just done. Only what bears on that is given: no other rule, no profile.
    action: Action | None = None
    # For a subagent, whose task is not known.
    rules_only: bool = False
    # Whether the client has read an entry's words by itself, in an instruction file.
    is_loaded: Callable[[Snapshot, Entry], bool] | None = None


class RankedItem(NamedTuple):
    # Lower comes first, in any store: see `Offer._order_of`.
    order: tuple[int, float]
    item: BlockItem
    # Only the prompt's wording brings it, so it counts toward the gate's most entries.
    is_capped: bool = False


class Offer:
    """What one store has for a request, most valuable first."""

    def __init__(
        self,
        snapshot: Snapshot,
        request: Request,
        layer: Layer,
        top: Path,
        overridden: Collection[str],
    ) -> None:
        """`top` is that of the reader's repository, from which the request's paths start."""
        self.workspace = snapshot.workspace
        self.layer = layer
        self._top, self._overridden = top, overridden
        self._is_personal = layer.kind == "personal"
        self._own_marks = store_marks(snapshot, layer.label)
        self.budget = request.budget or 0
        self.decision: GateDecision | None = None
        self._snapshot, self._request = snapshot, request
        self._corpus = corpus = Corpus.of(snapshot)
        self._filters = Filters(tags=request.tags)
        self.warnings = corpus.warnings()
        rules = [rule for rule in corpus.rules() if self._applies_here(rule)]
        self._for_action = self._entries_for(request.action) if request.action else []
        if request.action:
            unseen = rules if layer.comes_with_files else []
            rules = [*unseen, *(entry for entry, _ in self._for_action if entry.pinned)]
        rules = [rule for rule in rules if rule.id not in overridden and not self._is_loaded(rule)]
        self.standing = [self._item(RULES, rule) for rule in dict.fromkeys(rules)]
        if not request.action:
            self._unread = self._unreadable_files()
            if not request.rules_only and layer.kind != "included":
                self.standing += self._profile_items()
            self.standing = self._unread_items() + self.standing
        self.ranked = [] if request.rules_only else self._rank_items()

    @property
    def size(self) -> int:
        return self._corpus.index.column("section").count(0)

    def _rank_items(self) -> list[RankedItem]:
        prompt, path = self._request.prompt, self._request.path
        if prompt is None and path is None and not self._request.action:
            from memory_cli.context.overview import overview

            handover, entries = overview(
                self._snapshot, lambda e: self._is_eligible(e) and not self._is_loaded(e)
            )
            is_readers = self.layer.kind in ("nearest", "personal")
            items = [self._item(HANDOVER, handover)] if handover and is_readers else []
            items += [self._item(MEMORIES, entry) for entry in entries]
            return [RankedItem((0, place), item) for place, item in enumerate(items)]
        found = [each for each in self._for_action if self._is_eligible(each[0])]
        if prompt is not None:
            self.decision = decide(self._snapshot, prompt, self._is_eligible)
            self.warnings += semantic.warnings(self._snapshot)
            found += [(each.entry, each.section) for each in self.decision.passed]
        if path and not self._is_personal:
            found += [each for each in self._entries_about(path) if self._is_eligible(each[0])]
        sections: dict[Entry, int] = {}
        for entry, section in found:
            # Only after the gate, or a weaker entry would pass in the place of a loaded one.
            if not self._is_loaded(entry):
                sections.setdefault(entry, section)
        passed = self.decision.passed if self.decision and not (path or self._is_personal) else []
        capped = {each.entry for each in passed if "trigger" not in each.factors}
        capped -= {entry for entry, _ in self._for_action}
        return [
            RankedItem(
                self._order_of(entry, place), self._item(MEMORIES, entry, section), entry in capped
            )
            for place, (entry, section) in enumerate(sections.items())
        ]

    def _order_of(self, entry: Entry, place: int) -> tuple[int, float]:
        """What an action brings, then facts and history by probability, then what a path brings.

        Where there is no probability, the stores take turns.
        """
        if any(entry is other for other, _ in self._for_action):
            return 0, place
        for scored in self.decision.passed if self.decision else ():
            if scored.entry is entry:
                return 1 + is_history(entry), -scored.probability
        return 3, place

    def _entries_about(self, path: str) -> list[tuple[Entry, int]]:
        """What cites the path, then what applies to it, then the facts that name it."""
        corpus, snapshot = self._corpus, self._snapshot
        if self.layer.is_own:
            placed = about_path(snapshot, Filters(path=path).for_snapshot(snapshot))
        else:  # Its citations name files of its own tree.
            placed = [entry for entry in corpus.with_facet("scoped") if in_scope(entry, path)]
            placed.sort(key=lambda entry: -entry.priority)
        words = corpus.analyzer.words(path)
        is_one_compound_word = len(words) == 1 and words[0].parts
        numbers = corpus.index.postings(words[0].terms[0])[0] if is_one_compound_word else []
        named = [(corpus.entry_at(n), n - corpus.first_document(n)) for n in numbers]
        named = [each for each in named if each[0].kind != "episodic"]
        named.sort(key=lambda each: (-each[0].priority, each[0].id, each[1]))
        return [*((entry, 0) for entry in placed), *named]

    def _entries_for(self, action: Action) -> list[tuple[Entry, int]]:
        """What lists the command, then what is known of each file. Rules are among them."""
        commands = shell.commands_in(action.command)
        found = [
            (entry, 0)
            for entry in sorted(
                self._corpus.with_facet("commands"), key=lambda each: -each.priority
            )
            if any(shell.runs(commands, prefix) for prefix in entry.commands)
            and self._applies_here(entry)
        ]
        for path in () if self._is_personal else action.files:
            found += self._entries_for_file(path)
        return [each for each in found if each[0].is_live(self._snapshot.now)]

    def _entries_for_file(self, path: str) -> list[tuple[Entry, int]]:
        """A rule for `**/*.ts` is not meant for what git ignores. One for `dist/**` is."""
        from memory_cli.git.ignored import ignored_name

        repository = Repository.find(self._top)
        found = [each for each in self._entries_about(path) if self._holds_for(each[0], path)]
        if repository and any(entry.applies_to for entry, _ in found):
            with suppress(Refused):
                if name := ignored_name(repository, path):
                    return [each for each in found if _reaches_ignored(each[0], path, name)]
        return found

    def _is_eligible(self, entry: Entry) -> bool:
        return (
            not entry.pinned
            and entry.id not in self._overridden
            and entry.is_live(self._snapshot.now)
            and self._filters.accepts(entry)
            and self._applies_here(entry)
            and (not entry.is_page or self._snapshot.config["context.pages"])
        )

    def _is_loaded(self, entry: Entry) -> bool:
        is_loaded = self._request.is_loaded
        return bool(is_loaded and self.layer.is_own and is_loaded(self._snapshot, entry))

    def _applies_here(self, entry: Entry) -> bool:
        if not entry.applies_to or self._is_personal:
            return True
        top, path = self._top, self._request.path
        if self._request.action and self._request.action.files:
            return any(self._holds_for(entry, file) for file in self._request.action.files)
        if path and not (top / path).is_dir():
            return self._holds_for(entry, path)
        folder = top / path if path else (self._request.folder or Path.cwd()).resolve()
        if folder == top or not folder.is_relative_to(top):
            return True
        inside = f"{folder.relative_to(top).as_posix()}/"
        return globs.may_match_in(scope_of(entry), inside)

    def _holds_for(self, entry: Entry, file: str) -> bool:
        return in_scope(entry, file) or (self.layer.is_own and is_about(entry, file))

    def _unreadable_files(self) -> list[str]:
        faults = [notice for notice in self._corpus.notices() if notice.code in FAULTS]
        if not (faulty := {notice.path for notice in faults}):
            return []
        # One wrong field does not stop the rest of a file from being read, but it may unpin it.
        in_use = {entry.path for entry in self._corpus.in_files(faulty)}
        in_use -= {notice.path for notice in faults if "'pinned'" in notice.message}
        in_use.update(n.path for n in self._snapshot.config.notices if n.code == "schema")
        return sorted(faulty - in_use)

    def _unread_items(self) -> list[BlockItem]:
        """One line for all such files, since any of them may have been a rule."""
        if not self._unread:
            return []
        named, more = cut([*map(self.workspace.display_path, self._unread)], _MOST_UNREAD_NAMED)
        names = " ".join(", ".join(named).split()) + (f" and {more} more" if more else "")
        line = f"{names} could not be read, so a rule may be missing. Run `memory-cli validate`."
        text = format_item("memory-cli", self._own_marks, line)
        return [
            BlockItem(
                WARNING, "", text, digest(WARNING, self.layer.name, *self._unread), self.layer.label
            )
        ]

    def _profile_items(self) -> list[BlockItem]:
        items = []
        for of, path in layout.PROFILES.items():
            try:
                facts = facts_in(profile_text(self._snapshot, of))
            except Refused as refusal:
                self._unread.append(path)
                self.warnings.append(
                    Notice(refusal.code, self.workspace.display_path(path), refusal.message)
                )
                continue
            for fact in facts:
                text = format_item(of, self._own_marks, fact)
                items.append(BlockItem(PROFILE, "", text, digest(of, fact), self.layer.label))
        return items

    def _item(self, heading: str, entry: Entry, section: int = 0) -> BlockItem:
        item = entry_item(
            self._snapshot, heading, entry, section, self.budget, store=self.layer.label
        )
        return item._replace(key=digest(item.key))


def _reaches_ignored(entry: Entry, file: str, ignored_name: str) -> bool:
    from memory_cli.citations.notation import cited_path

    named = any(ignored_name in glob.split("/") for glob in entry.applies_to)
    return named or not entry.applies_to or file in map(cited_path, entry.citations)
