"""`export --public`: a publication in one of the RDF syntaxes."""

from kg2rdf.base import progress
from kg2rdf.base.settings import Settings
from kg2rdf.core.export.rdf import serialise
from kg2rdf.session.publishing import publication


def export_public(settings: Settings, format: str, infer: bool, vocabulary: bool, shapes: bool) -> bytes:
    found = publication(settings, infer)
    for notice in found.notices:
        progress.notice(notice)
    names = {k: v for k, v in found.model.prefixes(settings.base).items() if k != "note"}
    names |= {"terms": found.terms.namespace} if found.terms.namespace else {}
    format = {"nq": "nt", "trig": "turtle"}.get(format, format)  # each holds the other, as its default graph
    return serialise({"": found.triples + found.inferred}, format, names, lambda _: None)
