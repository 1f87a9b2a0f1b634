"""With no judge, ask the running agent at the end of a turn to record what it learned."""

import shlex
from pathlib import Path

from memory_cli.context.sessions.state import SentItems
from memory_cli.learning.corrections import is_correction
from memory_cli.learning.cursor import Cursor
from memory_cli.learning.pending import note_pending, retrospective_command
from memory_cli.store.workspace import Workspace
from memory_cli.transcripts.inserted import REQUEST_OPENING
from memory_cli.transcripts.message import USER
from memory_cli.transcripts.reader import read_transcript_file

# Without a correction, this many messages of the user are worth one request.
_MANY_TURNS = 20


def request_for(workspace: Workspace, path: Path, folder: Path) -> str:
    """To an agent in `folder`. Empty unless turns neither read nor asked about call for it."""
    transcript = read_transcript_file(path)[0]
    cursor = Cursor(workspace, transcript)
    new = [turn for turn in transcript.turns[cursor.asked :] if turn.role == USER]
    # The first message has nothing to correct.
    if any(is_correction(turn) for turn in new if turn is not transcript.turns[0]):
        reason = "The user corrected you."
    elif len(new) >= _MANY_TURNS:
        reason = "This has been a long session."
    else:
        return ""
    # Where two hooks run at once, one asks. A request that cannot be recorded is not made.
    is_first = SentItems(workspace, f"{transcript.session}/asked").add([cursor.mark_asked()])
    if not is_first or Cursor(workspace, transcript).asked < len(transcript.turns):
        return ""
    note_pending(workspace, path)
    command = retrospective_command(workspace, shlex.quote(str(path)), folder)
    return (
        f"{REQUEST_OPENING} {reason} If that taught you something that later sessions in this "
        f"project will need, run `{command} --packet` and answer it. If not, just stop."
    )
