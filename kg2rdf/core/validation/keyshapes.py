"""The shapes of the rules that give a key a `type`, `requires` or `recommends`, and of those for the kg block."""

from collections.abc import Iterator

from kg2rdf.base.terms import KG, SKOS, field_iri, literal, xml_name
from kg2rdf.core.mapping.notes import KG_PROPERTIES, VALIDITY
from kg2rdf.core.mapping.statements import LABEL
from kg2rdf.core.ontology.model import KeyRule, Ontology
from kg2rdf.core.validation.templates import escaped, strings, template

_KINDS = {
    "number": ("a number", "Write it in digits, with no quotes or unit."),
    "string": ("text", "Write one piece of text, in quotes if it could be read as something else."),
    "date": (
        "a date",
        "Write a year, month, date or timestamp: 2031, 2031-03, 2031-03-04, 2031-03-04T09:15.",
    ),
}
_IN_SUPERSESSION_TTL = {("kg.superseded_at", "kg.deprecated_by"), ("kg.deprecated_by", "kg.superseded_at")}
_KG_BLOCK = f"<{field_iri('kg')}>"
_NOT_FIELDS = {
    "kg": f"<{KG}kgLine>",
    "title": LABEL,
    "aliases": f"<{SKOS}altLabel>",
    "tags": f"<{KG}tag>",
    "related": f"<{KG}relatedLine>",
    "relationships": f"<{KG}relationship>",
}
"""Keys of the frontmatter that have a property of their own. A note without a title has its file's name."""


def _steps(rule: KeyRule, key: str) -> list[str]:
    """From a note to the values of a key that stands where the rule's own does."""
    field = f"<{field_iri(key)}>"
    if rule.node_type:
        return [_NOT_FIELDS.get(key, field)]
    return [KG_PROPERTIES[key]] if key in KG_PROPERTIES else [_KG_BLOCK, field]


def _path(steps: list[str]) -> str:
    return steps[0] if len(steps) == 1 else f"( {' '.join(steps)} )"


def _places(rule: KeyRule, name: str, steps: list[str], applies: str) -> dict[str, str]:
    return {
        "suffix": f"{xml_name(rule.node_type or 'kg')}-{xml_name(name)}",
        "severity": "sh:Violation" if rule.severity == "ERROR" else "sh:Warning",
        "key": escaped(name),
        "path": _path(steps),
        "first": steps[0],
        "at": ", ".join(steps),
        "applies": applies,
    }


def _kind(kind: str, places: dict[str, str]) -> str:
    what, remedy = _KINDS[kind]
    return template("key-kind").substitute(places, kind=kind, what=what, remedy=remedy)


def _shapes(rule: KeyRule, ontology: Ontology) -> Iterator[str]:
    prefix, steps = "" if rule.node_type else "kg.", _steps(rule, rule.key)
    applies = "sh:path kg:kgLine ; sh:minCount 1"
    if rule.node_type:
        kinds = ontology.with_subtypes(rule.node_type)
        fitting = " ".join(f"[ sh:path kg:type ; sh:hasValue {literal(kind)} ]" for kind in kinds)
        applies = f"sh:or ( {fitting} )"
    elif rule.key in VALIDITY:
        # At the top level the key gives the same triple and a field besides. There a fault is only a warning.
        on_top = f"sh:path <{field_iri(rule.key)}>"
        both = f"sh:property [ {applies} ], [ {on_top} ; sh:minCount 1 ]"
        if rule.kind == "date":
            yield _kind("date", _places(rule, rule.key, steps, both) | {"severity": "sh:Warning"})
        applies = f"{on_top} ; sh:maxCount 0"
    places = _places(rule, name := prefix + rule.key, steps, applies)
    if rule.kind:
        yield _kind(rule.kind, places)
    if rule.required:
        yield template("key-required").substitute(places)
    if rule.values:
        listed = escaped(", ".join(rule.values))
        yield template("key-values").substitute(places, values=strings(rule.values), listed=listed)
    for word, others in (("requires", rule.requires), ("recommends", rule.recommends)):
        for other in (other for other in others if (name, prefix + other) not in _IN_SUPERSESSION_TTL):
            yield template(f"key-{word}").substitute(
                places,
                suffix=f"{places['suffix']}-{xml_name(other)}",
                other=escaped(prefix + other),
                other_path=_path(_steps(rule, other)),
            )


def key_shapes(ontology: Ontology) -> list[str]:
    return [shape for rule in ontology.key_rules for shape in _shapes(rule, ontology)]
