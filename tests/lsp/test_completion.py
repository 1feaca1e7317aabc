import random
import re

import pytest
import yaml

from tests.lsp.client import CURSOR

BOOK = "Library/new.md"


def front(lines):
    return f"---\n{lines}\n---\n"


@pytest.mark.parametrize(
    ("typed", "label", "left"),
    [
        ("aut‸", "author", "author: "),
        ("aut‸: x", "author", "author: x"),
        ("status: rea‸", "reading", "status: reading"),
        ("status: ‸ # why", "read", "status: read # why"),
        ("status: on‸", "on hold: later", 'status: "on hold: later"'),
        ("status: 'on‸", "on hold: later", "status: 'on hold: later'"),
        ("status: re‸xx", "read", "status: read"),
        ("author: Ad‸, Bo (editor)", "Ada Lovelace", 'author: "[[Ada Lovelace]], Bo (editor)"'),
        ("author: Ad‸a Lovelace", "Ada Lovelace", 'author: "[[Ada Lovelace]]"'),
        ("mood: s‸ and long", "sandy", "mood: sandy and long"),
        ("mood: s‸長い文", "sandy", "mood: sandy長い文"),
        ("lent: ‸", "true", "lent: true"),
        ("shop:\n  city: x\n  ‸", "kind", "shop:\n  city: x\n  kind: "),
        ("shop: {city: x, kind: ‸}", "used", "shop: {city: x, kind: used}"),
        ("author: ‸", "Ada Lovelace", 'author: "[[Ada Lovelace]]"'),
        ("author: [[Ad‸", "Ada Lovelace", 'author: "[[Ada Lovelace]]"'),
        ("author: [[Ad‸]]", "Ada Lovelace", 'author: "[[Ada Lovelace]]"'),
        ('author: "[[Ad‸', "Ada Lovelace", 'author: "[[Ada Lovelace]]"'),
        ('author: "[[Ad‸"', "Ada Lovelace", 'author: "[[Ada Lovelace]]"'),
        ("author: '[[O‸]]'", "O'Brien", "author: '[[O''Brien]]'"),
        ('author: ["[[Dune]]",\n  "[[love‸', "Ada Lovelace", 'author: ["[[Dune]]",\n  "[[Ada Lovelace]]"'),
        ('author: ["[[Dune]]", "[[love‸]', "Ada Lovelace", 'author: ["[[Dune]]", "[[Ada Lovelace]]"]'),
        ('author: ["[[Dune]]", [[love‸]', "Ada Lovelace", 'author: ["[[Dune]]", "[[Ada Lovelace]]"]'),
        ('author: ["[[love‸, "[[Dune]]"]', "Ada Lovelace", 'author: ["[[Ada Lovelace]]", "[[Dune]]"]'),
        ('author: [a, [[love‸, "[[Dune]]"]', "Ada Lovelace", 'author: [a, "[[Ada Lovelace]]", "[[Dune]]"]'),
        ('author: "[[Dune]]", "[[love‸]]"', "Ada Lovelace", 'author: "[[Dune]]", "[[Ada Lovelace]]"'),
        ('author: "[[love‸]"', "Ada Lovelace", 'author: "[[Ada Lovelace]]"'),
        ('shop: {kind: "u‸}', "used", 'shop: {kind: "used"}'),
        ('x: "a [[Du‸]]\n  b"', "Dune", 'x: "a [[Dune]]\n  b"'),
        ("x: 'a\n  b: [[O‸\n\n  c'", "O'Brien", "x: 'a\n  b: [[O''Brien]]\n\n  c'"),
        ("x: a\n  [[Du‸]] b", "Dune", "x: a\n  [[Dune]] b"),
        ('author:\n  - "[[Du‸\n  - "[[Adages]]"', "Dune", 'author:\n  - "[[Dune]]"\n  - "[[Adages]]"'),
        ("author:\n- [[‸", "Ada Lovelace", 'author:\n- "[[Ada Lovelace]]"'),
        ("sequel: Du‸", "X1", "sequel: X1"),
        ("sequel: x‸", "X1", "sequel: X1"),
        ("mood: s‸", "sandy", "mood: sandy"),
        ("mo‸", "mood", "mood: "),
        ("categories: ‸", "Books", "categories: Books"),
        ("tags: [a, fic‸", "fiction/space", "tags: [a, fiction/space"),
        ("kg:\n  id: a:b\n  t‸", "type", "kg:\n  id: a:b\n  type: "),
        ("kg:\n  type: per‸", "person", "kg:\n  type: person"),
        ("kg: {status: ‸}", "draft", "kg: {status: draft}"),
        ("kg:\n  deprecated_by: Mar‸", "person:mary", "kg:\n  deprecated_by: person:mary"),
        ("relationships:\n  - ‸", "type", "relationships:\n  - type: "),
        ("relationships:\n  - type: ment‸", "mentored", "relationships:\n  - type: mentored"),
        ('relationships:\n  - "#ment‸ [[Dune]]"', "mentored", 'relationships:\n  - "#mentored [[Dune]]"'),
        ("relationships:\n- confidence: ‸", "high", "relationships:\n- confidence: high"),
        ("relationships:\n- status: d‸", "disputed", "relationships:\n- status: disputed"),
        ("x: |\n  see [[Du‸", "Dune", "x: |\n  see [[Dune]]"),
        ('title: "😀 [oops\nbad: [\nstatus: ‸', "read", 'title: "😀 [oops\nbad: [\nstatus: read'),
    ],
)
def test_in_frontmatter(editor, typed, label, left):
    assert editor.offers(front(typed), BOOK)[label] == front(left)


@pytest.mark.parametrize(
    ("typed", "label", "left"),
    [
        ("😀 [[lovel‸ and on", "Ada Lovelace", "😀 [[Ada Lovelace]] and on"),
        ("[[love ad‸]]", "Ada Lovelace", "[[Ada Lovelace]]"),
        ("[[Ad‸xx#Work|her]]", "Ada Lovelace", "[[Ada Lovelace#Work|her]]"),
        ("[[Ad‸ or [[Dune]]", "Ada Lovelace", "[[Ada Lovelace]] or [[Dune]]"),
        ("[[count‸", "Ada Lovelace (Countess)", "[[Ada Lovelace|Countess]]"),
        ("| [[count‸", "Ada Lovelace (Countess)", "| [[Ada Lovelace\\|Countess]]"),
        ("[[歴史‸", "東京の歴史 100%", "[[東京の歴史 100%]]"),
        ("[[Tw‸", "b/Twin", "[[b/Twin]]"),
        ("[[people/M‸", "Mary Somerville", "[[Mary Somerville]]"),
        ("![[‸", "cover.png", "![[cover.png]]"),
        ("[[Ada Lovelace#‸]]", "Early life", "[[Ada Lovelace#Early life]]"),
        ("[[Ada Lovelace#^‸", "^born", "[[Ada Lovelace#^born]]"),
        ("# Mine\n[[#‸", "Mine", "# Mine\n[[#Mine]]"),
        ("[her](Ada‸)", "people/Ada Lovelace.md", "[her](people/Ada%20Lovelace.md)"),
        ("[a](<Ada L‸>)", "people/Ada Lovelace.md", "[a](<people/Ada Lovelace.md>)"),
        ("[a](<歴史‸)", "東京の歴史 100%.md", "[a](<東京の歴史 100%25.md>)"),
        ("[a](<Ada Lovelace.md#‸", "early-life", "[a](<Ada Lovelace.md#early-life>)"),
        ("```dataview\nLIST FROM [[Du‸]]\n```", "Dune", "```dataview\nLIST FROM [[Dune]]\n```"),
        ("[a](Ada%20Lovelace.md#‸", "early-life", "[a](Ada%20Lovelace.md#early-life)"),
        ("a\r\nb #fic‸\r\n", "fiction/space", "a\r\nb #fiction/space\r\n"),
        ("[mentored:: [[Ma‸]", "Mary Somerville", "[mentored:: [[Mary Somerville]]]"),
        ("[[Ma‸]", "Mary Somerville", "[[Mary Somerville]]"),
        ("mood:: sa‸ndy day", "sandy", "mood:: sandy day"),
        ("a #fic‸tion/space.", "fiction/space", "a #fiction/space."),
        ("mentored:: Ma‸", "Mary Somerville", "mentored:: [[Mary Somerville]]"),
        ("---\ncategories: Books\nstatus: ‸", "read", "---\ncategories: Books\nstatus: read"),
    ],
)
def test_in_the_body_and_in_unclosed_frontmatter(editor, typed, label, left):
    assert editor.offers(typed)[label] == left


@pytest.mark.parametrize(
    "typed",
    [
        "so ‸",
        "`[[‸`",
        "```\n[[‸\n```",
        "[[Dune]] ‸",
        "[[Dune|‸",
        "#‸",
        "[a](https://‸",
        "[a](<https://‸",
        "---‸\na: 1\n---\n",
        "a #mine‸",
        "[[kg2rdf‸",
        "[[edge-ont‸",
        *map(front, ["tags: ‸[a, b]", 'mentored: ‸["[[Dune]]"]', 'mentored: [‸"[[Dune]]"]', "mood: ‸# why"]),
        *map(front, ["mood: ‸long", "tags:\n‸\n  - a", "bad: [\ntags: ‸[a]"]),
    ],
)
def test_nothing_is_offered(editor, typed):
    assert editor.offers(typed) == {}


def test_keys_follow_the_type_and_skip_those_that_are_there(editor):
    keys = list(editor.offers(front("categories: Books\npages: [\n‸\nisbn: a")))
    assert keys[0] == "author" and "status" in keys and not {"pages", "isbn"} & set(keys)
    assert "isbn" not in editor.offers(front("is‸"), "people/new.md")
    assert next(iter(editor.offers(front("kg: {type: mechanism}\n‸")))) == "polarity"
    entries = front("relationships:\n  - type: a\n    note: b\n  - target: c\n    ‸")
    assert {"type", "note", "target"} & set(editor.offers(entries)) == {"type", "note"}


def test_every_key_that_is_offered_for_a_relationship_is_known(editor):
    keys = editor.offers(front("relationships:\n  - ‸"))
    editor.type(
        "new.md", front("relationships:\n  -\n" + "\n".join(f"    {key}: x" for key in [*keys, "odd"]))
    )
    assert [text for code, text in editor.marks("new.md") if code == "KG302"] == ["odd"]


def test_targets_of_the_right_type_come_first(editor):
    assert list(editor.offers("[[Ada‸"))[:2] == ["Ada Lovelace", "Adages"]
    people = ["Ada Lovelace", "Mary Somerville", "O'Brien"]
    assert list(editor.offers("[[‸"))[:3] != people
    assert list(editor.offers(front("author: [[‸"), BOOK))[:3] == people
    assert list(editor.offers(front("relationships:\n- target: ‸\n  type: mentored")))[:3] == people
    assert list(editor.offers(front('relationships:\n- "#mentored [[‸')))[:3] == people


def test_then_come_those_that_the_key_has_elsewhere(editor):
    editor.type("other.md", front('shelf: ["[[Unwritten]]", "[[Mary Somerville]]"]'))
    assert list(editor.offers(front("shelf: [[‸")))[:3] == ["Mary Somerville", "Unwritten", "Ada Lovelace"]
    editor.type("Unwritten.md", "")
    assert list(editor.offers(front("shelf: ‸")).values())[1:] == [front('shelf: "[[Unwritten]]"')]


def test_a_link_that_the_list_has_is_not_offered_again(editor):
    assert next(iter(editor.offers(front('author:\n- "[[Ada Lovelace]]"\n- ‸'), BOOK))) == "Mary Somerville"
    assert list(editor.offers(front("genres: epic ; ‸"), BOOK)) == ["saga"]


def test_accents_need_not_be_typed(editor):
    editor.type("Café.md", "")
    assert editor.offers("[[cafe‸") == editor.offers("[[CAFÉ‸") == {"Café": "[[Café]]"}


def test_what_the_other_entries_imply(editor):
    entry = 'relationships:\n- target: "[[Mary Somerville]]"\n'
    assert list(editor.offers(front(entry + "  target_id: ‸"))) == ["person:mary"]
    assert next(iter(editor.offers(front(entry + "related:\n- ‸")))) == "Mary Somerville"
    assert next(iter(editor.offers(front("kg: {type: person}\ntags: ‸")))) == "kg/person"


def test_unsaved_notes_and_tags_come_and_go(editor):
    editor.type("Zebra.md", "#zoology")
    assert (list(editor.offers("[[Zeb‸")), list(editor.offers("a #zoo‸"))) == (["Zebra"], ["zoology"])
    editor.type("Zebra.md", "---\ncategories: Books\nkg: {type: person}\n---\n")
    assert list(editor.offers(front("author: ‸"), BOOK))[3] == "Zebra"
    editor.close("Zebra.md")
    assert editor.offers("[[Zeb‸") == editor.offers("a #zoo‸") == {}


def test_a_half_typed_tag_is_not_in_use(editor):
    editor.type("new.md", "#quince and #quack")
    editor.settle()
    assert list(editor.offers("#quince and #qu‸")) == ["quince"]


def test_a_long_list_is_cut_and_marked(editor):
    found = editor.at("completion", "new.md", front("relationships:\n- type: ‸"))
    assert (len(found.items), found.is_incomplete) == (50, True)


_ENTRIES = [
    "author: [\"[[Ad]]\", '[[Dune|d]]']  # k1",
    "status:  # k2\n  re",
    "tags: [fic, k3]",
    "genres:\n\n  - ep # k4\n  -  \n  - k5",
    "mood: s k6\n  k7",
    "shop: {city: k8, kind: u}",
    "editor: Ad, k9",
    "note: |\n  k10 [[Du\n  \n  k11",
    "kg:\n  type: b\n  \n  id: k12",
    "lent:  ",
    'sequel: "x k13"',
]


def leaves(node, keys=()):
    if isinstance(node, dict):
        return [leaf for key, item in node.items() for leaf in leaves(item, (*keys, key))]
    return (
        [leaf for item in node for leaf in leaves(item, keys)] if isinstance(node, list) else [(keys, node)]
    )


def test_a_completion_anywhere_in_sound_frontmatter_keeps_all_else(editor):
    entries, accepted = random.Random(18).sample(_ENTRIES, len(_ENTRIES)), 0
    for text in ("\n".join(entries[first : first + 3]) for first in range(0, len(entries), 2)):
        before = [leaf for leaf in leaves(yaml.load(text + "\n", yaml.BaseLoader)) if leaf[1]]
        for at in range(len(text) + 1):
            typed = text[:at] + CURSOR + text[at:]
            others = set(re.findall(r"k\d+", re.sub(rf"\w*{CURSOR}\w*", "", typed)))
            for left in list(editor.offers(front(typed), BOOK).values())[:8]:
                after = leaves(yaml.load(left[4:-4], yaml.BaseLoader))
                lost = [leaf for leaf in before if leaf not in after]
                is_rekeyed = all(value in dict(map(reversed, after)) for _, value in lost)
                assert len(lost) <= 1 or is_rekeyed, (typed, left)
                assert others <= set(re.findall(r"k\d+", left)), (typed, left)
                assert re.findall(" # k.*", left) == re.findall(" # k.*", text), (typed, left)
                accepted += 1
    assert accepted > 200


def test_no_place_in_a_broken_note_fails(editor):
    text = "---\nkg: {type: [a\n- \"x\\\n? :\nauthor: [[A#\n\t}: '\n---\n[[#^ [a](#\nk:: #"
    for at in range(len(text) + 1):
        for left in editor.offers(text[:at] + CURSOR + text[at:], BOOK).values():
            assert left.count("\n") == text.count("\n")
        editor.at("hover", BOOK, text[:at] + CURSOR + text[at:])
