"""Each tool, through the SDK's client, against the real process."""

import json
import subprocess
import sys

import pytest

from kg2rdf import Vault, analysis, paper, search
from tests.assistant.client import assistant
from tests.remote.troubled import NOTES
from tests.support import EXAMPLE, copy_vault, program, typed_note, write_files

ADA, CHARLES = "Ada Lovelace", "Charles Babbage"
PAIR = {"note_a": ADA, "note_b": CHARLES}
LONG = "".join(f"line {n} of a long note\n" for n in range(2000))
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"
BOOK = r"""\chapter{One}
\begin{lemma}\label{early}\uses{late} Early. \end{lemma}
\chapter{Two}
\begin{definition}\label{late} Late. \end{definition}
"""


@pytest.fixture(scope="module")
def root(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assistant")
    write_files(folder / "outside", {"Private.md": "not for assistants"})
    vault = write_files(
        copy_vault(EXAMPLE, folder / "vault"), {**NOTES, "Long.md": LONG, "book/content.tex": BOOK}
    )
    (vault / "Linked.md").symlink_to(folder / "outside" / "Private.md")
    return vault


@pytest.fixture(scope="module")
def client(root):
    with assistant(root, "--query-seconds", 5) as running:
        yield running


def as_json(report):
    return json.loads(json.dumps(report.to_json()))


def test_tools_are_described_and_none_edits_unless_allowed(client):
    tools = client.tools()
    assert not {"link", "deprecate", "fix"} & tools.keys()
    assert all(tool.description and tool.output_schema for tool in tools.values())
    assert [name for name, tool in tools.items() if not tool.annotations.read_only_hint] == ["feedback"]
    assert list(tools["get_connection_strength"].input_schema["properties"]) == ["note_a", "note_b"]
    assert "--allow-edits" in client.error("link", source=ADA, edge="uses", target=CHARLES)
    manual = (EXAMPLE.parent.parent / "docs" / "assistants.md").read_text(encoding="utf-8")
    assert [name for name in tools if f"`{name}" not in manual] == []


@pytest.mark.parametrize(
    ("tool", "arguments", "expected"),
    [
        ("get_connection_strength", PAIR, lambda vault: analysis.strength(vault, ADA, CHARLES)),
        ("graph_strongest", {"note": ADA, "limit": 3}, lambda vault: analysis.strength(vault, ADA, limit=3)),
        ("graph_stats", {}, analysis.stats),
        ("graph_orphans", {}, analysis.orphans),
        (
            "graph_density",
            {"only": {"folder": "people"}},
            lambda vault: analysis.density(vault, folder="people"),
        ),
        ("graph_bridges", {}, analysis.bridges),
        ("graph_synthesis", {}, analysis.synthesis),
        ("graph_clusters", {"limit": 99}, analysis.clusters),
        (
            "graph_connectivity",
            {"only": {"edges": "typed"}},
            lambda vault: analysis.connectivity(vault, edges="typed"),
        ),
        ("graph_hubs", {}, analysis.hubs),
        ("graph_traverse", {"note": ADA, "hops": 1}, lambda vault: analysis.traverse(vault, ADA, hops=1)),
        ("graph_path", PAIR, lambda vault: analysis.path(vault, ADA, CHARLES)),
        ("graph_common", PAIR, lambda vault: analysis.common(vault, ADA, CHARLES)),
        ("graph_bidirectional", {}, analysis.bidirectional),
        ("graph_reach", {"query": "loom"}, lambda vault: search.reach(vault, "loom")),
        ("search", {"query": "punched cards"}, lambda vault: search.search(vault, "punched cards")),
        (
            "explain",
            {"source": "London", "edge": "located_in", "target": "England"},
            lambda vault: vault.explain("London", "located_in", "England"),
        ),
    ],
)
def test_a_tool_gives_what_the_library_does(client, root, tool, arguments, expected):
    assert client.call(tool, **arguments) == as_json(expected(Vault(root)))


def test_a_note_comes_with_its_edges_and_a_long_one_in_pages(client, root):
    note = client.call("read_note", note="Analytical Engine")
    assert note["text"] == (root / note["path"]).read_text(encoding="utf-8")
    assert {"edge": "has_part", "target": "machines/Anticipating carriage.md", "inferred": True} in note[
        "edges"
    ]
    assert "people/Charles Babbage.md" in note["backlinks"]
    pages = [client.call("read_note", note="Long")]
    while offset := pages[-1]["next_offset"]:
        pages.append(client.call("read_note", note="Long", offset=offset))
    assert len(pages) > 1
    assert "".join(page["text"] for page in pages) == LONG


def test_the_vocabulary_is_enough_to_write_a_query_from(client):
    overview = client.call("get_vocabulary")
    for example in overview["examples"]:
        assert client.call("sparql", query=example)["rows"]
    for term, uses in [next(iter(overview[group].items())) for group in ("edges", "fields")]:
        assert client.call("sparql", query=f"SELECT * {{ ?s {term} ?o }}")["total"] == uses
    edges, core, queries = (client.call("get_vocabulary", part=part) for part in ("edges", "core", "queries"))
    assert not any("truncated" in part for part in (overview, edges, core, queries))
    assert next(edge for edge in edges["edges"] if edge["term"] == "rel:part_of")["inverse"] == "has_part"
    assert "link" in core["core"]["kg:linksTo"]
    assert "backlinks" in [query["name"] for query in queries["queries"]]


def test_sparql_pages_through_every_row(client, root):
    query = "SELECT * { ?s ?p ?o FILTER STRSTARTS(STR(?s), STR(note:person)) BIND (CONCAT(STR(?s), STR(?s), STR(?p)) AS ?wide) } ORDER BY ?s ?p ?o"  # noqa: E501
    rows, offset = [], 0
    while offset is not None:
        page = client.call("sparql", query=query, limit=200, offset=offset)
        rows, offset = rows + page["rows"], page["next_offset"]
    assert rows == list(Vault(root).query(query))
    named = client.call("sparql", query="backlinks", parameters={"note": ADA})
    assert named["paths"][named["rows"][0]["note"]] == "people/Ada Lovelace.md"
    inferred = "ASK { note:artifact:analytical-engine rel:has_part note:artifact:anticipating-carriage }"
    assert [client.call("sparql", query=inferred, infer=infer)["answer"] for infer in (True, False)] == [
        True,
        False,
    ]


def test_a_runaway_query_is_stopped_while_other_tools_answer(client):
    runaway = client.start("sparql", query=RUNAWAY)
    assert client.call("read_note", note=ADA)["title"] == ADA
    assert "time limit, 5 s" in runaway.result().content[0].text
    assert client.call("sparql", query="ASK { ?s ?p ?o }")["answer"]


def test_findings_and_conflicts_come_with_counts_and_pages(client, root):
    findings = Vault(root).validate()
    report = client.call("validate", limit=2, offset=1)
    assert report["errors"] + report["warnings"] == len(findings) > 3
    assert [(item["code"], item["remedy"]) for item in report["findings"]] == [
        (f.code, f.remedy) for f in findings[1:3]
    ]
    expected = as_json(analysis.analyze(Vault(root)))
    conflicts = client.call("conflicts")
    assert conflicts["conflicts"] == expected["conflicts"]
    assert conflicts["counts"]["supersession_cycles"] == 2
    assert client.call("analyze")["edge_count"] == expected["edge_count"]


def test_a_paper_is_analysed(client, root):
    report = client.call("paper_analyze", folder="book")
    assert report["findings"] == as_json(paper.analyze(root / "book"))["findings"] != []
    assert "early" in json.dumps(client.call("paper_impact", folder="book", label="late"))


def test_feedback_is_logged(client, root):
    client.call("feedback", query="poetical science", path="people/Ada Lovelace.md", success=True)
    assert "poetical science" in (root / ".kg" / "kg2rdf-feedback.jsonl").read_text()


@pytest.mark.parametrize(
    ("tool", "arguments", "advice"),
    [
        ("read_note", {"note": "Ada Lovelice"}, "people/Ada Lovelace.md"),
        ("read_note", {"note": "../outside/Private.md"}, "search tool"),
        ("read_note", {"note": "Linked"}, "lies outside"),
        ("read_note", {"note": ADA, "offset": 10**6}, "smaller offset"),
        ("read_note", {"name": ADA}, "It takes: note, offset"),
        ("get_connection_strength", {"note_a": ADA}, "note_b"),
        ("search", {"query": "a", "limit": 10**6}, "200"),
        ("explain", {"source": ADA, "edge": "zzzzzz", "target": CHARLES}, "get_vocabulary lists"),
        ("sparql", {"query": "SELECT * { ?s ?p }"}, "line 1"),
        ("sparql", {"query": "DROP ALL"}, "Updates are refused"),
        ("sparql", {"query": "ASK { SERVICE ?elsewhere { ?s ?p ?o } }"}, "never does"),
        ("sparql", {"query": "backlink"}, 'Did you mean "backlinks"'),
        ("sparql", {"query": "graph/traverse"}, '"note" in parameters'),
        ("paper_analyze", {"folder": "../outside"}, "--paper"),
        ("graph_compare", {"a": "../outside"}, "lies outside"),
        ("graph_stat", {}, '"graph_stats"'),
    ],
)
def test_an_error_says_what_to_try(client, tool, arguments, advice):
    assert advice in client.error(tool, **arguments)


def test_edits_when_allowed_and_every_tool_sees_them(make_vault):
    unmirrored = (
        "---\nkg: {id: 'concept:c', type: concept}\nrelationships:\n  - {type: uses, target: '[[A]]'}\n---\n"
    )
    names = ("A", "B", "D", "E")
    root = make_vault(
        {f"{name}.md": typed_note(f"concept:{name.lower()}") for name in names} | {"C.md": unmirrored}
    )
    git = [program("git"), "-C", root, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init", "-q"], ["add", "."], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *command], check=True)
    before, edge = (root / "A.md").read_text(), {"source": "A", "edge": "part_of", "target": "B"}
    ask = "ASK { note:concept:b rel:has_part note:concept:a }"
    with assistant(root, "--allow-edits", mode="legacy") as client:
        assert client.tools()["link"].annotations.destructive_hint
        assert "part_of" in client.call("link", **edge, dry_run=True)["diff"]
        assert "dry_run" in client.error("link", **edge, dryrun=True)
        assert (root / "A.md").read_text() == before
        assert not client.call("sparql", query=ask)["answer"]
        calls = [client.start("link", **edge | {"target": target}) for target in names[1:]]
        assert [call.result().structured_content["changed"] for call in calls] == [["A.md"]] * 3
        assert client.call("sparql", query=ask)["answer"]
        assert len(client.call("graph_compare", a="HEAD")["added"]["edges"]) == 3
        assert "C.md" in client.call("fix")["changed"]
        assert not any(finding["fixable"] for finding in client.call("validate")["findings"])
        assert "D.md" in client.call("deprecate", old="D", by="E", date="2026-01-01")["changed"]
        assert client.call("sparql", query="ASK { note:concept:d kg:successor note:concept:e }")["answer"]


def test_without_the_sdk_the_command_says_what_to_install():
    script = "import sys; sys.modules['mcp'] = None; from kg2rdf.cli.main import main; main()"
    done = subprocess.run(
        [sys.executable, "-c", script, "mcp", "--root", EXAMPLE], input="", capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (2, "")
    assert "kg2rdf[mcp]" in done.stderr
