"""Edits in a vault of plain properties, with a schema and templates."""

import pytest

from kg2rdf import Kg2rdfError, editing
from tests.editing.vaults import contents, note, opened, text

ONTOLOGY = """\
version: 1
extends: shipped
node_types:
  person: {match: {folder: People}}
  memo: {match: {folder: Memos}, closed: true}
  novel:
    match: {folder: Shelf}
    fields:
      writers: {kind: link, to: person, many: true, aliases: [by]}
      editor: {kind: link}
      needs: {kind: link, by: number, split: ","}
      number: {kind: integer}
      due_date: {kind: date}
"""
ONE_WHOLE = "version: 1\nedges:\n  part_of: {max_count: 1}\n"
TEMPLATE = note('made: {{date}}\nwriters:\n  - "[[Ann]]"\n')
FILES = {
    "edge-ontology.yaml": ONTOLOGY,
    ".obsidian/templates.json": '{"folder": "T"}',
    "T/Novel.md": TEMPLATE,
    "T/Plain.md": note("up: [[Ann]]\n"),
    "People/Ann.md": "",
    "People/Bob.md": "",
    "Memos/M.md": "",
    "Shelf/Two.md": note("number: 2\n"),
}


def shelf(make_vault, frontmatter, body="", files=()):
    return make_vault(FILES | {"Shelf/A.md": note(frontmatter, body)} | dict(files))


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (note("Due Date: 2031-03-04\n", "Number:: 4\n"), note("due_date: 2031-03-04\n", "number:: 4\n")),
        (note("numbr: 1\n"), None),
        (note("Number: 1\nnumber: 3\n"), None),
        (note("Number: 1\nnumber:\n"), None),
        (note("Number: 1\nNUMBER: 3\n"), None),
        (note('relationships:\n  - {type: cites, target: "[[Two]]"}\n'), None),
    ],
)
def test_fix_respells_keys_and_adds_nothing(make_vault, before, after):
    root = make_vault(FILES | {"Shelf/A.md": before})
    result = editing.fix(opened(root))
    assert (result.changed, result.skipped) == (["Shelf/A.md"] if after else [], [])
    assert text(root, "Shelf/A.md") == (after or before)


def test_migrate_keeps_a_matched_type_and_leaves_templates(make_vault):
    root = make_vault(FILES)
    result = editing.fix(opened(root), migrate=True)
    assert not result.skipped and not any(path.startswith("T/") for path in result.changed)
    assert "id: novel:two\n  type: novel\n" in text(root, "Shelf/Two.md")


def test_rename_mends_links_beside_placeholders(make_vault):
    root = make_vault(FILES)
    assert not editing.rename(opened(root), "Ann", "People/Anna.md").skipped
    assert text(root, "T/Novel.md") == TEMPLATE.replace("Ann", "Anna")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: a b\n", "tags: a b kg/novel\n"),
        ("tags: 4.0\n", "tags: [4.0, kg/novel]\n"),
    ],
)
def test_a_value_that_gains_a_tag_keeps_its_meaning(make_vault, before, after):
    kg = "kg: {id: novel:a, type: novel}\n"
    root = shelf(make_vault, kg + before)
    editing.fix(opened(root))
    assert text(root, "Shelf/A.md") == note(kg + after)


@pytest.mark.parametrize(
    ("before", "edge", "target", "after"),
    [
        ("x: 1\n", "writers", "Ann", 'x: 1\nwriters:\n  - "[[Ann]]"\n'),
        ("by: '[[Bob]]'\n", "writers", "Ann", "by: ['[[Bob]]', '[[Ann]]']\n"),
        ("editor:\nx: 1\n", "editor", "Ann", 'editor: "[[Ann]]"\nx: 1\n'),
        ("editor: []\n", "editor", "Ann", 'editor: ["[[Ann]]"]\n'),
        ("x: 1\n", "needs", "Two", "x: 1\nneeds: 2\n"),
        ("needs: 7, 8\n", "needs", "Two", "needs: 7, 8, 2\n"),
        ("Part of:\n- '[[Bob]]'\n", "part_of", "Two", "Part of:\n- '[[Bob]]'\n- '[[Two]]'\n"),
    ],
)
def test_link_as_field(make_vault, before, edge, target, after):
    root = shelf(make_vault, before)
    assert not editing.link(opened(root), "A", edge, target, as_field=True).notices
    assert not editing.link(opened(root), "A", edge, target, as_field=True).changed
    assert text(root, "Shelf/A.md") == note(after)
    assert opened(root).validate() == []
    assert opened(root).query(f"SELECT * {{ ?a rel:{edge} [ rdfs:label '{target}' ] }}", infer=False)


@pytest.mark.parametrize(
    ("files", "written"),
    [
        ({}, 'part_of: "[[B]]"\n'),
        ({"C.md": note('Part-Of: ["[[B]]"]\n')}, 'Part-Of:\n  - "[[B]]"\n'),
        ({"kg2rdf.toml": 'link_as_field = true\n[edge_keys]\nup = "part_of"\n'}, 'up: "[[B]]"\n'),
    ],
)
def test_the_setting_and_the_vaults_habit(make_vault, files, written):
    root = make_vault({"A.md": "Prose\n", "B.md": "", "kg2rdf.toml": "link_as_field = true\n"} | files)
    assert (
        "relationships" in editing.link(opened(root), "A", "part_of", "B", as_field=False, dry_run=True).diff
    )
    editing.link(opened(root), "A", "part_of", "B")
    assert text(root, "A.md") == note(written, "Prose\n")


@pytest.mark.parametrize(
    ("edge", "options", "message"),
    [
        (("A", "editor", "Ann"), {}, "many: true"),
        (("A", "writers", "Two"), {}, "type person"),
        (("A", "needs", "Ann"), {}, "by its number"),
        (("M", "cites", "Ann"), {}, "closed"),
        (("Novel", "cites", "Ann"), {}, "template"),
        (("A", "writers", "Ann"), {"confidence": "high"}, "--no-as-field"),
    ],
)
def test_what_stands_in_the_way_of_a_field(make_vault, edge, options, message):
    root = shelf(make_vault, 'editor: "[[Bob]]"\n')
    before = contents(root)
    with pytest.raises(Kg2rdfError, match=message):
        editing.link(opened(root), *edge, as_field=True, **options)
    assert contents(root) == before


def test_a_declared_link_field_is_written_by_default(make_vault):
    root = shelf(make_vault, 'editor: "[[Bob]]"\n')
    with pytest.raises(Kg2rdfError, match="many: true"):
        editing.link(opened(root), "A", "editor", "Ann")
    for options in ({"as_field": False}, {"confidence": "high"}):
        result = editing.link(opened(root), "A", "editor", "Ann", dry_run=True, **options)
        assert "+relationships" in result.diff and "field editor do not see it" in result.notices[0]
    for source, edge in (("A", "cites"), ("Bob", "editor")):
        result = editing.link(opened(root), source, edge, "Ann", dry_run=True)
        assert "+relationships" in result.diff and not result.notices
    editing.link(opened(root), "A", "by", "Ann")
    assert text(root, "Shelf/A.md") == note('editor: "[[Bob]]"\nwriters:\n  - "[[Ann]]"\n')


def test_a_finding_that_the_new_field_brings_is_named(make_vault):
    root = make_vault({"A.md": "", "B.md": note('part_of: "[[A]]"\n')} | {"edge-ontology.yaml": ONE_WHOLE})
    (notice,) = editing.link(opened(root), "B", "part_of", "B", as_field=True).notices
    assert notice.startswith("B.md now has KG")
