"""The report in Chromium. The `visit` fixture fails a test on any console message or request."""

import json
import re

import pytest

from tests.report.browsing import expect, listed, node
from tests.report.stores import commit

MARKUP = "</script><img src=x onerror=alert(1)><!--<script> &amp; $style `x`"


def test_every_section_tells_its_part(visit, shop):
    page = visit(shop)
    told = {
        "health": ["Failing", "1 test fails, 1 entry is stale and 1 review is waiting."],
        "tests": ["undo an outage", "rollback", "does not find it", "changelog"],
        "stale": ["shop/receipts.py::upload has changed", "Try uploads for longer"],
        "reviews": ["-Refunds are accepted for 30 days.", "+Refunds are accepted for 60 days."],
        "use": ["Most used", "upload-retries"],
        "learning": ["over 6 sessions, rising", "Shorten the canary"],
    }
    for section, texts in told.items():
        for text in texts:
            expect(page.locator(f"#{section}")).to_contain_text(text)
    assert page.locator("#stale mark").all_inner_texts() == ["3", "5"]
    expect(page.locator("#learning rect")).to_have_count(6)
    expect(page.locator("#growth circle").last).to_have_attribute(
        "aria-label", "2026-05-14: 23 entries"
    )
    page.locator("#use circle.warn").click()
    expect(page.get_by_role("dialog")).to_contain_text("A receipt upload is tried three times.")


def test_an_empty_store_says_what_to_do(visit, project):
    page = visit(project)
    expect(page.locator("#health")).to_contain_text("memory-cli add")
    expect(page.locator("section .empty")).to_have_count(10)
    assert not re.search("NaN|undefined|null", page.inner_text("body"))


def test_a_cited_file_that_is_gone_shows_what_it_held(visit, project):
    project.write("limits.py", "MOST = 12\n")
    project.commit()
    project.ok("add", "The limit is twelve.", "-q", "limit", "--cite", "limits.py")
    project.git("rm", "limits.py")
    expect(visit(project).locator("#stale .diff .bad").first).to_have_text("-MOST = 12")


def test_a_review_written_by_hand_cannot_break_the_page(visit, project):
    project.memory("day", "Deploys go out on Tuesdays.", ["deploys"])
    review = {"id": "r", "memory_id": "day", "kind": "correction", "base": "0" * 64}
    proposed = {"content": "Deploys go out on Fridays.", "weight": float("nan"), "x": "\ud800"}
    review |= {"proposed": proposed, "reasons": ["It moved."], "status": "pending"}
    project.write("reviews/r.json", json.dumps(review | {"proposed": {"content": "Fridays."}}))
    project.write("reviews/odd.json", json.dumps(review | {"id": "odd"}))
    project.write("reviews/gone.json", json.dumps(review | {"id": "gone", "memory_id": "gone"}))
    page = visit(project)
    expect(page.locator("#reviews")).to_contain_text("the entry has changed since")
    assert listed(page) == ["day"]


def test_the_table_filters_sorts_and_turns_pages(visit, shop):
    shop.memory("lunch", "Team lunch is at the Café Zürich.", priority=10)
    page = visit(shop)
    page.get_by_role("button", name="Next").click()
    expect(page.get_by_role("status")).to_have_text("26–30 of 30 entries")
    assert listed(page)[-1] == "lunch"
    for typed, found in {
        "ZURICH cafe": ["lunch"],
        "twice webhooks": ["webhooks"],
        "(*": [],
    }.items():
        page.fill("#filter", typed)
        assert listed(page) == found
    page.fill("#filter", "")
    page.get_by_label("State").select_option("stale")
    assert listed(page) == ["upload-retries"]
    page.get_by_role("button", name="1 failing").click()
    assert listed(page) == ["rollback"]
    page.get_by_role("button", name="releases", exact=True).last.click()
    page.get_by_role("button", name="Activation", exact=True).click()
    assert (len(listed(page)), listed(page)[0]) == (5, "deploy-day")
    page.get_by_role("button", name="Only tag releases").click()
    assert listed(page)[:2] == ["upload-retries", "deploy-day"]


def test_the_graph_can_be_clicked_through(visit, shop):
    page = visit(shop)
    panel = page.locator("#graph aside")
    node(page, "upload-retries").click()
    expect(page.locator(".map .edge.near")).to_have_count(1)
    panel.get_by_role("link", name="idempotency").click()
    expect(page.locator(".map .edge.near")).to_have_count(2)
    assert panel.locator("li").all_text_contents() == ["Paymentssupports", "upload-retriesrelated"]
    before = node(page, "vat").get_attribute("cx")
    page.get_by_label("Zoom in").click()
    assert node(page, "vat").get_attribute("cx") != before
    panel.get_by_role("button", name="Details").click()
    expect(page.get_by_role("dialog")).to_contain_text("Every charge has an idempotency key.")


def test_it_works_by_keyboard(visit, shop):
    page = visit(shop)
    press, focused = page.keyboard.press, page.locator(":focus")
    press("/")
    page.keyboard.type("canary hour")
    for _ in range(10):  # three menus, six headings, and the one row
        press("Tab")
    press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("A canary takes 5%")
    press("Escape")
    expect(focused).to_have_text("canary")

    page.get_by_label("Zoom in").focus()
    press("Tab")
    start = focused.get_attribute("aria-label")
    press("ArrowLeft")
    reached = focused.get_attribute("aria-label")
    assert reached != start
    press("Enter")
    expect(page.locator(".map .chosen")).to_have_attribute("aria-label", reached)
    press("Tab")
    expect(focused).to_have_text("Details")
    press("Escape")
    expect(page.locator(".map .chosen")).to_have_count(0)


@pytest.mark.parametrize("system", ["light", "dark"])
def test_the_theme_follows_the_system_and_the_button(visit, project, system):
    page = visit(project, color_scheme=system)

    def theme():
        colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
        return "dark" if int(re.search(r"\d+", colour)[0]) < 128 else "light"

    assert theme() == system
    page.click("#theme")
    assert theme() != system


def test_a_phone_needs_no_scrolling_sideways(visit, shop):
    shop.memory("w" * 120, "w" * 400, ["z" * 200], tags=["t" * 120], priority=99)
    page = visit(shop, width=360)
    expect(page.locator("#learning rect")).to_have_count(6)
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_stored_text_stays_text(visit, project):
    author, entry_id = "&lt;b&gt; & $name `x`", f"id {MARKUP}".replace("/", "")
    project.write("app.py", f"# {MARKUP}\n")
    project.commit()
    project.ok("add", "Plain.", "--id", "plain", "-q", "plain", "--cite", "app.py")
    project.write("app.py", f"# {MARKUP} changed\n")
    edges = [{"to": "plain", "relation": "related", "note": MARKUP}]
    fields = {"tags": [MARKUP], "source": MARKUP, "needs_review": MARKUP, "edges": edges}
    content = f"{MARKUP} \u202ereversed"
    project.write(
        "memories/odd.json", {"id": entry_id, "priority": 90, "content": content} | fields
    )
    case = {"memory_id": "__proto__", "priority": 90, "queries": [MARKUP]}
    project.write("test-cases/odd.json", case)
    project.write("concepts/page.md", f"# <b>Title</b>\n\n{MARKUP} [[plain]]\n")
    commit(project, MARKUP, 1, author)
    project.ok("session", "start", "--task", MARKUP, "--knowledge", 1)
    project.ok("session", "end", "--summary", "Done.", "--knowledge", 9)

    page = visit(project)
    for section in ("tests", "stale", "reviews", "learning", "entries"):
        expect(page.locator(f"#{section}")).to_contain_text(MARKUP)
    expect(page.locator("#growth")).to_contain_text(author)
    assert page.locator("#entries .tag").first.inner_text() == MARKUP
    assert listed(page)[0] == entry_id
    assert page.inner_text("#reviews .command") == f"memory-cli review reject '{entry_id}'"
    node(page, entry_id).click()
    page.get_by_role("button", name="Details").click()
    expect(page.locator("#detail-title")).to_have_text(entry_id)
    expect(page.locator("#detail .text")).to_have_text(f"{MARKUP} \\u202ereversed")
    expect(page.locator("#detail")).to_contain_text(f"by {author}")
    assert (page.locator("img, b").count(), page.locator("script").count()) == (0, 2)


def test_the_policy_would_stop_what_got_past_the_scripts(visit, project):
    page = visit(project)
    with pytest.raises(Exception, match="TrustedHTML"):
        page.evaluate("document.body.innerHTML = '<b>markup</b>'")
    assert page.evaluate("fetch('data:,text').then(() => 'fetched', () => 'refused')") == "refused"
    page.errors.clear()


def test_a_large_graph_is_drawn_in_part_and_can_be_walked_to_its_end(visit, project):
    for number in range(600):
        edges = [{"to": f"m{number // 2}", "relation": "supports"}]
        project.memory(f"m{number}", f"Fact number {number}.", edges=edges, kind="episodic")
    page = visit(project)
    expect(page.locator(".map circle")).to_have_count(200)
    expect(page.locator("#graph")).to_contain_text("200 of 600 linked entries")
    assert len(listed(page)) == 25
    expect(node(page, "m599")).to_have_count(0)
    page.fill("#filter", "number 599")
    page.locator("#entries").get_by_role("link", name="m599").click()
    page.get_by_role("button", name="Show on the map").click()
    expect(node(page, "m599")).to_have_class(re.compile("chosen"))
    expect(node(page, "m299")).to_be_in_viewport()


def test_without_scripts_it_gives_the_counts(visit, project):
    project.memory("day", "Deploys go out on Tuesdays.", ["parking"])
    page = visit(project, java_script_enabled=False)
    assert "1 entry, 1 failing test" in page.inner_text("body")


def test_the_contents_mark_a_last_section_that_is_short(visit, project):
    project.memory("only", "One fact.", ["fact"])
    page = visit(project)
    page.locator("#contents").get_by_text("Entries").click()
    expect(page.locator("#contents [aria-current]")).to_have_text("Entries")
