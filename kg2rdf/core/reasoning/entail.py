"""Fills the inferred graph: all of it, or only what a change to the asserted graph can reach."""

import re
from collections.abc import Collection, Iterable, Iterator

import pyoxigraph as ox

from kg2rdf.base.terms import ASSERTED, INFERRED, OWL, RDF, VOCABULARY
from kg2rdf.core.reasoning.reach import check_closures
from kg2rdf.core.reasoning.rules import Directed, Rules, any_of
from kg2rdf.core.store.dataset import Dataset, OxigraphDataset
from kg2rdf.core.store.named import named_query

Change = tuple[str, str, str]
"""The IRIs of a triple that was added or removed."""

_TYPE = f"{RDF}type"
_ASSERTED, _INFERRED = ox.NamedNode(ASSERTED), ox.NamedNode(INFERRED)


def _construct(
    dataset: OxigraphDataset, template: str, terms: dict[str, str], subjects: Iterable[str] | None
) -> ox.QueryTriples:
    values = "" if subjects is None else "VALUES ?x { " + " ".join(f"<{iri}>" for iri in subjects) + " }"
    terms = {**terms, "VALUES ?x { UNDEF }": values}
    text = re.sub("|".join(map(re.escape, terms)), lambda m: terms[m[0]], named_query(template).text)
    result = dataset.store.query(text, prefixes=dataset.prefixes, default_graph=_ASSERTED)
    assert isinstance(result, ox.QueryTriples)
    return result


def _edges(
    dataset: OxigraphDataset, rules: Rules, iri: str, subjects: Iterable[str] | None = None
) -> Iterator[ox.QueryTriples]:
    chains = rules.chains(iri)
    single = rules.feeders(iri).difference([(iri, False)], *chains)
    for path in [any_of(chain) + "+" for chain in chains] + [any_of([one]) for one in single]:
        terms = {"kg:impliedProperty": f"<{iri}>", "kg:implyingPath": path}
        yield _construct(dataset, "rules/entail-edge", terms, subjects)


def _members(
    dataset: OxigraphDataset, rules: Rules, subjects: Iterable[str] | None = None
) -> Iterator[ox.QueryTriples]:
    for wide, narrower in rules.subclasses.items():
        for narrow in narrower:
            terms = {"kg:ImpliedClass": f"<{wide}>", "kg:ImplyingClass": f"<{narrow}>"}
            yield _construct(dataset, "rules/entail-class", terms, subjects)


def _with_owlrl(dataset: Dataset, base: str, with_literals: bool) -> str:
    import owlrl
    import rdflib

    from kg2rdf.core.store.reference import from_graph, to_graph

    asserted = (t for t in dataset.triples(ASSERTED) if with_literals or isinstance(t.object, ox.NamedNode))
    graph = to_graph([*asserted, *dataset.triples(VOCABULARY)], {})
    given = set(graph)
    owlrl.DeductiveClosure(owlrl.OWLRL_Semantics, axiomatic_triples=False, datatype_axioms=False).expand(
        graph
    )
    trivial = (rdflib.URIRef(_TYPE), rdflib.URIRef(f"{OWL}Thing"))
    about_notes = (
        (s, p, o)
        for s, p, o in set(graph) - given
        if isinstance(s, rdflib.URIRef) and str(s).startswith(base)
        if isinstance(p, rdflib.URIRef) and not isinstance(o, rdflib.BNode)
        if (p, o) != trivial and (str(p), o) != (f"{OWL}sameAs", s)
    )
    return "".join(f"{triple} .\n" for triple in from_graph(about_notes))


def entail(dataset: Dataset, rules: Rules, limit: int) -> bytes:
    """Everything that follows from the asserted graph and is not in it, as N-Triples."""
    check_closures(dataset, rules, limit)
    if rules.needs_owlrl or not isinstance(dataset, OxigraphDataset):
        return _with_owlrl(dataset, dataset.prefixes["note"], rules.needs_owlrl).encode()
    results = [result for iri in rules.properties() for result in _edges(dataset, rules, iri)]
    return b"".join(
        r.serialize(format=ox.RdfFormat.N_TRIPLES) or b"" for r in [*results, *_members(dataset, rules)]
    )


def _replace(
    dataset: OxigraphDataset, subjects: Iterable[str], predicate: str, results: Iterable[ox.QueryTriples]
) -> None:
    store, property_ = dataset.store, ox.NamedNode(predicate)
    new = {ox.Quad(t.subject, t.predicate, t.object, _INFERRED) for result in results for t in result}
    old = {
        q for iri in subjects for q in store.quads_for_pattern(ox.NamedNode(iri), property_, None, _INFERRED)
    }
    for quad in old - new:
        store.remove(quad)
    store.extend(new - old)


def entail_changes(dataset: OxigraphDataset, rules: Rules, changes: Collection[Change], limit: int) -> None:
    """Bring an inferred graph that was right before `changes` up to date."""
    changed = {predicate for _, predicate, _ in changes}
    if any(p in changed for iri in rules.transitive for p, _ in rules.feeders(iri)):
        check_closures(dataset, rules, limit)

    def starts(directed: Collection[Directed]) -> set[str]:
        return {s for s, p, _ in changes if (p, False) in directed} | {
            o for _, p, o in changes if (p, True) in directed
        }

    for iri in rules.properties():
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
