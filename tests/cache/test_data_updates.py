"""With outside data, an updated cache answers as a clean build does, and as the reference engine does."""

import os
import random
import re

import pytest

from kg2rdf import Vault
from kg2rdf.base.terms import ASSERTED, DATA, INFERRED
from kg2rdf.core.store.joined import INFERRED_WITH_DATA
from tests.session.test_outside_data import HEAD
from tests.support import typed_note

NAMES, FILES = "abcde", ["one.ttl", "two.ttl", "three.ttl"]
EDGES = ["part_of", "has_part", "sibling_of"]
AXIOMS = [
    "ex:near owl:inverseOf ex:far",
    "rel:has_part rdfs:subPropertyOf ex:near",
    "ex:near a owl:TransitiveProperty",
    "ex:far owl:equivalentProperty rel:sibling_of",
    "type:Concept rdfs:subClassOf ex:Kind",
    "ex:Kind rdfs:subClassOf ex:Wider",
    "type:Place owl:equivalentClass ex:Wider",
    "ex:near rdfs:domain ex:Kind",
    "<urn:kg2rdf:field#size> rdfs:subPropertyOf ex:size",
]
_VOCABULARY_LABEL = re.compile(r"[0-9a-f]{20,}|inverse[0-9]+")


def note(chance, name):
    edges = [(chance.choice(EDGES), chance.choice(NAMES)) for _ in range(chance.randrange(3))]
    more = {"iri": f"http://example.org/{name}"} if chance.random() < 0.15 else {}
    if chance.random() < 0.2:
        more["size"] = chance.randrange(2)
    return typed_note(f"concept:{name}", *edges, kg={"type": chance.choice(["concept", "place"])}, **more)


def data(chance, blanks):
    things = [*(f"note:concept:{name}" for name in NAMES), "ex:a", "ex:x", *["_:b"] * blanks]
    lines = chance.sample(AXIOMS, chance.randrange(3))
    for _ in range(chance.randrange(9)):
        edge = chance.choice([*(f"rel:{edge}" for edge in EDGES), "ex:near"])
        lines.append(f"{chance.choice(things)} {edge} {chance.choice(things)}")
    lines.append(f"{chance.choice(things)} a type:Concept ; <urn:kg2rdf:field#size> 01")
    return HEAD + "".join(f"{line} .\n" for line in lines)


def rows(vault, where="?s ?p ?o", infer=True):
    query = f'SELECT ?s ?p ?o {{ {where} FILTER (!REGEX(COALESCE(STR(?s), ""), "^urn:kg2rdf:(core|edge|type)")) }}'
    found = [tuple(map(str, row.values())) for row in vault.query(query, infer=infer)]
    # The vocabulary's blank nodes get new labels on each load. Those of the data do not.
    return sorted(row for row in found if not any(map(_VOCABULARY_LABEL.fullmatch, row)))


@pytest.mark.parametrize("seed", range(int(os.environ.get("KG2RDF_TEST_SEEDS", "3"))))
def test_an_updated_cache_equals_a_clean_build(make_vault, seed):
    chance, held, blanks = random.Random(seed), seed % 2 == 1, seed % 3 == 2
    root = make_vault({f"{n}.md": note(chance, n) for n in NAMES} | {f: data(chance, blanks) for f in FILES})
    vault, used = Vault(root), FILES[:2]
    for _ in range(14):
        step, name = chance.random(), chance.choice(NAMES)
        if step < 0.6:
            (root / f"{name}.md").write_text(note(chance, name))
        elif step < 0.7:
            (root / f"{name}.md").unlink(missing_ok=True)
        elif step < 0.85:
            (root / chance.choice(FILES)).write_text(data(chance, blanks))
        else:
            used = chance.sample(FILES, chance.randrange(4))
        (root / "kg2rdf.toml").write_text(f"data = {used}")
        if held:
            vault.session.refresh()
        if chance.random() < 0.25:  # a job that leaves the data as it is
            vault.export("nt")
            continue
        clean, infer = Vault(root, cache=False), chance.random() < 0.8
        found = rows(vault, infer=infer)
        assert found == rows(clean, infer=infer) and len(found) == len(set(found))
        for graph in (ASSERTED, DATA, INFERRED, INFERRED_WITH_DATA):
            where = f"GRAPH <{graph}> {{ ?s ?p ?o }}"
            assert rows(vault, where, infer) == rows(clean, where, infer)
    if not held:
        where = "?s ?p ?o FILTER (!isLiteral(?o))"
        assert rows(vault, where) == rows(Vault(root, engine="reference"), where)
