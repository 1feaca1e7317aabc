"""The reader's place: it survives Back, a reload, and a save of any note."""

import pytest
from playwright.sync_api import expect

from tests.server.browsing import DRAWN, visiting
from tests.server.support import eventually, serving
from tests.support import write_files

LONG = "".join(f"Paragraph {number} leads to [[Other]].\n\n" for number in range(120))


@pytest.fixture
def vault(make_vault):
    root = make_vault({"Long.md": LONG, "Other.md": "Short.", "Apart.md": "Nothing links here."})
    with serving(root) as served:
        yield root, served


def paragraph(page, number):
    return page.locator("main p", has_text=f"Paragraph {number} leads")


def top_of(page, number):
    return pytest.approx(paragraph(page, number).bounding_box()["y"], abs=2)


def test_back_forward_and_reload_return_to_the_place(browser, vault):
    with visiting(browser, vault[1], "/note?name=Long") as page:
        link = paragraph(page, 70).get_by_role("link")
        link.focus()
        top = top_of(page, 70)
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Other")
        assert page.evaluate("scrollY") == 0
        for leave in (lambda: None, page.go_forward, lambda: page.goto("/findings")):
            leave()
            expect(link).to_have_count(0)
            page.go_back()
            expect(link).to_be_focused()
            assert paragraph(page, 70).bounding_box()["y"] == top
        page.reload()
        expect(link).to_be_focused()
        assert paragraph(page, 70).bounding_box()["y"] == top


def test_a_save_keeps_the_same_text_in_view(browser, vault):
    root, served = vault
    with visiting(browser, served, "/note?name=Long") as page:
        link = paragraph(page, 70).get_by_role("link")
        link.focus()
        top = top_of(page, 70)
        write_files(root, {"Long.md": "A new opening.\n\n" * 9 + LONG})
        expect(page.locator("main")).to_contain_text("A new opening.")
        expect(link).to_be_focused()
        assert paragraph(page, 70).bounding_box()["y"] == top


def test_a_save_that_changes_nothing_on_the_page_leaves_selected_text_alone(browser, vault):
    root, served = vault
    with visiting(browser, served, "/note?name=Long") as page:
        paragraph(page, 3).select_text()
        for text in ("Edited.", "Edited again."):  # by the second, the first has had its whole effect
            with page.expect_response(lambda response: "/_/note?" in response.url):
                write_files(root, {"Apart.md": text})
        assert page.evaluate("String(getSelection())").startswith("Paragraph 3 ")


def test_half_typed_boxes_survive_a_save_and_back(browser, vault):
    root, served = vault
    with visiting(browser, served, "/strength?a=Long.md") as page:
        box, search = page.get_by_label("and", exact=True), page.get_by_role("combobox", name="Search")
        search.fill("half a wor")
        box.fill("Apar")
        page.keyboard.press("ArrowLeft")
        write_files(root, {"Newcomer.md": "[[Long]]"})
        expect(page.locator("main table")).to_contain_text("Newcomer")
        page.keyboard.type("-")
        expect(box).to_have_value("Apa-r")
        expect(search).to_have_value("half a wor")
        page.get_by_role("link", name="Findings").click()
        expect(page.locator("h1")).to_have_text("Findings")
        page.go_back()
        expect(box).to_have_value("Apa-r")


def hold(page, route):
    """Makes the server seem slow. Gives the requests that wait, and a function that lets all through."""
    held, is_open = [], []
    page.route(f"**/_/{route}?*", lambda request: request.continue_() if is_open else held.append(request))

    def release():
        is_open.append(True)
        for request in held:
            request.continue_()

    return held, release


def until_held(page, held, number=1):
    eventually(lambda: page.wait_for_timeout(10) or len(held) >= number)


@pytest.fixture
def shelf(make_vault):
    books = {f"Book {number}.md": "---\ntype: book\n---\n" for number in range(120)}
    headed = "".join(f"## Head {number}\n\n[[Book {number}]]\n\n{'Text. ' * 200}\n\n" for number in range(9))
    root = make_vault(books | {"Headed.md": headed})
    with serving(root) as served:
        yield root, served


def test_a_note_that_is_gone_for_a_moment_opens_at_its_place(browser, vault):
    root, served = vault
    with visiting(browser, served, "/note?name=Long") as page:
        paragraph(page, 70).scroll_into_view_if_needed()
        top = top_of(page, 70)
        (root / "Long.md").unlink()
        expect(page.locator("h1")).to_have_text("Which note?")
        write_files(root, {"Long.md": LONG})
        expect(page.locator("h1")).to_have_text("Long")
        assert paragraph(page, 70).bounding_box()["y"] == top


def test_a_typo_in_one_box_leaves_both_to_be_corrected(browser, vault):
    with visiting(browser, vault[1], "/strength") as page:
        page.get_by_label("Between", exact=True).fill("Long")
        page.get_by_label("and", exact=True).fill("Othr")
        page.keyboard.press("Enter")
        expect(page.locator("h1")).to_have_text("Which note?")
        page.go_back()
        expect(page.get_by_label("Between", exact=True)).to_have_value("Long")
        expect(page.get_by_label("and", exact=True)).to_have_value("Othr")


def test_back_from_the_next_page_of_a_table_returns_to_its_end(browser, shelf):
    with visiting(browser, shelf[1], "/type?name=book") as page:
        expect(page.locator("main")).to_contain_text("No findings")
        button = page.get_by_role("button", name="Next")
        button.scroll_into_view_if_needed()
        top = page.evaluate("scrollY")
        button.click()
        expect(page.get_by_role("link", name="Book 50", exact=True)).to_be_in_viewport()
        page.go_back()
        expect(page.get_by_role("link", name="Book 49", exact=True)).to_be_in_viewport()
        assert page.evaluate("scrollY") == pytest.approx(top, abs=2)


def test_a_heading_keeps_the_focus_and_the_graph_its_zoom(browser, shelf):
    root, served = shelf
    with visiting(browser, served, "/note?name=Headed") as page:
        page.get_by_role("button", name="Zoom in").click()
        zoom = page.evaluate(f"{DRAWN}.zoom()")
        page.get_by_role("link", name="Head 6").click()
        heading = page.get_by_role("heading", name="Head 6")
        expect(heading).to_be_focused()
        write_files(root, {"Headed.md": (root / "Headed.md").read_text() + "The end."})
        expect(page.locator("main")).to_contain_text("The end.")
        expect(heading).to_be_focused()
        assert page.evaluate(f"{DRAWN}.zoom()") == pytest.approx(zoom)


def test_a_page_that_is_being_left_cannot_change_the_next_ones_address(browser, shelf):
    with visiting(browser, shelf[1], "/type?name=book") as page:
        box = page.get_by_label("Filter the rows").bounding_box()
        held, release = hold(page, "note")
        page.get_by_role("link", name="Book 1", exact=True).click()
        until_held(page, held)
        page.mouse.click(box["x"] + 9, box["y"] + 9)
        page.keyboard.type("a")
        release()
        expect(page.locator("h1")).to_have_text("Book 1")
        assert page.url.endswith("/note?name=Book+1.md")


def test_a_late_answer_leaves_what_is_being_typed(browser, shelf):
    with visiting(browser, shelf[1], "/type?name=book") as page:
        box, keys = page.get_by_label("Filter the rows"), page.context.new_cdp_session(page)
        held, release = hold(page, "type")
        box.fill("東")
        until_held(page, held)
        keys.send("Input.imeSetComposition", {"text": "き", "selectionStart": 1, "selectionEnd": 1})
        with page.expect_response("**/_/finding-marks?*"):
            release()
        page.wait_for_timeout(300)
        keys.send("Input.insertText", {"text": "京"})
        expect(page.locator("main")).to_contain_text("No note matches.")
        expect(box).to_have_value("東京")

        search = page.get_by_role("combobox", name="Search")
        held, release = hold(page, "search")
        search.fill("head")
        search.press("Enter")
        until_held(page, held)
        search.fill("other words")
        release()
        expect(page.locator("h1")).to_have_text("Search: head")
        expect(search).to_have_value("other words")


def test_a_save_asks_for_only_a_few_checks_at_once(browser, make_vault):
    checks = {f"checks/c{n}.rq": "# A check.\nSELECT ?note { ?note kg:id 'none' }" for n in range(8)}
    root = make_vault(checks | {"A.md": "Text.", "kg2rdf.toml": 'checks = ["checks/*.rq"]'})
    with serving(root) as served, visiting(browser, served, "/conflicts") as page:
        expect(page.get_by_role("status")).to_have_text("None found.")
        held, _ = hold(page, "own-check")
        with page.expect_response("**/_/conflicts*"):
            write_files(root, {"A.md": "Other text."})
        until_held(page, held, 3)
        page.wait_for_timeout(300)
        assert len(held) == 3
