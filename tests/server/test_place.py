"""The reader's place: it survives Back, a reload, and a save of any note."""

import pytest
from playwright.sync_api import expect

from tests.server.browsing import visiting
from tests.server.support import serving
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
