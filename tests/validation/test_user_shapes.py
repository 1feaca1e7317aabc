"""A user's shapes are run whole or refused, and each result can be acted on."""

import json

import pytest

from kg2rdf import Vault
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import FIELD, KG, SH
from tests.support import kg2rdf

HEAD = f"@prefix sh: <{SH}> . @prefix kg: <{KG}> . @prefix field: <{FIELD}> . @prefix ex: <urn:ex#> .\n"
NOTES = {
    "Ada.md": "---\nage: 36\nemail: nowhere\nlangs: [a, b]\n---\n",
    "Émile.md": "---\nage: 0\n\nemail: nowhere\n---\n",
}
EVERY = "ex:S sh:targetClass kg:Note ; "
LIBRARY = """
ex:twice a sh:SPARQLFunction ; sh:parameter [ sh:path ex:n ] ; sh:select "SELECT ($n * 2 AS ?result) {}" .
ex:isSmall a sh:SPARQLFunction ; sh:parameter [ sh:path ex:n ] ; sh:ask "ASK { FILTER ($n < 5) }" .
ex:Multiple a sh:ConstraintComponent ; sh:parameter [ sh:path ex:multipleOf ] ; sh:validator [
    sh:ask "ASK { BIND ($value / $multipleOf AS ?q) { FILTER ($value >= 0) } FILTER (?q = FLOOR(?q)) }" ;
    sh:message "No multiple of {$multipleOf}" ] .
ex:Needed a sh:ConstraintComponent ; sh:parameter [ sh:path ex:needed ] ;
    sh:propertyValidator [ sh:select "SELECT $this { FILTER ($needed) FILTER NOT EXISTS { $this $PATH ?v } }" ] .
ex:Scripted a sh:ConstraintComponent ; sh:parameter [ sh:path ex:scripted ] ; sh:validator [ sh:jsFunctionName "f" ] .
ex:Older a sh:SPARQLTargetType ; sh:parameter [ sh:path ex:than ] ;
    sh:select "SELECT ?this { ?this field:age ?age FILTER (?age > $than) }" .
ex:Speaks sh:property [ sh:path field:langs ; sh:minCount 1 ] .
"""


@pytest.fixture
def vault_with(make_vault):
    def make(shapes, library=LIBRARY):
        files = {"s.ttl": HEAD + shapes, "library.ttl": HEAD + library}
        return make_vault({**NOTES, **files, "kg2rdf.toml": 'shapes = ["library.ttl", "s.ttl"]'})

    return make


def found(root, **options):
    return [f"{f.path}:{f.line} {f.message}" for f in Vault(root, **options).validate()]


@pytest.mark.parametrize(
    ("shapes", "expected"),
    [
        (
            EVERY + "sh:node ex:Speaks .",
            [
                "Émile.md:1 The note breaks sh:node. Expected it to fit ex:Speaks (field:langs: at least 1 value)."
            ],
        ),
        (
            EVERY + "sh:property [ sh:path field:age ; ex:multipleOf 5, 6 ] .",
            ['Ada.md:2 No multiple of 5: "36".'],
        ),
        (
            EVERY + "sh:property [ sh:path field:langs ; ex:needed true ] .",
            ["Émile.md:1 field:langs breaks ex:Needed. Expected it to keep ex:needed true."],
        ),
        (
            'ex:S sh:target [ a ex:Older ; ex:than 30 ] ; sh:in () ; sh:message "Old" .',
            ["Ada.md:1 Old."],
        ),
        (
            EVERY + "sh:expression [ ex:isSmall ( [ sh:path field:age ] ) ] .",
            ["Ada.md:1 The note breaks sh:expression. Expected the expression at s.ttl:2 to be true."],
        ),
        (
            EVERY + 'sh:sparql [ sh:select "SELECT $this ?value { $this field:age ?value '
            'FILTER (<urn:ex#twice>(?value) > 70) }" ] .',
            ['Ada.md:2 The note breaks sh:sparql: "36". Expected the query at s.ttl:2 to find nothing.'],
        ),
        (
            EVERY
            + 'sh:sparql [ sh:message "Old" ; sh:select "SELECT $this { BIND ($this AS ?me) ?me field:age 36 }" ] .',
            ["Ada.md:1 Old."],
        ),
        (
            'ex:S sh:targetObjectsOf field:email ; sh:pattern "@" ; sh:message "No address" .',
            ['Ada.md:3 No address: "nowhere".', 'Émile.md:4 No address: "nowhere".'],
        ),
        (
            "ex:S sh:targetNode 99 ; sh:maxInclusive 1 .",
            ['s.ttl:2 A focus node breaks sh:maxInclusive: "99". Expected at most 1.'],
        ),
        (
            EVERY
            + r'sh:property [ sh:path kg:path ; sh:pattern "^\\p{Lu}[\\p{Ll}-[d]]" ; sh:message "Odd" ] .',
            ['Ada.md:1 Odd: "Ada.md".'],
        ),
        (EVERY + r'sh:property [ sh:path kg:path ; sh:pattern "^\\p{Lu} \\w" ; sh:flags "x" ] .', []),
        (EVERY + "sh:deactivated true ; sh:js [] .", []),
    ],
)
def test_it_runs_on_both_engines(vault_with, engine, shapes, expected):
    assert found(vault_with(shapes), engine=engine) == expected


@pytest.mark.parametrize(
    ("constraint", "named"),
    [
        ('sh:js [ sh:jsFunctionName "f" ]', "sh:js is SHACL-JS"),
        ("sh:minListLength 1", "sh:minListLength"),
        ("sh:nodeKind sh:Iri", "sh:Iri"),
        ("sh:entailment ex:Magic", "Magic"),
        ("ex:scripted 1", "Scripted"),
        ("sh:target [ a ex:Unknown ]", "Unknown"),
        ("sh:target [ a ex:Older ]", "Older"),
        ("sh:expression [ ex:absent ( 1 ) ]", "ex:absent"),
        ("sh:expression [ sh:filterShape ex:Speaks ; sh:nodes sh:this ]", "sh:filterShape"),
        ('sh:sparql [ sh:select "SELECT $this { FILTER (<urn:ex#absent>($this)) }" ]', "urn:ex#absent"),
        ('sh:sparql [ sh:select "SELECT $this { $this ex:p ?v }" ]', 'prefix "ex:"'),
        ('sh:sparql [ sh:select "SELECT ?v { $this field:age ?v }" ]', "does not select"),
        ('sh:sparql [ sh:select "SELECT $this { GRAPH $shapesGraph { ?s ?p ?o } }" ]', "shapesGraph"),
        ('sh:sparql [ sh:select "SELECT $this { $this ?p ?o MINUS { $this ?p 1 } }" ]', "MINUS"),
        (
            'sh:sparql [ sh:select "SELECT $this { FILTER EXISTS { SELECT (MAX(?o) AS ?m) { $this ?p ?o } } }" ]',
            "subquery",
        ),
        ('sh:node "Speaks"', "needs a shape"),
        (r'sh:pattern "\\p{Nope}"', "Nope"),
        ('sh:property [ sh:path field:age ; sh:minCount "many" ]', "ill-formed"),
    ],
)
def test_what_cannot_run_is_refused_by_name_in_its_own_file(vault_with, constraint, named):
    with pytest.raises(Kg2rdfError, match=rf"s\.ttl:2: .*{named}"):
        found(vault_with(f"{EVERY}{constraint} ."))


def test_a_query_may_have_a_regular_expression_that_only_oxigraph_runs(vault_with):
    shape = (
        EVERY
        + """sh:sparql [ sh:select "SELECT $this {{ $this field:langs ?v FILTER REGEX(?v, '{}') }}" ] ."""
    )
    assert [finding[:6] for finding in found(vault_with(shape.format("^(?i)A")))] == ["Ada.md"]
    with pytest.raises(Kg2rdfError, match=r"s\.ttl:2: .*ill-formed"):
        found(vault_with(shape.format("(")))


def test_a_fault_in_a_library_names_the_library(vault_with):
    with pytest.raises(Kg2rdfError, match=r"library\.ttl:3: .*ill-formed"):
        found(vault_with(EVERY + "sh:node ex:Bad .", '\nex:Bad sh:pattern "(" .'))


def test_a_likely_slip_gets_a_notice(vault_with):
    root = vault_with(EVERY + "sh:node ex:Speeks ;\n sh:property [ sh:path field:born ; sh:mincount 1 ] .")
    done = kg2rdf("validate", cwd=root)
    assert done.returncode == 0
    assert "s.ttl:3: sh:mincount is not a term of SHACL" in done.stderr
    assert "Did you mean sh:minCount?" in done.stderr
    assert "s.ttl:2: No shapes file defines ex:Speeks" in done.stderr


def test_the_export_has_the_library_too(vault_with):
    done = kg2rdf("export", "--with-shapes", cwd=vault_with(EVERY + "sh:node ex:Speaks ."))
    assert done.returncode == 0
    assert "urn:ex#multipleOf" in done.stdout


def test_a_baseline_of_released_messages_still_matches(vault_with):
    root = vault_with(
        EVERY + 'sh:sparql [ sh:select "SELECT $this { $this field:age 36 }" ] ;'
        "sh:property [ sh:path field:langs ; sh:maxCount 1 ] ."
        'ex:T sh:targetObjectsOf field:email ; sh:pattern "@" .'
    )
    released = [
        ("Ada.md", "The note breaks sh:sPARQL."),
        ("Ada.md", "field:langs breaks sh:maxCount."),
        ("s.ttl", "The note breaks sh:pattern."),
    ]
    for known, left in ((released, 0), (released[:2], 2), (released[1:], 1)):
        items = [{"code": "KG900", "path": path, "message": message} for path, message in known]
        (root / "known.json").write_text(json.dumps(items))
        assert len(Vault(root).validate(baseline="known.json")) == left


RULES = """
ex:Young sh:targetSubjectsOf field:age ; sh:rule [ a sh:SPARQLRule ; sh:order 1 ;
    sh:condition [ sh:not [ sh:class ex:Adult ] ] ;
    sh:construct "CONSTRUCT { $this a <urn:ex#Child> } WHERE { BIND ($this AS ?me) ?me field:email ?email }" ] .
ex:Grown sh:targetClass kg:Note ; sh:rule [ a sh:TripleRule ; sh:order 2 ;
    sh:condition [ sh:property [ sh:path field:age ; sh:minCount 1 ; sh:minInclusive 18 ] ] ;
    sh:subject sh:this ; sh:predicate <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> ; sh:object ex:Adult ] .
ex:S sh:targetClass ex:Child ; sh:property [ sh:path field:email ; sh:maxCount 0 ; sh:message "A child" ] .
"""


def test_the_shapes_see_what_the_rules_conclude(make_vault, engine):
    root = make_vault({**NOTES, "s.ttl": HEAD + RULES})
    children = "SELECT ?path { [] a <urn:ex#Child> ; kg:path ?path }"
    assert [(f.path, f.line) for f in Vault(root, engine=engine).validate(shapes="s.ttl")] == [
        ("Émile.md", 4)
    ]
    assert "Émile" not in kg2rdf("query", children, "--engine", engine, cwd=root).stdout
    (root / "kg2rdf.toml").write_text('shapes = ["s.ttl"]')
    assert found(root, engine=engine) == ["Émile.md:4 A child."]
    done = kg2rdf("query", children, "--format", "csv", "--engine", engine, cwd=root)
    assert done.stdout.split() == ["path", "Émile.md"]
