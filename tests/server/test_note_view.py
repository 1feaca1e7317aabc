"""A note's page, in Chromium."""

from playwright.sync_api import expect

from tests.server.browsing import region, visiting
from tests.server.support import serving
from tests.support import typed_note


def test_a_notes_text_stays_text_and_the_page_follows_edits(browser, make_vault):
    markup = "<img src=x onerror=alert(1)><script>alert(2)</script>"
    body = f"{markup} [here](javascript:alert(3)) [[B|{markup}]] needle"
    edges = ("contradicts", "B", {"note": markup}), ("part_of", markup.replace("/", ""))
    root = make_vault(
        {
            "A&#?.md": typed_note("concept:a", *edges, body=body, title=markup, key=markup),
            "B.md": typed_note("concept:b"),
        }
    )
    views = [
        "/search?q=needle",
        "/graph?note=B",
        "/conflicts",
        "/findings",
        "/strength?a=B",
        "/query?name=edges",
    ]
    with serving(root) as served, visiting(browser, served, "/") as page:
        for view in [*views, "/note?name=concept:a"]:
            page.goto(view)
            expect(page.locator("main")).to_contain_text("<img src=x onerror=alert(1)>")
            expect(page.locator("main img, main script, a[href^=javascript]")).to_have_count(0)
        expect(region(page, "Findings")).to_be_visible()
        page.locator(".text").get_by_role("link").click()
        page.get_by_label("Why contradict").click()
        expect(page.locator(".proof")).to_contain_text(markup)
        (root / "B.md").write_text(typed_note("concept:b", body="Written just now."))
        expect(page.locator(".text")).to_have_text("Written just now.")
        expect(page.locator(".proof")).to_be_visible()
        served.process.terminate()
        expect(page.locator("#trouble")).to_contain_text("does not answer")
