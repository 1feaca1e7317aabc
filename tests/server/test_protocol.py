"""/sparql as the SPARQL 1.1 Protocol and its clients expect it."""

import io

import pytest
import rdflib
from hypothesis import given
from hypothesis import strategies as st
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from rdflib.query import Result
from SPARQLWrapper import GET, JSON, POST, POSTDIRECTLY, RDFXML, URLENCODED, SPARQLWrapper
from SPARQLWrapper.SPARQLExceptions import QueryBadFormed

from kg2rdf import Vault
from kg2rdf.base.terms import ASSERTED, INFERRED, VOCABULARY
from kg2rdf.core.store.named import named_query
from kg2rdf.server.negotiation import RESULT_TYPES, NotAcceptable, negotiate
from tests.server.support import serving
from tests.support import EXAMPLE

PARENTS = "SELECT ?name { note:person:ada rel:child_of/rdfs:label ?name } ORDER BY ?name"
NAMES = ["Annabella Milbanke", "Lord Byron"]
BUILT = "CONSTRUCT WHERE { note:person:ada rel:child_of ?parent }"
ADA = rdflib.URIRef("urn:kg2rdf:note:person:ada")
CHILD_OF = rdflib.URIRef("urn:kg2rdf:edge#child_of")


@pytest.mark.parametrize(("method", "form"), [(GET, URLENCODED), (POST, URLENCODED), (POST, POSTDIRECTLY)])
def test_sparqlwrapper(example, method, form):
    def ask(query, format):
        client = SPARQLWrapper(f"{example.url}/sparql", returnFormat=format)
        client.setMethod(method)
        client.setRequestMethod(form)
        client.setQuery(query)
        return client.queryAndConvert()

    assert [row["name"]["value"] for row in ask(PARENTS, JSON)["results"]["bindings"]] == NAMES
    assert ask('ASK { FILTER (STRLEN("é+&% 語") = 6) }', JSON)["boolean"] is True
    assert len(ask(BUILT, RDFXML)) == 2
    with pytest.raises(QueryBadFormed, match="does not parse at line 2"):
        ask("SELECT *\n{ ?s ?p }", JSON)


@pytest.mark.parametrize(("method", "format"), [("GET", "xml"), ("POST", "json"), ("POST_FORM", "xml")])
def test_rdflibs_store(example, method, format):
    store = SPARQLStore(f"{example.url}/sparql", method=method, returnFormat=format)
    union = rdflib.Graph(store, rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
    assert [str(name) for (name,) in union.query(PARENTS)] == NAMES
    assert len(list(union.objects(ADA, CHILD_OF))) == 2
    asserted = rdflib.Graph(store, rdflib.URIRef(ASSERTED))
    assert set(asserted) == set(Vault(EXAMPLE, cache=False).graph())


@pytest.mark.parametrize("media_type", list(RESULT_TYPES))
def test_each_results_format(example, media_type):
    response = example.get(PARENTS, media_type)
    assert response.headers["content-type"].partition(";")[0] == media_type
    assert response.headers["vary"] == "Accept"
    rows = Result.parse(io.BytesIO(response.content), format=RESULT_TYPES[media_type])
    assert [str(name) for (name,) in rows] == NAMES


@pytest.mark.parametrize(
    "media_type", ["text/turtle", "application/n-triples", "application/ld+json", "application/rdf+xml"]
)
def test_each_graph_format(example, media_type):
    response = example.get(BUILT, f"image/png, {media_type};q=0.5, */*;q=0.1")
    assert response.headers["content-type"].startswith(media_type)
    assert len(list(rdflib.Graph().parse(data=response.text, format=media_type).objects(ADA, CHILD_OF))) == 2


def test_xml_keeps_or_refuses_odd_characters(example):
    xml = "application/sparql-results+xml"
    [(text,)] = Result.parse(io.BytesIO(example.get(r'SELECT ("a\r<b" AS ?x) {}', xml).content), format="xml")
    assert str(text) == "a\r<b"
    assert example.get(r'SELECT ("a\b" AS ?x) {}', xml).status_code == 406


@pytest.mark.parametrize(
    ("accept", "chosen"),
    [
        ("", "application/sparql-results+json"),
        ("*/*, text/csv", "text/csv"),
        ("text/*, text/csv;q=0", "text/tab-separated-values"),
        ("text/html, *; q=.2", "application/sparql-results+json"),
        ("Application/XML; charset=utf-8; q=0.9, text/csv;q=0.8", "application/xml"),
    ],
)
def test_negotiation(accept, chosen):
    assert negotiate(accept, RESULT_TYPES) == chosen


@given(st.lists(st.sampled_from([*RESULT_TYPES, "*/*", ",", ";q=", "0", "1", ".", "x", " "])).map("".join))
def test_any_accept_header_gets_an_offer_or_a_refusal(accept):
    try:
        assert negotiate(accept, RESULT_TYPES) in RESULT_TYPES
    except NotAcceptable as error:
        assert "text/csv" in str(error)


def test_service_description(example):
    graph = rdflib.Graph().parse(data=example.http.get("/sparql").text, format="turtle")
    sd = rdflib.Namespace("http://www.w3.org/ns/sparql-service-description#")
    assert list(graph.objects(None, sd.endpoint)) == [rdflib.URIRef(f"{example.url}/sparql")]
    assert list(graph.objects(None, sd.supportedLanguage)) == [sd.SPARQL11Query]
    names = sorted(map(str, graph.objects(None, sd.name)))
    assert names == example.values("SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }")
    assert example.http.get("/sparql", headers={"Accept": "text/html,*/*"}).headers["location"] == "/query"


def test_the_requests_dataset_wins_over_the_querys(engine):
    query = f"SELECT ?parent FROM <{INFERRED}> {{ note:person:ada rel:child_of ?parent }}"
    with serving(EXAMPLE, "--engine", engine) as served:
        assert len(served.values(query)) == 2
        assert served.values(query, **{"default-graph-uri": ASSERTED}) == []
        assert served.values(PARENTS, **{"default-graph-uri": [ASSERTED, INFERRED]}) == NAMES
        graphs = "SELECT DISTINCT ?g { GRAPH ?g { ?s ?p ?o } }"
        assert served.values(graphs, **{"named-graph-uri": VOCABULARY}) == [VOCABULARY]


def test_a_named_querys_text_gets_what_it_asks_to_have_computed(example):
    assert "urn:kg2rdf:note:mechanism:worn-gears" in example.values(named_query("opposing_polarity").text)


DIRECT = {"Content-Type": "application/sparql-query"}


@pytest.mark.parametrize(
    ("method", "options", "status", "words"),
    [
        ("GET", {"params": {"query": "SELECT * { ?s ?p }"}}, 400, "line 1, column"),
        ("GET", {"params": {"query": "ASK { ?s nope:p ?o }"}}, 400, "does not parse"),
        ("GET", {"params": {"query": ""}}, 400, "does not parse"),
        ("GET", {"params": {"query": ["ASK {}", "ASK {}"]}}, 400, "exactly one"),
        ("GET", {"params": {"query": "ASK {}", "default-graph-uri": "a b"}}, 400, "must be an IRI"),
        ("GET", {"params": {"query": "ASK {}"}, "headers": {"Accept": "text/turtle"}}, 406, "text/csv"),
        ("POST", {"data": {"other": "1"}}, 400, "exactly one"),
        ("POST", {"content": "ASK {}"}, 415, "application/sparql-query"),
        ("POST", {"content": "ASK {}".encode("utf-16"), "headers": DIRECT}, 400, "UTF-8"),
        ("POST", {"content": "ASK {}" + " " * 2**20, "headers": DIRECT}, 413, "bytes at most"),
        ("PUT", {}, 405, "Not Allowed"),
    ],
)
def test_a_bad_request_is_told_why(example, method, options, status, words):
    response = example.http.request(method, "/sparql", **options)
    assert (response.status_code, words in response.text) == (status, True), response.text
    assert response.headers["content-type"].startswith("text/plain")
