"""Reads a user's RDF file. Nothing that the file names is fetched or opened."""

import re
from collections.abc import Iterable
from pathlib import Path

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.text import read_text

# An IRI has no space in it and Turtle has no braces, so neither of these starts a Turtle file.
_XML_START = re.compile(r"\s*<(?:!--|[?!]?[\w:.-]+\s)")
_JSON_START = re.compile(r'\s*(?:\[\s*\{|\{\s*"|\{\s*\}\s*\Z)')


def stable_blank_nodes(quads: Iterable[ox.Quad], label: str) -> list[ox.Triple]:
    """The triples, with blank nodes numbered in order of appearance, so that one file gives one result."""
    numbered: dict[ox.BlankNode, ox.BlankNode] = {}

    def rename(term: object) -> object:
        if not isinstance(term, ox.BlankNode):
            return term
        return numbered.setdefault(term, ox.BlankNode(f"{label}{len(numbered)}"))

    return [ox.Triple(rename(quad.subject), quad.predicate, rename(quad.object)) for quad in quads]  # type: ignore[arg-type]


def _syntax_of(path: Path, text: str) -> ox.RdfFormat:
    """The content decides between the families, since `.owl`, `.rdf` and `.txt` files hold any of them."""
    if _XML_START.match(text):
        return ox.RdfFormat.RDF_XML
    if _JSON_START.match(text):
        return ox.RdfFormat.JSON_LD
    extension = path.suffix[1:].lower()
    named = None if extension in ("rdf", "xml", "owl", "txt") else ox.RdfFormat.from_extension(extension)
    return named or ox.RdfFormat.TURTLE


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


def read_source(path: Path, what: str, syntax: ox.RdfFormat | None = None) -> tuple[str, ox.RdfFormat]:
    """A file's text, and its syntax: the one given, or else the one that its content and extension show."""
    text = read_text(path, what)
    if (syntax := syntax or _syntax_of(path, text)) == ox.RdfFormat.RDF_XML:
        text = re.sub(r"\A(\s*)<\?xml\s[^>]*\?>", r"\1", text)  # it is decoded now, whatever it declared
    return text, syntax


def parse_rdf(
    text: str, syntax: ox.RdfFormat, path: Path, what: str, label: str = "b", remedy: str = "Mend it there."
) -> list[ox.Triple]:
    """The triples of all the graphs in the text. The caller has seen to it that XML entities stay small."""
    try:
        return stable_blank_nodes(ox.parse(text, syntax, base_iri=path.absolute().as_uri()), label)
    except SyntaxError as error:
        reason = re.sub(r"^Parser error[^:]*: ", "", error.msg).rstrip(".")
        if "LoadDocumentCallback" in reason:
            reason = "its @context is elsewhere, and nothing is fetched"
            remedy = "Put the context in the file."
        raise Kg2rdfError(
            f"The {what} is not valid {syntax.name}: {reason}. {remedy}", path, error.lineno
        ) from None
    except (OSError, ValueError) as error:
        raise Kg2rdfError(f"The {what} cannot be read as {syntax.name}: {error}.", path) from None


def read_rdf(path: Path, what: str, label: str = "b") -> list[ox.Triple]:
    """The triples of a file of shapes or axioms."""
    text, syntax = read_source(path, what)
    if syntax == ox.RdfFormat.RDF_XML:
        _refuse_entity_growth(text, path, what)
    triples = parse_rdf(text, syntax, path, what, label)
    if any(isinstance(triple.object, ox.Triple) for triple in triples):
        raise Kg2rdfError(f"The {what} holds a triple term, from RDF 1.2. Write it in RDF 1.1.", path)
    return triples
