"""Ontology files and the `ontology` command."""

import json

import pyshacl
import pytest
import rdflib

from kg2rdf import Vault
from kg2rdf.core.ontology.reader import read_ontology
from tests.support import REPO, kg2rdf, shared

FAULTY = """version: 3
edges:
  likes: {inverse: liked_by, aliases: [enjoys]}
  loves:
    inverse: loves
    aliases: [enjoys]
    transitiv: true
changelog:
  - {version: 2}
"""


def test_the_shipped_file_is_clean_and_its_compiled_vocabulary_is_fresh(tmp_path):
    assert kg2rdf("ontology", "check", cwd=tmp_path).returncode == 0
    assert kg2rdf("ontology", "compile", "--output", "out", cwd=tmp_path).returncode == 0
    stale = "Run: kg2rdf ontology compile > ontology/vocabulary.ttl"
    assert (tmp_path / "out/vocabulary.ttl").read_bytes() == (
        REPO / "ontology/vocabulary.ttl"
    ).read_bytes(), stale
    assert (None, rdflib.SH.targetClass, None) in rdflib.Graph().parse(tmp_path / "out/shapes.ttl")


def test_an_existing_file_has_our_names_and_inherits_our_rules():
    theirs, ours = read_ontology(shared("data", "edge-ontology.yaml")), read_ontology()
    assert (theirs.edges, theirs.node_types, theirs.problems) == (ours.edges, ours.node_types, ())
    assert theirs.vocabularies[0].opposed == ours.vocabularies[0].opposed
    assert ("mediates", "decouples") in ours.vocabularies[0].opposed


@pytest.mark.parametrize(
    ("edge", "transitive"),
    [
        ("{inverse: has_part}", True),
        ("{inverse: has_part, acyclic: true}", False),
        ("{inverse: part_of}", False),
    ],
)
def test_rules_are_inherited_only_by_the_same_edge_with_none_of_its_own(tmp_path, edge, transitive):
    (tmp_path / "o.yaml").write_text(f"edges:\n  has_part: {{inverse: part_of}}\n  part_of: {edge}")
    assert read_ontology(tmp_path / "o.yaml").edges["part_of"].transitive is transitive


def test_check_gives_each_fault_its_line_and_the_file_still_works(make_vault):
    root = make_vault({"edge-ontology.yaml": FAULTY, "a.md": "loves:: [[b]]", "b.md": ""})
    done = kg2rdf("ontology", "check", "--json", cwd=root)
    assert done.returncode == 1
    expected = {
        1: "no changelog entry",
        3: '"liked_by", is not defined',
        6: "used twice",
        7: 'Did you mean "transitive"',
    }
    found = {problem["line"]: problem["message"] for problem in json.loads(done.stdout)}
    assert found.keys() == expected.keys()
    assert all(words in found[line] for line, words in expected.items())
    assert Vault(root).explain("b", "loves", "a").holds


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("edges:\n  a: b: c", 2),
        ("edges: [a]", 1),
        ("", 1),
        ("edges:\n  a:\n    transitive: maybe", 3),
        ("edges:\n  a: {broader: x}", 2),
    ],
)
def test_a_bad_ontology_exits_2_with_its_line(make_vault, text, line):
    done = kg2rdf("validate", cwd=make_vault({"edge-ontology.yaml": text, "a.md": ""}))
    assert (done.returncode, done.stdout) == (2, "")
    assert f"edge-ontology.yaml:{line}: " in done.stderr


def test_show(tmp_path):
    assert "transitive; acyclic" in kg2rdf("ontology", "show", cwd=tmp_path).stdout
    assert (
        json.loads(kg2rdf("ontology", "show", "utilizes", "--json", cwd=tmp_path).stdout)["inverse"]
        == "used_by"
    )
    assert 'Did you mean "part_of"' in kg2rdf("ontology", "show", "prat_of", cwd=tmp_path).stderr


@pytest.mark.parametrize("links", [False, True])
def test_compile_writes_every_shape_and_they_report_what_validate_does(make_vault, links):
    root = make_vault({"a.md": "[[gone]]", "kg2rdf.toml": f"links = {str(links).lower()}"})
    shapes = json.loads(kg2rdf("ontology", "compile", "--json", cwd=root).stdout)["shapes.ttl"]
    vault = Vault(root)
    codes = vault.session.read(lambda now: {rule.code for rule in now.model.rulebook.rules.values()})
    assert {"KG520", "KG521"} <= codes
    assert [code for code in codes if f'"{code}"' not in shapes] == []
    conforms, _, report = pyshacl.validate(vault.graph(), shacl_graph=rdflib.Graph().parse(data=shapes))
    assert [finding.code for finding in vault.validate()] == ["KG520"] * links
    assert (conforms, "KG520" in report) == (not links, links)
