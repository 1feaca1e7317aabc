"""Runs shapes with pySHACL."""

import logging
import warnings
from collections.abc import Collection, Iterable
from typing import Any

import pyoxigraph as ox
import pyshacl
import rdflib

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import RDF, SH, prefixes
from kg2rdf.core.shacl.checks import Result
from kg2rdf.core.shacl.graph import TARGETS, ShapesError, ShapesGraph
from kg2rdf.core.store.reference import from_rdflib, parse_query, to_graph, without_service

_SH = rdflib.Namespace(SH)


def _refuse_service(shapes: ShapesGraph) -> None:
    for triple in shapes.triples:
        if triple.predicate.value in (f"{SH}select", f"{SH}ask", f"{SH}construct"):
            try:
                parse_query(getattr(triple.object, "value", ""))
            except Kg2rdfError as error:
                raise ShapesError(f"A shape's query cannot be used. {error.message}") from None


def run_pyshacl(data: Iterable[ox.Triple], shapes: ShapesGraph, only: Collection[Any]) -> set[Result]:
    """The results at the focus nodes of the shapes in `only`."""
    _refuse_service(shapes)
    others = set(shapes.targeted()).difference(only)

    def gives_focus(triple: ox.Triple) -> bool:
        implicit = triple.predicate.value == f"{RDF}type" and not str(triple.object).startswith(f"<{SH}")
        return triple.subject in others and (implicit or triple.predicate.value in TARGETS)

    graph = to_graph((triple for triple in shapes.triples if not gives_focus(triple)), prefixes())
    advanced = any(triple.predicate.value == f"{SH}target" for triple in shapes.triples)
    log = logging.getLogger("pyshacl-validate")
    was_disabled, log.disabled = log.disabled, True
    try:
        with warnings.catch_warnings(), without_service():
            warnings.simplefilter("ignore")
            _, report, text = pyshacl.validate(
                to_graph(data, prefixes()),
                shacl_graph=graph,
                advanced=advanced,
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


def _result(report: rdflib.Graph, shapes: rdflib.Graph, node: Any) -> Result:
    def term(name: str) -> str:
        value = report.value(node, _SH[name])
        return "" if value is None else str(from_rdflib(value))

    shape, path = report.value(node, _SH.sourceShape), report.value(node, _SH.resultPath)
    own_path = isinstance(path, rdflib.URIRef) and path != shapes.value(shape, _SH.path)
    constraint = report.value(node, _SH.sourceConstraint)
    worded = constraint is not None and shapes.value(constraint, _SH.message) is not None
    messages = set(report.objects(node, _SH.resultMessage)) - set(shapes.objects(shape, _SH.message))
    return Result(
        term("sourceShape"),
        term("sourceConstraintComponent")[1:-1],
        term("focusNode"),
        term("value"),
        term("resultPath") if own_path else "",
        min(map(str, messages), default="") if worded else "",
    )
