"""Lines that may name what is gone: those that say so, and those that a comment excuses."""

import re

from memory_cli.references.extraction import Reference

_COMMENT = re.compile(r"<!--\s*audit-ignore(-file)?\b:?(.*?)-->")
_SENTENCE_END = re.compile(r"(?<!e\.g)[.!?;](?=\s)|[。；]|\n\s*(?=\n|[-*+#|]|\d+\. |```)|```")
_PAST = (
    "(?:delet|remov|renam|replac|dropp|retir|deprecat|supersed|mov|merg|migrat|fold|consolidat)ed"
)
# Other names in a list, and a noun: "`a.yml` and `b.yml` workflows were deleted".
_LIST = r"(?:[\s,/()*]|`[^`\n]*`|(?:(?<=` )\w+ )?\b(?:and|or)\b)*+"
_SAID_AFTER = re.compile(
    rf"(?i)[^\s`]*`?{_LIST}(?:[\w-]+,? ){{0,3}}?(?:(?:was|were|been|got)(?: \w+)? {_PAST}"
    rf"|(?:is|are)(?: now)? (?:gone|obsolete|{_PAST}\b(?! (?:by|when|after|on|at)\b))"
    r"|no longer|(?:does|do)(?: not|n't) exist|used to be)"
    rf"|[^\s`]*`?\**\s*[(:—–-]\s*(?:now )?(?:{_PAST}(?:[).,;]| (?:in|to|by)\b|$)|gone)"
)
_SAID_BEFORE = re.compile(
    rf"(?i)(?:\b(?:{_PAST}(?: from)?|replaces|former(?:ly)?|previously|old|no longer \w+"
    r"|(?:instead of|rather than)(?: \w+ing)?|(?:there is|there's|there are|has|have) no"
    r"|used to \w+(?: \w+)?|avoid)|[,(—] ?not"
    r"|(?:not|n't|never) (?:use|add|create|call|re-?(?:add|create|introduce)|bring back))"
    rf":?(?: the| an?)?{_LIST}[`\w./]*$"
)
_FORBIDS = re.compile(r"(?i)\b(?:do not|don't|never|avoid|must not|should not)\b(?! forget)")
_SAMPLE = re.compile(r"(?i)\b(?:e\.g|examples?|like|such as|named|naming)\b")
_SPEAKS_OF_CHANGE = re.compile(
    rf"(?i)\b(?:{_PAST}|no longer|legacy|former(?:ly)?|previous(?:ly)?|old|gone|used to|was|were)\b"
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


def says_it_is_gone(text: str, reference: Reference, was_true: bool) -> bool:
    """A sentence that was written after the removal needs only to forbid, or tell of a change."""
    start = reference.start - len(reference.call)
    before = _sentence_before(text, start)
    after = _SENTENCE_END.split(text[reference.end : reference.end + 300])[0]
    before, after = (re.sub(r"\s+", " ", part) for part in (before, after))
    if _SAID_BEFORE.search(before) or _SAID_AFTER.match(after):
        return True
    prose = re.sub(r"\S*[`/_]\S*", "", f"{before}`{after}")
    is_forbidden = _FORBIDS.search(before) and (not was_true or _SAMPLE.search(before[-30:]))
    return bool(is_forbidden or (not was_true and _SPEAKS_OF_CHANGE.search(prose)))


def is_sample(text: str, reference: Reference, removed: str) -> bool:
    """As in "name it like `task_001.txt`": a file in some folder had that name by chance."""
    is_bare = reference.kind == "path" and "/" not in reference.name and "/" in removed
    return is_bare and bool(_SAMPLE.search(_sentence_before(text, reference.start)))


def _sentence_before(text: str, end: int) -> str:
    return _SENTENCE_END.split(text[max(end - 300, 0) : end])[-1]
