"""What one revision says about a subject, in a form that no numbering, order or move can change."""

import contextlib
import functools
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import FIELD, FIRST, KG, NIL, RDF, REST, XSD, A, key_of, prefixed
from kg2rdf.changes.versions import Version
from kg2rdf.core.mapping.iris import is_part
from kg2rdf.core.mapping.statements import LABEL, kg
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.store.dataset import from_ntriples

ID = "<@id>"
"""Stands as the predicate of a note's declared IRI."""
INCLUDED = "<@included>"
"""Stands as the predicate of a nested value that nothing points to, such as one under `@reverse`."""

_EDGE_FORMS = (kg.relationship, kg.shorthand, kg.fieldEdge)
_BARE = {XSD + name for name in ("integer", "decimal", "boolean", "date", "dateTime")}
_IS_BARE = re.compile(r"-?[0-9][0-9.:TZ+-]*|true|false").fullmatch
Pair = tuple[str, str]


class Value(NamedTuple):
    key: str
    """Equal in two revisions where the value is the same."""
    text: str
    plain: str | None
    """An IRI or a literal's text."""
    gist: frozenset[str]
    """The notes and texts in it, whatever their keys and datatypes."""
    items: tuple["Value", ...] = ()
    """Of an ordered list."""


class Fact(NamedTuple):
    predicate: str
    value: Value
    inferred: bool
    metadata: Value | None = None
    """Of an edge."""
    holds: bool = True
    """False for an edge that is withdrawn."""
    field: str = ""
    """The key that an edge is written under."""


def _gist(values: Iterable[Value]) -> frozenset[str]:
    return frozenset().union(*(value.gist for value in values))


def _listed(items: list[Value]) -> Value:
    key, text = " ".join(item.key for item in items), ", ".join(item.text for item in items)
    return Value(f"({key})", f"({text})", None, _gist(items), tuple(items))


class Facts:
    def __init__(self, version: Version, note_keys: Mapping[str, str]):
        """`note_keys` gives a path the key that its note keeps when it moves. Any other note goes by its IRI."""
        self.version, self.iris, self._note_keys = version, version.iris, note_keys
        # The longest namespace makes the shortest name.
        named = version.model.prefixes(self.iris.base).items()
        self._prefixes = dict(sorted(named, key=lambda pair: -len(pair[1])))
        self._term = functools.cache(self._read_term)
        self.name = functools.cache(self._name)

    def is_part(self, term: str) -> bool:
        return term[0] == "<" and ";" in term and is_part(term[1:-1], self.iris.base)

    def pairs(self, subject: str, inferred: bool = False) -> list[Pair]:
        graph = self.version.inferred if inferred else self.version.written
        return [(pair[:cut], pair[cut + 1 :]) for pair in graph.get(subject, ()) for cut in [pair.index(" ")]]

    @functools.cached_property
    def _holders(self) -> dict[str, list[str]]:
        """What points to each part."""
        said = self.version.written.items()
        near = ((pair.partition(" ")[2], subject) for subject, pairs in said for pair in pairs if ";" in pair)
        return grouped((value, subject) for value, subject in near if self.is_part(value))

    @functools.cached_property
    def _unheld(self) -> dict[str, list[str]]:
        """By note, the parts of it that nothing points to."""
        parts = (term for term in self.version.written if term not in self._holders and self.is_part(term))
        return grouped(
            (f"<{self.iris.of(path)}>", part) for part in parts if (path := self.iris.owner(part[1:-1]))
        )

    def roots(self, subject: str) -> set[str]:
        """The notes or named resources among whose facts a subject's triples are."""
        if not self.is_part(subject):
            return {subject}
        if subject not in self.version.written:
            return set()
        found, seen, waiting = set(), {subject}, [subject]
        for term in waiting:
            if not self.is_part(term):
                found.add(term)
            elif term in self._holders:
                waiting += (fresh := set(self._holders[term]) - seen)
                seen |= fresh
            elif path := self.iris.owner(term[1:-1]):
                found.add(f"<{self.iris.of(path)}>")
        return found

    def _name(self, term: str) -> str:
        if term == A:
            return "a"
        if term in (ID, INCLUDED):
            return term[1:-1]
        if term.startswith(f"<{FIELD}"):
            key = key_of(term[1 + len(FIELD) : -1])
            return "field:" + (
                key if re.fullmatch(r"[\w@.:-]+", key) else json.dumps(key, ensure_ascii=False)
            )
        return term if (short := prefixed(term[1:-1], self._prefixes)) == term[1:-1] else short

    def _literal(self, term: str) -> Value:
        quoted, _, suffix = term.rpartition('"')
        text, datatype = quoted[1:], suffix[3:-1] if suffix[:1] == "^" else ""
        if "\\" in text:
            triple: Any = next(from_ntriples(f"{A} {A} {term} ."))
            text = triple.object.value
        if datatype == f"{RDF}JSON":
            with contextlib.suppress(ValueError, RecursionError):
                text = json.dumps(json.loads(text), ensure_ascii=False, sort_keys=True)
                return Value(f"{json.dumps(text)}{suffix}", f"{text}^^rdf:JSON", text, frozenset([text]))
        shown = json.dumps(text, ensure_ascii=False) + (f"^^{self.name(suffix[2:])}" if datatype else suffix)
        return Value(term, text if datatype in _BARE and _IS_BARE(text) else shown, text, frozenset([text]))

    def _read_term(self, term: str) -> Value:
        if term[0] == '"':
            return self._literal(term)
        if term == NIL:
            return _listed([])
        key, text, iri = term, self.name(term), term[1:-1]
        kind, _, name = iri.removeprefix(self.iris.base).partition("/")
        if (path := self.iris.path(iri)) is not None:
            key = json.dumps([self._note_keys[path]]) if path in self._note_keys else term
            text = f"[[{without_md(path)}]]"
        elif iri.startswith(self.iris.base) and kind in ("missing", "file", "blank"):
            key, labels = f"{kind}/{name}", [value for p, value in self.pairs(term) if p == LABEL]
            name = str(self._literal(labels[0]).plain) if labels and kind != "blank" else unquote(name)
            text = {"missing": f"[[{name}]] (missing)", "file": f"[[{name}]]", "blank": f"_:{name}"}[kind]
        return Value(key, text, iri, frozenset([iri if key == term else key]))

    def value(self, term: str, inferred: bool = False, within: tuple[str, ...] = ()) -> Value:
        """A part is its content. With `inferred`, that takes in what is inferred of it."""
        if not self.is_part(term):
            return self._term(term)
        if term in within:
            return Value("…", "…", None, frozenset())
        within, cell, items = (*within, term), term, []
        while self.is_part(cell) and (pairs := dict(self.pairs(cell))).keys() == {FIRST, REST}:
            items.append(self.value(pairs[FIRST], inferred, within))
            cell = pairs[REST]
        if cell == NIL:
            return _listed(items)
        return self._mapping(
            self.pairs(term) + (self.pairs(term, True) if inferred else []), inferred, within
        )

    def _with_lists(
        self, pairs: list[Pair], inferred: bool, within: tuple[str, ...]
    ) -> list[tuple[str, Value]]:
        """The places of each ordered field become one list."""
        places = grouped(
            (place[kg.field], (int(place[kg.position].split('"')[1]), place[kg.item]))
            for place in (dict(self.pairs(term)) for predicate, term in pairs if predicate == kg.listItem)
        )
        found = [(p, self.value(term, inferred, within)) for p, term in pairs if p != kg.listItem]
        for field, items in places.items():
            found.append((field, _listed([self.value(term, inferred, within) for _, term in sorted(items)])))
        return found

    def _mapping(self, pairs: list[Pair], inferred: bool = False, within: tuple[str, ...] = ()) -> Value:
        found = self._with_lists(pairs, inferred, within)
        key = " ".join(sorted(f"{predicate} {value.key}" for predicate, value in found))
        ordered = {
            predicate for predicate, value in found if value.items and predicate.startswith(f"<{FIELD}")
        }
        shown = grouped(sorted((p, value.text) for p, value in found if value.items or p not in ordered))
        text = "; ".join(
            f"{self.name(p).removeprefix('kg:' if p.startswith(f'<{KG}') else 'field:')}: {', '.join(texts)}"
            for p, texts in shown.items()
        )
        return Value(f"{{{key}}}", f"{{{text}}}", None, _gist(value for p, value in found if p != A))

    def _edge(self, form: str, edge: str, said: set[Pair]) -> tuple[Fact, Pair]:
        """The fact of an edge, and the triple that it stands for."""
        pairs = self.pairs(edge)
        by = dict(pairs)
        if kg.predicate not in by or kg.target not in by:
            return Fact(form, self.value(edge), False), (form, edge)
        triple = predicate, target = by[kg.predicate], by[kg.target]
        # A target_id that is right says nothing that the target does not.
        implied = {(kg.targetId, value) for p, value in self.pairs(target) if p == kg.id}
        rest = [
            pair for pair in pairs if pair[0] not in (kg.predicate, kg.target, kg.key) and pair not in implied
        ]
        field = str(self._literal(by[kg.key]).plain) if kg.key in by else ""
        metadata = self._mapping(rest) if rest else None
        return Fact(predicate, self.value(target), False, metadata, triple in said, field), triple

    def _about(self, subject: str) -> Iterator[Fact]:
        pairs = self.pairs(subject)
        said, skipped = set(pairs), set()
        for form, edge in (pair for pair in pairs if pair[0] in _EDGE_FORMS):
            fact, triple = self._edge(form, edge, said)
            skipped |= {(form, edge), triple, (kg.related, triple[1])}
            yield fact
        is_only_a_name = self._term(subject).key.startswith(("missing/", "file/"))
        unsaid = (kg.unreadable, LABEL) if is_only_a_name else (kg.unreadable,)
        pairs = [pair for pair in pairs if pair not in skipped and pair[0] not in unsaid]
        pairs += [(INCLUDED, part) for part in self._unheld.get(subject, ())]
        yield from (Fact(predicate, value, False) for predicate, value in self._with_lists(pairs, False, ()))
        yield from (Fact(predicate, self.value(term), True) for predicate, term in self.pairs(subject, True))
        for predicate, term in pairs:
            is_nested = predicate != kg.listItem and self.is_part(term)
            if is_nested and (whole := self.value(term, True)).key != self.value(term).key:
                yield Fact(predicate, whole, True)
        iri = subject[1:-1]
        if (path := self.iris.path(iri)) and iri != self.iris.minted(path):
            yield Fact(ID, Value(subject, self.name(subject), iri, frozenset([iri])), False)

    def about(self, subject: str) -> dict[tuple[object, ...], Fact]:
        """Each under a key that is the same in any revision. Two nested values that are alike are still two."""
        found: dict[tuple[object, ...], Fact] = {}
        seen: Counter[tuple[object, ...]] = Counter()
        for fact in self._about(subject):
            key = fact.predicate, fact.value.key, fact.inferred, fact.metadata and fact.metadata.key
            seen[key] += fact.value.plain is None
            found[*key, seen[key]] = fact
        return found
