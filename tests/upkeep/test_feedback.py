from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.project import warning_codes
from tests.support.delivering import ASKS, KAFKA_TEST, UNRELATED, hook_block, stock
from tests.support.usage import score


def test_parallel_writers_lose_no_feedback(cited):
    with ThreadPoolExecutor(4) as pool:
        runs = list(pool.map(lambda _: cited.spawn("feedback", "retries", "useful"), range(4)))
    assert score(cited)["useful"] == sum(run.code == 0 for run in runs) == 4


def test_a_miss_becomes_a_test_that_fails_until_it_is_mended(cited):
    words = ("feedback", "retries", "useful", "--query", "flaky transfers", "--as-test")
    assert cited.ok(*words)["warnings"][0]["code"] == "test_fails"
    assert cited.fails("test")["failures"][0]["query"] == "flaky transfers"
    cited.ok("update", "retries", "--keyword", "flaky transfers")
    assert "warnings" not in cited.ok(*words)
    assert cited.ok("test")["total"] == 2


def test_a_wrong_hit_joins_must_not_return(cited):
    cited.memory("size", "Uploads are limited to 5 MB.")
    words = ("feedback", "size", "not", "--as-test", "--query")
    assert cited.fails(*words, "something else")["error"] == "no_such_test"
    cited.ok(*words, "How often are uploads retried?")
    assert cited.load("test-cases/retries.json")["must_not_return"] == ["size"]
    cited.fails("feedback", "size", "useful", "--as-test", code=2)
    assert cited.fails("feedback", "sise", "useful")["error"] == "not_found"


def test_feedback_says_when_its_test_will_not_run(cited):
    cited.ok("retire", "retries")
    result = cited.ok("feedback", "retries", "useful", "--query", "uploads", "--as-test")
    assert warning_codes(result) == ["not_live"]


@pytest.mark.parametrize("name", ["guide", "concepts/guide.md"])
def test_a_page_goes_by_its_slug_or_its_file(project, name):
    project.write("concepts/guide.md", "Deploy on Tuesdays.")
    page = "concepts/guide"
    assert [each["id"] for each in project.ok("verify", name, page)["results"]] == [page]
    assert project.ok("feedback", name, "useful")["id"] == page
    assert project.ok("feedback", name, "useful", "-q", "deploy", "--as-test")["id"] == page
    assert project.ok("delete", name, page, "--force")["deleted"] == [page]


def test_a_logged_injection_becomes_a_test_of_silence(project):
    hook_block(stock(project), ASKS)
    result = project.ok("feedback", "kafka", "not", "--as-test")
    assert (result["prompt"], warning_codes(result)) == (ASKS, ["test_fails"])
    assert project.fails("test")["failures"][0]["reason"] == "delivered"
    project.ok("feedback", "kafka", "not", "--as-test", "--query", ASKS)
    assert project.load(KAFKA_TEST)["silent_on"] == [ASKS]
    project.ok("feedback", "kafka", "useful", "--as-test")
    assert project.load(KAFKA_TEST).keys() == {"memory_id", "queries", "prompts"}
    assert project.ok("test")["total"] == 2


def test_a_missed_prompt_becomes_a_test_of_delivery(project):
    stock(project).configure(context={"prompt_budget_tokens": 0})
    asked = "Does Redis evict the admin's sessions too?"
    assert not hook_block(project, asked)
    assert warning_codes(project.ok("feedback", "redis", "useful", "--as-test")) == ["test_fails"]
    project.ok("feedback", "redis", "useful", "--as-test", "--prompt", UNRELATED)
    assert project.load("test-cases/redis.json")["prompts"] == [asked, UNRELATED]
    project.fails("feedback", "redis", "not", "--as-test", code=2)
    project.fails("feedback", "redis", "not", "--prompt", "a", "--query", "b", code=2)
