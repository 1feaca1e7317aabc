"""The columns that some notes have, and the values in them."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, FIELD, KG, RDFS, REL, SKOS, XSD, edge_iri, field_iri, key_of
from kg2rdf.base.text import fold
from kg2rdf.core.mapping.notes import KG_PROPERTIES
from kg2rdf.core.ontology.model import FieldRule, Ontology, field_key
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.server.explorer.lookup import select_each
from kg2rdf.server.explorer.tables.accents import accented_in

FieldPath = tuple[str, ...]
"""The properties that lead from a note to a value: several, for a key of a mapping."""
TITLE, TAGS = "title", "tags"
MAPPING, LINK, NUMBER, DATE, DURATION, TEXT = "mapping", "link", "number", "date", "duration", "text"
INSTANT, BOOLEAN, DECLARED_TEXT = "instant", "boolean", "declared text"
"""An instant is a time with its zone. Declared text is no number, however it looks: a version or a postcode."""
IN_MAPPING_IRI = ";value-"
_TEXTS = ("text", "string")
_DEEPEST = 32  # outside data could make a mapping hold itself
_KINDS = {
    **{f"{XSD}{name}": NUMBER for name in ("integer", "decimal", "double", "float")},
    **{f"{XSD}{name}": DATE for name in ("date", "dateTime")},
    **{f"{XSD}{name}": DURATION for name in ("duration", "dayTimeDuration", "yearMonthDuration")},
    MAPPING: MAPPING,
    LINK: LINK,
    INSTANT: INSTANT,
    f"{XSD}boolean": BOOLEAN,
}
_CORE_NAMES = {
    f"{RDFS}label": TITLE,
    f"{KG}tag": TAGS,
    f"{SKOS}altLabel": "aliases",
    f"{KG}path": "file.path",
    f"{KG}matchedType": "matched type",
    f"{KG}item": "item",
    **{term[1:-1]: f"kg.{key}" for key, term in KG_PROPERTIES.items()},
}


@dataclass
class Column:
    name: str
    paths: list[FieldPath]
    """A link field is an edge too, and has one column for both."""
    notes: int = 0
    """How many of the notes have the commonest of its paths."""
    kinds: set[str] = field(default_factory=set)
    accented: set[str] = field(default_factory=set)
    """The letters with accents in what its cells show."""
    is_declared: bool = False


@dataclass
class PathUse:
    notes: int = 0
    kinds: set[str] = field(default_factory=set)
    accented: set[str] = field(default_factory=set)


def _name(iri: str) -> str | None:
    """None for a property that only describes the file, such as the lines of its links."""
    return key_of(iri.partition("#")[2]) if iri.startswith((FIELD, REL)) else _CORE_NAMES.get(iri)


def _kind(term: Any) -> str:
    if isinstance(term, ox.Literal):
        return _KINDS.get(term.datatype.value, TEXT)
    return MAPPING if IN_MAPPING_IRI in str(term) else LINK


class NoteValue(NamedTuple):
    note: str
    path: FieldPath
    triple: ox.Triple
    """The last step of the path."""
    position: int | None
    """If its field is `ordered`."""

    @property
    def text(self) -> str:
        return str(getattr(self.triple.object, "value", self.triple.object))

    @property
    def is_mapping(self) -> bool:
        return _kind(self.triple.object) == MAPPING


class NoteValues:
    """Reads what some graphs say of notes."""

    def __init__(self, dataset: Dataset, graphs: Sequence[str]):
        self._dataset, self._graphs = dataset, graphs

    def _select(self, name: str, variable: str, iris: Iterable[str]) -> Iterator[tuple[Any, ...]]:
        return select_each(self._dataset, name, variable, iris, self._graphs)

    def values(self, notes: Iterable[str]) -> Iterator[NoteValue]:
        holders: dict[str, list[tuple[str, FieldPath]]] = {note: [(note, ())] for note in notes}
        while holders:
            inner: dict[str, list[tuple[str, FieldPath]]] = {}
            items = dict.fromkeys(self._select("list-items", "thing", holders))
            positions = {row: position for position, row in enumerate(items)}
            for row in self._select("values", "thing", holders):
                thing, predicate, value = row
                for note, path in holders[thing.value] if _name(predicate.value) else ():
                    yield NoteValue(note, (*path, predicate.value), ox.Triple(*row), positions.get(row))
                    if _kind(value) == MAPPING and len(path) < _DEEPEST:
                        inner.setdefault(value.value, []).append((note, (*path, predicate.value)))
            holders = inner

    def in_use(self, notes: Collection[str]) -> dict[FieldPath, PathUse]:
        """How many of the notes have each path, and what the values at its end are like."""
        used = defaultdict[FieldPath, PathUse](PathUse)
        for predicate, number, datatypes, letters in self._select("property-use", "note", notes):
            if _name(predicate.value):
                use = used[predicate.value,]
                use.notes += int(number.value)
                use.kinds.update(_KINDS.get(one, TEXT) for one in datatypes.value.split())
                use.accented |= accented_in(letters.value)
        # Most notes have no mapping, and counting in the store is several times quicker than this.
        nested = (ox.NamedNode(path[0]) for path in used if MAPPING in used[path].kinds)
        holders = {s.value for key in nested for s, _, _ in self._dataset.triples(ASSERTED, None, key)}
        seen: set[tuple[str, FieldPath]] = set()
        for value in self.values(holders.intersection(notes)):
            if value.path[1:]:
                use = used[value.path]
                use.notes += (value.note, value.path) not in seen
                use.kinds.add(_kind(value.triple.object))
                use.accented |= accented_in(value.text)
                seen.add((value.note, value.path))
        if linking := [use for use in used.values() if LINK in use.kinds]:
            labels = self._dataset.triples(ASSERTED, None, ox.NamedNode(f"{RDFS}label"))
            in_titles = accented_in("".join(str(label) for _, _, label in labels))
            for use in linking:
                use.accented |= in_titles
        return {path: use for path, use in used.items() if use.kinds != {MAPPING}}


def _declared_paths(
    rules: Iterable[FieldRule], within: FieldPath = (), only: Collection[str] = ()
) -> Iterator[FieldPath]:
    """`only` keeps those of some kinds."""
    for rule in rules:
        path = (*within, field_iri(rule.name))
        if rule.kind == "mapping":
            yield from _declared_paths(rule.fields.values(), path, only)
        elif not only or rule.kind in only:
            yield path


def _declared(ontology: Ontology, name: str, used: Collection[FieldPath]) -> list[FieldPath]:
    """In the ontology's order. A rule for every note counts only if it is required, or if one of these has it."""
    lineage = ontology.with_supertypes(name)
    own = [rule for kind in lineage for rule in ontology.node_types[kind].fields.values()]
    paths = list(_declared_paths([*own, *(rule for rule in ontology.fields.values() if rule.required)]))
    listed = (one for one in ontology.vocabularies if one.node_type in lineage)
    paths += [(field_iri(one.field),) for one in listed if one.required or (field_iri(one.field),) in used]
    return paths + [path for path in _declared_paths(ontology.fields.values()) if path in used]


def columns_of(ontology: Ontology, name: str, used: dict[FieldPath, PathUse]) -> list[Column]:
    """The title, the columns that the type declares, and then the others, the most used first."""
    declared = _declared(ontology, name, used)
    rest = sorted(used, key=lambda path: (path[0].startswith(REL), -used[path].notes, path))
    links: dict[FieldPath, str] = {
        (edge_iri(ontology.edge_of(rule)),): rule.name for rule in ontology.all_fields() if rule.kind == LINK
    }
    texts = set(
        _declared_paths(ontology.fields_of([name] * (name in ontology.node_types)).values(), only=_TEXTS)
    )
    columns: dict[str, Column] = {}
    for path in dict.fromkeys([(f"{RDFS}label",), *declared, *rest]):
        label = ".".join(_name(step) or "" for step in path) or '""'
        if path[0].startswith(REL):
            key = field_key(links.get(path, label))
            label = next((known for known in columns if field_key(known) == key and known != TITLE), label)
        column = columns.setdefault(label, Column(label, [], is_declared=path in declared))
        use = used.get(path, PathUse())
        column.paths.append(path)
        column.notes = max(column.notes, use.notes)
        column.kinds |= use.kinds | ({DECLARED_TEXT} if path in texts else set())
        column.accented |= use.accented
    title, *others = columns.values()
    undeclared = sorted(
        (one for one in others if not one.is_declared), key=lambda one: (-one.notes, fold(one.name))
    )
    return [title, *(one for one in others if one.is_declared), *undeclared]
