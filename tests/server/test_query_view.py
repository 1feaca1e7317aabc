"""The explorer's query editor, in Chromium."""

import re
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest
from playwright.sync_api import expect

from tests.server.browsing import region, visiting
from tests.server.support import ENDLESS, serving
from tests.support import EXAMPLE, copy_vault, write_files

EDITOR = "document.querySelector('.CodeMirror').CodeMirror"
PARTS = "# @param whole (note) The whole.\nSELECT ?part { ?part rel:part_of ?whole }"
LINKS = "SELECT ?from ?to { ?from kg:linksTo ?to } ORDER BY ?from ?to"
OWN = {
    "kg2rdf.toml": 'checks = ["checks/*.rq"]\n[analyze]\ncause_threshold = 0.6\n',
    "checks/parts.rq": f"PREFIX x: <urn:x:>\n\n{PARTS}",
    "checks/broken.rq": "ASK {}",
    "Café Müller 東京.md": "---\nGröße: 3\nsite: https://example.org/a\ntags: [pastry]\n---\n[[Nowhere]]",
}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    root = write_files(copy_vault(EXAMPLE, tmp_path_factory.mktemp("own") / "vault"), OWN)
    with serving(root) as served:
        yield root, served


def address(**parameters):
    return "/query?" + urlencode({key.replace("_", "."): value for key, value in parameters.items()})


def text_in(page):
    return page.evaluate(f"{EDITOR}.getValue()")


def paste(page, text):
    page.evaluate(f"{EDITOR}.focus()")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)
    page.wait_for_function(f"text => {EDITOR}.getValue() === text", arg=text)


def run(page):
    page.get_by_role("button", name="Run", exact=True).click()


def field(page, name):
    return page.get_by_label(name, exact=True)


def status(page):
    return region(page, "Answer").get_by_role("status")


def offers(page):
    return page.locator(".CodeMirror-hint > span")


def test_the_query_editor(browser, example):
    with visiting(browser, example, "/query") as page:
        page.get_by_role("link", name="edges", exact=True).click()
        field(page, "note").fill("Lord Byron")
        run(page)
        expect(page.locator("tbody td:first-child").first).to_have_text("Lord Byron")
        with page.expect_download() as download:
            page.get_by_role("button", name="Download CSV").click()
        assert "urn:kg2rdf:edge#father_of" in download.value.path().read_text()

        page.goto("/query")
        page.locator(".CodeMirror").click()
        page.keyboard.press("Control+a")
        page.keyboard.type("SELECT ?parent { ?child rel:child_", delay=20)
        expect(offers(page)).to_have_text(["rel:child_of"])
        page.keyboard.press("ArrowDown")
        page.keyboard.type("\n ?parent")
        page.keyboard.press("Control+Enter")
        expect(page.locator(".failure")).to_contain_text("does not parse at line 1")
        expect(page.locator(".parseErrorIcon")).to_have_count(0)
        page.keyboard.type(" }")
        page.keyboard.press("Control+Enter")
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name="Run", exact=True)).to_be_focused()
        expect(status(page)).to_contain_text("rows")
        page.reload()
        expect(page.get_by_role("cell").get_by_role("link", name="Lord Byron")).to_be_visible()

        page.goto(address(query=ENDLESS))
        page.get_by_role("button", name="Stop").click()
        expect(status(page)).to_have_text("Stopped.")


def test_a_bad_choice_is_refused_and_stays_in_its_field(browser, example):
    with visiting(browser, example, "/query") as page:
        for choice, message in {
            "as-of=1840": '"1840" is not a date',
            "asof=1840-01-01": 'Did you mean "as-of"?',
            "no-infer=maybe": "1 for on or 0 for off",
            "name=backlinks": '"name" more than once',
            "p.nte=Ada": 'Did you mean "note"?',
        }.items():
            page.goto(f"/query?name=edges&{choice}")
            expect(page.locator(".failure")).to_contain_text(message)
            expect(page.get_by_role("table")).to_have_count(0)
        field(page, "nte").clear()
        field(page, "As of").fill("1843-06")
        run(page)
        expect(page.locator(".failure")).to_contain_text('As of: "1843-06" is not a date')
        page.reload()
        expect(field(page, "As of")).to_have_value("1843-06")

        for value, is_on in (("0", False), ("1", True)):
            page.goto(f"/query?name=edges&no-infer={value}")
            expect(page.get_by_role("table")).to_be_visible()
            expect(page.get_by_role("checkbox")).to_be_checked(checked=is_on)
            assert bool(page.get_by_role("cell", name="true").count()) != is_on


def test_the_fields_follow_the_text(browser, example):
    with visiting(browser, example, address(name="edges", p_note="Lord Byron")) as page:
        expect(page.get_by_role("table")).to_be_visible()
        rows = page.locator("tbody").inner_text()
        paste(page, "\n" + text_in(page))
        expect(page.locator(".outdated")).to_contain_text("The query has changed")
        run(page)
        expect(page.locator(".outdated")).to_be_hidden()
        assert page.locator("tbody").inner_text() == rows
        field(page, "edge").fill("father_of")
        expect(page.locator(".outdated")).to_contain_text("The fields have changed")

        paste(page, "SELECT ?note { ?note a kg:Note }")
        page.keyboard.press("Control+Enter")
        expect(status(page)).to_contain_text("27 rows")
        expect(field(page, "note")).to_have_count(0)
        assert "p.note" not in page.url

        paste(page, PARTS)
        field(page, "whole").fill("Analytical Eng")
        page.get_by_role("option").filter(has_text=re.compile("^Analytical Engine")).first.click()
        run(page)
        expect(page.get_by_role("cell", name="The Mill")).to_be_visible()

        paste(page, PARTS.replace("(note)", "(person)"))
        expect(page.get_by_role("note").first).to_contain_text("The @param in line 1 is only a comment")


def test_a_variable_from_the_address_has_a_field_until_it_goes(browser, example):
    tagged = "SELECT ?note { ?note kg:tag ?x }"
    with visiting(browser, example, address(query=tagged, p_x="computing")) as page:
        expect(status(page)).to_contain_text("9 rows")
        page.evaluate(f"{EDITOR}.replaceRange(' LIMIT 20', {{line: 9}})")
        run(page)
        expect(page).to_have_url(re.compile("LIMIT.*p.x=computing"))
        expect(field(page, "x")).to_have_value("computing")
        paste(page, "SELECT ?x { ?x a kg:Note }")
        run(page)
        expect(status(page)).to_contain_text("27 rows")
        expect(field(page, "x")).to_have_count(0)


def test_a_needed_note_is_asked_for_by_its_field(browser, example):
    with visiting(browser, example, address(name="graph/path", p_a="Lord Byron")) as page:
        expect(status(page)).to_have_text('Choose a note for "b", and then run it.')
        run(page)
        expect(field(page, "b")).to_be_focused()
        page.keyboard.type("The Mill\n")
        expect(page.get_by_role("cell", name="The Mill", exact=True)).to_be_visible()


def test_the_vaults_own_queries_and_thresholds(browser, own):
    root, served = own
    with visiting(browser, served, address(name="opposing_polarity")) as page:
        expect(field(page, "cause_threshold")).to_have_attribute("placeholder", "0.6")
        write_files(root, {"kg2rdf.toml": OWN["kg2rdf.toml"].replace("0.6", "0.7")})
        expect(field(page, "cause_threshold")).to_have_attribute("placeholder", "0.7")
        expect(page.locator(".outdated")).to_contain_text("The notes have changed")

        first = page.get_by_role("navigation", name="Named queries").locator("details").first
        expect(first).to_contain_text(re.compile("This vault's checks.*must be a SELECT"))
        first.get_by_role("link", name="parts").click()
        field(page, "whole").fill("Analytical Engine")
        run(page)
        expect(page).to_have_url(re.compile(r"name=parts&p\.whole="))
        expect(page.get_by_role("cell", name="The Mill")).to_be_visible()
        write_files(root, {"checks/parts.rq": f"{PARTS} LIMIT 1"})
        expect(page.locator(".CodeMirror")).to_contain_text("LIMIT 1")


def test_a_completion_is_taken_only_when_chosen(browser, example):
    with visiting(browser, example, "/query") as page:
        paste(page, "SELECT * { ?authors ")
        for typed, first in (("rel:authored", "rel:authored"), ("?author", "?authors")):
            page.keyboard.type(typed)
            expect(offers(page).first).to_have_text(first)
            page.keyboard.press("Enter")
        assert text_in(page).split() == ["SELECT", "*", "{", "?authors", "rel:authored", "?author"]
        assert text_in(page).count("\n") == 2

        page.keyboard.type("rel:")
        expect(page.locator(".CodeMirror-hints")).to_contain_text("The first 50 of")
        page.keyboard.press("Tab")
        expect(page.get_by_role("button", name="Run", exact=True)).to_be_focused()
        assert text_in(page).endswith("rel:")

        paste(page, "ASK { ?a rel:authored")
        page.keyboard.press("Control+Space")
        expect(page.locator(".CodeMirror-hint-active")).to_have_text("rel:authored")


def test_completion_has_what_the_vault_has(browser, own):
    root, served = own

    def complete(typed, label):
        page.keyboard.type(typed)
        expect(offers(page)).to_have_text([label])
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")

    with visiting(browser, served, "/query") as page:
        for typed in ("note:café mü", "[[東京"):
            paste(page, "SELECT ?size { ")
            complete(typed, "Café Müller 東京")
            complete(" fie", "field:")
            complete("Größ", "field:Größe")
            complete(' ?size ; kg:tag "pas', '"pastry"')
            page.keyboard.type(" }")
            page.keyboard.press("Control+Enter")
            expect(page.locator(".outdated")).to_be_hidden()
            expect(page.get_by_role("cell")).to_have_text(["3"])
        write_files(root, {"New.md": "---\nflavour: plum\n---\n"})
        expect(page.locator(".outdated")).to_contain_text("The notes have changed")
        complete(" field:flav", "field:flavour")


def test_a_query_too_long_for_its_address(browser, example):
    long = f"# {'é' * 11_000}\nSELECT ?note {{ ?note a kg:Note }}"
    with visiting(browser, example, address(name="edges")) as page:
        paste(page, long)
        run(page)
        expect(page.get_by_role("note")).to_contain_text("cannot be bookmarked")
        assert urlsplit(page.url).query == "too-long=1"
        page.get_by_role("cell").get_by_role("link").first.click()
        expect(page.locator(".CodeMirror")).to_have_count(0)
        for move in (page.go_back, page.reload):
            move()
            expect(status(page)).to_contain_text("27 rows")
            assert text_in(page) == long

        elsewhere = page.context.new_page()
        elsewhere.goto(page.url)
        expect(elsewhere.get_by_role("note")).to_contain_text("only the tab that ran it")

        paste(page, fitting := long.replace("é" * 1100, "", 1))
        run(page)
        expect(page).to_have_url(re.compile("query="))
        assert parse_qs(urlsplit(page.url).query) == {"query": [fitting]}
        elsewhere.goto(page.url)
        expect(status(elsewhere)).to_contain_text("27 rows")


def test_unrun_work_survives(browser, own):
    root, served = own
    draft = PARTS + "\n# more" * 60
    place = f"[{EDITOR}.getCursor().line, {EDITOR}.getScrollInfo().top, {EDITOR}.hasFocus()]"
    with visiting(browser, served, address(name="backlinks")) as page:
        expect(page.get_by_role("table")).to_be_visible()
        paste(page, draft)
        field(page, "whole").fill("Analyt")
        field(page, "As of").fill("184")
        page.evaluate(f"{EDITOR}.focus(), {EDITOR}.setCursor(40, 2), {EDITOR}.scrollTo(0, 600)")

        def save():
            with page.expect_response(re.compile("query-fields")):
                write_files(root, {"Saved.md": "Now."})

        def away_and_back():
            page.get_by_role("link", name="edges", exact=True).dispatch_event("click")
            expect(page.locator("h1")).to_have_text("edges")
            page.go_back()

        for move in (save, away_and_back, page.reload):
            move()
            expect(page.locator("h1")).to_have_text("backlinks (edited)")
            expect(field(page, "whole")).to_have_value("Analyt")
            expect(field(page, "As of")).to_have_value("184")
            expect(page.locator(".outdated")).to_contain_text("The query has changed")
            assert (text_in(page), page.evaluate(place)) == (draft, [40, 600, True])

        page.get_by_role("link", name="edges", exact=True).click()
        page.get_by_role("button", name="SELECT ?part").click()
        assert text_in(page) == draft
        page.get_by_role("button", name="Restore its text").click()
        expect(page.locator("h1")).to_have_text("edges")


def test_back_from_a_note_has_the_same_rows_in_the_same_place(browser, example):
    with visiting(browser, example, address(query=LINKS.replace("BY ?from ?to", "BY RAND()"))) as page:
        link = page.locator("tbody tr:nth-child(n+50) a").first
        link.scroll_into_view_if_needed()
        before = page.locator("tbody").inner_text(), page.evaluate("scrollY")
        link.click()
        expect(page.locator(".CodeMirror")).to_have_count(0)
        page.go_back()
        expect(link).to_be_focused()
        assert (page.locator("tbody").inner_text(), page.evaluate("scrollY")) == before


def test_the_table_on_a_phone(browser, own):
    query = f"""SELECT * {{ ?note field:site ?site ; kg:linksTo ?missing
      BIND (<javascript:alert> AS ?script) BIND ("{"word " * 200}" AS ?long) }}"""
    with visiting(browser, own[1], address(query=query), viewport={"width": 360, "height": 740}) as page:
        links = page.get_by_role("table").get_by_role("link")
        expect(links).to_have_text(["Café Müller 東京", "https://example.org/a"])
        expect(links.last).to_have_attribute("rel", "noreferrer")
        expect(page.locator("td .missing")).to_have_text("Nowhere")
        expect(page.locator("td summary")).to_contain_text("1,000 characters")
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        paste(page, "SELECT * { ?a rel:part_of ?a }")
        run(page)
        expect(status(page)).to_have_text("0 rows. Nothing in the graph matches.")


def test_the_fields_stand_side_by_side_above_the_answer(browser, example):
    with visiting(browser, example, "/query?name=edges") as page:
        expect(page.locator(".answer tbody tr").first).to_be_in_viewport()
        assert len({box.bounding_box()["y"] for box in page.locator(".parameter input").all()}) == 1
