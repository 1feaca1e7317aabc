"""rdflib as a dataset, and terms carried between rdflib and pyoxigraph."""

import contextlib
import contextvars
import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import pyoxigraph as ox
import rdflib
import rdflib.plugins.sparql
from pyparsing import ParseBaseException, ParseResults
from rdflib.plugins.sparql.algebra import translateQuery, traverse
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.parserutils import CompValue

from kg2rdf.base.terms import XSD
from kg2rdf.core.store.dataset import Answer, Dataset, Solutions
from kg2rdf.core.store.faults import Fault, error_at
from kg2rdf.core.store.guards import NO_SERVICE, refuse_out_of_scope, syntax_error
from kg2rdf.core.store.oxigraph import OxigraphDataset
from kg2rdf.core.store.patterns import with_python_patterns
from kg2rdf.core.store.sparql import QueryError, Term, drop_tables
from kg2rdf.core.store.tokens import as_written, tokenise

# Otherwise FROM <url> fetches, and FROM <file:…> opens.
rdflib.plugins.sparql.SPARQL_LOAD_GRAPHS = False
# It logs a traceback for each ill-formed literal, which is the validator's to report.
logging.getLogger("rdflib.term").setLevel(logging.ERROR)

_UNTRANSLATED = "What do I do with this CompValue?"
"""How rdflib's error starts when it reaches the patterns of an EXISTS that it has not made into algebra."""
_MISPLACED_EXISTS = (
    "rdflib cannot run an EXISTS in SELECT, GROUP BY, HAVING or ORDER BY. "
    "Write BIND (EXISTS { … } AS ?found) among the patterns and use ?found, or use the fast engine."
)

_OFFLINE = contextvars.ContextVar("offline", default=False)


def _stop_service(_: object, part: CompValue) -> None:
    if part.name == "ServiceGraphPattern" and _OFFLINE.get():
        raise QueryError(NO_SERVICE)
    raise NotImplementedError  # which tells rdflib to evaluate this part itself


@contextlib.contextmanager
def without_service() -> Iterator[None]:
    """Within this, rdflib refuses SERVICE. For pySHACL, which puts its queries together from several texts."""
    rdflib.plugins.sparql.CUSTOM_EVALS["kg2rdf"] = _stop_service
    token = _OFFLINE.set(True)
    try:
        yield
    finally:
        _OFFLINE.reset(token)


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
    graph += _rdflib_triples(triples)
    return graph


def _rdflib_triples(triples: Iterable[ox.Triple | ox.Quad]) -> Iterator[Any]:
    return ((to_rdflib(t.subject), to_rdflib(t.predicate), to_rdflib(t.object)) for t in triples)


def from_graph(triples: Iterable[Any]) -> Iterator[ox.Triple]:
    return (ox.Triple(*map(from_rdflib, triple)) for triple in triples)  # type: ignore[arg-type]


def _clauses(tree: Any) -> Iterator[CompValue]:
    if isinstance(tree, CompValue):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list | ParseResults):
        for branch in tree:
            yield from _clauses(branch)


def too_deep(query: str) -> QueryError:
    """For a RecursionError, which rdflib reaches well within the limits that hold for every query."""
    deepest = max(tokenise(text := as_written(query)), key=lambda token: token.depth)
    reason = "it takes some 20 levels of brackets, 70 patterns in a row or 300 clauses. Write it with fewer."
    return error_at(text, Fault(deepest.start, reason), "is too much for rdflib")


def parse_query(
    text: str, allow_service: bool = False, prefixes: Mapping[str, str] | None = None
) -> tuple[ParseResults, set[str]]:
    """Its tree, and the kinds of clause in it. Raises if rdflib cannot parse it or would reach the network."""
    try:
        tree = parseQuery(text)
        names = {clause.name for clause in _clauses(tree)}
    except ParseBaseException as error:
        raise syntax_error(text, f"error at {error.lineno}:{error.col}", prefixes) from None
    except ValueError:
        raise syntax_error(text, "", prefixes) from None
    except RecursionError:
        raise too_deep(text) from None
    if "ServiceGraphPattern" in names and not allow_service:
        raise QueryError(NO_SERVICE)
    return tree, names


def _expanded(tree: ParseResults, prefixes: Mapping[str, str]) -> ParseResults:
    """With its names as IRIs. rdflib itself keeps one prefix a namespace, and leaves a name's escapes in."""
    known = {
        **prefixes,
        **{line.prefix or "": str(line.iri) for line in tree[0] if line.name == "PrefixDecl"},
    }

    def expand(node: Any) -> rdflib.URIRef | None:
        if not (isinstance(node, CompValue) and node.name == "pname"):
            return None
        if (prefix := node.prefix or "") not in known:
            raise ValueError(f'the prefix "{prefix}:" is not declared.')
        return rdflib.URIRef(known[prefix] + re.sub(r"\\(.)", r"\1", node.localname or ""))

    tree[1] = traverse(tree[1], visitPost=expand)
    return tree


def properties_read(text: str, prefixes: Mapping[str, str]) -> set[str] | None:
    """The properties in a query's patterns, or None if it may read any."""
    # Computed rows name no property that is read, and thousands of them would take rdflib minutes to parse.
    tree, _ = parse_query(drop_tables(text, lambda table: table.bracketed))
    steps = []
    for clause in _clauses(_expanded(tree, prefixes)):
        if clause.name == "TriplesBlock":
            steps += [predicate for terms in clause.triples for predicate in terms[1::3]]
        elif clause.name == "PathElt":
            steps.append(clause.part)
        elif clause.name == "PathNegatedPropertySet":
            return None
    if any(isinstance(step, rdflib.Variable) for step in steps):
        return None
    return {str(step) for step in steps if isinstance(step, rdflib.URIRef)}


class RdflibDataset(Dataset):
    is_reference = True

    def __init__(self, base: str):
        super().__init__(base)
        self.dataset = rdflib.Dataset(default_union=True)
        self._views: dict[tuple[tuple[str, ...], bool], rdflib.Graph] = {}

    def _graph(self, name: str) -> rdflib.Graph:
        return self.dataset.graph(rdflib.URIRef(name))

    def add(self, triples: Iterable[ox.Triple], graph: str) -> None:
        self._views.clear()
        target = self._graph(graph)
        target += _rdflib_triples(triples)

    def remove(self, triples: Iterable[ox.Triple], graph: str) -> None:
        self._views.clear()
        for triple in _rdflib_triples(triples):
            self._graph(graph).remove(triple)

    def clear(self, graph: str) -> None:
        self._views.clear()
        self._graph(graph).remove((None, None, None))

    def triples(
        self, graph: str, subject: Any = None, predicate: Any = None, value: Any = None
    ) -> Iterator[ox.Triple]:
        pattern: Any = tuple(term and to_rdflib(term) for term in (subject, predicate, value))
        return from_graph(self._graph(graph).triples(pattern))

    def _narrowed(self, default: Sequence[str], named: Sequence[str], known: Sequence[str]) -> Dataset:
        """rdflib cannot be given a dataset that wins over FROM, so Oxigraph answers from a copy."""
        copy = OxigraphDataset(self.prefixes["note"])
        copy.prefixes = self.prefixes
        for graph in known:
            copy.add(self.triples(graph), graph)
        return copy._narrowed(default, named, known)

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

    def _answer(self, text: str, graphs: Sequence[str], named: Sequence[str], allow_service: bool) -> Answer:
        tree, clauses = parse_query(text, allow_service, self.prefixes)
        refuse_out_of_scope(text, self.prefixes)
        if (translated := with_python_patterns(text)) != text:
            tree, _ = parse_query(translated, allow_service)
        picks_graphs = not clauses.isdisjoint(("GraphGraphPattern", "DatasetClause"))
        view = self._view(named if picks_graphs else graphs, picks_graphs)
        try:
            result: Any = view.query(translateQuery(_expanded(tree, self.prefixes), initNs=self.prefixes))
            if result.type == "ASK":
                return bool(result.askAnswer)
            if result.type != "SELECT":
                return list(from_graph(result.graph))
            rows = [
                tuple(None if (term := row.get(name)) is None else from_rdflib(term) for name in result.vars)
                for row in result.bindings
                # rdflib makes one empty row of a GROUP BY over no solutions, where SPARQL makes none.
                if row or "GroupClause" not in clauses
            ]
        except RecursionError:
            raise too_deep(text) from None
        except Exception as error:  # rdflib raises bare Exception, for an unknown prefix among others
            reason = _MISPLACED_EXISTS if str(error).startswith(_UNTRANSLATED) else error
            raise QueryError(f"The query failed: {reason}") from None
        return Solutions([str(name) for name in result.vars], rows)
