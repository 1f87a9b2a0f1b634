"""Seeded shuffling and sampling that are the same on every machine and version of Python."""

from collections.abc import Sequence
from hashlib import sha256


def seeded_order(texts: Sequence[str], seed: str) -> list[int]:
    """The indexes of `texts`, in an order that only they and the seed decide."""

    def sort_key(place: int) -> bytes:
        return sha256(f"{seed}\0{texts[place]}".encode(errors="replace")).digest()

    return sorted(range(len(texts)), key=sort_key)


def sample(texts: Sequence[str], count: int | None, seed: int) -> list[str]:
    """At most `count` of them, in the order that they had."""
    return [texts[place] for place in sorted(seeded_order(texts, f"sample {seed}")[:count])]
