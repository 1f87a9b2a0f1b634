"""A candidate to add, and a check that `add` refuses one."""

CANDIDATE = {
    "id": "deploy-day",
    "priority": 80,
    "content": "Production deploys go out on Tuesdays, says the café.",
    "tags": ["ops"],
    "queries": ["when do we deploy"],
    "must_include": ["Tuesday"],
}


def refused(project, candidate, *flags):
    before = project.files()
    result = project.fails("add", "--file", "-", *flags, stdin=candidate)
    assert project.files() == before
    return result
