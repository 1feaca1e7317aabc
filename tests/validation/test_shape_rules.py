"""SHACL rules as CONSTRUCT queries."""

import pyoxigraph as ox
import pyshacl
import pytest
import rdflib

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import prefixes
from kg2rdf.core.shacl.rules import shape_rules
from kg2rdf.core.store.reference import from_graph

HEAD = """@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix : <urn:x:> .
:P sh:declare [ sh:prefix "" ; sh:namespace "urn:x:" ] .
"""
DATA = """@prefix : <urn:x:> .
:a a :C ; :p :b, :c ; :q :c ; :n 1 . :b a :C ; :p :c ; :n 7 . :c a :D ; :p :a ; :n 9 . :d a :C .
"""


def triple(value, more=""):
    return f"a sh:TripleRule ; sh:subject sh:this ; sh:predicate :new ; sh:object {value} ; {more}"


def sparql(where, more=""):
    query = f"CONSTRUCT {{ $this :new ?v }} WHERE {{ {where} }}"
    return f'a sh:SPARQLRule ; sh:prefixes :P ; sh:construct """{query}""" ; {more}'


def write(folder, rule, target="sh:targetClass :C"):
    (path := folder / "s.ttl").write_text(f"{HEAD}:S a sh:NodeShape ; {target} ;\n  sh:rule [ {rule} ] .\n")
    return path


@pytest.mark.parametrize(
    "target",
    [
        "sh:targetClass :C",
        "sh:targetSubjectsOf :p ; sh:targetNode :d",
        "sh:targetObjectsOf :p",
        'sh:target [ a sh:SPARQLTarget ; sh:prefixes :P ; sh:select "SELECT ?this { ?this :p ?v } # all" ]',
    ],
)
@pytest.mark.parametrize(
    "rule",
    [
        triple("[ sh:path ( :p [ sh:inversePath :p ] ) ]"),
        triple("[ sh:union ( 1 [ sh:path [ sh:oneOrMorePath :p ] ] ) ]"),
        triple("[ sh:intersection ( [ sh:path :p ] [ sh:path :q ] ) ]"),
        triple(
            "1",
            "sh:condition [ a sh:NodeShape ; sh:property [ sh:path :n ; sh:minCount 1 ; sh:maxInclusive 5 ] ]",
        ),
        sparql("BIND ($this AS ?me) ?me :n ?v"),
        triple(
            "1",
            "sh:condition [ sh:path :p ; a sh:PropertyShape ; "
            "sh:qualifiedValueShape [ sh:class :D ] ; sh:qualifiedMinCount 1 ]",
        ),
        sparql("{ FILTER ($this = :b) BIND (1 AS ?v) } UNION { $this :q ?v }"),
        sparql("OPTIONAL { $this :q ?v0 } BIND (COALESCE(?v0, 0) AS ?v)"),
        sparql("SELECT $this (COUNT(?o) AS ?v) { OPTIONAL { $this :p ?o } } GROUP BY $this"),
        sparql(
            "$this :p ?v FILTER NOT EXISTS { $this :q ?v }",
            "sh:condition [ a sh:NodeShape ; sh:not [ sh:class :D ] ]",
        ),
    ],
)
def test_gives_what_pyshacl_gives(tmp_path, rule, target):
    path, store = write(tmp_path, rule, target), ox.Store()
    store.load(DATA, ox.RdfFormat.TURTLE)
    ours = {t for found in shape_rules([path]) for t in store.query(found.text, prefixes=prefixes())}
    data = rdflib.Graph().parse(data=DATA)
    pyshacl.validate(data, shacl_graph=rdflib.Graph().parse(path), advanced=True, inplace=True)
    assert ours == set(from_graph(data.triples((None, rdflib.URIRef("urn:x:new"), None)))) != set()


def test_a_rule_is_flat_and_knows_its_place(tmp_path):
    (library := tmp_path / "library.ttl").write_text(
        f"{HEAD}:Has sh:property [ sh:path :n ; sh:minCount 1 ] ."
    )
    path = write(tmp_path, triple("[ sh:path :p ]", "sh:condition :Has"))
    (rule,) = shape_rules([library, path])
    assert rule[:3] == (":S rule", str(path), 4)
    assert rule.text.count("{") == 2 and "FILTER" not in rule.text
    assert shape_rules([library]) == shape_rules([write(tmp_path, triple("1", "sh:deactivated true"))]) == []


@pytest.mark.parametrize(
    ("rule", "named"),
    [
        (triple("[ :times ( 1 2 ) ]"), ":times"),
        (triple("[ sh:count [ sh:path :p ] ]"), "sh:count"),
        (triple("1", "sh:condition :Absent"), ":Absent"),
        (triple("1", "sh:conditon [ sh:class :D ]"), "sh:conditon"),
        (triple("1", "sh:condition [ sh:clas :D ]"), "sh:clas"),
        (triple("1, 2"), "one sh:object"),
        ('a sh:JSRule ; sh:jsFunctionName "f"', "neither sh:construct"),
        (sparql("{ SELECT ?v { $this :p ?v } }"), "does not select"),
        (sparql("{ SELECT $this ?v { $this :p ?v } LIMIT 1 }"), "LIMIT"),
        (sparql("$this :p"), "does not parse"),
        (sparql("SERVICE <urn:x:s> { $this :p ?v }"), "SERVICE"),
    ],
)
def test_what_cannot_be_translated_is_refused_by_name(tmp_path, rule, named):
    with pytest.raises(Kg2rdfError, match=f"s.ttl:4: .*{named}"):
        shape_rules([write(tmp_path, rule)])


def test_a_filter_shape_keeps_the_nodes_that_conform(tmp_path):
    """pySHACL fails on any sh:filterShape."""
    store = ox.Store()
    store.load(DATA, ox.RdfFormat.TURTLE)
    (rule,) = shape_rules(
        [write(tmp_path, triple("[ sh:filterShape [ sh:class :D ] ; sh:nodes [ sh:path :p ] ]"))]
    )
    assert {(t.subject.value[-1], t.object.value[-1]) for t in store.query(rule.text)} == {
        ("a", "c"),
        ("b", "c"),
    }
