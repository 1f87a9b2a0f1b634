def test_config_wins_over_a_folder_named_memories(folder, monkeypatch):
    folder.write("memories/holiday.txt", "")
    folder.ok("init", "--path", ".memory")
    assert ".memory" in folder.ok("add", "A fact.", "--untested")["path"]
    monkeypatch.setenv("MEMORY_CLI_STORE", "nowhere")
    assert folder.fails("list")["path"] == str(folder.root / "nowhere")


def test_no_store(folder):
    result = folder.fails("search", "x")
    assert (result["error"], result["path"]) == ("memory_project_not_found", str(folder.root))


def test_personal_store_is_made_on_first_use_and_labelled(project):
    project.ok("add", "I prefer tabs.", "--id", "tabs", "-q", "tabs", "--user")
    result = project.ok("search", "tabs")
    assert (result["matches"], [match["id"] for match in result["personal"]]) == ([], ["tabs"])
    assert project.ok("test")["total"] == 0


def test_dry_run_checks_all_and_makes_no_personal_store(project, private_environment):
    adding = ("add", "I prefer tabs.", "--user", "--dry-run", "-q")
    assert project.ok(*adding, "tabs")["status"] == "added"
    assert project.fails(*adding, "zebras")["error"] == "unfindable"
    assert not (private_environment / "personal").exists()
