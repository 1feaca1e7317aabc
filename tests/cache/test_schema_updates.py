"""A cache never changes an answer that depends on another note's type or value."""

import os
import random

import pytest

from kg2rdf import Vault
from tests.support import typed_note
from tests.validation.schemas import FAULTY, ONTOLOGY, note

NAMES = ["a", "b", "c", "d", "e"]


def some_note(rng):
    def link():
        return f'"[[{rng.choice(NAMES)}]]"'

    def number():
        return rng.randrange(1, 4)

    if rng.random() < 0.08:
        return typed_note(f"person:{rng.choice(NAMES)}")
    lines = [
        *("categories: Books", "type: novel", "tags: place", "tags: book", f"rfc: {number()}", "title: T"),
        *(f"author: [{link()}, {link()}]", f"sequel: {link()}", f"updates: {number()}, {number()}"),
        *(f"isbn: {number()}", f"rating: {number() * 3}.0", "Status: read", f"related: {link()}"),
        *(f"contacts: [{{email: a}}, {{rfc: {number()}}}]", "done: 01.06.1995", "length: 90 min"),
    ]
    return note(*rng.sample(lines, rng.randrange(8)), *["bad: a: b"] * (rng.random() < 0.08))


def change(rng, root):
    place = root / f"{rng.choice(['', '', 'People/', 'Library/', 'Templates/'])}{rng.choice(NAMES)}.md"
    place.parent.mkdir(exist_ok=True)
    notes, roll = sorted(root.rglob("*.md")), rng.random()
    if roll < 0.35 or not notes:
        place.write_text(some_note(rng))
    elif roll < 0.75:
        rng.choice(notes).write_text(some_note(rng))
    elif roll < 0.9:
        rng.choice(notes).replace(place)
    else:
        rng.choice(notes).unlink()


@pytest.mark.parametrize("on_disk", [True, False])
@pytest.mark.parametrize("seed", range(int(os.environ.get("KG2RDF_TEST_SEEDS", "2"))))
def test_random_changes_give_what_a_clean_build_gives(make_vault, seed, on_disk):
    root = make_vault({"edge-ontology.yaml": ONTOLOGY, ".obsidian/templates.json": '{"folder": "Templates"}'})
    rng, kept = random.Random(f"{seed} {on_disk}"), Vault(root, cache=on_disk)
    for _ in range(20):
        change(rng, root)
    for step in range(20):
        change(rng, root)
        clean = Vault(root, cache=False)
        assert kept.validate() == clean.validate(), f"step {step}"
        if on_disk and rng.random() < 0.5:
            assert kept.export("nq", infer=True) == clean.export("nq", infer=True), f"step {step}"
    reference = Vault(root, engine="reference")
    assert [f.to_json() for f in kept.validate()] == [f.to_json() for f in reference.validate()]
    assert kept.export("nq", infer=True) == reference.export("nq", infer=True)


def test_the_cache_of_a_vault_with_a_schema_is_used_again(make_vault, monkeypatch):
    first = Vault(root := make_vault(FAULTY)).validate()
    monkeypatch.setattr("kg2rdf.session.building.on_disk.build_on_disk", None)
    assert Vault(root).validate() == first
