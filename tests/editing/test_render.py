"""`render`."""

import pytest

from kg2rdf import editing
from tests.editing.vaults import contents, links, note, opened, text
from tests.support import kg2rdf, typed_note

BEGIN, END = "<!-- kg2rdf:begin -->", "<!-- kg2rdf:end -->"
PARTS = {
    "Bolt.md": typed_note("artifact:bolt", ("part_of", "Wheel")),
    "Wheel.md": typed_note("artifact:wheel", ("part_of", "Car"), ("cites", "Nowhere"), title="A wheel"),
}


def block(query, words="render"):
    return f"```sparql {words}\n{query}\n```"


@pytest.mark.parametrize(
    ("words", "query", "answer"),
    [
        ("render", "SELECT ?p { ?p rel:part_of ?this }", "- [[Bolt]]\n- [[Wheel|A wheel]]"),
        (
            "render",
            "SELECT ?p { ?p rel:part_of ?this ; kg:id ?i } ORDER BY DESC(?i)",
            "- [[Wheel|A wheel]]\n- [[Bolt]]",
        ),
        ("render", "SELECT ?n { { SELECT (COUNT(*) AS ?n) { ?p rel:part_of ?this } } }", "- 2"),
        (
            "render",
            "SELECT ?p { ?p rel:part_of ?this ; kg:id ?i } ORDER BY DESC(?i) VALUES ?unused { 1 }",
            "- [[Wheel|A wheel]]\n- [[Bolt]]",
        ),
        (
            "render",
            "SELECT ?p { ?p rel:part_of ?this } ORDER BY DESC(EXISTS { ?p rel:cites [] })",
            "- [[Wheel|A wheel]]\n- [[Bolt]]",
        ),
        (
            "render",
            "SELECT ?n { ?this kg:path [] { SELECT (COUNT(*) AS ?n) { ?p rel:part_of ?this } } }",
            "- 2",
        ),
        (
            "render",
            "SELECT ?p { { SELECT ?p ?this { ?p rel:part_of ?this } ORDER BY DESC(?this) ?p LIMIT 1 } }",
            "- [[Bolt]]",
        ),
        ("render table", "SELECT ?x { ?a rel:cites ?x }", "| x |\n| --- |\n| [[Nowhere]] |"),
        (
            "render",
            "SELECT * { ?w ?edge ?this ; rel:cites [] FILTER (?edge = rel:part_of) }",
            "| w | edge |\n| --- | --- |\n| [[Wheel\\|A wheel]] | rel:part_of |",
        ),
        ("render", "ASK { ?this rel:cites [] }", "No."),
        ("render", "SELECT ?x { ?this rel:cites ?x }", "No results."),
    ],
)
def test_answers(make_vault, words, query, answer):
    root = make_vault({"Car.md": f"Before\n{block(query, words)}\nAfter", **PARTS})
    linked = links(root)
    assert editing.render(opened(root)).changed == ["Car.md"]
    assert text(root, "Car.md") == f"Before\n{block(query, words)}\n{BEGIN}\n\n{answer}\n\n{END}\nAfter"
    assert links(root) == linked
    assert not editing.render(opened(root)).changed


def test_check_fails_until_the_answer_is_current(make_vault):
    query = block("SELECT ?p { ?p rel:part_of ?this }", "")
    page = f"{query}\n\n{BEGIN}@{END} é".replace("\n", "\r\n")
    before = contents(root := make_vault({"Car.md": page.replace("@", "stale"), **PARTS}))
    assert kg2rdf("render", "--check", cwd=root).returncode == 1 and contents(root) == before
    assert kg2rdf("render", cwd=root).returncode == 0
    assert text(root, "Car.md") == page.replace("@", "\r\n\r\n- [[Bolt]]\r\n- [[Wheel|A wheel]]\r\n\r\n")
    assert kg2rdf("render", "--check", cwd=root).returncode == 0


@pytest.mark.parametrize(("first", "margin"), [("> ", "> "), ("- ", "  "), ("> 1. ", ">    ")])
def test_a_block_in_a_quote_or_a_list_is_answered_there(make_vault, first, margin):
    page = first + block("ASK {}").replace("\n", "\n" + margin)
    editing.render(vault := opened(make_vault({"A.md": page})))
    lines = ((margin + line).rstrip() for line in [BEGIN, "", "Yes.", "", END])
    assert text(vault.root, "A.md") == "\n".join([page, *lines])
    assert not editing.render(vault).changed


def test_only_marked_blocks_run(make_vault):
    page = f"{block('ASK {}', '')}\n\n````md\n{block('ASK {}')}\n````\n\n<!--\n\n{block('ASK {}')}\n\n-->\n"
    result = editing.render(opened(make_vault({"A.md": page})))
    assert not result.changed and not result.skipped


def test_values_stay_text(make_vault):
    files = {
        "A.md": block("SELECT ?v ?a { ?a field:v ?v }"),
        "B.md": note(f'v: "a|b\\n``` {END} <b> #t x:: y"\n'),
    }
    editing.render(vault := opened(make_vault(files)))
    assert r"| a\|b \`\`\` \<!-- kg2rdf:end --\> \<b\> \#t x:\: y | [[B]] |" in text(vault.root, "A.md")
    assert not editing.render(vault).changed


@pytest.mark.parametrize(
    ("page", "reason"),
    [
        ("x\n\n" + block("SELECT ?a {\n?a ?b"), "A.md:4: skipped. The query does not parse at line 4,"),
        (block("DELETE WHERE { ?a ?b ?c }"), "Updates are refused"),
        (block("SELECT * { SERVICE <urn:example:none> { ?a ?b ?c } }"), "SERVICE"),
        (f"{block('ASK {}')}\n{BEGIN}\nProse\n\n{block('ASK {}')}\n{BEGIN}\n{END}", "has no"),
        ("```sparql render\nASK {}\n", "no closing fence"),
    ],
)
def test_a_bad_block_leaves_its_note_alone_and_the_rest_are_done(make_vault, page, reason):
    done = kg2rdf("render", "--no-cache", cwd=(root := make_vault({"A.md": page, "B.md": block("ASK {}")})))
    assert done.returncode == 1 and reason in done.stderr
    assert text(root, "A.md") == page and "Yes." in text(root, "B.md")


def test_each_bad_block_is_named_and_the_others_in_its_note_are_done(make_vault):
    deep = block("ASK\n" + "{" * 8000 + "}" * 8000) + f"\n{BEGIN}\nOld.\n{END}"
    slip = "> ```sparql render\n> SELECT ?a {\n> ?this ?b ?a FILTER (?a == 1) }\n> ```"
    root = make_vault(
        {"A.md": f"---\na: 1\n---\n{deep}\n\n{block('ASK {}')}\n\n{slip}\n", "B.md": block("ASK {}")}
    )
    done = kg2rdf("render", "--no-cache", cwd=root)
    assert done.returncode == 1
    assert "A.md:6: skipped. The query passes a limit at line 6, column 65" in done.stderr
    assert "A.md:18: skipped. The query does not parse at line 18, column 24: SPARQL has no ==" in done.stderr
    assert all(part in text(root, "A.md") for part in (deep, slip, "Yes.")) and "Yes." in text(root, "B.md")
