"""Puts the user's own axioms and shapes into public terms, and leaves out what has none."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import (
    FIELD,
    FIRST,
    RDFS,
    REL,
    REST,
    SH,
    SHAPE,
    TYPE,
    Triple,
    edge_name,
    key_of,
    literal,
    text_of,
)
from kg2rdf.core.export.public.graph import PublicGraph
from kg2rdf.core.export.public.vocabulary import CLASS, DATATYPE, OBJECT
from kg2rdf.core.mapping.iris import Iris
from kg2rdf.core.model import Model
from kg2rdf.core.notes.note import OWN_KEYS
from kg2rdf.core.ontology.model import EdgeType, FieldRule, NodeType, mapped
from kg2rdf.core.publishing.discretion import Discretion
from kg2rdf.core.publishing.notes import UNPUBLISHED_KEYS
from kg2rdf.core.publishing.terms import PublicTerms, Terms
from kg2rdf.core.store.tokens import declared_prefixes, expand, iri_tokens, splice, tokenise

_OURS = "<urn:kg2rdf:"


def _sh(*names: str) -> frozenset[str]:
    return frozenset(f"<{SH}{name}>" for name in names)


_QUERIES, _DECLARATIONS = _sh("select", "ask", "construct"), _sh("prefixes", "declare")
_TARGETS = _sh("targetClass", "targetNode", "targetSubjectsOf", "targetObjectsOf")
_REMARKS = _sh("message", "name", "description") | {
    f"<{RDFS}{name}>" for name in ("label", "comment", "seeAlso")
}
_PROPERTY, _CLOSED, _IN, _PREFIX, _NAMESPACE = (
    f"<{SH}{name}>" for name in ("property", "closed", "in", "prefix", "namespace")
)


def _reached(triples: Sequence[Triple], starts: Iterable[str]) -> list[Triple]:
    """Those of the starts, and of the blank nodes that hang from them."""
    about = grouped((triple[0], triple) for triple in triples)
    nodes, found = list(seen := dict.fromkeys(starts)), []
    for node in nodes:
        for triple in about.get(node, ()):
            found.append(triple)
            if triple[2][0] == "_" and triple[2] not in seen:
                seen[triple[2]] = None
                nodes.append(triple[2])
    return found


def _tops(triples: Sequence[Triple]) -> list[str]:
    values = {value for _, _, value in triples}
    return list(dict.fromkeys(s for s, _, _ in triples if s[0] != "_" or s not in values))


def without_shapes(triples: Sequence[Triple], unwanted: Collection[str]) -> list[Triple]:
    """Less those nodes and what depends on them. A shape that nothing refers to only loses a property shape."""
    referring = grouped((o, (s, p)) for s, p, o in triples)
    closed = {s for s, p, _ in triples if p == _CLOSED}
    nodes = list(gone := dict.fromkeys(unwanted))
    for node in nodes:
        for subject, predicate in referring.get(node, ()):
            stands = predicate == _PROPERTY and subject not in referring and subject not in closed
            if not stands and subject not in gone:
                gone[subject] = None
                nodes.append(subject)
    return _reached([t for t in triples if t[0] not in gone and t[2] not in gone], _tops(triples))


class Translator:
    def __init__(
        self, model: Model, iris: Iris, terms: PublicTerms, graph: PublicGraph, discretion: Discretion
    ):
        """`iris` are those of the vault's own graph."""
        self.model, self.iris, self.terms, self.graph, self.discretion = model, iris, terms, graph, discretion
        self.kinds: dict[str, str] = {}
        """The classes and properties that the kept axioms name, each with its kind."""
        self.lacking: set[str] = set()
        """The terms that had no public one. A withheld note is not among them."""
        self._rules = grouped((rule.name, rule) for rule in model.ontology.fields_with_nested())

    def _choices(self, iri: str) -> Terms:
        terms = self.terms
        if iri.startswith(TYPE):
            return terms.of_type(self.model.schema.type_of_class.get(iri) or iri[len(TYPE) :])[:1]
        if iri.startswith(REL):
            return terms.of_edge(edge_name(iri))[:1]
        if iri.startswith(SHAPE):
            return (f"<{terms.namespace}shape.{iri[len(SHAPE) :]}>",) if terms.namespace else ()
        if not iri.startswith(FIELD):
            return ()
        rules = self._rules.get(key := key_of(iri[len(FIELD) :]), [])
        if key in OWN_KEYS or key in UNPUBLISHED_KEYS:
            return tuple(term for rule in rules for term in mapped(rule)[:1])
        edge = self.model.schema.edge_keys.get(key)
        plain = [term for rule in (*rules, None) for term in terms.of_field(key, rule)[:1]]
        return (*plain, *(terms.of_edge(edge)[:1] if edge else ()))

    def term(self, term: str) -> str:
        """Nothing, if it has no public form."""
        if term[0] == '"':
            return "" if self.discretion.forbids(text_of(term)) or _OURS in term else term
        if term[0] != "<":
            return term
        public, iri = self.discretion.iris, term[1:-1]
        if path := self.iris.path(iri):
            return "" if self.iris.names.notes[path].withheld else public.terms[path]
        if public.is_withheld(term) or self.iris.owner(iri) or iri.startswith(f"{self.iris.base}missing/"):
            return ""
        if not term.startswith(_OURS):
            return term
        if not (choices := self._choices(iri)):
            self.lacking.update([iri] if not iri.startswith(self.iris.base) else [])
        return next(filter(self.graph.uses, choices), choices[0] if choices else "")

    def _kind(self, term: str) -> str:
        if term.startswith(FIELD, 1):
            rules = self._rules.get(key_of(term[len(FIELD) + 1 : -1]), [])
            return OBJECT if any(rule.kind in ("link", "url", "mapping") for rule in rules) else DATATYPE
        return CLASS if term.startswith(TYPE, 1) else OBJECT if term.startswith(REL, 1) else ""

    def _is_wider(self, public: str) -> bool:
        """Whether it is someone else's term that only includes ours, so that an axiom would be false of it."""
        ontology = self.model.ontology
        items: tuple[NodeType | EdgeType | FieldRule, ...] = (
            *ontology.node_types.values(),
            *ontology.edges.values(),
            *(r for rs in self._rules.values() for r in rs),
        )
        is_own = self.terms.namespace and public.startswith(self.terms.namespace, 1)
        return not is_own and not any(public[1:-1] in item.equivalent for item in items)

    def axioms(self, triples: Sequence[Triple]) -> tuple[list[Triple], int]:
        """With how many are left out. One about a type that nothing published has goes without a word."""
        kept, left_out = list[Triple](), 0
        about, tops = grouped((triple[0], triple) for triple in triples), _tops(triples)
        blanks = [triple for triple in triples if triple[0][0] == "_"]
        axioms = [_reached(blanks, [top]) for top in tops if top[0] == "_"]
        for triple in (triple for top in tops if top[0] != "_" for triple in about[top]):
            axioms.append([triple, *(_reached(blanks, triple[2:]) if triple[2][0] == "_" else ())])
        for axiom in axioms:
            public = {term: self.term(term) for triple in axiom for term in triple}
            ours = {term: kind for term in public if (kind := self._kind(term))}
            if not all(public.values()) or any(self._is_wider(public[term]) for term in ours):
                self.lacking.update(
                    term[1:-1] for term in ours if public[term] and self._is_wider(public[term])
                )
                left_out += 1
            elif not ours or any(
                self.graph.uses(public[term])
                for term in (axiom[0][:1] if ours.get(axiom[0][0]) == CLASS else ours)
            ):
                kept += [(public[s], public[p], public[o]) for s, p, o in axiom]
                self.kinds |= {public[term]: kind for term, kind in ours.items()}
        return kept, left_out

    def _query(self, query: str, prefixes: Mapping[str, str]) -> str:
        """With every IRI in full, so that it needs no prefixes."""
        known, tokens = {**prefixes, **declared_prefixes(query)}, tokenise(query)
        edits = [
            (word.start, iri.end, "")
            for word, iri in zip(tokens, tokens[2:], strict=False)
            if word.text == "PREFIX"
        ]
        for token in iri_tokens(query):
            if (iri := expand(token, known)) is not None:
                if not (public := self.term(f"<{iri}>")):
                    return ""
                edits.append((token.start, token.end, public))
        text = splice(query, edits).strip()
        return "" if self.discretion.forbids(text) else literal(text)

    def _without_withheld_choices(self, triples: Sequence[Triple]) -> list[Triple]:
        """No published value is a withheld note, so `sh:in` means the same without it."""
        first, rest = ({s: o for s, p, o in triples if p == predicate} for predicate in (FIRST, REST))
        cells = [o for _, p, o in triples if p == _IN]
        for cell in cells:
            cells += [rest[cell]] if cell in rest and rest[cell] not in cells else []
        skipped = {
            cell: rest[cell] for cell in cells if cell in rest and self.iris.path(first.get(cell, "")[1:-1])
        }
        skipped = {cell: after for cell, after in skipped.items() if not self.term(first[cell])}
        for _ in list(skipped):
            skipped = {cell: skipped.get(after, after) for cell, after in skipped.items()}
        return [(s, p, skipped.get(o, o)) for s, p, o in triples if s not in skipped]

    def shapes(self, triples: Sequence[Triple]) -> tuple[list[Triple], int]:
        """With how many places had no public form. Blank nodes keep their labels."""
        said = {(s, p): o for s, p, o in triples}
        prefixes = self.model.prefixes(self.iris.base) | {
            text_of(name): text_of(said[s, _NAMESPACE])
            for (s, p), name in said.items()
            if p == _PREFIX and name[0] == said.get((s, _NAMESPACE), " ")[0] == '"'
        }
        # kg:code, kg:remedy and their like only say how kg2rdf reports a result.
        plain = [t for t in triples if t[1] not in _DECLARATIONS and not t[1].startswith(_OURS)]
        found, faulty, aimed = list[Triple](), set[str](), dict[str, bool]()
        for subject, predicate, value in self._without_withheld_choices(_reached(plain, _tops(triples))):
            is_query = predicate in _QUERIES and value[0] == '"'
            public = self._query(text_of(value), prefixes) if is_query else self.term(value)
            if predicate in _TARGETS:  # a shape for what is not published would only tell that it exists
                is_idle = not public or (bool(self._kind(value)) and not self.graph.uses(public))
                aimed[subject] = aimed.get(subject, False) or not is_idle
                if is_idle and (public or self.iris.path(value[1:-1])):
                    continue
            if public and self.term(subject):
                found.append((subject, predicate, public if is_query else value))
            elif predicate not in _REMARKS:
                faulty.add(subject)
        values = {value for _, _, value in found}
        idle = [shape for shape, is_aimed in aimed.items() if not is_aimed and shape not in values]
        # A faulty blank node with no triple left must not make the nodes below it look like shapes of their own.
        kept = _reached(without_shapes(found, [*faulty, *idle]), _tops(triples))
        return [(self.term(s), p, o if p in _QUERIES else self.term(o)) for s, p, o in kept], len(faulty)
