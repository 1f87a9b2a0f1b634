"""Close the loop: note a session's transcript, and with `--learn` have it read."""

import os
import subprocess
import sys
from pathlib import Path

from memory_cli.hooks.event import Event, Moment
from memory_cli.judge import find_judge
from memory_cli.learning.pending import list_pending, note_pending, save_transcript
from memory_cli.store.workspace import Workspace


def learn(workspace: Workspace, event: Event, *, automatic: bool, notes_turns: bool) -> str:
    """A request to the agent, or nothing. `notes_turns` is for a client with no later event."""
    saved = event.record and save_transcript(workspace, event.session, event.record)
    path = saved or Path(event.folder, event.transcript)
    has_transcript = path.is_file() and not event.agent
    is_turn_end = event.moment is Moment.TURN_END
    is_over = event.moment in (Moment.COMPACTION, Moment.SESSION_END)
    if has_transcript and (is_over or saved or (is_turn_end and notes_turns)):
        note_pending(workspace, path)
    if not automatic:
        return ""
    if find_judge(workspace):
        if not is_turn_end and list_pending(workspace):
            _start_detached_run(workspace)
    elif is_turn_end and has_transcript and not event.must_stop:
        from memory_cli.learning.request import request_for

        return request_for(workspace, path, Path(event.folder))
    return ""


def _start_detached_run(workspace: Workspace) -> None:
    """It outlives the client, and holds none of the pipes that the client waits on."""
    words = ["-P", "-m", "memory_cli", "--store", str(workspace.root), "retrospective", "run"]
    # With this variable, `claude -p` takes itself for a nested session and refuses to start.
    env = {name: value for name, value in os.environ.items() if name != "CLAUDECODE"}
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    subprocess.Popen(
        [sys.executable, *words, "--pending"],
        cwd=workspace.boundary,
        env=env,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=flags,
    )
