"""Reference-style links and links in HTML: what is one, and how it is given a new name."""

import subprocess
import sys

import pytest

from kg2rdf.core.notes.body import parse_body
from kg2rdf.core.notes.links import find_links
from kg2rdf.editing.link_splices import body_links, name_splice
from kg2rdf.editing.splices import UnsafeEdit, apply


def found(text):
    return [
        "!" * link.embed + link.name + (link.anchor and "#" + link.anchor) + f":{link.line}"
        for link in parse_body(text).links
    ]


@pytest.mark.parametrize(
    ("text", "links"),
    [
        (
            "é [a][R]\n[r][]\n[r] ![i][r]\n\n[r]: A%20b.md#H 'title'",
            "A b.md#H:1|A b.md#H:2|A b.md#H:3|!A b.md#H:3",
        ),
        ("text\n\n[unused]: <a b.md>", "a b.md:3"),
        ("[r]\n\n> [r]:\n> a&amp;b\\_.md\n\n[R]: second.md", "a&b_.md:1"),
        ("[![i][p]][r] [![i][p]](B.md)\n\n[p]: p.png\n[r]: A.md", "A.md:1|!p.png:1|B.md:1|!p.png:1"),
        ("[[r]]\n\n[r]: A.md", "r:1|A.md:3"),
        ("- [x] done\n\n[x]: A.md", "A.md:3"),
        ("`[r]` $[r]$ <!-- [r] --> \\[r]\n\n[r]: A.md", "A.md:3"),
        ("[a][web]\n\n[web]: https://example.org\n[a]: A.md", "A.md:4"),
        ("![[a.png]] ![](b.png) \\![[C]]", "!a.png:1|!b.png:1|C:1"),
        ("<A class=x HREF = 'A.md#h'>a</A>\n<img\n src=b.png>", "A.md#h:1|!b.png:3"),
        ('<img alt="src=no.png > x" data-src="no.png" src="a&amp;b&#38;c.png?raw=true">', "!a&b&c.png:1"),
        ('<source srcset="a.png, b,c.png 2x,d.png 3x, data:x,y 4x">', "!a.png:1|!b,c.png:1|!d.png:1"),
        ('<video poster="a.png"></video><object data="b.pdf">', "!a.png:1|!b.pdf:1"),
        ('> <img\n> src="a.png">', "!a.png:2"),
    ],
)
def test_links(text, links):
    assert found(text) == links.split("|")


@pytest.mark.parametrize(
    "text",
    [
        "a[^1]\n\n[^1]: A.md",
        "[key:: value]\n\n[Note]: prose words",
        "[r]\nprose goes on\n[r]: A.md",
        "[r]\n\n```\n[r]: A.md\n<img src=a.png>\n```\n\n    [r]: A.md",
        "[r]\n\n<!--\n\n[r]: A.md\n\n<img src=a.png>\n-->",
        "[r]\n\n$$\n\n[r]: A.md\n\n$$",
        "[//]: # (a comment)\n[b]: <> (another)\n[m]: mailto:a@b.c\n[t]: {{url}}",
        '`<a href="A.md">` \\<a href="A.md"> href="A.md" <a href="">, <a href="#">, <a href="?q">',
        '<a href="https://a.b"> <img src="//a.b/c"> <img src="{{cover}}"> <base href="a/">',
    ],
)
def test_what_is_no_link(text):
    assert found(text) == []


def test_a_value_has_neither_form():
    assert find_links('[r] <img src="a.png">\n\n[r]: A.md') == []
    body = parse_body('up:: [<img src="a.png">](A.md)\n[see #tag][r]\n\n[r]: B.md')
    assert [link.name for link in body.fields[0].links] == ["A.md"]
    assert [tag for tag, *_ in body.tags] == ["tag"]


def test_a_long_note_has_its_definitions_in_every_piece():
    text = ("[é][r] " + "word " * 2000 + "\n\n") * 40 + "[r]: A.md"
    assert [text[link.start : link.end] for link in parse_body(text).links] == ["[é][r]"] * 40


@pytest.mark.parametrize(
    ("text", "name", "new"),
    [
        ("[r]\n\n[r]: A.md#h 'A'", "b (c).md", "[r]\n\n[r]: b%20%28c%29.md#h 'A'"),
        ("> [a\\]]:\n> <A.md>", "b c.md", "> [a\\]]:\n> <b c.md>"),
        ("[a\\]](A&#38;((x)).md#h)", "a&amp;.md", "[a\\]](a%26amp;.md#h)"),
        ('<img src="a&#38;.png?raw#x">', "Al's b&c?.png", '<img src="Al\'s%20b&amp;c%3F.png?raw#x">'),
        ("<img src='a b.png'>", "Al's c.png", "<img src='Al%27s c.png'>"),
        ("<img src=%C3%A9.png>", "ü.png", "<img src=%C3%BC.png>"),
        ('<img srcset="a.png 1x, a.png 2x">', "b c.png", '<img srcset="b%20c.png 1x, b%20c.png 2x">'),
    ],
)
def test_a_new_name_is_written_in_the_links_own_encoding(text, name, new):
    links = body_links(text)
    assert apply(text, [name_splice(text, link, name) for link in links]) == new
    assert [link[:2] for link in body_links(new)] == [(name, link.anchor) for link in links]


def test_a_use_has_no_name_to_rewrite():
    text = "[a](b)[r]\n\n[r]: A.md"
    with pytest.raises(UnsafeEdit):
        name_splice(text, parse_body(text).links[1], "B.md")


def test_the_patterns_for_html_wait_for_a_body_that_has_some():
    code = "import sys, kg2rdf.session.validating; sys.exit('kg2rdf.core.notes.html' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
