"""Every reader of the graph on a vault whose notes have IRIs and prefixes of their own."""

import json
import re

import pytest

from kg2rdf import Vault, analysis
from kg2rdf.assistant.vocabulary import vocabulary
from kg2rdf.schema import usage
from kg2rdf.server.explorer import editor, notes
from tests.support import kg2rdf, typed_note, write_files

EX = "http://example.org/"
CONTEXT = {
    "@language": "en",
    "ex": EX,
    "id": "@id",
    "name": "ex:name",
    "part_of": {"@id": "ex:within", "@type": "@id"},
    "in": {"@id": "urn:kg2rdf:edge#part_of", "@type": "@id"},
    "holds": {"@reverse": "urn:kg2rdf:edge#part_of", "@type": "@id"},
}
FILES = {
    "kg2rdf.toml": 'context = "context.jsonld"',
    "context.jsonld": json.dumps({"@context": CONTEXT}),
    "Mill.md": typed_note(
        "concept:mill", ("part_of", "Engine", {"end": "1900"}), id="ex:mill", name="mill", maker="[[Engine]]"
    ),
    "Engine.md": typed_note("concept:engine", id="ex:a;engine", type="[[Museum]]"),
    "Museum.md": typed_note("place:museum", id="ex:museum", holds="[[Engine]]", **{"in": "ex:london"}),
    "Loom.md": typed_note(
        "concept:loom", ("part_of", "Museum"), id="ex:loom", valid_until="1900", size={"a": 1}
    ),
}


def column(vault, query, **options):
    return sorted(next(iter(row.values())) for row in vault.query(query, **options).titled())


@pytest.fixture
def root(make_vault):
    return make_vault(FILES)


def test_prefixes_titles_and_inference_on_both_engines(root, engine):
    vault = Vault(root, engine=engine)
    assert column(vault, "SELECT ?x { ex:mill rel:part_of ?x }") == ["Engine", "Museum", "ex:london"]
    assert column(vault, "SELECT ?x { ex:london rel:has_part ?x }") == ["Engine", "Loom", "Mill", "Museum"]
    assert "ex:mill ex:name" in vault.query("CONSTRUCT WHERE { ?s ex:name ?o }").serialize("turtle")


def test_the_engines_infer_the_same(root):
    query = "SELECT * { GRAPH <urn:kg2rdf:graph:inferred> { ?s ?p ?o } }"
    fast, reference = (Vault(root, engine=engine).query(query) for engine in ("fast", "reference"))
    assert sorted(sorted(row.items()) for row in fast) == sorted(sorted(row.items()) for row in reference)


def test_as_of_hides_a_notes_parts_and_what_the_context_makes_of_an_edge(root, engine):
    vault = Vault(root, engine=engine)
    for query, then in (
        ("SELECT ?x { ?x ex:within [] }", ["Loom", "Mill"]),
        ("SELECT ?a { [] field:a ?a }", [1]),
    ):
        assert column(vault, query, as_of="1850-01-01") == then
        assert column(vault, query, as_of="1950-01-01") == []
    assert column(vault, "SELECT ?x { ?x ex:name [] }", as_of="1950-01-01") == ["Mill"]


def test_a_proof_finds_the_note_that_states_a_contexts_triple(root):
    reasons = Vault(root).explain("Mill", "part_of", "Museum").reasons
    assert [(r.source, r.path, r.line) for r in reasons[:2]] == [
        ("Mill", "Mill.md", 5),
        ("Engine", "Museum.md", 5),
    ]


def test_hints_and_usage_know_a_link(root):
    vault = Vault(root)
    (hint,) = vault.query('SELECT * { ?x field:maker "Engine" }').hints
    assert "rdfs:label" in hint
    assert "ex:name" in vault.query("SELECT * { ?x ex:nmae ?y }").hints[0]
    assert "ex:mill" in vault.query("SELECT * { note:concept:mill ?p ?y }").hints[0]
    assert "[[Engine]]" in json.dumps(usage(vault).to_json())


def test_a_second_label_makes_no_second_note_and_no_other_title(root):
    before = analysis.stats(Vault(root)).to_json(), analysis.traverse(Vault(root), "Engine").to_json()
    labelled = CONTEXT | {"name": "http://www.w3.org/2000/01/rdf-schema#label"}
    files = {
        "context.jsonld": json.dumps({"@context": labelled}),
        "Mill.md": FILES["Mill.md"].replace('"mill"', '"A"'),
    }
    vault = Vault(write_files(root, files))
    assert column(vault, "SELECT ?label { ex:mill rdfs:label ?label }") == ["A", "Mill"]
    assert (analysis.stats(vault).to_json(), analysis.traverse(vault, "Engine").to_json()) == before
    assert ["Engine", "Loom", "Mill"] in [kind.samples for kind in usage(vault).types]


def test_the_explorer_and_the_assistant(root):
    vault = Vault(root)
    assert vault.session.read(editor.catalogue)["prefixes"]["ex"] == EX
    table = editor.table(vault, "SELECT ?x { ex:mill ex:within ?x }", {}, True, "")
    assert table["rows"] == [[{"title": "Engine", "path": "Engine.md"}]]
    page = vault.session.read(lambda snapshot: notes.note_page(snapshot, "Mill"))
    assert [row["note"]["path"] for row in page["asserted"]["rows"]] == ["Engine.md"]
    told = vault.session.read(lambda snapshot: vocabulary(snapshot, "overview"))
    assert told["prefixes"]["ex"] == EX and told["linked"]["ex:within"] == 2


def test_a_rendered_answer_has_wikilinks(root):
    write_files(root, {"Q.md": "```sparql render\nSELECT ?x { ex:mill rel:part_of ?x }\n```\n"})
    kg2rdf("render", cwd=root)
    assert re.findall(r"(?m)^- (.*)", (root / "Q.md").read_text()) == [
        "[[Engine]]",
        "[[Museum]]",
        "ex:london",
    ]


def test_the_iri_that_a_note_was_imported_from_stands_for_it(make_vault, engine):
    files = {
        "Audio.md": typed_note("concept:audio", iri=f"{EX}audio"),
        "counts.ttl": f"<{EX}audio> <{EX}uses> 3 .",
    }
    root = make_vault(files)
    assert not Vault(root, engine=engine).query(f"ASK {{ <{EX}audio> ?p ?o }}")
    write_files(root, {name: FILES[name] for name in ("kg2rdf.toml", "context.jsonld")})
    for vault in (Vault(root, engine=engine), Vault(root, engine=engine, data="counts.ttl")):
        for options in ({}, {"as_of": "2000-01-01"}):
            assert column(vault, f"SELECT ?l {{ <{EX}audio> rdfs:label ?l }}", **options) == ["Audio"]
        assert column(vault, f"SELECT ?x {{ ?x field:iri ?i FILTER (STR(?i) = STR(<{EX}audio>)) }}") == [
            "Audio"
        ]
    assert column(vault, f"SELECT ?n {{ [] kg:path 'Audio.md' ; <{EX}uses> ?n }}") == [3]
    assert column(vault, f"SELECT ?n {{ <{EX}audio> <{EX}uses> ?n }}") == [3]
