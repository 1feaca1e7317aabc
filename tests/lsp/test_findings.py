import random

import pytest

from tests.lsp.client import Editor, types
from tests.support import typed_note

BOOK = "Library/new.md"
AUTHOR = 'author: "[[Ada Lovelace]]"'


def book(yaml="", body=""):
    return f"---\n{AUTHOR}\n{yaml}\n---\n{body}"


def person(*edges, **more):
    return typed_note("person:new", *edges, **more)


@pytest.mark.parametrize(
    ("text", "code", "marked", "better"),
    [
        (book("status: raeding # raeding"), "KG602", "raeding", "reading"),
        (book("status:\n  raeding"), "KG602", "raeding", "reading"),
        (book("shop: {city: usde, kind: usedd}"), "KG602", "usedd", "used"),
        (book("due_date: 03/04/2020"), "KG609", "03/04/2020", "2020-04-03"),
        (book("pages: many"), "KG601", "many", None),
        (book("statuss: statuss"), "KG608", "statuss", "status"),
        (book("lent: true\nlent: false"), "KG502", "lent", None),
        (book(body="😀東 status:: x\n[status:: raeding]"), "KG602", "raeding", "reading"),
        (book(body="😀東 [[Ada Lovelace]], [[Ada Lovlace|her]]"), "KG520", "Ada Lovlace", "Ada Lovelace"),
        (book(body="a\x0c\u2028\x85 [[Dunee#x]]"), "KG520", "Dunee", "Dune"),
        (book(body="[a](Ada%20Lovlace.md)"), "KG520", "Ada%20Lovlace.md", "../people/Ada%20Lovelace.md"),
        (book("x: '[[OBrien]]'"), "KG520", "OBrien", "O''Brien"),
        (book(body="[[Ada Lovelace#Erly life]]"), "KG521", "Erly life", "Early life"),
        (book(body="![[covr.png|40]]"), "KG522", "covr.png", "cover.png"),
        (book(body="[[Countess]]"), "KG523", "Countess", "Ada Lovelace|Countess"),
        (person(("part_of", "Twin"), related=[]), "KG331", "Twin", "a/Twin"),
        (person(("mentord", "Ada Lovelace")), "KG323", "mentord", "mentored"),
        (person(("mentored", "Dune")), "KG511", "Dune", None),
        (person(("mentored", "Ada Lovelace", {"confidence": "hihg"})), "KG306", "hihg", "high"),
        (person(("mentored", "Ada Lovelace", {"target_id": "a:b"})), "KG332", "a:b", "person:ada"),
        (person(kg={"type": "persn"}), "KG107", "persn", "person"),
        ("---\r\nkg:\r\n  type: 'persn'\r\n---\r\n", "KG107", "persn", "person"),
        ("\ufeff😀 [[Dunee]]", "KG520", "Dunee", "Dune"),
        (book("x: [\n  y: ]]  "), "KG002", "y: ]]", None),
        (book('x: "a\n  [[Dunee]]"'), "KG520", "Dunee", "Dune"),
        (book('x: "[[Dunee]] \\\n  b"'), "KG520", "Dunee", "Dune"),
        (book("x:\n- 'a\n  b: [[OBrien]] c'"), "KG520", "OBrien", "O''Brien"),
        (book("x:\n  - >-\n    a [[Dunee]]"), "KG520", "Dunee", "Dune"),
        (book("genres:\n  - >-\n    epic\n  - sagga"), "KG602", "sagga", "saga"),
        (book("x: a\n  [[Dunee]] b"), "KG520", "Dunee", "Dune"),
        (book("x:\n  a\n  [[Dunee]] b"), "KG520", "Dunee", None),
        (book("\tb: 2"), "KG002", "\t", None),
        (book("genres: epic; sagga"), "KG602", "sagga", "saga"),
        (book("genres: [epic, Epic]"), "KG602", "Epic", "epic"),
        (book(body="[[Ada Lovelace#x#Erly life]]"), "KG521", "Erly life", "Early life"),
        (person(("mentored", "Ada Lovelace", {"evidnce": "x"})), "KG302", "evidnce", "evidence"),
        (person(("mentored", "Ada Lovelace", {"typ": "x"})), "KG302", "typ", None),
        (person(kg={"deprecated_by": "person:mry"}), "KG114", "person:mry", "person:mary"),
        (person(kg={"deprecated_by": "person:zzz"}), "KG114", "person:zzz", None),
        (person(kg={"status": "drat"}), "KG109", "drat", "draft"),
        ("---\nrelationships:\n- {type: part_of, target: Dune}\n---\n", "KG305", "Dune", '"[[Dune]]"'),
        ("---\nrelationships:\n- {type: part_of, target: Nope}\n---\n", "KG305", "Nope", None),
        ('---\nrelationships: ["#mentord [[Dune]]"]\n---\n', "KG323", "mentord", "mentored"),
    ],
)
def test_a_finding_marks_its_text_and_a_suggestion_replaces_that(editor, text, code, marked, better):
    path = BOOK if AUTHOR in text else "new.md"
    editor.type(path, text)
    assert (code, marked) in editor.marks(path)
    actions = [one for one in editor.actions(path) if one.diagnostics and one.diagnostics[0].code == code]
    changed = [editor.after(one.edit)[0][path] for one in actions]
    if better:
        at = text.index(marked)
        assert text[:at] + better + text[at + len(marked) :] in changed
    else:
        assert not changed


def changes(editor, path, code):
    actions = (
        one for one in editor.actions(path, only=["quickfix"]) if code in (d.code for d in one.diagnostics)
    )
    return [editor.after(one.edit)[0][path] for one in actions]


_IN_PROSE = ["{}", "`{}`", "[[Dune|{}]]", "[isbn:: {}]", "(mood:: {})", "`[status:: {}]`"]
_IN_FLOW = ["note: {}", "x: {{note: {}}}", "y: [{}]"]
_SLIPS = [
    ("KG602", "red", "{}", "[status:: {}]"),
    ("KG602", "sagga", "{}", "[genres:: epic; {}]"),
    ("KG609", "01.06.1950", "{}", "[due_date:: {}]"),
    ("KG608", "stauts", "{}", "[{}:: read]"),
    ("KG605", "Dunee", "{}", "[editor:: {}]"),
    ("KG520", "Dunee", "{}", "[[{}]]"),
    ("KG331", "Twin", "{}", "[editor:: {}]"),
    ("KG331", '"[[Twin]]"', "relationships: [{{type: part_of, {}}}]", "target: {}"),
    ("KG602", "usedd", "shop: {{{}}}", "kind: {}"),
    ("KG306", "hgih", 'relationships: [{{type: part_of, target: "[[Dune]]", {}}}]', "confidence: {}"),
    ("KG323", "prat_of", 'relationships: [{{target: "[[Dune]]", {}}}]', "type: {}"),
    ("KG330", '"[[Dunee]]"', "relationships: [{{type: part_of, {}}}]", "target: {}"),
    ("KG609", "01.06.1950", 'relationships: [{{type: part_of, target: "[[Dune]]", {}}}]', "start: {}"),
]


@pytest.mark.parametrize(("code", "slip", "line", "fault"), _SLIPS)
def test_a_suggestion_mends_its_finding_and_changes_no_decoy(editor, code, slip, line, fault):
    chance, in_body = random.Random(18), line == "{}"
    for _ in range(6):
        decoys = _IN_PROSE if in_body else _IN_FLOW
        parts = [one.format(slip) for one in chance.sample(decoys, 3)]
        parts.insert(chance.randint(0, 3), fault.format("‸"))
        written = line.format((" " if in_body else ", ").join(parts))
        before, after = (book(body=written) if in_body else book(written)).split("‸")
        editor.type(BOOK, before + slip + after)
        left = changes(editor, BOOK, code)
        assert left, (written, editor.marks(BOOK))
        for text in left:
            assert text.startswith(before) and text.endswith(after), written
            editor.type(BOOK, text)
            assert code not in dict(editor.marks(BOOK)), written


def test_no_suggestion_breaks_a_value_of_several_lines(editor):
    editor.type(BOOK, book("x: a\n  [[#Part one]]", "# Part: on"))
    assert editor.marks(BOOK) == [("KG521", "Part one")] and not changes(editor, BOOK, "KG521")


def test_one_of_several_tags_in_a_value_is_marked_and_mended(make_vault):
    ontology = "version: 1\nnode_types:\n  book:\n    match: {folder: Library}\n    fields:\n"
    ontology += "      tags: {values: [classic, modern], many: true}\n"
    with Editor(make_vault({"kg2rdf.toml": "", "edge-ontology.yaml": ontology})) as editor:
        for tags in ("modern, clasic", "clasic modern"):
            editor.type(BOOK, text := book(f"tags: {tags}"))
            assert editor.marks(BOOK) == [("KG602", "clasic")]
            assert changes(editor, BOOK, "KG602") == [text.replace("clasic", "classic")]


def test_each_of_many_links_on_a_line_is_marked(editor):
    names = [f"Nope {number % 150}" for number in range(300)]
    editor.type("new.md", " ".join(f"[[{name}]]" for name in names))
    assert sorted(editor.marks("new.md")) == sorted(("KG520", name) for name in names)
    assert len({one.range.start.character for one in editor.diagnostics["new.md"]}) == len(names)


def test_a_link_by_a_value_that_two_notes_have_becomes_a_wikilink(editor):
    editor.type("Library/Copy.md", book("isbn: X1"))
    editor.type(BOOK, book("sequel: X1"))
    assert "KG331" in dict(editor.marks(BOOK))
    assert book('sequel: "[[Dune]]"') in changes(editor, BOOK, "KG331")


def test_in_doubt_nothing_is_suggested(editor):
    entry = '{{type: mentored, target: "[[{}]]", target_id: "person:ada"}}'.format
    editor.type("new.md", f"---\nrelationships: [{entry('Ada Lovelace')}, {entry('Mary Somerville')}]\n---\n")
    assert "KG332" in dict(editor.marks("new.md")) and not changes(editor, "new.md", "KG332")


def test_each_link_keeps_its_own_words_and_a_reference_is_mended_at_its_definition(editor):
    editor.type("new.md", "`[[Countess|a]]` [[Countess|b]]")
    assert changes(editor, "new.md", "KG523") == ["`[[Countess|a]]` [[Ada Lovelace|b]]"]
    editor.type("new.md", "[Dunee][r]\n\n[r]: Dunee.md")
    assert changes(editor, "new.md", "KG520") == ["[Dunee][r]\n\n[r]: Library/Dune.md"]


def test_the_fix_under_the_cursor_is_first_and_equal_titles_are_told_apart(editor):
    at = editor.type("new.md", "[[Adagess]] [[Dunee]] [[Du‸nee]]")
    found = editor.ask(
        "textDocument/codeAction",
        textDocument={"uri": editor.uri("new.md")},
        range=types.Range(at, at),
        context={"diagnostics": []},
    )
    assert [one.title for one in found] == [
        'Change to "Dune" (line 1, column 25)',
        'Change to "Adages"',
        'Change to "Dune" (line 1, column 15)',
    ]


def test_a_slip_made_twice_on_a_line_is_marked_twice(editor):
    editor.type("new.md", "`[[Nope]]` [[Nope]] [[Nope]]")
    editor.settle()
    assert sorted(one.range.start.character for one in editor.diagnostics["new.md"]) == [13, 22]


def test_an_edit_reaches_other_notes_and_closing_undoes_it(editor):
    editor.settle()
    editor.published.clear()
    editor.type("Library/Dune.md", editor.text("Library/Dune.md").replace("X1", "X2"))
    editor.type("people/Mary Somerville.md", "No longer a person.")
    assert editor.marks("Library/Dune.md") == [("KG605", "Mary Somerville")]
    assert {editor.path(one.uri) for one in editor.published} <= {*editor.buffers, "Library/Adages.md"}
    editor.close("people/Mary Somerville.md")
    assert editor.marks("Library/Dune.md") == []


def test_a_note_that_was_never_saved_can_be_linked_to(editor):
    editor.type("new.md", "[[Later]]")
    assert editor.marks("new.md") == [("KG520", "Later")]
    editor.type("soon/Later.md", "")
    assert editor.marks("new.md") == []
    assert not (editor.root / "soon").exists()


def test_each_publication_fits_the_version_that_it_names(editor):
    editor.published.clear()
    first = editor.versions.get("new.md", 0) + 1
    for spaces in range(60):
        editor.type("new.md", " \n" * spaces + "[[Nope]]")
    editor.settle()
    lines = {one.version - first: one.diagnostics[0].range.start.line for one in editor.published}
    assert 59 in lines and all(version == line for version, line in lines.items())


@pytest.mark.parametrize("path", ["private/a.md", ".trash/a.md", "a.txt", "untitled:1", "../outside.md"])
def test_other_files_get_no_findings(editor, path):
    assert not editor.at("definition", path, "[[No‸pe]]")
    assert editor.marks(path) == []
    assert path == "a.txt" or any(path.removeprefix("../") in line for line in editor.logged)
