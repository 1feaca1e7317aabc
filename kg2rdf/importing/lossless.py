"""Adds to each imported note, as JSON-LD, the statements that its title, usual fields and edges do not make."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.settings import Limits
from kg2rdf.base.terms import RDF, XSD
from kg2rdf.core.notes.note import Note
from kg2rdf.importing.context import ImportContext, Meaning
from kg2rdf.importing.drafts import ImportedNote, PendingLink, Unquoted, one_or_list, value_of
from kg2rdf.importing.hanging import Hanging
from kg2rdf.importing.reading import Resources, Term
from kg2rdf.importing.report import Tally
from kg2rdf.importing.term_mapping import canonical_iri
from kg2rdf.importing.usual_keys import Statement, UsualKeys, bare_meaning

_TYPE, _FIRST = f"{RDF}type", f"{RDF}first"
_CLASSES, _INCLUDED = Meaning("@type"), Meaning("@included")
_DEEPEST = 4
"""Below this many levels a note is hard to read, so a resource is described at its end."""
_LAST_KEYS = ("related", "relationships")
_NO_ROOM = "the notes have no room for it. Raise limits.frontmatter_bytes"


def _is_mapped_by_language(term: Term) -> bool:
    return isinstance(term, ox.Literal) and bool(term.language and term.value.strip())


def _bare(literal: ox.Literal) -> Any:
    return value if (value := value_of(literal)) == Unquoted(literal.value) else literal.value


def described_in(note: Note) -> Iterator[str]:
    """The `@id` of each resource that a note describes."""
    waiting = list(note.frontmatter.values())
    while waiting:
        value = waiting.pop().value
        if isinstance(value, dict) and "@id" in value and len(value) > 1:
            yield str(value["@id"].value)
        waiting += value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()


class Completer:
    def __init__(
        self,
        drafts: Sequence[ImportedNote],
        resources: Resources,
        imported: Collection[str],
        context: ImportContext,
        tally: Tally,
    ):
        """`imported` has the IRIs of the notes of earlier imports."""
        self.drafts, self.resources, self.imported = drafts, resources, imported
        self.context, self.tally = context, tally
        self.hanging = Hanging(resources, [draft.subject for draft in drafts], self._can_hold)
        self.written: set[Term] = set(self.hanging.notes)
        self.put_off: list[Term] = []
        """What the note in hand is to describe at its end."""
        self.skipped: set[Term] = set()
        """The notes that the vault has already, and what would be described in them."""
        self.usual: dict[str, Meaning] = {}
        self.by_language: set[str] = set()
        # A label names one node in the whole vault, so those of two files must differ.
        lines = (f"{s}{p}{o}" for s, found in resources.items() for p, terms in found.items() for o in terms)
        self.suffix = hashlib.sha256("".join(lines).encode()).hexdigest()[:8]

    def _can_hold(self, term: Term) -> bool:
        if isinstance(term, ox.Literal):
            return not term.direction and self.context.can_hold(term.datatype.value)
        if isinstance(term, ox.NamedNode):
            return self.context.can_hold(term.value)
        return isinstance(term, ox.BlankNode)

    def _is_note(self, term: Term) -> bool:
        return term in self.hanging.notes or (isinstance(term, ox.NamedNode) and term.value in self.imported)

    def _label(self, term: Term) -> str:
        return f"_:{term.value}-{self.suffix}" if isinstance(term, ox.BlankNode) else str(term.value)

    def _name(self, term: Term) -> str | PendingLink:
        return PendingLink(term) if self._is_note(term) else self._label(term)

    def _survey(self, said: Mapping[Term, set[Statement]], language: str) -> None:
        """Choose how each property's key reads its values: as most of them need."""
        votes: dict[str, Counter[Meaning]] = {}
        for subject in (subject for subject in self.resources if subject in self.hanging.reached):
            for predicate, terms in self.resources[subject].items():
                rest = (term for term in terms if (predicate, term) not in said.get(subject, ()))
                meanings = (bare_meaning(predicate, term) for term in rest if self._can_hold(term))
                votes.setdefault(predicate, Counter()).update(filter(None, meanings))
        for predicate, counted in votes.items():
            if {meaning.language for meaning in counted} - {"", language}:
                self.by_language.add(predicate)
                counted = Counter({meaning: n for meaning, n in counted.items() if not meaning.language})
            self.usual[predicate] = counted.most_common(1)[0][0] if counted else Meaning(predicate)

    def _is_due(self, subject: Term, predicate: str, term: Term) -> bool:
        return term not in self.written and self.hanging.parent.get(term) == (subject, predicate)

    def _put_off_if_due(self, subject: Term, predicate: str, term: Term) -> None:
        if self._is_due(subject, predicate, term):
            self.put_off.append(term)

    def _literal(self, term: ox.Literal, meaning: Meaning) -> Any:
        if bare_meaning(meaning.iri, term) == meaning._replace(container=""):
            return _bare(term)
        if term.language:
            return {"@value": term.value, "@language": term.language}
        if (datatype := term.datatype.value) == f"{XSD}string":
            return {"@value": term.value}
        return {"@value": term.value, "@type": self.context.compact(datatype)}

    def _list(self, cells: list[Term], meaning: Meaning, depth: int) -> list[Any]:
        self.written.update(cells)
        for name in self.resources[cells[0]]:
            self.tally.mapped[name, "list"] += len(cells)
        return [self._value(cell, _FIRST, self.resources[cell][_FIRST][0], meaning, depth) for cell in cells]

    def _value(self, subject: Term, predicate: str, term: Term, meaning: Meaning, depth: int) -> Any:
        if isinstance(term, ox.Literal):
            return self._literal(term, meaning)
        if self._is_due(subject, predicate, term):
            if depth < _DEEPEST and (cells := self.hanging.cells(term)):
                return {"@list": self._list(cells, meaning, depth + 1)}
            if depth < _DEEPEST:
                node = self._node(term, depth + 1)
                return node if node and self.hanging.is_anonymous(term) else {"@id": self._name(term)} | node
            self.put_off.append(term)
        name = self._name(term)
        return name if meaning.type == "@id" or isinstance(name, PendingLink) else {"@id": name}

    def _keyed(self, subject: Term, predicate: str, terms: list[Term], depth: int) -> Iterator[Any]:
        """Each key that the values need, with what stands under it and the values that this gives."""
        if predicate == _TYPE and (classes := [t for t in terms if isinstance(t, ox.NamedNode)]):
            names = [PendingLink(t) if self._is_note(t) else self.context.compact(t.value) for t in classes]
            for term in classes:
                self._put_off_if_due(subject, predicate, term)
            yield self.context.key(_CLASSES), one_or_list(names), classes
            terms = [term for term in terms if term not in classes]
        if predicate in self.by_language and (tagged := list(filter(_is_mapped_by_language, terms))):
            texts: dict[str, list[str]] = {}
            for term in sorted(tagged, key=lambda term: term.language):
                texts.setdefault(term.language, []).append(term.value)
            key = self.context.key(Meaning(predicate, container="@language"))
            yield key, {tag: one_or_list(values) for tag, values in texts.items()}, tagged
            terms = [term for term in terms if not _is_mapped_by_language(term)]
        if len(terms) == 1 and depth < _DEEPEST and (cells := self.hanging.cells(terms[0])):
            kinds = Counter(bare_meaning(predicate, self.resources[cell][_FIRST][0]) for cell in cells)
            meaning = (kinds.most_common(1)[0][0] or Meaning(predicate))._replace(container="@list")
            yield self.context.key(meaning), self._list(cells, meaning, depth + 1), terms
        elif terms:
            meaning = self.usual[predicate]
            key = self.context.key(meaning)
            yield key, one_or_list([self._value(subject, predicate, t, meaning, depth) for t in terms]), terms

    def _node(
        self, subject: Term, depth: int, said: Collection[Statement] = (), counted: Collection[Statement] = ()
    ) -> dict[str, Any]:
        """`said` are left out. `counted` are in the report already."""
        self.written.add(subject)
        node: dict[str, Any] = {}
        for predicate, terms in sorted(self.resources[subject].items(), key=lambda pair: pair[0] != _TYPE):
            rest, spelt = [], canonical_iri(predicate)
            for term in terms:
                if (predicate, term) in said:
                    self._put_off_if_due(subject, predicate, term)
                elif self._can_hold(term) and self.context.can_hold(predicate):
                    rest.append(term)
                else:
                    is_new = isinstance(term, ox.Triple) or getattr(term, "direction", None)
                    reason = "it needs RDF 1.2" if is_new else "it has a prefixed name in place of an IRI"
                    self.tally.unmapped[spelt, reason] += 1
                    self._put_off_if_due(subject, predicate, term)
            for key, value, held in self._keyed(subject, predicate, rest, depth):
                node[key] = value
                becomes = f"field {key}" if subject in self.hanging.notes else f"nested field {key}"
                self.tally.mapped[spelt, becomes] += sum((spelt, term) not in counted for term in held)
        return node

    def _described(self) -> list[dict[str, Any]]:
        """The resources that were put off, which may put off more."""
        nodes = [
            {"@id": self._name(term)} | self._node(term, 1)
            for term in self.put_off
            if term not in self.written
        ]
        self.put_off = []
        return nodes

    def _complete(self, draft: ImportedNote, usual: UsualKeys) -> None:
        subject, front = draft.subject, draft.frontmatter
        last = {key: front.pop(key) for key in _LAST_KEYS if key in front}
        if isinstance(subject, ox.BlankNode):
            front["@id"] = self._label(subject)
        front |= self._node(subject, 0, usual.said[subject], draft.counted) | last
        self.put_off += self.hanging.lodgers.get(subject, ())
        if described := self._described():
            front[self.context.key(_INCLUDED)] = described
        if own := usual.own[subject]:
            front["@context"] = {key: self.context.definition(meaning) for key, meaning in own.items()}

    def complete(
        self, new: Collection[Term], described: Collection[str], language: str, limits: Limits
    ) -> set[Term]:
        """Returns the notes and all that hangs from them.

        `new` are to be written. `described` has the `@id` of all that the other notes describe already.
        """
        elsewhere = {term for term in self.resources if described and self._label(term) in described}
        subjects = [draft.subject for draft in self.drafts]
        self.hanging.place([s for s in subjects if s in new], limits.frontmatter_bytes / 2, elsewhere)
        skipped = [subject for subject in subjects if subject not in new]
        in_new_notes = self.hanging.reached.difference(skipped)
        # The skipped notes are completed too, though not written, so that the report is of the whole file.
        self.hanging.place(skipped, float("inf"))
        self.hanging.reached |= elsewhere
        self.skipped = self.hanging.reached - in_new_notes
        usual = UsualKeys(self.drafts, self.resources, self.context)
        self._survey(usual.said, language)
        for draft in self.drafts:
            self._complete(draft, usual)
        for draft in self.drafts:
            self.context.compact(draft.iri)  # this defines their prefix, for queries and exports to use
        self.context.reserve_schemes()
        for term in self.hanging.homeless:
            for predicate, terms in self.resources[term].items():
                self.tally.unmapped[canonical_iri(predicate), _NO_ROOM] += len(terms)
        return self.hanging.reached

    def skipped_statements(self) -> list[tuple[Term, str, Term]]:
        """Those that are not written because their note is not, less those that no note could hold."""
        return [
            (subject, predicate, term)
            for subject in self.skipped
            for predicate, terms in self.resources[subject].items()
            for term in terms
            if self._can_hold(term) and self.context.can_hold(predicate)
        ]
