"""Maps the fields that the ontology declares, each read as its kind says."""

from collections.abc import Callable, Collection, Iterable

from kg2rdf.base import dates, scalars
from kg2rdf.base.terms import A, edge_iri, literal
from kg2rdf.base.text import fold
from kg2rdf.base.yamltree import Node
from kg2rdf.core.mapping.edges import Edges
from kg2rdf.core.mapping.facts import FIELD, Edge
from kg2rdf.core.mapping.fieldsets import Field, FieldSet
from kg2rdf.core.mapping.references import links_in, pieces
from kg2rdf.core.mapping.statements import Statements, as_written, integer, kg
from kg2rdf.core.notes.links import sole_link
from kg2rdf.core.notes.names import without_md
from kg2rdf.core.ontology.model import FieldRule


class DeclaredFields:
    def __init__(self, out: Statements, edges: Edges, describe_edges: bool):
        self.out = out
        self.edges = edges
        self.describe_edges = describe_edges
        self._positions: dict[tuple[str, str], int] = {}

    def add(self, subject: str, key: str, field: Field, items: Iterable[Node], inline: bool = False) -> None:
        """A statement for each value. The links of an `inline` field are the caller's to mention."""
        out, rule = self.out, field.rule
        for item in pieces(rule, items) if rule.split else items:
            if type(text := item.value) is not str:
                terms = [self._structure(field, item, inline)] if text else []
                if terms and field.link_names and not rule.kind:
                    out.add((subject, field.link_names, as_written(item), item.line))
            elif not text.strip():
                continue
            else:
                terms = self._linked(subject, key, field, item, inline) if rule.kind in ("link", "") else []
                terms = terms or [self._scalar(subject, rule, item, inline)]
            for term in terms:
                out.add((subject, field.predicate, term, item.line))
                for predicate in field.mapped:
                    out.add((subject, predicate, term, item.line))
                if rule.ordered:
                    self._place(subject, field, term, item.line)

    def _place(self, subject: str, field: Field, term: str, line: int) -> None:
        add, entry = self.out.add, self.out.part("item")
        key = subject, field.predicate
        position = self._positions[key] = self._positions.get(key, 0) + 1
        add((subject, kg.listItem, entry, line))
        add((entry, kg.field, field.predicate, line))
        add((entry, kg.position, integer(position), line))
        add((entry, kg.item, term, line))

    def _linked(self, subject: str, key: str, field: Field, item: Node, inline: bool) -> list[str]:
        """The notes that a value leads to."""
        out, rule, terms = self.out, field.rule, []
        edge_type = out.facts.edge_named_by(key) if subject == out.note else None
        links = links_in(out.facts, rule, item)
        if len(links) > 1 and not (edge_type or rule.kind or inline):
            return []  # text, as under a key with no rule
        for link, reference in links:
            target = reference and out.refer(reference, link)
            terms.append(out.link(link, target)[0])
            if field.link_names:
                name = link.name if reference else without_md(link.name.rpartition("/")[2])
                out.add((subject, field.link_names, literal(name), link.line))
            if edge_type and not (self.describe_edges or rule.by):
                out.add((subject, f"<{edge_iri(edge_type)}>", terms[-1], link.line))
            elif edge_type:
                edge = self.edges.add(Edge(FIELD, edge_type, edge_type, link, link.line, {}, item), target)
                out.add((edge, kg.key, literal(key), link.line))
                if rule.by:
                    out.add((edge, kg.by, literal(rule.by), link.line))
            elif not (inline or target):
                out.mention(link)
        return terms

    def _scalar(self, subject: str, rule: FieldRule, item: Node, inline: bool) -> str:
        """One that is not of the field's kind stays as written, for a shape to report."""
        out, text, is_date = self.out, str(item.value), rule.kind in ("date", "datetime")
        if "[" in text and not inline:
            out.mentions_in(item)
        if rule.kind == "text":
            # A block scalar ends in a newline that nobody wrote as text, and no listed value has spaces around it.
            term = literal(text.strip() if rule.values else text.rstrip("\n"))
            return f"{term}@{rule.language}" if rule.language else term
        if is_date and "[" in text and (daily_note := sole_link(text)):
            text = daily_note.name.rpartition("/")[2]
        if found := scalars.read_as(rule.kind, text, rule.format):
            return found.term
        if is_date and dates.is_ambiguous(text, with_time=rule.kind == "datetime"):
            out.add((subject, kg.ambiguousDate, literal(text), item.line))
            return literal(text)
        return out.reader(rule.name)(item)

    def _structure(self, field: Field, item: Node, inline: bool) -> str:
        """A mapping, or a list in a list."""
        out, pairs = self.out, item.value
        if not field.rule.kind:
            return out.nested(item)
        if not (field.inner and isinstance(pairs, dict)):
            if not inline:
                out.mentions_in(item)
            return as_written(item)
        inner = out.part("value")
        for name in field.classes:
            out.add((inner, A, name, item.line))
        for key, node in pairs.items():
            if declared := field.inner.by_key.get(key):
                self.add(inner, key, declared, node.items())
            elif node.value and not node.is_blank:
                out.field(inner, key, node)
                self.undeclared(inner, field.inner, key, node.line, lambda: pairs)
        return inner

    def undeclared(
        self, subject: str, fields: FieldSet, key: str, line: int, beside: Callable[[], Collection[str]]
    ) -> None:
        """Record a key that no rule declares, where that is a fault or may be a slip."""
        add = self.out.add
        if fields.closed and fold(key) not in fields.allowed:
            add((subject, kg.undeclaredKey, literal(key), line))
        if fields.near(key, ()) and (near := fields.near(key, beside())):
            meant, same_letters = near
            add((subject, kg.nearMiss, miss := self.out.part("key"), line))
            add((miss, kg.writtenKey, literal(key), line))
            is_own = subject == self.out.note
            mendable = is_own and same_letters and self.out.facts.lacks(meant)
            add((miss, kg.respelling if mendable else kg.nearestKey, literal(meant), line))
