"""A session that follows edits does only what each one touches, and reports what a clean build would."""

import os
import random

import pytest

from kg2rdf import Vault
from kg2rdf.core.notes import near_names
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Identity
from kg2rdf.session.building import checking, update
from kg2rdf.session.validating import validate
from tests.cache import test_context_updates, test_schema_updates, test_updates
from tests.publishing.vaults import with_context
from tests.session.test_session import contents
from tests.support import typed_note, write_files
from tests.validation import schemas

SEEDS = range(int(os.environ.get("KG2RDF_TEST_SEEDS", "1")))
WIDER = """
node_types: [concept, person, place]
edges:
  part_of: {inverse: has_part, acyclic: true, max_count: 1}
  has_part: {inverse: part_of}
  uses: {inverse: used_by, domain: concept, range: person, irreflexive: true}
  used_by: {inverse: uses}
"""
WORDS = ["apple", "apply", "ample", "maple", "lemon", "melon"]


def edit_edges(rng, root):
    """Edges that meet from both ends, ids that pass between notes, and titles that are nearly a missing name."""
    path = root / f"{rng.choice(WORDS)}.md"
    if path.exists() and (roll := rng.random()) < 0.4:
        if roll < 0.1:
            return path.replace(root / f"{rng.choice(WORDS)}.md")
        title = f'title: "{rng.choice(WORDS)}{rng.choice("sz")}"'
        return path.write_text("\n".join(["---", title, *path.read_text().split("\n")[2:]]))
    kinds, names = ["part_of", "part_of", "has_part", "uses", "used_by"], [*WORDS * 3, "apples", "lemonzz"]
    edges = [(rng.choice(kinds), rng.choice(names)) for _ in range(rng.randrange(4))]
    kg = {"type": rng.choice(["concept", "person", "place"])}
    body = f"# {rng.choice('xy')}\n[[{rng.choice(names)}#x]]"
    text = typed_note(f"concept:{rng.choice([path.stem] * 4 + WORDS)}", *edges, kg=kg, body=body)
    return path.write_text(text.replace("---\n", "---\ntitle: T\n", 1))


def edit_under_context(rng, root):
    path = root / f"{rng.choice(test_context_updates.NAMES)}.md"
    path.unlink(missing_ok=True) if rng.random() < 0.15 else path.write_text(
        test_context_updates.some_note(rng)
    )


KINDS = {
    "edges": ({"edge-ontology.yaml": WIDER, ".obsidian/app.json": "{}"}, edit_edges),
    "files": ({}, test_updates.change),
    "profile": ({"kg2rdf.toml": 'profile = "knowledge-graph"'}, test_updates.change),
    "schema": (
        {"edge-ontology.yaml": schemas.ONTOLOGY, ".obsidian/templates.json": '{"folder": "Templates"}'},
        test_schema_updates.change,
    ),
    "context": (with_context(test_context_updates.TERMS), edit_under_context),
}


def report(vault):
    findings, covered, _ = validate(vault.session, (), (), True, (), (), None)
    return findings, covered


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("seed", SEEDS)
def test_findings_and_coverage_are_those_of_a_clean_build(tmp_path, seed, kind):
    (files, change), rng = KINDS[kind], random.Random(f"{seed} {kind}")
    kept = Vault(write_files(tmp_path, files))
    for _ in range(10):
        change(rng, tmp_path)
    kept.session.refresh()
    for step in range(40 if kind == "edges" else 15):
        before = contents(tmp_path)
        for _ in range(rng.choice([1, 1, 2])):
            change(rng, tmp_path)
        changed = {path for path, _ in before.items() ^ contents(tmp_path).items()}
        kept.session.refresh(None if rng.random() < 0.1 else changed)
        assert report(kept) == report(Vault(tmp_path, cache=False)), f"step {step}"


@pytest.mark.parametrize("compare_all", [5000, 6])
@pytest.mark.parametrize("seed", range(4))
def test_revised_names_answer_as_new_ones(monkeypatch, seed, compare_all):
    monkeypatch.setattr(near_names, "_COMPARE_ALL", compare_all)
    rng, names = random.Random(seed), Names({})
    asked = [*WORDS, "x/apple", "Apple", "appl", "xmelon", "lemons", "p.png"]

    def answers(names):
        ids = [(names.with_id(word), names.sharing_id(word), names.claiming(word)) for word in WORDS]
        links = [names.resolve_with_id(name, "x/a.md", word) for name in asked for word in ("", "apple")]
        return list(names.notes), ids, links, names.uses_kg, names.folders

    for _ in range(150):
        near = {name: names.nearest(name) for name in asked}
        path = f"{rng.choice(['', 'x/', 'y/x/', 'logs/'])}{rng.choice(WORDS[:3])}.md"
        note_id, title, claimed = (rng.choice([None, *WORDS]) for _ in range(3))
        flags = {name: rng.random() < 0.3 for name in ("unreadable", "uses_kg", "gives_way")}
        note = Identity(
            note_id, title, tuple(rng.sample(WORDS, rng.randrange(2))), True, claimed_id=claimed, **flags
        )
        old = names.notes.get(path)
        new = None if old and rng.random() < 0.5 else note
        differs = names.revise({path: (old, new)}, rng.choice([[], ["p.png"], ["z/apple"]]))
        fresh = Names(dict(sorted(names.notes.items())), names.others)
        assert answers(names) == answers(fresh)
        for name in asked:
            assert names.nearest(name) == fresh.nearest(name)
            assert names.nearest(name) == near[name] or differs([name.lower().rpartition("/")[2]])


def test_an_edit_runs_no_check_on_the_whole_graph(make_vault, monkeypatch):
    notes = {f"{name}.md": typed_note(f"concept:{name}", ("part_of", whole)) for name, whole in ("ab", "bc")}
    vault = Vault(make_vault(notes | {"c.md": typed_note("concept:c"), "edge-ontology.yaml": WIDER}))
    vault.session.refresh()
    assert vault.validate(links=True) == []
    monkeypatch.setattr(checking, "run_whole", None)
    edges = ("part_of", "a"), ("has_part", "a"), ("used_by", "b")
    vault.session.lay_over("c.md", typed_note("concept:c", *edges, body="[[a#nowhere]]"))
    found = {(finding.code, finding.path) for finding in vault.validate(links=True)}
    assert found == {("KG512", "a.md"), ("KG514", "a.md"), ("KG511", "b.md"), ("KG521", "c.md")}
    vault.session.lay_over("c.md", None)
    assert vault.validate(links=True) == []


def test_a_new_title_maps_only_the_notes_that_link_by_it(make_vault, monkeypatch):
    notes = {"hub.md": typed_note("concept:hub"), "by name.md": "[[hub]]", "by title.md": "[[Centre]]"}
    vault = Vault(make_vault(notes))
    vault.session.refresh()
    assert [finding.path for finding in vault.validate(links=True)] == ["by title.md"]
    read, parse = [], update.parse_note
    monkeypatch.setattr(update, "parse_note", lambda path, *rest: read.append(path) or parse(path, *rest))
    vault.session.lay_over("hub.md", typed_note("concept:hub", title="Centre"))
    assert vault.validate(links=True) == []
    assert read == ["hub.md", "by title.md"]


def test_a_linking_note_that_changed_unannounced_needs_no_rebuild(make_vault, monkeypatch):
    notes = {"a.md": "", "b.md": typed_note("concept:b", ("uses", "a")), "c.md": "[[Bee]]"}
    vault = Vault(root := make_vault(notes))
    vault.session.refresh()
    vault.validate(links=True)
    write_files(root, {"a.md": typed_note("concept:a"), "b.md": typed_note("concept:b", title="Bee")})
    monkeypatch.setattr("kg2rdf.session.building.build.build", None)
    vault.session.refresh(["a.md"])
    assert vault.validate(links=True) == []


def test_an_update_that_stops_half_way_is_not_built_on(make_vault, monkeypatch):
    vault = Vault(make_vault({"a.md": typed_note("concept:a", ("uses", "Bee")), "b.md": ""}))
    vault.session.refresh()
    assert [finding.code for finding in vault.validate()] == ["KG330"]
    vault.session.lay_over("b.md", typed_note("concept:b", title="Bee"))
    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(update, "map_note", None)
        vault.validate()
    assert vault.validate() == []


@pytest.mark.parametrize("cache", [True, False])
def test_a_note_that_gains_an_iri_as_its_title_changes(make_vault, cache):
    notes = {"a.md": typed_note("concept:x"), "b.md": typed_note("concept:x"), "c.md": "[[b]]"}
    vault = Vault(root := make_vault(notes), cache=cache)
    vault.export("nt")
    write_files(root, {"a.md": typed_note("concept:a"), "b.md": typed_note("concept:x", title="Bee")})
    assert vault.export("nt") == Vault(root, cache=False).export("nt")
