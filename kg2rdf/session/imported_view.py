"""The graph that a thesaurus's own shapes expect: each imported note as the resource that it came from.

In the vault such a note also has a path, aliases and inferred edges, which a closed or a strict shape would fault.
"""

from typing import Any, NamedTuple

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, INFERRED, SH
from kg2rdf.core.mapping.iris import stands_for_blank
from kg2rdf.core.shacl.checks import Result
from kg2rdf.core.shacl.graph import ShapesError, ShapesGraph
from kg2rdf.core.store.dataset import Dataset, from_ntriples
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.oxigraph import as_stored
from kg2rdf.session.building.batch import ntriples
from kg2rdf.session.snapshot import Snapshot

_OF_TEXT = {SH + name for name in ("pattern", "minLength", "maxLength", "select")}


class ImportedView(NamedTuple):
    dataset: Dataset
    in_vault: dict[str, str]
    """Each term that differs, with the one that the vault's graph has for it."""

    def of_the_vault(self, result: Result) -> Result:
        focus, value = (self.in_vault.get(term, term) for term in (result.focus, result.value))
        return result._replace(focus=focus, value=value)


def imported_view(snapshot: Snapshot, shapes: ShapesGraph) -> ImportedView | None:
    """None if there is no such note, or if the shapes are written for a vault's graph."""
    iris, base = snapshot.iris, snapshot.settings.base
    if not snapshot.model.schema.contexts or any("urn:kg2rdf:" in str(triple) for triple in shapes.triples):
        return None
    # A blank node that became a note has a label for its @id.
    given = {
        path: note for path, note in iris.names.notes.items() if note.imported or note.declared[:2] == "_:"
    }
    notes = {path: mapped for path in given if (mapped := snapshot.mapped(path)).as_linked}
    if not notes:
        return None
    for shape in shapes.having(f"{SH}rule"):
        rules = shapes.all(shape, f"{SH}rule")
        if not all(shapes.is_deactivated(shape) or shapes.is_deactivated(rule) for rule in rules):
            raise ShapesError(
                "A sh:rule cannot be run here: these shapes see imported notes as they were published, with "
                "nothing inferred. Set sh:deactivated true on it.",
                node=shape,
                predicate=f"{SH}rule",
            )
    said = list(from_ntriples("".join(ntriples(mapped.linked) for mapped in notes.values())))
    outside: dict[Any, Any] = {ox.NamedNode(own): ox.NamedNode(iri) for iri, own in snapshot.imported.items()}
    blank = {ox.NamedNode(iris.of(path)) for path in notes if given[path].declared[:2] == "_:"}
    named = (
        term for triple in said for term in (triple.subject, triple.object) if type(term) is ox.NamedNode
    )
    blank |= {term for term in named if stands_for_blank(term.value, base)}
    outside |= {term: ox.BlankNode(f"imported{n}") for n, term in enumerate(sorted(blank, key=str))}

    vault, subjects = snapshot.dataset(), {triple.subject for triple in said}
    others = [
        triple
        for graph in (ASSERTED, INFERRED)
        for triple in vault.triples(graph)
        if triple.subject not in subjects and (iris.owner(triple.subject.value) or "") not in notes  # type: ignore[union-attr]
    ]
    # Oxigraph would make an xsd:integer of an xsd:int, and 1.1 of 1.10, which a shape may then fault.
    reads_text = any(triple.predicate.value in _OF_TEXT for triple in shapes.triples)
    stored: dict[Any, Any] = as_stored(triple.object for triple in said)
    rewritten = any(
        term != kept if reads_text else term.datatype != kept.datatype for term, kept in stored.items()
    )
    copy = new_dataset("reference" if rewritten else snapshot.settings.engine, base)
    copy.add((ox.Triple(*(outside.get(term, term) for term in t)) for t in (*said, *others)), ASSERTED)
    in_vault = {str(term): str(own) for own, term in outside.items()}
    return ImportedView(snapshot.completed(copy, infer=False, as_published=True), in_vault)
