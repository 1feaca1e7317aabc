"""A cache never changes an answer."""

import os
import random
import time

import pytest

from kg2rdf import Vault
from kg2rdf.session.building import update
from tests.support import typed_note

NAMES = ["a", "b", "c", "d", "e", "A", "Éa", "_a"]
FOLDERS = ["", "x/", "y/", "x/z/", "x/logs/"]
EDGES = ["part_of", "has_part", "before", "uses", "utilizes", "mother_of", "born_in", "related_to", "odd"]
ONTOLOGY = """
node_types: [concept, person, place]
edges:
  part_of: {inverse: has_part, transitive: %s, acyclic: true, max_count: 1}
  has_part: {inverse: part_of}
  uses: {subproperty_of: has_part, transitive: true, range: person}
  before: {inverse: before, irreflexive: true}
"""
CONFIGS = [
    "",
    'exclude = ["y"]',
    'base = "https://example.org/n/"',
    '[edge_keys]\nup = "part_of"',
    "links = true",
    'profile = "knowledge-graph"',
]


def some_id(rng):
    return f"{rng.choice(['concept', 'person'])}:{rng.choice(NAMES[:4])}"


def some_name(rng):
    return rng.choice(["", "", "", "x/", "../", "z/"]) + rng.choice(
        [*NAMES, "Title", "alias", "aliass", "f.txt", "p.png", "p.png", "pp.png", "gone", "GONE"]
    )


def some_note(rng):
    body = f"# {rng.choice(NAMES)}\n[[{some_name(rng)}#{rng.choice(NAMES)}]]\n"
    body += f"{rng.choice([*EDGES, 'up'])}:: [[{some_name(rng)}]]"
    form = rng.choice(["![[{}]]", "%% [[{}]] %%", '<img src="{}">', "[r]\n\n[r]: {}#a-1", "# a\n# a"])
    body += f"\n\n{form.format(some_name(rng))}\n"
    if (roll := rng.random()) < 0.15:
        return body
    if roll < 0.25:
        return f"---\nkg:\n  id: {some_id(rng)}\nbad: a: b\n---\n{body}"
    extras = [{}, {}, {"target_id": some_id(rng)}, {"status": "deprecated"}, {"start": 2, "end": 1}]
    edges = [(rng.choice(EDGES), some_name(rng), rng.choice(extras)) for _ in range(rng.randrange(4))]
    kg = rng.choice([{}, {}, {}, {"deprecated_by": some_id(rng)}, {"id": 7}, {"type": "place"}])
    fields = rng.choice(
        [{}, {"title": "Title"}, {"aliases": ["alias"]}, {"related": ["b"]}, {"n": {"m": [[1], "[[c]]"]}}]
    )
    return typed_note(some_id(rng), *edges, kg=kg, body=body, **fields)


def change_a_file(rng, root, folder):
    """One that is not a note comes, goes or moves."""
    files = sorted(path for kind in ("txt", "png", "base") for path in root.rglob(f"*.{kind}"))
    if not files or (roll := rng.random()) < 0.4:
        name = rng.choice(["f.txt", "p.png", "p.png", "P.png", "v.base"])
        (folder / name).write_text(f'filters: a == link("{some_name(rng)}")')
    elif roll < 0.7:
        (file := rng.choice(files)).replace(folder / file.name)
    else:
        rng.choice(files).unlink()


def change(rng, root):
    notes = sorted(root.rglob("*.md"))
    place = root / f"{rng.choice(FOLDERS)}{rng.choice(NAMES)}.md"
    place.parent.mkdir(parents=True, exist_ok=True)
    action = rng.choice(
        ["new"] * 4
        + ["edit"] * 4
        + ["shift", "edge", "edge", "rename", "rename", "delete", "set-up"]
        + ["file"] * 4
        + ["obsidian"]
    )
    if action == "new" or not notes:
        place.write_text(some_note(rng))
        return
    note = rng.choice(notes)
    if action == "edit":
        note.write_text(some_note(rng))
    elif action == "shift":
        note.write_text(note.read_text().replace("---\n", "---\n\n", 1))
    elif action == "edge":
        note.write_text(note.read_text() + f"\n{rng.choice(EDGES[:4])}:: [[{rng.choice(NAMES)}]]")
    elif action == "rename":
        note.replace(place)
    elif action == "delete":
        note.unlink()
    elif action == "file":
        change_a_file(rng, root, place.parent)
    elif action == "obsidian":
        (root / ".obsidian").rmdir() if (root / ".obsidian").exists() else (root / ".obsidian").mkdir()
    elif rng.random() < 0.5:
        (root / "edge-ontology.yaml").write_text(ONTOLOGY % rng.choice(["true", "false"]))
    else:
        (root / "kg2rdf.toml").write_text(rng.choice(CONFIGS))


ASKS = [
    lambda vault: vault.validate(links=True),
    lambda vault: vault.validate(ignore=["KG3"]),
    lambda vault: vault.export("nq", infer=True),
]


@pytest.mark.parametrize("on_disk", [True, False])
@pytest.mark.parametrize("seed", range(int(os.environ.get("KG2RDF_TEST_SEEDS", "3"))))
def test_random_changes_give_what_a_clean_build_gives(tmp_path, seed, on_disk):
    rng = random.Random(f"{seed} {on_disk}")
    kept = Vault(tmp_path, cache=on_disk)
    for _ in range(10):
        change(rng, tmp_path)
    for step in range(25):
        for _ in range(rng.choice([1, 1, 3])):
            change(rng, tmp_path)
        clean = Vault(tmp_path, cache=False)
        # Some steps ask for less, so that changes pile up between one answer and the next.
        for ask in rng.sample(ASKS, rng.choice([1, 3, 3]))[::-1]:
            assert ask(kept) == ask(clean), f"step {step}"


@pytest.mark.parametrize("seed", range(2))
def test_a_graph_that_holds_only_what_validation_reads_follows_changes(tmp_path, seed):
    rng, kept = random.Random(seed), Vault(tmp_path, cache=False)
    for step in range(40):
        change(rng, tmp_path)
        assert kept.validate(links=True) == Vault(tmp_path, cache=False).validate(links=True), f"step {step}"


@pytest.mark.parametrize("pause", [0, 0.1])
def test_an_edit_that_keeps_size_and_timestamp(make_vault, pause):
    root = make_vault({"a.md": typed_note("concept:a", ("uses", "b")), "b.md": ""})
    time.sleep(pause)
    assert Vault(root).validate() == []
    before = (root / "a.md").stat()
    (root / "a.md").write_text(typed_note("concept:a", ("usez", "b")))
    os.utime(root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert [finding.code for finding in Vault(root).validate()] == ["KG323"]


def test_only_the_changed_note_and_those_that_name_it_are_read(make_vault, monkeypatch):
    root = make_vault({"a.md": "[[b]]", "b.md": "", "c.md": "[[d]]", "d.md": "", "e.md": "[[nickname]]"})
    Vault(root).validate()
    read, parse = [], update.parse_note
    monkeypatch.setattr(update, "parse_note", lambda path, *rest: read.append(path) or parse(path, *rest))
    monkeypatch.setattr("kg2rdf.session.building.on_disk.build_on_disk", None)
    (root / "b.md").write_text("[[c]]")
    Vault(root).validate()
    assert read == ["b.md"]
    (root / "b.md").write_text("---\naliases: [Nickname]\n---\n")
    assert Vault(root).query('ASK { ?e kg:path "e.md" ; kg:linksTo/kg:path "b.md" }')
    assert sorted(read[1:]) == ["b.md", "e.md"]
    (root / "b.md").write_text(typed_note("concept:b"))
    Vault(root).validate()
    assert sorted(read[3:]) == ["a.md", "b.md", "e.md"]
