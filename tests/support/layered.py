"""An organisation's store, and repositories that include it, made with the real git."""

import json
import shutil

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
        project.git(*LOCAL, "submodule", "add", "-q", "../org", "vendor/org")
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


@pytest.fixture(scope="session")
def templates(tmp_path_factory):
    return tmp_path_factory.mktemp("layered")


def _built_once(template, root, build):
    """The first test builds the repository at `root`, and later ones get a copy there."""
    origin = template.with_suffix(".origin")
    if not origin.exists():
        build(root)
        shutil.copytree(root, template, ignore=shutil.ignore_patterns("memory-cli", "*.sample"))
        origin.write_text(root.parent.as_posix())
        return Project(root)
    shutil.copytree(template, root)
    # A submodule's URL is to lead to this test's own organisation.
    for config in (root / ".git/config", *root.glob(".git/modules/vendor/org/config")):
        config.write_text(config.read_text().replace(origin.read_text(), root.parent.as_posix()))
    project = Project(root)
    project.git("update-index", "--refresh")
    return project


@pytest.fixture
def organisation(templates, tmp_path):
    return _built_once(templates / "org", tmp_path / "org", _build_organisation)


def _build_organisation(root):
    org = new_repository(root)
    org.write("policy/logging.md", "Addresses are personal data.\n")
    org.commit()
    add(org, "no-pii", RULE, "customer email in logs", "--pinned", "--cite", "policy/logging.md")
    add(org, "deploy-day", DEPLOYS, "when do production deploys go out")
    add(org, "ruff", INDENT, "how are python files formatted", "--applies-to", "**/*.py")
    org.commit()


@pytest.fixture(params=["submodule", "subtree"])
def shop(request, templates, tmp_path, organisation):
    """A project that includes the organisation's store, in each of the two ways."""
    return _built_once(
        templates / request.param,
        tmp_path / "shop",
        lambda root: vendor(new_repository(root), organisation, request.param),
    )


@pytest.fixture
def monorepo(templates, tmp_path, organisation):
    """A store at the top that includes the organisation's, and one in each of three packages."""
    return _built_once(
        templates / "mono", tmp_path / "mono", lambda root: _build_monorepo(root, organisation)
    )


def _build_monorepo(root, organisation):
    top = new_repository(root)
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
    vendor(top, organisation, "submodule")
