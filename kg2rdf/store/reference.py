"""rdflib as a dataset, and terms carried between rdflib and pyoxigraph."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyoxigraph as ox
import rdflib
import rdflib.plugins.sparql
from pyparsing import ParseBaseException, ParseResults
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.parserutils import CompValue

from kg2rdf.base.terms import XSD
from kg2rdf.store import sparql
from kg2rdf.store.dataset import Answer, Dataset, Solutions
from kg2rdf.store.sparql import QueryError, Term

# Otherwise FROM <url> fetches, and FROM <file:…> opens.
rdflib.plugins.sparql.SPARQL_LOAD_GRAPHS = False
# It logs a traceback for each ill-formed literal, which is the validator's to report.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)


def to_rdflib(term: Any) -> Any:
    if isinstance(term, ox.NamedNode):
        return rdflib.URIRef(term.value)
    if isinstance(term, ox.BlankNode):
        return rdflib.BNode(term.value)
    if term.language or term.datatype.value == f"{XSD}string":
        return rdflib.Literal(term.value, lang=term.language)
    return rdflib.Literal(term.value, datatype=rdflib.URIRef(term.datatype.value), normalize=False)


def from_rdflib(term: Any) -> Term:
    if isinstance(term, rdflib.URIRef):
        return ox.NamedNode(str(term))
    if isinstance(term, rdflib.BNode):
        return ox.BlankNode(str(term))
    if term.datatype:
        return ox.Literal(str(term), datatype=ox.NamedNode(str(term.datatype)))
    return ox.Literal(str(term), language=term.language)


def to_graph(triples: Iterable[ox.Triple | ox.Quad], prefixes: Mapping[str, str]) -> rdflib.Graph:
    graph = rdflib.Graph()
    for name, namespace in prefixes.items():
        graph.bind(name, namespace, replace=True)
    _add(graph, triples)
    return graph


def _add(graph: rdflib.Graph, triples: Iterable[ox.Triple | ox.Quad]) -> None:
    for triple in triples:
        graph.add((to_rdflib(triple.subject), to_rdflib(triple.predicate), to_rdflib(triple.object)))


def from_graph(triples: Iterable[Any]) -> Iterator[ox.Triple]:
    return (ox.Triple(*map(from_rdflib, triple)) for triple in triples)  # type: ignore[arg-type]


def _clauses(tree: Any) -> Iterator[CompValue]:
    if isinstance(tree, CompValue):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list | ParseResults):
        for branch in tree:
            yield from _clauses(branch)


def check_query(text: str, allow_service: bool = False) -> set[str]:
    """Raise if rdflib cannot parse the query or would reach the network. Returns its clauses' names."""
    try:
        names = {clause.name for clause in _clauses(parseQuery(text))}
    except ParseBaseException as error:
        raise sparql.syntax_error(text, f"error at {error.lineno}:{error.col}: {error.msg}") from None
    except (ValueError, RecursionError) as error:
        raise QueryError(f"The query does not parse: {error}") from None
    if "ServiceGraphPattern" in names and not allow_service:
        raise QueryError("SERVICE would reach the network, which only `query --allow-service` may do.")
    return names


class RdflibDataset(Dataset):
    def __init__(self, base: str):
        super().__init__(base)
        self.dataset = rdflib.Dataset(default_union=True)
        self._views: dict[tuple[tuple[str, ...], bool], rdflib.Graph] = {}

    def _graph(self, name: str) -> rdflib.Graph:
        return self.dataset.graph(rdflib.URIRef(name))

    def load(self, ntriples: str | bytes, graph: str) -> None:
        self._views.clear()
        _add(self._graph(graph), ox.parse(ntriples, ox.RdfFormat.N_TRIPLES, lenient=True))

    def clear(self, graph: str) -> None:
        self._views.clear()
        self._graph(graph).remove((None, None, None))

    def triples(self, graph: str) -> Iterator[ox.Triple]:
        return from_graph(self._graph(graph))

    def _view(self, graphs: Sequence[str], named: bool) -> rdflib.Graph:
        """Something to query whose default graph is the union of `graphs`."""
        if len(graphs) == 1 and not named:
            return self._graph(graphs[0])
        if {str(graph.identifier) for graph in self.dataset.graphs() if len(graph)} <= set(graphs):
            return self.dataset
        if (key := (tuple(graphs), named)) not in self._views:
            self._views[key] = view = rdflib.Dataset(default_union=True)
            for name in graphs:
                copy = view.graph(rdflib.URIRef(name))
                copy += self._graph(name)
        return self._views[key]

    def _answer(self, text: str, graphs: Sequence[str], allow_service: bool) -> Answer:
        clauses = check_query(text, allow_service)
        view = self._view(graphs, not clauses.isdisjoint(("GraphGraphPattern", "DatasetClause")))
        try:
            result: Any = view.query(text, initNs=self.prefixes)
            if result.type == "ASK":
                return bool(result.askAnswer)
            if result.type != "SELECT":
                return list(from_graph(result.graph))
            rows = [
                tuple(None if (term := row.get(name)) is None else from_rdflib(term) for name in result.vars)
                for row in result.bindings
            ]
        except Exception as error:  # rdflib raises bare Exception, for an unknown prefix among others
            raise QueryError(f"The query failed: {error}") from None
        return Solutions([str(name) for name in result.vars], rows)
