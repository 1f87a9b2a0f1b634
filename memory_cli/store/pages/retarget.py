"""Point a page's links elsewhere. Labels, anchors and all other bytes stay."""

import re
from collections.abc import Callable, Iterator
from urllib.parse import quote

from memory_cli.store.entry import Link
from memory_cli.store.pages.body import Body
from memory_cli.store.pages.frontmatter import Node, read_frontmatter
from memory_cli.store.pages.links import LinkSpan, frontmatter_links
from memory_cli.store.pages.source import Source, Splice, apply_splices
from memory_cli.store.pages.yaml_text import quote_scalar

# A link's new target, or None to leave it.
NewTarget = Callable[[Link], str | None]


def retarget(data: bytes, new_target: NewTarget) -> bytes:
    """Raises Unreadable. Frontmatter that is not valid YAML has no links, and is left alone."""
    source = Source(data)
    front = read_frontmatter(source)
    in_scalars: dict[Node, list[Splice]] = {}
    for scalar, found in frontmatter_links(front.root):
        if (target := new_target(found.link)) is not None:
            in_scalars.setdefault(scalar, []).append(_in_field(scalar.text, found, target))
    splices = [_rewrite_scalar(source, scalar, edits) for scalar, edits in in_scalars.items()]
    return source.apply_splices([*splices, *_in_body(Body(source, front.body_start), new_target)])


def _in_field(text: str, found: LinkSpan, target: str) -> Splice:
    # After a name with a space, a hyphen would be read as part of the name.
    if found.syntax == "field" and " " in target and text.startswith(" - ", found.end):
        return Splice(found.start, found.end + len(" -"), f"{target} —")
    return Splice(found.start, found.end, target)


def _rewrite_scalar(source: Source, scalar: Node, edits: list[Splice]) -> Splice:
    """The scalar in the quoting that it has, if that can hold the new text."""
    typed, wanted = source.text[scalar.start : scalar.end], apply_splices(scalar.text, edits)
    moved = []
    for start, end, new in edits:
        # The same occurrence of the old text, wherever quotes and folding have put it.
        old = re.compile(f"(?={re.escape(scalar.text[start:end])})")
        number = sum(match.start() < start for match in old.finditer(scalar.text))
        for match in list(old.finditer(typed))[number : number + 1]:
            spelled = new.replace("'", "''") if typed.startswith("'") else new
            moved.append(Splice(match.start(), match.start() + end - start, spelled))
    kept = apply_splices(typed, moved)
    if not _reads_as(source, Splice(scalar.start, scalar.end, kept), wanted):
        kept = quote_scalar(wanted) + typed[len(typed.rstrip()) :]
    return Splice(scalar.start, scalar.end, kept)


def _reads_as(source: Source, splice: Splice, wanted: str) -> bool:
    waiting = [read_frontmatter(Source(source.apply_splices([splice]))).root]
    while waiting:
        node = waiting.pop()
        if node.start == splice.start and node.text == wanted:
            return True
        waiting += [child for child in node.children if child.start <= splice.start <= child.end]
    return False


def _in_body(body: Body, new_target: NewTarget) -> Iterator[Splice]:
    text = body.source.text
    relabelled: dict[str, str] = {}
    for found in body.link_spans:
        if (target := new_target(found.link)) is None:
            continue
        if found.syntax == "wiki":
            start, end = found.label
            relabelled[body.label_of(found)] = text[start : found.start] + target
            relabelled[body.label_of(found)] += text[found.end : end]
        yield Splice(found.start, found.end, _format_target(text, found, target))
    # Foam makes `[[name]]` work on git hosts with a definition of `[name]`, which must follow it.
    for found in body.link_spans:
        label = body.label_of(found)
        if found.syntax == "definition" and label in relabelled and label not in body.labels:
            yield Splice(*found.label, relabelled[label])


def _format_target(text: str, found: LinkSpan, target: str) -> str:
    if found.syntax == "wiki":
        return target
    typed = text[found.start : found.end]
    unsafe = r"""%#?<>"\\|`&"""
    if text[found.start - 1] != "<" or "%20" in typed:
        unsafe += r"\s()"
    if found.syntax == "html":
        unsafe += "'"
    if re.search(r"%[C-Fc-f][0-9A-Fa-f]", typed):
        unsafe += r"\x80-\U0010ffff"
    return re.sub(f"[{unsafe}]", lambda match: quote(match[0]), target)
