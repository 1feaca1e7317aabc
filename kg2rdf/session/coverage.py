"""What a validation looked at, so that "No findings" is never taken for more than it is."""

import os
from collections import Counter
from typing import NamedTuple

from kg2rdf.base.profile import skill_ontology_places
from kg2rdf.core.ontology.model import BY_NAME
from kg2rdf.core.store.dataset import Dataset
from kg2rdf.session.cache.census import CHECKED, PASSED_OVER, TEMPLATE, Census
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


def coverage(snapshot: Snapshot, users: UserShapes | None, seen: Dataset | None, census: Census) -> Coverage:
    ontology, settings = snapshot.model.ontology, snapshot.settings
    types, untyped, graph_notes = Counter[str](), 0, 0
    for (treated, names, uses_kg, _), number in census.counts.items():
        if treated == CHECKED:
            types.update(dict.fromkeys(names, number))
            untyped += number * (not names)
            graph_notes += number * uses_kg
    applied = [ontology.node_types[name].fields for name in ontology.with_supertypes(*types)]
    present = ontology.with_supertypes(*{name for row in census.counts for name in row[1]})
    referenced, keys = snapshot.model.schema.referenced, {key for row in census.counts for key in row[3]}
    return Coverage(
        notes := census.treated(CHECKED),
        census.treated(TEMPLATE),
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
        census.treated(PASSED_OVER),
        os.path.relpath(own, settings.root)
        if (own := settings.ontology) and own in skill_ontology_places(settings.root)
        else "",
    )


def _idle(seen: Dataset, user: UserShapes) -> list[str]:
    from kg2rdf.core.shacl.validator import unfocused

    idle = unfocused(seen, user.graph)
    return [f"{name} in {user.files.place(shape)[0].name}" for shape, name in idle]
