"""Reads a user's RDF file. Nothing that the file names is fetched or opened."""

import re
from collections.abc import Iterable
from pathlib import Path

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import read_text


def stable_blank_nodes(quads: Iterable[ox.Quad], label: str) -> list[ox.Triple]:
    """The triples, with blank nodes numbered in order of appearance, so that one file gives one result."""
    numbered: dict[ox.BlankNode, ox.BlankNode] = {}

    def rename(term: object) -> object:
        if not isinstance(term, ox.BlankNode):
            return term
        return numbered.setdefault(term, ox.BlankNode(f"{label}{len(numbered)}"))

    return [ox.Triple(rename(quad.subject), quad.predicate, rename(quad.object)) for quad in quads]  # type: ignore[arg-type]


def read_rdf(path: Path, what: str, label: str = "b") -> list[ox.Triple]:
    """The triples of a file in the format that its extension names, Turtle if it names none."""
    extension = path.suffix[1:].lower()
    rdf_format = (
        ox.RdfFormat.from_extension("rdf" if extension == "owl" else extension) or ox.RdfFormat.TURTLE
    )
    text = read_text(path, what)
    if rdf_format == ox.RdfFormat.RDF_XML:
        text = re.sub(r"\A<\?xml[^>]*\?>", "", text)  # it is decoded now, whatever it declared
    try:
        return stable_blank_nodes(ox.parse(text, rdf_format, base_iri=path.absolute().as_uri()), label)
    except SyntaxError as error:
        reason = re.sub(r"^Parser error[^:]*: ", "", error.msg)
        raise Kg2rdfError(
            f"The {what} is not valid {rdf_format.name}: {reason}.", path, error.lineno
        ) from None
