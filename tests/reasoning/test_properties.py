"""On random ontologies: the triples and the verdict are owlrl's, each proof is sound, and a cache changes nothing."""

import random

import pytest
import rdflib
from rdflib import OWL, RDF
from rdflib.util import from_n3

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.base.terms import ASSERTED, FIELD, INFERRED, REL, TYPE, VOCABULARY
from kg2rdf.core.reasoning.axioms import ANONYMOUS, as_text
from kg2rdf.core.reasoning.derivation import Prover
from kg2rdf.core.reasoning.inconsistency import inconsistencies
from kg2rdf.core.reasoning.workspace import Workspace
from kg2rdf.core.store.dataset import from_ntriples
from tests.reasoning.generated import (
    NOTES,
    PREFIXES,
    SEEDS,
    close_with_owlrl,
    literals_made_the_same,
    random_note,
    random_vault,
)

THINGS = {rdflib.URIRef(PREFIXES["note"] + name) for name in NOTES} | {
    rdflib.URIRef(PREFIXES["ex"] + "outsider")
}
AXIOMS = (
    "subClassOf>",
    "equivalentClass>",
    "disjointWith>",
    "hasKey>",
    "subPropertyOf>",
    "domain>",
    "range>",
)


def about_things(graph):
    return {
        (s, p, o)
        for s, p, o in graph
        if s in THINGS
        if str(o if p == RDF.type else p).startswith((REL, FIELD, TYPE)) or (p == OWL.sameAs and s != o)
    }


def is_inconsistent(vault):
    return any(finding.code == "KG700" for finding in vault.validate())


def vault_with_rules(make_vault, seed, **options):
    """One whose rules do not depend on their own negation."""
    rng = random.Random(seed)
    while True:
        vault = Vault(
            make_vault(random_vault(rng, rules=rng.choice([0, 2, 4, 6])), f"v{rng.random()}"), **options
        )
        try:
            vault.validate()
        except Kg2rdfError as error:
            assert "own negation" in error.message
        else:
            return vault, rng


def inferred(vault):
    return vault.export("nq", infer=True)


@pytest.mark.parametrize("seed", range(SEEDS or 40))
def test_the_triples_and_the_verdict_are_owlrls(make_vault, seed):
    root = make_vault(random_vault(random.Random(seed)))
    vault, theirs = Vault(root, cache=False), rdflib.Graph().parse(root / "axioms.ttl")
    theirs += about_things(vault.graph())
    failed = close_with_owlrl(theirs)
    confused = literals_made_the_same(theirs)
    if not confused:
        assert about_things(vault.graph(infer=True, vocabulary=True)) == about_things(theirs)
        assert is_inconsistent(vault) == failed
    elif all(isinstance(other, rdflib.Literal) for _, other in confused):
        # owlrl makes two values of a functional property the same, and goes on. A key can do so too.
        assert is_inconsistent(vault) or not _by_a_limit(theirs)
    assert about_things(vault.graph(infer=True, vocabulary=True)) <= about_things(theirs)


def _by_a_limit(graph):
    functional = graph.subjects(RDF.type, OWL.FunctionalProperty)
    values = (
        {o for o in graph.objects(s, p) if isinstance(o, rdflib.Literal)} for p in functional for s in THINGS
    )
    return any(len(found) > 1 for found in values)


@pytest.mark.parametrize("seed", range(SEEDS or 12))
def test_the_engines_agree_with_own_rules_too(make_vault, seed):
    vault, _ = vault_with_rules(make_vault, seed, cache=False)
    assert inferred(vault) == inferred(Vault(vault.root, engine="reference"))


def as_graph(triples):
    graph = rdflib.Graph()
    for triple in triples:
        graph.store.add(tuple(from_n3(term) for term in triple), graph)
    return graph


def with_definitions(axiom, vocabulary):
    """An axiom, with what makes up the anonymous classes, properties and lists in it."""
    found = (
        [axiom]
        if axiom in vocabulary
        else [
            t
            for t in vocabulary
            if t[0].startswith(ANONYMOUS) or t[1].endswith((*AXIOMS, "equivalentProperty>"))
        ]
    )
    for triple in found:
        found += [
            other
            for other in vocabulary
            if other[0] in triple and other[0].startswith(ANONYMOUS)
            if other not in found and not other[1].endswith(AXIOMS)
        ]
    return found


def check(steps, written, vocabulary):
    """Each step follows from earlier ones by its own axiom or rule alone, as owlrl or rdflib sees it."""
    for number, step in enumerate(steps):
        assert set(step.premises) <= {earlier.triple for earlier in steps[:number]}
        if step.rule == "asserted":
            assert step.triple in written
            continue
        (conclusion,) = as_graph([step.triple])
        graph = as_graph(step.premises)
        if step.written:
            given = graph.query(step.written.text, initNs=PREFIXES).graph
            is_made = [term.startswith("urn:kg2rdf:made:") for term in conclusion]
            assert any(
                given.triples(tuple(None if m else t for m, t in zip(is_made, conclusion, strict=True)))
            ), step
            continue
        graph += as_graph(
            with_definitions(step.axiom, vocabulary)
            if step.axiom and step.axiom[0] != f"<{OWL.sameAs}>"
            else []
        )
        failed = close_with_owlrl(graph)
        is_mark = "hidden:broken" in conclusion[1]
        assert (failed or literals_made_the_same(graph)) if is_mark else conclusion in graph, step


@pytest.mark.parametrize("seed", range(SEEDS or 12))
def test_every_conclusion_has_a_proof_whose_steps_each_follow(make_vault, seed):
    vault, _ = vault_with_rules(make_vault, seed, cache=False)

    def job(snapshot):
        dataset, rules = snapshot.dataset(), snapshot.model.rules
        vocabulary = [as_text(triple) for triple in from_ntriples(snapshot.model.vocabulary)]
        written = {as_text(triple) for graph in (ASSERTED, VOCABULARY) for triple in dataset.triples(graph)}
        prover, checked = Prover(Workspace(dataset), rules), {}
        for goal in sorted(map(as_text, dataset.triples(INFERRED))):
            steps = prover.prove(goal)
            assert steps[-1].triple == goal
            checked |= {step.triple: step for step in steps}
        check(list(checked.values()), written, vocabulary)
        for found in inconsistencies(Workspace(dataset), rules):
            check(found.steps, written, vocabulary)

    vault.session.read(job)


@pytest.mark.parametrize("seed", range(SEEDS or 16))
def test_an_updated_cache_equals_a_clean_build(make_vault, seed):
    vault, rng = vault_with_rules(make_vault, seed, cache=seed % 4 == 0)
    for _ in range(8):
        for name in rng.sample(NOTES, rng.choice([1, 1, 2])):
            if rng.random() < 0.15:
                (vault.root / f"{name}.md").unlink(missing_ok=True)
            else:
                (vault.root / f"{name}.md").write_text(random_note(rng, name))
        if rng.random() < 0.2:
            vault.export("nq")  # so that the changes of two updates wait for the reasoner
            continue
        clean = Vault(vault.root, cache=False)
        assert inferred(vault) == inferred(clean)
        assert vault.validate() == clean.validate()


@pytest.mark.parametrize("seed", range(SEEDS or 17))
def test_a_triple_may_come_and_go_before_the_reasoner_sees_it(make_vault, seed):
    vault, rng = vault_with_rules(make_vault, seed, cache=False)
    for _ in range(3):
        inferred(vault)
        for name in rng.choices(NOTES[:3], k=6):
            (vault.root / f"{name}.md").write_text(random_note(rng, name))
            vault.export("nq")
        assert inferred(vault) == inferred(Vault(vault.root, cache=False))
