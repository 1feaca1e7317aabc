"""The W3C SHACL Core tests, through the fast validator."""

import re
from pathlib import Path
from urllib.parse import unquote, urlparse

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE, SH
from kg2rdf.core.shacl.compiler import compile_shapes
from kg2rdf.core.shacl.fallback import run_pyshacl
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.core.shacl.validator import validate_dataset
from kg2rdf.core.store.oxigraph import OxigraphDataset, as_stored
from kg2rdf.core.store.rdffile import read_rdf
from tests.support import REPO, shared

MF = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#"
SHT = "http://www.w3.org/ns/shacl-test#"


def comparable(*terms):
    return tuple("_" if term.startswith("_:") else term for term in terms)


def summary(results):
    return sorted(comparable(r.focus, r.value, f"<{r.component}>", r.shape) for r in results)


def validate(data, shapes):
    """The results, and whether every shape ran as SPARQL.

    Literals that the store would rewrite go to pySHACL as they are. A vault has none: the mapping leaves
    such a value as text.
    """
    if any(term != stored for term, stored in as_stored(triple.object for triple in data).items()):
        return run_pyshacl(data, shapes, shapes.targeted()), False
    dataset = OxigraphDataset(DEFAULT_BASE)
    dataset.add(data, ASSERTED)
    return validate_dataset(dataset, shapes, [ASSERTED]), not compile_shapes(shapes, lambda _: ())[1]


def cases():
    for path in sorted(shared("data", "shacl-tests", "core").rglob("*.ttl")):
        manifest = ShapesGraph(read_rdf(path, "test"))
        for entry in manifest.subjects():
            if action := manifest.one(entry, f"{MF}action"):
                files = [
                    Path(unquote(urlparse(manifest.text(action, SHT + k)).path))
                    for k in ("dataGraph", "shapesGraph")
                ]
                data = read_rdf(files[0], "data", "d")
                shapes = data if files[0] == files[1] else read_rdf(files[1], "shapes", "s")
                keys = ("focusNode", "value", "sourceConstraintComponent", "sourceShape")
                expected = {
                    tuple(str(manifest.one(result, SH + key) or "") for key in keys)
                    for result in manifest.all(manifest.one(entry, f"{MF}result"), f"{SH}result")
                }
                yield path, data, ShapesGraph(shapes), sorted(comparable(*row) for row in expected)


def test_passes_all_that_pyshacl_passes_and_the_docs_say_how_many():
    total = passed = compiled = 0
    wrong = []
    for path, data, shapes, expected in cases():
        total += 1
        try:
            results, as_sparql = validate(data, shapes)
        except Kg2rdfError:
            results = None
        if results is not None and summary(results) == expected:
            passed += 1
            compiled += as_sparql
        elif summary(run_pyshacl(data, shapes, shapes.targeted())) == expected:
            wrong.append(f"{path.parent.name}/{path.name}")
    assert not wrong
    stated = re.search(
        r"passes (\d+) of the (\d+)\s+W3C.*?(\d+) of them", (REPO / "docs/shapes.md").read_text(), re.S
    )
    assert (passed, total, compiled) == tuple(map(int, stated.groups()))
