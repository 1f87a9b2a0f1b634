"""Find the entries that cite a file or a symbol that a prompt, a message or a trace names."""

import re
from collections import defaultdict
from typing import NamedTuple

from memory_cli.citations.notation import cited_path, label, parse_citation, symbol_names
from memory_cli.index.corpus import Corpus
from memory_cli.store.entry import Citation
from memory_cli.text.analysis import UNSPACED

# With its line, as compilers and the tracebacks of Python, Java, JavaScript and .NET give it.
_LINE = r'(?:(?::|#L|\(|", line |:line )([0-9]{1,9}))?'
# Web frameworks name files after routes: `(shop)/[id]/page.tsx`, `$id.tsx`.
_PATH = r"((?:[\w@~.+$/\\\[\]-]|\([\w.-]++\)(?=[/\\]))++)" + _LINE
# A space belongs to a path that is quoted, or to a folder such as `/My Projects/`.
_SPACED_PATH = (
    r"""((?<=["'`])[\w./~-]++(?: [\w./-]++)++(?=["'`])"""
    r"|(?<![^\s(])~?(?:/[\w.-]++(?: [A-Z]\w*+(?=[ /]))*+)++)" + _LINE
)
_PYTHON_FRAME = r'File "([^"\n]++)", line [0-9]++, in (\w++)'
_SYMBOL = r"(`?)(\w++(?:\)?(?:\.|::|#|->)\w++)*+)(\(?)"
# What starts like this is from another machine or folder, a diff, a URL's port or a Go module.
_ELSEWHERE = r"/|~/|\.\./|\$\w+/|[ab]/|[0-9]{4,5}/|\w+\.(?:com|org|io|dev)/"
# A Windows path may have spaces, as in a user's name.
_DRIVE_FOLDERS = r"\b[A-Za-z]:(?:\\[\w.-]++(?: [\w.()-]++){0,3}+(?=\\))++"
_MOST_CHARS = 100_000
_LIBRARY = (
    r"(?:^|/)(?:node_modules|site-packages|dist-packages|pkg/mod|\.cargo"
    r"|lib/python[\d.]+|Python\d*/[Ll]ib)/|@v\d"
)


class NamedCitation(NamedTuple):
    # The very symbol or lines, and not only their file.
    is_exact: bool
    citation: str


def mentions(corpus: Corpus, text: str) -> dict[int, NamedCitation]:
    """By the entry's first document."""
    text = re.sub(_DRIVE_FOLDERS, lambda found: found[0].replace(" ", ""), text[-_MOST_CHARS:])
    if not text.isascii():
        # Chinese leaves no space around a name, but a file's own name may be Chinese too.
        text += "\n" + re.sub(f"[{UNSPACED}]+", " ", text)
    symbols = {
        (tuple(symbol_names(name)), bool(tick or call))
        for tick, name, call in re.findall(_SYMBOL, text)
    }
    words = {name for names, _ in symbols for name in names}
    found: defaultdict[int, list[NamedCitation]] = defaultdict(list)
    for typed, line in {*re.findall(_PATH, text), *re.findall(_SPACED_PATH, text)}:
        for number, citation in _citations_of_file(corpus, typed):
            names = symbol_names(citation.get("symbol", ""))
            is_exact = _has_line(citation, line) or (bool(names) and names[-1] in words)
            found[number].append(NamedCitation(is_exact, label(citation)))
    for typed, name in set(re.findall(_PYTHON_FRAME, text)):
        for number, citation in _citations_of_frame(corpus, typed, name):
            found[number].append(NamedCitation(True, label(citation)))
    for typed_names, is_code in symbols:
        for number, citation in _citations_of_symbol(corpus, typed_names, is_code):
            found[number].append(NamedCitation(True, label(citation)))
    return {number: max(each) for number, each in found.items()}


def _citations(corpus: Corpus, facet: str) -> list[tuple[int, Citation]]:
    """Not the line that a memory was imported from: it is not about that file."""
    return [
        (number, parse_citation(citation))
        for number in corpus.index.with_facet(facet)
        for entry in [corpus.entry_at(number)]
        for citation in entry.citations
        if cited_path(citation) != re.split("[:#]", entry.source or "")[0]
    ]


def _citations_of_file(corpus: Corpus, typed: str) -> list[tuple[int, Citation]]:
    path = typed.replace("\\", "/").rstrip("./").removeprefix("@").removeprefix("./")
    if path.startswith("[") and path.endswith("]"):
        path = path[1:-1]
    # "Makefile" is a file, and "docs" is a word.
    if path.isalpha() and path.islower():
        return []
    alike = _citations(corpus, f"cites:{path.rpartition('/')[2]}")
    cited = {cited_path(citation) for _, citation in alike}
    meant = _resolve(path, cited) if cited else None
    return [(number, citation) for number, citation in alike if cited_path(citation) == meant]


def _citations_of_frame(corpus: Corpus, typed: str, name: str) -> list[tuple[int, Citation]]:
    """Python names no class, and code is often deployed without its folder, such as `src`."""
    path = typed.replace("\\", "/")
    if re.search(_LIBRARY, path):
        return []
    return [
        (number, citation)
        for number, citation in _citations(corpus, f"cites:{path.rpartition('/')[2]}")
        if symbol_names(citation.get("symbol", ""))[-1:] == [name]
    ]


def _resolve(path: str, cited: set[str]) -> str | None:
    """The cited path that `path` stands for, if it can stand for only one."""
    if path in cited:
        return path
    if re.match(_ELSEWHERE, path) and not re.search(_LIBRARY, path):
        return max((each for each in cited if path.endswith(f"/{each}")), key=len, default=None)
    longer = [each for each in cited if each.endswith(f"/{path}")]
    return longer[0] if len(longer) == 1 else None


def _citations_of_symbol(
    corpus: Corpus, typed: tuple[str, ...], is_code: bool
) -> list[tuple[int, Citation]]:
    """A name that is also a plain word, such as `handle`, counts only with its owner or as code."""
    found = []
    for place, name in enumerate(typed):
        is_identifier = bool(re.search("[a-z][A-Z]|[^_]_[^_]", name))
        if is_identifier or is_code or place:
            for number, citation in _citations(corpus, f"symbol:{name}"):
                cited = tuple(symbol_names(citation.get("symbol", "")))[-2:]
                has_owner = len(cited) == 2 and cited == typed[max(place - 1, 0) : place + 1]
                is_whole = is_code and cited == typed
                if cited[-1:] == (name,) and (is_identifier or has_owner or is_whole):
                    found.append((number, citation))
    return found


def _has_line(citation: Citation, line: str) -> bool:
    bounds = [int(each) for each in re.findall("[0-9]{1,9}", citation.get("lines", ""))]
    return bool(line and bounds) and bounds[0] <= int(line) <= bounds[-1]
