"""What every view shares: notices, an address that says more than a view takes, skip links, and a phone."""

from playwright.sync_api import expect

from tests.server.browsing import visiting
from tests.server.support import serving
from tests.support import write_files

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
        page.goto("/findings?code=KG3&code=KG4")
        expect(page.get_by_role("note").first).to_contain_text('"code" is in the address more than once')
