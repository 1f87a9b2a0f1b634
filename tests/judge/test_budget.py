from tests.support.verifying import outcome


def test_the_budget_is_daily(cited, judge):
    cited.configure(verify={"daily_budget": 2})
    flags = ("--judge", judge.says("valid"), "--now")
    for _ in range(2):
        outcome(cited, *flags, "2030-01-01")
    assert cited.fails("verify", "retries", *flags, "2030-01-01")["error"] == "judge_budget"
    assert len(judge.prompts) == 2
    assert outcome(cited, *flags, "2030-01-02") == "revalidated"
