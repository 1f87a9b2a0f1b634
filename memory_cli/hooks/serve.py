"""Read a client's event, and give the reply.

This runs with every tool call. Until the watchlist says that an event may match, only the cheapest
modules are imported: not even `re`, `json` or `typing`.
"""

import os
import sys

from memory_cli.hooks.clients import CLIENTS, sender_of
from memory_cli.hooks.event import Event, Moment
from memory_cli.hooks.quick_json import loads
from memory_cli.hooks.watchlist import WatchlistFile
from memory_cli.store import limits

_CHUNK_BYTES = 1 << 16


class HookOptions:
    """The flags of `hook`. They come from a client's settings, and never from a store."""

    store: str | None = None
    client: str | None = None
    guard = False
    learn = False


def parse_options(words: list[str]) -> HookOptions | None:
    """The flags as `setup` writes them. None for anything else, which is argparse's to read."""
    options, rest = HookOptions(), iter(words)
    for word in rest:
        if word == "--guard":
            options.guard = True
        elif word == "--learn":
            options.learn = True
        elif word == "--client" and (name := next(rest, "")) in CLIENTS:
            options.client = name
        elif word == "--store" and (store := next(rest, "")):
            options.store = store
        else:
            return None
    return options


def serve(options: HookOptions) -> str:
    """What to print, which is nothing if there is nothing to say or anything goes wrong."""
    try:
        payload = loads(_read_input())
        client = CLIENTS[options.client] if options.client else sender_of(payload)
        event = client.parse(payload)
        # An agent that serves as the judge is to see its prompt and nothing else.
        if event is None or os.environ.get("MEMORY_CLI_JUDGING"):
            return ""
        is_before = event.moment is Moment.BEFORE_TOOL
        holds = is_before and options.guard
        if is_before and not (event.command and (holds or client.TAKES_CONTEXT_BEFORE_TOOL)):
            return ""
        if not (text := _text_for(event, options, client.NAME)):
            return ""
        import json

        reply = client.deny(text) if holds else client.reply(payload, event, text)
        return json.dumps(reply, ensure_ascii=False) + "\n"
    except Exception:  # noqa: BLE001 - no fault of the memory may hold up the agent
        return ""


def _read_input() -> bytes:
    data = bytearray()
    while not sys.stdin.isatty() and (chunk := sys.stdin.buffer.read(_CHUNK_BYTES)):
        data += chunk
        if len(data) > limits.INPUT_BYTES:
            raise ValueError("The input is over the limit.")
    return bytes(data)


def _text_for(event: Event, options: HookOptions, client: str) -> str:
    outdated = None
    if event.moment in (Moment.BEFORE_TOOL, Moment.AFTER_TOOL) and not event.error:
        if not (event.files or event.command):
            return ""
        file = WatchlistFile(event, options.store)
        if (watchlist := file.load()) is None:
            outdated = file
        elif not watchlist.may_match(event):
            return ""
    from memory_cli.index.deferred_imports import import_standard_library_lightly

    import_standard_library_lightly()
    from memory_cli.hooks.respond import respond

    return respond(event, options, client, outdated)
