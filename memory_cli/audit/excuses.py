"""Lines that may name what is gone: those that say so, and those that a comment excuses."""

import re

from memory_cli.references.extraction import Reference

_COMMENT = re.compile(r"<!--\s*audit-ignore(-file)?\b:?(.*?)-->")
_SENTENCE_END = re.compile(r"(?<!e\.g)[.!?;](?=\s)|[。；]|\n\s*(?=\n|[-*+#|]|\d+\. |```)|```")
_PAST = (
    "(?:delet|remov|renam|replac|dropp|retir|deprecat|supersed|mov|merg|migrat|fold|consolidat)ed"
)
# "Was deleted" in German, French, Spanish, Portuguese, Russian, Chinese, Japanese and Korean.
_PAST_ELSEWHERE = (
    "wurden? (?:gelöscht|entfernt)|(?:a|ont) été supprimé|(?:fue|se|foi) (?:elimin|removid)"
    r"(?:ad[oa]|ó|[oa])\b|(?:был[аи]? )?удал[её]н|已经?被?(?:删除|移除)"
    "|[はが]?削除(?:されました|済)|[은는이가]? ?삭제되었"
)
# Other names in a list, and a noun: "`a.yml` and `b.yml` workflows were deleted".
_LIST = r"(?:[\s,/()*]|`[^`\n]*`|(?:(?<=` )\w+ )?\b(?:and|or)\b)*+"
_SAID_AFTER = re.compile(
    rf"(?i)[^\s`]*`?{_LIST}(?:[\w-]+,? ){{0,3}}?(?:(?:was|were|been|got)(?: \w+)? (?:{_PAST}|split)"
    rf"|(?:is|are)(?: now)? (?:gone|obsolete|{_PAST}\b(?! (?:by|when|after|on|at)\b))"
    r"|no longer|(?:does|do)(?: not|n't) exist|used to be|went away)"
    rf"|[^\s`]*?`?(?:~~| ?(?:{_PAST_ELSEWHERE}))"
    rf"|[^\s`]*`?\**\s*[(:—–-]\s*(?:now )?(?:{_PAST}(?:[).,;]| (?:in|to|by)\b|$)|gone)"
)
_SAID_BEFORE = re.compile(
    rf"(?i)(?:\b(?:{_PAST}(?: from)?|replaces|former(?:ly)?|previously|old|no longer \w+"
    r"|(?:instead of|rather than)(?: \w+ing)?|(?:there is|there's|there are|has|have) no"
    r"|used to \w+(?: \w+)?|avoid|(?:removal|deletion) of)|[,(—] ?not"
    r"|(?:not|n't|never) (?:use|add|create|call|re-?(?:add|create|introduce)|bring back))"
    rf":?(?: the| an?)?{_LIST}[`\w./]*$"
)
_FORBIDS = re.compile(r"(?i)\b(?:do not|don't|never|avoid|must not|should not)\b(?! forget)")
_SAMPLE = re.compile(r"(?i)\b(?:e\.g|examples?|like|such as|named|naming)\b")
_PLACEHOLDER = re.compile(r"(?:[Ee]xample|[Ss]ample|[Ff]oo|[Dd]ummy)(?![a-z])")
_SPEAKS_OF_CHANGE = re.compile(
    rf"(?i)\b(?:{_PAST}|no longer|legacy|(?:former|previous|historical)(?:ly)?|old|gone|used to"
    r"|was|were)\b"
)


def is_excused(text: str, reference: Reference) -> bool:
    """A comment covers its line, the next if it stands alone, or the file. It may list names."""
    line = text.count("\n", 0, reference.start)
    for comment in _COMMENT.finditer(text):
        names = comment[2].replace(",", " ").replace("`", " ").split()
        is_alone = not text[text.rfind("\n", 0, comment.start()) + 1 : comment.start()].strip()
        distance = line - text.count("\n", 0, comment.start())
        covers = comment[1] or distance == 0 or (is_alone and distance == 1)
        if covers and (not names or reference.name in names):
            return True
    return False


def says_it_is_gone(
    text: str, reference: Reference, was_true: bool, is_line_newer: bool = False
) -> bool:
    """A sentence that was written after the removal needs only to forbid, or tell of a change."""
    start = reference.start - len(reference.call)
    before = _sentence_before(text, start)
    after = _sentence_after(text, reference.end)
    before, after = (re.sub(r"\s+", " ", part).replace("’", "'") for part in (before, after))
    if _SAID_BEFORE.search(before) or _SAID_AFTER.match(after):
        return True
    prose = re.sub(r"\S*[`/_]\S*", "", f"{before}`{after}")
    is_forbidden = _FORBIDS.search(before) and (not was_true or _SAMPLE.search(before[-30:]))
    return bool(
        is_forbidden or ((is_line_newer or not was_true) and _SPEAKS_OF_CHANGE.search(prose))
    )


def is_sample(text: str, reference: Reference, removed: str) -> bool:
    """As in "name it like `task_001.txt`": a file in some folder had that name by chance."""
    is_bare = reference.kind == "path" and "/" not in reference.name and "/" in removed
    return is_bare and bool(_SAMPLE.search(_sentence_before(text, reference.start)))


def is_placeholder(reference: Reference, was_true: bool) -> bool:
    """As `tests/ExampleTest.php` is, if the repository's own had gone before it was written."""
    file = reference.name.rpartition("/")[2]
    return reference.kind == "path" and not was_true and bool(_PLACEHOLDER.match(file))


def is_called_a_tool(text: str, reference: Reference) -> bool:
    return bool(re.search(rf"\b{re.escape(reference.name)}[`*]* tool\b", text))


def tells_of_rename(text: str, reference: Reference, new_name: str | None) -> bool:
    """As in "`a.py` is now `b.py`", which would say nothing once it was fixed."""
    if not new_name:
        return False
    before = _sentence_before(text, reference.start).rpartition("\n")[2]
    after = _sentence_after(text, reference.end).partition("\n")[0]
    new = rf"[`*]*(?<![\w/.-]){re.escape(new_name)}(?![\w/-]|\.\w)[`*]*"
    return bool(
        re.match(rf"[`*]* *(?:→|[-=]>|(?:is |\()now|became) *{new}", after)
        or re.search(rf"{new},? \(?(?:was|once) [`*]*$", before)
    )


def _sentence_after(text: str, start: int) -> str:
    return _SENTENCE_END.split(text[start : start + 300])[0]


def _sentence_before(text: str, end: int) -> str:
    return _SENTENCE_END.split(text[max(end - 300, 0) : end])[-1]
