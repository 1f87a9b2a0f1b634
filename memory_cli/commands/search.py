"""Find memories and pages. A query is any text; nothing in it is syntax.

Several queries are answered one by one. Pinned rules come back once, whatever is asked.
"""

from __future__ import annotations

import re
from argparse import ArgumentParser, Namespace
from bisect import bisect_left
from typing import TYPE_CHECKING

from memory_cli.api import Match, SearchResult
from memory_cli.citations.remedies import WAYS_ON
from memory_cli.citations.states import flag_beside
from memory_cli.commands import _filters, _options, _settings
from memory_cli.results import Json, UsageError
from memory_cli.search.intent import INTENTS
from memory_cli.store.layers import store_mark

if TYPE_CHECKING:
    from memory_cli.commands._screen import Part, Screen
    from memory_cli.search.explain import Explanation

EXAMPLE = 'memory-cli search "when do we deploy"'
_EXCERPT_LINES = 6
# A memory is shown whole unless it is a document, such as an imported skill.
_WHOLE_MEMORY_LINES = 20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("queries", nargs="*", metavar="QUERY")
    parser.add_argument(
        "--limit", type=_options.positive, metavar="N", help="default: search.limit"
    )
    parser.add_argument("--no-rules", action="store_true", help="leave out the pinned rules")
    parser.add_argument(
        "--explain", action="store_true", help="show each lane's share, and the words that matched"
    )
    parser.add_argument(
        "--intent",
        choices=INTENTS,
        metavar="INTENT",
        help=f"favour the kinds and tags that suit a task: {', '.join(INTENTS)}",
    )
    _settings.add_set(parser)
    _filters.add_filter_flags(parser)
    _options.add_at(parser)
    _options.add_no_record(parser)


def run(args: Namespace) -> SearchResult | Json:
    if not args.queries and not args.path:
        raise UsageError("Give a query, or --path for what is known about a file.")
    results = _options.store(args).search_many(
        args.queries or [""],
        _filters.given_filters(args),
        at=args.at,
        record=not args.no_record,
        limit=args.limit,
        rules=not args.no_rules,
        settings=_settings.settings(args),
        intent=args.intent,
        explain=args.explain,
        spans=args.output.is_text,
    )
    if len(results) == 1:
        return results[0]
    shared = {"rules": results[0].rules, "warnings": results[0].warnings}
    for result in results:
        result.rules, result.warnings = [], []
    return {"queries": results, **{key: value for key, value in shared.items() if value}}


def view(result: SearchResult | Json, screen: Screen) -> None:
    if isinstance(result, SearchResult):
        _view_matches(result, screen)
        rules = result.rules
    else:
        for place, each in enumerate(result["queries"]):
            screen.line(("\n" if place else ""), (each.query, "bold underline"))
            _view_matches(each, screen)
        rules = result.get("rules", [])
        screen.warnings(result.get("warnings", ()))
    if rules:
        screen.line("\n", ("Rules", "dim"))
    for rule in rules:
        origin = f"  {store_mark(rule['store'])}" if "store" in rule else ""
        screen.paragraph((rule["id"], "cyan"), (origin, "dim"), f"  {rule['content']}", indent=2)


def _view_matches(result: SearchResult, screen: Screen) -> None:
    if result.intent:
        screen.line((f"Intent: {result.intent}", "dim"))
    if not result.matches and not result.personal:
        screen.line(("Nothing found.", "dim"))
    for match in (*result.matches, *result.personal):
        label = f"{store_mark(match.store)}, " if match.store else ""
        facts = f"{label}priority {match.priority}, score {match.score:.2f}"
        facts += f", {match.occurred_at[:10]}" if match.occurred_at else ""
        facts += f", applies to {' '.join(match.applies_to)}" if match.applies_to else ""
        place = f", {match.path}:{match.line}" if match.line else ""
        place += f", part {match.part}" if match.part else ""
        tags = "".join(f" #{tag}" for tag in match.tags)
        screen.paragraph((match.id, "bold cyan"), (f"  {facts}{place}{tags}", "dim"))
        screen.paragraph(*_excerpt(match), indent=2)
        mark = "contradicted" if match.contradicted else "stale"
        flag = flag_beside(match.needs_review, match.stale_reason)
        for doubt, why in ((mark, match.stale_reason), ("needs review", flag)):
            if why:
                screen.paragraph((f"{doubt}: ", "yellow"), why, indent=2)
        if match.explain:
            screen.paragraph((_reasons(match.explain), "dim"), indent=2)
    if any(match.stale_reason for match in (*result.matches, *result.personal)):
        screen.paragraph((WAYS_ON, "dim"))


def _reasons(why: Explanation) -> str:
    shares = ", ".join(f"{lane} {share:.0%}" for lane, share in why.lanes.items())
    factors = ", ".join(f"{name} ×{factor:g}" for name, factor in why.factors.items())
    words = f"words: {', '.join(why.words)}" if why.words else ""
    return "; ".join(filter(None, [shares, factors, words]))


def _excerpt(match: Match) -> list[Part]:
    """The content with its matches marked. Of a long text, the lines that match best."""
    text = match.content
    start, end = 0, len(text)
    lines = [line.span() for line in re.finditer(r"(?m)^.*\S.*$", text)]
    if len(lines) > (_WHOLE_MEMORY_LINES if match.type == "memory" else _EXCERPT_LINES):
        start, end = _best_lines(match, lines)
    parts: list[Part] = ["… " if text[:start].strip() else ""]
    for left, right in match.spans:
        if start <= left and right <= end:
            parts += [text[start:left], (text[left:right], "bold yellow")]
            start = right
    parts += [text[start:end].rstrip(), " …" if text[end:].strip() else ""]
    return [re.sub(r"\n\s*\n", "\n", part) if isinstance(part, str) else part for part in parts]


def _best_lines(match: Match, lines: list[tuple[int, int]]) -> tuple[int, int]:
    """The first run of lines that starts at a match and has the most different matched words."""
    words: dict[int, set[str]] = {}
    for left, right in match.spans:
        line = bisect_left(lines, left, key=lambda span: span[1])
        words.setdefault(line, set()).add(match.content[left:right].casefold())

    def matched_from(first: int) -> int:
        return len({word for n in range(_EXCERPT_LINES) for word in words.get(first + n, ())})

    first = min(max(words, key=matched_from, default=0), len(lines) - _EXCERPT_LINES)
    return lines[first][0], lines[first + _EXCERPT_LINES - 1][1]
