def test_newer_format_is_refused(project):
    project.write("memory.config.json", {"format": 2})
    assert project.fails("search", "x")["error"] == "unsupported_format"


def test_wrong_setting_is_named(project):
    project.configure(search={"limit": "many", "langauges": ["de"]})
    messages = " ".join(warning["message"] for warning in project.fails("test")["warnings"])
    assert "'search.limit' must be" in messages
    assert "Did you mean 'search.languages'" in messages
