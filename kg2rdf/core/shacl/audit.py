"""Finds what a shapes graph asks for that no validator here would do, so that none of it passes in silence."""

from collections.abc import Iterator
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError, nearest
from kg2rdf.base.terms import RDF, SH, prefixes
from kg2rdf.core.shacl.files import ShapeFiles
from kg2rdf.core.shacl.graph import ShapesError, ShapesGraph, Unsupported
from kg2rdf.core.shacl.plain import plain_shapes
from kg2rdf.core.shacl.queries import QUERIES
from kg2rdf.core.store.guards import refuse_patterns
from kg2rdf.core.store.patterns import for_python, with_python_patterns
from kg2rdf.core.store.sparql import QueryError
from kg2rdf.core.store.tokens import variables_in

_PROPERTIES = """
    alternativePath and annotationProperty annotationValue annotationVarName ask class closed condition conforms
    construct datatype deactivated declare defaultValue description detail disjoint distinct entailment equals
    expression filterShape flags focusNode group hasValue ignoredProperties in intersection inversePath
    labelTemplate languageIn lessThan lessThanOrEquals maxCount maxExclusive maxInclusive maxLength message minCount
    minExclusive minInclusive minLength name namespace node nodeKind nodeValidator nodes not object oneOrMorePath
    optional or order parameter path pattern predicate prefix prefixes property propertyValidator qualifiedMaxCount
    qualifiedMinCount qualifiedValueShape qualifiedValueShapesDisjoint result resultAnnotation resultMessage
    resultPath resultSeverity returnType rule select severity shapesGraph shapesGraphWellFormed sourceConstraint
    sourceConstraintComponent sourceShape sparql subject suggestedShapesGraph target targetClass targetNode
    targetObjectsOf targetSubjectsOf union uniqueLang update validator value xone zeroOrMorePath zeroOrOnePath
""".split()  # noqa: SIM905
# Those of SHACL-JS and of later drafts. Some are spelt much like one above, and are not a slip of the pen.
_NOT_RUN = """
    js jsFunctionName jsLibrary jsLibraryURL values memberShape minListLength maxListLength uniqueMembers singleLine
    someValue subsetOf rootClass uniqueValuesFor reifierShape reificationRequired nodeByExpression targetWhere shape
    sparqlExpr count exists if then else minus min max sum limit offset orderBy desc groupConcat separator
""".split()  # noqa: SIM905
_NODE_KINDS = ("IRI", "BlankNode", "Literal", "BlankNodeOrIRI", "BlankNodeOrLiteral", "IRIOrLiteral")
_VALUES = {"nodeKind": _NODE_KINDS, "severity": ("Violation", "Warning", "Info")}
_CLASSES = """
    AbstractResult ConstraintComponent Function JSConstraint JSExecutable JSFunction JSLibrary JSRule JSTarget
    JSTargetType JSValidator NodeKind NodeShape Parameter Parameterizable PrefixDeclaration PropertyGroup
    PropertyShape ResultAnnotation Rule SPARQLAskExecutable SPARQLAskValidator SPARQLConstraint
    SPARQLConstructExecutable SPARQLExecutable SPARQLFunction SPARQLRule SPARQLSelectExecutable
    SPARQLSelectValidator SPARQLTarget SPARQLTargetType SPARQLUpdateExecutable Severity Shape ShapeClass Target
    TargetType TripleRule ValidationReport ValidationResult Validator
""".split()  # noqa: SIM905
_OBJECTS = (*_CLASSES, *_NODE_KINDS, *_VALUES["severity"], "this", "Rules", "JSConstraint-js")
_REGIMES = {
    f"{SH}Rules",
    *(f"http://www.w3.org/ns/entailment/{name}" for name in ("Simple", "RDF", "RDFS", "OWL-RDF-Based")),
}
_TAKE_A_SHAPE = ("node", "property", "not", "qualifiedValueShape")
_TAKE_SHAPES = ("and", "or", "xone")
_REMEDY = "Take it out, or set sh:deactivated true on the shape."


def _meant(name: str, known: Any) -> str | None:
    folded = {choice.lower(): choice for choice in known}
    return next((folded[near] for near in nearest(name.lower(), folded, cutoff=78)), None)


def _offer(name: str, known: Any) -> str:
    return f" Did you mean sh:{meant}?" if (meant := _meant(name, known)) else ""


def _unknown_objects(shapes: ShapesGraph) -> Iterator[ShapesError]:
    """Such as sh:This, which would be taken for a constant, or a class that makes nothing of its node."""
    for triple in shapes.triples:
        node, key, value = triple.subject, triple.predicate.value, triple.object
        if not isinstance(value, ox.NamedNode) or not value.value.startswith(SH):
            continue
        name = value.value.removeprefix(SH)
        is_known = name in ("", *_OBJECTS, *_PROPERTIES, *_NOT_RUN) or "ConstraintComponent" in name
        if not (
            is_known or key.removeprefix(SH) in _VALUES or shapes.about(value) or shapes.is_deactivated(node)
        ):
            remedy = _offer(name, (*_PROPERTIES, *_OBJECTS)) or " Check its spelling."
            yield ShapesError(f"sh:{name} is not a term of SHACL.{remedy}", node=node, predicate=key)


def _unknown_terms(shapes: ShapesGraph, used: ShapesGraph) -> Iterator[ShapesError]:
    run = {*used.subjects(), *used.origins.values()}
    for triple in shapes.triples:
        node, key, value = triple.subject, triple.predicate.value, getattr(triple.object, "value", "")
        name, is_off = key.removeprefix(SH), shapes.is_deactivated(node)
        if name == key or is_off:
            continue
        if name == "entailment" and value not in _REGIMES:
            message = (
                f"sh:entailment <{value}> is not supported: shapes see OWL 2 RL and the rules. Take it out."
            )
            raise ShapesError(message, node=node, predicate=key)
        if name in _VALUES and value.startswith(SH) and (local := value[len(SH) :]) not in _VALUES[name]:
            remedy = _offer(local, _VALUES[name]) or f" Choose from sh:{', sh:'.join(_VALUES[name])}."
            message = f"sh:{local} is no sh:{name}.{remedy}"
            if name == "nodeKind" and node in run:
                raise ShapesError(message, node=node, predicate=key)
            yield ShapesError(message, node=node, predicate=key)
        if name in _PROPERTIES or (name.startswith("js") and not used.about(node)):
            continue
        if name not in _NOT_RUN and (meant := _meant(name, _PROPERTIES)):
            message = f"sh:{name} is not a term of SHACL, so it checks nothing. Did you mean sh:{meant}?"
        elif node in run or name.startswith("target") or name == "values":
            kind = "SHACL-JS" if name.startswith("js") else "not a term of SHACL 1.0"
            raise ShapesError(f"sh:{name} is {kind}, and cannot be run. {_REMEDY}", node=node, predicate=key)
        else:
            message = f"sh:{name} is not a term of SHACL 1.0, so it checks nothing."
        yield ShapesError(message, node=node, predicate=key)


def _check_expression(files: ShapeFiles, used: ShapesGraph, node: Any, depth: int = 0) -> None:
    """pySHACL runs these. It fails on any other, or takes it for one of these. Raises Unsupported."""
    if not isinstance(node, ox.BlankNode):
        return
    keys = [key for key in used.about(node) if key not in (f"{SH}message", f"{RDF}type")]
    if keys == [f"{SH}path"]:
        return
    known = {f"{SH}union", f"{SH}intersection", *(f.value for f in used.instances(f"{SH}SPARQLFunction"))}
    if depth > 8:
        raise Unsupported("it is nested more than 8 deep")
    if len(keys) != 1 or keys[0] not in known:
        raise Unsupported(
            f"[ {' '.join(map(files.short, keys))} ] is not a path, a union, an intersection or a call of a "
            "sh:SPARQLFunction that a shapes file defines"
        )
    for argument in used.members(used.one(node, keys[0])):
        _check_expression(files, used, argument, depth + 1)


def _check_statement(files: ShapeFiles, used: ShapesGraph, node: Any, key: str, value: Any) -> None:
    """Raises Unsupported or QueryError."""
    if key == f"{SH}expression":
        _check_expression(files, used, value)
    elif key.removeprefix(SH) in _TAKE_A_SHAPE and isinstance(value, ox.Literal):
        raise Unsupported(f'it needs a shape, and "{value.value}" is text')
    elif key == f"{SH}pattern":
        for_python(value.value, used.text(node, f"{SH}flags"))
    elif key in QUERIES:
        try:
            with_python_patterns(value.value)
        except QueryError:  # no fault if Oxigraph runs the query, which has forms that Python lacks
            refuse_patterns(value.value, prefixes())
        if "shapesGraph" in variables_in(value.value):
            raise Unsupported("$shapesGraph is not supported")


def _undefined(files: ShapeFiles, used: ShapesGraph) -> Iterator[ShapesError]:
    for triple in used.triples:
        name = (key := triple.predicate.value).removeprefix(SH)
        try:
            named = (
                used.members(triple.object)
                if name in _TAKE_SHAPES
                else [triple.object] * (name in _TAKE_A_SHAPE)
            )
        except Unsupported:
            continue  # pySHACL reports it
        for shape in named:
            if isinstance(shape, ox.NamedNode) and not files.graph.about(shape):
                message = (
                    f"No shapes file defines {files.short(shape.value)}, so everything conforms to it. "
                    "Check its spelling, or give its file too."
                )
                yield ShapesError(message, node=triple.subject, predicate=key)


def _audit(files: ShapeFiles) -> Iterator[ShapesError]:
    shapes, used = files.graph, plain_shapes(files.graph, prefixes())
    for triple in used.triples:
        node, key = triple.subject, triple.predicate.value
        try:
            _check_statement(files, used, node, key, triple.object)
        except (Unsupported, Kg2rdfError) as error:
            what = f"A {key.replace(SH, 'sh:')} cannot be run"
            message = f"{what}: {error}. {_REMEDY}" if isinstance(error, Unsupported) else f"{what}. {error}"
            raise ShapesError(message, node=used.origins.get(node, node), predicate=key) from None
    yield from _unknown_terms(shapes, used)
    yield from _unknown_objects(shapes)
    yield from _undefined(files, used)
    attached = {rule for shape in shapes.having(f"{SH}rule") for rule in shapes.all(shape, f"{SH}rule")}
    for rule in (*shapes.instances(f"{SH}TripleRule"), *shapes.instances(f"{SH}SPARQLRule")):
        if rule not in attached:
            yield ShapesError("No shape has this rule as its sh:rule, so it is not run.", node=rule)


def audit(files: ShapeFiles) -> list[str]:
    """Notices of what is likely a slip. Raises ShapesError for what cannot be run."""
    try:
        return list(dict.fromkeys(str(files.located(notice)) for notice in _audit(files)))
    except ShapesError as error:
        raise files.located(error) from None
