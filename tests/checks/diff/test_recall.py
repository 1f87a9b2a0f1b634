def test_a_rival_breaks_a_test_and_removing_it_fixes_that(base):
    base.memory("rival", "Something else.", triggers=["production deploys"])
    result = base.fails("diff")
    assert [(f["memory_id"], f["outranked_by"]) for f in result["tests"]["broken"]] == [
        ("deploy", ["rival"])
    ]
    assert result["rank_changes"] == [
        {"memory_id": "deploy", "query": "production deploys", "before": 1, "after": 2}
    ]
    base.commit()
    base.edit("memories/spare.json", priority=61)
    assert base.ok("diff")["tests"]["broken"] == [], "it failed before this change too"
    assert [fix["memory_id"] for fix in base.ok("diff", "HEAD", "HEAD~")["tests"]["fixed"]] == [
        "deploy"
    ]


def test_a_failure_blocks_only_at_a_blocking_priority(base):
    base.memory("minor", "The plant needs water.", ["unrelated"], priority=40)
    assert base.ok("diff")["tests"]["broken"][0]["severity"] == "warning"
    base.fails("diff", "--fail-on", "broken")
    base.commit()
    base.edit("memories/minor.json", priority=100)
    assert base.fails("diff")["failed_on"] == ["blocking"]
