"""Memories and pages with no edge between them yet."""

import pytest

TYPED = (
    "\ufeff---\r\n# note\r\ncountry: NO\r\nversion: 3.10\r\nmode: 0755\r\nat: 12:30\r\n---\r\nText"
)


@pytest.fixture
def unlinked(project, wiki):
    wiki.write({"guide": TYPED, "plain": "# Plain\n"})
    for name in "abcd":
        project.memory(name, f"Fact {name}.")
