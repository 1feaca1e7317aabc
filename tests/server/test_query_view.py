"""The explorer's query editor, in Chromium."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.server.browsing import visiting
from tests.server.support import ENDLESS


def test_the_query_editor(browser, example):
    with visiting(browser, example, "/query") as page:
        page.get_by_role("link", name="edges", exact=True).click()
        page.get_by_label("note", exact=True).fill("Lord Byron")
        page.get_by_role("button", name="Run").click()
        expect(page.locator("tbody td:first-child").first).to_have_text("Lord Byron")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").click()
        assert "urn:kg2rdf:edge#father_of" in download.value.path().read_text()

        page.goto("/query")
        page.locator(".CodeMirror").click()
        page.keyboard.press("Control+a")
        page.keyboard.type("SELECT ?parent { ?child rel:child_", delay=20)
        expect(page.locator(".CodeMirror-hint")).to_have_text("rel:child_of")
        page.keyboard.type("\n ?parent")
        page.keyboard.press("Control+Enter")
        expect(page.locator(".failure")).to_contain_text("does not parse at line 1")
        expect(page.locator(".parseErrorIcon")).to_have_count(0)
        page.keyboard.type(" }")
        page.keyboard.press("Control+Enter")
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name="Run")).to_be_focused()
        page.reload()
        expect(page.get_by_role("cell").get_by_role("link", name="Lord Byron")).to_be_visible()

        page.goto("/query?" + urlencode({"query": ENDLESS}))
        page.get_by_role("button", name="Stop").click()
        expect(page.get_by_role("status")).to_have_text("Stopped.")


def test_every_named_query_on_offer_runs(example):
    for query in example.data("catalogue")["queries"]:
        response = example.http.post("/_/query", content=query["text"])
        asks_for_a_note = response.status_code == 400 and query["parameters"]
        assert response.status_code == 200 or asks_for_a_note, (query["name"], response.text)
