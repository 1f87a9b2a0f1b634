"""Put one of the judge's candidates through the checks of `add`."""

import re
from collections.abc import Sequence
from contextlib import suppress

from memory_cli.advice import Advice, Argument, with_advice
from memory_cli.authoring.add import AddOptions, add_in
from memory_cli.authoring.candidate import read_candidate, read_given, with_defaults
from memory_cli.authoring.editing import anchor_citations
from memory_cli.conflicts.compare import is_copy, is_mostly_shared
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, Refused
from memory_cli.reviews.propose import propose_in
from memory_cli.store.change import Change
from memory_cli.store.secrets import mask
from memory_cli.text import shell
from memory_cli.transcripts.message import USER
from memory_cli.transcripts.reader import Turn

# Fewer words in a row than this may be shared by chance.
_COPIED_WORDS = 5
_QUOTED = r"`([^`]+)`"


def learn_lesson(change: Change, given: Json, episode: str, turns: Sequence[Turn]) -> Json:
    """A moment that does not hold is `dropped`, since the judge may get no second try."""
    candidate = with_defaults(change.after, given)
    candidate["edges"] = [{"to": episode, "relation": "derived_from"}]
    dropped = _drop_copies(candidate, turns) + _drop_false_citations(change, candidate)
    dropped += _drop_unseen_commands(candidate, turns)
    try:
        outcome = _prove(change, candidate, dropped)
    except Refused as refusal:
        # A retrospective overrides no check.
        advice = [each for each in refusal.advice if not each.needs("allow")]
        advice.append(Advice("To answer again, pass {}.", Argument("from_start", True)))
        message = with_advice(refusal.reason, advice)
        outcome = {"status": refusal.code, "error": refusal.code, "message": message}
    named = {"id": candidate["id"], "content": candidate.get("content")}
    result: Json = mask(named | outcome | ({"dropped": dropped} if dropped else {}))
    return result


def _drop_copies(candidate: Json, turns: Sequence[Turn]) -> list[str]:
    """What the user typed is not the team's to read. The prompts that stay are masked."""
    typed = [_words(turn.text) for turn in turns if turn.role == USER]
    dropped = []
    for name in ("prompts", "silent_on"):
        prompts = _as_list(candidate.pop(name, []))
        kept = [p for p in prompts if not (isinstance(p, str) and _is_copied(_words(p), typed))]
        dropped += ["A prompt was as the user typed it."] * (len(prompts) - len(kept))
        if kept:
            candidate[name] = mask(kept)
    return dropped


def _is_copied(prompt: str, typed: list[str]) -> bool:
    pairs = (sorted((prompt, text), key=len) for text in typed)
    return prompt in typed or any(a in b and len(a.split()) >= _COPIED_WORDS for a, b in pairs)


def _words(text: str) -> str:
    words = re.findall(r"\w+", mask(text).casefold())
    return f" {' '.join(words)} "


def _as_list(value: object) -> list[object]:
    return value if isinstance(value, list) else [value]


def _drop_false_citations(change: Change, candidate: Json) -> list[str]:
    dropped = []
    for citation in _as_list(candidate.pop("citations", [])):
        try:
            anchor_citations(change, read_given(change.after, {"citations": [citation]}).memory)
            candidate.setdefault("citations", []).append(citation)
        except Refused as refusal:
            dropped.append(refusal.reason)
    return dropped


def _drop_unseen_commands(candidate: Json, turns: Sequence[Turn]) -> list[str]:
    """A command holds if it matches one that was run or quoted, or the user names it."""
    lines = [line for turn in turns for line in (*turn.actions, *re.findall(_QUOTED, turn.text))]
    seen = [command for line in lines for command in shell.commands_in(line)]
    typed = [_words(turn.text) for turn in turns if turn.role == USER]
    dropped = []
    for prefix in _as_list(candidate.pop("commands", [])):
        if isinstance(prefix, str) and (
            shell.runs(seen, prefix)
            or (shell.required_words(prefix) and any(_words(prefix) in text for text in typed))
        ):
            candidate.setdefault("commands", []).append(prefix)
        else:
            dropped.append(f"The conversation shows no command that starts with '{prefix}'.")
    return dropped


def _prove(change: Change, candidate: Json, dropped: list[str]) -> Json:
    """If only prompts fail, try the keywords that `add` advises, and then do without those."""
    try:
        return _attempt(change, candidate)
    except Refused as refusal:
        failures = refusal.details["failures"] if refusal.code == "unfindable" else []
        if not failures or any(failure.kind == "query" for failure in failures):
            raise
        advised = {
            o.name: o.value for a in refusal.advice for o in a.options if isinstance(o, Argument)
        }
        if keywords := advised.get("keywords"):
            with suppress(Refused):
                return _attempt(change, candidate | {"keywords": keywords})
        failed = {failure.query for failure in failures}
        rest = {
            name: [prompt for prompt in candidate.get(name, []) if prompt not in failed]
            for name in ("prompts", "silent_on")
        }
        if not (rest["prompts"] or candidate.get("queries")):
            raise
        dropped += [f"The prompt '{each.query}' failed. {each.message}" for each in failures]
        return _attempt(change, candidate | rest)


def _attempt(change: Change, candidate: Json) -> Json:
    with change.attempt():
        return _add_or_propose(change, candidate)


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
    successors = [new.id for old in copies for new in corpus.successors_of(old) if new.is_live(now)]
    replaced = [each for each in replaced or successors if each not in copies]
    if copies and not replaced:
        return {"status": "known", "id": copies[0]}
    if candidate["id"] in copies:
        candidate = candidate | {"id": f"{candidate['id']}-{len(copies) + 1}"}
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
