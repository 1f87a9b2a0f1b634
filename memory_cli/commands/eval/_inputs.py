"""The flags that say which queries to ask, and of what."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from typing import TypeVar

from memory_cli.commands import _input, _options, _settings
from memory_cli.commands.eval import _log
from memory_cli.evaluation.ablation import Ablation
from memory_cli.evaluation.evaluate import Evaluation
from memory_cli.evaluation.queries import LabelledQuery, from_cases, parse_queries
from memory_cli.evaluation.query_log import rule_ids, to_labelled_queries
from memory_cli.store.snapshot import Snapshot

T = TypeVar("T", Evaluation, Ablation)


def add_queries(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--queries",
        metavar="FILE",
        help="JSON Lines of {query, relevant: [ids]} (default: the store's test cases)",
    )


def add_depth(parser: ArgumentParser, default: int) -> None:
    text = f"the depth (default: {default})"
    parser.add_argument("--k", type=_options.positive, default=default, metavar="N", help=text)


def given_queries(args: Namespace) -> list[LabelledQuery] | None:
    if args.queries is None:
        return None
    return parse_queries(_input.read_bytes(args.queries), _input.name_of(args.queries))


def add_inputs(parser: ArgumentParser) -> None:
    add_queries(parser)
    _log.add_from_log(parser)
    _settings.add_set(parser)
    _options.add_at(parser)


def read(args: Namespace, work: Callable[[Snapshot, list[LabelledQuery]], T]) -> T:
    """`work` on the snapshot and the queries that the flags of `add_inputs` name."""
    logged, given, settings = _log.query_log(args), given_queries(args), _settings.settings(args)

    def on_snapshot(snapshot: Snapshot) -> T:
        tried = snapshot.with_settings(settings)
        if logged:
            return work(tried, to_labelled_queries(logged.asked, rule_ids(tried)))
        return work(tried, given or from_cases(tried))

    result = _options.read(args, on_snapshot)
    result.warnings += logged.warnings if logged else []
    return result
