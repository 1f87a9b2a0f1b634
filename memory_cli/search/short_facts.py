"""Keep pages from burying short facts.

BM25 rewards repetition, and a page repeats its words where a fact has no room to. A page also has
a chance to match in each of its sections, and a fact has one.
"""

import heapq

from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes import Scores, best
from memory_cli.search.lanes.lexical import LexicalLane, content_words
from memory_cli.store.snapshot import Snapshot
from memory_cli.text.analysis import Word, split_compounds

# In words that are not stop words: two or three sentences.
_LONGEST_FACT = 40
# Behind the leading pages, the leading facts count `_GAIN` times. Together they are the first five.
_LEADING_PAGES, _LEADING_FACTS, _GAIN = 2, 3, 4
# Facts that are moved to one place keep this share of their own scores, and so their order.
_OWN_SHARE = 0.001
# The same above a page, with room for a lower priority.
_MARGIN = 0.1


class _DocumentKinds:
    """Each document is looked at once: a test suite's queries hit the same ones again and again."""

    def __init__(self, _: Snapshot) -> None:
        self._seen: set[int] = set()
        self._pages: set[int] = set()
        self._not_facts: set[int] = set()

    def split(self, corpus: Corpus, total: Scores) -> tuple[Scores, Scores]:
        """The scores of pages, and those of short facts."""
        paths, lengths, sessions = map(corpus.index.by_number, ("path", "length", "session"))
        unseen = set(total).difference(self._seen)
        for number in unseen:
            if is_page := not paths[number].endswith(".json"):
                self._pages.add(number)
            if is_page or lengths[number] > _LONGEST_FACT or sessions[number]:
                self._not_facts.add(number)
        self._seen |= unseen
        facts = dict(total)
        for number in total.keys() & self._not_facts:
            del facts[number]
        return {number: total[number] for number in total.keys() & self._pages}, facts


def lifts_above_pages(
    corpus: Corpus, lexical: LexicalLane, words: list[Word], total: Scores
) -> Scores:
    """What to add to the scores of short facts."""
    if not corpus.index.with_facet("page"):
        return {}
    pages, facts = corpus.snapshot.memoize(_DocumentKinds).split(corpus, total)
    if not (pages and facts):
        return {}
    raised = _behind_leading_pages(corpus, facts, pages)
    if complete := {
        number: facts[number] for number in lexical.documents_with_all(words) & facts.keys()
    }:
        for number, score in _above_mere_mentions(corpus, complete, pages, words).items():
            raised[number] = max(score, raised.get(number, 0.0))
    return {n: score - total[n] for n, score in raised.items() if score > total[n]}


def _behind_leading_pages(corpus: Corpus, facts: Scores, pages: Scores) -> Scores:
    """One more page adds less to a list of pages than the best fact does."""
    paths = corpus.index.by_number("path")
    by_page = {paths[number]: pages[number] for number in sorted(pages, key=pages.__getitem__)}
    if len(by_page) <= _LEADING_PAGES:
        return {}
    ceiling = heapq.nlargest(_LEADING_PAGES, by_page.values())[-1]
    return {
        number: min(score * _GAIN, ceiling - _OWN_SHARE * (ceiling - score))
        for number, score in best(facts, _LEADING_FACTS, paths).items()
    }


def _above_mere_mentions(corpus: Corpus, facts: Scores, pages: Scores, words: list[Word]) -> Scores:
    """Facts that have every word go above all pages but those named for the words."""
    in_order = sorted(pages, key=pages.__getitem__, reverse=True)
    floor = next((pages[n] for n in in_order if not _is_named_for(corpus, n, words)), 0.0)
    return {number: floor + _MARGIN * score for number, score in facts.items()}


def _is_named_for(corpus: Corpus, number: int, words: list[Word]) -> bool:
    """Whether the page's names and the section's heading have every word."""
    page = corpus.entry_at(number)
    section = corpus.index.by_number("section")[number]
    heading = page.sections[section]["heading"] if page.sections else ""
    named = corpus.analyzer.words(" ".join([page.title, *page.aliases, heading]))
    terms = {term for word in (*named, *split_compounds(named)) for term in word.terms}
    return all(terms.intersection(word.terms) for word in content_words(words))
