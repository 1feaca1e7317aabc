"""The explorer's search, in Chromium."""

import re
from urllib.parse import quote

from playwright.sync_api import expect

from tests.server.browsing import region, visiting
from tests.support import EXAMPLE


def test_from_search_to_a_reason_by_keyboard_alone(browser, example):
    with visiting(browser, example, "/") as page:
        page.keyboard.press("/")
        page.keyboard.type("analytical eng")
        expect(page.get_by_role("option").first).to_contain_text("machines/Analytical Engine.md")
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Analytical Engine")
        expect(region(page, "Edges written here")).to_contain_text("The Mill")
        expect(region(page, "Edges written here")).not_to_contain_text("Anticipating carriage")
        for _ in range(40):
            page.keyboard.press("Tab")
            if page.evaluate("document.activeElement.ariaLabel") == "Why has_part Anticipating carriage":
                break
        page.keyboard.press("Enter")
        expect(page.locator(".proof")).to_contain_text(
            re.compile(r"written in machines/.*, line \d+.*by chaining")
        )
        expect(page.get_by_role("link", name="Open in Obsidian")).to_have_attribute(
            "href", "obsidian://open?path=" + quote(str(EXAMPLE / "machines/Analytical Engine.md"), safe="")
        )
        page.keyboard.press("/")
        page.keyboard.type("tutor\n")
        expect(page.locator(".hits")).to_contain_text("Mary Somerville")
        page.go_back()
        expect(page.locator("h1")).to_have_text("Analytical Engine")
