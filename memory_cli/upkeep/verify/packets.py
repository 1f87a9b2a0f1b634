"""Issue the judge's prompt as a packet, and refuse an answer to a packet that is out of date."""

import shlex

from memory_cli.citations import cited_path, parse_citation
from memory_cli.citations.code import load_note, save_note
from memory_cli.citations.renewal import renew
from memory_cli.judge import Packet
from memory_cli.results import Json, Refused
from memory_cli.reviews.dossier import gather_exhibits, prompt_for
from memory_cli.store.entry import Entry
from memory_cli.store.review import base_digest
from memory_cli.store.snapshot import Snapshot

_TOPIC = "packet"


def issue_packet(snapshot: Snapshot, entry: Entry) -> Packet:
    save_note(snapshot.workspace, _TOPIC, entry.id, _fingerprint(snapshot, entry))
    prompt = prompt_for(snapshot, entry, gather_exhibits(snapshot, entry))
    return Packet(prompt, f"memory-cli verify {shlex.quote(entry.id)} --answer FILE")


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
