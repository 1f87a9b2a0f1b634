import pytest

_OWNERS = """alder birch cedar dogwood elder fir ginkgo hazel ironwood juniper kapok larch maple
nutmeg oak pine quince rowan spruce teak""".split()


@pytest.fixture
def services(project):
    """Twenty tested memories, committed. Each has a word of its own."""
    for number, name in enumerate(_OWNERS):
        content = f"The {name} service listens on port {8000 + number}."
        project.memory(f"svc-{number:02}", content, [f"{name} port"])
    project.commit()
    return project


@pytest.fixture
def halved(services):
    """The same, with every other memory and its test gone from the work tree."""
    for number in range(0, len(_OWNERS), 2):
        for folder in ("memories", "test-cases"):
            (services.root / folder / f"svc-{number:02}.json").unlink()
    return services


@pytest.fixture
def store(project):
    project.memory("deploy", "Deploys go out on Tuesdays.", ["when do we deploy"], priority=90)
    project.memory("pnpm", "Install with pnpm.", ["package manager", "install"], kind="procedural")
    project.memory("gone", "Install with npm.", ["npm"], status="retired")
    return project
