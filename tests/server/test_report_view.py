"""Findings, conflicts, proofs and strength, in Chromium."""

import re

from playwright.sync_api import expect

from tests.server.browsing import region, visiting
from tests.server.support import serving
from tests.session.test_own_queries import FILES as FILES_WITH_CHECKS


def test_conflicts_strength_and_dark_mode(browser, example):
    def background():
        return int(re.search(r"\d+", page.evaluate("getComputedStyle(document.body).backgroundColor"))[0])

    with visiting(browser, example, "/conflicts", color_scheme="dark") as page:
        expect(region(page, "Mechanisms that say opposite things")).to_contain_text("Worn gears add errors")
        expect(page.locator(".hint pre").first).to_contain_text("different_from")
        assert background() < 60
        page.get_by_role("button", name="Switch between light and dark").click()
        page.goto("/strength")
        page.get_by_label("Between", exact=True).fill("Ada Lovelace")
        assert background() > 200
        page.keyboard.press("Enter")
        page.get_by_role("row", name="Lord Byron").get_by_role("link").last.click()
        score = example.data("strength", a="Ada Lovelace", b="Lord Byron")["score"]
        expect(page.locator(".score")).to_contain_text(f"{score} of 100")
        page.goto("/note?name=Ada+Loveless")
        expect(page.locator(".failure")).to_contain_text("The nearest:")


def test_own_checks(browser, make_vault):
    checks = {
        "checks/marked.rq": "# <b>Born</b>\nSELECT * { ?note field:born ?born }",
        "checks/bad.rq": "SELECT {",
    }
    root = make_vault(FILES_WITH_CHECKS | checks)
    with serving(root) as served, visiting(browser, served, "/conflicts") as page:
        expect(region(page, "<b>Born</b>")).to_contain_text("born: 1900")
        expect(page.get_by_role("alert").filter(has_text="bad.rq:1")).to_be_visible()
        (root / "checks/bad.rq").write_text("SELECT * { ?a rel:parnet_of ?b }")
        expect(page.get_by_role("note")).to_contain_text("Did you mean rel:parent_of?")
        expect(page.locator(".failure")).to_have_count(0)
        region(page, "Somebody is a grandparent.").get_by_role("link", name="Ada").click()
        expect(page.locator("h1")).to_have_text("Ada")
        page.goto("/query")
        page.get_by_role("link", name="marked", exact=True).click()
        expect(page.locator("tbody")).to_contain_text("1900")
