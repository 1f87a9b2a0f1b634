"""Keep a memory's `references` in step with its content."""

import re

from memory_cli.audit.noting import Noter
from memory_cli.results import Json
from memory_cli.store.change import Change
from memory_cli.store.snapshot import Snapshot


def note_references(change: Change, fields: Json) -> Json:
    """The patch for a memory with these fields. An episode stays true whatever goes later."""
    noter = change.before.memoize(_noter)
    if noter is None or fields.get("kind") == "episodic":
        return {"references": None}
    document = re.split("[#:]", fields.get("source") or "")[0]
    notes = noter.notes(fields["content"], document, fields.get("references") or ())
    return {"references": notes or None}


def _noter(snapshot: Snapshot) -> Noter | None:
    workspace = snapshot.workspace
    return Noter(workspace.repository) if workspace.repository else None
