"""memory.config.json: its settings, their defaults, and the dialect that it selects."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from typing import Any

from memory_cli.results import Json, Notice, Refused, UsageError, nearest
from memory_cli.store import fields, layout
from memory_cli.store.decoding import Unreadable, parse_object
from memory_cli.store.dialect import FORMAT, FORMAT_1, REFERENCE, Dialect
from memory_cli.text import globs
from memory_cli.text.languages import LANGUAGES, UNSTEMMED


def _languages(value: Any) -> list[str]:
    codes = [code for item in fields.texts(value) for code in item.replace(",", " ").split()]
    return [fields.one_of(sorted([*LANGUAGES, *UNSTEMMED]))(code) for code in codes]


def _pages_dir(value: Any) -> str:
    folder = posixpath.normpath(fields.filled_text(value).replace("\\", "/"))
    if re.match(r"/|[A-Za-z]:|.*\0", folder) or ".git" in folder.lower().split("/"):
        raise fields.WrongValue("a folder of the repository, given relative to the store")
    return folder


def _folders(value: Any) -> list[str]:
    folders = [folder.replace("\\", "/") for folder in fields.texts(value)]
    if any("\0" in folder for folder in folders):
        raise fields.WrongValue("a list of folders of the repository")
    return folders


def _probability(value: Any) -> float:
    if (number := fields.amount(value)) > 1:
        raise fields.WrongValue("a number from 0 to 1")
    return number


# key: (default, reader). A key that ends in `.*` is a table with names of the user's choice.
SETTINGS: dict[str, tuple[Any, fields.Reader]] = {
    "include": ([], _folders),
    "exclude": ([], fields.texts),
    "priority_thresholds.blocking_failure": (60, fields.amount),
    "priority_thresholds.warning_failure": (40, fields.amount),
    "performance_budget_ms.p95_search": (200, fields.amount),
    "performance_budget_ms.full_test_suite": (5000, fields.amount),
    "search.limit": (10, fields.whole_number(1)),
    "search.languages": (["en"], _languages),
    "search.semantic": (False, fields.flag),
    "search.model": (None, fields.filled_text),
    "search.weights.*": (None, fields.amount),
    "tests.max_rank": (5, fields.whole_number(1)),
    "pages.dir": ("concepts", _pages_dir),
    "pages.exclude": ([], fields.texts),
    "pages.max_chars": (5000, fields.whole_number(1)),
    "validate.severity.*": (None, fields.one_of(("error", "warning", "off"))),
    "validate.allowed_secrets": ([], fields.texts),
    "rules.budget_tokens": (2000, fields.whole_number(0)),
    "profile.max_chars": (2000, fields.whole_number(0)),
    "context.budget_tokens": (2000, fields.whole_number(0)),
    "context.prompt_budget_tokens": (600, fields.whole_number(0)),
    "context.threshold": (0.3, _probability),
    "context.pages": (True, fields.flag),
    "verify.daily_budget": (20, fields.whole_number(0)),
    "audit.ignore": ([], fields.texts),
    "git.auto_commit": (False, fields.flag),
}
_SECTIONS = {key.rsplit(".", depth)[0] for key in SETTINGS if "." in key for depth in (1, 2)}


class Config:
    """Settings by dotted key: `config["search.limit"]`. A wrong value gives way to its default."""

    def __init__(self, dialect: Dialect, values: Json, notices: list[Notice]) -> None:
        self.dialect = dialect
        self.values = values
        self.notices = notices

    def __getitem__(self, key: str) -> Any:
        return self.values.get(key, self.dialect.defaults.get(key, SETTINGS[key][0]))

    @property
    def is_reference(self) -> bool:
        """For `init --upgrade` and `doctor`. What a store does is for its dialect to say."""
        return self.dialect is REFERENCE

    def require_readable(self, name: str) -> None:
        """For a writer: the defaults could put its files in the wrong place."""
        for notice in self.notices:
            if notice.code in ("parse_failure", "conflict_markers"):
                raise Unreadable(notice.message, notice.line, notice.code).refusal(name)

    def table(self, key: str) -> Json:
        """The names and values under a key such as `search.weights`."""
        start = f"{key}."
        return {k.removeprefix(start): v for k, v in self.values.items() if k.startswith(start)}

    def with_overrides(self, settings: Mapping[str, Any]) -> "Config":
        """With other values for one run, as `--set` gives them."""
        values, faults, unknown = _read_settings(dict(settings))
        for message in (*faults.values(), *unknown.values()):
            raise UsageError(message)
        return Config(self.dialect, {**self.values, **values}, self.notices)

    def page_path(self, slug: str) -> str:
        return layout.join_path(self["pages.dir"], f"{slug}.md")

    def page_slug(self, path: str) -> str | None:
        """The slug of the page at `path`, or None if a file there would be no page."""
        start = layout.join_path(self["pages.dir"], "")
        name = path.removeprefix(start)
        if not path.startswith(start) or not name.endswith(".md"):
            return None
        if path.startswith(f"{layout.PROFILE}/") or any(map(is_passed_over, name.split("/"))):
            return None
        if globs.matches(self["pages.exclude"], name):
            return None
        return name.removesuffix(".md")


def is_passed_over(name: str) -> bool:
    """Whether a file or folder of this name is left out of a store."""
    return name[:1] == "." or name == "node_modules"


def parse_config(data: bytes | None) -> Config:
    try:
        written = {} if data is None else parse_object(data)
    except Unreadable as fault:
        return Config(FORMAT_1, {}, [fault.notice(layout.CONFIG)])
    version, faults = fields.read_fields(written, {"format": fields.whole_number(1)})
    if version.get("format", FORMAT) > FORMAT:
        raise Refused(
            "unsupported_format",
            f"{layout.CONFIG} has format {version['format']}, and this version of memory-cli "
            f"reads up to format {FORMAT}. Upgrade memory-cli.",
        )
    dialect = FORMAT_1 if "format" in written else REFERENCE
    values, wrong, unknown = _read_settings({k: v for k, v in written.items() if k != "format"})
    code = dialect.wrong_value_code
    notices = [Notice(code, layout.CONFIG, text) for text in (faults | wrong).values()]
    notices += [Notice("unknown_field", layout.CONFIG, text) for text in unknown.values()]
    return Config(dialect, values, notices)


def with_setting(written: Json, key: str, value: Any) -> Json:
    """A config file's content, with `value` under a key such as `search.semantic`."""
    section, _, name = key.partition(".")
    old = written.get(section)
    return {**written, section: {**(old if isinstance(old, dict) else {}), name: value}}


def _flatten(data: Json, prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in data.items():
        if isinstance(value, dict) and prefix + name in _SECTIONS:
            yield from _flatten(value, f"{prefix}{name}.")
        elif name != "$schema":
            yield prefix + name, value


def _section(_: Any) -> None:
    raise fields.WrongValue("an object")


def _read_settings(data: Json) -> tuple[Json, dict[str, str], dict[str, str]]:
    """The values that could be read, and messages for the wrong ones and the unknown ones."""
    given = dict(_flatten(data))
    readers: dict[str, fields.Reader] = dict.fromkeys(_SECTIONS, _section)
    unknown = {}
    for key in given:
        if setting := SETTINGS.get(key) or SETTINGS.get(f"{key.rpartition('.')[0]}.*"):
            readers[key] = setting[1]
        elif key not in readers:
            meant = nearest(key, [*SETTINGS, *_SECTIONS, "format"])
            unknown[key] = f"'{key}' is not a setting." + (
                f" Did you mean '{meant}'?" * bool(meant)
            )
    return *fields.read_fields(given, readers), unknown
