"""A page's Markdown as a tree of plain data, from which the report's script builds elements.

No HTML is made or parsed: raw HTML is text, an image is its description, and a link leads to an
entry, to a web or mail address, or nowhere.
"""

import re
from typing import Any
from urllib.parse import unquote

from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from memory_cli.report import syntax
from memory_cli.store.entry import Entry, Link
from memory_cli.store.pages.links import wikilink
from memory_cli.store.pages.resolve import Resolver, is_url

# Text, or [tag, attributes, *children].
Node = str | list[Any]

_OPENABLE = re.compile(r"(?i)https?://|mailto:")
# Emphasis nests without limit, and those who read the tree recurse.
_DEEPEST = 40


def markdown_tree(text: str, page: Entry, resolver: Resolver) -> list[Node]:
    """`text` is the part of the page to show."""
    tokens, definitions = syntax.parse(text)
    return _TreeBuilder(page, resolver, definitions).build(tokens)


class _TreeBuilder:
    def __init__(self, page: Entry, resolver: Resolver, definitions: dict[str, Any]) -> None:
        self._page, self._resolver, self._definitions = page, resolver, definitions

    def build(self, tokens: list[Token]) -> list[Node]:
        parents: list[list[Any]] = [[]]
        for token in tokens:
            if token.hidden:  # the paragraphs of a tight list
                continue
            if token.nesting < 0:
                parents.pop()
            elif token.nesting == 0:
                parents[-1] += self._leaves(token)
            elif len(parents) > _DEEPEST:
                parents.append(parents[-1])
            else:
                element = [token.tag, self._attributes(token)]
                parents[-1].append(element)
                parents.append(element)
        return parents[0]

    def _attributes(self, token: Token) -> dict[str, Any]:
        if token.tag == "a":
            return self._destination(str(token.attrs["href"]))
        if token.type == "callout_title_open":
            return {"class": "callout-title"}
        return {"start": token.attrs["start"]} if "start" in token.attrs else {}

    def _leaves(self, token: Token) -> list[Node]:
        match token.type:
            case "inline":
                return self.build(token.children or [])
            case "wikilink":
                return [self._wikilink(token.content, embedded=token.markup.startswith("!"))]
            case "comment":
                return [["comment", {}, token.content.strip()]]
            case "footnote":
                return [["sup", {}, token.content]]
            case "image":
                return [["img", {}, token.content or unquote(str(token.attrs["src"]))]]
            case "fence" | "code_block":
                return [["pre", {}, token.content]]
            case "code_inline":
                return [["code", {}, token.content]]
            case "hardbreak" | "hr":
                return [[token.tag, {}]]
            case "softbreak":
                return ["\n"]
        return [token.content] if token.content else []

    def _wikilink(self, typed: str, *, embedded: bool) -> Node:
        spans = wikilink(typed, 0, len(typed))
        if not spans:
            return f"[[{typed}]]"
        destination = self._entry_at(spans[0].link)
        # Foam defines each wikilink as a link reference too.
        defined = self._definitions.get(normalizeReference(typed))
        if defined and "entry" not in destination:
            destination = self._destination(defined["href"])
        if embedded and "entry" not in destination:
            # What follows the bar is a size, and no label.
            return ["embed", {}, spans[0].link["target"]]
        return ["a", destination, typed.partition("|")[2].strip() or typed]

    def _destination(self, href: str) -> dict[str, str]:
        if _OPENABLE.match(href):
            return {"url": href}
        if is_url(href):
            return {"title": href}
        path, _, anchor = href.partition("#")
        target = unquote(path.partition("?")[0])
        return self._entry_at(Link(target=target, style="markdown", line=0, anchor=unquote(anchor)))

    def _entry_at(self, link: Link) -> dict[str, str]:
        entry = self._resolver.among_entries(self._page, link).entry
        if entry is None:
            return {"title": link["target"]}
        return {"entry": entry.id} | ({"heading": link["anchor"]} if link.get("anchor") else {})
