"""Types by match and field rules: KG600 to KG609, on both engines."""

import pyshacl
import pytest
import rdflib

from kg2rdf import Vault
from kg2rdf.core.validation.reports import as_turtle
from tests.support import kg2rdf, typed_note, write_files
from tests.validation.schemas import FAULTS, FAULTY, GOOD, book, note, rfc


def codes(root, **options):
    return [(f.path, f.code) for f in Vault(root, cache=False, **options).validate()]


def rows(root, query, **options):
    return [tuple(row.values()) for row in Vault(root, cache=False, **options).query(query)]


@pytest.fixture(scope="module", params=["fast", "reference"])
def findings(request, tmp_path_factory):
    return Vault(write_files(tmp_path_factory.mktemp("faulty"), FAULTY), engine=request.param).validate()


def test_notes_that_keep_the_rules_have_no_finding(findings):
    assert [finding for finding in findings if finding.path in GOOD] == []


@pytest.mark.parametrize("number", range(len(FAULTS)), ids=[fault[3][:40] for fault in FAULTS])
def test_one_fault_is_one_finding_at_its_line(findings, number):
    found = [(f.code, f.line, f.message) for f in findings if f.path == f"Fault {number}.md"]
    assert found == [FAULTS[number][1:]]


@pytest.mark.parametrize("infer", [False, True])
def test_an_outside_engine_reaches_the_same_results_from_an_export(make_vault, infer):
    vault = Vault(make_vault(FAULTY | {"Twin.md": book("isbn: 0441013597")}), cache=False)
    exported = rdflib.Graph().parse(data=vault.export("turtle", infer=infer, vocabulary=infer, shapes=True))

    def results(report):
        found = report.objects(None, rdflib.SH.result)
        return {(report.value(r, rdflib.SH.sourceShape), report.value(r, rdflib.SH.focusNode)) for r in found}

    ours = results(rdflib.Graph().parse(data=as_turtle(vault.validate())))
    assert len(ours) == len(FAULTS) + 2
    assert results(pyshacl.validate(exported)[1]) == ours


def test_severity_follows_the_rule(findings):
    warned = {f.message.split('"')[1] for f in findings if f.severity == "WARN" and f.code < "KG608"}
    assert warned == {"pages"}
    assert {f.severity for f in findings if f.code >= "KG608"} == {"WARN"}
    assert [f.message.split('"')[1] for f in findings if f.fixable] == ["Status"]


def test_every_note_that_shares_a_unique_value_is_reported(make_vault, engine):
    root = make_vault(GOOD | {"Twin.md": book("type: novel", "isbn: '0441013597'")})
    found = Vault(root, engine=engine).validate()
    message = '"isbn" is not unique: "0441013597". Among: Full.md, Twin.md.'
    assert [(f.path, f.code, f.line, f.message) for f in found] == [
        ("Full.md", "KG606", 5, message),
        ("Twin.md", "KG606", 5, message),
    ]


def test_a_value_that_several_notes_have_is_a_doubtful_target(make_vault):
    found = codes(make_vault(GOOD | {"Again.md": rfc(1)}))
    assert found == [("Again.md", "KG606"), ("RFC 1.md", "KG606"), ("RFC 2.md", "KG331")]


def test_the_kind_decides_how_a_value_is_read(make_vault, engine):
    query = """SELECT ?p (STR(?v) AS ?text) (IF(isIRI(?v), "IRI", STRAFTER(STR(DATATYPE(?v)), "#")) AS ?kind) {
        [] kg:path "Full.md" ; ?p ?v FILTER STRSTARTS(STR(?p), STR(field:)) }"""
    found = {
        p.partition("#")[2]: (text, kind) for p, text, kind in rows(make_vault(GOOD), query, engine=engine)
    }
    assert found == {
        "categories": ("urn:kg2rdf:note:missing/books", "IRI"),
        "author": ("urn:kg2rdf:note:path/People/Ann.md", "IRI"),
        "sequel": ("urn:kg2rdf:note:path/Inline.md", "IRI"),
        "shelf": ("urn:kg2rdf:note:missing/hall%2Fshelf%201", "IRI"),
        "home": ("https://example.org/a%7Cb", "IRI"),
        "status": ("read", "string"),
        "isbn": ("0441013597", "string"),
        "summary": ("Wüste", "langString"),
        "pages": ("412", "integer"),
        "stars": ("2", "decimal"),
        "rating": ("4.5", "decimal"),
        "owned": ("true", "boolean"),
        "finished": ("2021-03-04", "date"),
        "lent": ("2030-12-31T23:00:00", "dateTime"),
        "length": ("PT1H30M", "duration"),
    }


def test_a_value_that_breaks_a_rule_reaches_the_graph_as_written(make_vault):
    root = make_vault(GOOD | {"Bad.md": book("rating: high", "status: raeding", "finished: 01.06.1995")})
    query = 'SELECT ?r ?s ?f { [] kg:path "Bad.md" ; field:rating ?r ; field:status ?s ; field:finished ?f }'
    assert rows(root, query) == [("high", "raeding", "01.06.1995")]


def test_types_and_fields_are_reasoned_over(make_vault, engine):
    root = make_vault(GOOD | {"Novel.md": note("type: novel", 'author: "[[Ann]]"', "isbn: 12")})
    query = """SELECT ?p ?i { [] a schema:Book, type:Book ; kg:path ?p ; schema:isbn ?i ;
        schema:author [ a schema:Person ] }"""
    assert sorted(rows(root, query, engine=engine)) == [("Full.md", "0441013597"), ("Novel.md", "12")]


def test_to_infers_no_type(make_vault):
    root = make_vault(GOOD | {"Bad.md": note("categories: Books", 'author: "[[Paris]]"')})
    assert sorted(rows(root, "SELECT ?n { [] a type:Person ; rdfs:label ?n }")) == [("Ann",), ("Bo",)]


def test_an_ordered_field_keeps_its_order_and_its_repeats(make_vault):
    root = make_vault(GOOD | {"Two.md": note("categories: Books", 'author: ["[[Bo]]", "[[Ann]]", "[[Bo]]"]')})
    query = """SELECT ?name { [] kg:path "Two.md" ;
        kg:listItem [ kg:field field:author ; kg:position ?n ; kg:item/rdfs:label ?name ] } ORDER BY ?n"""
    assert rows(root, query) == [("Bo",), ("Ann",), ("Bo",)]


def test_a_link_by_value_prefers_the_type_that_it_must_lead_to(make_vault):
    ontology = """node_types:
      task: {match: {folder: Tasks}, fields: {for: {by: code, to: client}, uses: {by: file.name, split: ","}}}
      client: {match: {folder: Work/Clients}}"""
    files = {"Tasks/a.md": note("code: x", "for: X", "uses: b, [[Lovelace, Ada]]"), "Lovelace, Ada.md": ""}
    root = make_vault(files | {"Work/Clients/b.md": "code:: x", "edge-ontology.yaml": ontology})
    assert rows(root, "SELECT ?p { [] rel:for/kg:path ?p }") == [("Work/Clients/b.md",)]
    assert rows(root, "SELECT ?n { [] rel:uses/rdfs:label ?n } ORDER BY ?n") == [("Lovelace, Ada",), ("b",)]


@pytest.mark.parametrize(
    ("match", "expected"),
    [
        ("{folder: work}", "abc"),
        ("{folder: Work/Old/}", "b"),
        ("{folder: 'Work\\Old'}", "b"),
        ("{folder: Old}", ""),
        ("{folder: '**/Old'}", "b"),
        ("{folder: 'Work/*/'}", "abc"),
        ("{folder: 'Work/[1]'}", "c"),
        ("{folder: '**/?'}", ""),
        ("{folder: '*/a.md'}", "a"),
        ("{field: {n: 4}}", "d"),
        ("{field: {is: '[[Other/Big Book]]'}}", "abc"),
        ("{folder: [Work/Old, Workshop]}", "bd"),
        ("{folder: '**'}", "abcde"),
        ("{tag: '#Art'}", "ad"),
        ("{tag: art/clay}", "d"),
        ("{field: {is: Big Book}}", "abc"),
        ("{field: {IS: '[[Big Book]]'}}", "abc"),
        ("{field: {is: [x, Shelf/Big Book]}}", "ab"),
        ("{has: is}", "abc"),
        ("{has: is, tag: art}", "a"),
        ("[{folder: Work/Old}, {tag: artist}]", "be"),
    ],
)
def test_what_a_match_takes(make_vault, match, expected):
    files = {
        "Work/a.md": note("is: [x, big book]", "tags: art"),
        "Work/Old/b.md": note('is: "[[Shelf/Big Book.md|tome]]"'),
        "Work/[1]/c.md": "is:: [[big book]]",
        "Workshop/d.md": note("is:", "n: 4.0", body="#art/clay"),
        "e.md": "#artist `#art`",
    }
    root = make_vault(files | {"edge-ontology.yaml": f"node_types:\n  thing:\n    match: {match}\n"})
    assert (
        "".join(sorted(n for (n,) in rows(root, "SELECT ?n { [] a type:Thing ; rdfs:label ?n }"))) == expected
    )


def test_the_type_field_gives_a_class_only_where_the_ontology_has_a_schema(make_vault):
    files, query = {"a.md": note("type: Person")}, "SELECT ?n { ?n a type:Person }"
    assert not rows(make_vault(files, "shipped"), query)
    assert not rows(
        make_vault(files | {"edge-ontology.yaml": "node_types: [person]\nedges: {}"}, "old"), query
    )
    assert rows(make_vault(files | {"edge-ontology.yaml": "extends: shipped"}, "new"), query)


def test_vocabularies_domain_and_range_apply_to_a_matched_note(make_vault, engine):
    ontology = """extends: shipped
node_types: {person: {match: {tag: person}}, place: {match: {tag: place}}}
edges: {lives_in: {domain: person, range: place}}"""
    files = {
        "both.md": "#person #place\nlives_in:: [[both]], [[untyped]]",
        "person.md": "#person\nlives_in:: [[person]]",
        "place.md": "#place\nlives_in:: [[both]]",
        "untyped.md": "lives_in:: [[place]]",
        "wrong.md": note("type: mechanism", "polarity: raises"),
        "without.md": note("type: mechanism"),
    }
    assert codes(make_vault(files | {"edge-ontology.yaml": ontology}), engine=engine) == [
        ("person.md", "KG511"),
        ("place.md", "KG510"),
        ("without.md", "KG120"),
        ("wrong.md", "KG122"),
    ]


def test_a_matched_note_is_not_asked_for_the_kg_format(make_vault, engine):
    files = {
        "Typed.md": typed_note("person:typed"),
        "Related.md": book('related: "[[Ann]]"'),
        "Edges.md": book('relationships: [{type: cites, target: "[[Full]]"}]'),
        "Plain.md": note('related: "[[Ann]]"'),
    }
    assert codes(make_vault(GOOD | files), engine=engine) == [("Plain.md", "KG100"), ("Plain.md", "KG200")]


def test_a_rule_that_two_types_share_is_reported_once(make_vault):
    ontology = "node_types: {a: {fields: {x: {required: true}}}, b: {fields: {x: {required: true}}}}"
    assert codes(make_vault({"edge-ontology.yaml": ontology, "n.md": note("type: [a, b]")})) == [
        ("n.md", "KG600")
    ]


@pytest.mark.parametrize(
    ("ontology", "lines"),
    [
        ("{a: {fields: {x: datetime}}, b: {fields: {x: date}}}", ["type: [a, b]", "x: 2031-03-04"]),
        ("{a: {fields: {x: number}}, b: {fields: {x: integer}}}", ["type: [a, b]", "x: 4.0"]),
        ("{a: {fields: {x: number}}}", ["type: a", "x: [3, 3.0]"]),
        ("{a: {fields: {x: {by: n, values: [7], pattern: '^[0-9]+$'}}}}", ["type: a", "x: 7", "n: 7"]),
        ("{a: {fields: {x: {pattern: '^[A-Z]'}}}}", ["type: a", "x: '[[People/Ada]]'"]),
        ("{a: {match: {field: {is: a}}, closed: true}}", ["Is: A", "Type: a"]),
        ("{a: {fields: {valid_from: {format: '%d.%m.%Y'}}}}", ["type: a", "valid_from: 01.06.1950"]),
        ("{a: {fields: {x: {kind: text, values: [done]}}}}", ["type: a", "---", 'x:: "done"']),
        ("{a: {fields: {x: {min: 100 years}}}}", ["type: a", "x: 2500 years"]),
        ("{mechanism: {}}\nextends: shipped", ["type: mechanism", "polarity: [increases]"]),
    ],
)
def test_near_misses_of_a_fault(make_vault, engine, ontology, lines):
    root = make_vault({"edge-ontology.yaml": f"node_types: {ontology}", "n.md": note(*lines)})
    assert codes(root, engine=engine) == []


def test_a_whole_number_is_one_value_however_it_is_written(make_vault):
    files = {
        "edge-ontology.yaml": "fields: {n: {kind: number, unique: true}}",
        "a.md": "n:: 4",
        "b.md": "n:: 4.0",
    }
    assert codes(make_vault(files)) == [("a.md", "KG606"), ("b.md", "KG606")]


def test_a_matched_parent_gives_way_to_its_subtype(make_vault):
    root = make_vault(GOOD | {"Both.md": book("type: novel")})
    assert rows(root, 'SELECT ?t { [] kg:path "Both.md" ; kg:matchedType ?t }') == [("novel",)]


def test_unreadable_frontmatter_is_one_finding(make_vault):
    files = {
        "Library/Broken.md": note("a: b: c", body="#book"),
        "To it.md": note("type: book", 'author: "[[Broken]]"'),
    }
    assert codes(make_vault(GOOD | files)) == [("Library/Broken.md", "KG002")]


@pytest.mark.parametrize(
    ("keys", "meant"),
    [
        ("Due-Date", "due_date"),
        ("autor", "author"),
        ("authors", "author"),
        ("dtae", "date"),
        ("descritpon", "description"),
        ("data", None),
        ("isbn10", None),
        ("authors author", None),
        ("Author author", "author"),
    ],
)
def test_which_keys_are_near_misses(make_vault, keys, meant):
    ontology = "fields: [due_date, author, date, isbn13, description]"
    root = make_vault({"edge-ontology.yaml": ontology, "n.md": note(*(f"{key}: x" for key in keys.split()))})
    found = Vault(root, cache=False).validate()
    assert [f.message.rpartition("Expected ")[2] for f in found] == [f'"{meant}".'] * bool(meant)


def test_users_text_in_a_rule_stays_text(make_vault, engine):
    odd = "'a\" ] . \\ $x {y}'"
    ontology = f"node_types:\n  {odd}:\n    match: {{has: k}}\n    closed: true\n    fields:\n"
    ontology += f"      {odd}: {{values: [{odd}], required: true, unique: true}}\n"
    files = {"good.md": note("k: 1", f"{odd}: {odd}"), "bad.md": note("k: 1", f"{odd}: other")}
    assert codes(make_vault(files | {"edge-ontology.yaml": ontology}), engine=engine) == [("bad.md", "KG602")]


def test_validate_says_what_it_checked_and_what_matched_nothing(make_vault):
    shapes = "[] <http://www.w3.org/ns/shacl#targetClass> <urn:kg2rdf:type#Boko> ."
    files = {name: text for name, text in GOOD.items() if "RFC" not in name}
    root = make_vault(files | {"own.ttl": shapes})
    done = kg2rdf("validate", "--shapes", "own.ttl", cwd=root)
    assert done.stdout == "No findings.\n"
    hint, *summary = done.stderr.splitlines()
    assert "own.ttl:1: Nothing has the class type:Boko. Did you mean" in hint and "type:Book" in hint
    assert summary == [
        "Checked 7 notes against 14 field rules and 1 shape of your own: book 3, person 2, place 1, no type 1.",
        "No note has the type novel, rfc.",
        'No note has the key "rfc", so the links that go by it lead nowhere.',
        "No note matched the shape for type:Boko in own.ttl.",
    ]


def test_validate_says_that_a_vault_has_no_schema(make_vault):
    done = kg2rdf("validate", "--json", cwd=make_vault({"a.md": note("status: raeding"), "b.md": ""}))
    assert done.stdout.strip() == "[]"
    assert done.stderr.count("no schema") == 1
    assert (
        "no schema" not in kg2rdf("validate", cwd=make_vault({"a.md": typed_note("person:a")}, "kg")).stderr
    )


def test_a_rule_with_a_fault_is_named_by_validate(make_vault):
    root = make_vault({"edge-ontology.yaml": "fields:\n  x: {requried: true}", "a.md": ""})
    done = kg2rdf("validate", cwd=root)
    assert 'edge-ontology.yaml:2: Unknown key "requried"' in done.stderr
    assert (done.returncode, kg2rdf("validate", "--strict", cwd=root).returncode) == (0, 1)


def test_a_value_outside_two_lists_is_reported_against_the_shorter(make_vault):
    ontology = "fields: {x: {values: [a, b]}}\nnode_types: {board_game: {fields: {x: {values: [a]}}}}"
    found = Vault(
        make_vault({"edge-ontology.yaml": ontology, "n.md": note("type: BoardGame", "x: z")})
    ).validate()
    assert [finding.message for finding in found] == ['"x" is not one of its values: "z". Expected "a".']


def test_spaces_around_a_listed_value_do_not_count(make_vault, engine):
    ontology = "fields: {k: {kind: text, values: [A]}}\nnode_types: {t: {match: {has: k}, fields: {k: {kind: text}}}}"
    files = {"edge-ontology.yaml": ontology, "good.md": note('k: "A "'), "bad.md": note('k: "B "')}
    assert codes(make_vault(files), engine=engine) == [("bad.md", "KG602")]
