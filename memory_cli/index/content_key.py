"""The key under which the index refers to a text's embedding."""

KEY_BYTES = 12


def content_key(text: str) -> bytes:
    from hashlib import blake2b

    return blake2b(text.encode(errors="replace"), digest_size=KEY_BYTES).digest()
