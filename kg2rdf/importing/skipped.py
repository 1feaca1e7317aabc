"""Counts what a file says of the notes that an import skips, and that those notes do not say."""

from collections.abc import Iterable

import pyoxigraph as ox

from kg2rdf.core.mapping.iris import stands_for_blank
from kg2rdf.core.store.dataset import from_ntriples
from kg2rdf.importing.naming import NotePaths
from kg2rdf.importing.reading import Term
from kg2rdf.session.building.batch import ntriples
from kg2rdf.session.snapshot import Snapshot

LACKING = "its note is skipped, and does not say it"
_SOME_BLANK_NODE = None


def lacking(snapshot: Snapshot, paths: NotePaths, statements: Iterable[tuple[Term, str, Term]]) -> list[str]:
    """The property of each statement that none of the skipped notes makes.

    Blank nodes have other labels in every file, so any one of them is taken for any other.
    """
    iris, base = snapshot.iris, snapshot.settings.base
    notes = paths.present | paths.new
    # A run that was cut short left links to the notes that this one is about to write.
    for path in paths.new.values():
        parts = path.removesuffix(".md").split("/")
        for name in ("/".join(parts[start:]) for start in range(len(parts))):
            notes |= {ox.NamedNode(iri): path for iri in (iris.missing(name), iris.attachment(name))}

    def comparable(term: Term) -> Term:
        """A note is its path, whichever of its names it goes by."""
        if term in notes:
            return notes[term]
        if not isinstance(term, ox.NamedNode):
            return term if isinstance(term, ox.Literal) else _SOME_BLANK_NODE
        if path := iris.imported(term.value) or iris.path(term.value):
            return path
        return _SOME_BLANK_NODE if stands_for_blank(term.value, base) else term

    said = from_ntriples("".join(ntriples(snapshot.mapped(path).linked) for path in paths.present.values()))
    held = {(comparable(t.subject), t.predicate.value, comparable(t.object)) for t in said}
    return [p for s, p, o in statements if (comparable(s), p, comparable(o)) not in held]
