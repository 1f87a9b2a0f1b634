"""Tell where the user corrected the agent."""

import re

from memory_cli.transcripts.message import USER
from memory_cli.transcripts.reader import Turn

# English only. A rejected tool call counts in any language.
_OPENING = (
    r"\W*(?:no+(?:pe)?\s*[,.!:;–—-]|no (?:i|we|you|it|that|use|not)\b"
    r"|(?:wrong|stop|undo|don't|do not|never(?! mind))\b)"
)
_ANYWHERE = (
    r"\b(?:(?:that|this|it)(?:'s| is| was) (?:wrong|incorrect|not (?:right|correct|what|how))"
    r"|i (?:already )?(?:told|asked) you|i (?:already )?said|why did you"
    r"|you (?:should(?:n't| not| never)?(?: have)|should(?:n't| not| never)|forgot|broke|missed)"
    r"|we (?:never|always|don't use|do not use)|from now on|next time)\b"
)
_POLITE_NO = r"\W*(?:no\W+(?:thanks|thank you|that's (?:all|fine))|(?:don't|do not) worry)"
# Further on, a long message is mostly pasted text.
_READ_CHARS = 400


def is_correction(turn: Turn) -> bool:
    if turn.role != USER:
        return False
    text = turn.text[:_READ_CHARS].lower().replace("’", "'")
    objects = re.match(_OPENING, text) and not re.match(_POLITE_NO, text)
    return turn.follows_rejection or bool(objects or re.search(_ANYWHERE, text))
