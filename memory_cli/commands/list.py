"""List entries, retired ones too, with the highest priority first."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.api import SORTS, Listed, ListResult
from memory_cli.commands import _filters, _options
from memory_cli.store.entry import STATUSES, TIERS

if TYPE_CHECKING:
    from memory_cli.commands._screen import Part, Screen

EXAMPLE = "memory-cli list --tag ops --untested"
# The width that the other columns need. An id is never wrapped.
_BESIDE_IDS = 50


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--search", metavar="TEXT", help="has each of these words, as typed")
    parser.add_argument("--status", choices=STATUSES)
    parser.add_argument("--tier", choices=TIERS, metavar="TIER", help=", ".join(TIERS))
    parser.add_argument("--pinned", action="store_true", help="only the rules")
    parser.add_argument("--untested", action="store_true", help="only what no test asks for")
    parser.add_argument("--stale", action="store_true", help="only what cites changed code")
    parser.add_argument("--conclusions", action="store_true", help="only what has been derived")
    parser.add_argument("--sort", choices=list(SORTS), default="priority")
    parser.add_argument("--order", choices=("asc", "desc"))
    parser.add_argument("--limit", type=_options.count, metavar="N", help="default 100; 0 for all")
    parser.add_argument("--offset", type=_options.count, default=0, metavar="N", help="skip N")
    _filters.add_filter_flags(parser)
    _options.add_at(parser)


def run(args: Namespace) -> ListResult:
    return _options.store(args).list(
        search=args.search,
        untested=args.untested,
        stale=args.stale,
        sort=args.sort,
        order=args.order,
        limit=args.limit,
        offset=args.offset,
        at=args.at,
        **_filters.given_filters(args),
    )


def view(result: ListResult, screen: Screen) -> None:
    if not result.memories:
        screen.line(("No entries.", "dim"))
    elif screen.width < max(len(row.id) for row in result.memories) + _BESIDE_IDS:
        for row in result.memories:
            screen.line((row.id, "bold cyan"), (f"  {row.priority} {_marks(row)}".rstrip(), "dim"))
            screen.paragraph(row.preview, indent=2)
    else:
        _view_table(result.memories, screen)
    if result.omitted:
        screen.line((f"{result.omitted:,} more: use --offset, or --limit 0 for all.", "dim"))


def _view_table(rows: list[Listed], screen: Screen) -> None:
    columns: dict[str, list[Part | int]] = {
        "id": [(row.id, "cyan") for row in rows],
        "priority": [row.priority for row in rows],
        "date": [(row.occurred_at or "")[:10] for row in rows],
        "state": [(_marks(row), "yellow") for row in rows],
        "content": [row.preview for row in rows],
    }
    if not rows[0].occurred_at:
        del columns["date"]
    if not any(map(_marks, rows)):
        del columns["state"]
    screen.table(list(columns), zip(*columns.values(), strict=True))


def _marks(row: Listed) -> str:
    marks = {
        "retired": row.status == "retired",
        "expired": row.expired,
        "pinned": row.pinned,
        "contradicted" if row.contradicted else "stale": row.stale,
        "review": row.needs_review,
    }
    return " ".join(name for name, present in marks.items() if present)
