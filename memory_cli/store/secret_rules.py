"""Where a text has credentials: by an issuer's shape, in a URL, or after a name for a secret."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_cli.store.secret_names import is_harmless, named_values, random_named_values
from memory_cli.store.secret_shapes import DOCUMENTED_SAMPLES, MARKED, SHAPES
from memory_cli.text.randomness import looks_like_base64, looks_random

# Every shape has such a run, and little prose has.
_LONG_RUN = r"[\w+/~%-]{15}"
_URL_PASSWORDS = (
    # What follows `@sha256:` pins an image, whose tag stands where a password would.
    r"""://(?P<user>[^\s:/?#"]{0,200}):(?!\d+[?#])(?P<secret>[^\s/@"]{1,200})@(?!sha\d+:)[\w\[]""",
    # Base64 may have a slash, as may the path after a port.
    r"""://[^\s:/@"]{0,200}:(?!\d+/)(?=[^@]{0,200}?[A-Z])(?=[^@]{0,200}?\d)"""
    r"(?P<secret>[A-Za-z0-9+/=]{12,200})(?<!/)@(?!sha\d+:)[\w\[]",
    r"""(?i)://[^\s"]{1,500}?[?&;](?:password|passwd|pwd)="""
    r"""(?P<secret>[^\s&;"'`]{1,200}(?<![.,)]))""",
)
# The key in a Sentry DSN is public.
_URL_USER = r"://(?P<secret>[\w.~+=-]{16,500})(?::[\w-]{0,20})?@(?![\w.-]{0,99}sentry)[\w\[]"
_LOCAL_HOST = (
    r"""://(?:[^\s/"]{0,400}@)?(?:(?:[\w-]+\.)?localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]"""
    r"|host\.docker\.internal)(?![\w-]|\.\w)"
)
# An escape such as \n or %20 may stand right before a key.
_WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
# Most issuers now write a key so. The ids of their objects look alike, and are shorter.
_PREFIXED = (
    r"(?a)(?<![\w/.-])(?:[a-z][a-z0-9]{1,11}_){1,3}(?P<body>[A-Za-z0-9]{32,}+)(?!\.\w)[\w-]*"
)
_PLACEHOLDER = (
    r"(?i)^(?:[<{\[(](?:.*[>}\])]$|[\w .-]*$)|\{\{|\$[{(]|%[s(]|%\w+%$)"
    r"|^\$(?:env:)?(?:[a-z_]+\d*|(?-i:[A-Z0-9_]+|[a-z0-9_]+))$"
    r"|^(?:\*+|x+|\.+|…|pass(?:wo?r?d)?|pwd?|secret|token|changeme|redacted)\]?$"
    r"|^(?:test|true|false|api_?key|(?-i:(?:[A-Z]+_)+(?:PASS(?:WORD)?|TOKEN|KEY|SECRET)))$"
    r"|^(?:your|my)[_-]?(?:\w+[_-])?(?:pass(?:word)?|token|secret)|x{12}"
    r"|(?<![a-z0-9])(?-i:your|YOUR)[_-]|(?-i:EXAMPLE|REDACTED|PLACEHOLDER)"
)
_COUNTING = "01234567890 abcdefghijklmnopqrstuvwxyz 9876543210"
_FILLER_RUN = 4


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def find_secrets(text: str) -> list[Secret]:
    """Those that are sure enough to refuse a write for."""
    # A sample is matched too, so that no looser rule takes it for a credential.
    matched = [*_shaped_secrets(text), *_url_secrets(text)]
    covered = {place for each in matched for place in range(each.start, each.end)}
    for each in _unmarked_secrets(text):
        is_new = covered.isdisjoint(range(each.start, each.end))
        if is_new and not is_harmless(text, each.start, each.end):
            matched.append(each)
            covered.update(range(each.start, each.end))
    return [each for each in matched if not _is_sample(text[each.start : each.end])]


def find_suspects(text: str) -> Iterator[str]:
    """Named values that a person may have chosen: enough to mask, too little to refuse."""
    for start, end in named_values(text):
        value = text[start:end]
        is_mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
        if is_mixed and not re.search(_PLACEHOLDER, value):
            yield value


def _shaped_secrets(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" not in text and not re.search(_LONG_RUN, text):
        return
    for kind, clue, pattern in MARKED:
        if clue in text:
            for found in re.finditer(pattern, text, re.ASCII):
                yield Secret(kind, *found.span("secret"))
    starts = set()
    # Markdown editors escape an underscore.
    unescaped = text.replace("\\_", "_")
    for issuer, prefixes, body in SHAPES:
        for prefix in filter(unescaped.__contains__, prefixes.split()):
            start = _WORD_START + re.escape(prefix).replace("_", r"\\?_")
            for found in re.finditer(f"{start}(?P<body>{body})", text, re.ASCII):
                starts.add(found.start())
                if not _is_words(found["body"]):
                    yield Secret(f"a credential for {issuer}", *found.span())
    # Many providers share this prefix, and so do branches named after a ticket.
    for found in re.finditer(rf"(?a){_WORD_START}sk[-_][\w-]{{20,}}", text) if "sk" in text else ():
        if found.start() not in starts and looks_random(found[0]):
            yield Secret("a provider's token", *found.span())


def _is_words(body: str) -> bool:
    return bool(re.fullmatch(r"[a-z]+(?:[_-][a-z]+\d?){2,}", body)) and not looks_random(body)


def _url_secrets(text: str) -> Iterator[Secret]:
    if "://" not in text:
        return
    for pattern in _URL_PASSWORDS:
        for found in re.finditer(pattern, text):
            is_local = re.compile(_LOCAL_HOST).match(text, found.start())
            # postgres://postgres:postgres@db is a well-known default.
            is_default = found["secret"] == found.groupdict().get("user")
            if not is_default and (not is_local or looks_random(found["secret"])):
                yield Secret("a password in a URL", *found.span("secret"))
    for found in re.finditer(_URL_USER, text):
        if looks_random(found["secret"]):
            yield Secret("a token in a URL", *found.span("secret"))


def _unmarked_secrets(text: str) -> Iterator[Secret]:
    for span in random_named_values(text):
        yield Secret("a password or key", *span)
    for found in re.finditer(_PREFIXED, text) if "_" in text else ():
        if looks_like_base64(found["body"]):
            yield Secret("a provider's token", *found.span())


def _is_sample(value: str) -> bool:
    return (
        bool(re.search(_PLACEHOLDER, value))
        or any(sample in value for sample in DOCUMENTED_SAMPLES)
        or _is_mostly_filler(value)
    )


def _is_mostly_filler(value: str) -> bool:
    """Whether more than half of a long value counts up or repeats one character."""
    lower, filler = value[:500].lower(), set[int]()
    for start in range(len(lower) - _FILLER_RUN + 1):
        run = lower[start : start + _FILLER_RUN]
        if run in _COUNTING or len(set(run)) == 1:
            filler.update(range(start, start + _FILLER_RUN))
    return len(lower) >= 12 and 2 * len(filler) > len(lower)
