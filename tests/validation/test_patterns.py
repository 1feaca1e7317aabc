"""A regular expression runs, or is an error that names it."""

import pytest

from kg2rdf.base.terms import DEFAULT_BASE
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.guards import check_syntax
from kg2rdf.core.store.sparql import QueryError, as_sparql


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        (r'REGEX("Émile", "^\\p{Lu}\\P{Lu}+$")', True),
        (r'REGEX("émile", "^[\\p{Lu}0-9]")', False),
        (r'REGEX("a", "^[[:alpha:]]$")', True),
        (r'REGEX("a\n", "a$")', False),
        (r'REGEX("a\nb", "a$", "m")', True),
        (r'REGEX("a(", "a(", "q")', True),
        (r'REGEX("\\p", "\\\\p")', True),
        ('REPLACE("aAaA", "a", "_", "i")', "____"),
    ],
)
def test_the_engines_agree(engine, expression, expected):
    assert new_dataset(engine, DEFAULT_BASE).select(f"SELECT ({expression} AS ?v) {{}}") == [(expected,)]


@pytest.mark.parametrize("pattern", ["a(?=b)", r"(b)\1", "[a-z-[aeiou]]"])
@pytest.mark.parametrize(
    "where",
    [
        'FILTER REGEX("abb", {0})',
        'FILTER (REPLACE(STR("abb"), CONCAT({0}, ""), "", "i") != "abb")',
        'VALUES ?p {{ {0} }} FILTER regex("abb", ?p)',
        'VALUES (?label ?p) {{ ("x" {0}) }} FILTER EXISTS {{ FILTER REGEX("abb", ?p) }}',
        'BIND ({0} AS ?p) FILTER REGEX("abb", ?p)',
    ],
)
def test_what_oxigraph_cannot_run_is_an_error(pattern, where):
    query = f"ASK {{\n{where.format(as_sparql(pattern))} }}"
    for run in (new_dataset("fast", DEFAULT_BASE).query, lambda text: check_syntax(text, {})):
        with pytest.raises(QueryError) as raised:
            run(query)
        assert f'"{pattern}"' in raised.value.message
        assert raised.value.line == 2
    if "-[" not in pattern:
        assert new_dataset("reference", DEFAULT_BASE).query(query) is True


@pytest.mark.parametrize(
    "where",
    [
        'FILTER REGEX("b", "^[a-z--[aeiou]]$")',
        'BIND (STR("b") AS ?p) FILTER REGEX("b", COALESCE(?p, "("))',
        'VALUES (?p ?is_regex) { ("(" false) ("b" true) } FILTER IF(?is_regex, REGEX("b", ?p), false)',
        '{ VALUES ?p { "(" } FILTER CONTAINS("b", ?p) } UNION { BIND (STR("b") AS ?p) FILTER REGEX("b", ?p) }',
    ],
)
def test_no_false_alarm(where):
    assert new_dataset("fast", DEFAULT_BASE).query(f"ASK {{ {where} }}") is True


def test_another_engines_regular_expression_is_left_to_it():
    query = 'SELECT ?s { SERVICE <urn:x:store> { ?s ?p ?o FILTER REGEX(?o, "a(?=b)") } }'
    assert check_syntax(query, {}, allow_service=True) == ["s"]
