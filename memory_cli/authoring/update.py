"""Change some fields of a memory or of its test."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from memory_cli.advice import Advice, Argument, with_advice
from memory_cli.authoring import corrections, editing
from memory_cli.authoring.candidate import invalid_candidate, read_given
from memory_cli.authoring.editing import EditResult
from memory_cli.authoring.other_layers import with_overrides
from memory_cli.authoring.proof import prove
from memory_cli.authoring.references import note_references
from memory_cli.browse.selection import select
from memory_cli.citations.remedies import stale_notice
from memory_cli.citations.staleness import stale_reason, staleness_of
from memory_cli.citations.states import STALE_FLAG
from memory_cli.index.cases import Cases
from memory_cli.index.corpus import Corpus
from memory_cli.results import Json, quote_each
from memory_cli.store.cases import PROBE_KINDS
from memory_cli.store.change import Change, WriteOptions, open_change
from memory_cli.store.entry import Entry
from memory_cli.store.workspace import Workspace


def update(
    workspace: Workspace,
    entry_id: str | None,
    given: Any,
    write: WriteOptions,
    *,
    match: str | None = None,
    more_queries: Sequence[str] = (),
) -> EditResult:
    """Each given field replaces the old one whole, and None removes it."""
    with open_change(workspace, write) as change:
        entry = select(change.before, entry_id, match)
        result = update_in(change, entry, given, more_queries)
        if "content" in result.previous:
            corrections.withdraw_corrections(change, entry)
        _warn_of_state(change, entry, result.previous)
        return replace(result, **vars(change.apply(f"Update {entry.id}")))


def update_in(
    change: Change, entry: Entry, given: Any, more_queries: Sequence[str] = ()
) -> EditResult:
    """Put the update into `change`, with all the checks."""
    before = change.after
    read = partial(read_given, before, allow_secret="secret" in change.options.allow)
    fields, test, links, typos = read(with_overrides(before, given, entry))
    if "content" in fields and not fields["content"].strip(". …"):
        raise invalid_candidate("The content is only a placeholder. Give the new text.")
    if more_queries:
        asked = test.get("queries") or editing.queries_of(change, entry.id)
        more = read({"queries": list(more_queries)}).test["queries"]
        test["queries"] = list(dict.fromkeys([*asked, *more]))
    if fields.pop("id", entry.id) != entry.id:
        change.warn("id_kept", entry.path, "The id stays as it is. `memory-cli mv` renames.")
    # Leaving the temporary tier drops its expiry. A date set for its own sake stays.
    if entry.tier != "temporary" and "expires_at" not in given and not fields.get("expires_at"):
        fields.pop("expires_at", None)
    if "content" in fields and "references" not in fields and not entry.is_page:
        fields |= note_references(change, vars(entry) | fields)
    _check_test_fields(change, entry, test)
    if (
        _is_reworded(entry, fields)
        and "must_include" not in test
        and (phrases := corrections.phrases_for(before, entry, fields["content"]))
    ):
        test["must_include"] = phrases
    previous = editing.patch_memory(change, entry, _anchor_new_citations(change, entry, fields))
    if not entry.is_page:
        # Test fields that were left in the memory's file have just been given their proper place.
        editing.patch_json(change, entry.path, dict.fromkeys(test))
        change.check(entry.path, change.edits.get(entry.path))
    updated = Corpus.of(change.after).require(entry.id)
    priority = {"priority": fields["priority"]} if "priority" in fields else {}
    previous = editing.patch_test(change, updated, test | priority) | previous
    previous = editing.link_in(change, updated, links) | previous
    _warn_of_dropped_queries(change, entry, previous)
    for typo in typos:
        change.warn("unknown_field", entry.path, typo)
    if "edges" in fields:
        editing.warn_of_dangling_edges(change, entry.id)
    change.warnings += Corpus.of(before).twin_warnings([entry])
    findings = prove(change, before, entry.id)
    change.write_all({entry.path: change.after.read(entry.path)})  # for --commit, if uncommitted
    return EditResult(
        "updated",
        entry.id,
        editing.absolute_path(change, entry.path),
        previous=previous,
        superseded=links.get("supersedes", []),
        related=findings.related,
    )


def _warn_of_state(change: Change, old: Entry, previous: Json) -> None:
    """Warn if the updated memory is hidden from search or is still stale."""
    entry = Corpus.of(change.after).require(old.id)
    if "status" not in previous:
        editing.warn_if_hidden(change, entry)
    if "content" in previous and (stale := staleness_of(change.before, entry)).causes:
        message = f"It is still stale: {stale_notice(entry, stale)}"
        change.warn("stale_citation", entry.path, message)


def _is_reworded(entry: Entry, fields: Json) -> bool:
    return not entry.is_page and fields.get("content", entry.content) != entry.content


def _anchor_new_citations(change: Change, entry: Entry, fields: Json) -> Json:
    """New citations are anchored, as are stale ones under new content. That lifts their flag."""
    held = [c for c in entry.citations if isinstance(c, dict) and "digest" in c]
    fields = editing.anchor_citations(change, fields, held)
    edited = replace(entry, citations=fields.get("citations", entry.citations) or [])
    edited.references = fields.get("references", entry.references) or []
    if _is_reworded(entry, fields) and stale_reason(change.before, edited):
        from memory_cli.citations.renewal import renew_for

        reworded = replace(edited, content=fields["content"])
        edited.citations = renew_for(change.before, reworded).citations
        fields = {**fields, "citations": edited.citations}
    is_flagged = (entry.needs_review or "").startswith(STALE_FLAG)
    if (
        fields.keys() & {"citations", "references"}
        and is_flagged
        and not stale_reason(change.before, edited)
    ):
        return {"needs_review": None, **fields}
    return fields


def _check_test_fields(change: Change, entry: Entry, test: Json) -> None:
    if "queries" in test and not test["queries"]:
        raise invalid_candidate("'queries' must have at least one query.", ["queries"])
    if (
        any(test.values())
        and not any(map(test.get, PROBE_KINDS))
        and not Cases.of(change.after).for_entry(entry.id)
    ):
        editing.require_readable_test(change, entry.id)
        raise invalid_candidate(f"{entry.id} has no test case yet. Give a query too.", ["queries"])


def _warn_of_dropped_queries(change: Change, entry: Entry, previous: Json) -> None:
    kept = editing.probes_of(change, entry.id)
    for name in PROBE_KINDS:
        old = previous[name] if isinstance(previous.get(name), list) else []
        if dropped := [text for text in old if text not in kept.get(name, ())]:
            advice = Advice("{} keeps the old queries.", Argument("add_queries"))
            if name != "queries":
                advice = Advice("{} replaces the whole list.", Argument(name))
            message = with_advice(f"Its test no longer asks {quote_each(dropped)}.", [advice])
            change.warn("queries_dropped", entry.path, message)
