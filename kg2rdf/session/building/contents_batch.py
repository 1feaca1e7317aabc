"""Maps the contents of a set of notes, in this process or in a worker."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kg2rdf.base.terms import CONTENTS, literal, segment
from kg2rdf.core.contents.notes import map_contents
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.notes import map_note
from kg2rdf.core.mapping.statements import Statement
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Identity
from kg2rdf.core.notes.scan import Stamp
from kg2rdf.session.building.batch import Notes, ntriples

SUBJECTS = f"{CONTENTS}:subjects"
"""A graph that no query can reach. For each note it lists the subjects of its contents, so that they can be removed."""


def entry_of(path: str) -> str:
    return f"{SUBJECTS}:{segment(path)}"


def listed(path: str, statements: Iterable[Statement]) -> str:
    """The note's triple in that graph."""
    subjects = dict.fromkeys(statement[0][1:-1] for statement in statements)
    return f"<{entry_of(path)}> <{SUBJECTS}> {literal(' '.join(subjects))} .\n"


class ContentsRequest(NamedTuple):
    others: Sequence[str]
    stamps: Mapping[str, Stamp]

    def chunks(
        self, batches: Iterable[Notes], identities: Mapping[str, Identity], base: str
    ) -> Iterator[tuple[bytes, bytes]]:
        """N-Triples: of the contents, and of their subjects."""
        iris = Iris(base, Names(identities, self.others))
        for batch in batches:
            notes = {f.path: map_contents(map_note(f, iris), self.stamps.get(f.path)) for f, _ in batch}
            subjects = "".join(listed(*note) for note in notes.items())
            yield "".join(map(ntriples, notes.values())).encode(), subjects.encode()
