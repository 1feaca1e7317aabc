"""`analyze`: each check with a true positive and its near misses, and the summary around them."""

import json

import pytest

from kg2rdf import Kg2rdfError, Vault, analysis
from tests.support import generated_vault, kg2rdf, shared, typed_note

FIVE = {
    "opposing_polarity": lambda item: [item["left"], item["right"]],
    "unresolved_contradicts": lambda item: [item["source"], item["target"]],
    "supersession_cycles": lambda item: item["cycle"][:-1],
    "supersession_chains": lambda item: item["hops"],
    "unadjudicated_disputed": lambda item: [item["note"], item["target"]],
}


def retired(successor):
    return {"status": "deprecated", "deprecated_by": successor, "superseded_at": "2026-03-01"}


def claims(**notes):
    """A value is a list of edges, or the id of the note's successor."""
    return {
        f"{name}.md": typed_note(f"claim:{name}", kg=retired(f"claim:{value}"))
        if isinstance(value, str)
        else typed_note(f"claim:{name}", *value)
        for name, value in notes.items()
    }


def mechanism(name, polarity, *edges, cause="long context window", effect="answer accuracy", kg=None):
    text = typed_note(f"mechanism:{name}", *edges, kg=kg, polarity=polarity, cause=cause, effect=effect)
    return {f"{name}.md": text}


def conflicts(root, **options):
    return analysis.analyze(Vault(root, cache=False), **options).to_json()["conflicts"]


@pytest.mark.parametrize(("notes", "seed"), [(100, 1), (150, 2), (300, 3), (2000, 4)])
def test_generated_vaults_give_their_answer_key(tmp_path, notes, seed):
    key = generated_vault(tmp_path / "v", notes, seed)
    report = analysis.analyze(Vault(tmp_path / "v", cache=False)).to_json()
    for name, involved in FIVE.items():
        assert sorted(sorted(involved(item)) for item in report["conflicts"][name]) == sorted(
            key["conflicts"][name]
        )
    assert report["edge_count"] == key["typed_edges"]
    assert sorted([item["code"], item["path"]] for item in report["scan_findings"]) == key["findings"]


def test_a_clean_generated_vault_has_no_conflict(tmp_path):
    generated_vault(tmp_path / "v", 300, 5, clean=True)
    assert not any(conflicts(tmp_path / "v").values())


@pytest.mark.parametrize(
    ("one", "other", "fires"),
    [
        ("increases", "decreases", True),
        ("limits", "increases", True),
        ("enables", "prevents", True),
        ("causes", "prevents", True),
        ("decouples", "mediates", True),
        ("decouples", "decouples", False),
        ("decreases", "limits", False),
        ("increases", "prevents", False),
    ],
)
def test_which_polarities_oppose(make_vault, one, other, fires):
    root = make_vault(mechanism("a", one) | mechanism("b", other))
    assert len(conflicts(root)["opposing_polarity"]) == fires


def test_an_ontology_that_lists_no_opposed_values_still_has_them(make_vault):
    root = make_vault(mechanism("a", "increases") | mechanism("b", "decreases"))
    vault = Vault(root, ontology=shared("data", "edge-ontology.yaml"), cache=False)
    assert len(analysis.analyze(vault).conflicts.opposing_polarity) == 1


@pytest.mark.parametrize(
    "other",
    [
        mechanism("b", "decreases", ("different_from", "a")),
        mechanism("b", "decreases", ("refutes", "a")),
        mechanism("b", "decreases", ("contradicted_by", "a")),
        mechanism("b", "decreases", kg={"status": "deprecated"}),
        mechanism("b", "decreases", effect="energy use"),
        mechanism("b", "decreases", cause="the and with of it"),
    ],
)
def test_near_misses_of_opposing_polarity(make_vault, other):
    assert conflicts(make_vault(mechanism("a", "increases") | other))["opposing_polarity"] == []


@pytest.mark.parametrize("text", ["Длинный контекст", "लंबा संदर्भ", "Größe des Fensters", "上下文窗口"])
def test_words_are_in_any_script(make_vault, text):
    root = make_vault(mechanism("a", "increases", cause=text) | mechanism("b", "limits", cause=text.lower()))
    assert [item["cause_similarity"] for item in conflicts(root)["opposing_polarity"]] == [1]


def test_thresholds_are_inclusive_and_settable(make_vault):
    files = mechanism("a", "increases", cause="one two six") | mechanism("b", "decreases", cause="one ten")
    root = make_vault(files)
    assert conflicts(root)["opposing_polarity"][0]["cause_similarity"] == 0.25
    assert not conflicts(root, cause_threshold=0.26)["opposing_polarity"]
    (root / "kg2rdf.toml").write_text("[analyze]\ncause_threshold = 0.3\n")
    assert not conflicts(root)["opposing_polarity"]
    assert len(Vault(root).query("opposing_polarity")) == 0
    assert len(Vault(root).query("opposing_polarity", {"cause_threshold": "0.2"})) == 1
    (root / "kg2rdf.toml").write_text("[analyze]\ncause_threshold = 25\n")
    with pytest.raises(Kg2rdfError, match=r"kg2rdf\.toml:2.*from 0 to 1"):
        conflicts(root)


EVERYTHING = (
    mechanism("m1", "increases")
    | mechanism("m2", "decreases")
    | claims(
        c1=[("contradicted_by", "c2")],
        c2=[],
        both1=[("refutes", "both2")],
        both2=[("contradicts", "both1")],
        withdrawn=[("contradicts", "c2", {"status": "deprecated"}), ("contradicts", "Nowhere")],
        against_old=[("contradicts", "old1")],
        loop1="loop2",
        loop2="loop3",
        loop3="loop1",
        tail="loop1",
        old1="old2",
        old2="old3",
        old3="head",
        head=[],
        doubt=[
            ("cites", "c1", {"status": "disputed"}),
            ("cites", "c2", {"status": "disputed", "evidence": ["x"]}),
        ],
        e1=[("before", "e2"), ("after", "e3")],
        e2=[("before", "e3")],
        e3=[("before", "e4")],
        e4=[],
        p1=[("father_of", "p2")],
        p2=[("parent_of", "p1")],
        torn=[("supports", "c1"), ("enables", "c2"), ("opposes", "e4")],
        e5=[("opposed_by", "torn"), ("supported_by", "torn"), ("prevents", "torn")],
        far=[("derived_from", "near")],
        near=[("derived_from", "old3"), ("builds_on", "head"), ("cites", "old2")],
    )
)


def test_every_check_on_both_engines_and_by_name(make_vault, engine):
    vault = Vault(make_vault(EVERYTHING), engine=engine)
    found = analysis.analyze(vault).to_json()["conflicts"]

    def listed(name, *keys):
        assert len(vault.query(name)) == len(found[name])
        return [
            json.dumps([item[key] for key in keys]).replace("claim:", "").replace('"', "")
            for item in found[name]
        ]

    assert listed("opposing_polarity", "left", "right_polarity") == ["[mechanism:m1, decreases]"]
    assert listed("unresolved_contradicts", "source", "edge", "target") == [
        "[both1, contradicts, both2]",
        "[c1, contradicted_by, c2]",
    ]
    assert listed("supersession_cycles", "cycle") == ["[[loop1, loop2, loop3, loop1]]"]
    assert listed("supersession_chains", "from", "hops", "head") == [
        "[old1, [old1, old2, old3, head], head]",
        "[old2, [old2, old3, head], head]",
    ]
    assert listed("unadjudicated_disputed", "note", "edge", "target") == ["[doubt, cites, c1]"]
    assert listed("edge_cycles", "edge", "cycle") == [
        "[before, [e1, e2, e3, e1]]",
        "[parent_of, [p1, p2, p1]]",
    ]
    assert listed("opposed_edges", "source", "edges", "target") == ["[torn, [supports, opposes], e5]"]
    assert listed("rests_on_deprecated", "note", "target") == ["[far, old3]", "[near, old3]"]

    def evidence(name):
        return [
            (edge["path"], edge["edge"], edge["target"], edge["line"]) for edge in found[name][0]["evidence"]
        ]

    assert evidence("rests_on_deprecated") == [
        ("far.md", "derived_from", "near", 5),
        ("near.md", "derived_from", "old3", 5),
    ]
    assert [edge[:2] for edge in evidence("edge_cycles")] == [
        ("e1.md", "before"),
        ("e2.md", "before"),
        ("e1.md", "after"),
    ]
    assert [edge[1] for edge in evidence("opposed_edges")] == ["supported_by", "opposed_by"]


def test_a_copy_of_a_check_runs_and_leaves_nothing_in_the_store(make_vault, tmp_path):
    vault = Vault(root := make_vault(EVERYTHING))
    everything = "SELECT (COUNT(*) AS ?n) { GRAPH ?g { ?s ?p ?o } }"
    before = vault.query(everything).serialize("csv")
    text = kg2rdf("query", "opposing_polarity", "--show").stdout
    (tmp_path / "mine.rq").write_text(text.replace("ORDER BY", "LIMIT 5 #"))
    assert "m2" in kg2rdf("query", tmp_path / "mine.rq", "--root", root).stdout
    assert vault.query(everything).serialize("csv") == before
    with pytest.raises(Kg2rdfError, match='Did you mean "similar_mechanisms"'):
        vault.query(text.replace("similar_mechanisms", "similar_mechanism"))
    with pytest.raises(Kg2rdfError, match="needs the block"):
        vault.query(text.replace("VALUES (?left ", "VALUES (?one "))


def test_the_summary(make_vault):
    root = make_vault(
        {
            "x/a.md": typed_note(
                "claim:a", ("cites", "b"), ("frobs", "b"), ("uses", "Gone"), ("cites", "a.pdf")
            ),
            "b.md": '---\nrelationships: ["#part_of [[plain]]"]\n---\n',
            "lone.md": typed_note("gadget:lone", body="[[b]]"),
            "plain.md": "",
        }
    )
    report = analysis.analyze(Vault(root)).to_json()
    assert (report["graph_notes"], report["edge_count"]) == (3, 5)
    assert report["edge_types"] == {"cites": 2, "frobs": 1, "part_of": 1, "uses": 1}
    assert report["top_degree"] == [["claim:a", 4], ["b", 3], ["plain", 1]]
    assert report["top_incoming"] == [["b", 2], ["plain", 1]]
    assert report["orphan_nodes"] == ["gadget:lone"]
    assert [row["target"] for row in report["unresolved_targets"]] == ["Gone"]
    assert [row["source"] for row in report["legacy_edges"]] == ["b"]
    drift = report["drift"]
    assert (drift["unknown_edge_types"], drift["unknown_node_types"]) == ({"frobs": 1}, {"gadget": 1})
    assert "before" in drift["unused_edge_types"] and "cites" not in drift["unused_edge_types"]
    assert analysis.analyze(Vault(root), "x").edge_count == 4


def test_the_command(make_vault):
    root = make_vault(EVERYTHING)
    done = kg2rdf("analyze", "--root", root)
    assert done.returncode == 0 and "e1.md:5: e1 after e3" in done.stdout and "urn:" not in done.stdout
    assert done.stdout.rstrip().endswith("12 conflicts to settle.")
    assert kg2rdf("analyze", "--root", root, "--strict").returncode == 1
    assert kg2rdf("analyze", "--root", root, "--strict", "e4.md").returncode == 0
    assert kg2rdf("analyze", "--root", root, "nowhere").returncode == 2
    empty = kg2rdf("analyze", "--root", make_vault({}, "empty"), "--json", "--strict")
    assert empty.returncode == 0 and all(json.loads(empty.stdout)["conflicts"][name] == [] for name in FIVE)


@pytest.mark.parametrize("key", ["ignore", "select"])
def test_an_unknown_code_fails_analyze_as_it_fails_validate(make_vault, key):
    vault = Vault(make_vault({"a.md": "", "kg2rdf.toml": f'{key} = ["KG999"]\n'}), cache=False)
    for call in (Vault.validate, analysis.analyze):
        with pytest.raises(Kg2rdfError, match=r'kg2rdf\.toml:1: No finding has the code "KG999"'):
            call(vault)
