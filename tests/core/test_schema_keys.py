"""Reading `extends`, `match` and `fields` in an ontology file."""

from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import Vault
from kg2rdf.core.ontology.model import KINDS, Match
from kg2rdf.core.ontology.reader import read_ontology


def read(text):
    return read_ontology(Path("edge-ontology.yaml"), text)


def test_extends_keeps_the_shipped_types_edges_and_vocabularies():
    shipped = read_ontology()
    own = read(
        "version: 1\nextends: shipped\nnode_types: {person: {match: {tag: p}}}\nedges: {part_of: {max_count: 1}}"
    )
    assert own.problems == ()
    assert (own.edges.keys(), own.vocabularies) == (shipped.edges.keys(), shipped.vocabularies)
    assert own.node_types["person"].broader == shipped.node_types["person"].broader
    assert own.node_types["person"].match == (Match(tag=("p",)),)
    assert (own.edges["part_of"].transitive, own.edges["part_of"].max_count) == (True, 1)
    assert read("node_types: {book: {fields: {by: link}}}").edges.keys() == {"by"}


def test_a_link_field_named_as_an_alias_is_narrower_than_that_edge(make_vault):
    root = make_vault(
        {"edge-ontology.yaml": "extends: shipped\nfields: {replaces: link}", "a.md": "replaces:: [[b]]"}
    )
    assert Vault(root).query("ASK { ?a rel:replaces ?b ; rel:supersedes ?b ; field:replaces ?b }")


def test_a_rule_takes_what_it_leaves_unsaid_from_the_wider_ones():
    text = """fields: {by: {kind: link, many: true}}
node_types: {a: {fields: {by: {to: a}}}, b: {parents: a, fields: {by: {required: true}}}}"""
    rule = read(text).node_types["b"].fields["by"]
    assert (rule.kind, rule.many, rule.to, rule.required) == ("link", True, ("a",), True)


@pytest.mark.parametrize(
    ("keys", "said"),
    [
        ("feilds: {}", 'Did you mean "fields"?'),
        ("rating: {kind: number}", "indent it under `fields`"),
        ("match: {foldr: x}", 'Did you mean "folder"?'),
        ("match: {categories: Books}", "as in {field: {categories: …}}"),
        ("match: People", "must be a mapping, such as {folder: People}"),
        ("match: {field: status}", "For a key with any value, use `has`"),
        ("match: {tag: }", '"tag" has no value'),
        ("closed: maybe", "must be true or false"),
        ("fields: {x: {requried: true}}", 'Did you mean "required"?'),
        ("fields: {x: {enum: [a]}}", 'Did you mean "values"?'),
        ("fields: {x: {kind: nubmer}}", 'Did you mean "number"?'),
        ("fields: {x: string}", 'Did you mean "text"?'),
        ("fields: {x: {pattern: '[a-'}}", "unterminated character set"),
        ("fields: {x: {pattern: '*.md'}}", "write .* and not *"),
        ("fields: {x: {pattern: '(?=a)'}}", "no look-around"),
        ("fields: {x: {pattern: '[[:digit:]]'}}", "engines read it differently"),
        ("fields: {x: {to: boko}}", 'Did you mean "book"?'),
        ("fields: {x: {kind: text, min: 1}}", '"min" is for a field of kind number or'),
        ("fields: {x: {kind: date, max: 3}}", '"3" is not of kind date'),
        ("fields: {x: {min: 3, max: 2}}", "above its max"),
        ("fields: {x: {kind: integer, values: [a]}}", '"a" is not of kind integer'),
        ("fields: {x: {format: DD.MM.YYYY}}", "does not give a day"),
        ("fields: {x: {language: German}}", "not a language tag"),
        ("fields: {x: {aliases: y}, y: {}}", "is used twice"),
        ("fields: {x: {fields: {y: {kind: nubmer}}}}", 'Did you mean "number"?'),
        ("fields: {rating: {max: 10}}", "both rules apply"),
        ("fields: {rating: {ordered: true}}", "both rules apply"),
        ("fields: {a: {to: book, equivalent: schema:x}, b: {kind: text, broader: schema:x}}", "is no link"),
    ],
)
def test_a_fault_is_reported_at_its_line_and_the_file_still_opens(keys, said):
    ontology = read(f"fields: {{rating: {{max: 7}}}}\nnode_types:\n  book:\n    {keys}\n")
    ((line, message),) = ontology.problems
    assert line == 4
    assert said in message
    assert ontology.node_types["book"].match == ()


def test_a_key_that_was_unknown_does_not_stop_a_file_from_opening():
    assert [line for line, _ in read("edges: {}\nidentifiers: {doi: https://doi.org/}").problems] == [2]


def test_values_with_commas_need_brackets():
    assert "[a, b]" in read("fields:\n  x:\n    values: a, b\n").problems[0].message


WORDS = [
    *KINDS,
    "t",
    "1",
    "x y",
    "2031-01-01",
    "true",
    "%d.%m.%Y",
    "de",
    "a(",
    "schema:name",
    "[]",
    "{}",
    "[t, 1]",
    "",
]
KEYS = "kind required many ordered unique values min max pattern to exists by split aliases format equivalent language"
RULES = st.dictionaries(
    st.sampled_from([*KEYS.split(), "fields", "closed"]), st.sampled_from(WORDS), max_size=4
)


@settings(max_examples=40)
@given(RULES, RULES)
def test_any_rule_is_applied_or_reported(tmp_path_factory, wide, narrow):
    def block(rule, indent):
        return "".join(f"\n{' ' * indent}{key}: {repr(v) if v[:1] == '%' else v}" for key, v in rule.items())

    root = tmp_path_factory.mktemp("rule")
    text = f"fields:\n  x:{block(wide, 4)}\nnode_types:\n  t:\n    fields:\n      x:{block(narrow, 8)}\n"
    (root / "edge-ontology.yaml").write_text(text)
    (root / "a.md").write_text("---\ntype: t\nx: [1, t, '[[a]]', {t: 1}]\n---\n")
    assert all(finding.code[:4] == "KG60" for finding in Vault(root, cache=False).validate())
