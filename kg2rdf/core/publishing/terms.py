"""The classes and properties that a vault's types, fields and edges are published as, in N-Triples syntax."""

from collections.abc import Iterable
from functools import cached_property

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import TYPE, type_iri, xml_name
from kg2rdf.core.ontology.model import EdgeType, FieldRule, NodeType, Ontology, field_key, mapped

Terms = tuple[str, ...]
"""The most telling first. None, where one would be the vault's own and it has no namespace."""
SCHEMA_ORG = ("<https://schema.org/", "<http://schema.org/")


def _once(terms: Iterable[str]) -> Terms:
    return tuple(dict.fromkeys(terms))


class PublicTerms:
    """They follow from the ontology alone, so that no note can change another's."""

    def __init__(self, ontology: Ontology, namespace: str):
        self.ontology = ontology
        self.namespace = namespace
        self._classes: dict[str, Terms] = {}
        self._properties: dict[tuple[object, ...], Terms] = {}

    def own(self, name: str) -> Terms:
        return (f"<{self.namespace}{xml_name(name.replace(' ', '_'))}>",) if self.namespace else ()

    @cached_property
    def _rules(self) -> list[FieldRule]:
        return self.ontology.fields_with_nested()

    @cached_property
    def _sharing(self) -> dict[str, list[str]]:
        items: list[FieldRule | EdgeType] = [*self._rules, *self.ontology.edges.values()]
        return grouped(sorted({(term, field_key(item.name)) for item in items for term in mapped(item)}))

    @cached_property
    def _link_rules(self) -> dict[str, list[FieldRule]]:
        rules = (rule for rule in self.ontology.all_fields() if rule.kind == "link" and mapped(rule))
        return grouped((self.ontology.edge_of(rule), rule) for rule in rules)

    @cached_property
    def schema_org(self) -> str:
        """How its terms start, if the ontology maps fields or matched types to it."""
        kinds = (kind for kind in self.ontology.node_types.values() if kind.match)
        terms = [term for item in (*self._rules, *kinds) for term in mapped(item)]  # type: ignore[arg-type]
        return next((start for start in SCHEMA_ORG for term in terms if term.startswith(start)), "")

    def of_type(self, name: str) -> Terms:
        """With those of its parents. A type is its `equivalent`, and else a class of the vault's own."""
        if name not in self._classes:
            found: list[str] = []
            for kind in [self.ontology.node_types[n] for n in self.ontology.with_supertypes(name)] or [
                NodeType(name)
            ]:
                own = type_iri(kind.name).removeprefix(TYPE)
                found += [f"<{self.namespace}{own}>"] if self.namespace and not kind.equivalent else []
                found += mapped(kind)
            self._classes[name] = _once(found)
        return self._classes[name]

    def of_field(self, key: str, rule: FieldRule | None = None) -> Terms:
        """`broader` stands for the field alone, unless another field has it too and could not be told from it."""
        if (
            known := self._properties.get(at := (key, rule and rule.equivalent, rule and rule.broader))
        ) is None:
            terms = mapped(rule) if rule else ()
            is_told = rule and (rule.equivalent or (terms and len(self._sharing[terms[0]]) == 1))
            known = self._properties[at] = _once(terms if is_told else self.own(key) + terms)
        return known

    def of_edge(self, name: str, rule: FieldRule | None = None) -> Terms:
        """`rule` is that of the field that holds it. With what the edges above it map to."""
        if (known := self._properties.get(at := (name, rule and mapped(rule)))) is None:
            rules, edges = self._link_rules.get(name, []), self.ontology.edges
            above = [edges.get(name) or EdgeType(name)]
            for edge in above:
                above += (edges[wider] for wider in edge.subproperty_of if edges[wider] not in above)
            # Each type's field keeps to its own mapping, though the edge has them all.
            by_fields = {term for one in rules for term in mapped(one)}
            terms = [term for edge in above for term in mapped(edge) if term not in by_fields]
            rule = rule or next(iter(rules), None)
            if rule and mapped(rule):
                first = self.of_field(name, rule)
            else:
                is_told = not by_fields.issuperset(f"<{iri}>" for iri in above[0].equivalent)
                first = () if is_told else self.own(name)
            known = self._properties[at] = _once((*first, *terms))
        return known

    def of_list(self, key: str) -> Terms:
        """For an `ordered` field's values as one list."""
        return self.own(f"{key}List")
