"""`graph reach`, on a vault of islands."""

import json

import pytest

from kg2rdf import Kg2rdfError
from kg2rdf.search import reach
from tests.support import kg2rdf

ISLANDS = {
    "calls/Invoice export fails.md": "The invoice export fails nightly. [[Invoice export log]] #acme",
    "calls/Invoice export log.md": "The invoice export stops at 2:00. [[Invoice export ticket]] #acme",
    "calls/Invoice export ticket.md": "Opened for the invoice export. [[Dana]]",
    "calls/Dana.md": "On call. [[Rota]]",
    "calls/Rota.md": "[[Holidays]]",
    "calls/Holidays.md": "",
    "fixes/Token lifetime.md": "Tokens expire at 2:00, which breaks any export. [[Renewal]] #acme",
    "fixes/Renewal.md": "Renew an hour early.",
    "deals/Contract.md": "Signed in May. [[Prices]] #acme",
    "deals/Prices.md": "By the seat.",
}
QUESTION, ANSWER = "invoice export fails", "fixes/Token lifetime.md"


def test_a_drafted_hub_brings_the_answer_within_reach(make_vault):
    root = make_vault(ISLANDS)
    ask = ("graph", "reach", QUESTION, "--expect", "Token lifetime", "--root", root)
    before = kg2rdf(*ask, "--json")
    report = json.loads(before.stdout)
    assert before.returncode == 1
    assert [note["title"][:14] for note in report["seeds"]] == ["Invoice export"] * 3
    assert [(note["path"], note["distance"]) for note in report["unreachable"]] == [(ANSWER, None)]
    assert f"Expected {ANSWER}: out of reach (no route)." in kg2rdf(*ask).stdout

    topic = json.loads(kg2rdf("graph", "hubs", "--json", "--root", root).stdout)["missing"][0]["topic"]
    assert kg2rdf("graph", "hubs", "--write", topic, "--root", root).returncode == 0

    after = kg2rdf(*ask, "--json")
    report = json.loads(after.stdout)
    assert (after.returncode, report["unreachable"]) == (0, [])
    assert [note["via"]["title"] for note in report["reached"] if note["path"] == ANSWER] == [topic]


def test_hops_bound_the_walk_and_the_distance_is_told(vault_of):
    vault = vault_of(ISLANDS)
    found = reach(vault, QUESTION, expect=["Holidays", "Rota"])
    assert [(note.title, note.hop) for note in found.reached[3:]] == [("Dana", 1), ("Rota", 2)]
    assert [(note.distance, note.reached) for note in found.expected] == [(3, False), (2, True)]
    assert [note.title for note in found.unreachable] == ["Holidays", "Token lifetime"]
    assert not found.passed
    assert reach(vault, QUESTION, expect="Holidays", hops=3).passed
    assert reach(vault, "renew early", expect=ANSWER, hops=1).passed


def test_tags_are_hops_only_when_asked(vault_of):
    vault = vault_of(ISLANDS)
    assert not reach(vault, QUESTION, expect=ANSWER).passed
    assert reach(vault, QUESTION, expect=ANSWER, tag_edges=True).passed


def test_narrowing_applies_to_seeds_and_to_the_walk(vault_of):
    vault = vault_of(ISLANDS)
    assert [note.path for note in reach(vault, QUESTION, folder="fixes").seeds] == [ANSWER]
    found = reach(vault, QUESTION, edges="typed", seeds=1, limit=1)
    assert (len(found.reached), len(found.unreachable), found.omitted) == (1, 1, 2)


def test_no_match_reaches_nothing_and_an_unknown_note_is_an_error(vault_of):
    vault = vault_of(ISLANDS)
    found = reach(vault, "zebra", expect="Dana")
    assert (found.seeds, found.reached, found.passed) == ((), (), False)
    with pytest.raises(Kg2rdfError, match="No note is called"):
        reach(vault, QUESTION, expect="Nobody")
