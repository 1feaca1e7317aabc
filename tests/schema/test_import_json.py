"""`ontology import`, from JSON Schema."""

import json
from pathlib import Path

import pytest

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.ontology.model import Match
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.schema.importer import import_schema
from kg2rdf.schema.yaml_text import rule_text
from tests.support import kg2rdf

TEXT = {"type": "string"}
DRAFT_4, DRAFT_7 = ({"$schema": f"http://json-schema.org/draft-0{n}/schema#"} for n in (4, 7))


@pytest.fixture
def imported(tmp_path):
    def run(schema, name="schema.json", **options):
        text = schema if isinstance(schema, str) else json.dumps(schema, indent=1)
        (tmp_path / name).write_text(text, encoding="utf-8")
        result = import_schema(tmp_path / name, **options)
        ontology = read_ontology(Path("edge-ontology.yaml"), result.text)
        assert ontology.problems == ()
        return result, ontology.node_types[result.types[0]]

    return run


@pytest.mark.parametrize(
    ("schema", "rule", "lost"),
    [
        (True, "{many: true}", ""),
        (False, "{many: true}", "looser type"),
        ({"type": ["integer", "null"], "exclusiveMinimum": 0}, "{kind: integer, min: 1}", ""),
        ({"type": "number", "exclusiveMaximum": 2.5}, "{kind: number, max: 2.5}", "looser exclusiveMaximum"),
        ({"type": "integer", "enum": [1.5]}, "{kind: integer}", "looser enum"),
        ({"minimum": 1}, "{kind: number, min: 1}", "stricter type"),
        ({"type": ["string", "array"], "items": TEXT}, "{kind: text, many: true}", ""),
        ({"oneOf": [TEXT, {"type": "array", "items": TEXT}]}, "{kind: text, many: true}", ""),
        ({"type": "array", "items": TEXT, "maxItems": 1}, "{kind: text}", ""),
        ({"type": "array", "minItems": 2}, "{many: true}", "looser minItems"),
        (
            {"type": "array", "prefixItems": [True], "items": TEXT},
            "{many: true}",
            "looser prefixItems looser items",
        ),
        ({"type": "array", "items": {"type": "array"}}, "{many: true}", "looser items"),
        ({"oneOf": [{"const": "a"}, {"const": "no"}]}, '{kind: text, values: [a, "no"]}', ""),
        ({"enum": [1, "a", None]}, '{values: ["1", a]}', ""),
        ({"enum": ["a ", "b"]}, "{kind: text}", "looser enum"),
        ({"type": "string", "format": "date-time"}, "{kind: datetime}", ""),
        ({"type": "string", "format": "ipv4"}, "{kind: text}", "looser format"),
        ({"type": "string", "maxLength": 9}, r"{kind: text, pattern: '^[\s\S]{0,9}$'}", ""),
        ({"type": "string", "pattern": "^(?!a)"}, "{kind: text}", "looser pattern"),
        ({"type": ["string", "number"]}, "{}", "looser type"),
        ({"allOf": [{"enum": ["a", "b"]}, {"enum": ["b", "c"]}]}, "{kind: text, values: [b]}", ""),
        ({"$ref": "other.json"}, "{many: true}", "looser $ref"),
        ({"$ref": "#"}, "{many: true}", "looser $ref"),
        ({"$ref": "#day"}, "{kind: date}", ""),
        ({"$ref": "https://example.org/s#/$defs/a~1b"}, "{kind: date}", ""),
        ({"type": "object", "unevaluatedProperties": False}, "{kind: mapping, closed: true}", ""),
        (
            {"type": "object", "additionalProperties": False, "patternProperties": {"^x": TEXT}},
            "{kind: mapping}",
            "looser additionalProperties looser patternProperties",
        ),
        (
            {"type": "object", "unevaluatedProperties": False, "if": True},
            "{kind: mapping}",
            "looser if looser unevaluatedProperties",
        ),
    ],
)
def test_a_property_becomes_a_rule(imported, schema, rule, lost):
    day = {"$anchor": "day", "type": "string", "format": "date"}
    result, kind = imported(
        {"$id": "https://example.org/s", "properties": {"x": schema}, "$defs": {"a/b": day}}
    )
    assert rule_text(kind.fields["x"]) == rule
    losses = [loss for loss in result.not_carried_over if loss.field == "x"]
    assert " ".join(f"{loss.effect} {loss.construct}" for loss in losses) == lost
    assert all(f"# {loss.effect}: {loss.construct} at {loss.where}" in result.text for loss in losses)


def test_a_keyword_means_what_its_draft_says(imported):
    beside = {"properties": {"x": {"$ref": "#/definitions/a", "enum": ["a"]}}, "definitions": {"a": TEXT}}
    assert imported(beside)[1].fields["x"].values == ("a",)
    assert imported(DRAFT_7 | beside)[1].fields["x"].values == ()
    old = {"type": "integer", "minimum": 1, "exclusiveMinimum": True, "const": 3}
    assert (
        rule_text(imported(DRAFT_4 | {"properties": {"x": old}})[1].fields["x"]) == "{kind: integer, min: 2}"
    )


def test_a_key_that_may_be_null_is_not_required(imported):
    _, kind = imported(
        {"properties": {"a": TEXT, "b": {"type": ["string", "null"]}}, "required": ["a", "b", "c"]}
    )
    assert {name: rule.required for name, rule in kind.fields.items()} == {"a": True, "b": False, "c": True}


def test_yaml_is_read_and_each_loss_has_its_place(imported):
    text = "properties:\r\n  a/b:\r\n    type: [number, null]\r\n    multipleOf: 2\r\n    level: x\r\n"
    text += "$defs: {z: {}}\r\n"
    result, kind = imported("\ufeff" + text, "schema.yml", type="book", match="folder: Books")
    assert (kind.name, kind.match, kind.fields["a/b"].kind) == ("book", (Match(folder=("Books",)),), "number")
    assert [(loss.effect, loss.construct, loss.where, loss.line) for loss in result.not_carried_over] == [
        ("looser", "multipleOf", "#/properties/a~1b", 4),
        ("unused", "level", "#/properties/a~1b", 5),
        ("unused", "$defs", "#/$defs/z", 6),
    ]


def test_shipped_rules_are_not_added_to_a_type_of_the_same_name(imported):
    assert "\nextends: shipped" in imported({"required": ["a"]}, type="person")[0].text
    assert "\nextends: shipped" not in imported({"required": ["a"]}, type="mechanism")[0].text


def doubling(levels):
    both = {str(n): {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 4} for n in range(levels)}
    return {"$ref": "#/$defs/0", "$defs": both | {str(levels): True}}


@pytest.mark.parametrize(
    ("schema", "options", "message"),
    [
        ('{\n"a": }', {}, r"schema.json:2: .*not valid JSON"),
        ("[]", {}, "no JSON Schema"),
        ("[" * 5000, {}, "too deeply"),
        ('{"minimum": NaN}', {}, "out of range"),
        (r'{"required": ["\ud800"]}', {}, "half of a character"),
        ({"type": "object"}, {}, "names no key"),
        ({"$ref": "other.json"}, {}, "nothing is fetched"),
        (
            {"properties": {"a": {"type": "strng"}}},
            {},
            r'json:4: #/properties/a/type: .*Did you mean "string"',
        ),
        ({"properties": {"a": {"required": True}}}, {}, "must be of type array"),
        ({"properties": {"a": "string"}}, {}, "must be a mapping"),
        ({"properties": {"a": {"$ref": "#/nope"}}}, {}, "leads to nothing"),
        (doubling(30), {}, "too large"),
        ({"required": ["a"]}, {"match": "foldr: A"}, 'Did you mean "folder"'),
        ({"required": ["a"]}, {"match": "Books"}, "must be a mapping"),
        ({"required": ["a"]}, {"type": " "}, "no name"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_is_named(imported, schema, options, message):
    with pytest.raises(Kg2rdfError, match=message):
        imported(schema, **options)


def test_the_command_prints_or_writes_and_never_overwrites(make_vault):
    root = make_vault({"s.json": json.dumps({"properties": {"a": {"not": TEXT}}})})
    printed = kg2rdf("ontology", "import", "s.json", cwd=root)
    assert "looser: not at #/properties/a" in printed.stderr
    written = json.loads(
        kg2rdf("ontology", "import", "s.json", "-o", "new/o.yaml", "--json", cwd=root).stdout
    )
    assert printed.stdout == written["text"] == (root / written["written"]).read_text(encoding="utf-8")
    assert [loss["field"] for loss in written["not_carried_over"]] == ["a"]
    with pytest.raises(Kg2rdfError, match="not overwritten"):
        import_schema(root / "s.json", output=root / "s.json")


@pytest.mark.parametrize("match", [{"folder": "📚: x"}, [{"folder": [Path("📚: x")]}]])
def test_a_match_may_be_given_as_data(imported, match):
    result, kind = imported({"properties": {"a": TEXT}}, match=match)
    assert kind.match == (Match(folder=("📚: x",)),) and '"📚: x"' in result.text
    for bad in ({}, {"foldr": "x"}, 5):
        with pytest.raises(Kg2rdfError):
            imported({"properties": {"a": TEXT}}, match=bad)
