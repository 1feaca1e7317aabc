"""Queries that would overflow an engine's stack, or take its parser for ever."""

import subprocess
import sys

import pytest

from kg2rdf import Vault
from kg2rdf.core.store.limits import refuse_oversized
from kg2rdf.core.store.named import named_query, query_names
from kg2rdf.core.store.sparql import QueryError
from tests.assistant.client import assistant
from tests.support import kg2rdf


def where(text):
    return f"SELECT * {{ ?s ?p ?o {text} }}"


def condition(text):
    return where(f"FILTER ({text})")


def each(n, text):
    return " ".join(text.replace("#", str(number)) for number in range(n))


DEEP, SLOW, LONG, MANY = "brackets may be nested 64", "nested 16 deep", "a chain may have", "may join 200"
# For each: the query of a size, the greatest size that is allowed, and the words of the refusal.
KINDS = {
    "round": (lambda n: condition("(" * n + "1" + ")" * n), 62, DEEP),
    "curly": (lambda n: "ASK " + "{" * n + "}" * n, 64, DEEP),
    "square": (lambda n: "CONSTRUCT { ?s ?p " + "[ ?p " * n + "1" + "]" * n + "} {}", 63, DEEP),
    "calls": (lambda n: condition("STR(" * n + "1" + ")" * n), 62, DEEP),
    "exists": (lambda n: where("FILTER EXISTS { " * n + "}" * n), 63, DEEP),
    "reified": (lambda n: "CONSTRUCT { " + "<< " * n + "?s" + " ?p ?o >>" * n + " ?p ?o } {}", 63, DEEP),
    "in rows": (lambda n: where("VALUES ?x {" + "<<( <a:s> <a:p> " * n + "1" + " )>>" * n + "}"), 62, DEEP),
    "unclosed": (lambda n: "ASK { FILTER " + "(" * n, 63, DEEP),
    "replace": (lambda n: condition("REPLACE(" * n + "'a'" + ", 'a', 'b', '')" * n), 16, SLOW),
    "substr": (lambda n: condition("SUBSTR(" * n + "'a'" + ", 1, 1)" * n), 16, SLOW),
    "not": (lambda n: condition("!" * n + "?o"), 16, SLOW),
    "not in brackets": (lambda n: condition("!(" * n + "?o" + ")" * n), 16, SLOW),
    "in": (lambda n: condition("(" * n + "?o" + " IN (1))" * n), 16, SLOW),
    "plus": (lambda n: condition("1" + "+1" * n), 998, LONG),
    "or": (lambda n: condition("?o" + each(n, "|| ?o = #")), 998, LONG),
    "and": (lambda n: condition("?o" + each(n, "&& ?o != #")), 998, LONG),
    "union": (lambda n: where("{}" + " UNION {}" * n), 998, LONG),
    "alternatives": (lambda n: "ASK { ?s a" + each(n, "|<a:#>") + " ?o }", 1000, LONG),
    "bind": (lambda n: where(each(n, "BIND (1 AS ?b#) .")), 500, LONG),
    "filter": (lambda n: where(each(n, "FILTER (?o != #)")), 500, LONG),
    "unspaced": (lambda n: where("FILTERBOUND(?o)" * n), 500, LONG),
    "minus": (lambda n: where("MINUS { ?s ?p 1 } " * n), 500, LONG),
    "columns": (lambda n: f"SELECT {each(n, '(1 AS ?b#)')} {{}}", 500, LONG),
    "describe": (lambda n: f"DESCRIBE {each(n, '<a:#>')}", 500, LONG),
    "optional": (lambda n: where("OPTIONAL {} " * n), 200, MANY),
    "steps": (lambda n: "ASK { ?s a" + "/a" * n + " ?o }", 200, MANY),
    "collection": (lambda n: "ASK { ?s ?p (" + "1 " * n + ") }", 100, MANY),
    "triples": (lambda n: where(each(n, ". ?s ?p ?o#")), 200, MANY),
    "numbers": (lambda n: where(each(n, ".1 ?p ?o#")), 200, MANY),
    "tables": (lambda n: where(each(n, "VALUES ?v# { 1 }")), 200, MANY),
    "values": (lambda n: where(each(n, ", ?o#")), 200, MANY),
}
TOO_DEEP = "{\n" + "{" * 8000 + "}" * 8001

IN_A_SMALL_THREAD = """
import sys, threading
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.store.oxigraph import OxigraphDataset

def run():
    for query in sys.stdin:
        try:
            OxigraphDataset("urn:n:").query(query)
        except Kg2rdfError:
            pass
        print("done")

threading.stack_size(2 * 1024 * 1024)
threading.Thread(target=run).start()
"""


@pytest.mark.parametrize("kind", KINDS)
def test_each_kind_is_refused_just_past_its_limit(kind):
    query, most, words = KINDS[kind]
    refuse_oversized(query(most))
    with pytest.raises(QueryError, match=f"passes a limit at line 1.*{words}"):
        refuse_oversized(query(most + 1))
    with pytest.raises(QueryError, match="passes a limit"):
        refuse_oversized(query(9000))


@pytest.mark.parametrize(
    "start",
    ["FILTERSTR(1", "FILTERxsd:boolean(1", "{ SELECTDISTINCT(1", "FILTER (1.e0", "FILTER (<<(?a ?b ?c)>>"],
)
def test_a_comparison_is_not_taken_for_an_iri_that_hides_brackets(start):
    with pytest.raises(QueryError, match=DEEP):
        refuse_oversized(where(f"{start}<{'(' * 99}1{')' * 99}&&2>1)"))


def test_the_largest_that_are_allowed_fit_a_stack_of_two_megabytes():
    # The others take seconds to plan, and are far shallower.
    queries = [
        query(most) for kind, (query, most, words) in KINDS.items() if words != MANY or kind == "steps"
    ]
    done = subprocess.run(
        [sys.executable, "-c", IN_A_SMALL_THREAD], input="\n".join(queries), capture_output=True, text=True
    )
    assert (done.returncode, done.stderr, done.stdout.count("done")) == (0, "", len(queries))


def test_long_lists_and_brackets_in_text_have_no_limit(make_vault):
    vault = Vault(make_vault({"a.md": ""}))
    assert len(vault.query(f"SELECT * {{ VALUES (?a ?b) {{ {each(5000, '(-# <a:#>)')} }} }}")) == 5000
    assert len(vault.query(f"SELECT {each(2000, '?v#')} {{}} ORDER BY {each(2000, '?v#')}")) == 1
    assert vault.query(f"ASK {{ FILTER (-4999 IN ({each(5000, '-#,')} 1)) }}")
    assert len(vault.query(f"CONSTRUCT {{ {each(5000, '<a:s> <a:p> # .')} }} {{}}")) == 5000
    assert vault.query(
        f"{each(900, 'PREFIX p#: <a:#>')} ASK {{ FILTER ('{'(' * 999}' != '') }} # {'{' * 999}"
    )
    for name in query_names():
        refuse_oversized(named_query(name).text)


@pytest.mark.parametrize("kind", ["round", "calls", "exists", "filter", "steps"])
def test_one_at_the_limit_is_answered_or_refused_in_plain_words(make_vault, engine, kind):
    query, most, _ = KINDS[kind]
    try:
        Vault(make_vault({"a.md": ""}), engine=engine).query(query(most).replace("?p ?o", "kg:none ?o"))
    except QueryError as error:
        assert engine == "reference" and "too much for rdflib" in error.message and error.line == 1


SHAPE = "@prefix sh: <http://www.w3.org/ns/shacl#> .\n<a:s> sh:targetNode <a:n> ;\n"
COMPONENT = "<a:p> 1 . <a:c> sh:parameter [ sh:path <a:p> ] ; sh:validator"
ROADS = {
    "file": ("q.rq", f"\n\nASK {TOO_DEEP}", "", ["query", "q.rq"]),
    "own": ("q.rq", f"\n\nSELECT * {TOO_DEEP}", "checks", ["query", "q"]),
    "check": ("q.rq", f"\n\nSELECT * {TOO_DEEP}", "checks", ["analyze"]),
    "rule": ("q.rq", f"\n\nCONSTRUCT {{}} {TOO_DEEP}", "rules", ["query", "ASK {}"]),
    "select": (
        "s.ttl",
        f"{SHAPE}sh:sparql [ sh:select '''SELECT $this {TOO_DEEP}''' ] .",
        "shapes",
        ["validate"],
    ),
    "target": (
        "s.ttl",
        f"{SHAPE}sh:target [ sh:select '''SELECT ?this {TOO_DEEP}''' ] .",
        "shapes",
        ["validate"],
    ),
    "ask": ("s.ttl", f"{SHAPE}{COMPONENT} [ sh:ask '''ASK {TOO_DEEP}''' ] .", "shapes", ["validate"]),
    "construct": (
        "s.ttl",
        f"{SHAPE}sh:rule [ sh:construct '''CONSTRUCT {{}} {TOO_DEEP}''' ] .",
        "shapes",
        ["query", "ASK {}"],
    ),
}


@pytest.mark.parametrize("road", ROADS)
def test_every_road_names_the_file_and_the_line(make_vault, engine, road):
    name, text, setting, command = ROADS[road]
    root = make_vault({"a.md": "", name: text, "kg2rdf.toml": setting and f'{setting} = ["{name}"]'})
    done = kg2rdf(*command, "--engine", engine, cwd=root)
    assert done.returncode == 2
    assert f"{name}:4: " in done.stderr and "passes a limit at line 4, column 64" in done.stderr


def test_an_assistant_is_told_the_limit(make_vault):
    with assistant(make_vault({"a.md": ""})) as client:
        assert "passes a limit at line 2" in client.error("sparql", query=f"ASK {TOO_DEEP}")


@pytest.mark.parametrize("beside", ["", " || true"])
def test_lists_after_nested_ins_multiply(beside):
    def nested(depth):
        return condition("(" * depth + "?o" + f" IN ({each(11, '#,')} 0){beside})" * depth)

    refuse_oversized(nested(4))
    with pytest.raises(QueryError, match="multiplies their lists"):
        refuse_oversized(nested(5))
