"""Export, then import, of a vault whose ontology has types by match and field rules."""

import pytest

from kg2rdf import Vault
from kg2rdf.importing import import_rdf
from tests.importing.support import meaning
from tests.support import write_files

SETTINGS = {
    ".obsidian/templates.json": '{"folder": "T"}',
    ".obsidian/app.json": '{"userIgnoreFilters": ["Old/"]}',
    "edge-ontology.yaml": """\
version: 1
extends: shipped
fields:
  tags: {many: true}
node_types:
  person: {match: {folder: People}, broader: schema:Person}
  novel:
    match: {folder: Shelf}
    fields:
      title: {kind: text}
      writers: {kind: link, many: true, ordered: true, aliases: [by], equivalent: schema:author}
      scores: {kind: number, ordered: true}
      needs: {kind: link, by: number, split: ","}
      number: {kind: integer}
      site: {kind: url, equivalent: schema:url}
      blurb: {kind: text, language: fr, broader: schema:description}
      read: {kind: date, format: "%d.%m.%Y"}
      shop: {kind: mapping, fields: {towns: {ordered: true}}}
""",
}
NOTES = {
    "Shelf/A.md": """\
---
title: A
tags: red blue
by: ["[[Zoe]]", "[[Ann]]"]
scores: [3, 1.50, 3]
needs: 2, 9
site: https://example.org/a
blurb: Un roman
read: 01.06.1950
shop: {towns: [York, Bath]}
Number: 1
sizes: [4.0, 12.50, 1e3, 1.5e30, "4.0", 007]
version: 1.10
at: 2031-03-04 09:15
---
""",
    "Shelf/B.md": "---\nnumber: 2\n---\n",
    "People/Ann.md": "",
    "People/Zoe.md": "",
    "Old/C.md": "",
    "T/Novel.md": '---\nwriters: "[[Ann]]"\nrelated: ["[[B]]"]\nkg: {type: novel}\n---\n',
}


def imported(tmp_path, settings, into="."):
    source, copy = (
        write_files(tmp_path / "source", SETTINGS | NOTES),
        write_files(tmp_path / "copy", settings),
    )
    Vault(source, cache=False).export(
        "turtle", tmp_path / "all.ttl", infer=True, vocabulary=True, shapes=True
    )
    result = import_rdf(Vault(copy, cache=False), tmp_path / "all.ttl", into=into)
    assert (result.unmapped, result.mapped, result.failed) == ((), (), ())
    return source, copy


def test_the_same_schema_gives_the_same_graph(tmp_path):
    source, copy = imported(tmp_path, SETTINGS)
    back, meant = meaning(copy), meaning(source)
    differing = {key for note in meant for key, _ in (back[note] - meant[note]) + (meant[note] - back[note])}
    assert differing == {"urn:kg2rdf:core#fieldEdge"}  # the alias "by" has become the field's name
    written = (copy / "Shelf/A.md").read_text()
    assert 'writers:\n- "[[Zoe]]"\n- "[[Ann]]"\n' in written
    assert "needs:\n- 2\n- 9\n" in written and "::" not in written
    assert "::" not in (copy / "T/Novel.md").read_text()


def test_without_the_schema_link_fields_stay_plain_properties(tmp_path):
    _, copy = imported(tmp_path, {})
    written = (copy / "Shelf/A.md").read_text()
    assert "relationships" not in written and "::" not in written
    assert Vault(copy, cache=False).validate(["Shelf"]) == []


@pytest.mark.parametrize(("into", "written"), [(".", ""), ("from-ada", "---\ntype: person\n---\n")])
def test_a_type_by_folder_survives_a_move(tmp_path, into, written):
    _, copy = imported(tmp_path, SETTINGS, into)
    assert (copy / into / "People/Ann.md").read_text() == written
