"""An import followed by a public export gives the file's triples back, and no others."""

import json

import frontmatter
import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.importing import import_rdf
from tests.importing.support import canonical, files_of, published
from tests.importing.thesauri import HEAD, thesaurus
from tests.support import kg2rdf, shared

KILN = (
    HEAD
    + """:kiln a skos:Concept ; skos:prefLabel "Kiln"@en, "Ofen"@de ; skos:altLabel "Oven"@en ;
    skos:definition "It fires pots."@en ; ex:heat 1200 .
:raku a skos:Concept ; skos:prefLabel "Raku"@en ; skos:broader :kiln .
:pit a skos:Concept ; skos:prefLabel "Pit"@en ."""
)
GLAZE = (
    HEAD
    + """:glaze a skos:Concept ; rdfs:label "Glasur"@de ; rdfs:comment "Glas" ; schema:isPartOf :kiln ;
    <https://example.net/heat> "high" ; ex:heat "A"^^ex:code ; ex:mix [ ex:of _:x, [ ex:of _:x ] ] ."""
)


def with_context(root):
    vault = Vault(root, cache=False)
    rows = vault.query("SELECT ?path { ?note kg:path ?path ; skos:prefLabel ?label }")
    return {str(row["path"]) for row in rows}


def test_a_real_thesaurus_comes_back(run, root):
    text = shared("data", "thesauri", "hcrt.ttl").read_text(encoding="utf-8")
    result = run(text)
    assert (result.unmapped, result.failed) == ((), ())
    assert published(root) == canonical(text)
    assert Vault(root, cache=False).validate(links=True) == []


@pytest.mark.parametrize("seed", range(12))
def test_generated_thesauri_come_back(run, root, seed):
    first, second = thesaurus(seed), thesaurus(seed + 1000, name="d")
    results = [
        run(first),
        run(second, ["t", "t/u", ".", "u"][seed % 4], language=["en", "de", "no"][seed % 3]),
    ]
    assert [(result.unmapped, result.failed) for result in results] == [((), ())] * 2
    assert published(root) == canonical(first, second)
    assert {finding.code for finding in Vault(root, cache=False).validate()} <= {"KG512"}  # the file's cycles


@pytest.mark.parametrize("seed", range(6))
def test_a_run_cut_short_is_finished_and_the_next_changes_nothing(run, root, seed):
    text = thesaurus(seed)
    created = run(text).created
    for path in created[seed % 2 :: 2] if seed else (*created, "kg2rdf.toml"):
        (root / path).unlink()
    assert run(text, dry_run=True).unmapped == run(text).unmapped == ()
    assert published(root) == canonical(text)
    before, again = files_of(root), run(text)
    assert (again.created, again.configured, again.unmapped, files_of(root)) == ((), (), (), before)


def test_a_note_says_each_thing_once_and_its_edits_are_published(run, root):
    run(KILN)
    assert frontmatter.load(root / "t/Kiln.md").metadata == {
        "title": "Kiln",
        "aliases": ["Ofen", "Oven"],
        "tags": ["kg/concept"],
        "kg": {"id": "concept:kiln", "type": "concept"},
        "iri": "https://example.org/t/kiln",
        "description": "It fires pots.",
        "class": "skos:Concept",
        "pref_label": {"de": "Ofen"},
        "alt_label": "Oven",
        "heat": 1200,
    }
    (root / "t/Pit.md").write_text((root / "t/Pit.md").read_text().replace("title: Pit", "title: Pit fire"))
    assert kg2rdf("link", "t/Pit.md", "part_of", "Kiln", cwd=root).returncode == 0
    assert published(root) == canonical(KILN.replace('"Pit"', '"Pit fire"') + ":pit skos:broader :kiln .")


def test_listed_members_are_edges_in_their_order(run, root):
    text = KILN + ":s a skos:OrderedCollection ; skos:memberList (:raku :kiln :pit) ; skos:member :pit ."
    run(text)
    note = frontmatter.load(root / "t/s.md")
    assert note["member_list"] == ["[[Raku]]", "[[Kiln]]", "[[Pit]]"] == note["related"]
    assert {entry["type"] for entry in note["relationships"]} == {"has_member"}
    assert published(root) == canonical(text)


def test_a_scheme_says_once_that_its_parts_are_top_concepts(run, root):
    text = (
        KILN
        + ":s a skos:ConceptScheme ; skos:hasTopConcept :kiln, :pit, :raku, :x . :x skos:topConceptOf :s ."
    )
    run(text)
    assert (root / "t/s.md").read_text().count("skos:hasTopConcept") == 1
    assert frontmatter.load(root / "t/x.md")["relationships"][0]["predicate"] == "skos:topConceptOf"
    assert published(root) == canonical(text)


def test_ill_typed_literals_come_back_as_they_are(run, root):
    text = KILN + ':pit ex:a "2020-01-01"^^xsd:dateTime, "True"^^xsd:boolean ; dct:created "May"^^xsd:date .'
    run(text)
    assert published(root) == canonical(text)


def test_a_no_break_space_at_the_end_of_the_frontmatter_is_kept(run, root):
    run(text := KILN + ':pit ex:last "a\xa0" .')
    assert published(root) == canonical(text)


def test_what_cannot_be_kept_is_counted(run, root):
    lost = ':pit ex:a "a"@en--ltr, <<( :a :b :c )>>, <dc:title> . :far ex:about :pit .'
    assert {(row.reason, row.statements) for row in run(KILN + lost).unmapped} == {
        ("it needs RDF 1.2", 2),
        ("it has a prefixed name in place of an IRI", 1),
        ("the resource has no node type", 1),
    }
    assert published(root) == canonical(KILN)


@pytest.mark.parametrize(("length", "fits"), [(25, True), (200, False)])
def test_what_one_note_has_no_room_for_goes_to_others_or_is_counted(run, root, length, fits):
    (root / "kg2rdf.toml").write_text("[limits]\nfrontmatter_bytes = 4000\n")
    text = KILN + "".join(f":n{n} ex:next :n{n + 1} ." for n in range(length)) + ":pit ex:next :n0 ."
    result = run(text)
    assert not result.failed and published(root) <= canonical(text)
    assert len(canonical(text) - published(root)) == sum(row.statements for row in result.unmapped)
    assert fits == (not result.unmapped)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_settings_keep_every_byte(run, root, encoding):
    before = "# Café\r\nlinks = true\r\n[graph]\r\n  type_field   = 'kind'".encode(encoding)
    (root / "kg2rdf.toml").write_bytes(before)
    trial = run(KILN, dry_run=True)
    assert "+[[contexts]]" in trial.diff and "+++ b/t/context.jsonld" in trial.diff
    assert files_of(root) == {"kg2rdf.toml": before}
    assert run(KILN).configured == trial.configured == ("t/context.jsonld", "kg2rdf.toml")
    after = (root / "kg2rdf.toml").read_bytes()
    assert after.startswith(before) and after.decode(encoding).endswith('match = {folder = "t"}\r\n')


def test_settings_that_cannot_be_added_to_stop_the_import(run, root):
    (root / "kg2rdf.toml").write_text("contexts = []\n")
    with pytest.raises(Kg2rdfError, match=r"kg2rdf.toml: A \[\[contexts\]\] table cannot be added"):
        run(KILN)
    assert list(files_of(root)) == ["kg2rdf.toml"]


def test_a_file_that_yields_no_note_writes_nothing(run, root):
    assert run(HEAD + ":a ex:b :c .").configured == () and not files_of(root)


@pytest.mark.parametrize("into", ["t", ".", "T"])
@pytest.mark.parametrize("mine", ["title: Mine", "title: Mine\niri: https://example.net/mine"])
def test_the_users_own_notes_are_not_read_under_the_context(run, root, into, mine):
    (root / "t").mkdir()
    (root / "t/Mine.md").write_text(f"---\n{mine}\n---\n")
    created = run(KILN, into).created
    assert with_context(root) == set(created)
    assert run(GLAZE, into).configured == (f"{into}/context.jsonld".removeprefix("./"),)
    assert with_context(root) == set(created)


def test_a_vault_keeps_its_own_context(run, root):
    own = b'{"@context": {"heat": "https://example.net/mine"}}'
    (root / "context.jsonld").write_bytes(own)
    (root / "kg2rdf.toml").write_text('context = "context.jsonld"\n')
    (root / "Mine.md").write_text("---\nheat: 5\n---\n")
    assert run(KILN, ".").configured == ("context-2.jsonld", "kg2rdf.toml")
    vault = Vault(root, cache=False)
    assert (root / "context.jsonld").read_bytes() == own
    assert len(vault.query("SELECT * { ?note <https://example.net/mine> ?heat }")) == 1
    (root / "Mine.md").unlink()
    assert published(root) == canonical(KILN)


@pytest.mark.parametrize("last", [False, True])
def test_a_second_file_keeps_the_users_edits_to_the_context(run, root, last):
    run(KILN)
    file = root / "t/context.jsonld"
    document = json.loads(file.read_text())
    document["@context"] |= {"@language": "fr", "mix": "ex:mine", "description": "skos:note"}
    file.write_text(edited := json.dumps(document | ({"mine": {"a": 1}} if last else {}), indent=1))
    before = Vault(root, cache=False).export("nt", public=True)
    run(GLAZE)
    assert published(root) == canonical(before, GLAZE)
    assert json.loads(file.read_text())["@context"].items() >= document["@context"].items()
    assert last or file.read_text().startswith(edited.rstrip("}\n "))


def test_a_later_files_prefix_does_not_change_an_earlier_iri(run, root):
    run(first := KILN + ":pit ex:paper <doi:10.1/x> .")
    run(second := GLAZE + ":glaze doi:x 1 .")
    assert published(root) == canonical(first, second)


def test_new_keys_mean_nothing_else_to_the_vault(run, root):
    ontology = (
        "version: 1\nnode_types:\n  concept:\n    fields:\n      heat: {kind: date}\n      colour: {}\n"
    )
    (root / "edge-ontology.yaml").write_text(ontology + "edges:\n  fires: {aliases: [burns]}\n")
    text = KILN + ':pit ex:burns :kiln ; ex:color "red" ; ex:type "person" ; ex:tags "a" .'
    run(text)
    vault = Vault(root, cache=False)
    assert vault.validate() == [] and json.loads(vault.export("json")) == []
    assert published(root) == canonical(text)


SHAPES = """@prefix sh: <http://www.w3.org/ns/shacl#> .
[] sh:targetClass skos:Concept ; sh:closed true ; sh:ignoredProperties ( rdf:type skos:definition ) ;
    sh:pattern "^https://example.org/t/" ;
    sh:property [ sh:path skos:prefLabel ; sh:minCount 1 ; sh:uniqueLang true ],
        [ sh:path skos:altLabel ; sh:datatype rdf:langString ], [ sh:path ex:heat ; sh:datatype xsd:integer ],
        [ sh:path skos:broader ; sh:class skos:Concept ] ."""


def test_the_thesauruss_own_shapes_pass_until_an_edit_breaks_them(run, root):
    (root / "shapes.ttl").write_text(HEAD + SHAPES)
    (root / "kg2rdf.toml").write_text('shapes = ["shapes.ttl"]')
    run(KILN)
    assert Vault(root, cache=False).validate() == []
    (root / "t/Kiln.md").write_text((root / "t/Kiln.md").read_text().replace("de: Ofen", "en: Ofen"))
    assert [finding.path for finding in Vault(root, cache=False).validate()] == ["t/Kiln.md"]


@pytest.mark.parametrize("text", [KILN + GLAZE, *map(thesaurus, range(4))], ids=range(5))
def test_what_a_context_adds_to_a_plain_export_is_derived(run, root, make_vault, tmp_path, text):
    created = run(text).created
    (tmp_path / "export.nt").write_text(Vault(root, cache=False).export("nt"), encoding="utf-8")
    copy = make_vault({}, "copy")
    result = import_rdf(Vault(copy, cache=False), tmp_path / "export.nt", into=".")
    assert (result.created, result.configured, result.unmapped) == (created, (), ())
    for path in created:
        old, new = (frontmatter.load(folder / path) for folder in (root, copy))
        assert old.get("@id") == new.get("@id")
        assert set(old.get("aliases", [])) <= set(new.get("aliases", []))
        assert len(new.get("aliases", [])) == len(set(new.get("aliases", [])))
