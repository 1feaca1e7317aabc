"""Outside data: what joins with a vault, what follows from both, and what stays out of exports."""

import json
import os

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base.terms import ASSERTED, DATA, INFERRED
from kg2rdf.session.cache import outside
from kg2rdf.session.sandbox.child import HeldGraph
from kg2rdf.session.sandbox.queries import answer
from kg2rdf.setup import doctor
from tests.support import kg2rdf, typed_note

HEAD = """@prefix ex: <http://example.org/> . @prefix note: <urn:kg2rdf:note:> . @prefix rel: <urn:kg2rdf:edge#> .
@prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
@prefix type: <urn:kg2rdf:type#> . @prefix sh: <http://www.w3.org/ns/shacl#> . @prefix kg: <urn:kg2rdf:core#> .
"""
EX = "PREFIX ex: <http://example.org/> "
NOTES = {
    "Mill.md": typed_note("concept:mill", ("part_of", "Engine", {"end": "1900"})),
    "Engine.md": typed_note("concept:engine"),
}
MUSEUM = HEAD + "note:concept:engine rel:part_of ex:museum . ex:museum ex:visitors 7 ."
WHOLES = "SELECT ?whole { note:concept:mill rel:part_of ?whole }"
ENGINE, THE_MUSEUM = "urn:kg2rdf:note:concept:engine", "http://example.org/museum"


def column(vault, query, **options):
    return sorted(next(iter(row.values())) for row in vault.query(EX + query, **options))


@pytest.fixture
def root(make_vault):
    return make_vault(NOTES | {"museum.ttl": MUSEUM})


@pytest.fixture
def parsed(monkeypatch):
    """The names of the data files that are parsed from here on."""
    names, parse = [], outside._parse
    monkeypatch.setattr(outside, "_parse", lambda path: names.append(path.name) or parse(path))
    return names


def test_the_vaults_rules_apply_across_both(root, engine):
    vault = Vault(root, engine=engine, data="museum.ttl")
    assert column(vault, WHOLES) == [THE_MUSEUM, ENGINE]
    assert column(vault, "SELECT ?n { note:concept:mill rel:part_of/ex:visitors ?n }") == [7]
    assert len(column(vault, "SELECT ?part { ex:museum rel:has_part ?part }")) == 2
    assert column(vault, WHOLES, infer=False) == [ENGINE]
    assert column(vault, WHOLES, as_of="1850-01-01") == [THE_MUSEUM, ENGINE]
    assert column(vault, WHOLES, as_of="1950-01-01") == []
    assert column(vault, "SELECT ?n { ?m ex:visitors ?n }", as_of="1950-01-01", infer=False) == [7]


def test_the_datas_axioms_count_and_the_rest_are_named(root, engine, caplog):
    (root / "terms.ttl").write_text(
        HEAD
        + """rel:part_of rdfs:subPropertyOf ex:in . ex:in owl:inverseOf ex:holds ; rdfs:range ex:Place .
        type:Concept rdfs:subClassOf ex:Idea . ex:Idea owl:equivalentClass ex:Notion ; rdfs:subClassOf owl:Thing .
        [] a ex:Idea ; ex:name "nameless" . ex:name rdfs:subPropertyOf rdfs:label . ex:a owl:sameAs ex:b, ex:c ."""
    )
    vault = Vault(root, engine=engine, data="terms.ttl")
    assert column(vault, "SELECT ?x { ?x ex:holds note:concept:mill }") == [ENGINE]
    assert column(vault, "SELECT ?name { [] a ex:Notion ; rdfs:label ?name }") == [
        "Engine",
        "Mill",
        "nameless",
    ]
    assert column(vault, "SELECT ?x { ?x a ex:Place }") == []
    assert column(vault, "SELECT ?x { ex:b owl:sameAs ?x }") == [f"http://example.org/{n}" for n in "ac"]
    told = [message for message in caplog.messages if "not reasoned" in message]
    assert len(told) == 1 and "terms.ttl" in told[0] and ": rdfs:range (1)." in told[0]


def test_with_axioms_of_ones_own_all_of_the_data_is_reasoned_with(make_vault):
    files = {
        "kg2rdf.toml": 'axioms = ["a.ttl"]\ndata = ["museum.ttl"]',
        "a.ttl": HEAD + "ex:visitors rdfs:domain ex:Sight .",
        "museum.ttl": MUSEUM,
    }
    vault = Vault(make_vault(NOTES | files))
    assert column(vault, "SELECT ?x { note:concept:mill rel:part_of ?x . ?x a ex:Sight }") == [THE_MUSEUM]


def test_a_triple_in_several_places_is_one_row_and_blank_nodes_stay_apart(root, engine):
    same = HEAD + "note:concept:mill rel:part_of note:concept:engine . _:b ex:n 1 . kg:Note a owl:Class ."
    (root / "a.ttl").write_text(same + "note:concept:engine rel:has_part note:concept:mill .")
    (root / "b.ttl").write_text(same)
    vault = Vault(root, engine=engine, data=["a.ttl", "b.ttl", root / "a.ttl"])
    for infer in (True, False):
        assert column(vault, WHOLES, infer=infer) == [ENGINE]
        assert len(column(vault, "SELECT ?x { ?x rel:has_part ?y }", infer=infer)) == 1
        assert len(column(vault, "SELECT ?x { ?x ex:n 1 }", infer=infer)) == 2
        assert len(column(vault, "SELECT ?x { kg:Note a ?x }", infer=infer)) == 1
    for text in (typed_note("concept:mill"), NOTES["Mill.md"]):
        (root / "Mill.md").write_text(text)
        assert column(vault, WHOLES) == [ENGINE]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("d.nq", '<http://example.org/a> <http://example.org/n> "x" <http://example.org/g> .'),
        ("d.json", json.dumps({"@id": "http://example.org/a", "http://example.org/n": "x"})),
        (
            "d.owl",
            '<r:RDF xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="http://example.org/">'
            '<r:Description r:about="http://example.org/a"><n>x</n></r:Description></r:RDF>',
        ),
    ],
)
def test_any_syntax_is_read(root, name, text):
    (root / name).write_text(text)
    assert column(Vault(root, data=name), "SELECT ?n { ex:a ex:n ?n }") == ["x"]


def test_nothing_of_it_is_given_out_as_the_vaults(root, engine):
    plain, vault = Vault(root, engine=engine), Vault(root, engine=engine, data="museum.ttl")
    before = sorted(plain.export("nq", infer=True).splitlines())
    assert THE_MUSEUM in column(vault, WHOLES)
    assert sorted(vault.export("nq", infer=True).splitlines()) == before
    assert "museum" not in vault.graph(infer=True).serialize(format="nt")
    for where in ("{ GRAPH ?g { ?s ?p ex:museum } }", f"FROM <{DATA}> {{ ?s ?p ex:museum }}"):
        assert column(vault, f"SELECT ?s {where}") and not column(plain, f"SELECT ?s {where}")


def test_only_a_changed_file_is_read_and_the_vault_is_not_rebuilt(root, parsed, monkeypatch):
    (root / "more.ttl").write_text(HEAD + "ex:museum rel:part_of ex:town .")
    assert column(Vault(root), WHOLES) == [ENGINE]
    monkeypatch.delattr("kg2rdf.session.building.build.Workers")
    both = ["museum.ttl", "more.ttl"]
    for data, count in ((both, 3), ([], 1), (both[:1], 2), (both[1:], 1), (both, 3)):
        assert len(column(Vault(root, data=data), WHOLES)) == count
    os.utime(root / "museum.ttl")
    (root / "more.ttl").write_text(HEAD + "ex:museum rel:part_of ex:city .")
    assert column(Vault(root, data=both), WHOLES) == ["http://example.org/city", THE_MUSEUM, ENGINE]
    assert parsed == [*both, "more.ttl"]


def test_a_server_notices_a_changed_file(root):
    graph = HeldGraph(Vault(root, data="museum.ttl").session.load_settings, validate=False)
    before = graph.refresh()
    assert graph.refresh() == before and len(answer(graph.vault, WHOLES)) == 2
    (root / "museum.ttl").write_text(HEAD)
    assert len(answer(graph.vault, WHOLES)) == 2
    assert graph.refresh() != before and len(answer(graph.vault, WHOLES)) == 1
    assert "--data" in answer(graph.vault, "ASK FROM <urn:x> { ?s ?p ?o }").hints[0]


@pytest.mark.parametrize("extra", ["", "sh:property [ sh:path ex:n ; sh:property [ sh:path ex:n ] ] ;"])
def test_shapes_look_things_up_and_report_only_on_the_vault(root, engine, extra):
    """With `extra`, the shape is left to pySHACL."""
    (root / "museum.ttl").write_text(MUSEUM + "ex:other a type:Concept . ex:museum a ex:Place .")
    (root / "shapes.ttl").write_text(
        HEAD
        + f"""ex:InPlace sh:targetClass type:Concept ; {extra}
          sh:property [ sh:path ( rel:part_of ex:visitors ) ; sh:minCount 1 ; sh:message "Unvisited" ] .
        ex:Named sh:targetClass ex:Place ; sh:property [ sh:path rdfs:label ; sh:minCount 1 ] ."""
    )
    (root / "Loom.md").write_text(typed_note("concept:loom"))

    def unvisited(**data):
        findings = Vault(root, engine=engine, **data).validate(shapes="shapes.ttl", select=["KG900"])
        return [finding.path for finding in findings]

    assert unvisited() == ["Engine.md", "Loom.md", "Mill.md"]
    assert unvisited(data="museum.ttl") == ["Loom.md"]


def test_the_commands(root):
    def run(*arguments):
        return kg2rdf(*arguments, "--data", "museum.ttl", cwd=root)

    assert THE_MUSEUM in run("query", WHOLES).stdout
    assert "without --shapes" in run("validate").stderr
    for other in (["--endpoint", "http://localhost:1/query"], ["--paper", "."]):
        refused = run("query", WHOLES, *other)
        assert refused.returncode == 2 and f"cannot go with {other[0]}" in refused.stderr
    (root / "Town.md").write_text(typed_note("place:town"))
    (root / "museum.ttl").write_text(MUSEUM + "ex:museum rel:part_of note:place:town .")
    proof = run("explain", "Mill", "part_of", "Town").stdout
    assert "written at Mill.md:" in proof and proof.count("written in museum.ttl") == 2


def test_a_rendered_block_sees_it(root):
    (root / "kg2rdf.toml").write_text('data = ["museum.ttl"]')
    (root / "Count.md").write_text(f"```sparql render\n{EX}SELECT ?n {{ ?m ex:visitors ?n }}\n```\n")
    kg2rdf("render", cwd=root)
    assert "- 7" in (root / "Count.md").read_text()


def test_a_bad_file_is_named_and_costs_no_cache(root, parsed):
    (root / "bad.ttl").write_text(HEAD + "ex:a ex:b .")
    assert len(column(Vault(root, data="museum.ttl"), WHOLES)) == 2
    for name, said in (("bad.ttl", "bad.ttl:4: "), ("absent.ttl", "Cannot read"), (".", "not a folder")):
        with pytest.raises(Kg2rdfError, match=said):
            Vault(root, data=root / name).query(WHOLES)
    assert len(column(Vault(root, data="museum.ttl"), WHOLES)) == 2
    assert parsed.count("museum.ttl") == 1
    (root / "kg2rdf.toml").write_text('data = ["bad.ttl"]')
    assert not doctor(root).ok


@pytest.mark.parametrize(
    "where",
    [
        "FROM <urn:x> { ?s ?p ?o }",
        "FROM NAMED <urn:x> { GRAPH ?g { ?s ?p ?o } }",
        "{ GRAPH <urn:x> { ?s ?p ?o } }",
    ],
)
def test_an_unknown_graph_gets_a_notice(root, engine, where, caplog):
    vault = Vault(root, engine=engine)
    assert column(vault, f"SELECT ?s {where}".replace("urn:x", ASSERTED)) and not caplog.messages
    assert not column(vault, f"SELECT ?s {where}")
    (notice,) = caplog.messages
    assert all(part in notice for part in ("<urn:x>", ASSERTED, INFERRED, "--data"))
