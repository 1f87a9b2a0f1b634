"""Check a store's JSON files against the schemas that ship with the tool."""

import json
from functools import cache
from typing import Any

from jsonschema import Draft202012Validator

from memory_cli.store import cases, fields, layout, memory
from memory_cli.store.decoding import parse_object

_BY_FOLDER = {layout.MEMORIES: "memory", layout.TEST_CASES: "test-case", layout.REVIEWS: "review"}
_READERS = {"memory": memory.FIELDS, "test-case": cases.FIELDS}


@cache
def _validator(name: str) -> Draft202012Validator:
    schema = layout.bundled_folder("schemas") / f"{name}.schema.json"
    return Draft202012Validator(json.loads(schema.read_bytes()))


def schema_faults(name: str, document: Any) -> list[str]:
    """What `schemas/<name>.schema.json` has against `document`."""
    return sorted(
        f"'{'.'.join(map(str, error.absolute_path))}': {error.message}."
        if error.absolute_path
        else f"{error.message}."
        for error in _validator(name).iter_errors(document)
    )


def file_faults(path: str, data: bytes) -> list[str]:
    """The same for a memory, test case or review file, read as leniently as search reads it."""
    name = _BY_FOLDER.get(path.partition("/")[0])
    if name is None or not path.endswith(".json"):
        return []
    written = parse_object(data)
    values, _ = fields.read_fields(written, _READERS.get(name, {}))
    document = {key: value for key, value in (written | values).items() if value is not None}
    return schema_faults(name, document)
