def test_secret_can_be_allowed_and_is_masked_in_the_log(project):
    token = "ghp_" + "a1B2" * 9
    project.ok("add", f"The fake token is {token}.", "--untested", "--allow", "secret")
    project.ok("search", f"fake {token}")
    (log,) = (project.root / ".git/memory-cli").rglob("usage.jsonl")
    assert "fake [secret]" in log.read_text()
