"""Other people's RDF."""

import json
import re
from pathlib import Path

import frontmatter
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kg2rdf import Vault
from kg2rdf.base.terms import prefixed
from kg2rdf.core.notes.links import sole_link
from kg2rdf.importing import import_rdf
from kg2rdf.importing.naming import file_name
from kg2rdf.importing.term_mapping import _EDGES, _TYPES, NAMESPACES
from tests.importing.support import files_of
from tests.support import REPO, kg2rdf, typed_note

THESAURUS = Path(__file__).with_name("thesaurus.ttl")
PREFIXES = "".join(f"@prefix {k}: <{v}> .\n" for k, v in (NAMESPACES | {"": "https://example.org/"}).items())


@pytest.fixture
def run(make_vault, tmp_path):
    def run(turtle, files=None, **options):
        vault = Vault(make_vault(files or {}), cache=False)
        (tmp_path / "in.ttl").write_text(PREFIXES + turtle, encoding="utf-8")
        return vault, import_rdf(vault, tmp_path / "in.ttl", into="in", **options)

    return run


def edges(vault):
    return {(row["source"], row["edge_type"], row["target_id"]) for row in json.loads(vault.export("json"))}


def test_a_thesaurus_becomes_a_vault_that_validates(tmp_path):
    done = kg2rdf("import", THESAURUS, "--into", tmp_path / "new/birds", "--json", cwd=REPO)
    assert done.returncode == 0
    root = tmp_path / "new/birds"
    assert kg2rdf("validate", "--strict", "--links", "--root", root).returncode == 0
    report = json.loads(done.stdout)
    assert report["configured"] == ["context.jsonld", "kg2rdf.toml"] and len(report["created"]) == 8
    assert sorted(files_of(root)) == sorted(report["created"] + report["configured"])
    assert [(row["term"], row["statements"]) for row in report["unmapped"]] == [
        ("https://example.org/birds/Building", 2)
    ]
    wader = frontmatter.load(root / "Wader shorebird.md").metadata
    assert (wader["title"], wader["aliases"]) == ("Wader / shorebird", ["Limicole", "no"])
    assert frontmatter.load(root / "Bird.md")["notation"] == "007"
    assert frontmatter.load(root / "Peewit.md")["kg"]["status"] == "deprecated"
    vault = Vault(root, cache=False)
    assert {("Peewit", "part_of", "concept:wader"), ("Bird", "has_part", "concept:crane")} <= edges(vault)
    before = files_of(root)
    again = import_rdf(vault, THESAURUS, into=".")
    assert (again.created, len(again.skipped), files_of(root)) == ((), 8, before)


def test_language_and_type(run):
    vault, result = run(THESAURUS.read_text(encoding="utf-8"), language="FR", type="place")
    assert {"in/Oiseau.md", "in/Lapwing.md", "in/The north hide.md"} <= set(result.created)
    assert frontmatter.load(vault.root / "in/Oiseau.md")["description"] == "Un animal à plumes."
    assert frontmatter.load(vault.root / "in/The north hide.md")["kg"]["id"] == "place:hide"


def test_the_ontology_and_the_files_own_schema_map_terms(run):
    vault, result = run(
        """:Poet rdfs:subClassOf <http://schema.org/Person> . :wed owl:equivalentProperty schema:spouse .
        :a a :Poet ; <http://schema.org/name> "Byron" ; :wed :b ; rel:father_of [ a foaf:Person ; foaf:name "Ada" ] .
        :b a schema:Person, skos:Concept ; rdfs:label "Annabella" ; field:born 1792 ."""
    )
    assert edges(vault) == {("Byron", "spouse_of", "person:b"), ("Byron", "father_of", "person:ada")}
    assert frontmatter.load(vault.root / "in/Annabella.md")["born"] == 1792
    assert ("schema:spouse" not in [row.term for row in result.mapped]) and vault.validate() == []


def test_a_vaults_own_equivalence_wins_over_the_table(run):
    ontology = (REPO / "ontology/edge-ontology.yaml").read_text()
    ontology = ontology.replace("  variation_of:\n", "  variation_of:\n    equivalent: skos:broader\n")
    vault, _ = run(":a skos:broader :b . :b a skos:Concept .", {"edge-ontology.yaml": ontology})
    assert edges(vault) == {("a", "variation_of", "concept:b")}


def test_what_the_vault_has_is_kept_named_and_linked_to(run):
    files = {
        "Mine.md": typed_note("concept:a", body="[[Sea]]"),
        "deep/er/Ocean.md": typed_note("place:sea", aliases=["Sea"]),
        "in/B.md": "Years of work.",
    }
    vault, result = run(
        ':a a skos:Concept . :b skos:broader :a ; skos:prefLabel "b" . :c a skos:Concept ; rdfs:label "Sea" .',
        files,
    )
    assert [(left.path, left.id) for left in result.skipped] == [("Mine.md", "concept:a")]
    assert result.created == ("in/Sea 2.md", "in/b 2.md")
    assert all((vault.root / path).read_text() == text for path, text in files.items())
    assert edges(vault) == {("b 2", "part_of", "concept:a")} and vault.validate() == []


def test_a_later_file_links_to_an_earlier_one_and_shares_no_id_by_chance(run):
    run(':c1 a skos:Concept ; skos:prefLabel "One" .')
    vault, result = run('<https://example.net/c1> skos:prefLabel "Uno" ; skos:broader :c1 .')
    assert result.created == ("in/Uno.md",)
    assert edges(vault) == {("Uno", "part_of", "concept:c1")} and vault.validate() == []


def test_hostile_labels_become_distinct_files_inside_the_folder(run):
    labels = [
        "../../up",
        "/etc/x",
        "CON",
        "nul.txt",
        "a",
        "A",
        "a.",
        "a.md",
        "é",
        "e\u0301",
        "x" * 999,
        "語" * 999,
    ]
    labels += [".hidden", "", "[[a|b#c]]", "a\nb\0", "?", "*", "a.png", "node_modules", "a 2", "{{t}}", "%%"]
    vault, result = run(
        "".join(
            f":n{n} skos:prefLabel {json.dumps(label)} ; skos:related :n{(n + 1) % len(labels)} ."
            for n, label in enumerate(labels)
        )
    )
    assert len({path.casefold() for path in result.created}) == len(labels)
    assert sorted(files_of(vault.root)) == sorted(result.created + result.configured)
    assert all(path.count("/") == 1 for path in result.created)
    assert vault.validate(links=True) == [] and len(edges(vault)) == len(labels)


@given(st.text() | st.text(". /\\:CONnul1 ") | st.text(min_size=100))
def test_any_label_gives_a_portable_name_that_a_link_can_hold(label):
    name = file_name(label)
    assert 0 < len(name.encode()) <= 130 and name == name.strip(". ")
    assert not re.search(r'[<>:"/\\|?*\x00-\x1f]', name)
    assert name.partition(".")[0].rstrip().upper() not in ("CON", "NUL", "COM1")
    assert sole_link(f"[[{name}]]").name == name


def test_an_emoji_in_a_link_is_written_as_itself(run):
    vault, _ = run(':a a skos:Concept ; skos:prefLabel "Owl 🦉" . :b skos:broader :a .')
    assert "target: '[[Owl 🦉]]'" in (vault.root / "in/b.md").read_text(encoding="utf-8")


def test_the_manual_names_every_class_and_edge_of_the_table():
    rows = (REPO / "docs/import.md").read_text(encoding="utf-8").splitlines()
    for kind, table in (("type", _TYPES), ("edge", _EDGES)):
        for iri, name in table.items():
            assert any(
                f"`{prefixed(iri, NAMESPACES)}`" in row and f"{kind} `{name}`" in row for row in rows
            ), iri
