"""A user's own rules: what they give, in which order, and which are refused."""

import pytest

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.analysis import analyze
from tests.reasoning.generated import PROLOGUE
from tests.reasoning.support import files, note, rows
from tests.support import kg2rdf

FAMILY = {"ann": note("ann", mother_of="[[bob]]"), "bob": note("bob", father_of="[[cy]]"), "cy": note("cy")}
GRAND = "CONSTRUCT { ?a rel:influenced ?c } WHERE { ?a rel:parent_of ?b . ?b rel:parent_of ?c }"


def test_rules_and_axioms_feed_each_other(make_vault, engine):
    rules = {"grand": GRAND, "elder": "CONSTRUCT { ?a ex:elder true } WHERE { ?a a ex:Mentor }"}
    vault = Vault(
        make_vault(files("rel:influenced_by rdfs:range ex:Mentor .", rules, **FAMILY)), engine=engine
    )
    assert rows(vault, "SELECT ?x { ?x ex:elder true }") == ["ann"]
    reasons = vault.explain("ann", "ex:elder", "true").reasons
    assert [(r.axiom, r.axiom_path) for r in reasons if r.rule == "own"] == [
        ("the rule grand", "rules/grand.rq"),
        ("the rule elder", "rules/elder.rq"),
    ]
    assert [(r.path, r.line) for r in reasons if r.rule == "asserted"] == [("ann.md", 3), ("bob.md", 3)]


def test_negation_and_counts_wait_for_what_they_read(make_vault, engine):
    rules = {
        "a-count": "CONSTRUCT { ex:vault ex:idle ?n } WHERE { SELECT (COUNT(*) AS ?n) { [] a ex:Idle } }",
        "b-idle": "CONSTRUCT { ?x a ex:Idle } WHERE { ?x a kg:Note FILTER NOT EXISTS { ?x rel:influenced [] } }",
        "c-grand": GRAND,
    }
    root = make_vault(files(rules=rules, **FAMILY))
    vault, query = Vault(root, engine=engine), "SELECT ?n { ex:vault ex:idle ?n }"
    assert rows(vault, query) == ["2"]
    assert {r.source for r in vault.explain("ex:vault", "ex:idle", "2").reasons[:-1]} == {"bob", "cy"}
    (root / "bob.md").write_text(note("bob"))
    assert rows(vault, query) == ["3"]


def test_a_rule_may_make_values_from_its_own_if_it_ends(make_vault, engine):
    rules = {
        "root": "CONSTRUCT { ?x ex:depth 0 } WHERE { ?x a kg:Note FILTER NOT EXISTS { ?x rel:child_of [] } }",
        "depth": "CONSTRUCT { ?b ex:depth ?m } WHERE { ?a ex:depth ?n ; rel:parent_of ?b BIND (?n + 1 AS ?m) }",
    }
    vault = Vault(make_vault(files(rules=rules, **FAMILY)), engine=engine)
    assert rows(vault, "SELECT ?x ?n { ?x ex:depth ?n }") == ["ann 0", "bob 1", "cy 2"]


def test_an_edited_rule_counts_at_once(make_vault):
    root = make_vault(files(rules={"grand": GRAND}, **FAMILY))
    query = "SELECT ?a ?b { ?a rel:influenced ?b }"
    assert rows(Vault(root), query) == ["ann cy"]
    (root / "rules/grand.rq").write_bytes(
        b"\xef\xbb\xbf# Back\r\n" + GRAND.replace("?a rel:influenced ?c", "?c rel:influenced ?a").encode()
    )
    assert rows(Vault(root), query) == ["cy ann"]
    assert rows(Vault(root), query, infer=False) == []


def test_the_rules_of_configured_shapes_count_in_queries(make_vault):
    shapes = """[] sh:targetSubjectsOf rel:parent_of ;
        sh:rule [ a sh:TripleRule ; sh:subject sh:this ; sh:predicate rdf:type ; sh:object ex:Parent ] ."""
    root = make_vault(files(config='shapes = ["s.ttl"]', **FAMILY) | {"s.ttl": PROLOGUE + shapes})
    assert rows(Vault(root), "SELECT ?x { ?x a ex:Parent }") == ["ann", "bob"]
    assert Vault(root).explain("bob", "a", "ex:Parent").reasons[-1].axiom_path == "s.ttl"
    (root / "s.ttl").write_text(PROLOGUE + shapes.replace("parent_of", "child_of"))
    assert rows(Vault(root), "SELECT ?x { ?x a ex:Parent }") == ["bob", "cy"]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("CONSTRUCT { ?a ex:p ?b }\nWHERE { ?a ex:q ?b ", "does not parse"),
        ("SELECT * { ?a ex:q ?b }", "under `checks`"),
        ("INSERT { ?a ex:p ?b } WHERE { ?a ex:q ?b }", "Updates are refused"),
        ("# Later.", "has no query"),
        ("CONSTRUCT { ?a a ex:Long } WHERE { ?a field:n ?h FILTER (?hours > 1) }", "never gives ?hours"),
        ("CONSTRUCT { ?a ex:l [ field:n 1 ] ; ex:r [ field:n 1 ] } WHERE { ?a field:n 1 }", "does not stop"),
        ("CONSTRUCT { ?a field:n ?m } WHERE { ?a field:n ?x, ?y BIND (?x + ?y AS ?m) }", "does not stop"),
        ("CONSTRUCT WHERE { ?a ex:q ?b }", "only what it reads"),
        ("CONSTRUCT { ?a ex:p ?c } WHERE { ?a ex:q ?b }", "never gives ?c a value"),
        ("CONSTRUCT { ?a a ex:Late } WHERE { ?a field:due ?d FILTER (?d < ?today) }", "?today"),
        ("CONSTRUCT { ?a ex:seen ?t } WHERE { ?a a kg:Note BIND (NOW() AS ?t) }", "NOW()"),
        ("CONSTRUCT { ?a ex:p ?b } WHERE { GRAPH ?g { ?a ex:q ?b } }", "GRAPH"),
        (
            "CONSTRUCT { ?a a ex:Odd } WHERE { ?a a kg:Note FILTER NOT EXISTS { ?a a ex:Odd } }",
            "own negation",
        ),
        (
            "CONSTRUCT { ?a rel:father_of ?a } WHERE { ?a a kg:Note MINUS { [] rel:child_of ?a } }",
            "own negation",
        ),
        (
            "CONSTRUCT { ?a ex:p 1 } WHERE { ?a a kg:Note OPTIONAL { ?a ex:p ?v } FILTER (!BOUND(?v)) }",
            "own negation",
        ),
        ("CONSTRUCT { ?a ex:p 1 } WHERE { ?a a kg:Note FILTER (!EXISTS { ?a ex:p 1 }) }", "own negation"),
        ("CONSTRUCT { ex:all ex:n ?n } WHERE { SELECT (COUNT(*) AS ?n) { ?s ?p ?o } }", "own negation"),
        ("CONSTRUCT { ?a field:n ?m } WHERE { ?a field:n ?n BIND (?n + 1 AS ?m) }", "does not stop"),
        ("CONSTRUCT { ?a field:s ?m } WHERE { ?a field:s ?n BIND (CONCAT(?n, ?n) AS ?m) }", "does not stop"),
        (
            "CONSTRUCT { ?y field:n 1 } WHERE { ?x field:n 1 BIND (IRI(CONCAT(STR(?x), STR(?x))) AS ?y) }",
            "not stop",
        ),
        ("CONSTRUCT { ?a ex:p 1 } WHERE { ?a field:n ?n FILTER ex:odd(?n) }", "calls a function"),
        (
            "CONSTRUCT { ?a ex:p 1 } WHERE { ?a a kg:Note FILTER (EXISTS { ?a ex:p 1 } = false) }",
            "own negation",
        ),
        ("CONSTRUCT { ?a ex:next [ field:n 1 ] } WHERE { ?a field:n 1 }", "does not stop"),
    ],
)
def test_a_rule_that_cannot_be_run_is_refused_by_name(make_vault, text, said):
    root = make_vault(files(rules={"bad": text}, a=note("a", n=1, s="x")))
    with pytest.raises(Kg2rdfError) as refusal:
        Vault(root).query("ASK {}")
    assert refusal.value.path.endswith("bad.rq")
    assert "The rule bad " in refusal.value.message and said in refusal.value.message


def test_the_reference_engine_refuses_an_endless_rule_too(make_vault):
    rule = "CONSTRUCT { ?a field:n ?m } WHERE { ?a field:n ?n BIND (?n + 1 AS ?m) }"
    root = make_vault(files(rules={"up": rule}, config="[limits]\nrule_rounds = 2", a=note("a", n=1)))
    done = kg2rdf("query", "ASK {}", "--root", root, "--engine", "reference")
    assert done.returncode == 2 and "The rule up does not stop" in done.stderr


def test_a_rule_that_gives_an_axiom_gets_a_notice(make_vault, caplog):
    rule = "CONSTRUCT { ?a rdfs:subClassOf ?b } WHERE { ?a rel:part_of ?b }"
    Vault(make_vault(files(rules={"up": rule}, **FAMILY))).query("ASK {}")
    assert any("up gives rdfs:subClassOf, which is not reasoned with" in told for told in caplog.messages)


@pytest.mark.parametrize("cache", [True, False])
def test_a_conflict_that_a_rule_gives_has_the_written_edges_of_its_proof(make_vault, cache):
    rules = {
        "foes": "CONSTRUCT { ?a rel:contradicts ?b } WHERE { ?a field:mocks ?b }",
        "order": "CONSTRUCT { ?a rel:part_of ?b } WHERE { ?a field:inside ?b }",
    }
    notes = {"a": note("a", mocks="[[b]]", inside="[[b]]"), "b": note("b", part_of="[[a]]")}
    conflicts = analyze(Vault(make_vault(files(rules=rules, **notes)), cache=cache)).conflicts
    (contradiction,), (cycle,) = conflicts.unresolved_contradicts, conflicts.edge_cycles
    assert [(w.edge, w.path, w.line) for w in contradiction.evidence] == [("field:mocks", "a.md", 3)]
    assert {(w.edge, w.path, w.line) for w in cycle.evidence} == {
        ("field:inside", "a.md", 4),
        ("part_of", "b.md", 3),
    }
    assert [one.title for one in cycle.notes] == ["a", "b"]


def test_a_public_export_has_only_the_rules_that_are_right_about_a_part(make_vault, caplog):
    rules = {
        "grand": "CONSTRUCT { ?a ex:grand ?c } WHERE { ?a rel:parent_of ?b . ?b rel:parent_of ?c }",
        "last": "CONSTRUCT { ?x a ex:Childless } WHERE { ?x rel:child_of [] MINUS { ?x rel:parent_of [] } }",
        "listed": 'CONSTRUCT { ?x ex:see ?t } WHERE { VALUES ?t { "see secret" } ?x rel:child_of [] }',
        "told": 'CONSTRUCT { ?x ex:friend "secret" } WHERE { ?x rel:child_of [] }',
    }
    notes = {name: text.replace("---\n", "---\ntags: [open]\n", 1) for name, text in FAMILY.items()}
    notes["secret"] = note("secret", child_of="[[cy]]")
    config = 'base = "https://example.org/n/"\n[publish]\nmatch = {tag = "open"}'
    text = Vault(make_vault(files(rules=rules, config=config, **notes))).export("nt", infer=True, public=True)
    assert text.count("/grand>") == 1 and "Childless" not in text and "secret" not in text
    assert sum("is not published" in told for told in caplog.messages) == 3


def test_conclusions_that_hold_each_other_up_go_with_their_cause(make_vault):
    rule = "CONSTRUCT { ?x field:flag true } WHERE { ?x field:knows|^field:knows ?y . ?y field:flag true }"
    root = make_vault(files(rules={"spread": rule}, a=note("a", knows="[[b]]"), b=note("b", flag=True)))
    assert rows(Vault(root), "SELECT ?x { ?x field:flag true }") == ["a", "b"]
    (root / "b.md").write_text(note("b"))
    assert rows(Vault(root), "SELECT ?x { ?x field:flag true }") == []


@pytest.mark.parametrize(
    "where",
    [
        "{ VALUES ?x { note:cy } ?x rel:part_of* ?y }",
        "{ ?x rel:child_of ?y } VALUES ?x { note:cy }",
        "{ ?x kg:path ?path } VALUES ?y { 5 }",
        "{ ?x kg:path ?y FILTER (NOT EXISTS { ?z kg:linksTo ?x FILTER NOT EXISTS { ?z kg:path ?q } }) }",
        "{ ?x rel:parent_of ?y FILTER (?x = ?y || (EXISTS { ?y rel:parent_of [] })) }",
    ],
)
def test_a_rule_gives_what_its_query_finds(make_vault, where):
    vault = Vault(make_vault(files(rules={"r": f"CONSTRUCT {{ ?x ex:p ?y }} WHERE {where}"}, **FAMILY)))
    assert rows(vault, "SELECT ?x ?y { ?x ex:p ?y }") == rows(vault, f"SELECT ?x ?y {where}") != []
    row = next(iter(vault.query("SELECT ?x ?y { ?x ex:p ?y }").titled()))
    assert vault.explain(row["x"], "ex:p", str(row["y"])).holds


def test_a_refusal_shows_the_way_from_what_a_rule_gives_to_what_it_negates(make_vault):
    rule = (
        "CONSTRUCT { ?a rel:mother_of ?a } WHERE { ?a a kg:Note FILTER NOT EXISTS { ?a rel:parent_of [] } }"
    )
    with pytest.raises(Kg2rdfError, match="rel:mother_of → rel:parent_of"):
        Vault(make_vault(files(rules={"r": rule}, **FAMILY))).query("ASK {}")


@pytest.mark.parametrize("cache", [True, False])
@pytest.mark.parametrize(
    ("where", "told"),
    [
        (
            "?a a kg:Note MINUS { ?a rel:parnet_of [] }",
            "r.rq:2: No note has rel:parnet_of, and nothing gives it. Did you mean rel:parent_of?",
        ),
        ("?a rel:hours 1", "Did you mean field:hours?"),
        ("?a field:zebra 1", "No note has field:zebra"),
        ("?a a type:Persn", "Did you mean type:Person?"),
        ("?a field:hours 1 ; rel:cites [] ; a type:Place", None),
    ],
)
def test_a_name_in_a_rule_that_nothing_has_gets_a_notice(make_vault, caplog, cache, where, told):
    rule = f"CONSTRUCT {{ ?a ex:p 1 }}\nWHERE {{ {where} }}"
    Vault(make_vault(files(rules={"r": rule}, a=note("a", hours=1))), cache=cache).query("ASK { ?a ex:p 1 }")
    assert [told in message for message in caplog.messages if "No note has" in message] == [True] * bool(told)


def test_a_misspelt_name_in_an_axiom_gets_a_notice(make_vault, caplog):
    axioms = """rel:mohter_of a owl:FunctionalProperty .
        rel:cites a owl:TransativeProperty .
        field:isbn a owl:FunctionalProperty ."""
    Vault(make_vault(files(axioms, **FAMILY))).query("ASK {}")
    told = "\n".join(caplog.messages)
    assert "Did you mean rel:mother_of?" in told and "did you mean owl:TransitiveProperty?" in told
    assert "isbn" not in told


def test_a_conclusion_that_did_without_its_exists_has_a_proof(make_vault):
    rule = (
        "CONSTRUCT { ?a rel:uses ?b } WHERE { ?a rel:cites ?b FILTER (?a = ?b || EXISTS { ?b rel:uses [] }) }"
    )
    vault = Vault(make_vault(files(rules={"r": rule}, a=note("a", cites="[[a]]"))))
    assert [reason.rule for reason in vault.explain("a", "uses", "a").reasons] == ["asserted", "own"]


def test_explain_tells_how_to_name_a_field(make_vault):
    with pytest.raises(Kg2rdfError, match="Write field:born"):
        Vault(make_vault(files(a=note("a", born=1815)))).explain("a", "born", "1815")
