"""The command line: pick the command, run it, and print its result or its refusal."""

import errno
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from types import ModuleType
from typing import TextIO

from memory_cli import __version__
from memory_cli.advice import use_spelling
from memory_cli.commands import GROUPS, HIDDEN, SUMMARIES, module_name
from memory_cli.commands._output import Output, Raw, as_flag
from memory_cli.commands._parser import VALUED_FLAGS, Parser, overview
from memory_cli.context.sessions.calls import record_command
from memory_cli.results import Refused, UsageError, nearest

_EXIT_CODES = {"usage": 2, "interrupted": 130}
_CLOSED_PIPE = 141


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    # Python has None for a stream that the caller has closed.
    sys.stdout, sys.stderr = sys.stdout or _nowhere(), sys.stderr or _nowhere()
    output = Output(words)
    try:
        return _answer(words, output)
    except OSError as error:
        # Or Python would complain again as it flushes on the way out.
        os.dup2(_nowhere().fileno(), sys.stdout.fileno())
        if _is_closed_pipe(error):
            return _CLOSED_PIPE
        print(f"error: cannot write the output: {error.strerror}", file=sys.stderr)
        return 1


def load(name: str) -> tuple[ModuleType, Parser]:
    """A command's module, and the parser of its arguments."""
    command = import_module(module_name(name))
    parser = Parser(
        prog=f"memory-cli {name}",
        description=command.__doc__,
        epilog=f"example:\n  {command.EXAMPLE}",
    )
    command.configure(parser)
    return command, parser


def _is_closed_pipe(error: OSError) -> bool:
    on_windows = sys.platform == "win32" and error.errno == errno.EINVAL
    return on_windows or isinstance(error, BrokenPipeError)


def _nowhere() -> TextIO:
    return open(os.open(os.devnull, os.O_WRONLY), "w", encoding="utf-8", closefd=False)


def _answer(words: list[str], output: Output) -> int:
    try:
        with use_spelling(as_flag):
            return _run(words, output)
    except Refused as refusal:
        output.refusal(refusal)
        return _EXIT_CODES.get(refusal.code, 1)
    except KeyboardInterrupt:
        output.refusal(Refused("interrupted", "Interrupted. No change was left half made."))
        return _EXIT_CODES["interrupted"]
    except BrokenPipeError:
        raise
    except Exception as error:  # the one place that keeps tracebacks from users
        if os.environ.get("MEMORY_CLI_DEBUG"):
            raise
        output.refusal(_as_refusal(error))
        return 1


def _run(words: list[str], output: Output) -> int:
    if any(not word.isascii() and any("\ud800" <= c <= "\udfff" for c in word) for word in words):
        raise UsageError("An argument is not valid UTF-8. Set the terminal's encoding to UTF-8.")
    name = _take_command(words)
    if name is None:
        if "--version" in words:
            return output.raw(Raw(f"memory-cli {__version__}\n"))
        if words and not {"-h", "--help"}.intersection(words):
            raise UsageError("Name a command. `memory-cli --help` lists them.")
        return output.raw(Raw(overview(GROUPS), 0 if words else 2))
    command, parser = load(name)
    try:
        args = parser.parse(words)
    except SystemExit:  # --help has been printed
        return 0
    args.command, args.output = name, output
    try:
        result = command.run(args)
    except Refused as refusal:
        record_command(vars(args), refusal.code)
        raise
    record_command(vars(args), "ok")
    if isinstance(result, Raw):
        return output.raw(result)
    output.result(result, command.view)
    failed = command.failed(result, args) if hasattr(command, "failed") else False
    return int(failed or not getattr(result, "ok", True))


def _take_command(words: list[str]) -> str | None:
    """Remove the command's name from `words`. Flags for every command may stand before it."""
    for place, word in enumerate(words):
        if word.startswith("-") or (place and words[place - 1] in VALUED_FLAGS):
            continue
        del words[place]
        if word == "help":
            words.append("--help")
            return _take_command(words)
        if word not in SUMMARIES and word not in HIDDEN:
            meant = nearest(word, SUMMARIES, cutoff=0.6)
            hint = f"Did you mean '{meant}'?" if meant else "`memory-cli --help` lists them."
            raise UsageError(f"'{word}' is not a command. {hint}")
        return word
    return None


def _as_refusal(error: Exception) -> Refused:
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return Refused("io_error", f"{place}{error.strerror or error}.")
    if isinstance(error, MemoryError):
        return Refused(
            "out_of_memory",
            "The process ran out of memory. Allow it more, or look for a very large file in the "
            "input, the store or its history.",
        )
    return Refused(
        "internal_error",
        f"This is a bug in memory-cli ({type(error).__name__}: {error}). "
        "Run it again with MEMORY_CLI_DEBUG=1, and report what that prints.",
    )
