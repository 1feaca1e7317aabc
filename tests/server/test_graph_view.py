"""The explorer's graph, in Chromium."""

import re

from playwright.sync_api import expect

from tests.server.browsing import DRAWN, drawn, region, visiting
from tests.server.support import eventually, serving


def test_the_graph_expands_and_filters_and_its_url_holds_that(browser, example):
    with visiting(browser, example, "/graph?note=person:ada") as page:
        assert "London" in drawn(page) and "England" not in drawn(page)
        at = page.evaluate(f"{DRAWN}.nodes('[title = \"London\"]').renderedPosition()")
        page.locator(".drawing").click(position=at)
        expect(page.get_by_role("button", name="Collapse London")).to_be_visible()
        assert "England" in drawn(page)
        page.get_by_role("checkbox", name=re.compile("^person")).press("Space")
        expect(region(page, "Notes")).not_to_contain_text("Lord Byron")
        expect(page.get_by_role("checkbox", name=re.compile("^person"))).to_be_focused()
        page.get_by_role("checkbox", name=re.compile("^authored")).press("Space")
        expect(region(page, "Notes")).not_to_contain_text("Note G")
        before = drawn(page)
        page.reload()
        expect(page.locator("h1")).to_have_text("Around Ada Lovelace and 1 more")
        assert drawn(page) == before
        page.goto("/graph?note=person:ada&inferred=1")
        expect(region(page, "Edge types")).to_contain_text("child_of")


def test_a_hub_is_drawn_in_part_and_a_token_lets_a_browser_in(browser, make_vault):
    token = "a-token-for-the-tests"
    root = make_vault({"Hub.md": ""} | {f"{n}.md": "[[Hub]]" for n in range(600)})
    password = {"username": "me", "password": token}
    with (
        serving(root, "--token", token) as served,
        visiting(browser, served, "/graph?note=Hub", http_credentials=password) as page,
    ):
        assert len(drawn(page)) == 31
        expect(page.locator("main")).to_contain_text("Not drawn: 570 more neighbours")
        page.get_by_role("link", name="Draw more").click()
        eventually(lambda: len(drawn(page)) == 61)
        page.goto("/note?name=Hub")
        expect(region(page, "Linked from")).to_contain_text("And 100 more")
