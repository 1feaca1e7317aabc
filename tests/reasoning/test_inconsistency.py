"""KG700: each kind of inconsistency, its near miss, and the statements that it names."""

import json
import re

import pytest

from kg2rdf import Vault
from kg2rdf.session import snapshot
from tests.reasoning.support import files, note
from tests.support import kg2rdf

# The axioms, the fields of a and of b, what is said, the places, and the fields of a that make it consistent.
KINDS = {
    "disjoint classes": (
        "field:mentor rdfs:range type:Place .\ntype:Person owl:disjointWith type:Place .",
        {"mentor": "[[b]]"},
        {"kind": "person"},
        "b is both type:Person and type:Place",
        "a.md:3 b.md:2 axioms.ttl:2 axioms.ttl:3",
        {"mentor": "[[a]]"},
    ),
    "disjoint properties": (
        "rel:parent_of owl:propertyDisjointWith rel:spouse_of .",
        {"mother_of": "[[b]]"},
        {"spouse_of": "[[a]]"},
        "a has both parent_of and spouse_of to b",
        "a.md:3 b.md:3 axioms.ttl:2",
        {"cites": "[[b]]"},
    ),
    "two values": (
        "field:born a owl:FunctionalProperty .",
        {"born": [1815, 1816]},
        {},
        "a has both 1815 and 1816 for field:born",
        "a.md:3 axioms.ttl:2",
        {"born": [1815, 1815.0]},
    ),
    "two values of one thing": (
        "field:born a owl:FunctionalProperty .\nfield:email a owl:InverseFunctionalProperty .",
        {"born": 1815, "email": "e"},
        {"born": 1816, "email": "e"},
        "has both 1815 and 1816",
        "a.md:3 a.md:4 b.md:3 b.md:4 axioms.ttl:2 axioms.ttl:3",
        {"born": 1815, "email": "f"},
    ),
    "irreflexive": (
        "rel:part_of a owl:IrreflexiveProperty .",
        {"part_of": "[[b]]"},
        {"part_of": "[[a]]"},
        "has part_of to itself",
        "a.md:3 b.md:3 axioms.ttl:2",
        {},
    ),
    "asymmetric": (
        "rel:parent_of a owl:AsymmetricProperty .",
        {"father_of": "[[b]]"},
        {"mother_of": "[[a]]"},
        "parent_of holds both ways between a and b",
        "a.md:3 b.md:3 axioms.ttl:2",
        {"child_of": "[[b]]"},
    ),
    "same and different": (
        "field:email a owl:InverseFunctionalProperty .\nnote:a owl:differentFrom note:b .",
        {"email": "e"},
        {"email": "e"},
        "a and b are the same, and are said to be different",
        "a.md:3 b.md:3 axioms.ttl:2 axioms.ttl:3",
        {"email": "f"},
    ),
    "the last of a list of differences": (
        "field:email a owl:InverseFunctionalProperty .\n[] a owl:AllDifferent ; owl:members (ex:c note:a note:b) .",
        {"email": "e"},
        {"email": "e"},
        "are listed as different",
        "a.md:3 b.md:3 axioms.ttl:2 axioms.ttl:3",
        {"email": "f"},
    ),
    "nothing": (
        "field:old rdfs:domain owl:Nothing .",
        {"old": 1},
        {},
        "a is in a class that can have no member",
        "a.md:3 axioms.ttl:2",
        {"new": 1},
    ),
    "datatype": (
        "field:age rdfs:range xsd:nonNegativeInteger .",
        {"age": "unknown"},
        {"age": 3},
        'a has "unknown" for field:age, which takes xsd:nonNegativeInteger',
        "a.md:3 axioms.ttl:2",
        {"age": 0},
    ),
}


def inconsistent(vault, *paths, **options):
    return [finding for finding in vault.validate(paths, **options) if finding.code == "KG700"]


def vault_of(make_vault, kind):
    axioms, a, b, *_ = KINDS[kind]
    return make_vault(files(axioms, a=note("a", **a), b=note("b", **b)))


@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_reported_once_with_its_causes_until_it_is_mended(make_vault, kind, cache):
    *_, said, places, mended = KINDS[kind]
    vault = Vault(vault_of(make_vault, kind), cache=cache)
    (finding,) = inconsistent(vault)
    assert finding.severity == "ERROR" and said in finding.message
    assert set(re.findall(r"\((\S+:\d+)\)", finding.message)) == set(places.split())
    assert f"{finding.path}:{finding.line}" in places and finding.text
    (vault.root / "a.md").write_text(note("a", **mended))
    assert inconsistent(vault) == []


def test_the_reference_engine_reports_the_same(make_vault):
    root = vault_of(make_vault, "two values of one thing")
    assert inconsistent(Vault(root, engine="reference")) == inconsistent(Vault(root)) != []


def test_each_note_that_has_a_part_in_it_reports_it(make_vault):
    root = vault_of(make_vault, "disjoint classes")
    (root / "c.md").write_text(note("c"))
    found = [[finding.path for finding in inconsistent(Vault(root), f"{name}.md")] for name in "abc"]
    assert found == [["a.md"], ["b.md"], []]


def test_a_baseline_holds_when_lines_move_and_the_lines_shown_are_current(make_vault):
    root = vault_of(make_vault, "disjoint classes")
    (root / "known.json").write_text(kg2rdf("validate", "--json", "--root", root).stdout)
    (root / "b.md").write_text(note("b", "person").replace("---\n", "---\n\n", 1))
    assert inconsistent(Vault(root), baseline="known.json") == []
    assert "\n         b a type:Person (b.md:3)\n" in kg2rdf("validate", "--root", root).stdout
    assert inconsistent(Vault(root), ignore=["KG700"]) == []


def test_a_cycle_of_an_asymmetric_transitive_edge_is_one_finding(make_vault):
    notes = {f"n{i}": note(f"n{i}", part_of=f"[[n{(i + 1) % 12}]]") for i in range(12)}
    (finding,) = inconsistent(Vault(make_vault(files("rel:part_of a owl:AsymmetricProperty .", **notes))))
    assert finding.message.count(".md:3") == 12


def test_the_ontology_file_gives_its_line(make_vault):
    ontology = "extends: shipped\nedges:\n  cites:\n    asymmetric: true\n"
    notes = files(a=note("a", cites="[[b]]"), b=note("b", cites="[[a]]")) | {"edge-ontology.yaml": ontology}
    (finding,) = inconsistent(Vault(make_vault(notes)))
    assert "rel:cites a owl:AsymmetricProperty (edge-ontology.yaml:4)" in finding.message


def test_axioms_that_contradict_themselves_are_reported_in_their_file(make_vault):
    (finding,) = inconsistent(
        Vault(make_vault(files("ex:A owl:disjointWith ex:B .\nex:x a ex:A, ex:B .", a=note("a"))))
    )
    assert (finding.path, finding.line) == ("axioms.ttl", 3)


@pytest.mark.parametrize("cache", [True, False])
def test_frontmatter_alone_can_be_inconsistent(make_vault, cache):
    owl = "http://www.w3.org/2002/07/owl#"
    terms = {
        key: {"@id": owl + name, "@type": "@id"}
        for key, name in [("same", "sameAs"), ("other", "differentFrom")]
    }
    notes = files(config='context = "c.jsonld"', a=note("a", same="[[b]]"), b=note("b", other="[[a]]"))
    (finding,) = inconsistent(
        Vault(make_vault(notes | {"c.jsonld": json.dumps({"@context": terms})}), cache=cache)
    )
    assert "a.md:3" in finding.message and "b.md:3" in finding.message


def test_with_no_axiom_that_could_fail_validate_does_not_reason(make_vault, monkeypatch):
    monkeypatch.delattr(snapshot.Snapshot, "for_proofs")
    root = make_vault(
        files("rel:uses owl:propertyChainAxiom (rel:has_part rel:uses) .", a=note("a", uses="[[a]]"))
    )
    assert inconsistent(Vault(root, cache=False)) == []


def test_a_second_cause_is_reported_when_its_note_is_checked_alone(make_vault):
    axioms, a, b, *_ = KINDS["disjoint classes"]
    root = make_vault(files(axioms, a=note("a", **a), b=note("b", **b)))
    (root / "known.json").write_text(kg2rdf("validate", "--json", "--root", root).stdout)
    (root / "c.md").write_text(note("c", **a))
    (root / "d.md").write_text(note("d", cites="[[b]]"))
    assert len(inconsistent(Vault(root))) == 1
    (finding,) = inconsistent(Vault(root), "c.md")
    assert finding.path == "c.md" and "c.md:3" in finding.message and "a.md" not in finding.message
    assert inconsistent(Vault(root), "d.md") == []
    assert inconsistent(Vault(root), "b.md", baseline="known.json") == []


def test_a_missing_note_is_called_the_same_with_and_without_the_cache(make_vault):
    axioms = "field:mentor rdfs:range type:Place, type:Person .\ntype:Person owl:disjointWith type:Place ."
    root = make_vault(files(axioms, a=note("a", mentor="[[Not Yet]]")))
    (finding,) = inconsistent(Vault(root, cache=False))
    assert finding.message.startswith("Not Yet is both") and inconsistent(Vault(root)) == [finding]
