"""The test case file: how an entry must be found, and when it must be delivered."""

from dataclasses import dataclass, field
from typing import NamedTuple

from memory_cli.results import Notice, quote_each
from memory_cli.store import fields
from memory_cli.store.decoding import Unreadable, line_of, parse_object
from memory_cli.store.dialect import Dialect

FIELDS: dict[str, fields.Reader] = {
    "memory_id": fields.filled_text,
    "priority": fields.priority,
    "queries": fields.texts,
    "must_include": fields.texts,
    "max_rank": fields.whole_number(1),
    "must_not_return": fields.texts,
    "prompts": fields.texts,
    "silent_on": fields.texts,
}
# The fields whose every text is run, and what one such text is called.
PROBE_KINDS = {"queries": "query", "prompts": "prompt", "silent_on": "silent_on"}
_LABELS = {"query": "", "prompt": "prompt ", "silent_on": "silent on "}


class Probe(NamedTuple):
    """One thing that a test case asks: a query of search, or a prompt of the hook."""

    kind: str
    text: str

    @property
    def label(self) -> str:
        """For a line of output: a query in quotes, and anything else with its kind."""
        return _LABELS[self.kind] + quote_each([self.text.replace("\n", "\\n")])


@dataclass
class Case:
    memory_id: str
    path: str
    queries: list[str] = field(default_factory=list)
    priority: int = 0
    must_include: list[str] = field(default_factory=list)
    max_rank: int | None = None
    must_not_return: list[str] = field(default_factory=list)
    prompts: list[str] = field(default_factory=list)
    silent_on: list[str] = field(default_factory=list)

    @property
    def probes(self) -> list[Probe]:
        return [
            Probe(kind, text) for name, kind in PROBE_KINDS.items() for text in getattr(self, name)
        ]


def parse_case(path: str, data: bytes, dialect: Dialect) -> tuple[Case | None, list[Notice]]:
    try:
        written = parse_object(data)
    except Unreadable as fault:
        return None, [fault.notice(path)]
    values, faults = fields.read_fields(written, FIELDS)
    needed = ["memory_id"] if any(map(values.get, PROBE_KINDS)) else ["memory_id", "queries"]
    for name in needed:
        if not values.get(name):
            faults.setdefault(
                name, f"'{name}' is missing or empty, so this test case runs nothing."
            )
    code = dialect.wrong_value_code
    notices = [Notice(code, path, text, line_of(data, key)) for key, text in faults.items()]
    notices += [
        Notice("unknown_field", path, message, line_of(data, name))
        for name, message in fields.likely_typos(written, list(FIELDS)).items()
    ]
    if "priority" in faults and isinstance(written["priority"], int | float):
        # Such as 150 or 85.5, which the reference tool takes. They block as they did there.
        values["priority"] = int(min(100, max(0, written["priority"])))
    return (Case(path=path, **values) if "memory_id" in values else None), notices
