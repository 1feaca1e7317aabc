"""The store as the reasoner sees it. Terms are in N-Triples syntax.

What is known is in just one of three graphs: asserted, inferred, or unseen, which has the conclusions that no query
should get. Beside those, the base graph marks the conclusions that the quick rules start from, as they do from what is
asserted, and each staged rule has a graph of what it gave. A triple about a literal, which OWL's rules allow and
RDF does not, is kept in a twin of its graph, about a node that stands for the literal.
"""

import functools
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any
from urllib.parse import quote

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, INFERRED, VOCABULARY, Triple, triples_text
from kg2rdf.core.reasoning.flat import variables_of
from kg2rdf.core.reasoning.rules import HIDDEN, SAME, Key, Rule
from kg2rdf.core.store.dataset import Dataset, from_ntriples
from kg2rdf.core.store.oxigraph import planned_for
from kg2rdf.core.store.sparql import as_sparql_text

Binding = dict[str, str]

_STANDS_FOR, _BLANK = f"<{HIDDEN}stands-for>", f"{HIDDEN}blank:"
_TWIN = ":literals"


def is_hidden(triple: Triple) -> bool:
    subject, predicate, value = triple
    if subject[0] == '"' or (predicate == SAME and subject == value):
        return True
    return any(term.startswith(f"<{HIDDEN}") for term in triple)


def bound_by(pattern: Triple, triple: Triple) -> Binding | None:
    """The values that make the pattern this triple, if any do."""
    binding: Binding = {}
    for wanted, term in zip(pattern, triple, strict=True):
        if (binding.setdefault(wanted, term) if wanted[0] == "?" else wanted) != term:
            return None
    return binding


def bindings(pattern: Triple, triples: Iterable[Triple]) -> list[Binding]:
    return [binding for triple in triples if (binding := bound_by(pattern, triple)) is not None]


def filled(patterns: Iterable[Triple], binding: Binding) -> list[Triple]:
    return [(binding.get(s, s), binding.get(p, p), binding.get(o, o)) for s, p, o in patterns]


@functools.lru_cache(maxsize=65536)
def _term(text: str) -> Any:
    if text[0] == "<":
        return ox.NamedNode(text[1:-1])
    return next(from_ntriples(f"<urn:s> <urn:p> {text} .")).object


def _stand_in(literal: str) -> str:
    return f"<{HIDDEN}literal:{quote(literal, safe='')}>"


def _as_blank(term: Any) -> Any:
    is_blank = isinstance(term, ox.NamedNode) and term.value.startswith(_BLANK)
    return ox.BlankNode(term.value[len(_BLANK) :]) if is_blank else term


def _table(names: Sequence[str], rows: Collection[tuple[str, ...]]) -> str:
    """A VALUES block cannot hold a blank node, so it gets an IRI, which a function turns back."""
    if not names:
        return ""
    if not any(term[0] == "_" for row in rows for term in row):
        return as_sparql_text(f"VALUES ({' '.join(names)}) {{ ({')('.join(map(' '.join, rows))}) }}")
    disguised = [tuple(f"<{_BLANK}{t[2:]}>" if t[0] == "_" else t for t in row) for row in rows]
    binds = (f" BIND (<{_BLANK}>(?__{name[1:]}) AS {name})" for name in names)
    return _table([f"?__{name[1:]}" for name in names], disguised) + "".join(binds)


def _in_join_order(patterns: Sequence[Triple], bound: set[str]) -> Iterator[Triple]:
    """Oxigraph keeps no statistics. The pattern that is most tied to what is known comes next, and a class last."""

    def rank(pattern: Triple) -> tuple[int, ...]:
        free = sum(term[0] == "?" and term not in bound for term in pattern)
        is_tied = not bound.isdisjoint(pattern)
        return (
            not is_tied and free > 0,
            free if is_tied else pattern[1][0] == "?",
            pattern[1].endswith("#type>"),
        )

    left = list(patterns)
    while left:
        left.remove(best := min(left, key=rank))
        bound = bound | set(variables_of([best]))
        yield best


class Workspace:
    def __init__(self, dataset: Dataset):
        self._store = dataset.oxigraph()
        self.asserted = dataset.stored_as(ASSERTED)
        (self.inferred,) = dataset.stored_as(INFERRED)
        self.unseen, self.base = f"{self.inferred}:unseen", f"{self.inferred}:base"
        self.known = (*self.asserted, self.inferred, self.unseen)
        self.visible = (*self.asserted, self.inferred, VOCABULARY)

    def given_by(self, staged: int) -> str:
        return f"{self.inferred}:rule:{staged}"

    def conclusions(self) -> list[str]:
        """The graphs that reasoning has filled."""
        names = (name.value for name in self._store.named_graphs())
        return [self.inferred, *(name for name in names if name.startswith(f"{self.inferred}:"))]

    def _quads(self, triples: Iterable[Triple], graph: str, with_stand_ins: bool) -> Iterator[ox.Quad]:
        plain, of_literals = [], []
        for subject, predicate, value in triples:
            if subject[0] != '"':
                plain.append((subject, predicate, value))
            else:
                of_literals.append((_stand_in(subject), predicate, value))
                of_literals += [(_stand_in(subject), _STANDS_FOR, subject)] * with_stand_ins
        for name, found in ((ox.NamedNode(graph), plain), (ox.NamedNode(graph + _TWIN), of_literals)):
            yield from (
                ox.Quad(t.subject, t.predicate, t.object, name) for t in from_ntriples(triples_text(found))
            )

    def put(self, triples: Collection[Triple], graph: str) -> None:
        if triples:
            self._store.extend(self._quads(triples, graph, True))

    def take(self, triples: Iterable[Triple], graph: str) -> None:
        for quad in self._quads(triples, graph, False):
            self._store.remove(quad)

    def graphs_with(self, triple: Triple, more: Iterable[str] = ()) -> set[str]:
        """Among the known graphs, the base, the vocabulary and `more`."""
        return set(self._holding(triple, (*self.known, self.base, VOCABULARY, *more)))

    def is_in(self, triple: Triple, graphs: Iterable[str]) -> bool:
        return any(self._holding(triple, graphs))

    def _holding(self, triple: Triple, graphs: Iterable[str]) -> Iterator[str]:
        subject, predicate, value = triple
        twin = _TWIN * (subject[0] == '"')
        terms = _term(_stand_in(subject) if twin else subject), _term(predicate), _term(value)
        return (graph for graph in graphs if ox.Quad(*terms, _term(f"<{graph}{twin}>")) in self._store)

    def triples(
        self, graphs: Iterable[str], subject: str = "", predicate: str = "", value: str = ""
    ) -> Iterator[Triple]:
        """Those with the terms that are given."""
        s, p, o = (_term(term) if term else None for term in (subject, predicate, value))
        for graph in graphs:
            for quad in (
                () if subject[:1] == '"' else self._store.quads_for_pattern(s, p, o, _term(f"<{graph}>"))
            ):
                yield str(quad.subject), str(quad.predicate), str(quad.object)
            if graph.startswith(f"{self.inferred}:") and subject[:1] in ("", '"'):
                twin, node = _term(f"<{graph}{_TWIN}>"), _term(_stand_in(subject)) if subject else None
                for quad in self._store.quads_for_pattern(node, p, o, twin):
                    if str(quad.predicate) != _STANDS_FOR:
                        link = next(
                            self._store.quads_for_pattern(quad.subject, _term(_STANDS_FOR), None, twin)
                        )
                        yield str(link.object), str(quad.predicate), str(quad.object)

    def has(self, key: Key, graphs: Iterable[str]) -> bool:
        return any(self.triples(graphs, "", *key))

    def has_over(self, most: int, predicate: str) -> bool:
        """Whether more triples than this are known of a property. The store counts them without reading their terms."""
        graphs = [*self.known, self.unseen + _TWIN]
        return any(self.select(f"SELECT ?s {{ ?s {predicate} ?o }} OFFSET {most} LIMIT 1", graphs))

    def graphs_of(self, rule: Rule) -> Sequence[str]:
        return self.visible if rule.written else self.known

    def select(self, query: str, graphs: Sequence[str]) -> Iterator[Binding]:
        default = [_term(f"<{graph}>") for graph in graphs]
        functions = {ox.NamedNode(_BLANK): _as_blank}
        result: Any = self._store.query(query, default_graph=default, custom_functions=functions)
        names = [f"?{variable.value}" for variable in result.variables]
        for row in result:
            yield {name: str(term) for name, term in zip(names, row, strict=True) if term is not None}

    def select_own(self, query: str) -> Iterator[Binding]:
        """For the query of a user's rule, which may have an EXISTS to put in order."""
        return self.select(planned_for(self._store, query, self.visible, {}), self.visible)

    def _pattern(self, pattern: Triple, rule: Rule) -> str:
        subject, predicate, value = map(as_sparql_text, pattern)
        twin, wanted = self.unseen + _TWIN, None if predicate[0] == "?" else _term(predicate)
        plain = f"{{ {subject} {predicate} {value} }}"
        if (
            rule.written
            or next(self._store.quads_for_pattern(None, wanted, None, _term(f"<{twin}>")), None) is None
        ):
            return plain
        about = f"[] {_STANDS_FOR} {subject} ; {predicate} {value} FILTER ({predicate} != {_STANDS_FOR})"
        return f"{{ {plain} UNION {{ GRAPH <{twin}> {{ {about} }} }} }}"

    def solve(
        self,
        rule: Rule,
        patterns: Sequence[Triple],
        seeds: Collection[Binding],
        wanted: Sequence[str],
        limit: int | None = None,
    ) -> Iterator[Binding]:
        """The distinct values of `wanted` for which one of `seeds` meets these patterns and the rule's filters."""
        if not seeds:
            return iter(())
        needed = {*wanted, *variables_of(patterns)}
        names = [name for name in next(iter(seeds)) if name in needed or name[1:] in rule.filters]
        table = _table(names, {tuple(seed[name] for name in names) for seed in seeds})
        joins = "".join(f" LATERAL {self._pattern(p, rule)}" for p in _in_join_order(patterns, set(names)))
        query = f"SELECT DISTINCT {' '.join(wanted) or '(1 AS ?_)'} {{ {table} {joins}\n{rule.filters}\n}}"
        return self.select(query + f" LIMIT {limit}" * (limit is not None), self.graphs_of(rule))
