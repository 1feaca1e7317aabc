"""What a note's text and fields become, without a browser."""

import itertools
import json
import random
import re
from urllib.parse import parse_qs, unquote, urlsplit

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.core.notes.anchors import AnchorFinder, anchor_keys
from kg2rdf.core.notes.body import anchor_key
from kg2rdf.core.notes.mask import comment_spans, mask
from kg2rdf.core.notes.note import parse_note
from kg2rdf.server.explorer.notes import note_page
from kg2rdf.server.explorer.rendering.marking import Marker
from kg2rdf.server.explorer.rendering.text import Opening
from tests.support import EXAMPLE


def walk(nodes):
    for node in nodes:
        if not isinstance(node, str):
            yield node
            yield from walk(node[2:])


def text_of(nodes):
    return "".join(node if isinstance(node, str) else text_of(node[2:]) for node in nodes)


def texts(nodes, name):
    """Of the elements that have this tag or class."""
    return [text_of([node]).strip() for node in walk(nodes) if name in node[0].split(".")]


def addresses(nodes):
    return [node[1]["href"] for node in walk(nodes) if "href" in node[1]]


def notes_linked(nodes):
    links = (urlsplit(address) for address in addresses(nodes) if address.startswith("/note"))
    return [
        parse_qs(link.query)["name"][0] + (link.fragment and "#" + unquote(link.fragment)) for link in links
    ]


@pytest.fixture
def page_of(make_vault):
    numbers = itertools.count()

    def page(text, others=None, **place):
        root = make_vault({"A.md": text, "B.md": "Bee", **(others or {})}, f"vault{next(numbers)}")
        return Vault(root).session.read(lambda snapshot: note_page(snapshot, "A.md", Opening(**place)))

    return page


@pytest.mark.parametrize(
    ("source", "name", "expected"),
    [
        ("| a | b |\n|-|-|\n| [[B\\|x]] | [[B|y]] | z |", "td", ["x", "y", "z"]),
        ("a ==b *c*== d == e `==f==` https://x.test/?g==h==", "mark", ["b c"]),
        ("a %%b\n\n[[B]]%% c `%%d%%` <!-- e --> ^id", "p", ["a  c %%d%%"]),
        ("a\n\n%% never closed\n\nb", "p", ["a"]),
        ("#a/b #1 `#c` [x #d](https://x.test) [[B#e]]", "md-tag", ["#a/b", "#d"]),
        ("- [ ] a\n- [/] b\n  1. [x] c\n- [link](B.md)", "md-box", ["", "/", "✓"]),
        ("> [!faq|wide]- Why *not*\n> b\n> > [!mine]\n> > c", "md-callout-title", ["faq Why not", "mine"]),
        ("> a\n> [!note] b", "blockquote", ["a[!note] b"]),
        ("a[^x] b^[inline [[B]]]\n\n[^x]: one\n[^y]: unused", "li", ["one↩", "inline B↩", "unused"]),
        ("$a_1 * b_1 * [[B]]$ costs $5 or $6", "md-math", ["$a_1 * b_1 * [[B]]$"]),
        ("> $$\n> a\n> - b\n> $$", "pre", ["a\n- b"]),
        ("```dataview\nLIST\n```", "figcaption", ["Dataview query, shown as its source"]),
        ("List<String>, Set<S> and <kbd>K</kbd>", "p", ["List<String>, Set<S> and K"]),
        ("<style>a{}</style>\n\n<iframe src=q>", "p", ["<style>a{}</style>", "<iframe src=q>"]),
        ("<table><tr><td>a<td>b<tr><td>c</table>", "tr", ["ab", "c"]),
        ("<details><summary>a</summary>\n\n*b*\n\n</details>\n\nc", "details", ["a\nb"]),
        ("[Ada]: hello\n\n[//]: # (hidden)\n\n[a][r]\n\n[r]: https://x.test", "p", ["[Ada]: hello", "a"]),
        ("[[Gone]] ![[gone.png]] [x](gone.pdf)", "missing", ["Gone", "gone.png", "x"]),
        ("[[B#Nope]] [[#top]] [[B]]", "md-no-anchor", ["B › Nope"]),
        ("[[Twin]] [[x/Twin]]", "md-ambiguous", ["Twin"]),
        (
            "![[a.canvas]] ![[b.base#View]] [[c.pdf]] [d](x/)",
            "md-remark",
            ["Canvas", "Base", "PDF", "Folder"],
        ),
        ("<!-- kg2rdf:begin -->\n| a |\n|-|\n| [[B]] |\n<!-- kg2rdf:end -->", "a", ["B"]),
    ],
)
def test_what_obsidian_users_write(page_of, source, name, expected):
    others = {"x/Twin.md": "", "y/Twin.md": "", "a.canvas": "{}", "b.base": "", "c.pdf": ""}
    assert texts(page_of(source, others)["text"], name) == expected


def test_web_links(page_of):
    source = (
        "(https://a.test/_x_/(y)). **https://b.test** <me@c.test> [d](HTTP://d.test 't') ![e](https://e.test/e.png) "
        '<a href="https://f.test">f</a> [g](javascript:g) <a href="javascript:h">h</a> [i](//i.test) `https://j.test`'
    )
    text = page_of(source)["text"]
    assert addresses(text) == [
        "https://a.test/_x_/(y)",
        "https://b.test",
        "mailto:me@c.test",
        "HTTP://d.test",
        "https://e.test/e.png",
        "https://f.test",
    ]
    assert all(node[1]["rel"] == "noreferrer" for node in walk(text) if "href" in node[1])
    assert not texts(text, "img") and "javascript:g" in text_of(text) and "javascript:h" in text_of(text)


OTHER = """# Other

Opening [near](Near.md).[^n]

## One

First ^p

### Inner

- a
\t- b ^item
\t\t- c
- d

| h |
|-|
| cell |

^table

## Two

[^n]: Footnote.
"""


@pytest.mark.parametrize(
    ("anchor", "words"),
    [
        ("", "Opening near 1 One First Inner a b c d h cell Two Footnote"),
        ("#One", "One First Inner a b c d h cell"),
        ("#one#Inner", "Inner a b c d h cell"),
        ("#^p", "First"),
        ("#^item", "b c"),
        ("#^table", "h cell"),
        ("#Three", "Not shown the note has no such heading or block"),
    ],
)
def test_an_embed_shows_its_note_section_or_block(page_of, anchor, words):
    text = page_of(f"![[Other{anchor}|_]]", {"x/Other.md": OTHER, "x/Near.md": "", "y/Near.md": ""})["text"]
    leaves = (child for node in walk(text) for child in node[2:] if isinstance(child, str))
    assert sorted(re.findall(r"[^\W_]+", " ".join(leaves))) == sorted(words.split())
    assert notes_linked(text)[1:] == ([] if anchor else ["x/Near.md"])
    assert not texts(text, "pre") and not any("data-line" in node[1] for node in walk(text[0][2:]))


def test_embeds_are_bounded_and_say_so(page_of):
    chain = {f"C{n}.md": f"step{n} ![[C{n + 1}]]" for n in range(9)}
    others = chain | {"Loop.md": "![[A]]", "Big.md": "word " * 30_000}
    said = texts(
        page_of("![[Loop]] ![[C0]] ![[Big]] ![[Big]]" + " ![[B]]" * 100, others)["text"], "md-remark"
    )
    assert list(dict.fromkeys(said)) == [
        "Not shown again: it embeds itself.",
        "Not shown: embeds go 4 deep.",
        "Not shown: a page embeds up to 200,000 characters.",
        "Not shown: a page embeds up to 100 notes.",
    ]


def test_every_part_of_a_long_note_can_be_reached(page_of):
    source = "".join(f"## Head {n}\n\n{'filler ' * 300}word{n}x[^f]\n\n" for n in range(200)) + "[^f]: Foot."
    pages = [page_of(source)]
    pages += (page_of(source, part=part) for part in range(2, pages[0]["parts"] + 1))
    assert len(pages) > 2
    assert [head for page in pages for head in texts(page["text"], "h2")] == [f"Head {n}" for n in range(200)]
    assert all("Foot." in text_of(page["text"]) for page in pages)
    for place in {"anchor": "Head 199"}, {"line": 797}, {"words": ("word199x",)}:
        assert page_of(source, **place)["part"] == len(pages)
    with pytest.raises(Kg2rdfError, match="no part 9"):
        page_of(source, part=9)


def test_one_block_longer_than_a_page_is_cut_too(page_of):
    page = page_of("```\n" + "a line of a log\n" * 30_000 + "needle\n```", words=("needle",))
    assert (page["part"], page["parts"], texts(page["text"], "md-hit")) == (3, 3, ["needle"])


@pytest.mark.parametrize("source", [">" * 5000 + " deep", "- " * 2000 + "deep", "<b>" * 5000 + "deep</b>"])
def test_any_depth_of_nesting_is_shown(page_of, source):
    assert "deep" in text_of(json.loads(json.dumps(page_of(source)["text"])))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_line_ends(page_of, encoding):
    page = page_of("---\r\nkey: é\r\n---\r\n# A\r\n\r\nCafé [[B]]\r\n".encode(encoding))
    assert (texts(page["text"], "p"), page["text"][0][1]["data-line"]) == (["Café B"], 6)
    assert (page["title_line"], texts([page["fields"]], "dd")) == (4, ["é"])


def test_frontmatter_that_does_not_parse_is_shown_as_written(page_of):
    text = page_of("---\nkey: [open\n---\nBody")["text"]
    assert (texts(text, "pre"), texts(text, "p")) == (["key: [open"], ["Body"])
    assert "invalid YAML" in texts(text, "figcaption")[0]


def test_fields_have_their_links_and_lose_nothing_in_silence(page_of):
    source = f"""---
see: "Read [[B|this]], [that](B.md), [site](https://a.test) or https://b.test."
nested: {{inner: [{{deep: "[[B#x]]"}}]}}
status: outer
long: {"x" * 10_005}
kg: {{id: "concept:a", type: concept, status: deprecated, deprecated_by: "concept:c"}}
relationships: [{{type: uses, target: "[[B]]", evidence: ["[[C]]"], own: kept}}, {{target: untyped}}]
---
"""
    page = page_of(source, {"C.md": '---\nkg: {id: "concept:c", type: concept}\n---\n'})
    fields, details = [page["fields"]], [page["asserted"]["rows"][0]["details"]]
    assert notes_linked(fields) == ["B.md", "B.md", "B.md#x", "C.md"]
    assert addresses(fields)[2:4] == ["https://a.test", "https://b.test"]
    assert {"status", "kg.status", "deep"} <= set(texts(fields, "dt")) and "untyped" in text_of(fields)
    assert texts(fields, "md-remark") == ["… and 5 more characters"]
    assert (notes_linked(details), texts(details, "dt")) == (["C.md"], ["evidence", "own"])


def test_a_value_that_the_schema_reads_as_a_link_is_one(page_of):
    ontology = """
node_types:
  book:
    match: {field: {type: book}}
    fields:
      author: {kind: link, by: file.name, split: ";"}
      sequel: {kind: link, by: isbn}
      isbn: text
"""
    others = {"edge-ontology.yaml": ontology, "C.md": "---\ntype: book\nisbn: x1\n---\n"}
    source = "---\ntype: book\nauthor: B; Nobody\nsequel: x1\nother: B\n---\n[sequel:: x1] (author:: C; B)"
    page = page_of(source, others)
    assert (notes_linked([page["fields"]]), texts([page["fields"]], "missing")) == (
        ["B.md", "C.md"],
        ["Nobody"],
    )
    assert notes_linked(page["text"]) == ["C.md", "C.md", "B.md"]


@pytest.mark.parametrize(
    ("words", "text", "marked"),
    [
        (["cafe"], "Café, CAFE\u0301 and cafeteria", ["Café", "CAFE\u0301"]),
        (["strasse", "art"], "Straße start art", ["Straße", "art"]),
        (["解析", "析機"], "これは解析機関です", ["解析機"]),
        (["하", "기계"], "한 기계는", ["기계"]),
        (["שלום"], "שָׁלוֹם", ["שָׁלוֹם"]),
        (["a.b", "(", "two words"], "a.b axb two  words", ["a.b", "two  words"]),
        (["", " ", "\u0301"], "text", []),
    ],
)
def test_marking(words, text, marked):
    assert [text[start:end] for start, end in Marker(words).spans(text)] == marked


def test_an_anchor_has_a_line_just_if_validation_knows_it():
    text = (
        "---\na: b\n---\n# é *One*\n## Notes\n# Two {#own}\n## Notes\n<a name='n'></a>\n\ntext ^b\n\n`^c`\n"
    )
    note = parse_note("A.md", text.encode())
    lines = {
        "É one": 4,
        "notes": 5,
        "notes-1": 7,
        "Two#Notes": 7,
        "own": 6,
        "n": 8,
        "^b": 10,
        "top": 1,
        "^c": None,
    }
    assert {anchor: AnchorFinder(note)(anchor) for anchor in lines} == lines
    known = set().union(*anchor_keys(note))
    assert all((anchor_key(anchor.rpartition("#")[2]) in known) == bool(lines[anchor]) for anchor in lines)


PIECES = [
    *[
        "\n",
        "\n",
        "\n\n",
        "\n\n",
        " ",
        " ",
        " ",
        "\t",
        "\n    ",
        "\n> ",
        "\n- ",
        "\n1. ",
        "\n## ",
        "\n- [/] ",
    ],
    *[
        "*",
        "**",
        "_",
        "~~",
        "==",
        "`",
        "\n```\n",
        "$",
        "$$",
        "%%",
        "\\",
        "|",
        "[",
        "]",
        "(",
        ")",
        "<",
        ">",
        "^[",
    ],
    *["W", "W", "W", "W", " #W ", "[[B]]", "[[C|W]]", "[W](D.md)", " [W][r] ", "\n\n[r]: D.md\n\n", "[^1]"],
    *[
        "\n[^1]: W",
        "\n> [!tip]- W\n> ",
        "\n\n| W | W |\n|-|-|\n| ",
        " https://x.test/W ",
        "![[p.png|9]]",
        "é中",
    ],
    *[
        "<b>",
        "</b>",
        "<div id=view class=side style=top:0>",
        "</div>",
        "<details>",
        "</details>",
        "<W>",
        "<br>",
    ],
    *[
        "<script>",
        "</script>",
        "<img src=p.png onerror=x>",
        '<a href="C.md">W</a>',
        "<form>",
        "<svg onload=x>",
    ],
    *["[W](javascript:x)", "<img src='https://x.test/p.png'>", "\ufdd00\ufdd1", "&#xFDD0;", "\x00"],
]
TAGS = "a b blockquote br code del details div em figcaption figure h2 hr img li mark ol p pre span strong summary sup"
ATTRIBUTES = "alt aria-label data-line data-place dir href open rel role src start tabindex title value width"


def test_random_notes_lose_no_word_hold_nothing_active_and_have_the_links_of_their_record(make_vault):
    chance, numbers = random.Random(19), itertools.count()
    notes = {
        f"N{n}.md": re.sub("W", lambda _: f"w{next(numbers)}w", "".join(chance.choices(PIECES, k=30)))
        for n in range(600)
    }

    def check(snapshot):
        for path, source in notes.items():
            text, body = note_page(snapshot, path)["text"], snapshot.facts(path).note.body
            visible = source
            for start, end in reversed(comment_spans(mask(source))):
                if "%%" in mask(source)[start + 2 : end]:  # one that is never closed is shown as source
                    visible = visible[:start] + " " + visible[end:]
            shown = text_of(text) + " ".join(node[1].get("alt", "") for node in walk(text))
            assert set(re.findall(r"w\d+w", shown)) == set(re.findall(r"w\d+w", visible)), source
            for name, attributes, *_ in walk(text):
                tag, *classes = name.split(".")
                assert tag in f"{TAGS} table td th tr ul".split() and set(attributes) <= set(
                    ATTRIBUTES.split()
                )
                assert all(one.startswith("md-") or one in ("missing", "scroll") for one in classes)
                assert attributes.get("href", "#").startswith(
                    ("#", "/note?", "/_/picture?", "https://x.test")
                )
                assert attributes.get("src") in (None, "/_/picture?path=p.png")
            targets = (snapshot.names.resolve(link.name, path) for link in set(body.links) - body.commented)
            assert set(notes_linked(text)) == {target.path for target in targets if target.path}, source

    Vault(make_vault(notes | dict.fromkeys(["B.md", "C.md", "D.md", "p.png"], ""))).session.read(check)


def test_a_stray_comment_mark_hides_nothing_in_silence(page_of):
    said = text_of(page_of("A %%closed%% one.\n\nUse 100%% here.\n\nThe walrus.")["text"])
    assert "The %% in line 3 is never closed" in said and "The walrus." in said
    assert "A  one." in said


def test_an_excluded_file_is_no_inferred_edge_either(page_of):
    edge = "part_of:: [[A]]"
    files = {".obsidian/app.json": '{"userIgnoreFilters": ["Old/"]}', "Old/C.md": edge, "B.md": edge}
    assert [row["note"]["title"] for row in page_of("Text.", files)["inferred"]["rows"]] == ["B"]


def test_the_example_vault_loses_no_word():
    def check(snapshot):
        for path in snapshot.names.notes:
            page, body = note_page(snapshot, path), snapshot.facts(path).note.body_text
            shown = text_of([*page["text"], page["heading"]])
            assert all(word in shown for word in re.findall(r"\w+", re.sub(r"\[\[[^\]|]*\|", "", body))), path

    Vault(EXAMPLE).session.read(check)
