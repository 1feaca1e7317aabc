"""Sets what a note says beside what was published of it, to tell which rules can still be judged there."""

import functools
from collections.abc import Mapping
from typing import NamedTuple

from kg2rdf.base import scalars
from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import REL, SKOS, A, edge_name, field_iri, link_name_iri, text_of
from kg2rdf.core.export.public.graph import PublicGraph
from kg2rdf.core.mapping.contexts import expand
from kg2rdf.core.mapping.fieldsets import FieldSet
from kg2rdf.core.mapping.iris import is_part
from kg2rdf.core.mapping.statements import LABEL, kg
from kg2rdf.core.notes.note import ALIAS_KEYS, OWN_KEYS
from kg2rdf.core.ontology.model import FieldRule, mapped
from kg2rdf.core.publishing.notes import UNPUBLISHED_KEYS, PublicNote
from kg2rdf.core.publishing.terms import Terms

_USUAL: dict[str, Terms] = {"title": (LABEL,)} | dict.fromkeys(ALIAS_KEYS, (f"<{SKOS}altLabel>",))
_PROBE = "urn:kg2rdf:probe"


@functools.lru_cache(maxsize=4096)
def _under_context(contexts: str, key: str) -> Terms:
    try:
        quads = expand(contexts, [{"@id": _PROBE, key: _PROBE}])
    except SyntaxError:
        return ()
    return tuple(f"<{quad.predicate.value}>" for quad in quads if quad.subject.value == _PROBE)[:1]  # type: ignore[union-attr]


class Holder(NamedTuple):
    """A note, or a mapping in one."""

    private: str
    public: str
    fields: FieldSet


class Values(NamedTuple):
    """Those of one field of one holder."""

    predicates: Terms
    """Where they are published. None, if they are not."""
    is_written: bool
    expected: set[str]
    """What the written ones come to, less the links that are left out."""
    found: set[str]
    """All that the published graph has there, which may come from other fields and from inference too."""
    is_whole: bool
    """Whether a test of their kind means the same in both."""
    is_verbatim: bool
    """Whether a test of their text does too."""
    names: list[str]
    """Of its links as written, where a rule judges them."""
    inner: list[Holder]


class ComparedNote:
    def __init__(self, note: PublicNote, graph: PublicGraph, unwritten: Mapping[str, str]):
        """`unwritten` has the public term of each note not yet written."""
        self.note, self.graph, self.unwritten, self.terms = note, graph, unwritten, note.terms
        self.me = note.me
        self.holder = Holder(note.out.note, note.me, note.facts.declared)
        self._said = grouped(((s, p), o) for s, p, o, _ in note.out.statements)
        self.classes = set(self.said(self.holder, A))
        """The vault's own, as asserted."""
        self.is_typed = bool(self.said(self.holder, kg.type) or self.said(self.holder, kg.matchedType))

    def said(self, holder: Holder, predicate: str) -> list[str]:
        return self._said.get((holder.private, predicate), [])

    def public(self, term: str) -> str:
        found = self.note.values.value(term)
        return self.unwritten.get(found, found)

    def linked(self, name: str) -> str:
        return self.public(self.note.out.resolve(name, 1)[0])

    def _in_context(self, *keys: str) -> Terms | None:
        linked = self.note.out.as_linked
        covered = [key for key in keys if linked.covers(key)] if linked else []
        return _under_context(linked.values.contexts, covered[0]) if linked and covered else None

    def predicates(self, holder: Holder, key: str) -> Terms:
        field = holder.fields.by_key.get(key)
        rule = field.rule if field else None
        plain = self.terms.of_field(key, rule)[:1]
        if holder is not self.holder:
            return plain
        outside = mapped(rule)[:1] if rule else ()
        if (given := self._in_context(key, *(rule.aliases if rule else ()))) is not None:
            return given or outside
        if key in OWN_KEYS or key in UNPUBLISHED_KEYS:
            return outside or _USUAL.get(key, ())
        if not (edge := self.note.facts.edge_named_by(key)):
            return plain
        has_text = any(term[0] == '"' for term in self.said(holder, f"<{field_iri(key)}>"))
        return tuple(dict.fromkeys(self.terms.of_edge(edge, rule)[:1] + plain * has_text))

    def values(self, holder: Holder, rule: FieldRule) -> Values:
        predicates = self.predicates(holder, rule.name)
        written = self.said(holder, f"<{field_iri(rule.name)}>")
        found, expected = self.graph.objects(holder.public, predicates), set[str]()
        is_verbatim, inner, field = True, [], holder.fields.by_key.get(rule.name)
        for term in written:
            value = self.public(term)
            if term[0] == '"':
                address = None if value in found or rule.kind else scalars.read_as("url", text_of(term))
                value = self.public(address.term) if address else value
                is_verbatim &= value in (term, f"<{text_of(term)}>", "")
            elif field and field.inner and is_part(term[1:-1], self.note.out.iris.base):
                inner.append(Holder(term, value, field.inner))
            expected.add(value)
        expected.discard("")
        others = (term for term in found - expected if term[0] == '"' or rule.kind != "link")
        # A date that can be read two ways is only warned of.
        is_whole = (
            expected <= found and not any(others) and expected.isdisjoint(self.said(holder, kg.ambiguousDate))
        )
        names = list(map(text_of, self.said(holder, f"<{link_name_iri(rule.name)}>")))
        return Values(
            predicates, bool(written), expected, found, is_whole, is_whole and is_verbatim, names, inner
        )

    def _given_to_entries(self) -> dict[tuple[str, str], list[str]]:
        """The properties that the context gives each entry of `relationships`, by its type and its target."""
        out = self.note.out
        said = grouped(((o, line), p) for s, p, o, line in out.linked if s == out.note)
        return grouped(
            ((stated.type, self.public(target)), predicate)
            for _, stated, target in out.entries
            for predicate in said.get((target, stated.line), ())
        )

    def edges(self) -> list[tuple[str, Terms, str]]:
        """Each asserted edge's type, the property that tells it best, and its target."""
        found, given, graph = [], self._given_to_entries(), self.graph.written
        for subject, predicate, value in self.note.premises:
            if subject == self.me and predicate.startswith(REL, 1):
                name, target = edge_name(predicate[1:-1]), self.unwritten.get(value, value)
                usual = (*self.predicates(self.holder, name), *self.terms.of_edge(name))
                choices = (*given.get((name, target), ()), *usual)
                used = tuple(p for p in choices if target in graph.objects(self.me, [p]))
                found.append((name, used[:1], target))
        return found
