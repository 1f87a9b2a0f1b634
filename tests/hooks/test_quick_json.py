import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory_cli.hooks.quick_json import loads

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)


@given(VALUES, st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-le"]), st.booleans())
def test_it_reads_what_json_wrote(value, encoding, is_ascii):
    text = json.dumps({"value": value}, ensure_ascii=is_ascii, indent=1)
    assert loads(f"{text}\r\n".encode(encoding)) == {"value": value}


@pytest.mark.parametrize("data", [b"", b"{", b'{"a": 1} x', b'{"a": "\\x"}'])
def test_bad_json_is_a_value_error(data):
    with pytest.raises(ValueError):
        loads(data)
