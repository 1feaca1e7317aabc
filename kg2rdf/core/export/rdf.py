"""Graphs in the RDF syntaxes. The same triples always give the same bytes."""

import re
from collections.abc import Callable, Iterator, Mapping

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.export.ordering import ordered, with_added

RDF_FORMATS = ("turtle", "jsonld", "nt", "nq", "trig", "rdfxml")
NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

Where = Callable[[str], str | None]
"""The path of the note that an IRI belongs to."""


def _parse(nquads: bytes) -> Iterator[ox.Quad]:
    return ox.parse(nquads, ox.RdfFormat.N_QUADS, lenient=True)


def refuse_non_xml(text: str, path: str | None) -> None:
    if found := NOT_XML.search(text):
        advice = "Delete it, or export as turtle or jsonld."
        raise Kg2rdfError(f"XML cannot hold the character U+{ord(found[0]):04X}. {advice}", path)


def _refuse_malformed(xml: bytes) -> None:
    """Oxigraph writes any property or class as an element. A user's axioms or shapes can name one that is none."""
    from xml.parsers import expat

    try:
        expat.ParserCreate(namespace_separator=" ").Parse(xml, True)
    except expat.ExpatError as error:
        line = xml.split(b"\n")[error.lineno - 1].decode().strip()[:200]
        advice = "Rename it to end in a letter, or export as turtle or jsonld."
        raise Kg2rdfError(f"RDF/XML cannot write the property or class in {line}. {advice}") from None


def _without_final_dots(turtle: bytes, prefixes: Mapping[str, str]) -> bytes:
    """A prefixed name that ends in a dot, as "Acme Inc." does, is valid but stops rdflib. It is written in full."""

    def in_full(match: re.Match[bytes]) -> bytes:
        if not (match[2] or b"").endswith(b"\\."):
            return match[0]
        return b"<" + prefixes[match[1].decode()].encode() + match[2].replace(b"\\", b"") + b">"

    tokens = rb'"(?:[^"\\]++|\\.)*+"|<[^>]*+>|(\w++):(\S*+)'
    return re.sub(tokens, in_full, turtle) if b"\\. " in turtle else turtle


def serialise(
    graphs: Mapping[str, bytes], format: str, prefixes: Mapping[str, str], where: Where = str
) -> bytes:
    """`graphs` holds N-Triples by graph name. Only nq and trig keep the graphs apart."""
    return serialise_ordered({name: ordered(text) for name, text in graphs.items()}, format, prefixes, where)


def serialise_ordered(
    graphs: Mapping[str, bytes], format: str, prefixes: Mapping[str, str], where: Where = str
) -> bytes:
    """Like `serialise`, for graphs that are each `ordered` already."""
    if format in ("nq", "trig"):
        lines = b"".join(text.replace(b".\n", f"<{name}> .\n".encode()) for name, text in graphs.items())
    else:
        first, *others = graphs.values() or [b""]
        lines = with_added(first, b"".join(others))
    if format in ("nt", "nq"):
        return lines
    used = {
        name: iri for name, iri in prefixes.items() if any(iri.encode() in text for text in graphs.values())
    }
    if format == "jsonld":
        from kg2rdf.core.export.jsonld import as_jsonld

        return as_jsonld(_parse(lines), used)
    if format == "rdfxml":
        for quad in _parse(lines):
            if isinstance(quad.object, ox.Literal) and NOT_XML.search(quad.object.value):
                refuse_non_xml(quad.object.value, where(quad.subject.value))  # type: ignore[union-attr]
        used.pop("note", None)
        text = ox.serialize(_parse(lines), format=ox.RdfFormat.RDF_XML, prefixes=used) or b""
        _refuse_malformed(text)
        return text.replace(b"\r", b"&#13;") + b"\n"  # a parser would read a bare one as a line feed
    syntax = ox.RdfFormat.TRIG if format == "trig" else ox.RdfFormat.TURTLE
    return _without_final_dots(ox.serialize(_parse(lines), format=syntax, prefixes=used) or b"", used)
