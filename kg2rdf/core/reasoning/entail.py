"""Fills the inferred graph: all of it, or only what a change to the asserted graph can reach."""

from collections.abc import Collection, Iterable, Iterator

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, FIELD, INFERRED, KG, OWL, RDF, RDFS, REL, TYPE, VOCABULARY, XSD
from kg2rdf.core.reasoning.reach import check_closures
from kg2rdf.core.reasoning.rules import Directed, Rules, any_of, axiom_kind
from kg2rdf.core.store.dataset import Dataset, as_ntriples, from_ntriples
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.sparql import bind, drop_tables
from kg2rdf.core.store.tokens import substitute

Change = tuple[str, str, str]
"""The IRIs of a triple that was added or removed."""

_TYPE = f"{RDF}type"
_VOCABULARIES = (RDF, RDFS, OWL, XSD, KG, REL, TYPE, FIELD)


def _construct(
    dataset: Dataset, template: str, terms: dict[str, str], subjects: Iterable[str] | None
) -> bytes:
    """Run a rule with `terms` for its placeholders, for these subjects or else for all."""
    text = named_query(template).text
    text = drop_tables(text) if subjects is None else bind(text, {"x": map(ox.NamedNode, subjects)})
    return dataset.construct(substitute(text, terms), [ASSERTED])


def _edges(
    dataset: Dataset, rules: Rules, iri: str, subjects: Iterable[str] | None = None
) -> Iterator[bytes]:
    chains = rules.chains(iri)
    single = rules.feeders(iri).difference([(iri, False)], *chains)
    for path in [any_of(chain) + "+" for chain in chains] + [any_of([one]) for one in single]:
        terms = {"kg:impliedProperty": f"<{iri}>", "kg:implyingPath": path}
        yield _construct(dataset, "rules/entail-edge", terms, subjects)


def _members(dataset: Dataset, rules: Rules, subjects: Iterable[str] | None = None) -> Iterator[bytes]:
    for wide, narrower in rules.subclasses.items():
        for narrow in narrower:
            terms = {"kg:ImpliedClass": f"<{wide}>", "kg:ImplyingClass": f"<{narrow}>"}
            yield _construct(dataset, "rules/entail-class", terms, subjects)


def _with_owlrl(dataset: Dataset, base: str, rules: Rules) -> bytes:
    import owlrl
    import rdflib

    from kg2rdf.core.store.reference import from_graph, to_graph

    read = rules.terms()

    def is_read(triple: ox.Triple) -> bool:
        """An axiom among the facts gives no rule, so it must not count here either."""
        is_fact = not isinstance(triple.object, ox.Literal) and not axiom_kind(triple)
        return rules.needs_owlrl or is_fact or triple.predicate.value in read

    facts = list(filter(is_read, dataset.triples(ASSERTED)))
    graph = to_graph([*facts, *dataset.triples(VOCABULARY), *from_ntriples(rules.outside_axioms)], {})
    given = set(graph)
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics, axiomatic_triples=False, datatype_axioms=False).expand(
        graph
    )
    things = {end for triple in dataset.triples(ASSERTED) for end in (triple.subject, triple.object)}

    def is_about_a_thing(triple: ox.Triple) -> bool:
        """owlrl also says much about the vocabulary, and what is true of everything."""
        subject, predicate, value = (
            str(triple.subject)[1:-1],
            triple.predicate.value,
            str(triple.object)[1:-1],
        )
        if (predicate, value) in ((_TYPE, f"{OWL}Thing"), (f"{OWL}sameAs", subject)):
            return False
        if isinstance(triple.object, ox.BlankNode) and (predicate == _TYPE or triple.object not in things):
            return False
        if subject.startswith(base):
            return True
        is_schema = predicate != f"{OWL}sameAs" and bool(axiom_kind(triple))
        is_schema = is_schema or (predicate == _TYPE and value.startswith((RDF, RDFS, OWL, XSD)))
        return triple.subject in things and not is_schema and not subject.startswith(_VOCABULARIES)

    valid = (
        (s, p, o)
        for s, p, o in set(graph) - given
        if isinstance(p, rdflib.URIRef) and not isinstance(s, rdflib.Literal)
    )
    found = filter(is_about_a_thing, from_graph(valid))
    return as_ntriples(triple for triple in found if not any(dataset.triples(ASSERTED, *triple)))


def entail(dataset: Dataset, rules: Rules, limit: int) -> bytes:
    """Everything that follows from the asserted graph and is not in it, as N-Triples."""
    check_closures(dataset, rules, limit)
    if rules.needs_owlrl or dataset.is_reference:
        return _with_owlrl(dataset, dataset.prefixes["note"], rules)
    results = [result for iri in rules.implying for result in _edges(dataset, rules, iri)]
    return b"".join([*results, *_members(dataset, rules)])


def _replace(dataset: Dataset, subjects: Iterable[str], predicate: str, results: Iterable[bytes]) -> None:
    new, property_ = set(from_ntriples(b"".join(results))), ox.NamedNode(predicate)
    old = {triple for iri in subjects for triple in dataset.triples(INFERRED, ox.NamedNode(iri), property_)}
    dataset.remove(old - new, INFERRED)
    dataset.add(new - old, INFERRED)


def entail_changes(dataset: Dataset, rules: Rules, changes: Collection[Change], limit: int) -> None:
    """Bring an inferred graph that was right before `changes` up to date."""
    changed = {predicate for _, predicate, _ in changes}
    if any(p in changed for iri in rules.transitive for p, _ in rules.feeders(iri)):
        check_closures(dataset, rules, limit)

    def starts(directed: Collection[Directed]) -> set[str]:
        return {s for s, p, _ in changes if (p, False) in directed} | {
            o for _, p, o in changes if (p, True) in directed
        }

    for iri in rules.implying:
        subjects = starts(rules.feeders(iri))
        # A chain that used a removed triple still runs as far as the first one removed, so
        # walking back from the changes in the new graph finds every subject that lost or gained.
        for chain in rules.chains(iri):
            if first := starts(chain):
                walk = f"SELECT DISTINCT ?x {{ VALUES ?y {{}} ?x {any_of(chain)}+ ?y FILTER isIRI(?x) }}"
                found = dataset.select(walk, {"y": list(map(ox.NamedNode, first))}, graphs=[ASSERTED])
                subjects |= first | {x for (x,) in found}
        if subjects:
            _replace(dataset, subjects, iri, _edges(dataset, rules, iri, subjects))
    if retyped := {s for s, p, _ in changes if p == _TYPE}:
        _replace(dataset, retyped, _TYPE, _members(dataset, rules, retyped))
