"""The protocol: list the tools, run one call at a time, and turn a refusal into a result."""

import json
import os
from collections.abc import Callable
from contextlib import chdir, nullcontext
from functools import partial
from pathlib import Path

import anyio
from mcp import MCPError
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp.types import (
    INVALID_PARAMS,
    CallToolRequestParams,
    CallToolResult,
    ListToolsResult,
    TextContent,
    Tool,
)

from memory_cli import __version__
from memory_cli.advice import Argument, Verb, use_spelling
from memory_cli.context.sessions.calls import record_call
from memory_cli.mcp_server import tools
from memory_cli.mcp_server.arguments import read_arguments
from memory_cli.mcp_server.listing import INSTRUCTIONS, NEXT_STEPS, TOOLS
from memory_cli.results import Json, Refused, UsageError, to_json, to_text
from memory_cli.store.secrets import mask
from memory_cli.store.work_trees import store_for_folder
from memory_cli.store.workspace import Workspace, is_store, personal_root

# Gives the project's store, or with True the personal one. Kept open, it stays warm.
Opener = Callable[[bool], Workspace]


def serve(open_store: Opener, *, read_only: bool) -> None:
    """Until the client closes standard input. The SDK sends stray prints to standard error."""
    anyio.run(_serve, open_store, read_only)


async def _serve(open_store: Opener, read_only: bool) -> None:
    offered = [tool for tool in TOOLS.values() if not read_only or _only_reads(tool)]
    # A Workspace is not safe to share between threads.
    one_at_a_time = anyio.CapacityLimiter(1)

    async def list_tools(*_: object) -> ListToolsResult:
        return ListToolsResult(tools=offered)

    async def call_tool(_: object, call: CallToolRequestParams) -> CallToolResult:
        if call.name not in TOOLS:
            names = ", ".join(tool.name for tool in offered)
            raise MCPError(INVALID_PARAMS, f"There is no tool '{call.name}'. Call one of {names}.")
        return await anyio.to_thread.run_sync(_answer, open_store, call, limiter=one_at_a_time)

    server: Server[object] = Server(
        "memory-cli",
        version=__version__,
        instructions=INSTRUCTIONS,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )
    async with stdio_server() as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())


def _answer(open_store: Opener, call: CallToolRequestParams) -> CallToolResult:
    tool = TOOLS[call.name]
    try:
        with use_spelling(partial(_as_tool_argument, tool)):
            return _result(_run(open_store, tool, read_arguments(tool, call.arguments or {})))
    except OSError as error:
        refusal = Refused("io_error", f"{error.filename or 'A file'}: {error.strerror or error}.")
    except Refused as raised:
        refusal = raised
    document = refusal.to_json()
    if step := NEXT_STEPS.get(refusal.code):
        document["next"] = step
    return _result(mask(document), is_error=True)


def _as_tool_argument(tool: Tool, option: Argument | Verb) -> str | None:
    """Only what this tool takes, so that a model is never told to override a check."""
    if option.name == "read_only":
        return "the server's --read-only"
    if isinstance(option, Verb) or option.name not in tool.input_schema["properties"]:
        return None
    value = "" if option.value is None else f": {to_text(option.value)}"
    return f"`{option.name}{value}`"


def _run(open_store: Opener, tool: Tool, arguments: Json) -> Json:
    given = dict(arguments)
    personal = given.pop("personal", False)
    # Opening the personal store makes it, which only adding to it should do.
    if personal and tool.name != "remember" and not is_store(personal_root()):
        raise Refused("not_found", "There is no personal store yet.")
    workspace, folder = open_store(personal), given.pop("folder", None)
    if folder and not personal:
        # A relative one would start at the server's checkout, and not at the caller's.
        if not (os.path.isabs(folder) and os.path.isdir(folder)):
            raise UsageError(f"folder: {folder} is not the absolute path of a folder.")
        workspace = store_for_folder(workspace, Path(folder).resolve())
    try:
        # Calls come one at a time, so each may run where its caller stands.
        with chdir(folder) if folder and not personal else nullcontext():
            result: Json = to_json(getattr(tools, tool.name)(workspace, **given))
    except Refused as refusal:
        record_call(workspace, tool.name, arguments, outcome=refusal.code)
        raise
    record_call(workspace, tool.name, arguments)
    return result


def _only_reads(tool: Tool) -> bool:
    return bool(tool.annotations and tool.annotations.read_only_hint)


def _result(document: Json, *, is_error: bool = False) -> CallToolResult:
    text = to_text(document)
    return CallToolResult(
        content=[TextContent(text=text)], structured_content=json.loads(text), is_error=is_error
    )
