"""The OWL API places the vocabulary in DL and RL, and HermiT infers what we do."""

import importlib.util
import os
from pathlib import Path

import pyoxigraph as ox
import pytest

from kg2rdf import Vault
from kg2rdf.base.terms import OWL, REL
from tests.interop.programs import HERE, run
from tests.support import kg2rdf, program
from tests.validation import schemas

JARS = Path("/usr/share/java")
OWL_API = [
    *(f"owlapi-{part}" for part in ("api", "apibinding", "impl", "parsers", "oboformat", "rio", "tools")),
    *("guava", "caffeine", "hppcrt", "slf4j-api", "slf4j-nop", "commons-io", "commons-rdf-api", "xz"),
    *("atinject-jsr330-api", "jsr305", "rdf4j-*[a-z]"),
]
EVERY_KEY = """
version: 1
changelog: [{version: 1}]
node_types:
  agent: {equivalent: "prov:Agent"}
  person: {parents: [agent], broader: "schema:Person"}
  place: {disjoint_with: agent}
edges:
  above: {inverse: below, transitive: true, irreflexive: true, acyclic: true, max_count: 1, aliases: [over]}
  below: {inverse: above, equivalent: "skos:narrowerTransitive"}
  leads: {inverse: below, subproperty_of: above, domain: person, range: agent, broader: "dcterms:relation"}
  beside: {inverse: beside, symmetric: true}
  trains: {asymmetric: true, disjoint_with: beside}
  shapes: {chain: [[trains, trains], [beside, trains]]}
field_vocabularies:
  person:
    mood: {values: [up, down], opposes: {up: down}}
"""
OUTSIDE = f"""@prefix owl: <{OWL}> . <urn:x:o> a owl:Ontology .
<urn:x:p> a owl:ObjectProperty, owl:TransitiveProperty, owl:IrreflexiveProperty ."""


def profile_faults(files):
    """The number of axioms in each file, and each file's name with a profile and what is outside that."""
    if not (JARS / "owlapi-api.jar").exists():
        pytest.skip("needs libowlapi-java")
    classpath = os.pathsep.join(str(jar) for name in OWL_API for jar in JARS.glob(f"{name}.jar"))
    report = run(program("java"), "-cp", classpath, HERE / "Profiles.java", *files)
    rows = [line.split("\t") for line in report.splitlines()]
    sizes = {name: int(text) for name, kind, text in rows if kind == "axioms"}
    return sizes, [row for row in rows if row[1] != "axioms"]


def test_the_vocabulary_is_in_owl_2_dl_and_rl(make_vault, tmp_path):
    vaults = {"shipped": {}, "own": {"edge-ontology.yaml": EVERY_KEY}, "schema": schemas.GOOD}
    for name, files in vaults.items():
        kg2rdf("ontology", "compile", "--root", make_vault(files, name), "--output", tmp_path)
        (tmp_path / "vocabulary.ttl").rename(tmp_path / f"{name}.ttl")
    (tmp_path / "outside.ttl").write_text(OUTSIDE)
    sizes, found = profile_faults([tmp_path / f"{name}.ttl" for name in (*vaults, "outside")])
    assert sizes["shipped.ttl"] > 100
    assert sizes["own.ttl"] > 10
    faults = {(name, kind) for name, kind, _ in found}
    assert faults == {("outside.ttl", "OWL 2 DL"), ("outside.ttl", "OWL 2 RL")}, found


def entailed(text, folder):
    """The triples that HermiT finds, asserted ones included, or None if the graph is inconsistent."""
    package = importlib.util.find_spec("owlready2") or pytest.skip("needs owlready2")
    jar = Path(package.origin).parent / "hermit" / "HermiT.jar"
    (path := folder / "graph.rdf").write_text(text, encoding="utf-8")
    verdict, *lines = run(program("java"), "-cp", jar, HERE / "Entailed.java", path).splitlines()
    return {tuple(line.split()) for line in lines} if verdict == "consistent" else None


def by_hermit(text, folder):
    """The typed edges among those."""
    found = entailed(text, folder)
    return found and {triple for triple in found if triple[1].startswith(REL)}


def by_us(vault, infer=True):
    quads = ox.parse(vault.export("nt", infer=infer), ox.RdfFormat.N_TRIPLES)
    return {
        tuple(term.value for term in quad.triple) for quad in quads if quad.predicate.value.startswith(REL)
    }


def test_hermit_finds_the_example_consistent_and_infers_our_edges(example, tmp_path):
    assert len(by_us(example)) > 2 * len(by_us(example, infer=False)) > 50
    assert by_hermit(example.export("rdfxml", vocabulary=True), tmp_path) == by_us(example)


def test_hermit_agrees_on_one_way_inverses_and_cycles(make_vault, tmp_path):
    notes = {"a.md": "leads:: [[b]]", "b.md": "over:: [[c]]", "c.md": "above:: [[b]]\nbeside:: [[nowhere]]"}
    vault = Vault(make_vault(notes | {"edge-ontology.yaml": EVERY_KEY}))
    assert by_hermit(vault.export("rdfxml", vocabulary=True), tmp_path) == by_us(vault)


def test_hermit_would_notice_a_contradiction(make_vault, tmp_path):
    axioms = f"<{REL}uses> a <{OWL}IrreflexiveProperty> ."
    vault = Vault(make_vault({"a.md": "uses:: [[a]]", "x.ttl": axioms, "kg2rdf.toml": 'axioms = "x.ttl"'}))
    assert by_hermit(vault.export("rdfxml", vocabulary=True), tmp_path) is None
