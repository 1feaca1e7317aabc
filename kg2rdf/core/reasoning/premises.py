"""The triples that a staged rule read to give a conclusion. What it found to be absent is not among them."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice
from typing import Any

from kg2rdf.base.terms import Triple
from kg2rdf.core.reasoning.fixpoint import given_for
from kg2rdf.core.reasoning.rules import Scope, StagedRule
from kg2rdf.core.reasoning.workspace import Binding, Workspace

Used = tuple[Triple, ...]


class Premises:
    def __init__(self, space: Workspace):
        self._space = space
        self._may_use: Callable[[Triple], bool] = bool
        self._rows: dict[str, list[Binding]] = {}
        self._giving: dict[StagedRule, dict[Triple, list[Binding]]] = {}

    def _solutions(self, scope: Scope) -> list[Binding]:
        if scope.query not in self._rows:
            rows = self._space.select_own(scope.query)
            self._rows[scope.query] = sorted(rows, key=lambda row: (len(row), sorted(row.items())))
        return self._rows[scope.query]

    def _triples(self, *terms: str) -> list[Triple]:
        return sorted(filter(self._may_use, self._space.triples(self._space.visible, *terms)))

    def _walk(self, path: Any, start: str, backwards: bool) -> dict[str, Used]:
        """Where a path leads, each with the triples of one way there."""
        if isinstance(path, str) or path[0] == "!":
            predicate = path if isinstance(path, str) else ""
            pattern = ("", predicate, start) if backwards else (start, predicate, "")
            found = self._triples(*pattern)
            return {t[0 if backwards else 2]: (t,) for t in found if predicate or t[1] not in path}
        operator, *operands = path
        if operator == "^":
            return self._walk(operands[0], start, not backwards)
        if operator == "|":
            return {k: v for one in reversed(operands) for k, v in self._walk(one, start, backwards).items()}
        ends: dict[str, Used] = {start: ()}
        if operator == "/":
            for one in operands[:: -1 if backwards else 1]:
                steps = ((used, self._walk(one, node, backwards)) for node, used in ends.items())
                ends = {end: (*used, *more) for used, further in steps for end, more in further.items()}
            return ends
        waiting = list(ends.items())
        ends = {} if operator == "+" else ends
        for node, used in waiting:
            for end, more in self._walk(operands[0], node, backwards).items():
                if end not in ends:
                    ends[end] = (*used, *more)
                    waiting += [(end, ends[end])] * (operator != "?")
        return ends

    def _matches(self, pattern: tuple[str, Any, str], binding: Binding) -> Iterator[tuple[Binding, Used]]:
        subject, path, value = (
            binding.get(term, term) if isinstance(term, str) else term for term in pattern
        )
        found: list[tuple[tuple[str, Any, str], Used]]
        if isinstance(path, str):
            terms = ("" if term[0] == "?" else term for term in (subject, path, value))
            found = [(t, (t,)) for t in self._triples(*terms)]
        elif subject[0] != "?":
            found = [((subject, path, end), used) for end, used in self._walk(path, subject, False).items()]
        else:
            ends = self._walk(path, value, True) if value[0] != "?" else {}
            found = [((end, path, value), used[::-1]) for end, used in ends.items()]
        for triple, used in found:
            wider = dict(binding)
            pairs = zip((subject, path, value), triple, strict=True)
            if all(
                (wider.setdefault(a, b) if a[0] == "?" and isinstance(a, str) else a) == b for a, b in pairs
            ):
                yield wider, used

    def _match_all(self, patterns: Sequence[tuple[str, Any, str]], binding: Binding) -> Iterator[Used]:
        if not patterns:
            yield ()
            return
        first = max(patterns, key=lambda p: sum(end[0] != "?" or end in binding for end in p[::2]))
        for wider, used in self._matches(first, binding):
            for more in self._match_all([other for other in patterns if other != first], wider):
                yield *used, *more

    def _of_row(
        self, scope: Scope, row: Binding, may_use: Callable[[Triple], bool]
    ) -> Iterator[Triple | None]:
        """None is for patterns that match only with a triple that may not be used."""
        for block in (block for mark, block in scope.blocks if mark in row):
            self._may_use = bool
            if next(self._match_all(block, row), None) is not None:
                self._may_use = may_use
                # A solution does not show its blank nodes, and an aggregate counts every choice of them.
                matches = list(islice(self._match_all(block, row), None if scope.groups else 1))
                yield from chain.from_iterable(matches or [[None]])
        for inner in (inner for mark, inner in scope.inner if mark in row):
            shared = [name for name in (row if inner.shown is None else inner.shown) if name in row]
            rows = [
                r
                for r in self._solutions(inner)
                if all(r.get(name, row[name]) == row[name] for name in shared)
            ]
            for one in rows if inner.groups else rows[:1]:
                yield from self._of_row(inner, one, may_use)

    def of(
        self, rule: StagedRule, conclusion: Triple, may_use: Callable[[Triple], bool] = bool
    ) -> Iterator[Used]:
        """For each solution in which the rule gives it: one choice among the triples that it may use."""
        if rule not in self._giving:
            self._giving[rule] = {}
            for row in self._solutions(rule.scope):
                for triple in given_for(rule, row):
                    self._giving[rule].setdefault(triple, []).append(row)
        rows = self._giving[rule].get(conclusion, [])
        for together in [rows] if rule.scope.groups else [[row] for row in rows]:
            used = dict.fromkeys(t for row in together for t in self._of_row(rule.scope, row, may_use))
            if None not in used:
                yield tuple(filter(None, used))
