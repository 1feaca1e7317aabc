"""Translates SHACL's sh:TripleRule and sh:SPARQLRule to CONSTRUCT queries, for the reasoner to run."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import RDF, SH, prefixes
from kg2rdf.core.reasoning.written import WrittenRule
from kg2rdf.core.shacl.conditions import Conditions, constant, iri, is_true
from kg2rdf.core.shacl.files import WHAT, ShapeFiles
from kg2rdf.core.shacl.graph import ShapesError, Unsupported
from kg2rdf.core.shacl.plain import target_query
from kg2rdf.core.shacl.queries import (
    THIS,
    assigns,
    checked_query_of,
    expanded,
    groups_to_bind,
    inside,
    query_error,
    selects,
    stand_in_prefixes,
    subqueries,
    unknown_function,
    with_open_where,
)
from kg2rdf.core.store.guards import check_syntax
from kg2rdf.core.store.rdffile import read_source
from kg2rdf.core.store.sparql import QueryError, as_sparql
from kg2rdf.core.store.tokens import (
    TOP,
    form_of,
    prologue_of,
    splice,
    tokenise,
    variables_in,
)

_PLACES = ("subject", "predicate", "object")
_ON_ANY_RULE = {"condition", "order", "deactivated", "prefixes", "name", "description", "message", "group"}
_MOST_QUERIES = 200
_DEEPEST = 16
_ONE = ox.Literal(1)


class _Nodes(NamedTuple):
    """Some of the nodes that an expression gives: a term, and the patterns that bind it."""

    term: str
    patterns: str = ""


class _Translator:
    """Of one rule."""

    def __init__(self, files: ShapeFiles, rule: Any):
        self.files, self.shapes, self.rule = files, files.graph, rule
        stem, text = "v", self.shapes.text(rule, f"{SH}construct")
        while any(name.startswith(stem) for name in variables_in(text)):
            stem = f"_{stem}"
        # The reasoner has already given each thing its superclasses.
        self.build = Conditions(self.shapes, lambda _: (), stem)

    def _checked(self, text: str, node: Any, name: str, form: str) -> str:
        try:
            check_syntax(text, stand_in_prefixes(text))
        except QueryError as error:
            raise query_error(node, SH + name, error) from None
        if form_of(text) != form:
            raise Unsupported(f"its sh:{name} is not a {form} query")
        if function := unknown_function(text):
            raise Unsupported(
                f"it calls {self.files.short(function)}, and a rule has only SPARQL's own functions"
            )
        if used := {"PATH", "shapesGraph", "currentShape"}.intersection(variables_in(text)):
            raise Unsupported(f"it uses ${min(used)}")
        return text

    def targets(self, shape: Any) -> Iterator[str]:
        """Patterns that bind ?this."""
        shapes, variable = self.shapes, self.build.variable
        for kind in [*shapes.all(shape, f"{SH}targetClass"), *[shape] * shapes.is_class(shape)]:
            yield f"{THIS} a {iri(kind)} ."
        yield from (f"{THIS} {iri(p)} {variable()} ." for p in shapes.all(shape, f"{SH}targetSubjectsOf"))
        yield from (f"{variable()} {iri(p)} {THIS} ." for p in shapes.all(shape, f"{SH}targetObjectsOf"))
        if nodes := shapes.all(shape, f"{SH}targetNode"):
            yield f"VALUES {THIS} {{ {' '.join(map(constant, nodes))} }}"
        for target in shapes.all(shape, f"{SH}target"):
            text = self._checked(target_query(shapes, target), target, "select", "SELECT")
            if "this" not in check_syntax(text, stand_in_prefixes(text)):
                raise Unsupported("its sh:target does not select ?this")
            text = expanded(text, {name: iri for name, iri in prefixes().items() if name != "note"})
            body = text[len(prologue_of(text)) :]
            yield f"{{ SELECT DISTINCT {THIS} {{ {{ {body}\n}} }} }}"

    def _walk(self, start: str, path: Any, end: str) -> str:
        """A path as triple patterns, as far as it can be."""
        sparql = self.shapes.path(path).sparql
        if isinstance(path, ox.BlankNode) and self.shapes.all(path, f"{RDF}first"):
            steps = self.shapes.members(path)
            stops = [start, *(self.build.variable() for _ in steps[1:]), end]
            return " ".join(map(self._walk, stops, steps, stops[1:]))
        if isinstance(path, ox.BlankNode) and (forwards := self.shapes.one(path, f"{SH}inversePath")):
            return self._walk(end, forwards, start)
        return f"{start} {sparql} {end} ."

    def conforms(self, shape: Any, focus: str, depth: int = 0) -> str:
        """What must be there is a triple pattern, which a rule may itself conclude. The rest is a FILTER."""
        shapes, build, parts = self.shapes, self.build, []
        if depth > _DEEPEST:
            raise Unsupported("a shape that it depends on is recursive")
        if not shapes.about(shape):
            named = self.files.short(shape.value) if isinstance(shape, ox.NamedNode) else "it depends on"
            raise Unsupported(f"the shape {named} is not defined in any shapes file")
        path = shapes.one(shape, f"{SH}path")
        for name, value in build.constraints(shape):
            if name == "class" and not path:
                parts.append(f"{focus} a {iri(value)} .")
            elif name in ("node", "property", "and") and not path:
                members = shapes.members(value) if name == "and" else [value]
                parts += [self.conforms(member, focus, depth + 1) for member in members]
            elif name == "hasValue" and path:
                parts.append(self._walk(focus, path, constant(value)))
            elif name == "minCount" and path and value == _ONE:
                parts.append(self._walk(focus, path, build.variable()))
            elif name == "qualifiedMinCount" and path and value == _ONE:
                some, wanted = build.variable(), shapes.one(shape, f"{SH}qualifiedValueShape")
                parts += [self._walk(focus, path, some), self.conforms(wanted, some, depth + 1)]
            else:
                for broken in build.violations(shape, name, value, focus):
                    absent = f"NOT EXISTS {{ {broken.pattern} FILTER (!({broken.ok})) }}"
                    parts.append(f"FILTER {absent}" if broken.pattern else f"FILTER ({broken.ok})")
        return " ".join(parts)

    def nodes(self, expression: Any, depth: int = 0) -> list[_Nodes]:
        """A node expression, as a union."""
        if not isinstance(expression, ox.BlankNode):
            return [_Nodes(THIS if expression == ox.NamedNode(f"{SH}this") else as_sparql(expression))]
        if depth > _DEEPEST:
            raise Unsupported("a node expression is recursive")
        shapes = self.shapes
        keys = [key for key in shapes.about(expression) if key.startswith(SH) and key != f"{SH}message"]
        about = {key[len(SH) :]: shapes.one(expression, key) for key in keys}
        given = self.nodes(about["nodes"], depth + 1) if "nodes" in about else [_Nodes(THIS)]
        kind = next(iter(kinds)) if len(kinds := about.keys() - {"nodes"}) == 1 else ""
        if kind == "path":
            end = self.build.variable()
            return [_Nodes(end, f"{n.patterns} {self._walk(n.term, about[kind], end)}") for n in given]
        if kind == "filterShape":
            return [_Nodes(n.term, f"{n.patterns} {self.conforms(about[kind], n.term)}") for n in given]
        if kind == "distinct":
            return self.nodes(about[kind], depth + 1)
        if kind in ("union", "intersection"):
            members = [self.nodes(member, depth + 1) for member in shapes.members(about[kind])]
            if kind == "union" or not members:
                return _few(itertools.chain(*members))
            return _few(map(_common, itertools.product(*members)))
        unknown = [key for key in keys or shapes.about(expression) if key != f"{SH}nodes"]
        raise Unsupported(f"it has the expression [ {' '.join(map(self.files.short, unknown))} ]")

    def _triple_rule(self, targets: Sequence[str], conditions: str) -> Iterator[str]:
        for place in _PLACES:
            if len(self.shapes.all(self.rule, SH + place)) != 1:
                raise Unsupported(f"it needs exactly one sh:{place}")
        places = [self.nodes(self.shapes.one(self.rule, SH + place)) for place in _PLACES]
        for target, triple in itertools.product(targets, itertools.product(*places)):
            if triple[0].term[0] == '"' or triple[1].term[0] == '"':
                raise Unsupported("its subject or its predicate is a literal")
            where = " ".join(filter(None, [target, *(n.patterns.strip() for n in triple), conditions]))
            yield f"CONSTRUCT {{ {' '.join(n.term for n in triple)} }} WHERE {{ {where} }}"

    def _sparql_rule(self, targets: Sequence[str], conditions: str) -> Iterator[str]:
        text = checked_query_of(self.shapes, self.rule, f"{SH}construct")
        text = with_open_where(_with_template(self._checked(text, self.rule, "construct", "CONSTRUCT")))
        _refuse_unless_for_all_at_once(text)
        (where, _), *inner = groups_to_bind(text)
        for target in targets:
            # A target's other variable would join the groups, and multiply what a subquery counts.
            once = f"{{ SELECT DISTINCT {THIS} {{ {target} }} }}" if len(variables_in(target)) > 1 else target
            edits = [(start, start, f" {once} ") for start, binds in inner if not binds]
            yield splice(text, [(where, where, f" {target} {conditions} "), *edits])

    def queries(self, shape: Any) -> list[str]:
        shapes, rule = self.shapes, self.rule
        if any(is_true(shapes.one(node, f"{SH}deactivated")) for node in (shape, rule)):
            return []
        is_sparql = bool(shapes.all(rule, f"{SH}construct"))
        if not is_sparql and not any(shapes.all(rule, SH + place) for place in _PLACES):
            raise Unsupported("it has neither sh:construct nor sh:subject, sh:predicate and sh:object")
        known = {SH + name for name in (*_ON_ANY_RULE, *(["construct"] if is_sparql else _PLACES))}
        if others := [key for key in shapes.about(rule) if key.startswith(SH) and key not in known]:
            raise Unsupported(f"it has {self.files.short(others[0])}")
        if not (targets := list(self.targets(shape))):
            raise Unsupported("its shape has no target, such as sh:targetClass")
        conditions = " ".join(self.conforms(each, THIS) for each in shapes.all(rule, f"{SH}condition"))
        return _few((self._sparql_rule if is_sparql else self._triple_rule)(targets, conditions))


def _few(items: Iterator[Any]) -> list[Any]:
    if len(found := list(itertools.islice(items, _MOST_QUERIES + 1))) > _MOST_QUERIES:
        raise Unsupported(f"its targets and unions come to more than {_MOST_QUERIES} cases")
    return found


def _common(parts: Sequence[_Nodes]) -> _Nodes:
    same = [f"FILTER (sameTerm({parts[0].term}, {part.term}))" for part in parts[1:]]
    return _Nodes(parts[0].term, " ".join([*(part.patterns for part in parts), *same]))


def _with_template(text: str) -> str:
    """CONSTRUCT WHERE allows only triples, so it is written out."""
    tokens = tokenise(text)
    word = next(index for index, token in enumerate(tokens) if token.text == "CONSTRUCT")
    if tokens[word + 1].text == "{":
        return text
    group = next(index for index, token in enumerate(tokens) if token.text == "{")
    template = text[tokens[group].start : tokens[group + len(inside(tokens, group)) + 1].end]
    return splice(text, [(tokens[word].end, tokens[word].end, f" {template} ")])


def _refuse_unless_for_all_at_once(text: str) -> None:
    """SHACL runs a query once for each focus node. These would answer otherwise when run once for all."""
    tokens = tokenise(text)
    if assigns(text, "this"):
        raise Unsupported("it gives $this a value of its own")
    if any(token.text == "MINUS" for token in tokens):
        raise Unsupported("SHACL forbids MINUS, for which FILTER NOT EXISTS will do")
    for query in [TOP, *subqueries(tokens)]:
        if query == TOP or any(token.text == THIS for token in inside(tokens, query)):
            if query != TOP and not selects(tokens, query, THIS):
                raise Unsupported("a subquery uses $this and does not select it")
            words = {token.text for token in tokens if token.group == query}
            if found := words & {"LIMIT", "OFFSET", *(("GROUP", "HAVING") if query == TOP else ())}:
                raise Unsupported(f"it has {min(found)} for each focus node")


def rules_in(files: ShapeFiles) -> list[WrittenRule]:
    """Raises ShapesError for a rule that no query would run faithfully."""
    shapes, found = files.graph, []
    for shape in shapes.having(f"{SH}rule"):
        for number, rule in enumerate(rules := shapes.all(shape, f"{SH}rule"), 1):
            name = f"rule {number}" if len(rules) > 1 else "rule"
            if isinstance(rule, ox.NamedNode):
                name = files.short(rule.value)
            elif isinstance(shape, ox.NamedNode):
                name = f"{files.short(shape.value)} {name}"
            else:
                name = f"{files.place(rule)[0].stem} {name}"
            path, line = files.place(rule) if shapes.about(rule) else files.place(shape, f"{SH}rule")
            try:
                texts = _Translator(files, rule).queries(shape)
            except ShapesError as error:
                raise files.located(error) from None
            except Unsupported as reason:
                remedy = "Mend it, set sh:deactivated true on it, or write it as a CONSTRUCT under `rules`."
                message = f'The sh:rule "{name}" cannot be run: {reason}. {remedy}'
                raise ShapesError(message, path=path, line=line) from None
            found += [WrittenRule(name, str(path), line, text) for text in dict.fromkeys(texts)]
    return found


def shape_rules(paths: Sequence[Path]) -> list[WrittenRule]:
    """The active rules of these shapes files. One with several targets gives a query for each, of one name."""
    if not any("rule" in read_source(path, WHAT)[0] for path in paths):
        return []
    return rules_in(ShapeFiles(paths))
