def test_restore_undoes_retire_to_the_byte(deploy):
    before = deploy.files()
    assert deploy.ok("retire", "deploy-day", "--reason", "old")["status"] == "retired"
    assert deploy.found("deploy") == []
    assert deploy.ok("test")["total"] == 0
    assert deploy.ok("list")["memories"][0]["status"] == "retired"
    deploy.ok("restore", "deploy-day")
    assert deploy.files() == before


def test_retiring_again_prints_the_reason_that_it_replaced(deploy):
    assert "previous" not in deploy.ok("retire", "deploy-day", "--reason", "old")
    assert deploy.ok("retire", "deploy-day", "--reason", "x")["previous"] == {
        "retired_reason": "old"
    }


def test_retire_and_restore_keep_a_status_of_the_authors_own(project):
    page = "---\nstatus: accepted\n---\n# Use queues\n"
    project.write("concepts/adr.md", page)
    project.ok("retire", "adr")
    assert project.found("queues") == []
    project.ok("restore", "adr")
    assert project.read("concepts/adr.md") == page


def test_a_page_is_retired_and_restored_to_the_same_bytes(repo):
    page = "---\nversion: 3.10  # kept\n---\n# Kayaks\nStored in the shed.\n"
    repo.write("concepts/kayaks.md", page)
    repo.ok("retire", "concepts/kayaks", "--reason", "sold: all")
    assert repo.found("kayaks") == []
    repo.ok("restore", "concepts/kayaks")
    assert repo.read("concepts/kayaks.md") == page
