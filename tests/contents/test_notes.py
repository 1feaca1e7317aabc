"""Tasks, items, sections and the facts of a note's file."""

import os
import random

import pytest
from markdown_it import MarkdownIt

from kg2rdf import Vault
from kg2rdf.core.contents.outline import Outline
from tests.reasoning.support import rows

TASKS = "SELECT ?line ?mark ?text { [] kg:startLine ?line ; kg:mark ?mark ; kg:itemText ?text }"


@pytest.mark.parametrize(
    ("body", "tasks"),
    [
        ("- [ ] a\n* [x] b\n+ [X] c\n\n3) [/] d\n", ["1   a", "2 x b", "3 X c", "5 / d"]),
        ("- [é] ünï\n- [ ]\n- [ ]\ttab", ["1 é ünï", "2   ", "3   tab"]),
        ("- [ ] one\n  two ^id\n  - three\n\n  four\n", ["1   one two ^id four"]),
        ("- [ ] one ^id\n  ```\n  code\n  ```\n", ["1   one"]),
        ("> [!todo]\n> - [ ] a\n>   b\n> - [x] c\n", ["2   a b", "4 x c"]),
        ("Text\n2. [ ] late\n", ["2   late"]),
        ("- a\n\t\t- [ ] deep\n", ["2   deep"]),
        ("- [ ] typing\n  - \n", ["1   typing"]),
        ("- - [ ] inner\n", ["1   inner"]),
        ("- [ ] a %% secret %% b\n%% more %%", ["1   a b"]),
        ("<br>\n- [ ] a\n- other #tag\n", ["2   a"]),
        ("- [] a\n- [ab] b\n- [x](url)\n-[ ] c\n- \\[ ] d\n- `[ ]` e\n\n[ ] f\n", []),
        ("```\n- [ ] a\n```\n\n    - [ ] b\n\n$$\n- [ ] c\n$$\n", []),
        ("%%\n- [ ] a\n%%\n<!--\n- [ ] b\n-->\n- [ ] c", ["7   c"]),
        ("<!-- kg2rdf:begin -->\n\n- [ ] copy\n\n<!-- kg2rdf:end -->\n", []),
        ("\ufeff---\r\nx: 1\r\n---\r\n- [ ] saved on Windows\r\n", ["4   saved on Windows"]),
    ],
)
def test_what_is_a_task(make_vault, body, tasks):
    assert rows(Vault(make_vault({"a.md": body}), cache=False), TASKS) == tasks


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("[due:: 2031-03-01] (hours:: 1.50) [who:: [[b]], [[c]]]", "due 2031-03-01|hours 1.5|who b|who c"),
        ("due date:: soon", "due_x0020_date soon"),
        ("📅 2031-03-01 ⏳2031-02-01 🛫 2031-01-01", "due 2031-03-01|scheduled 2031-02-01|start 2031-01-01"),
        ("🗓️ [[2031-03-01]] ✅ 2031-02-30 🔽", "completion 2031-02-30|due 2031-03-01|priority low"),
        (
            "🔁 every week on Monday 🆔 007 ⛔ a, b #tag",
            "dependsOn a|dependsOn b|id 007|repeat every week on Monday",
        ),
        ("✅ done, and `📅 2031-03-01` is code", ""),
    ],
)
def test_the_fields_of_a_task(make_vault, text, fields):
    vault = Vault(make_vault({"a.md": f"- [ ] {text}\n- [ ] other\n", "b.md": ""}), cache=False)
    query = 'SELECT (STRAFTER(STR(?p), "#") AS ?key) ?v { ?t ?p ?v FILTER STRSTARTS(STR(?p), STR(item:)) }'
    assert "|".join(rows(vault, query)) == fields


def test_a_date_is_a_date_only_if_it_exists(make_vault):
    vault = Vault(make_vault({"a.md": "- [ ] 📅 2031-02-28\n- [ ] 📅 2031-02-30\n"}))
    assert rows(vault, "SELECT ?d { [] item:due ?d FILTER (DATATYPE(?d) = xsd:date) }") == ["2031-02-28"]


def test_items_nest_past_plain_ones_and_keep_their_own_tags_and_links(make_vault):
    body = "- top #A\n  - plain [[x]]\n    - [ ] low [[b]] ![[pics/k.svg]] #b\n"
    body += "- [ ] next\n\t\t- [ ] deep\n\t\t\t- [ ] deeper\n"
    vault = Vault(make_vault({"a.md": body, "b.md": "", "pics/k.svg": ""}))
    pairs = "SELECT ?a ?b { [] kg:startLine ?a ; kg:parentItem/kg:startLine ?b }"
    assert rows(vault, pairs) == ["3 1", "5 4", "6 5"]
    assert rows(vault, "SELECT ?l ?t { [] a kg:Item ; kg:startLine ?l ; kg:itemTag ?t }") == ["1 a", "3 b"]
    assert rows(vault, "SELECT ?to { [] kg:itemLink/(kg:path|kg:file) ?to }") == ["b.md", "pics/k.svg"]


def test_sections_and_what_stands_under_them(make_vault):
    body = '---\nup: "[[b]]"\n---\n[[b]]\n# One #\n### C# `x`\n![[b]]\n\n'
    body += "Two\n---\ncites:: [[b]]\n```\n# no\n```\n%% \n# no\n%%\n#tag\n"
    vault = Vault(make_vault({"a.md": body, "b.md": ""}))
    query = "SELECT ?l ?n ?s ?p { ?s kg:startLine ?l ; kg:level ?n OPTIONAL { ?s kg:parentSection ?p } }"
    assert rows(vault, query) == ["5 1 One None", "6 3 C# `x` One", "9 2 Two One"]
    query = "SELECT ?l ?s ?e { ?m kg:line ?l OPTIONAL { ?m kg:under ?s } OPTIONAL { ?m kg:embed ?e } }"
    assert rows(vault, query) == ["11 Two None", "2 None None", "4 None None", "7 C# `x` True"]


def test_a_heading_in_an_inner_quote_or_item_is_inside_the_outer_ones(make_vault):
    vault = Vault(make_vault({"a.md": "> ## A\n> > # B\n\n- ## C\n  - # D\n- # E\n"}))
    assert rows(vault, "SELECT ?s ?p { ?s kg:parentSection ?p }") == ["B A", "D C"]


def test_the_end_of_a_quote_is_found_once_for_all_its_headings(monkeypatch):
    calls = []
    monkeypatch.setattr(Outline, "_index_after", lambda *given: calls.append(given) or 50)
    assert len(Outline("> # h\n" * 50, 1).sections) == 50 and len(calls) == 1


def test_a_heading_in_a_callout_or_an_item_holds_only_there(make_vault):
    body = "## Top\n> [!quote]\n> # Aside\n> [[b]]\n> # Next\n\n[[b]]\n- ### Item\n  [[b]]\n- [[b]]\n## End\n"
    vault = Vault(make_vault({"a.md": body, "b.md": ""}))
    assert rows(vault, "SELECT ?l ?s { [] kg:line ?l ; kg:under ?s }") == [
        "10 Top",
        "4 Aside",
        "7 Top",
        "9 Item",
    ]
    assert rows(vault, "SELECT ?s ?p { ?s kg:parentSection ?p }") == ["Aside Top", "Item Top", "Next Top"]


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("# One two\n\n1. three\n- [x] four-five, it's — [six](http://a.b/c) <br> `code`", 6),
        ("日本語、 and %% no %% <!-- no --> $x + y$", 4),
        ("", 0),
    ],
)
def test_words(body, words):
    assert Outline(body, 1).words == words


@pytest.mark.parametrize("body", ["Then\n$$\nx\n=\ny\n$$", "Para\n%%\nhidden\n---\n%%"])
def test_an_underline_in_math_or_a_comment_makes_no_heading(body):
    assert Outline(body, 1).sections == []


def test_the_facts_of_a_file(make_vault):
    names = [
        "a/b/2031-03-01 Fair",
        "202303011230 Idea",
        "2031_03_02",
        "2031-02-30",
        "isbn 9782031030112",
        "12345678",
    ]
    root = make_vault({f"{name}.md": "é" for name in names})
    os.utime(root / "12345678.md", (0, 86400.5))
    vault = Vault(root)
    assert rows(vault, "SELECT ?d ?f { [] kg:day ?d ; kg:folder ?f }") == [
        "2023-03-01 ",
        "2031-03-01 a/b",
        "2031-03-02 ",
    ]
    query = 'SELECT ?s ?m { [] kg:name "12345678" ; kg:size ?s ; kg:modified ?m }'
    assert rows(vault, query) == ["2 1970-01-02T00:00:00Z"]
    os.utime(root / "12345678.md", (0, 0))
    assert rows(vault, query) == ["2 1970-01-01T00:00:00Z"]


def _listed(choose, indent=""):
    for _ in range(choose.randint(1, 3)):
        bullet = choose.choice(["- ", "* ", "1. ", "-   "])
        yield f"{indent}{bullet}{choose.choice(['[ ] ', '[x] ', ''])}{choose.choice(['wörd', '日本', '**b**'])}"
        inner = indent + " " * len(bullet)
        yield from choose.choice(
            [[], [], [""], [inner + "more"], [inner + "```", inner + "- [ ] no", inner + "```"]]
        )
        yield from _listed(choose, inner) if len(indent) < 8 and choose.random() < 0.4 else ()


@pytest.mark.parametrize("seed", range(60))
def test_lists_and_headings_are_those_that_another_parser_finds(seed):
    choose, lines = random.Random(seed), []
    for _ in range(5):
        block = choose.choice([list(_listed(choose)), ["## Héad"], ["Under", "==="], ["Prose"]])
        margin = choose.choice(["", "", "> "])
        lines += [*(margin + line for line in block), "", "***", ""]
    body, items, headings, around = "\n".join(lines), [], [], [None]
    for token in MarkdownIt().parse(body):
        if token.type == "list_item_open":
            items.append((token.map[0] + 1, around[-1]))
            around.append(token.map[0] + 1)
        elif token.type == "list_item_close":
            around.pop()
        elif token.type == "heading_open":
            headings.append((token.map[0] + 1, int(token.tag[1])))
    outline = Outline(body, 1)
    assert [(item.line, item.parent and item.parent.line) for item in outline.items] == items
    assert [(section.line, section.level) for section in outline.sections] == headings
    assert not any("no" in item.text for item in outline.items)
