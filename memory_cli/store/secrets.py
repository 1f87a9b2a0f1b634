"""Recognise credentials, so that they are neither stored nor echoed."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from memory_cli.store.secret_rules import Secret

MASK = "[secret]"
_SHORTEST_SECRET = 8


def find_secrets(text: str) -> list[Secret]:
    if not _may_hold_secret(text):
        return []
    from memory_cli.store import secret_rules

    return secret_rules.find_secrets(text)


def secrets_in(value: Any) -> dict[str, str]:
    """Each credential in a string or anywhere in JSON data, with what kind it is."""
    if isinstance(value, str):
        found = find_secrets(value)
        return {value[each.start : each.end]: each.kind for each in found}
    if isinstance(value, dict):
        return secrets_in([*value, *value.values()])
    if isinstance(value, list):
        return {text: kind for item in value for text, kind in secrets_in(item).items()}
    return {}


def mask(value: Any) -> Any:
    """A string or JSON data with every credential replaced, and what is named as one."""
    if isinstance(value, str):
        if not _may_hold_secret(value):
            return value
        from memory_cli.store.secret_rules import find_suspects

        found = secrets_in(value) | dict.fromkeys(find_suspects(value), "")
        for secret in sorted(found, key=len, reverse=True):
            value = value.replace(secret, MASK)
    elif isinstance(value, dict):
        return {key: mask(item) for key, item in value.items()}
    elif isinstance(value, list):
        return [mask(item) for item in value]
    return value


def _may_hold_secret(text: str) -> bool:
    """Every search masks what it logs, and plain words need not pay for loading the rules."""
    return "PRIVATE KEY" in text or any(
        len(word) >= _SHORTEST_SECRET and not _is_plain_word(word) for word in text.split()
    )


def _is_plain_word(word: str) -> bool:
    letters = word.rstrip(".,?!")
    return len(letters) < 16 and letters.isalpha() and letters[1:].islower()
