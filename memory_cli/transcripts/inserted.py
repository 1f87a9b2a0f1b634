"""Tell what a person typed from what their client wrote into the same message."""

import re

from memory_cli.transcripts.formats import FORMATS

# Those of every format apply, since a plain list may have been exported from any client. Our own
# block is among them, or what was recalled would be learnt again.
_TAGS = ("memory-context", "hook_context", *(t for each in FORMATS for t in each.INSERTED_TAGS))
# How our request at the end of a turn opens. Clients record it as the user's message.
REQUEST_OPENING = "memory-cli asks:"
_PREFIXES = (REQUEST_OPENING, *(prefix for each in FORMATS for prefix in each.INSERTED_PREFIXES))
# Codex's editor extension lists the open tabs first.
_EDITOR_CONTEXT = r"(?ms)\A# (?:Context from my IDE|Files mentioned).*?^## My request[^\n:]*:"
# Claude Code writes this line after the notification's closing tag.
_AFTER_NOTIFICATION = (
    r"(?<=</task-notification>)\s*"
    r"(?:Read the output file to retrieve the result|Full transcript available at): .*"
)


def strip_inserted_text(text: str) -> str:
    """`text` without notifications, reminders and the editor's state. It may be empty."""
    if "</" in text:
        text = _strip_elements(re.sub(_AFTER_NOTIFICATION, "", text))
        text = re.sub("</?(?:command-args|user_query)>", "", text)
    text = text.strip()
    if text.startswith("# "):
        text = re.sub(_EDITOR_CONTEXT, "", text).strip()
    return "" if text.startswith(_PREFIXES) else text


def _strip_elements(text: str) -> str:
    """An opening tag that is never closed stays, since a person may have typed it."""
    for tag in (tag for tag in _TAGS if f"</{tag}>" in text):
        head, *rest = re.split(rf"(<{tag}(?:\s[^<>]*)?>)", text)
        kept = [head]
        for opening, piece in zip(rest[::2], rest[1::2], strict=True):
            _, closing, after = piece.partition(f"</{tag}>")
            kept.append(after if closing else opening + piece)
        text = "".join(kept)
    return text
