"""Fills the inferred graph: all of it, or only what a change to the asserted graph can reach."""

from collections.abc import Collection, Iterable, Iterator, Mapping

import pyoxigraph as ox

from kg2rdf.base.settings import Limits
from kg2rdf.base.terms import ASSERTED, DEFAULT_BASE, INFERRED, RDF, VOCABULARY, A, Triple, triples_text
from kg2rdf.core.reasoning.reach import check_closures
from kg2rdf.core.reasoning.rules import HIDDEN, SAME, Rules, any_of, pattern_key
from kg2rdf.core.reasoning.workspace import Workspace
from kg2rdf.core.store.dataset import Dataset, as_ntriples, from_ntriples, term_of
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.oxigraph import OxigraphDataset, as_stored
from kg2rdf.core.store.tokens import substitute

Conclusions = Mapping[str, bytes]
"""N-Triples, by what follows the inferred graph's name in the name of their graph. Queries see only those of ""."""

_TYPE = ox.NamedNode(f"{RDF}type")


def _by_quick_rules(dataset: Dataset, rules: Rules) -> Iterator[bytes]:
    def run(template: str, terms: dict[str, str]) -> bytes:
        return dataset.construct(substitute(named_query(template).text, terms), [ASSERTED])

    for iri in rules.implying:
        chains = rules.chains(iri)
        single = rules.feeders(iri).difference([(iri, False)], *chains)
        for path in [any_of(chain) + "+" for chain in chains] + [any_of([one]) for one in single]:
            yield run("rules/entail-edge", {"kg:impliedProperty": f"<{iri}>", "kg:implyingPath": path})
    for wide, narrower in rules.subclasses.items():
        for narrow in narrower:
            if any(dataset.triples(ASSERTED, None, _TYPE, ox.NamedNode(narrow))):
                yield run(
                    "rules/entail-class", {"kg:ImpliedClass": f"<{wide}>", "kg:ImplyingClass": f"<{narrow}>"}
                )


def _is_quick(dataset: Dataset, rules: Rules) -> bool:
    """Whether the quick rules are all that can give anything here."""
    space, quick = Workspace(dataset), rules.quick_keys()
    given = set(map(pattern_key, rules.given))

    def may_hold(pattern: Triple) -> bool:
        predicate, kind = key = pattern_key(pattern)
        sources = [(f"<{iri}>", "") for iri, _ in rules.feeders(predicate[1:-1])] if predicate else []
        sources = [(A, f"<{iri}>") for iri in rules.subclasses.get(kind[1:-1], ())] if kind else sources
        return any(one in given or space.has(one, space.asserted) for one in (key, *sources))

    can_fire = (rule.written or all(map(may_hold, rule.body)) for rule in rules.general)
    is_hidden = any(wide.startswith(HIDDEN) for wide in rules.subclasses)
    return not (rules.staged or is_hidden or not quick.isdisjoint(given) or any(can_fire))


def _scratch(dataset: Dataset, rules: Rules) -> Dataset:
    """A copy in memory of what the rules read. Joins are quicker there, and a refusal leaves nothing behind."""
    scratch, terms = OxigraphDataset(DEFAULT_BASE), rules.terms()
    patterns: list[tuple[object, ...]] = [(None, ox.NamedNode(iri)) for iri in terms or ()]
    patterns += [(None, _TYPE, ox.NamedNode(iri)) for iri in terms or ()]
    for pattern in [()] if terms is None else patterns:
        scratch.add_many(dataset.triples(ASSERTED, *pattern), ASSERTED)
    scratch.add_many(dataset.triples(VOCABULARY), VOCABULARY)
    return scratch


def _load(dataset: Dataset, ntriples: bytes, graph: str) -> None:
    if b"_:" in ntriples:
        dataset.add_many(from_ntriples(ntriples), graph)
    elif ntriples:
        dataset.bulk_load(ntriples, graph)


def entail(dataset: Dataset, rules: Rules, limits: Limits) -> Conclusions:
    """What follows from the asserted graph, for `keep`. It only reads `dataset`. Raises ClosureTooLarge."""
    check_closures(dataset, rules, limits.transitive_pairs)
    if dataset.is_reference:
        from kg2rdf.core.reasoning.reference import entail_with_owlrl

        return {"": as_ntriples(entail_with_owlrl(dataset, rules, limits))}
    quick = b"".join(_by_quick_rules(dataset, rules))
    if _is_quick(dataset, rules):
        return {"": quick, ":unseen": triples_text(rules.given).encode()}
    from kg2rdf.core.reasoning.fixpoint import Reasoner

    scratch = _scratch(dataset, rules)
    space = Workspace(scratch)
    _load(scratch, quick, INFERRED)
    hidden = [
        t
        for wide in rules.subclasses
        if wide.startswith(HIDDEN)
        for t in space.triples([INFERRED], "", A, f"<{wide}>")
    ]
    hidden += [triple for triple in space.triples([INFERRED], "", SAME) if triple[0] == triple[2]]
    space.take(hidden, INFERRED)
    space.put(hidden, space.unseen)
    Reasoner(space, rules, limits).start()
    return {graph.removeprefix(INFERRED): scratch.dump(graph) for graph in space.conclusions()}


def keep(dataset: Dataset, conclusions: Conclusions) -> None:
    """Put these in place of the dataset's conclusions. They are whole after `share`."""
    space = None if dataset.is_reference else Workspace(dataset)
    for graph in space.conclusions() if space else [INFERRED]:
        dataset.clear(graph)
    for suffix, ntriples in conclusions.items():
        _load(dataset, ntriples, (space.inferred if space else INFERRED) + suffix)


def share(dataset: Dataset, rules: Rules, limits: Limits) -> None:
    """Give things that are the same the triples that no other rule reads. Raises ClosureTooLarge."""
    if not dataset.is_reference and has_equality(dataset):
        from kg2rdf.core.reasoning.fixpoint import Reasoner

        Reasoner(Workspace(dataset), rules, limits).share()


def reason(dataset: Dataset, rules: Rules, limits: Limits) -> None:
    keep(dataset, entail(dataset, rules, limits))
    share(dataset, rules, limits)


def has_equality(dataset: Dataset) -> bool:
    space = Workspace(dataset)
    return space.has((SAME, ""), space.known)


def read_by(dataset: Dataset, rules: Rules, changed: Iterable[ox.Triple]) -> list[ox.Triple]:
    """Those of the changed triples that can change a conclusion."""
    changed, terms = list(changed), rules.terms()
    if terms is None or has_equality(dataset) or any(str(triple.predicate) == SAME for triple in changed):
        return changed
    return [triple for triple in changed if term_of(triple) in terms]


def entail_changes(dataset: Dataset, rules: Rules, changed: Collection[ox.Triple], limits: Limits) -> bool:
    """Bring up to date conclusions that were right before these triples came or went.

    They are wrong after ClosureTooLarge, and after False, which says that `entail` is the quicker way.
    """
    from kg2rdf.core.reasoning.fixpoint import QuickerAfresh, Reasoner

    stored = as_stored(triple.object for triple in changed)
    triples = {(str(s), str(p), str(stored.get(o, o))) for s, p, o in changed}
    try:
        Reasoner(Workspace(dataset), rules, limits).update(triples)
    except QuickerAfresh:
        return False
    return True
