"""Who sees the contents: queries, exports, shapes, rules, proofs, search, rendered blocks and the sandbox."""

import pytest
import rdflib

from kg2rdf import Kg2rdfError, Vault, editing
from kg2rdf.base.files import shipped
from kg2rdf.core.contents.terms import GRAPH_OF
from kg2rdf.session.cache import contents
from kg2rdf.session.sandbox.pool import Budget, Sandbox
from kg2rdf.session.sandbox.queries import answer
from tests.reasoning.support import files, note, rows
from tests.support import copy_vault, kg2rdf

NOTES = {
    "a.md": "# Plan\n- [ ] Mix [[b]] #shop [due:: 2031-03-01]\n- [ ] Fire\n\n![[k.svg]]",
    "b.md": "---\nrating: 4\n---\nWood ash glaze.\n- [x] Sieve",
    "pics/k.svg": "",
}
SHAPES = """@prefix sh: <http://www.w3.org/ns/shacl#> . @prefix kg: <urn:kg2rdf:core#> .
@prefix item: <urn:kg2rdf:item#> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
"""


def test_the_vocabulary_declares_just_the_terms_of_contents():
    assert set(map(str, rdflib.Graph().parse(shipped("ontology", "contents.ttl")).subjects())) == set(
        GRAPH_OF
    )


def test_a_query_that_names_no_contents_has_its_rows_before_and_after_they_are_read(make_vault, engine):
    vault, queries = (
        Vault(make_vault(NOTES), engine=engine),
        ["SELECT * { ?s ?p ?o }", "SELECT * { GRAPH ?g { ?s ?p ?o } }"],
    )
    before = [rows(vault, query) for query in queries], vault.export("nq", infer=True)
    assert len(vault.query(queries[0], contents=True)) > len(before[0][0])
    assert ([rows(vault, query) for query in queries], vault.export("nq", infer=True)) == before
    assert rows(vault, "SELECT ?t { GRAPH <urn:kg2rdf:graph:contents> { ?t ?p true } }") == ["Sieve"]
    assert len(vault.query("DESCRIBE <urn:kg2rdf:note:path/b.md;item-1>")) == 5


def test_a_run_that_reads_no_contents_does_not_map_them(make_vault, monkeypatch):
    monkeypatch.delattr(contents, "StoredContents")
    vault = Vault(make_vault(NOTES))
    assert (
        vault.validate() == []
        and vault.query("SELECT * { ?n kg:attaches ?a }")
        and "Task" not in vault.export()
    )


def test_an_export_with_contents_is_the_same_on_any_copy(make_vault, tmp_path):
    root = make_vault(NOTES)
    text = Vault(root).export("trig", contents=True)
    assert "kg:Task" in text and "kg:File" in text and "kg:modified" not in text and "kg:size" not in text
    assert Vault(copy_vault(root, tmp_path / "copy"), cache=False).export("trig", contents=True) == text
    assert len(Vault(root).graph(contents=True)) == Vault(root).export("nt", contents=True).count("\n")
    for options in ({"public": True}, {"format": "csv"}):
        with pytest.raises(Kg2rdfError, match="contents"):
            Vault(root).export(contents=True, **options)


def test_the_tasks_of_a_note_that_was_not_held_are_not_seen(make_vault):
    vault = Vault(make_vault(NOTES | {"c.md": "---\nvalid_from: 2030-01-01\n---\n- [x] Later"}))
    query = "SELECT ?t { ?t kg:done true }"
    assert (
        rows(vault, query, as_of="2029-01-01") == ["Sieve"]
        and len(rows(vault, query, as_of="2030-06-01")) == 2
    )


def test_a_shape_can_be_about_tasks_and_a_closed_one_does_not_see_them(make_vault, engine):
    shapes = """[] sh:targetClass kg:Task ; sh:property [ sh:path item:due ; sh:minCount 1 ] .
    [] sh:targetNode <urn:kg2rdf:note:path/b.md> ; sh:closed true ;
        sh:ignoredProperties ( <http://www.w3.org/1999/02/22-rdf-syntax-ns#type> kg:path rdfs:label ) ."""
    root = make_vault(NOTES | {"s.ttl": SHAPES + shapes})
    found = Vault(root, engine=engine).validate(shapes="s.ttl")
    assert [(finding.path, finding.line) for finding in found] == [("a.md", 3), ("b.md", 2), ("b.md", 5)]


@pytest.mark.parametrize("options", [{}, {"cache": False}, {"engine": "reference"}])
def test_a_rule_can_read_tasks(make_vault, options):
    rule = "CONSTRUCT { ?n a ex:Busy } WHERE { ?n kg:hasItem [ kg:done false ] }"
    root = make_vault(
        files("ex:Busy owl:disjointWith type:Place .", {"busy": rule}, c=note("c", "place")) | NOTES
    )
    vault, query = Vault(root, **options), "SELECT ?n { ?n a ex:Busy }"
    assert rows(vault, query) == rows(vault, query, as_of="2031-01-01") == ["a"]
    assert not vault.validate(select=["KG700"]) and "Task" not in vault.export(infer=True)
    (root / "a.md").write_text("- [x] Mix")
    (root / "c.md").write_text(note("c", "place") + "- [ ] Sweep")
    assert rows(vault, query) == ["c"]
    reasons = vault.explain("c", "a", "ex:Busy").reasons
    assert {(r.path, r.line) for r in reasons if r.rule == "asserted"} == {("c.md", 4)}
    (finding,) = vault.validate(select=["KG700"])
    assert "Sweep kg:done false (c.md:4)" in finding.message


def test_explain_knows_the_contents(make_vault, engine):
    vault = Vault(make_vault(NOTES), engine=engine)
    assert [(r.rule, r.path) for r in vault.explain("b", "kg:words", "4").reasons] == [("asserted", "b.md")]
    assert not vault.explain("b", "kg:words", "5").holds


def test_a_notes_property_on_a_task_gets_a_hint(make_vault):
    vault = Vault(make_vault(NOTES))
    assert "Write item:due" in vault.query("SELECT * { ?t a kg:Task ; field:due ?d }").hints[0]
    assert "item:due?" in vault.query("SELECT * { ?t item:dues ?d }").hints[0]


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("SELECT ?hit { }", ["b", "c"]),
        ("SELECT ?hit { ?hit field:rating 4 FILTER (?score > 0) }", ["b"]),
        ("SELECT ?n { ?n kg:linksTo ?hit }", ["a"]),
        ("SELECT ?n { ?n a kg:Note FILTER NOT EXISTS { ?n kg:linksTo ?hit } }", ["b", "c"]),
        ("SELECT ?n ?hit { ?n a kg:Note OPTIONAL { ?n kg:linksTo ?hit } }", ["a b", "b None", "c None"]),
        (
            'SELECT ?n { { ?hit kg:path ?n FILTER (?score > 0) } UNION { BIND ("x" AS ?n) } }',
            ["b.md", "c.md", "x"],
        ),
        ("SELECT ?hit { ?hit a kg:Note { ?hit field:rating 4 FILTER (?score > 0) } }", ["b"]),
        (
            "SELECT ?hit { { VALUES (?hit ?score) { } } UNION { VALUES (?hit ?score) { } } }",
            ["b", "b", "c", "c"],
        ),
        ("CONSTRUCT WHERE { ?hit field:rating ?r }", ["b field:rating 4"]),
        ("SELECT ?n { { SELECT (COUNT(?hit) AS ?n) { ?hit a kg:Note } } }", ["2"]),
        (
            "SELECT ?n { ?n a kg:Note MINUS { VALUES (?hit ?score) { } ?n kg:path ?p . ?hit kg:path ?p } }",
            ["a"],
        ),
    ],
)
def test_a_search_gives_its_notes_to_a_query(make_vault, engine, query, found):
    vault = Vault(make_vault(NOTES | {"c.md": "Ashes"}), engine=engine)
    assert rows(vault, query, search='ash "} UNION {') == found


def test_a_search_that_cannot_count_is_refused_or_told(make_vault):
    root = make_vault(NOTES)
    unused = kg2rdf("query", "SELECT * { ?n a kg:Note }", "--search", "ash", "--root", root)
    assert unused.returncode == 2 and "?hit" in unused.stderr
    empty = kg2rdf("query", "SELECT * { ?hit a kg:Note }", "--search", "zebra", "--root", root)
    assert "found no note" in empty.stderr and "0 rows" in empty.stderr


@pytest.mark.parametrize(
    ("words", "query", "lines"),
    [
        ("", "SELECT ?f { [] kg:attaches ?f }", ["- [[k.svg]]", "- [[x/i.png]]"]),
        ("", "SELECT ?f { ?f a kg:File }", ["- [[k.svg]]", "- [[x/i.png]]", "- [[y/i.png]]"]),
        ("", "SELECT ?s { ?s a kg:Section }", ["- [[a#Plan|Plan]]"]),
        (
            "list",
            "SELECT ?n (GROUP_CONCAT(?to; separator=' / ') AS ?all) { ?n kg:linksTo ?to } GROUP BY ?n",
            ["- [[a]], [[b]]", "- [[c]], [[a]] / [[b]]"],
        ),
        (
            "gather",
            'SELECT ?n ?to { ?n kg:name "c" ; kg:linksTo ?to }',
            ["| n | to |", "| --- | --- |", "| [[c]] | [[a]], [[b]] |"],
        ),
        (
            "",
            "SELECT ?t { ?t kg:done true }",
            ["- [x] Sieve, [[b]]", "- [x] \\<!-- \\#no [[x/i.png]] [[a#Plan|it]], [[c]]"],
        ),
        (
            "tasks",
            "open-tasks",
            ["- [ ] Mix [[b]] \\#shop \\[due:\\: 2031-03-01\\], [[a]]", "- [ ] Fire, [[a]]"],
        ),
        (
            "tasks",
            'SELECT ?t ?h { ?t kg:itemText "Fire" ; kg:under/kg:heading ?h }',
            ["- [ ] Fire, Plan, [[a]]"],
        ),
    ],
)
def test_a_rendered_answer(make_vault, words, query, lines):
    more = {"x/c.md": "[[b]] [[a]]\n- [x] <!-- #no ![](i.png) [[a#Plan|it]]", "x/i.png": "", "y/i.png": ""}
    root = make_vault(NOTES | more | {"r.md": f"```sparql render {words}\n{query}\n```\n"})
    assert not editing.render(Vault(root)).skipped
    assert sorted((root / "r.md").read_text().split("\n")[5:-3]) == sorted(lines)
    assert not editing.render(Vault(root)).diff


@pytest.mark.parametrize(
    ("query", "line"),
    [
        ("open-tasks", "Ask [[b]] of [[Gone|the glaze]]"),
        (
            "SELECT ?mark ?text ?note { ?note kg:hasItem [ kg:mark ?mark ; kg:itemText ?text ] }",
            "Ask [[b]] of [[Gone|the glaze]]",
        ),
        (
            "SELECT (GROUP_CONCAT(?to) AS ?all) (false AS ?done) ?note "
            "{ ?note kg:hasItem/kg:itemLink ?to } GROUP BY ?note",
            "[[b]], [[Gone]]",
        ),
    ],
)
def test_a_task_list_keeps_its_links_and_their_labels(make_vault, query, line):
    block = f"```sparql render tasks\n{query}\n```\n"
    root = make_vault({"a.md": "- [ ] Ask [[b]] of [[Gone|the glaze]]\n", "b.md": "", "r.md": block})
    editing.render(Vault(root))
    assert f"\n- [ ] {line}, [[a]]\n" in (root / "r.md").read_text()


def test_two_tasks_with_one_text_are_both_gathered_and_a_misspelt_word_is_named(make_vault, caplog):
    block = "```sparql render list {}\nSELECT ?n ?t {{ ?n kg:hasItem ?t }}\n```\n"
    root = make_vault({"a.md": "- [ ] Water\n- [ ] Water\n", "r.md": block.format("gather gahter")})
    editing.render(Vault(root))
    assert "\n- [[a]], Water, Water\n" in (root / "r.md").read_text()
    assert '"gahter" on a sparql fence changes nothing. Did you mean "gather"?' in caplog.text


def test_an_items_values_of_another_kind_get_the_hints_that_a_fields_do(make_vault):
    body = "- [ ] a [due:: 2031-03-01] [hours:: 2]\n- [ ] b [due:: 2031-03-02T10:00] [hours:: 1,5]\n"
    vault = Vault(make_vault({"a.md": body}))
    (hint,) = vault.query('SELECT * { ?t item:due ?d FILTER (?d < "2032-01-01"^^xsd:date) }').hints
    assert hint.startswith("item:due holds a timestamp in 1 of its 2 values") and "in a.md" in hint
    (hint,) = vault.query("SELECT (SUM(?h) AS ?sum) { ?t item:hours ?h }").hints
    assert hint.startswith('item:hours holds text in 1 of its 2 values, such as "1,5"')


def test_no_hint_offers_a_kind_for_an_items_field_which_takes_none(make_vault):
    vault = Vault(make_vault({"a.md": '- [ ] a [hours:: "2"] [cost:: "2"]\n- [ ] b [hours:: 3]\n'}))
    for where in ("?t item:hours ?h FILTER (?h > 1)", "?t item:cost ?c FILTER (?c > 1)", "?t item:cost 2"):
        hints = vault.query(f"SELECT * {{ {where} }}").hints
        assert hints and not any("kind:" in hint for hint in hints)


def _is_kept(vault):
    return vault.session.read(lambda snapshot: snapshot.state.contents.stale == set())


def test_a_server_keeps_the_contents_once_they_are_asked_for(make_vault):
    root, budget = make_vault(NOTES), Budget(120)
    with Sandbox(Vault(root).session.load_settings) as sandbox:
        assert not sandbox.run(_is_kept, budget=budget)
        assert len(sandbox.run(answer, "open-tasks", budget=budget)) == 2
        (root / "b.md").write_text("- [ ] Sieve")
        assert sandbox.run(_is_kept, budget=budget)
        assert len(sandbox.run(answer, "open-tasks", budget=budget)) == 3
        for name in "ab":
            (root / "c.base").write_text(f'filters: up == link("{name}")')
            (row,) = sandbox.run(answer, "SELECT ?n { [] kg:refersTo/kg:name ?n }", budget=budget)
            assert row == {"n": name}


def test_the_vaults_own_export_as_outside_data_repeats_no_row(make_vault, tmp_path, caplog):
    root = make_vault(NOTES)
    Vault(root).export(output=tmp_path / "e.ttl", contents=True)
    assert len(Vault(root, data=tmp_path / "e.ttl").query("open-tasks")) == 2
    assert any("those are left out" in told for told in caplog.messages)


def test_contents_go_by_the_names_that_a_held_graph_has(make_vault):
    vault, query = Vault(root := make_vault(NOTES)), "SELECT ?p { [] kg:itemLink/kg:path ?p }"
    vault.session.refresh()
    assert vault.query("ASK {}")
    (root / "b.md").write_text(note("z"))
    assert rows(vault, query) == ["b.md"]


def test_an_answer_that_goes_by_its_own_notes_time_gets_a_notice(make_vault):
    result = kg2rdf("render", "--root", make_vault({"r.md": "```sparql render\nrecent-notes\n```\n"}))
    assert "FILTER (?note != ?this)" in result.stderr
