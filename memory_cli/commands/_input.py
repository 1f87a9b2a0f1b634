"""A file that the user names, where `-` is standard input."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from memory_cli.results import Refused
from memory_cli.store import decoding, limits


def name_of(file: str) -> str:
    return "standard input" if file == "-" else file


def read_bytes(file: str) -> bytes:
    try:
        if file == "-":
            data = sys.stdin.buffer.read(limits.INPUT_BYTES + 1) if sys.stdin else b""
        else:
            with open(file, "rb") as opened:
                data = opened.read(limits.INPUT_BYTES + 1)
        decoding.check_size(data, limits.INPUT_BYTES)
    except OSError as error:
        raise Refused("unreadable_file", f"Cannot read {file}: {error.strerror}.") from None
    except decoding.Unreadable as fault:
        raise fault.refusal(name_of(file)) from None
    return data


def read_json(file: str) -> Any:
    """The JSON in that file. JSON Lines come back as a list."""
    try:
        documents = decoding.parse_documents(decoding.decode(read_bytes(file)))
    except decoding.Unreadable as fault:
        raise fault.refusal(name_of(file), status="invalid", missing=[]) from None
    return documents[0] if len(documents) == 1 else documents


@contextmanager
def prefix_errors(file: str | None) -> Iterator[None]:
    """Put the input file's name in front of what is said to be wrong with it."""
    try:
        yield
    except Refused as refusal:
        if file and refusal.code == "invalid":
            refusal.message = f"{name_of(file)}: {refusal.message}"
        raise
