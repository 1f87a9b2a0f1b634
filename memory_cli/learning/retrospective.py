"""Turn what a conversation taught into memories, which arrive as a diff to review."""

import shlex
from dataclasses import dataclass

from memory_cli.advice import Advice, Argument, with_advice
from memory_cli.authoring.add import AddOptions, add_in
from memory_cli.authoring.candidate import read_candidate, with_defaults
from memory_cli.authoring.editing import free_path
from memory_cli.authoring.inheritance import with_inherited
from memory_cli.conflicts.compare import is_copy, is_mostly_shared
from memory_cli.importing.episodes import id_words
from memory_cli.index.corpus import Corpus
from memory_cli.judge import Answer, Judge, Packet
from memory_cli.learning.cursor import Cursor, read_passes
from memory_cli.learning.prompt import candidates_in, pass_end, prompt_for
from memory_cli.results import Json, Refused, cut
from memory_cli.reviews.propose import propose_in
from memory_cli.store import layout
from memory_cli.store.change import Change, WriteOptions, Written, changing, require_writable
from memory_cli.store.entry import HISTORY_PRIORITY
from memory_cli.store.reading import read
from memory_cli.store.secrets import mask
from memory_cli.store.workspace import Workspace
from memory_cli.transcripts.reader import Transcript

_OUTCOMES = ("added", "proposed", "known", "refused")


@dataclass
class Retrospective(Written):
    # "done", or "up_to_date" if there was no new turn to read.
    status: str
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


@dataclass
class Passes:
    passes: list[Json]
    omitted: int = 0


def next_packet(
    workspace: Workspace, transcript: Transcript, *, from_start: bool = False
) -> Packet | Retrospective:
    """The prompt for the next pass, for the calling agent to answer."""
    cursor = Cursor(workspace, transcript)
    start = 0 if from_start else cursor.position
    end = pass_end(transcript.turns, start)
    if start == end:
        return _empty_result(transcript)
    prompt = read(workspace, lambda snapshot: prompt_for(snapshot, transcript.turns, start, end))
    cursor.offer(start, end)
    personal = " --user" if workspace.is_personal else ""
    command = f"memory-cli retrospective run {shlex.quote(transcript.name)}{personal} --answer FILE"
    return Packet(prompt, command)


def retrospect(
    workspace: Workspace,
    transcript: Transcript,
    judge: Judge | None,
    write: WriteOptions,
    *,
    from_start: bool = False,
) -> Retrospective:
    """Read on from the cursor: to the end with a judge, and one packet's worth with an answer."""
    cursor, turns = Cursor(workspace, transcript), transcript.turns
    result = _empty_result(transcript)
    start = 0 if from_start else cursor.position
    end = pass_end(turns, start)
    answer = judge.text if isinstance(judge, Answer) else None
    if answer is not None and not from_start:
        # A repeated answer must not mark newer turns as read.
        start, end = cursor.offered or (start, start if cursor.was_last_answer(answer) else end)
        result.remaining = len(turns) - end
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
    return result


def list_passes(workspace: Workspace, limit: int | None = 20) -> Passes:
    return Passes(*cut(read_passes(workspace), limit))


def _empty_result(transcript: Transcript) -> Retrospective:
    warnings = list(transcript.warnings)
    return Retrospective("up_to_date", transcript.session, 0, 0, 0, 0, 0, [], warnings=warnings)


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
    with changing(workspace, write) as change:
        episode = _ensure_episode(change, transcript)
        outcomes = [_learn(change, candidate, episode) for candidate in candidates]
        statuses = [
            each["status"] if each["status"] in _OUTCOMES else "refused" for each in outcomes
        ]
        if {"added", "proposed"}.isdisjoint(statuses):
            change.edits.clear()
        else:
            result.episode = episode
        written = change.apply(f"Learn from {episode}")
    counts = {name: statuses.count(name) for name in _OUTCOMES}
    for name, count in counts.items():
        setattr(result, name, getattr(result, name) + count)
    result.status, result.dry_run = "done", written.dry_run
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


def _learn(change: Change, given: Json, episode: str) -> Json:
    candidate = with_defaults(change.after, with_inherited(change.after, given))
    candidate["edges"] = [{"to": episode, "relation": "derived_from"}]
    named: Json = mask({"id": candidate["id"], "content": candidate.get("content")})
    try:
        with change.attempt():
            return named | _add_or_propose(change, candidate)
    except Refused as refusal:
        # A retrospective overrides no check.
        advice = [each for each in refusal.advice if not each.needs("allow")]
        advice.append(Advice("To answer again, pass {}.", Argument("from_start", True)))
        message = mask(with_advice(refusal.reason, advice))
        return named | {"status": refusal.code, "error": refusal.code, "message": message}


def _add_or_propose(change: Change, candidate: Json) -> Json:
    """Add the candidate, or file it for review, or find that it is known."""
    corpus, allow_secret = Corpus.of(change.after), "secret" in change.options.allow
    fields = read_candidate(change.after, candidate, allow_secret=allow_secret)
    content, replaced = fields.memory["content"], fields.links.get("supersedes", [])
    # Retired ones too: what was retired should not come back with the next reading.
    copies = [
        other.id
        for other in corpus.with_content(content)
        if other.kind != "episodic" and is_copy(other.content, content)
    ]
    # But a change back to an earlier value corrects whatever replaced that.
    now = change.after.now
    successors = [new.id for old in copies for new in corpus.superseding(old) if new.is_live(now)]
    replaced = [each for each in replaced or successors if each not in copies]
    if copies and not replaced:
        return {"status": "known", "id": copies[0]}
    try:
        if replaced:
            ids = [corpus.require(each).id for each in replaced]
            clash = {"matching_ids": ids, "kind": "correction", "reason": "a conversation said so"}
            raise Refused("conflict", "", conflicts=[clash])
        with change.attempt():
            added = add_in(change, candidate, AddOptions())
            if doubts := [
                {"matching_ids": [near.id], "kind": "unclear", "reason": near.unclear}
                for near in added.related
                if near.unclear and is_mostly_shared(near.content, content)
            ]:
                raise Refused("conflict", "", conflicts=doubts)
            return {"status": added.status}
    except Refused as refusal:
        if refusal.code not in ("conflict", "exists"):
            raise
        conflicts = refusal.to_json().get("conflicts", [])
        if conflicts and all(conflict["kind"] == "duplicate" for conflict in conflicts):
            return {"status": "known", "id": conflicts[0]["matching_ids"][0]}
        return {"status": "proposed", "review": propose_in(change, candidate, refusal).review}
