"""What large thesauri, second files and vaults with settings of their own ask of an import."""

import json

import frontmatter
import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base import progress
from kg2rdf.importing import import_rdf
from tests.importing.support import canonical, files_of, published
from tests.importing.test_lossless import KILN
from tests.importing.thesauri import HEAD

SKOS = "http://www.w3.org/2004/02/skos/core#"
VANN = "http://purl.org/vocab/vann/"


@pytest.fixture
def notices(monkeypatch):
    heard = []
    monkeypatch.setattr(progress, "notice", heard.append)
    return heard


def context_of(root):
    return json.loads((root / "t/context.jsonld").read_text(encoding="utf-8"))["@context"]


@pytest.mark.parametrize("label", ["context.jsonld", "kg2rdf.toml"])
def test_a_note_named_like_a_file_of_the_import_keeps_its_links(run, root, label):
    run(text := KILN + f':x skos:prefLabel "{label}"@en ; a skos:Concept . :pit skos:broader :x .')
    assert published(root) == canonical(text)


@pytest.mark.parametrize("members", ["skos:hasTopConcept {commas}", "skos:memberList ( {spaces} )"])
def test_a_note_with_too_many_edges_keeps_them_as_links(run, root, notices, members):
    (root / "kg2rdf.toml").write_text("[limits]\nfrontmatter_bytes = 8000\n")
    names = [f":concept{n}" for n in range(100)]
    text = HEAD + "".join(f"{name} skos:topConceptOf :s . " for name in names)
    text += f":s a skos:ConceptScheme ; skos:related :concept0 ; {members} ."
    result = run(text := text.format(commas=", ".join(names), spaces=" ".join(names)))
    assert (result.failed, result.unmapped) == ((), ())
    assert published(root) == canonical(text)
    assert [entry["type"] for entry in frontmatter.load(root / "t/s.md")["relationships"]] == ["related_to"]
    assert sum("limits.frontmatter_bytes" in notice for notice in notices) == 1


def test_what_a_skipped_note_lacks_is_counted(run, root):
    run(first := KILN + ":kiln ex:part :door, [ ex:size 1 ] . :door ex:width 1 .")
    added = ':kiln skos:prefLabel "Four"@fr ; skos:related :new . :door ex:height 2 .'
    result = run(second := first + added + ":new a skos:Concept ; ex:part :door .")
    assert [(row.term, row.statements) for row in result.unmapped] == [
        ("https://example.org/terms#height", 1),
        ("skos:prefLabel", 1),
        ("skos:related", 1),
    ]
    assert len(canonical(second) - published(root)) == 3


def test_a_resource_whose_id_is_that_of_the_users_note_is_counted(run, root):
    (root / "Mine.md").write_text("---\nkg: {id: 'concept:pit', type: concept}\n---\n")
    assert {row.term for row in run(KILN).unmapped} == {"rdf:type", "skos:prefLabel"}


def test_a_group_is_a_note_whatever_its_class(run, root):
    group = (
        ':g a <http://purl.org/iso25964/skos-thes#ConceptGroup> ; skos:prefLabel "G"@en ; skos:member :pit .'
    )
    assert run(KILN + group).unmapped == ()
    assert published(root) == canonical(KILN + group)


def test_a_folder_that_the_settings_cannot_name_is_refused(run, root):
    if (root / "a\\b").name == "b":
        pytest.skip("a backslash separates folders here")
    with pytest.raises(Kg2rdfError, match="backslash"):
        run(KILN, "a\\b")
    assert not files_of(root)


def test_a_folder_named_like_the_home_folder_is_in_the_vault(run, root):
    run(KILN, root / "~")
    assert published(root) == canonical(KILN)


def test_settings_that_lie_outside_the_vault_are_refused_with_a_remedy(run, root, tmp_path):
    (tmp_path / "shared.toml").write_text("links = true\n")
    try:
        (root / "kg2rdf.toml").symlink_to(tmp_path / "shared.toml")
    except OSError:
        pytest.skip("needs symlinks")
    with pytest.raises(Kg2rdfError, match="Put a copy in its place"):
        run(KILN)
    assert files_of(root) == {"kg2rdf.toml": b"links = true\n"}


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("kg2rdf.toml", '[publish]\nmatch = {tag = "public"}', "3 new notes: the match of [publish]"),
        ("kg2rdf.toml", '[publish]\nmatch = {tag = "kg/concept"}', None),
        (".obsidian/templates.json", '{"folder": "t"}', "3 new notes: Obsidian"),
    ],
)
def test_notes_that_will_not_be_published_get_a_notice(run, root, notices, name, text, said):
    (root / name).parent.mkdir(exist_ok=True)
    (root / name).write_text(text)
    run(KILN)
    assert [said in notice for notice in notices] == ([True] if said else [])


NAMED = f'a <{SKOS}ConceptScheme> ; <{VANN}preferredNamespacePrefix> "pots"'


@pytest.mark.parametrize(
    "text",
    [
        f"@base <https://example.org/t/> . <s> {NAMED} .",
        f"@prefix : <https://example.org/t/> . :s {NAMED} .",
        f'<https://example.org/t/s> {NAMED} ; <{VANN}preferredNamespaceUri> "https://example.org/t/" .',
        f"@prefix pots: <https://example.org/t/> . pots:s a <{SKOS}ConceptScheme> .",
        f"""<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}" xmlns:v="{VANN}"
        xml:base="https://example.org/t/"><ConceptScheme rdf:about="s" v:preferredNamespacePrefix="pots"/></rdf:RDF>""",
    ],
    ids=["base", "default", "stated", "declared", "xml"],
)
def test_the_prefix_of_the_notes_is_in_the_context(run, root, text):
    run(text)
    assert context_of(root)["pots"] == "https://example.org/t/"


def test_a_preferred_namespace_that_is_no_iri_is_not_taken(run, root):
    run(text := f'<https://example.org/t/s> {NAMED} ; <{VANN}preferredNamespaceUri> "t s/" .')
    assert "pots" not in context_of(root) and published(root) == canonical(text)


@pytest.mark.parametrize("name", ["skos", "https", "title", "no good"])
def test_a_preferred_prefix_that_means_something_else_is_not_taken(run, root, name):
    run(text := f"@base <https://example.org/t/> . <s> {NAMED.replace('pots', name)} .")
    assert "https://example.org/t/" not in context_of(root).values()
    assert published(root) == canonical(text)


def test_a_files_prefix_does_not_change_what_the_vaults_queries_mean(run, root):
    (root / "c.jsonld").write_text('{"@context": {"ex": "https://example.net/mine#"}}')
    (root / "kg2rdf.toml").write_text('context = "c.jsonld"\n')
    run(KILN)
    rows = Vault(root, cache=False).query("SELECT (STR(ex:a) AS ?iri) {}")
    assert [str(row["iri"]) for row in rows] == ["https://example.net/mine#a"]
    assert published(root) == canonical(KILN)


@pytest.mark.parametrize("format", ["turtle", "jsonld", "rdfxml", "trig", "nq"])
def test_every_public_format_can_be_imported_again(run, root, make_vault, tmp_path, format):
    text = (
        KILN + ':pit xl:altLabel [ xl:literalForm "a\\r\\n b"@de ] ; ex:l ( 1.50 :kiln "" ) ; ex:n 007, 1e0 .'
    )
    run(text)
    (tmp_path / "out").write_bytes(Vault(root, cache=False).export(format, public=True).encode())
    copy = make_vault({}, "copy")
    import_rdf(Vault(copy, cache=False), tmp_path / "out", into="t", format=format)
    assert published(copy) == canonical(text)
