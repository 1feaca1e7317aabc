"""The front page and the tables of types, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.analysis.test_schema import LIBRARY
from tests.server.browsing import drawn, region, visiting
from tests.server.support import serving
from tests.support import write_files

ONTOLOGY = """\
version: 1
extends: shipped
node_types:
  book:
    match: {folder: Books}
    disjoint_with: [person]
    fields:
      author: {to: person, many: true}
      pages: {kind: integer, required: true, min: 1}
      status: {values: [reading, read]}
      isbn: {kind: text, unique: true, pattern: "^[0-9]+$"}
  novel: {parents: [book]}
"""
PREFIXES = "PREFIX type: <urn:kg2rdf:type#> PREFIX field: <urn:kg2rdf:field#>\n"
EXTRA = "".join(f"extra{n}: x\n" for n in range(6))
SHELF = {
    "edge-ontology.yaml": ONTOLOGY,
    "kg2rdf.toml": 'axioms = ["axioms.ttl"]\nshapes = ["shapes.ttl"]',
    "axioms.ttl": PREFIXES + "type:Book <http://www.w3.org/2002/07/owl#hasKey> (field:isbn) .",
    "shapes.ttl": PREFIXES + "PREFIX sh: <http://www.w3.org/ns/shacl#>\n"
    "[] sh:targetClass type:Book ; sh:property [ sh:path field:site ; sh:maxCount 1 ] .",
    **{f"Books/Book {n:03}.md": f"---\npages: {n}\nstatus: read\n---\n" for n in range(1, 119)},
    "Books/Atlas.md": f'---\npages: lots\nauthor: ["[[Ann]]", "[[Bo]]"]\nsite: https://example.org/a\n{EXTRA}---\n',
    "Zebra.md": "---\ntype: novel\npages: 1000\nsite: <b>bold</b>\n---\n",
    "Ann.md": "---\ntype: person\n---\n",
    "Loose.md": "No type.",
}


@pytest.fixture(scope="module")
def shelf(tmp_path_factory):
    with serving(write_files(tmp_path_factory.mktemp("shelf"), SHELF)) as served:
        yield served


def rows(page):
    return page.locator("tbody th a:not(.badge)")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def test_a_schemas_types_and_edges_are_shown_and_templates_are_set_aside(browser, make_vault):
    root = make_vault(LIBRARY | {"Forms/Book.md": '---\nauthor: "[[Ann]]"\n---\n'})
    with serving(root) as served, visiting(browser, served, "/") as page:
        expect(page.locator("h1")).to_contain_text("9 notes")
        write_files(root, {".obsidian/templates.json": '{"folder": "Forms"}'})
        expect(page.locator("h1")).to_contain_text("8 notes")
        expect(region(page, "Most used edges")).to_contain_text("author2")
        region(page, "Types").get_by_role("link", name="opus").click()
        expect(rows(page)).to_have_text(["Gull", "Reefs", "Tides", "Wren"])
        page.goto("/note?name=Ann")
        expect(page.locator(".note-heading")).to_contain_text("person · anything · Writers")
        expect(region(page, "Linked from")).not_to_contain_text("Book")
        assert drawn(page) == ["Ann", "Reefs", "Tides", "Writers"]
        page.goto("/note?name=Book")
        expect(page.locator(".note-heading")).to_contain_text("This is a template.")


def test_a_vault_with_no_types_says_how_to_get_some_and_then_lists_them_all(browser, make_vault):
    root = make_vault({"A.md": "Text."})
    with serving(root) as served, visiting(browser, served, "/") as page:
        expect(region(page, "Types")).to_contain_text("kg2rdf init --learn")
        write_files(root, {f"{n}.md": f"---\ntype: Kind {n:02}\n---\n" for n in range(40)})
        page.get_by_text("4 more types").click()
        page.get_by_role("link", name="Kind 39").click()
        expect(rows(page)).to_have_text(["39"])
        write_files(root, {"A.md": "---\ntype: kind 39\n---\n"})
        expect(rows(page)).to_have_text(["39", "A"])


def test_the_front_page_nests_subtypes_and_leads_to_the_notes_with_no_type(browser, shelf):
    with visiting(browser, shelf, "/") as page:
        expect(page.locator(".types > li").first).to_have_text("book120novel1")
        page.get_by_role("link", name="1 note", exact=True).click()
        expect(rows(page)).to_have_text(["Loose"])


def test_cells_columns_and_findings(browser, shelf):
    with visiting(browser, shelf, "/type?name=Book&show=site") as page:
        atlas = page.locator("tbody tr").first
        expect(atlas.get_by_role("cell").nth(0)).to_have_text("Ann, Bo")
        expect(atlas.get_by_role("cell").nth(1)).to_have_text("lots")
        expect(atlas.get_by_role("link", name="example.org")).to_have_attribute(
            "href", "https://example.org/a"
        )
        expect(atlas.locator(".badge")).to_have_text("1 error")
        page.get_by_text(re.compile("Not shown:.*extra5")).click()
        boxes = page.get_by_role("checkbox", name=re.compile("extra4|extra5|status"))
        boxes.evaluate_all("boxes => boxes.forEach(box => box.click())")
        expect(button(page, "status")).to_have_count(0)
        expect(page.locator("thead th").filter(has_text=re.compile("extra[45]"))).to_have_count(2)
        page.locator(".heading").get_by_role("link", name="1 error").click()
        expect(page.locator("main")).to_contain_text("1 error in the notes of type book")
        expect(page.locator(".finding a")).to_have_attribute("href", re.compile("Atlas.md&line=2"))


def test_sorting_paging_and_filtering_reach_every_note_and_live_in_the_address(browser, shelf):
    with visiting(browser, shelf, "/type?name=book") as page:
        button(page, "pages").evaluate("button => { button.click(); button.click(); }")
        expect(page.locator("[aria-sort=descending]")).to_have_text("pages")
        expect(rows(page).first).to_have_text("Zebra")
        button(page, "Next").evaluate("button => { button.click(); button.click(); }")
        expect(page.locator(".pager")).to_contain_text("101–120 of 120")
        expect(rows(page).last).to_have_text("Atlas")
        page.get_by_label("Filter pages").press_sequentially(">=117", delay=40)
        expect(rows(page)).to_have_text(["Zebra", "Book 118", "Book 117"])
        expect(page.get_by_label("Filter pages")).to_be_focused()
        page.get_by_label("Filter the rows").press_sequentially("READ book")
        expect(page.locator(".matching")).to_contain_text("2 of 120 notes match")
        page.reload()
        expect(rows(page)).to_have_text(["Book 118", "Book 117"])
        page.get_by_role("link", name="Open as SPARQL").click()
        expect(page.locator("tbody td:first-child")).to_have_text(["Book 118", "Book 117"])
        page.go_back()
        page.get_by_label("Filter the rows").fill("nothing")
        expect(page.locator(".matching")).to_contain_text("No note matches.")
        button(page, "Clear the filters").click()
        expect(rows(page)).to_have_count(50)
        expect(page.get_by_label("Filter pages")).to_have_value("")
        page.go_back()
        expect(page.get_by_label("Filter the rows")).to_have_value("nothing")


def test_values_that_a_table_cannot_compare_or_sort_are_counted(browser, make_vault):
    root = make_vault(
        {f"{price}.md": f"---\ntype: ware\nprice: {price}\n---\n" for price in (7, "$5", "free")}
    )
    with serving(root) as served, visiting(browser, served, "/type?name=ware&f.price=>1&sort=price") as page:
        expect(page.get_by_role("note")).to_contain_text(["price: in 2 notes", "price: in 1 note"])
        expect(rows(page)).to_have_count(1)


def test_what_is_not_understood_is_refused(browser, shelf):
    with visiting(browser, shelf, "/") as page:
        for address, says in {
            "name=bok": 'Did you mean "book"?',
            "name=book&sort=pags": 'Did you mean "pages"?',
            "name=book&f.staus=read": 'Did you mean "status"?',
            "name=book&sotr=pages": 'Did you mean "sort"?',
            "name=book&page=0": "The first page is page=1.",
            "name=book&f.pages=>x": "pages: A comparison takes a number or a date",
            "": "Give a type",
        }.items():
            page.goto(f"/type?{address}")
            expect(page.locator("main .failure")).to_contain_text(says)
            expect(rows(page)).to_have_count(0)


def test_the_rules_are_in_plain_words_and_a_phone_shows_cards(browser, shelf):
    with visiting(
        browser, shelf, "/type?name=novel&show=site", viewport={"width": 360, "height": 740}
    ) as page:
        for words in (
            "Each is also of type book.",
            "None can also be of type person. (from book)",
            "Required; a whole number; at least 1; one value.",
            "A link to a note of type person; several values.",
            'One of "reading" or "read"',
            "matches ^[0-9]+$; one value; no two notes share a value.",
            "Two of type book with the same isbn are the same. (axioms.ttl:2)",
            "Expects field:site: at most 1 value. (shapes.ttl:3)",
        ):
            expect(region(page, "Rules")).to_contain_text(words)
        expect(page.locator("tbody")).to_contain_text("<b>bold</b>")
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
        assert page.locator(".notes").evaluate("box => box.scrollWidth === box.clientWidth")
