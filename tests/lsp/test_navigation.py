import pytest
from markdown_it import MarkdownIt

from tests.lsp.client import types

ADA = "people/Ada Lovelace.md"


@pytest.mark.parametrize(
    ("text", "places"),
    [
        ("😀 [[Ada‸ Lovelace]]", [(ADA, 0)]),
        ("[[Count‸ess#Early life]]", [(ADA, 8)]),
        ("[a‸](../people/Ada%20Lovelace.md#early-life)", [(ADA, 8)]),
        ("[[Ada Lovelace#^born‸]]", [(ADA, 10)]),
        ("---\nbad: [\nauthor: '[[O''Br‸ien]]'\n---\n", [("people/O'Brien.md", 0)]),
        ("---\nsequel: X‸1\n---\n", [("Library/Dune.md", 0)]),
        ("---\nkg: {deprecated_by: person:a‸da}\n---\n", [(ADA, 0)]),
        ("---\nx: 'see [[Ada\n  Love‸lace]]'\n---\n", [(ADA, 0)]),
        ("[[Tw‸in]]", [("a/Twin.md", 0), ("b/Twin.md", 0)]),
        ("![[cov‸er.png]]", [("art/cover.png", 0)]),
        ("[[東京の歴史‸ 100%]]", [("東京の歴史 100%.md", 0)]),
        ("[[No‸pe]] `[[Dune]]`", []),
    ],
)
def test_definition(editor, text, places):
    found = editor.at("definition", "Library/new.md", text)
    assert [(editor.path(one.uri), one.range.start.line) for one in found or ()] == places


def references(editor, path, text):
    found = editor.at("references", path, text, context={"includeDeclaration": False})
    return [(path := editor.path(one.uri), editor.under(path, one.range)) for one in found]


def test_references(editor):
    assert references(editor, "new.md", "[[Count‸ess|her]]") == [
        ("Library/Adages.md", "[[Ada Lovelace]]"),
        ("new.md", "[[Countess|her]]"),
        *[("people/Mary Somerville.md", "[[Ada Lovelace]]")] * 2,
        ("東京の歴史 100%.md", "[[Ada Lovelace]]"),
    ]
    dune = "‸" + editor.text("Library/Dune.md")
    assert references(editor, "Library/Dune.md", dune) == [
        ("Library/Adages.md", "X1"),
        (ADA, "[[Dune|notes]]"),
    ]
    assert len(references(editor, "new.md", "[[art/cov‸er.png]]")) == 3
    editor.type("other.md", "[[nope]] [[else]]")
    assert references(editor, "new.md", "[[No‸pe]]") == [("new.md", "[[Nope]]"), ("other.md", "[[nope]]")]


def hover(editor, text, path="Library/new.md"):
    return editor.at("hover", path, text).contents.value


def test_a_hover_has_the_summary_and_the_inferred_edges(editor):
    assert hover(editor, "[[Ada‸ Lovelace]]").split("\n\n")[:3] == [
        "**Ada Lovelace**",
        "person · person:ada · people/Ada Lovelace.md",
        "She wrote notes.",
    ]
    assert "- mentored_by: Mary Somerville" in hover(editor, "[[Ada‸ Lovelace]]").partition("**Inferred**")[2]
    assert "**Edges**\n- mentored: Ada Lovelace" in hover(editor, "[[Mary‸ Somerville]]")
    assert "London." in hover(editor, "[[Ada‸ Lovelace#Early life]]")
    editor.type("people/Mary Somerville.md", "")
    assert "mentored_by" not in hover(editor, "[[Ada‸ Lovelace]]")


def test_a_hover_explains_the_schema(editor):
    assert (
        hover(editor, "---\naut‸hor:\n---\n") == "**author** required, link to person, many\n\nWho wrote it."
    )
    assert "reading, read" in hover(editor, "---\nsta‸tus:\n---\n")
    assert "Something to read." in hover(editor, "---\nkg: {type: bo‸ok}\n---\n")
    assert "inverse of mentored_by" in hover(editor, "---\nrelationships:\n- type: men‸tored\n---\n")


@pytest.mark.parametrize(
    "words",
    [
        "![x](http://a.example/b) <img src=x> [y](command:z)",
        "# *a* _b_ `c` &amp; ~~d~~ \\",
        "1. a_b",
        "> - x",
        "---",
    ],
)
def test_a_notes_text_stays_text(editor, words):
    editor.type("odd.md", f"---\ntitle: '{words}'\nsummary: '{words}'\n---\n")
    tokens = MarkdownIt().enable("strikethrough").parse(hover(editor, "[[o‸dd]]"))
    inline = [child for token in tokens for child in token.children or ()]
    assert {token.tag for token in (*tokens, *inline)} == {"p", "strong", ""}
    assert [token.content for token in inline if token.content] == [words, "odd.md", words]


def test_symbols(editor):
    editor.type("new.md", "---\ntitle: a\nkg:\n  id: b\n---\n# One\n## Two 😀\n```\n# no\n```\n# Three\n")
    found = editor.ask("textDocument/documentSymbol", textDocument={"uri": editor.uri("new.md")})
    assert [(one.name, one.range.start.line, one.range.end.line) for one in found] == [
        ("title", 1, 1),
        ("kg", 2, 3),
        ("One", 5, 9),
        ("Three", 10, 11),
    ]
    assert [one.name for one in found[2].children] == ["Two 😀"]
    (note,) = editor.ask("workspace/symbol", query="somer")
    assert (note.name, note.container_name, note.kind) == ("Mary Somerville", "person", types.SymbolKind.File)
