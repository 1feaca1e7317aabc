"""Nothing is fetched or opened unless a query is run with --allow-service. The mock is on loopback."""

import contextlib
import json
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from kg2rdf import Kg2rdfError, Vault
from tests.support import kg2rdf

ANSWER = {"head": {"vars": ["far"]}, "results": {"bindings": [{"far": {"type": "literal", "value": "away"}}]}}
SECRET = '<urn:x:s> <urn:x:p> "secret" .\n'


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        body = json.dumps(ANSWER).encode()
        self.send_response(200)
        self.send_header("Content-Type", "application/sparql-results+json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET

    def log_message(self, *_):
        pass


@pytest.fixture
def mock(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}/"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def vault(make_vault, engine):
    return Vault(make_vault({"a.md": "service:: SERVICE"}), engine=engine, cache=False)


def test_service_needs_the_option(vault, engine, mock):
    query = ["query", f"SELECT ?far {{ SERVICE <{mock.url}> {{ ?s ?p ?far }} }}", "--engine", engine]
    refused = kg2rdf(*query, cwd=vault.root)
    assert (refused.returncode, mock.requests) == (2, [])
    assert "--allow-service" in refused.stderr
    allowed = kg2rdf(*query, "--allow-service", cwd=vault.root)
    assert (allowed.returncode, len(mock.requests)) == (0, 1), allowed.stderr
    assert "away" in allowed.stdout


CLAUSES = [
    "service<URL>{?a ?b ?c}",
    "SeRvIcE # why\n SILENT <URL> { ?a ?b ?c }",
    "SERVICESILENT<URL>{?a ?b ?c}",
    "SERVICE:x{?a ?b ?c}",
    "\\u0053ERVIC\\u0045 <URL> { ?a ?b ?c }",
    "BIND(<URL> AS ?u) SERVICE ?u { ?a ?b ?c }",
    "FILTER NOT EXISTS { SERVICE <URL> { ?a ?b ?c } }",
    "BIND(IF(EXISTS { SERVICE <URL> { ?a ?b ?c } }, 1, 2) AS ?n)",
    "OPTIONAL { { SELECT * { SERVICE <URL> { ?a ?b ?c } } } }",
    "FILTER(STR(1)<'a>')SERVICE <URL> { ?a ?b ?c } #'\n",
    "OPTIONAL { ?s ?p trueSERVICE:x{?a ?b ?c} } { ?x ?y trueSERVICE:x{?a ?b ?c} } UNION {}",
]
# A prefix that differs from a keyword by a letter, or by its case, must not hide the keyword.
PROLOGUES = [
    "",
    "PREFIX trueSERVICe: <urn:x:>",
    "PREFIX trueSERVICQ: <urn:x:>",
    "PREFIX trueSERVIC1: <urn:x:>",
]


def test_no_spelling_of_service_gets_through(vault, mock):
    for clause in CLAUSES:
        for prologue in PROLOGUES:
            query = f"PREFIX : <URL> {prologue} SELECT * {{ {clause} }}".replace("URL", mock.url)
            with pytest.raises(Kg2rdfError):
                vault.query(query)
    assert mock.requests == []


def test_the_words_alone_are_harmless(vault):
    query = """PREFIX service: <urn:kg2rdf:field#>  # SERVICE <x> FROM <y>
        SELECT ?service ?SERVICE ?from { ?from service:service ?service ; field:service ?SERVICE, "SERVICE" }"""
    assert [row["service"] for row in vault.query(query)] == ["SERVICE"]


def test_prefixed_names_mean_the_same_on_both_engines(vault):
    query = r"PREFIX k: <urn:kg2rdf:core#> SELECT ?p { note:path\/a.md k:path ?p FILTER EXISTS { ?n kg:path ?p } }"
    assert list(vault.query(query)) == [{"p": "a.md"}]
    assert len(vault.query("SELECT ?n (COUNT(*) AS ?c) { ?n a kg:MissingNote } GROUP BY ?n")) == 0


def test_from_only_picks_among_the_vaults_graphs(vault, mock, tmp_path):
    (tmp_path / "secret.nt").write_text(SECRET)
    for place in (mock.url, (tmp_path / "secret.nt").as_uri()):
        for query in (
            f"SELECT * FROM <{place}> {{ ?s ?p ?o }}",
            f"SELECT * FROM NAMED <{place}> {{ GRAPH ?g {{ ?s ?p ?o }} }}",
            f"SELECT * {{ GRAPH <{place}> {{ ?s ?p ?o }} }}",
            f"DESCRIBE <{place}>",
        ):
            assert len(vault.query(query, allow_service=True)) == 0, query
        with pytest.raises(Kg2rdfError, match="Updates are refused"):
            vault.query(f"LOAD <{place}>")
    assert len(vault.query("SELECT * FROM <urn:kg2rdf:graph:asserted> { ?s a kg:Note }")) == 1
    assert mock.requests == []


def shape(vault, text):
    path = vault.root / "shapes.ttl"
    prologue = "@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .\n"
    path.write_text(
        f"{prologue}<urn:x:shape> a sh:NodeShape ; sh:targetClass <urn:kg2rdf:core#Note> ; {text} ."
    )
    return path


@pytest.mark.parametrize(
    "text",
    [
        *(
            f"sh:sparql [ sh:select {json.dumps(f'PREFIX : <URL> SELECT $this {{ $this ?q ?r . {c} }}')} ]"
            for c in CLAUSES
        ),
        'sh:target [ a sh:SPARQLTarget ; sh:select "SELECT ?this { SERVICE <URL> { ?this ?b ?c } }" ] ; sh:in ()',
        # A query put together from a prefix declaration and a text that are each harmless.
        """sh:sparql [ sh:select "SELECT $this { $this ?p ?o } #''') }" ; sh:prefixes [ sh:declare [ sh:prefix "p" ;
            sh:namespace "urn:x:> SELECT $this { $this ?p ?o SERVICE <URL> { ?a ?b ?c } FILTER('''"^^
            <http://www.w3.org/2001/XMLSchema#anyURI> ] ] ]""",
    ],
)
def test_a_shape_cannot_use_service(vault, mock, text):
    with contextlib.suppress(Kg2rdfError):
        vault.validate(shapes=shape(vault, text.replace("URL", mock.url)))
        pytest.fail(f"not refused, after {len(mock.requests)} requests")
    assert mock.requests == []


def test_a_shapes_imports_and_from_are_not_followed(vault, mock, tmp_path):
    (tmp_path / "secret.nt").write_text(SECRET)
    for place in (mock.url, (tmp_path / "secret.nt").as_uri()):
        select = f"SELECT $this FROM <{place}> {{ ?s <urn:x:p> ?o }}"
        text = f'owl:imports <{place}> ; sh:shapesGraph <{place}> ; sh:sparql [ sh:select "{select}" ]'
        assert vault.validate(shapes=shape(vault, text)) == []
    assert mock.requests == []


def test_an_ontology_and_axioms_fetch_nothing(make_vault, engine, mock):
    files = {
        "a.md": "p:: [[b]]",
        "edge-ontology.yaml": f"edges:\n  p: {{equivalent: '{mock.url}p', description: !include '{mock.url}'}}\n",
        "axioms.ttl": f"<urn:x:o> <http://www.w3.org/2002/07/owl#imports> <{mock.url}> .",
        "kg2rdf.toml": 'axioms = ["axioms.ttl"]',
    }
    assert Vault(make_vault(files), engine=engine).query(f"ASK {{ ?a <{mock.url}p> ?b }}")
    assert mock.requests == []


def rdf_xml(doctype, value):
    namespaces = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:x="urn:x:"'
    about = f'<rdf:Description rdf:about="urn:x:s"><x:p>{value}</x:p></rdf:Description>'
    return f'<?xml version="1.0"?><!DOCTYPE rdf:RDF {doctype}><rdf:RDF {namespaces}>{about}</rdf:RDF>'


def with_axioms(make_vault, name, text):
    return Vault(
        make_vault({name: text, "kg2rdf.toml": f'axioms = "{name}"', "secret.txt": "secret"}), cache=False
    )


@pytest.mark.parametrize(
    ("name", "text", "why"),
    [
        ("x.jsonld", '{"@context": "URL", "@id": "urn:x:s", "p": 1}', "nothing is fetched"),
        ("x.jsonld", '{"@context": {"@import": "URL"}, "@id": "urn:x:s", "p": 1}', "nothing is fetched"),
        ("x.rdf", rdf_xml('[<!ENTITY e SYSTEM "URL">]', "&e;"), "not valid RDF/XML"),
        ("x.rdf", rdf_xml('[<!ENTITY e SYSTEM "secret.txt">]', "&e;"), "not valid RDF/XML"),
        (
            "x.owl",
            rdf_xml(
                '[<!ENTITY e0 "a">'
                + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
                + "]",
                "&e7;",
            ),
            "expand too far",
        ),
    ],
    ids=["context", "import", "entity at a URL", "entity in a file", "entities that multiply"],
)
def test_an_rdf_file_that_points_elsewhere_is_refused(make_vault, mock, name, text, why):
    with pytest.raises(Kg2rdfError, match=why):
        with_axioms(make_vault, name, text.replace("URL", mock.url)).export(vocabulary=True)
    assert mock.requests == []


@pytest.mark.parametrize("text", [rdf_xml('[<!ENTITY e "short">]', "&e;"), '<urn:x:s> <urn:x:p> "short" .'])
def test_an_owl_file_in_either_syntax(make_vault, text):
    assert '<urn:x:s> <urn:x:p> "short" .' in with_axioms(make_vault, "x.owl", text).export(
        "nt", vocabulary=True
    )
