"""Frontmatter as JSON-LD, and the ontology's own prefixes and mappings."""

import json
import random

import pytest
import rdflib

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.core.ontology.reader import read_ontology
from tests.publishing.vaults import assert_same, graph_of, note, public, with_context
from tests.support import copy_vault, kg2rdf, shared, write_files

ME = '"@id": e:me'
TERMS = {
    "title": None,
    "id": "@id",
    "a": "@type",
    "p": "e:p",
    "link": {"@id": "e:link", "@type": "@id"},
    "day": {"@id": "e:day", "@type": "xsd:date"},
    "exact": {"@id": "e:exact", "@type": "xsd:decimal"},
    "de": {"@id": "e:name", "@language": "de"},
    "names": {"@id": "e:name", "@container": "@language"},
    "steps": {"@id": "e:steps", "@container": "@list"},
    "by": {"@reverse": "e:made"},
    "part_of": "e:in",
    "json": {"@id": "e:json", "@type": "@json"},
    "indexed": {"@id": "e:p", "@container": "@index"},
    "typed": {"@id": "e:p", "@container": "@type"},
    "bare": {"@id": "e:p", "@language": None},
    "aliases": {"@id": "e:name", "@container": "@language"},
    "Film": {"@id": "e:Film", "@context": [{"minutes": "e:minutes"}, {"p": None}]},
    "Book": {"@id": "e:Book", "@context": {"pages": "e:pages"}},
}


def vault(make_vault, *lines, body="", **others):
    files = {"N.md": note(*lines, body=body), "Ada.md": note("id: e:ada")}
    return make_vault(with_context(TERMS) | files | {f"{name}.md": text for name, text in others.items()})


def findings(root, **options):
    return [
        (f.path, f.line, f.code, f.message)
        for f in Vault(root, cache=False, **options).validate(select=["KG6"])
    ]


@pytest.mark.parametrize(
    ("written", "turtle"),
    [
        ("p: [7, '7', true, 2031-03-04, 007]", 'e:p 7, "7", true, "2031-03-04"^^xsd:date, "007"'),
        ("p: 1.5", "e:p 1.5E0"),
        ("exact: 1.10", "e:exact 1.10"),
        ("day: 4 March 2031", 'e:day "2031-03-04"^^xsd:date'),
        ("de: 1984", 'e:name "1984"@de'),
        ("names: {en-GB: [a, b], '@none': c}", 'e:name "a"@en-gb, "b"@en-gb, "c"'),
        ("link: http://e.org/a?q[]=1", "e:link <http://e.org/a?q%5B%5D=1>"),
        ("p: '[[Ada]]'", "e:p e:ada"),
        ("p: '[[Ada|her]] and [[N]]'", "e:p e:ada, e:me"),
        ("p: {'@value': '[[Ada]]'}", 'e:p "[[Ada]]"'),
        ("steps: [b, '[[Ada]]', [a]]", 'e:steps ("b" e:ada ("a"))'),
        ("steps: {'@list': [1]}", "e:steps (1)"),
        ("p: {'@list': [1], '@index': i}", "e:p (1)"),
        ("p: {'@value': x, '@language': ar, '@direction': rtl}", 'e:p "x"@ar'),
        ("p: {'@value': 1.50}", "e:p 1.5E0"),
        ("'@context': {'@language': de}\np: [a, {'@value': 1, '@language': en}]", 'e:p "a"@de, "1"@en'),
        ("bare: 5", "e:p 5"),
        ("aliases: {en: x}", 'e:name "x"@en'),
        ("json: [null, '', 1.50]", "e:json '[null,\"\",1.5]'^^rdf:JSON"),
        ("indexed: [{p: 1}]", "e:p [e:p 1]"),
        ("typed: {Book: {pages: 3}}", "e:p [a e:Book; e:pages 3]"),
        ("a: Film\nminutes: 90\np: 1\ne:q: {p: 2}", "a e:Film; e:minutes 90; e:q [e:p 2]"),
        ("'@context': {'@base': 'http://e.org/', '@vocab': ''}\nq: 2", "e:q 2"),
        ("steps: []", "e:steps ()"),
        ("p: {'@list': [1, 1]}", "e:p (1 1)"),
        ("p: {a: e:T, p: {p: x}, other: y}", 'e:p [a e:T; e:p [e:p "x"]]'),
        ("e:birthPlace: {id: e:london, de: London}", 'e:birthPlace e:london . e:london e:name "London"@de'),
        ("by: '[[Ada]]'\np: 1", "e:p 1 . e:ada e:made e:me"),
        ("a: [Book, '[[Ada]]']\npages: 3", "a e:Book, e:ada; e:pages 3"),
        ("'@context': {p: null, q: e:q}\np: 1\nq: 2", "e:q 2"),
        ("relationships: [{type: part_of, target: '[[Ada]]'}]", "e:in e:ada"),
        ("relationships: [{type: part_of, target: '[[Ada]]', predicate: [p, e:q]}]", "e:p e:ada; e:q e:ada"),
    ],
)
def test_what_a_value_gives(make_vault, written, turtle):
    root = vault(make_vault, ME, written)
    assert_same(graph_of(public(root, base=None)), f"e:me {turtle} .")
    assert findings(root) == []


def test_the_triples_are_asserted_with_their_lines_beside_the_fields(make_vault, engine):
    root = vault(make_vault, ME, "p:", "  - 1", "  - x", body="de:: Haus\n")
    query = "ASK { e:me e:p 1 ; field:p 1 ; kg:path 'N.md' ; e:name 'Haus'@de }"
    assert Vault(root, engine=engine).query(query, infer=False)
    shape = "[] sh:targetSubjectsOf e:p ; sh:path e:p ; sh:datatype xsd:integer ."
    prefixes = f"@prefix sh: <{rdflib.SH}> . @prefix e: <http://e.org/> . @prefix xsd: <{rdflib.XSD}> ."
    write_files(root, {"s.ttl": prefixes + shape})
    assert [(f.path, f.line) for f in Vault(root, engine=engine).validate(shapes=root / "s.ttl")] == [
        ("N.md", 5)
    ]


@pytest.mark.parametrize(
    ("written", "line", "words"),
    [
        ("link: Q84", 3, "no @base"),
        ("link:\n  - e:a\n  - two words", 5, '"two words" is not an IRI'),
        ("day: 2031-02-30", 3, "not an xsd:date"),
        ("p:\n  p: 1\n  exact: many", 5, "not an xsd:decimal"),
        ("p: {'@value': 'True', '@type': xsd:boolean}", 3, "not an xsd:boolean"),
        ("names: {en_GB: a}", 3, "not a language tag"),
        ("schema:name: a", 3, "prefix schema, which the context does not define"),
        ("'@graph': {id: e:b, p: 1}", 3, "named graph"),
        ("id: e:other", 3, "both give an @id"),
        ("p: {'@value': a, '@id': e:b}\nde: kept", 3, ""),
        ("'@context': https://schema.org", 3, "nothing is fetched"),
        ("relationships: [{type: cites, target: '[[Ada]]', predicate: nope}]", 3, 'does not define "nope"'),
    ],
)
def test_a_value_that_cannot_be_read_is_named(make_vault, engine, written, line, words):
    root = vault(make_vault, ME, written)
    ((path, at, code, message),) = findings(root, engine=engine)
    assert (path, at, code) == ("N.md", line, "KG611") and words in message
    assert ('"kept"@de' in public(root)) == ("kept" in written)


def test_a_graph_with_no_id_is_the_default_graph(make_vault):
    root = vault(make_vault, "'@graph': [{id: e:b, p: 1}]")
    assert_same(graph_of(public(root)), "e:b e:p 1 .")


def test_an_id_is_read_under_the_context_of_its_type(make_vault):
    terms = {"title": None, "T": {"@id": "e:T", "@context": {"@base": "http://e.org/", "key": "@id"}}}
    files = {"A.md": note("'@type': T", "key: a"), "B.md": note("'@type': T", "'@id': b")}
    assert_same(graph_of(public(make_vault(with_context(terms) | files))), "e:a a e:T . e:b a e:T .")


def test_validate_does_not_say_that_no_property_was_checked(make_vault):
    assert "no property was checked" not in kg2rdf("validate", cwd=vault(make_vault, ME)).stderr


def test_edits_say_what_they_do_to_contexts_and_to_publishing(make_vault):
    config = '[[contexts]]\nfile = "d.json"\nmatch = {folder = "B"}\n[publish]\nmatch = {folder = "B"}'
    files = {"d.json": '{"p": "http://e.org/q"}', "A.md": note("p: 1"), "B/B.md": note("p: 2")}
    root = make_vault(files | {"kg2rdf.toml": config})

    def said(*command):
        done = kg2rdf(*command, "--dry-run", cwd=root)
        return done.stdout + done.stderr

    out, into = said("rename", "B/B.md", "C/B.md"), said("rename", "A.md", "B/A.md")
    assert "no longer be read under d.json" in out and "no longer be published" in out
    assert "now be read under d.json" in into and "now be published" in into
    assert " will " not in said("rename", "B/B.md", "B/C.md")
    assert '1 note will lose what d.json says of the key "p"' in said("fix", "--rename-field", "p", "q")


def test_learning_leaves_meanings_to_the_context(make_vault):
    text = note("type: book", "'@context': {q: e:q}", "description: Some words about it.")
    root = make_vault(with_context({"description": "e:about"}) | {f"{n}.md": text for n in range(12)})
    draft = kg2rdf("ontology", "learn", cwd=root).stdout
    assert "description:" in draft and "@context" not in draft and "schema:description" not in draft


def test_two_notes_with_one_id(make_vault):
    root = vault(make_vault, "p: 1", "id: http://e.org/ada")
    assert [found[:3] for found in findings(root)] == [("Ada.md", 2, "KG610"), ("N.md", 3, "KG610")]
    with pytest.raises(Kg2rdfError, match=r"N.md:3: Ada.md:2 has the IRI <http://e.org/ada> too"):
        Vault(root).export(output=root / "out.ttl", public=True)
    assert not (root / "out.ttl").exists()


@pytest.mark.parametrize(
    ("text", "where"),
    [
        ('{"@context":\n "https://schema.org/"}', "c.jsonld:2: .* nothing is fetched"),
        ('{"@context": {\n"@import": "other.jsonld"}}', "c.jsonld:2: .* nothing is fetched"),
        ('{"@context": {\n"a": "http://a/",\n}}', "c.jsonld:[23]: .* not valid JSON"),
        (
            '{"@context": {"a": "http://a/",\n"b": {"@id": "a:b", "@container": "@x"}}}',
            'c.jsonld:2: .* of "b"',
        ),
        ('{"@context": {\n\n"b": "name"}}', 'c.jsonld:3: .* of "b" .* no IRI'),
        ("7", "c.jsonld:1: .* not valid JSON-LD"),
    ],
)
def test_a_faulty_context_is_refused(make_vault, text, where):
    with pytest.raises(Kg2rdfError, match=where):
        Vault(make_vault(with_context({}) | {"c.jsonld": text, "N.md": ""})).validate()


def test_a_context_is_never_an_address(make_vault):
    with pytest.raises(Kg2rdfError, match=r"kg2rdf.toml:1: .*local file"):
        Vault(make_vault({"kg2rdf.toml": 'context = "https://schema.org/"', "N.md": ""})).validate()


def test_a_note_is_read_under_the_last_context_that_matches(make_vault):
    files = with_context({"p": "e:p"}, '[[contexts]]\nfile = "d.json"\nmatch = {folder = "B"}')
    files |= {"d.json": '{"p": "http://e.org/q"}', "A.md": note("p: 1"), "B/B.md": note("p: 2")}
    rows = Vault(make_vault(files)).query("SELECT ?p ?q { [] e:p ?p . [] e:q ?q }")
    assert list(rows) == [{"p": 1, "q": 2}]


def test_prefixes_and_mapped_fields_need_no_reasoning(make_vault, engine):
    ontology = """prefixes: {bibo: "http://purl.org/ontology/bibo/"}
node_types:
  book: {match: {has: isbn}, broader: bibo:Book, fields: {isbn: {kind: text, equivalent: bibo:isbn}}}
  film: {match: {folder: F}, fields: {isbn: text}}
"""
    root = make_vault({"edge-ontology.yaml": ontology, "A.md": note("isbn: 12")})
    rows = Vault(root, engine=engine).query(
        "SELECT ?i { [] a bibo:Book ; bibo:isbn ?i ; field:isbn ?i }", infer=False
    )
    assert list(rows) == [{"i": "12"}]


@pytest.mark.parametrize(
    "line",
    [
        "prefixes: {kg: 'http://a/'}",
        "prefixes: {1a: 'http://a/'}",
        "prefixes: {a: b}",
        "namespace: http://a/b",
    ],
)
def test_a_faulty_prefix_or_namespace_is_a_problem(tmp_path, line):
    ontology = read_ontology(tmp_path / "o.yaml", f"version: 1\n{line}\n")
    assert [problem.line for problem in ontology.problems] == [2] and "part_of" in ontology.edges


def some_object(rng, depth=0):
    """JSON that means the same as YAML."""
    texts = lambda: rng.choice(["a b", "7", 'q"\\', "é\n😀", "x: y"])  # noqa: E731
    nested = lambda: some_object(rng, depth + 1) if depth < 2 else texts()  # noqa: E731
    makers = {
        "id": lambda: rng.choice(["e:a", "e:b", "_:x"]),
        "a": lambda: rng.choice(["e:T", ["Book", "e:T"]]),
        "pages": lambda: 5,
        "p": lambda: [
            rng.choice([texts, nested, lambda: rng.randrange(3), lambda: True])() for _ in range(2)
        ],
        "link": lambda: rng.choice(["e:a", "_:x", "http://f.org/#z"]),
        "de": texts,
        "names": lambda: {"en": texts(), "fr": [texts(), texts()]},
        "steps": lambda: [rng.choice([texts, nested])() for _ in range(rng.randrange(3))],
        "by": lambda: {"id": "e:maker"},
        "e:q": lambda: {"@value": texts(), "@type": "e:D"},
    }
    return {key: makers[key]() for key in rng.sample(list(makers), rng.randrange(1, 5))}


@pytest.mark.parametrize("seed", range(40))
def test_a_note_gives_what_another_processor_makes_of_its_json(make_vault, seed):
    data, files = some_object(random.Random(seed)) | {"id": "e:me"}, with_context(TERMS | {"@version": 1.1})
    lines = [f'"{key}": {json.dumps(value, ensure_ascii=False)}' for key, value in data.items()]
    expected = graph_of(json.dumps(json.loads(files["c.jsonld"]) | data), "json-ld")
    assert_same(graph_of(public(make_vault(files | {"N.md": note(*lines)}), base=None)), expected)


def test_the_obo_registry_gives_what_the_foundry_publishes(tmp_path):
    root = copy_vault(shared("data", "obo"), tmp_path / "obo")
    write_files(root, {"kg2rdf.toml": 'context = "context.jsonld"'})
    published = set(rdflib.Graph().parse(root / "published.nt"))
    assert len(published) == 3005 and published <= set(graph_of(public(root, base=None)))


@pytest.mark.parametrize("written", ["shcema:name: a", "link: wd:Q1", "a: skso:Concept", "id: wd:Q1"])
def test_an_iri_whose_prefix_may_be_missing_is_named(make_vault, written):
    ((_, line, code, message),) = findings(vault(make_vault, written, "e:q: {id: 'mailto:a@e.org'}"))
    assert (line, code) == (2, "KG611") and "does not make" in message


def test_two_notes_imported_from_one_iri(make_vault):
    root = vault(make_vault, "iri: http://e.org/x", Copy=note("p: 1", "iri: http://e.org/x"))
    assert [found[:3] for found in findings(root)] == [("Copy.md", 3, "KG610"), ("N.md", 2, "KG610")]


def test_shapes_see_an_imported_number_as_it_is_written(make_vault):
    root = vault(make_vault, "iri: http://e.org/x", "exact: 1.10")
    shape = f"[] <{rdflib.SH}targetNode> <http://e.org/x>; <{rdflib.SH}path> <http://e.org/exact>; <{rdflib.SH}pattern>"
    write_files(root, {"fits.ttl": f'{shape} "0$" .', "fails.ttl": f'{shape} "1$" .'})
    assert [len(Vault(root).validate(shapes=name)) for name in ("fits.ttl", "fails.ttl")] == [0, 1]


def test_an_unknown_prefix_in_a_query_is_called_that(make_vault, engine):
    with pytest.raises(Kg2rdfError, match=r"prefix .*is not (known|declared)"):
        Vault(vault(make_vault, ME), engine=engine).query("ASK { ?a wdt:P1 ?b }")
