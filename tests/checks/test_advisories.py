def test_a_query_that_only_copied_keywords_answer_warns(project):
    queries = ["which storage engine", "postgresql storage", "database"]
    project.memory(
        "db", "The database is PostgreSQL.", queries, keywords=["storage engines", "sql"]
    )
    (warning,) = project.ok("test")["warnings"]
    assert warning["code"] == "keyword_only"
    assert warning["message"].startswith(
        "'which storage engine' passes only because keywords repeats 'storage engines',"
    )


def test_a_keyword_that_the_content_has_too_is_no_copy(project):
    project.memory("db", "The database is PostgreSQL.", ["postgresql"], keywords=["postgresql"])
    project.ok("test", "--strict")
