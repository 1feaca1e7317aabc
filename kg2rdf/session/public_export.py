"""`export --public`: a publication, with its vocabulary and shapes, in one of the RDF syntaxes."""

import itertools
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from kg2rdf.base import progress
from kg2rdf.base.settings import Settings
from kg2rdf.core.export.readable import serialise_readably
from kg2rdf.core.publishing.iris import blank_label
from kg2rdf.session.publishing import Publication, publication


class PublicGraphs(NamedTuple):
    publication: Publication
    graphs: Mapping[str, Sequence[str]]
    """Pieces of N-Triples by graph name. What the notes say is the default graph, whose name is empty."""


def public_graphs(settings: Settings, infer: bool, vocabulary: bool, shapes: bool) -> PublicGraphs:
    """Gives the notices too."""
    # The shapes must also hold for a reader who reasons with the vocabulary.
    found = publication(settings, infer or (vocabulary and shapes))
    notices, parts = list(found.notices), {"inferred": [found.inferred.decode()] * infer}
    if vocabulary or shapes:
        from kg2rdf.session.public_schema import PublicSchema

        schema = PublicSchema(found, infer)
        parts["vocabulary"] = schema.vocabulary() if vocabulary else []
        parts["shapes"] = schema.shapes() if shapes else []
        notices += schema.notices
    for notice in notices:
        progress.notice(notice)
    graphs, namespace = {"": [found.triples.decode()]}, found.terms.namespace
    for name, texts in parts.items():
        # No term of the vault's own has a dot in its name. With no namespace, there is only the default graph.
        graphs.setdefault(namespace and f"{namespace}graph.{name}", []).extend(texts)
    return PublicGraphs(found, graphs)


def _prefixes(found: Publication) -> dict[str, str]:
    every = found.model.prefixes(found.settings.base)
    names = {name: iri for name, iri in every.items() if name != "note" and not iri.startswith("urn:kg2rdf:")}
    if (namespace := found.terms.namespace) and namespace not in names.values():
        choices = itertools.chain(["terms"], (f"terms{number}" for number in itertools.count(2)))
        names[next(name for name in choices if name not in names)] = namespace
    return names


def export_public(settings: Settings, format: str, infer: bool, vocabulary: bool, shapes: bool) -> bytes:
    found, graphs = public_graphs(settings, infer, vocabulary, shapes)

    def where(name: str) -> str | None:
        """The note that a thing is, or that a blank node is written in."""
        terms = found.iris.terms.items()
        return next(
            (
                p
                for p, t in terms
                if t in (f"<{name}>", f"_:{name}") or f"_:{name}".startswith(blank_label(t))
            ),
            None,
        )

    return serialise_readably(graphs, format, _prefixes(found), found.terms.namespace, where)
