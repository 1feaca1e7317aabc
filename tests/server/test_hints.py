"""Hints on the explorer's query page, and none in the protocol's answers."""

from urllib.parse import urlencode

from playwright.sync_api import expect

from tests.server.browsing import visiting

WRONG = 'SELECT ?note { ?note kg:tag "#Computing" ; field:bron "<b>" }'


def test_the_page_says_why_an_answer_is_empty(browser, example):
    with visiting(browser, example, "/query?" + urlencode({"query": WRONG})) as page:
        expect(page.get_by_role("note")).to_contain_text(['Write kg:tag "computing"', "field:born?"])


def test_the_protocol_stays_standard_and_binds_today(example):
    def answer(query):
        return example.http.get("/sparql", params={"query": query}).json()

    assert answer(WRONG) == {"head": {"vars": ["note"]}, "results": {"bindings": []}}
    assert answer("ASK { ?note field:born ?born FILTER (?born < ?today) }")["boolean"]
