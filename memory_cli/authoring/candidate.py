"""A candidate: a memory and its test in one object, as `add` and `update` take it."""

import json
import re
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from memory_cli.index.documents import analyzer_of
from memory_cli.results import Json, Refused, quote_each
from memory_cli.store import cases, fields, ids, memory
from memory_cli.store.change import secret_refusal
from memory_cli.store.decoding import Unreadable, check_plain
from memory_cli.store.dialect import Dialect
from memory_cli.store.entry import DEFAULT_PRIORITY, TIERS
from memory_cli.store.secrets import MASK, mask, secrets_in
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.randomness import looks_like_base64

REQUIRED = ("id", "priority", "content", "queries", "must_include")
_LINKS: tuple[str, ...] = ("supersedes", "distinct_from")
_HINTS = {
    "queries": "Give at least one query: what would a future reader ask to find this?",
    "must_include": "'must_include' holds phrases that the content must keep, and may be [].",
}
_TEMPORARY_DAYS = 7
_TIER_PRIORITIES = dict(zip(TIERS, (100, 100, 80, 60, 40), strict=False))
_READERS = {
    **memory.FIELDS,
    **{name: cases.FIELDS[name] for name in memory.TEST_FIELDS},
    "tier": fields.one_of(TIERS),
    **dict.fromkeys(_LINKS, fields.texts),
}


class CandidateFields(NamedTuple):
    """Given fields, sorted by where they go. None removes a field."""

    memory: Json
    test: Json
    # Ids by relation, from the shorthands `supersedes` and `distinct_from`.
    links: dict[str, list[str]]
    typos: list[str]


def invalid_candidate(message: str, missing: list[str] | None = None, **details: Any) -> Refused:
    contract = {"status": "invalid", "valid": False, "conflicts": [], "missing": missing or []}
    return Refused("invalid", message, **contract, **details)


def read_given(snapshot: Snapshot, given: Any, *, allow_secret: bool = False) -> CandidateFields:
    """Some fields of a candidate, each checked and in its proper form."""
    if not isinstance(given, dict):
        raise invalid_candidate("A candidate must be a JSON object, in { and }.", list(REQUIRED))
    try:
        check_plain(given)
    except Unreadable as fault:
        raise invalid_candidate(fault.message) from None
    # First of all, since any other refusal might quote the text.
    for name, value in () if allow_secret else given.items():
        for kind in secrets_in([name, value]).values():
            raise secret_refusal(kind + (f", in '{name}'" if name in _READERS else ""))
    values = _validate_fields(given, snapshot.config.dialect)
    merged = given | values
    if "tier" in values:
        merged = _with_tier(merged, merged.pop("tier"), snapshot.now)
    links = {name: merged.pop(name) for name in _LINKS if name in values}
    test = {name: merged.pop(name) for name in memory.TEST_FIELDS if name in merged}
    known = [*_READERS, "created_at", "updated_at"]
    return CandidateFields(merged, test, links, list(fields.likely_typos(given, known).values()))


def read_candidate(
    snapshot: Snapshot, given: Any, *, untested: bool = False, allow_secret: bool = False
) -> CandidateFields:
    """A whole candidate. It may lack queries if it is `untested`, has prompts or supersedes."""
    missing = _missing_fields(given, untested) if isinstance(given, dict) else []
    try:
        read = read_given(snapshot, given, allow_secret=allow_secret)
    except Refused as refusal:
        absent = [name for name in missing if name not in given]
        if absent and refusal.code == "invalid":
            message = f"{refusal.message} It also lacks {', '.join(absent)}."
            raise invalid_candidate(
                message, absent, fields=refusal.details.get("fields", [])
            ) from None
        raise
    if missing:
        lacks = f"The candidate lacks {', '.join(missing)}."
        hints = [_HINTS[name] for name in missing if name in _HINTS]
        raise invalid_candidate(" ".join([lacks, *hints, *read.typos]), missing)
    if fault := ids.id_fault(read.memory["id"]):
        raise invalid_candidate(
            f"'{read.memory['id']}' cannot be an id, which is also a file name: {fault}. "
            "Use letters, digits and dashes.",
            fields=["id"],
        )
    return read._replace(memory={k: v for k, v in read.memory.items() if v is not None})


def _validate_fields(given: Json, dialect: Dialect) -> Json:
    """The known fields in their proper form, or a refusal that names each wrong one."""
    values, faults = dialect.read_candidate_fields(given, _READERS, REQUIRED)
    for name in given.keys() & memory.REQUIRED:
        if given[name] is None:
            faults[name] = f"'{name}' must have a value, not null."
    if both := [text for text in values.get("prompts", ()) if text in values.get("silent_on", ())]:
        faults["silent_on"] = f"{quote_each(both)} cannot be in both prompts and silent_on."
    for name in given.keys() - _READERS.keys():
        try:
            json.dumps(given[name], allow_nan=False)
        except (TypeError, ValueError):
            faults[name] = f"'{name}' must be a value that JSON can hold, not {given[name]!r:.30}."
    if faults:
        raise invalid_candidate(" ".join(faults.values()), fields=list(faults))
    return values


def _missing_fields(given: Json, untested: bool) -> list[str]:
    values, faults = fields.read_fields(given, _READERS)
    present = {*faults, *(name for name, value in values.items() if value or name != "queries")}
    if values.get("tier") in _TIER_PRIORITIES:
        present.add("priority")
    if untested or values.get("supersedes") or values.get("prompts"):
        present.update(memory.TEST_FIELDS)
    return [name for name in REQUIRED if name not in present]


def with_defaults(snapshot: Snapshot, given: Json) -> Json:
    """`given` as a whole candidate, with a generated id and the default priority if it has none."""
    content = given.get("content")
    text = content if isinstance(content, str) else ""
    # A file's name is seen in many places, so it takes no word that may be a password.
    opening = mask(text[:2000]).replace(MASK, " ")[:500]
    opening = re.sub(r"\S{16,}", lambda run: "" if looks_like_base64(run[0]) else run[0], opening)
    words = [
        word.text.replace(".", "-").strip("-")
        for word in analyzer_of(snapshot.config).words(opening)
        if not word.is_stop and word.text.isascii() and word.text.replace(".", "").isalnum()
    ]
    defaults: Json = {"id": ids.generate_id(words, text.encode(errors="replace").decode())}
    if given.get("tier") in (None, "deprecated"):
        defaults["priority"] = DEFAULT_PRIORITY
    return {**defaults, **given, "must_include": given.get("must_include") or []}


def _with_tier(given: Json, tier: str, now: datetime) -> Json:
    if tier == "deprecated":
        return {"status": "retired", "retired_at": now.date().isoformat(), **given}
    if "priority" in given:
        raise invalid_candidate("Give a priority or a tier, not both.", fields=["priority", "tier"])
    expiry = (now + timedelta(days=_TEMPORARY_DAYS)).date().isoformat()
    implied = {
        "priority": _TIER_PRIORITIES[tier],
        "pinned": True if tier == "constitutional" else None,
        "expires_at": expiry if tier == "temporary" else None,
    }
    return implied | given
