"""The W3C SHACL Core and SHACL-SPARQL tests, through the fast validator."""

from pathlib import Path
from urllib.parse import unquote, urlparse

import pyshacl
import pytest
import rdflib

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE, SH
from kg2rdf.core.shacl.compiler import compile_shapes
from kg2rdf.core.shacl.fallback import run_pyshacl
from kg2rdf.core.shacl.graph import ShapesGraph
from kg2rdf.core.shacl.plain import plain_shapes
from kg2rdf.core.shacl.validator import validate_dataset
from kg2rdf.core.store.oxigraph import OxigraphDataset, as_stored
from kg2rdf.core.store.rdffile import read_rdf
from kg2rdf.core.store.reference import from_rdflib, to_graph
from tests.support import REPO, shared

MF = "http://www.w3.org/2001/sw/DataAccess/tests/test-manifest#"
SHT = "http://www.w3.org/ns/shacl-test#"
KEYS = ("focusNode", "value", "sourceConstraintComponent", "sourceShape")


def comparable(*terms):
    return tuple("_" if term.startswith("_:") else term for term in terms)


def summary(results):
    return sorted(comparable(r.focus, r.value, f"<{r.component}>", r.shape) for r in results)


def validate(data, shapes):
    """The results, and whether every shape ran as SPARQL.

    Literals that the store would rewrite go to pySHACL as they are. A vault has none: the mapping leaves
    such a value as text.
    """
    plain = plain_shapes(shapes, {})
    if any(term != stored for term, stored in as_stored(triple.object for triple in data).items()):
        return run_pyshacl(data, plain, plain.targeted()), False
    dataset = OxigraphDataset(DEFAULT_BASE)
    dataset.add(data, ASSERTED)
    return validate_dataset(dataset, shapes, [ASSERTED]), not compile_shapes(plain, lambda _: ())[1]


def cases(part):
    for path in sorted(shared("data", "shacl-tests", part).rglob("*.ttl")):
        manifest = ShapesGraph(read_rdf(path, "test"))
        for entry in manifest.subjects():
            if action := manifest.one(entry, f"{MF}action"):
                files = [
                    Path(unquote(urlparse(manifest.text(action, SHT + k)).path))
                    for k in ("dataGraph", "shapesGraph")
                ]
                data = read_rdf(files[0], "data", "d")
                shapes = data if files[0] == files[1] else read_rdf(files[1], "shapes", "s")
                expected = {
                    tuple(str(manifest.one(result, SH + key) or "") for key in KEYS)
                    for result in manifest.all(manifest.one(entry, f"{MF}result"), f"{SH}result")
                }
                rows = sorted(comparable(*row) for row in expected)
                fails = manifest.text(entry, f"{MF}result") == f"{SHT}Failure"
                yield path, data, ShapesGraph(shapes), None if fails else rows


def by_pyshacl(data, shapes):
    """Its own answer, with nothing of ours in between. None for a failure."""
    try:
        _, report, _ = pyshacl.validate(to_graph(data, {}), shacl_graph=to_graph(shapes.triples, {}))
    except Exception:
        return None
    if not isinstance(report, rdflib.Graph):
        return None
    results = report.objects(None, rdflib.SH.result)
    terms = ([report.value(result, rdflib.SH[key]) for key in KEYS] for result in results)
    rows = {tuple("" if term is None else str(from_rdflib(term)) for term in row) for row in terms}
    return sorted(comparable(*row) for row in rows)


@pytest.mark.parametrize(("part", "title"), [("core", "SHACL Core"), ("sparql", "SHACL-SPARQL")])
def test_passes_all_that_pyshacl_passes_and_the_docs_say_how_many(part, title):
    total = passed = compiled = 0
    wrong = []
    for path, data, shapes, expected in cases(part):
        total += 1
        try:
            results, as_sparql = validate(data, shapes)
            found = summary(results)
        except Kg2rdfError:
            found, as_sparql = None, False
        if found == expected:
            passed += 1
            compiled += as_sparql
        elif by_pyshacl(data, shapes) == expected:
            wrong.append(f"{path.parent.name}/{path.name}")
    assert not wrong
    assert f"| {title} | {total} | {passed} | {compiled} |" in (REPO / "docs/shapes.md").read_text()
