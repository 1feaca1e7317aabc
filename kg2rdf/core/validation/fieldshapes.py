"""The shapes that field rules imply, KG600 to KG607."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kg2rdf.base import dates, scalars
from kg2rdf.base.terms import KG, PART, XSD, field_iri, literal, part_iri, type_iri
from kg2rdf.core.notes.links import sole_link
from kg2rdf.core.ontology.model import BY_NAME, FieldRule, Ontology
from kg2rdf.core.validation.templates import escaped, exactly, template

_MOMENT = f'"2001-01-01T00:00:00"^^<{XSD}dateTime>'
_RESOURCE = "sh:nodeKind sh:IRI"
_NUMBER = "sh:or ( [ sh:datatype xsd:integer ] [ sh:datatype xsd:decimal ] [ sh:datatype xsd:double ] )"
# The mapping leaves a value of the wrong kind as a literal, so any IRI in a field is of the field's kind.
_KINDS = {
    "text": ("sh:datatype xsd:string", "text", "Write it as plain text, in quotes if it has a colon."),
    "number": (_NUMBER, "a number", "Write one such as 12 or 4.5, with no unit or comma."),
    "integer": ("sh:datatype xsd:integer", "a whole number", "Write one such as 12, with no unit or comma."),
    "boolean": ("sh:datatype xsd:boolean", "true or false", "Write true or false."),
    "date": ("sh:datatype xsd:date", "a date", "Write a day of the calendar, such as 2031-03-04."),
    "datetime": ("sh:datatype xsd:dateTime", "a date and time", "Write one such as 2031-03-04T09:15."),
    "duration": ("sh:datatype xsd:duration", "a duration", "Write one such as 1h 30m, or PT1H30M."),
    "url": (_RESOURCE, "a URL", "Write it in full, as in https://example.org/, with no spaces."),
    "link": (_RESOURCE, "a link", 'Write it as "[[Name]]", or give the field `by` in the ontology.'),
    "mapping": (_RESOURCE, "a mapping", "Write `key: value` lines under it."),
}


class _Owner(NamedTuple):
    """A node type, every note, or a mapping in one of those."""

    path: tuple[str, ...]
    classes: Sequence[str]

    @property
    def name(self) -> str:
        kind, *keys = self.path
        return f'"{".".join(keys)}"' if keys else f"the type {kind}" if kind else "every note"


def _any(alternatives: Sequence[str]) -> str:
    return alternatives[0] if len(alternatives) == 1 else f"sh:or ( [ {' ] [ '.join(alternatives)} ] )"


def _is_kind(rule: FieldRule) -> str:
    return "sh:datatype rdf:langString" if rule.language else _KINDS[rule.kind][0]


def _unless_wrong_kind(rule: FieldRule, *tests: str) -> str:
    return _any([*tests, f"sh:not [ {_is_kind(rule)} ]"] if rule.kind else tests)


def _name_of(value: str) -> str:
    return link.name if (link := sole_link(value)) else value


def _terms(rule: FieldRule, value: str) -> list[str]:
    """Each literal that a note can give for one of the listed values."""
    if rule.kind == "text":
        return [literal(value) + (f"@{rule.language}" if rule.language else "")]
    found = scalars.read_as(rule.kind, value, rule.format) if rule.kind else scalars.guess(value)
    terms = [literal(value)] * (not rule.kind) + ([found.term] if found else [])
    if (
        found
        and found.datatype in ("integer", "decimal")
        and "." not in found.text
        and rule.kind != "integer"
    ):
        terms += (found._replace(datatype=other).term for other in ("integer", "decimal"))  # 4 and 4.0
    return terms


def _values(rule: FieldRule) -> dict[str, str]:
    names = [_name_of(value) for value in rule.values]
    terms = dict.fromkeys(term for value in rule.values for term in _terms(rule, value))
    tests = [f"sh:in ( {' '.join(terms)} )"] if terms else []
    if rule.kind in ("", "link"):  # a link counts by its note's title or its file's name, as links do
        either = "|".join(map(exactly, names))
        for path, pattern in (("rdfs:label", f"^({either})$"), ("kg:path", f"(^|/)({either})\\\\.md$")):
            named = f'sh:path {path} ; sh:minCount 1 ; sh:pattern "{pattern}" ; sh:flags "i"'
            tests.append(f"{_RESOURCE} ; sh:property [ {named} ]")
    return {"choices": ", ".join(map(literal, names)), "test": _unless_wrong_kind(rule, *tests)}


def _outside(rule: FieldRule, operator: str, written: str, bound: scalars.Scalar) -> str:
    if rule.kind == "duration":
        # Months and days compare only when counted from one moment. Backwards, as Oxigraph may swap a sum's terms.
        return f"{_MOMENT} - {bound.term} {operator} {_MOMENT} - ?value"
    # By the clock as written, since a time with an offset and one without have no order. A day covers its hours.
    text = bound.text[: 19 if dates.timestamp(written, rule.format) else 10]
    return f'SUBSTR(STR(?value), 1, {len(text)}) {operator} "{text}"'


def _range(rule: FieldRule) -> dict[str, str]:
    kind = rule.kind.replace("integer", "number")
    ends = [
        (name, operator, written, bound)
        for name, operator, written in (("min", "<", rule.min), ("max", ">", rule.max))
        if (bound := scalars.read_as(kind, written, rule.format))
    ]
    if kind in ("number", "date"):
        test = _unless_wrong_kind(rule, " ; ".join(f"sh:{end[0]}Inclusive {end[3].term}" for end in ends))
    else:  # SHACL engines do not agree on the order of these
        outside = " || ".join(_outside(rule, *end[1:]) for end in ends)
        typed = f"DATATYPE(?value) = <{XSD}{ends[0][3].datatype}>"
        where = f"$this <{field_iri(rule.name)}> ?value FILTER ({typed} && ({outside}))"
        test = f"sh:sparql [ sh:select {literal(f'SELECT $this ?value WHERE {{ {where} }}')} ]"
    between = f"{rule.min} to {rule.max}" if len(ends) == 2 else ""
    return {
        "test": test,
        "expected": escaped(between or (f"at least {rule.min}" if rule.min else f"at most {rule.max}")),
    }


def _constraints(rule: FieldRule, ontology: Ontology) -> dict[str, dict[str, str]]:
    """The templates that a rule needs, each with the places that do not depend on its owner."""
    found: dict[str, dict[str, str]] = {}
    if rule.required:
        found["required"] = {}
    if rule.kind:
        _, expected, advice = _KINDS[rule.kind]
        doubtful = [f'sh:pattern "{escaped(dates.AMBIGUOUS)}"'] * rule.kind.startswith(
            "date"
        )  # that is KG609
        expected += f" as {rule.format}" * bool(rule.format)
        test = _any([_is_kind(rule), *doubtful])
        found["kind"] = {"test": test, "expected": escaped(expected), "advice": escaped(advice)}
    if rule.values:
        found["values"] = _values(rule)
    if rule.min or rule.max:
        found["range"] = _range(rule)
    if rule.pattern:
        test = "sh:path rdfs:label ; " * (rule.kind == "link") + f"sh:pattern {literal(rule.pattern)}"
        found["pattern"] = {"test": _unless_wrong_kind(rule, test), "expected": escaped(rule.pattern)}
    if not rule.many:
        found["single"] = {}
    if rule.to:
        allowed = " ".join(f"[ sh:class <{type_iri(name)}> ]" for name in ontology.with_subtypes(*rule.to))
        found["to"] = {"allowed": allowed, "expected": escaped(f"the type {' or '.join(rule.to)}")}
    if rule.exists:
        found["exists"] = {"suggests": "note" if rule.by in ("", BY_NAME) else ""}
    if rule.unique:
        found["unique"] = {}
    return found


def _places(owner: _Owner, *key: str, severity: str = "ERROR") -> dict[str, str]:
    classes = [f"<{iri}>" for iri in owner.classes]
    return {
        "suffix": part_iri((*owner.path, *key)).removeprefix(PART),
        "severity": "sh:Violation" if severity == "ERROR" else "sh:Warning",
        "owner": escaped(owner.name),
        "key": escaped(".".join((*owner.path[1:], *key))),
        "classes": ", ".join(classes),
        "member": _any([f"sh:class {name}" for name in classes]),
        "at": "rdf:type" if owner.path[1:] else "kg:matchedType, kg:type",
    }


def _closed(owner: _Owner, keys: Sequence[str], severity: str = "ERROR") -> str:
    places = _places(owner, severity=severity)
    hints = f'kg:within "{places["key"]}" ;' * bool(owner.path[1:])
    hints += f' kg:suggests "choice" ; kg:choice {", ".join(map(literal, keys))} ;' * bool(keys)
    return template("rule-closed").substitute(places, hints=hints)


def _shapes(
    owner: _Owner,
    rules: Mapping[str, FieldRule],
    wider: Sequence[Mapping[str, FieldRule]],
    ontology: Ontology,
) -> Iterator[str]:
    """What a `wider` rule checks for the same notes is not checked again."""
    for name, rule in rules.items():
        above = [others[name] for others in wider if name in others]
        checked = [_constraints(other, ontology) for other in above if other.severity == rule.severity]
        places = _places(owner, name, severity=rule.severity) | {"field": f"<{field_iri(name)}>"}
        for kind, own in _constraints(rule, ontology).items():
            if all(other.get(kind) != own for other in checked):
                yield template(f"rule-{kind}").substitute(places | own)
        inner = _Owner(path := (*owner.path, name), [part_iri(path)])
        yield from _shapes(inner, rule.fields, [other.fields for other in above], ontology)
        if rule.closed:
            yield _closed(inner, list(rule.fields), rule.severity)


def field_shapes(ontology: Ontology) -> Iterator[str]:
    yield from _shapes(_Owner(("",), [f"{KG}ContentNote"]), ontology.fields, [], ontology)
    for name, kind in ontology.node_types.items():
        owner = _Owner((name,), list(dict.fromkeys(map(type_iri, ontology.with_subtypes(name)))))
        # Types in a circle of parents are each other's subtypes, and none is the wider.
        parents = [t for t in ontology.with_supertypes(name) if name not in ontology.with_supertypes(t)]
        wider = [*(ontology.node_types[parent].fields for parent in parents), ontology.fields]
        yield from _shapes(owner, kind.fields, wider, ontology)
        if kind.closed:
            yield _closed(owner, list(ontology.fields_of([name])))
