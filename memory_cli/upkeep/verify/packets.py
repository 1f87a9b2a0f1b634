"""Issue the judge's prompt as a packet, and refuse an answer to a packet that is out of date."""

import shlex
from collections.abc import Sequence
from typing import Any

from memory_cli.citations.code import load_note, save_note
from memory_cli.citations.notation import cited_path, parse_citation
from memory_cli.citations.renewal import renew
from memory_cli.judge import Packet
from memory_cli.results import Json, Refused
from memory_cli.reviews.dossier import Dossier, gather_exhibits, prompt_for
from memory_cli.store.entry import Entry, count_tokens
from memory_cli.store.review import base_digest
from memory_cli.store.snapshot import Snapshot

_TOPIC = "packet"
_PACKET_TOKENS = 12_000


def issue_packet(snapshot: Snapshot, entries: Sequence[Entry]) -> Packet:
    """For as many of the first entries as fit. The command that takes the answer names them."""
    dossiers: list[Dossier] = []
    for entry in entries:
        dossier = Dossier(entry, gather_exhibits(snapshot, entry))
        if dossiers and count_tokens(prompt_for(snapshot, [*dossiers, dossier])) > _PACKET_TOKENS:
            break
        dossiers.append(dossier)
        save_note(snapshot.workspace, _TOPIC, entry.id, _fingerprint(snapshot, entry))
    ids = shlex.join(dossier.entry.id for dossier in dossiers)
    return Packet(prompt_for(snapshot, dossiers), f"memory-cli verify {ids} --answer FILE")


def verdict_for(reply: Any, entry: Entry, *, is_alone: bool) -> Any:
    """The part of a reply that is about `entry`. A verdict on the only entry needs no id."""
    if isinstance(reply, dict) and isinstance(reply.get("verdicts"), list):
        reply = reply["verdicts"]
    verdicts = reply if isinstance(reply, list) else [reply]
    named = [each for each in verdicts if isinstance(each, dict) and each.get("id") == entry.id]
    if len(named) == 1:
        return named[0]
    if is_alone and not isinstance(reply, list):
        return reply
    count = "more than one verdict" if named else "no verdict"
    raise Refused("judge_nonsense", f'The reply has {count} with "id": "{entry.id}".')


def require_unchanged(snapshot: Snapshot, entry: Entry) -> None:
    """Refuse if the entry or its cited code changed since its last packet in this work tree."""
    shown, now = load_note(snapshot.workspace, _TOPIC, entry.id), _fingerprint(snapshot, entry)
    if shown and shown != now:
        same_text = shown["base"] == now["base"]
        what = f"The code that {entry.id} cites" if same_text else entry.id
        raise Refused(
            "packet_outdated",
            f"{what} has changed since --packet, so the answer is not taken. Answer a new one: "
            f"`memory-cli verify {shlex.quote(entry.id)} --packet`.",
            id=entry.id,
        )


def _fingerprint(snapshot: Snapshot, entry: Entry) -> Json:
    """Digests of the entry, and of the texts that a verdict of valid would anchor it to."""
    standing = renew(snapshot, entry.citations, stale=True).kept
    cited = [parse_citation(citation).get("digest", cited_path(citation)) for citation in standing]
    return {"base": base_digest(snapshot, entry), "cited": cited}
