import json

import pytest

from kg2rdf.core.notes.bases import base_strings, read_base
from kg2rdf.core.notes.canvas import Canvas, read_canvas
from kg2rdf.core.notes.file_references import MalformedFile, Reference, referred_to
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import parse_note

CANVAS = """{
\t"nodes":[
\t\t{"id":"a","type":"file","file":"people/Ada.md","subpath":"#Life","x":0},
\t\t{"id":"b","type":"text","text":"See [[Caf\\u00e9#Menu]], `[[Not]]`\\nand ![](img/a%20b.png)"},
\t\t{"id":"c","type":"link","url":"https://example.org"},
\t\t{"id":"d","type":"group","label":"All [[of]] it","background":"img/sky.png"}
\t],
\t"edges":[
\t\t{"id":"e","fromNode":"a","toNode":"b","label":"wrote"},
\t\t{"id":"f","fromNode":"a","toNode":"c","fromEnd":"arrow","toEnd":"none"},
\t\t{"id":"g","fromNode":"a","toNode":"d","fromEnd":"arrow"}
\t]
}"""


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_cards_and_arrows(end):
    canvas = read_canvas(CANVAS.replace("\n", end))
    assert [(c.id, c.kind, c.line, c.text[:3], c.url, c.file) for c in canvas.cards] == [
        ("a", "file", 3, "", "", "people/Ada.md"),
        ("b", "text", 4, "See", "", ""),
        ("c", "link", 5, "", "https://example.org", ""),
        ("d", "group", 6, "All", "", ""),
    ]
    assert [reference for card in canvas.cards for reference in card.references] == [
        Reference("people/Ada.md", "Life", 3, True),
        Reference("Café", "Menu", 4),
        Reference("img/a b.png", "", 4),
        Reference("img/sky.png", "", 6, True),
    ]
    assert [(a.id, a.source, a.target, a.label, a.line) for a in canvas.arrows] == [
        ("e", "a", "b", "wrote", 9),
        ("f", "c", "a", "", 10),
        ("g", "a", "d", "", 11),
    ]


def test_a_text_card_has_links_of_every_form():
    text = "[a][r] <img src='c.png'> `<a href='no.md'>`\\r\\n\\r\\n[r]: Ada.md#Life"
    (card,) = read_canvas('{"nodes":[{"id":"a","type":"text","text":"' + text + '"}]}').cards
    assert card.references == [Reference("Ada.md", "Life", 1), Reference("c.png", "", 1)]


def test_an_empty_file_is_empty():
    assert read_canvas(" \n") == Canvas() and not read_canvas("{}").cards
    assert read_base("") == read_base("# nothing yet\n") == []


@pytest.mark.parametrize(
    ("read", "text", "reason", "line"),
    [
        (read_canvas, '{"nodes":[\n{"id":"a"\n', "invalid JSON", 3),
        (read_canvas, "[]", "not a JSON object", 1),
        (read_canvas, '{"nodes":{"a":1}}', "not a list of objects", 1),
        (read_canvas, '{"nodes":[\n{"type":"text"}]}', 'has no "id"', 2),
        (read_canvas, '{"nodes":[\n{"id":"a","type":"file","file":3}]}', '"file" is not a string', 2),
        (read_canvas, '{"edges":[\n{"id":"a","fromNode":"b"}]}', 'has no "toNode"', 2),
        pytest.param(read_canvas, "[" * 100_000, "nests too deeply", 1, id="deep"),
        (read_base, "views:\n\t- a", "invalid YAML", 2),
        (read_base, "- a", "not a mapping", 1),
        (read_base, "filters: a\nviews: table", "not a list of mappings", 2),
        (read_base, "filters: a\nfilters: b", "twice", 2),
    ],
)
def test_what_is_malformed_is_named(read, text, reason, line):
    with pytest.raises(MalformedFile) as raised:
        read(text)
    assert reason in raised.value.reason and raised.value.line == line


def test_a_base_in_every_style():
    text = r"""filters:
  and:
    - a.contains(link("Plain", "shown"))
    - '!file.hasLink(''It\''s#Part'')'
    - &again "x == \"[[Caf\u00e9|c]]\" && file(\"img/a.png\")"
    - *again
    - >- # folded
      file.inFolder("Some
      folder/") ||
      "a/b.md" == file.path
    - file.folder != "c"
    - link("a" + b) || link("https://x.org") || file.name == "Old" || x == "link('no')"
"""
    assert read_base(text) == [
        Reference("Plain", "", 3),
        Reference("It's", "Part", 4),
        Reference("Café", "", 5),
        Reference("img/a.png", "", 5),
        Reference("Some folder", "", 8, True, "folder"),
        Reference("a/b.md", "", 10, True, "path"),
        Reference("c", "", 11, True, "folder"),
    ]


def test_each_character_is_found_where_it_is_written():
    value = 'a\u2003"é"\n\\ 😀 z'
    for text in (json.dumps({"a": value}), json.dumps({"a": value}, ensure_ascii=False)):
        (string,) = base_strings(text)
        for at in (at for at, char in enumerate(value) if not char.isspace()):
            assert json.loads(f'"{text[slice(*string.span(at, at + 1))]}"') == value[at]


def test_what_a_reference_means():
    names = Names({"a/Ada.md": parse_note("a/Ada.md", b"").identity()}, ["img/c.png"])
    meant = {
        Reference("Ada", "", 1): "a/Ada.md",
        Reference("c.png", "", 1): "img/c.png",
        Reference("a/Ada.md", "", 1, True): "a/Ada.md",
        Reference("img/c.png", "", 1, True): "img/c.png",
        Reference("Ada.md", "", 1, True): None,
        Reference("a/Ada", "", 1, True): None,
        Reference("c.png", "", 1, True): None,
        Reference("a", "", 1, True, "folder"): None,
    }
    assert {reference: referred_to(reference, names, "a/Map.canvas") for reference in meant} == meant
