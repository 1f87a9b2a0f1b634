"""What the index keeps of a memory or a page."""

import marshal
import re
from collections.abc import Iterable, Iterator
from sys import intern
from typing import Any

from memory_cli.index.content_key import content_key
from memory_cli.index.facets import facets_of
from memory_cli.index.inverted import Index
from memory_cli.index.segment import FACET, Document
from memory_cli.results import Notice
from memory_cli.store import layout
from memory_cli.store.config import Config
from memory_cli.store.decoding import Unreadable
from memory_cli.store.entry import Entry, Parsed, Section, start_of
from memory_cli.store.ids import fold_id
from memory_cli.store.memory import parse_memory
from memory_cli.store.pages.resolve import slug_of
from memory_cli.store.snapshot import is_listed
from memory_cli.text.analysis import Analyzer, analyzer_for, fold, split_compounds

# BM25F field weights, as whole numbers: what one occurrence adds to a term frequency.
CONTENT_WEIGHT = 4
_ID_WEIGHT, _TAG_WEIGHT, _HEADING_WEIGHT, _NAME_WEIGHT = 1, 6, 8, 8
# How a turn of a conversation starts: a name of up to three words, and a colon.
_SPEAKER = r"(\w[\w.'-]*(?: [\w.'-]+){0,2}): "
# "Go 1.26.3", "v2.9" and "Python 3.11" state a version, and seldom use the word.
_VERSION = r"(?<![\w.])(?:v\d+\.\d+|\d+\.\d+\.\d+(?!\.?\d)|[A-Z][\w.]* \d+\.\d+(?![\d%]|\.\d))"
_BLANK = vars(Entry("", "", ""))


def analyzer_of(config: Config) -> Analyzer:
    return analyzer_for(tuple(config["search.languages"]))


def is_entry_file(config: Config, path: str) -> bool:
    return is_listed(path, layout.MEMORIES, ".json") or config.page_slug(path) is not None


def parse_entry(config: Config, path: str, data: bytes | Unreadable) -> Parsed:
    if isinstance(data, Unreadable):
        return Parsed(None, [data.notice(path)])
    if slug := config.page_slug(path):
        from memory_cli.store.pages.parse import parse_page

        return parse_page(path, slug, data)
    return parse_memory(path, data, config.dialect)


def entry_documents(config: Config, path: str, data: bytes | Unreadable) -> list[Document]:
    """One for a memory, one for each section of a page. The first holds the record and facets."""
    entry, notices = parse_entry(config, path, data)
    facets = ["notices"] if notices else []
    documents = [Document({}, {})]
    stored = None
    if entry:
        analyzer = analyzer_of(config)
        sections = entry.sections or [Section(heading="", line=1, text=entry.content)]
        documents = [_document(analyzer, entry, *numbered) for numbered in enumerate(sections)]
        facets += [*facets_of(entry), *_lane_facets(analyzer, entry)]
        stored = {k: v for k, v in vars(entry).items() if v != _BLANK[k] or k == "content"}
    terms, columns, _ = documents[0]
    terms.update({FACET + facet: 1 for facet in facets})
    record = marshal.dumps((stored, [vars(notice) for notice in notices]))
    return [Document(terms, columns, record), *documents[1:]]


def read_record(record: bytes) -> Parsed:
    stored, notices = marshal.loads(record)
    return Parsed(Entry(**stored) if stored else None, [Notice(**notice) for notice in notices])


def first_document_of(index: Index, entry: Entry) -> int:
    paths = index.by_number("path")
    return next(n for n in index.with_facet(f"id:{fold_id(entry.id)}") if paths[n] == entry.path)


def documents_from(index: Index, first: int) -> range:
    """All documents of the entry that starts at `first`."""
    sections, end = index.by_number("section"), first + 1
    while end < len(sections) and sections[end] == end - first:
        end += 1
    return range(first, end)


def best_document(index: Index, first: int, scores: dict[int, float]) -> int:
    return max(documents_from(index, first), key=lambda number: scores.get(number, 0))


def is_conversation_stub(entry: Entry) -> bool:
    """A retrospective's lessons link to it. It says nothing, so it is never a hit."""
    return bool(entry.session) and entry.content == f"Conversation {entry.session}."


def text_to_embed(entry: Entry, section_number: int) -> str:
    """The text that is embedded for a document."""
    if not entry.sections:
        return entry.content
    section = entry.sections[section_number]
    return "\n".join(dict.fromkeys([entry.title, section["heading"], section["text"]]))


def add_terms(analyzer: Analyzer, terms: dict[str, int], texts: Iterable[str], weight: int) -> int:
    """Count the words of `texts` into `terms`, and return how many were not stop words."""
    length = 0
    for text in texts:
        for word in analyzer.words(text):
            length += not word.is_stop
            for term in word.terms:
                terms[term] = terms.get(term, 0) + weight
            for part in word.parts:
                for term in part.terms:
                    terms[term] = terms.get(term, 0) + weight
    return length


def _document(analyzer: Analyzer, entry: Entry, number: int, section: Section) -> Document:
    terms: dict[str, int] = {}
    if is_conversation_stub(entry):
        columns = {"id": entry.id, "length": 1, "priority": entry.priority, "section": number}
        return Document(terms, columns)
    length = add_terms(analyzer, terms, [section["text"]], CONTENT_WEIGHT)
    add_terms(analyzer, terms, [slug_of(entry.id)], _ID_WEIGHT)
    add_terms(
        analyzer, terms, [*entry.tags, *entry.keywords, entry.subject, entry.summary], _TAG_WEIGHT
    )
    add_terms(analyzer, terms, [section["heading"]], _HEADING_WEIGHT)
    add_terms(analyzer, terms, [entry.title, *entry.aliases], _NAME_WEIGHT)
    if not entry.sections and re.search(_VERSION, entry.content):
        add_terms(analyzer, terms, ["version"], _ID_WEIGHT)
    columns = {"id": entry.id, "length": length or 1, "priority": entry.priority, "section": number}
    return Document(terms, columns | _lane_columns(entry, number))


def _lane_columns(entry: Entry, section_number: int) -> dict[str, Any]:
    columns: dict[str, Any] = {"meaning": content_key(text_to_embed(entry, section_number))}
    if entry.needs_review:
        columns["needs_review"] = True
    if entry.occurred_at:
        columns["day"] = start_of(entry.occurred_at).toordinal()
        columns["occurred_at"] = entry.occurred_at
    if entry.session:
        columns |= {"session": intern(entry.session), "position": entry.position}
        columns["asks"] = "?" in entry.content or "？" in entry.content
        if speaker := re.match(_SPEAKER, entry.content):
            columns["speaker"] = intern(fold(speaker[1]))
    return columns


def _lane_facets(analyzer: Analyzer, entry: Entry) -> Iterator[str]:
    for phrase in filter(None, map(analyzer.words, entry.triggers)):
        yield from (f"trigger:{words[0].terms[0]}" for words in (phrase, split_compounds(phrase)))
    if entry.triggers:
        yield "triggers"
    if entry.session:
        yield from ("turn", f"session:{entry.session}")
    relations = [edge.get("relation") for edge in (*entry.edges, *entry.links)]
    if relations:
        yield "linked"
    if "supersedes" in relations:
        yield "supersedes"
