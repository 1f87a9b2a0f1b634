import pytest


@pytest.fixture
def store(project):
    project.memory("deploy-day", "Production deploys go out on Tuesdays.")
    project.memory("cents", "Money amounts are stored as integer cents.")
    project.memory("pnpm", "Use pnpm to install JavaScript dependencies.")
    return project
