"""All that differs between a format 1 store and a store of the reference tool.

`Dialect` is format 1, and `ReferenceDialect` overrides what differs. Callers use the methods and
values, and do not ask which of the two they have.
"""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, ClassVar

from memory_cli.results import Json, Notice
from memory_cli.store import fields, layout

FORMAT = 1

# Messages by the name of the field at fault.
Faults = dict[str, str]
Readers = Mapping[str, fields.Reader]


class Dialect:
    # As memory.config.json has it.
    format: ClassVar[int | None] = FORMAT
    # In place of the defaults in `config.SETTINGS`.
    defaults: ClassVar[Mapping[str, Any]] = {}
    # The notice for a wrong value in a test case or the config.
    wrong_value_code = "schema"
    # Of a test case whose entry is gone. An error is run as a test, and fails.
    orphan_severity = "error"
    list_limit: ClassVar[int | None] = 100
    # Without these in the commit, a clone would open in another dialect.
    files_to_commit: ClassVar[tuple[str, ...]] = (layout.CONFIG,)
    # Two algorithms of higher layers, chosen in `Ranker.of` and in `find_conflicts`.
    substring_search = False
    phrase_conflicts = False

    def read_memory_fields(self, written: Json, readers: Readers) -> tuple[Json, Faults]:
        return fields.read_fields(written, readers)

    def memory_id_fault(self, memory_id: str) -> str | None:
        if "/" in memory_id:
            return f"The id '{memory_id}' has a slash, which only a page's id has."
        return None

    def fields_to_show(self, written: Json, readers: Readers) -> Json:
        return written | fields.read_fields(written, readers)[0]

    def read_candidate_fields(
        self, given: Json, readers: Readers, required: Collection[str]
    ) -> tuple[Json, Faults]:
        return fields.read_fields(given, readers)

    def has_schema(self, path: str) -> bool:
        """Whether the file must match the JSON schema of its folder."""
        return True

    def refuses(self, check: str) -> bool:
        """Whether a write that fails this check is refused, rather than warned of."""
        return True

    def edit_stamp(self, today: str) -> Json:
        """The fields that every edit of a memory sets."""
        return {}

    def checkpoints_overwrite(self, *, has_git: bool) -> bool:
        """Whether `add` saves a checkpoint before it overwrites a memory."""
        return True

    def test_priority(self, of_case: int, of_entry: int) -> int:
        return max(of_case, of_entry)

    def orphan_warnings(self, orphans: Iterable[Notice]) -> list[Notice]:
        """What a test run warns of. Here an orphan is among the failures instead."""
        return []


class ReferenceDialect(Dialect):
    """A store whose config has no `format`. It behaves as it did under the reference tool."""

    format = None
    defaults: ClassVar[Mapping[str, Any]] = {
        "priority_thresholds.blocking_failure": 80,
        "search.limit": None,
        "tests.max_rank": None,
    }
    wrong_value_code = "ignored_field"
    orphan_severity = "warning"
    list_limit = None
    files_to_commit = ()
    substring_search = True
    phrase_conflicts = True

    def read_memory_fields(self, written: Json, readers: Readers) -> tuple[Json, Faults]:
        """That tool knows fewer fields and checks none, so no value is a fault."""
        values, _ = fields.read_fields(written, readers)
        priority = written.get("priority")
        fallback = priority if isinstance(priority, int | float) and priority == priority else 0
        status = "retired" if written.get("status") == "retired" else "active"
        return {"content": "", "priority": fallback, **values, "status": status}, {}

    def memory_id_fault(self, memory_id: str) -> str | None:
        return None

    def fields_to_show(self, written: Json, readers: Readers) -> Json:
        return written

    def read_candidate_fields(
        self, given: Json, readers: Readers, required: Collection[str]
    ) -> tuple[Json, Faults]:
        """To that tool the optional fields are unknown ones, which may hold anything."""
        values, faults = fields.read_fields(given, readers)
        if isinstance(given.get("source"), dict | list):
            del values["source"]  # so it is written as given, and not as text
        return values, {name: fault for name, fault in faults.items() if name in required}

    def has_schema(self, path: str) -> bool:
        return path.startswith(layout.REVIEWS)

    def refuses(self, check: str) -> bool:
        return check == "conflict"

    def edit_stamp(self, today: str) -> Json:
        return {"updated_at": today}

    def checkpoints_overwrite(self, *, has_git: bool) -> bool:
        """That tool knows no git, and its `--force` must keep working without."""
        return has_git

    def test_priority(self, of_case: int, of_entry: int) -> int:
        return of_case

    def orphan_warnings(self, orphans: Iterable[Notice]) -> list[Notice]:
        return list(orphans)


FORMAT_1 = Dialect()
REFERENCE = ReferenceDialect()
