"""Gives `title`, the usual fields and the edges of imported notes the meaning that they had in the file.

The context has each key's commonest meaning. A note in which that would be false says so in its own `@context`.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import SKOS, XSD
from kg2rdf.core.mapping.linked_terms import checked_form
from kg2rdf.core.notes.links import only_links
from kg2rdf.importing.context import ImportContext, Meaning
from kg2rdf.importing.drafts import ImportedNote, PendingLink, Unquoted
from kg2rdf.importing.reading import Properties, Resources, Term
from kg2rdf.importing.term_mapping import canonical_iri

Statement = tuple[str, Term]
"""A property and a value of one subject."""

_CAN_BE_A_TERM = re.compile(r"[^@:/][^:/]*").fullmatch
_MANY_ENTRIES = 4
"""From so many on, the note's own context is shorter than a `predicate` in each entry."""
_SKOS_EDGES = {"part_of": "broader", "has_part": "narrower", "related_to": "related"}
# A new link between two concepts must not say that one of them is a scheme.
_NEVER_USUAL = {f"{SKOS}topConceptOf", f"{SKOS}hasTopConcept"}


def bare_meaning(predicate: str, term: Term) -> Meaning | None:
    """That of a key under which this value can stand as it is. None if it needs `@value`."""
    if not isinstance(term, ox.Literal):
        return Meaning(predicate, "@id")
    text, datatype = term.value, term.datatype.value
    if not text.strip() or ("[" in text and only_links(text)) or term.direction:
        return None
    if term.language:
        return Meaning(predicate, language=term.language)
    if checked_form(text, datatype) != text:
        return None
    return Meaning(predicate, "" if datatype == f"{XSD}string" else datatype)


def _says(meaning: Meaning, values: list[Any], found: Properties, context: ImportContext) -> list[Statement]:
    """The statements that these values make under that meaning, or none if the file lacks one of them."""
    terms = found.get(meaning.iri, ())
    bare = {
        term.value: term
        for term in terms
        if isinstance(term, ox.Literal | ox.NamedNode) and bare_meaning(meaning.iri, term) == meaning
    }
    said, linked = [], set(terms)
    for value in values:
        if isinstance(value, PendingLink):
            term = value.target if value.target in linked and not meaning.container else None
        elif isinstance(value, Unquoted):
            term = bare.get(value.text) if meaning.type else None
        else:
            term = bare.get(value) if isinstance(value, str) else None
            term = None if isinstance(term, ox.NamedNode) and not context.can_hold(value) else term
        if term is None:
            return []
        said.append((meaning.iri, term))
    return said


def _values(draft: ImportedNote, key: str) -> list[Any]:
    value = draft.title if key == "title" else draft.frontmatter[key]
    return value if isinstance(value, list) else [value]


class UsualKeys:
    def __init__(self, drafts: Sequence[ImportedNote], resources: Resources, context: ImportContext):
        self.resources, self.context = resources, context
        self.said: dict[Term, set[Statement]] = {draft.subject: set() for draft in drafts}
        self.own: dict[Term, dict[str, Meaning | None]] = {draft.subject: {} for draft in drafts}
        """By note: the keys that mean something else there than in the context."""
        for key in dict.fromkeys(key for draft in drafts for key in draft.sources):
            if _CAN_BE_A_TERM(key):
                self._field(key, [draft for draft in drafts if key in draft.sources])
        if context.meaning("kg", None):
            for own in self.own.values():
                own["kg"] = None
        self._edges(drafts)

    def _candidates(self, draft: ImportedNote, key: str) -> Iterator[Meaning]:
        found, values = self.resources[draft.subject], _values(draft, key)
        for source in draft.sources[key]:
            for predicate in (name for name in found if canonical_iri(name) == source):
                for meaning in dict.fromkeys(bare_meaning(predicate, term) for term in found[predicate]):
                    if meaning and _says(meaning, values, found, self.context):
                        yield meaning

    def _field(self, key: str, drafts: list[ImportedNote]) -> None:
        candidates: list[list[Meaning | None]] = [
            [*self._candidates(draft, key)] or [None] for draft in drafts
        ]
        votes = Counter(meaning for meanings in candidates for meaning in meanings)
        # Aliases mix labels of all kinds and languages, so where they often do they had better mean nothing.
        is_mixed = key == "aliases" and votes.most_common(1)[0][1] < 0.9 * len(drafts)
        usual = self.context.meaning(key, None if is_mixed else votes.most_common(1)[0][0])
        for draft, meanings in zip(drafts, candidates, strict=True):
            found, values = self.resources[draft.subject], _values(draft, key)
            if usual and (said := _says(usual, values, found, self.context)):
                self.said[draft.subject].update(said)
            elif usual or key != "aliases":
                meaning = None if key == "aliases" else max(meanings, key=votes.__getitem__)
                if meaning != usual:
                    self.own[draft.subject][key] = meaning
                self.said[draft.subject].update(
                    _says(meaning, values, found, self.context) if meaning else ()
                )

    def _entries(self, draft: ImportedNote) -> Iterator[tuple[dict[str, Any], list[str]]]:
        """Each entry of `relationships`, with the properties that it stands for. A listed member has none."""
        spelt = {name: set(terms) for name, terms in self.resources[draft.subject].items()}
        for entry in draft.frontmatter.get("relationships", ()):
            target = entry["target"].target
            sources = draft.edge_sources[entry["type"], target]
            yield entry, [p for p, terms in spelt.items() if target in terms and canonical_iri(p) in sources]

    def _usual_edges(self, votes: dict[str, Counter[str]]) -> dict[str, Meaning | None]:
        if any(name.startswith(SKOS) for subject in self.said for name in self.resources[subject]):
            for name, local in _SKOS_EDGES.items():
                votes.setdefault(name, Counter())[SKOS + local] += 0
        commonest = {name: counted.most_common(1) or [("", 0)] for name, counted in votes.items()}
        return {
            name: self.context.meaning(name, Meaning(iri, "@id") if iri else None)
            for name, ((iri, _),) in commonest.items()
        }

    def _edges(self, drafts: Sequence[ImportedNote]) -> None:
        entries = {draft.subject: list(self._entries(draft)) for draft in drafts}
        votes: dict[str, Counter[str]] = {}
        for entry, predicates in (pair for pairs in entries.values() for pair in pairs):
            votes.setdefault(entry["type"], Counter()).update(p for p in predicates if p not in _NEVER_USUAL)
        usual = self._usual_edges(votes)
        for subject, pairs in entries.items():
            own = self.own[subject]
            for name, lists in grouped((entry["type"], tuple(names)) for entry, names in pairs).items():
                is_alike = len(lists) >= _MANY_ENTRIES and set(lists) == {lists[0][:1]}
                meaning = Meaning(lists[0][0], "@id") if all(lists) else None
                if (is_alike or meaning is None) and meaning != usual[name]:
                    own[name] = meaning
            for entry, predicates in pairs:
                meaning = own.get(entry["type"], usual[entry["type"]])
                if predicates and (not meaning or meaning.container or predicates != [meaning.iri]):
                    names = [self.context.compact(predicate) for predicate in predicates]
                    entry["predicate"] = names if names[1:] else names[0]
                self.said[subject].update((name, entry["target"].target) for name in predicates)
