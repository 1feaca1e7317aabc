"""Raptor and jsonld.js read every RDF export as the same triples."""

import pytest

from kg2rdf import Kg2rdfError, Vault
from tests.interop.programs import npm_package, quads, run
from tests.support import program

SYNTAXES = {"turtle": "turtle", "nt": "ntriples", "rdfxml": "rdfxml", "nq": "nquads", "trig": "trig"}
TO_RDF = """
const jsonld = require(process.argv[1]);
const options = {safe: true, documentLoader: url => { throw new Error(`asked for ${url}`); }};
jsonld.expand(JSON.parse(require("fs").readFileSync(0, "utf8")), options)
  .then(expanded => jsonld.toRDF(expanded, {...options, format: "application/n-quads"}))
  .then(text => process.stdout.write(text));
"""


def by_rapper(text, format):
    options = ["--quiet", "--input", SYNTAXES[format], "--output", "nquads"]
    return quads(run(program("rapper"), *options, "-", "urn:unused:", input=text))  # a warning exits 2


def by_jsonld_js(text):
    return quads(run(program("node"), "--eval", TO_RDF, npm_package("jsonld"), input=text))


@pytest.mark.parametrize("format", SYNTAXES)
def test_rapper(vault, format):
    expected = quads(vault.export("nq" if format in ("nq", "trig") else "nt", infer=True))
    assert by_rapper(vault.export(format, infer=True), format) == expected


def test_jsonld_js(vault):
    assert by_jsonld_js(vault.export("jsonld", infer=True)) == quads(vault.export("nt", infer=True))


@pytest.mark.parametrize("format", [*SYNTAXES, "jsonld"])
def test_with_the_vocabulary_and_the_shapes(example, format):
    everything = {"infer": True, "vocabulary": True, "shapes": True}
    text = example.export(format, **everything)
    expected = quads(example.export("nq" if format in ("nq", "trig") else "nt", **everything))
    assert len(expected) > 3000
    assert (by_jsonld_js(text) if format == "jsonld" else by_rapper(text, format)) == expected


@pytest.mark.parametrize(
    "axiom", ["<urn:x:s> <https://example.org/1> 1 .", "<urn:x:s> a <https://example.org/1> ."]
)
def test_rdf_xml_is_right_or_refused_for_a_term_that_is_no_xml_name(make_vault, axiom):
    vault = Vault(make_vault({"x.ttl": axiom, "kg2rdf.toml": 'axioms = "x.ttl"'}))
    with pytest.raises(Kg2rdfError, match=r"example\.org/1"):
        vault.export("rdfxml", vocabulary=True)
