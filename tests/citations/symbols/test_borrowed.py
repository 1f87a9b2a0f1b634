import pytest

from memory_cli.citations.anchoring import span_of
from memory_cli.citations.text import CitedFile

IOTA = "package a\n\nconst (\n\tA = iota\n\t// Why.\n\tB\n\tC\n\tf\n\tD\n)\n"
PLAIN = "package a\n\nconst (\n\tA = 1\n\tB = 2\n\tf = 3\n)\n"
EMBED = "package a\n\n// Why.\n//go:embed a.txt\nvar f string\n"
ALIAS = "a: &a\n- 'one' # Why.\nb: &b\n  list: *a\n  n: two\nc: three\nd: 4\nf:\n  <<: *b\n"


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "holds"),
    [
        ("a.go", IOTA, "\tB\n", "\tB\n\tX\n", False),
        ("a.go", IOTA, "iota", "1 << iota", False),
        ("a.go", IOTA, "\tB\n", "\tRenamed\n", True),
        ("a.go", IOTA, "\tD\n", "\tD\n\tX\n", True),
        ("a.go", IOTA, "// Why.", "/* a = 1\n\t*/\n", True),
        ("a.go", PLAIN, "\tA = 1\n", "", True),
        ("a.go", EMBED, "a.txt", "b.txt", False),
        ("a.go", EMBED, "Why", "How", True),
        ("a.yml", ALIAS, "one", "1", False),
        ("a.yml", ALIAS, "two", "2", False),
        ("a.yml", ALIAS, "three", "3", True),
        ("a.yml", ALIAS, "\n- 'one' # Why.", ' ["one"]', True),
    ],
)
def test_a_definition_changes_with_what_it_borrows(path, text, old, new, holds):
    file = CitedFile(path, text.encode())
    citation = file.describe(span_of({"path": path, "symbol": "f"}, file), "f")
    assert bool(CitedFile(path, text.replace(old, new).encode()).locate(citation)) == holds
