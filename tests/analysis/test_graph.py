"""The graph analyses as Python calls, on small vaults whose answers are plain and on real ones."""

from pathlib import PureWindowsPath

import networkx as nx
import pytest

from kg2rdf import Kg2rdfError, Vault, analysis
from kg2rdf.core.store.named import query_names
from tests.support import EXAMPLE, shared, typed_note

WHOLE = (
    "stats",
    "orphans",
    "density",
    "bridges",
    "synthesis",
    "clusters",
    "bidirectional",
    "connectivity",
    "hubs",
)


def titles(notes):
    return [note.title for note in notes]


def linking(**notes):
    return {
        f"{name}.md": " ".join(f"[[{target}]]" for target in targets.split())
        for name, targets in notes.items()
    }


@pytest.fixture
def vault(make_vault):
    return lambda files: Vault(make_vault(files), cache=False)


@pytest.fixture(scope="module")
def methodology():
    return Vault(shared("data", "vaults", "methodology"), cache=False)


def test_the_figures_of_real_vaults(methodology):
    found = analysis.stats(methodology)
    assert (found.notes, len(found.maps), found.links, found.orphans) == (249, 15, 3649, 0)
    assert (found.top_hubs[0].title, found.top_hubs[0].incoming) == ("agent-cognition", 83)
    assert len(analysis.bidirectional(methodology).pairs) == 1205
    assert analysis.connectivity(methodology).components == (249,)
    assert [item.code for item in analysis.analyze(methodology).scan_findings].count("KG002") == 3
    for name, figures in (("nexus-lab", (31, 86)), ("artemis-rocket", (64, 984))):
        other = analysis.density(Vault(shared("data", "vaults", name), cache=False))
        assert (other.notes, other.links) == figures


def test_a_real_vault_agrees_with_networkx(methodology):
    rows = methodology.query("SELECT ?a ?b { ?x kg:path ?a ; kg:linksTo ?y . ?y kg:path ?b }").titled()
    graph = nx.Graph([(row["a"], row["b"]) for row in rows])
    scores = nx.betweenness_centrality(graph)
    best = sorted(scores, key=scores.get, reverse=True)[:10]
    assert [(note.path, note.betweenness) for note in analysis.bridges(methodology).bridges] == [
        (path, pytest.approx(scores[path])) for path in best
    ]
    found = analysis.clusters(methodology)
    groups = [[note.path for note in cluster.members] for cluster in found.clusters]
    assert found.modularity == pytest.approx(nx.community.modularity(graph, groups))
    assert not any("inspirational" in pair.terms for pair in analysis.synthesis(methodology).pairs)


def test_hubs_finds_a_map_that_was_removed(methodology):
    without = Vault(methodology.root, exclude=["graph-structure.md"], cache=False)
    assert analysis.hubs(without).missing[0].topic == "graph-structure"
    assert "graph-structure" not in [hub.topic for hub in analysis.hubs(methodology).missing]


def test_both_engines_and_the_cache_agree():
    vaults = [Vault(EXAMPLE), Vault(EXAMPLE, cache=False), Vault(EXAMPLE, engine="reference")]
    two = ("Ada Lovelace", "Charles Babbage")
    calls = {**dict.fromkeys(WHOLE, ()), "traverse": two[:1], "path": two, "common": two, "strength": two}
    for name, notes in calls.items():
        for selection in ({}, {"edges": "typed", "folder": "people"}):
            reports = (getattr(analysis, name)(v, *notes, **selection) for v in vaults)
            first, *others = (repr(report.to_json()) for report in reports)  # 53.0 is not 53 in JSON
            assert others == [first, first], name


def test_each_query_gives_what_its_command_does(engine):
    vault, a, b = Vault(EXAMPLE, engine=engine), "Ada Lovelace", "Analytical Engine"

    def column(name, variable, **parameters):
        return [row[variable] for row in vault.query(f"graph/{name}", parameters).titled()]

    assert column("bridges", "note") == titles(analysis.bridges(vault).bridges)
    assert column("orphans", "note") == titles(analysis.orphans(vault).orphans)
    assert column("traverse", "reached", note=a, hops=1) == titles(analysis.traverse(vault, a, hops=1).nodes)
    assert column("path", "note", a="Loops", b="England") == titles(
        analysis.path(vault, "Loops", "England").path
    )
    assert column("clusters", "note") == [
        n.title for c in analysis.clusters(vault).clusters for n in c.members
    ]
    assert column("hubs", "topic") == [hub.topic for hub in analysis.hubs(vault).missing]
    assert column("strength", "rating", a=a) == [
        tie.rating for tie in analysis.strength(vault, a).connections
    ]
    assert column("strength", "score", a=a, b=b) == [analysis.strength(vault, a, b).score]
    assert tuple(column("connectivity", "notes")) == analysis.connectivity(vault).components
    for name in query_names():
        if name in ("graph/traverse", "graph/path", "graph/strength"):
            with pytest.raises(Kg2rdfError, match="Give --param"):
                vault.query(name)
        elif name.startswith("graph/"):
            assert vault.query(name).variables


@pytest.mark.parametrize("files", [{}, {"a.md": "[[a]] [[gone]]"}, {"a.md": "", "b.md": "", "c.md": ""}])
def test_vaults_with_no_links(make_vault, engine, files, capsys):
    from kg2rdf.cli.graph_text import show

    vault = Vault(make_vault(files), engine=engine, cache=False)
    found = {name: getattr(analysis, name)(vault) for name in WHOLE}
    assert (found["stats"].notes, found["stats"].links, found["stats"].orphans) == (len(files), 0, len(files))
    assert (found["density"].density, found["density"].zero_in) == (0, len(files))
    assert found["connectivity"].components == (1,) * len(files)
    assert not (found["bridges"].bridges or found["clusters"].clusters or found["hubs"].missing)
    for report in found.values():
        show(report)
        assert capsys.readouterr().out.strip()


def test_the_worked_strength(vault):
    def note(tag, links):
        return f"---\ntype: idea\ntags: [x, y, z, kg/idea, {tag}]\n---\n" + " ".join(
            f"[[{n}]]" for n in links
        )

    files = {f"n{number}.md": "" for number in range(11)} | linking(p="q", q="")
    files["in/A.md"] = note("a", ["B", "B", *(f"n{n}" for n in range(7))])
    files["in/B.md"] = note("b", ["A", *(f"n{n}" for n in range(1, 11))])
    found = analysis.strength(notes := vault(files), "A", "B").to_json()
    assert found["factors"] == {"direct": 25, "shared": 18, "structural": 20, "metadata": 15}
    assert (
        (found["score"], found["rating"])
        == (78, "Strong")
        == (analysis.strength(notes, "B", "A").score, "Strong")
    )
    assert analysis.strength(notes, "p", "q").score == 20
    assert analysis.strength(notes, "A").connections[0].to_json() == found
    with pytest.raises(Kg2rdfError, match="two different notes"):
        analysis.strength(notes, "A", "in/A.md")


def test_a_half_rounds_up_and_a_mirrored_link_is_one_mention(vault):
    notes = vault(
        linking(a="x y", b="x z", x="", y="", z="") | {"t.md": typed_note("claim:t", ("cites", "x"))}
    )
    assert analysis.strength(notes, "a", "b").factors.shared == 13
    assert analysis.strength(notes, "t", "x").factors.direct == 10
    assert analysis.stats(notes).mentions == 5


def test_the_members_of_a_map(vault):
    files = {
        "Map.md": "---\ntype: moc\n---\n[[listed]]",
        "listed.md": "",
        "linked.md": '---\ntopics: ["[[Map]]"]\n---\n',
        "named.md": "---\ntopics: [map]\n---\n",
        "closing.md": "Text.\n\nTopics:\n- [[other]]\n- [[Map]]\n",
        "inline.md": "Text.\n\nTopics: [[Map]]",
        "passing.md": "See [[Map]].\n\nTopics:\n- [[other]]\n",
        "quoted.md": "[[Map]]\n```\nTopics:\n- [[Map]]\n```\n",
        "opening.md": "Topics:\n- [[Map]]\n\n## More\n",
    }
    notes = vault(files)
    assert analysis.stats(notes).maps[0].size == 5
    assert titles(analysis.strength(notes, "named", "closing").evidence.maps) == ["Map"]
    assert not analysis.strength(notes, "named", "passing").evidence.maps
    assert not analysis.clusters(notes).unclustered


def test_orphans_dates_and_settings(vault):
    notes = vault(
        {
            "a.md": "---\ncreated: 2020-05-01T10:00:00\ndate: 2001-01-01\n---\n[[a]]",
            "b.md": '---\ndate: "[[2021-02-03]]"\nwritten: 1999-01-01\n---\n',
            "c.md": "---\ncreated: soon\n---\n",
            "self/d.md": "",
            "selfish/e.md": "",
        }
    )
    found = [(note.title, note.date) for note in analysis.orphans(notes).orphans]
    assert found == [("a", "2020-05-01"), ("b", "2021-02-03"), ("c", None), ("e", None)]
    assert (analysis.stats(notes).oldest.title, analysis.stats(notes).newest.title) == ("a", "b")
    (notes.root / "kg2rdf.toml").write_text('[graph]\nunlisted_folders = []\ndate_fields = ["written"]\n')
    assert [note.date for note in analysis.orphans(notes).orphans] == [None, "1999-01-01", None, None, None]


def test_bridges_say_what_they_cut_off(vault):
    found = analysis.bridges(vault(linking(a="b c", b="c", c="d", d="e", e="", lone=""))).bridges
    assert [(note.title, note.splits, titles(note.cuts_off)) for note in found] == [
        ("c", True, ["d", "e"]),
        ("d", True, ["e"]),
    ]


def test_walks(vault):
    notes = vault(
        linking(b="a c", c="", d="a", e="d", far="e", lone="")
        | {"a.md": typed_note("claim:a", ("cites", "b"))}
    )
    found = analysis.traverse(notes, "a")
    assert [(n.title, n.hop, n.direction, n.edge, n.via.title) for n in found.nodes] == [
        ("b", 1, "both", "cites", "a"),
        ("d", 1, "in", "link", "a"),
        ("c", 2, "out", "link", "b"),
        ("e", 2, "in", "link", "d"),
    ]
    assert analysis.traverse(notes, "a", hops=3, limit=2).omitted == 3
    assert titles(analysis.traverse(notes, "a", edges="typed").nodes) == ["b"]
    assert titles(analysis.path(notes, "c", "d").path) == ["c", "b", "a", "d"]
    assert (
        not analysis.path(notes, "c", "d", directed=True).path and not analysis.path(notes, "a", "lone").path
    )
    assert titles(analysis.common(notes, "b", "d").outgoing) == ["a"]
    assert titles(analysis.common(notes, "a", "c").incoming) == ["b"]
    assert [(pair.a.title, pair.b.title) for pair in analysis.bidirectional(notes, "b").pairs] == [("b", "a")]


def test_narrowing_and_tag_edges(vault):
    notes = vault(
        {
            "w/a.md": "---\ntype: Task\n---\n#client/acme #tool/x #kg/task [[b]] [[#Top]]",
            "w/b.md": "#client/beta [[c]]",
            "c.md": "#clientele",
            "d.md": "#tool/x",
            "e.md": "#kg/task",
        }
    )

    def size(**selection):
        return (found := analysis.density(notes, **selection)).notes, found.links

    assert size(tag="#Client") == size(folder="w/") == (2, 1)
    assert size(tag=["client", "tool/x"]) == size(type="task") == (1, 0)
    assert size(edges="typed") == (5, 0)
    found = analysis.connectivity(notes)
    assert (found.edges, found.cross_note_edges, found.components, found.components_with_tags) == (
        3,
        2,
        (3, 1, 1),
        2,
    )
    assert analysis.connectivity(notes, tag_edges=True).components == (4, 1)
    assert not analysis.path(notes, "d", "b").path
    assert [step.edge for step in analysis.path(notes, "d", "b", tag_edges=True).path] == [
        None,
        "#tool/x",
        "link",
    ]
    with pytest.raises(TypeError, match="folders"):
        size(folders="w")


def test_synthesis(vault):
    files = {
        "Honey bees dance at dawn.md": "",
        "Why a honey bee dances.md": "",
        "Honey bees dance in winter.md": "[[Honey bees dance at dawn]] [[Why a honey bee dances]]",
        "What they would make of this note.md": "",
        "What they would make of that note.md": "",
        "x.md": "---\ntitle: Пчёлы зимой\ndescription: Танец в улье\n---\n",
        "y.md": "---\ntitle: Пчёлы, танец, жизнь в улье\n---\n",
        "神经网络模型.md": "",
        "深度神经网络.md": "",
    }
    notes = vault(files)
    assert [pair.terms for pair in analysis.synthesis(notes).pairs] == [
        ("пчёлы", "танец", "улье"),
        ("神经", "经网", "网络"),
        ("bees", "dance", "honey"),
    ]
    assert len(notes.query("graph/synthesis")) == 3


def test_clusters_are_labelled_by_what_sets_them_apart(vault):
    files = {}
    for subject in ("Sourdough bread", "Telescope"):
        names = [f"The note on {subject} {number}" for number in range(4)]
        files |= {f"{name}.md": " ".join(f"[[{other}]]" for other in names) for name in names}
    assert [(c.label, c.size) for c in analysis.clusters(vault(files)).clusters] == [
        ("sourdough bread", 4),
        ("telescope", 4),
    ]


def test_missing_hubs_and_their_drafts(vault):
    files = {f"x{n}/same.md": "#client/acme" for n in range(2)} | {"C# [draft].md": "#client/acme"}
    files |= {f"w{n}.md": "[[Optics]] [[This]]\n## [[Related Methods]]" for n in range(3)}
    files |= {f"Solar wind {name}.md": "" for name in ("speed", "origin", "forecast")}
    files |= {f"t{n}.md": "#joined" for n in range(3)} | linking(joiner="t0 t1 t2")
    notes = vault(files)
    found = [(hub.topic, hub.kind) for hub in analysis.hubs(notes).missing]
    assert found == [("client/acme", "tag"), ("Optics", "missing note"), ("solar wind", "title phrase")]
    assert (
        not analysis.write_hub(notes, "optics", dry_run=True).written
        and not (notes.root / "Optics.md").exists()
    )
    for topic, _ in found:
        draft = analysis.write_hub(notes, topic)
        assert titles(analysis.traverse(notes, draft.path, hops=1).nodes) == titles(draft.members)
    assert not analysis.hubs(notes).missing and len(analysis.stats(notes).maps) == 3
    (notes.root / "solar wind.md").write_text("mine")
    with pytest.raises(Kg2rdfError, match="not overwritten"):
        analysis.write_hub(notes, "Solar wind")
    assert (notes.root / "solar wind.md").read_text() == "mine"
    with pytest.raises(Kg2rdfError, match="No tag, missing note or title phrase"):
        analysis.write_hub(notes, "astrology")


def test_lone_words_that_a_plug_in_linked_are_no_topics(vault):
    text = "[[Hot Fire]] " + " ".join(f"[[word{letter}]]" for letter in "abcdefghijklmnopqrstuvwxyz")
    notes = vault({f"n{number}.md": text for number in range(3)})
    assert [hub.topic for hub in analysis.hubs(notes).missing] == ["Hot Fire"]


def test_a_draft_stays_inside_the_vault(vault):
    notes = vault({f"n{number}.md": "[[../../out]]" for number in range(3)})
    assert analysis.write_hub(notes, "../../out").path == "out.md"


@pytest.mark.parametrize("name", ["aux", "CON", "nul.txt", "com1", "lpt9", "prn/inner"])
def test_a_draft_takes_no_name_that_windows_reserves(vault, name):
    notes = vault({f"n{number}.md": f"[[{name}]]" for number in range(3)})
    draft = analysis.write_hub(notes, name)
    assert not any(PureWindowsPath(part).is_reserved() for part in draft.path.split("/"))
    assert [step.direction for step in analysis.traverse(notes, draft.path).nodes] == ["both"] * 3
