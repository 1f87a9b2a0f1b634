"""Keep pages from burying short facts.

BM25 rewards repetition, and a page repeats its words where a fact has no room to. A page also has
a chance to match in each of its sections, and a fact has one.
"""

from itertools import compress, count

from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes import Fused, Scores, best
from memory_cli.search.lanes.lexical import LexicalLane, content_words
from memory_cli.text.analysis import Word, split_compounds

# In words that are not stop words: two or three sentences.
_LONGEST_FACT = 40
# Behind the leading pages, the leading facts count `_GAIN` times. Together they are the first five.
_LEADING_PAGES, _LEADING_FACTS, _GAIN = 2, 3, 4
# Facts that are moved to one place keep this share of their own scores, and so their order.
_OWN_SHARE = 0.001
# The same above a page, with room for a lower priority.
_MARGIN = 0.1


class ShortFacts:
    def __init__(self, corpus: Corpus, lexical: LexicalLane) -> None:
        self._corpus, self._lexical = corpus, lexical
        self._paths, self._lengths, self._sessions, self._sections = map(
            corpus.index.by_number, ("path", "length", "session", "section")
        )
        self._pages = {*corpus.index.with_facet("page"), *compress(count(), self._sections)}

    def lifts(self, words: list[Word], fused: Fused) -> Scores:
        """What to add to the scores of short facts."""
        total = fused.total
        pages = sorted(total.keys() & self._pages, key=total.__getitem__, reverse=True)
        if not pages:
            return {}
        raised = self._behind_leading_pages(fused, pages)
        complete = list(
            filter(self._is_fact, total.keys() & self._lexical.documents_with_all(words))
        )
        if complete:
            # Facts that have every word go above all pages but those named for the words.
            floor = next((total[n] for n in pages if not self._is_named_for(n, words)), 0.0)
            raised |= {n: max(floor + _MARGIN * total[n], raised.get(n, 0.0)) for n in complete}
        return {n: score - total[n] for n, score in raised.items() if score > total[n]}

    def _behind_leading_pages(self, fused: Fused, pages: list[int]) -> Scores:
        """One more page adds less to a list of pages than the best fact does."""
        by_page: dict[str, float] = {}
        for number in pages:
            by_page.setdefault(self._paths[number], fused.total[number])
            if len(by_page) > _LEADING_PAGES:
                ceiling = list(by_page.values())[_LEADING_PAGES - 1]
                return {
                    fact: min(score * _GAIN, ceiling - _OWN_SHARE * (ceiling - score))
                    for fact, score in self._leading_facts(fused).items()
                }
        return {}

    def _leading_facts(self, fused: Fused) -> Scores:
        hits = fused.leaders(_LEADING_FACTS)
        while True:
            facts = {number: score for number, score in hits.items() if self._is_fact(number)}
            if len(facts) >= _LEADING_FACTS or len(hits) == len(fused.total):
                return best(facts, _LEADING_FACTS, self._paths)
            hits = fused.leaders(4 * len(hits))

    def _is_fact(self, number: int) -> bool:
        is_short = number not in self._pages and self._lengths[number] <= _LONGEST_FACT
        return is_short and not self._sessions[number]

    def _is_named_for(self, number: int, words: list[Word]) -> bool:
        """Whether the page's names and the section's heading have every word."""
        page = self._corpus.entry_at(number)
        heading = page.sections[self._sections[number]]["heading"] if page.sections else ""
        named = self._corpus.analyzer.words(" ".join([page.title, *page.aliases, heading]))
        terms = {term for word in (*named, *split_compounds(named)) for term in word.terms}
        return all(terms.intersection(word.terms) for word in content_words(words))
