"""Frontmatter: its fences, YAML 1.2 and JSON, tags and aliases, and what is said when it is invalid."""

import json

import pytest

from kg2rdf import Vault
from kg2rdf.core.notes.note import parse_note
from tests.reading.support import findings, read


def note(yaml, body=""):
    return parse_note("a.md", f"---\n{yaml}\n---\n{body}".encode())


def data(parsed):
    return {key: node.data() for key, node in parsed.frontmatter.items()}


@pytest.mark.parametrize(
    ("text", "title"),
    [
        ("---\ntitle: T\n---", "T"),
        ("---  \ntitle: T\n--- \t\nbody", "T"),
        ("---\ntitle: a --- b\n---\n---\ntitle: U\n---\n", "a --- b"),
        ("---\ntitle: |\n  T\n  ---\n---\n", "T\n---"),
        ("---\n---\ntitle: T\n---\n", "a"),
        ("---\n# only a comment\n---\n", "a"),
        ("\n---\ntitle: T\n---\n", "a"),
        (" ---\ntitle: T\n---\n", "a"),
        ("----\ntitle: T\n---\n", "a"),
        ("---\ntitle: T\n----\n", "a"),
        ("---\ntitle: T\n...\n", "a"),
    ],
)
def test_fences(text, title):
    parsed = parse_note("a.md", text.encode())
    assert (parsed.identity().title or parsed.name, parsed.flaws) == (title, [])


def test_unclosed_frontmatter_is_body():
    parsed = parse_note("a.md", b"---\ntitle: [[T]] #tag\n")
    assert (parsed.frontmatter, parsed.flaws, [tag[:2] for tag in parsed.tags()]) == ({}, [], [("tag", 2)])
    assert [link.name for link in parsed.body.links] == ["T"]


@pytest.mark.parametrize(
    "options", [{}, {"indent": "\t"}, {"separators": (",", ":")}, {"ensure_ascii": False}]
)
def test_json(options):
    given = {
        "title": "😀 a/b \u2028 \x85 \x7f \x9d \U0010fffd",
        "tags": ["x"],
        "grid": [["a", "b"]],
        "k": {"n": "1"},
    }
    parsed = note(json.dumps(given, **options))
    assert (data(parsed), parsed.flaws) == (given, [])


@pytest.mark.parametrize(
    ("written", "datatype"),
    [
        *(
            (text, None)
            for text in ("No", "yes", "on", "2031-02-30", "2031-13-01", "12:30", "007", "1.10", "1_000")
        ),
        ("2031-02-28T25:00:00", None),
        ("12", "integer"),
        ("-1.5", "decimal"),
        ("true", "boolean"),
        ("2032-02-29", "date"),
        ("2031-02-28T10:00:00Z", "dateTime"),
    ],
)
def test_scalars(written, datatype):
    node = note(f"k: {written}").frontmatter["k"]
    assert (node.value, node.datatype) == (written, datatype)


@pytest.mark.parametrize("text", ["1984", "1.10", "007", "1e3", "0x1F", "2031-02-28", "true", "No", ".inf"])
def test_a_title_or_alias_is_its_text(text):
    parsed = note(f"title: {text}\naliases: [{text}]")
    assert (parsed.identity().title or parsed.name, [alias[:2] for alias in parsed.aliases()]) == (
        text,
        [(text, 3)],
    )


def test_a_numeric_title_is_a_string_that_resolves(make_vault):
    vault = read(
        make_vault(
            {
                "a.md": "[[1.10]] [[2031-02-28]]",
                "b.md": "---\ntitle: 1.10\n---",
                "c.md": "---\nalias: 2031-02-28\n---",
            }
        )
    )
    assert vault.links() == {"b.md", "c.md"}


def test_empty_values_and_null_items_are_absent(make_vault):
    yaml = 'title:\ntags: [~, "", x]\naliases:\n  -\n  - null\n'
    yaml += 'kg:\nrelated:\nrelationships: ""\nk: ""\nl: [null, v]\nm: []'
    root = make_vault({"a.md": f"---\n{yaml}\n---\n"})
    vault = read(root)
    assert (vault.label(), vault.tags(), vault.aliases(), vault.field("l")) == ("a", {"x"}, set(), {"v"})
    assert vault.field("k") == vault.field("m") == set()
    assert findings(root) == []


@pytest.mark.parametrize(
    "yaml",
    [
        "tags: [a, b/c]",
        "tags: a, b/c",
        'tags: "#a #b/c"',
        "tag: a,b/c,",
        'tags:\n- "#a, #b/c"',
        "tag: a\nTags: b/c",
    ],
)
def test_tag_forms(yaml):
    assert [tag.text for tag in note(yaml).tags()] == ["a", "b/c"]


@pytest.mark.parametrize("yaml", ["aliases: A, b", "alias: A, b", 'aliases: ["A, b"]', "Aliases:\n- A, b"])
def test_alias_forms(yaml):
    assert [alias.text for alias in note(yaml).aliases()] == ["A, b"]


@pytest.mark.parametrize(
    ("yaml", "expected"),
    [
        ("a: b\n\t\nc:\n-\td", {"a": "b", "c": ["d"]}),
        ("a: !important", {"a": "!important"}),
        ("a: !very important", {"a": "!very important"}),
        ("a: !!str null", {"a": "null"}),
        ("a: &x {b: c}\nd: {<<: *x, e: f}", {"a": {"b": "c"}, "d": {"b": "c", "e": "f"}}),
        ('"<<": {b: c}', {"<<": {"b": "c"}}),
        ("2030: x\ntrue: y", {"2030": "x", "true": "y"}),
        ("at: [[51.5, -0.1]]", {"at": [["51.5", "-0.1"]]}),
        ("a: !!python/object/apply:os.getcwd []", {"a": []}),
    ],
)
def test_valid_yaml_loses_nothing(yaml, expected):
    parsed = note(yaml)
    assert (data(parsed), parsed.flaws) == (expected, [])


@pytest.mark.parametrize(
    ("yaml", "line", "why"),
    [
        ("a: b\ntitle: Knots: two", 3, "colon"),
        ("a: b\nheld: {{date}}", 3, "{{template}}"),
        ("held: {{date}} noon", 2, "{{template}}"),
        ("up: [[{{title}}]]", 2, "{{template}}"),
        ("tags:\n\t- a", 3, "tab"),
        ("a: b\nup: [[A]], [[B]]", 3, "link needs quotes"),
        ("cover: ![[a.png]]", 2, "link needs quotes"),
        ("see: [text](a.md)", 2, "link needs quotes"),
        ("a:\xa0b\nc: d", 2, "no-break space"),
        ("by: @ada", 2, "needs quotes"),
        ("by: *ada", 2, "quote"),
        ('at: "C:\\Users\\me"', 2, "backslash"),
        ('a: "open\nb: c', 2, "end of stream"),
        ("a: b\nc: \x01", 3, "control character"),
        ("- a\n- b", 2, "not a mapping"),
    ],
)
def test_invalid_yaml_says_where_and_why_and_keeps_the_body(yaml, line, why):
    parsed = note(yaml, "[[B]]")
    ((kind, text, at),) = parsed.flaws
    assert (kind, at) == ("unreadable", line)
    assert why in text
    assert [(link.name, link.line) for link in parsed.body.links] == [("B", yaml.count("\n") + 4)]


def test_invalid_yaml_is_one_warning(make_vault):
    (finding,) = Vault(make_vault({"a.md": "---\nkg:\n  id: a: b\n---\n"})).validate()
    assert (finding.severity, finding.code, finding.line) == ("WARN", "KG002", 3)


@pytest.mark.parametrize("name", ["B", "2024", "Tower, north", "B#Part|text", "a: b", "Who's é?", "No"])
@pytest.mark.parametrize("form", ["k: %s", "k:\n  - %s", "k: [%s]", "é: 😀\nk:\n  deep: %s"])
def test_an_unquoted_link_is_the_link_with_a_warning(name, form):
    parsed = note(form % f"[[{name}]]")
    assert data(parsed) == data(note(form % f'"[[{name}]]"'))
    assert parsed.flaws == [("unquotedLink", f"[[{name}]]", form.count("\n") + 2)]


@pytest.mark.parametrize("yaml", ["part_of: [[B]]", "related:\n- [[B]]"])
def test_an_unquoted_link_reaches_the_graph(make_vault, yaml):
    root = make_vault({"a.md": f"---\n{yaml}\n---\n", "B.md": ""})
    assert read(root).links() == {"B.md"}
    assert [code for code, _, _ in findings(root, ignore=["KG100"])] == ["KG504"]
