"""What every view shares: notices, an address that says more than a view takes, skip links, and a phone."""

import re
from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.server.browsing import visiting
from tests.server.support import serving
from tests.support import EXAMPLE, copy_vault, shared, write_files

SOUND = "node_types:\n  person:\n    fields:\n      born: {kind: integer}\n"


def test_an_ontologys_problems_are_on_every_page_until_they_are_mended(browser, make_vault):
    root = make_vault({"A.md": "Some text.", "edge-ontology.yaml": SOUND.replace("integer", "intger")})
    with serving(root) as served, visiting(browser, served, "/") as page:
        for view in ("/findings", "/note?name=A"):
            page.goto(view)
            expect(page.locator("#notices li")).to_contain_text(["edge-ontology.yaml:4"])
            expect(page.locator("#notices")).to_contain_text("intger")
        write_files(root, {"edge-ontology.yaml": "node_types: [\n"})
        expect(page.locator("#trouble")).to_contain_text("edge-ontology.yaml")
        expect(page.locator("#trouble")).to_contain_text("may be out of date")
        write_files(root, {"edge-ontology.yaml": SOUND, "A.md": "Other text."})
        expect(page.locator("main")).to_contain_text("Other text.")
        expect(page.locator("#trouble")).to_be_hidden()
        expect(page.locator("#notices")).to_be_hidden()
        write_files(root, {"edge-ontology.yaml": SOUND.replace("integer", "intger")})
        expect(page.locator("#notices")).to_contain_text("intger")


def test_a_parameter_that_a_view_does_not_take_is_named(browser, example):
    with visiting(browser, example, "/graph?note=London&hide-typ=person") as page:
        expect(page.get_by_role("note").first).to_contain_text('"hide-typ" in the address is not used.')
        page.goto("/search?q=loom&q=zebra")
        expect(page.get_by_role("note").first).to_contain_text('"q" is in the address more than once')
        expect(page.locator("main mark").first).to_have_text(re.compile("loom", re.IGNORECASE))


PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
# Only a table, or a block of code, may be wider than the screen, and it then scrolls by itself.
OVERFLOW = "document.documentElement.scrollWidth - document.documentElement.clientWidth"


def views(served):
    """The address of each view on the vault's own notes, and a part that is there once it has loaded."""
    overview = served.data("overview")
    note, other = (quote(card["path"]) for card in overview["most_linked"][:2])
    table = f"name={quote(overview['types'][0]['name'])}" if overview["types"] else "untyped=1"
    return {
        "/": "[data-skip='the types']",
        f"/type?{table}": "tbody tr",
        f"/note?name={note}": ".drawing canvas",
        f"/graph?note={note}&inferred=1": ".drawing canvas",
        f"/search?q={quote(overview['most_linked'][0]['title'])}": ".hits li",
        "/findings": "text=Checked",
        "/conflicts": "section[aria-label='Checks that found nothing']",
        f"/strength?a={note}": "tbody tr",
        f"/strength?a={note}&b={other}": "tbody tr",
        f"/query?name=backlinks&p.note={note}": ".answer tbody tr",
    }


@pytest.mark.parametrize("vault", ["example", "kepano", "methodology"])
def test_every_view_fits_a_phone_and_has_skip_links(browser, vault, tmp_path):
    root = copy_vault(EXAMPLE if vault == "example" else shared("data", "vaults", vault), tmp_path / "vault")
    with serving(root) as served, visiting(browser, served, "/", **PHONE) as page:
        for address, part in views(served).items():
            page.goto(address)
            expect(page.locator("main").locator(part).first).to_be_visible()
            expect(page.locator("main .failure")).to_have_count(0)
            assert page.evaluate(OVERFLOW) == 0, address

            links = page.locator("#skips a").all()
            page.keyboard.press("Tab")
            expect(links[0]).to_be_focused()
            for link in links:
                link.focus()
                expect(link).to_be_in_viewport()
                target = page.locator(f"[data-skip='{link.text_content().removeprefix('Skip to ')}']")
                page.keyboard.press("Enter")
                assert target.evaluate("part => part.matches(':focus-within')"), address
                expect(target).to_be_in_viewport()


def test_the_header_takes_two_rows_of_a_phone(browser, make_vault, tmp_path):
    root = make_vault({"A.md": "Text."}).rename(
        tmp_path / "The notes that I have kept for a great many years"
    )
    with serving(root) as served, visiting(browser, served, "/", **PHONE) as page:
        expect(page.locator("#vault")).to_contain_text("The notes")
        boxes = [part.bounding_box() for part in page.locator("header > *").all()]
        assert len({round((box["y"] + box["height"] / 2) / 10) for box in boxes}) == 2
        assert page.evaluate(OVERFLOW) == 0
