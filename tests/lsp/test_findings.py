import pytest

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
