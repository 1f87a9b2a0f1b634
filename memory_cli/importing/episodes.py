"""Keep the turns of a conversation as episodes."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, plural
from memory_cli.store import json_edit, layout
from memory_cli.store.change import WriteOptions, Written, open_change
from memory_cli.store.entry import HISTORY_PRIORITY, Entry
from memory_cli.store.ids import generate_id
from memory_cli.store.workspace import Workspace
from memory_cli.transcripts.reader import Transcript, read_transcripts

_EPISODE_CHARS = 8000


@dataclass
class ImportedTranscript(Written):
    status: str
    # Of an export, the first conversation.
    session: str
    added: int
    # Turns that the store had already.
    skipped: int
    # Turns in which a secret was masked.
    masked: int
    note: str | None = None


def import_transcript(
    workspace: Workspace, data: bytes, name: str, write: WriteOptions
) -> ImportedTranscript:
    """A second import adds only the turns that are new. Only `write.commit` commits."""
    transcripts = read_transcripts(data, name)
    with open_change(workspace, write) as change:
        corpus, today = Corpus.of(change.before), workspace.now.date().isoformat()
        conversations = [list(_episodes(transcript, today)) for transcript in transcripts]
        unseen = _without_stored(conversations, corpus.with_facet("turn"))
        known = corpus.ids()
        new = {layout.memory_path(e["id"]): e for e in unseen if e["id"] not in known}
        taken = change.before.listing(layout.MEMORIES, ".json")
        new = {path: episode for path, episode in new.items() if path not in taken}
        change.write_all({path: json_edit.dump(episode) for path, episode in new.items()})
        change.warnings += transcripts[0].warnings
        message = f"Import {plural(len(new), 'turn')} of a conversation"
        written = change.apply(message, auto_commit=False)
    note = (
        "Whoever can read this repository can read these turns once they are committed. "
        "Import with --user to keep a conversation in your personal store instead."
    )
    return ImportedTranscript(
        "imported",
        transcripts[0].session,
        len(new),
        sum(map(len, conversations)) - len(new),
        sum(turn.had_secret for each in transcripts for turn in each.turns),
        None if workspace.is_personal else note,
        **vars(written),
    )


def id_words(transcript: Transcript) -> str:
    """The part of an episode's id that names the session, in characters safe for a file name."""
    return generate_id([], transcript.session)


def _without_stored(conversations: list[list[Json]], stored: list[Entry]) -> Iterator[Json]:
    """A resumed or forked session starts with the turns of another, under a new id."""
    by_place = {(entry.position, entry.content) for entry in stored}
    # Not by place, which moves when a new version of a reader keeps more.
    by_session = Counter((entry.session, entry.content) for entry in stored)
    for episodes in conversations:
        is_stored = [(each["position"], each["content"]) in by_place for each in episodes]
        shared = [*is_stored, False].index(False)
        # Two conversations may well open with the same words.
        shared = 0 if shared == 1 < len(episodes) else shared
        for episode in episodes:
            by_session[key := (episode["session"], episode["content"])] -= 1
            if by_session[key] < 0 and episode["position"] >= shared:
                yield episode


def _episodes(transcript: Transcript, today: str) -> Iterator[Json]:
    """A turn with no time takes that of the one before it, or else the day of the import."""
    at = next((turn.at for turn in transcript.turns if turn.at), today)
    pieces = ((turn, piece) for turn in transcript.turns for piece in _pieces(turn.text))
    for position, (turn, piece) in enumerate(pieces):
        at = turn.at or at
        yield {
            "id": generate_id(["turn", id_words(transcript), f"{position:04}"], piece),
            "priority": HISTORY_PRIORITY,
            "content": piece,
            "kind": "episodic",
            "subject": turn.role,
            "source": f"{transcript.format} transcript",
            "session": transcript.session,
            "position": position,
            "occurred_at": at,
        }


def _pieces(text: str) -> Iterator[str]:
    """A very long turn is split, between lines or words if it can be."""
    start = 0
    while start < len(text):
        end = start + _EPISODE_CHARS
        if end < len(text):
            gaps = (text.rfind(gap, end - _EPISODE_CHARS // 2, end) for gap in "\n ")
            end = next((place for place in gaps if place > 0), end)
        if piece := text[start:end].strip():
            yield piece
        start = end
