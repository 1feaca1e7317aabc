"""`fix --rename-field`, `--rename-tag` and `--rename-value`, to the byte."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import Kg2rdfError, Vault, editing
from tests.editing.styles import Author
from tests.editing.test_properties import BODY, meaning
from tests.editing.vaults import contents, note, opened, text
from tests.support import kg2rdf

CODE = "```\nold:: a\n#old\n```\n`old:: a` `#old`\n"


def renamed(make_vault, before, files=(), **job):
    root = make_vault({"A.md": before, **dict(files)})
    assert not editing.fix(opened(root), **job).skipped
    assert not editing.fix(opened(root), **job).changed
    return text(root, "A.md")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("old: 4.0 # c\nolder: old\nx:\n  old: 1\n", "new: 4.0 # c\nolder: old\nx:\n  old: 1\n"),
        ("old:\nb: 1\n", "new:\nb: 1\n"),
        ('{"old": null, "b": 1}\n', '{"new": null, "b": 1}\n'),
        ("{a: 1, 'old': [x]}\n", "{a: 1, 'new': [x]}\n"),
        ("new:\nold:\n  - a\n", "new:\n  - a\n"),
        ("old: [] # why\nnew: a\n", "# why\nnew: a\n"),
        ("new: a\nold:\n  - a\nz: 1\n", "new: a\nz: 1\n"),
        ('{\n  "new": 1,\n  "old": 1\n}\n', '{\n  "new": 1\n}\n'),
        ("old: {{date:YYYY}}\nt: {{title}}\n", "new: {{date:YYYY}}\nt: {{title}}\n"),
        (
            '<%*\nlet a = {b: 1}\n-%>\nold: <% a ? "x" : y %>\n',
            '<%*\nlet a = {b: 1}\n-%>\nnew: <% a ? "x" : y %>\n',
        ),
    ],
)
def test_a_key(make_vault, before, after):
    assert renamed(make_vault, note(before, CODE), rename_field=("old", "new")) == note(after, CODE)


def test_inline_keys_with_and_without_a_value(make_vault):
    body = "x:: 1\nold:: a\n- **old**:: b\nSee [old:: c] and (old::).\nold::\nbold:: old\nold: prose\n"
    meant = re.sub(r"\bold(?=\**::)", "new key", body)
    assert renamed(make_vault, body + CODE, rename_field=("old", "new key")) == meant + CODE


@pytest.mark.parametrize("new", ["a: b", "#x", "yes", "2024", "<<"])
def test_a_key_that_needs_quotes(make_vault, new):
    assert renamed(make_vault, note("old: 1\n"), rename_field=("old", new)) == note(f'"{new}": 1\n')


def test_a_nested_key(make_vault):
    before = note("mail: a\nwho:\n  - mail: b\n  - {mail: c}\n")
    after = note("mail: a\nwho:\n  - email: b\n  - {email: c}\n")
    assert renamed(make_vault, before, rename_field=("who.mail", "who.email")) == after


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("tags: [Old, old/a, older, x/old]\n", "tags: [new, new/a, older, x/old]\n"),
        ('tag: "#OLD #b"\n', 'tag: "#new #b"\n'),
        ("tags: a old/B\n", "tags: a new/B\n"),
        ("tags:\n  - old\n  -\n  - New\n", "tags:\n  -\n  - New\n"),
        ("tags: [new, old, OLD]\n", "tags: [new]\n"),
        ("tags: old, b, new\n", "tags: b, new\n"),
        ("tags: new old\n", "tags: new\n"),
        ("d: {{date}}\ntags:\n  - old/{{title}}\n", "d: {{date}}\ntags:\n  - new/{{title}}\n"),
    ],
)
def test_a_tag(make_vault, before, after):
    assert renamed(make_vault, note(before, CODE), rename_tag=("#old", "new")) == note(after, CODE)


def test_tags_in_prose(make_vault):
    rest = " #cafés [[B#café]] http://x/#café\n"
    body = "#Cafe\u0301/x, #café." + rest
    assert renamed(make_vault, body, rename_tag=("café", "#café/old")) == "#café/old/x, #café/old." + rest


@pytest.mark.parametrize(
    ("before", "old", "new", "after"),
    [
        ("k: a # c\nj: a\n", "a", "b", "k: b # c\nj: a\n"),
        ("k: ['a', ab, A]\n", "a", "it's", "k: ['it''s', ab, A]\n"),
        ("k: a\n", "a", "b: c", 'k: "b: c"\n'),
        ("k: a\n", "a", "null", 'k: "null"\n'),
        ("k: five\n", "five", "5.0", "k: 5.0\n"),
        ('k: "five"\n', "five", "5", 'k: "5"\n'),
        ('{"k": 4}\n', "4", "5", '{"k": 5}\n'),
        ("k:\n  - a\n  - b\n", "a", "b", "k:\n  - b\n"),
        ("k: [1, 2]\n", "1", "2", "k: [2, 2]\n"),
        ('k: ["[[x/A|shown]]", "[[Ab]]"]\n', "A", "B", 'k: ["[[B|shown]]", "[[Ab]]"]\n'),
        ('k: "[[A]], [[C]]"\n', "[[A]]", "[[B]]", 'k: "[[B]], [[C]]"\n'),
        ("k: [A, '[[A|a]]']\n", "A", "[[A]]", "k: ['[[A]]', '[[A|a]]']\n"),
        ("k: ['[[A#x]]', '[[A]]']\n", "[[A#x]]", "[[B]]", "k: ['[[B]]', '[[A]]']\n"),
        ('k: "[[A]]"\n', "[[A]]", "A", 'k: "A"\n'),
        ("d: {{date}}\nk: [a, {{x}}]\n", "a", "b", "d: {{date}}\nk: [b, {{x}}]\n"),
    ],
)
def test_a_value(make_vault, before, old, new, after):
    assert renamed(make_vault, note(before), rename_value=("k", old, new)) == note(after)


def test_inline_values_and_those_with_a_separator(make_vault):
    ontology = {"edge-ontology.yaml": 'version: 1\nfields:\n  k: {split: ";"}\n'}
    before = note("k: c; a\n", 'k:: a\n[k:: "c", "a"] (j:: a)\nk:: [[a]], [[c]]\nk:: a c\n')
    after = note("k: c; b\n", 'k:: b\n[k:: "c", "b"] (j:: a)\nk:: [[b]], [[c]]\nk:: a c\n')
    assert renamed(make_vault, before, ontology, rename_value=("k", "a", "b")) == after


def test_notes_that_cannot_be_renamed_are_named(make_vault):
    left = {
        "both.md": note("old: 1\nnew: 2\n"),
        "broken.md": note("old: [\n"),
        "late.md": "<%* x() -%>\n" + note("old: 1\n"),
        "other.md": note("x: [\n"),
        "twice.md": note("old: 1\nold: 2\n"),
    }
    root = make_vault({"A.md": note("old: 1\n"), **left})
    result = editing.fix(opened(root), rename_field=("old", "new"))
    assert result.changed == ["A.md"]
    assert {s.path: s.unreadable for s in result.skipped} == {path: path == "other.md" for path in left}
    assert all(text(root, path) == written for path, written in left.items())


@pytest.mark.parametrize(
    ("job", "message"),
    [
        ({"rename_field": ("statis", "x")}, 'Did you mean "status"'),
        ({"rename_tag": ("boks", "x")}, 'Did you mean "books"'),
        ({"rename_value": ("status", "Read", "x")}, 'Did you mean "read"'),
        ({"rename_tag": ("books", "my books")}, "not a valid tag"),
        ({"rename_tag": ("books", "2024")}, "not a valid tag"),
        ({"rename_field": ("status", " ")}, "not empty"),
        ({"rename_field": ("status", "status")}, "both"),
        ({"rename_value": ("status", "read")}, "takes 3"),
        ({"rename_field": ("status", "x"), "rename_tag": ("books", "x")}, "separate jobs"),
    ],
)
def test_bad_input(make_vault, job, message):
    root = make_vault({"A.md": note("status: read\ntags: books\n")})
    before = contents(root)
    with pytest.raises(Kg2rdfError, match=message):
        editing.fix(opened(root), **job)
    assert contents(root) == before


def test_what_still_uses_the_old_name_is_named(make_vault):
    files = {
        "A.md": note("type: a\n"),
        "B.md": note("Type: a\n", "```dataview\nLIST\nWHERE type = 1\n```\n```js\ntype\n```\n"),
        "edge-ontology.yaml": "version: 1\nfields:\n  type: {kind: text}\n",
        ".obsidian/types.json": '{"types": {"type": "text"}}',
        "uses.base": "views:\n  - type: table\n    order:\n      - type\n",
        "does not.base": "views:\n  - type: table\n",
    }
    spelling, uses = editing.fix(opened(make_vault(files)), rename_field=("type", "sort")).notices
    assert '"Type", in 1 note' in spelling
    assert uses.endswith("edge-ontology.yaml:3, .obsidian/types.json:1, uses.base:4, B.md:6.")


def test_the_command_line(make_vault):
    root = make_vault({"a/A.md": note("k: x\n"), "B.md": note("k: x\n")})
    done = kg2rdf("fix", "a", "--rename-value", "k", "x", "-1", "--dry-run", "--json", "--root", root)
    assert "+k: -1\n" in (report := json.loads(done.stdout))["diff"]
    assert report["changed"] == ["a/A.md"]
    twice = kg2rdf("fix", "--rename-field", "k", "j", "--rename-field", "a", "b", "--root", root)
    assert (twice.returncode, text(root, "a/A.md")) == (2, note("k: x\n"))


@pytest.fixture(scope="module")
def vault(tmp_path_factory):
    return Vault(tmp_path_factory.mktemp("vault"), cache=False)


@settings(max_examples=60)
@given(
    st.data(), st.sampled_from(["field", "tag", "value"]), st.permutations(["old", "x", "new"]), st.booleans()
)
def test_in_any_style(vault, data, what, items, has_new):
    items = [item for item in items if has_new or item != "new"]
    key = "tags" if what == "tag" else "k"
    fields = {"a": "old", key: items, "z": {"k": "old"}}
    author = Author(data.draw)
    (path := vault.root / "A.md").write_bytes(written := author.note(fields, BODY))
    names = {"field": ("k", "j"), "tag": ("old", "new"), "value": ("k", "old", "new")}[what]
    result = editing.fix(vault, **{f"rename_{what}": names})
    before, after = author.decode(written), author.decode(path.read_bytes())
    if result.skipped:
        assert has_new and "comment" in result.skipped[0].reason and after == before
    elif what == "field":
        assert after == re.sub(r"\bk\b", "j", before, count=1)
    else:
        kept = [item.replace("old", "new") for item in items if not (has_new and item == "old")]
        assert meaning(after) == fields | {key: kept}
        assert re.findall(r"# c\d+.*", after) == re.findall(r"# c\d+.*", before)
        assert after.endswith(BODY)


RULES = {
    "edge-ontology.yaml": """
node_types:
  trip:
    fields:
      stop: {ordered: true, aliases: [halt]}
      crew: {split: ","}
      leg: {kind: mapping, fields: {stop: {ordered: true, aliases: [halt]}}}
"""
}


@pytest.mark.parametrize(
    ("key", "before", "after"),
    [
        ("stop", "type: trip\nstop: [old, mid, new]\n", "type: trip\nstop: [new, mid, new]\n"),
        ("stop", "stop: [old, mid, new]\nhalt: old\n", "stop: [mid, new]\nhalt: old\n"),
        ("stop", "type: trip\nhalt: old\n", "type: trip\nhalt: new\n"),
        ("leg.stop", "type: trip\nleg: {halt: [old, new]}\n", "type: trip\nleg: {halt: [new, new]}\n"),
        ("crew", "type: trip\ncrew: old, mid\n", "type: trip\ncrew: new, mid\n"),
        ("crew", "crew: [old, 'old, mid']\n", "crew: [new, 'old, mid']\n"),
    ],
)
def test_a_value_is_read_by_the_rule_of_its_own_note(make_vault, key, before, after):
    assert renamed(make_vault, note(before), RULES, rename_value=(key, "old", "new")) == note(after)


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        ("Mars", "Ares", "[[Mars]], [[Gods/Mars]]", "[[Ares]], [[Gods/Mars]]"),
        ("[[Gods/Mars]]", "[[Ares]]", "[[Mars]], [[Gods/Mars]]", "[[Mars]], [[Ares]]"),
        ("[[Gods/Juno]]", "[[Hera]]", "[[Juno]]", "[[Hera]]"),
        ("Juno", "Hera", "[[Gods/Juno]]", "[[Hera]]"),
        ("gods/juno", "Gods/Juno", "[[gods/juno]]", "[[Gods/Juno]]"),
    ],
)
def test_a_link_with_a_folder_is_renamed_if_it_is_the_same_note(make_vault, old, new, before, after):
    files = dict.fromkeys(("Mars.md", "Gods/Mars.md", "Gods/Juno.md"), "")
    assert renamed(make_vault, f"on:: {before}\n", files, rename_value=("on", old, new)) == f"on:: {after}\n"


def test_a_link_to_a_namesake_is_named(make_vault):
    root = make_vault({"A.md": "on:: [[Gods/Mars]]\non:: [[Mars]]\n", "Mars.md": "", "Gods/Mars.md": ""})
    result = editing.fix(opened(root), rename_value=("on", "Mars", "Gods/Mars"))
    assert any("[[Gods/Mars]] may be another note" in notice for notice in result.notices)
