"""`graph compare` over folders, git revisions and graph files, and dates from git."""

import json
import subprocess

import pytest

from kg2rdf import Kg2rdfError, Vault, analysis
from tests.support import program, shared, write_files

OLD = {"a.md": "[[b]] [[c]]", "b.md": "![[data.bin]]", "c.md": "A note that is long enough.", "data.bin": "x"}


def edges(changes):
    return [(edge.source.title, edge.edge, edge.target.title) for edge in changes.edges]


def test_two_folders(make_vault):
    old, new = make_vault(OLD, "old"), make_vault({"a.md": "cites:: [[b]]", "b.md": "", "d.md": ""}, "new")
    found = analysis.compare(Vault(new), old, new)
    assert (found.a.components, found.b.components) == ((3,), (2, 1))
    assert ([n.path for n in found.added.notes], [n.path for n in found.removed.notes]) == (
        ["d.md"],
        ["c.md"],
    )
    assert edges(found.added) == [("a", "cites", "b")]
    assert edges(found.removed) == [("a", "link", "b"), ("a", "link", "c")]


def test_revisions_and_first_commits_of_a_vault_inside_a_repository(make_vault):
    repository = make_vault({f"notes/{name}": text for name, text in OLD.items()} | {"outside.md": ""})
    root = repository / "notes"

    def git(*arguments):
        identity = ("-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
        subprocess.run(
            [program("git"), "-C", repository, *identity, *arguments], check=True, capture_output=True
        )

    def commit(day):
        git("add", ".")
        git("commit", "-m", "Notes", f"--date={day}T12:00:00")

    git("init")
    commit("2020-01-02")
    git("mv", "notes/c.md", "notes/é c.md")
    write_files(root, {"new.md": "[[a]]"})
    commit("2021-03-04")
    write_files(root, {"draft.md": ""})
    vault = Vault(root)
    dates = {note.path: note.date for note in analysis.orphans(vault).orphans}
    assert dates == {"draft.md": None, "new.md": "2021-03-04", "é c.md": "2020-01-02"}
    found = analysis.compare(vault, "HEAD~1", "HEAD")
    assert (found.a.nodes, found.a.kind, edges(found.added)) == (3, "revision", [("new", "link", "a")])
    assert [note.path for note in analysis.compare(vault, "HEAD", root).added.notes] == ["draft.md"]
    for name in ("HEAD~9", "--all"):
        with pytest.raises(Kg2rdfError, match="not a folder, a file, or a git revision"):
            analysis.compare(vault, name, "HEAD")


def test_a_graphify_file_against_a_changed_copy(make_vault):
    original = shared("data", "graphs", "graphify-mixed-corpus.json")
    data = json.loads(original.read_text())
    gone = data["links"].pop(0)
    for link in data["links"]:
        link["source"], link["target"] = link["target"], link["source"]
    data["nodes"].append({"id": "new", "label": "new()", "source_file": "new.py"})
    data["links"].append({"source": "new", "target": "build", "relation": "calls"})
    root = make_vault({"changed.json": json.dumps(data)})
    found = analysis.compare(Vault(root), original, "changed.json")
    assert (found.a.nodes, found.a.edges, found.b.nodes, found.b.edges) == (22, 38, 23, 38)
    assert found.b.cross_note_edges == found.a.cross_note_edges + 1
    assert [note.path for note in found.added.notes] == ["new.py"]
    assert edges(found.added) == [("build.py", "calls", "new()")]
    assert edges(found.removed) == [("analyze.py", gone["relation"], "_node_community_map()")]


def test_a_vault_against_a_graph_file_is_compared_note_by_note(make_vault):
    nodes = [{"id": n, "source_file": file} for n, file in enumerate(["a.md", "a.md", "b.md"])]
    links = [{"source": 0, "target": 1}, {"source": 2, "target": 1}]
    root = make_vault(OLD | {"graph.json": json.dumps({"nodes": nodes, "edges": links})})
    found = analysis.compare(Vault(root), "graph.json", root)
    assert (found.a.edges, found.a.cross_note_edges) == (2, 1)
    assert (edges(found.added), edges(found.removed)) == ([("a", "link", "c")], [])


@pytest.mark.parametrize(
    "text",
    [
        "",
        "[]",
        '{"nodes": [1], "links": []}',
        '{"nodes": [{}], "links": []}',
        '{"nodes": [], "links": [{}]}',
        "[" * 9999,
    ],
    ids=range(6),
)
def test_a_bad_graph_file_is_named(make_vault, text):
    with pytest.raises(Kg2rdfError, match=r"bad\.json.*Give"):
        analysis.compare(Vault(make_vault({"bad.json": text})), "bad.json", "bad.json")
