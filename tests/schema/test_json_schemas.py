"""`ontology compile` writes JSON Schemas that agree with `validate`, and `ontology show` shows the same rules."""

import json

import jsonschema
import pytest

from kg2rdf import Vault
from kg2rdf.schema.to_json_schema import json_schemas
from tests.support import kg2rdf

ONTOLOGY = """
extends: shipped
fields:
  rating: {kind: number, min: 1, max: 7}
node_types:
  work:
    fields:
      code: {kind: text, required: true, pattern: "^[a-z0-9]+$", aliases: [ref]}
  book:
    parents: [work]
    match: {folder: Books, field: {shelf: top}}
    closed: true
    fields:
      author: {kind: link, many: true}
      status: {values: [reading, 2]}
      pages: integer
      done: boolean
      read: date
      site: url
      tags: {values: [a, b]}
      sizes: {kind: integer, split: ","}
      seller: {closed: true, fields: {name: {required: true}}}
"""
GOOD = {
    "rating": [4, "4.5", [7], None, "", []],
    "code": [12, ["a"]],
    "author": ["[[A]]", ["[[A]]", "[B](B.md)", None]],
    "status": ["reading", 2, "2", "[[Reading]]"],
    "pages": [3, "3", 3.0],
    "done": [True, "Yes"],
    "read": ["2031-03-04", "4 March 2031", "[[2031-03-04]]", 20310304],
    "site": ["https://example.org/"],
    "tags": ["a b", ["a"]],
    "sizes": ["1, 2"],
    "seller": [{"name": "x"}, [{"name": 1}], {}],
    "title": ["x"],
    "extra": [None],
}
BAD = {
    "rating": [8, "many", [1, 2]],
    "code": [None, "", "A!", {"a": 1}],
    "author": ["A", 3],
    "status": ["raeding", ["reading", 2]],
    "pages": [2.5],
    "done": ["maybe"],
    "read": ["soon"],
    "site": ["example"],
    "seller": ["x", {"name": "x", "other": 1}, {"other": 1}],
    "extra": [1],
}


def schemas_of(root):
    return json_schemas(Vault(root, cache=False))


def test_the_schema_agrees_with_validate(make_vault):
    good, bad = (
        [{"code": "a", key: value} for key in cases for value in cases[key]] for cases in (GOOD, BAD)
    )
    good, bad = [*good, {"ref": "a"}], [*bad, {}]
    notes = {f"Books/{n}.md": data | {"shelf": "top"} for n, data in enumerate(good + bad)}
    files = {path: f"---\n{json.dumps(data)}\n---\n" for path, data in notes.items()}
    root = make_vault(files | {"edge-ontology.yaml": ONTOLOGY})
    schema = schemas_of(root)["book.schema.json"]
    jsonschema.Draft7Validator.check_schema(schema)
    faulted = {
        finding.path for finding in Vault(root, cache=False).validate() if finding.code.startswith("KG60")
    }
    refused = [data for data in notes.values() if not jsonschema.Draft7Validator(schema).is_valid(data)]
    assert [notes[path] for path in notes if path in faulted] == refused == list(notes.values())[len(good) :]


def test_file_names_are_safe_and_distinct(make_vault):
    types = {name: {"match": {"tag": "a"}} for name in ("../x", "X", "x", "..", "con")} | {"plain": {}}
    root = make_vault({"edge-ontology.yaml": json.dumps({"node_types": types})})
    assert list(schemas_of(root)) == [f"{stem}.schema.json" for stem in ("x", "X-2", "x-3", "type", "con_")]


def test_top_level_fields_get_a_schema_of_their_own(make_vault):
    root = make_vault({"edge-ontology.yaml": "fields: {rating: {kind: number, max: 7}}"})
    ((name, schema),) = schemas_of(root).items()
    fits = [jsonschema.Draft7Validator(schema).is_valid({"rating": n, "other": 1}) for n in (7, 8)]
    assert (name, fits) == ("every-note.schema.json", [True, False])


@pytest.fixture
def run(make_vault):
    root = make_vault({"edge-ontology.yaml": ONTOLOGY})
    return lambda *arguments: kg2rdf("ontology", *arguments, cwd=root).stdout


def test_compile_writes_them_beside_the_turtle(run):
    names = ["vocabulary.ttl", "shapes.ttl", "work.schema.json", "book.schema.json", "every-note.schema.json"]
    written = json.loads(run("compile", "-o", "out", "--json"))["written"]
    assert [path[len("out/") :] for path in written] == names


def test_show_and_check_cover_types_and_fields(run):
    assert "and 12 field rules." in run("check")
    assert "match: {folder: Books, field: {shelf: top}}" in run("show")
    rows = [line.split()[:3] for line in run("show", "Book").splitlines()]
    assert ["seller.name", "any", "book"] in rows and ["code", "text", "work"] in rows
    shown = json.loads(run("show", "--json"))
    assert shown["node_types"]["book"]["match"][0]["field"] == {"shelf": ["top"]}
    assert shown["fields"]["rating"]["max"] == "7"
