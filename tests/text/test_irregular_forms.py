import pytest


@pytest.mark.parametrize(
    ("content", "query"),
    [("We bought a licence.", "buy"), ("Builds break.", "broken"), ("Two indices.", "index")],
)
def test_irregular_forms(project, content, query):
    project.memory("m", content)
    assert project.found(query) == ["m"]
