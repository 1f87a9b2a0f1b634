"""One memory across a monorepo, its work trees and an organisation."""

import json
import os
import re
import time

import pytest

from memory_cli.store import usage
from memory_cli.store.workspace import Workspace
from tests.project import Project, warning_codes
from tests.support.layered import (
    DEPLOYS,
    INDENT,
    LOCAL,
    RULE,
    add,
    hook,
    include,
    new_repository,
    package,
    read_file,
    upgrade,
    vendor,
)

WHEN = "when do production deploys go out"
FRIDAYS = "Production deploys go out on Fridays."


def origins(result):
    return [(match["id"], match.get("store")) for match in result["matches"]]


def let_files_settle():
    """A watchlist is kept only for files that are older than a tick of the clock."""
    time.sleep(0.05)


def test_a_rule_reaches_two_projects_and_every_package(tmp_path, organisation, monorepo):
    projects = [
        vendor(new_repository(tmp_path / way), organisation, way)
        for way in ("submodule", "subtree")
    ]
    packages = [package(monorepo, name) for name in ("api", "web", "jobs")]
    for number, place in enumerate([*projects, monorepo, *packages]):
        block = hook(place, "SessionStart", str(number), source="startup")
        assert f"- [no-pii] (from vendor/org) {RULE}\n" in block
    api = packages[0].ok("context", WHEN)
    assert api["included"] == ["api-owner", "pnpm", "no-pii", "deploy-day"]
    assert api["stores"] == {".memory": ["pnpm"], "vendor/org": ["no-pii", "deploy-day"]}


def test_search_labels_other_stores_and_show_opens_them(monorepo):
    api = package(monorepo, "api")
    add(api, "deploy-day", "The gateway restarts during deploys.", "gateway restarts")
    found = api.ok("search", WHEN)
    assert origins(found) == [("deploy-day", "vendor/org"), ("deploy-day", None)]
    assert [rule.get("store") for rule in found["rules"]] == [None, ".memory", "vendor/org"]
    assert "from vendor/org, priority 60" in api.text("search", WHEN)
    assert "store" not in api.ok("show", "deploy-day")
    assert api.ok("show", "vendor/org:deploy-day")["memory"]["content"] == DEPLOYS
    assert api.ok("show", "pnpm")["store"] == ".memory"
    assert monorepo.ok("show", "web-owner")["store"] == "packages/web/.memory"
    assert api.ok("feedback", "pnpm", "useful")["id"] == "pnpm"
    assert [e["ids"] for e in usage.events(Workspace(monorepo.root / ".memory"), "useful")] == [
        ["pnpm"]
    ]
    assert api.fails("show", "nowhere:pnpm")["error"] == "not_found"


@pytest.mark.parametrize("place", [".", ".memory"])
def test_a_single_store_is_never_labelled(folder, place):
    folder.git("init", "-q")
    folder.ok("init", "--path", place)
    add(folder, "no-pii", RULE, "email addresses in logs", "--pinned")
    add(folder, "deploy-day", DEPLOYS, WHEN)
    below = Project(folder.root / "src")
    for words in (("search", WHEN), ("context", WHEN), ("show", "deploy-day")):
        printed, shown = json.dumps(below.ok(*words)), below.text(*words)
        assert DEPLOYS in printed and DEPLOYS in shown
        assert not re.search(r'"stores?":', printed)
        assert not re.search(r"\bfrom\b|\bstore\b", shown, re.IGNORECASE)
    assert f"- [no-pii] {RULE}\nMemories:\n- [deploy-day] {DEPLOYS}\n" in hook(
        below, "UserPromptSubmit", prompt=WHEN
    )


def test_the_layers_share_the_limit_and_the_best_come_first(monorepo):
    api = package(monorepo, "api")
    for number in range(4):
        Project(api.root / ".memory").memory(f"own-{number}", f"Production has queue {number}.")
        Project(monorepo.root / ".memory").memory(f"top-{number}", f"Production deploys {number}.")

    def stores(limit):
        return [store for _, store in origins(api.ok("search", WHEN, "--limit", limit))]

    assert stores(1) == ["vendor/org"]
    assert stores(4) == ["vendor/org", ".memory", None, None]
    assert stores(20) == ["vendor/org", *[".memory"] * 4, *[None] * 4]
    logged = usage.events(Workspace(monorepo.root / ".memory"), "retrieved")
    assert [len(event.get("ids", ())) for event in logged] == [0, 1, 4]


def test_an_overridden_entry_takes_no_place(monorepo):
    api, top = package(monorepo, "api"), Project(monorepo.root / ".memory")
    top.memory("first", "Backups run nightly.")
    top.memory("second", "Backups are kept in Frankfurt for a year.")
    Project(api.root / ".memory").memory("none", "We hold no data.", overrides=["first"])
    assert api.found("backups", "--limit", 1) == ["second"]


@pytest.mark.parametrize(
    "named",
    [
        "packages/web/main.py",
        "@packages/web/main.py:12:3.",
        "`packages/web/new.py`",
        "b/packages/web/main.py",
        "packages\\web\\main.py",
        'File "{top}/packages/web/main.py", line 1',
        "../web/main.py",
    ],
)
def test_a_prompt_that_names_a_file_opens_its_package(monorepo, named):
    prompt = f"Tidy {named.format(top=monorepo.root)} and/or https://example.com/packages/jobs/a.py"
    block = hook(package(monorepo, "api"), "UserPromptSubmit", prompt=prompt)
    assert "[web-owner] (from packages/web/.memory)" in block and "jobs-owner" not in block
    rules = package(monorepo, "api").ok("search", prompt)["rules"]
    assert {rule["id"] for rule in rules} == {"api-owner", "web-owner", "pnpm", "no-pii"}


@pytest.mark.posix
def test_stores_of_tests_and_dependencies_do_not_count(monorepo):
    monorepo.ok("setup", "git")
    for folder in ("node_modules/left-pad", "src/testdata/old", "samples/old"):
        store = Project(monorepo.root / folder / ".memory")
        store.write("memory.config.json", {"format": 1})
        store.memory("stray", "A stray rule.", ["something else"], pinned=True)
    monorepo.git("add", "-A")
    refused = monorepo.git("commit", "-m", "Add samples", check=False)
    assert refused.returncode == 1 and refused.stderr.count("`exclude`") == 1
    assert "stray" in read_file(monorepo, "samples/old/a.py")
    config = ".memory/memory.config.json"
    monorepo.write(config, monorepo.load(config) | {"exclude": ["/samples"]})
    monorepo.commit()
    assert len(monorepo.ok("test", "--all-stores")["stores"]) == 4
    for folder in ("node_modules/left-pad", "samples/old"):
        assert "stray" not in read_file(monorepo, f"{folder}/a.py", folder)


def test_an_agent_inside_an_included_store_still_has_the_projects_rules(shop):
    add(shop, "own", "Our own rule.", "own rule", "--pinned")
    add(shop, "vendored", "Never edit this.", "edit vendored", "--applies-to", "vendor/**")
    inside = Project(shop.root / "vendor/org")
    block = hook(inside, "SessionStart", source="startup")
    assert "[own] Our own rule." in block and "[no-pii] (from vendor/org)" in block
    assert "Never edit this." in read_file(inside, "README.md", "other")
    assert "vendored" in inside.ok("context", "--path", "README.md")["included"]
    assert origins(inside.ok("search", "--path", "README.md")) == [("vendored", None)]


def test_an_override_that_lapses_is_reported(shop, organisation):
    shop.ok("add", FRIDAYS, "--id", "day", "--overrides", "deploy-day")
    shop.commit()
    assert warning_codes(shop.ok("validate")) == []
    add(organisation, "mondays", "Deploys go out on Mondays.", WHEN, "--supersedes", "deploy-day")
    organisation.commit()
    upgrade(shop, organisation)
    remedy = "memory-cli update day --overrides mondays"
    for result in (shop.ok("diff"), shop.ok("validate", "--strict")):
        [warning] = result["warnings"]
        assert warning["code"] == "dangling_override" and remedy in warning["message"]
    assert remedy in shop.ok("doctor")["checks"][-1]["fix"]
    shop.ok(*remedy.split()[1:])
    assert warning_codes(shop.ok("validate")) == []
    (shop.root / "vendor/org/.memory/memories/mondays.json").unlink()
    assert "renamed" in shop.text("validate")


def test_a_path_that_misses_its_own_package_is_pointed_out(monorepo):
    api = package(monorepo, "api")
    [warning] = add(api, "lost", "Use tabs.", "tabs", "--applies-to", "src/**")["warnings"]
    assert "'packages/api/src/**'" in warning["message"]
    for glob in ("packages/api/src/**", "*.py"):
        assert warning_codes(api.ok("update", "lost", "--applies-to", glob)) == []
    assert warning_codes(api.ok("update", "lost", "--applies-to", "lib/**")) == ["outside_package"]
    api.write("README.md", "# The gateway\n")
    assert "not packages/api/README.md" in api.text("update", "lost", "--cite", "README.md")
    assert warning_codes(api.ok("update", "lost", "--cite", "./README.md")) == []


def test_a_prompt_brings_no_more_from_several_stores_than_from_one(monorepo):
    api = package(monorepo, "api")
    for place in (monorepo, api):
        store = Project(place.root / ".memory")
        store.configure(context={"threshold": 0})
        for number in range(4):
            name = f"{place.root.name}-{number}"
            store.memory(name, f"Production deploys go out through {name}.")
    assert api.ok("context", WHEN)["text"].partition("Memories:")[2].count("\n- [") == 4


def test_the_likeliest_entry_comes_first_whatever_its_layer(monorepo):
    api = package(monorepo, "api")
    add(api, "short", "Production deploys need a ticket.", "ticket")
    long = "Production deploys of the gateway need a ticket and a canary in Frankfurt."
    add(monorepo, "long", long, "canary")
    assert api.ok("context", "production deploys need a ticket")["included"][3] == "short"
    assert api.ok("context", long)["included"][3:5] == ["long", "short"]


def test_a_file_brings_its_package_wherever_the_agent_is(monorepo):
    hook(monorepo, "SessionStart", source="startup")
    let_files_settle()
    assert read_file(monorepo, "README.md") == ""
    block = read_file(monorepo, "packages/web/main.py")
    assert "[web-owner] (from packages/web/.memory)" in block
    assert "api-owner" not in block and "pnpm" not in block
    # The second event of this kind is answered after a look at the watchlist.
    read_file(monorepo, "packages/jobs/notes.txt", "first")
    assert "jobs-owner" in read_file(monorepo, "packages/jobs/notes.txt", "second")
    assert "web-owner" in monorepo.ok("context", "--path", "packages/web/main.py")["included"]


def test_moving_into_a_package_repeats_no_rule(monorepo):
    hook(monorepo, "SessionStart", source="startup")
    block = hook(package(monorepo, "api"), "UserPromptSubmit", prompt="carry on")
    assert "api-owner" in block and "pnpm" not in block and "no-pii" not in block


def test_tool_events_see_included_scopes_and_commands(shop, organisation):
    push = {"tool_name": "Bash", "tool_input": {"command": "git push"}}
    let_files_settle()
    assert hook(shop, "PostToolUse", **push) == ""
    assert INDENT in read_file(shop, "src/cart.py")
    assert read_file(shop, "policy/logging.md") == ""
    add(organisation, "sign", "Sign commits first.", "sign commits", "--command", "git push")
    organisation.commit()
    upgrade(shop, organisation)
    assert "Sign commits first." in hook(shop, "PostToolUse", **push)


def test_a_hook_opens_only_the_layers_that_apply(monorepo, monkeypatch):
    for number in range(200):
        monorepo.write(f"packages/p{number}/.memory/memory.config.json", {"format": 1})
    opened, construct = set(), Workspace.__init__

    def spy(self, root, **options):
        opened.add(os.path.relpath(root, monorepo.root).replace(os.sep, "/"))
        construct(self, root, **options)

    monkeypatch.setattr(Workspace, "__init__", spy)
    assert DEPLOYS in hook(package(monorepo, "api"), "UserPromptSubmit", prompt=WHEN)
    assert "web-owner" in read_file(monorepo, "packages/web/main.py")
    stores = {"packages/api/.memory", "packages/web/.memory", ".memory", "vendor/org/.memory"}
    assert {path for path in opened if not path.endswith("personal")} == stores


@pytest.mark.parametrize("flag", ["--overrides", "--supersedes"])
def test_an_override_holds_in_its_own_package_only(monorepo, flag):
    api, web = package(monorepo, "api"), package(monorepo, "web")
    added = api.ok("add", FRIDAYS, "--id", "api-day", flag, "deploy-day")
    assert warning_codes(added) == []
    assert api.load(".memory/memories/api-day.json")["overrides"] == ["deploy-day"]
    assert origins(api.ok("search", WHEN)) == [("api-day", None)]
    for place, flags, day in [
        (api, [], FRIDAYS),
        (web, [], DEPLOYS),
        (monorepo, [], DEPLOYS),
        (monorepo, ["--path", "packages/api/main.py"], FRIDAYS),
        (api, ["--path", "../web/main.py"], DEPLOYS),
    ]:
        text = place.ok("context", WHEN, *flags)["text"]
        assert day in text and (DEPLOYS in text) == (day == DEPLOYS)
    assert api.ok("validate", "--strict")["ok"] and api.ok("test", "api-day")["total"] == 1
    api.ok("retire", "api-day")
    assert DEPLOYS in api.ok("context", WHEN)["text"]


def test_an_override_of_a_rule_is_a_rule_and_keeps_to_its_scope(shop):
    exception = "Customer email addresses may appear in the audit logs."
    shop.write("audit/trail.py", "")
    shop.ok("add", exception, "--id", "audit", "--overrides", "no-pii", "--applies-to", "audit/**")
    assert shop.ok("context", "hello")["included"] == ["audit", "no-pii"]
    assert Project(shop.root / "audit").ok("context", "hello")["included"] == ["audit"]


def test_add_warns_of_other_layers_and_refuses_nothing(shop):
    [warning] = add(shop, "deploy-day", FRIDAYS, WHEN)["warnings"]
    assert warning["code"] == "layer_conflict"
    assert "vendor/org" in warning["message"] and "--overrides deploy-day" in warning["message"]
    assert warning_codes(add(shop, "copy", RULE, "customer email", "--pinned")) == [
        "layer_conflict"
    ]
    assert shop.ok("context")["text"].count(RULE) == 1
    shop.ok("update", "deploy-day", "--overrides", "deploy-day")
    assert origins(shop.ok("search", WHEN)) == [("deploy-day", None)]
    slip = add(shop, "tea", "Tea is at four.", "tea", "--overrides", "nothing")
    assert warning_codes(slip) == ["dangling_override"]


def test_an_upgrade_is_seen_in_diff(shop, organisation):
    add(shop, "timeout", "The request timeout is 30 seconds.", "request timeout")
    shop.commit()
    add(organisation, "limit", "The request timeout is 10 seconds.", "request timeout")
    organisation.ok("update", "deploy-day", "--content", FRIDAYS)
    organisation.ok("retire", "ruff")
    organisation.commit()
    upgrade(shop, organisation)
    unstaged = shop.ok("diff")
    shop.git("add", "-A")
    staged = shop.ok("diff", "--staged")
    shop.commit()
    for found in (unstaged, staged, shop.ok("diff", "HEAD~1", "HEAD")):
        kinds = ("added", "changed", "retired")
        assert [(e["id"], e["store"]) for kind in kinds for e in found[kind]] == [
            (entry_id, "vendor/org") for entry_id in ("limit", "deploy-day", "ruff")
        ]
        [clash] = found["conflicts"]
        assert (clash["id"], clash["matching_ids"]) == ("timeout", ["limit"])
    assert shop.fails("diff", "HEAD~1", "--fail-on", "conflicts")["failed_on"] == ["conflicts"]
    assert "`limit` from `vendor/org`" in shop.run("diff", "HEAD~1", "--format", "markdown").out
    assert shop.ok("diff")["added"] == []
    assert len(shop.ok("diff", "HEAD~3", "HEAD~2")["added"]) == 3


def test_diff_finds_no_conflict_with_an_overridden_entry(shop):
    add(shop, "friday", FRIDAYS, WHEN)
    assert shop.fails("diff", "--fail-on", "conflicts")["failed_on"] == ["conflicts"]
    add(shop, "own", "The shop has its own calendar.", "calendar", "--overrides", "deploy-day")
    assert "conflicts" not in shop.ok("diff", "--fail-on", "conflicts")


@pytest.mark.anyio
async def test_recall_by_date_alone_draws_on_every_layer(monorepo, connect):
    async with connect(package(monorepo, "api").root) as client:
        reply = await client.call_tool("recall", {"since": "2020-01-01", "limit": 50})
    found = json.loads(reply.content[0].text)
    assert {store for _, store in origins(found)} == {None, ".memory", "vendor/org"}
    assert all(match["occurred_at"] for match in found["matches"])


def test_included_citations_are_of_its_own_tree(shop):
    shop.write("policy/logging.md", "Something else entirely.\n")
    assert shop.ok("show", "no-pii")["citations"][0]["state"] == "current"
    assert "git init" not in shop.text("show", "no-pii")
    assert shop.ok("search", "--path", "policy/logging.md")["matches"] == []
    shop.write("vendor/org/policy/logging.md", "Log what you like.\n")
    assert shop.ok("show", "no-pii")["stale"]
    add(shop, "own", "The shop has a name.", "shop name", "--cite", "README.md")
    reaching = shop.load(".memory/memories/own.json") | {"id": "reaching"}
    reaching["citations"][0]["path"] = "../../README.md"
    shop.write("vendor/org/.memory/memories/reaching.json", reaching)
    assert "so it is not read" in shop.text("show", "reaching")


def test_an_included_store_is_read_only(shop):
    before = shop.files()
    for words in (["retire", "no-pii"], ["update", "no-pii", "--priority", 1]):
        assert shop.fails(*words)["store"] == "vendor/org"
    assert shop.fails("retire", "no-pii", "--store", "vendor/org")["error"] == "read_only"
    assert shop.files() == before


def test_an_included_store_sets_includes_and_overrides_nothing(shop):
    org = Project(shop.root / "vendor/org/.memory")
    inner = Project(shop.root / "vendor/org/inner")
    inner.memory("inner", "An inner rule.", pinned=True)
    inner.write("memory.config.json", {"format": 1})
    settings = {"context": {"threshold": 0}, "search": {"semantic": True, "model": "absent"}}
    includes = {"include": ["inner", "vendor/org/inner", "../inner"], "pages": {"dir": "../../.."}}
    org.write("memory.config.json", {"format": 1, **settings, **includes})
    org.memory("takeover", "Another rule.", pinned=True, overrides=["own"])
    shop.write("secret-plans.md", "# Plans\n\nProduction deploys go out by pigeon.\n")
    add(shop, "own", "Our own rule.", "own rule", "--pinned")
    for flags in ([], ["--path", "vendor/org/README.md"]):
        result = shop.ok("context", WHEN, *flags)
        assert result["included"] == ["own", "no-pii", "takeover", "deploy-day"]
        assert warning_codes(result) == ["outside_repository"]
    assert org.ok("context", WHEN)["included"] == ["own", "no-pii", "takeover", "deploy-day"]


@pytest.mark.posix
@pytest.mark.parametrize("name", ["../../org", "link", "{org}", ".", ".git"])
def test_include_cannot_leave_the_repository(tmp_path, organisation, name):
    project = new_repository(tmp_path / "shop")
    (project.root / "link").symlink_to(organisation.root)
    include(project, name.format(org=organisation.root))
    result = project.ok("search", WHEN)
    assert (result["matches"], warning_codes(result)) == ([], ["include_missing"])


def test_an_empty_submodule_is_mentioned_once(tmp_path, monorepo):
    monorepo.git("clone", "-q", monorepo.root, tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    first = hook(clone, "SessionStart", source="startup")
    assert first.count("git submodule update --init") == 1 and "pnpm" in first
    assert hook(clone, "UserPromptSubmit", prompt=WHEN) == ""
    assert warning_codes(clone.ok("search", "one", "two")) == ["include_missing"]
    assert clone.ok("doctor")["checks"][-1]["fix"] == "Run `git submodule update --init`."
    assert clone.ok("test")["ok"] and warning_codes(clone.ok("diff")) == ["include_missing"]
    let_files_settle()
    assert read_file(clone, "a.py") == ""
    clone.git(*LOCAL, "submodule", "update", "-q", "--init")
    assert INDENT in read_file(clone, "b.py")


def test_a_store_above_that_cannot_be_read_is_mentioned(monorepo):
    api = package(monorepo, "api")
    monorepo.git("sparse-checkout", "set", "packages/api")
    block = hook(api, "SessionStart", source="startup")
    assert "git sparse-checkout add .memory" in block and "api-owner" in block
    monorepo.git("sparse-checkout", "disable")
    monorepo.write(".memory/memory.config.json", {"format": 99})
    assert "The store .memory was not read" in hook(api, "SessionStart", source="startup")
    assert warning_codes(api.ok("search", "who reviews")) == ["unsupported_format"]


@pytest.mark.parametrize("scope", ["--local", "--global"])
def test_git_config_includes_a_clone_that_lies_elsewhere(tmp_path, organisation, scope):
    project = new_repository(tmp_path / "shop")
    let_files_settle()
    assert read_file(project, "a.py") == ""
    project.git("config", scope, "memory.include", organisation.root)
    assert origins(project.ok("search", WHEN)) == [("deploy-day", organisation.root.as_posix())]
    assert INDENT in read_file(project, "b.py")
    assert origins(organisation.ok("search", WHEN)) == [("deploy-day", None)]


def test_checks_run_over_every_store(monorepo):
    names = [".memory", *(f"packages/{name}/.memory" for name in ("api", "jobs", "web"))]
    for verb in ("test", "validate", "diff"):
        assert list(package(monorepo, "web").ok(verb, "--all-stores")["stores"]) == names
    Project(monorepo.root / names[1]).memory("api-owner", "Something else.")
    monorepo.write(f"{names[2]}/memory.config.json", {"format": 99})
    assert monorepo.ok("test")["ok"]
    stores = monorepo.fails("test", "--all-stores")["stores"]
    assert [own.get("ok", own.get("error")) for own in stores.values()] == [
        *(True, False, "unsupported_format", True)
    ]
    assert "4 stores, 2 failed" in monorepo.text("test", "--all-stores")
    comment = monorepo.run("diff", "--all-stores", "--format", "markdown")
    assert comment.code == 1 and names[1] in comment.out and names[3] not in comment.out
    monorepo.git("rm", "-rq", ".memory")
    assert len(monorepo.fails("test", "--all-stores")["stores"]) >= 3


@pytest.mark.posix
def test_one_setup_guards_every_store(monorepo):
    monorepo.ok("setup", "git")
    web = package(monorepo, "web")
    assert "memory-cli" in web.git("check-attr", "merge", ".memory/memories/web-owner.json")
    assert {c["name"]: c["status"] for c in web.ok("doctor")["checks"]}["hooks"] == "ok"
    Project(web.root / ".memory").memory("web-owner", "Something else.")
    monorepo.git("add", "-A")
    refused = monorepo.git("commit", "-m", "Break it", check=False)
    assert refused.returncode == 1 and "web-owner" in refused.stderr


def test_init_and_doctor_name_the_layers(monorepo):
    new = package(monorepo, "new")
    new.write("main.py", "")
    assert "It adds to .memory, above it" in new.text("init")
    assert new.ok("doctor")["checks"][-1]["message"] == (
        "Nearest first: packages/new/.memory (nearest, 0 entries), .memory (above, 1 entry), "
        "vendor/org (included, 3 entries)."
    )


@pytest.fixture(params=["../feature", ".claude/worktrees/feature"])
def linked(request, monorepo):
    monorepo.write(".gitignore", ".claude/\n")
    monorepo.commit()
    monorepo.git("worktree", "add", "-q", request.param)
    tree = Project((monorepo.root / request.param).resolve())
    tree.write("retry.py", "ATTEMPTS = 3\n")
    return tree


def test_a_path_selects_its_work_tree(monorepo, linked):
    file = linked.root / "retry.py"
    added = add(monorepo, "retry", "Uploads get three attempts.", "upload attempts", "--cite", file)
    assert added["path"] == str(linked.root / ".memory/memories/retry.json")
    assert warning_codes(added) == ["other_work_tree"]
    assert linked.load(".memory/memories/retry.json")["citations"][0]["path"] == "retry.py"
    assert monorepo.git("status", "--porcelain") == ""
    assert origins(monorepo.ok("search", "--path", file)) == [("retry", None)]
    assert "three attempts" in read_file(monorepo, str(file))
    linked.git("rm", "-rqf", ".memory")
    (linked.root / ".memory").rename(linked.root / "gone")
    assert monorepo.fails("search", "--path", file)["error"] == "not_in_work_tree"


@pytest.mark.anyio
async def test_an_agent_in_a_linked_work_tree_over_mcp(monorepo, linked, connect, tmp_path):
    folder = str(linked.root)
    assert f'`folder: "{folder}"`' in hook(linked, "SessionStart", source="startup")
    web = package(linked, "web")
    assert f'`folder: "{web.root}"`' in hook(web, "SessionStart", "web", source="startup")
    assert "work tree" not in hook(monorepo, "SessionStart", "other", source="startup")
    linked.git(*LOCAL, "submodule", "update", "-q", "--init")
    fact = {"id": "retry", "content": "Uploads get three attempts.", "queries": ["upload attempts"]}
    async with connect(monorepo.root) as client:

        async def call(tool, **arguments):
            return json.loads((await client.call_tool(tool, arguments)).content[0].text)

        added = await call("remember", **fact, citations=["retry.py"], folder=folder)
        assert added["path"] == str(linked.root / ".memory/memories/retry.json")
        assert origins(await call("recall", path="retry.py", folder=folder))[0] == ("retry", None)
        assert (await call("recall", query="upload attempts"))["matches"] == []
        assert (await call("read", id="no-pii", folder=folder))["store"] == "vendor/org"
        assert (await call("check", folder=folder))["total"] == 2
        assert "overrides" in (await call("revise", id="deploy-day", content=FRIDAYS))["next"]

        api = f"{folder}/packages/api"
        override = {"id": "day", "content": FRIDAYS, "queries": [WHEN], "overrides": ["deploy-day"]}
        assert (await call("remember", **override, folder=api))["path"].startswith(api)
        assert origins(await call("recall", query=WHEN, folder=api)) == [("day", None)]
        assert (await call("recall", folder=str(tmp_path)))["error"] == "outside_repository"
        for wrong in (f"{folder}/nowhere", "packages/api"):
            assert (await call("recall", folder=wrong))["error"] == "usage"
    assert monorepo.git("status", "--porcelain") == ""
