"""How a citation is written: `PATH`, `PATH:10-20` or `PATH::symbol`."""

import posixpath
import re

from memory_cli.store.entry import Citation


def parse_citation(citation: str | Citation) -> Citation:
    """`PATH`, `PATH:10-20` or `PATH::symbol` in its parts. No file is read."""
    if not isinstance(citation, str):
        return citation
    typed = citation.strip()
    path, separator, symbol = typed.partition("::")
    if separator:
        return {"path": path, "symbol": symbol.strip().removesuffix("()")}
    if found := re.fullmatch(r"(.+?)(?::|#L)L?([0-9]+)(?: ?[-–] ?L?([0-9]+))?", typed):
        return {"path": found[1], "lines": f"{found[2]}-{found[3]}" if found[3] else found[2]}
    return {"path": typed}


def cited_path(citation: str | Citation) -> str:
    """The cited file, from the top of the repository."""
    return posixpath.normpath(parse_citation(citation)["path"].replace("\\", "/"))


def symbol_names(symbol: str) -> list[str]:
    """`Server` and `handle`, of `Server.handle`, `(*Server).handle` or `Server::handle`."""
    return re.findall(r"\w+", symbol)


def names_a_file(citation: str | Citation) -> bool:
    """Written by hand, a citation may as well be a web address or a book."""
    return bool(re.fullmatch(r"[^\s:]*[./][^\s:]*", cited_path(citation)))


def label(citation: str | Citation) -> str:
    """A citation as a person would type it."""
    parts = parse_citation(citation)
    if symbol := parts.get("symbol"):
        return f"{parts['path']}::{symbol}"
    return format_location(parts["path"], parts.get("lines"))


def format_location(path: str, lines: str | None) -> str:
    return f"{path}:{lines}" if lines else path
