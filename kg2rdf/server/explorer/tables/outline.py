"""What a type's table is, whatever its sort, filters and page. It is worked out once for each version of the vault."""

import functools
from collections.abc import Sequence
from typing import NamedTuple

from kg2rdf.core.store.dataset import REASONED, UNREASONED
from kg2rdf.schema.type_rules import rules_of
from kg2rdf.server.backend import Backend
from kg2rdf.server.explorer.lookup import Json
from kg2rdf.server.explorer.routing import KeptReport, on_snapshot
from kg2rdf.server.explorer.tables.columns import TITLE, Column, NoteValues, columns_of
from kg2rdf.server.explorer.tables.members import VaultType, VaultTypes
from kg2rdf.server.explorer.tables.membership import membership
from kg2rdf.session.snapshot import Snapshot

_USUAL_COLUMNS = 8


class Outline(NamedTuple):
    about: Json
    """Its name, counts, parents, subtypes and rules."""
    is_reasoned: bool
    paths: set[str]
    """Of its notes."""
    by_inference: set[str]
    """The IRIs of those that have the type only so."""
    membership: list[str]
    columns: dict[str, Column]
    usual: list[str]
    """The columns that are shown at first."""


def _usual(types: VaultTypes, kind: VaultType, columns: Sequence[Column]) -> list[str]:
    """The declared columns, and the most used of those that say more than the title and the type do."""
    idle = {"file.path", "kg.id", "aliases"}
    if len(types.with_subtypes(kind.name)) == 1:
        idle |= {"kg.type", "matched type"}
        idle |= set() if types.ontology.has_schema else {types.snapshot.settings.type_field}
    declared = [TITLE, *(column.name for column in columns if column.is_declared)]
    others = [column.name for column in columns if column.name not in {*declared, *idle}]
    return declared + others[: max(_USUAL_COLUMNS - len(declared), 2)]


def outline(snapshot: Snapshot, name: str, untyped: bool, inferred: bool) -> Outline:
    types = VaultTypes(snapshot)
    kind = types.chosen(name, untyped)
    notes = types.notes_of(kind, inferred)
    used = NoteValues(snapshot.with_data(inferred), REASONED if inferred else UNREASONED).in_use(notes)
    columns = columns_of(types.ontology, kind.name, used)
    keys = {key for column in columns for key in (column.name, column.name.partition(".")[0])}
    subtypes = (name for name in types.with_subtypes(kind.name) if kind.name in types.parents(name))
    about = {
        "name": kind.name,
        "total": len(notes),
        "inferred": len(types.inferred.get(kind.name, ())),
        "parents": types.parents(kind.name),
        "subtypes": [[name, len(types.notes_of(types.find(name), inferred))] for name in subtypes],
        "rules": [section._asdict() for section in rules_of(snapshot, kind.name, keys)],
    }
    return Outline(
        about,
        inferred,
        {types.paths[note] for note in notes},
        notes - kind.notes,
        membership(types, kind, inferred),
        {column.name: column for column in columns},
        _usual(types, kind, columns),
    )


@functools.lru_cache(maxsize=16)
def kept_outline(backend: Backend, name: str, untyped: bool, inferred: bool) -> KeptReport[Outline]:
    return KeptReport(backend, lambda: backend.page(None, on_snapshot, outline, name, untyped, inferred))
