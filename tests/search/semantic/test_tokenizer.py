import json
import string

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st


@pytest.fixture(scope="module", params=[True, False], ids=["uncased", "cased"])
def tokenizers(request, model_files):
    """One that has compiled its whole vocabulary, and a maker of new ones."""
    from memory_cli.search.semantic.tokenizer import Tokenizer

    saved = json.loads(model_files.tokenizer.read_bytes())
    saved["normalizer"]["lowercase"] = request.param
    worn = Tokenizer(saved)
    for _ in range(20):
        worn.ids("a")
    return worn, lambda: Tokenizer(saved)


@settings(max_examples=40)
@given(text=st.text(string.printable + "éß中", max_size=80))
@example(text="Unaffordable getUserById(x) in src/db_2.py, [SEP] ##ing " + "ab" * 70)
@example(text="de\x0bploy")
def test_the_first_text_is_read_as_any_later_one(tokenizers, text):
    worn, fresh = tokenizers
    assert fresh().ids(text) == worn.ids(text)
