"""Pages as they are rendered. The `visit` fixture fails a test on any request."""

from tests.report.browsing import expect, listed, node


def open_page(visit, project, text, **options):
    project.write("concepts/start.md", f"# Start\n\n{text}\n")
    page = visit(project, **options)
    page.goto(f"{page.url}#?entry=concepts/start")
    expect(page.locator("#detail-title")).to_have_text("Start")
    return page, page.locator("#detail .markdown")


def test_a_page_is_rendered_first_in_its_panel(visit, project):
    text = (
        "## Steps\n\n3. **Tag** it\n4. Run `[[make]]`\n\n| a | b |\n|-|-|\n| 1 | 2 |\n\n    x < y"
    )
    page, body = open_page(visit, project, text)
    shown = {"h3": "Steps", "ol[start='3'] strong": "Tag", "code": "[[make]]", "pre": "x < y"}
    for selector, content in shown.items():
        expect(body.locator(selector)).to_have_text(content)
    assert body.locator("td").all_inner_texts() == ["1", "2"]
    assert body.bounding_box()["y"] < page.locator("#detail .facts").bounding_box()["y"]


def test_links_of_each_style_can_be_followed(visit, project):
    filler = "Words.\n\n" * 60
    project.write("concepts/ops/on call.md", f"# Pager\n\n{filler}## Hand over\n\n{filler}")
    links = "[[on call]] [[on call#Hand over|a]] [b](ops/on%20call.md#hand-over) [[duty]] [[gone]]"
    page, body = open_page(visit, project, f"{links}\n\n[duty]: <ops/on call.md>")
    for name, is_deep in {"on call": False, "a": True, "b": True, "duty": False}.items():
        body.get_by_role("link", name=name, exact=True).click()
        expect(page.locator("#detail-title")).to_have_text("Pager")
        assert (body.get_by_text("Hand over").bounding_box()["y"] < 200) == is_deep
        page.go_back()
    expect(body.locator(".unlinked")).to_have_text("gone")


def test_html_stays_text_and_only_web_links_are_links(visit, project):
    raw = ["<script>alert(1)</script>", '<img src="logo.png" onerror="alert(1)">', "<b>bold</b>"]
    targets = ["javascript:alert(1)", "JaVa&#115;cript:alert(1)", "data:text/html,x", "//x.invalid"]
    links = [f"[x]({target}) <{target}>" for target in [*targets, "file:///x", "vscode://x"]]
    images = "![The logo](https://example.invalid/a.png) ![](b.png) ![[c.png]]"
    text = "\n\n".join([*raw, *links, images, "[Web](https://example.invalid/)"])
    _, body = open_page(visit, project, text)
    for written in [*raw, "Image: The logo", "Image: b.png"]:
        expect(body).to_contain_text(written)
    expect(body.locator("script, img, b")).to_have_count(0)
    expect(body.locator("a")).to_have_attribute("href", "https://example.invalid/")


def test_what_vaults_add_to_markdown(visit, project):
    text = (
        "%% a draft\n\n# with [[start]] %%\n\nOne[^1] and two[^b]. ^intro\n\n"
        "[^1]: https://example.invalid/\n[^b]: Two words.\n\n"
        "- [ ] open\n- [x] done\n\n> [!tip]- Try `it`\n> Today.\n\n> [!NOTE]\n> Plain.\n\n"
        "![[map.png|100]] `%% code %%` and 100%% sure"
    )
    page, body = open_page(visit, project, text)
    wanted = {
        ".comment": ["Comment: a draft # with [[start]]"],
        "sup": ["1", "b", "1", "b"],
        "li": ["☐ open", "☑ done"],
        ".callout-title": ["Tip: Try it", "Note"],
        "blockquote p": ["Today.", "Plain."],
        ".tag": ["Embed: map.png"],
        "a": [],
    }
    assert {selector: body.locator(selector).all_inner_texts() for selector in wanted} == wanted
    expect(body).to_contain_text("%% code %% and 100%% sure")
    expect(page.locator("#entries .clamped")).to_have_text("Start One1 and twob.")


def test_a_page_of_properties_alone_shows_them(visit, project):
    project.write("concepts/Noir.md", "Dark.\n")
    front = (
        'tags: [film]\ngenre: ["[[Noir]]", drama]\nyear: 1982\nrating:\ndb: pg://a:s3cr3tpw9x@db/x'
    )
    project.write("concepts/film.md", f"---\n{front}\n---\n")
    page = visit(project)
    page.fill("#filter", "1982")
    page.locator("#entries tbody .link").click()
    shown = page.locator("#detail .markdown li")
    assert shown.all_inner_texts()[:-1] == ["genre: Noir, drama", "year: 1982"]
    assert "s3cr3t" not in page.content()
    shown.get_by_role("link", name="Noir").click()
    expect(page.locator("#detail-title")).to_have_text("Noir")


def test_a_tag_lists_those_nested_under_it(visit, project):
    for name, tag in {"a": "ops", "b": "Ops/tls", "c": "opsgenie"}.items():
        project.write(f"concepts/{name}.md", f"Renew it. #{tag}\n")
    page = visit(project)
    page.get_by_role("button", name="ops", exact=True).click()
    assert listed(page) == ["concepts/a", "concepts/b"]


def test_deep_nesting_and_a_secret_split_by_markup(visit, project):
    text = f"{'*' * 3000}deep{'*' * 3000}\n\npostgres://app:s3cr3t*pw9*x@db/x"
    page, body = open_page(visit, project, text)
    expect(body).to_contain_text("deep")
    assert "s3cr3t" not in page.content()


def test_on_a_phone_close_and_every_section_stay_in_view(visit, project):
    wide = "| " + " | ".join(["heading"] * 12) + " |\n" + "|-" * 12 + "|\n\n"
    page, _ = open_page(visit, project, wide + "Words.\n\n" * 90, width=360)
    page.locator("#detail .facts").scroll_into_view_if_needed()
    close = page.get_by_role("button", name="Close")
    expect(close).to_be_in_viewport(ratio=1)
    assert page.locator("#detail").evaluate("(panel) => panel.scrollWidth <= panel.clientWidth")
    close.click()
    links = page.locator("#contents a").all()
    assert len(links) == page.locator("section").count()
    for link in links:
        expect(link).to_be_in_viewport(ratio=1)
        link.click()
        title = page.locator(link.get_attribute("href")).locator("h1, h2")
        expect(title).to_be_in_viewport()
        assert title.bounding_box()["y"] >= page.locator(".rail").bounding_box()["height"]


def test_the_map_and_the_filter_go_by_titles(visit, project):
    project.write("tls/renew.py", "DAYS = 30\n")
    project.write("concepts/long folder/a.md", "# Certificates\n\nSee [[b]].\n")
    project.write("concepts/long folder/b.md", "---\naliases: [x509]\n---\n# Old certificates\n")
    project.memory("body", "Certificates last a year.", priority=90, keywords=["letsencrypt"])
    project.memory("cites", "It runs monthly.", citations=["tls/renew.py"])
    page = visit(project)
    a, b = "concepts/long folder/a", "concepts/long folder/b"
    wanted = {"certificates": [a, b, "body"], "x509": [b], "letsenc": ["body"], "tls/": ["cites"]}
    for typed, found in wanted.items():
        page.fill("#filter", typed)
        assert listed(page) == found
    node(page, "Old certificates").click()
    expect(page.locator("#graph aside li a")).to_have_text("Certificates")
