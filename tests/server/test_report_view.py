"""Findings, conflicts, proofs and strength, in Chromium."""

import re
import shutil

import pytest
from playwright.sync_api import expect

from tests.server.browsing import region, visiting
from tests.server.support import ENDLESS, serving
from tests.session.test_own_queries import FILES as FILES_WITH_CHECKS
from tests.support import EXAMPLE, write_files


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
        expect(page.locator("main")).to_contain_text("Ada Lovelace")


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


@pytest.fixture(scope="module")
def family(tmp_path_factory):
    """With an inconsistency, outside data, a check with many rows, and a note with many findings."""
    root = shutil.copytree(EXAMPLE.parent / "family", tmp_path_factory.mktemp("reports") / "family")
    files = {
        "people/Odd (one).md": '---\nborn: 1900\nhas_father: "[[Agnes Thorne]]"\n---\n',
        "Faulty.md": "---\nrelationships:\n" + "  - {type: parent_of}\n" * 120 + "---\n",
        "checks/pairs.rq": "# Two people\nSELECT ?a ?b { ?a a type:Person . ?b a type:Person }",
        "register.ttl": "<urn:kg2rdf:note:path/people/Nell.md> <urn:kg2rdf:edge#born_in> "
        "<urn:kg2rdf:note:path/places/Skerry.md> .",
        "kg2rdf.toml": (root / "kg2rdf.toml").read_text() + 'data = ["register.ttl"]\n',
    }
    with serving(write_files(root, files)) as served:
        yield served


def test_an_inconsistency_has_its_proof_wherever_it_is_shown(browser, family):
    with visiting(browser, family, "/conflicts") as page:
        expect(region(page, "Checks that found nothing")).to_contain_text("checks/young-parent.rq")
        expect(page.get_by_role("status").filter(has_text="1 inconsistency.")).to_be_visible()
        for address in (
            "/conflicts",
            "/findings?code=kg7",
            "/note?name=Agnes+Thorne",
            "/note?name=Odd+(one)",
        ):
            page.goto(address)
            proof = page.locator(".finding .proof")
            expect(proof).to_contain_text("by type:Woman owl:disjointWith type:Man (edge-ontology.yaml:10)")
            link = proof.get_by_role("link", name="people/Odd (one).md:3")
            expect(link).to_have_attribute("href", re.compile("&line=3$"))


def test_proofs_by_a_rule_by_axioms_and_by_outside_data(browser, family):
    with visiting(browser, family, "/note?name=Ida+Marsh") as page:
        page.get_by_label("Why elder_sibling_of Rose Marsh").click()
        proof = page.locator("details[open] .proof")
        expect(proof).to_contain_text("by the rule elder-sibling (rules/elder-sibling.rq:5)")
        expect(proof).to_contain_text("Of two siblings, the one born first is the elder.")
        page.goto("/note?name=Nell")
        page.get_by_label("Why type islander").click()
        expect(proof).to_contain_text("written in register.ttl")
        page.goto("/type?name=mother")
        expect(page.locator(".heading")).to_contain_text("0 notes, and 5 more by inference")
        page.get_by_label("With what is inferred").check()
        page.get_by_label("Why Nell is of type mother").click()
        expect(proof).to_contain_text("rdfs:subClassOf type:Mother (axioms.ttl:23)")


def test_long_lists_page_and_empty_ones_say_why(browser, family):
    with visiting(browser, family, "/note?name=Faulty") as page:
        region(page, "Findings").get_by_role("link", name="See all").click()
        page.get_by_role("button", name="Last").click()
        expect(page.locator(".pager")).to_contain_text("101–")
        page.goto("/note?name=Nell")
        region(page, "Two people").get_by_role("link", name="See all 25").click()
        expect(page.locator(".cards > li")).to_have_count(25)
        page.goto("/conflicts")
        region(page, "Two people").get_by_role("link", name="See all 169").click()
        page.get_by_role("button", name="Last").click()
        expect(page.locator(".cards > li")).to_have_count(19)
        page.goto("/findings?code=kg6")
        expect(page.locator("main")).to_contain_text("No finding has a code that starts with KG6.")
        page.get_by_role("link", name="Clear the filter").click()
        expect(page.locator("main")).to_contain_text("Checked 16 notes against 2 field rules")
        for address, says in {
            "/findings?code=XY1": 'No code of a finding starts with "XY1"',
            "/findings?cod=KG3": 'Did you mean "code"?',
            "/findings?type=persn": 'Did you mean "person"?',
            "/conflicts?check=pair": 'Did you mean "pairs"?',
            "/strength?a=Nell&limit=0": "limit is from 1 to 200",
        }.items():
            page.goto(address)
            expect(page.locator("main .failure")).to_contain_text(says)


def test_the_strongest_connections_say_that_they_are_cut(browser, family):
    with visiting(browser, family, "/strength?a=Nell") as page:
        expect(page.locator("tbody tr")).to_have_count(10)
        page.get_by_role("button", name="Show up to 50").click()
        expect(page.locator("tbody tr").nth(10)).to_be_visible()


def test_a_slow_check_holds_up_nothing_else(browser, make_vault):
    root = make_vault(FILES_WITH_CHECKS | {"checks/a.rq": f"# Endless\n{ENDLESS}"})
    with serving(root, "--time-limit", "300") as served, visiting(browser, served, "/conflicts") as page:
        expect(region(page, "Somebody is a grandparent.")).to_be_visible()
        expect(page.get_by_text("Running your check “Endless”")).to_be_visible()
        region(page, "Somebody is a grandparent.").get_by_role("link", name="Ada").click()
        expect(page.locator("h1")).to_have_text("Ada")
        expect(region(page, "Somebody is a grandparent.")).to_be_visible()


def test_a_notice_of_the_command_line_is_on_the_page_too(browser, make_vault):
    shape = "[] sh:targetClass kg:Note ; sh:property [ sh:path kg:id ; sh:minCuont 1 ] ."
    prefixes = "PREFIX sh: <http://www.w3.org/ns/shacl#> PREFIX kg: <urn:kg2rdf:core#>"
    settings = 'shapes = ["mine.ttl"]\nchecks = ["checks/*.rq"]\n[graph]\ntype_field = "tags"\n'
    root = make_vault({"A.md": "Text.", "mine.ttl": f"{prefixes}\n{shape}", "kg2rdf.toml": settings})
    with serving(root) as served, visiting(browser, served, "/findings") as page:
        expect(page.get_by_role("note").filter(has_text="minCuont")).to_contain_text("mine.ttl:2")
        expect(page.locator("#notices li")).to_contain_text(["checks/*.rq", "as type_field"])
        page.goto("/query?query=SELECT * FROM <urn:nowhere> { ?s ?p ?o }")
        expect(page.get_by_role("note").filter(has_text="urn:nowhere")).to_have_count(1)
