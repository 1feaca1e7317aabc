"""The query decides: commands run their files, a check is one file, and both go by kg2rdf.toml."""

import json
import pickle
import re
import shutil

import pytest
from typer.testing import CliRunner

from kg2rdf import Kg2rdfError, Vault, analysis
from kg2rdf.analysis.checks import SHIPPED, checks
from kg2rdf.assistant.checking import check_tools
from kg2rdf.cli.commands import graph as graph_commands
from kg2rdf.cli.main import app
from kg2rdf.core.store import named
from kg2rdf.server.explorer import conflicts, reports
from tests.paper.books import write_folio
from tests.support import EXAMPLE, REPO, kg2rdf, typed_note


@pytest.fixture
def edit(tmp_path, monkeypatch):
    """Changes a file in a copy of queries/, which the product then goes by."""
    folder = shutil.copytree(REPO / "queries", tmp_path / "queries")
    monkeypatch.setattr(named, "shipped", lambda _: folder)

    def forget():
        named._files.cache_clear()
        named.named_query.cache_clear()

    def change(name, old, new):
        path = folder / f"{name}.rq"
        assert old is None or old in path.read_text()
        path.write_text(new if old is None else path.read_text().replace(old, new))
        forget()

    yield change
    forget()


FILES = {
    "Honey bees dance at dawn.md": "#x [[b]] [[Gone]]",
    "Why a honey bee dances.md": "#x [[Gone]]",
    "a.md": "[[b]] [[c]]",
    "b.md": "[[a]] [[c]]",
    "c.md": "[[d]]",
    "d.md": "",
    "in/e.md": "#x [[Gone]] [[f]]",
    "in/f.md": "",
}
NOT_C = 'FILTER (?path != "c.md")'
EDITS = {
    "stats": ("", "stats", 'STRBEFORE(?path, "/")', '"all"'),
    "orphans": ("", "orphans", '"self/"', '"in/"'),
    "density": ("", "density", "FILTER BOUND(?out)", f"FILTER BOUND(?out) {NOT_C}"),
    "bridges": ("", "bridges", "?betweenness > 0", "?betweenness > 0.5"),
    "synthesis": ("", "synthesis", "?least_terms { 3 }", "?least_terms { 4 }"),
    "traverse": ("a", "traverse", "?path .", f"?path {NOT_C}"),
    "clusters": ("", "clusters", "?size >= 2", "?size >= 3"),
    "path": ("a d", "path", "\n}", " FILTER (?step < 2) }"),
    "common": ("a b", "common", "\n}", f" {NOT_C} }}"),
    "bidirectional": ("", "bidirectional", "?a_path < ?b_path", "?a_path > ?b_path"),
    "strength": ("a b", "strength", "?score >= 80", "?score >= 8"),
    "connectivity": ("", "connectivity", "COUNT(?note) > 0", "COUNT(?note) > 1"),
    "hubs": ("", "hubs", "2 * (?notes", "3 * (?notes"),
    "compare": (". .", "connectivity", "COUNT(?note) > 0", "COUNT(?note) > 1"),
    "reach": ("dawn", "links", "?source kg:linksTo ?target", "?source kg:linksTo ?target FILTER (false)"),
}


def run(root, *arguments):
    return CliRunner().invoke(app, [*arguments, "--root", str(root), "--no-cache"], catch_exceptions=False)


@pytest.mark.parametrize(
    "command", [item.callback.__name__ for item in graph_commands.app.registered_commands]
)
def test_a_graph_command_runs_its_file(command, edit, make_vault, monkeypatch):
    arguments, name, old, new = EDITS[command]
    monkeypatch.chdir(root := make_vault(FILES))
    words = ["graph", command, *arguments.split(), "--json"]
    before = json.loads(run(root, *words).stdout)
    edit(f"graph/{name}", old, new)
    assert json.loads(run(root, *words).stdout) != before
    edit(f"graph/{name}", None, "garbage")
    failed = run(root, *words)
    assert failed.exit_code == 2 and f"{name}.rq" in failed.stderr


@pytest.mark.parametrize("selection", [{}, {"folder": "in"}, {"edges": "typed"}])
def test_an_edit_may_read_more_of_the_graph(edit, make_vault, selection):
    vault = Vault(make_vault({"in/a.md": "mood:: glad", "in/b.md": "", "c.md": "mood:: glad"}), cache=False)
    edit("graph/orphans", "?note kg:path ?path .", "?note kg:path ?path ; a kg:Note ; field:mood ?mood .")
    found = [note.path for note in analysis.orphans(vault, **selection).orphans]
    assert found == (["in/a.md"] if "folder" in selection else ["c.md", "in/a.md"])


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [("?splits WHERE", "WHERE", r"needs \?splits"), ("SELECT ?note", "SELECT ?x", r"needs \?note")],
)
def test_a_column_that_the_command_needs_is_named(edit, make_vault, old, new, words):
    edit("graph/bridges", old, new)
    with pytest.raises(Kg2rdfError, match=rf"bridges\.rq.*{words}"):
        analysis.bridges(Vault(make_vault(FILES), cache=False))


def test_the_most_points_come_from_the_file(edit, make_vault):
    root = make_vault(FILES)
    edit("graph/strength", "?most_direct { 30 }", "?most_direct { 15 }")
    text = run(root, "graph", "strength", "a", "b").stdout
    assert "15/15" in text and "/85," in text
    for other in ("b", ""):
        assert reports.strength(Vault(root, cache=False), ["a", other], 10)["most"]["direct"] == 15
    assert "most" not in json.loads(run(root, "graph", "strength", "a", "b", "--json").stdout)


@pytest.mark.parametrize(
    ("command", "old", "new", "words"),
    [
        ("hubs", None, 'SELECT ?topic ?score { VALUES (?topic ?score) { ("x" 1) } }', "?topic must keep"),
        ("connectivity", None, "SELECT ?component { VALUES ?component { 0 } }", "?component must keep"),
        ("bridges", None, "SELECT ?note ?betweenness ?splits { ?note kg:path ?p }", "value of ?betweenness"),
        ("bridges", "# @computed", "#", "Put back the `# @computed` line"),
        ("strength a", "# @param most_direct", "#", "the parameter most_direct"),
    ],
)
def test_an_edit_that_the_report_cannot_follow_is_named(edit, make_vault, command, old, new, words):
    name = command.split()[0]
    edit(f"graph/{name}", old, new)
    failed = run(make_vault(FILES), "graph", *command.split())
    assert failed.exit_code == 2 and words in failed.stderr and f"{name}.rq" in failed.stderr


@pytest.mark.parametrize("format", ["mermaid", "canvas", "dot"])
def test_a_drawing_does_without_a_step_that_the_file_leaves_out(edit, make_vault, format):
    edit("graph/traverse", "?path .", "?path FILTER (?hop = 2)")
    drawn = run(make_vault(FILES), "graph", "traverse", "a", "--format", format).stdout
    assert "Honey bees" in drawn
    assert not re.search("-->|->|fromNode", drawn)


@pytest.mark.parametrize("written", ["<urn:kg2rdf:note:path/d.md>", "own:d.md"])
def test_a_note_in_the_files_values_block_is_the_default(make_vault, engine, written):
    vault = Vault(make_vault(FILES), engine=engine, cache=False)
    text = named.named_query("graph/strength").text.replace("?b { UNDEF }", f"?b {{ {written} }}")
    text = text.replace("PREFIX xsd", "PREFIX own: <urn:kg2rdf:note:path/>\nPREFIX xsd")
    assert [row["other"] for row in vault.query(text, {"a": "a"}).titled()] == ["d"]
    assert [row["other"] for row in vault.query(text, {"a": "a", "b": "c"}).titled()] == ["c"]
    with pytest.raises(Kg2rdfError, match="must hold one note"):
        vault.query(text.replace("d.md", "gone.md"), {"a": "a"})


@pytest.mark.parametrize(("name", "given"), [("traverse", "note=a"), ("strength", "a=a")])
def test_a_filled_query_runs_here_too(make_vault, name, given):
    root, asked = make_vault(FILES), ("query", f"graph/{name}", "--param", given)
    filled = run(root, *asked, "--show", "--fill").stdout
    assert run(root, "query", filled).stdout == run(root, *asked).stdout != ""


def test_limit_takes_the_place_of_the_files():
    vault = Vault(EXAMPLE, cache=False)
    assert len(vault.query("graph/strength", {"a": "Ada Lovelace"})) == 10
    assert len(analysis.strength(vault, "Ada Lovelace", limit=12).connections) == 12
    assert len(analysis.strength(vault, "Ada Lovelace", limit=10**30).connections) > 12


@pytest.mark.parametrize(
    ("folders", "paths"), [('["inbox/"]', ["self/z.md"]), ("[]", ["inbox/x.md", "self/z.md"])]
)
def test_a_query_and_its_command_take_the_same_setting(make_vault, engine, folders, paths):
    files = {"kg2rdf.toml": f"[graph]\nunlisted_folders = {folders}\n", "inbox/x.md": "", "self/z.md": ""}
    vault = Vault(make_vault(files), engine=engine, cache=False)
    assert [note.path for note in analysis.orphans(vault).orphans] == paths
    assert [row["path"] for row in vault.query("graph/orphans").titled()] == paths
    assert [row["path"] for row in vault.query("graph/orphans", {"unlisted": "self/"}).titled()] == [
        "inbox/x.md"
    ]
    with pytest.raises(Kg2rdfError, match="@setting needs a key"):
        vault.query("# @setting x graph.nope\nSELECT * { }")


def test_a_comment_that_only_starts_like_a_setting_is_named_and_stops_nothing(make_vault):
    root = make_vault({"kg2rdf.toml": "[graph]\nunlisted_folders = []\n", "a.md": ""})
    done = kg2rdf("query", "# @setting out my notes\nASK { ?note a kg:Note }", "--json", cwd=root)
    assert json.loads(done.stdout)["boolean"] is True
    assert '"@setting out my notes" is not PARAMETER TABLE.KEY' in done.stderr


@pytest.mark.parametrize(("given", "rows"), [((), 2), (("--param", "max_section_blocks=2"), 1)])
def test_a_papers_query_takes_the_papers_thresholds(tmp_path, given, rows):
    folder = write_folio(tmp_path, [[["a"], ["b", "c"], ["d", "e", "f"]]], {})
    (folder / "kg2rdf.toml").write_text("[paper]\nmax-section-blocks = 1\n")
    words = ["query", "paper/dense-sections", "--paper", str(folder), "--format", "csv", *given]
    assert len(CliRunner().invoke(app, words).stdout.splitlines()) == 1 + rows


def test_every_threshold_of_a_papers_query_is_a_setting():
    for query in (named.named_query(name) for name in named.query_names() if name.startswith("paper/")):
        wanted = tuple(f"{item.name} paper.{item.name}" for item in query.parameters)
        assert query.directives.get("setting", ()) == wanted


@pytest.mark.parametrize("name", SHIPPED)
def test_a_shipped_check_that_is_damaged_is_an_error(edit, make_vault, name):
    assert tuple(check.key for check in checks()) == SHIPPED
    vault, text = Vault(make_vault(FILES), cache=False), named.named_query(name).text
    header, body = text[: text.index("PREFIX")], text[text.index("PREFIX") :]
    for damaged in {"garbage", "", body, f"{header}garbage", text.replace("@computed", "")} - {text}:
        edit(name, None, damaged)
        with pytest.raises(Kg2rdfError, match=rf"{name}\.rq"):
            analysis.analyze(vault)


CHECK = """# A sad claim that is part of something.
#
# @check Sad parts
# @remedy Cheer it up.
# @claim ?part is ?mood in ?whole
# @evidence ?part part_of ?whole
SELECT ?part ?mood ?whole WHERE { ?part a type:Claim ; field:mood ?mood ; rel:part_of ?whole }
"""
SAD = {"a.md": typed_note("claim:a", mood="sad"), "b.md": typed_note("claim:b", ("has_part", "a"))}


@pytest.mark.parametrize("scope", ["", "# @scope named\n"])
def test_a_new_check_is_one_file(edit, make_vault, scope):
    edit("sad-parts", None, CHECK.replace("# @claim", f"{scope}# @claim"))
    vault = Vault(root := make_vault(SAD), cache=False)
    found = analysis.analyze(vault).conflicts
    [item] = found.sad_parts
    assert (item.part, item.mood, item.whole, len(found)) == ("claim:a", "sad", "claim:b", 1)
    assert [(edge.path, edge.edge) for edge in item.evidence] == [("b.md", "has_part")]
    assert list(item.to_json()) == ["notes", "evidence", "part", "mood", "whole"]
    assert pickle.loads(pickle.dumps(found)) == found

    text = run(root, "analyze", "--strict")
    assert text.exit_code == 1
    assert all(
        words in text.stdout for words in ("Sad parts (sad_parts): 1", "a is sad in b", "Cheer it up.")
    )
    assert json.loads(run(root, "analyze", "--json").stdout)["conflicts"]["sad_parts"] == [item.to_json()]
    shown = {check["key"]: check for check in conflicts.shipped_results(vault)}["sad_parts"]
    assert (shown["title"], shown["remedy"], len(shown["items"])) == ("Sad parts", "Cheer it up.", 1)
    tools = {tool.__name__: tool for tool in check_tools(vault, None, None)}
    assert tools["conflicts"]()["conflicts"]["sad_parts"] == [item.to_json()]


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("# @remedy Cheer it up.\n", "", "needs `# @check TITLE` and `# @remedy"),
        ("is ?mood", "is ?nope", r"@claim names \?nope"),
        ("?part part_of", "?mood part_of", "@evidence takes"),
        ("?mood", "?notes", "cannot be a key"),
        ("?mood", "?of", "cannot be a key"),
        ("# @claim", "# @scope some\n# @claim", "@scope takes"),
        ("# @check Sad parts\n", "", "needs `# @check TITLE` and `# @remedy"),
        ("# @claim", "# @explain magic\n# @claim", "@explain takes"),
        ("SELECT", "SELEKT", "does not parse"),
    ],
)
def test_a_faulty_check_is_named(edit, make_vault, old, new, words):
    edit("sad", None, CHECK.replace(old, new))
    with pytest.raises(Kg2rdfError, match=rf"sad\.rq.*{words}"):
        analysis.analyze(Vault(make_vault(SAD), cache=False))


@pytest.mark.parametrize(
    ("old", "new", "mentions"),
    [
        ("SELECT ?source ?target ?typed", "SELECT DISTINCT ?source ?target ?typed", 1),
        ("?typed WHERE", "?typed FROM <urn:none> WHERE", 1),
        ("?source", "?from", 3),
        ("ExcludedNote } }\n}\n", "ExcludedNote } }\n} LIMIT 9 # no line break", 3),
    ],
)
def test_mentions_are_counted_by_whatever_the_file_says(make_vault, edit, old, new, mentions):
    root = make_vault({"a.md": "[[b]]\n[[b]]\n[[b]]", "b.md": ""})
    assert analysis.stats(Vault(root)).mentions == 3
    edit("graph/mentions", old, new)
    assert analysis.stats(Vault(root)).mentions == mentions
