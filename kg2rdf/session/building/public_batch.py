"""Maps a set of notes to what is published of them, in this process or as a worker for another."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from kg2rdf.base.terms import DEFAULT_BASE, triples_text
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.notes import map_note
from kg2rdf.core.notes.names import Names
from kg2rdf.core.notes.note import Identity
from kg2rdf.core.publishing.iris import PublicIris
from kg2rdf.core.publishing.notes import PublicNote
from kg2rdf.core.publishing.terms import PublicTerms
from kg2rdf.core.publishing.values import Remarks
from kg2rdf.session.building.batch import Notes


class PublicChunk(NamedTuple):
    notes: int
    triples: str
    premises: str
    remarks: Remarks


class PublicRequest(NamedTuple):
    others: Sequence[str]
    """The vault's files that are not notes."""
    base: str
    terms: PublicTerms
    with_premises: bool
    excluded: Mapping[str, Identity]

    def chunks(
        self, batches: Iterable[Notes], identities: Mapping[str, Identity], _: str
    ) -> Iterator[PublicChunk]:
        # Under the default base, no address that a note holds can be mistaken for one of the vault's own.
        iris = Iris(DEFAULT_BASE, Names(identities, self.others))
        public = PublicIris(iris, self.base, self.excluded)
        for batch in batches:
            remarks, notes = Remarks(), []
            for facts, _content in batch:
                if not identities[facts.path].withheld:
                    facts.note.forget_plain_body()
                    notes.append(PublicNote(map_note(facts, iris, False), self.terms, public, remarks))
            premises = triples_text(t for note in notes for t in note.premises) if self.with_premises else ""
            yield PublicChunk(
                len(batch), triples_text(t for note in notes for t in note.triples), premises, remarks
            )
