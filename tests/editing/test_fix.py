"""`fix`: each repair to the byte, and what it leaves alone."""

import json
import subprocess

import pytest

from kg2rdf import Kg2rdfError, editing
from kg2rdf.editing.repairs import CODES
from tests.editing.vaults import contents, note, opened, text
from tests.support import EXAMPLE, kg2rdf, program, typed_note

KG = "kg: {id: person:a, type: person}\n"
OTHERS = {"B.md": typed_note("concept:b", aliases=["Bee"]), "C.md": typed_note("concept:c")}
REPAIRS = {
    "shorthand with several targets and a comment": (
        'relationships:\n- "#part-of [[B]], [[C|see]]" # why\nrelated: ["[[Bee]]"]\n',
        'relationships:\n- type: part_of\n  target: "[[B]]"\n- type: part_of\n  target: "[[C|see]]" # why\n'
        'related: ["[[Bee]]", "[[C|see]]"]\n',
    ),
    "words in shorthand are kept": (
        "relationships: ['#cites [[B]] on page 4']\nrelated: ['[[B]]']\n",
        "relationships: [{type: cites, target: '[[B]]', note: on page 4}]\nrelated: ['[[B]]']\n",
    ),
    "an alias keeps its quotes, and related takes the note's indent": (
        "relationships:\n    - type: 'refutes'\n      target: '[[B]]'\n# end\n",
        "relationships:\n    - type: 'contradicts'\n      target: '[[B]]'\nrelated:\n    - '[[B]]'\n# end\n",
    ),
    "unquoted links": ("up: [[B]] # c\nall: [[[B]], [[C]]]\n", 'up: "[[B]]" # c\nall: ["[[B]]", "[[C]]"]\n'),
    "one related link becomes a list": (
        "related: [[B]]\nrelationships:\n  - {type: cites, target: [[C]]}\n",
        'related: ["[[B]]", "[[C]]"]\nrelationships:\n  - {type: cites, target: "[[C]]"}\n',
    ),
    "tags in one string": (KG + "tags: a, b\n", KG + "tags: a, b, kg/person\n"),
    "tags with hashes": (KG + 'tag: "#a #b"\n', KG + 'tag: "#a #b #kg/person"\n'),
    "a null with a comment": (KG + "tags: ~ # none\n", KG + "tags: # none\n  - kg/person\n"),
    "a tag joins a list that an anchor names": (
        KG + "tags: &t\n  - a\n",
        KG + "tags: &t\n  - a\n  - kg/person\n",
    ),
    "an alias follows its anchor": (
        'related: &r ["[[B]]", "[[C]]"]\nrelationships:\n  - &e {type: refutes, target: "[[B]]"}\n'
        '  - {<<: *e, target: "[[C]]"}\n',
        'related: &r ["[[B]]", "[[C]]"]\nrelationships:\n  - &e {type: contradicts, target: "[[B]]"}\n'
        '  - {<<: *e, target: "[[C]]"}\n',
    ),
    "an alias gives way where its anchor must stay": (
        'verb: &v refutes\nrelated: ["[[B]]"]\nrelationships: [{type: *v, target: "[[B]]"}]\n',
        'verb: &v refutes\nrelated: ["[[B]]"]\nrelationships: [{type: contradicts, target: "[[B]]"}]\n',
    ),
    "the last of a repeated key counts": (
        "tags: [a]\n" + KG + "tags: [b]\n",
        "tags: [a]\n" + KG + "tags: [b, kg/person]\n",
    ),
    "a word that looks like a YAML tag, and a tab after a dash": (
        KG + "tags:\n- !urgent\n-\tb\n",
        KG + "tags:\n- !urgent\n-\tb\n- kg/person\n",
    ),
    "a nested list that is no link": ("grid: [[1, 2]]\nup: [[B]]\n", 'grid: [[1, 2]]\nup: "[[B]]"\n'),
    "characters that libyaml takes for line ends": (
        "title: a\u2028b\x85c\n" + KG + "tags: [a]\n",
        "title: a\u2028b\x85c\n" + KG + "tags: [a, kg/person]\n",
    ),
}


@pytest.mark.parametrize(("before", "after"), REPAIRS.values(), ids=REPAIRS)
def test_repair(make_vault, before, after):
    vault = opened(make_vault({"A.md": note(before), **OTHERS}))
    assert editing.fix(vault).changed == ["A.md"]
    assert text(vault.root, "A.md") == note(after)
    assert not editing.fix(vault).changed


def test_a_clean_vault_and_a_tag_in_the_body_need_nothing(make_vault):
    assert not editing.fix(opened(EXAMPLE), dry_run=True).changed
    assert not editing.fix(opened(make_vault({"A.md": note(KG, "#KG/Person\n"), "B.md": "plain"}))).changed


def test_shorthand_of_unknown_type_does_not_become_an_error(make_vault):
    root = make_vault({"A.md": note('relationships: ["#odd-one [[B]]"]\n'), **OTHERS})
    result = editing.fix(opened(root))
    assert text(root, "A.md") == note('relationships: ["#odd_one [[B]]"]\nrelated:\n  - "[[B]]"\n')
    assert result.to_json()["after"]["errors"] == 0
    assert '"odd-one"' in result.notices[0]


@pytest.mark.parametrize("shared", ["tags: &t [a]\nkeywords: *t\n", "keywords: &t [a]\ntags: *t\n"])
def test_a_note_that_cannot_be_edited_is_named_and_the_rest_are_done(make_vault, shared):
    files = {"A.md": note(KG + shared), "Bad.md": note("a: b: c\n"), "Good.md": note("up: [[A]]\n")}
    done = kg2rdf("fix", "--root", root := make_vault(files))
    assert done.returncode == 1
    assert "A.md: skipped. A YAML anchor" in done.stderr and "Bad.md:2: skipped" in done.stderr
    assert contents(root) == {n: t.encode() for n, t in (files | {"Good.md": note('up: "[[A]]"\n')}).items()}


def test_mixed_line_ends_a_legacy_encoding_and_permissions_stay(make_vault):
    head = b"---\r\ntitle: caf\xe9\nkg: {id: person:a, type: person}\r\n"
    root = make_vault({"A.md": head + b"---\n\x81\r"})
    (root / "A.md").chmod(0o640)
    editing.fix(opened(root))
    assert (root / "A.md").read_bytes() == head + b"tags:\r\n  - kg/person\r\n---\n\x81\r"
    assert (root / "A.md").stat().st_mode & 0o777 == 0o640


def test_check_and_dry_run_write_nothing_and_the_diff_applies(make_vault):
    files = {
        "a b/A.md": "\ufeff" + note(KG, "no end").replace("\n", "\r\n"),
        "Z.md": note(KG.replace(":a", ":z")),
    }
    root, twin = make_vault(files), make_vault(files, "twin")
    assert kg2rdf("fix", "--check", "--root", root).returncode == 1
    dry = kg2rdf("fix", "--dry-run", "--json", "--root", root)
    assert dry.returncode == 0 and contents(root) == contents(twin)
    diff = json.loads(dry.stdout)["diff"].encode()
    subprocess.run([program("git"), "apply", "--whitespace=nowarn"], input=diff, cwd=twin, check=True)
    done = kg2rdf("fix", "--root", root)
    assert "Before: 0 errors and 2 warnings" in done.stdout and "After:  No findings." in done.stdout
    assert contents(root) == contents(twin)
    assert kg2rdf("fix", "--check", "--root", root).returncode == 0


def test_a_finding_that_the_configuration_ignores_is_not_repaired(make_vault):
    root = make_vault({"A.md": note(KG + "up: [[B]]\n"), "kg2rdf.toml": 'ignore = ["KG1"]'})
    editing.fix(opened(root))
    assert text(root, "A.md") == note(KG + 'up: "[[B]]"\n')


def test_every_finding_that_validate_calls_fixable_has_a_repair():
    rules = opened(EXAMPLE).session.read(lambda snapshot: snapshot.model.rulebook.rules.values())
    assert {rule.code for rule in rules if rule.fixable} == {*CODES, "KG344"}


def test_paths_limit_what_is_edited(make_vault):
    vault = opened(make_vault({"in/A.md": note("up: [[B]]\n"), "B.md": note("up: [[A]]\n")}))
    assert editing.fix(vault, "in").changed == ["in/A.md"]
    with pytest.raises(Kg2rdfError, match="does not exist"):
        editing.fix(vault, ["nowhere"])


def test_a_symlink_out_of_the_vault_is_not_followed_and_one_within_stays_a_symlink(make_vault):
    outside, root = (
        make_vault({"O.md": note("up: [[A]]\n")}, "out"),
        make_vault({"A.md": note("up: [[O]]\n")}),
    )
    (root / "O.md").symlink_to(outside / "O.md")
    (root / "Same.md").symlink_to("A.md")
    result = editing.fix(opened(root))
    assert result.changed == ["A.md"] and [skipped.path for skipped in result.skipped] == ["O.md"]
    assert text(outside, "O.md") == note("up: [[A]]\n") and (root / "Same.md").is_symlink()


def test_rename_edge_reaches_every_form(make_vault):
    written = note(
        '{0}: "[[B]]"\nsummary: contradicts\nrelationships:\n  - "#{1} [[C]]"\n  - type: {0}\n    target: [[B]]\n',
        "{2}:: [[B]]\nIt contradicts [**{0}**:: [[C]]] `contradicts:: [[B]]`\ncontradicts:: no link\n",
    )
    root = make_vault({"A.md": written.format("contradicts", "conflicts-with", "Refutes"), **OTHERS})
    editing.fix(opened(root), rename_edge=("contradicts", "cites"))
    assert text(root, "A.md") == written.format("cites", "cites", "cites")
    assert not editing.fix(opened(root), rename_edge=("contradicts", "cites")).changed


def test_rename_edge_mends_a_type_that_the_ontology_lacks(make_vault):
    root = make_vault({"A.md": typed_note("person:a", ("citez", "B")), **OTHERS})
    result = editing.fix(opened(root), rename_edge=("citez", "cites"))
    assert [finding.code for finding in result.before] == ["KG323"] and result.after == []


@pytest.mark.parametrize(
    "arguments",
    [
        ["--rename-edge", "cites", "nonsense"],
        ["--rename-edge", "nonsense", "cites"],
        ["--migrate", "--type", "persn"],
        ["--type", "person"],
    ],
)
def test_bad_input_exits_2_and_changes_nothing(make_vault, arguments):
    before = contents(root := make_vault({"A.md": note(KG + 'cites: "[[B]]"\n'), **OTHERS}))
    assert kg2rdf("fix", "--root", root, "--no-cache", *arguments).returncode == 2
    assert contents(root) == before
