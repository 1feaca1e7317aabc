"""The explorer's search, in Chromium."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.server.browsing import region, visiting
from tests.server.support import eventually, serving
from tests.support import EXAMPLE

NOTES = {
    "Mill.md": "# Mill\n\nAn opening.\n\nThe Loom weaves silk, as told in [[Lyon]].\n",
    "Lyon.md": "A city.\n",
    "Folded.md": "---\ndescription: >\n  A first line,\n  and then looms.\n---\nNothing.\n",
    "Named loom.md": "Nothing.\n",
    "Old.md": "---\nkg: {id: 'x:old', type: claim, status: deprecated, deprecated_by: 'x:new'}\n---\nphlogiston\n",
    "New.md": "---\nkg: {id: 'x:new', type: claim}\naliases: [Oxygen theory]\n---\nBurning.\n",
    "Far.md": "Ein 😀 Café in 東京都.\n",
    ".skills/a/SKILL.md": "common common common",
    ".kg/kg2rdf-feedback.jsonl": "damaged\n",
} | {f"Item {number}.md": f"common {number}" for number in range(45)}


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    root = tmp_path_factory.mktemp("library")
    for path, text in NOTES.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_text(text, encoding="utf-8")
    with serving(root) as served:
        yield served


def hit(page, path):
    return page.locator(".hits > li").filter(has=page.locator("small", has_text=path))


def search_box(page):
    return page.get_by_role("combobox", name="Search")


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
            re.compile(r"written at machines/.*\.md:\d+.*since part_of is transitive")
        )
        expect(page.get_by_role("link", name="Open in Obsidian")).to_have_attribute(
            "href", "obsidian://open?path=" + quote(str(EXAMPLE / "machines/Analytical Engine.md"), safe="")
        )
        page.keyboard.press("/")
        page.keyboard.type("tutor\n")
        expect(page.locator(".hits")).to_contain_text("Mary Somerville")
        page.go_back()
        expect(page.locator("h1")).to_have_text("Analytical Engine")


def test_each_result_says_why_it_is_there_and_opens_at_its_words(browser, library):
    with visiting(browser, library, "/search?q=the looms silk") as page:
        expect(page.locator("main")).to_contain_text(
            "4 notes: 1 with all the words, 2 with some of them, 1 without them. Not searched for: “the”."
        )
        expect(hit(page, "Mill.md").locator("mark")).to_have_text(["Loom", "silk"])
        expect(hit(page, "Mill.md").locator(".reason")).to_have_count(0)
        expect(hit(page, "Folded.md")).to_contain_text("Lacks “silk”.")
        expect(hit(page, "Lyon.md")).to_contain_text("Has none of the words. Found through Mill.")
        for path, address in {
            "Mill.md": "Mill.md&line=5&mark=Loom&mark=silk",
            "Folded.md": "Folded.md&line=4&mark=looms",
            "Named loom.md": "Named+loom.md&mark=loom",
            "Lyon.md": "Lyon.md",
        }.items():
            expect(hit(page, path).locator(".title")).to_have_attribute("href", f"/note?name={address}")
        page.goto("/search?q=cafe 東京")
        expect(hit(page, "Far.md").locator("mark")).to_have_text(["Café", "東京"])


def test_a_successor_says_what_it_replaces_and_that_can_be_shown(browser, library):
    with visiting(browser, library, "/search?q=phlogiston") as page:
        expect(hit(page, "New.md")).to_contain_text(
            "Has none of the words. Replaces the deprecated note Old."
        )
        expect(page.locator("main")).to_contain_text("Left out: 1 deprecated note.")
        page.get_by_role("button", name="Include deprecated notes").click()
        expect(hit(page, "Old.md").locator(".badge")).to_have_text("deprecated")


def test_a_cut_list_counts_only_notes_and_offers_the_rest(browser, library):
    with visiting(browser, library, "/search?q=common") as page:
        expect(page.locator(".hits > li")).to_have_count(30)
        expect(page.locator("main")).to_contain_text("These are the first 30 of 45.")
        page.get_by_role("button", name="Show more").press("Enter")
        expect(page.locator(".hits > li")).to_have_count(45)
        expect(page.locator("main")).not_to_contain_text("These are the first")
        expect(page.locator(".hits .title").nth(29)).to_be_focused()
        page.goto("/search?q=common&limit=5000")
        expect(page.locator("main")).to_contain_text("limit is at most 1,000, not 5,000.")


def test_no_match_says_so_with_the_hints_and_notices_of_the_command(browser, library):
    with visiting(browser, library, "/search?q=weavse") as page:
        expect(page.locator("main")).to_contain_text("No note matches.")
        page.get_by_role("link", name="weaves").click()
        expect(hit(page, "Mill.md")).to_be_visible()
        expect(page.locator("main")).to_contain_text("Skipped 1 line, damaged")
        for address in ("/search?type=clam", "/search?type=clam&q=silk"):
            page.goto(address)
            expect(page.locator("main")).to_contain_text("No note matches.")
            expect(page.locator("main")).to_contain_text('No note has the type "clam". Did you mean "claim"?')
        page.goto("/search?type=claim&q=silk")
        expect(page.locator("main")).to_contain_text("No note matches.")
        page.goto("/search?type=claim")
        expect(page.locator(".hits .title")).to_have_text(["New"])


def test_the_box_has_the_words_of_the_search_that_is_shown(browser, library):
    with visiting(browser, library, "/search?q=silk") as page:
        expect(search_box(page)).to_have_value("silk")
        search_box(page).fill("city")
        search_box(page).press("Enter")
        expect(page.locator("h1")).to_have_text("Search: city")
        hit(page, "Lyon.md").locator(".title").click()
        expect(search_box(page)).to_have_value("")
        for words in ("city", "silk"):
            page.go_back()
            expect(search_box(page)).to_have_value(words)


def test_a_suggestion_for_earlier_text_cannot_be_opened(browser, library):
    with visiting(browser, library, "/search") as page:
        search_box(page).fill("mill")
        expect(page.get_by_role("option")).to_have_text(["MillMill.md"])
        held = []
        page.route("**/_/suggest?*", lambda route: held.append(route))
        search_box(page).fill("lyon")
        page.get_by_role("option").click()
        search_box(page).press("ArrowDown")
        search_box(page).press("Enter")
        expect(page.locator("h1")).to_have_text("Search: lyon")

        search_box(page).fill("folde")
        search_box(page).press("ArrowDown")
        eventually(lambda: page.title() and held and "folde" in held[-1].request.url)
        held[-1].continue_()
        expect(page.get_by_role("option", selected=True)).to_contain_text("Folded")
        search_box(page).dispatch_event("keydown", {"key": "Enter", "isComposing": True})
        expect(page.get_by_role("option", selected=True)).to_be_visible()
        search_box(page).evaluate("box => box.value = 'restored'")
        search_box(page).press("Enter")
        expect(page.locator("h1")).to_have_text("Search: restored")


def test_suggestions_say_what_they_are(browser, library):
    with visiting(browser, library, "/search") as page:
        for typed, said in {
            "oxygen": "Newalias: Oxygen theory · New.md",
            "foldde": "No note has such a name. These come nearest:Folded",
            "item": "The first 8 of 45 names.",
            "qqqqq": "No note has such a name.",
        }.items():
            search_box(page).fill(typed)
            expect(page.locator(".suggestions")).to_contain_text(said)
        page.route("**/_/suggest?*", lambda route: route.abort())
        search_box(page).fill("mill")
        expect(page.locator(".suggestions")).to_contain_text("The server does not answer.")
