"""What is amiss in a vault's settings, ontology and rules, and stops nothing."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from kg2rdf.base.text import count

if TYPE_CHECKING:
    from kg2rdf.base.settings import Settings
    from kg2rdf.session.snapshot import Snapshot

_MOST_TOLD = 5


def on_setup(snapshot: "Snapshot", *, in_full: bool = False) -> Iterator[str]:
    """Without `in_full`, most of an ontology's problems are only counted."""
    ontology = snapshot.model.ontology
    yield from (*snapshot.settings.obsidian.problems, *snapshot.model.rules.notices)
    if snapshot.model.rules.undeclared:
        from kg2rdf.session.undeclared import on_undeclared

        yield from on_undeclared(snapshot)
    # A rule with a fault is not applied, which must not pass for a vault that keeps it.
    most = None if in_full else _MOST_TOLD if ontology.has_schema else 0
    yield from (f"{ontology.path}:{line}: {message}" for line, message in ontology.problems[:most])
    if ontology.problems and not in_full:
        where = f"{ontology.path} has {count(len(ontology.problems), 'problem')}"
        yield f"{where}. `kg2rdf ontology check` says what to mend."


def on_type_field(settings: "Settings") -> Iterator[str]:
    from kg2rdf.core.notes.note import OWN_KEYS

    if settings.type_field in OWN_KEYS:
        yield f'"{settings.type_field}" has a meaning of its own, so as type_field it gives no types.'
