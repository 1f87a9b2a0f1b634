"""What the stores have to say at each moment of a session."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from memory_cli.block.text import HOOK_CHARS, NOTE, BlockItem
from memory_cli.context import sessions
from memory_cli.context.build import build
from memory_cli.context.offer import Action, Request
from memory_cli.context.sessions.state import SentItems, digest
from memory_cli.git.deadline import time_limit
from memory_cli.hooks.clients import NOTED_EACH_TURN
from memory_cli.hooks.event import Event, Moment
from memory_cli.hooks.failure import error_in
from memory_cli.hooks.loaded import LoadedInstructions
from memory_cli.hooks.watchlist import WatchlistFile, paths_from
from memory_cli.results import Refused, plural
from memory_cli.store import usage
from memory_cli.store.layers import includer_of, stores_above
from memory_cli.store.work_trees import store_for_paths
from memory_cli.store.workspace import Workspace, find_root, is_store, personal_root
from memory_cli.transcripts.inserted import strip_inserted_text

if TYPE_CHECKING:
    from memory_cli.hooks.serve import HookOptions

_PROMPT_BUDGET = "context.prompt_budget_tokens"
_HELD = "memory-cli held this command back once. Read this, and run it again if it is still right."
_STARTED = "started"
# Well within a client's time-out. A citation that is not checked by then is `unknown`.
_CHECK_SECONDS = 5


def respond(
    event: Event, options: HookOptions, client: str, outdated: WatchlistFile | None = None
) -> str:
    """The block for the event, or at BEFORE_TOOL with the guard on, the reason to hold it back."""
    folder = Path(event.folder or ".").absolute()
    workspace = _find_workspace(options.store, folder)
    workspace = includer_of(workspace) or workspace
    with suppress(Refused):  # A work tree that lacks the store is served by the one that has it.
        workspace = store_for_paths(workspace, [str(folder)])
        workspace = store_for_paths(workspace, [str(folder / file) for file in event.files])
    try:
        if outdated:
            from memory_cli.hooks.watchlist_writer import save_watchlist

            save_watchlist(workspace, event, outdated)
        with time_limit(_CHECK_SECONDS):
            return _Responder(workspace, event, options, client).text()
    except Exception as error:
        usage.record(workspace, "hook_failed", error=f"{type(error).__name__}: {error}")
        raise


class _Responder:
    def __init__(
        self, workspace: Workspace, event: Event, options: HookOptions, client: str
    ) -> None:
        self.workspace, self.event, self.options, self.client = workspace, event, options, client
        self.session = event.session or None
        self.reader = f"{event.session}/{event.agent}" if event.agent else self.session
        self.sent = SentItems(workspace, self.session and self.reader)
        self.request = Request(folder=Path(event.folder or "."), max_chars=HOOK_CHARS)

    def text(self) -> str:
        match self.event.moment:
            case Moment.SESSION_START:
                return self._start_session()
            case Moment.SUBAGENT_START:
                # With no id to go by, the parent's record would leave the subagent without rules.
                sent = self.sent if self.event.agent else SentItems(self.workspace, None)
                return self._block(self.request._replace(rules_only=True), sent)
            case Moment.PROMPT:
                return self._answer_prompt()
            case Moment.BEFORE_TOOL if self.options.guard:
                return self._hold_command()
            case Moment.BEFORE_TOOL | Moment.AFTER_TOOL:
                return self._answer_action()
            case Moment.COMPACTION:
                self.sent.forget()
        return self._learn()

    @property
    def _may_learn(self) -> bool:
        """The personal store only stands in where a project has none, and is not for its facts."""
        return not (self.workspace.read_only or self.workspace.is_personal)

    def _learn(self) -> str:
        if not self._may_learn:
            return ""
        from memory_cli.hooks.learn import learn

        store, notes_turns = self._learning_store(), self.client in NOTED_EACH_TURN
        return learn(store, self.event, automatic=self.options.learn, notes_turns=notes_turns)

    def _learning_store(self) -> Workspace:
        """That of the folder where the session began, and not of a package that it stepped into.

        The next session begins there too, and would not see the package's lessons.
        """
        if (start := os.environ.get("CLAUDE_PROJECT_DIR")) and not self.options.store:
            with suppress(Refused):
                first = Workspace(find_root(None, Path(start)))
                store = store_for_paths(first, [str(self.workspace.root)])
                if store.root in stores_above(self.workspace):
                    return store
        return self.workspace

    def _pending_note(self) -> list[BlockItem]:
        from memory_cli.learning.pending import list_pending, retrospective_command

        own = Path(os.path.realpath(os.path.join(self.event.folder, self.event.transcript)))
        store = self._learning_store()
        waiting = [path for path in list_pending(store) if path != own]
        if not (waiting and self._may_learn):
            return []
        command = retrospective_command(store, "--pending", Path(self.event.folder))
        count = plural(len(waiting), "earlier session")
        text = f"- {count} pending, not yet learned from: `{command}`\n"
        return [BlockItem(NOTE, "", text, digest("pending"))]

    def _without_loaded(self, request: Request) -> Request:
        """Not for a subagent, since some are given no instruction files."""
        if self.event.agent:
            return request
        touched = request.action.files if request.action else ()
        loaded = LoadedInstructions(self.client, Path(self.event.folder or "."), self.sent, touched)
        return request._replace(is_loaded=loaded.has)

    def _block(self, request: Request, sent: SentItems) -> str:
        return build(self.workspace, request, sent, self.session).text

    def _start_session(self) -> str:
        source = self.event.source
        # One start comes twice where a client runs a plugin's hook or another client's beside its
        # own. A hook that meets its own mark has been through a start before, so this is a new one.
        mark = digest(_STARTED, self.options.client or "", os.environ.get("CLAUDE_PLUGIN_ROOT", ""))
        # Only a resumed conversation still holds what it was sent.
        if source != "resume":
            if _STARTED in self.sent.keys and (source == "new" or mark not in self.sent.keys):
                self.sent.add([mark])
                return ""
            if source != "new":
                self.sent.forget()
        self.sent.add([_STARTED, mark])
        sessions.set_current(self.workspace, self.session)
        if self.session:
            logged = "startup" if source in ("", "new") else source
            usage.record(self.workspace, "session_start", session=self.session, source=logged)
            _export_session(self.session)
        request, notes = self._without_loaded(self.request), self._pending_note()
        block = build(self.workspace, request, self.sent, self.session, notes=notes)
        if self.options.learn:
            # What an earlier run left, or a client with no event for a session's end.
            with suppress(OSError, Refused):
                self._learn()
        return block.text

    def _answer_prompt(self) -> str:
        sessions.set_current(self.workspace, self.session)
        prompt = strip_inserted_text(self.event.prompt)
        if self.event.prompt.strip() and not prompt:
            return ""
        request = self.request._replace(prompt=prompt, budget_setting=_PROMPT_BUDGET)
        return self._block(self._without_loaded(request), self.sent)

    def _answer_action(self) -> str:
        """A file is answered once, or each edit would bring more of what did not fit."""
        paths = paths_from(str(self.workspace.boundary), self.event)
        keys = {p: key for p in paths if (key := digest("file", p)) not in self.sent.keys}
        if not (keys or self.event.command):
            return ""
        request = self.request._replace(
            prompt=error_in(self.event.error) or None,
            action=Action(list(keys), self.event.command),
            budget_setting=_PROMPT_BUDGET,
        )
        result = build(self.workspace, self._without_loaded(request), self.sent, self.session)
        # What a patch of several files left out still comes when one of them is touched again.
        if result.text and (len(keys) == 1 or not result.omitted):
            self.sent.add(keys.values())
        return result.text

    def _hold_command(self) -> str:
        """Also for a memory that was sent before. Without a record, it would be held for ever."""
        reader = self.session and f"{self.reader}/held"
        held, key = SentItems(self.workspace, reader), digest("command", self.event.command)
        if not reader or key in held.keys:
            return ""
        earlier = set(held.keys)
        block = self._block(self.request._replace(action=Action(command=self.event.command)), held)
        if block:
            self.sent.add(held.keys - earlier)
            held.add([key])
        is_recorded = key in SentItems(self.workspace, reader).keys
        return f"{_HELD}\n{block}" if block and is_recorded else ""


def _find_workspace(named: str | None, folder: Path) -> Workspace:
    """The store where the agent is, else the one where it started, else the personal one."""
    for start in (folder, os.environ.get("CLAUDE_PROJECT_DIR") or folder):
        with suppress(Refused):
            return Workspace(find_root(named, Path(start)))
    if named:
        # cmd.exe has no way to name the top of the repository.
        return Workspace(find_root(Workspace(folder).boundary / named))
    return Workspace(personal_root() if is_store(personal_root()) else find_root(None, folder))


def _export_session(session: str) -> None:
    """Claude Code sources this file before each shell command, so calls know their session."""
    script = os.environ.get("CLAUDE_ENV_FILE")
    if script and re.fullmatch(r"[\w.-]+", session, re.ASCII):
        with suppress(OSError), open(script, "a", encoding="utf-8") as file:
            file.write(f"\nexport {usage.SESSION_VARIABLE}={session}\n")
