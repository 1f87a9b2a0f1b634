from tests.project import Project


def test_init_is_safe_to_repeat_and_survives_a_clone(folder, tmp_path):
    result = folder.ok("init")
    assert (result["status"], result["root"]) == ("initialized", str(folder.root))
    folder.configure(search={"limit": 3})
    before = folder.files()
    folder.ok("init")
    assert folder.files() == before
    folder.commit()
    folder.git("clone", "-q", ".", tmp_path / "clone")
    assert all((tmp_path / "clone" / name).is_dir() for name in ("memories", "test-cases"))


def test_init_in_a_project_uses_a_hidden_folder_that_is_found_from_below(folder):
    folder.write("src/app.py", "")
    assert folder.ok("init")["root"] == str(folder.root / ".memory")
    assert (folder.root / ".git").is_dir()
    Project(folder.root / "src").ok("add", "A fact.", "--id", "m", "--untested")
    assert folder.ok("search", "fact")["matches"][0]["path"] == ".memory/memories/m.json"


def test_init_path_is_exact_and_no_git_makes_none(folder):
    folder.ok("init", "--path", "a/b", "--no-git")
    assert not list(folder.root.rglob(".git"))
    assert folder.ok("--store", "a/b", "list") == folder.ok("list", "--store", "a/b")
