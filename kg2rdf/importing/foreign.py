"""Drafts a note for each resource of other people's RDF that has a node type."""

import hashlib
import re
import unicodedata
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any
from urllib.parse import unquote

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.settings import Limits
from kg2rdf.base.terms import FIELD, KG, OWL, RDF, SKOS, key_of
from kg2rdf.base.text import fold
from kg2rdf.core.mapping.facts import OWN_KEYS
from kg2rdf.core.notes.names import Names
from kg2rdf.core.ontology.model import Ontology
from kg2rdf.importing import term_mapping
from kg2rdf.importing.drafts import ImportedNote, PendingLink, Unquoted, one_or_list, value_of
from kg2rdf.importing.hanging import list_items
from kg2rdf.importing.reading import Properties, Resources, Term, first_text, literals
from kg2rdf.importing.report import Tally
from kg2rdf.importing.term_mapping import ALIASES, CONCEPTS_HAVE, FIELDS, LABELS, canonical_iri

_TYPE, _DEPRECATED, _FORM = f"{RDF}type", f"{OWL}deprecated", "http://www.w3.org/2008/05/skos-xl#literalForm"
_MEMBER_LIST = f"{SKOS}memberList"
_RESERVED = {"iri", "<<", *OWN_KEYS}
_EDGE_OVERHEAD = 80
"""About the bytes of an edge in `related` and `relationships`, less its target's names."""
NO_TYPE = "the resource has no node type"


@dataclass(frozen=True)
class VaultContents:
    """What the vault holds already."""

    ontology: Ontology
    names: Names
    imported: Mapping[str, str]
    """The path of the note that each IRI became."""
    limits: Limits


def _local_name(term: Term) -> str:
    named = isinstance(term, ox.NamedNode)
    return unquote(re.split(r"[/#:]", term.value.rstrip("/#:"))[-1]) if named else ""


def _classes(found: Properties) -> list[str]:
    return [term.value for term in found.get(_TYPE, ()) if isinstance(term, ox.NamedNode)]


def _one_line(label: str) -> str:
    return " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", label).split())


def _slug(text: str) -> str:
    kept = (c if unicodedata.category(c)[0] in "LMN" else " " for c in fold(text))
    return "-".join("".join(kept).split())[:80].rstrip("-")


def _in_language(texts: Sequence[ox.Literal], language: str) -> list[ox.Literal]:
    """Those in the language, else in a variety of it, else untagged, else in English, else in the first."""

    def rank(text: ox.Literal) -> tuple[bool, bool, bool, bool, str]:
        tag = (text.language or "").lower()
        main = tag.partition("-")[0]
        return tag != language, main != language.partition("-")[0], bool(tag), main != "en", tag

    best = min(map(rank, texts), default=None)
    return [text for text in texts if rank(text) == best]


class _ForeignReader:
    def __init__(self, resources: Resources, vault: VaultContents, language: str, tally: Tally):
        self.resources, self.vault, self.language, self.tally = resources, vault, language.lower(), tally
        self.node_types = term_mapping.node_types(vault.ontology, resources)
        self.edge_types = term_mapping.edge_types(vault.ontology, resources)
        self.drafts: dict[Term, ImportedNote] = {}
        self.ids: set[str] = set()
        self.imported_paths = set(vault.imported.values())

    def labels(self, found: Properties, predicate: str) -> list[ox.Literal]:
        """With SKOS-XL, a label is a resource that has the text."""
        texts = literals(found, predicate)
        for term in found.get(predicate, ()):
            texts += literals(self.resources.get(term, {}), _FORM)
        return sorted((text for text in texts if text.value.strip()), key=lambda text: text.value)

    def node_type(self, found: Properties, fallback: str | None) -> str | None:
        classes = map(canonical_iri, _classes(found))
        kinds = sorted({self.node_types[iri] for iri in classes if iri in self.node_types})
        if kinds:
            # Thesauri call every entry a concept, so any other type says more.
            below = self.vault.ontology.with_subtypes
            return min(kinds, key=lambda kind: (kind == "concept", len(set(below(kind)) & set(kinds))))
        if (written := first_text(found, f"{KG}type")) in self.vault.ontology.node_types:
            return written
        if not found.keys().isdisjoint(CONCEPTS_HAVE) and _FORM not in found:
            return self.node_types.get(f"{SKOS}Concept", fallback)
        return fallback if any(self.labels(found, predicate) for predicate in LABELS) else None

    def new_id(self, subject: Term, kind: str, title: str) -> str:
        """From the IRI, which outlives labels. Two IRIs that end alike get different ids."""
        plain = note_id = f"{kind}:{_slug(_local_name(subject)) or _slug(title) or 'untitled'}"
        digest, size = hashlib.sha256(subject.value.encode()).hexdigest(), 6
        while note_id in self.ids or self.imported_paths.intersection(self.vault.names.with_id(note_id)):
            note_id, size = f"{plain}-{digest[:size]}", size + 2
        return note_id

    def start(self, subject: Term, found: Properties, kind: str) -> None:
        texts = next((texts for name in LABELS if (texts := self.labels(found, name))), [])
        chosen = [text.value for text in _in_language(texts, self.language)]
        title = _one_line(chosen[0] if chosen else _local_name(subject)) or "Untitled"
        iri = subject.value if isinstance(subject, ox.NamedNode) else ""
        earlier = self.vault.imported.get(iri)
        note_id = (earlier and self.vault.names.notes[earlier].id) or first_text(found, f"{KG}id").strip()
        if not note_id or note_id in self.ids:
            note_id = self.new_id(subject, kind, title)
        self.ids.add(note_id)
        draft = self.drafts[subject] = ImportedNote(subject, title, note_id, iri=iri)
        draft.sources["title"] = LABELS
        others = (_one_line(t.value) for name in (*LABELS, *ALIASES) for t in self.labels(found, name))
        if aliases := [alias for alias in dict.fromkeys(others) if alias not in ("", title)]:
            draft.frontmatter["aliases"] = aliases
            draft.sources["aliases"] = ALIASES
        draft.frontmatter |= {"tags": [f"kg/{kind}"], "kg": {"id": note_id, "type": kind}}
        if iri:
            draft.frontmatter["iri"] = iri

    def id_of(self, term: Term) -> str | None:
        """The id of the note that `term` is, "" if that has none, and None if it is no note."""
        if term in self.drafts:
            return self.drafts[term].id
        path = self.vault.imported.get(term.value) if isinstance(term, ox.NamedNode) else None
        return self.vault.names.notes[path].id or "" if path else None

    def count(self, draft: ImportedNote, predicate: str, terms: Sequence[Term], becomes: str) -> None:
        self.tally.mapped[predicate, becomes] += len(terms)
        draft.counted.update((predicate, term) for term in terms)

    def field_values(self, terms: list[Term]) -> list[tuple[Term, Any]]:
        """The values that a field shows, each with the term that it comes from."""
        tagged = [term for term in terms if isinstance(term, ox.Literal) and term.language]
        others = set(tagged).difference(_in_language(tagged, self.language))
        values = []
        for term in (term for term in terms if term not in others):
            held = literals(self.resources.get(term, {}), f"{RDF}value")
            if isinstance(term, ox.Literal) or held:
                values.append((term, value_of(held[0] if held else term)))
            elif self.id_of(term) is not None:
                values.append((term, PendingLink(term)))
            elif isinstance(term, ox.NamedNode):
                values.append((term, term.value))
        return values

    def edge_bytes(self, target: Term) -> int:
        name = self.drafts[target].title if target in self.drafts else self.vault.imported[target.value]
        return _EDGE_OVERHEAD + len(f"{name}{name}{self.id_of(target)}".encode())

    def edges(self, draft: ImportedNote, predicate: str, name: str, terms: list[Term]) -> list[Term]:
        """Returns the targets that are notes. Only those make edges, and none do if they would not fit."""
        targets = [term for term in terms if self.id_of(term) is not None]
        edges = {*draft.edge_sources, *((name, term) for term in targets)}
        if sum(self.edge_bytes(term) for _, term in edges) > self.vault.limits.frontmatter_bytes:
            progress.notice(
                f'"{draft.title}" has no room for {len(targets):,} {name} edges, so it gets plain links. '
                "They are published alike. To have edges, raise limits.frontmatter_bytes before the import."
            )
            return []
        for term in targets:
            draft.edge_sources.setdefault((name, term), []).append(predicate)
        return targets

    def relationships(self, draft: ImportedNote, found: Properties) -> None:
        members = []
        if name := self.edge_types.get(f"{SKOS}member"):
            members = [t for head in found.get(_MEMBER_LIST, ()) for t in list_items(self.resources, head)]
            self.edges(draft, "", name, members)
        place = {term: number for number, term in enumerate(dict.fromkeys(members))}

        def rank(edge: tuple[str, Term]) -> tuple[str, int, str]:
            position = place.get(edge[1], len(place)) if edge[0] == name else 0
            return edge[0], position, self.id_of(edge[1]) or ""

        entries: list[dict[str, Any]] = []
        for kind, term in sorted(draft.edge_sources, key=rank):
            entries.append({"type": kind, "target": PendingLink(term)})
            if target_id := self.id_of(term):
                entries[-1]["target_id"] = target_id
        if entries:
            draft.frontmatter["related"] = list(dict.fromkeys(entry["target"] for entry in entries))
            draft.frontmatter["relationships"] = entries

    def classes(self, draft: ImportedNote, terms: list[Term]) -> None:
        kind = draft.frontmatter["kg"]["type"]
        for term in (term for term in terms if isinstance(term, ox.NamedNode)):
            if self.node_types.get(iri := canonical_iri(term.value)) == kind:
                self.tally.mapped[iri, f"type {kind}"] += 1
                draft.counted.add((_TYPE, term))

    def fill(self, draft: ImportedNote, found: Properties) -> None:
        front = draft.frontmatter
        fields: dict[str, list[Any]] = {}
        for predicate, terms in sorted(found.items()):
            own_field = key_of(predicate[len(FIELD) :]) if predicate.startswith(FIELD) else None
            if predicate == _TYPE:
                self.classes(draft, terms)
            elif name := self.edge_types.get(predicate):
                self.count(draft, predicate, self.edges(draft, predicate, name, terms), f"edge {name}")
            elif predicate in LABELS or predicate in ALIASES:
                self.count(draft, predicate, terms, "title or alias" if predicate in LABELS else "alias")
            elif predicate == _DEPRECATED:
                self.count(draft, predicate, terms, "kg.status")
                if Unquoted("true") in map(value_of, literals(found, predicate)):
                    front["kg"]["status"] = "deprecated"
            elif predicate in (f"{KG}id", f"{KG}type"):
                self.count(draft, predicate, terms, f"kg.{predicate[len(KG) :]}")
            elif (key := FIELDS.get(predicate, own_field)) and key not in _RESERVED and key[0] != "@":
                pairs = self.field_values(terms)
                self.count(draft, predicate, [term for term, _ in pairs], f"field {key}")
                fields.setdefault(key, []).extend(value for _, value in pairs)
                if pairs:
                    draft.sources.setdefault(key, []).append(predicate)
        front |= {key: one_or_list(values) for key, values in fields.items() if values}
        self.relationships(draft, found)


def count_rest(resources: Resources, kept: Container[Term], tally: Tally) -> None:
    """Count the statements about what is no note and hangs from none."""
    for subject, found in resources.items():
        if subject not in kept:
            first_class = min(_classes(found), default="")
            for predicate, terms in found.items():
                tally.unmapped[canonical_iri(first_class or predicate), NO_TYPE] += len(terms)


def foreign_drafts(
    resources: Resources, vault: VaultContents, language: str, fallback: str | None, tally: Tally
) -> list[ImportedNote]:
    """`fallback` is the node type of a resource that has a label and no class that maps."""
    spelt: Resources = {subject: {} for subject in sorted(resources, key=str)}
    for subject, found in resources.items():
        for predicate, terms in found.items():
            spelt[subject].setdefault(canonical_iri(predicate), []).extend(terms)
    reader = _ForeignReader(spelt, vault, language, tally)
    for subject, found in spelt.items():
        if kind := reader.node_type(found, fallback):
            reader.start(subject, found, kind)
    for subject, draft in reader.drafts.items():
        reader.fill(draft, spelt[subject])
    return list(reader.drafts.values())
