"""Raptor, jsonld.js, rudof and the OWL API take a public export."""

import json

import pyoxigraph as ox
import pytest

from kg2rdf import Vault
from kg2rdf.base.terms import RDFS
from kg2rdf.core.export.readable import serialise_readably
from tests.interop.conftest import AWKWARD
from tests.interop.programs import quads
from tests.interop.test_owl import EVERY_KEY, profile_faults
from tests.interop.test_syntaxes import SYNTAXES, by_jsonld_js, by_rapper
from tests.publishing.judging import BASE, faults, findings
from tests.publishing.test_readable import PREFIXES, random_graph
from tests.support import EXAMPLE, copy_vault, kg2rdf, shared, write_files
from tests.validation import schemas

EVERYTHING = {"public": True, "infer": True, "vocabulary": True, "shapes": True}
CONTEXT = {
    "schema": "https://schema.org/",
    "id": "@id",
    "kind": "@type",
    "name": {"@id": "schema:name", "@container": "@language"},
    "steps": {"@id": "schema:step", "@container": "@list"},
    "by": {"@id": "schema:author", "@type": "@id"},
    "code": {"@id": "schema:identifier", "@type": "http://www.w3.org/2001/XMLSchema#integer"},
}
LINKED = {
    "kg2rdf.toml": 'context = "context.jsonld"',
    "context.jsonld": json.dumps({"@context": CONTEXT}),
    "edge-ontology.yaml": "fields: {by: {kind: link, exists: true}, serves: {kind: integer, min: 1}}",
    "Soup.md": schemas.note(
        *("id: https://food.example/soup", "kind: schema:Recipe", "name: {en: Soup, de: Suppe}", "code: 007"),
        *("steps: [boil, {schema:text: serve}]", 'by: "[[Cook]]"', "serves: 2"),
    ),
    "Cook.md": schemas.note('id: "_:cook"', "schema:address: {schema:addressLocality: Graz}"),
}


@pytest.fixture(scope="module", params=["kepano", "example", "context", "schema", "awkward"])
def published(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("public") / "vault"
    if request.param == "kepano":
        kg2rdf("init", "--learn", cwd=copy_vault(shared("data", "vaults", "kepano"), root))
    elif request.param == "example":
        root = EXAMPLE
    else:
        write_files(root, {"context": LINKED, "schema": schemas.GOOD, "awkward": AWKWARD}[request.param])
    return Vault(root, cache=False, base=BASE)


@pytest.mark.parametrize("format", [*SYNTAXES, "jsonld"])
def test_raptor_and_jsonld_js_read_one_graph(published, format):
    text = published.export(format, **EVERYTHING)
    expected = quads(published.export("nq" if format in ("nq", "trig") else "nt", **EVERYTHING))
    assert len(expected) > 30
    assert (by_jsonld_js(text) if format == "jsonld" else by_rapper(text, format)) == expected


@pytest.mark.parametrize("format", ["turtle", "jsonld"])
def test_they_read_odd_graphs_as_they_were_meant(format):
    for seed in range(12):
        lines = "".join(random_graph(seed))
        text = serialise_readably({"": [lines]}, format, PREFIXES).decode()
        assert (by_jsonld_js(text) if format == "jsonld" else by_rapper(text, format)) == quads(lines), seed


def by_rudof(text):
    pyrudof = pytest.importorskip("pyrudof")
    rudof = pyrudof.Rudof(pyrudof.RudofConfig())
    rudof.read_data(text)
    rudof.read_shacl(text)
    triples = ox.parse(text, ox.RdfFormat.TURTLE)
    labels = {one.subject.value: one.object.value for one in triples if one.predicate.value == f"{RDFS}label"}
    return {(labels[result.focus_node], result.severity) for result in rudof.validate_shacl()}


@pytest.mark.parametrize("infer", [False, True])
def test_rudof_and_pyshacl_find_what_we_do(published, infer):
    text = published.export(**EVERYTHING | {"infer": infer})
    found = by_rudof(text)
    assert found == faults(text) == faults(text, "rdfs")
    assert sorted(level for _, level in found) == sorted(level for _, level in findings(published))


def test_rudof_finds_the_broken_field_rules_that_pyshacl_does(make_vault):
    files = {
        path: text.replace("title: A title", f"title: {path[:-3]}") for path, text in schemas.FAULTY.items()
    }
    vault = Vault(make_vault(files | {"Twin.md": schemas.book("isbn: 0441013597")}), base=BASE)
    text = vault.export(public=True, shapes=True)
    assert len(faults(text)) > 30
    assert by_rudof(text) == faults(text)


def test_the_vocabulary_is_in_owl_2_dl_and_rl_and_so_is_plain_data(published, make_vault, tmp_path):
    data = set(published.export("nt", public=True).split("\n"))
    lines = published.export("nt", public=True, vocabulary=True).split("\n")
    (tmp_path / "vocabulary.nt").write_text(
        "\n".join(line for line in lines if line not in data), encoding="utf-8"
    )
    notes = {"a.md": "---\ntype: person\nsize: 3\n---\nleads:: [[b]]", "b.md": "over:: [[c]]\nbeside:: [[a]]"}
    plain = Vault(
        make_vault(notes | {"edge-ontology.yaml": f"{EVERY_KEY}fields: {{size: integer}}"}), base=BASE
    )
    plain.export(output=tmp_path / "whole.ttl", public=True, vocabulary=True, infer=True)
    sizes, found = profile_faults([tmp_path / "vocabulary.nt", tmp_path / "whole.ttl"])
    assert sizes["whole.ttl"] > 10
    assert found == []
