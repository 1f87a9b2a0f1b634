"""The test cases of a snapshot, in an index of their own that search never opens."""

from __future__ import annotations

import heapq
import marshal
import math
from collections import defaultdict
from collections.abc import Iterable
from itertools import compress

from memory_cli.index.documents import add_terms, analyzer_of
from memory_cli.index.refresh import Area, index_of
from memory_cli.index.segment import FACET, Document
from memory_cli.results import Notice
from memory_cli.store import layout
from memory_cli.store.cases import Case, Probe, parse_case
from memory_cli.store.config import Config
from memory_cli.store.decoding import Unreadable
from memory_cli.store.entry import Entry
from memory_cli.store.snapshot import Snapshot, is_listed


def _case_documents(config: Config, path: str, data: bytes | Unreadable) -> list[Document]:
    """One for the file, then one for each probe."""
    if isinstance(data, Unreadable):
        case, notices = None, [data.notice(path)]
    else:
        case, notices = parse_case(path, data, config.dialect)
    facets = ["notices"] if notices else []
    if case:
        facets += [f"for:{case.memory_id}", *(f"not:{other}" for other in case.must_not_return)]
    record = marshal.dumps((vars(case) if case else None, [vars(notice) for notice in notices]))
    columns = {
        "target": case and case.memory_id,
        "finds": case and bool(case.queries + case.prompts),
    }
    documents = [Document({FACET + facet: 1 for facet in facets}, columns, record)]
    for place, probe in enumerate(case.probes if case else (), 1):
        terms: dict[str, int] = {}
        length = add_terms(analyzer_of(config), terms, [probe.text], 1)
        if length:
            terms = {term: 1 for term in terms if not term.startswith("~")}
        documents.append(Document(terms, {"place": place, "length": len(terms)}))
    return documents


CASES = Area(
    "cases",
    Snapshot.case_files,
    lambda _, path: is_listed(path, layout.TEST_CASES, ".json"),
    _case_documents,
)


class Cases:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.index = index_of(snapshot, CASES)

    @staticmethod
    def of(snapshot: Snapshot) -> Cases:
        return snapshot.memoize(Cases)

    def all(self) -> list[Case]:
        targets = self.index.column("target")
        return self._cases(number for number, target in enumerate(targets) if target)

    def for_entry(self, entry_id: str) -> list[Case]:
        return self._cases(self.index.with_facet(f"for:{entry_id}"))

    def that_forbid(self, entry_id: str) -> list[Case]:
        """Those that have this id in `must_not_return`."""
        return self._cases(self.index.with_facet(f"not:{entry_id}"))

    def named_ids(self) -> set[str]:
        return set(filter(None, self.index.column("target")))

    def tested_ids(self) -> set[str]:
        """Those that a query or a prompt must find. To be silent proves nothing."""
        return set(compress(self.index.column("target"), self.index.column("finds")))

    def notices(self) -> list[Notice]:
        records = (marshal.loads(self.index.record(n)) for n in self.index.with_facet("notices"))
        found = [Notice(**notice) for _, notices in records for notice in notices]
        return sorted(found, key=lambda notice: (notice.path, notice.line or 0))

    def unreadable_for(self, entry_id: str) -> list[Notice]:
        """What is wrong with the file named for this entry, if it holds no test case."""
        path = layout.test_case_path(entry_id)
        paths, targets = map(self.index.by_number, ("path", "target"))
        is_lost = any(paths[n] == path and not targets[n] for n in self.index.with_facet("notices"))
        return [notice for notice in self.notices() if notice.path == path] if is_lost else []

    def probes_near(self, entries: Iterable[Entry], limit: int) -> list[tuple[Case, Probe]]:
        """The probes that these entries answer best: those with most of their words in them."""
        terms: dict[str, int] = {}
        for entry in entries:
            texts = [entry.id, entry.content, entry.subject, entry.title, *entry.tags]
            texts += [*entry.keywords, *entry.aliases, *entry.triggers]
            add_terms(analyzer_of(self.snapshot.config), terms, texts, 1)
        lengths, places, paths = map(self.index.by_number, ("length", "place", "path"))
        shares: defaultdict[int, float] = defaultdict(float)
        for term in terms:
            numbers, _ = self.index.postings(term)
            idf = math.log(2 + 1000 / (len(numbers) + 1))
            for number in numbers:
                shares[number] += idf / lengths[number]
        least = min(heapq.nlargest(limit, shares.values()), default=0)
        leading = [number for number, share in shares.items() if share >= least]
        best = heapq.nlargest(limit, leading, key=lambda n: (shares[n], paths[n], places[n]))
        near = [(self._case(number - places[number]), places[number]) for number in best]
        return [(case, case.probes[place - 1]) for case, place in near]

    def _case(self, number: int) -> Case:
        return Case(**marshal.loads(self.index.record(number))[0])

    def _cases(self, numbers: Iterable[int]) -> list[Case]:
        return sorted(map(self._case, numbers), key=lambda case: case.path)
