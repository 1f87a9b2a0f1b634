"""Links, reload and Back."""

import re

from tests.report.browsing import expect, listed, node


def test_back_forward_and_reload_keep_to_the_report(visit, shop):
    page = visit(shop)
    panel, chosen = page.get_by_role("dialog"), page.locator(".map .chosen")
    page.locator("#filter").press_sequentially("canary")
    page.get_by_label("Kind").select_option("semantic")
    page.locator("#entries").get_by_role("link", name="canary").click()
    panel.get_by_role("link", name="Releases").click()
    page.reload()
    expect(panel).to_contain_text("How a change ships.")
    page.get_by_role("button", name="Show on the map").click()
    expect(chosen).to_be_in_viewport()
    page.reload()
    expect(chosen).to_have_attribute("aria-label", re.compile("^Releases"))
    expect(chosen).to_be_in_viewport()
    node(page, "vat").click()
    page.go_back()
    expect(chosen).to_have_attribute("aria-label", re.compile("^Releases"))
    page.go_back()
    page.go_back()
    expect(panel).to_contain_text("A canary takes 5%")
    page.go_back()
    expect(panel).to_be_hidden()
    assert listed(page) == ["canary"]
    page.go_back()
    expect(page.get_by_label("Kind")).to_have_value("")
    page.go_back()  # All the letters are one step.
    expect(page.locator("#filter")).to_have_value("")
    page.go_forward()
    expect(page.locator("#filter")).to_have_value("canary")


def test_an_address_opens_the_same_view_afresh(visit, shop):
    page = visit(shop)

    def assert_reopens():
        address, rows = page.url, listed(page)
        page.goto("about:blank")
        page.goto(address)
        expect(page.locator("#learning rect")).to_have_count(6)
        assert rows and listed(page) == rows
        expect(page.locator("#entries tbody tr").first).to_be_in_viewport()

    page.get_by_role("button", name="Activation", exact=True).click()
    page.get_by_role("button", name="Next").click()
    assert_reopens()
    dot = page.locator("#use circle").first
    count = int(dot.get_attribute("aria-label").split()[0])
    dot.dispatch_event("click")
    expect(page.get_by_role("status")).to_have_text(f"{count} entries")
    assert_reopens()
    page.get_by_role("button", name="1 failing").click()
    assert_reopens()


def test_any_id_has_an_address_and_a_wrong_address_does_no_harm(visit, project):
    odd = "a&b=c #1? 100% é"
    project.write("memories/odd.json", {"id": odd, "priority": 60, "content": "An odd name."})
    page = visit(project)
    file, panel = page.url, page.get_by_role("dialog")
    page.goto(file + page.locator("#entries tbody a").get_attribute("href"))
    expect(panel).to_contain_text("An odd name.")
    page.keyboard.press("Escape")
    expect(page).to_have_url(f"{file}#")
    page.goto(f"{file}#nowhere?entry=gone%&node=gone&page=-9&sort=x&state=y")
    expect(panel).to_contain_text("no such entry")
    assert listed(page) == [odd]
