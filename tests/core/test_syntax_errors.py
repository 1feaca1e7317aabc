"""The cause and the place that a syntax error names."""

import random

import pytest

from kg2rdf import Vault
from kg2rdf.base.terms import prefixes
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.named import named_query, query_names
from kg2rdf.core.store.slips import diagnosis
from kg2rdf.core.store.sparql import QueryError
from kg2rdf.core.store.tokens import tokenise
from tests.core.slips import KINDS, error_of, planted
from tests.support import kg2rdf

# The ¶ stands before the place to be named.
SLIPS = [
    ('ASK { ?a ?b ?c FILTER ¶(CONTAINS(?c, "x")\n\n?a ?b ?d }', "this ( is not closed"),
    ("ASK {\n  OPTIONAL ¶{ ?a ?b ?c\n  ?a ?b ?d\n}", "this { is not closed"),
    ("ASK { ?a ?b ¶[ ?c ?d }", "this [ is not closed"),
    ("ASK { ?a ?b ?c } ¶}", "this } is one too many"),
    ("SELECT * WHERE ¶?a ?b ?c }", "a { is missing"),
    ('ASK { ?a ?b ¶"text }', "string on this line is not closed"),
    ('ASK { FILTER REGEX(?a, ¶"\\d") }', "backslash"),
    ("ASK { ?a ¶<http://example.org/p ?c .\n?a <urn:b> ?c }", "IRI is not closed"),
    ("ASK { ?a ¶http://example.org/p ?c }", "between < and >"),
    ("ASK { ?a a ¶kg:Note\n?a kg:path ?p\n?a kg:tag ?t }", 'a "." is missing'),
    ("ASK { ?a a ¶kg:Note\nkg:path ?p }", 'a ";" is missing'),
    ("ASK { ?a a kg:Note ¶, kg:path ?p }", 'write ";" in place of this ","'),
    ("ASK { ?a kg:tag ?t ¶; ?u }", 'write "," in place of this ";"'),
    ("ASK { ?a a kg:Note ¶; ?b a kg:Note }", 'write "." in place of this ";"'),
    ("ASK { ?a¶, ?b, ?c }", "no commas"),
    ("ASK { ?a ¶kg:path . }", "lacks a term"),
    ("ASK { ?a kg:path ?b ¶?c }", "fourth term"),
    ("ASK { ?a field:due ¶2026-01-01 }", "xsd:date"),
    ("SELECT ¶?t (COUNT(?a) AS ?n)\n{ ?a kg:tag ?t }\nLIMIT 3", "Add GROUP BY ?t"),
    ("SELECT ?t ¶?a { ?a kg:tag ?t } GROUP BY ?t", "?a is selected but not grouped"),
    ("ASK { { SELECT ¶?t { ?a kg:tag ?t } GROUP BY ?a } ?a ?b ?c }", "?t is selected but not grouped"),
    ("SELECT (COUNT(*) AS ?n) (¶?n + 1 AS ?m) {}", "Repeat its expression"),
    ("SELECT ¶* { ?a ?b ?c } GROUP BY ?a", "SELECT * cannot"),
    ("SELECT ?a { ?a ?b ?c FILTER (¶COUNT(?c) > 1) }", "HAVING"),
    ("ASK { BIND (1 AS ?a) ?b ?c ?d BIND (2 AS ¶?d) BIND (3 AS ?e) ?a ?d ?e }", "?d already has a value"),
    ("SELECT ¶COUNT(*) {}", "in brackets with a name"),
    ("SELECT (COUNT(*)) ¶AS ?n {}", "AS goes inside"),
    ("ASK { ¶BIND (1) }", "BIND needs a variable"),
    ("SELECT ?a¶, ?b, ?c {}", "SELECT takes no commas"),
    ("ASK { ¶FILTER ?a > 1 }", "FILTER needs brackets"),
    ("ASK { ¶FILTER STRLEN(?a) > 1 }", "FILTER needs brackets"),
    ("ASK { FILTER (?a ¶== 1 AND ?b <> 2) }", "Write = instead"),
    ("ASK { FILTER (?a ¶<> 1) }", "Write != instead"),
    ("ASK { FILTER (?a ¶or ?b) }", "Write || instead"),
    ("ASK { FILTER (¶NOT BOUND(?a)) }", "Write ! instead"),
    ("ASK { FILTER (?a ¶LIKE 'a%') }", "no LIKE"),
    ("ASK { FILTER (?a ¶IS NULL) }", "!BOUND"),
    ("ASK { ?a ?b ?c . ¶NOT EXISTS { ?a ?b 1 } }", "FILTER is missing"),
    ("SELECT * {} ORDER BY ?a ¶DESC", "DESC(?x)"),
    ("ASK { ?a ?b ?year FILTER (¶year > 1) }", "Write ?year"),
    ("ASK { ?a ¶part_of ?b }", "bare word"),
    ("ASK { FILTER NOT ¶EXSTS { ?a ?b ?c } }", "Did you mean EXISTS?"),
    ("¶SELEKT * {}", "Did you mean SELECT?"),
    ("ASK { FILTER (¶CONTAIN(?a, 'x')) }", "Did you mean CONTAINS?"),
    ("ASK { FILTER (¶TRIM(?a)) }", '"TRIM" is no function of SPARQL.\n'),
    ("ASK { FILTER (¶CONTAINS(?a)) }", "too few arguments"),
    ("ASK { ?a ¶rell:part_of ?b }", 'Did you mean "rel:"?'),
    ("SELECT * {} LIMIT 1 ¶ORDER BY ?a", "ORDER BY must come before LIMIT"),
    ("SELECT * {} ¶ORDER ?a", "needs BY"),
    ("SELECT * {} ¶FILTER (?a)", "inside the braces"),
    ("SELECT * { ?a ?b ?c ¶LIMIT 1 }", "after the closing }"),
    ("ASK { ?a ?b ¶“two words” }", "curly quote"),
    ("ASK { ?a ¶\u00a0?b ?c }", "no-break space"),
    ("ASK { ?a ?b ¶[[Ada's notes]] }", "wikilink"),
    ("ASK { ?a ?b ?c ¶// it's (so\n}", "Write # instead"),
    ("¶-- Finds.\nASK {}", "Write # instead"),
    ("ASK { ?a a ¶kg:Note\nkg:path ?p\nkg:tag ?t }", 'a ";" is missing'),
    ("ASK { ?a a kg:Note ¶.\nkg:path ?p .\nkg:tag ?t }", 'write ";" in place of this "."'),
    ("ASK { ?a a kg:Note ¶;\n?a kg:path ?p ;\n?a kg:tag ?t }", 'write "." in place of this ";"'),
    ("ASK { ?a ¶kg:tag #project .\n?a kg:path ?p . }", "A # starts a comment"),
    ("ASK { ?a ¶field:due date ?d . }", "cannot hold a space"),
    ("ASK { ?a ¶rdfs.label ?b }", "cannot be read from here"),
    ("ASK { ?a ?b ?c . ¶LET (?d := 1) }", "cannot be read from here"),
    ("ASK { ?a ?b ¶top . }", "bare word"),
    ("ASK { FILTER (?a > ¶) }", "cannot be read from here"),
    ("ASK { FILTER (¶MOD(?a)) }", '"MOD" is no function of SPARQL.\n'),
    ("ASK { FILTER (?a < ¶DATE('2026-01-01')) }", "xsd:date"),
    ("ASK { FILTER (?a < '2026-01-01'¶^xsd:date) }", "follows ^^"),
    ("ASK { FILTER (?a ¶=> 1) }", "Write >= instead"),
    ("ASK { FILTER (!¶BOUND ?a) }", "BOUND(?a)"),
    ("ASK { FILTER (?a IN (¶SELECT ?b {})) }", "cannot hold a SELECT"),
    ("ASK { FILTER ¶NOT { ?a ?b ?c } }", "EXISTS is missing"),
    ("ASK { FILTER (?a) ¶AND FILTER (?b) }", 'Write "." instead'),
    ("ASK { ?a field:status ¶= 'draft' }", "goes in a FILTER"),
    ("ASK { ?a ?b ?c . ¶WHERE ?c = 1 }", "goes in a FILTER"),
    ("ASK { ?a ?b ?c . ¶LEFT JOIN { ?a ?b ?d } }", "OPTIONAL"),
    ("ASK { {} ¶OR { ?a ?b ?c } }", "UNION"),
    ("ASK { {} UNION ¶ALL {} }", "Take out ALL"),
    ("SELECT * {} ¶UNION SELECT * {}", "not queries"),
    ("ASK { BIND (1) ¶AS ?a }", "AS goes inside"),
    ("SELECT (COUNT(*) ¶?n) {}", "AS is missing"),
    ("SELECT DISTINCT¶(?a) { ?a ?b ?c }", "takes no brackets"),
    ("SELECT (GROUP_CONCAT(?a¶, SEPARATOR=' ') AS ?b) {}", 'follows a ";"'),
    ("SELECT * ¶FROM notes", "no tables"),
    ("SELECT ¶TOP 5 ?a {}", "LIMIT"),
    ("¶SELECT WHERE {}", "needs its variables"),
    ("SELECT ?a\n?a ¶kg:path ?p", "missing their braces"),
    ("¶TABLE file.name FROM #project", "a query starts with"),
    ("ASK { ?service ?b ?c ¶% }", "it cannot be read from here: % }\n"),
    ("SELECT * {} LIMIT¶\n", "ends too soon"),
]


@pytest.mark.parametrize(("marked", "words"), SLIPS)
def test_both_engines_name_the_cause_and_its_place(marked, words):
    above, messages = marked.partition("¶")[0].split("\n"), set()
    for engine in ("fast", "reference"):
        with pytest.raises(QueryError) as caught:
            new_dataset(engine, "urn:n:").query(marked.replace("¶", ""))
        messages.add(caught.value.message)
    (message,) = messages
    assert f"at line {len(above)}, column {len(above[-1]) + 1}: " in message and words in message


def test_slips_planted_in_the_shipped_queries():
    results = list(planted(seed=1, each=10))
    assert {one.kind for one in results if one.has_cause and one.has_line} == set(KINDS)
    assert sum(one.has_cause and one.has_line for one in results) >= 0.97 * len(results)


def test_no_fault_is_found_in_a_query_that_parses():
    texts = [text for name in query_names() if not error_of(text := named_query(name).text)]
    assert len(texts) > 80 and not any(diagnosis.first_fault(text, prefixes()) for text in texts)


def test_a_query_that_parses_is_never_diagnosed(monkeypatch, engine):
    monkeypatch.setattr(diagnosis, "Attempt", None)
    assert new_dataset(engine, "urn:n:").query("ASK { FILTER (1 = 1) }") is True


SPACED = "concat ('CONCAT (', COALESCE # why\n (1 / 0, 'a'))"


def test_a_space_may_follow_any_function(engine):
    query = f"SELECT ({SPACED} AS ?service) (isBLANK(BNODE ()) AS ?b) FROM <urn:g> {{}}"
    assert new_dataset(engine, "urn:n:").select(query) == [("CONCAT (a", True)]


def test_so_too_in_rules_and_shapes(make_vault, engine):
    shapes = f"""@prefix sh: <http://www.w3.org/ns/shacl#> .
        <a:s> sh:targetSubjectsOf <a:rule> ;
        sh:rule [ a sh:SPARQLRule ;
            sh:construct \"""CONSTRUCT {{ $this <a:shape> ?x }} {{ BIND ({SPACED} AS ?x) }}\""" ] ;
        sh:sparql [ sh:message "Found" ;
            sh:select \"""SELECT $this {{ $this <a:shape> ?x FILTER (?x = {SPACED}) }}\""" ] .
    """
    rule = "CONSTRUCT { ?n <a:rule> ?x } { ?n kg:path ?p BIND (CONCAT (?p, '!') AS ?x) }"
    settings = 'rules = ["r.rq"]\nshapes = ["s.ttl"]'
    vault = Vault(
        make_vault({"a.md": "", "r.rq": rule, "s.ttl": shapes, "kg2rdf.toml": settings}), engine=engine
    )
    assert [finding.message for finding in vault.validate()] == ["Found."]


def test_any_damage_gives_an_answer_or_a_placed_error():
    chance, dataset, errors = random.Random(3), new_dataset("fast", "urn:n:"), []
    for name in query_names() * 4:
        text = named_query(name).text
        words = [text[token.start : token.end] for token in tokenise(text)]
        for _ in range(chance.randint(1, 3)):
            start = chance.randrange(len(words) + 1)
            words[start : start + chance.choice((0, 1, 2, 99))] = chance.sample([*words, *"\"'<([{}])"], 1)
        try:
            dataset.query(chance.choice(" \n").join(words), {"note": 1})
        except QueryError as error:
            errors.append(error)
    unread = [error for error in errors if "does not parse" in error.message]
    assert len(unread) > 300 and all(error.line and "expected" not in error.message[:60] for error in unread)


def test_the_line_is_shown_without_the_values_that_were_bound(make_vault, engine):
    with pytest.raises(QueryError) as caught:
        Vault(make_vault({"a.md": ""}), engine=engine).query("ASK { FILTER (?today == ?x) }", {"x": "a\nb"})
    assert caught.value.message.split("\n")[1:] == ["  ASK { FILTER (?today == ?x) }", " " * 23 + "^"]


@pytest.mark.parametrize(
    ("statement", "line", "words"),
    [
        ('sh:sparql [ sh:select """\nSELECT $this {\nFILTER ("\\\\\\\\" == 1)\n}\n""" ]', 5, "no =="),
        ('sh:sparql [ sh:select """\nSELECT this {\n$this ?a ?b }"""\n]', 4, "Write ?this"),
        ('sh:sparql [ sh:select "SELECT $this {\\n\\n$this ?a }" ]', 3, "at line 3, column 7: this pattern"),
        ('sh:sparql [ sh:select """SELECT $this {\n$this no:a ?b\n}""" ]', 4, '"no:" is not declared'),
        ('sh:rule [ sh:construct """CONSTRUCT {} {\n$this ?a ?b\nBIND (1 AS ?b)\n}""" ]', 5, "already has"),
    ],
)
def test_the_line_is_that_of_the_shapes_file(make_vault, engine, statement, line, words):
    shapes = f"@prefix sh: <http://www.w3.org/ns/shacl#> .\n<a:s> sh:targetNode <a:n> ;\n{statement} .\n"
    root = make_vault({"a.md": "", "s.ttl": shapes})
    done = kg2rdf("validate", "--shapes", "s.ttl", "--engine", engine, cwd=root)
    assert done.returncode == 2 and f"s.ttl:{line}: " in done.stderr and words in done.stderr
