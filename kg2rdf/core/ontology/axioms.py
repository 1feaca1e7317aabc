"""Reads `chain`, `asymmetric` and `disjoint_with`, and reports those that no note could keep."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.yamltree import Node
from kg2rdf.core.ontology.keys import KeyReader, Keys
from kg2rdf.core.ontology.model import EdgeType, NodeType, Ontology, canonical_edge, field_key

EDGE_AXIOM_KEYS = ("chain", "asymmetric", "disjoint_with")


def _implied(ontology: Ontology, name: str) -> set[tuple[str, bool]]:
    """The edges that one use of this edge gives, each with whether it runs backwards."""
    found = [(name, False)]
    for current, backwards in found:
        edge = ontology.edges[current]
        steps = {(wider, backwards) for wider in edge.subproperty_of}
        steps |= {(current, not backwards)} if edge.symmetric else set()
        steps |= {(edge.inverse, not backwards)} if edge.inverse and edge.inverse != current else set()
        found += steps.difference(found)
    return set(found)


class _AxiomReader:
    def __init__(self, reader: KeyReader, ontology: Ontology):
        self.reader, self.ontology = reader, ontology
        self.implied = {name: _implied(ontology, name) for name in ontology.edges}
        self.spelt = {field_key(written): name for written, name in ontology.canonical.items()}

    def edges_named(self, keys: Keys, key: str, owner: str) -> Iterator[tuple[str | None, Node]]:
        """Each by its own name, or None if there is no such edge."""
        canonical = self.ontology.canonical
        for written, node in self.reader.texts(keys, key):
            name = canonical_edge(canonical, written) or self.spelt.get(field_key(written))
            if name is None:
                hint = did_you_mean(written, canonical) or " Define it under `edges`, or remove it here."
                self.reader.report(node, f'"{written}", in the {key} of "{owner}", is not an edge.{hint}')
            yield name, node

    def chains(self, name: str, node: Node) -> Iterator[tuple[str, ...]]:
        nested = [isinstance(item.value, list) for item in node.items()]
        if any(nested) and not all(nested):
            raise self.reader.fail(
                node, f'The chain of "{name}" mixes names and lists. Write `[a, b]`, or `[[a, b], [c, d]]`.'
            )
        for chain in node.items() if any(nested) else [node]:
            steps = [step for step, _ in self.edges_named({"chain": chain}, "chain", name)]
            if len(steps) < max(2, len(chain.items())):
                self.reader.report(
                    chain,
                    f'A chain of "{name}" needs two or more edges, as in `chain: [parent_of, parent_of]`.'
                    + f" If one edge gives it, write `subproperty_of: {name}` on that edge."
                    * (len(steps) == 1),
                )
            elif all(steps):  # a chain with a step left out would mean something else
                yield tuple(filter(None, steps))

    def never_usable(
        self, node: Node, claim: str, culprits: list[str], owners: tuple[str, ...], why: str
    ) -> None:
        if culprits:
            culprit = next((name for name in owners if name in culprits), culprits[0])
            self.reader.report(node, f"{claim}, but {why.replace('{}', culprit)}. Remove one of the two.")

    def asymmetric(self, name: str, keys: Keys) -> bool:
        if holds := self.reader.flag(keys, "asymmetric"):
            both = [other for other, gives in self.implied.items() if {(name, False), (name, True)} <= gives]
            why = 'each "{}" edge makes it hold both ways, by `symmetric` or `inverse`'
            self.never_usable(keys["asymmetric"], f'"{name}" is asymmetric', both, (name,), why)
        return holds

    def disjoint_edges(self, name: str, keys: Keys) -> Iterator[str]:
        for other, node in self.edges_named(keys, "disjoint_with", name):
            if other == name:
                self.reader.report(node, f'"{name}" cannot be disjoint with itself. Remove it here.')
            elif other:
                both = [
                    edge
                    for edge, gives in self.implied.items()
                    if any({(name, way), (other, way)} <= gives for way in (False, True))
                ]
                claim = f'"{name}" is disjoint with "{other}"'
                self.never_usable(node, claim, both, (name, other), 'each "{}" edge gives both')
                yield other

    def disjoint_types(self, name: str, keys: Keys) -> Iterator[str]:
        ontology = self.ontology
        known = self.reader.names(keys, "disjoint_with", ontology.node_types, name)
        for other, node in self.reader.texts(keys, "disjoint_with"):
            if other == name:
                self.reader.report(node, f'"{name}" cannot be disjoint with itself. Remove it here.')
            elif other in known:
                below = ontology.with_subtypes(other)
                both = [kind for kind in ontology.with_subtypes(name) if kind in below]
                claim = f'"{name}" is disjoint with "{other}"'
                self.never_usable(node, claim, both, (name, other), 'by `parents` each "{}" is both')
                yield other

    def edge(self, edge: EdgeType, keys: Keys) -> EdgeType:
        if "chain" in keys:
            with self.reader.going_on():
                edge = replace(edge, chain=tuple(dict.fromkeys(self.chains(edge.name, keys["chain"]))))
        with self.reader.going_on():
            edge = replace(edge, asymmetric=self.asymmetric(edge.name, keys))
        with self.reader.going_on():
            edge = replace(edge, disjoint_with=tuple(dict.fromkeys(self.disjoint_edges(edge.name, keys))))
        return edge

    def node_type(self, kind: NodeType, keys: Keys) -> NodeType:
        with self.reader.going_on():
            kind = replace(kind, disjoint_with=tuple(dict.fromkeys(self.disjoint_types(kind.name, keys))))
        return kind


def _with_axiom_keys(entries: Keys) -> Mapping[str, Keys]:
    mappings = {name: node.value for name, node in entries.items() if isinstance(node.value, dict)}
    return {name: keys for name, keys in mappings.items() if not keys.keys().isdisjoint(EDGE_AXIOM_KEYS)}


def with_axioms(reader: KeyReader, ontology: Ontology, edges: Keys, types: Keys) -> Ontology:
    """These keys are read last, because they may name an alias or the edge of a link field."""
    of_edges, of_types = _with_axiom_keys(edges), _with_axiom_keys(types)
    if not (of_edges or of_types):
        return ontology
    axioms = _AxiomReader(reader, ontology)
    return replace(
        ontology,
        edges={name: axioms.edge(edge, of_edges.get(name, {})) for name, edge in ontology.edges.items()},
        node_types={
            name: axioms.node_type(kind, of_types.get(name, {})) for name, kind in ontology.node_types.items()
        },
    )
