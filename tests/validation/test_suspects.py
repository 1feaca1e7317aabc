"""Trying a constraint on its suspects alone finds all that trying it on every focus node finds."""

import os

import pytest

from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE
from kg2rdf.core.shacl.checks import run_check
from kg2rdf.core.shacl.compiler import compile_shapes
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.core.shacl.plain import plain_shapes
from kg2rdf.core.store.oxigraph import OxigraphDataset
from tests.validation.test_against_pyshacl import Generator, parsed

WITH_SUSPECTS = [
    "sh:path :p ; sh:minCount 1",
    "sh:path [ sh:alternativePath ( :p :q ) ] ; sh:hasValue :a",
    "sh:or ( [ sh:path :p ; sh:minCount 1 ] [ sh:path :q ; sh:hasValue :b ] [ sh:class :A ] )",
    "sh:or ( [ sh:path :p ; sh:minCount 1 ; sh:class :A ] [ sh:path :q ; sh:minCount 1 ] )",
    "sh:or ( [ sh:path :p ; sh:minCount 2 ] [ sh:path :q ; sh:hasValue :a ] )",
    "sh:path :p ; sh:not [ sh:class :A ]",
    "sh:path [ sh:alternativePath ( :p ( :q :r ) ) ] ; sh:equals :p",
    "sh:path ( :p [ sh:inversePath :p ] ) ; sh:maxCount 1",
]


def faults_found(generator, shapes):
    """How many of the checks that have suspects find something."""
    dataset, found = OxigraphDataset(DEFAULT_BASE), 0
    dataset.add(parsed(data := generator.data()), ASSERTED)
    for text in shapes:
        checks, _ = compile_shapes(plain_shapes(ShapesGraph(parsed(text)), {}), lambda _: ())
        for check in (check for check in checks if check.suspects):
            whole = run_check(dataset, check, [ASSERTED])
            assert run_check(dataset, check, [ASSERTED], scanned={}) == whole, f"{text}\n{data}"
            found += bool(whole)
    return found


@pytest.mark.parametrize("constraint", WITH_SUSPECTS)
def test_each_kind_of_suspect(constraint):
    shapes = [f":S sh:target{end}Of :r ; {constraint} ." for end in ("Subjects", "Objects")]
    assert sum(faults_found(Generator(seed), shapes) for seed in range(20)) > 3


@pytest.mark.parametrize("seed", range(int(os.environ.get("KG2RDF_TEST_SEEDS", 4))))
def test_generated_shapes(seed):
    generator = Generator(seed)
    assert faults_found(generator, [generator.targeted() for _ in range(150)]) > 3
