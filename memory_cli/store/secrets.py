"""Recognise credentials, so that they are neither stored nor echoed."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

MASK = "[secret]"
_START = r"(?<![A-Za-z0-9])"
_PROVIDER = "a provider's token"
# (what it is, text that must be there before the pattern is worth compiling, the pattern)
_KINDS = (
    (
        "a private key",
        ("PRIVATE KEY",),
        r"(?P<secret>-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
        r"(?=\s|\\n|[A-Za-z0-9+/]{8})(?:[\s>]|\\[rn])*+(?=[A-Za-z0-9+/]{8}|[A-Z][\w-]+: )"
        r"(?s:.*?)(?:-----END [A-Z0-9 ]{0,40}-----|\Z))",
    ),
    ("an AWS access key", ("AKIA", "ASIA"), _START + r"(?P<secret>A[KS]IA[0-9A-Z]{16})\b"),
    (
        "an AWS secret key",
        ("secret_access_key", "SECRET_ACCESS_KEY"),
        r"""(?i)secret_access_key["']?\s{0,9}[=:]\s{0,9}["']?(?P<secret>[A-Z0-9/+]{40})""",
    ),
    (
        "a GitHub token",
        ("ghp_", "gho_", "ghu_", "ghs_", "ghr_", "github_pat_"),
        _START + r"(?P<secret>gh[pousr]_[A-Za-z0-9]{30,}|github_pat_\w{40,})",
    ),
    ("a Slack token", ("xox", "xapp-"), _START + r"(?P<secret>(?:xox[a-z]|xapp)-\d[\w-]{15,})"),
    (
        "a Slack webhook",
        ("hooks.slack.com",),
        r"hooks\.slack\.com/services/(?P<secret>T\w+/B\w+/\w{20,})",
    ),
    (
        _PROVIDER,
        ("sk-",),
        r"(?<![\w-])(?P<secret>sk-(?=[\w-]{0,40}?[A-Za-z0-9]{16})[\w-]{20,})",
    ),
    (
        _PROVIDER,
        ("k_live_", "k_test_", "whsec_", "glpat-", "npm_", "hf_", "gsk_", "pypi-", "dop_v1_"),
        _START + r"(?P<secret>(?:[sr]k_(?:live|test)|whsec)_[A-Za-z0-9]{20,}|glpat-[\w-]{20,}"
        r"|(?:npm|hf|gsk|dop_v1)_[A-Za-z0-9]{30,}|pypi-Ag[\w-]{50,})",
    ),
    (
        _PROVIDER,
        ("AIza", "GOCSPX-", "ya29.", "SG."),
        _START + r"(?P<secret>AIza[\w-]{35}|GOCSPX-[\w-]{24,}|ya29\.[\w-]{30,}"
        r"|SG\.[\w-]{22}\.[\w-]{43})",
    ),
    (
        _PROVIDER,
        ("xai-", "hvs.", "shpat_", "dckr_pat_"),
        _START + r"(?P<secret>(?:xai-|shpat_)[A-Za-z0-9]{30,}|(?:hvs\.|dckr_pat_)[\w-]{24,})",
    ),
    ("a private key", ("AGE-SECRET-KEY-",), r"(?P<secret>AGE-SECRET-KEY-1[A-Z0-9]{50,})"),
    (
        "a JSON Web Token",
        ("eyJ",),
        r"(?<![\w-])(?P<secret>eyJ[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{16,})",
    ),
    (
        "a password in a URL",
        ("://",),
        r"""://(?P<user>[^\s:/?#"]{0,200}):(?!\d+[?#])(?P<secret>[^\s/@"]{1,200})@[\w\[]""",
    ),
    (
        # Base64 may have a slash, as may the path after a port.
        "a password in a URL",
        ("://",),
        r"""://[^\s:/@"]{0,200}:(?!\d+/)(?=[^@]{0,200}?[A-Z])(?=[^@]{0,200}?\d)"""
        r"(?P<secret>[A-Za-z0-9+/=]{12,200})(?<!/)@[\w\[]",
    ),
    (
        "a password in a URL",
        ("assword=", "asswd=", "pwd=", "ASSWORD="),
        r"""(?i)://[^\s"]{1,500}?[?&;](?:password|passwd|pwd)="""
        r"""(?P<secret>[^\s&;"'`]{1,200}(?<![.,)]))""",
    ),
    ("an Azure storage key", ("AccountKey=",), r"AccountKey=(?P<secret>[A-Za-z0-9+/]{60,}=*)"),
)
# Known by its name alone, as in a pasted .env or header: enough to mask, too little to refuse.
_NAME_CLUES = ("passw", "pwd", "secret", "token", "key", "bearer", "basic")
_NAMED = (
    r"""(?i)(?:(?:passw(?:or)?d|pwd|secret|token|(?:api|access|secret|private)[_-]?key)"""
    r"""\\?["']?[ \t]{0,9}[=:][ \t]{0,9}\\?["']?|\bbearer |authorization: basic )"""
    r"""(?P<secret>[^\s"'`,;()\[\]\\]{8,500}+)(?![(\[])"""
)
_PLACEHOLDER = (
    r"(?i)^(?:[<{\[(]|\$[{(]|%[s(]|%\w+%$)"
    r"|^\$(?:env:)?(?:[a-z_]+\d*|(?-i:[A-Z0-9_]+|[a-z0-9_]+))$"
    r"|^(?:\*+|x+|\.+|…|pass(?:wo?r?d)?|pwd?|secret|token|changeme|redacted)$"
    r"|^(?:your|my)[_-]?(?:pass(?:word)?|token|secret)|x{12}|^sk-(?:\w+-)?your"
)


class Secret(NamedTuple):
    kind: str
    start: int
    end: int


def find_secrets(text: str) -> Iterator[Secret]:
    for kind, clues, pattern in _KINDS:
        if any(clue in text for clue in clues):
            for found in re.finditer(pattern, text):
                # postgres://postgres:postgres@localhost is a well-known default, not a secret.
                stock = found["secret"] == found.groupdict().get("user")
                if not stock and not re.search(_PLACEHOLDER, found["secret"]):
                    yield Secret(kind, *found.span("secret"))


def secrets_in(value: Any) -> dict[str, str]:
    """Each credential in a string or anywhere in JSON data, with what kind it is."""
    if isinstance(value, str):
        return {value[found.start : found.end]: found.kind for found in find_secrets(value)}
    if isinstance(value, dict):
        return secrets_in([*value, *value.values()])
    if isinstance(value, list):
        return {text: kind for item in value for text, kind in secrets_in(item).items()}
    return {}


def mask(value: Any) -> Any:
    """A string or JSON data with every credential replaced, and what is named as one."""
    if isinstance(value, str):
        for secret in sorted(
            [*secrets_in(value), *_find_named_secrets(value)], key=len, reverse=True
        ):
            value = value.replace(secret, MASK)
    elif isinstance(value, dict):
        return {key: mask(item) for key, item in value.items()}
    elif isinstance(value, list):
        return [mask(item) for item in value]
    return value


def _find_named_secrets(text: str) -> Iterator[str]:
    """Only values with a letter and a digit, so that most code and prose stay readable."""
    lower = text.lower()
    if any(clue in lower for clue in _NAME_CLUES) and re.search(r"[=:]|bearer ", lower):
        for value in re.findall(_NAMED, text):
            is_mixed = any(map(str.isdigit, value)) and any(map(str.isalpha, value))
            if is_mixed and not re.search(_PLACEHOLDER, value):
                yield value
