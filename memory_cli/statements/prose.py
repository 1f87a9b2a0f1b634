"""Cut Markdown into statements that each make sense alone."""

import re
from textwrap import dedent
from typing import NamedTuple

from markdown_it.tree import SyntaxTreeNode

from memory_cli.store.pages.blocks import parse_blocks

_CODE = ("fence", "code_block")
_LISTS = ("bullet_list", "ordered_list")
# Longer than this, a numbered list is a set of rules and not the steps of one task.
_PROCEDURE_CHARS = 1200
# A longer list of files or steps is cut into parts, so that each fits into a context block.
_LONGEST_LIST = 2000
_CAPTION_WORDS = 2
# With no full stop, so few words are a phrase that needs its heading.
_PHRASE_WORDS = 4
# Under a lead-in, bullets of so few words on average are the parts of one thought.
_PART_WORDS = 12
# With no lead-in and no full stops, bullets of so few on average are notes on their heading.
_NOTE_WORDS = 8
_TITLE_WORDS = 5
# In a section, a line of so few words that is no sentence is a remark on the section's topic.
_REMARK_WORDS = 12
# A heading of so many words with nothing under it is itself the rule.
_RULE_WORDS = 4
_BULLET = re.compile(r"^ *(?:[-*+]|\d+[.)])(?:[ \t]+|$)")
_CHECKBOX = re.compile(r"^\[ \] +")
# Under such a heading, "Hardcode URLs" means the opposite of what it says alone.
_FORBIDDING = re.compile(
    r"(?i)\b(?:do not|don['’]?ts?|never|not (?:to|supported|allowed)|avoid|anti\W?patterns?"
    r"|forbidden|prohibited|banned|disallowed|unsupported|deprecated|mistakes|pitfalls"
    r"|bad practices?|out of scope|non-goals)\b|[❌🚫⛔]"
)
# Under such a heading, it holds only on a condition.
_QUALIFYING = re.compile(
    r"(?i)\b(?:(?:ask|check|confirm)\w* (?:first|before)|approvals?|only (?:if|when|with))\b|⚠"
)
_FORBIDS_ITSELF = re.compile(r"(?i)[^\w]*(?:do not|don['’]t|never|avoid|no)\b")
# Goes on about the statement before it, as agents write their own notes.
_FOLLOW_UP = re.compile(r"(?i)[*_]*(?:why|how to apply|reason(?:ing)?|rationale|exceptions?)[*_]*:")
_NEXT_STEP = re.compile(
    r"(?i)[*_]*(?:then|next,|finally|lastly|afterwards?|after th(?:at|is)|once (?:that|done)"
    r"|(?:second|third)(?:ly)?,|step \d)(?!\w)"
)
# Opens with a word that stands for what was said before.
_REFERS_BACK = re.compile(
    r"(?:Otherwise|Instead,|However|Alternatively|Or|Both|They|It(?! is \w+ (?:to|that))"
    r"|For (?:example|instance)|E\.g\.|In (?:that|this) case|If (?:so|not),|That|Those"
    r"|(?:This|These)(?! (?:is an? |(?:\w+ )?(?:project|repo\w*|monorepo|codebase|file|document"
    r"|guide|package|crate|directory|folder|module|app\w*|library|service|workspace)s?\b)))(?![\w-])"
)
_MAKES_A_SENTENCE = re.compile(
    r"(?i)\b(?:is|are|must|use|prefer|always|never|not|don['’]t|avoid)\b"
)
_ANNOUNCES_STEPS = re.compile(r"(?i)\b(?:steps?|sequence|in (?:this )?order|workflow|process)\b")
_STEP_HEADING = re.compile(r"(?i)\W*(?:step|phase) \d")
# A path, alone or with a few words on what it holds.
_FILE_ENTRY = re.compile(
    r"[*_\[]*(?:`[^`\s]*[/.][^`\s]*`|\.?/[\w./*-]+|[\w./@*-]+/(?:[\w*-]+\.\w+)?|[\w-]+\.[a-z]{1,4})[*_]*(?:\]\(\S*\))?"
    r"[*_]*(?:$|:| +[-–—→#(]|\n|, )"
)
# A name with what it means, such as a parameter or a package. The heading says of what.
_TERM_ENTRY = re.compile(r"[*_]*`[\w-]+`[*_]*(?: \([^()]*\))?(?::| +[-–—] )")
_OWN_LABEL = re.compile(r"[*_`]|[\w ()/&-]+:")
_ABOUT_THE_FILE = re.compile(
    r"This (?:file|document) (?:provides|contains) (?:\w+ )?(?:guidance|context|instructions)"
    r"(?:[^.]|\.\w)*\.?"
)
_LABEL = re.compile(r"(\*\*|__)[^*_\n.!]+\1:?")
_CAPTION = re.compile(
    r"(?i)\b(?:example|good|bad|wrong|right|(?:in)?correct|after|instead|output|or)\b"
)
_SENTENCE_END = re.compile(r"\n\n|(?<=\w\w[.!?])\s+(?=[A-Z])")
_COMMENT_OR_FOLD = re.compile(r"(?s)<!--.*?-->|<summary>[^<]*</summary>|</?details\b[^<>]*>")
# A badge, a line of a table of contents, or an include such as `@docs/style.md`.
_NAVIGATION = re.compile(r"!\[[^\[\]]*\]\([^()]*\)|\[[^\[\]]*\]\(#[^()]*\)|^@\S+$|<[^<>:]*>")
# Between the parts of a generated file, such as `=== php rules ===`.
_BANNER = re.compile(r"={3,} [\w /.-]{1,40} ={3,}")
_CLOSING_TAG = re.compile(r"\n *</([\w-]+)>\Z")
_BADGE_LINK = re.compile(r"\[\]\([^()]*\)")


class Statement(NamedTuple):
    text: str
    # The headings above it, outermost first.
    headings: tuple[str, ...]
    line: int
    is_procedure: bool = False
    # A list with no lead-in, whose heading says what it lists.
    is_bare_list: bool = False


class _Block(NamedTuple):
    node: SyntaxTreeNode
    text: str
    line: int


def statements(markdown: str) -> list[Statement]:
    """A bullet keeps its sub-bullets and its lead-in; code stays with what introduces it.

    Raises Unreadable.
    """
    # Text copied from a web page may have a no-break space where Markdown needs a plain one.
    markdown = re.sub(r"(?m)^( *(?:[-*+]|\d+[.)]|#+))\xa0", r"\1 ", markdown)
    lines = markdown.split("\n")
    tree = SyntaxTreeNode(parse_blocks(markdown))
    cutter = _StatementSplitter(lines)
    for node in tree.children:
        cutter.take(_block(node, lines))
    return [_with_needed_heading(found) for found in cutter.found if _says_something(found.text)]


class _StatementSplitter:
    def __init__(self, lines: list[str]) -> None:
        self.lines = lines
        self.found: list[Statement] = []
        self._headings: dict[int, str] = {}
        # The kind of block that the last statement ended with, while more can join it.
        self._last = ""

    def take(self, block: _Block) -> None:
        kind = block.node.type
        if kind == "definition" or _ABOUT_THE_FILE.fullmatch(block.text):
            return
        if kind == "paragraph" and _BANNER.fullmatch(block.text):
            kind = "hr"
        if kind == "heading":
            level, title = int(block.node.tag[1]), block.node.children[0].content
            above = {depth: text for depth, text in self._headings.items() if depth < level}
            if _is_a_rule(block.node, title):
                self._headings = above
                self._add(title, block.line)
            self._headings = above | {level: " ".join(title.split())}
        if kind == "html_block":
            block = block._replace(text=_COMMENT_OR_FOLD.sub("", block.text).strip())
            if not block.text:
                return
        if kind in ("heading", "hr"):
            kind = ""
        elif kind in _LISTS:
            self._take_list(block)
        elif self._leads_in() or self._illustrates(block) or self._follows_up(block.text):
            self._join(block.text)
        else:
            self._add(block.text, block.line)
        self._last = kind

    def _take_list(self, block: _Block) -> None:
        has_lead = self._last == "paragraph" and (
            self._leads_in() or _is_title(self.found[-1].text)
        )
        lead = self.found.pop() if has_lead else None
        items = [_block(item, self.lines) for item in block.node.children]
        texts = [_without_bullet(item.text) for item in items]
        heading = "".join(self._path()[-1:])
        has_steps = _are_steps(block, texts, lead.text if lead else heading)
        if has_steps or _is_one_thought(texts, lead.text if lead else "", heading):
            self._take_whole(items, lead, is_procedure=has_steps)
            return
        opening = ""
        if lead:
            # Only its last sentence speaks of the bullets. The rest is said once.
            start = _last_sentence_start(lead.text)
            self._add(lead.text[:start].strip(), lead.line)
            opening = f"{lead.text[start:]}\n"
        for item, text in zip(items, texts, strict=True):
            if self._follows_up(text) and not (lead and item is items[0]):
                self._join(text)
            elif _says_something(text):
                self._add(opening + text, item.line)

    def _take_whole(
        self, items: list[_Block], lead: Statement | None, *, is_procedure: bool
    ) -> None:
        opening = f"{lead.text}\n" if lead else ""
        for part in _in_parts([item for item in items if _says_something(item.text)]):
            text = opening + "\n".join(item.text for item in part)
            line = lead.line if lead and part[0] is items[0] else part[0].line
            self.found.append(Statement(text, self._path(), line, is_procedure, not lead))
            opening = opening[_last_sentence_start(opening.rstrip()) :]

    def _illustrates(self, block: _Block) -> bool:
        """Code after a paragraph, or the caption of an example, such as `Good:`."""
        if block.node.type in _CODE:
            return self._last in ("paragraph", *_CODE, *_LISTS) and self._is_in_same_section()
        after = block.node.next_sibling
        is_caption = after is not None and after.type in _CODE and _is_fragment(block.text)
        return (
            is_caption and self._last in ("paragraph", *_CODE) and bool(_CAPTION.search(block.text))
        )

    def _follows_up(self, text: str) -> bool:
        openings = (_FOLLOW_UP, _NEXT_STEP, _REFERS_BACK)
        return self._is_in_same_section() and any(each.match(text) for each in openings)

    def _is_in_same_section(self) -> bool:
        return bool(self.found) and self.found[-1].headings == self._path()

    def _leads_in(self) -> bool:
        if not (self._last and self._is_in_same_section()):
            return False
        text = self.found[-1].text
        is_label = self._last == "paragraph" and bool(_LABEL.fullmatch(text))
        return is_label or text.rstrip("*_").endswith((":", "："))

    def _add(self, text: str, line: int) -> None:
        self.found.append(Statement(text, self._path(), line))

    def _join(self, text: str) -> None:
        self.found[-1] = self.found[-1]._replace(text=f"{self.found[-1].text}\n\n{text}")

    def _path(self) -> tuple[str, ...]:
        return tuple(filter(None, self._headings.values()))


def _block(node: SyntaxTreeNode, lines: list[str]) -> _Block:
    start, end = node.map or (0, 0)
    text = "\n".join(lines[start:end]).rstrip()
    # Markdown takes the tag that ends a section, such as `</rules>`, for more of its last line.
    if text.endswith(">") and (tag := _CLOSING_TAG.search(text)) and f"<{tag[1]}" not in text:
        text = text[: tag.start()].rstrip()
    return _Block(node, text, start + 1)


def _last_sentence_start(text: str) -> int:
    return max((end.end() for end in _SENTENCE_END.finditer(text)), default=0)


def _is_a_rule(heading: SyntaxTreeNode, title: str) -> bool:
    after = heading.next_sibling
    is_empty = after is None or (after.type == "heading" and after.tag <= heading.tag)
    return is_empty and len(title.split()) >= _RULE_WORDS and not _is_title(title)


def _without_bullet(item: str) -> str:
    first, _, rest = item.partition("\n")
    return f"{_CHECKBOX.sub('', _BULLET.sub('', first, count=1))}\n{dedent(rest)}".strip()


def _with_needed_heading(found: Statement) -> Statement:
    """A hit shows the content alone, so it gets a heading that limits it or gives its subject."""
    for nearest in (found.headings[-1:], found.headings[-2:]):
        heading = nearest[0] if nearest else ""
        forbids = _FORBIDDING.search(heading) and not _FORBIDS_ITSELF.match(found.text)
        if forbids or _QUALIFYING.search(heading):
            return _under(nearest, found)
    if found.headings and _STEP_HEADING.match(found.headings[-1]):
        return _under(found.headings[-2:], found)
    if found.headings and (found.is_bare_list or _lacks_a_subject(found.text) or _is_remark(found)):
        is_vague = len(found.headings) > 2 and " " not in found.headings[-1]
        return _under(found.headings[-2 if is_vague else -1 :], found)
    return found


def _under(headings: tuple[str, ...], found: Statement) -> Statement:
    title = " > ".join(heading.rstrip(":") for heading in headings)
    return found._replace(text=f"{title}:\n{found.text}")


def _lacks_a_subject(text: str) -> bool:
    opening = re.split(r"\n(?=[-*+\n]|\d+[.)])", text)[0]
    is_phrase = _is_phrase(opening) and not _MAKES_A_SENTENCE.search(opening)
    openings = (_FILE_ENTRY, _TERM_ENTRY, _NEXT_STEP, _REFERS_BACK)
    return is_phrase or text.startswith(("```", "~~~", "|")) or any(o.match(text) for o in openings)


def _is_remark(found: Statement) -> bool:
    text = found.text
    is_short = len(text.split()) <= _REMARK_WORDS and "\n" not in text
    is_whole = text.endswith((".", "。", "!")) or _MAKES_A_SENTENCE.search(text)
    return len(found.headings) > 1 and is_short and not (is_whole or _OWN_LABEL.match(text))


def _is_phrase(text: str) -> bool:
    return len(text.split()) <= _PHRASE_WORDS and not text.endswith((".", "。", "!"))


def _are_steps(block: _Block, texts: list[str], announced_by: str) -> bool:
    if any(map(_NEXT_STEP.match, texts[1:])):
        return True
    is_short = len(block.text) <= _PROCEDURE_CHARS
    is_announced = bool(_ANNOUNCES_STEPS.search(announced_by))
    if block.node.type == "ordered_list":
        return is_short or is_announced
    return is_short and bool(re.search(r"(?i)\bsteps\b|\bin (?:this )?order\W*$", announced_by))


def _is_one_thought(texts: list[str], lead: str, heading: str) -> bool:
    """A list of files or of phrases, or the short parts of what a lead-in began."""
    if all(map(_is_fragment, texts)) and lead:
        return True
    if len(texts) < 2 or _FORBIDS_ITSELF.match(lead or heading):
        return False
    if 2 * sum(bool(_FILE_ENTRY.match(text)) for text in texts) > len(texts):
        return True
    words = len(" ".join(texts).split()) / len(texts)
    if lead:
        return words <= _PART_WORDS
    are_notes = len(texts) > 2 and not any(text.endswith((".", "。", "!")) for text in texts)
    return bool(heading) and are_notes and words <= _NOTE_WORDS


def _in_parts(items: list[_Block]) -> list[list[_Block]]:
    parts: list[list[_Block]] = []
    for item in items:
        if not parts or sum(len(each.text) for each in (*parts[-1], item)) > _LONGEST_LIST:
            parts.append([])
        parts[-1].append(item)
    return parts


def _is_title(text: str) -> bool:
    """Plain-text rule files have a line such as `Naming Conventions` for a heading."""
    words = text.split(" ")
    is_short = len(words) <= _TITLE_WORDS and "\n" not in text and text[-1:].isalnum()
    return is_short and all(word[0].isupper() for word in words if len(word) > 3)


def _is_fragment(text: str) -> bool:
    return len(text.split()) <= _CAPTION_WORDS and not text.endswith((".", "。", "!"))


def _says_something(text: str) -> bool:
    lines = (_BULLET.sub("", line, count=1).strip() for line in text.split("\n"))
    rest = "".join(_BADGE_LINK.sub("", _NAVIGATION.sub("", line)) for line in lines)
    return any(character.isalpha() for character in rest)
