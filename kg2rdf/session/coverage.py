"""What a validation looked at, so that "No findings" is never taken for more than it is."""

import os
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from kg2rdf.base.profile import skill_ontology_places
from kg2rdf.base.settings import Settings
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Identity
from kg2rdf.core.ontology.model import BY_NAME
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.session.findings import UserShapes
from kg2rdf.session.snapshot import Snapshot


class Coverage(NamedTuple):
    notes: int
    """Those checked. Templates are not."""
    templates: int
    graph_notes: int
    """Those that have `kg` or `relationships`."""
    has_schema: bool
    """Whether there are matches, field rules or a context, or any note has `kg` or `relationships`."""
    types: dict[str, int]
    """How many of the notes have each node type, the commonest first."""
    untyped: int
    rules: int
    """The declared fields that applied to one of the notes."""
    user_shapes: int
    idle_types: list[str]
    """Those with a match or fields that no note of the vault has."""
    idle_keys: list[str]
    """Those that a link goes `by`, and that no note has."""
    idle_shapes: list[str]
    """The user's own that have no focus node."""
    faults: int
    """The problems in a schema, each of which may be a rule that was not applied."""
    passed_over: int = 0
    """The notes that the profile leaves unchecked."""
    skill_ontology: str = ""
    """The ontology's path from the root, if it is that of a knowledge-graph skill."""


_Row = tuple[str, tuple[str, ...], bool, tuple[str, ...]]
"""Of a note: how it is treated, its types, whether it uses the kg format, and the keys that links can go by."""
_CHECKED, _TEMPLATE, _PASSED_OVER, _NOT_CHOSEN = "checked", "template", "passed over", "not chosen"


class Census:
    """How many notes there are of each kind. It follows an edit without counting again."""

    def __init__(self, names: Names, settings: Settings, within: Callable[[str], bool], asked: object):
        self.asked = asked
        self._names, self._settings, self._within = names, settings, within
        self._has_unchecked = bool(settings.profile or settings.obsidian.template_folders)
        self._rows = {path: self._row(path, note) for path, note in names.notes.items()}
        self._followed = len(names.revised)
        self.counts = Counter(self._rows.values())

    def _row(self, path: str, note: Identity) -> _Row:
        treated = _CHECKED if self._within(path) else _NOT_CHOSEN
        if self._has_unchecked and treated == _CHECKED and self._settings.is_unchecked(path):
            treated = _TEMPLATE if self._settings.obsidian.is_template(path) else _PASSED_OVER
        return treated, note.types, note.uses_kg, tuple(dict(note.values)) if note.values else ()

    def catch_up(self) -> None:
        for path in self._names.revised[self._followed :]:
            if path in self._rows:
                self.counts -= Counter([self._rows.pop(path)])
            if note := self._names.notes.get(path):
                self._rows[path] = row = self._row(path, note)
                self.counts[row] += 1
        self._followed = len(self._names.revised)

    def treated(self, how: str) -> int:
        return sum(number for row, number in self.counts.items() if row[0] == how)

    @property
    def chosen(self) -> int:
        return len(self._rows) - self.treated(_NOT_CHOSEN)


def census_of(snapshot: Snapshot, within: Callable[[str], bool], asked: object) -> Census:
    """`asked` is what `within` was made from."""
    if not (census := snapshot.indexes.census) or census.asked != asked:
        census = snapshot.indexes.census = Census(snapshot.names, snapshot.settings, within, asked)
    census.catch_up()
    return census


def coverage(snapshot: Snapshot, users: UserShapes | None, seen: Dataset | None, census: Census) -> Coverage:
    ontology, settings = snapshot.model.ontology, snapshot.settings
    types, untyped, graph_notes = Counter[str](), 0, 0
    for (treated, names, uses_kg, _), number in census.counts.items():
        if treated == _CHECKED:
            types.update(dict.fromkeys(names, number))
            untyped += number * (not names)
            graph_notes += number * uses_kg
    applied = [ontology.node_types[name].fields for name in ontology.with_supertypes(*types)]
    present = ontology.with_supertypes(*{name for row in census.counts for name in row[1]})
    referenced, keys = snapshot.model.schema.referenced, {key for row in census.counts for key in row[3]}
    return Coverage(
        notes := census.treated(_CHECKED),
        census.treated(_TEMPLATE),
        graph_notes,
        ontology.has_schema or any(row[2] for row in census.counts) or bool(snapshot.model.schema.contexts),
        dict(sorted(types.items(), key=lambda pair: (-pair[1], pair[0]))),
        untyped,
        sum(map(len, applied)) + len(ontology.fields) * bool(notes),
        len(users.graph.targeted()) if users else 0,
        [t.name for t in ontology.node_types.values() if (t.match or t.fields) and t.name not in present],
        [key for key in referenced if key not in keys and key != BY_NAME],
        _idle(seen, users) if users and seen else [],
        len(ontology.problems) if ontology.has_schema else 0,
        census.treated(_PASSED_OVER),
        os.path.relpath(own, settings.root)
        if (own := settings.ontology) and own in skill_ontology_places(settings.root)
        else "",
    )


def _idle(seen: Dataset, user: UserShapes) -> list[str]:
    from kg2rdf.core.shacl.validator import unfocused

    idle = unfocused(seen, user.graph)
    return [f"{name} in {user.files.place(shape)[0].name}" for shape, name in idle]
