"""Anchor an entry's citations to the code as it is now."""

from collections.abc import Sequence
from typing import NamedTuple

from memory_cli.citations.checker import checker_of
from memory_cli.citations.notation import label, names_a_file
from memory_cli.citations.passages import reanchor
from memory_cli.citations.remedies import stale_notice
from memory_cli.citations.staleness import citation_state, staleness_of
from memory_cli.results import Refused
from memory_cli.store.entry import Citation, Entry
from memory_cli.store.snapshot import Snapshot


class Renewal(NamedTuple):
    # In the old order. One that is lost is still here, as it was.
    citations: list[Citation | str]
    # Those whose text is gone, each with the reason.
    lost: list[tuple[Citation | str, str]]

    @property
    def kept(self) -> list[Citation | str]:
        gone = [citation for citation, _ in self.lost]
        return [citation for citation in self.citations if citation not in gone]

    @property
    def losses(self) -> str:
        return "; ".join(reason for _, reason in self.lost)


def renew(snapshot: Snapshot, citations: Sequence[Citation | str], *, stale: bool) -> Renewal:
    """Anchor the citations written by hand and, with `stale`, those that changed or moved."""
    renewal = Renewal([], [])
    checker = checker_of(snapshot)
    for citation in citations:
        found = citation_state(snapshot, citation)
        by_hand = found.state == "unanchored" and (
            names_a_file(citation) or checker.code.exists(found.path)
        )
        try:
            wanted = by_hand or (stale and (found.is_stale or found.state == "moved"))
            renewal.citations.append(reanchor(snapshot, citation) if wanted else citation)
        except Refused as refusal:
            cause = refusal.reason
            named = cause if cause.startswith(found.path) else f"{label(citation)}: {cause}"
            renewal.citations.append(citation)
            renewal.lost.append((citation, named))
    return renewal


def renew_for(snapshot: Snapshot, reworded: Entry) -> Renewal:
    """New wording is about today's code, unless it still quotes what that no longer has."""
    if staleness_of(snapshot, reworded).contradicted:
        return Renewal(reworded.citations, [])
    return renew(snapshot, reworded.citations, stale=True)


def require_uncontradicted(snapshot: Snapshot, entry: Entry) -> None:
    staleness = staleness_of(snapshot, entry)
    if staleness.contradicted:
        message = f"{entry.id} is contradicted: {stale_notice(entry, staleness)}"
        raise Refused("contradicted", message, id=entry.id)
