"""Where a triple or an axiom is written, and what people call its terms."""

import os
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

import pyoxigraph as ox

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import ASSERTED, CONTENTS, FILES, KG, REL, A, Triple, edge_name, triples_text
from kg2rdf.core.model import read_axioms
from kg2rdf.core.ontology.lines import line_of_axiom
from kg2rdf.core.reasoning.axioms import Axioms, as_fact, as_text
from kg2rdf.core.reasoning.proof import Step
from kg2rdf.core.reasoning.rules import SAME
from kg2rdf.core.store.dataset import from_ntriples
from kg2rdf.core.store.joined import with_graphs
from kg2rdf.core.store.oxigraph import as_stored
from kg2rdf.core.store.rdffile import lines_and_prefixes
from kg2rdf.session.querying import titles_of
from kg2rdf.session.snapshot import Snapshot


class Place(NamedTuple):
    path: str | None = None
    """From the root. None for the shipped ontology."""
    line: int | None = None

    def __str__(self) -> str:
        return f"{self.path}:{self.line}" if self.line else self.path or "the shipped ontology"


def _stored(triples: Iterable[Triple]) -> list[Triple]:
    """With literals as the store gives them back."""
    parsed = list(from_ntriples(triples_text(triples)))
    stored = as_stored(triple.object for triple in parsed)
    return [(str(s), str(p), str(stored.get(o, o))) for s, p, o in parsed]


class Places:
    """Terms are in N-Triples syntax."""

    def __init__(self, snapshot: Snapshot):
        self._snapshot = snapshot
        self._notes: dict[str, dict[Triple, int]] = {}
        self._mapped = cache(snapshot.mapped)
        self._once = cache(
            lambda axiom, with_data: (self.axioms.spelt_axiom(axiom), self.of_axiom(axiom, with_data))
        )

    def from_root(self, file: str | os.PathLike[str]) -> str:
        path, root = Path(file), self._snapshot.settings.root
        return (path.relative_to(root) if path.is_relative_to(root) else path).as_posix()

    @cached_property
    def _axioms_files(self) -> tuple[dict[Triple, Place], dict[str, str]]:
        places: dict[Triple, Place] = {}
        prefixes: dict[str, str] = {}
        for path, triples in read_axioms(self._snapshot.settings).items():
            lines, declared = lines_and_prefixes(path, "axioms file")
            prefixes |= declared
            for number, triple in enumerate(_stored(map(as_text, triples))):
                line = lines[number] if len(lines) == len(triples) else None
                for key in (triple, as_fact(triple)):
                    places.setdefault(key, Place(self.from_root(path), line))
        return places, prefixes

    @cached_property
    def _about(self) -> dict[str, list[Place]]:
        return grouped((triple[0], place) for triple, place in self._axioms_files[0].items())

    @cached_property
    def prefixes(self) -> dict[str, str]:
        """The vault's, and then those that its axioms files declare."""
        own = self._snapshot.prefixes
        return own | {name: iri for name, iri in self._axioms_files[1].items() if name not in own}

    @cached_property
    def axioms(self) -> Axioms:
        return Axioms(map(as_text, from_ntriples(self._snapshot.model.vocabulary)), self.prefixes)

    @cached_property
    def _sharing(self) -> dict[str, list[str]]:
        """Under a context, a note can state a triple about something else."""
        records = sorted(self._snapshot.state.records.items())
        return grouped(
            (line.partition(" ")[0], path) for path, record in records for line in record[2].splitlines()
        )

    def _in_note(self, path: str, triple: Triple) -> int | None:
        if path not in self._notes:
            mapped = self._mapped(path)
            more = self._snapshot.contents_of(mapped) if CONTENTS in self._snapshot.contents else []
            statements = [*mapped.within(None), *more][::-1]
            stored = _stored(statement[:3] for statement in statements)
            self._notes[path] = {triple: s[3] for triple, s in zip(stored, statements, strict=True)}
        return self._notes[path].get(triple)

    def _in_data(self, triple: Triple) -> Place | None:
        (terms,), store = from_ntriples(triples_text([triple])), self._snapshot.store.readable()
        files = (
            file for file, graph in self._snapshot.data_graphs.items() if any(store.triples(graph, *terms))
        )
        return next((Place(self.from_root(file)) for file in files), None)

    def notes_about(self, subject: str) -> list[str]:
        """Those that may state a triple about it."""
        return list(filter(None, [self._snapshot.iris.owner(subject[1:-1]), *self._sharing.get(subject, ())]))

    def of(self, triple: Triple, with_data: bool = True) -> Place:
        """For one that is written somewhere."""
        (terms,) = from_ntriples(triples_text([triple]))
        store = self._snapshot.store.readable()
        graph = next(
            (graph for graph in (ASSERTED, *self._snapshot.contents) if any(store.triples(graph, *terms))),
            None,
        )
        if graph is None:
            return self.of_axiom(triple, with_data)
        if graph == FILES and not self.notes_about(triple[0]):
            file = ox.NamedNode(triple[0][1:-1].partition(";")[0]), ox.NamedNode(f"{KG}file")
            return Place(next((path.value for _, _, path in store.triples(FILES, *file)), "."))
        for path in self.notes_about(triple[0]):
            if line := self._in_note(path, triple):
                return Place(path, line)
        return Place(self._snapshot.iris.owner(triple[0][1:-1]))

    def of_axiom(self, axiom: Triple, with_data: bool = True) -> Place:
        if place := self._axioms_files[0].get(axiom) or (with_data and self._in_data(axiom)):
            return place
        if (file := self._snapshot.settings.ontology) and (line := line_of_axiom(file, axiom)):
            return Place(self.from_root(file), line)
        is_derived = axiom not in self.axioms.triples  # such as one restriction under another
        return self._about[axiom[0]][0] if is_derived and axiom[0] in self._about else Place()

    def applied(self, step: Step, with_data: bool = True) -> tuple[str, Place] | None:
        """The axiom or the user's own rule that a step applies."""
        if step.written:
            return f"the rule {step.written.name}", Place(
                self.from_root(step.written.path), step.written.line
            )
        if step.axiom and step.axiom[0] != SAME:  # that it is symmetric and transitive is OWL's own
            return self._once(step.axiom, with_data)
        return None

    def text_at(self, place: Place) -> str:
        """The line as it stands in a note."""
        if not (place.line and place.path and place.path in self._snapshot.names.notes):
            return ""
        return "".join(self._mapped(place.path).facts.note.text.split("\n")[place.line - 1 : place.line])

    def names(self, terms: Iterable[str]) -> dict[str, str]:
        """A note by its title, an edge type by its name, a literal by its text, and the rest with a prefix."""
        terms = set(terms)
        iris = {term[1:-1] for term in terms if term[0] == "<"}
        titles = titles_of(
            iris, with_graphs(self._snapshot.store.readable(), self._snapshot.contents), self._snapshot
        )

        def name(term: str) -> str:
            if term.startswith(f"<{REL}"):
                return edge_name(term[1:-1])
            spelt = self.axioms.spelt(term)
            return titles.get(term[1:-1]) or (spelt[1:-1] if spelt[0] == "<" else spelt)

        return {term: "a" if term == A else name(term) for term in terms}
