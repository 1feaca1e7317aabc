"""`validate`, with an imported JSON Schema, against the jsonschema library with the original."""

import json
import random
import re
from collections import Counter

import frontmatter
import jsonschema
import pytest

from kg2rdf import Vault
from kg2rdf.schema.importer import import_schema
from tests.support import copy_vault, shared, write_files

FORMATS = jsonschema.FormatChecker(["email", "date"])


@FORMATS.checks("uri")
def is_uri(value):
    """RFC 3986's alphabet. The library's own check needs a package that it does not install."""
    allowed = r"[A-Za-z][A-Za-z0-9+.-]*:([\w.~:/?#\[\]@!$&'()*+,;=-]|%[0-9A-Fa-f]{2})*"
    return not isinstance(value, str) or bool(re.fullmatch(allowed, value, re.ASCII))


def their_faults(schema, data):
    """The errors by top-level field."""
    validator = jsonschema.validators.validator_for(schema)(schema, format_checker=FORMATS)
    found = {}
    for error in validator.iter_errors(data):
        if error.path:
            keys = [error.path[0]]
        elif error.validator == "required":
            keys = [key for key in error.validator_value if key not in data]
        else:
            assert error.validator == "additionalProperties"
            keys = [key for key in data if key not in schema["properties"]]
        for key in keys:
            found.setdefault(key, []).append(error)
    return found


def our_faults(root):
    """The codes by note and top-level field."""
    found = {}
    for finding in Vault(root, cache=False).validate():
        if "KG600" <= finding.code <= "KG607":
            key = re.search(r'"([^".]+)', finding.message)[1]
            found.setdefault((finding.path, key), set()).add(finding.code)
    return found


def is_empty(value):
    if isinstance(value, list | dict):
        return all(map(is_empty, value.values() if isinstance(value, dict) else value))
    return value is None or (isinstance(value, str) and not value.strip())


def test_the_obo_registry(tmp_path):
    source = shared("data", "obo", "registry_schema.json")
    root = copy_vault(shared("data", "obo", "ontology"), tmp_path / "vault")
    imported = import_schema(source, output=root / "edge-ontology.yaml")
    schema = json.loads(source.read_text(encoding="utf-8"))
    notes = {path.name: frontmatter.load(path).metadata for path in root.glob("*.md")}
    theirs = {
        (name, key): errors for name in notes for key, errors in their_faults(schema, notes[name]).items()
    }
    ours = our_faults(root)
    listed = {(loss.field, loss.construct) for loss in imported.not_carried_over}

    def explain(name, key):
        if (name, key) in ours:
            assert ours[name, key] == {"KG600"} and is_empty(notes[name][key]), (name, key, ours[name, key])
            return "ours: a required value is empty"
        errors = theirs[name, key]
        if all((key, error.validator) in listed for error in errors):
            return "theirs: not carried over"
        if is_empty(notes[name].get(key, "absent")) or all(is_empty(error.instance) for error in errors):
            return "theirs: an empty value"
        return f"unexplained: {name} {key} {[error.message for error in errors]}"

    classes = Counter(explain(*pair) for pair in ours.keys() ^ theirs.keys())
    assert (len(notes), len(ours.keys() & theirs.keys()), classes) == (
        266,
        621,
        {"theirs: an empty value": 1},
    )


WORDS = ["ab", "abc", "b7", "x@y.z", "2031-03-04", "https://example.org/a"]
NUMBERS = [-1, 0, 2, 3, 2.5, 7]
KEYS = ["alpha", "second", "omicron"]


def scalar_schema(chance, exact):
    choices = [
        {"type": "string"},
        {"type": "string", "pattern": chance.choice(["^a", r"\d", "^[a-c]+$"])},
        {"type": "string", "format": chance.choice(["date", "uri", "email"])},
        {"type": "string", "minLength": 3, "maxLength": chance.choice([3, 10])},
        {"enum": chance.sample(WORDS, 2)},
        {"oneOf": [{"const": word} for word in chance.sample(WORDS, 3)]},
        {"const": chance.choice(NUMBERS)},
        {"type": "boolean"},
        {"type": "integer", chance.choice(["minimum", "exclusiveMinimum", "exclusiveMaximum"]): 2},
        {"allOf": [{"type": "number", "minimum": 0}, {"maximum": 3}]},
        {"$ref": "#/$defs/small"},
    ]
    if not exact:
        choices += [
            {},
            {"minimum": 2},
            {"type": ["string", "null"]},
            {"type": ["string", "number"], "pattern": "^a"},
            {"type": "number", "multipleOf": 2, "exclusiveMaximum": 3},
            {"enum": ["ab", 2, True, None]},
            {"not": {"const": "ab"}},
            {"type": "string", "pattern": "^(?!b)"},
            {chance.choice(["anyOf", "oneOf", "allOf"]): [random_schema(chance, True, 1) for _ in range(2)]},
        ]
    return chance.choice(choices)


def object_schema(chance, exact, depth):
    return {
        "type": "object",
        "properties": {key: random_schema(chance, exact, depth + 1) for key in chance.sample(KEYS, 2)},
        "required": chance.sample(KEYS, chance.randint(0, 1)),
        "additionalProperties": chance.random() < 0.6,
    }


def random_schema(chance, exact, depth):
    item = (
        object_schema(chance, exact, depth)
        if depth < 2 and chance.random() < 0.3
        else scalar_schema(chance, exact)
    )
    listed = {"type": "array", "items": item}
    return chance.choice([item, item, listed, {"anyOf": [item, listed]}])


def random_value(chance, depth=0):
    roll = chance.random()
    if roll < 0.25 and depth < 2:
        return {key: random_value(chance, depth + 1) for key in chance.sample(KEYS, chance.randint(1, 2))}
    if roll < 0.45 and depth < 2:
        items = [random_value(chance, depth + 1) for _ in range(2)]
        if items[0] != items[1] and not any(isinstance(item, list) for item in items):
            return items
    return chance.choice([*WORDS, *NUMBERS, True])


def is_lenient(error):
    """Whether notes are read so as to pass it: text takes any scalar, and a list may be its one item."""
    if error.context:
        return any(map(is_lenient, error.context))
    takes_any = "string" in str(error.validator_value) and not isinstance(error.instance, list | dict)
    return error.validator == "type" and (takes_any or error.validator_value == "array")


@pytest.mark.parametrize("seed", range(6))
def test_random_schemas_and_notes(tmp_path, seed):
    """Ours is stricter or looser only for a field where the import said so."""
    chance, keys = random.Random(seed), [f"key{number}" for number in range(12)]
    schema = {
        "properties": {key: random_schema(chance, seed % 2, 0) for key in keys},
        "required": keys[:3],
        "$defs": {"small": {"type": "integer", "maximum": 2}},
    }
    notes = {f"n{n}.md": {key: random_value(chance) for key in chance.sample(keys, 10)} for n in range(30)}
    files = {name: f"---\n{json.dumps(data)}\n---\n" for name, data in notes.items()}
    root = write_files(tmp_path, files | {"schema.json": json.dumps(schema)})
    losses = import_schema(root / "schema.json", output=root / "edge-ontology.yaml").not_carried_over
    listed = {(loss.field.partition(".")[0], loss.effect) for loss in losses}
    theirs = {
        (name, key): errors for name in notes for key, errors in their_faults(schema, notes[name]).items()
    }
    ours = our_faults(root)
    assert 30 < len(ours.keys() & theirs.keys()) < 300
    for name, key in sorted(ours.keys() ^ theirs.keys()):
        case = schema["properties"][key], notes[name].get(key), ours.get((name, key))
        if (name, key) in ours:
            assert (key, "stricter") in listed, case
        else:
            assert (key, "looser") in listed or all(map(is_lenient, theirs[name, key])), case
