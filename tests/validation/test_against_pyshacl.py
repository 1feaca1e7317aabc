"""The fast validator against pySHACL, on generated shapes and data. KG2RDF_TEST_SEEDS gives it more seeds."""

import os
import random

import pyoxigraph as ox
import pytest

from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE, RDFS, SH, XSD
from kg2rdf.core.shacl.compiler import compile_shapes
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.core.shacl.plain import plain_shapes
from kg2rdf.core.shacl.validator import validate_dataset
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.oxigraph import OxigraphDataset
from kg2rdf.core.store.rdffile import stable_blank_nodes
from tests.validation.test_w3c import by_pyshacl, summary

HEAD = f"@prefix sh: <{SH}> . @prefix xsd: <{XSD}> . @prefix rdfs: <{RDFS}> . @prefix : <urn:x:> .\n"
THINGS = [":a", ":b", ":c", ":d", ":e"]
CLASSES = [":A", ":B", ":C"]
PROPERTIES = [":p", ":q", ":r"]
ORDERED = {":n": ["0", "1", "7", "2.5"], ":day": ['"2020-01-01"^^xsd:date', '"2031-03-04"^^xsd:date']}
TEXTS = ['""', '"ab"', '"Abc"', '"7"', '"ab"@en', '"c"@en', '"x"@en-gb', '"ab"@fr']
LITERALS = [*ORDERED[":n"], *ORDERED[":day"], *TEXTS, "true", "false"]
QUERIES = [
    "SELECT $this ?value { $this P ?value FILTER isLiteral(?value) }",
    "SELECT $this ?value { BIND ($this AS ?me) ?me P ?value }",
    "SELECT $this { FILTER ($this = T) }",
    "SELECT $this { FILTER NOT EXISTS { $this P ?x } }",
    "SELECT $this { FILTER BOUND($this) ?x P $this }",
    "SELECT $this ?value { { $this P ?value } UNION { FILTER ($this = T) } }",
    "SELECT $this ?value { { BIND ($this AS ?me) ?value P ?me } UNION { $this Q ?value } }",
    "SELECT $this { OPTIONAL { $this P ?x } FILTER (!BOUND(?x)) }",
    "SELECT $this ?value { ?x P ?value FILTER sameTerm(?x, $this) }",
    "SELECT $this ?value { $this P ?value { ?value Q ?y FILTER (!sameTerm(?y, $this)) } }",
    "SELECT $this { { SELECT $this (COUNT(?x) AS ?n) { $this P ?x } GROUP BY $this } FILTER (?n > 1) }",
    "SELECT $this { SELECT $this { FILTER ($this != T) } }",
    "SELECT $this { $this P ?x } GROUP BY $this HAVING (COUNT(?x) > 1)",
    "SELECT $this { $this P ?x } LIMIT 1",
    "SELECT ?value { $this P ?value }",
    "SELECT * { $this P/Q ?value }",
    # rdflib takes 0, false and "" at the start of a path for a variable.
    "SELECT $this ?value { $this P+ ?value FILTER isIRI($this) FILTER EXISTS { ?value Q $this } }",
]


class Generator(random.Random):
    def some(self, choices, most=3):
        return " ".join(self.sample(choices, self.randint(1, most)))

    def data(self):
        lines = [":B rdfs:subClassOf :A ."]
        lines += [f"{self.choice(THINGS)} a {self.choice(CLASSES)} ." for _ in range(6)]
        for name, values in [*ORDERED.items()] * 3:
            lines.append(f"{self.choice(THINGS)} {name} {self.choice([*values, ':a'])} .")
        for _ in range(22):
            value = self.choice(self.choice([THINGS, LITERALS]))
            lines.append(f"{self.choice(THINGS)} {self.choice(PROPERTIES)} {value} .")
        return "\n".join(lines)

    def path(self, depth=0):
        one = self.choice(PROPERTIES)
        if depth > 1 or self.random() < 0.6:
            return one
        # pySHACL follows the inverse of a sequence in the wrong order, so only a property is inverted.
        first, second = self.path(depth + 1), self.path(depth + 1)
        repeat = self.choice(["zeroOrMore", "oneOrMore", "zeroOrOne"])
        return self.choice(
            [
                f"[ sh:inversePath {one} ]",
                f"( {first} {second} )",
                f"[ sh:alternativePath ( {first} {second} ) ]",
                f"[ sh:{repeat}Path {first} ]",
            ]
        )

    def query(self):
        text = self.choice(QUERIES)
        for letter, choices in ((" P", PROPERTIES), ("/Q", PROPERTIES), (" Q", PROPERTIES), (" T", THINGS)):
            text = text.replace(letter, f"{letter[0]}<urn:x{self.choice(choices)}>")
        return text

    def bounded(self):
        """On values of one kind, since pySHACL lets a date or a boolean pass a bound that is a number."""
        name, values = self.choice(list(ORDERED.items()))
        bound = f"sh:{self.choice(['min', 'max'])}{self.choice(['In', 'Ex'])}clusive"
        return f"[ sh:path {name} ; {bound} {self.choice(values)} ]"

    def constraints(self, depth, has_path):
        pick, number = self.choice, self.randint
        makers = [
            lambda: f"sh:class {pick(CLASSES)}",
            lambda: f"sh:datatype xsd:{pick(['string', 'integer', 'decimal', 'date', 'boolean'])}",
            lambda: f"sh:nodeKind sh:{pick(['IRI', 'Literal', 'BlankNodeOrIRI', 'IRIOrLiteral'])}",
            lambda: f"sh:node [ sh:property {self.bounded()} ]",
            lambda: f"sh:{pick(['min', 'max'])}Length {number(0, 4)}",
            lambda: f'sh:pattern "{pick(["^a", "b$", "[0-9]", "x:[ab]"])}"' + pick(["", '; sh:flags "i"']),
            lambda: f'sh:languageIn ( "{pick(["en", "fr", "en-gb"])}" )',
            lambda: f"sh:in ( {self.some(THINGS + LITERALS, 8)} )",
            lambda: f"sh:hasValue {pick(THINGS + LITERALS)}",
            lambda: f"sh:{pick(['equals', 'disjoint'])} {pick(PROPERTIES)}",
        ]
        if has_path:
            makers += [lambda: "sh:uniqueLang true"]
            makers += [lambda: f"sh:minCount {number(0, 3)}", lambda: f"sh:maxCount {number(0, 3)}"]
        elif depth == 0:
            makers += [lambda: f"sh:closed true ; sh:ignoredProperties ( {self.some(PROPERTIES)} )"]
        if depth < 2:
            makers += [
                lambda: f"sh:{pick(['node', 'not'])} {self.shape(depth + 1, False)}",
                lambda: (
                    f"sh:{pick(['and', 'or', 'xone'])} ( {self.shape(depth + 1)} {self.shape(depth + 1)} )"
                ),
            ]
            if has_path:
                makers += [
                    lambda: (
                        f"sh:qualifiedValueShape {self.shape(depth + 1)} ; "
                        f"sh:qualified{pick(['Min', 'Max'])}Count {number(0, 2)}"
                    )
                ]
        chosen = [make() for make in self.sample(makers, number(1, 2))]
        if not has_path and depth < 2 and self.random() < 0.6:
            chosen.append(f"sh:property {self.shape(depth + (depth > 0), True)}")
        if depth == 0 and not has_path and self.random() < 0.2:
            chosen.append(f"sh:property {self.bounded()}")
        if depth == 0 and self.random() < 0.4:
            chosen.append(f'sh:sparql [ sh:select "{self.query()}" ]')
        if self.random() < 0.04:
            chosen.append("sh:deactivated true")
        return " ; ".join(chosen)

    def shape(self, depth, has_path=None):
        has_path = self.random() < 0.4 if has_path is None else has_path
        start = f"sh:path {self.path()}" if has_path else "a sh:NodeShape"
        return f"[ {start} ; {self.constraints(depth, has_path)} ]"

    def targeted(self):
        targets = [
            f"sh:targetClass {self.choice(CLASSES)}",
            f"sh:targetNode {self.choice(THINGS + LITERALS)}",
            f"sh:targetSubjectsOf {self.choice(PROPERTIES)}",
            f"sh:targetObjectsOf {self.choice(PROPERTIES)}",
        ]
        chosen = " ; ".join(self.sample(targets, self.randint(1, 2)))
        return f":S a sh:NodeShape ; {chosen} ; {self.constraints(0, False)} ."


def parsed(text):
    return stable_blank_nodes(ox.parse(HEAD + text, ox.RdfFormat.TURTLE), "b")


@pytest.mark.parametrize("seed", range(int(os.environ.get("KG2RDF_TEST_SEEDS", 4))))
def test_the_fast_validator_gives_pyshacls_results(seed):
    generator, compared = Generator(seed), 0
    data, dataset = parsed(written := generator.data()), OxigraphDataset(DEFAULT_BASE)
    dataset.add(data, ASSERTED)
    for _ in range(25):
        shapes = ShapesGraph(parsed(text := generator.targeted()))
        if not compile_shapes(plain_shapes(shapes, {}), lambda _: ())[1]:
            found = summary(validate_dataset(dataset, shapes, [ASSERTED]))
            assert set(found) == set(by_pyshacl(data, shapes)), f"{text}\n{written}"
            compared += bool(found)
    assert compared > 8


def at_fault(engine, data, constraint):
    dataset = new_dataset(engine, DEFAULT_BASE)
    dataset.add(parsed(data), ASSERTED)
    shapes = ShapesGraph(parsed(f":S sh:targetSubjectsOf :p ; {constraint} ."))
    return sorted({result.focus[7:-1] for result in validate_dataset(dataset, shapes, [ASSERTED])})


MIXED = """:date :p "2020-01-01"^^xsd:date ; :q 3 . :flag :p true ; :q 3 . :nan :p "NaN"^^xsd:double ; :q 3 .
:fits :p 2.5 ; :q 3 . :large :p 7 ; :q 3 ."""


@pytest.mark.parametrize(
    "limit", ["sh:maxInclusive 3", "sh:maxExclusive 3", "sh:lessThan :q", "sh:lessThanOrEquals :q"]
)
@pytest.mark.parametrize("form", ["sh:property {}", "sh:node [ sh:property {} ]"])
def test_only_a_number_is_less_than_a_number(engine, form, limit):
    constraint = form.format(f"[ sh:path :p ; {limit} ]")
    assert at_fault(engine, MIXED, constraint) == ["date", "flag", "large", "nan"]


@pytest.mark.parametrize("limit", ["sh:minInclusive", "sh:minExclusive"])
def test_a_number_is_not_later_than_a_date(engine, limit):
    constraint = f'sh:property [ sh:path :p ; {limit} "2000-01-01"^^xsd:date ]'
    assert at_fault(engine, MIXED, constraint) == ["fits", "flag", "large", "nan"]


@pytest.mark.parametrize(
    "path",
    [
        "[ sh:inversePath ( :q :r ) ]",
        "[ sh:inversePath [ sh:oneOrMorePath [ sh:alternativePath ( :s ( :q :r ) ) ] ] ]",
        "[ sh:inversePath ( :q [ sh:inversePath ( [ sh:inversePath :r ] [ sh:zeroOrOnePath :s ] ) ] ) ]",
    ],
)
def test_the_inverse_of_a_sequence_starts_with_its_last_step(engine, path):
    data = ":x :q :y . :y :r :right . :u :r :v . :v :q :wrong . :right :p 1 . :wrong :p 1 ."
    assert at_fault(engine, data, f"sh:property [ sh:path {path} ; sh:minCount 1 ]") == ["wrong"]


@pytest.mark.parametrize(
    "where",
    [
        "$this P ?n { SELECT (MAX(?x) AS ?most) { ?any P ?x } } FILTER (?n < ?most)",
        "$this P ?n { SELECT (MAX(?n) AS ?most) { ?any P ?n } } FILTER (?n < ?most)",
        "$this P ?n { SELECT (MIN(?x) AS ?n) { ?any P ?x } }",
        "SELECT (SUM(?x) AS ?sum) { $this P ?x } HAVING (SUM(?x) = 1)",
        "{ SELECT (MIN(?x) AS ?least) { ?any P ?x } } FILTER EXISTS { $this P ?least }",
        "{ SELECT (SUM(?x) AS ?sum) { $this P ?x } } FILTER (?sum = 1)",
        "$this P ?n { SELECT (COUNT(*) AS ?c) { ?any P 1 FILTER (?any != $this) } } FILTER (?c = 0)",
        "{ SELECT DISTINCT ?x { $this P ?x } ORDER BY ?x LIMIT 1 } FILTER (?x = 1)",
        "$this P ?n FILTER NOT EXISTS { SELECT DISTINCT ?n { <urn:x:b> P ?n } }",
        "$this P ?n OPTIONAL { SELECT (MAX(?n) AS ?most) { ?any P ?n } } FILTER (?n < ?most)",
        "$this P ?n { SELECT DISTINCT ?n { <urn:x:a> P ?n } }",
        "$this P ?n { SELECT DISTINCT ?n { ?any P ?n } ORDER BY ?n LIMIT 1 }",
        "$this P ?n { SELECT $this (MAX(?n) AS ?most) { $this P ?x . ?any P ?n } GROUP BY $this } FILTER (?n < ?most)",
    ],
)
def test_a_subquery_shares_only_the_focus_node_and_what_it_selects(engine, where):
    query = f"SELECT $this {{ {where.replace(' P ', ' <urn:x:p> ')} }}"
    assert at_fault(engine, ":a :p 1 . :b :p 2 .", f'sh:sparql [ sh:select "{query}" ]') == ["a"]


def test_a_target_may_have_a_subquery(engine):
    query = "SELECT ?this { ?this <urn:x:q> ?n { SELECT (MAX(?n) AS ?most) { ?x <urn:x:q> ?n } } FILTER (?n < ?most) }"
    constraint = f'sh:target [ sh:select "{query}" ] ; sh:class :Absent'
    assert at_fault(engine, ":a :q 1 . :b :q 2 .", constraint) == ["a"]
