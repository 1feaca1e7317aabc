"""Runs shapes with pySHACL."""

import logging
import warnings
from collections.abc import Collection, Iterable, Iterator
from typing import Any

import pyoxigraph as ox
import pyshacl
import rdflib

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import RDF, SH, prefixes
from kg2rdf.core.shacl.checks import Result
from kg2rdf.core.shacl.corrections import reordered_path, strict_comparisons
from kg2rdf.core.shacl.graph import TARGETS, ShapeQueryError, ShapesError, ShapesGraph
from kg2rdf.core.shacl.plain import COMPONENT
from kg2rdf.core.shacl.queries import QUERIES, undeclared_prefixes, unknown_function
from kg2rdf.core.store.patterns import for_python, with_python_patterns
from kg2rdf.core.store.reference import from_rdflib, parse_query, to_graph, without_service
from kg2rdf.core.store.sparql import QueryError
from kg2rdf.core.store.tokens import iri_tokens

_SH = rdflib.Namespace(SH)


def _runnable(query: str, shapes: ShapesGraph) -> str:
    parse_query(query)
    if names := undeclared_prefixes(query):
        use = next(token for token in iri_tokens(query) if token.text.startswith(f"{names[0]}:"))
        raise QueryError(
            f'The prefix "{names[0]}:" is not declared. A file\'s own prefixes do not reach its queries, '
            "so add a PREFIX line to the query, or give it sh:prefixes.",
            line=query.count("\n", 0, use.start) + 1,
        )
    if name := unknown_function(query, shapes.instances(f"{SH}SPARQLFunction")):
        raise QueryError(f"It calls <{name}>, which no shapes file defines as a sh:SPARQLFunction.")
    return with_python_patterns(query)


def _for_rdflib(shapes: ShapesGraph) -> Iterator[ox.Triple]:
    """With regular expressions as Python reads them, and paths as pySHACL does. Refuses SERVICE."""
    for triple in shapes.triples:
        node, key, value = triple.subject, triple.predicate.value, triple.object
        try:
            if key in QUERIES:
                value = ox.Literal(_runnable(getattr(value, "value", ""), shapes))
            elif key == f"{SH}pattern" and isinstance(value, ox.Literal):
                value = ox.Literal(for_python(value.value, shapes.text(node, f"{SH}flags")))
        except Kg2rdfError as error:
            message = f"A shape's {'query' if key in QUERIES else 'pattern'} cannot be used. {error.message}"
            refusal = ShapeQueryError if key in QUERIES else ShapesError
            raise refusal(
                message, line=error.line, node=shapes.origins.get(node, node), predicate=key
            ) from None
        if key == f"{SH}path":
            value, described = reordered_path(shapes, value)
            yield from described
        if key == f"{SH}target":  # which alone does not make pySHACL take the node for a shape
            kind = "PropertyShape" if shapes.all(node, f"{SH}path") else "NodeShape"
            yield ox.Triple(node, ox.NamedNode(f"{RDF}type"), ox.NamedNode(SH + kind))
        if key != f"{SH}flags":
            yield ox.Triple(node, triple.predicate, value)


def _validate(data: rdflib.Graph, shapes: ShapesGraph, only: Collection[Any]) -> set[Result]:
    others = set(shapes.targeted()).difference(only)

    def gives_focus(triple: ox.Triple) -> bool:
        implicit = triple.predicate.value == f"{RDF}type" and not str(triple.object).startswith(f"<{SH}")
        return triple.subject in others and (implicit or triple.predicate.value in (*TARGETS, f"{SH}target"))

    graph = to_graph((triple for triple in shapes.triples if not gives_focus(triple)), prefixes())
    advanced = shapes.having(f"{SH}target") or shapes.having(f"{SH}expression")
    log = logging.getLogger("pyshacl-validate")
    was_disabled, log.disabled = log.disabled, True
    try:
        with warnings.catch_warnings(), without_service(), strict_comparisons():
            warnings.simplefilter("ignore")
            _, report, text = pyshacl.validate(
                data,
                shacl_graph=graph,
                advanced=bool(advanced or shapes.instances(f"{SH}SPARQLFunction")),
                inplace=True,
                do_owl_imports=False,
            )
    except Exception as error:  # besides its own, it lets out whatever rdflib and re raise
        raise ShapesError(
            f"The shapes are ill-formed: {str(getattr(error, 'message', error)).strip()}"
        ) from None
    finally:
        log.disabled = was_disabled
    if not isinstance(report, rdflib.Graph):
        raise ShapesError(f"The shapes cannot be run: {text}")
    return {_result(report, graph, node) for node in report.objects(None, _SH.result)}


def run_pyshacl(data: Iterable[ox.Triple], shapes: ShapesGraph, only: Collection[Any]) -> set[Result]:
    """The results at the focus nodes of the shapes in `only`."""
    graph, shapes = to_graph(data, prefixes()), ShapesGraph(list(_for_rdflib(shapes)))
    try:
        return _validate(graph, shapes, only)
    except ShapesError as error:
        # pySHACL does not say which shape it was, so each is tried without the others.
        for shape in only:
            try:
                _validate(graph, ShapesGraph(shapes.within(shape)), [shape])
            except ShapesError as own:
                raise ShapesError(own.message, node=shape) from None
        raise error from None


def _result(report: rdflib.Graph, shapes: rdflib.Graph, node: Any) -> Result:
    def term(name: str) -> str:
        value = report.value(node, _SH[name])
        return "" if value is None else str(from_rdflib(value))

    shape, path = report.value(node, _SH.sourceShape), report.value(node, _SH.resultPath)
    own_path = isinstance(path, rdflib.URIRef) and path != shapes.value(shape, _SH.path)
    constraint = report.value(node, _SH.sourceConstraint)
    worded = constraint is not None and shapes.value(constraint, _SH.message) is not None
    custom = constraint and shapes.value(constraint, rdflib.URIRef(COMPONENT))
    messages = set(report.objects(node, _SH.resultMessage)) - set(shapes.objects(shape, _SH.message))
    return Result(
        term("sourceShape"),
        str(custom or term("sourceConstraintComponent")[1:-1]),
        term("focusNode"),
        term("value"),
        term("resultPath") if own_path else "",
        min(map(str, messages), default="") if worded else "",
    )
