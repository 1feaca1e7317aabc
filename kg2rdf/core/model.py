"""Everything that follows from the ontology and the settings, and that no note can change."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from kg2rdf.base.errors import did_you_mean
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import prefixes
from kg2rdf.base.text import read_text, unix_lines
from kg2rdf.core.mapping.schema import Schema, schema_of
from kg2rdf.core.ontology.model import OPEN_PREFIXES, Ontology
from kg2rdf.core.reasoning.rules import Rules
from kg2rdf.core.reasoning.written import WrittenRule
from kg2rdf.core.validation.rulebook import Rulebook, compile_rulebook

if TYPE_CHECKING:
    import pyoxigraph as ox


def _prefixes(ontology: Ontology, schema: Schema, base: str) -> dict[str, str]:
    found = prefixes(base)
    for context in schema.contexts:
        # An import adds a context for its notes alone, which must not change what a query means.
        free = OPEN_PREFIXES if context.match is None else ()
        found |= {name: iri for name, iri in context.prefixes.items() if name in free or name not in found}
    return {**found, **ontology.prefixes}


@dataclass(frozen=True)
class Model:
    ontology: Ontology
    schema: Schema
    vocabulary: str
    """In N-Triples."""
    rules: Rules

    def prefixes(self, base: str) -> dict[str, str]:
        """Those that every query of this vault may use undeclared."""
        return _prefixes(self.ontology, self.schema, base)

    @functools.cached_property
    def rulebook(self) -> Rulebook:
        return compile_rulebook(self.ontology, self.rules)


Scope = Callable[[Model], frozenset[str] | None]
"""The properties and classes that a job reads, or None for all."""


def read_axioms(settings: Settings) -> "dict[Path, list[ox.Triple]]":
    from kg2rdf.core.store.rdffile import read_rdf

    return {path: read_rdf(path, "axioms file", f"axiom{n}n") for n, path in enumerate(settings.axioms)}


def written_rules(settings: Settings) -> list[WrittenRule]:
    """The user's own, from their files and from the configured shapes."""
    texts = ((path, unix_lines(read_text(path, "rule"))) for path in settings.rules)
    rules = [WrittenRule(path.stem, str(path), None, text) for path, text in texts]
    # One that is missing is reported by `validate`.
    if shapes := [path for path in settings.shapes if path.is_file()]:
        from kg2rdf.core.shacl.rules import shape_rules

        rules += shape_rules(shapes)
    return rules


def compile_model(
    settings: Settings,
    choose_axioms: "Callable[[list[ox.Triple]], list[ox.Triple]]" = list,
    choose_rules: Callable[[list[WrittenRule]], list[WrittenRule]] = list,
) -> Model:
    from kg2rdf.core.ontology.owl import compile_vocabulary
    from kg2rdf.core.ontology.reader import read_ontology
    from kg2rdf.core.reasoning.reading import read_rules

    ontology = read_ontology(settings.ontology, profile=settings.profile)
    for key, edge in settings.edge_keys.items():
        if edge not in ontology.canonical:
            hint = did_you_mean(edge, ontology.canonical) or " `kg2rdf ontology show` lists them."
            raise settings.config.error(f'"{edge}" is not an edge type of the ontology.{hint}', key)
    vocabulary = compile_vocabulary(ontology)
    files = {path: choose_axioms(triples) for path, triples in read_axioms(settings).items()}
    axioms = (triple for triples in files.values() for triple in triples)
    text = "".join(f"{triple} .\n" for triple in dict.fromkeys([*vocabulary, *axioms]))
    schema = schema_of(ontology, settings)
    known = _prefixes(ontology, schema, settings.base)
    return Model(
        ontology, schema, text, read_rules(vocabulary, files, choose_rules(written_rules(settings)), known)
    )
