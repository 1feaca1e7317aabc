"""Oxigraph as a dataset: the fast engine."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import XSD
from kg2rdf.core.store.dataset import REASONED, Answer, Dataset, Solutions
from kg2rdf.core.store.guards import explained, has_dataset_clause, refuse_patterns, refuse_service
from kg2rdf.core.store.sparql import QueryError, Term
from kg2rdf.core.store.tokens import graphs_in, with_tight_calls

_N_TRIPLES = ox.RdfFormat.N_TRIPLES
_STRING = ox.NamedNode(f"{XSD}string")
_THIS = ox.Variable("this")


def _graph_names(iris: Sequence[str]) -> list[Any]:
    try:
        return list(map(ox.NamedNode, dict.fromkeys(iris)))
    except ValueError as error:
        raise QueryError(
            f"A graph's name must be an IRI ({error}). They are: {', '.join(REASONED)}."
        ) from None


def _scope(default: Sequence[str], named: Sequence[str], known: Sequence[str]) -> dict[str, Any]:
    """A graph that is not `known` is empty, whatever the store has under its name."""
    return {
        key: [name for name in _graph_names(iris) if name.value in known]
        for key, iris in (("default_graph", default), ("named_graphs", named))
    }


def _quads(triples: Iterable[ox.Triple], graph: str) -> Iterator[ox.Quad]:
    name = ox.NamedNode(graph)
    return (ox.Quad(triple.subject, triple.predicate, triple.object, name) for triple in triples)


def as_answer(result: Any) -> Answer:
    """One of Oxigraph's results, read to its end."""
    if isinstance(result, ox.QuerySolutions):
        return Solutions([variable.value for variable in result.variables], list(map(tuple, result)))  # type: ignore[arg-type,unused-ignore]
    return bool(result) if isinstance(result, ox.QueryBoolean) else list(dict.fromkeys(result))


def planned_for(
    store: ox.Store, text: str, graphs: Sequence[str], prefixes: Mapping[str, str], given: Sequence[str] = ()
) -> str:
    """See `Dataset.planned`."""
    if "exists" not in text.lower():
        return text
    from kg2rdf.core.store.exists.rewrite import with_quick_exists

    return with_quick_exists(text, store, _graph_names(graphs), prefixes, given)


class OxigraphDataset(Dataset):
    def __init__(self, base: str, store: ox.Store | None = None):
        super().__init__(base)
        self.store = ox.Store() if store is None else store
        self._fixed_scope: dict[str, Any] = {}

    def add(self, triples: Iterable[ox.Triple], graph: str) -> None:
        self.store.extend(_quads(triples, graph))

    def add_many(self, triples: Iterable[ox.Triple], graph: str) -> None:
        self.store.bulk_extend(_quads(triples, graph))

    def remove(self, triples: Iterable[ox.Triple], graph: str) -> None:
        for quad in _quads(triples, graph):
            self.store.remove(quad)

    def clear(self, graph: str) -> None:
        self.store.clear_graph(ox.NamedNode(graph))

    def triples(
        self, graph: str, subject: Any = None, predicate: Any = None, value: Any = None
    ) -> Iterator[ox.Triple]:
        quads = self.store.quads_for_pattern(subject, predicate, value, ox.NamedNode(graph))
        return (quad.triple for quad in quads)

    def _narrowed(self, default: Sequence[str], named: Sequence[str], known: Sequence[str]) -> Dataset:
        view = OxigraphDataset(self.prefixes["note"], self.store)
        view.prefixes, view._fixed_scope = self.prefixes, _scope(default, named, known)
        return view

    def load(self, ntriples: str | bytes, graph: str) -> None:
        self.store.load(ntriples, _N_TRIPLES, to_graph=ox.NamedNode(graph), lenient=True)

    def bulk_load(self, ntriples: bytes | Path, graph: str) -> None:
        """Like `load`, but in no transaction, which on disk is much quicker."""
        source: dict[str, Any] = {"path" if isinstance(ntriples, Path) else "input": ntriples}
        self.store.bulk_load(**source, format=_N_TRIPLES, to_graph=ox.NamedNode(graph), lenient=True)

    def oxigraph(self) -> ox.Store:
        return self.store

    def dump(self, graph: str) -> bytes:
        return self.store.dump(format=_N_TRIPLES, from_graph=ox.NamedNode(graph)) or b""

    def planned(self, text: str, graphs: Sequence[str], given: Sequence[str] = ()) -> str:
        return planned_for(self.store, text, graphs, self.prefixes, given)

    def construct(self, text: str, graphs: Sequence[str]) -> bytes:
        with explained(text, self.prefixes):
            triples: Any = self.store.query(text, prefixes=self.prefixes, default_graph=_graph_names(graphs))
        return triples.serialize(format=_N_TRIPLES) or b""

    def solutions(
        self, text: str, graphs: Sequence[str], this: Term | None = None
    ) -> Iterable[Mapping[str, Any]]:
        given: Any = {_THIS: this} if this else None
        return self.store.query(text, default_graph=_graph_names(graphs), substitutions=given)  # type: ignore[return-value]

    def _answer(self, text: str, graphs: Sequence[str], named: Sequence[str], allow_service: bool) -> Answer:
        if not allow_service:
            refuse_service(text, self.prefixes)
        refuse_patterns(text, self.prefixes)
        scope = self._fixed_scope
        if not scope and not has_dataset_clause(text, self.prefixes):
            scope = {"default_graph": _graph_names(graphs), "named_graphs": _graph_names(named)}
        elif not scope:
            chosen = graphs_in(text, self.prefixes)
            held = (name.value for name in self.store.named_graphs() if name.value not in named)
            if not {*chosen["FROM"], *chosen["NAMED"]}.isdisjoint(held):
                scope = _scope(chosen["FROM"], chosen["NAMED"], named)
        try:
            planned = self.planned(text, [*graphs, *named])
            result = self.store.query(with_tight_calls(planned), prefixes=self.prefixes, **scope)
            return as_answer(result)
        except (OSError, RuntimeError) as error:
            if is_storage_failure(error, allow_service):
                raise
            raise QueryError(f"The query failed: {error}") from None


def as_stored(terms: Iterable[object]) -> dict[object, ox.Literal]:
    """Each typed literal as Oxigraph gives it back. It rewrites `007` and `1.10`, among others."""
    typed = list({term for term in terms if type(term) is ox.Literal and term.datatype != _STRING})
    if not typed:
        return {}
    store = ox.Store()
    store.extend(ox.Quad(ox.NamedNode(f"urn:{n}"), _STRING, term) for n, term in enumerate(typed))
    return {typed[int(quad.subject.value[4:])]: quad.object for quad in store}


def is_storage_failure(error: Exception, network_used: bool = False) -> bool:
    """Whether the store failed, and not a query.

    Oxigraph raises RuntimeError both for a damaged store and for a query that cannot be evaluated, and
    OSError both for the disk and for SERVICE.
    """
    if isinstance(error, OSError) and not network_used:
        return True
    return any(word in str(error).lower() for word in ("corrupt", ".sst", "not able to find the string"))
