"""Changing an ordered text gives what ordering the changed triples gives."""

import random

import pytest

from kg2rdf.base.terms import A
from kg2rdf.core.export.ordering import ordered, with_added, with_replaced

SUBJECTS = ["<urn:a>", "<urn:a;edge-1>", "<urn:a-b>", "<urn:a!>", "<urn:ab>", "<urn:é>", "_:a", "_:ab"]
PREDICATES = [A, "<http://a/p>", "<urn:p>", "<urn:p2>"]
VALUES = [*SUBJECTS, '"x > y"', f'"> {A} "', '"a .\\n"']


def triples(rng, most, subjects=SUBJECTS):
    lines = (" ".join(map(rng.choice, (subjects, PREDICATES, VALUES))) for _ in range(rng.randrange(most)))
    return "".join(f"{line} .\n" for line in lines).encode()


def test_a_note_comes_before_its_parts_and_its_types_come_first():
    lines = [f"<urn:a> {A} <urn:T> .\n", '<urn:a> <http://a/p> "1" .\n', '<urn:a;edge-1> <urn:p> "1" .\n']
    assert ordered("".join(lines[::-1] * 2).encode()).decode() == "".join(lines)


@pytest.mark.parametrize("seed", range(3))
def test_random_changes(seed):
    rng = random.Random(seed)
    for _ in range(200):
        text, edited = ordered(triples(rng, 30)), rng.sample(SUBJECTS, rng.randint(1, 4))
        new, subjects = triples(rng, 6, edited), [subject.encode() for subject in edited]
        assert with_added(text, new) == ordered(text + new)
        rest = b"".join(line for line in text.splitlines(True) if line.split()[0] not in subjects)
        assert with_replaced(text, subjects, new) == ordered(rest + new)
