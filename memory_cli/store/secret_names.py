"""Values that no issuer has marked, and that only the words around them show to be secret."""

import re
from collections.abc import Iterator

from memory_cli.text.randomness import looks_like_base64, looks_random

Span = tuple[int, int]

_FOREIGN_NAMES = (
    "passwort|kennwort|contraseña|mot de passe|senha|пароль|パスワード|비밀번호|密[码碼钥]|令牌"
)
_CLEAR_NAME = (
    r"pass(?:w(?:or)?d|phrase)|secret|token|credentials?|key[_-]base"
    r"|(?:api|access|secret|private|auth|signing|encryption|master|license|app|client|admin"
    rf"|role|account|subscription)[_ -]?key|{_FOREIGN_NAMES}"
)
_NAME = rf"{_CLEAR_NAME}|(?<![a-z])(?:pass|auth)|pwd|_pw"
_CLUES = rf"pass|pw|secret|token|key|credential|auth|bearer|curl|_pat|{_FOREIGN_NAMES}"
# Variables have freer names: STRIPE_KEY, GITHUB_PAT, JWT_SECRET_PROD.
_VARIABLE = r"(?-i:(?:_KEY|_PAT|SECRET|TOKEN|PASSWORD)(?:_[A-Z0-9]{1,12}){0,2})"
_QUOTES = r"""(?:\\?["'`*\]]){0,3}"""
_ASSIGNED = (
    rf"(?:{_NAME}|{_VARIABLE}){_QUOTES}(?:: (?:str|string))?"
    r"(?:[ \t]{0,30}(?::=|=>|[=:\uff1a])|(?: (?:for|of|on|to)(?: [\w.-]{1,30}){1,3})?(?: is:?|:) )"
    r"(?:\*\* )?[ \t]{0,30}"
)
_VALUE = r"""(?:\\?["'`*]){0,3}(?P<secret>[^\s"'`,;()\[\]\\]{8,2000}+)(?![(\[])"""
_NAMED = (
    rf"(?i)(?:{_ASSIGNED}|--[a-z-]{{0,20}}(?:{_NAME}) |\bbearer "
    rf"|authorization{_QUOTES}: {_QUOTES}(?:basic|token|bot) )[ \t]{{0,30}}{_VALUE}"
)
# After these, a long run of letters and digits is no commit's id, though nothing assigns it.
_INTRODUCED = (
    r"(?i)(?:(?:password|(?:api|access|secret|private)[_ -]?(?:key|token)|(?-i:_TOKEN|_SECRET))"
    r""" |curl[^\n]{0,200}? (?:-u|--user) ["']?[\w.@-]{1,60}:)"""
    r"""["'`*]{0,3}(?P<secret>[a-z0-9]{20,2000}+)(?![\w+/=(\[-]|\.\w)"""
)
# A password manager's output has brackets and commas, which elsewhere end a value.
_PUNCTUATED = rf"""(?i){_ASSIGNED}["'`]?(?P<secret>[^\s"'`]{{12,200}}+)"""

# A word that looks like base64 needs less: a name anywhere near it in its sentence.
_BASE64_WORD = (
    r"(?a)(?:(?<= -p)|(?<![\w+/~.%$@#-])(?!-p))(?P<secret>[\w+/~-]{16,}+=*)(?![(\[…]|\.[\w.])"
)
_REACH = 80
_IN_SENTENCE = r"(?:(?![.!?] )[^\n])*"
_NAME_BEFORE = (
    rf"(?i)(?:(?:{_CLEAR_NAME})(?![a-z])|\b(?:authorization|bearer|cookie|log ?in|identified by)\b)"
    rf"""{_IN_SENTENCE}(?:\n\s*(?:value: )?["']?)?\Z"""
    rf"|(?:key|\bpass|pwd){_QUOTES}(?: ?[=:|>] ?| is | ){_QUOTES}\Z"
    r"""| -[pau] ["']?(?:[\w.@-]+:)?\Z|mysql.* -p["']?\Z"""
)
_NAME_AFTER = rf"(?i)@[\w.-]+[:(]|{_IN_SENTENCE}?(?:{_CLEAR_NAME})\b(?!{_QUOTES} ?[=:])"
# An issuer's prefix before a short random part marks a customer, a price or a request.
_OBJECT_ID = r"[a-z]{2,12}[_-][A-Za-z0-9]{1,31}"

# These name a place in a list, guard one request, are public, or only say which secret is meant.
_HARMLESS_NAME = (
    r"(?i)(?:(?:page|next|continuation|cursor|resume|sync|progress|idempotency|publickey)"
    r"[_ -]?token|(?:pub(?:lic|lishable)?|site|cache|idempotency|partition|primary|sort|project"
    r"|host|gpg|pgp|kms(?: \w+)?)[_ -]?key|_public_\w+_key|\bssh-\w+|-nistp\d+"
    r"|(?:[_ \"'-]|\b|(?-i:(?<=[a-z])(?=[A-Z])))(?:id|sha\d*|hash|digest|fingerprint|address|name"
    r"|path|file|version|commit|ref|ttl|issuer|audience|nonce|state))(?: is)?\W*\Z"
    # An image's tag, a file in a URL, and what sops has encrypted.
    r"|/[\w-]+:\Z|;base64,\Z|ENC\[\S*\Z"
)
# An address, a path, a template, a hash or cipher text, a key for publishing, a pattern, a
# version, or a test's name.
_HARMLESS_VALUE = (
    r"://|\.\.\.|…|\$\{|\{\{|^(?:[~.]{1,2}/|/[A-Za-z][a-z]{2,}/|arn:|sha\d+[:-]"
    r"|\$(?:2[aby]|argon2\w*)\$|pk[_-]|cs_(?:test|live)_|sb_publishable_|phc_|GHSA-|ENC\[|0x[\dA-Fa-f]{40}$"
    r"|[v^~]?\d+\.\d+\.\d|Test[A-Z_])|\[\^?(?:A-Z|a-[zf]|0-9)|/[\w.-]+\.[a-z]{2,4}$"
)
# The end of a name and its value, where either alone might be a secret's: a commit after an
# everyday word, and the id of a PGP key.
_HARMLESS_PAIR = (
    r"(?:(?i:(?:^|\s)(?:pass|auth)(?::| is)) \W?[\da-f]{40}"
    r"|(?i:signing ?key(?: is)?)\W+(?:[\dA-F]{16}|[\dA-F]{40}))\Z"
)


def random_named_values(text: str) -> Iterator[Span]:
    """The rules that take more of a value come first."""
    if re.search(_CLUES, text.lower()):
        for start, end in _values(text, _PUNCTUATED):
            if _is_punctuated_password(text[start:end]):
                yield start, end
        for start, end in _values(text, _NAMED, _INTRODUCED):
            if looks_random(text[start:end]):
                yield start, end
    for start, end in _values(text, _BASE64_WORD):
        if looks_like_base64(text[start:end]) and _has_name_nearby(text, start, end):
            yield start, end


def named_values(text: str) -> Iterator[Span]:
    """Random or not."""
    return _values(text, _NAMED) if re.search(_CLUES, text.lower()) else iter(())


def is_harmless(text: str, start: int, end: int) -> bool:
    name, value = text[max(0, start - 40) : start], text[start:end]
    return bool(
        re.search(_HARMLESS_VALUE, value)
        or re.search(_HARMLESS_NAME, name)
        or re.search(_HARMLESS_PAIR, name + value)
    )


def _is_punctuated_password(value: str) -> bool:
    is_call = re.search(r"\(\)|^[\w.]+\(.*\)\W?$", value)
    if is_call or not re.search(r"[,;()\[\]\\]", value.rstrip(",;)]")):
        return False
    # Punctuation is no evidence, since code and patterns are full of it.
    letters = re.sub(r"[\W_]", "", value)
    return looks_like_base64(letters) or (len(letters) >= 32 and looks_random(letters))


def _has_name_nearby(text: str, start: int, end: int) -> bool:
    before, after = text[max(0, start - _REACH) : start], text[end : end + _REACH // 2]
    if re.search(r"""(?:://|[?&]\w+=)[^\s"']*\Z""", before):
        return before.endswith(("?key=", "&key="))
    if re.fullmatch(_OBJECT_ID, text[start:end]):
        return False
    return bool(re.search(_NAME_BEFORE, before) or re.match(_NAME_AFTER, after))


def _values(text: str, *patterns: str) -> Iterator[Span]:
    for pattern in patterns:
        for found in re.finditer(pattern, text):
            start = found.start("secret")
            # Where an address, a connection string or an element goes on, or a sentence ends.
            value = re.split(r"&[a-z_]{1,30}=|;[A-Z][a-z]{2}\w*=|</|(?<!\.)\.\Z", found["secret"])[
                0
            ]
            yield start, start + len(value)
