"""Counts what a file says of the notes that an import skips, and that those notes do not say."""

from collections.abc import Iterable, Mapping

import pyoxigraph as ox

from kg2rdf.core.mapping.iris import is_part
from kg2rdf.core.store.dataset import from_ntriples
from kg2rdf.importing.reading import Term
from kg2rdf.session.building.batch import ntriples
from kg2rdf.session.snapshot import Snapshot

LACKING = "its note is skipped, and does not say it"
_SOME_BLANK_NODE = None


def lacking(
    snapshot: Snapshot, present: Mapping[Term, str], statements: Iterable[tuple[Term, str, Term]]
) -> list[str]:
    """The property of each statement that none of the `present` notes makes.

    Blank nodes have other labels in every file, so any one of them is taken for any other.
    """
    iris, base = snapshot.iris, snapshot.settings.base

    def comparable(term: Term) -> Term:
        """A note is its path, whichever of its names it goes by."""
        if term in present:
            return present[term]
        if not isinstance(term, ox.NamedNode):
            return term if isinstance(term, ox.Literal) else _SOME_BLANK_NODE
        if path := iris.imported(term.value) or iris.path(term.value):
            return path
        is_blank = is_part(term.value, base) or term.value.startswith(f"{base}blank/")
        return _SOME_BLANK_NODE if is_blank else term

    said = from_ntriples("".join(ntriples(snapshot.mapped(path).linked) for path in present.values()))
    held = {(comparable(t.subject), t.predicate.value, comparable(t.object)) for t in said}
    return [p for s, p, o in statements if (comparable(s), p, comparable(o)) not in held]
