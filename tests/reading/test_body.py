"""Links and tags in a note's text, and the places where nothing counts."""

import pytest

from kg2rdf.core.notes.body import parse_body
from kg2rdf.core.notes.links import find_links
from tests.reading.support import read


def names(text):
    return [link.name for link in parse_body(text).links]


@pytest.mark.parametrize(
    ("text", "name", "anchor"),
    [
        ("[[A]]", "A", ""),
        ("![[A#Part]]", "A", "Part"),
        ("[[ A #^b1 | text ]]", "A", "^b1"),
        ("[[A|x|y#z]]", "A", ""),
        ("| a |\n|---|\n| [[A#B\\|text]] `c` |", "A", "B"),
        ("[[A.md]]", "A.md", ""),
        ("[[Who's 100% (v1.2), & why?!]]", "Who's 100% (v1.2), & why?!", ""),
        ("[[A%20B]]", "A%20B", ""),
        ("[[[draft] A]]", "[draft] A", ""),
        ("[[A [1]]]", "A [1]", ""),
        ("[[[A]]]", "A", ""),
        ("[[$5 or $x]]", "$5 or $x", ""),
        ("[[#Part]]", "", "Part"),
        ("[t](A%20b%23c.md#D%20e)", "A b#c.md", "D e"),
        ("![t](<A b.md#C> 'title')", "A b.md", "C"),
        ("[t](A.md (title))", "A.md", ""),
        ("[t](A_(b_(c)).md)", "A_(b_(c)).md", ""),
        ("[t](A\\(b.md)", "A(b.md", ""),
        ("[t](R&amp;D&copy.md)", "R&D&copy.md", ""),
        ("[t](100%.md)", "100%.md", ""),
        ("[a [b] `c`](A)", "A", ""),
        ("[wrapped\nlabel](A)", "A", ""),
        ("[](A)", "A", ""),
        ("[![badge](https://example.org/b.svg)](A)", "A", ""),
    ],
)
def test_link_forms(text, name, anchor):
    assert [(link.name, link.anchor) for link in parse_body(text).links] == [(name, anchor)]


@pytest.mark.parametrize(
    "text",
    [
        "[[]] [[ ]] [[|x]] [t]() [A] [t] (A)",
        "[[A\nB]]",
        "[a\n\nb](A)",
        "[t](https://example.org/A.md) [t](<zotero://x y>) [t](file:///A.md) [t](//example.org/A) [t](tel:1)",
        "[[1, 2], [3, 4]]",
    ],
)
def test_what_is_no_link(text):
    assert names(text) == []


@pytest.mark.parametrize(
    "place",
    [
        "# @",
        "> [!note] @",
        "- a\n\t- b\n\t\t- @",
        "1. a\n\n    @",
        "text\n    @",
        "[^1]: a\n\n    @",
        "| a |\n|---|\n| @ |",
        "%% @ %%",
        "%%\n@\n%%",
        "<div>\n@\n</div>",
        "<!-- a --> @ <!-- b -->",
        "`<!--` @ `-->`",
        "<!-- never closed @",
        "<code> never closed @",
        "<preview> @ </preview>",
        "a ` b\n\n@\n\nc ` d",
        "é😀 `a` @ `b`",
        "\\` @ \\`",
        "\\\\ @",
        "```\na\n```\n@",
        "> ```\n> a\n\n@",
        "$x$ @ $y$",
        "$$\nx\n$$\n@\n$$\ny\n$$",
        "$5 for @ and $10",
        "$5-$10 for @ or $20",
        "5$, for @ or 10$",
        "US$5 for @ or US$ 10",
        "$1.50 for @ ($.75 each)",
        "\\$a @ b\\$",
        "$a\n@\nb$",
        "- cheap $$\n- @ $$",
        "cheap $$\n\n@\n\ndear $$",
    ],
)
def test_where_things_count(place):
    body = parse_body(place.replace("@", "[[A]] [t](B) #c"))
    assert [link.name for link in body.links] == ["A", "B"]
    assert [tag for tag, *_ in body.tags] == ["c"]


@pytest.mark.parametrize(
    "place",
    [
        "`@`",
        "``a ` @``",
        "`a\n@`",
        "```\n@\n```",
        "~~~\n```\n@\n~~~",
        "```\n@",
        "````\n```\n@\n```\n````",
        "    @",
        "\t@",
        "- a\n\n      @",
        "- a\n  ```\n  @\n  ```",
        "> ```\n> @\n> ```",
        "<code> @</code>",
        '<PRE class="a">\n\n@\n</pre>',
        "<style>\n@\n</style>",
        "$a @$",
        "$$ @ $$",
        "$$\na\n\n- b\n@\n$$",
        "so $$\n@\n$$",
        "> $$\n> @\n> $$",
        "<!-- @ -->",
        "<!--\n\n@\n\n-->",
        "<!-- kg2rdf:begin -->\n@\n<!-- kg2rdf:end -->",
    ],
)
def test_where_nothing_counts(place):
    body = parse_body(place.replace("@", "[[A]] [t](B) #c (d:: e)"))
    assert (body.links, body.tags, body.fields) == ([], [], [])


@pytest.mark.parametrize(
    "text", ["\\[[A]]", "[\\[A]]", "\\[t](A)", "[t\\](A)", "$1 + K[[t]] + 2$", "$2[[n]]$"]
)
def test_escapes_and_notation(text):
    assert names(text) == []


def test_links_know_their_place():
    text = "`é`\n\n[a\nb](A) $x$ ![[B|c]]"
    found = [(link.line, text[link.start : link.end]) for link in parse_body(text, 5).links]
    assert found == [(7, "[a\nb](A)"), (8, "[[B|c]]")]


def test_a_value_hides_links_as_the_body_does_but_for_indenting():
    assert [
        link.name for link in find_links("    [[A]] `[[B]]`\n\n\t[[C]] $[[D]]$ \\[[E]] <!-- [[F]] -->")
    ] == ["A", "C"]


def test_links_count_in_any_frontmatter_string(make_vault):
    yaml = """\
title: On [[J]]
aliases: ["[[B]]"]
deep: {er: [{still: "see [[C]] and [t](D)"}]}
text: |
  [[E]]
kg: {extra: "[[F]]"}
relationships:
  - {type: part_of, target: "[[G]]", evidence: ["[[H]]"], note: "as [[I]] says"}
"""
    assert read(make_vault({"a.md": f"---\n{yaml}---\n"})).missing() == set("BCDEFGHIJ")


@pytest.mark.parametrize(
    "tag",
    [
        *("a", "a/b-c_d", "3d", "y2031", "2031-01", "日本語", "हिन्दी", "ภาษาไทย", "عَرَبِيّ", "می\u200cروم"),
        *("🚀", "a🇳🇴", "👩🏽\u200d🔬", "❤\ufe0f", "↔\ufe0f", "1\ufe0f\u20e3"),
    ],
)
@pytest.mark.parametrize("form", ["#%s", "a #%s.", "a\t#%s, b", "a\u3000#%s。b", "a\n#%s’s", "> #%s—b"])
def test_tags(tag, form):
    assert [found for found, *_ in parse_body(form % tag).tags] == [tag]


@pytest.mark.parametrize(
    "text",
    [
        "#2031 #٢٠٣١ #１２ #12.",
        "a#b (#c) &#x20; https://example.org/#d",
        "# a\n## b\n#",
        "\\#a",
        "[[A #b]] [[A|see #c]]",
        '<span style="color: #ff0000">a</span>',
    ],
)
def test_what_is_no_tag(text):
    assert parse_body(text).tags == []


def test_tags_ignore_case_and_normal_form(make_vault):
    assert read(make_vault({"a.md": "---\ntags: E\u0301TE\u0301\n---\n#Été #e\u0301te\u0301"})).tags() == {
        "été"
    }
