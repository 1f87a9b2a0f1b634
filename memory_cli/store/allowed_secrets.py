"""Text that only looks like a credential. The config lists it by fingerprint, for all to review."""

from collections.abc import Mapping
from hashlib import sha256

from memory_cli.store.decoding import Unreadable, decode, decode_lossy, parse_object
from memory_cli.store.secrets import find_secrets, secrets_in

SETTING = "validate.allowed_secrets"


def secrets_in_file(path: str, data: bytes) -> dict[str, str]:
    """Each credential, with what kind it is."""
    try:
        # In JSON an escape can hide where one starts.
        is_escaped = path.endswith(".json") and b"\\" in data
        return secrets_in(parse_object(data) if is_escaped else decode(data))
    except Unreadable:
        return secrets_in(data.decode(errors="replace"))


def line_of_secret(data: bytes, secret: str) -> int | None:
    """Where it stands as a credential. The same word may come earlier as prose."""
    text = decode_lossy(data)
    starts = [each.start for each in find_secrets(text) if text.startswith(secret, each.start)]
    start = min(starts, default=text.find(secret.splitlines()[0]))
    return text.count("\n", 0, start) + 1 if start >= 0 else None


def fingerprint(secret: str) -> str:
    """The same whatever the line ends, and wherever the text is moved to."""
    return sha256(" ".join(secret.split()).encode(errors="replace")).hexdigest()[:12]


def fingerprints_in(files: Mapping[str, bytes | None]) -> set[str]:
    found = (secrets_in_file(path, data) for path, data in files.items() if data)
    return {fingerprint(secret) for secrets in found for secret in secrets}
