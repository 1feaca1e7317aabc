"""What follows from the published notes alone, in public terms."""

import re
from functools import partial

import pyoxigraph as ox

from kg2rdf.base import progress
from kg2rdf.base.settings import Settings
from kg2rdf.base.terms import ASSERTED, FIELD, INFERRED, REL, TYPE, VOCABULARY, A, edge_name, key_of
from kg2rdf.core.model import Model, compile_model
from kg2rdf.core.publishing.discretion import Discretion
from kg2rdf.core.publishing.terms import PublicTerms, Terms
from kg2rdf.core.reasoning.entail import reason
from kg2rdf.core.reasoning.flat import with_whole_iris
from kg2rdf.core.reasoning.written import WrittenRule
from kg2rdf.core.store.dataset import from_ntriples
from kg2rdf.core.store.engines import new_dataset
from kg2rdf.core.store.tokens import iri_tokens, tokenise

_BLANK = "urn:kg2rdf:blank:"
_AT_EITHER_END = re.compile(r"^_:(\w+)(?= )|(?<=> )_:(\w+)(?= \.$)", re.MULTILINE)


def _named(ntriples: str) -> str:
    """A store would give the blank nodes labels of its own."""
    return _AT_EITHER_END.sub(lambda found: f"<{_BLANK}{found[1] or found[2]}>", ntriples)


def _public(term: str) -> str:
    if term.startswith(f"<{_BLANK}"):
        return f"_:{term[len(_BLANK) + 1 : -1]}"
    return "" if term.startswith("<urn:kg2rdf:") else term


def _discreet(discretion: Discretion, axioms: list[ox.Triple]) -> list[ox.Triple]:
    """Less those that name a withheld note. A class expression goes whole, since a part of it means something else."""

    def is_private(term: object) -> bool:
        if isinstance(term, ox.Literal):
            return discretion.forbids(term.value)
        return isinstance(term, ox.NamedNode) and discretion.iris.is_withheld(str(term))

    dropped = {triple for triple in axioms if any(map(is_private, triple))}
    while dropped:
        axioms = [triple for triple in axioms if triple not in dropped]
        blanks = {term for triple in dropped for term in triple if isinstance(term, ox.BlankNode)}
        dropped = {triple for triple in axioms if not blanks.isdisjoint(triple)}
    return axioms


def _for_a_part(
    model: Model, base: str, discretion: Discretion, rules: list[WrittenRule]
) -> list[WrittenRule]:
    """Those that are right about a part of the vault, whose notes have other IRIs."""
    waiting = {rule.written for rule in model.rules.staged if rule.negates}

    def names_a_note(rule: WrittenRule) -> bool:
        text = with_whole_iris(rule.text, model.prefixes(base))
        iris = {token.text for token in iri_tokens(text)}
        texts = (token.text.strip("\"'") for token in tokenise(text) if token.kind in ("literal", "rows"))
        is_own = any(iri.startswith(f"<{base}") or discretion.iris.is_withheld(iri) for iri in iris)
        return is_own or any(map(discretion.forbids, texts))

    left_out = [rule for rule in rules if rule in waiting or names_a_note(rule)]
    for name in dict.fromkeys(rule.name for rule in left_out):
        progress.notice(
            f"The rule {name} negates, counts or names a note, so what it gives is not published."
        )
    return [rule for rule in rules if rule not in left_out]


def public_inferences(
    triples: str,
    premises: str,
    settings: Settings,
    model: Model,
    terms: PublicTerms,
    discretion: Discretion,
    unnamed: set[str],
) -> str:
    """Each is N-Triples. `unnamed` gains the edges that have no public term."""
    progress.step("Reasoning")
    if settings.axioms or any(rule.written for rule in model.rules.every_rule()):
        choose_rules = partial(_for_a_part, model, settings.base, discretion)
        model = compile_model(settings, partial(_discreet, discretion), choose_rules)
    dataset = new_dataset(settings.engine, settings.base)
    dataset.add(from_ntriples(model.vocabulary), VOCABULARY)
    dataset.load(_named(triples + premises), ASSERTED)
    rules = {rule.name: rule for rule in model.ontology.all_fields()}
    found = set()
    reason(dataset, model.rules, settings.limits)
    for line in dataset.dump(INFERRED).decode().split("\n")[:-1]:
        subject, predicate, value = line[:-2].split(" ", 2)
        predicates: Terms = (predicate,)
        values: Terms = (value,)
        if predicate.startswith(f"<{REL}"):
            predicates = terms.of_edge(name := edge_name(predicate[1:-1]))
            unnamed.update(() if predicates else [name])
        elif predicate.startswith(f"<{FIELD}"):
            predicates = terms.of_field(key := key_of(predicate[len(FIELD) + 1 : -1]), rules.get(key))
        elif predicate == A and value.startswith(f"<{TYPE}"):
            values = terms.of_type(model.schema.type_of_class.get(value[1:-1]) or value[len(TYPE) + 1 : -1])
        if not discretion.iris.withheld.isdisjoint(
            (subject, *predicates, *values)
        ):  # the ontology maps to one
            continue
        public = ([_public(term) for term in (subject, p, o)] for p in predicates for o in values)
        found |= {" ".join(triple) + " .\n" for triple in public if all(triple)}
    return "".join(found.difference(line + "\n" for line in triples.split("\n")))
