"""The finder of links agrees with markdown-it and Python's HTML parser, and every link can take a new name."""

import os
import random
from html.parser import HTMLParser
from urllib.parse import unquote

import pytest
from markdown_it import MarkdownIt

from kg2rdf.core.notes.body import parse_body
from kg2rdf.core.notes.links import DEFINITION
from kg2rdf.editing.link_splices import body_links, name_splice
from kg2rdf.editing.splices import apply

SEEDS = range(int(os.environ.get("KG2RDF_TEST_SEEDS", "3")))
LABELS = ["r", "R", "a b", "A  B", "é", "É", "1", "x\\]", "none"]
URLS = [
    "A.md",
    "d/é.png",
    "a%20b.md#h",
    "a&amp;b.png",
    "a&#38;b.md",
    "../x(1).pdf",
    "#top",
    "https://e.org/a",
]
NAMES = [
    "B.md",
    "a b/ü.png",
    "it's (1).md",
    'a"b.md',
    "a&amp;b.md",
    "50%.png",
    "a#b?.md",
    "x:y,.png",
    "$a$`b`.md",
]
MARGINS = [("", "")] * 4 + [("> ", "> "), ("- ", "  "), ("1. ", "   "), ("> - ", ">   "), ("# ", "")]


def some_span(rng):
    label, url, quote = rng.choice(LABELS), rng.choice(URLS), rng.choice(["'", '"', ""])
    key = rng.choice(["a href", "A HREF", "img src", "img alt='>' Src", "img data-src", "img\nsrc"])
    spans = [
        f"[{label}]",
        f"[{label}][]",
        f"[日本 *x*][{label}]",
        f"![i][{label}]",
        f"[![i]({url})][{label}]",
    ]
    spans += [f"[t]({url})", f'![t](<{url}> "t")', f"<{key}={quote}{url}{quote}>", "word", "[key:: value]"]
    return rng.choice(["{}"] * 6 + ["`{}`", "**{}**", "x <!-- {} -->", "({})"]).format(rng.choice(spans))


def some_block(rng):
    label, url = rng.choice(LABELS[:-1]), rng.choice(URLS)
    prose = "So " + "".join(some_span(rng) + rng.choice([" ", ", ", "\nand "]) for _ in range(3))
    defined = [f"[{label}]: {url}", f"[{label}]:\n<{url}> 'title'", f"[{label}]: prose words"]
    first, rest = rng.choice(MARGINS)
    if first == "# ":
        return first + prose.replace("\n", " ")
    text = rng.choice([prose] * 4 + defined + [f"```\n{prose}\n{defined[0]}\n```", f"a\n{defined[0]}"])
    return first + text.replace("\n", "\n" + rest)


def some_body(rng):
    return "\n\n".join(some_block(rng) for _ in range(rng.randrange(1, 9)))


class Rendered(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.links = []
        self.feed(MarkdownIt().render(text))

    def handle_starttag(self, tag, attributes):
        for key, url in attributes:
            if key in ("href", "src") and not url.startswith("https:"):
                name, _, anchor = map(unquote, url.partition("#"))
                self.links.append((name, anchor, key == "src"))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_links_are_those_of_the_rendered_page(seed):
    rng = random.Random(seed)
    for text in (some_body(rng) for _ in range(150)):
        links = parse_body(text).links
        assert [(*link[:2], link.embed) for link in links if link.form != DEFINITION] == Rendered(
            text
        ).links, text
        assert all(link.line == 1 + text.count("\n", 0, link.start) for link in links)


@pytest.mark.parametrize("seed", SEEDS)
def test_every_link_reads_back_with_its_new_name(seed):
    rng = random.Random(seed)
    for text in (some_body(rng) for _ in range(150)):
        name, links = rng.choice(NAMES), body_links(text)
        new = apply(text, [name_splice(text, link, name) for link in links if link.name])
        assert [link[:2] for link in body_links(new)] == [
            (link.name and name, link.anchor) for link in links
        ], new
        assert Rendered(new).links == [(old and name, *rest) for old, *rest in Rendered(text).links], new
