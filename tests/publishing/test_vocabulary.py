"""`export --public --with-vocabulary`."""

import owlrl
import rdflib
from rdflib import OWL, RDF, RDFS, Literal, Namespace, URIRef

from kg2rdf import Vault
from tests.publishing.judging import BASE
from tests.support import EXAMPLE
from tests.validation.schemas import note

TERMS, SCHEMA = Namespace(f"{BASE}terms#"), Namespace("https://schema.org/")
FILES = {
    "edge-ontology.yaml": """
version: 3
extends: shipped
node_types:
  book:
    match: {folder: Books}
    parents: [work]
    description: Bound, unlike [[Scrolls/Scroll|a scroll]].
    fields:
      isbn: {kind: text, broader: schema:identifier, description: Its number.}
      code: {kind: text, broader: schema:identifier}
      author: {kind: link, broader: schema:author}
  diary: {match: {folder: Diary}, fields: {dream: text}}
""",
    "Books/Dune.md": note("isbn: x", "code: y", 'author: "[[Frank]]"', 'uses: "[[Saga]]"'),
    "Saga.md": note("code: z"),
}


def graph_of(vault, **options):
    return rdflib.Graph().parse(data=vault.export(public=True, **options), format="turtle")


def vocabulary_of(vault):
    return graph_of(vault, vocabulary=True) - graph_of(vault)


def test_it_describes_the_terms_in_use_and_only_declares_other_peoples(make_vault):
    found = vocabulary_of(Vault(make_vault(FILES), base=BASE))
    assert {
        (URIRef(TERMS), RDF.type, OWL.Ontology),
        (TERMS.Book, RDFS.subClassOf, TERMS.Work),
        (TERMS.Work, RDFS.subClassOf, SCHEMA.CreativeWork),
        (TERMS.Book, RDFS.comment, Literal("Bound, unlike a scroll.")),
        (TERMS.isbn, RDFS.subPropertyOf, SCHEMA.identifier),
        (TERMS.isbn, RDF.type, OWL.DatatypeProperty),
        (SCHEMA.author, RDF.type, OWL.ObjectProperty),
    } <= set(found)
    assert (TERMS.code, RDFS.subPropertyOf, SCHEMA.identifier) not in found  # Saga's code is no identifier
    assert {term.removeprefix(TERMS) for term in found.subjects(RDFS.isDefinedBy)} == {
        *("Book", "Work", "isbn", "code", "uses", "used_by")
    }
    others = [triple for triple in found if isinstance(triple[0], URIRef) and not triple[0].startswith(TERMS)]
    assert {predicate for _, predicate, _ in others} == {RDF.type}
    assert {kind for _, _, kind in others} <= {
        OWL.Class,
        OWL.ObjectProperty,
        OWL.DatatypeProperty,
        OWL.AnnotationProperty,
    }


def test_a_reasoner_draws_from_it_nothing_that_infer_does_not():
    vault = Vault(EXAMPLE, cache=False, base=BASE)
    asserted, inferred, closed = (
        graph_of(vault),
        graph_of(vault, infer=True),
        graph_of(vault, vocabulary=True),
    )
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics).expand(closed)
    things = {thing for thing in asserted.subjects() if isinstance(thing, URIRef)}

    def about_things(graph):
        return {
            t
            for t in graph
            if t[0] in things and t[1] != OWL.sameAs and t[2] != OWL.Thing and isinstance(t[2], URIRef)
        }

    assert about_things(asserted) < about_things(closed) <= about_things(inferred)


def test_the_users_axioms_are_translated_or_left_out_with_a_notice(make_vault, caplog):
    axioms = f"""
@prefix owl: <{OWL}> . @prefix rdfs: <{RDFS}> . @prefix type: <urn:kg2rdf:type#> .
@prefix rel: <urn:kg2rdf:edge#> . @prefix kg: <urn:kg2rdf:core#> .
rel:far owl:propertyChainAxiom ( rel:uses rel:uses ) .
type:Book owl:disjointWith type:Person ; rdfs:subClassOf kg:Note .
type:Diary rdfs:subClassOf type:Work .
rel:author a owl:FunctionalProperty .
<{BASE}path/Saga.md> rdfs:seeAlso <{BASE}path/Books/Dune.md>, <{BASE}path/Diary/Zebra.md> .
"""
    settings = 'axioms = "mine.ttl"\n[publish]\nmatch = {has = "code"}\n'
    vault = Vault(
        make_vault(FILES | {"mine.ttl": axioms, "kg2rdf.toml": settings, "Diary/Zebra.md": ""}), base=BASE
    )
    found = vocabulary_of(vault)
    assert list(found.items(found.value(TERMS.far, OWL.propertyChainAxiom))) == [TERMS.uses] * 2
    assert (TERMS.Book, OWL.disjointWith, TERMS.Person) in found
    assert (TERMS.Person, RDF.type, OWL.Class) in found
    assert list(found.objects(URIRef(f"{BASE}Saga"), RDFS.seeAlso)) == [URIRef(f"{BASE}Books/Dune")]
    text = found.serialize()
    assert not [word for word in ("Zebra", "Diary", "Functional", "urn:kg2rdf") if word in text]
    assert "mine.ttl: Left out 3 axioms. Nothing public stands for kg:Note, rel:author." in caplog.text


def test_chains_and_disjointness_are_given_whole_and_within_owl_dl(make_vault):
    ontology = """
node_types:
  person: {match: {folder: P}, disjoint_with: [place, secret]}
  place: {match: {folder: L}}
  secret: {}
edges:
  begat: {asymmetric: true, disjoint_with: [wed, elder_of, unused]}
  wed: {chain: [[begat, unused], [begat, wed, begat]]}
  elder_of: {chain: [[begat, begat], [begat, elder_of]], asymmetric: true}
  likes: {disjoint_with: begat}
  unused: {}
"""
    files = {"P/A.md": "begat:: [[B]]", "P/B.md": "begat:: [[C]]\nwed:: [[D]]\nlikes:: [[D]]"}
    files |= {"P/C.md": "", "L/D.md": "", "edge-ontology.yaml": ontology}
    graph = graph_of(vault := Vault(make_vault(files), base=BASE), vocabulary=True, shapes=True)
    chains = {(edge, *graph.items(head)) for edge, head in graph.subject_objects(OWL.propertyChainAxiom)}
    assert chains == {(TERMS.elder_of, TERMS.begat, last) for last in (TERMS.begat, TERMS.elder_of)}
    assert set(graph.subjects(RDF.type, OWL.AsymmetricProperty)) == {TERMS.begat}
    assert set(graph.subject_objects(OWL.propertyDisjointWith)) == {(TERMS.likes, TERMS.begat)}
    assert set(graph.subject_objects(OWL.disjointWith)) == {(TERMS.Person, TERMS.Place)}
    assert len({vault.export(public=True, vocabulary=True) for _ in range(2)}) == 1
