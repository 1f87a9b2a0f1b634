"""Reading the report in a browser, and doing what it says."""

import re
import shlex


def expect(locator):
    """Imported late, so that the `browser` fixture is the one to say that it is missing."""
    from playwright.sync_api import expect

    return expect(locator)


def listed(page):
    return page.locator("#entries tbody .link").all_inner_texts()


def node(page, name):
    return page.get_by_role("button", name=re.compile(f"^{re.escape(name)}: .* neighbour"))


def remedy(page, section, when, text=None):
    """The arguments of the first command under this label, with `text` typed in for its `…`."""
    shown = page.locator(f"#{section} dt:text-is('{when}') + dd .command").first.inner_text()
    program, *words = shlex.split(shown)
    assert program == "memory-cli"
    return [text if word == "…" else word for word in words]
