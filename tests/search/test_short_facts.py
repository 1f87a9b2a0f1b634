import pytest

PROSE = "Each version of the Go client is tested against a matrix of servers and platforms. "


@pytest.fixture
def paged(project):
    for number in range(7):
        project.write(f"concepts/p{number}.md", f"# Client {number}\n{PROSE * (8 + number)}\n")
    return project


@pytest.mark.parametrize(
    "content", ["The server builds with Go 1.26.3.", "The Go version is in go.mod."]
)
def test_a_fact_goes_above_pages_that_repeat_its_words(paged, content):
    paged.memory("fact", content)
    first = paged.ok("search", "which Go version", "--explain")["matches"][0]
    assert (first["id"], first["explain"]["lanes"]) == ("fact", {"lexical": 1})


def test_a_fact_with_only_some_of_the_words_does_not(paged):
    paged.memory("fact", "Go is installed at 10.0.0.1.")
    assert "fact" not in paged.found("which Go version")[:2]


def test_a_page_that_is_named_for_the_query_keeps_its_place(paged):

    paged.write("concepts/named.md", "# Choosing a matrix\nA matrix lists what a matrix runs.\n")
    paged.memory("fact", "The matrix job takes an hour, so nobody waits for it before merging.")
    assert paged.found("choosing a matrix")[0] == "concepts/named"
    assert paged.found("matrix")[:2] in (["concepts/named", "fact"], ["fact", "concepts/named"])


def test_the_best_fact_follows_the_first_two_pages(paged):
    paged.memory("fact", "The servers are in Oslo.")
    paged.memory("other", "Coffee is free.")
    found = paged.found("servers tested")
    assert (found.index("fact"), len(found)) == (2, 8)
