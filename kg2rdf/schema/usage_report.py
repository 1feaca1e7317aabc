"""`ontology show --usage`: the types, fields and tags that the notes use, and how a query names each."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import asdict, dataclass
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, FIELD, KG, RDF, RDFS, SKOS, field_iri, key_of, type_iri
from kg2rdf.base.text import fold, shorten
from kg2rdf.core.mapping.facts import type_names
from kg2rdf.core.store.dataset import UNREASONED
from kg2rdf.core.store.named import package_query
from kg2rdf.core.store.sparql import Term
from kg2rdf.core.store.wording import in_query, kind_of
from kg2rdf.session.snapshot import Snapshot
from kg2rdf.session.vault import Vault

_SAMPLES = 3
_SAMPLE_WIDTH = 40
_TAG = ox.NamedNode(f"{KG}tag")
_LABEL, _TYPE = ox.NamedNode(f"{RDFS}label"), ox.NamedNode(f"{RDF}type")
_OWN_KEYS = {f"{SKOS}altLabel": "aliases", f"{KG}related": "related"}

_Values = Mapping[tuple[ox.NamedNode, ...], list[tuple[str, Term]]]
"""For each path of properties, the notes that have it, each with a value."""


@dataclass(frozen=True)
class TypeUsage:
    name: str
    """As `--type` takes it."""
    notes: int
    terms: list[str]
    """What follows `?note` in a query. There are several if the notes give the type in several ways."""
    samples: list[str]
    """Titles."""


@dataclass(frozen=True)
class FieldUsage:
    name: str
    """A key inside a mapping is `outer.inner`."""
    notes: int
    term: str
    edge: str | None
    """The typed edge that its links also make."""
    kinds: dict[str, int]
    """How many notes have a value of each kind."""
    samples: list[str]
    """The commonest values."""


@dataclass(frozen=True)
class TagUsage:
    name: str
    notes: int
    term: str
    samples: list[str]
    """Titles."""


@dataclass(frozen=True)
class Usage:
    """Each list starts with what the most notes use. Templates and excluded files are only counted."""

    notes: int
    templates: int
    excluded: int
    types: list[TypeUsage]
    fields: list[FieldUsage]
    tags: list[TagUsage]

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


def _commonest(items: Iterable[str]) -> dict[str, int]:
    return dict(sorted(Counter(items).items(), key=lambda pair: (-pair[1], pair[0])))


class _Survey:
    def __init__(self, snapshot: Snapshot):
        self.snapshot, self.dataset = snapshot, snapshot.dataset(infer=False)
        paths = (path for path in snapshot.names.notes if not snapshot.settings.obsidian.sets_aside(path))
        self.notes = {snapshot.iris.of(path) for path in paths}
        # A missing note has a label for each spelling, so they are sorted for the same one to win each time.
        self.titles = dict(sorted((iri, label.value) for iri, label in self._pairs(_LABEL)))
        if snapshot.settings.contexts:  # which can give a note more labels than its title
            self.titles |= {
                snapshot.iris.of(path): snapshot.names.title(path) for path in snapshot.names.notes
            }
        self.values = self._values()

    def _pairs(self, key: ox.NamedNode, value: Term | None = None) -> Iterable[tuple[str, Term]]:
        triples: Iterable[Any] = self.dataset.triples(ASSERTED, None, key, value)
        return ((triple.subject.value, triple.object) for triple in triples)

    def _values(self) -> _Values:
        held = defaultdict(list)
        for (iri,) in self.dataset.select(package_query("schema", "usage-keys"), graphs=[ASSERTED]):
            if iri.startswith(FIELD) or iri in (_TAG.value, *_OWN_KEYS):
                for holder, value in self._pairs(key := ox.NamedNode(iri)):
                    held[holder].append((key, value))
        found = defaultdict(list)
        waiting: list[tuple[str, str, tuple[ox.NamedNode, ...]]] = [(note, note, ()) for note in self.notes]
        for note, holder, path in waiting:
            for key, value in held.get(holder, ()):
                found[*path, key].append((note, value))
                if self._kind(value) == "mapping":
                    waiting.append((note, value.value, (*path, key)))
        return found

    def _kind(self, value: Term) -> str:
        return kind_of(value, self.snapshot.settings.base, self.snapshot.iris.declaring)

    def _term(self, term: Term) -> str:
        return in_query(term, self.dataset.prefixes)

    def _some_titles(self, notes: Collection[str]) -> list[str]:
        return [shorten(title, _SAMPLE_WIDTH) for title in sorted({self.titles[n] for n in notes})[:_SAMPLES]]

    def types(self) -> Iterable[TypeUsage]:
        key = ox.NamedNode(field_iri(self.snapshot.settings.type_field))
        rows = self.snapshot.select("graph/types", {"field": key}, infer=False)
        members, classes, written = defaultdict(set), defaultdict(set), defaultdict(list)
        for note, name, linked, path, *_ in rows:
            if note in self.notes:
                members[type_names(path or name, linked, path and name)[0]].add(note)
        ontology = self.snapshot.model.ontology
        declared = {type_iri(name): fold(name) for name in ontology.node_types if ontology.has_schema}
        for own, iri in self.dataset.select(package_query("schema", "usage-classes"), graphs=UNREASONED):
            term = f"a {self._term(ox.NamedNode(iri))}"
            for note, _ in self._pairs(_TYPE, ox.NamedNode(own)):
                classes[fold(iri), note].add(term)
                if iri in declared and note in self.notes:  # with a schema, --type takes the parents too
                    members[declared[iri]].add(note)
        for note, value in self.values.get((key,), ()):
            step = ""
            if self._kind(value) == "link":
                step, value = "/rdfs:label", ox.Literal(self.titles[value.value])
            written[type_names(value.value)[0], note].append(f"{self._term(key)}{step} {self._term(value)}")
        for name, notes in members.items():
            ways = (classes.get((fold(type_iri(name)), note)) or written[name, note] for note in notes)
            terms = list(_commonest(term for way in ways for term in way))
            yield TypeUsage(name, len(notes), terms, self._some_titles(notes))

    def _sample(self, value: Term) -> str:
        if self._kind(value) == "link":
            return f"[[{shorten(self.titles.get(value.value, value.value), _SAMPLE_WIDTH)}]]"
        return shorten(value.value, _SAMPLE_WIDTH)

    def fields(self) -> Iterable[FieldUsage]:
        edges = defaultdict(set)
        for key, edge in self.dataset.select(package_query("schema", "usage-edges"), graphs=[ASSERTED]):
            edges[key].add(self._term(ox.NamedNode(edge)))
        for path, uses in self.values.items():
            if path != (_TAG,):
                name = ".".join(_OWN_KEYS.get(p.value) or key_of(p.value.removeprefix(FIELD)) for p in path)
                kinds = {(note, self._kind(value)) for note, value in uses}
                samples = _commonest(self._sample(v) for _, v in uses if self._kind(v) != "mapping")
                yield FieldUsage(
                    name,
                    len({note for note, _ in uses}),
                    "/".join(map(self._term, path)),
                    min(edges[name], default=None),
                    _commonest(kind for _, kind in kinds),
                    list(samples)[:_SAMPLES],
                )

    def tags(self) -> Iterable[TagUsage]:
        members = defaultdict(set)
        for note, tag in self.values.get((_TAG,), ()):
            members[tag].add(note)
        for tag, notes in members.items():
            yield TagUsage(tag.value, len(notes), f"kg:tag {self._term(tag)}", self._some_titles(notes))


def usage_in(snapshot: Snapshot) -> Usage:
    def ranked(items: Iterable[Any]) -> list[Any]:
        return sorted(items, key=lambda item: (-item.notes, item.name, repr(item)))

    survey = _Survey(snapshot)
    paths, notes = snapshot.names.notes, len(survey.notes)
    templates = sum(map(snapshot.settings.obsidian.is_template, paths))
    lists = map(ranked, (survey.types(), survey.fields(), survey.tags()))
    return Usage(notes, templates, len(paths) - notes - templates, *lists)


def usage(vault: Vault) -> Usage:
    """Each type, field and tag that the notes use, with or without a schema."""
    return vault.session.read(usage_in)
