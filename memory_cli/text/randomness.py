"""Tell a generated string from one that a person made of words."""

import re
from itertools import pairwise

# For each letter, those that commonly follow it in English and in identifiers.
_FOLLOWERS = {
    "a": "bcdgiklmnprstuvy", "b": "aeiloruy", "c": "acehiklortu", "d": "abeiorsuy",
    "e": "acdefglmnpqrstvwxy", "f": "aefilortu", "g": "aehiloru", "h": "aeiot",
    "i": "abcdefglmnoprstvxz", "j": "eos", "k": "eis", "l": "adeilostuy", "m": "abeimopuy",
    "n": "acdefgiknostuvy", "o": "abcdfgiklmnoprstuvw", "p": "aehiloprtu", "q": "lu",
    "r": "acdegikmnorstuvy", "s": "acehikopqstuwy", "t": "acehilorstuy", "u": "abcegilmnprst",
    "v": "aeio", "w": "aehior", "x": "apt", "y": "eops", "z": "e",
}  # fmt: skip
_SEPARATORS = "-_./: "
_FEWEST_ODD_PAIRS = 6


def looks_random(text: str) -> bool:
    """Whether most neighbouring characters are pairs that words do not have.

    Character entropy cannot tell: `RefactorAuthenticationFlow` has as much as a short key.
    """
    # Most of a hexadecimal key can be digits, which say nothing either way.
    if re.fullmatch(r"(?i)(?=.*[a-f])(?=.*\d)[\da-f][\da-f-]{15,}", text):
        return True
    if _is_abbreviations(text):
        return False
    usual = odd = 0
    for first, second in pairwise(text):
        if first in _SEPARATORS or second in _SEPARATORS or (first + second).isdigit():
            continue
        starts_word = first.islower() and second.isupper()
        if not starts_word and second.lower() in _FOLLOWERS.get(first.lower(), ""):
            usual += 1
        else:
            odd += 1
    # A name has a number at the end of a word or two, and seldom several inside one.
    numbers_inside = len(re.findall(r"(?i)(?<=[a-z])\d+(?=[a-z])", text))
    return text.isascii() and odd >= _FEWEST_ODD_PAIRS and odd + 2 * numbers_inside > usual


def looks_like_base64(text: str) -> bool:
    """Random and changing case, so neither a hash nor an id such as `GHSA-f82v-jwr5`."""
    return bool(re.search(r"[a-z]\d*[A-Z]|[A-Z]\d*[a-z]", text)) and looks_random(text)


def _is_abbreviations(text: str) -> bool:
    """As in `gke-prd-euw4-db` and `PBKDF2-HMAC-SHA256`. A licence key has groups of one length."""
    parts = re.split(f"[{re.escape(_SEPARATORS)}]", text)
    return (
        len(parts) > 2
        and len(set(map(len, parts))) > 1
        and all(re.fullmatch(r"[a-z\d]{1,7}|[A-Z\d]{1,7}", part) for part in parts)
    )
