"""Notices on names in the user's rules and axioms that no note has."""

from collections.abc import Iterator

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, FIELD, RDF, REL, compact
from kg2rdf.core.model import Model
from kg2rdf.session.snapshot import Snapshot


def _twins(iri: str) -> list[str]:
    """A field and an edge of the same name."""
    return [namespace + iri.rpartition("#")[2] for namespace in (FIELD, REL)]


def terms_in_doubt(model: Model) -> set[str]:
    """The properties and classes that `on_undeclared` looks for."""
    return {term for name in model.rules.undeclared for term in (name.iri, *_twins(name.iri))}


def on_undeclared(snapshot: Snapshot) -> Iterator[str]:
    """An axiom may well be about what no note has yet, so it gets one only if another name is near."""
    dataset, scope = snapshot.store.readable(), snapshot.state.scope

    def is_used(iri: str) -> bool:
        patterns = ((ox.NamedNode(iri), None), (ox.NamedNode(f"{RDF}type"), ox.NamedNode(iri)))
        return any(any(dataset.triples(ASSERTED, None, *pattern)) for pattern in patterns)

    for iri, place, in_rule, meant in snapshot.model.rules.undeclared:
        if (scope is None or iri in scope) and not is_used(iri):
            meant = next(map(compact, filter(is_used, _twins(iri))), meant)
            if meant or in_rule:
                hint = (
                    f"Did you mean {meant}?"
                    if meant
                    else "Check its spelling, or declare it in the ontology."
                )
                yield f"{place}: No note has {compact(iri)}, and nothing gives it. {hint}"
