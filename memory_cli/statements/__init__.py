"""The statements of an instruction file, and the mark by which a memory knows its own.

Search and the hooks use this module, so the parser is kept out of it.
"""

from hashlib import sha256

from memory_cli.store.entry import Entry

# The `statement` of a memory that does not follow its source.
DETACHED = "detached"


def text_digest(text: str) -> str:
    """The same however the text is wrapped."""
    return sha256(" ".join(text.split()).encode(errors="replace")).hexdigest()[:12]


def followed_digest(entry: Entry) -> str | None:
    """The digest of the statement that the entry was imported from, if it still follows that."""
    follows = entry.source and entry.statement != DETACHED
    return entry.statement.partition("-")[0] if follows and entry.statement else None
