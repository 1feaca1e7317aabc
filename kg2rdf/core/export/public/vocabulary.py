"""The OWL vocabulary of a publication: the terms that its data uses, and those that these refer to.

Other people's terms are declared, as OWL DL asks, and nothing more is said of them.
"""

from collections.abc import Iterator, Mapping, Set

from kg2rdf.base.terms import OWL, RDF, RDFS, SKOS, XSD, A, Triple, key_of, literal, triples_text
from kg2rdf.core.export.public.graph import PublicGraph
from kg2rdf.core.ontology.model import EdgeType, FieldRule, NodeType, mapped
from kg2rdf.core.ontology.owl import chain_axiom
from kg2rdf.core.ontology.profile import composite_edges, is_regular
from kg2rdf.core.publishing.discretion import Discretion
from kg2rdf.core.publishing.terms import PublicTerms

CLASS, OBJECT, DATATYPE, ANNOTATION = (
    f"<{OWL}{name}>" for name in ("Class", "ObjectProperty", "DatatypeProperty", "AnnotationProperty")
)
_BUILT_IN = tuple(f"<{namespace}" for namespace in (RDF, RDFS, OWL, XSD))
_SKOS_ANNOTATIONS = frozenset(
    f"<{SKOS}{name}>"
    for name in (
        *("prefLabel", "altLabel", "hiddenLabel", "note", "definition", "example"),
        *("changeNote", "editorialNote", "historyNote", "scopeNote"),
    )
)
_SUBCLASS, _SUBPROPERTY = f"<{RDFS}subClassOf>", f"<{RDFS}subPropertyOf>"
_INVERSE = f"<{OWL}inverseOf>"


class _Vocabulary:
    def __init__(self, graph: PublicGraph, terms: PublicTerms, also: Mapping[str, str]):
        self.graph, self.terms, self.ontology = graph, terms, terms.ontology
        self.kinds = dict(also) | {term: self._kind(term) for term in graph.by_predicate}
        """Every term to declare, with what it is."""
        self.kinds |= {term: CLASS for term in graph.by_class if term[0] == "<" and term not in self.kinds}
        self.items: dict[str, NodeType | EdgeType | FieldRule] = {}
        """What the ontology says of each of the vault's own terms."""
        self.axioms: list[Triple] = []
        self._fields(self._types())
        self._edges()

    def is_own(self, term: str) -> bool:
        return bool(self.terms.namespace) and term.startswith(self.terms.namespace, 1)

    def _kind(self, predicate: str) -> str:
        """OWL DL has no other kind of property than an annotation that takes both things and text."""
        are_text = {
            value[0] == '"' for values in self.graph.by_predicate[predicate].values() for value in values
        }
        if len(are_text) > 1 or predicate in _SKOS_ANNOTATIONS:
            return ANNOTATION
        return DATATYPE if True in are_text else OBJECT

    def _types(self) -> list[NodeType]:
        classes = {name: self.terms.of_type(name) for name in self.ontology.node_types}
        used = [name for name, terms in classes.items() if terms and terms[0] in self.kinds]
        kinds = [self.ontology.node_types[name] for name in self.ontology.with_supertypes(*used)]
        for kind in kinds:
            if not kind.equivalent and self.terms.namespace:
                self.items.setdefault(own := classes[kind.name][0], kind)
                above = [*mapped(kind), *(classes[parent][0] for parent in kind.parents)]
                self.kinds |= dict.fromkeys([own, *above], CLASS)
                self.axioms += [(own, _SUBCLASS, wider) for wider in above if not wider.startswith(_BUILT_IN)]
        named = {
            kind.name: classes[kind.name][0] for kind in kinds if not kind.equivalent and self.terms.namespace
        }
        for kind in (kind for kind in kinds if kind.name in named):
            others = (named[other] for other in kind.disjoint_with if other in named)
            self.axioms += [(named[kind.name], f"<{OWL}disjointWith>", other) for other in others]
        return kinds

    def _narrower(self, term: str, wider: str) -> None:
        """Only if the data bears it out: another type's field may have the same key and no such mapping."""
        if (
            term != wider
            and not wider.startswith(_BUILT_IN)
            and self.graph.pairs(term) <= self.graph.pairs(wider)
        ):
            self.kinds.setdefault(wider, self.kinds[term])
            self.axioms.append((term, _SUBPROPERTY, wider))

    def _fields(self, kinds: list[NodeType]) -> None:
        rules = [*self.ontology.fields.values(), *(rule for kind in kinds for rule in kind.fields.values())]
        for rule in (inner for outer in rules for inner in outer.with_nested()):
            for term in self.terms.own(rule.name):
                if term in self.kinds:
                    if rule.description or term not in self.items:
                        self.items[term] = rule
                    for wider in mapped(rule):
                        self._narrower(term, wider)

    def _edges(self) -> None:
        edges = self.ontology.edges
        public = {name: found[0] for name in edges if (found := self.terms.of_edge(name))}
        own = {name: term for name, term in public.items() if (term,) == self.terms.own(name)}
        used = [name for name, term in own.items() if self.kinds.get(term) == OBJECT]
        for name in used:
            edge, term = edges[name], own[name]
            near = [other for other in (edge.inverse, *edge.subproperty_of) if other and other in public]
            near = [other for other in near if self.kinds.setdefault(public[other], OBJECT) == OBJECT]
            used += [other for other in near if other in own and other not in used]
            chained = (other for other in own if other not in used and self._chains(other, {*used, other}))
            used += [other for other in chained if self.kinds.setdefault(own[other], OBJECT) == OBJECT]
            if edge.description or term not in self.items:
                self.items[term] = edge
            self.axioms += [
                (term, _SUBPROPERTY, own[up]) for up in edge.subproperty_of if up in near and up in own
            ]
            for wider in self.terms.of_edge(name)[1:]:
                self._narrower(term, wider)
            self.axioms += [(term, A, f"<{OWL}TransitiveProperty>")] * edge.transitive
            self.axioms += [(term, A, f"<{OWL}SymmetricProperty>")] * (edge.symmetric or edge.inverse == name)
            if edge.inverse and edge.inverse != name and edge.inverse in near:
                if edge.inverse in own and edges[edge.inverse].inverse == name:
                    self.axioms.append((term, _INVERSE, own[edge.inverse]))
                else:  # what follows from our term, and nothing about the other
                    back = f"_:inverse{len(self.axioms)}"
                    self.axioms += [(term, _SUBPROPERTY, back), (back, _INVERSE, public[edge.inverse])]
        self._between_edges({name: own[name] for name in used})

    def _chains(self, name: str, known: Set[str]) -> list[tuple[str, ...]]:
        """Those of this edge that have only `known` steps, since a part of a chain means something else."""
        whole = (chain for chain in self.ontology.edges[name].chain if known >= set(chain))
        return [chain for chain in whole if is_regular(self.ontology, name, chain)]

    def _between_edges(self, used: Mapping[str, str]) -> None:
        simple = used.keys() - composite_edges(self.ontology)
        for name, term in used.items():
            for chain in self._chains(name, used.keys()):
                self.axioms += chain_axiom(term, [used[step] for step in chain], f"chain{len(self.axioms)}")
            if name in simple:
                edge = self.ontology.edges[name]
                self.axioms += [(term, A, f"<{OWL}AsymmetricProperty>")] * edge.asymmetric
                others = (used[other] for other in edge.disjoint_with if other in simple)
                self.axioms += [(term, f"<{OWL}propertyDisjointWith>", other) for other in others]

    def settled_axioms(self) -> Iterator[Triple]:
        """A property and the one above it must be of one kind. One that is only an annotation can change."""
        related = {term for s, p, o in self.axioms if p != _SUBPROPERTY or o[0] == "_" for term in (s, o)}
        for term, predicate, wider in self.axioms:
            if predicate == _SUBPROPERTY and self.kinds.get(wider) == ANNOTATION and term not in related:
                self.kinds[term] = ANNOTATION
        for term, predicate, other in self.axioms:
            if predicate != _SUBPROPERTY or other[0] == "_" or self.kinds[term] == self.kinds[other]:
                yield term, predicate, other


def public_vocabulary(
    graph: PublicGraph,
    terms: PublicTerms,
    discretion: Discretion,
    axioms: PublicGraph,
    also: Mapping[str, str],
) -> str:
    """In N-Triples. `also` holds the vault's terms that the user's `axioms` name, each with its kind."""
    found = _Vocabulary(graph, terms, also)
    itself = f"<{terms.namespace}>" if terms.namespace else "_:vocabulary"
    triples = [(itself, A, f"<{OWL}Ontology>"), *found.settled_axioms()]
    if version := terms.ontology.version:
        triples.append((itself, f"<{OWL}versionInfo>", literal(version)))
    for term, kind in found.kinds.items():
        declared = graph.objects(term, [A]) | axioms.objects(term, [A])
        if not term.startswith(_BUILT_IN) and declared.isdisjoint((CLASS, OBJECT, DATATYPE, ANNOTATION)):
            triples.append((term, A, kind))
        if found.is_own(term) and term not in graph.predicates_of:
            item = found.items.get(term)
            name = item.name if item else key_of(term[len(terms.namespace) + 1 : -1])
            triples += [(term, f"<{RDFS}label>", literal(name)), (term, f"<{RDFS}isDefinedBy>", itself)]
            if description := discretion.description(item.description if item else ""):
                triples.append((term, f"<{RDFS}comment>", literal(description)))
    return triples_text(triples)
