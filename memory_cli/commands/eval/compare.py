"""Ask two revisions, stores or settings the same queries, and show which ones moved.

A win is a query that B answers better. With one side, B is the store as it is.
With --from-log and fewer than two sides, A is what was picked then.
"""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _settings
from memory_cli.commands.eval import _inputs, _log, _sides, _wording
from memory_cli.evaluation import comparison
from memory_cli.evaluation.comparison import Comparison, MovedQuery, SideScores
from memory_cli.evaluation.sides import on_one_date, shared_cases
from memory_cli.results import UsageError, plural

if TYPE_CHECKING:
    from memory_cli.commands._screen import Part, Screen

EXAMPLE = "memory-cli eval compare . search.semantic=true"
RESULT = Comparison
_COLOURS = {"win": "green", "loss": "red", "tie": "dim"}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("a", nargs="?", metavar="A", help=_sides.FORMS)
    parser.add_argument("b", nargs="?", metavar="B", help="the same")
    _inputs.add_depth(parser, 10)
    parser.add_argument("--all", action="store_true", help="list every query that moved")
    _inputs.add_queries(parser)
    _log.add_from_log(parser)
    _settings.add_set(parser)


def run(args: Namespace) -> Comparison:
    sides = [_sides.side(args, typed) for typed in (args.a, args.b) if typed is not None]
    shown = None if args.all else comparison.MOVED_SHOWN
    if logged := _log.query_log(args):
        b = sides.pop() if sides else _sides.side(args, _sides.HERE)
        return comparison.compare_logged(sides[0] if sides else None, b, logged, args.k, shown)
    if not sides:
        raise UsageError(f"Name what to compare, or pass --from-log. A side is {_sides.FORMS}.")
    a, b = on_one_date(sides[0], sides[1] if sides[1:] else _sides.side(args, _sides.HERE))
    labelled = _inputs.given_queries(args) or shared_cases((a, b))
    return comparison.compare(a, b, labelled, args.k, shown)


def view(result: Comparison, screen: Screen) -> None:
    screen.table(
        ["", "recall", f"nDCG@{result.k}", "MRR", "side"],
        [_side_row("A", result.a), _side_row("B", result.b)],
    )
    record = _wording.record(result.wins, result.losses, result.ties, result.p_value)
    asked = plural(result.queries, "query", "queries")
    screen.line("\n", _verdict(result), f" Over {asked}: {record}.")
    if result.renamed:
        renamed = plural(result.renamed, "renamed entry", "renamed entries")
        screen.line((f"Followed {renamed}.", "dim"))
    if result.moved:
        screen.line()
    for moved in result.moved:
        _show(moved, screen)
    if result.omitted:
        screen.line((f"and {result.omitted:,} more, which --all lists", "dim"))


def _side_row(letter: str, side: SideScores) -> list[str]:
    figures = (side.recall, side.ndcg, side.mrr)
    return [letter, *("-" if value is None else f"{value:.3f}" for value in figures), side.name]


def _verdict(result: Comparison) -> Part:
    if not result.wins and not result.losses:
        return "No difference."
    if result.p_value >= _wording.SIGNIFICANT:
        return "The difference could be chance."
    return ("B is better.", "green") if result.wins > result.losses else ("B is worse.", "red")


def _show(moved: MovedQuery, screen: Screen) -> None:
    query = _wording.one_line(moved.query)
    screen.paragraph((f"{moved.outcome:4}", _COLOURS[moved.outcome]), f"  {query}")
    before, after = (f"rank {n}" if n else "not found" for n in (moved.rank_a, moved.rank_b))
    notes = [f"{before} -> {after}"] if before != after else []
    changes = (("gained", moved.gained), ("lost", moved.lost))
    notes += [f"{word} {', '.join(ids)}" for word, ids in changes if ids]
    scores = f"score {moved.score_a:.3f} -> {moved.score_b:.3f}"
    screen.paragraph(("; ".join(notes) or scores, "dim"), indent=6)
