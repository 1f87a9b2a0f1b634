"""A diff for people: one outline, printed for a terminal or as a pull-request comment."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_cli.checks.diff.diff import DiffResult, NewlyStale
from memory_cli.checks.diff.entries import EntryChange
from memory_cli.citations.notation import label
from memory_cli.citations.remedies import ways_on
from memory_cli.commands._edit_view import value_as_text
from memory_cli.commands._screen import Part, Screen, printable
from memory_cli.results import Json, clip, plural

# In a line, a plain string is our own wording. A styled part may come from the store.
Line = list[Part]
_ID, _TEXT = "bold", "none"
_TEXT_CHARS = 300
# GitHub refuses a comment of over 65,536 characters.
_COMMENT_CHARS = 60_000
# Words and punctuation to which neither markdown nor GitHub gives a meaning.
_PROSE = re.compile(r"[^\W\d_](?:[^\W_]|[ ,.;?!'\"()%/+=…-]|: |(?<=[^\W_])_(?=[^\W_]))*")
_ASKED = {"query": "for", "prompt": "for the prompt", "silent_on": "silent on"}
_CAUSES = {
    "blocking": "a blocking test broke",
    "broken": "a test broke",
    "weakened": "a test was weakened",
    "stale": "a memory went stale",
    "conflicts": "memories conflict",
}


class DiffSection(NamedTuple):
    title: str
    colour: str
    # Each item is a line, and the lines below it.
    items: list[list[Line]]


def view(result: DiffResult, screen: Screen) -> None:
    sections = _sections(result)
    for title, colour, items in sections:
        screen.line((title, f"bold {colour}"), (f" ({len(items):,})", "dim"))
        for first, *details in items:
            screen.paragraph(*first, indent=2)
            for detail in details:
                screen.paragraph(*detail, indent=4)
    if sections:
        screen.line()
    screen.paragraph((_verdict(result, sections), "green" if result.ok else "bold red"))


def markdown(result: DiffResult, store: str | None = None, room: int = _COMMENT_CHARS) -> str:
    sections = _sections(result)
    heading = f"## Memory diff of {_code(store)}" if store else "## Memory diff"
    lines = [heading, "", _verdict(result, sections)]
    if result.warnings:
        unread = [_about(warning.path, warning.message) for warning in result.warnings]
        sections.append(DiffSection("Warnings", "", unread))
    for title, _, items in sections:
        lines += ["", f"### {title} ({len(items):,})", ""]
        for place, (first, *details) in enumerate(items):
            item = "\n".join([f"- {_inline(first)}", *(f"  - {_inline(d)}" for d in details)])
            if len(item) > room:
                lines.append(f"- {len(items) - place:,} more: run `memory-cli diff` to see them")
                break
            room -= len(item) + 1
            lines.append(item)
    return "\n".join(lines) + "\n"


def markdown_of_all(results: dict[str, DiffResult | Json]) -> str:
    """The stores that have something to say, which share the room of one comment."""
    told = {n: r for n, r in results.items() if isinstance(r, dict) or _sections(r) or r.warnings}
    parts = [
        f"## Memory diff of {_code(name)}\n\n{_code(result['message'])}\n"
        if isinstance(result, dict)
        else markdown(result, name, _COMMENT_CHARS // len(told))
        for name, result in told.items()
    ]
    return "\n".join(parts) or f"## Memory diff\n\nNo change in {plural(len(results), 'store')}.\n"


def _verdict(result: DiffResult, sections: list[DiffSection]) -> str:
    span = f"{_end(result.base)} to {_end(result.head)}"
    causes = [
        cause for cause in result.failed_on if cause != "broken" or len(result.failed_on) == 1
    ]
    if causes:
        said = f"Failed, from {span}: {'; '.join(map(_CAUSES.__getitem__, causes))}."
    else:
        said = f"No blocking test broke from {span}." if sections else f"No change from {span}."
    if result.omitted:
        said += f" {plural(result.omitted, 'more item')} left out: --all lists them."
    return said


def _end(name: str) -> str:
    """The work tree, the staging area, "nothing", or a commit by the start of its id."""
    return f"the {name}" if " " in name else name[:8]


def _sections(result: DiffResult) -> list[DiffSection]:
    """What is in every prompt comes first, then what is wrong, then the rest."""
    groups = {
        "Added": ("green", result.added),
        "Changed": ("cyan", result.changed),
        "Retired": ("yellow", result.retired),
        "Removed": ("red", result.removed),
    }
    rules = [
        _entry(entry, f"{verb.lower()} ")
        for verb, (_, entries) in groups.items()
        for entry in entries
        if entry.pinned
    ]
    profile: list[list[Line]] = [
        [[(change.path, _ID), f" {verb}: ", (line, _TEXT)]]
        for change in result.profile
        for verb, lines in (("lost", change.removed), ("gained", change.added))
        for line in lines
    ]
    settings = [[_from_to(c.setting, c.before, c.after)] for c in result.config]
    sections = [
        DiffSection("Rules", "magenta", rules),
        DiffSection("Profile", "magenta", profile),
        *_findings(result),
        *(
            DiffSection(verb, colour, [_entry(entry) for entry in entries if not entry.pinned])
            for verb, (colour, entries) in groups.items()
        ),
        DiffSection("Settings", "cyan", settings),
        *_recall(result),
    ]
    return [section for section in sections if section.items]


def _findings(result: DiffResult) -> Iterator[DiffSection]:
    broken: list[list[Line]] = [
        [[(f.memory_id, _ID), f" ({f.severity}) ", *_query(f.query, f.kind)], [_text(f.message)]]
        for f in result.tests.broken
    ]
    yield DiffSection("Broken tests", "red", broken)
    weakened = [_about(w.memory_id or w.path, w.message) for w in result.tests.weakened]
    yield DiffSection("Weakened tests", "yellow", weakened)
    yield DiffSection("Stale", "yellow", [_about(s.id, _stale_notice(s)) for s in result.stale])
    clashes: list[list[Line]] = [
        [
            [
                (c.id, _ID),
                " and ",
                (", ".join(c.matching_ids), _ID),
                *_origin(c.store),
                f" ({c.kind}): ",
                _text(c.reason),
            ]
        ]
        for c in result.conflicts
    ]
    yield DiffSection("Conflicts", "yellow", clashes)


def _recall(result: DiffResult) -> Iterator[DiffSection]:
    fixed: list[list[Line]] = [
        [[(fix.memory_id, _ID), " ", *_query(fix.query, fix.kind)]] for fix in result.tests.fixed
    ]
    yield DiffSection("Fixed tests", "green", fixed)
    moves: list[list[Line]] = [
        [[(c.memory_id, _ID), " ", *_query(c.query), f": {_rank(c.before)} → {_rank(c.after)}"]]
        for c in result.rank_changes
    ]
    yield DiffSection("Rank changes", "cyan", moves)


def _entry(entry: EntryChange, verb: str = "") -> list[Line]:
    # A rule is shown whole: its last words bind an agent as much as its first.
    whole = entry.pinned
    text: Line = [] if "content" in entry.after else [": ", _text(entry.content, whole)]
    lines: list[Line] = [[verb, (entry.id, _ID), *_origin(entry.store), *text]]
    if entry.renamed_from:
        lines.append(["renamed from ", (entry.renamed_from, _ID)])
    for name in entry.fields:
        if name not in entry.after:
            lines.append(["its text was edited"])
        elif name == "citations":
            lines.append(_citation_change(entry.before[name], entry.after[name], whole))
        elif name != "id" or not entry.renamed_from:
            lines.append(_from_to(name, entry.before[name], entry.after[name], whole))
    return lines


def _origin(store: str | None) -> Line:
    return [" from ", (store, "dim")] if store else []


def _about(name: str, message: str) -> list[Line]:
    return [[(name, _ID), ": ", _text(message)]]


def _from_to(name: str, before: object, after: object, whole: bool = False) -> Line:
    was, now = ("not set" if v is None else _text(value_as_text(v), whole) for v in (before, after))
    return [(name, "dim"), ": ", was, " → ", now]


def _citation_change(before: object, after: object, whole: bool) -> Line:
    """As they are typed: a commit and a digest tell a reader nothing."""
    was, now = _labels(before), _labels(after)
    if isinstance(now, str) and was == now:
        return [("citations", "dim"), ": ", _text(now, whole), " (anchored anew)"]
    return _from_to("citations", was, now, whole)


def _labels(citations: object) -> object:
    """What is not a list of citations, after an edit by hand, stays as it is."""
    if not isinstance(citations, list) or not all(
        isinstance(each.get("path") if isinstance(each, dict) else each, str) for each in citations
    ):
        return citations
    return ", ".join(map(label, citations)) or None


def _query(query: str, kind: str = "query") -> Line:
    return [f"{_ASKED[kind]} '", _text(query), "'"]


def _rank(rank: int | None) -> str:
    return str(rank or "not found")


def _text(text: str, whole: bool = False) -> Part:
    return clip(text, len(text) if whole else _TEXT_CHARS), _TEXT


def _inline(line: Line) -> str:
    return "".join(part if isinstance(part, str) else _inert(*part) for part in line)


def _inert(text: str, style: str) -> str:
    is_prose = style == _TEXT and _PROSE.fullmatch(text) and "www." not in text.lower()
    return text if is_prose else _code(text)


def _code(text: str) -> str:
    """A code span is the one place where markdown makes no link, image, mention or comment."""
    flat = " ".join(printable(text).split()) or " "
    fence = "`" * (max(map(len, re.findall("`+", flat)), default=0) + 1)
    pad = " " if len(fence) > 1 else ""
    return f"{fence}{pad}{flat}{pad}{fence}"


def _stale_notice(stale: NewlyStale) -> str:
    advice = ways_on(stale.id, is_page=stale.type == "page", contradicted=stale.contradicted)
    return f"{'contradicted: ' * stale.contradicted}{stale.reason}. {advice}"
