"""Proves any conclusion, by searching back from it through the rules that can give it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import pairwise

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import OWL, RDFS, VOCABULARY, A, Triple
from kg2rdf.core.reasoning.axioms import Axioms, as_text
from kg2rdf.core.reasoning.chains import Chains, Steps
from kg2rdf.core.reasoning.flat import variables_of
from kg2rdf.core.reasoning.premises import Premises
from kg2rdf.core.reasoning.proof import Step, shortest_route
from kg2rdf.core.reasoning.rules import Rule, Rules, keys_matching, pattern_key
from kg2rdf.core.reasoning.workspace import Binding, Workspace, bound_by, filled
from kg2rdf.core.store.dataset import from_ntriples

_SUBCLASS, _SAME_CLASS = f"<{RDFS}subClassOf>", f"<{OWL}equivalentClass>"
_MOST_SEARCHED = 20_000


class Hierarchy:
    """The axioms behind the quick rules."""

    def __init__(self, rules: Rules):
        axioms = Axioms(map(as_text, from_ntriples(rules.hierarchy)), {})
        of_classes = [t for t in axioms.triples if t[1] in (_SUBCLASS, _SAME_CLASS)]
        self.below = grouped(
            [(t[2], (t[0], t)) for t in of_classes]
            + [(t[0], (t[2], t)) for t in of_classes if t[1] == _SAME_CLASS]
        )
        """For a class, those directly under it, each with the axiom."""
        self._between = grouped(
            (frozenset(axioms.inverted(term) or term for term in t[::2]), t)
            for t in axioms.triples
            if not (axioms.inverted(t[0]) and t[1] == f"<{OWL}inverseOf>")
        )

    def with_axiom(self, step: Step) -> Step:
        """For a step from one property to another, or along a chain of one."""
        if not step.premises:
            return step
        source, target = step.premises[0][1], step.triple[1]
        if step.rule in ("symmetric", "transitive"):
            source = f"<{OWL}{step.rule.title()}Property>"
        found = self._between.get(frozenset((source, target)), [])
        fitting = max(
            found, key=lambda t: (step.rule[:3] in t[1].rpartition("#")[2], t[0] == source), default=None
        )
        return step._replace(axiom=fitting)


class Prover:
    """For a workspace whose conclusions are up to date. It remembers what it has proved."""

    def __init__(self, space: Workspace, rules: Rules):
        self._space, self._rules = space, rules
        self._giving = grouped((pattern_key(p), (rule, p)) for rule in rules.general for p in rule.head)
        self._premises = Premises(space)
        self._steps: dict[str, Steps] = {}
        self._proved: dict[Triple, Step] = {}

    @cached_property
    def _hierarchy(self) -> Hierarchy:
        return Hierarchy(self._rules)

    def holds(self, triple: Triple) -> bool:
        return self._space.is_in(triple, (*self._space.known, VOCABULARY))

    def _is_written(self, triple: Triple) -> bool:
        stated = (*self._space.asserted, VOCABULARY)
        return triple in self._rules.given or self._space.is_in(triple, stated)

    def _is_proved(self, triple: Triple) -> bool:
        if triple not in self._proved and self._is_written(triple):
            self._proved[triple] = Step(triple, "asserted")
        return triple in self._proved

    def _along_chains(self, triple: Triple) -> Iterator[Step]:
        x, predicate, y = triple
        if predicate not in self._steps:
            self._steps[predicate] = Chains(self._space, self._rules.feeders(predicate[1:-1])).steps()

        def after(node: str) -> list[str]:
            return sorted(self._steps[predicate](False, node))

        if len(route := shortest_route(x, y, after)) > 2:
            yield Step(triple, "transitive", tuple((a, predicate, b) for a, b in pairwise(route)))
        # The shortest route may go by an edge that itself rests on this triple.
        for between in after(x):
            if between not in (x, y) and self.holds(rest := (between, predicate, y)):
                yield Step(triple, "transitive", ((x, predicate, between), rest))

    def _by_quick_rules(self, triple: Triple) -> Iterator[Step]:
        x, predicate, y = triple
        for narrow, axiom in self._hierarchy.below.get(y, ()) if predicate == A else ():
            if self.holds((x, A, narrow)):
                yield Step(triple, "subclass", ((x, A, narrow),), axiom)
        for source, _, backwards, name in self._rules.implying.get(predicate[1:-1], ()):
            if self.holds(premise := (y, f"<{source}>", x) if backwards else (x, f"<{source}>", y)):
                yield self._hierarchy.with_axiom(Step(triple, name, (premise,)))

    def solutions(self, rule: Rule, seed: Binding) -> list[Binding]:
        rows = self._space.solve(rule, rule.body, [seed], variables_of(rule.body))
        return sorted(rows, key=lambda row: sorted(row.items()))

    def _by_staged_rules(self, triple: Triple, may_use: Callable[[Triple], bool] = bool) -> Iterator[Step]:
        graphs = self._space.graphs_with(triple, map(self._space.given_by, range(len(self._rules.staged))))
        for number, rule in enumerate(self._rules.staged):
            for used in (
                self._premises.of(rule, triple, may_use) if self._space.given_by(number) in graphs else ()
            ):
                yield Step(triple, "own", used, None, rule.written)

    def _ways(self, triple: Triple) -> Iterator[Step]:
        """Each single step that gives it from what holds."""
        yield from self._by_quick_rules(triple)
        for key in sorted(keys_matching(pattern_key(triple)), reverse=True):
            for rule, pattern in self._giving.get(key, ()):
                seed = bound_by(pattern, triple)
                for row in [] if seed is None else self.solutions(rule, seed):
                    premises = tuple(dict.fromkeys(filled(rule.body, row)))
                    yield Step(
                        triple, "own" if rule.written else rule.name, premises, rule.axiom, rule.written
                    )
        yield from self._by_staged_rules(triple)
        if triple[1][1:-1] in self._rules.transitive:
            yield from map(self._hierarchy.with_axiom, self._along_chains(triple))

    def _search(self, goal: Triple) -> None:
        """Breadth first. A step counts once all of its premises are proved, so no proof goes in a circle."""
        waiting, seen = deque([goal]), {goal: None}
        needing: dict[Triple, list[Step]] = {}

        def is_proved(triple: Triple) -> bool:
            """One that is not yet is searched in its turn."""
            if not self._is_proved(triple) and triple not in seen:
                seen[triple] = None
                waiting.append(triple)
            return triple in self._proved

        def try_steps(triple: Triple, steps: Iterable[Step]) -> None:
            for step in () if triple in self._proved else steps:
                open_ones = [premise for premise in step.premises if not is_proved(premise)]
                for premise in open_ones:
                    needing.setdefault(premise, []).append(step)
                ready = [] if open_ones else [step]
                for done in ready:
                    if done.triple not in self._proved:
                        self._proved[done.triple] = done
                        later = needing.pop(done.triple, ())
                        ready += (one for one in later if all(p in self._proved for p in one.premises))
                if triple in self._proved:
                    return

        while not self._is_proved(goal):
            if waiting:
                try_steps(triple := waiting.popleft(), self._ways(triple))
                continue
            # The first way along a path in a rule may rest on the rule's own conclusion. Another does not.
            known = len(self._proved)
            for triple in list(seen):
                try_steps(triple, self._by_staged_rules(triple, is_proved))
            if not waiting and len(self._proved) == known:
                return

    def by_way_of(self, goal: Triple, is_wanted: Callable[[Triple], bool]) -> Iterator[list[Step]]:
        """Other proofs of it, each of which needs a written triple that is wanted."""
        above: dict[Triple, Step | None] = {goal: None}
        waiting = deque([goal])
        while waiting and len(above) < _MOST_SEARCHED:
            for step in self._ways(waiting.popleft()):
                for premise in (premise for premise in step.premises if premise not in above):
                    above[premise] = step
                    waiting.append(premise)
                    if (
                        self._is_written(premise)
                        and is_wanted(premise)
                        and (proof := self._up_from(premise, above))
                    ):
                        yield proof

    def _up_from(self, written: Triple, above: Mapping[Triple, Step | None]) -> list[Step]:
        """Empty if the other premises give a triple on the way without it."""
        way = [Step(written, "asserted")]
        while step := above[way[-1].triple]:
            way.append(step)
        on_the_way = {step.triple for step in way}
        pairs = ((premise, lower) for lower, step in pairwise(way) for premise in step.premises)
        beside = [step for premise, lower in pairs if premise != lower.triple for step in self.prove(premise)]
        return [*dict.fromkeys(beside), *way] if on_the_way.isdisjoint(step.triple for step in beside) else []

    def prove(self, goal: Triple) -> list[Step]:
        """Steps that end in `goal`, each after its premises. Empty if it does not hold."""
        if self.holds(goal):
            self._search(goal)
        steps: dict[Triple, Step] = {}
        stack = [goal] if goal in self._proved else []
        while stack:
            step = self._proved[stack[-1]]
            if open_ones := [premise for premise in step.premises if premise not in steps]:
                stack += reversed(open_ones)
            else:
                steps.setdefault(stack.pop(), step)
        return list(steps.values())
