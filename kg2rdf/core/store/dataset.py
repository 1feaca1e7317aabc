"""A dataset of named graphs that answers SPARQL: what both engines offer, and the answers that they give."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, INFERRED, RDF, VOCABULARY, XSD, prefixes
from kg2rdf.core.store.guards import explained
from kg2rdf.core.store.sparql import Bindings, QueryError, Term, bind
from kg2rdf.core.store.tokens import origin_of

REASONED = (ASSERTED, INFERRED, VOCABULARY)
UNREASONED = (ASSERTED, VOCABULARY)

_TYPE = f"{RDF}type"
_CONVERTERS = {
    f"{XSD}integer": int,
    f"{XSD}decimal": float,
    f"{XSD}double": float,
    f"{XSD}boolean": lambda text: text in ("true", "1"),
}


@dataclass(frozen=True)
class Solutions:
    variables: list[str]
    rows: list[tuple[Term | None, ...]]


Answer = Solutions | bool | list[ox.Triple]
Rows = list[tuple[Any, ...]]
Select = Callable[[str], Rows]
"""From the text of a SELECT to its rows, as `python_value` gives them."""


def as_ntriples(triples: Iterable[ox.Triple]) -> bytes:
    return ox.serialize(triples, format=ox.RdfFormat.N_TRIPLES) or b""


def term_of(triple: ox.Triple) -> str:
    """Its property, or the class that it gives."""
    return triple.object.value if triple.predicate.value == _TYPE else triple.predicate.value  # type: ignore[union-attr]


def from_ntriples(text: str | bytes) -> Iterator[ox.Triple]:
    """For text that the product itself wrote, so it is not checked."""
    return (quad.triple for quad in ox.parse(text, ox.RdfFormat.N_TRIPLES, lenient=True))


def python_value(term: Term | None) -> Any:
    """A number or boolean as such, any other literal or an IRI as a string, unbound as None."""
    if term is None:
        return None
    if type(term) is ox.Literal and (convert := _CONVERTERS.get(term.datatype.value)):
        try:
            return convert(term.value)  # type: ignore[operator]
        except ValueError:
            pass
    return term.value


def python_rows(answer: Answer, query: str) -> Rows:
    """The rows of a SELECT as `python_value`s, in the order of its variables."""
    if not isinstance(answer, Solutions):
        raise QueryError("A SELECT query is needed here.", origin_of(query))
    return [tuple(map(python_value, row)) for row in answer.rows]


def as_table(answer: Answer) -> Solutions:
    """Triples are rows of subject, predicate and object, and the answer to an ASK has no rows."""
    if isinstance(answer, list):
        return Solutions(["subject", "predicate", "object"], list(map(tuple, answer)))
    return Solutions([], []) if isinstance(answer, bool) else answer


def iris_of(answer: Answer) -> set[str]:
    return {term.value for row in as_table(answer).rows for term in row if type(term) is ox.NamedNode}


class Dataset(ABC):
    """Terms are pyoxigraph's on both engines. A query's default graph is the union of `graphs`."""

    is_reference = False
    """Whether to take no short cut: owlrl reasons, pySHACL validates, and every change builds it afresh."""
    without_data: "Dataset | None" = None
    """The vault alone, if this has outside data too."""

    def __init__(self, base: str):
        self.prefixes = prefixes(base)

    @abstractmethod
    def add(self, triples: Iterable[ox.Triple], graph: str) -> None: ...

    @abstractmethod
    def remove(self, triples: Iterable[ox.Triple], graph: str) -> None: ...

    @abstractmethod
    def clear(self, graph: str) -> None: ...

    @abstractmethod
    def triples(
        self, graph: str, subject: Any = None, predicate: Any = None, value: Any = None
    ) -> Iterator[ox.Triple]:
        """All of a graph's triples, or those with these terms."""

    @abstractmethod
    def _narrowed(self, default: Sequence[str], named: Sequence[str], known: Sequence[str]) -> "Dataset": ...

    @abstractmethod
    def _answer(
        self, text: str, graphs: Sequence[str], named: Sequence[str], allow_service: bool
    ) -> Answer: ...

    def named_graphs(self, graphs: Sequence[str] = REASONED) -> Sequence[str]:
        """Those that GRAPH and FROM can reach in a query over `graphs`. The store may hold others."""
        return list(dict.fromkeys([*graphs, *REASONED])) if INFERRED in graphs else graphs

    def narrowed(self, default: Sequence[str], named: Sequence[str]) -> "Dataset":
        """For reading: the same triples, where every query sees just these graphs, whatever its FROM says."""
        return self._narrowed(default, named, self.named_graphs())

    def add_many(self, triples: Iterable[ox.Triple], graph: str) -> None:
        """Like `add`, but it may stop half way. Unlike `load`, it keeps the labels of blank nodes."""
        self.add(triples, graph)

    def load(self, ntriples: str | bytes, graph: str) -> None:
        """Add triples that the product itself wrote."""
        self.add(from_ntriples(ntriples), graph)

    def bulk_load(self, ntriples: bytes, graph: str) -> None:
        """Like `load`, but it may stop half way."""
        self.load(ntriples, graph)

    def oxigraph(self) -> ox.Store:
        """The store itself, for the fast reasoner. The reference engine has none."""
        raise NotImplementedError

    def stored_as(self, graph: str) -> Sequence[str]:
        """The graphs of that store which together are this one."""
        return [graph]

    def planned(self, text: str, graphs: Sequence[str], given: Sequence[str] = ()) -> str:
        """A query with the same answer, as this engine runs it best. `given` will be pre-bound, as "?this" is.

        It is for `solutions`, and not to be shown. `query` does this by itself.
        """
        return text

    def dump(self, graph: str) -> bytes:
        """One graph as N-Triples, in no order."""
        return as_ntriples(self.triples(graph))

    def query(
        self,
        text: str,
        bindings: Bindings | None = None,
        *,
        graphs: Sequence[str] = REASONED,
        allow_service: bool = False,
    ) -> Answer:
        """Any query, a user's included. Raises QueryError."""
        with explained(text := bind(text, bindings), self.prefixes):
            return self._answer(text, graphs, self.named_graphs(graphs), allow_service)

    def select(
        self, text: str, bindings: Bindings | None = None, *, graphs: Sequence[str] = REASONED
    ) -> Rows:
        return python_rows(self.query(text, bindings, graphs=graphs), text)

    def holds(self, iris: Iterable[str], graphs: Sequence[str]) -> bool:
        """Whether one of the graphs has the triple of these three IRIs."""
        terms = list(map(ox.NamedNode, iris))
        return any(True for graph in graphs for _ in self.triples(graph, *terms))

    # The next two are for the product's own queries, which an engine may run without its guards.

    def construct(self, text: str, graphs: Sequence[str]) -> bytes:
        """The triples of a CONSTRUCT, as N-Triples."""
        triples: Any = self.query(text, graphs=graphs)
        return as_ntriples(triples)

    def solutions(
        self, text: str, graphs: Sequence[str], this: Term | None = None
    ) -> Iterable[Mapping[str, Any]]:
        """The rows of a SELECT, with None for any variable that a row lacks. `this` is SHACL's $this."""
        table = as_table(self.query(text, {"this": this} if this else None, graphs=graphs))
        return (defaultdict(lambda: None, zip(table.variables, row, strict=True)) for row in table.rows)
