"""SHACL constraints as SPARQL expressions that are true or false, never an error.

Conditions are joined with IF rather than && and ||: Oxigraph reorders those, and the shapes put the
cheap, usually decisive test first.
"""

import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import RDF, SH, XSD
from kg2rdf.core.shacl.graph import TARGETS, ShapesGraph, Unsupported
from kg2rdf.core.store.oxigraph import as_stored
from kg2rdf.core.store.patterns import oxigraph_runs
from kg2rdf.core.store.sparql import as_sparql

_NOT_CONSTRAINTS = {
    *TARGETS,
    *(SH + name for name in ("path", "name", "description", "order", "group", "defaultValue", "message")),
    *(SH + name for name in ("severity", "deactivated", "flags", "ignoredProperties", "declare", "rule")),
}
_NODE_KINDS = {
    "IRI": "isIRI({0})",
    "BlankNode": "isBlank({0})",
    "Literal": "isLiteral({0})",
    "BlankNodeOrIRI": "!isLiteral({0})",
    "BlankNodeOrLiteral": "!isIRI({0})",
    "IRIOrLiteral": "!isBlank({0})",
}
_WELL_FORMED = {
    **{f"{XSD}{name}": "isNumeric({0})" for name in ("integer", "decimal", "double", "float")},
    **{f"{XSD}{name}": "isNumeric(YEAR({0}))" for name in ("date", "dateTime")},
    f"{XSD}duration": f"isLiteral(<{XSD}duration>(STR({{0}})))",
    f"{XSD}boolean": 'STR({0}) IN ("true", "false")',
    f"{XSD}string": "true",
    f"{RDF}langString": "true",
}
_NO_PROPERTY = "<urn:kg2rdf:no-property>"
_RANGES = {"minExclusive": ">", "minInclusive": ">=", "maxExclusive": "<", "maxInclusive": "<="}
_ORDERED = {f"{XSD}{name}" for name in ("integer", "decimal", "double", "date")}


class Violation(NamedTuple):
    """One way to break a constraint: a pattern to match from the focus node, and a test that then fails."""

    pattern: str
    ok: str
    value: str | None
    expected_by: str = ""
    """A property, if the test is just that it leads from the focus node to the value."""


def all_of(conditions: Sequence[str]) -> str:
    return _fold(conditions, "true", "IF({}, {}, false)")


def one_of(conditions: Sequence[str]) -> str:
    return _fold(conditions, "false", "IF({}, true, {})")


def _fold(conditions: Sequence[str], empty: str, form: str) -> str:
    if len(conditions) < 2:
        return conditions[0] if conditions else empty
    half = len(conditions) // 2
    return form.format(_fold(conditions[:half], empty, form), _fold(conditions[half:], empty, form))


def _total(expression: str) -> str:
    return f"COALESCE({expression}, false)"


def constant(term: Any) -> str:
    if isinstance(term, ox.BlankNode) or as_stored([term]).get(term, term) != term:
        raise Unsupported("a term that a query cannot name")
    return as_sparql(term)


def iri(term: Any) -> str:
    if not isinstance(term, ox.NamedNode):
        raise Unsupported("an IRI is needed")
    return str(term)


def _count(term: Any) -> int:
    if not (isinstance(term, ox.Literal) and term.datatype.value == f"{XSD}integer" and term.value.isdigit()):
        raise Unsupported("a count is needed")
    return int(term.value)


def is_true(term: Any) -> bool:
    if term not in (None, ox.Literal(True), ox.Literal(False)):
        raise Unsupported("true or false is needed")
    return bool(term == ox.Literal(True))


class Conditions:
    """Builds the conditions of one constraint, and notes which properties and classes they read."""

    def __init__(self, shapes: ShapesGraph, subclasses: Callable[[str], Sequence[str]], stem: str = "v"):
        """`stem` starts the name of each variable."""
        self._stem = stem
        self.shapes = shapes
        self.subclasses = subclasses
        self.reads: set[str] = set()
        self._numbers = itertools.count()
        self._open: list[Any] = []

    def variable(self) -> str:
        return f"?{self._stem}{next(self._numbers)}"

    def read(self, term: Any) -> str:
        """A property or a class, as a query names it."""
        written = iri(term)
        self.reads.add(term.value)
        return written

    def classes(self, kind: Any) -> list[str]:
        return [self.read(kind), *(self.read(ox.NamedNode(name)) for name in self.subclasses(kind.value))]

    def constraints(self, shape: Any) -> list[tuple[str, Any]]:
        """Each parameter's local name with its value."""
        if isinstance(shape, ox.Literal):
            raise Unsupported("a literal is not a shape")
        if is_true(self.shapes.one(shape, f"{SH}deactivated")):
            return []
        if custom := self.shapes.parameters.intersection(self.shapes.about(shape)):
            raise Unsupported(f"a shape has <{min(custom)}>, of a custom constraint component")
        return [
            (key[len(SH) :], value)
            for key, values in self.shapes.about(shape).items()
            if key.startswith(SH) and key not in _NOT_CONSTRAINTS
            for value in values
        ]

    def path(self, shape: Any) -> str | None:
        node = self.shapes.one(shape, f"{SH}path")
        if node is None:
            return None
        path, _, steps = self.shapes.path(node)
        self.reads.update(step for step, _ in steps)
        # The parser splits a bare sequence into patterns, and inside EXISTS Oxigraph joins those by scanning
        # one of them for every row. As one side of an alternative it stays a path, walked from its start.
        return path if isinstance(node, ox.NamedNode) else f"({path}|{_NO_PROPERTY})"

    def walks_back(self, *shapes: Any) -> bool:
        """Whether the path of one of these has an inverse step."""
        paths = (node for shape in shapes for node in self.shapes.all(shape, f"{SH}path"))
        return any(backwards for node in paths for _, backwards in self.shapes.path(node).steps)

    def conforms(self, shape: Any, focus: str) -> str:
        if shape in self._open or len(self._open) > 16:
            raise Unsupported("a recursive shape")
        self._open.append(shape)
        conditions = [
            f"NOT EXISTS {{ {broken.pattern} FILTER (!({broken.ok})) }}" if broken.pattern else broken.ok
            for name, value in self.constraints(shape)
            for broken in self.violations(shape, name, value, focus)
        ]
        self._open.pop()
        return all_of(conditions)

    def violations(self, shape: Any, name: str, parameter: Any, focus: str) -> Iterator[Violation]:
        path = self.path(shape)
        value = self.variable() if path else focus
        values = f"{focus} {path} {value} ." if path else ""

        def has(term: str) -> str:
            return f"EXISTS {{ {focus} {path} {term} }}" if path else f"sameTerm({focus}, {term})"

        if name in ("minCount", "maxCount") and path:
            least = self.count_limit(shape, name) + (name == "maxCount")
            if name == "maxCount" and least == 1:
                yield Violation(values, "false", None)
            else:
                enough = self._at_least(focus, path, least)
                yield Violation("", enough if name == "minCount" else f"!({enough})", None)
        elif name == "qualifiedValueShape":
            if not any(self.shapes.all(shape, f"{SH}qualified{end}Count") for end in ("Min", "Max")):
                raise Unsupported("a sh:qualifiedValueShape has no count")  # which is where it is applied
        elif name in ("qualifiedMinCount", "qualifiedMaxCount") and path:
            least = self.count_limit(shape, name) + (name == "qualifiedMaxCount")
            enough = self._enough_qualified(shape, focus, path, least)
            yield Violation("", enough if name == "qualifiedMinCount" else f"!({enough})", None)
        elif name == "uniqueLang" and path:
            if is_true(parameter):
                second = self.variable()
                same = (
                    f'LANG({value}) != "" && LANG({value}) = LANG({second}) && !sameTerm({value}, {second})'
                )
                yield Violation(values, f"NOT EXISTS {{ {focus} {path} {second} FILTER ({same}) }}", None)
        elif name == "hasValue":
            yield Violation("", has(constant(parameter)), None)
        elif name == "equals" and (rest := self._other_alternatives(shape, parameter)):
            # The property's own values are the path's too, so only the other alternatives can differ.
            test = f"EXISTS {{ {focus} {parameter} {value} }}"
            yield Violation(f"{focus} ({rest}|{_NO_PROPERTY}) {value} .", test, value, str(parameter))
        elif name in ("equals", "disjoint"):
            other, second = self.read(parameter), self.variable()
            others = f"{focus} {other} {second} ."
            if name == "equals":
                yield Violation(values, f"EXISTS {{ {focus} {other} {value} }}", value)
            # From the plain property's side: a path may have many values, but is quick to test for one.
            yield Violation(others, has(second) if name == "equals" else f"!({has(second)})", second)
        else:
            yield Violation(values, self._test(shape, name, parameter, value), value)

    def _other_alternatives(self, shape: Any, predicate: Any) -> str:
        """If the shape's path is a choice with `predicate` among it, the rest of that choice."""
        choice = self.shapes.one(self.shapes.one(shape, f"{SH}path"), f"{SH}alternativePath")
        members = self.shapes.members(choice) if choice else []
        if not isinstance(predicate, ox.NamedNode) or predicate not in members:
            return ""
        return "|".join(self.shapes.path(member).sparql for member in members if member != predicate)

    def _at_least(self, focus: str, path: str, least: int) -> str:
        if least > 3:
            raise Unsupported("a large count inside another shape")
        names = [self.variable() for _ in range(least)]
        distinct = "".join(f" FILTER (!sameTerm({a}, {b}))" for a, b in itertools.combinations(names, 2))
        return "EXISTS { " + " ".join(f"{focus} {path} {name} ." for name in names) + distinct + " }"

    def _enough_qualified(self, shape: Any, focus: str, path: str, least: int) -> str:
        """Whether so many values fit sh:qualifiedValueShape."""
        wanted = self.shapes.one(shape, f"{SH}qualifiedValueShape")
        if least > 3 or wanted is None:
            raise Unsupported("a shape has a qualified count that is large, or has no sh:qualifiedValueShape")
        return self.more_than(focus, path, least - 1, wanted)

    def more_than(self, focus: str, path: str, most: int, wanted: Any = None) -> str:
        """Whether more than `most` values conform to `wanted`. An EXISTS for each keeps every one a look-up."""
        names = [self.variable() for _ in range(most + 1)]
        test: list[str] = []
        while names:
            name = names.pop()
            conditions = [
                *(f"!sameTerm({name}, {other})" for other in names),
                *([] if wanted is None else [self.conforms(wanted, name)]),
                *test,
            ]
            test = [f"EXISTS {{ {focus} {path} {name} FILTER ({all_of(conditions)}) }}"]
        return all_of(test)

    def count_limit(self, shape: Any, name: str) -> int:
        return _count(self.shapes.one(shape, SH + name))

    def _test(self, shape: Any, name: str, parameter: Any, value: str) -> str:
        """A constraint on one value node."""
        shapes = self.shapes
        if name in ("datatype", "nodeKind", "in", "minLength", "maxLength", "languageIn"):
            shapes.one(shape, SH + name)
        if name == "class":
            return one_of([f"EXISTS {{ {value} a {kind} }}" for kind in self.classes(parameter)])
        if name == "datatype" and (iri(parameter)[1:-1] in _WELL_FORMED):
            return _total(f"DATATYPE({value}) = {parameter} && {_WELL_FORMED[parameter.value].format(value)}")
        if name == "nodeKind" and parameter.value.removeprefix(SH) in _NODE_KINDS:
            return _NODE_KINDS[iri(parameter)[len(SH) + 1 : -1]].format(value)
        if name in _RANGES and isinstance(parameter, ox.Literal) and parameter.datatype.value in _ORDERED:
            return _total(f"{value} {_RANGES[name]} {as_sparql(parameter)}")
        if name in ("minLength", "maxLength"):
            return _total(f"STRLEN(STR({value})) {'>=' if name == 'minLength' else '<='} {_count(parameter)}")
        if name == "pattern":
            return _total(f"REGEX(STR({value}), {self._regex(parameter, shapes.one(shape, f'{SH}flags'))})")
        if name == "languageIn":
            ranges = map(constant, shapes.members(parameter))
            return one_of([_total(f"langMatches(LANG({value}), {tag})") for tag in ranges])
        if name == "in":
            same = " || ".join(f"sameTerm({value}, {constant(term)})" for term in shapes.members(parameter))
            return f"({same})" if same else "false"
        if name in ("node", "property") and (name == "property") == bool(shapes.all(parameter, f"{SH}path")):
            return self.conforms(parameter, value)
        if name == "not":
            return f"!({self.conforms(parameter, value)})"
        if name in ("and", "or", "xone") and (members := shapes.members(parameter)):
            parts = [self.conforms(member, value) for member in members]
            if name == "xone":
                return "(" + " + ".join(f"IF({part}, 1, 0)" for part in parts) + " = 1)"
            return all_of(parts) if name == "and" else one_of(parts)
        raise Unsupported(f"a shape has a sh:{name} that cannot be written as a query")

    def _regex(self, pattern: Any, flags: Any) -> str:
        letters = flags.value if flags else ""
        if not isinstance(pattern, ox.Literal) or set(letters) - set("smi"):
            raise Unsupported(f'a shape has sh:flags "{letters}"')
        if not oxigraph_runs(pattern.value, letters):
            raise Unsupported(f'Oxigraph cannot run the sh:pattern "{pattern.value}"')
        return as_sparql(pattern.value) + (f', "{letters}"' if letters else "")
