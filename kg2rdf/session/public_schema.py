"""The vocabulary and the shapes of a publication, with the user's own axioms and shapes."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.errors import Kg2rdfError
from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE, Triple, compact, triples_text
from kg2rdf.base.text import count
from kg2rdf.core.export.public.compared import ComparedNote
from kg2rdf.core.export.public.constraints import as_shapes
from kg2rdf.core.export.public.edge_constraints import EdgeConstraints
from kg2rdf.core.export.public.field_constraints import FieldConstraints
from kg2rdf.core.export.public.graph import PublicGraph
from kg2rdf.core.export.public.translation import Translator, without_shapes
from kg2rdf.core.export.public.vocabulary import public_vocabulary
from kg2rdf.core.mapping.facts import NoteFacts
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.mapping.notes import map_note
from kg2rdf.core.notes.note import parse_note
from kg2rdf.core.ontology.owl import turtle_prologue
from kg2rdf.core.publishing.discretion import Discretion
from kg2rdf.core.publishing.notes import PublicNote
from kg2rdf.core.publishing.values import Remarks
from kg2rdf.core.shacl.graph import ShapesError, ShapesGraph
from kg2rdf.core.shacl.validator import validate_dataset
from kg2rdf.core.store.dataset import Dataset, as_ntriples, from_ntriples
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.rdffile import read_rdf, stable_blank_nodes
from kg2rdf.session.files import list_files
from kg2rdf.session.findings import UserShapes, read_user_shapes
from kg2rdf.session.imported_view import imported_view
from kg2rdf.session.publishing import Publication
from kg2rdf.session.session import Session
from kg2rdf.session.snapshot import Snapshot


def _terms(triples: Iterable[ox.Triple]) -> list[Triple]:
    return [(str(triple.subject), str(triple.predicate), str(triple.object)) for triple in triples]


def _broken_in_the_vault(snapshot: Snapshot, shapes: UserShapes) -> set[str]:
    view = imported_view(snapshot, shapes.graph)
    return {
        result.shape
        for result in validate_dataset(view.dataset if view else snapshot.with_data(), shapes.graph)
    }


class PublicSchema:
    """Ask for the vocabulary first, since the shapes must hold beside it."""

    def __init__(self, found: Publication, infer: bool):
        """`found` has its inferences if a reader could draw them, and `infer` is whether they are written out."""
        self._infer = infer
        self.found, self.settings = found, found.settings
        self.notices: list[str] = []
        self._text = (found.triples + found.inferred * infer).decode()
        self._graph = PublicGraph(self._text)
        if found.inferred and not infer:
            self._graph = PublicGraph(self._text + found.inferred.decode(), self._graph)
        self._discretion = Discretion(found.names, found.iris, bool(found.model.schema.published))

    def _translator(self) -> Translator:
        found = self.found
        return Translator(
            found.model, Iris(self.settings.base, found.names), found.terms, self._graph, self._discretion
        )

    def _tell_left_out(self, name: str, what: str, translator: Translator) -> None:
        lacking = ", ".join(sorted(map(compact, translator.lacking)))
        reason = f"Nothing public stands for {lacking}" if lacking else "It would name what is not published"
        self.notices.append(f"{name}: Left out {what}. {reason}.")
        translator.lacking.clear()

    def vocabulary(self) -> list[str]:
        """Pieces of N-Triples."""
        translator, axioms = self._translator(), ""
        for number, path in enumerate(self.settings.axioms):
            kept, left_out = translator.axioms(_terms(read_rdf(path, "axioms file", f"axiom{number}n")))
            axioms += triples_text(kept)
            if left_out:
                self._tell_left_out(path.name, count(left_out, "axiom"), translator)
        own = public_vocabulary(
            self._graph.written, self.found.terms, self._discretion, PublicGraph(axioms), translator.kinds
        )
        self._graph.add(own + axioms)
        self._text += own + axioms
        return [own + axioms]

    def _compared_notes(self) -> list[ComparedNote]:
        found, files, remarks, notes = self.found, list_files(self.settings, {}), Remarks(), []
        iris = Iris(DEFAULT_BASE, found.names)
        paths = sorted(path for path, note in found.names.notes.items() if not note.withheld)
        for number, path in enumerate(paths):
            progress.step("Fitting the shapes", number, len(paths))
            facts = NoteFacts(parse_note(path, files.load(path), self.settings.limits), found.model.schema)
            facts.note.forget_plain_body()
            notes.append(PublicNote(map_note(facts, iris, False), found.terms, found.iris, remarks))
        if remarks.unwritten.keys() != found.unwritten.keys():
            raise Kg2rdfError("The notes changed during the export. Run it again.")
        return [ComparedNote(note, self._graph, found.unwritten) for note in notes]

    def _tell_unsaid(self, unsaid: Mapping[str, Set[str]]) -> None:
        rules = [f"{rule} ({count(len(things), 'note')})" for rule, things in unsaid.items() if things]
        if rules:
            self.notices.append(
                "The shapes do not check these rules where what is published cannot show whether a note keeps "
                "them:" + "".join(f"\n  {rule}" for rule in rules)
            )

    def _generated_shapes(self) -> str:
        found, notes = self.found, self._compared_notes()
        fields = FieldConstraints(notes, self._graph, found.terms, self._discretion)
        edges = EdgeConstraints(notes, self._graph, found.terms, found.model.rules.feeders)
        turtle, left = as_shapes([*fields.constraints, *edges.constraints], found.terms.namespace)
        self._tell_unsaid({**fields.unsaid, **edges.unsaid, **{one.rule: one.focus for one in left}})
        return as_ntriples(
            stable_blank_nodes(ox.parse(turtle_prologue() + turtle, ox.RdfFormat.TURTLE), "shape")
        ).decode()

    def _that_hold(self, user: UserShapes, triples: Sequence[Triple], data: Dataset) -> list[Triple]:
        """Less the shapes that the vault keeps and the publication does not, as by a link that is left out."""
        try:
            results = validate_dataset(
                data, ShapesGraph(list(from_ntriples(triples_text(triples)))), [ASSERTED]
            )
        except ShapesError as error:
            raise user.files.located(error) from None
        if broken := {result.shape for result in results}:
            in_vault = Session(lambda: self.settings).read(
                lambda snapshot: _broken_in_the_vault(snapshot, user)
            )
            broken -= set(map(self._translator().term, in_vault))
        if broken:
            self.notices.append(
                f"{user.files.names}: Left out {count(len(broken), 'shape')} that the vault keeps and what is "
                "published would not." + " A shape about inferred edges needs --infer." * (not self._infer)
            )
        return without_shapes(triples, broken)

    def _user_shapes(self) -> Iterator[str]:
        if not (user := read_user_shapes(self.settings.shapes)):
            return
        translator, data = self._translator(), new_dataset(self.settings.engine, self.settings.base)
        data.load(self._text, ASSERTED)
        kept, left_out = translator.shapes(_terms(user.graph.triples))
        if left_out:
            self._tell_left_out(user.files.names, count(left_out, "constraint"), translator)
        yield triples_text(self._that_hold(user, kept, data))

    def shapes(self) -> list[str]:
        """Pieces of N-Triples."""
        return [self._generated_shapes(), *self._user_shapes()]
