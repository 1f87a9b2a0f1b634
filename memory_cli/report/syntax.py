"""Markdown as vaults write it: wikilinks, comments, footnotes, task boxes and callouts."""

import re
from functools import cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock, paragraph
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from memory_cli.store.pages.body import Body
from memory_cli.store.pages.source import Source, Splice, apply_splices

# Each group makes a token of its name.
_INLINE = re.compile(
    r"!?\[\[(?P<wikilink>[^\[\]\n]++)\]\](?!\()"
    r"|%%(?P<comment>.*?)%%"
    r"|\[\^(?P<footnote>[^\s\[\]]++)\](?!\()",
    re.DOTALL,
)
_FOOTNOTE_DEFINITION = re.compile(r"\[\^[^\s\[\]]++\]:")
_TASK_BOX = re.compile(r"\[([ xX])\](?= )")
_CALLOUT = re.compile(r"\[!([\w-]++)\][+-]?+ *+(.*)\n?")
# Obsidian's name for a block, which a link can lead to.
_BLOCK_ID = re.compile(r"(?:^|\s)\^[A-Za-z\d-]++$")


def parse(text: str) -> tuple[list[Token], dict[str, Any]]:
    """The tokens, and the link reference definitions."""
    env: dict[str, Any] = {}
    tokens = _parser().parse(_with_one_line_comments(text), env)
    return tokens, env.get("references", {})


def _with_one_line_comments(text: str) -> str:
    """A comment may run over several blocks, where no inline rule would see its end."""
    if "%%" not in text:
        return text
    source = Source(text.encode())
    splices = [
        Splice(start, end, " ".join(source.text[start:end].split()))
        for start, end in Body(source, 0).asides()
        if source.text.startswith("%%", start)
    ]
    return apply_splices(source.text, splices)


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("commonmark", {"html": False}).enable(["table", "strikethrough"])
    parser.inline.ruler.before("link", "vault_inline", _read_inline)
    interrupted = ["paragraph", "reference"]
    parser.block.ruler.before("reference", "footnote", _read_footnote, {"alt": interrupted})
    parser.core.ruler.before("inline", "paragraph_marks", _read_paragraph_marks)
    return parser


def _read_inline(state: StateInline, silent: bool) -> bool:
    found = _INLINE.match(state.src, state.pos, state.posMax)
    if not (found and found.lastgroup):
        return False
    if not silent:
        token = state.push(found.lastgroup, "", 0)
        token.content, token.markup = found[found.lastgroup], found[0]
    state.pos = found.end()
    return True


def _read_footnote(state: StateBlock, line: int, end: int, silent: bool) -> bool:
    """As a paragraph of its own. CommonMark takes a short one for a link's definition."""
    if not _FOOTNOTE_DEFINITION.match(state.src, state.bMarks[line] + state.tShift[line]):
        return False
    return silent or paragraph(state, line, end, silent)


def _read_paragraph_marks(state: StateCore) -> None:
    tokens: list[Token] = []
    for token in state.tokens:
        if token.type == "inline" and tokens[-1].type == "paragraph_open":
            text, parent = _BLOCK_ID.sub("", token.content), tokens[-2].type if tokens[1:2] else ""
            if parent == "list_item_open" and (box := _TASK_BOX.match(text)):
                text = ("☐" if box[1] == " " else "☑") + text[box.end() :]
            elif parent == "blockquote_open" and (callout := _CALLOUT.match(text)):
                names = dict.fromkeys((callout[1].capitalize(), callout[2].strip()))
                title = ": ".join(filter(None, names))
                tokens[-1:-1] = [
                    Token("callout_title_open", "div", 1),
                    Token("inline", "", 0, content=title),
                    Token("callout_title_close", "div", -1),
                ]
                text = text[callout.end() :]
            token.content = text
        tokens.append(token)
    state.tokens = tokens
