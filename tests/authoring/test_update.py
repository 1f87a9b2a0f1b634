import pytest


def test_update_changes_only_its_own_line(project):
    original = (
        '\ufeff{\r\n\t"content": "Caf\\u00e9 rules.",\r\n\t"id": "m",\r\n\t"x": {"a": [1,2]},\r\n'
        '\t"tags": ["a", "b"],\r\n\t"priority": 60\r\n}'
    )
    project.write("memories/other-name.json", original)
    result = project.ok("update", "m", "--tag", "a", "--tag", "c")
    assert result["previous"] == {"tags": ["a", "b"]}
    assert project.read("memories/other-name.json") == original.replace('"b"', '"c"')


def test_update_sends_test_fields_through(deploy):
    patch = {"content": "Deploys are on Friday.", "must_include": "Friday", "priority": "90"}
    result = deploy.ok("update", "deploy-day", "--file", "-", "--add-query", "friday", stdin=patch)
    assert result["previous"]["content"] == "Deploys are on Tuesday."
    assert deploy.load("test-cases/deploy-day.json") == {
        "memory_id": "deploy-day",
        "priority": 90,
        "queries": ["deploy", "friday"],
        "must_include": ["Friday"],
    }
    assert "must_include" not in deploy.load("memories/deploy-day.json")


def test_update_that_breaks_its_own_test_is_refused(deploy):
    result = deploy.fails("update", "deploy-day", "--content", "Deploys are on Friday.")
    assert (result["status"], result["failures"][0]["missing_phrases"]) == (
        "unfindable",
        ["Tuesday"],
    )


def test_replacing_queries_says_which_were_dropped(deploy):
    result = deploy.ok("update", "deploy-day", "-q", "tuesday")
    assert result["warnings"][0]["code"] == "queries_dropped"


def test_update_with_nothing_new_leaves_no_diff(deploy):
    before = deploy.files()
    assert "previous" not in deploy.ok("update", "deploy-day", "--priority", 60)
    assert deploy.files() == before


def test_null_removes_a_field_but_not_a_required_one(project):
    project.memory("m", "A fact.", subject="x", pinned=True)
    project.ok("update", "m", "--unset", "subject", "--no-pinned")
    assert list(project.load("memories/m.json")) == ["id", "priority", "content"]
    assert project.fails("update", "m", "--unset", "content")["status"] == "invalid"


@pytest.mark.parametrize("flags", [("--tier", "important"), ("--priority", 80, "--unset", "kind")])
def test_removing_an_absent_field_writes_no_null(deploy, flags):
    deploy.ok("update", "deploy-day", *flags)
    deploy.ok("retire", "deploy-day")
    deploy.ok("restore", "deploy-day")
    assert list(deploy.load("memories/deploy-day.json")) == ["id", "priority", "content"]


def test_add_query_joins_a_query_given_as_one_string(deploy):
    words = ("update", "deploy-day", "--file", "-", "--add-query", "tuesday")
    deploy.ok(*words, stdin={"queries": "deploys"})
    assert deploy.load("test-cases/deploy-day.json")["queries"] == ["deploys", "tuesday"]
    assert deploy.fails(*words, stdin=[1, 2])["status"] == "invalid"


def test_update_of_what_search_leaves_out_says_so(deploy):
    assert "warnings" not in deploy.ok("update", "deploy-day", "--tier", "deprecated")
    assert (
        deploy.ok("update", "deploy-day", "--tier", "normal")["warnings"][0]["code"] == "not_live"
    )


def test_new_content_over_changed_code_is_anchored_anew(project):
    project.write("app.py", "PORT = 80\n")
    project.ok("add", "The port is 80.", "--id", "port", "-q", "port", "--cite", "app.py")
    project.write("app.py", "PORT = 81\n")
    assert "warnings" not in project.ok("update", "port", "--content", "The port is 81.")
    assert "stale" not in project.ok("show", "port")


def test_commas_part_tags_in_flags_as_they_do_in_files(deploy):
    deploy.ok("update", "deploy-day", "--tag", "ops, ci", "--tag", "web")
    assert deploy.load("memories/deploy-day.json")["tags"] == ["ops", "ci", "web"]
    assert [deploy.ok("list", "--tag", tags)["total"] for tags in ("web,ops", "web,x")] == [1, 0]


def test_a_conflict_that_is_written_names_a_command_and_not_a_flag(project):
    project.memory("old", "Deploys go out on Tuesdays.", status="retired")
    project.memory("new", "Deploys go out on Fridays.")
    [warning] = project.ok("restore", "old")["warnings"]
    assert "`memory-cli link old new --relation distinct_from`" in warning["message"]
    assert "--supersedes" not in warning["message"]


@pytest.mark.parametrize(
    "words",
    [
        ("search", "alpha"),
        ("show", "x"),
        ("update", "x", "--tag", "a"),
        ("retire", "x"),
        ("delete", "x", "--force"),
    ],
)
def test_a_second_file_with_the_id_is_named(project, words):
    project.memory("x", "Alpha one.", priority=80)
    project.write("memories/x copy.json", {"id": "x", "priority": 60, "content": "Alpha two."})
    [warning] = project.ok(*words)["warnings"]
    assert (warning["code"], warning["path"]) == ("duplicate_id", "memories/x copy.json")
