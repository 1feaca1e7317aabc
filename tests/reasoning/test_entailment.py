"""What is inferred, what must not be, and the reasons given."""

import json
import random

import pytest

from kg2rdf import Kg2rdfError, Vault
from tests.support import kg2rdf, typed_note


def notes(*edges):
    """From "x part_of y" strings."""
    parts = [edge.split() for edge in edges]
    names = {name for source, _, target in parts for name in (source, target)}
    return {f"{n}.md": typed_note(f"concept:{n}", *((e, t) for s, e, t in parts if s == n)) for n in names}


def held(vault, **options):
    return {f"{r['note']} {r['edge'][4:]} {r['target']}" for r in vault.query("edges", **options).titled()}


def test_a_mother_is_never_a_father(make_vault, engine):
    vault = Vault(make_vault(notes("ann mother_of ada")), engine=engine)
    assert held(vault) == {"ann mother_of ada", "ann parent_of ada", "ada child_of ann"}
    assert held(vault, infer=False) == {"ann mother_of ada"}


def test_during_is_not_symmetric_and_a_range_gives_no_type(make_vault, engine):
    vault = Vault(make_vault(notes("a during b", "a sibling_of c", "a born_in d")), engine=engine)
    assert held(vault) == {
        "a during b",
        "a sibling_of c",
        "c sibling_of a",
        "a born_in d",
        "d birthplace_of a",
    }
    assert not vault.query("ASK { ?x a type:Place }")


def test_explain_goes_down_to_note_and_line(make_vault, engine):
    root = make_vault(notes("x part_of y", "z has_part y"))
    done = kg2rdf("explain", "x", "part_of", "concept:z", "--root", root, "--engine", engine, "--json")
    assert [
        (r["source"], r["edge"], r["rule"], r["premises"], r["path"], r["line"])
        for r in json.loads(done.stdout)["reasons"]
    ] == [
        ("x", "part_of", "asserted", [], "x.md", 5),
        ("z", "has_part", "asserted", [], "z.md", 5),
        ("y", "part_of", "inverse", [2], None, None),
        ("x", "part_of", "transitive", [1, 3], None, None),
    ]
    assert "written at z.md:5" in kg2rdf("explain", "x", "part_of", "z", "--root", root).stdout
    assert kg2rdf("explain", "z", "part_of", "x", "--root", root).returncode == 1


def test_a_successor_supersedes_and_a_deprecated_edge_gives_nothing(make_vault, engine):
    old = typed_note(
        "claim:old", ("part_of", "new", {"status": "deprecated"}), kg={"deprecated_by": "claim:new"}
    )
    vault = Vault(make_vault({"old.md": old, "new.md": typed_note("claim:new")}), engine=engine)
    assert held(vault) == {"old superseded_by new", "new supersedes old"}
    assert vault.query("ASK { ?e a kg:Edge ; kg:predicate rel:part_of }")
    assert vault.explain("new", "supersedes", "old").reasons[0].path == "old.md"


@pytest.mark.parametrize("seed", range(8))
def test_on_random_ontologies_the_engines_agree_and_every_edge_has_a_proof(make_vault, seed):
    rng = random.Random(seed)
    kinds = ["p", "q", "r", "s", "t"]
    ontology = {
        kind: {
            "transitive": rng.random() < 0.3,
            **({"inverse": rng.choice(kinds)} if rng.random() < 0.4 else {}),
            **({"subproperty_of": rng.choice(kinds)} if rng.random() < 0.3 else {}),
        }
        for kind in kinds
    }
    edges = {f"n{rng.randrange(6)} {rng.choice(kinds)} n{rng.randrange(6)}" for _ in range(7)}
    root = make_vault(notes(*edges) | {"edge-ontology.yaml": json.dumps({"edges": ontology})})
    fast = Vault(root, cache=False)
    assert fast.export("nq", infer=True) == Vault(root, engine="reference").export("nq", infer=True)
    for edge in held(fast):
        reasons = fast.explain(*edge.split()).reasons
        assert f"{reasons[-1].source} {reasons[-1].edge} {reasons[-1].target}" == edge
        assert {f"{r.source} {r.edge} {r.target}" for r in reasons if r.rule == "asserted"} <= edges


def test_an_axiom_feeds_the_quick_rules_and_is_fed_by_them(make_vault):
    chain = """@prefix rel: <urn:kg2rdf:edge#> . @prefix owl: <http://www.w3.org/2002/07/owl#> .
        rel:uses owl:propertyChainAxiom (rel:has_part rel:uses) ."""
    root = make_vault(
        notes("b part_of a", "b uses c") | {"more.ttl": chain, "kg2rdf.toml": 'axioms = "more.ttl"'}
    )
    vault = Vault(root)
    assert {"a uses c", "c used_by a"} <= held(vault)
    assert vault.explain("a", "uses", "c").reasons[-1].rule == "chain"
    (root / "b.md").write_text(typed_note("concept:b", ("uses", "c")))
    assert "a uses c" not in held(vault)


def test_a_closure_past_the_limit_is_refused_and_the_rest_still_works(make_vault):
    chain = notes(*(f"n{i} part_of n{i + 1}" for i in range(4)))
    root = make_vault(chain | {"kg2rdf.toml": "[limits]\ntransitive_pairs = 10"})
    vault = Vault(root)
    assert "n0 part_of n4" in held(vault)
    (root / "n5.md").write_text(typed_note("concept:n5", ("has_part", "n4")))
    for attempt in (vault, vault, Vault(root, cache=False)):
        with pytest.raises(Kg2rdfError, match="transitive_pairs"):
            held(attempt)
        assert attempt.validate() == []
        assert len(held(attempt, infer=False)) == 5
    (root / "n2.md").write_text(typed_note("concept:n2"))
    assert held(vault) == held(Vault(root, cache=False))


@pytest.mark.parametrize(
    ("day", "expected"),
    [
        ("1839-12-31", {"a part_of old"}),
        ("1840-01-01", {"a part_of old", "a part_of b", "b part_of c", "a part_of c"}),
        ("1845-06-01", {"a part_of b", "b part_of c", "a part_of c"}),
        ("1850-12-31", {"a part_of b", "b part_of c", "a part_of c"}),
        ("1851-01-01", {"b part_of c"}),
        ("1860-02-01", set()),
    ],
)
def test_as_of(make_vault, engine, day, expected):
    files = {
        "a.md": typed_note(
            "concept:a",
            ("part_of", "b", {"start": 1840, "end": 1850}),
            ("part_of", "old", {"end": "someday"}),
        ),
        "b.md": typed_note("concept:b", ("part_of", "c")),
        "c.md": typed_note("concept:c", valid_from="1840-01-01", kg={"valid_until": "1860-01"}),
        "old.md": typed_note("concept:old", kg={"deprecated_by": "concept:b", "superseded_at": "1845-06-01"}),
    }
    edges = held(Vault(make_vault(files), engine=engine), as_of=day)
    assert {edge for edge in edges if "has_part" not in edge} == expected
