"""The front page and the tables of types, in Chromium."""

from playwright.sync_api import expect

from tests.analysis.test_schema import LIBRARY
from tests.server.browsing import drawn, region, visiting
from tests.server.support import serving
from tests.support import write_files


def test_a_schemas_types_and_edges_are_shown_and_templates_are_set_aside(browser, make_vault):
    root = make_vault(LIBRARY | {"Forms/Book.md": '---\nauthor: "[[Ann]]"\n---\n'})
    with serving(root) as served, visiting(browser, served, "/") as page:
        expect(page.locator("h1")).to_contain_text("9 notes")
        write_files(root, {".obsidian/templates.json": '{"folder": "Forms"}'})
        expect(page.locator("h1")).to_contain_text("8 notes")
        expect(region(page, "Most used edges")).to_contain_text("author2")
        region(page, "Most used types").get_by_role("link", name="opus").click()
        expect(page.locator(".hits a")).to_have_text(["Gull", "Reefs", "Tides", "Wren"])
        page.goto("/note?name=Ann")
        expect(page.locator(".heading")).to_contain_text("person · anything · Writers")
        expect(region(page, "Linked from")).not_to_contain_text("Book")
        assert drawn(page) == ["Ann", "Reefs", "Tides", "Writers"]
        page.goto("/note?name=Book")
        expect(page.locator(".heading")).to_contain_text("This is a template.")
