"""One server for the tests that change nothing on disk."""

import pytest

from tests.support import typed_note, write_files

ONTOLOGY = """\
version: 1
extends: shipped
edges:
  mentored: {description: Taught., domain: [person], range: [person], inverse: mentored_by}
  mentored_by: {inverse: mentored}
node_types:
  book:
    description: Something to read.
    match: [{folder: Library}, {field: {categories: Books}}]
    fields:
      pages: integer
      author: {kind: link, to: person, required: true, many: true, description: Who wrote it.}
      status: {values: [reading, read, "on hold: later"]}
      lent: boolean
      sequel: {kind: link, by: isbn}
      isbn: {kind: text, unique: true}
      due_date: date
      genres: {values: [epic, saga], many: true, split: ";"}
      editor: {kind: link, by: file.name, exists: true}
      shop: {kind: mapping, fields: {city: text, kind: {values: [new, used]}}}
"""
NOTES = {
    ".obsidian/app.json": "{}",
    "kg2rdf.toml": 'links = true\nexclude = ["private"]\n',
    "edge-ontology.yaml": ONTOLOGY,
    "people/Ada Lovelace.md": typed_note(
        "person:ada",
        aliases=["Countess"],
        body="\nShe wrote [[Dune|notes]].\n\n## Early life\n\nLondon. ^born\n",
    ),
    "people/Mary Somerville.md": typed_note("person:mary", ("mentored", "Ada Lovelace")),
    "people/O'Brien.md": typed_note("person:obrien"),
    "Library/Dune.md": '---\nauthor: "[[Mary Somerville]]"\nisbn: X1\nmood: sandy\ntags: [fiction/space]\n---\n',
    "Library/Adages.md": '---\nauthor: "[[Ada Lovelace]]"\nsequel: X1\n---\n![[cover.png]] ![](../art/cover.png)\n',
    "東京の歴史 100%.md": "😀 [[Ada Lovelace]]\r\n",
    "board.canvas": '{"nodes": [\n{"id": "😀", "type": "file", "file": "people/Ada Lovelace.md"}\n]}',
    "a/Twin.md": "",
    "b/Twin.md": "",
    "art/cover.png": "",
}


@pytest.fixture(scope="package")
def _shared_editor(tmp_path_factory):
    from tests.lsp.client import Editor

    with Editor(write_files(tmp_path_factory.mktemp("lsp") / "my vault", NOTES)) as editor:
        yield editor


@pytest.fixture
def editor(_shared_editor):
    yield _shared_editor
    _shared_editor.close()
    _shared_editor.settle()
    _shared_editor.shown.clear()
    assert not any(_shared_editor.diagnostics.values())
