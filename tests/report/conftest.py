"""A real browser, and pages in it that may log no error and make no request."""

import os
import shutil

import pytest

from tests.report.stores import NOW, fill_shop

NAMES = ("chromium", "chromium-browser", "google-chrome")
# Without these, Chromium itself calls home as it starts.
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
    *("--disable-background-networking", "--disable-component-update"),
]


def missing(reason):
    if os.environ.get("CI") == "true":
        pytest.fail(reason)
    pytest.skip(reason)


# Not for the whole session: Playwright keeps an event loop running, which other tests need.
@pytest.fixture(scope="module")
def browser():
    program = next(filter(None, map(shutil.which, NAMES)), None)
    if program is None:
        missing(f"none of {', '.join(NAMES)} is on PATH")
    try:
        from playwright.sync_api import sync_playwright
    except ImportError:
        missing("playwright is not installed")
    with sync_playwright() as playwright:
        started = playwright.chromium.launch(executable_path=program, args=FLAGS)
        yield started
        started.close()


@pytest.fixture
def visit(browser, tmp_path):
    """`visit(project)` writes its report and opens it. `page.errors` must be empty in the end."""
    pages = []

    def open_report(project, *flags, width=1280, **options):
        file = tmp_path / f"report-{len(pages)}.html"
        project.ok(*NOW, "report", "--out", file, *flags)
        page = browser.new_page(viewport={"width": width, "height": 900}, **options)
        page.errors, requests = [], []
        page.on("console", lambda message: page.errors.append(message.text))
        page.on("pageerror", lambda error: page.errors.append(str(error)))
        page.on("dialog", lambda dialog: (page.errors.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: requests.append(request.url))
        pages.append((page, file, requests))
        page.goto(file.as_uri())
        return page

    yield open_report
    for page, file, requests in pages:
        page.close()
        assert page.errors == []
        assert set(requests) == {file.as_uri()}


@pytest.fixture
def shop(project):
    fill_shop(project)
    return project
