"""Start the process."""

import gc
import os
import sys


def run() -> int:
    if sys.getfilesystemencoding() != "utf-8":
        # A store's file names are UTF-8 on every clone, whatever the locale can spell.
        python = [sys.executable, "-P", "-X", "utf8", "-m", "memory_cli"]
        os.execv(sys.executable, [*map(os.fsencode, python), *map(_as_utf8, sys.argv[1:])])
    # Imports and indexes make many objects and few cycles: looking for those is time lost.
    gc.set_threshold(50_000)
    # Starting NumPy's threads costs more than they save on the model's few vectors.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    code = _serve_hook(sys.argv[2:]) if sys.argv[1:2] == ["hook"] else None
    if code is None:
        from memory_cli.index.deferred_imports import import_standard_library_lightly

        import_standard_library_lightly()
        from memory_cli.cli import main

        code = main()
    _exit_at_once(code)
    gc.freeze()
    return code


def _exit_at_once(code: int) -> None:
    """Taking every module apart is a tenth of a search. Returns if work may be due at exit."""
    if "atexit" in sys.modules or "threading" in sys.modules or sys.getprofile() or sys.gettrace():
        return
    try:
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
    except OSError:
        return
    os._exit(code)


def _serve_hook(words: list[str]) -> int | None:
    """A client's hook comes with every tool call, and the command line takes long to import."""
    from memory_cli.hooks.serve import parse_options, serve

    if (options := parse_options(words)) is None:
        return None
    if reply := serve(options):
        from contextlib import suppress

        with suppress(OSError), open(1, "wb", closefd=False) as output:
            output.write(reply.encode(errors="replace"))
    return 0


def _as_utf8(word: str) -> bytes:
    """An agent sends UTF-8 in any locale, and a terminal sends the locale's own encoding."""
    try:
        return os.fsencode(word).decode().encode()
    except UnicodeDecodeError:
        return word.encode(errors="surrogateescape")


if __name__ == "__main__":
    sys.exit(run())
