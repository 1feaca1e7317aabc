"""The line of an ontology file that an axiom was compiled from."""

from collections.abc import Callable
from pathlib import Path

import yaml

from kg2rdf.base.terms import A, Triple, edge_iri, field_iri, type_iri
from kg2rdf.base.text import read_text

_KEYS = {
    "subClassOf": ("parents", "broader"),
    "subPropertyOf": ("subproperty_of", "broader", "inverse"),
    "equivalentClass": ("equivalent",),
    "equivalentProperty": ("equivalent",),
    "inverseOf": ("inverse",),
    "propertyChainAxiom": ("chain",),
    "disjointWith": ("disjoint_with",),
    "propertyDisjointWith": ("disjoint_with",),
    "TransitiveProperty": ("transitive",),
    "SymmetricProperty": ("symmetric", "inverse"),
    "AsymmetricProperty": ("asymmetric",),
}
_SECTIONS: dict[str, Callable[[str], str]] = {"edges": edge_iri, "node_types": type_iri, "fields": field_iri}


def _entries(node: yaml.Node | None) -> dict[str, tuple[yaml.Node, yaml.Node]]:
    pairs = node.value if isinstance(node, yaml.MappingNode) else ()
    return {str(key.value): (key, value) for key, value in pairs}


def line_of_axiom(path: Path, axiom: Triple) -> int | None:
    """None if the file does not say it, as when it is taken over from the shipped ontology."""
    subject, predicate, value = axiom
    keys = _KEYS.get((value if predicate == A else predicate).rpartition("#")[2][:-1], ())
    if value.startswith("<urn:kg2rdf:hidden:") and "inverse" in keys:
        keys = ("inverse",)
    try:
        top = _entries(yaml.compose(read_text(path, "ontology"), yaml.SafeLoader))
    except yaml.YAMLError:  # the ontology's own reader is more forgiving
        return None
    of_types = (_entries(kind) for _, kind in _entries(top.get("node_types", (None, None))[1]).values())
    for entries in (top, *of_types):
        for section in _SECTIONS.keys() & entries:
            for name, (_, body) in _entries(entries[section][1]).items():
                said = _entries(body) if f"<{_SECTIONS[section](name)}>" == subject else {}
                if written := next((said[key][0] for key in keys if key in said), None):
                    return int(written.start_mark.line) + 1
    return None
