"""Show the profile, and edit it one line at a time."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from memory_cli.index.corpus import Corpus
from memory_cli.index.facets import plain_content
from memory_cli.results import Notice, Refused, UsageError
from memory_cli.store import layout
from memory_cli.store.change import WriteOptions, Written, open_change
from memory_cli.store.profile_lines import fact_of, facts_in, profile_text
from memory_cli.store.snapshot import Snapshot
from memory_cli.store.workspace import Workspace

# Changes the lines of a file in place, and returns a status and the fact that it took out.
_Edit = Callable[[list[str]], tuple[str, str | None]]


@dataclass
class Profile:
    path: str
    lines: list[str]
    chars: int
    max_chars: int


@dataclass
class Profiles:
    user: Profile
    assistant: Profile
    # Of the live entries.
    counts: dict[str, int]
    warnings: list[Notice] = field(default_factory=list)


@dataclass
class ProfileEdit(Written):
    ok: bool
    status: str
    of: str
    path: str
    chars: int
    max_chars: int
    previous: str | None = None


def show_profile(snapshot: Snapshot) -> Profiles:
    def one(of: str) -> Profile:
        text, cap = profile_text(snapshot, of), snapshot.config["profile.max_chars"]
        return Profile(
            snapshot.workspace.display_path(layout.PROFILES[of]),
            facts_in(text),
            _count_chars(text),
            cap,
        )

    corpus = Corpus.of(snapshot)
    live = corpus.live()
    counts = {
        "memories": sum(not entry.is_page for entry in live),
        "pages": sum(entry.is_page for entry in live),
        "rules": sum(entry.pinned for entry in live),
        "episodes": sum(entry.kind == "episodic" for entry in live),
        "conclusions": sum(bool(entry.targets("derived_from")) for entry in live),
    }
    return Profiles(one("user"), one("assistant"), counts, corpus.warnings())


def add_line(workspace: Workspace, of: str, text: str, write: WriteOptions) -> ProfileEdit:
    fact = _one_line(text)

    def edit(lines: list[str]) -> tuple[str, None]:
        if plain_content(fact) in (plain_content(fact_of(line)) for line in lines):
            return "unchanged", None
        ending = "\r\n" if lines and lines[0].endswith("\r\n") else "\n"
        if lines and not lines[-1].endswith("\n"):
            lines[-1] += ending
        lines.append(f"- {fact}{ending}")
        return "added", None

    return _apply_edit(workspace, of, edit, write)


def replace_line(
    workspace: Workspace, of: str, match: str, text: str, write: WriteOptions
) -> ProfileEdit:
    """The one line that has `match` in it becomes `text`."""
    fact = _one_line(text)

    def edit(lines: list[str]) -> tuple[str, str]:
        place = _only_match(lines, match, of)
        old = fact_of(lines[place])
        before, _, after = lines[place].rpartition(old)
        lines[place] = before + fact + after
        return "replaced", old

    return _apply_edit(workspace, of, edit, write)


def remove_line(workspace: Workspace, of: str, match: str, write: WriteOptions) -> ProfileEdit:
    def edit(lines: list[str]) -> tuple[str, str]:
        return "removed", fact_of(lines.pop(_only_match(lines, match, of)))

    return _apply_edit(workspace, of, edit, write)


def _apply_edit(workspace: Workspace, of: str, edit: _Edit, write: WriteOptions) -> ProfileEdit:
    path, shown = layout.PROFILES[of], workspace.display_path(layout.PROFILES[of])
    with open_change(workspace, write) as change:
        old, cap = profile_text(change.before, of), change.before.config["profile.max_chars"]
        lines = old.splitlines(keepends=True)
        status, previous = edit(lines)
        new = "".join(lines)
        # A file that is over the cap already may still be made shorter.
        if _count_chars(new) > max(cap, _count_chars(old)):
            raise _refusal(
                "over_budget",
                f"{shown} would have {_count_chars(new):,} characters, over the {cap:,} of "
                "profile.max_chars. Shorten or remove a line, or keep this as a memory.",
                chars=_count_chars(old),
                max_chars=cap,
            )
        change.write(path, _encode_like(change.before.read(path) or b"", new))
        try:
            written = change.apply(f"Edit the {of} profile")
        except Refused as refusal:
            raise _refusal(refusal.code, refusal.message, **refusal.details) from None
    return ProfileEdit(True, status, of, shown, _count_chars(new), cap, previous, **vars(written))


def _only_match(lines: list[str], match: str, of: str) -> int:
    wanted, path = plain_content(fact_of(match)), layout.PROFILES[of]
    if not wanted:
        raise UsageError("Give some words of the line to change.")
    facts = {place: fact for place, line in enumerate(lines) if (fact := fact_of(line))}
    found = [place for place, fact in facts.items() if wanted in plain_content(fact)]
    # An exact match wins, or a line that is part of a longer one could never be picked.
    found = [place for place in found if plain_content(facts[place]) == wanted][:1] or found
    if not found:
        message = (
            f"No line of {path} has '{match}'. `memory-cli profile show` lists the lines, "
            "and --of picks the other file."
        )
        raise _refusal("not_found", message)
    if len(found) > 1:
        message = f"{len(found)} lines of {path} have '{match}'. Give more of the one you mean."
        raise _refusal("ambiguous", message, matches=[facts[place] for place in found])
    return found[0]


def _one_line(text: str) -> str:
    if not (fact := fact_of(" ".join(text.split()))):
        raise UsageError("Give the fact as a line of plain text, not empty and not a heading.")
    return fact


def _refusal(code: str, message: str, **details: Any) -> Refused:
    return Refused(code, message, **{**details, "ok": False, "reason": code})


def _count_chars(text: str) -> int:
    return len(text.replace("\r\n", "\n").strip())


def _encode_like(old: bytes, text: str) -> bytes:
    return text.encode(json.detect_encoding(old))
