import json
import os
import subprocess
from unittest.mock import ANY

import pytest
import yaml

from memory_cli.commands._audit_view import FORMATS
from tests.project import ROOT, Project, warning_codes

CODE = "def retry_policy(tries):\n    wait = 2**tries\n    return wait\n"
MAKEFILE = "build:\n\tgo build\n\nclients:\n\tbuf generate --template clients.yaml\n"


@pytest.fixture
def repo(folder):
    """A repository with no store."""
    folder.git("init")
    folder.write("scripts/gen.sh", "#!/bin/sh\nprotoc api.proto\n")
    folder.write("scripts/keep.sh", "#!/bin/sh\n")
    folder.write("Makefile", MAKEFILE)
    folder.write("package.json", {"scripts": {"e2e": "playwright test", "lint": "eslint"}})
    folder.write("app/net.py", CODE + 'URL = environ["APP_URL"]\n')
    folder.write("app/client.py", "pass\n")
    folder.commit("Start")
    return folder


def instruct(repo, text, path="AGENTS.md"):
    repo.write(path, text)
    return repo.commit("Instruct")


def found(repo, *flags):
    findings = repo.run("audit", *flags).json["findings"]
    return [(f["line"], f["reference"], f.get("suggestion")) for f in findings]


@pytest.mark.parametrize(
    ("line", "reference", "path", "content"),
    [
        ("Run `scripts/gen.sh`.", "scripts/gen.sh", "scripts/gen.sh", None),
        ("Run ./scripts/gen.sh.", "./scripts/gen.sh", "scripts/gen.sh", None),
        ("See [it](scripts/gen.sh#L2).", "scripts/gen.sh", "scripts/gen.sh", None),
        ("Never edit `gen.sh` by hand.", "gen.sh", "scripts/gen.sh", None),
        ("Run `$REPO_ROOT/scripts/gen.sh`.", "scripts/gen.sh", "scripts/gen.sh", None),
        ("Run `.\\scripts\\gen.sh`.", "./scripts/gen.sh", "scripts/gen.sh", None),
        ("Run <code>scripts/gen.sh</code>.", "scripts/gen.sh", "scripts/gen.sh", None),
        ("Run `uv run make clients`.", "make clients", "Makefile", "build:\n"),
        ("Run `docker exec app make clients`.", "make clients", "Makefile", "build:\n"),
        ("Code is in `app/**/*.py`.", "app/", "app", None),
        ("Import `app.client`.", "app.client", "app/client.py", None),
        ("Run `make clients`.", "make clients", "Makefile", "build:\n\tgo build\n"),
        ("Run `make -j2 build clients`.", "make -j2 clients", "Makefile", "build:\n\tgo build\n"),
        ("Run `npm run e2e`.", "npm run e2e", "package.json", "{}"),
        ("Run `CI=1 pnpm e2e`.", "pnpm e2e", "package.json", None),
        ("Call `retry_policy()`.", "retry_policy", "app/net.py", "pass\n"),
        ("Call retry_policy first.", "retry_policy", "app/net.py", "pass\n"),
        ("Set `APP_URL`.", "APP_URL", "app/net.py", CODE),
    ],
)
def test_what_a_later_commit_removes_is_gone(repo, line, reference, path, content):
    instruct(repo, f"# Notes\n\n{line}\n")
    assert repo.ok("audit") == {"ok": True, "files": 1, "references": ANY, "findings": []}
    repo.write(path, content) if content else repo.git("rm", "-r", path)
    repo.write("CHANGELOG.md", f"Dropped {reference}.\n")
    commit = repo.commit("Drop it")
    instruct(repo, f"# Notes\n\n{line} Please.\n")
    before = repo.files()
    [finding] = repo.fails("audit")["findings"]
    assert (finding["code"], finding["path"], finding["line"]) == ("gone", "AGENTS.md", 3)
    assert (finding["reference"], finding["commit"]) == (reference, commit)
    assert "Drop it" in finding["message"]
    assert repo.fails("audit")["findings"] == [finding]
    assert repo.files() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be"])
def test_fix_changes_the_renamed_path_alone(repo, encoding):
    text = "é  \r\n`{0}` and [x]({0}#L1), not my-scripts/gen.sh.bak\r\nno line end"
    instruct(repo, text.format("scripts/gen.sh").encode(encoding))
    repo.git("mv", "scripts/gen.sh", "scripts/mid.sh")
    repo.commit()
    repo.git("mv", "scripts/mid.sh", "generate.sh")
    repo.commit()
    assert found(repo) == [(2, "scripts/gen.sh", "generate.sh")]
    assert [fixed["code"] for fixed in repo.ok("audit", "--fix")["fixed"]] == ["renamed"]
    assert repo.files()["AGENTS.md"] == text.format("generate.sh").encode(encoding)


def test_folders_targets_and_identifiers_are_renamed_too(repo):
    instruct(repo, "`scripts/`\n`make clients`\n`npm run e2e`\n`retry_policy()`\n")
    repo.git("mv", "scripts", "tools")
    repo.write("Makefile", MAKEFILE.replace("clients:", "sdk:"))
    repo.write("package.json", {"scripts": {"test:e2e": "playwright test", "lint": "eslint"}})
    repo.write("app/net.py", CODE.replace("retry_policy", "backoff"))
    repo.commit()
    repo.ok("audit", "--fix")
    assert repo.read("AGENTS.md") == "`tools/`\n`make sdk`\n`npm run test:e2e`\n`backoff()`\n"


def test_another_definition_in_its_place_is_no_rename(repo):
    instruct(repo, "`make clients`\n`retry_policy()`\n")
    repo.write("Makefile", "build:\n\tgo build\n\nlint:\n\tgo vet\n")
    repo.write("app/net.py", "def log(tries):\n    print(tries)\n")
    repo.commit()
    assert found(repo) == [(1, "make clients", None), (2, "retry_policy", None)]


def test_an_identifier_is_followed_to_the_commit_that_removes_it(repo):
    instruct(repo, "`retry_policy()`\n")
    repo.write("app/net.py", "pass\n")
    repo.write("app/retry.py", CODE)
    repo.commit()
    assert found(repo) == []
    repo.write("app/retry.py", "pass\n")
    commit = repo.commit()
    assert repo.fails("audit")["findings"][0]["commit"] == commit


def test_a_nested_file_speaks_of_its_own_folder(repo):
    repo.write("a/src/util.ts", "export const a = 1\n")
    repo.write("b/src/util.ts", "let other\n")
    instruct(repo, "Helpers are in `src/util.ts`.\n", "a/AGENTS.md")
    assert found(repo) == []
    repo.git("mv", "a/src/util.ts", "a/src/helpers.ts")
    repo.commit()
    assert found(repo) == [(1, "src/util.ts", "src/helpers.ts")]


def test_what_was_never_there_or_is_now_ignored_is_no_finding(repo):
    repo.write("gen/api.py", "x = 1\n")
    repo.write("dist/app.js", "x\n")
    repo.write("app/use.py", "from lib import use_effect\nuse_effect()\n")
    instruct(
        repo,
        "`dist/` `.env` `origin/main` `@scope/pkg` `path/to/file` `gen/api.py`\n`use_effect()`",
    )
    repo.git("rm", "-r", "gen", "dist", "app/use.py")
    repo.write(".gitignore", "dist/\n.env\n/gen/api.py\n")
    repo.commit()
    assert found(repo) == []
    unknown = [name["reference"] for name in repo.ok("audit", "--all")["unknown"]]
    assert unknown == ["origin/main", "path/to/file", "use_effect"]


@pytest.mark.parametrize(
    ("text", "is_finding"),
    [
        ("`old.yml` was deleted.", False),
        ("The `old.yml` workflow has been\nremoved.", False),
        ("We removed `a.yml` and `old.yml`.", False),
        ("`old.yml` no longer exists.", False),
        ("Use `new.yml` instead of `old.yml`.", False),
        ("Do not recreate old.yml.", False),
        ("Don’t use `old.yml`.", False),
        ("~~`old.yml`~~", False),
        ("`old.yml` has been split in two.", False),
        ("The removal of `old.yml` broke CI.", False),
        ("`old.yml` wurde gelöscht.", False),
        ("`old.yml` 已删除。", False),
        ("`old.yml`は削除されました。", False),
        ("`old.yml` 删除过期的缓存。", True),
        ("Don't add flat workflows like `old.yml`.", False),
        ("Don't edit `old.yml` by hand.", True),
        ("`old.yml` (removed in 2.0)", False),
        ("See `old.yml`. <!-- audit-ignore -->", False),
        ("<!-- audit-ignore: old.yml -->\nSee `old.yml`.", False),
        ("<!-- audit-ignore-file -->\n\nSee `old.yml`.", False),
        ("<!-- audit-ignore: other.yml -->\nSee `old.yml`.", True),
        ("A. <!-- audit-ignore -->\nSee `old.yml`.", True),
        ("`old.yml` lists the deleted users.", True),
        ("The cache was removed. See `old.yml`.", True),
    ],
)
def test_a_line_may_say_that_a_file_is_gone_or_be_excused(repo, text, is_finding):
    repo.write("old.yml", "on: push\n")
    instruct(repo, text)
    repo.git("rm", "old.yml")
    repo.commit()
    assert bool(found(repo)) == is_finding


def test_since_reports_what_broke_or_was_written_since(repo):
    instruct(repo, "`scripts/gen.sh`\n`make clients`\n")
    repo.git("rm", "scripts/gen.sh", "app/net.py")
    base = repo.commit()
    assert found(repo, "--since", base) == []
    repo.write("Makefile", "build:\n")
    instruct(repo, "`scripts/gen.sh`\n`make clients`\n`app/net.py`\n")
    assert found(repo, "--since", base) == [(2, "make clients", None), (3, "app/net.py", None)]
    assert repo.fails("audit", "--since", "nope")["error"] == "unknown_revision"


def test_a_removal_that_is_not_committed_has_no_commit(repo):
    instruct(repo, "`scripts/gen.sh`\n`retry_policy`\n")
    assert found(repo) == []
    (repo.root / "scripts/gen.sh").unlink()
    repo.write("app/net.py", "pass\n")
    assert [finding["commit"] for finding in repo.fails("audit")["findings"]] == [None, None]
    repo.git("checkout", ".")
    assert found(repo) == []


@pytest.mark.parametrize(
    ("flag", "code", "references"),
    [
        ("--depth=1", "shallow_clone", []),
        ("--filter=blob:none", "partial_clone", ["scripts/gen.sh"]),
    ],
)
def test_a_clone_that_lacks_history_says_so(repo, tmp_path, flag, code, references):
    instruct(repo, "`scripts/gen.sh` `make clients` `retry_policy`\n")
    repo.git("rm", "scripts/gen.sh", "Makefile", "app/net.py")
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", flag, repo.root.as_uri(), tmp_path / "clone")
    clone = Project(tmp_path / "clone")
    result = clone.run("audit").json
    assert [finding["reference"] for finding in result["findings"]] == references
    assert warning_codes(result) == [code]
    if code == "shallow_clone":
        assert "3 names" in result["warnings"][0]["message"]
        clone.git("fetch", "--unshallow")
        assert len(found(clone)) == 3


def test_the_store_included_files_and_named_markdown_are_read(repo):
    repo.ok("init")
    repo.ok("add", "Clients come from scripts/gen.sh.", "--id", "gen", "--query", "clients")
    repo.write("docs/included.md", "`scripts/gen.sh`\n")
    repo.write("README.md", "`scripts/gen.sh`\n")
    instruct(repo, "@docs/included.md\n")
    repo.git("rm", "scripts/gen.sh")
    repo.commit()
    paths = [finding["path"] for finding in repo.fails("audit")["findings"]]
    assert paths == ["docs/included.md", ".memory/memories/gen.json"]
    assert [f["path"] for f in repo.fails("audit", "README.md")["findings"]] == ["README.md"]
    repo.write(".memory/memory.config.json", {"format": 1, "audit": {"ignore": ["scripts/*"]}})
    assert repo.ok("audit")["excused"] == 2


def test_bad_input_is_named(repo, tmp_path):
    assert repo.fails("audit", "nope.md")["error"] == "unreadable_file"
    assert Project(tmp_path / "plain").fails("audit")["error"] == "not_a_repository"
    instruct(repo, b"caf\xe9 `scripts/gen.sh`")
    assert warning_codes(repo.ok("audit")) == ["parse_failure"]


def test_a_repository_with_no_commit_passes(folder):
    folder.git("init")
    folder.write("AGENTS.md", "`src/a.py` `some_name` `make it`\n")
    assert folder.ok("audit")["files"] == 1


def test_each_format(repo):
    instruct(repo, "\n`scripts/gen.sh`\n", "a,b/AGENTS.md")
    repo.git("rm", "scripts/gen.sh")
    commit = repo.commit("Drop 100% | @all")[:8]
    outputs = {name: repo.run("audit", "--format", name) for name in ("text", *FORMATS)}
    assert {run.code for run in outputs.values()} == {1}
    assert outputs["text"].out.startswith("a,b/AGENTS.md:2  scripts/gen.sh is gone\n")
    assert f"{commit} Drop 100% | @all\n" in outputs["text"].out
    assert outputs["github"].out.startswith("::error file=a%2Cb/AGENTS.md,line=2,")
    assert "Drop 100%25" in outputs["github"].out
    assert "`Drop 100% \\| @all` |" in outputs["markdown"].out
    [result] = json.loads(outputs["sarif"].out)["runs"][0]["results"]
    assert result["ruleId"] == "gone"
    assert result["locations"][0]["physicalLocation"]["region"] == {"startLine": 2}


def test_the_commit_hook_names_the_lines_that_this_commit_makes_false(repo):
    instruct(repo, "`scripts/gen.sh`\n`retry_policy()`\n`make clients`\n`npm run e2e`\n")
    repo.write("package.json", "{}")
    repo.commit()
    assert repo.run("hook", "pre-commit").err == ""
    repo.git("mv", "scripts/gen.sh", "scripts/generate.sh")
    repo.write("app/net.py", "pass\n")
    repo.git("add", "-A")
    repo.write("Makefile", "not-staged:\n")
    run = repo.run("hook", "pre-commit")
    assert (run.code, run.err.splitlines()[:3]) == (
        0,
        [
            "This commit makes 2 lines of instructions false:",
            "AGENTS.md:1  scripts/gen.sh is now scripts/generate.sh",
            "AGENTS.md:2  retry_policy is gone",
        ],
    )


@pytest.mark.posix
@pytest.mark.parametrize("has_store", [False, True])
def test_the_action_fails_a_pull_request_that_makes_a_line_false(repo, tmp_path, has_store):
    script = yaml.safe_load((ROOT / "action.yml").read_text())["runs"]["steps"][-1]["run"]
    if has_store:
        repo.ok("init")
    base, summary = instruct(repo, "`scripts/gen.sh`\n"), tmp_path / "summary"
    given = {"PROGRAM": "memory-cli", "BASE": base, "GITHUB_STEP_SUMMARY": str(summary)}

    def run_action():
        command = ["bash", "-eo", "pipefail", "-c", script]
        return subprocess.run(command, cwd=repo.root, env=os.environ | given, capture_output=True)

    assert run_action().returncode == 0
    repo.git("rm", "scripts/gen.sh")
    repo.commit()
    done = run_action()
    assert done.returncode == 1
    assert done.stdout.startswith(b"::error file=AGENTS.md,line=1")
    assert ("## Memory diff" in summary.read_text()) == has_store


@pytest.mark.parametrize(
    ("removed", "kept", "line"),
    [
        ("vendor/example.org/lib/x.go", "main.go", "Use `example.org/lib`."),
        ("tool.cfg", "main.go", "The program reads `tool.cfg`."),
        (".claude/hooks/a.sh", "web/hooks/use.ts", "React hooks are in `hooks/`."),
        ("utils.py", "lib/utils.py", "Helpers are in `utils.py`."),
        ("data/task_1.txt", "main.go", "Name a task like `task_1.txt`."),
        ("web/app/api/route.ts", "main.go", "Run `pnpm --filter @app/api test` in `@app/*`."),
        ("examples/proxy/config.yaml", "main.go", "Pass your `config.yaml`."),
        ("api/health/route.ts", "main.go", "Poll `/health`."),
    ],
)
def test_a_removed_path_that_the_line_does_not_mean(repo, removed, kept, line):
    repo.write(removed, "old\n")
    repo.write(kept, 'load("tool.cfg")\n')
    instruct(repo, line, ".claude/skills/a/SKILL.md")
    repo.git("rm", removed)
    repo.commit()
    assert found(repo) == []


@pytest.mark.parametrize(
    ("path", "content", "line", "references"),
    [
        (".env.example", "A=1", "Keep keys in `.env`.", []),
        ("src/user.service.ts", "1", "See `src/user.service`.", ["src/user.service"]),
        ("lsp.go", 'const Kind = "refactor"', "Start a commit with `refactor:`.", []),
        ("deploy.yml", "tasks:\n  restart: always", "List `tasks`, then `restart`.", []),
        ("a.ts", "let a = [1] as const satisfies A", "Prefer `satisfies`.", []),
        ("site.js", 'thank("JaneDoe")', "Ask JaneDoe.", []),
        ("site.js", 'on("pageView")', "Send `pageView`.", ["pageView"]),
        ("tests/test_db.py", "user_links = 1", "See the table `user_links`.", []),
        ("match.py", "from fuzzy import ratio", "We use `fuzzy` for its `ratio`.", ["fuzzy"]),
        ("mix.exs", '  def aliases do\n    [\n    ci: ["test"]\n  end', "`mix ci`", ["mix ci"]),
        ("kinds.go", 'const Kind = "toml"', "See `other.toml`.", []),
        ("docs/my notes.md", "1", "See `docs/my notes.md`.", ["docs/my notes.md"]),
        (
            "core/Cargo.toml",
            'name = "app-core"',
            "`cargo test -p app-core`",
            ["cargo test -p app-core"],
        ),
        ("Cargo.toml", '[[bin]]\nname = "gen"', "`cargo run --bin gen`", ["cargo run --bin gen"]),
        ("Cargo.toml", '[[bin]]\nname = "kept"', "`cargo run --bin kept`", []),
        ("justfile", 'ship env="prod":\n  ./ship', "`just ship prod`", ["just ship"]),
    ],
)
def test_what_a_line_names_of_a_removed_file(repo, path, content, line, references):
    repo.write(path, content)
    repo.write("src/bin/kept.rs", "fn main() {}")
    instruct(repo, line)
    repo.git("rm", path)
    repo.commit()
    assert [reference for _, reference, _ in found(repo)] == references


def test_fix_writes_a_memory_as_any_change_does(repo, monkeypatch):
    repo.ok("init")
    test = ("--query", "clients", "--must-include", "scripts/gen.sh")
    repo.ok("add", "Clients come from scripts/gen.sh.", "--id", "gen", *test)
    instruct(repo, "Run `scripts/gen.sh`.")
    repo.git("mv", "scripts/gen.sh", "scripts/make.sh")
    repo.commit()
    with monkeypatch.context() as patch:
        patch.setenv("MEMORY_CLI_READ_ONLY", "1")
        refusal = repo.run("audit", "--fix").json
    assert refusal["error"] == "read_only"
    repo.ok("maintain")
    assert len(repo.ok("audit", "--fix")["fixed"]) == 2
    memory = repo.load(".memory/memories/gen.json")
    assert (memory["references"], memory.get("needs_review")) == (["scripts/make.sh"], None)
    repo.ok("test")


def test_since_says_how_to_deepen_a_clone_that_lacks_the_commit(repo, tmp_path):
    instruct(repo, "Run `scripts/gen.sh`.")
    repo.git("clone", "--depth=1", repo.root.as_uri(), str(tmp_path / "clone"))
    refusal = Project(tmp_path / "clone").run("audit", "--since", "HEAD~1").json
    assert "--unshallow" in refusal["message"]


@pytest.mark.parametrize(("space", "end"), [("\xa0", "\n"), (" ", "\r"), (" ", "\r\n")])
def test_spaces_and_line_ends_of_any_kind(repo, space, end):
    lines = ["```sh", f"make{space}clients", "```", "`make build` <!-- audit-ignore -->"]
    (repo.root / "AGENTS.md").write_bytes(end.join(lines).encode())
    repo.commit()
    repo.git("rm", "Makefile")
    assert found(repo) == [(2, "make clients", None)]


@pytest.mark.parametrize(
    ("name", "path", "content"),
    [
        ("schema.prisma", "db/schema.prisma", "model A {}"),
        ("setup.ps1", "setup.ps1", "exit"),
        ("rake db:seed_all", "Rakefile", "namespace :db do\n  task :seed_all\nend\n"),
        ("uv run mytool", "pyproject.toml", '[project.scripts]\nmytool = "a:b"\n'),
        ("tox -e lint", "tox.ini", "[testenv:lint]\n"),
        ("nox -s docs", "noxfile.py", "@nox.session\ndef docs(session):\n    pass\n"),
        ("hatch run docs:serve", "hatch.toml", '[envs.docs.scripts]\nserve = "mkdocs serve"\n'),
        ("barBaz", "a.cpp", "int Foo::barBaz() {\n}\n"),
        ("toSlug", "a.kt", "fun <T> List<T>.toSlug() = 1\n"),
        ("FetchAsync", "a.cs", "  internal Task<int> FetchAsync()\n  {\n  }\n"),
        ("MaxSize", "a.cs", "  int MaxSize { get; set; }\n"),
    ],
)
def test_names_of_other_languages_and_tools(repo, name, path, content):
    repo.write(path, content)
    instruct(repo, f"Use `{name}`.")
    assert found(repo) == []
    repo.git("rm", path)
    repo.commit()
    assert found(repo) == [(1, name, None)]


def test_fix_spares_a_line_that_tells_of_the_rename(repo):
    told = "`app/net.py` → `app/io.py`\n`app/io.py` (was `app/net.py`)\n"
    instruct(repo, f"{told}See `app/net.py`.\n")
    repo.git("mv", "app/net.py", "app/io.py")
    repo.commit()
    repo.ok("audit", "--fix")
    assert repo.read("AGENTS.md") == f"{told}See `app/io.py`.\n"


def test_a_name_that_the_repository_had_by_chance_is_no_finding(repo):
    repo.write("tests/ExampleTest.php", "<?php\n")
    repo.write("tests/helper.rb", "def create_file\nend\ndef in_temp_dir\nend\n")
    repo.commit()
    repo.git("rm", "tests/ExampleTest.php")
    repo.commit()
    text = "Run `pest tests/ExampleTest.php`.\nUse the `create_file` tool.\nUse `in_temp_dir`.\n"
    instruct(repo, text)
    repo.git("rm", "tests/helper.rb")
    repo.commit()
    assert found(repo) == [(3, "in_temp_dir", None)]


def test_a_link_to_a_heading_that_was_removed(repo):
    kept = "## Use `it`!\n## Use it\n<a id='here'></a>\n"
    repo.write("docs/guide.md", f"# Guide\n## Set up\n{kept}")
    links = "".join(f"[a](docs/guide.md#{to})\n" for to in ("set-up", "use-it-1", "here", "never"))
    instruct(repo, f"{links}[b](#style)\n\nStyle\n-----\n")
    assert found(repo) == []
    repo.write("docs/guide.md", f"# Guide\n{kept}")
    commit = instruct(repo, f"{links}[b](#style)\n")
    assert found(repo) == [(1, "docs/guide.md#set-up", None), (5, "#style", None)]
    assert {finding["commit"] for finding in repo.fails("audit")["findings"]} == {commit}
    repo.git("rm", "docs/guide.md")
    assert {reference for _, reference, _ in found(repo)} == {"docs/guide.md", "#style"}


def test_a_folder_whose_files_are_now_ignored_is_no_finding(repo):
    instruct(repo, "Generated files are in `scripts/`.")
    repo.git("rm", "-r", "scripts")
    repo.write(".gitignore", "scripts/gen.sh\n")
    repo.commit()
    assert found(repo) == []


def test_a_line_is_judged_by_when_it_was_written(repo):
    stale = "Old clients come from `scripts/gen.sh`.\n"
    instruct(repo, stale)
    repo.git("rm", "scripts/gen.sh")
    instruct(repo, f"{stale}Buf took over from the retired shell script `scripts/gen.sh`.\n")
    assert found(repo) == [(1, "scripts/gen.sh", None)]


def test_a_bare_name_is_false_since_its_file_was_removed_and_not_since_it_moved(repo):
    repo.write("logger.py", CODE)
    instruct(repo, "Log with `logger.py`.")
    repo.git("mv", "logger.py", "app")
    repo.commit()
    assert found(repo) == []
    repo.git("rm", "app/logger.py")
    commit = repo.commit()
    assert [finding["commit"] for finding in repo.fails("audit")["findings"]] == [commit]


def test_a_file_of_an_example_is_meant_by_a_document_that_names_the_example(repo):
    repo.write("examples/proxy/src/start.py", CODE)
    repo.write("examples/proxy/README.md", "A proxy.\n")
    instruct(repo, "Go to `examples/proxy`.\n\nThen run `src/start.py`.")
    repo.git("rm", "examples/proxy/src/start.py")
    repo.commit()
    assert found(repo) == [(3, "src/start.py", None)]


def test_a_line_may_send_the_reader_to_history(repo):
    repo.git("rm", "scripts/gen.sh")
    repo.commit()
    instruct(repo, "Port from the historical generator, at a tag that has `scripts/gen.sh`.")
    assert found(repo) == []


def test_a_sample_of_code_does_not_mean_a_file_that_had_gone_before(repo):
    repo.git("rm", "app/client.py")
    repo.commit()
    instruct(repo, "```python\n# app/client.py\n```\n")
    assert found(repo) == []


def test_installed_skills_and_pages_about_agents_are_not_the_projects_instructions(repo):
    own = ["claude.md", ".claude/rules/agents.md", ".claude/skills/ours/SKILL.md"]
    for path in [*own, ".claude/skills/theirs/SKILL.md", "docs/agents.md"]:
        repo.write(path, "Run `scripts/gen.sh`.\n")
    repo.write("skills-lock.json", {"skills": {"theirs": {"sourceType": "github"}}})
    repo.commit()
    repo.git("rm", "scripts/gen.sh")
    repo.commit()
    assert [finding["path"] for finding in repo.fails("audit")["findings"]] == own
