"""All that the ontology, the axioms and the user's shapes say of one type, in plain words."""

import contextlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import KG, SH, Triple, compact, edge_iri, field_iri, type_iri
from kg2rdf.base.text import count, with_and
from kg2rdf.core.model import read_axioms
from kg2rdf.core.ontology.model import BY_NAME, FieldRule, KeyRule, Match, NodeType, Ontology
from kg2rdf.core.reasoning.axioms import ANONYMOUS, as_text, is_axiom
from kg2rdf.core.shacl.files import ShapeFiles
from kg2rdf.core.store.sparql import iris_in
from kg2rdf.core.validation.expectations import expectation, path_in_words
from kg2rdf.schema.axiom_words import AxiomWords
from kg2rdf.session.findings import read_user_shapes
from kg2rdf.session.own_queries import own_queries
from kg2rdf.session.places import Place, Places
from kg2rdf.session.snapshot import Snapshot

_KINDS = {
    "": "any value",
    "text": "text",
    "string": "text",
    "number": "a number",
    "integer": "a whole number",
    "boolean": "true or false",
    "date": "a date",
    "datetime": "a date and time",
    "duration": "a duration",
    "url": "a web address",
    "link": "a link",
    "mapping": "a mapping",
}
_CLOSED = "A note may have no key that its types do not declare, but for those that any note may have, such as tags."


class Rule(NamedTuple):
    about: str
    """The field, edge or shape, if there is one."""
    says: str
    source: str = ""
    """The file that says so, or the wider type that it comes from."""


class Section(NamedTuple):
    title: str
    rules: list[Rule]
    is_minor: bool = False


def _either(items: Iterable[str], quoted: bool = False) -> str:
    *rest, last = (f'"{item}"' if quoted else item for item in items)
    return f"{', '.join(rest)} or {last}" if rest else last


def _sentence(parts: Iterable[Any], description: str = "") -> str:
    text = "; ".join(filter(None, parts))
    return f"{text[:1].upper()}{text[1:]}. {description}".strip()


def _match(match: Match) -> str:
    parts = [f"is in the folder {_either(match.folder, True)}"] if match.folder else []
    parts += [f"has the tag {_either(match.tag, True)}"] if match.tag else []
    parts += [f"has {_either(values, True)} under {key}" for key, values in match.field]
    parts += [f"has a value under {_either(match.has)}"] if match.has else []
    return f"It {with_and(parts)}." if parts else "Every note has it."


def _ways(ontology: Ontology, name: str, type_field: str) -> Iterator[Rule]:
    kind = ontology.node_types.get(name, NodeType(name))
    yield from (Rule("", _match(match)) for match in kind.match)
    if ontology.has_schema and name in ontology.node_types:
        yield Rule("", f'Its {type_field} or its kg.type is "{name}".')
        if below := ontology.with_subtypes(name)[1:]:
            yield Rule("", f"It has a narrower type: {_either(below)}.")
    else:
        yield Rule("", f'Its kg.type is "{name}", or it has no kg.type and its {type_field} is "{name}".')


def _meaning(ontology: Ontology, name: str, lineage: Sequence[str]) -> Iterator[Rule]:
    for kind in (ontology.node_types[each] for each in lineage):
        source = f"from {kind.name}" * (kind.name != name)
        if kind.name == name and kind.description:
            yield Rule("", kind.description)
        if kind.name == name and lineage[1:]:
            yield Rule("", f"Each is also of type {with_and(lineage[1:])}.")
        others = (other.name for other in ontology.node_types.values() if kind.name in other.disjoint_with)
        if disjoint := dict.fromkeys([*kind.disjoint_with, *others]):
            yield Rule("", f"None can also be of type {_either(disjoint)}.", source)
        if kind.closed:
            yield Rule("", _CLOSED, source)
        if outside := [*kind.equivalent, *kind.broader]:
            yield Rule(
                "", f"In other vocabularies, each is a {with_and(list(map(compact, outside)))}.", source
            )


def _field(rule: FieldRule, source: str, within: str = "") -> Iterator[Rule]:
    kind = _KINDS[rule.kind] + (f" to a note of type {_either(rule.to)}" if rule.to else "")
    parts = (
        "required" * rule.required,
        f"one of {_either(rule.values, True)}" if rule.values else kind,
        rule.exists and "the note must exist",
        rule.by and f"plain text names the note by its {'name' if rule.by == BY_NAME else rule.by}",
        rule.min and f"at least {rule.min}",
        rule.max and f"at most {rule.max}",
        rule.pattern and f"matches {rule.pattern}",
        rule.format and f"written as {rule.format}",
        rule.language and f"in the language {rule.language}",
        "several values" + ", in order" * rule.ordered if rule.many else "one value",
        rule.split and f'separated by "{rule.split}"',
        rule.unique and "no two notes share a value",
        rule.closed and "no other keys",
        rule.aliases and f"also spelt {_either(rule.aliases)}",
        rule.severity != "ERROR" and "a breach is only a warning",
    )
    yield Rule(within + rule.name, _sentence(parts, rule.description), source)
    for inner in rule.fields.values():
        yield from _field(inner, source, f"{within}{rule.name}.")


def _repeats(nearer: FieldRule, wider: FieldRule) -> bool:
    """Whether it says all that the wider rule does. Both apply in any case."""
    unsaid = vars(FieldRule(wider.name))
    return all(value in (unsaid[key], getattr(nearer, key)) for key, value in vars(wider).items())


def _key_rule(rule: KeyRule) -> str:
    parts = (
        "required" * rule.required,
        rule.kind and _KINDS[rule.kind],
        rule.values and f"one of {_either(rule.values, True)}",
        rule.requires and f"needs {with_and(rule.requires)} beside it",
        rule.recommends and f"should have {with_and(rule.recommends)} beside it",
    )
    return _sentence(parts)


def _fields(
    ontology: Ontology, name: str, lineage: Sequence[str], rules: Iterable[FieldRule]
) -> Iterator[Rule]:
    def source(owner: str) -> str:
        return f"from {owner}" * (owner != name)

    owners = [(source(kind), ontology.node_types[kind].fields) for kind in lineage]
    for nearest in rules:
        listed_rules: list[FieldRule] = []
        for owner, fields in [*owners, ("for every note", ontology.fields)]:
            if (rule := fields.get(nearest.name)) and not any(_repeats(one, rule) for one in listed_rules):
                listed_rules.append(rule)
                yield from _field(rule, owner)
    for listed in ontology.vocabularies:
        if listed.node_type in lineage:
            values = f"one of {_either(listed.values, True)}" if listed.values else "text"
            says = _sentence(["required" * listed.required, values], listed.description)
            yield Rule(listed.field, says, source(listed.node_type))
    for key_rule in ontology.key_rules:
        if key_rule.node_type in lineage:
            yield Rule(key_rule.key, _key_rule(key_rule), source(key_rule.node_type))


def _edges(ontology: Ontology, lineage: Sequence[str]) -> Iterator[Rule]:
    for edge in ontology.edges.values():
        if not set(lineage).isdisjoint(edge.domain + edge.range):
            source, target = (_either(end) if end else "any note" for end in (edge.domain, edge.range))
            parts = (
                f"from {source} to {target}",
                edge.max_count is not None and f"at most {count(edge.max_count, 'target')}",
                edge.acyclic and "never in a cycle",
                edge.irreflexive and "never to the note itself",
                edge.asymmetric and "never both ways",
                edge.disjoint_with and f"never together with {_either(edge.disjoint_with)}",
            )
            yield Rule(edge.name, _sentence(parts, edge.description))
    for kind in ontology.node_types.values():
        for rule in kind.fields.values() if kind.name not in lineage else ():
            if not set(lineage).isdisjoint(rule.to):
                yield Rule(rule.name, f"From {kind.name} to {_either(rule.to)}.")


def _axioms(snapshot: Snapshot, places: Places, terms: set[str]) -> Iterator[Rule]:
    """Those of the axioms files that name one of the terms, however deep in a class expression."""
    triples: list[Triple] = [as_text(t) for found in read_axioms(snapshot.settings).values() for t in found]
    parts = [triple for triple in triples if triple[0].startswith(ANONYMOUS)]
    stated = [triple for triple in triples if is_axiom(triple) and not _is_part(triple)]
    holders = grouped((value, subject) for subject, _, value in set(parts).difference(stated))
    named = list(terms)
    for term in named:
        named += set(holders.get(term, ())).difference(named)
    words = AxiomWords(places, snapshot.model.schema.type_of_class) if stated else None
    outside = set(places.axioms.outside_profile(stated)) if stated else set()
    for axiom in stated:
        if words and not set(named).isdisjoint(axiom[::2]):
            caveat = " It is outside OWL 2 RL, so it is followed only in part or not at all." * (
                axiom in outside
            )
            yield Rule("", words.sentence(axiom) + caveat, str(places.of_axiom(axiom, with_data=False)))


def _is_part(triple: Triple) -> bool:
    """Of a class expression, which says nothing by itself."""
    names = ("#onProperty>", "#intersectionOf>", "#unionOf>", "#oneOf>", "#complementOf>", "#inverseOf>")
    return triple[0].startswith(ANONYMOUS) and triple[1].endswith(names)


def _only_warnings(files: ShapeFiles, shape: Any) -> Iterator[str]:
    graph = files.graph
    for part in (shape, *graph.all(shape, f"{SH}property")):
        if graph.text(part, f"{SH}severity") in (f"{SH}Warning", f"{SH}Info") and not graph.is_deactivated(
            part
        ):
            if part != shape and (path := graph.one(part, f"{SH}path")):
                yield f"For {path_in_words(files, graph.path(path).sparql)}, a breach is only a warning."
            elif not graph.all(shape, f"{SH}property"):  # those have severities of their own
                yield "A breach is only a warning."


def _shapes(snapshot: Snapshot, places: Places, classes: set[str], properties: set[str]) -> Iterator[Rule]:
    """Those that target one of the classes, or the notes that have one of the properties."""
    try:
        shapes = read_user_shapes(snapshot.settings.shapes)
    except Kg2rdfError as error:
        yield Rule("", f"They cannot be read. {error}")
        return
    if shapes is None:
        return
    files, graph = shapes.files, shapes.graph
    for shape in graph.targeted():
        targets = {node.value for node in (shape, *graph.all(shape, f"{SH}targetClass"))}
        is_for_all = not targets.isdisjoint({*classes, f"{KG}Note"})
        having = sorted(
            properties.intersection(key.value for key in graph.all(shape, f"{SH}targetSubjectsOf"))
        )
        if graph.is_deactivated(shape) or not (is_for_all or having):
            continue
        keys = [key for key in graph.about(shape) if key.startswith(SH)]
        expected = " and ".join(filter(None, (expectation(files, shape, key)[1] for key in keys)))
        path = graph.one(shape, f"{SH}path")
        on = f"{path_in_words(files, graph.path(path).sparql)}: " if path and expected else ""
        says = [f"For a note that has {_either(map(files.short, having))}." if not is_for_all else ""]
        says += [expected and f"Expects {on}{expected}."]
        says += [graph.text(node, f"{SH}message") for node in (shape, *graph.all(shape, f"{SH}sparql"))]
        says += _only_warnings(files, shape)
        says += ["It has a rule, which infers."] * bool(graph.all(shape, f"{SH}rule"))
        file, line = files.place(shape)
        name = files.short(shape.value) if isinstance(shape, ox.NamedNode) else ""
        yield Rule(name, " ".join(filter(None, says)), str(Place(places.from_root(file), line)))


def _own_queries(snapshot: Snapshot, classes: set[str]) -> Iterator[Rule]:
    """The user's checks and rules that name the type. One that cannot be read is reported where it runs."""
    for file in own_queries(snapshot.settings):
        with contextlib.suppress(Kg2rdfError):
            query = file.read(snapshot.settings)
            if not classes.isdisjoint(iris_in(query.text, snapshot.prefixes)):
                yield Rule(file.name, query.summary, file.place)


def rules_of(snapshot: Snapshot, name: str, keys_in_use: Collection[str]) -> list[Section]:
    """With no name, those for every note. A section that would be empty is left out."""
    ontology, places = snapshot.model.ontology, Places(snapshot)
    lineage = ontology.with_supertypes(name)
    classes = set(map(type_iri, lineage or [name]))
    classes |= {term[1:-1] for kind in lineage for term in snapshot.model.schema.mapped_classes(kind)}
    wider = {wide for wide, below in snapshot.model.rules.subclasses.items() if classes.intersection(below)}
    declared = {*keys_in_use, *(key for kind in lineage for key in ontology.node_types[kind].fields)}
    rules = [rule for key, rule in ontology.fields_of(lineage).items() if key in declared or rule.required]
    properties = {iri for rule in rules for iri in (field_iri(rule.name), edge_iri(ontology.edge_of(rule)))}
    properties |= {iri for key in keys_in_use for iri in (field_iri(key), edge_iri(key))}
    meaning = list(_meaning(ontology, name, lineage))
    if lineage and not ontology.has_schema:
        meaning.append(
            Rule("", "With no schema, these rules hold only for a note that has the type as its kg.type.")
        )
    sections = {
        "What it means": meaning,
        "A note has this type if": _ways(ontology, name, snapshot.settings.type_field) if name else (),
        "Fields": _fields(ontology, name, lineage, rules),
        "Edges": _edges(ontology, lineage),
        "Axioms": _axioms(snapshot, places, {f"<{iri}>" for iri in classes | properties}),
        "Your shapes": _shapes(snapshot, places, classes | wider, properties),
        "Your checks and rules that name it": _own_queries(snapshot, classes),
    }
    idle = (rule for key, rule in ontology.fields.items() if key not in declared and not rule.required)
    found = [Section(title, list(each)) for title, each in sections.items()]
    found.append(
        Section("Fields that any note may have", [one for rule in idle for one in _field(rule, "")], True)
    )
    return [section for section in found if section.rules]
