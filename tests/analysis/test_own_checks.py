"""The checks that kg2rdf.toml names."""

import dataclasses
import json
import pickle

import pytest

from kg2rdf import Kg2rdfError, Vault, analysis
from kg2rdf.analysis.checks import SHIPPED
from kg2rdf.core.store.named import named_query
from kg2rdf.setup import doctor
from tests.support import EXAMPLE, copy_vault, kg2rdf, typed_note, write_files

FAMILY = {
    "Ada.md": typed_note("person:ada", ("father_of", "Bob"), born=1900, due="2001-01-01"),
    "Bob.md": typed_note("person:bob", ("father_of", "Cy"), ("father_of", "Di"), due="2999-01-01"),
    "Cy.md": typed_note("person:cy"),
    "Di.md": typed_note("person:di"),
    "kg2rdf.toml": 'checks = ["checks/*.rq"]\n',
}
QUERY = "SELECT ?note { ?note rel:parent_of/rel:parent_of [] }\n"
GRANDPARENTS = f"# Somebody is a grandparent.\n{QUERY}"


@pytest.fixture
def found(make_vault):
    def run(text, name="mine", files=(), paths=(), **options):
        root = make_vault(FAMILY | {f"checks/{name}.rq": text} | dict(files))
        return analysis.analyze(Vault(root, **{"cache": False} | options), paths).conflicts

    return run


def said(item):
    return " ".join(word.text for word in item.wording.lines[0])


def test_the_command_reports_it_under_its_title(make_vault):
    root = make_vault(FAMILY | {"checks/grandparents.rq": GRANDPARENTS})
    done = kg2rdf("analyze", "--strict", cwd=root)
    assert (done.returncode, done.stderr) == (1, "")
    assert "Somebody is a grandparent. (grandparents): 1\n  Ada\n      Ada.md\n" in done.stdout
    report = json.loads(kg2rdf("analyze", "--json", cwd=root).stdout)
    assert list(report["conflicts"]) == list(report["checks"]) == [*SHIPPED, "grandparents"]
    assert report["checks"]["grandparents"]["title"] == "Somebody is a grandparent."
    ada = {"id": "person:ada", "title": "Ada", "path": "Ada.md"}
    assert report["conflicts"]["grandparents"] == [{"notes": [ada], "evidence": [], "note": "person:ada"}]
    assert kg2rdf("analyze", "--strict", "Cy.md", cwd=root).returncode == 0


def test_an_edited_a_new_and_a_removed_check_count(make_vault):
    vault = Vault(root := make_vault(FAMILY | {"checks/a.rq": QUERY}))
    assert len(analysis.analyze(vault).conflicts.a) == 1
    write_files(root, {"checks/a.rq": QUERY.replace("/rel:parent_of", ""), "checks/b.rq": QUERY})
    assert len(analysis.analyze(vault).conflicts) == 3
    (root / "checks/a.rq").unlink()
    assert list(analysis.analyze(vault).conflicts.to_json())[len(SHIPPED) :] == ["b"]


def test_a_result_keeps_its_checks_when_it_is_pickled_or_copied(found):
    conflicts = found(GRANDPARENTS)
    for copy in (pickle.loads(pickle.dumps(conflicts)), dataclasses.replace(conflicts, edge_cycles=())):
        assert copy == conflicts and len(copy) == 1
        assert [check.key for check, _ in copy.by_check()] == [*SHIPPED, "mine"]
        assert copy.by_check()[-1][0].title == "Somebody is a grandparent."


@pytest.mark.parametrize(
    ("header", "title"),
    [
        ("", "mine"),
        ("# First\n# Second\n", "First"),
        ("\n  ## First ##\n", "First"),
        ("# ------\n# First\n", "First"),
        ("PREFIX x: <urn:x#>\n# First\n", "First"),
        ("# @remedy Mend it.\n# First\n", "First"),
        ("# First\n\n# @check Chosen\n", "Chosen"),
    ],
)
def test_the_title(found, header, title):
    assert found(header + QUERY).by_check()[-1][0].title == title


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_people_save_it(found, encoding):
    text = f"# Grand-père\n# @claim ?note is old\n{QUERY}".replace("\n", "\r\n")
    check, [item] = found(text.encode(encoding)).by_check()[-1]
    assert (check.title, said(item)) == ("Grand-père", "Ada is old")


@pytest.mark.parametrize(
    ("name", "key"),
    [
        ("01 no-source (new)", "check_01_no_source_new"),
        ("class", "class"),
        ("e\u0301te\u0301", "été"),
        ("🙂", "check"),
        ("edge-cycles", "checks_edge_cycles"),
        ("by_check", "checks_by_check"),
        ("edges", "edges"),
        ("__init__", "init"),
    ],
)
def test_any_file_name_gives_a_key(found, name, key):
    conflicts = found(QUERY, name)
    assert {name: len(items) for name, items in conflicts.to_json().items()} == dict.fromkeys(SHIPPED, 0) | {
        key: 1
    }
    assert pickle.loads(pickle.dumps(conflicts)) == conflicts


def test_files_of_one_name_are_all_run(found):
    files = {"kg2rdf.toml": 'checks = ["checks", "more"]', "more/a-b.rq": QUERY, "more/a_b.rq": QUERY}
    assert list(found(QUERY, "a-b", files).to_json())[len(SHIPPED) :] == [
        "checks_a_b",
        "more_a_b",
        "own_more_a_b",
    ]


def test_prefixes_today_and_outside_data(found, engine):
    files = {
        "kg2rdf.toml": 'checks = "checks"\ndata = ["d.ttl"]',
        "edge-ontology.yaml": "prefixes: {ex: 'http://example.org/', f: 'urn:kg2rdf:field#'}",
        "d.ttl": "<http://example.org/rule> <http://example.org/says> 'late' .",
    }
    text = (
        "# @scope named\nSELECT ?note ?why { ?note f:due ?due . ex:rule ex:says ?why FILTER (?due < ?today) }"
    )
    [item] = found(text, files=files, engine=engine).mine
    assert (item.note, item.why, said(item)) == ("person:ada", "late", "Ada why: late")


def test_unbound_columns_and_rows_with_no_note(found):
    optional = "SELECT ?note ?born { ?note rel:parent_of [] OPTIONAL { ?note field:born ?born } }"
    assert [(item.born, said(item)) for item in found(optional).mine] == [
        (1900, "Ada born: 1900"),
        (None, "Bob"),
    ]
    values = 'SELECT * { VALUES (?a ?b ?c) { ("INF"^^xsd:double true type:Person) (UNDEF UNDEF UNDEF) } }'
    first, second = found(values, paths=["Cy.md"]).mine
    assert said(first) == "a: INF b: true c: type:Person" and "no values" in said(second)
    json.dumps(first.to_json(), allow_nan=False)


def test_an_edge_belongs_to_the_note_that_writes_it(found):
    conflicts = found("SELECT ?edge { ?edge a kg:Edge }", paths=["Ada.md"])
    assert [[note.path for note in item.notes] for item in conflicts.mine] == [["Ada.md"]]


def test_its_own_order_is_kept(found):
    text = "SELECT ?note { ?note a type:Person } ORDER BY DESC(?note)"
    assert [said(item) for item in found(text).mine] == ["Di", "Cy", "Bob", "Ada"]


@pytest.mark.parametrize("edge", ["child_of", "rel:child_of", "child-of"])
def test_evidence_is_the_written_edges(found, edge):
    query = "SELECT * { ?note a type:Person OPTIONAL { ?note rel:child_of ?parent } }"
    text = f"# @evidence ?note {edge} ?parent\n{query}"
    ada, bob, *_ = sorted(found(text).mine, key=lambda item: item.note)
    assert ada.evidence == ()
    assert [(one.path, one.edge, bool(one.line)) for one in bob.evidence] == [("Ada.md", "father_of", True)]


def test_a_copy_of_each_shipped_check_finds_the_same(tmp_path):
    root = copy_vault(EXAMPLE, tmp_path / "vault")
    write_files(root, {f"my/{name}.rq": named_query(name).text for name in SHIPPED})
    (config := root / "kg2rdf.toml").write_text(
        'checks = "my"\n' + (config.read_text() if config.exists() else "")
    )
    conflicts = analysis.analyze(Vault(root), cause_threshold=0.2).conflicts.to_json()
    assert conflicts["opposing_polarity"]
    for name in SHIPPED:
        assert sorted(conflicts[f"my_{name}"], key=str) == sorted(conflicts[name], key=str)


NO_ROWS = "SELECT ?note { ?note rel:part_of [] }"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("", 1, "must be a SELECT"),
        ("# T\nASK { ?a ?b ?c }", 2, "must be a SELECT"),
        ("# T\nCONSTRUCT WHERE { ?a ?b ?c }", 2, "must be a SELECT"),
        ("DELETE WHERE { ?a ?b ?c }", None, "Updates are refused"),
        ("# T\nSELECT ?a {\n?a nope:b ?c }", 3, "does not parse"),
        ("SELECT * { SERVICE <urn:example:nowhere> { ?a ?b ?c } }", None, "SERVICE"),
        (f"# T\n{NO_ROWS.replace('?note', '?notes')}", 2, r"Rename \?notes"),
        (NO_ROWS.replace("?note", "?evidence_"), 1, 'already has a key "evidence"'),
        (NO_ROWS.replace("?note", "?1"), 1, "cannot be a key"),
        (f"# T\n# @claim ?nope\n{NO_ROWS}", 2, r"@claim names \?nope"),
        (f"# T\n# @evidence ?note\n{NO_ROWS}", 2, "@evidence takes"),
        (f"# T\n# @evidence ?note prat_of ?note\n{NO_ROWS}", 2, 'Did you mean "part_of"'),
        (f"# T\n# @explain magic\n{NO_ROWS}", 2, "@explain takes"),
        (f"# T\n# @explain cycle\n{QUERY}", 2, r"needs \?note \?edge"),
    ],
)
def test_a_faulty_check_is_named_even_if_it_finds_nothing(found, text, line, words):
    with pytest.raises(Kg2rdfError, match=words) as caught:
        found(text)
    assert (caught.value.path[-7:], caught.value.line) == ("mine.rq", line)


def test_what_would_pass_in_silence_gets_a_notice(found, caplog):
    found(
        "# @evidance ?a part_of ?b\nSELECT ?a {\n# @claim ?a\n{ ?a rel:parnet_of [] } UNION { ?a field:bron [] }\n"
        "UNION { ?a a type:person } UNION { ?a field:password [] } UNION { ?a rel:part_of [] } }"
    )
    expected = ['1: @evidance is only a comment. Did you mean "evidence"', "3: @claim is only a comment here"]
    expected += ["mean field:born", "mean rel:parent_of", "or type:Person"]
    assert len(caplog.messages) == len(expected)
    assert all(words in message for words, message in zip(expected, caplog.messages, strict=True))


@pytest.mark.parametrize(
    ("where", "words"),
    [
        ('?n field:due ?d FILTER (?d < "2027-01-01")', "field:due holds a date"),
        ("?n field:due ?d FILTER (?d < NOW())", "timestamp"),
        ('?n field:born "1900"', "Write field:born 1900"),
        ("?n rdfs:lable ?d", "mean rdfs:label"),
        ("?n field:bron ?d", "mean field:born"),
    ],
)
def test_a_check_gets_the_hints_of_a_query(found, caplog, engine, where, words):
    found(f"SELECT ?n {{ {where} }}", engine=engine)
    (notice,) = caplog.messages
    assert notice.startswith("checks/mine.rq:") and words in notice


@pytest.mark.parametrize(
    "where",
    [
        "?n field:born 1066",
        "?n field:password []",
        "?n rel:contradicts []",
        "?n a type:Claim",
        "?n skos:broader []",
        '?n field:state "inactive"',
        '?n field:due ?d FILTER (?d < "1990-01-01"^^xsd:date)',
    ],
)
def test_a_sound_check_that_finds_nothing_is_quiet(found, caplog, where):
    schema = "extends: shipped\nfields:\n  state: {values: [active, inactive]}\n"
    files = {"Eve.md": "---\nstate: active\n---\n", "edge-ontology.yaml": schema}
    assert not found(f"SELECT ?n {{ {where} }}", files=files).mine
    assert caplog.messages == []


def test_doctor_and_a_faulty_check(make_vault):
    root = make_vault(FAMILY | {"checks/a.rq": QUERY})
    assert "0 rules and 1 check" in doctor(root).checks[0].message
    write_files(root, {"checks/a.rq": "SELECT ?a {"})
    assert doctor(root).checks[0].status == "failed" and "a.rq:1" in doctor(root).checks[0].message
    assert Vault(root).validate(select=["KG0"]) == []
