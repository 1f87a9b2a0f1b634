"""Answer a client's hook event with a context block, both as JSON.

The formats are those of https://code.claude.com/docs/en/hooks. Codex uses the same ones, and
Cursor its own for the start of a session.
"""

import json
import os
import re
from contextlib import suppress
from pathlib import Path

from memory_cli.context import sessions
from memory_cli.context.build import build
from memory_cli.context.offer import Action, Request
from memory_cli.context.sessions.state import SentItems, digest
from memory_cli.results import Json, Refused
from memory_cli.store import usage
from memory_cli.store.decoding import decode_lossy
from memory_cli.store.workspace import Workspace, find_root, is_store, personal_root

_FILE_TOOLS = "Read|Edit|MultiEdit|Write|NotebookEdit"
# The events to wire up, each with its matcher.
EVENTS = {"SessionStart": None, "UserPromptSubmit": None, "PostToolUse": _FILE_TOOLS}
# Claude Code injects up to 10,000 characters whole. The rest is room for the JSON around them.
_MAX_CHARS = 9_800
_CURSOR_START = "sessionStart"
_PROMPT_BUDGET = "context.prompt_budget_tokens"


def respond(payload: bytes, root: str | None = None) -> str:
    """What to print, which is nothing if there is nothing to say or anything goes wrong."""
    workspace = None
    try:
        event = json.loads(decode_lossy(payload))
        name = event["hook_event_name"]
        # An agent that serves as the judge is to see its prompt and nothing else.
        if name not in (*EVENTS, _CURSOR_START) or os.environ.get("MEMORY_CLI_JUDGING"):
            return ""
        folder = Path(_string_field(event, "cwd") or ".")
        workspace = _find_workspace(root, folder)
        text = _context_for_event(workspace, event, Request(folder=folder, max_chars=_MAX_CHARS))
    except Exception as error:  # noqa: BLE001 - no fault of the memory may hold up a prompt
        if workspace:
            usage.record(workspace, "hook_failed", error=f"{type(error).__name__}: {error}")
        return ""
    answer: Json = {"hookSpecificOutput": {"hookEventName": name, "additionalContext": text}}
    if name == _CURSOR_START:
        answer = {"additional_context": text}
    return json.dumps(answer, ensure_ascii=False) + "\n" if text else ""


def _find_workspace(root: str | None, folder: Path) -> Workspace:
    """The store where the agent is, else the one where it started, else the personal one."""
    for start in (folder, os.environ.get("CLAUDE_PROJECT_DIR") or folder):
        with suppress(Refused):
            return Workspace(find_root(root, Path(start)))
    return Workspace(
        personal_root() if not root and is_store(personal_root()) else find_root(root, folder)
    )


def _context_for_event(workspace: Workspace, event: Json, request: Request) -> str:
    session = _string_field(event, "session_id") or None
    # A subagent has a context window of its own.
    agent = _string_field(event, "agent_id")
    sent = SentItems(workspace, f"{session}/{agent}" if session and agent else session)
    if event["hook_event_name"] == "PostToolUse":
        return _context_for_file(workspace, event, request, sent, session)
    sessions.set_current(workspace, session)
    if event["hook_event_name"] == "UserPromptSubmit":
        request = request._replace(
            prompt=_string_field(event, "prompt"), budget_setting=_PROMPT_BUDGET
        )
    else:
        source = _string_field(event, "source")
        # Only a resumed conversation still holds what it was sent.
        if source != "resume":
            sent.forget()
        if session:
            usage.record(workspace, "session_start", session=session, source=source or "startup")
            _export_session(session)
    return build(workspace, request, sent, session).text


def _context_for_file(
    workspace: Workspace, event: Json, request: Request, sent: SentItems, session: str | None
) -> str:
    if _string_field(event, "tool_name") not in _FILE_TOOLS.split("|"):
        return ""
    given = event["tool_input"]
    named = _string_field(given, "file_path") or _string_field(given, "notebook_path")
    file = Path(os.path.realpath(os.path.join(request.folder or ".", named)))
    if not named or not file.is_relative_to(workspace.boundary):
        return ""
    path = file.relative_to(workspace.boundary).as_posix()
    if (key := digest("file", path)) in sent.keys:
        return ""
    request = request._replace(action=Action([path]), budget_setting=_PROMPT_BUDGET)
    if text := build(workspace, request, sent, session).text:
        sent.add([key])
    return text


def _export_session(session: str) -> None:
    """Claude Code sources this file before each shell command, so calls know their session."""
    script = os.environ.get("CLAUDE_ENV_FILE")
    if script and re.fullmatch(r"[\w.-]+", session, re.ASCII):
        with suppress(OSError), open(script, "a", encoding="utf-8") as file:
            file.write(f"\nexport {usage.SESSION_VARIABLE}={session}\n")


def _string_field(data: Json, key: str) -> str:
    value = data.get(key)
    return value.encode(errors="replace").decode() if isinstance(value, str) else ""
