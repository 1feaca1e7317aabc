"""What axioms give, beyond what the property tests compare with owlrl."""

import json

import pytest

from kg2rdf import Vault
from kg2rdf.core.reasoning import entail, fixpoint
from kg2rdf.core.reasoning.workspace import Workspace
from tests.reasoning.generated import PROLOGUE
from tests.reasoning.support import EX, files, note, rows
from tests.support import kg2rdf, write_files

SAME = "SELECT ?a ?b { ?a owl:sameAs ?b }"


def test_a_key_joins_only_those_that_agree_on_all_of_it(make_vault, engine):
    books = {
        n: note(n, "work", isbn=i, year=y)
        for n, i, y in [("a", "x", 1), ("b", "x", 1), ("c", "x", 2), ("d", "y", 1)]
    }
    vault = Vault(make_vault(files("type:Work owl:hasKey (field:isbn field:year) .", **books)), engine=engine)
    assert rows(vault, SAME) == ["a b", "b a"]


def test_the_same_thing_shares_what_is_said_and_each_note_keeps_its_file(make_vault, engine):
    a = note("a", "person", email="e", born=1815, tags=["poet"]) + "See [[c]]."
    notes = {"a": a, "b": note("b", email="e"), "c": note("c", knows="[[a]]")}
    root = make_vault(
        files("field:email a owl:InverseFunctionalProperty . note:b owl:sameAs ex:ada .", **notes)
    )
    vault = Vault(root, engine=engine)
    everyone = ["a", "b", "ex:ada"]
    assert rows(vault, 'SELECT ?x { ?x field:born 1815 ; a type:Person ; kg:tag "poet" }') == everyone
    assert rows(vault, "SELECT ?x { note:c field:knows ?x }") == everyone
    inferred = "SELECT DISTINCT ?p ?o { GRAPH <urn:kg2rdf:graph:inferred> { ?s ?p ?o } }"
    assert [row for row in rows(vault, inferred) if "kg:" in row] == ["kg:tag poet"]
    assert "hidden" not in vault.export("nq", infer=True) + str(
        rows(vault, "SELECT * { GRAPH ?g { ?s ?p ?o } }")
    )


def test_conclusions_about_things_that_are_no_notes_are_kept(make_vault, engine):
    axioms = "ex:soho rel:part_of ex:london . note:a rel:part_of ex:soho . rel:cites rdfs:range ex:Source ."
    vault = Vault(make_vault(files(axioms, a=note("a", cites="[[unwritten]]"))), engine=engine)
    assert rows(vault, "SELECT ?x { ex:london rel:has_part ?x }") == ["a", "ex:soho"]
    assert rows(vault, "SELECT ?x { ?x a ex:Source }") == ["unwritten"]


def test_a_restriction_under_another_passes_its_members_up(make_vault, engine):
    axioms = """type:Work owl:equivalentClass [ owl:onProperty rel:authored_by ; owl:someValuesFrom type:Person ] .
        [ owl:onProperty rel:authored_by ; owl:someValuesFrom schema:Person ] rdfs:subClassOf ex:Signed ."""
    vault = Vault(make_vault(files(axioms, a=note("a", "work"))), engine=engine)
    assert rows(vault, "SELECT ?x { ?x a ex:Signed }") == ["a"]
    assert vault.explain("a", "a", "ex:Signed").reasons[-2].axiom_path == "axioms.ttl"


def test_notes_can_be_classes(make_vault, engine):
    axioms = "field:kind_of rdfs:subPropertyOf rdfs:subClassOf . field:is rdfs:subPropertyOf rdf:type ."
    notes = {
        "rex": note("rex", **{"is": "[[dog]]"}),
        "dog": note("dog", kind_of="[[pet]]"),
        "pet": note("pet"),
    }
    vault = Vault(make_vault(files(axioms, **notes)), engine=engine)
    assert rows(vault, "SELECT ?x { ?x a note:pet }") == ["rex"]


def test_a_datatype_picks_the_values_that_are_in_it(make_vault):
    axioms = "[ owl:onProperty field:age ; owl:someValuesFrom xsd:positiveInteger ] rdfs:subClassOf ex:Aged ."
    ages = {"a": 3, "b": 0, "c": "old", "d": 2.5}
    vault = Vault(make_vault(files(axioms, **{name: note(name, age=age) for name, age in ages.items()})))
    assert rows(vault, "SELECT ?x { ?x a ex:Aged }") == ["a"]


@pytest.mark.parametrize("text", ['a "b" \\u0041 \\', "_:b0 ?x <y> #z", "line\nbreak \u2028 😀"])
def test_a_value_stays_text_through_an_update_and_a_proof(make_vault, text):
    root = make_vault(files("field:code a owl:InverseFunctionalProperty .", a=note("a", code="plain")))
    vault = Vault(root)
    assert rows(vault, SAME) == []
    for name in "ab":
        (root / f"{name}.md").write_text(
            note(name, code=text).replace("\\ud83d\\ude00", "😀"), encoding="utf-8"
        )
    assert rows(vault, SAME) == ["a b", "b a"]
    assert [r.line for r in vault.explain("a", "owl:sameAs", "b").reasons if r.rule == "asserted"] == [3, 3]
    (root / "b.md").unlink()
    assert rows(vault, SAME) == []


def test_an_update_reaches_through_the_blank_nodes_of_outside_data(make_vault):
    data = PROLOGUE + "note:b ex:holds [ ex:made ex:pot ] ."
    axioms = "ex:near owl:propertyChainAxiom (rel:uses ex:holds) . ex:has owl:propertyChainAxiom (ex:near ex:made) ."
    root = make_vault(files(axioms, a=note("a"), b=note("b")) | {"data.ttl": data})
    vault, query = Vault(root, data="data.ttl"), "SELECT ?x ?y { ?x ex:has ?y }"
    assert rows(vault, query) == []
    (root / "a.md").write_text(note("a", uses="[[b]]"))
    assert rows(vault, query) == ["a ex:pot"]
    assert {r.path for r in vault.explain("a", "ex:has", "ex:pot").reasons} == {"a.md", "data.ttl", None}
    (root / "a.md").write_text(note("a"))
    assert rows(vault, query) == []


def test_same_as_in_frontmatter_needs_no_axiom(make_vault, engine):
    context = {"@context": {"same": {"@id": "http://www.w3.org/2002/07/owl#sameAs", "@type": "@id"}}}
    vault_files = files(config='context = "c.jsonld"', a=note("a", same=f"{EX}ada", born=1815))
    vault = Vault(make_vault(vault_files | {"c.jsonld": json.dumps(context)}), engine=engine)
    assert rows(vault, "SELECT ?year { ex:ada field:born ?year }") == ["1815"]


def test_declarations_and_annotations_run_no_rule(make_vault, monkeypatch, caplog):
    axioms = """ex:Thing a owl:Class ; rdfs:label "thing" ; ex:note "x" . ex:p a owl:DatatypeProperty .
        ex:one a owl:NamedIndividual ; rdfs:comment "y" . ex:unused rdfs:domain ex:Thing ."""
    monkeypatch.delattr(entail, "_scratch")
    vault = Vault(make_vault(files(axioms, a=note("a", part_of="[[b]]"), b=note("b"))))
    assert rows(vault, "SELECT ?x { ?x rel:has_part [] }") == ["b"]
    assert caplog.messages == []


@pytest.mark.parametrize(
    ("axiom", "named"),
    [
        (
            "type:Person rdfs:subClassOf [ owl:onProperty rel:child_of ; owl:someValuesFrom type:Person ]",
            "someValuesFrom",
        ),
        (
            "type:Person rdfs:subClassOf [ owl:onProperty rel:child_of ; owl:maxCardinality 2 ]",
            "maxCardinality 2",
        ),
        ("type:Person rdfs:subClassOf [ owl:unionOf (ex:A ex:B) ]", "(ex:A ex:B)"),
        ("[ owl:onProperty rel:uses ; owl:allValuesFrom ex:A ] rdfs:subClassOf ex:B", "allValuesFrom"),
        ("type:Person owl:disjointUnionOf (ex:A ex:B)", "disjointUnionOf"),
        ("rel:uses a owl:ReflexiveProperty", "ReflexiveProperty"),
        ("rel:uses a owl:FunctionalPropery", "FunctionalPropery"),
        ("type:Person rdfs:subclassOf ex:A", "subclassOf"),
        ("rel:uses owl:propertyChainAxiom rel:cites", "propertyChainAxiom"),
        ("ex:mine owl:imports ex:theirs", "imports"),
        ("owl:Thing rdfs:subClassOf ex:A", "owl:Thing"),
    ],
)
def test_an_axiom_outside_the_profile_is_named_on_every_run(make_vault, caplog, axiom, named):
    root = make_vault(files(f"{axiom} .", a=note("a", "person")))
    for _ in range(2):
        assert rows(Vault(root), "SELECT ?x { ?x a schema:Person }") == ["a"]
    assert len(caplog.messages) == 2
    assert all(
        "axioms.ttl has 1 axiom outside OWL 2 RL" in told and named in told for told in caplog.messages
    )


def test_an_axioms_file_that_does_not_parse_names_its_line(make_vault):
    done = kg2rdf("query", "ASK {}", "--root", make_vault(files("rel:uses rdfs:domain .")))
    assert done.returncode == 2 and "axioms.ttl:2" in done.stderr


@pytest.mark.parametrize(
    ("command", "advice"),
    [
        (["query", "ASK {}"], "pass --no-infer"),
        (["export", "--infer"], "leave out --infer"),
        (["validate"], "pass --ignore KG700"),
        (["analyze"], "raise rule_triples"),
    ],
)
def test_the_advice_at_a_limit_fits_the_command(make_vault, command, advice):
    axioms = "field:email a owl:InverseFunctionalProperty . type:Person owl:disjointWith type:Place ."
    notes = {f"n{i}": note(f"n{i}", email="one") for i in range(6)}
    root = make_vault(files(axioms, config="[limits]\nrule_triples = 20", **notes))
    done = kg2rdf(*command, "--root", root)
    assert done.returncode == 2
    assert "inverse-functional for field:email" in done.stderr and advice in done.stderr
    assert done.stderr.count("--") == advice.count("--")


def test_an_edit_that_passes_a_limit_leaves_no_wrong_inference(make_vault):
    notes = {f"n{i}": note(f"n{i}", email=f"e{i}") for i in range(6)}
    root = make_vault(
        files("field:email a owl:InverseFunctionalProperty .", config="[limits]\nrule_triples = 20", **notes)
    )
    assert rows(Vault(root), SAME) == []
    write_files(root, {f"{name}.md": note(name, email="one") for name in notes})
    assert kg2rdf("query", SAME, "--root", root).returncode == 2
    write_files(root, {f"n{i}.md": notes[f"n{i}"] for i in range(2, 6)})
    assert rows(Vault(root), SAME) == ["n0 n1", "n1 n0"]


@pytest.mark.parametrize(
    "edit",
    [
        {"new.md": note("new", part_of="[[n0]]")},
        {"new.md": note("new"), "n59.md": note("n59", part_of="[[new]]")},
        {"new.md": note("new", part_of="[[n31]]"), "n30.md": note("n30", part_of="[[new]]")},
        {"n0.md": note("n0")},
    ],
)
def test_the_work_on_a_chain_follows_what_an_edit_changes(make_vault, monkeypatch, edit):
    chain = {f"n{i}": note(f"n{i}", part_of=f"[[n{i + 1}]]") for i in range(59)} | {"n59": note("n59")}
    root = make_vault(files(**chain))
    vault, pairs = Vault(root), "SELECT ?a ?b { ?a rel:has_part ?b }"
    assert len(rows(vault, pairs)) == 1770
    looked_up, look_up = [], Workspace.graphs_with
    monkeypatch.setattr(
        Workspace, "graphs_with", lambda *given: looked_up.append(given[1]) or look_up(*given)
    )
    write_files(root, edit)
    assert rows(vault, pairs) == rows(Vault(root, cache=False), pairs)
    assert 100 < len(looked_up) < 2000, "a rebuild gives 7,080 triples"


def test_a_removal_that_much_rests_on_starts_afresh(make_vault, monkeypatch):
    monkeypatch.setattr(fixpoint, "_MOST_DOUBTED", 5)
    root = make_vault(files(**{f"n{i}": note(f"n{i}", part_of=f"[[n{i + 1}]]") for i in range(6)}))
    vault = Vault(root)
    vault.export(infer=True)
    (root / "n3.md").write_text(note("n3"))
    assert vault.export("nq", infer=True) == Vault(root, cache=False).export("nq", infer=True)


@pytest.mark.parametrize("cache", [True, False])
def test_what_is_shared_and_also_written_is_in_one_graph(make_vault, cache):
    axioms = "note:a owl:sameAs ex:a . ex:a field:born 1 . field:year owl:sameAs field:born, field:when ."
    vault = Vault(make_vault(files(axioms, a=note("a", born=1, when=1))), cache=cache)
    query = "SELECT ?p { note:a ?p 1 FILTER (STRSTARTS(STR(?p), STR(field:))) }"
    assert rows(vault, query) == ["field:born", "field:when", "field:year"]


def test_a_type_in_json_ld_is_reasoned_with_in_the_cache(make_vault):
    context = json.dumps({"@context": {"is": "@type"}})
    notes = files(
        "ex:A rdfs:subClassOf ex:C .", config='context = "c.jsonld"', a=note("a", **{"is": f"{EX}A"})
    )
    assert rows(Vault(make_vault(notes | {"c.jsonld": context})), "SELECT ?x { ?x a ex:C }") == ["a"]


def test_data_that_a_reasoner_saved_shares_too(make_vault, engine):
    data = PROLOGUE + "ex:a owl:sameAs ex:a, ex:b ; ex:p 1 . ex:b owl:sameAs ex:a, ex:b ."
    vault = Vault(make_vault(files(a=note("a")) | {"d.ttl": data}), data="d.ttl", engine=engine)
    assert rows(vault, "SELECT ?x { ?x ex:p 1 }") == ["ex:a", "ex:b"]


def test_an_individual_with_no_name_has_its_conclusions(make_vault, engine):
    vault = Vault(
        make_vault(files('ex:p rdfs:subPropertyOf ex:q . ex:a ex:p [ ex:name "n" ] .')), engine=engine
    )
    for day in (None, "2000-01-01"):
        assert rows(vault, "SELECT ?name { ex:a ex:q/ex:name ?name }", as_of=day) == ["n"]


@pytest.mark.parametrize("options", [{}, {"cache": False}, {"engine": "reference"}])
def test_a_template_is_the_same_as_no_note(make_vault, options):
    axioms = "field:mail a owl:InverseFunctionalProperty . field:born a owl:FunctionalProperty ."
    notes = files(axioms, a=note("a", mail="none", born=1), **{"T/t": note("t", mail="none", born=0)})
    vault = Vault(make_vault(notes | {".obsidian/templates.json": '{"folder": "T"}'}), **options)
    assert "KG700" not in [finding.code for finding in vault.validate()]
    assert rows(vault, SAME) == []


def test_reports_do_not_mistake_a_twin_for_the_note(make_vault):
    axioms = "field:doi a owl:InverseFunctionalProperty . field:mother a owl:FunctionalProperty ."
    old = "---\nkg: {id: old, status: deprecated, deprecated_by: new}\ndoi: x\n---\n"
    notes = {"old": old, "new": note("new", doi="x"), "A": note("A")}
    vault = Vault(
        make_vault(files(axioms, **notes, c=note("c", supported_by="[[new]]", mother=["[[A]]", "[[Mé m]]"])))
    )
    assert rows(vault, "rests_on_deprecated") == []
    assert rows(vault, "missing-notes") == ["Mé m 1"]


def test_many_notes_that_are_one_thing_cost_no_more_than_their_conclusions(make_vault, monkeypatch):
    notes = {f"n{i}": note(f"n{i}", mail="unknown", cites=f"[[far{i}]]") for i in range(30)}
    root = make_vault(files("field:mail a owl:InverseFunctionalProperty .", **notes))
    seeds, solve = [], Workspace.solve
    monkeypatch.setattr(Workspace, "solve", lambda *given: seeds.append(len(given[3])) or solve(*given))
    vault = Vault(root, cache=False)
    assert len(rows(vault, "SELECT * { ?a rel:cited_by ?b }")) == 900
    assert sum(seeds) < 4000
    (root / "n0.md").write_text(note("n0"))
    assert len(rows(vault, "SELECT * { ?a rel:cited_by ?b }")) == 841


@pytest.mark.parametrize(
    "axiom",
    ["rel:uses owl:propertyChainAxiom (rel:cites rel:cites) .", "rel:uses a owl:TransitiveProperty ."],
)
def test_an_edge_that_came_and_went_unseen_still_counts_if_it_follows(make_vault, axiom):
    axioms = f"rel:cites a owl:SymmetricProperty ; rdfs:subPropertyOf rel:uses .\n{axiom}"
    root = make_vault(files(axioms, a=note("a"), b=note("b"), c=note("c", cites="[[b]]")))
    vault, query = Vault(root), "ASK { note:a rel:uses note:c }"
    assert not vault.query(query)
    (root / "a.md").write_text(note("a", cites="[[b]]"))
    vault.export()
    (root / "a.md").write_text(note("a"))
    (root / "b.md").write_text(note("b", cites="[[a]]"))
    assert vault.query(query)
