"""`chain`, `asymmetric` and `disjoint_with` in the ontology file."""

import json
from pathlib import Path

import pytest
import rdflib
from rdflib import OWL, RDF

from kg2rdf.base.terms import REL, TYPE
from kg2rdf.core.ontology.owl import compile_vocabulary
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.schema.yaml_text import ontology_text
from tests.support import kg2rdf

FAMILY = """node_types:
  person: {disjoint_with: [place]}
  place: {}
fields:
  Married to: {kind: link}
edges:
  parent_of: {aliases: [begat], asymmetric: true, disjoint_with: Married to}
  grandparent_of: {chain: [parent_of, begat]}
  elder_of:
    chain: [[parent_of, parent_of, parent_of], [parent_of, married-to]]
"""


def read(text):
    return read_ontology(Path("o.yaml"), text)


def test_they_compile_to_owl_the_same_in_every_run():
    ontology = read(FAMILY)
    assert ontology.problems == ()
    text, again = ("".join(f"{triple} .\n" for triple in compile_vocabulary(ontology)) for _ in range(2))
    assert text == again
    graph, rel, kind = rdflib.Graph().parse(data=text, format="nt"), *map(rdflib.Namespace, (REL, TYPE))
    married = rel[ontology.edge_of(ontology.fields["Married to"])]
    chains = {(edge, *graph.items(head)) for edge, head in graph.subject_objects(OWL.propertyChainAxiom)}
    assert chains == {
        (rel.grandparent_of, rel.parent_of, rel.parent_of),
        (rel.elder_of, rel.parent_of, rel.parent_of, rel.parent_of),
        (rel.elder_of, rel.parent_of, married),
    }
    assert set(graph.subjects(RDF.type, OWL.AsymmetricProperty)) == {rel.parent_of}
    assert set(graph.subject_objects(OWL.propertyDisjointWith)) == {(rel.parent_of, married)}
    assert (kind.Person, OWL.disjointWith, kind.Place) in graph


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("a: {chain: [b]}", "needs two or more edges"),
        ("a: {chain: b}", "subproperty_of: a"),
        ("a: {chain: []}", "needs two or more edges"),
        ("a: {chain: [b, '', b]}", "needs two or more edges"),
        ("a: {chain: [b, bothh, b]}", 'Did you mean "both"'),
        ("a: {chain: [b, [b, b]]}", "mixes names and lists"),
        ("a: {chain: {b: b}}", "a list of names"),
        ("a: {asymmetric: perhaps}", "true or false"),
        ("a: {asymmetric: true, symmetric: true}", 'each "a" edge makes it hold both ways'),
        ("a: {asymmetric: true, inverse: a}", "both ways"),
        ("c: {subproperty_of: a, symmetric: true}, a: {asymmetric: true}", 'each "c" edge'),
        ("a: {disjoint_with: a}", "with itself"),
        ("a: {disjoint_with: nothing}", "is not an edge"),
        ("a: {disjoint_with: b, subproperty_of: b}", 'each "a" edge gives both'),
    ],
)
def test_a_faulty_edge_is_one_problem_at_its_line(entry, message):
    ontology = read(f"edges: {{b: {{}}, both: {{symmetric: true}},\n  {entry}}}")
    [(line, found)] = ontology.problems
    assert line == 2 and message in found
    assert ontology.edges["a"].chain == ()


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("a: {disjoint_with: a}", "with itself"),
        ("a: {disjoint_with: [nothing]}", "is not defined"),
        ("a: {disjoint_with: b, parents: b}", 'each "a" is both'),
        ("a: {disjoint_with: b}, c: {parents: [a, b]}", 'each "c" is both'),
    ],
)
def test_a_faulty_type_is_one_problem_at_its_line(entry, message):
    [(line, found)] = read(f"node_types: {{b: {{}},\n  {entry}}}").problems
    assert line == 2 and message in found


def test_near_misses_are_no_problem():
    text = """edges:
      a: {inverse: b, disjoint_with: b, asymmetric: true, subproperty_of: near}
      b: {inverse: a}
      near: {symmetric: true}
    """
    assert read(text).problems == ()


@pytest.mark.parametrize("extends", ["extends: shipped\n", ""])
def test_they_add_to_what_a_shipped_name_inherits(extends):
    ontology = read(
        extends + "edges:\n  part_of: {inverse: has_part, asymmetric: true}\n  has_part: {inverse: part_of}\n"
        "node_types:\n  concept: {disjoint_with: place}\n  place: {}\n"
    )
    assert ontology.problems == ()
    assert ontology.edges["part_of"].transitive and ontology.edges["part_of"].asymmetric
    concept, shipped = ontology.node_types["concept"], read_ontology().node_types["concept"]
    assert concept.equivalent + concept.broader == shipped.equivalent + shipped.broader != ()
    assert concept.disjoint_with == ("place",)


def test_the_writer_keeps_them():
    ontology = read(FAMILY)
    again = read(text := ontology_text(ontology))
    assert (again.edges, again.node_types, again.problems) == (ontology.edges, ontology.node_types, ())
    assert "grandparent_of: {chain: [parent_of, parent_of]}" in text


def test_show_gives_them(make_vault):
    root = make_vault({"edge-ontology.yaml": FAMILY, "a.md": ""})
    text = kg2rdf("ontology", "show", cwd=root).stdout
    assert "chain: parent_of then parent_of" in text and "disjoint_with: place" in text
    shown = json.loads(kg2rdf("ontology", "show", "grandparent_of", "--json", cwd=root).stdout)
    assert shown["chain"] == [["parent_of", "parent_of"]]
