"""Take a citation's fingerprint with today's grammars, from the old text that git has."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from memory_cli.citations.code import Code, load_copy
from memory_cli.citations.fingerprint import fingerprint_of
from memory_cli.citations.notation import cited_path
from memory_cli.citations.symbols.languages import (
    is_makefile,
    is_markdown,
    language_of,
    nests_by_indentation,
)
from memory_cli.citations.text import CitedFile
from memory_cli.git import compare, versions
from memory_cli.git.repository import Repository
from memory_cli.store.entry import Citation

_MOST_VERSIONS = 10


def describe_from_history(code: Code, citation: Citation) -> Citation | None:
    """None if git lacks the cited text, or if its syntax would tell no more than its digest."""
    repository, path = code.workspace.repository, cited_path(citation)
    symbol, has_lines = citation.get("symbol"), "lines" in citation
    if has_lines and not symbol:
        gains = nests_by_indentation(path)
    else:
        gains = bool(language_of(path)) or (is_makefile(path) if symbol else is_markdown(path))
    if repository is None or not gains or not code.is_allowed(path):
        return None
    commits = _commits(repository, citation.get("commit", ""), path)
    # The copy spares a call of git. A digest alone would also match one that was indented anew.
    copy = load_copy(code.workspace, path) if fingerprint_of(citation) else None
    copies = [CitedFile(path, copy)] if copy else []
    for file in chain(copies, (_file_at(repository, commit, path) for commit in commits)):
        if file and (span := file.locate(citation)):
            described = file.describe(span if has_lines or symbol else None, symbol)
            # Its lines were counted in the work tree, which may have differed from this commit.
            if has_lines and described["digest"] == citation["digest"]:
                described["lines"] = citation["lines"]
            return described
    return None


def _commits(repository: Repository, anchored_at: str, path: str) -> Iterator[str]:
    """The text may have been committed only later, and the commit may since have been squashed."""
    if anchored_at:
        yield anchored_at
        yield from versions.commits_to(repository, path, anchored_at, _MOST_VERSIONS)


@lru_cache(maxsize=64)
def _file_at(repository: Repository, commit: str, path: str) -> CitedFile | None:
    data = compare.file_at(repository, commit, path)
    return None if data is None else CitedFile(path, data)
