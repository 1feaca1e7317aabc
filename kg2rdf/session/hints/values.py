"""Hints on a value that a property never has, or that cannot be compared with those that it has."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation

import pyoxigraph as ox

from kg2rdf.base.errors import nearest
from kg2rdf.base.scalars import guess, read_as
from kg2rdf.base.terms import FIELD, REL, XSD, field_iri
from kg2rdf.base.text import fold, shorten
from kg2rdf.core.notes.links import sole_link
from kg2rdf.session.hints.evidence import Evidence, Held
from kg2rdf.session.hints.query_conditions import Constant
from kg2rdf.session.hints.terms import CLOSE, TAG, offer

_NOUNS = {"text": "text", "datetime": "a timestamp", "url": "an IRI", "other": "another kind of value"}
TIMES = {"date", "datetime"}


def noun(kind: str) -> str:
    return _NOUNS.get(kind, f"a {kind}")


def day_of(expression: str) -> str:
    """Of a timestamp, in a form that both engines run."""
    return f"STRDT(SUBSTR(STR({expression}), 1, 10), xsd:date)"


def _holds(graph: Evidence, key: ox.NamedNode, held: Held) -> str:
    shown = f"[[{held.title.value}]]" if held.title and held.kind == "link" else graph.show(held.term)
    return f"{graph.show(key)} holds {noun(held.kind)}, such as {shorten(shown, 80)}"


def _number(term: Constant) -> Decimal | None:
    try:
        return number if (number := Decimal(term.value)).is_finite() else None
    except InvalidOperation:
        return None


def _meant(graph: Evidence, key: ox.NamedNode, wanted: Constant) -> str:
    """The name that the query is after, folded."""
    if isinstance(wanted, ox.NamedNode) and graph.kind(wanted) == "link":
        return min((fold(title.value) for title in graph.column("title", note=wanted)), default="")
    link = sole_link(wanted.value, 1)
    text = fold(link.name.rpartition("/")[2] if link else wanted.value).strip()
    return text.removeprefix("#") if key == TAG else text


def _to_write(graph: Evidence, key: ox.NamedNode, held: Held, variable: str) -> str:
    """What finds this value: after the subject of a pattern, or else in place of a FILTER on `variable`."""
    if held.kind == "link" and held.title:
        return f"{variable + ' ' if variable else graph.show(key) + '/'}rdfs:label {graph.show(held.title)}"
    return f"{variable + ' =' if variable else graph.show(key)} {graph.show(held.term)}"


def _difference(graph: Evidence, key: ox.NamedNode, held: Held, wanted: Constant) -> str:
    kind, start = graph.kind(wanted), f"{graph.show(key)} holds"
    if key == TAG and kind == "text":
        return "A tag is in lower case in the graph, and has no #"
    if held.kind != kind:
        return f"{start} {noun(held.kind)} there, and {shorten(graph.show(wanted), 80)} is {noun(kind)}"
    if getattr(held.term, "language", None) != getattr(wanted, "language", None):
        return "Text with a language tag equals only text with the same tag"
    if kind == "number":
        return "A pattern finds a number only in the same form and datatype, whereas FILTER compares values"
    return f"{start} that in another spelling, and letter case counts"


def _is_allowed(graph: Evidence, key: ox.NamedNode, wanted: Constant) -> bool:
    """Whether the schema lists it among the field's values."""
    rules = graph.ontology.all_fields() if graph.ontology else ()
    return any(field_iri(rule.name) == key.value and wanted.value in rule.values for rule in rules)


def unequal(graph: Evidence, key: ox.NamedNode, wanted: Constant, variable: str = "") -> str:
    """Why no value of `key` is `wanted`: in a pattern, or in a FILTER on `variable`."""
    if graph.has(property=key, value=wanted) or not (values := graph.values(key)):
        return ""
    kind, name, number = graph.kind(wanted), _meant(graph, key, wanted), _number(wanted)
    same = [held for held in values if name in held.names]
    if number is not None:
        same += [held for held in values if held.kind == "number" and _number(held.term) == number]
    # A FILTER compares these by value, so it may have found one that is written otherwise.
    by_value = bool(variable) and kind not in ("text", "link", "url")
    if by_value and any(held.kind == kind for held in (same if kind == "number" else values)):
        return "" if kind == "number" else incomparable(graph, key, wanted, variable)
    if same:
        write = "Match its title:" if variable and same[0].kind == "link" else "Write"
        return (
            f"{_difference(graph, key, same[0], wanted)}. {write} {_to_write(graph, key, same[0], variable)}"
        )
    absent = f"No triple has {graph.show(key)} {shorten(graph.show(wanted), 80)}."
    if key == TAG and any(held.term.value.startswith(f"{name}/") for held in values):
        below = graph.show(ox.Literal(f"{name}/"))
        return f"{absent} For the tags below it, write kg:tag ?tag FILTER STRSTARTS(?tag, {below})"
    if graph.only_slips and _is_allowed(graph, key, wanted):
        return ""
    named = {n: held for held in values if held.kind in ("text", "link", "url") for n in sorted(held.names)}
    if kind in ("text", "url") and (near := nearest(name, named, 2, CLOSE)):
        return absent + offer(_to_write(graph, key, named[other], variable) for other in near)
    if not graph.infer and key.value.startswith(REL) and kind == "link":
        return f"{absent} Inference, which is off, may give one."
    return incomparable(graph, key, wanted, variable, for_equality=True) or graph.absence(absent)


def unequal_as_text(graph: Evidence, key: ox.NamedNode, wanted: ox.Literal, variable: str) -> str:
    """Why `STR(variable)` is never `wanted`."""
    name, values = _meant(graph, key, wanted), graph.values(key)
    held = next((held for held in values if name in held.names), None)
    if not held or any(other.term.value == wanted.value for other in values):
        return ""
    if held.kind == "link":
        start = f"{graph.show(key)} holds a link there, and STR({variable}) is its IRI."
        return f"{start} Match its title: {_to_write(graph, key, held, variable)}"
    return (
        f"{graph.show(key)} holds that in another spelling. Write {graph.show(ox.Literal(held.term.value))}"
    )


def _retyped(text: Constant) -> ox.Literal | None:
    """The number, date or timestamp that it spells."""
    value = guess(text.value.strip())
    return ox.Literal(value.text, datatype=ox.NamedNode(XSD + value.datatype)) if value else None


def _by_day(graph: Evidence, key: ox.NamedNode, held: Held, wanted: Constant, variable: str) -> str:
    """How to compare a date with a timestamp, whichever of them is `held`."""
    day = graph.show(ox.Literal(wanted.value[:10], datatype=ox.NamedNode(f"{XSD}date")))
    if held.kind == "date":
        return f"Write {day}"
    if not variable:
        return f"Write {graph.show(key)} ?value FILTER ({day_of('?value')} = {day})"
    return f"Compare {day_of(variable)} with {day}"


def incomparable(
    graph: Evidence, key: ox.NamedNode, wanted: Constant, variable: str, for_equality: bool = False
) -> str:
    """Why values of `key` fail any comparison with `wanted`."""
    kind, values = graph.kind(wanted), graph.values(key)
    by_kind = {held.kind: held for held in reversed(values)}
    if kind in TIMES and (held := by_kind.get(min(TIMES - {kind}))):
        start = f"{_holds(graph, key, held)}, which does not compare with {noun(kind)}."
        return f"{start} {_by_day(graph, key, held, wanted, variable)}"

    def unlike_wanted(held: Held) -> str:
        return f"{_holds(graph, key, held)}, and {shorten(graph.show(wanted), 80)} is {noun(kind)}."

    if kind == "text" and (typed := _retyped(wanted)):
        if held := by_kind.get(graph.kind(typed)):
            return unlike_wanted(held) + ("" if for_equality else f" Write {graph.show(typed)}")
        if graph.kind(typed) in TIMES and (held := by_kind.get("date") or by_kind.get("datetime")):
            return f"{unlike_wanted(held)} {_by_day(graph, key, held, typed, variable)}"
    if not values or kind in by_kind or kind == "other" or "other" in by_kind:
        return ""
    if key.value.startswith(FIELD) and kind in (*TIMES, "number", "boolean", "duration"):
        for held in values:
            if held.kind == "text" and read_as(kind, held.term.value):
                return f"{unlike_wanted(held)} `kind: {kind}` on the field in edge-ontology.yaml reads it as one."
    if kind == "number" and variable and values[0].kind in TIMES:
        return f"{unlike_wanted(values[0])} For its year, write YEAR({variable})"
    return unlike_wanted(values[0])


def unlike(graph: Evidence, keys: Sequence[ox.NamedNode], variables: Sequence[str]) -> str:
    """Why the values of two properties fail every comparison."""
    first, second = ({held.kind: held for held in reversed(graph.values(key))} for key in keys)
    if not first or not second or first.keys() & second.keys() or "other" in first | second:
        return ""
    pair = [next(iter(side.values())) for side in (first, second)]
    start = f"{_holds(graph, keys[0], pair[0])}, but {_holds(graph, keys[1], pair[1])}. They do not compare."
    if {held.kind for held in pair} != TIMES:
        return start
    variable = variables[pair[1].kind == "datetime"]
    return f"{start} Write {day_of(variable)} in place of {variable}"


def before_now(graph: Evidence, key: ox.NamedNode) -> str:
    held = next((held for held in graph.values(key) if held.kind == "date"), None)
    return f"{_holds(graph, key, held)}, and NOW() is a timestamp. Write ?today in its place" if held else ""


def not_text(graph: Evidence, key: ox.NamedNode, function: str, variable: str) -> str:
    values = graph.values(key)
    if not values or any(held.kind in ("text", "other") for held in values):
        return ""
    start = f"{_holds(graph, key, values[0])}, and {function} takes text."
    if values[0].kind == "link":
        return f"{start} Add {variable} rdfs:label ?title, and test ?title"
    return f"{start} Write STR({variable})"
