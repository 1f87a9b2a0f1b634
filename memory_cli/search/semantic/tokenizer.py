"""A model's tokenizer, built no larger than the text needs.

Compiling a whole vocabulary takes as long as a search without the model, and a search has one
short text to read. WordPiece can only use tokens that occur in that text.
"""

import json
import re
from functools import cached_property
from typing import Any

import tokenizers

MAX_TOKENS = 256
# Past this, the whole vocabulary is the cheaper one.
_NARROW_TEXTS = 8
_PLAIN_TEXT = r"[ -~\t\r\n]*"
_LATIN_VOCABULARY_SHARE = 0.8


class Tokenizer:
    def __init__(self, saved: dict[str, Any]) -> None:
        """`saved` is the content of a tokenizer.json."""
        # tokenizers 1.0 changed the methods that set these, and not the file's format.
        cut = {"direction": "Right", "max_length": MAX_TOKENS, "strategy": "LongestFirst"}
        self._saved: dict[str, Any] = saved | {"padding": None, "truncation": cut | {"stride": 0}}
        kinds = [
            (saved.get(part) or {}).get("type") for part in ("model", "normalizer", "pre_tokenizer")
        ]
        is_bert = kinds == ["WordPiece", "BertNormalizer", "BertPreTokenizer"]
        # A token that was added beyond the vocabulary is numbered by that vocabulary's size.
        is_bert = is_bert and all(
            t["content"] in saved["model"]["vocab"] for t in saved["added_tokens"]
        )
        self._narrow_left = _NARROW_TEXTS if is_bert else 0

    def ids(self, text: str) -> list[int]:
        # Other characters may be changed or dropped before tokens are looked up.
        is_narrow = self._narrow_left > 0 and re.fullmatch(_PLAIN_TEXT, text)
        self._narrow_left -= 1
        return list((self._narrowed_to(text) if is_narrow else self._whole).encode(text).ids)

    @cached_property
    def is_for_latin(self) -> bool:
        vocabulary = self._saved["model"]["vocab"]
        tokens = vocabulary if isinstance(vocabulary, dict) else [token for token, _ in vocabulary]
        return sum(map(str.isascii, tokens)) > _LATIN_VOCABULARY_SHARE * len(tokens)

    @cached_property
    def _whole(self) -> Any:
        return _compile(self._saved)

    def _narrowed_to(self, text: str) -> Any:
        model = self._saved["model"]
        tokens = {model["unk_token"], *(added["content"] for added in self._saved["added_tokens"])}
        for word in set(re.findall(r"[A-Za-z0-9]+|\S", f"{text} {text.lower()}")):
            ends = range(min(len(word), model["max_input_chars_per_word"]) + 1)
            pieces = {word[start:end] for end in ends for start in range(end)}
            tokens |= pieces | {model["continuing_subword_prefix"] + piece for piece in pieces}
        vocabulary = {token: model["vocab"][token] for token in tokens & model["vocab"].keys()}
        return _compile(self._saved | {"model": model | {"vocab": vocabulary}})


def _compile(saved: dict[str, Any]) -> Any:
    tokenizer = tokenizers.Tokenizer.from_str(json.dumps(saved))
    return tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
