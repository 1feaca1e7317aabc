"""Notices on the vault's terms that a user's shapes misspell. A shape on such a path checks nothing."""

from collections.abc import Iterator, Sequence

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.core.reasoning.flat import groups_in
from kg2rdf.core.reasoning.written import WrittenRule
from kg2rdf.core.shacl.files import ShapeFiles
from kg2rdf.core.shacl.plain import plain_shapes
from kg2rdf.core.shacl.queries import QUERIES, expanded
from kg2rdf.core.shacl.rules import rules_in
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.core.store.sparql import iris_in
from kg2rdf.session.hints.evidence import Evidence
from kg2rdf.session.hints.terms import unknown_term
from kg2rdf.session.snapshot import Snapshot


def _named(files: ShapeFiles, dataset: Dataset) -> Iterator[tuple[str, ox.Triple]]:
    """What the shapes that run say of the data, each with the statement that it comes from."""
    used = plain_shapes(files.graph, dataset.prefixes)
    for triple in used.triples:
        node, key, value = triple.subject, triple.predicate, triple.object
        written = ox.Triple(used.origins.get(node, node), key, value)
        if isinstance(node, ox.NamedNode) and used.is_class(node):
            yield node.value, written
        if isinstance(value, ox.NamedNode) and not files.graph.about(value):  # else it is a shape's name
            yield value.value, written
        elif key.value in QUERIES and isinstance(value, ox.Literal):
            yield from ((iri, written) for iri in sorted(iris_in(value.value)))


def _given(snapshot: Snapshot, rules: Sequence[WrittenRule]) -> set[str]:
    """What a rule would give, though it may not have yet."""
    heads = (rule.head for rule in snapshot.model.rules.every_rule())
    given = {term[1:-1] for head in heads for pattern in head for term in pattern}
    return given.union(*(iris_in(rule.text[slice(*groups_in(rule.text)[0])]) for rule in rules))


def on_shape_terms(snapshot: Snapshot, files: ShapeFiles, dataset: Dataset) -> Iterator[str]:
    """`dataset` is the graph that the shapes see."""
    model, prefixes = snapshot.model, dataset.prefixes
    graph = Evidence(dataset.query, prefixes, True, snapshot.settings.type_field, model.ontology)
    rules = [rule._replace(text=expanded(rule.text, prefixes)) for rule in rules_in(files)]
    # The session gives notice of those in the vault's own rules.
    passed = _given(snapshot, rules) | {term.iri for term in model.rules.undeclared if term.in_rule}

    def hint_on(iri: str) -> str:
        is_new = iri not in passed
        passed.add(iri)
        return unknown_term(graph, iri) if is_new else ""

    for iri, triple in _named(files, dataset):
        if hint := hint_on(iri):
            yield str(Kg2rdfError(hint, *files.place(triple.subject, triple.predicate.value)))
    for rule in rules:
        for hint in filter(None, map(hint_on, sorted(iris_in(rule.text)))):
            yield str(Kg2rdfError(hint, rule.path, rule.line))
