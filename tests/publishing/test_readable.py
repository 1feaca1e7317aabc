"""The syntaxes of a public export: one graph in all of them, laid out for people."""

import json
import random

import pyoxigraph as ox
import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base.terms import RDF, XSD, A, literal
from kg2rdf.core.export.readable import serialise_readably
from tests.interop.programs import quads
from tests.support import typed_note

SYNTAXES = {
    "turtle": ox.RdfFormat.TURTLE,
    "trig": ox.RdfFormat.TRIG,
    "jsonld": ox.RdfFormat.JSON_LD,
    "nt": ox.RdfFormat.N_TRIPLES,
    "nq": ox.RdfFormat.N_QUADS,
    "rdfxml": ox.RdfFormat.RDF_XML,
}
SCHEMA, OWN = "https://schema.org/", "https://example.org/terms#"
PREFIXES = {
    "schema": SCHEMA,
    "terms": OWN,
    "xsd": XSD,
    "rdf": RDF,
    "tag": "http://t.org/",
    "x": "http://t.org/X_",
}
FIRST, REST, NIL = (f"<{RDF}{name}>" for name in ("first", "rest", "nil"))
NAMES = [f"<{SCHEMA}{name}>" for name in ("name", "Movie", "terms", "tag", "a.b", "https")]
NAMES += [f"<{OWN}größe>", "<http://t.org/X_a>", "<http://t.org/b>", "<urn:other:p>"]
IRIS = [*NAMES, NIL, f"<{SCHEMA}>", f"<{SCHEMA}Inc.>", f"<{OWN}a/b(c)%20>", f"<{OWN}-1>", "<tag:a,2031:b>"]
TEXTS = ["", "a", "@id", "_:b", 'a\n"', '"""\n\\', "a\\n", "\r\n\t", " 日本 😀 \u2028 ", "x\ny", "<a> ."]
FORMS = ["007", "1", "-0", "+1", "1.10", "0.0000001", ".5", "1e3", "true", "TRUE", "2031-02-28", "9" * 20, ""]
LITERALS = [literal(text) + tag for text in TEXTS for tag in ("", "@en", "@pt-br", f"^^<{OWN}unit>")]
LITERALS += [
    f'"{form}"^^<{XSD}{name}>' for form in FORMS for name in ("integer", "decimal", "boolean", "date")
]


def random_graph(seed):
    """With blank nodes that are shared or in cycles, and lists that are nested or malformed."""
    rng, triples = random.Random(seed), []
    blanks = [f"_:b{number}" for number in range(rng.randint(1, 12))]

    def value():
        return rng.choice(rng.choice([blanks, IRIS, LITERALS])) if rng.random() < 0.85 else new_list()

    def new_list():
        cells = [f"_:c{len(blanks)}n{number}" for number in range(rng.randint(1, 3))]
        blanks.append(rng.choice(cells) if rng.random() < 0.3 else blanks[0])
        for cell, rest in zip(cells, [*cells[1:], rng.choice([NIL] * 6 + cells)], strict=True):
            triples.extend(t for t in [(cell, FIRST, value()), (cell, REST, rest)] if rng.random() < 0.96)
        return cells[0]

    for _ in range(rng.randint(0, 16)):
        subject, predicate = rng.choice(rng.choice([blanks, IRIS])), rng.choice([*NAMES, A, FIRST])
        triples.append(
            (subject, predicate, rng.choice(NAMES) if predicate == A and rng.random() < 0.7 else value())
        )
    return [f"{s} {p} {o} .\n" for s, p, o in triples]


def read(text, format):
    return quads("".join(f"{quad.triple} .\n" for quad in ox.parse(text, SYNTAXES[format])))


def written(lines, format):
    half = len(lines) // 2
    return serialise_readably(
        {"": ["".join(lines[:half])], "urn:x:g": ["".join(lines[half:])]}, format, PREFIXES, OWN
    )


@pytest.mark.parametrize("format", ["turtle", "trig", "jsonld", "nq"])
def test_any_graph_comes_back_and_the_order_of_its_triples_makes_no_difference(format):
    for seed in range(300):
        lines = random_graph(seed)
        assert read(written(lines, format), format) == quads("".join(lines)), seed
        texts = ({"": ["".join(order)]} for order in (lines, lines[::-1]))
        assert len({serialise_readably(graphs, format, PREFIXES) for graphs in texts}) == 1, seed


@pytest.mark.parametrize("format", ["turtle", "jsonld"])
def test_long_lists_and_deep_chains_need_no_deep_parser(format):
    lines = [f'_:n{n} <{OWN}next> _:n{n + 1} .\n_:n{n} <{OWN}at> "{n}" .\n' for n in range(1500)]
    lines += [
        f'_:c{n} {FIRST} "{n}" .\n_:c{n} {REST} {f"_:c{n + 1}" if n < 1499 else NIL} .\n' for n in range(1500)
    ]
    text = written([*lines, f"<urn:x:s> <{OWN}items> _:c0 .\n"], format)
    assert b"_:c" not in text
    assert len(list(ox.parse(text, SYNTAXES[format]))) == 6001


FILM = {
    "edge-ontology.yaml": """
extends: shipped
prefixes: {terms: "http://purl.org/dc/terms/"}
node_types:
  film:
    match: {folder: Films}
    equivalent: schema:Movie
    fields:
      director: {kind: link, equivalent: schema:director}
      released: {kind: date, equivalent: schema:datePublished}
      cuts: {kind: text, many: true, ordered: true}
      rights: {equivalent: "terms:rights"}
""",
    "Films/Alien Inc..md": '---\ndirector: "[[Scott]]"\nreleased: 1979-05-25\ncuts: [b, a]\nrights: Fox\n'
    "budget: {amount: 11}\n---\n",
    "Scott.md": "",
}


def test_turtle_for_people(make_vault):
    assert Vault(make_vault(FILM), base="https://example.org/").export(public=True) == (
        """\
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
@prefix schema: <https://schema.org/> .
@prefix terms: <http://purl.org/dc/terms/> .
@prefix terms2: <https://example.org/terms#> .
@prefix xsd: <http://www.w3.org/2001/XMLSchema#> .

<https://example.org/Films/Alien_Inc.> a schema:Movie ;
    schema:name "Alien Inc." ;
    rdfs:label "Alien Inc." ;
    terms:rights "Fox" ;
    schema:datePublished "1979-05-25"^^xsd:date ;
    schema:director <https://example.org/Scott> ;
    terms2:budget [ terms2:amount 11 ] ;
    terms2:cuts "a", "b" ;
    terms2:cutsList ( "b" "a" ) .

<https://example.org/Scott>
    schema:name "Scott" ;
    rdfs:label "Scott" .
"""
    )


def test_json_ld_has_the_keys_of_schema_org(make_vault):
    document = json.loads(Vault(make_vault(FILM), base="https://example.org/").export("jsonld", public=True))
    assert document["@context"]["@vocab"] == SCHEMA
    assert document["@graph"][0] == {
        "@id": "https://example.org/Films/Alien_Inc.",
        "@type": "Movie",
        "name": "Alien Inc.",
        "rdfs:label": "Alien Inc.",
        "terms:rights": "Fox",
        "datePublished": "1979-05-25",
        "director": "https://example.org/Scott",
        "terms2:budget": {"terms2:amount": 11},
        "terms2:cuts": ["a", "b"],
        "terms2:cutsList": {"@list": ["b", "a"]},
    }


def test_every_format_holds_one_graph_and_two_name_its_parts(make_vault):
    notes = FILM | {"Reel.md": typed_note("work:reel", ("part_of", "Scott", {"confidence": "high"}))}
    vault = Vault(make_vault(notes), base="https://example.org/")
    texts = {
        name: vault.export(name, public=True, infer=True, vocabulary=True, shapes=True) for name in SYNTAXES
    }
    for format, text in texts.items():
        assert read(text, format) == quads(texts["nt"])
        assert "urn:kg2rdf" not in text
    for format in ("nq", "trig"):
        names = {str(quad.graph_name) for quad in ox.parse(texts[format], SYNTAXES[format])}
        assert names == {
            "DEFAULT",
            *(f"<{OWN}graph.{name}>" for name in ("inferred", "vocabulary", "shapes")),
        }


@pytest.mark.parametrize("field", ['a: "\\x01"', 'a: {b: "\\x01"}'])
def test_rdf_xml_names_the_note_that_it_cannot_hold(make_vault, field):
    vault = Vault(make_vault({"A.md": "", "B.md": f"---\n{field}\n---\n"}), base="https://example.org/")
    with pytest.raises(Kg2rdfError, match=r"B\.md.*U\+0001"):
        vault.export("rdfxml", public=True)
