"""A dataset of named graphs that answers SPARQL: the interface, and Oxigraph behind it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, INFERRED, VOCABULARY, XSD, prefixes
from kg2rdf.core.store import sparql
from kg2rdf.core.store.sparql import Bindings, QueryError, Term

REASONED = (ASSERTED, INFERRED, VOCABULARY)
UNREASONED = (ASSERTED, VOCABULARY)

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


class Dataset(ABC):
    """Terms are pyoxigraph's on both engines. A query's default graph is the union of `graphs`."""

    def __init__(self, base: str):
        self.prefixes = prefixes(base)

    @abstractmethod
    def load(self, ntriples: str | bytes, graph: str) -> None:
        """Add triples that the product itself wrote."""

    @abstractmethod
    def clear(self, graph: str) -> None: ...

    @abstractmethod
    def triples(self, graph: str) -> Iterator[ox.Triple]: ...

    @abstractmethod
    def _answer(self, text: str, graphs: Sequence[str], allow_service: bool) -> Answer: ...

    def query(
        self,
        text: str,
        bindings: Bindings | None = None,
        *,
        graphs: Sequence[str] = REASONED,
        allow_service: bool = False,
    ) -> Answer:
        """Any query, a user's included. Raises QueryError."""
        return self._answer(sparql.bind(text, bindings), graphs, allow_service)

    def select(
        self, text: str, bindings: Bindings | None = None, *, graphs: Sequence[str] = REASONED
    ) -> list[tuple[Any, ...]]:
        """The rows of a SELECT as `python_value`s, in the order of its variables."""
        answer = self.query(text, bindings, graphs=graphs)
        if not isinstance(answer, Solutions):
            raise QueryError("A SELECT query is needed here.")
        return [tuple(map(python_value, row)) for row in answer.rows]


class OxigraphDataset(Dataset):
    def __init__(self, base: str, store: ox.Store | None = None):
        super().__init__(base)
        self.store = ox.Store() if store is None else store

    def load(self, ntriples: str | bytes, graph: str) -> None:
        self.store.load(ntriples, ox.RdfFormat.N_TRIPLES, to_graph=ox.NamedNode(graph), lenient=True)

    def clear(self, graph: str) -> None:
        self.store.clear_graph(ox.NamedNode(graph))

    def triples(self, graph: str) -> Iterator[ox.Triple]:
        return (quad.triple for quad in self.store.quads_for_pattern(None, None, None, ox.NamedNode(graph)))

    def _answer(self, text: str, graphs: Sequence[str], allow_service: bool) -> Answer:
        if not allow_service:
            sparql.refuse_service(text, self.prefixes)
        scope: Mapping[str, Any] = {}
        if not sparql.has_dataset_clause(text, self.prefixes):
            scope = {"default_graph": [ox.NamedNode(graph) for graph in graphs]}
            if INFERRED not in graphs:
                scope = {**scope, "named_graphs": scope["default_graph"]}
        try:
            result = self.store.query(text, prefixes=self.prefixes, **scope)
            if isinstance(result, ox.QuerySolutions):
                return Solutions([variable.value for variable in result.variables], list(map(tuple, result)))  # type: ignore[arg-type,unused-ignore]
            return bool(result) if isinstance(result, ox.QueryBoolean) else list(dict.fromkeys(result))
        except SyntaxError as error:
            raise sparql.syntax_error(text, str(error)) from None
        except UnicodeError:
            raise QueryError("The query is not valid Unicode. Save it as UTF-8.") from None
        except (OSError, RuntimeError) as error:
            if is_storage_failure(error, allow_service):
                raise
            raise QueryError(f"The query failed: {error}") from None


def is_storage_failure(error: Exception, network_used: bool = False) -> bool:
    """Whether the store failed, and not a query.

    Oxigraph raises RuntimeError both for a damaged store and for a query that cannot be evaluated, and
    OSError both for the disk and for SERVICE.
    """
    if isinstance(error, OSError) and not network_used:
        return True
    return any(word in str(error).lower() for word in ("corrupt", ".sst", "not able to find the string"))


def new_dataset(engine: str, base: str) -> Dataset:
    """An empty dataset in memory."""
    if engine == "reference":
        from kg2rdf.core.store.reference import RdflibDataset

        return RdflibDataset(base)
    return OxigraphDataset(base)
