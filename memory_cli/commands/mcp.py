"""Serve the store to an MCP client, over standard input and output.

The tools are recall, read, remember, revise and check. `memory-cli setup` writes the entry that
starts this.
"""

import os
import signal
from argparse import ArgumentParser, Namespace
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from memory_cli.commands import _options
from memory_cli.commands._output import Raw
from memory_cli.results import Refused
from memory_cli.setup.clients import locate_store
from memory_cli.setup.install import NEEDS_SDK
from memory_cli.store.workspace import Workspace

EXAMPLE = "memory-cli mcp --read-only"


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--read-only", action="store_true", help="offer no tool that writes")


def run(args: Namespace) -> Raw:
    # Standard output is the protocol's, and as text a refusal goes to standard error.
    args.output.is_text = True
    if find_spec("mcp") is None:
        raise Refused("missing_extra", NEEDS_SDK)
    if args.read_only:
        os.environ["MEMORY_CLI_READ_ONLY"] = "1"
    if not args.user:
        args.store = locate_store(args.store)

    # Opened at the first call, so that a missing store is an answer and not a dead server.
    @cache
    def workspace(personal: bool) -> Workspace:
        chosen = {"user": True, "store": None} if personal else {}
        return _options.workspace(Namespace(**vars(args) | chosen))

    from memory_cli.mcp_server.server import serve

    # Python would wait for the thread that reads standard input. The journal covers a cut write.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    serve(workspace, read_only=Workspace(Path.cwd()).read_only)
    return Raw()
