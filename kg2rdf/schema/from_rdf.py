"""Makes node types, fields and edges of an ontology in OWL or RDFS, and of the SHACL shapes beside it."""

import contextlib
import dataclasses
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pyoxigraph as ox

from kg2rdf.base.terms import OWL, RDF, RDFS
from kg2rdf.core.ontology.model import EdgeType, FieldRule, NodeType, Ontology
from kg2rdf.core.shacl.graph import Unsupported
from kg2rdf.schema.from_shacl import ShapeReader, count_claim, values_claim
from kg2rdf.schema.losses import Loss
from kg2rdf.schema.rdf_claims import Claims, rules_of
from kg2rdf.schema.rdf_source import RdfSource
from kg2rdf.schema.rdf_terms import EVERYTHING, SCHEMA_ORG, Claim, Terms

_TRAITS = {
    name.lower(): f"{OWL}{name}Property" for name in ("Transitive", "Symmetric", "Irreflexive", "Asymmetric")
}
_LINKS = (f"{OWL}ObjectProperty", *_TRAITS.values())
_PROPERTIES = (f"{RDF}Property", f"{OWL}DatatypeProperty", f"{OWL}FunctionalProperty", *_LINKS)
_OF_A_PROPERTY = (
    *(RDFS + name for name in ("domain", "range", "subPropertyOf")),
    *(f"{OWL}inverseOf", *(f"{schema}domainIncludes" for schema in SCHEMA_ORG)),
)
_INVERSES = (f"{OWL}inverseOf", *(f"{schema}inverseOf" for schema in SCHEMA_ORG))
_CHECKED = (
    "The source would infer from this, or only suggest it. Here a note that departs from it is a finding."
)


class _Reader:
    def __init__(self, source: RdfSource):
        self.source, self.graph, self.terms = source, source.graph, Terms(source)
        self.claims: dict[str | None, Claims] = {None: {}}
        """By the name of the type, where None is every note."""
        self.about: dict[Any, Claim] = {}
        self.edges: dict[Any, dict[str, Any]] = {}

    def _checked(self, node: Any, construct: str) -> None:
        self.source.lose(node, construct, "stricter", _CHECKED)

    def read_declarations(self) -> None:
        source, terms = self.source, self.terms
        named = [node for node in self.graph.subjects() if isinstance(node, ox.NamedNode)]
        for node in named:
            is_class = self.graph.is_class(node) or self.graph.all(node, f"{RDFS}subClassOf")
            if is_class and node.value not in EVERYTHING and not terms.is_datatype(node):
                terms.type_name(node)
        for node in named:
            is_annotation = ox.NamedNode(f"{OWL}AnnotationProperty") in self.graph.all(node, f"{RDF}type")
            is_used_as_one = not self.graph.about(node).keys().isdisjoint(_OF_A_PROPERTY)
            if source.is_a(node, *_PROPERTIES) or (is_used_as_one and not is_annotation):
                terms.key(node)
        for node in list(terms.keys):
            self._property(node)
        for node, name in list(terms.types.items()):
            for predicate in (f"{RDFS}subClassOf", f"{OWL}equivalentClass"):
                for wider in self.graph.all(node, predicate):
                    if isinstance(wider, ox.BlankNode) and self._restriction(wider, name):
                        source.use(node, predicate, wider)
                        if predicate.startswith(OWL):
                            source.lose(
                                node, predicate, "looser", "A note that fits it does not get the type."
                            )

    def _choices(self, node: Any, predicate: str) -> list[Any]:
        """The classes or datatypes under rdfs:domain or rdfs:range."""
        found = {value: self.terms.choices(value) for value in self.graph.all(node, predicate)}
        for value in filter(found.get, found):
            self.source.use(node, predicate, value)
        if sum(map(bool, found.values())) > 1:
            self.source.lose(
                node, predicate, "looser", "It has several, which all hold. Here any one will do."
            )
        return [choice for choices in found.values() for choice in choices]

    def _included(self, node: Any, name: str) -> list[Any]:
        return [found for schema in SCHEMA_ORG for found in self.source.named_objects(node, schema + name)]

    def _property(self, node: Any) -> None:
        source, terms = self.source, self.terms
        domain, includes = self._choices(node, f"{RDFS}domain"), self._included(node, "domainIncludes")
        predicate, choices = f"{RDFS}range", self._choices(node, f"{RDFS}range")
        if is_hint := not choices and bool(hinted := self._included(node, "rangeIncludes")):
            predicate, choices = f"{SCHEMA_ORG[0]}rangeIncludes", hinted
        claim = terms.range_claim(choices, node, predicate)
        for listed in self.graph.all(node, f"{RDFS}range"):
            if isinstance(listed, ox.BlankNode) and (values := values_claim(terms, listed, f"{OWL}oneOf")):
                source.use(node, f"{RDFS}range", listed)
                source.is_a(listed, f"{RDFS}Datatype", f"{OWL}DataRange")
                claim |= values
        if "to" in claim or (claim and is_hint):
            self._checked(node, predicate)
        inverses = [other for p in _INVERSES for other in source.named_objects(node, p)]
        if source.is_a(node, *_LINKS) or inverses:
            claim.setdefault("kind", "link")
        for trait, key, value in (("Functional", "many", False), ("InverseFunctional", "unique", True)):
            if source.is_a(node, f"{OWL}{trait}Property"):
                claim[key] = value
                self._checked(node, f"{OWL}{trait}Property")
        is_any = any(choice.value in EVERYTHING for choice in domain + includes)
        owners = [] if is_any else [terms.type_name(choice) for choice in domain + includes]
        if claim.get("kind") == "link":
            edge = self.edges.setdefault(node, {})
            edge |= {trait: source.is_a(node, iri) for trait, iri in _TRAITS.items()}
            edge["range"] = () if is_hint else claim.pop("to", ())
            if domain and not is_any:
                edge["domain"] = tuple(dict.fromkeys(owners))
                self._checked(node, f"{RDFS}domain")
        for other in inverses:
            self._invert(node, other)
        self.about[node] = claim
        for owner in owners or [None]:  # type: ignore[list-item]
            self.claims.setdefault(owner, {}).setdefault(node, [])

    def _invert(self, node: Any, other: Any) -> None:
        for first, second in ((node, other), (other, node)):
            name = self.terms.key(second)
            if self.edges.setdefault(first, {}).setdefault("inverse", name) != name:
                self.source.lose(
                    first, f"{OWL}inverseOf", "looser", f'An edge has one inverse, not "{name}" too.'
                )
        if node == other:
            self.edges[node]["symmetric"] = True

    def _restriction(self, node: Any, name: str, depth: int = 0) -> bool:
        """Adds the claims of a restriction, or of an intersection of them, and says whether it was one."""
        source, terms = self.source, self.terms
        parts = source.members(node, f"{OWL}intersectionOf") if not depth else []
        if any(done := [self._restriction(part, name, depth + 1) for part in parts]):
            source.take(node, f"{OWL}intersectionOf")
            source.is_a(node, f"{OWL}Class")
            if not all(done):
                source.lose(node, f"{OWL}intersectionOf", "looser", "Only its restrictions are kept.")
            return True
        if len(props := source.named_objects(node, f"{OWL}onProperty")) != 1:
            return False
        source.is_a(node, f"{OWL}Restriction")
        terms.key(props[0])
        claims = self.claims.setdefault(name, {}).setdefault(props[0], [])
        found = {
            "minCardinality": count_claim(terms, node, f"{OWL}minCardinality", True, False),
            "maxCardinality": count_claim(terms, node, f"{OWL}maxCardinality", False, True),
            "cardinality": count_claim(terms, node, f"{OWL}cardinality", True, True),
        }
        # These ask for some value of a class. The field may have others too, so only `required` follows.
        for key in ("someValuesFrom", "hasValue", "minQualifiedCardinality", "qualifiedCardinality"):
            for value in source.take(node, OWL + key):
                found[key] = {} if key.endswith("Cardinality") and value.value == "0" else {"required": True}
                source.lose(node, OWL + key, "looser", "Values are not counted by their class or content.")
        for value in self.graph.all(node, f"{OWL}allValuesFrom"):
            if choices := terms.choices(value):
                source.use(node, f"{OWL}allValuesFrom", value)
                found["allValuesFrom"] = terms.range_claim(choices, node, f"{OWL}allValuesFrom")
        for key in filter(found.get, found):
            claims.append(found[key])
            self._checked(node, OWL + key)
        return True

    def _disjoint(self, node: Any, predicate: str, names: Mapping[Any, str]) -> tuple[str, ...]:
        others = [other for other in self.graph.all(node, predicate) if other in names and other != node]
        for other in others:
            self.source.use(node, predicate, other)
        return tuple(names[other] for other in others)

    def _chains(self, node: Any, names: Mapping[Any, str]) -> Iterator[tuple[str, ...]]:
        """Those whose every step is an edge. The others are reported as unused."""
        for head in self.graph.all(node, f"{OWL}propertyChainAxiom"):
            with contextlib.suppress(Unsupported):
                if len(steps := self.graph.members(head)) > 1 and all(step in names for step in steps):
                    self.source.use(node, f"{OWL}propertyChainAxiom", head)
                    yield tuple(names[step] for step in steps)

    def _node_type(self, node: Any, name: str, shapes: ShapeReader) -> NodeType:
        source, terms = self.source, self.terms
        source.is_a(node, f"{OWL}Class", f"{RDFS}Class")
        wider = [c for c in source.named_objects(node, f"{RDFS}subClassOf") if c.value not in EVERYTHING]
        same = source.named_objects(node, f"{OWL}equivalentClass")
        if any(other in terms.types and other != node for other in same):
            source.lose(node, f"{OWL}equivalentClass", "looser", "Each of the types keeps its own rules.")
        is_class = (
            isinstance(node, ox.NamedNode) and node not in shapes.shape_types and node.value not in EVERYTHING
        )
        return NodeType(
            name,
            source.description(node) or shapes.descriptions.get(name, ""),
            tuple(terms.types[c] for c in wider if c in terms.types and c != node),
            terms.mappable(*[node] * is_class, *same),
            terms.mappable(*(c for c in wider if c not in terms.types)),
            shapes.matches.get(name, ()),
            closed=name in shapes.closed,
            disjoint_with=self._disjoint(node, f"{OWL}disjointWith", terms.types),
        )

    def _describe(self, node: Any) -> None:
        """What holds of a property wherever it is used goes on its edge if it has one, or else on each rule."""
        source, terms = self.source, self.terms
        wider = source.named_objects(node, f"{RDFS}subPropertyOf")
        wider = [p for p in wider if p != node and not p.value.startswith(f"{OWL}top")]
        parents = [p for p in wider if p in self.edges and node in self.edges]
        keys = {
            "description": source.description(node),
            "equivalent": terms.mappable(node, *source.named_objects(node, f"{OWL}equivalentProperty")),
            "broader": terms.mappable(*(p for p in wider if p not in parents)),
        }
        claim = self.about.setdefault(node, {})
        claim["aliases"] = terms.aliases[node]
        if node in self.edges:
            self.edges[node] |= keys | {"subproperty_of": tuple(terms.keys[p] for p in parents)}
            claim.setdefault("kind", "link")
        else:
            claim |= keys

    def _lose_key(self, entry: tuple[str, ...], prop: Any, key: str, reason: str) -> None:
        self.source.lose(prop, key, "looser", reason, entry)

    def ontology(self) -> Ontology:
        self.read_declarations()
        shapes, terms = ShapeReader(self.terms, self.claims), self.terms
        shapes.read()
        for node in terms.keys:
            self._describe(node)
        edge_names = {node: terms.keys[node] for node in self.edges}
        for node, keys in self.edges.items():
            keys["chain"] = tuple(dict.fromkeys(self._chains(node, edge_names)))
            keys["disjoint_with"] = self._disjoint(node, f"{OWL}propertyDisjointWith", edge_names)
        types = {name: self._node_type(node, name, shapes) for node, name in terms.types.items()}
        bare = Ontology("", "1", node_types=dict(types))

        def rules(name: str | None) -> dict[str, FieldRule]:
            above = [None, *reversed(bare.with_supertypes(name)[1:])] if name else []
            own, *wider = (self.claims.get(owner, {}) for owner in (name, *above))
            return rules_of(
                own, wider, terms.keys, self.about, ("node_types", name) if name else (), self._lose_key
            )

        return dataclasses.replace(
            bare,
            node_types={name: dataclasses.replace(kind, fields=rules(name)) for name, kind in types.items()},
            fields=rules(None),
            edges={terms.keys[node]: EdgeType(terms.keys[node], **keys) for node, keys in self.edges.items()},
            has_schema=True,
        )


def from_rdf(triples: Sequence[ox.Triple]) -> tuple[Ontology, list[Loss]]:
    source = RdfSource(triples)
    return _Reader(source).ontology(), [*source.losses, *source.unused()]
