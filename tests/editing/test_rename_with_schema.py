"""A renaming keeps the links that go by a bare name, and says what it does by way of the ontology."""

import pytest

from kg2rdf import editing
from tests.editing.vaults import note, opened, text

ONTOLOGY = """\
version: 1
extends: shipped
fields:
  status: {values: [new, old]}
node_types:
  person: {match: {folder: People}}
  book:
    match:
      - {field: {categories: Books}}
      - {tag: novel}
    fields:
      author: {by: file.name, many: true, aliases: [writer]}
      cast: {by: file.name, split: ","}
      loan: {kind: mapping, many: true, fields: {to: {by: file.name}}}
      genre: {kind: link, values: [SF, Crime]}
      status: {values: [new]}  # the old ones are gone
"""
BOOK = 'categories: "[[Books]]"\n'
FILES = {
    "edge-ontology.yaml": ONTOLOGY,
    ".obsidian/templates.json": '{"folder": "T"}',
    **dict.fromkeys(("People/Ann.md", "People/1984.md", "Books.md", "SF.md"), ""),
}
EDGES = "SELECT ?p { ?a ?p ?b . ?b kg:path ?path FILTER STRSTARTS(?path, 'People/') }"


def book(make_vault, frontmatter="", body="", path="A.md"):
    return make_vault(FILES | {path: note(BOOK + frontmatter, body)})


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("Ann", "Ann Lee", ("author: Ann  # her\nx: Ann\n", ""), ("author: Ann Lee  # her\nx: Ann\n", "")),
        (
            "Ann",
            "Lee",
            ("writer: ['ann', People/Ann, Anna]\n", ""),
            ("writer: ['Lee', People/Lee, Anna]\n", ""),
        ),
        ("Ann", "Lee", ("cast: Bo, Ann, [[Ann]]\n", ""), ("cast: Bo, Lee, [[Lee]]\n", "")),
        ("Ann", "Lee, Ann", ("cast: Bo, Ann\n", ""), ("cast: Bo, [[Lee, Ann]]\n", "")),
        ("Ann", "null", ("loan:\n- to: Ann\n  x: Ann\n", ""), ('loan:\n- to: "null"\n  x: Ann\n', "")),
        ("Ann", "Lee", ("", "[[Ann]] Ann [cast:: Bo, Ann]\n"), ("", "[[Lee]] Ann [cast:: Bo, Lee]\n")),
        ("Ann", "Lee", ("", 'author:: "Bo", "Ann"\n'), ("", 'author:: "Bo", "Lee"\n')),
        ("1984", "Lee", ("", "author:: 1984, 7\n"), ("", "author:: [[Lee]], 7\n")),
        ("Books", "Books", ("author: Ann\n", ""), ("author: Ann\n", "")),
    ],
)
def test_a_bare_name_follows_its_note(make_vault, old, new, before, after):
    root = book(make_vault, *before)
    edges = {row["p"] for row in opened(root).query(EDGES)}
    result = editing.rename(opened(root), old, f"People/{new}.md" if old != new else "Lists/")
    assert (text(root, "A.md"), result.skipped, result.notices) == (note(BOOK + after[0], after[1]), [], [])
    assert edges and edges <= {row["p"] for row in opened(root).query(EDGES)}


def test_a_bare_name_in_a_template_or_hidden_by_the_move(make_vault):
    root = book(make_vault, "made: {{date}}\nauthor: Ann\n", path="T/Book.md")
    editing.rename(opened(root), "SF", "Ann.md")
    assert "author: People/Ann\n" in text(root, "T/Book.md")


@pytest.mark.parametrize(("frontmatter", "body"), [("author: Ann\nx: [\n", ""), ("", "(author:: Ann)\n")])
def test_a_bare_name_that_cannot_be_rewritten_is_named(make_vault, frontmatter, body):
    result = editing.rename(opened(book(make_vault, frontmatter, body)), "Ann", "People/Ann :).md")
    assert [skipped.path for skipped in result.skipped] == ["A.md"]


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("Books", "Library", ("1 note loses the type book", "A.md", "edge-ontology.yaml:9")),
        ("Ann", "Gone/", ("loses the type person", "Gone/Ann.md", "edge-ontology.yaml:6")),
        ("SF", "People/", ("gains the type person", "People/SF.md")),
        ("SF", "Sci-fi", ('"SF" among the values of genre at edge-ontology.yaml:15', "A.md")),
    ],
)
def test_a_move_says_what_the_ontology_makes_of_it(make_vault, old, new, said):
    root = book(make_vault, 'genre: "[[SF]]"\n')
    (notice,) = editing.rename(opened(root), old, new, dry_run=True).notices
    assert all(part in notice for part in said)
    assert editing.rename(opened(root), old, new).notices == [notice]


@pytest.mark.parametrize(
    ("renaming", "lost"),
    [
        ({"rename_tag": ("novel", "story")}, "B.md"),
        ({"rename_field": ("categories", "kinds")}, "A.md"),
        ({"rename_value": ("categories", "Books", "Tomes")}, "A.md"),
    ],
)
def test_a_renamed_term_says_which_types_go(make_vault, renaming, lost):
    root = make_vault(FILES | {"A.md": note(BOOK), "B.md": "#novel", "People/C.md": note("x: 1\n", "#other")})
    assert (
        f"1 note loses the type book, with its rules: {lost}."
        in editing.fix(opened(root), **renaming).notices[-1]
    )
    assert not editing.fix(opened(root), rename_tag=("other", "more")).notices


@pytest.mark.parametrize(("old", "lines"), [("new", "4, edge-ontology.yaml:16."), ("old", "4.")])
def test_every_line_that_uses_a_value_is_named(make_vault, old, lines):
    root = book(make_vault, f"status: {old}\n")
    (notice,) = editing.fix(opened(root), rename_value=("status", old, "fresh")).notices
    assert notice.endswith(f"edge-ontology.yaml:{lines}")
