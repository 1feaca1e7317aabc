"""Templates and excluded files change no analysis."""

import json
import random
import threading

import pytest

from kg2rdf import Kg2rdfError, Vault, analysis, search
from kg2rdf.server.explorer import overview, searching
from kg2rdf.server.explorer.neighbourhood import neighbourhood
from kg2rdf.session.watch import changes
from kg2rdf.setup import doctor
from tests.support import typed_note, write_files

SETTINGS = {
    ".obsidian/templates.json": '{"folder": "Forms"}',
    ".obsidian/app.json": '{"userIgnoreFilters": ["Old/"]}',
}
EDGES = ("contradicts", "supports", "opposes", "derived_from", "before")
WHOLE = ("stats", "orphans", "density", "bridges", "synthesis", "clusters", "connectivity", "hubs")


def random_note(rng, name, targets):
    edges = [
        (rng.choice(EDGES), rng.choice(targets), {"status": "disputed"}) for _ in range(rng.randrange(3))
    ]
    return typed_note(
        f"mechanism:{name}",
        *edges,
        kg={"status": "deprecated"} if rng.random() < 0.2 else {},
        body=" ".join([f"#{rng.choice('xyz')}", *(f"[[{target}]]" for target in rng.sample(targets, 2))]),
        cause="heavy rain",
        effect="river level",
        polarity=rng.choice(["increases", "decreases"]),
        created=f"20{rng.randrange(10, 30)}-01-01",
    )


def results(vault):
    found = {name: getattr(analysis, name)(vault).to_json() for name in (*WHOLE, "bidirectional", "analyze")}
    found |= {name: getattr(analysis, name)(vault, "n0").to_json() for name in ("traverse", "strength")}
    found |= {name: getattr(analysis, name)(vault, "n0", "n1").to_json() for name in ("common", "path")}
    found |= {name: list(vault.query(name)) for name in ("missing-notes", "graph/types", "graph/values")}
    found |= {
        "typed": analysis.density(vault, edges="typed", type="mechanism").to_json(),
        "overview": vault.session.read(overview.overview),
        "backlinks": list(vault.query("backlinks", {"note": "n0"})),
    }
    for name in ("graph/types", "graph/values"):
        found[name].sort(key=str)
    for name in ("stats", "analyze", "overview"):
        del found[name]["set_aside"]
    del found["analyze"]["scan_findings"]
    found["analyze"] = repr(found["analyze"]).replace(str(vault.root), "")  # which commands give as --root
    return found


@pytest.mark.parametrize(("seed", "engine"), [(1, "fast"), (2, "fast"), (3, "reference")])
def test_every_analysis_is_as_if_they_were_not_there(make_vault, seed, engine):
    rng = random.Random(seed)
    names = [f"n{number}" for number in range(7)]
    notes = {f"{name}.md": random_note(rng, name, [*names, "Gone"]) for name in names}
    aside = {
        f"{folder}/{name}.md": random_note(rng, name, [*names, "Gone", "Unwritten", "t0", "e0"])
        for folder, name in [*(("Forms", f"t{n}") for n in range(3)), *(("Old", f"e{n}") for n in range(4))]
    }
    without = results(Vault(make_vault(notes, "a"), engine=engine, cache=False))
    assert results(Vault(make_vault(notes | aside | SETTINGS, "b"), engine=engine, cache=False)) == without
    assert results(Vault(make_vault(notes | aside, "c"), cache=False)) != without


def test_links_and_conflicts_that_lead_to_them_do_not_count(make_vault, engine):
    edges = [(edge, "e") for edge in EDGES]
    files = {
        "a.md": typed_note("claim:a", *edges, body="[[t]]"),
        "b.md": typed_note("claim:b", kg={"deprecated_by": "claim:f"}, body="[[e]]"),
        "Old/e.md": typed_note("claim:e", ("before", "a"), kg={"status": "deprecated"}),
        "Old/f.md": typed_note("claim:f", kg={"deprecated_by": "claim:b"}),
        "Forms/t.md": "[[a]]",
    }
    assert len(analysis.analyze(Vault(make_vault(files, "plain"), cache=False)).conflicts) == 4
    vault = Vault(make_vault(files | SETTINGS), engine=engine, cache=False)
    found = analysis.analyze(vault)
    assert (found.notes, found.set_aside, found.edge_count, len(found.conflicts)) == (2, 3, 0, 0)
    assert (analysis.density(vault).links, analysis.common(vault, "a", "b").outgoing) == (0, ())
    assert not analysis.bidirectional(vault).pairs
    assert [len(vault.query("graph/bidirectional", {"note": name})) for name in ("a", "t")] == [0, 1]
    for name, drawn in (("a", ["a"]), ("t", ["t", "a"])):
        around = vault.session.read(lambda s, name=name: neighbourhood(s, [name], [], [], True, 30))
        assert [node["title"] for node in around["nodes"]] == drawn


FILES = {"a.md": "Kiln.", "Forms/t.md": "---\ntype: pot\n---\nKiln. [[a]]", "Old/e.md": "Kiln. [[a]]"}


@pytest.mark.parametrize(("path", "words"), [("Forms/t.md", "is a template"), ("Old/e.md", "excluded file")])
def test_naming_one_gets_a_plain_message(make_vault, path, words):
    vault = Vault(make_vault(FILES | SETTINGS), cache=False)
    for ask in (
        lambda: analysis.traverse(vault, path),
        lambda: analysis.path(vault, "a", path),
        lambda: analysis.analyze(vault, path),
        lambda: search.reach(vault, "kiln", expect=path),
        lambda: vault.query("graph/strength", {"a": path}),
    ):
        with pytest.raises(Kg2rdfError, match=words):
            ask()


def test_search_keeps_templates_and_follows_the_settings(make_vault):
    vault = Vault(root := make_vault(FILES))

    def found(**options):
        return sorted(hit.title for hit in search.search(vault, "kiln", **options))

    assert (found(), found(type="pot")) == (["a", "e", "t"], ["t"])
    write_files(root, SETTINGS)
    assert (found(), found(type="pot")) == (["a", "t"], [])
    assert {card["title"] for card in vault.session.read(lambda s: searching.suggest(s, ""))["notes"]} == {
        "a",
        "t",
    }
    with pytest.raises(Kg2rdfError, match="Excluded files"):
        search.feedback(vault, "kiln", "Old/e.md")
    (root / ".obsidian/app.json").unlink()
    assert found() == ["a", "e", "t"]


def test_a_graph_file_is_compared_without_them(make_vault, tmp_path):
    nodes = [{"id": path, "source_file": path} for path in FILES]
    (graph := tmp_path / "graph.json").write_text(json.dumps({"nodes": nodes, "links": []}))
    vault = Vault(root := make_vault(FILES | SETTINGS), cache=False)
    assert not analysis.compare(vault, graph, root).removed.notes


def test_a_watcher_follows_the_settings(make_vault):
    vault, stop = Vault(root := make_vault(FILES | dict.fromkeys(SETTINGS, "{}"))), threading.Event()
    counts = []
    for paths in changes(vault.session.settings(), stop):
        vault.session.refresh(paths)
        counts.append(analysis.density(vault).notes)
        write_files(root, SETTINGS)
        if counts[-1] == 1 or len(counts) > 5:
            break
    assert (counts[0], counts[-1]) == (3, 1)


def test_doctor_says_what_is_set_aside_and_what_it_cannot_read(make_vault):
    check = doctor(make_vault(FILES | SETTINGS | {".obsidian/app.json": "{"})).checks[0]
    assert check.status == "ok"
    assert "1 template and 0 excluded files" in check.message and "app.json:1" in check.message
