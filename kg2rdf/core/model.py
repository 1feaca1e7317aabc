"""Everything that follows from the ontology and the settings, and that no note can change."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import prefixes
from kg2rdf.core.mapping.schema import Schema, schema_of
from kg2rdf.core.ontology.model import OPEN_PREFIXES, Ontology
from kg2rdf.core.reasoning.rules import Rules, read_rules
from kg2rdf.core.validation.rulebook import Rulebook, compile_rulebook

if TYPE_CHECKING:
    import pyoxigraph as ox


@dataclass(frozen=True)
class Model:
    ontology: Ontology
    schema: Schema
    vocabulary: str
    """In N-Triples."""
    rules: Rules

    def prefixes(self, base: str) -> dict[str, str]:
        """Those that every query of this vault may use undeclared."""
        found = prefixes(base)
        for context in self.schema.contexts:
            # An import adds a context for its notes alone, which must not change what a query means.
            free = OPEN_PREFIXES if context.match is None else ()
            found |= {
                name: iri for name, iri in context.prefixes.items() if name in free or name not in found
            }
        return {**found, **self.ontology.prefixes}

    @functools.cached_property
    def rulebook(self) -> Rulebook:
        return compile_rulebook(self.ontology, self.rules)


Scope = Callable[[Model], frozenset[str] | None]
"""The properties and classes that a job reads, or None for all."""


def compile_model(
    settings: Settings, choose_axioms: "Callable[[list[ox.Triple]], list[ox.Triple]]" = list
) -> Model:
    from kg2rdf.core.ontology.owl import compile_vocabulary
    from kg2rdf.core.ontology.reader import read_ontology
    from kg2rdf.core.store.rdffile import read_rdf

    ontology = read_ontology(settings.ontology)
    for key, edge in settings.edge_keys.items():
        if edge not in ontology.canonical:
            hint = did_you_mean(edge, ontology.canonical) or " `kg2rdf ontology show` lists them."
            raise settings.config.error(f'"{edge}" is not an edge type of the ontology.{hint}', key)
    vocabulary = compile_vocabulary(ontology)
    files = (read_rdf(path, "axioms file", f"axiom{n}n") for n, path in enumerate(settings.axioms))
    axioms = choose_axioms([triple for triples in files for triple in triples])
    text = "".join(f"{triple} .\n" for triple in dict.fromkeys([*vocabulary, *axioms]))
    return Model(ontology, schema_of(ontology, settings), text, read_rules(vocabulary, axioms))
