"""A publication in the RDF syntaxes, laid out for people. The same triples always give the same bytes."""

from collections.abc import Mapping, Sequence

from kg2rdf.core.export.outline import Prefixes, split_lines
from kg2rdf.core.export.rdf import Where, serialise
from kg2rdf.core.export.readable_jsonld import as_readable_jsonld
from kg2rdf.core.export.readable_turtle import as_trig, as_turtle


def serialise_readably(
    graphs: Mapping[str, Sequence[str]],
    format: str,
    namespaces: Mapping[str, str],
    own: str = "",
    where: Where = str,
) -> bytes:
    """`graphs` holds pieces of N-Triples by graph name, which is empty for the default graph.

    `own` is the namespace of the publisher. Only nq and trig keep the graphs apart.
    """
    parts = [text for texts in graphs.values() for text in texts]
    if format == "turtle":
        return as_turtle(parts, namespaces, own)
    if format == "trig":
        return as_trig(graphs, namespaces, own)
    if format == "jsonld":
        return as_readable_jsonld(parts, namespaces, own)
    if format == "nq":
        return b"".join(
            serialise({name: "".join(texts).encode()}, "nq" if name else "nt", {})
            for name, texts in graphs.items()
        )
    prefixes = Prefixes(namespaces)
    for predicate in (
        {triple[1] for text in parts for triple in split_lines(text)} if format == "rdfxml" else ()
    ):
        prefixes.shortened(predicate)
    used = {name: iri for name, iri in sorted(prefixes.used.items()) if not name.lower().startswith("xml")}
    return serialise({"": "".join(parts).encode()}, format, used, where)
