"""An organisation's store, and repositories that include it, made with the real git."""

import json

import pytest

from tests.project import Project

RULE = "Never write customer email addresses to logs."
DEPLOYS = "Production deploys go out on Tuesdays."
INDENT = "Python files are formatted with ruff."
LOCAL = ("-c", "protocol.file.allow=always")


def new_repository(root):
    project = Project(root)
    project.git("init", "-q")
    project.write("README.md", f"# {root.name}\n")
    project.ok("init")
    return project


def add(project, entry_id, content, query, *flags):
    return project.ok("add", content, "--id", entry_id, *flags, "-q", query)


def include(project, *folders, config=".memory/memory.config.json"):
    project.write(config, project.load(config) | {"include": list(folders)})


def vendor(project, organisation, way):
    """Bring the organisation's store in at vendor/org, as a submodule or as a subtree."""
    project.commit()
    if way == "submodule":
        project.git(*LOCAL, "submodule", "add", "-q", organisation.root, "vendor/org")
    else:
        _copy_tree(project, organisation)
    include(project, "vendor/org")
    project.commit()
    return project


def upgrade(project, organisation):
    if (project.root / ".gitmodules").exists():
        project.git(*LOCAL, "submodule", "update", "-q", "--remote")
    else:
        project.git("rm", "-rq", "vendor/org")
        _copy_tree(project, organisation)


def _copy_tree(project, organisation):
    """What `git subtree add --squash` leaves. Not every git comes with that command."""
    project.git("fetch", "-q", organisation.root, "main")
    project.git("read-tree", "--prefix=vendor/org/", "-u", "FETCH_HEAD")


def hook(project, event, session="s", **fields):
    """The block that Claude Code would be given."""
    payload = {"hook_event_name": event, "session_id": session, "cwd": str(project.root)} | fields
    printed = project.run("hook", stdin=payload).out
    return json.loads(printed)["hookSpecificOutput"]["additionalContext"] if printed else ""


def read_file(project, path, session="s"):
    return hook(project, "PostToolUse", session, tool_name="Read", tool_input={"file_path": path})


def package(repository, name):
    return Project(repository.root / "packages" / name)


@pytest.fixture
def organisation(tmp_path):
    org = new_repository(tmp_path / "org")
    org.write("policy/logging.md", "Addresses are personal data.\n")
    org.commit()
    add(org, "no-pii", RULE, "customer email in logs", "--pinned", "--cite", "policy/logging.md")
    add(org, "deploy-day", DEPLOYS, "when do production deploys go out")
    add(org, "ruff", INDENT, "how are python files formatted", "--applies-to", "**/*.py")
    org.commit()
    return org


@pytest.fixture(params=["submodule", "subtree"])
def shop(request, tmp_path, organisation):
    """A project that includes the organisation's store, in each of the two ways."""
    return vendor(new_repository(tmp_path / "shop"), organisation, request.param)


@pytest.fixture
def monorepo(tmp_path, organisation):
    """A store at the top that includes the organisation's, and one in each of three packages."""
    top = new_repository(tmp_path / "mono")
    add(top, "pnpm", "Install dependencies with pnpm.", "install dependencies", "--pinned")
    for name in ("api", "web", "jobs"):
        each = package(top, name)
        each.write("main.py", f"NAME = {name!r}\n")
        each.ok("init")
        add(
            each,
            f"{name}-owner",
            f"The {name} team reviews this package.",
            "who reviews",
            "--pinned",
        )
    return vendor(top, organisation, "submodule")
