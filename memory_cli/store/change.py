"""A change: a set of file writes and removals. Nothing else writes to a store."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from memory_cli.advice import Advice, Argument
from memory_cli.git.commit import commit_paths, unfinished_operation
from memory_cli.git.compare import has_file
from memory_cli.results import Json, Notice, Refused
from memory_cli.store import allowed_secrets, journal, json_edit, layout, limits, unshared
from memory_cli.store.allowed_secrets import secrets_in_file
from memory_cli.store.config import with_setting
from memory_cli.store.decoding import Unreadable, parse_object
from memory_cli.store.edit_log import EditLog
from memory_cli.store.layers import includer_of
from memory_cli.store.lock import write_lock
from memory_cli.store.reading import current
from memory_cli.store.schemas import file_faults
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.work_tree import WorkTree
from memory_cli.store.workspace import Workspace

CHECKS = ("conflict", "unfindable", "regression", "secret")
# A proof compares with the store as it was a few writes ago.
_RECENT_SNAPSHOTS = 8


@dataclass(frozen=True)
class WriteOptions:
    dry_run: bool = False
    commit: bool = False
    # Names from CHECKS that are reported as warnings instead of refusing.
    allow: frozenset[str] = frozenset()
    no_checkpoint: bool = False


@dataclass(kw_only=True)
class Written:
    """What the result of every write has. Pass `**vars(change.apply(...))` to fill it."""

    dry_run: bool = False
    commit: str | None = None
    checkpoint: str | None = None
    warnings: list[Notice] = field(default_factory=list)


class Change:
    """Collects edits on top of `before`. `after` shows them, and `apply` makes them real."""

    def __init__(self, before: Snapshot, options: WriteOptions) -> None:
        self.before = before
        self.after = before
        self.workspace = before.workspace
        self.options = options
        self.edits = EditLog()
        self.warnings: list[Notice] = []
        # What each file held when this change first meant to replace it.
        self._found: dict[str, bytes | Unreadable | None] = {}
        self._recent: deque[Snapshot] = deque()

    def write(self, path: str, data: bytes | None) -> None:
        """Set a file's bytes. None removes it."""
        self.write_all({path: data})

    def write_all(self, edits: dict[str, bytes | None]) -> None:
        new = [path for path in edits if path not in self._found and "\0" not in path]
        self._found |= dict.fromkeys(new) | dict(self.before.read_many(new))
        self.edits = self.edits.with_edits(edits)
        self.after = self.before.with_edits(self.edits)
        self._recent.append(self.after)
        if len(self._recent) > _RECENT_SNAPSHOTS:
            self._recent.popleft().drop_derived()

    def discard_edits(self) -> None:
        self.edits, self.after = EditLog(), self.before

    def remove(self, path: str) -> None:
        self.write(path, None)

    @contextmanager
    def attempt(self) -> Iterator[None]:
        """Take back the edits made inside if they end in a refusal."""
        edits, after, warnings = self.edits, self.after, len(self.warnings)
        try:
            yield
        except Refused:
            self.edits, self.after = edits, after
            del self.warnings[warnings:]
            raise

    def read_json(self, path: str) -> Json:
        """A JSON file as it is written, with this change's edits. Empty if there is none."""
        data = self.after.read(path)
        try:
            return {} if data is None else parse_object(data)
        except Unreadable as fault:
            raise fault.refusal(self.workspace.display_path(path)) from None

    def write_json(self, path: str, document: Json) -> None:
        """Set a JSON file's content, and keep the layout of all that stays the same."""
        self.write(path, json_edit.rewrite(self.after.read(path), document))

    def warn(self, code: str, path: str, message: str) -> None:
        self.warnings.append(Notice(code, self.workspace.display_path(path), message))

    def check(self, path: str, data: bytes | None) -> None:
        """Refuse what a write would newly get wrong. A fault that the file has already may stay."""
        journal.check_path(self.workspace, self.after.config, path)
        if data is None:
            return
        if len(data) > limits.FILE_BYTES:
            raise Refused(
                "too_large", f"{path} would be over the limit of {limits.FILE_BYTES >> 20} MiB."
            )
        old = self.before.read(path) or b""
        if "secret" not in self.options.allow:
            for secret, kind in secrets_in_file(path, data).items():
                if secret not in secrets_in_file(path, old):
                    raise secret_refusal(kind)
        if self.after.config.dialect.has_schema(path):
            for fault in sorted(_faults(path, data) - _faults(path, old)):
                raise Refused(
                    "invalid", f"{self.workspace.display_path(path)}: {fault}", status="invalid"
                )

    def apply(
        self,
        message: str,
        *,
        checkpoint: bool = False,
        verbatim: bool = False,
        auto_commit: bool = True,
    ) -> Written:
        """Validate, save a checkpoint if asked, journal, write, and commit if asked.

        `message` is the commit's. `verbatim` is for bytes that the store held before, which come
        back whatever is wrong with them. `auto_commit=False` sets `git.auto_commit` aside.
        """
        if layout.CONFIG not in self.edits:
            self.after.config.require_readable(self.workspace.display_path(layout.CONFIG))
        if "secret" in self.options.allow:
            self._record_allowed_secrets()
        old = {path: self._old(path) for path in self.edits}
        respelled = journal.case_only_renames(self.edits)
        edits = {p: data for p, data in self.edits.items() if data != old[p] or p in respelled}
        journal.check_together(edits)
        for path, data in edits.items():
            self.check(path, None if verbatim else data)
        if self.after.config.values.get(f"validate.severity.{unshared.CODE}") != "off":
            kept = (path for path, data in edits.items() if data is not None)
            ignored = unshared.ignored_files(self.workspace, kept)
            self.warnings += map(self.workspace.shown_notice, ignored)
        written = Written(dry_run=self.options.dry_run, warnings=self.warnings)
        if self.options.dry_run:
            return written
        if edits:
            if checkpoint and not self.options.no_checkpoint:
                from memory_cli.store.checkpoint import save_automatic

                written.checkpoint = save_automatic(self.before, message)
            self._release_snapshots()
            journal.write(self.before, edits, old)
        if self.options.commit or (auto_commit and edits and self.after.config["git.auto_commit"]):
            written.commit = self._commit(message)
        self.before = self.after = WorkTree(self.workspace)
        self.edits, self.warnings, self._found = EditLog(), [], {}
        return written

    def _release_snapshots(self) -> None:
        """The checks are done, so the journal of a large batch can have their memory."""
        for snapshot in (self.before, *self._recent):
            snapshot.drop_derived()
        self._recent.clear()
        self.after = self.before.with_edits(self.edits)

    def _old(self, path: str) -> bytes | None:
        found = self._found.get(path)
        if isinstance(found, Unreadable):
            raise found.refusal(self.workspace.display_path(path))
        return found

    def _record_allowed_secrets(self) -> None:
        """List them in the config, or `validate` would refuse what the user has just allowed."""
        known = self.after.config[allowed_secrets.SETTING]
        if new := sorted(allowed_secrets.fingerprints_in(self.edits).difference(known)):
            config = self.read_json(layout.CONFIG)
            listed = with_setting(config, allowed_secrets.SETTING, [*known, *new])
            self.write_json(layout.CONFIG, listed)
            message = f"{allowed_secrets.SETTING} now lists {', '.join(new)}. Commit this file too."
            self.warn("secret", layout.CONFIG, message)

    def _commit(self, message: str) -> str | None:
        if (repository := self.workspace.repository) is None:
            return None
        paths = [self.workspace.repository_path(path) for path in self.edits]
        try:
            commit = commit_paths(repository, paths, message)
        except Refused as refusal:
            cause = refusal.message
            if operation := unfinished_operation(repository):
                cause += self._save_from_abort(operation)
            elif hidden := [each for each in self.warnings if each.code == unshared.CODE]:
                cause = f"{hidden[0].path}: {hidden[0].message}"
            raise Refused(
                "not_committed",
                f"The files are written but not committed. {cause}",
                paths=[self.workspace.display_path(path) for path in self.edits],
            ) from None
        told = "Commit this file too, or a clone opens the store with the reference tool's rules."
        for path in self.after.config.dialect.files_to_commit:
            if commit and not has_file(repository, commit, self.workspace.repository_path(path)):
                self.warn("config_not_committed", path, told)
        return commit

    def _save_from_abort(self, operation: str) -> str:
        """An abort leaves new files alone, but resets the others. Returns what to tell the user."""
        from memory_cli.store.checkpoint import save_automatic

        if not any(self._found.get(path) for path in self.edits):
            return ""
        told = " An abort may undo this edit."
        if not self.options.no_checkpoint:
            with suppress(Refused):
                name = save_automatic(WorkTree(self.workspace), f"the end of the {operation}")
                told += f" The checkpoint {name} holds it."
        return told


@contextmanager
def open_change(workspace: Workspace, options: WriteOptions) -> Iterator[Change]:
    """A change on the store as it is now, under the lock. A dry run needs no lock."""
    if options.commit:
        workspace.require_git("--commit")
    if options.dry_run:
        yield Change(current(workspace), options)
        return
    require_writable(workspace)
    begun = False
    try:
        with write_lock(workspace):
            journal.complete(WorkTree(workspace))
            begun = True
            yield Change(WorkTree(workspace), options)
    except OSError as error:
        pending = begun and journal.is_pending(workspace)
        outcome = "The next write finishes this change." if pending else "Nothing was changed."
        place = error.filename or workspace.root
        raise Refused(
            "write_failed", f"Cannot write {place}: {error.strerror}. {outcome}"
        ) from None


def require_writable(workspace: Workspace) -> None:
    if workspace.read_only:
        cause = Advice(
            "Writing is turned off, by {} or MEMORY_CLI_READ_ONLY.", Argument("read_only", True)
        )
        raise Refused("read_only", cause.sentence())
    if includer := includer_of(workspace):
        raise Refused(
            "read_only",
            f"{workspace.root} is included by {includer.root}, and so is read-only. Change it in "
            "a clone of its own repository, or override its entry in a store of the project.",
        )


def secret_refusal(kind: str) -> Refused:
    return Refused(
        "secret",
        f"The text holds what looks like {kind}, so nothing was written. Say where the credential "
        "is kept instead.",
        Advice("If it is not one, pass {}.", Argument("allow", "secret")),
    )


def _faults(path: str, data: bytes) -> set[str]:
    try:
        return set(file_faults(path, data))
    except Unreadable as fault:
        return {fault.message}
