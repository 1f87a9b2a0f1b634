"""The flags that take queries from the usage log."""

from argparse import ArgumentParser, Namespace

from memory_cli.commands import _options
from memory_cli.evaluation.query_log import STRATEGIES, QueryLog, from_log
from memory_cli.results import UsageError


def add_exclude_session(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--exclude-session",
        action="append",
        default=[],
        metavar="ID",
        help="leave out what this session logged; may be repeated",
    )


def add_from_log(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--from-log", action="store_true", help="ask the logged prompts and searches"
    )
    parser.add_argument(
        "--limit", type=_options.positive, metavar="N", help="at most this many from the log"
    )
    parser.add_argument("--strategy", choices=STRATEGIES, help="which ones (default: recent)")
    add_exclude_session(parser)


def query_log(args: Namespace) -> QueryLog | None:
    """None unless the flags ask for the log."""
    if not (args.from_log or args.exclude_session):
        if args.limit or args.strategy:
            raise UsageError("--limit and --strategy choose from the log. Add --from-log.")
        return None
    if args.queries is not None or getattr(args, "turns_file", None) is not None:
        raise UsageError(
            "--from-log, --limit, --strategy and --exclude-session choose from the log. "
            "Give those or a file of queries, not both."
        )
    return from_log(
        _options.workspace(args),
        excluded=args.exclude_session,
        limit=args.limit,
        strategy=args.strategy or "recent",
        seed=getattr(args, "seed", 1),
    )
