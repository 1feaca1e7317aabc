"""The RDF model."""

import pytest
import rdflib

from kg2rdf import Vault
from tests.support import typed_note

ADA = """---
title: Ada Lovelace
aliases: [Countess of Lovelace]
tags: [kg/person]
born: 1815-12-10
version: 1.10
agent: 007
height: 1.65
living: false
due date: "[[Royal Society]]"
address: {city: London, rooms: [[1, 2], [3]]}
kg: {id: "person:ada", type: person, status: canonical, origin: import}
related: ["[[Royal Society]]"]
relationships:
  - type: employed_by
    target: "[[Royal Society]]"
    confidence: high
    evidence: [letter of 1843]
---
See [[Nobody Yet]], [[Royal Society]] and ![[portrait.png]].
"""


@pytest.fixture
def root(make_vault):
    return make_vault(
        {"people/Ada Lovelace.md": ADA, "Royal Society.md": typed_note("org:royal-society"), "a b.md": ""}
    )


@pytest.mark.parametrize(
    "pattern",
    [
        '?ada a kg:Note, type:Person ; kg:id "person:ada" ; kg:path "people/Ada Lovelace.md"',
        '?ada rdfs:label "Ada Lovelace" ; skos:altLabel "Countess of Lovelace"',
        '?ada kg:tag "kg/person" ; kg:status "canonical"',
        '?ada field:born "1815-12-10"^^xsd:date ; field:version "1.10" ; field:agent "007" ; field:height 1.65',
        "?ada field:living false ; field:due_x0020_date note:org:royal-society",
        '?ada field:address [ field:city "London" ; field:rooms/kg:item 2 ] ; field:kg/field:origin "import"',
        "?ada rel:worked_at note:org:royal-society ; kg:linksTo note:org:royal-society",
        "?e a kg:Edge ; kg:source ?ada ; kg:predicate rel:worked_at ; kg:target note:org:royal-society ; kg:line 15",
        '?e kg:confidence "high" ; kg:evidence "letter of 1843"',
        '?ada kg:mention [ kg:line 20 ; kg:mentions [ a kg:MissingNote ; rdfs:label "Nobody Yet" ] ]',
        '?ada kg:attaches/rdfs:label "portrait.png" FILTER NOT EXISTS { ?ada kg:linksTo/rdfs:label "portrait.png" }',
        '<urn:kg2rdf:note:path/a%20b.md> a kg:Note ; rdfs:label "a b"',
    ],
)
def test_holds(root, pattern):
    assert Vault(root, cache=False).query(
        f"ASK {{ {pattern.replace('?ada', 'note:person:ada')} }}", infer=False
    )


def test_iris_survive_a_rename_and_a_moved_line(root):
    ask = "SELECT ?e ?note { ?e kg:source ?note }"
    before = list(Vault(root).query(ask))
    (root / "people/Ada Lovelace.md").unlink()
    (root / "Countess.md").write_text(ADA.replace("born:", "x: 1\nborn:").replace("high", "low"))
    assert list(Vault(root).query(ask)) == before != []


def test_two_files_with_one_id_stay_two(root):
    (root / "twin.md").write_text(ADA)
    assert len(Vault(root).query('SELECT DISTINCT ?n { ?n kg:id "person:ada" }')) == 2


def test_no_blank_nodes_and_no_triple_in_two_graphs(root):
    (root / "Royal Society.md").write_text(typed_note("org:royal-society", ("employed", "Ada Lovelace")))
    vault = Vault(root, base="https://example.org/n#")
    assert not any(isinstance(term, rdflib.BNode) for triple in vault.graph(infer=True) for term in triple)
    assert not vault.query("ASK { GRAPH ?g { ?s ?p ?o } GRAPH ?h { ?s ?p ?o } FILTER (?g != ?h) }")
    assert vault.query("ASK { <https://example.org/n#person:ada> a schema:Person }")
