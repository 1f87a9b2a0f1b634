"""Bring the memories that were imported from some files into step with what those say now."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from memory_cli.authoring import editing
from memory_cli.authoring.proof import FORCE_OVERRIDES
from memory_cli.authoring.references import note_references
from memory_cli.authoring.update import update_in
from memory_cli.citations.imported import loss_reason
from memory_cli.citations.states import STALE_FLAG
from memory_cli.importing.followers import is_as_imported
from memory_cli.importing.formats import SETTING_FIELDS, ImportItem
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Refused
from memory_cli.search.filters import scope_of
from memory_cli.statements import followed_digest, text_digest, unmarked
from memory_cli.statements.pairing import follow_phrase, is_item_of, is_part_of, pair_wordings
from memory_cli.store.change import Change
from memory_cli.store.entry import Entry
from memory_cli.store.review import file_proposal, read_reviews
from memory_cli.store.secrets import mask

# How the reasons start that this module gives, so that it can take back its own.
_RETIRED = "no longer in "
_PROPOSED = "Its source has changed: "


@dataclass
class ImportOutcome:
    # added, updated, retired, review or refused
    action: str
    source: str
    # The line of a statement, or the number of a JSON record. 0 for a statement that is gone.
    place: int
    id: str | None = None
    error: str | None = None
    message: str | None = None


class ImportSync:
    """`sources` has the statements of each file, and none for one that was deleted."""

    def __init__(self, change: Change, sources: Mapping[str, Sequence[ImportItem]]) -> None:
        self.outcomes: list[ImportOutcome] = []
        self._change, self._sources = change, sources
        # The memory that stands for each statement, by the statement's source and line.
        self._holders: dict[tuple[str, int], Entry] = {}
        self._by_digest: dict[str, list[ImportItem]] = {}
        for items in sources.values():
            for item in items:
                self._by_digest.setdefault(text_digest(_text(item)), []).append(item)

    def has_memory(self, item: ImportItem) -> bool:
        return _key(item) in self._holders

    def follow(self, entries: Sequence[tuple[Entry, str]]) -> None:
        """Each entry comes with the name that its source has now."""
        entries = sorted(entries, key=lambda each: self._claim(each[0]))
        for find in (self._same_in_file, self._same_elsewhere):
            entries = [each for each in entries if not self._keep(each[0], find(*each))]
        for source in dict.fromkeys(source for _, source in entries):
            lost = [entry for entry, name in entries if name == source and entry.status == "active"]
            self._follow_edits(source, [e for e in lost if not self._follow_new_cut(e, source)])

    def _claim(self, entry: Entry) -> tuple[bool, bool, int, bool]:
        """Of two memories for one statement, the one that people have valued more lives on."""
        is_tested = bool(Cases.of(self._change.before).for_entry(entry.id))
        return entry.status != "active", not entry.pinned, -entry.priority, not is_tested

    def _same_in_file(self, entry: Entry, source: str) -> ImportItem | None:
        found = [item for item in self._with_same_text(entry) if _key(item)[0] == source]
        if not found and not entry.statement:
            found = [i for i in self._sources[source] if unmarked.was_named_for(entry, _text(i))]
        return min(found, key=self.has_memory, default=None)

    def _same_elsewhere(self, entry: Entry, _: str) -> ImportItem | None:
        found = self._with_same_text(entry) if entry.statement else []
        return next((item for item in found if not self.has_memory(item)), None)

    def _with_same_text(self, entry: Entry) -> list[ImportItem]:
        digests = (followed_digest(entry) or "", text_digest(entry.content))
        return [item for digest in digests for item in self._by_digest.get(digest, ())]

    def _keep(self, entry: Entry, item: ImportItem | None) -> bool:
        """The statement is as it was, though perhaps in another place."""
        if item is None or (is_lapsed(entry) and self.has_memory(item)):
            return item is not None
        self._holders[_key(item)] = entry
        patch = _place_fields(entry, item)
        if not entry.statement:
            patch |= note_references(self._change, vars(entry) | patch)
        if is_lapsed(entry):
            patch |= dict.fromkeys(editing.RETIREMENT)
        if entry.needs_review == _flag(entry):
            patch["needs_review"] = None
            self._withdraw_proposals(entry)
        with self._attempt(entry, *_key(item)) as report:
            if editing.patch_memory(self._change, entry, patch) and entry.statement:
                report("updated")
        return True

    def _follow_new_cut(self, entry: Entry, source: str) -> bool:
        """A bullet has become part of a list, by an edit or because 0.1 cut it differently."""
        if not (_is_untouched(entry) or unmarked.was_named_for(entry, entry.content)):
            return False
        is_in = is_item_of if entry.statement else is_part_of
        item = next((i for i in self._sources[source] if is_in(entry.content, _text(i))), None)
        if item is None:
            return False
        with self._attempt(entry, *_key(item)) as report:
            if holder := self._holders.get(_key(item)):
                holder = Corpus.of(self._change.after).require(holder.id)
                editing.link_in(self._change, holder, {"supersedes": [entry.id]})
                report("retired", f"it is now part of {holder.id}")
            else:
                self._update(entry, item)
                report("updated")
        return True

    def _follow_edits(self, source: str, lost: list[Entry]) -> None:
        corpus = Corpus.of(self._change.before)
        new = [
            item
            for item in self._sources[source]
            if not self.has_memory(item)
            and not any(other.status == "active" for other in corpus.with_content(_text(item)))
        ]
        pairs = pair_wordings([entry.content for entry in lost], list(map(_text, new)))
        for number, entry in enumerate(lost):
            item = new[pairs[number]] if number in pairs else None
            item = next((i for i in new if i.candidate.get("id") == entry.id), item)
            if entry.statement:
                is_untouched = _is_untouched(entry)
            else:
                is_untouched = is_as_imported(self._change.before, entry, source)
            with self._attempt(entry, source, item.place if item else 0) as report:
                if is_untouched and item:
                    self._update(entry, item)
                    report("updated")
                elif is_untouched:
                    editing.retire_in(self._change, entry, _RETIRED + source)
                    report("retired")
                elif (item or entry.statement) and self._send_to_review(entry, item):
                    fate = "has changed" if item else "is gone"
                    report("review", f"it was reworded, and its line {fate}")

    def _update(self, entry: Entry, item: ImportItem) -> None:
        """The file is the authority, so a test that its new words fail is only a warning."""
        change, options = self._change, self._change.options
        self._holders[_key(item)] = entry
        fields = self._new_fields(entry, item)
        if (entry.needs_review or "").startswith(STALE_FLAG) and not entry.citations:
            fields["needs_review"] = None
        change.options = replace(options, allow=options.allow | FORCE_OVERRIDES)
        try:
            update_in(change, entry, fields)
        finally:
            change.options = options

    def _new_fields(self, entry: Entry, item: ImportItem) -> Json:
        fields = {"content": _text(item), **_place_fields(entry, item)}
        for case in Cases.of(self._change.before).for_entry(entry.id)[:1]:
            phrases = [follow_phrase(p, entry.content, _text(item)) for p in case.must_include]
            fields |= {"must_include": phrases} if phrases != list(case.must_include) else {}
        return fields

    def _send_to_review(self, entry: Entry, item: ImportItem | None) -> bool:
        """Whether it waits for a person: one who rejected these words is not asked again."""
        review = None
        if item:
            self._holders[_key(item)] = entry
            reason = _PROPOSED + "the memory was reworded since it was imported, so it is kept."
            proposed = self._new_fields(entry, item)
            review = file_proposal(self._change, entry, "correction", proposed, [reason])
            self._change.check(review.path, self._change.edits.get(review.path))
        self._withdraw_proposals(entry, but=review.id if review else None)
        if review and review.status == "rejected":
            return False
        if entry.statement and not entry.needs_review:
            editing.patch_memory(self._change, entry, {"needs_review": _flag(entry)})
        return True

    def _withdraw_proposals(self, entry: Entry, *, but: str | None = None) -> None:
        for review in self._change.before.memoize(read_reviews)[0]:
            is_open = (review.memory_id, review.status) == (entry.id, "pending")
            if is_open and review.id != but and "".join(review.reasons).startswith(_PROPOSED):
                self._change.write_all({review.path: None})

    @contextmanager
    def _attempt(self, entry: Entry, source: str, line: int) -> Iterator[Callable[..., None]]:
        """Yields a function that reports the outcome. A refusal leaves this memory as it was."""

        def report(action: str, message: str | None = None, error: str | None = None) -> None:
            self.outcomes.append(ImportOutcome(action, source, line, entry.id, error, message))

        try:
            with self._change.attempt():
                yield report
        except Refused as refusal:
            report("refused", mask(refusal.message), refusal.code)


def _place_fields(entry: Entry, item: ImportItem) -> Json:
    """A subject or a scope that was set by hand stays until the file gives another."""
    fields = {name: item.candidate[name] for name in ("source", "statement")}
    if not entry.statement:
        fields["applies_to"] = scope_of(entry) or None
    elif entry.statement[-4:] != fields["statement"][-4:]:
        fields |= {name: item.candidate.get(name) for name in SETTING_FIELDS}
    return fields


def _is_untouched(entry: Entry) -> bool:
    return followed_digest(entry) == text_digest(entry.content)


def is_lapsed(entry: Entry) -> bool:
    """Retired for its line alone, so it comes back if that does."""
    return entry.status == "retired" and (entry.retired_reason or "").startswith(_RETIRED)


def _flag(entry: Entry) -> str:
    return STALE_FLAG + loss_reason(entry.source or "", is_deleted=False)


def _text(item: ImportItem) -> str:
    return str(item.candidate["content"])


def _key(item: ImportItem) -> tuple[str, int]:
    return item.candidate["source"], item.place
