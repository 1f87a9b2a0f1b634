"""Which of a client's events call the hook, and the command that does it in each shell.

A command is silent and successful where the tool is not installed: exit code 2 would block a
prompt, and in Copilot any other would block a tool.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from memory_cli.hooks.clients import NOTED_EACH_TURN, WITHOUT_TRANSCRIPT
from memory_cli.hooks.event import Moment
from memory_cli.results import Json
from memory_cli.setup.parts import NAME

if TYPE_CHECKING:
    from memory_cli.hooks.clients import Client

HOOK_SECONDS = 30
_ALWAYS = {Moment.SESSION_START, Moment.SUBAGENT_START, Moment.PROMPT, Moment.AFTER_TOOL}
_LEARNING = {Moment.SESSION_START, Moment.TURN_END, Moment.COMPACTION, Moment.SESSION_END}


class SetupOptions(NamedTuple):
    local: bool = False
    guard: bool = False
    learn: bool = False


class HookCall(NamedTuple):
    """`memory-cli hook` for one event."""

    event: str
    moment: Moment
    flags: list[str]
    # From the project's root. None if the hook finds it.
    store: str | None

    def for_sh(self, root: str) -> str:
        """`root` is how the client's shell names the project's root."""
        store = f" --store {root}/{shlex.quote(self.store)}" if self.store else ""
        return f"command -v {NAME} >/dev/null 2>&1 && {self._start}{store} || true"

    def for_powershell(self) -> str:
        quoted = re.sub("['‘’‚‛]", r"\g<0>\g<0>", self.store or "")
        store = f" --store './{quoted}'" if self.store else ""
        is_installed = f"Get-Command {NAME} -ErrorAction SilentlyContinue"
        return f"if ({is_installed}) {{ {self._start}{store} }}; exit 0"

    def for_cmd(self) -> str:
        store = f"./{self.store}"
        quoted = store if re.fullmatch(r"[\w./-]+", store) else f'"{store}"'
        call = f"{self._start} --store {quoted}" if self.store else self._start
        # Without the variable, cmd.exe would run a program of that name from the clone.
        return f"set NoDefaultCurrentDirectoryInExePath=1&& {call} 2>nul & exit /b 0"

    @property
    def _start(self) -> str:
        return " ".join([NAME, "hook", *self.flags])


def hook_calls(client: Client, options: SetupOptions, store: str | None) -> list[HookCall]:
    extra = {Moment.BEFORE_TOOL: ["--guard"]} if options.guard else {}
    if options.learn:
        extra |= {moment: ["--learn"] for moment in _LEARNING}
    wanted = {*_ALWAYS, Moment.COMPACTION, *extra}
    if client.NAME not in WITHOUT_TRANSCRIPT:
        wanted.add(Moment.SESSION_END)
    if client.NAME in NOTED_EACH_TURN:
        wanted.add(Moment.TURN_END)
    # Other clients run Claude Code's hooks too, so those leave the event to tell the client.
    flags = [] if client.NAME == "claude" else ["--client", client.NAME]
    return [
        HookCall(event, moment, flags + extra.get(moment, []), store)
        for event, moment in client.EVENTS.items()
        if moment in wanted
    ]


def hook_items(
    client: Client, calls: list[HookCall], item_for: Callable[[HookCall], Json]
) -> dict[str, Json | None]:
    """For `Hooks`: an item for each call, and None for the client's other events."""
    return dict.fromkeys(client.EVENTS) | {call.event: item_for(call) for call in calls}


def hook_group(handler: Json, *tools: str) -> Json:
    handler = {"type": "command", **handler}
    return with_matcher({"hooks": [handler]}, *tools)


def with_matcher(item: Json, *tools: str) -> Json:
    return ({"matcher": "|".join(tools)} if tools else {}) | item
