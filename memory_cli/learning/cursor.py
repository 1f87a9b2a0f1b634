"""How far each transcript has been read. It is local state: if it is lost, reading starts over."""

import json
from collections.abc import Sequence

from memory_cli.context.sessions.state import SentItems, digest, state_file
from memory_cli.results import Json
from memory_cli.store.local_state import load_cache, save_cache
from memory_cli.store.workspace import Workspace
from memory_cli.transcripts.reader import Transcript, Turn

_KIND = "retrospective"
_LAST_ANSWER = "learning-answer"
_PASSES_KEPT = 50


class Cursor:
    def __init__(self, workspace: Workspace, transcript: Transcript) -> None:
        self._workspace, self._transcript = workspace, transcript
        self._path = state_file(workspace, _KIND, transcript.session)
        self._state: Json = json.loads((self._path and load_cache(self._path)) or "{}")
        # A resumed or forked session has the same turns under another id, so the marks of all
        # sessions that open alike are kept together too.
        self._marks = SentItems(workspace, f"read/{_digest(transcript.turns[:1])}")

    @property
    def position(self) -> int:
        """How many turns have been read. 0 if the transcript no longer starts with them."""
        ends = (
            int(key.partition(":")[0])
            for key in self._marks.keys
            if key[0].isdigit() and ":" in key
        )
        shared = (end for end in sorted(ends, reverse=True) if self._mark(end) in self._marks.keys)
        return max(self._saved_position("read") or 0, next(shared, 0))

    @property
    def unread(self) -> int:
        return len(self._transcript.turns) - self.position

    @property
    def asked(self) -> int:
        """How many turns have been read, or have been the subject of a request to the agent."""
        return max(self._saved_position("asked") or 0, self.position)

    def mark_asked(self) -> str:
        """Returns a key for the turns so far."""
        self._save(asked=self._fingerprint(len(self._transcript.turns)))
        return self._mark(len(self._transcript.turns))

    @property
    def offered(self) -> tuple[int, int] | None:
        """The range of turns in the last packet. The transcript may have grown since."""
        end = self._saved_position("offered")
        return None if end is None else (self._state["offered_from"], end)

    def offer(self, start: int, end: int) -> None:
        self._save(offered=self._fingerprint(end), offered_from=start)

    def advance(self, start: int, end: int, counts: Json, answer: str | None) -> None:
        self._log_pass({"status": "ok", "start": start, "end": end, **counts})
        self._save(read=self._fingerprint(end), offered=None)
        self._marks.add([self._mark(end)])
        if answer is not None and self._workspace.log_dir:
            save_cache(self._workspace.log_dir / _LAST_ANSWER, digest(answer).encode())

    def fail(self, start: int, end: int, error: str) -> None:
        self._log_pass({"status": "failed", "start": start, "end": end, "error": error})
        self._save()

    def _log_pass(self, outcome: Json) -> None:
        transcript, at = self._transcript, self._workspace.now.isoformat()
        done = {"at": at, "transcript": transcript.name, "session": transcript.session, **outcome}
        self._state["passes"] = [*self._state.get("passes", []), done][-_PASSES_KEPT:]

    def _fingerprint(self, end: int) -> list[int | str]:
        return [end, _digest(self._transcript.turns[:end])]

    def _mark(self, end: int) -> str:
        return ":".join(map(str, self._fingerprint(end)))

    def _saved_position(self, name: str) -> int | None:
        mark = self._state.get(name)
        return int(mark[0]) if mark and mark == self._fingerprint(mark[0]) else None

    def _save(self, **changes: object) -> None:
        self._state.update(changes)
        if self._path:
            save_cache(self._path, json.dumps(self._state).encode())


def was_last_answer(workspace: Workspace, answer: str) -> bool:
    saved = workspace.log_dir and load_cache(workspace.log_dir / _LAST_ANSWER)
    return saved == digest(answer).encode()


def read_passes(workspace: Workspace) -> list[Json]:
    """The logged passes of every transcript, newest first."""
    files = workspace.log_dir.glob(f"{_KIND}-*") if workspace.log_dir else ()
    states = (json.loads(load_cache(path) or "{}") for path in files if not path.suffix)
    found = [done for state in states for done in state.get("passes", [])]
    return sorted(found, key=lambda done: done["at"])[::-1]


def _digest(turns: Sequence[Turn]) -> str:
    return digest(*(turn.text for turn in turns))
