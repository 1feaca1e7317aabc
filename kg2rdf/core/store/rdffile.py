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


def _format_of(path: Path, text: str) -> ox.RdfFormat:
    extension = path.suffix[1:].lower()
    if extension in ("owl", "txt"):  # editors save any syntax under these
        return ox.RdfFormat.RDF_XML if re.match(r"\s*<(?:\?xml|!|rdf:RDF)", text) else ox.RdfFormat.TURTLE
    return ox.RdfFormat.from_extension(extension) or ox.RdfFormat.TURTLE


def _refuse_entity_growth(text: str, path: Path, what: str) -> None:
    """The parser expands XML entities without limit. Ontology editors use them only to shorten IRIs."""
    sizes: dict[str, int] = {}

    def expanded(part: str) -> int:
        return len(part) + sum(sizes.get(name, 0) for name in re.findall(r"&([^\s&;]++);", part))

    total = 0
    for name, value in re.findall(r"<!ENTITY[\s%]*+([^\s<]++)([^<]*+)", text):
        sizes[name] = size = expanded(value)
        if (total := total + size) > 1_000_000:
            break
    if total > 1_000_000 or (sizes and expanded(text) > 1_000_000 + 100 * len(text)):
        raise Kg2rdfError(f"The XML entities of the {what} expand too far. Write their text in place.", path)


def read_rdf(path: Path, what: str, label: str = "b") -> list[ox.Triple]:
    """The triples of a file in the format that its extension names, Turtle if it names none."""
    text = read_text(path, what)
    rdf_format = _format_of(path, text)
    if rdf_format == ox.RdfFormat.RDF_XML:
        text = re.sub(r"\A<\?xml[^>]*\?>", "", text)  # it is decoded now, whatever it declared
        _refuse_entity_growth(text, path, what)
    try:
        triples = stable_blank_nodes(ox.parse(text, rdf_format, base_iri=path.absolute().as_uri()), label)
        if any(isinstance(triple.object, ox.Triple) for triple in triples):
            raise ValueError("it holds a triple term, from RDF 1.2. Write it in RDF 1.1")
        return triples
    except SyntaxError as error:
        reason = re.sub(r"^Parser error[^:]*: ", "", error.msg)
        if "LoadDocumentCallback" in reason:
            reason = "its @context is elsewhere, and nothing is fetched. Put the context in the file"
        raise Kg2rdfError(
            f"The {what} is not valid {rdf_format.name}: {reason}.", path, error.lineno
        ) from None
    except (OSError, ValueError) as error:
        raise Kg2rdfError(f"The {what} cannot be read as {rdf_format.name}: {error}.", path) from None
