"""Links and edges that lead nowhere, to several pages, or to a heading that is not there."""

import posixpath
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property

from memory_cli.index.graph import Graph
from memory_cli.results import Notice, cut, nearest
from memory_cli.store.decoding import line_of
from memory_cli.store.entry import Entry, Link
from memory_cli.store.pages.anchors import Anchors
from memory_cli.store.pages.resolve import name_key, slug_of
from memory_cli.store.snapshot import Snapshot

_COMPARED = 20
_CANDIDATES_SHOWN = 5


def link_faults(snapshot: Snapshot, entries: Iterable[Entry]) -> Iterator[Notice]:
    """`dangling_link`, `ambiguous_link` and `missing_heading` for what these entries point to.

    Only a message's closing "Did you mean" depends on other files, so two states can be compared.
    """
    checker = snapshot.memoize(_LinkChecker)
    for entry in entries:
        yield from checker.edge_faults(entry)
        for link in entry.links:
            if fault := checker.link_fault(entry, link):
                yield Notice(fault[0], entry.path, fault[1], link["line"])


class _LinkChecker:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.graph = Graph.of(snapshot)
        self.resolver = self.graph.resolver
        self._anchors: dict[str, Anchors] = {}
        self._nearest_names: dict[str, str | None] = {}

    def edge_faults(self, memory: Entry) -> Iterator[Notice]:
        for edge in memory.edges:
            if not self.resolver.by_id(edge["to"]):
                meant = self._nearest(edge["to"])
                advice = f" Did you mean '{meant.id}'?" if meant else ""
                line = line_of(self.snapshot.read(memory.path), edge["to"])
                message = f"The edge to '{edge['to']}' names no memory or page.{advice}"
                yield Notice("dangling_link", memory.path, message, line)

    def link_fault(self, page: Entry, link: Link) -> tuple[str, str] | None:
        target = self.resolver.resolve(page, link)
        if target.state == "dangling":
            meant = self._nearest(link["target"])
            message = f"{_link_label(link)} leads to no page, memory or file."
            if meant and meant.id != page.id:
                message += f" Did you mean '{self._link_target_for(page, link, meant)}'?"
            return "dangling_link", message
        if target.state == "ambiguous":
            slugs = [slug_of(entry.id) for entry in target.candidates]
            shown, more = cut(slugs, _CANDIDATES_SHOWN)
            listed = " or ".join([*shown, f"{more} more"] if more else shown)
            return (
                "ambiguous_link",
                f"{_link_label(link)} fits several pages. Did you mean {listed}?",
            )
        if target.entry and target.entry.is_page and "anchor" in link:
            return self._heading_fault(target.entry, link["anchor"])
        return None

    def _heading_fault(self, page: Entry, anchor: str) -> tuple[str, str] | None:
        if page.path not in self._anchors:
            self._anchors[page.path] = Anchors(page)
        if self._anchors[page.path].has(anchor):
            return None
        meant = nearest(anchor, self._anchors[page.path].headings, cutoff=0.6)
        advice = f" Did you mean '{meant}'?" if meant else ""
        return "missing_heading", f"{slug_of(page.id)} has no heading '{anchor}'.{advice}"

    def _link_target_for(self, page: Entry, link: Link, meant: Entry) -> str:
        if link["style"] == "wiki":
            return slug_of(meant.id)
        folder = posixpath.dirname(self.resolver.place(page))
        return posixpath.relpath(f"/{self.resolver.place(meant)}", f"/{folder}")

    def _nearest(self, target: str) -> Entry | None:
        key = name_key(target)
        if key not in self._nearest_names:
            # Comparing with every name is too slow for a vault of many unwritten pages.
            shared = Counter(
                n for piece in _trigrams(key) for n in self._names_by_trigram.get(piece, ())
            )
            likely = [name for name, _ in shared.most_common(_COMPARED)]
            self._nearest_names[key] = nearest(key, likely)
        name = self._nearest_names[key]
        alike = {entry.id: entry for entry in self.resolver.named(name)} if name else {}
        return alike.get(nearest(target, alike, cutoff=0) or "")

    @cached_property
    def _names_by_trigram(self) -> dict[str, list[str]]:
        by_trigram: dict[str, list[str]] = {}
        for name in sorted(set(map(name_key, self.graph.corpus.ids()))):
            for piece in _trigrams(name):
                by_trigram.setdefault(piece, []).append(name)
        return by_trigram


def _trigrams(name: str) -> list[str]:
    padded = f"  {name} "
    return sorted({padded[start : start + 3] for start in range(len(padded) - 2)})


def _link_label(link: Link) -> str:
    is_wikilink = link["style"] == "wiki" and "relation" not in link
    return f"[[{link['target']}]]" if is_wikilink else f"The link to '{link['target']}'"
