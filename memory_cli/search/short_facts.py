"""A short fact with every word of a query goes above the long pages that merely contain them.

BM25 rewards repetition, and a page repeats its words where a fact has no room to.
"""

from memory_cli.index.corpus import Corpus
from memory_cli.search.lanes import Scores
from memory_cli.search.lanes.lexical import LexicalLane, content_words
from memory_cli.text.analysis import Word, split_compounds

# In words that are not stop words: two or three sentences.
_LONGEST_FACT = 40
# Lifted facts keep this share of their own scores, and so their order.
_OWN_SHARE = 0.1


def lifts_above_pages(
    corpus: Corpus, lexical: LexicalLane, words: list[Word], total: Scores
) -> Scores:
    """What to add to the score of each such fact."""
    if not corpus.index.having("page"):
        return {}
    paths, lengths, sessions = map(corpus.index.column, ("path", "length", "session"))
    facts = [
        number
        for number in lexical.having_all(words) & total.keys()
        if paths[number].endswith(".json")
        and lengths[number] <= _LONGEST_FACT
        and not sessions[number]
    ]
    if not facts:
        return {}
    weakest = min(map(total.__getitem__, facts))
    pages = [n for n, score in total.items() if score > weakest and not paths[n].endswith(".json")]
    pages.sort(key=total.__getitem__, reverse=True)
    ceiling = next((total[n] for n in pages if not _is_named_for(corpus, n, words)), 0.0)
    lifts = {number: ceiling - (1 - _OWN_SHARE) * total[number] for number in facts}
    return {number: lift for number, lift in lifts.items() if lift > 0}


def _is_named_for(corpus: Corpus, number: int, words: list[Word]) -> bool:
    """Whether the page's names and the section's heading have every word."""
    page = corpus.entry_at(number)
    heading = (
        page.sections[corpus.index.column("section")[number]]["heading"] if page.sections else ""
    )
    named = corpus.analyzer.words(" ".join([page.title, *page.aliases, heading]))
    terms = {term for word in (*named, *split_compounds(named)) for term in word.terms}
    return all(terms.intersection(word.terms) for word in content_words(words))
