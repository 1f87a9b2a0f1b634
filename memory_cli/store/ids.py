"""Ids that are safe file names on Linux, macOS and Windows."""

import re
import unicodedata

from memory_cli.store import limits

_DEVICE = r"(?i)(con|prn|aux|nul|com[0-9¹²³]|lpt[0-9¹²³]|conin\$|conout\$) *(\.|$)"
_ID_WORDS = 5


def name_fault(name: str) -> str | None:
    """Why `name` cannot be a memory's id or one part of a page's slug, if it cannot."""
    if not name.strip():
        return "it is empty"
    if found := re.search(r'[/\\<>:"|?*]', name):
        return f"it has the character {found[0]}"
    if any(unicodedata.category(c) in ("Cc", "Cf", "Cs", "Zl", "Zp") for c in name):
        return "it has a control character"
    if name[0] in ". " or name[-1] in ". ":
        return "it starts or ends with a dot or a space"
    if re.match(_DEVICE, name):
        return "Windows reserves that name for a device"
    if len(name.encode()) > limits.ID_BYTES:
        return f"it is longer than {limits.ID_BYTES} bytes"
    return None


def id_fault(memory_id: str) -> str | None:
    if memory_id in ("null", "None", "undefined"):
        return "it is what a script writes for a missing value"
    if memory_id.startswith("-"):
        return "it starts with a dash, like an option"
    return name_fault(memory_id)


def fold_id(entry_id: str) -> str:
    """Equal for ids that one of the common file systems takes for the same name."""
    return unicodedata.normalize("NFC", entry_id).casefold()


def generate_id(words: list[str], content: str) -> str:
    """A few words and a short hash, so that two branches never pick one id for two facts."""
    from hashlib import sha256

    return "-".join(
        [*(w[:16] for w in words[:_ID_WORDS]), sha256(content.encode()).hexdigest()[:6]]
    )
