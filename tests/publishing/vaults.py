"""Small vaults with a context, and their exports as graphs."""

import json

import rdflib
from rdflib.compare import graph_diff, to_isomorphic

from kg2rdf import Vault

BASE = "https://example.org/"
PREFIXES = f"""@base <{BASE}> . @prefix : <{BASE}terms#> . @prefix s: <https://schema.org/> .
@prefix e: <http://e.org/> .
@prefix rdf: <{rdflib.RDF}> . @prefix rdfs: <{rdflib.RDFS}> . @prefix xsd: <{rdflib.XSD}> .
@prefix owl: <{rdflib.OWL}> .
@prefix skos: <{rdflib.SKOS}> . @prefix dct: <http://purl.org/dc/terms/> .
"""


def note(*lines, body=""):
    return "\n".join(["---", *lines, "---", body])


def with_context(terms, config=""):
    context = {"@context": {"e": "http://e.org/", "xsd": str(rdflib.XSD), **terms}}
    return {"kg2rdf.toml": f'context = "c.jsonld"\n{config}', "c.jsonld": json.dumps(context, indent=1)}


def public(root, base=BASE, **options):
    text = Vault(root, base=base, cache=False).export("nt", public=True, **options)
    assert "urn:kg2rdf" not in text
    return text


def graph_of(text, format="nt"):
    return rdflib.Graph().parse(data=text, format=format)


def assert_same(graph, expected):
    expected = graph_of(PREFIXES + expected, "turtle") if isinstance(expected, str) else expected
    _, extra, lacking = graph_diff(to_isomorphic(graph), to_isomorphic(expected))
    assert (sorted(extra), sorted(lacking)) == ([], [])
