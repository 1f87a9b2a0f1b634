"""Turn what a conversation taught into memories, which arrive as a diff to review."""

import shlex
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from memory_cli.authoring.editing import free_path
from memory_cli.importing.episodes import id_words
from memory_cli.index.corpus import Corpus
from memory_cli.judge import Answer, Judge, Packet
from memory_cli.learning.cursor import Cursor, read_passes, was_last_answer
from memory_cli.learning.lesson import learn_lesson
from memory_cli.learning.pending import clear_pending, is_pending, retrospective_command
from memory_cli.learning.prompt import candidates_in, pass_end, prompt_for
from memory_cli.results import Json, Refused, cut
from memory_cli.store import layout
from memory_cli.store.change import Change, WriteOptions, Written, open_change, require_writable
from memory_cli.store.entry import HISTORY_PRIORITY
from memory_cli.store.reading import read
from memory_cli.store.workspace import Workspace
from memory_cli.transcripts.reader import Transcript, read_transcript_file

_OUTCOMES = ("added", "proposed", "known", "refused")


@dataclass
class Retrospective(Written):
    # "done", or "up_to_date" if there was no new turn to read.
    status: str
    # Of several, the last that was read.
    session: str
    turns_read: int
    added: int
    # Filed for `review`, since they conflict with a memory.
    proposed: int
    known: int
    refused: int
    # For each candidate, its `status`, its `id`, and why it was not added.
    results: list[Json]
    episode: str | None = None
    # Turns that are left for another pass.
    remaining: int = 0

    @staticmethod
    def empty(transcripts: Sequence[Transcript] = ()) -> "Retrospective":
        session = transcripts[0].session if transcripts else ""
        warnings = [notice for transcript in transcripts for notice in transcript.warnings]
        return Retrospective("up_to_date", session, 0, 0, 0, 0, 0, [], warnings=warnings)


@dataclass
class Passes:
    passes: list[Json]
    omitted: int = 0


def next_packet(
    workspace: Workspace,
    transcripts: Sequence[Transcript],
    *,
    from_start: bool = False,
    source: str | None = None,
) -> Packet | Retrospective:
    """The prompt for the next pass, for the calling agent to answer."""
    unread = (t for t in transcripts if (t.turns if from_start else Cursor(workspace, t).unread))
    if (transcript := next(unread, None)) is None:
        return Retrospective.empty(transcripts)
    cursor = Cursor(workspace, transcript)
    start = 0 if from_start else cursor.position
    end = pass_end(transcript.turns, start)
    prompt = read(workspace, lambda snapshot: prompt_for(snapshot, transcript.turns, start, end))
    cursor.offer(start, end)
    command = retrospective_command(workspace, source or shlex.quote(transcript.name))
    return Packet(prompt, f"{command} --answer FILE")


def retrospect(
    workspace: Workspace,
    transcripts: Sequence[Transcript],
    judge: Judge | None,
    write: WriteOptions,
    *,
    from_start: bool = False,
    result: Retrospective | None = None,
) -> Retrospective:
    """Read on from the cursor: to the end with a judge, and one packet's worth with an answer.

    What it does is added to `result`, if one is given.
    """
    result, chosen = result or Retrospective.empty(transcripts), transcripts
    if isinstance(judge, Answer):
        chosen = (
            transcripts[:1]
            if from_start
            else answered_transcript(workspace, transcripts, judge.text)
        )
    for transcript in chosen:
        _read_on(workspace, transcript, judge, write, from_start, result)
    if not write.dry_run:
        result.remaining = count_unread(workspace, transcripts)
        if not result.remaining:
            _leave_queue(workspace, Path(transcripts[0].name))
    return result


def answered_transcript(
    workspace: Workspace, transcripts: Sequence[Transcript], answer: str
) -> list[Transcript]:
    """That of the last packet, or else the first with unread turns.

    None for a repeated answer, which must not mark newer turns as read.
    """
    cursors = [(each, Cursor(workspace, each)) for each in transcripts]
    if offered := [each for each, cursor in cursors if cursor.offered]:
        return offered[:1]
    is_new = (
        len(cursors) == 1
        and not cursors[0][1].position
        and not _is_queued(workspace, transcripts[0])
    )
    if was_last_answer(workspace, answer) and not is_new:
        return []
    return [each for each, cursor in cursors if cursor.unread][:1]


def count_unread(workspace: Workspace, transcripts: Sequence[Transcript]) -> int:
    return sum(Cursor(workspace, each).unread for each in transcripts)


def _is_queued(workspace: Workspace, transcript: Transcript) -> bool:
    return is_pending(workspace, Path(transcript.name))


def _leave_queue(workspace: Workspace, path: Path) -> None:
    """Unless the session went on while the judge was at work."""
    with suppress(Refused):
        if is_pending(workspace, path) and not count_unread(workspace, read_transcript_file(path)):
            clear_pending(workspace, path)


def _read_on(
    workspace: Workspace,
    transcript: Transcript,
    judge: Judge | None,
    write: WriteOptions,
    from_start: bool,
    result: Retrospective,
) -> None:
    cursor, turns = Cursor(workspace, transcript), transcript.turns
    start = 0 if from_start else cursor.position
    end = pass_end(turns, start)
    answer = judge.text if isinstance(judge, Answer) else None
    if answer is not None and not from_start:
        start, end = cursor.offered or (start, end)
    while start < end:
        if judge is None:
            raise Refused(
                "no_judge",
                "There is no judge. Name one with --judge, $MEMORY_CLI_JUDGE or `git config "
                "memory.judge`, or be one: --packet prints the prompt, --answer takes the reply.",
            )
        if not write.dry_run:
            require_writable(workspace)
        try:
            counts = _run_pass(workspace, transcript, judge, write, range(start, end), result)
        except Refused as refusal:
            if not write.dry_run:
                cursor.fail(start, end, refusal.code)
            message = f"{refusal.message} The next run starts again at turn {start + 1}."
            done = {"results": result.results} if result.results else {}
            raise Refused(refusal.code, message, **refusal.details, **done) from None
        if not write.dry_run:
            cursor.advance(start, end, counts, answer)
        result.remaining = len(turns) - end
        start, end = end, pass_end(turns, end) if answer is None else end


def list_passes(workspace: Workspace, limit: int | None = 20) -> Passes:
    return Passes(*cut(read_passes(workspace), limit))


def _run_pass(
    workspace: Workspace,
    transcript: Transcript,
    judge: Judge,
    write: WriteOptions,
    span: range,
    result: Retrospective,
) -> Json:
    """Adds what it does to `result`, and returns its own counts."""
    snapshot, prompt = read(
        workspace,
        lambda snapshot: (snapshot, prompt_for(snapshot, transcript.turns, span.start, span.stop)),
    )
    candidates = candidates_in(judge.ask(snapshot, prompt))
    with open_change(workspace, write) as change:
        episode = _ensure_episode(change, transcript)
        outcomes = [learn_lesson(change, each, episode, transcript.turns) for each in candidates]
        statuses = [
            each["status"] if each["status"] in _OUTCOMES else "refused" for each in outcomes
        ]
        if {"added", "proposed"}.isdisjoint(statuses):
            change.discard_edits()
        else:
            result.episode = episode
        # Nobody chose a queued conversation, so a person reads its lessons before git has them.
        is_chosen = not _is_queued(workspace, transcript)
        written = change.apply(f"Learn from {episode}", auto_commit=is_chosen)
    counts = {name: statuses.count(name) for name in _OUTCOMES}
    for name, count in counts.items():
        setattr(result, name, getattr(result, name) + count)
    result.status, result.session, result.dry_run = "done", transcript.session, written.dry_run
    result.commit = written.commit or result.commit
    result.turns_read += len(span)
    result.results += outcomes
    result.warnings += written.warnings
    return counts


def _ensure_episode(change: Change, transcript: Transcript) -> str:
    """The memory that stands for the conversation. It holds none of what was said."""
    episode_id = f"conversation-{id_words(transcript)}"
    if Corpus.of(change.after).get(episode_id) is None:
        times = (turn.at for turn in transcript.turns if turn.at)
        at = next(times, change.after.now.date().isoformat())
        episode = {
            "id": episode_id,
            "priority": HISTORY_PRIORITY,
            "content": f"Conversation {transcript.session}.",
            "kind": "episodic",
            "source": f"{transcript.format} transcript",
            "session": transcript.session,
            "occurred_at": at,
        }
        change.write_json(free_path(change, layout.memory_path(episode_id)), episode)
    return episode_id
