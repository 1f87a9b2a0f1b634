"""Give recall, MRR and nDCG, overall and by kind and tier, with the worst queries."""

from __future__ import annotations

from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from memory_cli.commands import _options
from memory_cli.commands.eval import _inputs, _wording
from memory_cli.evaluation.evaluate import DEPTHS, Evaluation, Measures, evaluate

if TYPE_CHECKING:
    from memory_cli.commands._screen import Screen

EXAMPLE = "memory-cli eval run --k 5,10 --queries questions.jsonl"
RESULT = Evaluation


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--k",
        type=lambda text: sorted(set(map(_options.positive, text.split(",")))),
        default=DEPTHS,
        metavar="N,N",
        help=f"the depths to measure at (default: {','.join(map(str, DEPTHS))})",
    )
    _inputs.add_inputs(parser)


def run(args: Namespace) -> Evaluation:
    return _inputs.read(args, lambda snapshot, queries: evaluate(snapshot, queries, args.k))


def view(result: Evaluation, screen: Screen) -> None:
    groups: dict[str, Measures] = {"all": result}
    for name, split in (("kind", result.by_kind), ("tier", result.by_tier)):
        groups |= {f"{name} {group}": split[group] for group in split if len(split) > 1}
    depths = [f"@{depth}" for depth in result.recall]
    screen.table(
        ["recall", "queries", *depths],
        [[name, m.queries, *map(_figure, m.recall.values())] for name, m in groups.items()],
    )
    screen.line()
    screen.table(
        ["nDCG", *depths, "MRR"],
        [[name, *map(_figure, [*m.ndcg.values(), m.mrr])] for name, m in groups.items()],
    )
    if result.worst:
        screen.line("\n", ("Worst queries", "dim"))
    for miss in result.worst:
        place = f"rank {miss.rank}" if miss.rank else "not found"
        screen.paragraph((place, "yellow"), f"  {_wording.one_line(miss.query)}")
        found = ", ".join(miss.found_ids) or "nothing"
        screen.paragraph((f"wants {', '.join(miss.relevant)}; finds {found}", "dim"), indent=2)
    if result.omitted:
        screen.line((f"and {result.omitted:,} more", "dim"))


def _figure(value: float) -> str:
    return f"{value:.3f}"
