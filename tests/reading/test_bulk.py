"""Notes that are mapped in bulk give the statements that each gives alone."""

import os
import random

import pytest

from kg2rdf import Vault
from kg2rdf.base.terms import A
from kg2rdf.core.mapping.bulk import Bulk
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.notes import map_note
from kg2rdf.core.mapping.statements import LABEL, kg
from kg2rdf.core.model import compile_model
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import parse_note
from kg2rdf.session.building.batch import as_terms

IDS = {"a": "term:a", "b": "term:b", "é": "é:é", "n": "'12'", "bare": "", "twin": "term:a", "v1.2": "term:v"}
IDS |= {"x/same": "term:x", "y/same": "term:y", "x/linking": "'[[a]]'", "_templates/t": "term:t"}
NAMES = [path.rpartition("/")[2] for path in IDS]
ODD_TARGETS = ["[[A]]", "[[ b ]]", "[[a|b]]", "[[a#h]]", "[[Title b]]", "[[gone]]", "[[p.png]]", "[[ ]]", "a"]
ODD_TYPES = ["part-of", "Part Of", "utilizes", "no_such_type", "' cites '", "''", "[cites]", "{a: b}", "1"]
USUAL_KEYS = ["confidence: high", "confidence: 0.5", "evidence: [words, 7, ' ']", "note: words", "note: [a]"]
ODD_KEYS = ["status: deprecated", "start: 2020", "confidence: 'low'", "confidence: [a]", "evidence: words"]
ODD_KEYS += ["evidence: ['[[b]]']", "evidence: [[a, b], {c: d}]", "note: {a: b}", "note: ''", "other: 1"]
ODD_KEYS += ["confidence: see [[b]]", "target_id: 12", "target_id: ''", "target_id: term:y", "target_id: [a]"]


def some_note(rng, path):
    def usually(usual, odd):
        return rng.choice(usual if rng.random() < 0.93 else odd)

    entries, related = [], []
    for other in rng.choices(list(IDS), k=rng.randint(0, 3)):
        target = usually([f"[[{other.rpartition('/')[2]}]]"], ODD_TARGETS)
        keys = [f"type: {usually(['cites', 'part_of'], ODD_TYPES)}", f'target: "{target}"']
        keys += [f"target_id: {IDS[other]}"] * rng.randint(0, 1)
        keys += [usually(USUAL_KEYS, ODD_KEYS) for _ in range(rng.randint(0, 2))]
        rng.shuffle(keys)
        entries.append(usually(["\n    ".join(keys)], [keys[0], f'"#cites {target}"', "[a]"]))
        related.append(usually([f'"{target}"'], [f'"[[{rng.choice(NAMES)}]]"', "[a]", "a"]))
    blocks = [
        f"kg:\n  id: {IDS[path]}\n  status: {rng.choice(['draft', 'deprecated'])}",
        f"title: Title {path}\naliases: [also {path}]",
        "relationships:" + "".join(f"\n  - {entry}" for entry in entries),
        "related:" + "".join(f"\n  - {item}" for item in related),
        f'cites: "[[{rng.choice(NAMES)}]]"\nplain: [words, "[[b]]", "[not a link"]',
    ]
    rng.shuffle(blocks)
    return "---\n" + "\n".join(blocks) + f"\n---\npart_of:: [[{rng.choice(NAMES)}]]\n\nSee [[a]].\n"


@pytest.mark.parametrize("config", ["", 'profile = "knowledge-graph"', 'context = "context.jsonld"'])
def test_generated_notes(make_vault, config):
    context = '{"@context": {"@vocab": "urn:x:", "target": {"@type": "@id"}}}'
    settings = Vault(make_vault({"kg2rdf.toml": config, "context.jsonld": context})).session.settings()
    model, taken = compile_model(settings), 0
    for seed in range(15 * int(os.environ.get("KG2RDF_TEST_SEEDS", 4))):
        rng = random.Random(seed)
        notes = [parse_note(f"{path}.md", some_note(rng, path).encode()) for path in IDS]
        every = [NoteFacts(note, model.schema) for note in notes]
        iris = Iris(settings.base, Names({facts.path: facts.identity() for facts in every}, ["p.png"]))
        terms = as_terms(frozenset(model.rulebook.terms(links=bool(seed % 2))))
        for scope in (None, terms, {rng.choice([A, kg.Edge, kg.line, kg.source, kg.note, LABEL])}):
            bulk = Bulk(iris, scope)
            for facts in every:
                alone, quick = map_note(facts, iris), map_note(facts, iris, bulk=bulk)
                assert quick.within(scope) == alone.within(scope), facts.note.text
                assert (quick.lookups, quick.shared) == (alone.lookups, alone.shared), facts.note.text
                taken += len(quick.entries) < len(alone.entries)
    assert taken == 0 if "context" in config else taken > 100
