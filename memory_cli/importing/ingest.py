"""Bring pages into the store, byte for byte."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from memory_cli.authoring.adopt import ONLY_WARNINGS
from memory_cli.authoring.slugs import slug_fault
from memory_cli.checks.validate.in_file import oversized_pages
from memory_cli.checks.validate.links import link_faults
from memory_cli.importing.page_sources import IncomingPage, from_folder, from_manifest
from memory_cli.results import Notice, Refused, plural
from memory_cli.store import layout
from memory_cli.store.change import Change, WriteOptions, Written, open_change
from memory_cli.store.entry import Entry
from memory_cli.store.ids import fold_id
from memory_cli.store.pages.parse import parse_page
from memory_cli.store.reading import current
from memory_cli.store.workspace import Workspace

# Pages written as one change. An interruption costs at most this many.
BATCH = 100


@dataclass
class PageOutcome:
    slug: str
    action: str  # "written", "skipped_exists" or "invalid"
    warnings: list[Notice]
    error: str | None = None
    message: str | None = None


@dataclass
class IngestResult(Written):
    results: list[PageOutcome]
    written: int
    skipped: int
    invalid: int


def ingest_manifest(
    workspace: Workspace, manifest: Any, write: WriteOptions, *, overwrite: bool = False
) -> IngestResult:
    return _ingest(workspace, from_manifest(manifest), write, overwrite)


def ingest_folder(
    workspace: Workspace, folder: Path, write: WriteOptions, *, overwrite: bool = False
) -> IngestResult:
    own = (current(workspace).config["pages.dir"], layout.PROFILE)
    pages, notices = from_folder(folder, [workspace.root / name for name in own])
    result = _ingest(workspace, pages, write, overwrite)
    return replace(result, warnings=[*notices, *result.warnings])


def _ingest(
    workspace: Workspace, pages: list[IncomingPage], write: WriteOptions, overwrite: bool
) -> IngestResult:
    """An invalid page does not hold up the others. A second run carries on where one stopped."""
    with open_change(workspace, write) as change:
        run = _Ingestion(change, overwrite)
        try:
            written = run.import_pages(pages)
        except KeyboardInterrupt:
            raise Refused(
                "interrupted",
                "Stopped, with no page half written. Run the same command again to carry on.",
                written=run.saved,
            ) from None
    counts = Counter(outcome.action for outcome in run.outcomes)
    totals = (counts["written"], counts["skipped_exists"], counts["invalid"])
    return IngestResult(run.outcomes, *totals, **vars(written))


class _Ingestion:
    def __init__(self, change: Change, overwrite: bool) -> None:
        self.change = change
        self.overwrite = overwrite
        self.config = change.before.config
        self.existing = {fold_id(path): path for path in change.before.entry_files()}
        self.outcomes: list[PageOutcome] = []
        self.accepted: dict[str, tuple[Entry, bytes, PageOutcome]] = {}
        # Pages that are in the store as they are in the source, perhaps from a run that stopped.
        self.present: dict[str, bytes | None] = {}
        self.saved = 0

    def import_pages(self, pages: list[IncomingPage]) -> Written:
        for done, page in enumerate(pages, 1):
            try:
                self._take(page)
            except Refused as refusal:
                outcome = PageOutcome(page.slug, "invalid", [], refusal.code, refusal.message)
                self.outcomes.append(outcome)
            self.change.workspace.progress("Checking pages", done, len(pages))
        written = self._write()
        self._warn()
        return replace(written, warnings=[*written.warnings, *self._coming_failures()])

    def _take(self, page: IncomingPage) -> None:
        if page.fault:
            raise Refused("invalid", page.fault)
        if fault := slug_fault(self.config, page.slug):
            raise Refused("invalid", f"{page.slug!r} cannot be a page's slug: {fault}.")
        path = self.config.page_path(page.slug)
        if fold_id(path) in self.accepted:
            earlier = self.accepted[fold_id(path)][2].slug
            raise Refused("invalid", f"'{earlier}' came earlier with the same file name.")
        if there := self.existing.get(fold_id(path)):
            if there != path:
                message = (
                    f"{self.change.workspace.display_path(there)} differs from it only in case or "
                )
                raise Refused("invalid", f"{message}Unicode form. Rename one of them.")
            if not self.overwrite:
                if self.change.before.read(path) == page.data:
                    self.present[path] = page.data
                self.outcomes.append(PageOutcome(page.slug, "skipped_exists", []))
                return
        entry, faults = parse_page(path, page.slug, page.data)
        if entry is None or faults:
            placed = (f"Line {n.line}: {n.message}" if n.line else n.message for n in faults)
            raise Refused("invalid", " ".join(placed))
        self._require_room(path)
        self.change.check(path, page.data)
        self.outcomes.append(PageOutcome(page.slug, "written", []))
        self.accepted[fold_id(path)] = (entry, page.data, self.outcomes[-1])

    def _require_room(self, path: str) -> None:
        """A file where a page needs a folder would fail the whole batch."""
        folder = path
        while folder := folder.rpartition("/")[0]:
            if fold_id(folder) in self.accepted or (self.change.workspace.root / folder).is_file():
                raise Refused("invalid", f"{folder} is a file, so it cannot hold this page.")

    def _write(self) -> Written:
        warnings: list[Notice] = []
        change, write = self.change, self.change.options
        pages = [(entry.path, data) for entry, data, _ in self.accepted.values()]
        message = f"Ingest {plural(len(pages), 'page')}"
        replaces = any(change.before.read(path) not in (None, data) for path, data in pages)
        checkpoint = commit = None
        config = change.before.read(layout.CONFIG)
        change.options = replace(write, commit=False)
        batches = [pages[start : start + BATCH] for start in range(0, len(pages), BATCH)]
        for batch in () if write.dry_run else batches:
            change.write_all(dict(batch))
            done = change.apply(message, checkpoint=replaces and not checkpoint, verbatim=True)
            checkpoint, commit = checkpoint or done.checkpoint, done.commit or commit
            warnings += done.warnings
            self.saved += len(batch)
            change.workspace.progress("Writing pages", self.saved, len(pages))
        # Nothing is left to write, but a commit or a dry run is to cover every page at once.
        change.options = write
        change.write_all(self.present | dict(pages))
        if (allowing_secrets := change.before.read(layout.CONFIG)) != config:
            change.write(layout.CONFIG, allowing_secrets)
        done = change.apply(message, verbatim=True)
        warnings += done.warnings
        return replace(done, checkpoint=checkpoint, commit=done.commit or commit, warnings=warnings)

    def _coming_failures(self) -> Iterator[Notice]:
        """What is a warning here is an error to `validate`, unless the config says otherwise."""
        severity = self.config.table("validate.severity")
        pages = Counter(code for page in self.outcomes for code in {n.code for n in page.warnings})
        codes = [c for c in ONLY_WARNINGS if pages[c] and severity.get(c, "error") == "error"]
        if codes:
            # One setting for all: of two "validate" keys, the second would undo the first.
            setting = json.dumps({"severity": severity | dict.fromkeys(codes, "warning")})
            counts = " and ".join(f"{code} for {plural(pages[code], 'page')}" for code in codes)
            yield Notice(
                "will_not_validate",
                self.change.workspace.display_path(layout.CONFIG),
                f'`validate` will fail with {counts}. To allow that, put "validate": {setting} '
                "in this file.",
            )

    def _warn(self) -> None:
        """After the last page, since a link may lead to one that came later."""
        workspace, snapshot = self.change.workspace, self.change.after
        severity = self.config.table("validate.severity")
        for entry, _, outcome in self.accepted.values():
            notices = list(link_faults(snapshot, [entry]))
            notices += [
                Notice(f.code, f.path, f.message) for f in oversized_pages(snapshot, [entry])
            ]
            wanted = (notice for notice in notices if severity.get(notice.code) != "off")
            outcome.warnings = list(map(workspace.shown_notice, wanted))
