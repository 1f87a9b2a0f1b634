"""What can be wrong with one file, whatever the others hold."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memory_cli.results import Notice
from memory_cli.store import layout
from memory_cli.store.allowed_secrets import SETTING, fingerprint, line_of_secret, secrets_in_file
from memory_cli.store.decoding import CONFLICT_MARKER, Unreadable, check_size, decode
from memory_cli.store.entry import Entry
from memory_cli.store.pages.source import with_unix_line_ends
from memory_cli.store.snapshot import Snapshot

# A file that was unreadable stays the same fault, wherever the parser now gives up.
_ONE_PER_FILE = ("conflict_markers", "parse_failure")


class Fault(NamedTuple):
    code: str
    path: str
    message: str
    line: int | None = None
    # Identifies it among the file's faults of this code, and stays the same across other edits.
    subject: str = ""

    @classmethod
    def of(cls, notice: Notice) -> "Fault":
        # A suggestion depends on the other files, and a page that lacks a heading may be renamed.
        cause = notice.message.partition(" Did you mean")[0].rpartition(" has no heading ")[2]
        subject = "" if notice.code in _ONE_PER_FILE else cause
        return cls(notice.code, notice.path, notice.message, notice.line, subject)


def file_faults(snapshot: Snapshot, files: dict[str, bytes | Unreadable]) -> Iterator[Fault]:
    """The faults that indexing a file does not already report."""
    for path, data in files.items():
        if not isinstance(data, Unreadable):
            yield from _secret_faults(path, data, snapshot.config[SETTING])
        if path.startswith(f"{layout.PROFILE}/"):
            yield from _profile_faults(snapshot, path, data)


def schema_faults(
    snapshot: Snapshot, files: dict[str, bytes | Unreadable], reported: set[str]
) -> Iterator[Fault]:
    """The schemas are stricter than the readers in a few details, and vaguer in their wording."""
    for path, data in files.items():
        in_folder = path.startswith((f"{layout.MEMORIES}/", f"{layout.TEST_CASES}/"))
        is_checked = in_folder and snapshot.config.dialect.has_schema(path)
        if is_checked and path not in reported and isinstance(data, bytes):
            from memory_cli.store import schemas

            yield from (Fault("schema", path, t, None, t) for t in schemas.file_faults(path, data))


def oversized_pages(snapshot: Snapshot, entries: Iterable[Entry]) -> Iterator[Fault]:
    limit = snapshot.config["pages.max_chars"]
    for entry in entries:
        if entry.is_page and len(entry.content) > limit:
            yield Fault(
                "oversized_page",
                entry.path,
                f"The page has {len(entry.content):,} characters, over the {limit:,} of "
                f"pages.max_chars. Split it into linked pages, or raise that in {layout.CONFIG}.",
            )


def _secret_faults(path: str, data: bytes, allowed: list[str]) -> Iterator[Fault]:
    for secret, kind in secrets_in_file(path, data).items():
        if (mark := fingerprint(secret)) not in allowed:
            yield Fault(
                "secret",
                path,
                f"This looks like {kind}. Say where the credential is kept instead, and replace "
                f'it if it was ever pushed. If it is not one, add "{mark}" to {SETTING} in '
                f"{layout.CONFIG}.",
                line_of_secret(data, secret),
                mark,
            )


def _profile_faults(snapshot: Snapshot, path: str, data: bytes | Unreadable) -> Iterator[Fault]:
    try:
        if isinstance(data, Unreadable):
            raise data
        check_size(data)
        text = with_unix_line_ends(decode(data))
    except Unreadable as fault:
        yield Fault.of(fault.notice(path))
        return
    if marker := re.search(CONFLICT_MARKER, text):
        message = "The file has git conflict markers. Keep the true lines, and remove the markers."
        yield Fault("conflict_markers", path, message, text.count("\n", 0, marker.start()) + 1)
    used, limit = len(text.strip()), snapshot.config["profile.max_chars"]
    if path in layout.PROFILES.values() and used > limit:
        yield Fault(
            "over_budget",
            path,
            f"The profile has {used:,} characters, over the {limit:,} of profile.max_chars. "
            "Shorten it, or move a line into a memory.",
        )
