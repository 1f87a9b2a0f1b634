from hypothesis import given
from hypothesis import strategies as st

from memory_cli.citations.text import CitedFile

LINES = st.lists(st.text("ab \t", max_size=4), max_size=30)


@given(above=LINES, passage=LINES.filter(lambda lines: "".join(lines).strip()), below=LINES)
def test_text_is_found_wherever_it_moves(above, passage, below):
    then = CitedFile("f", "\n".join([*passage, ""]).encode())
    citation = {"path": "f", "lines": f"1-{len(passage)}", "digest": then.digest(then.whole)}
    now = CitedFile("f", "\n".join([*above, *passage, *below, ""]).encode())
    assert now.excerpt(now.locate(citation)).split() == " ".join(passage).split()
