from tests.support.delivering import ASKS, stock


def test_prompts_are_shown_with_their_own_verdicts(visit, project):
    page = visit(stock(project, queries=[ASKS], prompts=[ASKS], silent_on=[ASKS]))
    assert "must not deliver" in page.inner_text("#tests")
    page.locator("#tests .finding .link").first.click()
    shown = " ".join(page.get_by_role("dialog").inner_text().split()).lower()
    for verdict in ("found by passes", "delivered for passes", "silent on fails"):
        assert f"must be {verdict}" in shown
