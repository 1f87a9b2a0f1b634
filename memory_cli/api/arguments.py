"""The types of `Store`'s arguments."""

import os
from collections.abc import Iterable, Mapping
from datetime import date
from typing import Any, Literal, TypedDict

Check = Literal["conflict", "unfindable", "regression", "secret"]
Kind = Literal[
    "semantic",
    "episodic",
    "procedural",
    "emotional",
    "prospective",
    "behavioral",
    "narrative",
    "shared",
]
Sort = Literal["priority", "id", "kind", "content", "occurred_at"]
Status = Literal["active", "retired"]
Tier = Literal["constitutional", "critical", "important", "normal", "temporary", "deprecated"]
StrPath = str | os.PathLike[str]
# One string stands for a list of one.
Texts = str | Iterable[str]


class MemoryFields(TypedDict, total=False):
    """A memory and its test, as in the files. In an update, None removes a field."""

    priority: int
    tier: Tier
    kind: Kind | None
    subject: str | None
    tags: Texts | None
    keywords: Texts | None
    aliases: Texts | None
    triggers: Texts | None
    commands: Texts | None
    pinned: bool | None
    applies_to: Texts | None
    source: str | None
    citations: str | Iterable[StrPath | Mapping[str, Any]] | None
    edges: Iterable[Mapping[str, str]] | None
    occurred_at: str | date | None
    session: str | None
    position: int | None
    expires_at: str | date | None
    needs_review: str | None
    must_include: Texts | None
    max_rank: int | None
    must_not_return: Texts | None
    prompts: Texts | None
    silent_on: Texts | None
    supersedes: Texts
    distinct_from: Texts
    overrides: Texts | None


class SearchFilters(TypedDict, total=False):
    type: Literal["memory", "concept"] | None
    kind: Kind | None
    tags: Texts | None
    min_priority: int | None
    since: str | date | None
    until: str | date | None
    path: StrPath | None


class ListFilters(SearchFilters, total=False):
    status: Status | None
    tier: Tier | None
    pinned: bool
    conclusions: bool
