import json

from hypothesis import given
from hypothesis import strategies as st

from memory_cli.store.json_edit import rewrite

_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=2), inner),
    max_leaves=6,
)

_objects = st.dictionaries(st.sampled_from("abcd"), _values)


@given(_objects, _objects, st.sampled_from([None, 0, 2, "\t"]))
def test_rewrite_gives_the_new_document_and_leaves_an_equal_one_alone(old, new, indent):
    original = json.dumps(old, indent=indent).encode()
    assert json.loads(rewrite(original, new)) == new
    assert not old or rewrite(original, old) == original
