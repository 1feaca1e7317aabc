"""`export --public --with-shapes`: another engine finds fault with just the notes that `validate` does."""

import json
import os
import random

import pytest

from kg2rdf import Vault
from tests.publishing.judging import BASE, faults, findings
from tests.support import EXAMPLE, typed_note
from tests.validation import schemas
from tests.validation.schemas import note

CHOICE = {"kg2rdf.toml": '[publish]\nmatch = {folder = "Public"}\n'}


def exported(vault, **options):
    text = vault.export(public=True, shapes=True, **options)
    assert "urn:kg2rdf" not in text
    return text


@pytest.mark.parametrize("inference", ["none", "both"])
@pytest.mark.parametrize("infer", [False, True])
def test_a_vault_that_keeps_every_kind_of_rule_conforms(make_vault, infer, inference):
    vault = Vault(make_vault(schemas.GOOD), base=BASE)
    assert faults(exported(vault, infer=infer, vocabulary=True), inference) == findings(vault) == set()


@pytest.mark.parametrize("infer", [False, True])
def test_the_example_conforms(infer):
    assert (
        faults(exported(Vault(EXAMPLE, cache=False, base=BASE), infer=infer, vocabulary=True), "rdfs")
        == set()
    )


def test_each_broken_rule_is_a_result_or_is_named_in_a_notice(make_vault, caplog):
    files = {
        path: text.replace("title: A title", f"title: {path[:-3]}") for path, text in schemas.FAULTY.items()
    }
    files |= {"Twin.md": schemas.book("isbn: 0441013597"), "Thin.md": schemas.book("pages: 0")}
    vault = Vault(make_vault(files), base=BASE)
    found, expected = faults(exported(vault)), findings(vault)
    assert {("Twin", "Violation"), ("Thin", "Warning")} < found < expected
    unseen = [schemas.FAULTS[int(name.split()[1])][3] for name, _ in sorted(expected - found)]
    assert [message.split('"')[1] for message in unseen] == ["tags", "title"]
    assert '`required` of "title" in rfc (1 note)' in caplog.text
    assert 'the rules of "tags" in rfc (2 notes)' in caplog.text


EDGES = """
node_types: {person: {}, org: {}, club: {parents: [org]}}
edges:
  works_at: {inverse: employs, domain: person, range: org, max_count: 1}
  employs: {inverse: works_at}
  above: {inverse: below, transitive: true, acyclic: true, max_count: 1, equivalent: "skos:broader"}
  below: {inverse: above}
  unlike: {irreflexive: true}
field_vocabularies:
  person:
    mood: {values: [up, down], required: true, severity: ERROR}
"""
KEPT = {
    "Ann.md": typed_note("person:ann", ("works_at", "Club"), mood="up"),
    "Club.md": typed_note("club:club", ("above", "Firm")),
    "Firm.md": typed_note("org:firm", ("above", "Plain"), ("employs", "Nobody")),
    "Plain.md": "works_at:: [[Nowhere]]",
}


@pytest.mark.parametrize("infer", [False, True])
@pytest.mark.parametrize(
    "text",
    [
        typed_note("org:x"),
        typed_note("org:x", ("works_at", "Firm")),
        typed_note("person:x", ("works_at", "Ann"), mood="up"),
        typed_note("person:x", ("works_at", "Firm"), ("works_at", "Club"), mood="up"),
        typed_note("org:x", ("above", "X")),
        typed_note("org:x", ("unlike", "X")),
        typed_note("person:x", mood="odd"),
        typed_note("person:x"),
    ],
    ids=["none", "domain", "range", "max_count", "acyclic", "irreflexive", "values", "required"],
)
def test_the_rules_of_edges_and_of_field_vocabularies(make_vault, text, infer):
    vault = Vault(make_vault(KEPT | {"edge-ontology.yaml": EDGES, "X.md": text}), base=BASE)
    assert bool(findings(vault)) == (text != typed_note("org:x"))
    assert faults(exported(vault, infer=infer, vocabulary=True), "owlrl" if infer else "none") == findings(
        vault
    )


def test_a_shared_class_or_property_wrongs_no_note(make_vault, caplog):
    ontology = """
node_types:
  book:
    match: {folder: Books}
    equivalent: schema:Book
    fields:
      isbn: {kind: integer, required: true, equivalent: schema:identifier}
      shelf: {kind: text, broader: schema:identifier}
  comic: {match: {folder: Comics}, broader: schema:Book}
"""
    notes = {
        "Books/Both.md": note("isbn: 1", "shelf: top"),
        "Books/Bad.md": note("isbn: x"),
        "Comics/C.md": "",
    }
    vault = Vault(make_vault(notes | {"edge-ontology.yaml": ontology}), base=BASE)
    assert faults(exported(vault)) == findings(vault) == {("Bad", "Violation")}
    assert '`kind` of "isbn" in book (1 note)' in caplog.text


def test_a_key_under_a_context_is_judged_in_its_terms(make_vault):
    files = {
        "edge-ontology.yaml": "fields: {size: {kind: integer, max: 5, required: true}}",
        "kg2rdf.toml": '[[contexts]]\nfile = "c.jsonld"\nmatch = {folder = "In"}\n',
        "c.jsonld": json.dumps({"@context": {"size": "https://schema.org/size"}}),
        **{f"{folder}/{folder} {n}.md": note(f"size: {n}") for folder in ("In", "Out") for n in (1, 9, "")},
    }
    vault = Vault(make_vault(files), base=BASE)
    assert len(findings(vault)) == 4
    assert {(name.strip(), level) for name, level in findings(vault)} == {
        (name.strip(), level) for name, level in faults(exported(vault))
    }


PRIVATE = CHOICE | {
    "edge-ontology.yaml": """
extends: shipped
fields:
  mood: {kind: integer}
node_types:
  diary: {match: {folder: Diary}, fields: {dream: {kind: text, required: true}}}
  post:
    match: {folder: Public}
    description: Drawn from [[Zebra]].
    fields:
      source: {kind: link, required: true, to: [post, diary], values: [Zebra, Second],
               description: "See [[Second|this]]."}
      state: {values: [open, "[[Zebra]]", Zebra], description: As Zebra has it.}
      code: {kind: text, pattern: "^(Zebra|ok)$"}
""",
    "Diary/Zebra.md": note("mood: 1", "dream: x"),
    "Public/First.md": note('source: "[[Second]]"', "state: open", "code: ok"),
    "Public/Second.md": note('source: "[[Zebra]]"'),
}


def test_nothing_withheld_is_named_and_a_dropped_link_is_not_demanded(make_vault, caplog):
    vault = Vault(make_vault(PRIVATE), base=BASE)
    text = exported(vault, vocabulary=True, infer=True)
    assert faults(text) == findings(vault) == set()
    assert not [word for word in ("zebra", "diary", "dream", "mood", "part_of") if word in text.lower()]
    assert '"See this."' in text
    assert '`required` of "source" in post' in caplog.text
    assert '`pattern` of "code" in post' in caplog.text


USERS = """
@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix kg: <urn:kg2rdf:core#> . @prefix ex: <https://ex.org/> .
@prefix type: <urn:kg2rdf:type#> . @prefix field: <urn:kg2rdf:field#> . @prefix rel: <urn:kg2rdf:edge#> .
ex:Post sh:targetClass type:Post ; kg:code "X1" ;
  sh:property [ sh:path field:code ; sh:minCount 1 ; sh:message "Unlike Zebra" ] ,
    [ sh:path kg:tag ; sh:maxCount 3 ] ,
    [ sh:path rel:source ; sh:minCount 1 ] ,
    [ sh:path rel:source ; sh:in ( <BASEpath/Diary/Zebra.md> <BASEpath/Public/Second.md> ) ] .
ex:Open sh:targetClass type:Post ; sh:severity sh:Warning ;
  sh:sparql [ sh:select "PREFIX f: <urn:kg2rdf:field#> SELECT $this { $this f:state 'open' }" ] .
ex:Diary sh:targetClass type:Diary ; sh:property [ sh:path field:dream ; sh:minCount 1 ] .
ex:Every sh:targetClass kg:Note ; sh:nodeKind sh:IRI .
ex:Not sh:targetClass type:Post ; sh:not [ sh:property [ sh:path kg:tag ; sh:minCount 1 ] ] .
""".replace("BASE", BASE)


def test_the_users_shapes_are_translated_or_left_out_with_a_notice(make_vault, caplog):
    settings = {"kg2rdf.toml": 'shapes = "mine.ttl"\n' + CHOICE["kg2rdf.toml"], "mine.ttl": USERS}
    vault = Vault(make_vault(PRIVATE | settings), base=BASE)
    text = exported(vault)
    assert faults(text) == findings(vault, ("KG9", "X1")) == {("First", "Warning"), ("Second", "Violation")}
    assert not [word for word in ("zebra", "diary", "dream", "every", "ex.org/not") if word in text.lower()]
    assert "mine.ttl: Left out 3 constraints. Nothing public stands for kg:Note, kg:tag." in caplog.text
    assert "mine.ttl: Left out 1 shape that the vault keeps" in caplog.text


def random_vault(rng, is_choice):
    """Few keys and fewer outside terms, so that types and fields share them."""

    def mapping(terms):
        return {rng.choice(["equivalent", "broader"]): rng.choice(terms)} if rng.random() < 0.5 else {}

    def rule():
        kind = rng.choice(["text", "integer", "link", "link", "", "mapping"])
        extras = {
            "text": {"values": ["a", "N1"], "pattern": "^a"},
            "integer": {"min": 2, "unique": True},
            "link": {"to": rng.choice(["t1", "t2"]), "exists": True, "values": ["N1", "N2", "Gone"]},
            "": {"values": ["a", 1, "N1", "https://a.org/"], "unique": True},
            "mapping": {"fields": {"k1": {"kind": "integer", "required": True}}, "closed": True},
        }[kind] | {"required": True, "many": True, "severity": "WARN"}
        chosen = {key: value for key, value in extras.items() if rng.random() < 0.3}
        return ({"kind": kind} if kind else {}) | chosen | mapping(["schema:about", "schema:name"])

    def value():
        plain = ["a", "b", 1, 2, "https://a.org/", {"k1": 1}, {"k2": 1}, "see [[N2]]", "[[Gone]]"]
        return rng.choice(plain if rng.random() < 0.5 else [f"[[N{n}]]" for n in range(5)])

    keys = ["k1", "k2", "part_of"]
    kinds = {
        name: {"match": {"tag": name}, "fields": {key: rule() for key in rng.sample(keys, 2)}}
        | {"closed": rng.random() < 0.2}
        | mapping(["schema:Thing"])
        for name in ("t1", "t2")
    }
    files = {"edge-ontology.yaml": json.dumps({"extends": "shipped", "node_types": kinds})}
    for number in range(6):
        fields = {key: [value() for _ in range(rng.choice([1, 1, 2]))] for key in keys if rng.random() < 0.5}
        fields["tags"] = rng.sample(["t1", "t2"], rng.choice([0, 1, 1, 1, 2]))
        folder = "Public" if number < 4 or not is_choice else "Private"
        files[f"{folder}/N{number}.md"] = note(*(f"{key}: {json.dumps(v)}" for key, v in fields.items()))
    return files | (CHOICE if is_choice else {})


@pytest.mark.parametrize("seed", range(int(os.environ.get("KG2RDF_TEST_SEEDS", "24"))))
def test_no_note_is_wronged_and_no_fault_is_lost_in_silence(make_vault, caplog, seed):
    rng, is_choice = random.Random(seed), seed % 3 == 0
    vault = Vault(make_vault(random_vault(rng, is_choice)), base=BASE, cache=False)
    has_vocabulary = rng.random() < 0.5
    text = exported(vault, infer=rng.random() < 0.5, vocabulary=has_vocabulary)
    found, every = faults(text, "owlrl" if has_vocabulary else "none"), vault.validate()
    # Of two findings on one line `validate` keeps the graver, and it reports a cycle at only one of its notes.
    assert {fault for fault in found if fault[1] == "Violation"} <= findings(vault)
    if "KG512" not in {one.code for one in every}:
        assert {name for name, _ in found} <= {name for name, _ in findings(vault)}
    if is_choice:
        assert "N4" not in text
        return
    unseen = {
        f"Public/{name}.md" for name, level in findings(vault, ("KG60",)) - found if level == "Violation"
    }
    for one in every:
        if one.path in unseen and "KG600" <= one.code <= "KG607" and one.severity == "ERROR":
            key = one.message.split('"')[1].partition(".")[0]
            assert f'of "{key}' in caplog.text or (one.code == "KG607" and "`closed`" in caplog.text), one


def test_the_shapes_list_no_value_or_key_that_tells_of_a_withheld_note(make_vault):
    rules = "fields: {status: {values: [read, hidden]}, by: {kind: mapping, fields: {'[[Zelda]]': integer}}}"
    files = {"Public/A.md": note("status: read", "by: {'[[Zelda]]': 3}"), "Public/B.md": note("status: odd")}
    files |= {"Zelda.md": note("status: hidden"), "edge-ontology.yaml": rules}
    text = exported(Vault(make_vault(files | CHOICE), base=BASE), vocabulary=True)
    assert "hidden" not in text and "Zelda" not in text and faults(text) == {("B", "Violation")}
