"""What a shape reads from a focus node decides which nodes are checked again."""

import pyoxigraph as ox
import pytest

from kg2rdf.base.terms import RDF, SH
from kg2rdf.core.shacl.footprint import footprint
from kg2rdf.core.shacl.graph import ShapesGraph


def walks(body):
    """Each as a SPARQL path of local names."""
    text = f"@prefix sh: <{SH}> . @prefix : <{RDF}> . :shape {body} ."
    shapes = ShapesGraph([quad.triple for quad in ox.parse(text, ox.RdfFormat.TURTLE)])
    found = footprint(shapes, ox.NamedNode(f"{RDF}shape"))
    return found and {"/".join("^" * back + iri.removeprefix(RDF) for iri, back in walk) for walk in found}


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("sh:targetClass :C ; sh:path :p ; sh:class :D", {"type", "p", "p/type"}),
        ("sh:targetObjectsOf :q ; sh:path :p ; sh:disjoint :r", {"^q", "p", "r"}),
        ("sh:path [ sh:inversePath ( :p :q ) ]", {"^q", "^q/^p"}),
        ("sh:path [ sh:alternativePath ( :p :q ) ] ; sh:not [ sh:path :r ]", {"p", "q", "p/r", "q/r"}),
        ("sh:path :p ; sh:or ( [ sh:path :q ; sh:equals :r ] )", {"p", "p/q", "p/r"}),
        ("sh:path [ sh:oneOrMorePath :p ]", None),
        ("sh:node [ sh:closed true ]", None),
        ("sh:path :p ; sh:node :shape", None),
    ],
)
def test_the_walks_of_a_shape(body, expected):
    assert walks(body) == expected
