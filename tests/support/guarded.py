"""A repository with the git hooks installed."""

import pytest

BROKEN, GOOD = "[[nowhere]]\n", "All is well.\n"


@pytest.fixture
def guarded(project, setup):
    project.write("concepts/a.md", "The first page.\n")
    project.write("concepts/b.md", "The second page.\n")
    project.commit()
    setup(project)
    return project


def commit(project, *flags):
    return project.git("commit", "-q", "-m", "Change", *flags, check=False)


def is_refused(done, cause="dangling_link"):
    assert done.returncode == 0 or cause in done.stdout + done.stderr, done.stderr
    return done.returncode != 0


def stage(project, path, content):
    project.write(path, content)
    project.git("add", path)
