"""The shapes that field rules imply, KG600 to KG607."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from kg2rdf.base import dates, scalars
from kg2rdf.base.terms import KG, PART, XSD, field_iri, link_name_iri, literal, part_iri, type_iri
from kg2rdf.core.notes.links import sole_link
from kg2rdf.core.ontology.model import BY_NAME, FieldRule, Ontology
from kg2rdf.core.validation.templates import escaped, exactly, template

Places = dict[str, str]
"""What fills a template."""

_MOMENT = f'"9001-01-01T00:00:00"^^<{XSD}dateTime>'
_RESOURCE = "sh:nodeKind sh:IRI"
_NUMBER = "sh:or ( [ sh:datatype xsd:integer ] [ sh:datatype xsd:decimal ] [ sh:datatype xsd:double ] )"
# The mapping gives a day only where another of the note's types makes the field a date.
_MOMENT_OR_DAY = "sh:or ( [ sh:datatype xsd:dateTime ] [ sh:datatype xsd:date ] )"
# The mapping leaves a value of the wrong kind as a literal, so any IRI in a field is of the field's kind.
_KINDS = {
    "text": ("sh:datatype xsd:string", "text", "Write it as plain text, in quotes if it has a colon."),
    "number": (_NUMBER, "a number", "Write one such as 12 or 4.5, with no unit or comma."),
    "integer": ("sh:datatype xsd:integer", "a whole number", "Write one such as 12, with no unit or comma."),
    "boolean": ("sh:datatype xsd:boolean", "true or false", "Write true or false."),
    "date": ("sh:datatype xsd:date", "a date", "Write a day of the calendar, such as 2031-03-04."),
    "datetime": (_MOMENT_OR_DAY, "a date and time", "Write one such as 2031-03-04T09:15."),
    "duration": ("sh:datatype xsd:duration", "a duration", "Write one such as 1h 30m, or PT1H30M."),
    "url": (_RESOURCE, "a URL", "Write it in full, as in https://example.org/, with no spaces."),
    "link": (_RESOURCE, "a link", 'Write it as "[[Name]]", or give the field `by` in the ontology.'),
    "mapping": (_RESOURCE, "a mapping", "Write `key: value` lines under it."),
}


class _Bound(NamedTuple):
    name: str
    beyond: str
    """The comparison that holds for a value outside it."""
    written: str
    value: scalars.Scalar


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


def kind_test(rule: FieldRule) -> str:
    return "sh:datatype rdf:langString" if rule.language else _KINDS[rule.kind][0]


def _unless_excused(rule: FieldRule, test: str) -> str:
    """A value of the wrong kind has KG601 instead, and a link is judged by its name, in a shape of its own."""
    return _any([test, f"sh:not [ {kind_test(rule)} ]" if rule.kind else _RESOURCE])


def _kind(rule: FieldRule) -> Places:
    _, expected, advice = _KINDS[rule.kind]
    tests = [kind_test(rule)]
    if rule.kind in ("date", "datetime"):  # one that can be read two ways has KG609 instead
        tests.append(f"sh:pattern {literal(dates.ambiguous_pattern(rule.kind == 'datetime'))}")
    expected = f"{expected} as {rule.format}" if rule.format else expected
    return {"test": _any(tests), "expected": escaped(expected), "advice": escaped(advice)}


def listed_terms(rule: FieldRule, value: str) -> list[str]:
    """Each literal that a note can give for one of the listed values."""
    if rule.kind == "text":
        return [literal(value) + (f"@{rule.language}" if rule.language else "")]
    if rule.kind:
        return [found.term for found in [scalars.read_as(rule.kind, value, rule.format)] if found]
    terms = [literal(value)]
    if guessed := scalars.guess(value):
        is_whole = guessed.datatype in ("integer", "decimal") and "." not in guessed.text  # 4 is 4.0
        datatypes = ("integer", "decimal") if is_whole else (guessed.datatype,)
        terms += (guessed._replace(datatype=datatype).term for datatype in datatypes)
    return terms


def _values_and_pattern(rule: FieldRule) -> Iterator[tuple[str, Places]]:
    names = [link.name.rpartition("/")[2] if (link := sole_link(text)) else text for text in rule.values]
    listed = {"choices": ", ".join(map(literal, names))}
    pattern, expected = f"sh:pattern {literal(rule.pattern)}", {"expected": escaped(rule.pattern)}
    if rule.values and rule.kind != "link":
        terms = dict.fromkeys(term for value in rule.values for term in listed_terms(rule, value))
        yield "values", listed | {"test": _unless_excused(rule, f"sh:in ( {' '.join(terms)} )")}
    if rule.pattern and rule.kind != "link":
        yield "pattern", expected | {"test": _unless_excused(rule, pattern)}
    if rule.kind in ("link", ""):
        of_links = {"field": f"<{link_name_iri(rule.name)}>", "variant": "link-"}
        if rule.values:  # in any letter case, as links are
            either = "|".join(map(exactly, names))
            yield "values", listed | of_links | {"test": f'sh:pattern "^({either})$" ; sh:flags "i"'}
        if rule.pattern:
            yield "pattern", expected | of_links | {"test": pattern}


def _outside(rule: FieldRule, bound: _Bound) -> str:
    if rule.kind == "duration":
        # Months and days compare only when counted from one moment. Backwards, as Oxigraph may swap a sum's terms.
        beyond = f"{_MOMENT} - {bound.value.term} {bound.beyond} {_MOMENT} - ?value"
        return f"DATATYPE(?value) = <{XSD}duration> && {beyond}"
    # By the clock as written, since a time with an offset and one without have no order. A day covers its hours.
    text = bound.value.text[: 19 if dates.timestamp(bound.written, rule.format) else 10]
    beyond = f'SUBSTR(STR(?value), 1, {len(text)}) {bound.beyond} "{text}"'
    return f"DATATYPE(?value) IN (<{XSD}date>, <{XSD}dateTime>) && {beyond}"


def range_places(rule: FieldRule) -> Places:
    kind = rule.kind.replace("integer", "number")
    bounds = [
        _Bound(name, beyond, written, value)
        for name, beyond, written in (("minInclusive", "<", rule.min), ("maxInclusive", ">", rule.max))
        if (value := scalars.read_as(kind, written, rule.format))
    ]
    if kind in ("number", "date"):
        test = _unless_excused(rule, " ; ".join(f"sh:{bound.name} {bound.value.term}" for bound in bounds))
    else:  # SHACL engines do not agree on the order of these
        outside = " || ".join(f"({_outside(rule, bound)})" for bound in bounds)
        select = f"SELECT $this ?value WHERE {{ $this <{field_iri(rule.name)}> ?value FILTER ({outside}) }}"
        test = f"sh:sparql [ sh:select {literal(select)} ]"
    one_end = f"at least {rule.min}" if rule.min else f"at most {rule.max}"
    return {"test": test, "expected": escaped(f"{rule.min} to {rule.max}" if len(bounds) == 2 else one_end)}


def _constraints(rule: FieldRule, ontology: Ontology) -> Iterator[tuple[str, Places]]:
    """The templates that a rule needs, each with the places that do not depend on its owner."""
    if rule.required:
        yield "required", {}
    if rule.kind:
        yield "kind", _kind(rule)
    yield from _values_and_pattern(rule)
    if rule.min or rule.max:
        yield "range", range_places(rule)
    if not rule.many:
        yield "single", {}
    if rule.to:
        allowed = " ".join(f"[ sh:class <{type_iri(name)}> ]" for name in ontology.with_subtypes(*rule.to))
        yield "to", {"allowed": allowed, "expected": escaped(f"the type {' or '.join(rule.to)}")}
    if rule.exists:
        yield "exists", {"suggests": "note" if rule.by in ("", BY_NAME) else ""}
    if rule.unique:
        yield "unique", {}


def _places(owner: _Owner, *key: str, severity: str = "ERROR") -> Places:
    classes = [f"<{iri}>" for iri in owner.classes]
    return {
        "suffix": part_iri((*owner.path, *key)).removeprefix(PART),
        "variant": "",
        "severity": "sh:Violation" if severity == "ERROR" else "sh:Warning",
        "owner": escaped(owner.name),
        "key": escaped(".".join((*owner.path[1:], *key))),
        "classes": ", ".join(classes),
        "member": _any([f"sh:class {name}" for name in classes]),
        "at": "rdf:type" if owner.path[1:] else "kg:matchedType, kg:type",
    }


def _closed(owner: _Owner, keys: Sequence[str], severity: str = "ERROR") -> str:
    places = _places(owner, severity=severity)
    hints = f'kg:within "{places["key"]}" ;' if owner.path[1:] else ""
    if keys:
        hints += f' kg:suggests "choice" ; kg:choice {", ".join(map(literal, keys))} ;'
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
        alike = (other for other in above if other.severity == rule.severity)
        checked = [constraint for other in alike for constraint in _constraints(other, ontology)]
        places = _places(owner, name, severity=rule.severity) | {"field": f"<{field_iri(name)}>"}
        for kind, own in _constraints(rule, ontology):
            if (kind, own) not in checked:
                yield template(f"rule-{kind}").substitute(places | own)
        inner = _Owner(path := (*owner.path, name), [part_iri(path)])
        yield from _shapes(inner, rule.fields, [other.fields for other in above], ontology)
        if rule.closed:
            yield _closed(inner, list(rule.fields), rule.severity)


def field_shapes(ontology: Ontology) -> Iterator[str]:
    yield from _shapes(_Owner(("",), [f"{KG}ContentNote"]), ontology.fields, [], ontology)
    for name, kind in ontology.node_types.items():
        owner = _Owner((name,), list(dict.fromkeys(map(type_iri, ontology.with_subtypes(name)))))
        wider = [*(ontology.node_types[parent].fields for parent in ontology.above(name)), ontology.fields]
        yield from _shapes(owner, kind.fields, wider, ontology)
        if kind.closed:
            yield _closed(owner, list(ontology.fields_of([name])))
