"""`--set KEY=VALUE`: another setting for one run."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

from memory_cli.results import Json, UsageError
from memory_cli.search.ranking import lane_fault


def add_set(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--set",
        action="append",
        default=[],
        metavar="KEY=VALUE",
        help="try a setting, such as search.weights.graph=0; nothing is recorded",
    )


def settings(args: Namespace) -> Json:
    return parse_settings(args.set)


def parse_settings(pairs: Iterable[str]) -> Json:
    """Values by dotted key. A value is JSON, or else text."""
    tried: Json = {}
    for pair in pairs:
        key, equals, value = (part.strip() for part in pair.partition("="))
        if not (key and equals):
            raise UsageError(f"A setting is KEY=VALUE, such as search.limit=20, not '{pair}'.")
        table, _, lane = key.rpartition(".")
        if table == "search.weights" and (fault := lane_fault(lane)):
            raise UsageError(fault)
        try:
            tried[key] = json.loads(value)
        except (ValueError, RecursionError):
            tried[key] = value
    return tried
