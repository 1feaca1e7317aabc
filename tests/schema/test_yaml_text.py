"""What the writer of ontology files writes reads back as the same rules."""

import dataclasses
import random
from pathlib import Path

import pytest
import yaml

from kg2rdf.core.ontology.model import FieldRule, Match, NodeType, Ontology
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.schema.yaml_text import ontology_text

PATH = Path("edge-ontology.yaml")
EXAMPLE = """\
# Drafted.
version: 1
extends: shipped

fields:
  rating: {kind: number, min: 1, max: 7}

node_types:
  writer: {match: {folder: People}, broader: schema:Person}  # 12 notes
  book:
    match: [{field: {categories: Books}}, {folder: Library, tag: book}]
    fields:
      author: {kind: link, to: writer, required: true, many: true, ordered: true}  # 41 of 43 books
      # Two
      # lines
      status: {values: [reading, "no"]}
      isbn: {kind: text, unique: true, pattern: "^[0-9X-]+$"}

# The end.
"""
PIECES = [
    *"ab \"'\\#:,-?[]{}&*!|>%@`~=\n\r\t\x00\x1b\x7f\x85\xa0\u2028\ufeffé😀",
    *(
        "null",
        "yes",
        "<<",
        "1.10",
        "1e3",
        "2031-01-02",
        ": ",
        " #",
        "[[x]]",
        "name",
        "---",
        "tags",
        "x" * 600,
    ),
]


def test_the_style_is_compact():
    read = read_ontology(PATH, EXAMPLE)
    own = Ontology(
        "", "1", node_types={n: read.node_types[n] for n in ("writer", "book")}, fields=read.fields
    )
    comments = {
        ("node_types", "writer"): "12 notes",
        ("node_types", "book", "fields", "author"): "41 of 43 books",
        ("node_types", "book", "fields", "status"): "Two\nlines",
    }
    assert (
        ontology_text(own, extends=True, header="Drafted.", footer="The end.", comments=comments) == EXAMPLE
    )


def test_the_shipped_ontology_reads_back():
    shipped = read_ontology()
    assert dataclasses.replace(read_ontology(PATH, ontology_text(shipped)), path=shipped.path) == shipped


def test_an_empty_ontology_is_a_usable_file():
    assert not read_ontology(PATH, ontology_text(Ontology(""))).problems


def test_a_default_is_spelt_out_where_a_wider_rule_says_otherwise():
    wide = {"a": FieldRule("a", many=True, severity="WARN")}
    kind = NodeType("t", fields={"a": FieldRule("a"), "tags": FieldRule("tags")})
    read = read_ontology(PATH, ontology_text(Ontology("", node_types={"t": kind}, fields=wide)))
    assert read.node_types["t"] == kind


@pytest.mark.parametrize("seed", range(25))
def test_any_text_stays_text(seed):
    chance = random.Random(seed)
    comments = {}

    def text():
        return "".join(chance.choices(PIECES, k=chance.randint(1, 3))).strip() or "z"

    def texts():
        return tuple(dict.fromkeys(text() for _ in range(chance.randint(0, 3))))

    def rules(path):
        found = {}
        for name in texts():
            keys = chance.choice(
                [
                    {"values": texts(), "split": chance.choice(PIECES)},
                    {"kind": "number", "min": "-1.5", "max": "1e3", "ordered": True},
                    {"kind": "link", "by": text(), "broader": ("https://schema.org/a", "urn:x:y#z")},
                    {"kind": "mapping", "closed": True},
                ]
            )
            if "closed" in keys and len(path) < 6:
                keys["fields"] = rules((*path, name, "fields"))
            found[name] = FieldRule(name, many=chance.random() < 0.5, description=text(), **keys)
            comments[*path, name] = chance.choice(["", text()])
        return found

    types = {}
    for name in texts():
        match = Match(texts(), texts(), tuple((key, (text(),)) for key in texts()), (text(),))
        if not types:  # only one has rules, so that none inherits another's
            types[name] = NodeType(name, text(), match=(match,), fields=rules(("node_types", name, "fields")))
        types.setdefault(name, NodeType(name, parents=(next(iter(types)),), match=(match, match)))
    written = ontology_text(Ontology("", node_types=types), header=text(), footer=text(), comments=comments)
    read = read_ontology(PATH, written)
    assert (read.node_types, read.problems) == (types, ())
    assert list(yaml.safe_load(written).get("node_types", {})) == list(types)


def test_printable_characters_are_written_as_they_are():
    values = ("😐", "🙂\t\\U0001F610", "\U000e0001")
    text = ontology_text(Ontology("", "1", fields={"mood": FieldRule("mood", values=values)}))
    assert r'["😐", "🙂\t\\U0001F610", "\U000E0001"]' in text
    assert yaml.safe_load(text)["fields"]["mood"]["values"] == list(values)
