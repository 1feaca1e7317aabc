"""HermiT draws the conclusions that we do from examples/family, and finds the same variants inconsistent."""

from urllib.parse import unquote

import pyoxigraph as ox
import pytest

from kg2rdf import Vault, analysis
from kg2rdf.base.terms import DEFAULT_BASE, OWL, RDF, REL, type_iri
from tests.interop.test_owl import entailed, profile_faults
from tests.support import REPO, copy_vault, kg2rdf

FAMILY = REPO / "examples" / "family"
PEOPLE = f"{DEFAULT_BASE}path/people/"
BY_THE_OWN_RULE = ("elder_sibling_of", "younger_sibling_of")

ONE_FOR_EACH_AXIOM = {
    ("Nell", "sameAs", "Eleanor Vane"),
    ("The old miller", "sameAs", "Edmund Thorne"),
    ("Clara Marsh", "sameAs", "Clara Thorne"),
    ("The old miller", "grandparent_of", "Ida Marsh"),
    ("Henry Thorne", "aunt_or_uncle_of", "Rose Marsh"),
    ("Agnes Thorne", "type", "Islander"),
    ("Henry Thorne", "born_in", "Skerry"),
    ("Tobias Marsh", "type", "Parent"),
    ("Tobias Marsh", "type", "Man"),
    ("Nell", "type", "Mother"),
    ("Tobias Marsh", "type", "Artisan"),
    ("Edmund Thorne", "type", "Miller"),
    ("Rose Marsh", "type", "Freeholder"),
}
NEAR_MISSES = {
    ("Henry Thorne", "sameAs", "Clara Thorne"),
    ("Ida Marsh", "type", "Mother"),
    ("Tobias Marsh", "type", "Freeholder"),
}
DIFFERENT = f"<{PEOPLE}Nell.md> owl:differentFrom <{PEOPLE}Eleanor%20Vane.md> ."
INCONSISTENT = {
    "a woman as a father": ("people/Nell.md", "has_father:: [[Agnes Thorne]]"),
    "a person as a mill": ("people/Tobias Marsh.md", "built_mill:: [[Rose Marsh]]"),
    "two years for one person": ("people/Clara Marsh.md", "born:: 1816"),
    "a man's baptism for a woman": ("people/Nell.md", "baptism:: S-1818-11"),
    "each the other's parent": ("people/Ida Marsh.md", "parent_of:: [[Clara Thorne]]"),
    "a child as a spouse": ("people/The old miller.md", "spouse_of:: [[Clara Marsh]]"),
    "the same and different": ("axioms.ttl", DIFFERENT),
}
CONSISTENT = {
    "the same year twice": ("people/Clara Marsh.md", "born:: 1815"),
    "another baptism": ("people/Nell.md", "baptism:: M-1822-02"),
    "a third name for a mother": ("people/Ida Marsh.md", "has_mother:: [[Clara Thorne]]"),
}


def variant(folder, name, line):
    root = copy_vault(FAMILY, folder / "family")
    with (root / name).open("a", encoding="utf-8") as file:
        file.write(f"\n{line}\n")
    return root


def between_notes(triples):
    """Their types, edges and sameAs, by short names. HermiT would share the kg: bookkeeping too, and we do not."""

    def is_note(iri):
        return iri.startswith(f"{DEFAULT_BASE}path/") and iri.endswith(".md")

    def is_compared(subject, predicate, value):
        if predicate == f"{RDF}type":
            return value.startswith(type_iri("person").removesuffix("Person"))
        return is_note(value) and (
            subject != value if predicate == f"{OWL}sameAs" else predicate.startswith(REL)
        )

    def short(iri):
        return unquote(iri.rpartition("/")[2]).removesuffix(".md") if is_note(iri) else iri.rpartition("#")[2]

    return {tuple(map(short, triple)) for triple in triples if is_note(triple[0]) and is_compared(*triple)}


def by_hermit(vault, folder):
    found = entailed(vault.export("rdfxml", vocabulary=True), folder)
    return found and between_notes(found)


def by_us(vault):
    quads = ox.parse(vault.export("nt", infer=True), ox.RdfFormat.N_TRIPLES)
    return between_notes(tuple(term.value for term in quad.triple) for quad in quads)


def without_the_own_rule(triples):
    return {triple for triple in triples if triple[1] not in BY_THE_OWN_RULE}


def test_the_ontology_is_in_owl_2_dl_and_rl(tmp_path):
    kg2rdf("ontology", "compile", "--root", FAMILY, "--output", tmp_path)
    assert "hasKey" in (tmp_path / "vocabulary.ttl").read_text(encoding="utf-8")
    assert profile_faults([tmp_path / "vocabulary.ttl"])[1] == []


def test_the_example_has_no_finding_and_no_conflict():
    assert Vault(FAMILY).validate() == []
    assert not analysis.analyze(Vault(FAMILY)).conflicts


def test_hermit_infers_what_we_do(tmp_path, engine):
    expected = by_hermit(Vault(FAMILY), tmp_path)
    assert expected >= ONE_FOR_EACH_AXIOM
    assert expected.isdisjoint(NEAR_MISSES)
    assert without_the_own_rule(by_us(Vault(FAMILY, engine=engine))) == expected


@pytest.mark.parametrize("name", CONSISTENT)
def test_hermit_agrees_on_a_consistent_variant(tmp_path, name):
    vault = Vault(variant(tmp_path, *CONSISTENT[name]))
    assert by_hermit(vault, tmp_path) == without_the_own_rule(by_us(vault))
    assert vault.validate(select=["KG700"]) == []


@pytest.mark.parametrize("name", INCONSISTENT)
def test_hermit_agrees_on_an_inconsistent_variant(tmp_path, name):
    vault = Vault(variant(tmp_path, *INCONSISTENT[name]))
    assert by_hermit(vault, tmp_path) is None
    assert ("ERROR", "KG700") in {(finding.severity, finding.code) for finding in vault.validate()}


def test_the_own_rule_reads_what_the_axioms_infer():
    elder = {(a, b) for a, edge, b in by_us(Vault(FAMILY)) if edge == "elder_sibling_of"}
    assert elder == {
        ("Clara Thorne", "Henry Thorne"),
        ("Clara Marsh", "Henry Thorne"),
        ("Ida Marsh", "Rose Marsh"),
    }


def test_the_own_check_reports_a_parent_who_is_too_young(tmp_path):
    root = variant(tmp_path, "people/Rose Marsh.md", "parent_of:: [[Peter Thorne]]")
    report = kg2rdf("analyze", "--strict", "--root", root)
    assert report.returncode == 1
    assert "Parents born less than 15 years before their child" in report.stdout
