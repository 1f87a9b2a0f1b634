import pytest

from tests.support.adding import CANDIDATE, refused


@pytest.mark.parametrize(
    "id", ["../x", "/abs/x", "a/b", "a\\b", "con", "NUL.txt", "x.", "", None, "null", ".x", "a\nb"]
)
def test_unsafe_id_is_refused(project, id):
    assert refused(project, {**CANDIDATE, "id": id})["status"] == "invalid"


@pytest.mark.parametrize(("taken", "id"), [("foo", "Foo"), ("caf\u00e9", "cafe\u0301")])
def test_id_that_differs_only_in_case_or_form_is_refused(project, taken, id):
    project.memory(taken, "Something.")
    assert "only in case" in refused(project, {**CANDIDATE, "id": id}, "--force")["message"]
