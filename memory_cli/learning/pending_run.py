"""`retrospective run --pending`: work through the transcripts that the hook has noted."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from memory_cli.judge import Answer, Judge, Packet
from memory_cli.learning.cursor import Cursor
from memory_cli.learning.pending import clear_pending, list_pending, note_pending, save_failure
from memory_cli.learning.prompt import is_judges_session
from memory_cli.learning.retrospective import (
    Retrospective,
    answered_transcript,
    count_unread,
    next_packet,
    retrospect,
)
from memory_cli.results import Notice, Refused
from memory_cli.store.change import WriteOptions
from memory_cli.store.secrets import mask
from memory_cli.store.workspace import Workspace
from memory_cli.transcripts.reader import Transcript, read_transcript_file


def next_pending_packet(workspace: Workspace) -> Packet | Retrospective:
    result = Retrospective.empty()
    for transcript in _unread(workspace, result, dry_run=False):
        return next_packet(workspace, [transcript], source="--pending")
    return result


def retrospect_pending(
    workspace: Workspace, judge: Judge | None, write: WriteOptions
) -> Retrospective:
    """All of them with a judge, and one packet's worth with an answer."""
    result, read = Retrospective.empty(), []
    with _only_run(workspace):
        unread = _unread(workspace, result, write.dry_run)
        if isinstance(judge, Answer):
            read = list(unread)
            unread = iter(answered_transcript(workspace, read, judge.text))
        for transcript in unread:
            try:
                retrospect(workspace, [transcript], judge, write, result=result)
            except Exception as error:
                if judge and not write.dry_run:
                    # A detached run has nowhere else to say so. The others go first next time.
                    save_failure(workspace, mask(str(error) or type(error).__name__))
                    note_pending(workspace, Path(transcript.name))
                raise
    if not write.dry_run:
        result.remaining = count_unread(workspace, read)
        if result.turns_read and all(each.code != "unreadable" for each in result.warnings):
            save_failure(workspace, None)
    return result


@contextmanager
def _only_run(workspace: Workspace) -> Iterator[None]:
    if workspace.log_dir is None:
        raise Refused("no_local_state", "No folder is writable, so no session has been noted.")
    try:
        held = FileLock(workspace.log_dir / "learning.lock").acquire(timeout=0)
    except Timeout:
        raise Refused("locked", "Another run is reading the pending sessions. Let it.") from None
    with held:
        yield


def _unread(workspace: Workspace, result: Retrospective, dry_run: bool) -> Iterator[Transcript]:
    """Also those that are noted meanwhile. Any that has nothing to read leaves the queue."""
    seen: set[Path] = set()
    result.warnings += _sandbox_notices(workspace)
    while path := next((each for each in list_pending(workspace) if each not in seen), None):
        seen.add(path)
        try:
            transcripts = read_transcript_file(path)
        except Refused as refusal:
            transcripts = []
            result.warnings.append(Notice("unreadable", str(path), refusal.message))
            if not dry_run:
                save_failure(workspace, refusal.message)
        unread = [
            each
            for each in transcripts
            if Cursor(workspace, each).unread and not is_judges_session(each.turns)
        ]
        if not (unread or dry_run):
            clear_pending(workspace, path)
        yield from unread


def _sandbox_notices(workspace: Workspace) -> list[Notice]:
    """A hook runs outside the agent's sandbox, and so keeps its notes in another folder."""
    repository, folder = workspace.repository, workspace.log_dir
    if not (repository and folder) or folder.is_relative_to(repository.common_dir):
        return []
    message = (
        "This folder cannot be written, as in an agent's sandbox, so the sessions that are noted "
        "there were not read. Run the command outside the sandbox."
    )
    return [Notice("sandboxed", str(repository.common_dir), message)]
