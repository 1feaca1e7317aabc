"""The types that the notes have, and how they spell them."""

import functools
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

import pyoxigraph as ox

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import ASSERTED, field_iri
from kg2rdf.core.mapping.facts import wanted_type
from kg2rdf.core.ontology.model import Ontology, field_key
from kg2rdf.core.ontology.reader import read_ontology
from kg2rdf.core.store.named import named_query
from kg2rdf.session.snapshot import Snapshot


class WrittenType(NamedTuple):
    name: str
    is_link: bool
    path: str | None
    """Of the note that it links to."""


_written: WeakKeyDictionary[Snapshot, dict[str, list[WrittenType]]] = WeakKeyDictionary()
_shipped = functools.cache(read_ontology)


def written_types(snapshot: Snapshot) -> dict[str, list[WrittenType]]:
    """By the IRI of their note. Every page needs some, and the query takes as long for a few notes as for all."""
    if snapshot not in _written:
        query, field = named_query("graph/types").text, ox.NamedNode(field_iri(snapshot.settings.type_field))
        rows = snapshot.dataset(infer=False).select(query, {"field": field}, graphs=[ASSERTED])
        _written[snapshot] = grouped((note, WrittenType(*rest)) for note, *rest in rows)
    return _written[snapshot]


def type_counts(snapshot: Snapshot) -> Counter[str]:
    """How many notes `--type` gives for each node type of a schema."""
    ontology, aside = snapshot.model.ontology, snapshot.settings.obsidian.sets_aside
    counts: Counter[str] = Counter()
    if ontology.has_schema:
        own = Counter(note.types for path, note in snapshot.names.notes.items() if not aside(path))
        for types, notes in own.items():
            counts.update(dict.fromkeys(ontology.with_supertypes(*types), notes))
    return counts


def is_own(ontology: Ontology, name: str) -> bool:
    """Whether the vault's schema declares a node type. A shipped one is the vault's only if some note has it."""
    return ontology.has_schema and ontology.node_types[name] != _shipped().node_types.get(name)


@functools.lru_cache(maxsize=1024)
def type_key(name: str) -> str:
    """The same for each spelling of a type: `Case study`, `case-study` and `[[Case Study]]`."""
    return field_key(wanted_type(name))


def by_type_key(names: Iterable[str]) -> dict[str, list[str]]:
    return grouped((type_key(name), name) for name in sorted(set(names)))


def type_spellings(snapshot: Snapshot) -> dict[str, list[str]]:
    """By `type_key`: how the schema and the notes spell each of the vault's types."""
    written = {kind.name for kinds in written_types(snapshot).values() for kind in kinds}
    ontology, used = snapshot.model.ontology, {*map(type_key, [*written, *type_counts(snapshot)])}
    declared = (name for name in ontology.node_types if type_key(name) in used or is_own(ontology, name))
    return by_type_key([*written, *declared])
