"""Where a text has credentials: by an issuer's shape, in a URL, or after a name for a secret."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from memory_cli.store.secret_shapes import DOCUMENTED_SAMPLES, MARKED, SHAPES
from memory_cli.text.randomness import looks_random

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
    r"""://(?:[^\s/"]{0,400}@)?(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\]"""
    r"|host\.docker\.internal)(?![\w-]|\.\w)"
)
_NAME_CLUES = (
    *("pass", "pwd", "secret", "token", "key", "credential", "auth", "bearer", "_pat", "密"),
    *("curl", "mysql", "@tcp(", "cookie"),
)
_NAME = (
    r"pass(?:w(?:or)?d|phrase)|(?<![a-z])(?:pass|auth)|pwd|secret|token|credentials?|key[_-]base"
    r"|(?:api|access|secret|private|auth|signing|encryption|master|license|app|client|admin"
    r"|role|account|subscription)[_ -]?key|密[码碼钥]"
)
# Variables have freer names: STRIPE_KEY, GITHUB_PAT, JWT_SECRET_PROD.
_VARIABLE = r"(?-i:(?:_KEY|_PAT|SECRET|TOKEN|PASSWORD)(?:_[A-Z0-9]{1,12}){0,2})"
_QUOTES = r"""(?:\\?["'`*\]]){0,3}"""
_ASSIGNED = (
    rf"(?:{_NAME}|{_VARIABLE}){_QUOTES}(?:: (?:str|string))?"
    r"(?:[ \t]{0,30}(?::=|=>|[=:\uff1a])|(?: (?:for|of|on|to)(?: [\w.-]{1,30}){1,3})? is:? )"
    r"[ \t]{0,30}"
)
_VALUE = r"""(?:\\?["'`*]){0,3}(?P<secret>[^\s"'`,;()\[\]\\]{8,2000}+)(?![(\[])"""
_NAMED = (
    rf"(?i)(?:{_ASSIGNED}|--[a-z-]{{0,20}}(?:{_NAME}) |\bbearer "
    rf"|authorization: (?:basic|token|bot) )[ \t]{{0,30}}{_VALUE}"
)
# A password manager's output has brackets and commas, which elsewhere end a value.
_PUNCTUATED = (
    rf"""(?i){_ASSIGNED}(?P<quote>["'])(?P<secret>[^\s"']{{12,200}}+)(?P=quote)""",
    rf"""{_VARIABLE}=(?P<secret>[^\s"'`]{{12,200}}+)""",
)
# Here anything may follow the name, a commit's id too, so the value must look like base64.
_LOOSELY_NAMED = (
    rf"(?i)(?:(?:{_NAME}){_QUOTES}(?:>|[ \t]{{0,30}}\||\s{{1,30}}value:"
    r"|(?: (?:was|is|now|been|has|set|reset|changed|rotated|to)){1,4}|(?=[ \t]))[ \t]{0,30}"
    r"|[?&]key=|cookie: [\w-]{1,30}=|(?-i:curl[^\n]{0,200}? (?:-u|--user) [\"']?[\w.@-]{1,60}:"
    r"|mysql[^\n]{0,200}? -p))"
    r"""["'`*]{0,3}(?P<secret>[\w+/~-]{16,2000}+=*)(?![(\[]|\.\w)""",
    r":(?P<secret>[\w+/~-]{16,200}+)@tcp\(",
)
# These name a place in a list, guard one request, are public, or only say which secret is meant.
_HARMLESS_NAME = (
    r"(?i)(?:(?:page|next|continuation|cursor|resume|sync|progress|idempotency)[_ -]?token"
    r"|(?:pub(?:lic|lishable)?|site|cache|idempotency|partition|primary|sort|project|gpg|pgp)_key"
    r"|_(?:id|sha\d*|hash|digest|fingerprint|address|name|path|file|version|commit|ref))\W*\Z"
)
# An address, a path, a template, a hash or cipher text, a key for publishing, or a pattern.
_HARMLESS_VALUE = (
    r"://|\.\.\.|…|\$\{|\{\{|^(?:[~.]{1,2}/|/[a-z]+/|arn:|sha\d+[:-]|\$(?:2[aby]|argon2\w*)\$"
    r"|pk[_-]|sb_publishable_|phc_)|\[\^?(?:A-Z|a-[zf]|0-9)"
)
_PLACEHOLDER = (
    r"(?i)^(?:[<{\[(](?:.*[>}\])]$|[\w .-]*$)|\{\{|\$[{(]|%[s(]|%\w+%$)"
    r"|^\$(?:env:)?(?:[a-z_]+\d*|(?-i:[A-Z0-9_]+|[a-z0-9_]+))$"
    r"|^(?:\*+|x+|\.+|…|pass(?:wo?r?d)?|pwd?|secret|token|changeme|redacted)\]?$"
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
    covered = {place for each in matched for place in (each.start, each.end)}
    for each in _random_named_values(text):
        if (
            covered.isdisjoint(range(each.start, each.end + 1))
            and not re.search(_HARMLESS_VALUE, text[each.start : each.end])
            and not re.search(_HARMLESS_NAME, text[max(0, each.start - 40) : each.start])
        ):
            matched.append(each)
            covered |= {each.start, each.end}
    return [each for each in matched if not _is_sample(text[each.start : each.end])]


def find_suspects(text: str) -> Iterator[str]:
    """Named values that a person may have chosen: enough to mask, too little to refuse."""
    for each in _named_values(text, _NAMED) if _has_name(text) else ():
        value = text[each.start : each.end]
        is_mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
        if is_mixed and not re.search(_PLACEHOLDER, value):
            yield value


def _shaped_secrets(text: str) -> Iterator[Secret]:
    if "PRIVATE KEY" not in text and not re.search(_LONG_RUN, text):
        return
    for kind, clue, pattern in MARKED:
        if clue in text:
            yield from (Secret(kind, *each.span("secret")) for each in re.finditer(pattern, text))
    starts = set()
    for issuer, prefixes, body in SHAPES:
        for prefix in filter(text.__contains__, prefixes.split()):
            # An escape such as \n or %20 may stand right before it.
            start = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"
            for found in re.finditer(start + re.escape(prefix) + body, text):
                starts.add(found.start())
                yield Secret(f"a credential for {issuer}", *found.span())
    # Many providers share this prefix, and so do branches named after a ticket.
    for found in re.finditer(r"(?<![\w-])sk[-_][\w-]{20,}", text) if "sk" in text else ():
        if found.start() not in starts and looks_random(found[0]):
            yield Secret("a provider's token", *found.span())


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


def _has_name(text: str) -> bool:
    return any(map(text.lower().__contains__, _NAME_CLUES))


def _random_named_values(text: str) -> Iterator[Secret]:
    """The rules that take more of a value come first."""
    if not _has_name(text):
        return
    for each in _named_values(text, *_PUNCTUATED):
        value = text[each.start : each.end]
        # Punctuation is no evidence, since code and patterns are full of it.
        if re.search(r"[,;()\[\]\\]", value) and _looks_like_base64(re.sub(r"[\W_]", "", value)):
            yield each
    yield from (
        each for each in _named_values(text, _NAMED) if looks_random(text[each.start : each.end])
    )
    for each in _named_values(text, *_LOOSELY_NAMED):
        if _looks_like_base64(text[each.start : each.end]):
            yield each


def _named_values(text: str, *patterns: str) -> Iterator[Secret]:
    for pattern in patterns:
        for found in re.finditer(pattern, text):
            start = found.start("secret")
            # Where an address or an element goes on, or a sentence ends.
            value = re.split(r"&[a-z_]{1,30}=|</|(?<!\.)\.\Z", found["secret"])[0]
            yield Secret("a value that is named as a secret", start, start + len(value))


def _looks_like_base64(value: str) -> bool:
    return not value.islower() and not value.isupper() and looks_random(value)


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
