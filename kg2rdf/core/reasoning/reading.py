"""Reads a vault's rules from its vocabulary, its axioms and its own rules."""

import dataclasses
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

import pyoxigraph as ox

from kg2rdf.base.grouping import grouped
from kg2rdf.base.terms import DEFAULT_BASE, OWL, RDF, RDFS, VOCABULARY, A, Triple, compact, triples_text
from kg2rdf.base.text import count, shorten
from kg2rdf.core.contents.terms import graphs_for
from kg2rdf.core.reasoning.axioms import BUILT_IN_TERMS, EVERYTHING, Axioms, as_text, facts_among, is_axiom
from kg2rdf.core.reasoning.rules import HIDDEN, SAME, Implication, Rule, Rules, StagedRule
from kg2rdf.core.reasoning.specialise import specialise
from kg2rdf.core.reasoning.spelling import nearest_term, undeclared
from kg2rdf.core.reasoning.written import WrittenRule
from kg2rdf.core.store.dataset import Dataset, from_ntriples
from kg2rdf.core.store.named import named_query
from kg2rdf.core.store.oxigraph import OxigraphDataset
from kg2rdf.core.store.sparql import iris_in

_QUICK_TRAITS = (f"<{OWL}SymmetricProperty>", f"<{OWL}TransitiveProperty>")
_EQUALITY = [(SAME, A, trait) for trait in _QUICK_TRAITS]  # eq-sym and eq-trans
_SUBCLASS = f"<{RDFS}subClassOf>"
_HIERARCHY = {_SUBCLASS, f"<{RDFS}subPropertyOf>"} | {
    f"<{OWL}{name}>" for name in ("equivalentClass", "equivalentProperty", "inverseOf")
}
_MOST_NAMED = 5


def _dataset(ntriples: str) -> Dataset:
    dataset = OxigraphDataset(DEFAULT_BASE)
    dataset.load(ntriples, VOCABULARY)
    return dataset


def with_hierarchy(rules: Rules, hierarchy: str) -> Rules:
    """`rules` with the quick rules that these axioms give, in place of their own."""
    dataset, axioms = _dataset(hierarchy), Axioms(map(as_text, from_ntriples(hierarchy)), {})

    def select(rule: str) -> list[tuple[str, ...]]:
        return sorted(dataset.select(named_query(f"rules/{rule}").text))

    def named(iri: str) -> tuple[str, bool]:
        """No triple has an anonymous inverse for its property. It is the named one, backwards."""
        return (inverse[1:-1], True) if (inverse := axioms.inverted(f"<{iri}>")) else (iri, False)

    found: dict[Implication, None] = {}
    for rule in ("inverse", "symmetric", "subproperty", "equivalent"):
        for first, second, reverse in select(rule):
            (source, one), (target, other) = named(first), named(second)
            backwards = bool(reverse) ^ one ^ other
            if source != target or backwards:
                name = rule if backwards == bool(reverse) else "inverse" if backwards else "subproperty"
                found[Implication(source, target, backwards, name)] = None
    # The quick rules for properties and for classes do not feed each other.
    typing = [step for step in found if f"{RDF}type" in step[:2]]
    general = (
        Rule(
            name, (("?x", f"<{to}>", "?y"),), (("?y", f"<{of}>", "?x") if back else ("?x", f"<{of}>", "?y"),)
        )
        for of, to, back, name in typing
    )
    classes = [(wide, narrow) for narrow, wide in select("subclass") if f"<{wide}>" not in EVERYTHING]
    return dataclasses.replace(
        rules,
        implications=tuple(step for step in found if step not in typing),
        transitive=frozenset(named(iri)[0] for (iri,) in select("transitive")),
        subclasses={wide: tuple(narrower) for wide, narrower in grouped(classes).items()},
        hierarchy=hierarchy,
        general=tuple(dict.fromkeys([*rules.general, *general])),
    )


def _with_narrower_restrictions(vocabulary: Dataset) -> Iterator[Triple]:
    known: set[ox.Triple] = set()
    query = named_query("rules/narrower-restriction").text
    while new := set(from_ntriples(vocabulary.construct(query, [VOCABULARY]))) - known:
        vocabulary.add(new, VOCABULARY)
        known |= new
        yield from sorted(map(as_text, new))


def _outside_profile(path: Path, triples: Iterable[Triple], axioms: Axioms) -> Iterator[str]:
    def spelt(axiom: Triple) -> str:
        term = axiom[2] if axiom[1] == A else axiom[1]
        is_known = term in BUILT_IN_TERMS or term[1:].startswith(HIDDEN)
        meant = "" if is_known else nearest_term(term, BUILT_IN_TERMS)
        hint = f" (did you mean {compact(meant[1:-1])}?)" if meant else ""
        return shorten(axioms.spelt_axiom(axiom), 200) + hint

    if outside := list(axioms.outside_profile(triples)):
        more = f"\n  and {len(outside) - _MOST_NAMED:,} more" * (len(outside) > _MOST_NAMED)
        yield (
            f"{path.name} has {count(len(outside), 'axiom')} outside OWL 2 RL, followed only in part or not at all:"
            + "".join(f"\n  {spelt(axiom)}" for axiom in outside[:_MOST_NAMED])
            + more
        )


def _inferred_axioms(rules: Rules) -> Iterator[str]:
    """The rules are made before the notes are read, so an axiom that only follows from those makes none."""
    heads = [(rule.written.name, rule.head) for rule in rules.every_rule() if rule.written]
    for source, target, _, _ in rules.implications:
        if f"<{target}>" != _SUBCLASS:
            heads.append((compact(source), (("?x", f"<{target}>", "?y"),)))
    for name, head in heads:
        for _, predicate, value in filter(is_axiom, head):
            kind = compact((value if predicate == A else predicate)[1:-1])
            yield f"{name} gives {kind}, which is not reasoned with. State such axioms in an axioms file."


def with_own_rules(rules: Rules, written: Sequence[WrittenRule], prefixes: Mapping[str, str]) -> Rules:
    """Raises Kg2rdfError for one that cannot be run."""
    known = {rule.written for rule in rules.every_rule()}
    if not (new := [rule for rule in dict.fromkeys(written) if rule not in known]):
        return rules
    from kg2rdf.core.reasoning.own import read_own_rule

    read = [read_own_rule(rule, prefixes) for rule in new]
    rules = dataclasses.replace(
        rules,
        contents=rules.contents | graphs_for(iri for rule in new for iri in iris_in(rule.text, prefixes)),
        general=(*rules.general, *(rule for rule in read if isinstance(rule, Rule))),
        staged=(*rules.staged, *(rule for rule in read if isinstance(rule, StagedRule))),
    )
    _ = rules.stages
    return rules


def read_rules(
    vocabulary: Sequence[ox.Triple],
    files: Mapping[Path, Sequence[ox.Triple]],
    written: Sequence[WrittenRule],
    prefixes: dict[str, str],
) -> Rules:
    """`files` are the axioms files."""
    stated = {path: list(map(as_text, triples)) for path, triples in files.items()}
    own = [triple for triples in stated.values() for triple in triples]
    axioms = Axioms([*map(as_text, vocabulary), *own, *_EQUALITY], prefixes)
    dataset = _dataset(triples_text(axioms.triples))
    hierarchy = [t for t in axioms.triples if t[1] in _HIERARCHY or (t[1] == A and t[2] in _QUICK_TRAITS)]
    hierarchy += _with_narrower_restrictions(dataset)
    given = facts_among(list(map(as_text, _dataset(triples_text(own)).triples(VOCABULARY))))
    named = graphs_for(term[1:-1] for triple in own for term in triple)
    rules = Rules(
        (), frozenset(), {}, general=tuple(specialise(dataset, axioms)), given=given, contents=named
    )
    rules = with_own_rules(with_hierarchy(rules, triples_text(hierarchy)), written, prefixes)
    notices = [
        notice for path, triples in stated.items() for notice in _outside_profile(path, triples, axioms)
    ]
    notices += dict.fromkeys(_inferred_axioms(rules))
    doubtful = undeclared(rules, list(map(as_text, vocabulary)), stated, prefixes) if own or written else ()
    return dataclasses.replace(rules, notices=tuple(notices), undeclared=tuple(doubtful))
