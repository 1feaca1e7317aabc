"""The explorer, in Chromium."""

import contextlib
import re
from urllib.parse import quote, urlencode

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.analysis.test_schema import LIBRARY
from tests.server.support import ENDLESS, eventually, serving
from tests.session.test_own_queries import FILES as FILES_WITH_CHECKS
from tests.support import EXAMPLE, program, typed_note, write_files

FLAGS = (
    "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update "
    "--disable-sync"
)
DRAWN = "document.querySelector('.drawing')._cyreg.cy"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    chromium = program("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=FLAGS.split())


@contextlib.contextmanager
def visiting(browser, served, path, **options):
    """A page that may raise no error, break no content policy, and ask nothing of any other server."""
    faults = []
    with browser.new_context(base_url=served.url, **options) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on(
            "console",
            lambda message: "Content Security Policy" in message.text and faults.append(message.text),
        )
        page.on("request", lambda request: served.url in request.url or faults.append(request.url))
        page.goto(path)
        expect(page.locator("h1")).to_be_visible()
        yield page
    assert not faults


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def drawn(page):
    return sorted(page.evaluate(f"{DRAWN}.nodes().map(node => node.data('title'))"))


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
