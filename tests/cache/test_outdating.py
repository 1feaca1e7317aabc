"""Each way in which an edit to one file outdates what is kept about another."""

import shutil

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.session.building import checking
from kg2rdf.session.cache import state
from kg2rdf.session.files import Files
from tests.cache.test_following import WIDER, report
from tests.support import typed_note, write_files

UNIQUE = "node_types: {book: {match: {tag: book}, fields: {isbn: {unique: true}}}}"
BOOK = "---\ntags: book\nisbn: 1\n---"
ASYMMETRIC = "<urn:kg2rdf:edge#part_of> a <http://www.w3.org/2002/07/owl#AsymmetricProperty> ."


def concept(name, *edges, **more):
    return typed_note(f"concept:{name}", *edges, **more)


def chain(*links):
    """Notes with one-letter names. `"abc"` is a, which is part of b and of c."""
    return {f"{name}.md": concept(name, *(("part_of", one) for one in wholes)) for name, *wholes in links}


HOLDS_A = {f"{name}.md": concept(name, ("has_part", "a")) for name in "bc"}
CASES = {  # the files, and an edit to them in which None deletes
    "a note that a finding names moves": (
        {"a.md": concept("a"), **HOLDS_A},
        {"b.md": None, "z.md": HOLDS_A["b.md"]},
    ),
    "a note with a finding moves, and keeps its IRI": (
        {"a.md": concept("a", ("uses", "gone"))},
        {"a.md": None, "z.md": concept("a", ("uses", "gone"))},
    ),
    "a title comes near a missing name": (
        {"a.md": concept("a", ("uses", "lemons")), "b.md": concept("b")},
        {"b.md": concept("b", title="Lemon")},
    ),
    "a file comes near a missing one": ({"a.md": "![[kitten.png]]"}, {"kittens.png": ""}),
    "a linked folder gains a note": ({"a.md": "[see](sub)"}, {"sub/z.md": ""}),
    "a linked folder loses its last file": ({"a.md": "[see](sub)", "sub/z.txt": ""}, {"sub": None}),
    "an excluded file comes": (
        {"a.md": "![[z.png]]", "kg2rdf.toml": 'exclude = ["out"]'},
        {"out/z.png": ""},
    ),
    "a heading comes that only GitHub's anchor names": (
        {"a.md": "[see](b.md#one-1)", "b.md": "# One"},
        {"b.md": "# One\n# One"},
    ),
    "a first note uses the format": (
        {"a.md": "---\nrelated: 5\n---", "b.md": ""},
        {"b.md": concept("b")},
    ),
    "a target changes its type": (
        {"a.md": concept("a", ("uses", "b")), "b.md": typed_note("person:b")},
        {"b.md": typed_note("person:b", kg={"type": "place"})},
    ),
    "a note with the same value joins the type": (
        {"edge-ontology.yaml": UNIQUE, "a.md": BOOK, "b.md": "---\nisbn: 1\n---"},
        {"b.md": BOOK},
    ),
    "a third note shares a value": (
        {"edge-ontology.yaml": UNIQUE, "a.md": BOOK, "b.md": BOOK},
        {"c.md": BOOK},
    ),
    "a title takes the file name of a note that gives way": (
        {
            "kg2rdf.toml": 'profile = "knowledge-graph"',
            ".obsidian/app.json": "{}",
            "a.md": "[[Nick]]",
            "x/logs/day.md": "---\naliases: [Nick]\n---",
        }
        | chain("b"),
        {"b.md": concept("b", title="day")},
    ),
    "an edge breaks an axiom": (
        {"kg2rdf.toml": 'axioms = ["o.ttl"]', "o.ttl": ASYMMETRIC, **chain("ab", "b")},
        chain("ba"),
    ),
    "a cycle closes beside another": (chain("ab", "ba", "cd", "d"), chain("dc")),
    "a cycle is cut off from where it was reported": (chain("ab", "bac", "cd", "dcb"), chain("ba")),
}


def check(root, files, edit):
    kept = Vault(write_files(root, {"edge-ontology.yaml": WIDER} | files), cache=False)
    kept.session.refresh()
    before = report(kept)
    for path in (root / name for name, text in edit.items() if text is None):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    write_files(root, {name: text for name, text in edit.items() if text is not None})
    kept.session.refresh(edit)
    assert report(kept) == (after := report(Vault(root, cache=False)))
    assert set(before[0]) != set(after[0])


@pytest.mark.parametrize("case", CASES)
def test_findings_follow(tmp_path, case):
    check(tmp_path, *CASES[case])


@pytest.mark.parametrize("case", ["a target changes its type", "a cycle closes beside another"])
@pytest.mark.parametrize(("module", "limit"), [(checking, "_MOST_NODES"), (state, "MOST_CHANGES")])
def test_findings_follow_an_edit_past_a_limit(tmp_path, monkeypatch, module, limit, case):
    monkeypatch.setattr(module, limit, 0)
    check(tmp_path, *CASES[case])


def test_a_cycle_too_large_to_follow_is_refused_after_an_edit_too(make_vault):
    limit = {"edge-ontology.yaml": WIDER, "kg2rdf.toml": "[limits]\ntransitive_pairs = 8"}
    vault = Vault(make_vault(limit | chain("ab", "bc", "c")))
    vault.session.refresh()
    assert vault.validate() == []
    vault.session.lay_over("c.md", chain("ca")["c.md"])
    with pytest.raises(Kg2rdfError, match="edges in a cycle"):
        vault.validate()


def test_a_folder_that_came_after_the_scan_goes(make_vault):
    vault = Vault(root := make_vault({"a.md": "[[b]]"}))
    vault.session.refresh()
    write_files(root, {"sub/b.md": ""})
    vault.session.refresh(["sub/b.md"])
    assert vault.validate(links=True) == []
    shutil.rmtree(root / "sub")
    vault.session.refresh(["sub"])
    assert [finding.code for finding in vault.validate(links=True)] == ["KG520"]


def test_a_linking_note_that_was_out_of_reach_is_read_again(make_vault, monkeypatch):
    """A folder that moves away and back leaves the stamps of its notes as they were."""
    monkeypatch.setattr(Files, "trusted", lambda _, stamp: stamp)
    vault = Vault(root := make_vault({"sub/a.md": "[[b]]"}))
    vault.session.refresh()
    vault.validate(links=True)
    (root / "sub").rename(root / ".away")
    write_files(root, {"b.md": ""})
    vault.session.refresh(["b.md"])
    vault.validate(links=True)
    (root / ".away").rename(root / "sub")
    vault.session.refresh()
    assert vault.validate(links=True) == []
