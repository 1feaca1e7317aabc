"""Notes that the knowledge-graph scripts accept or pass over."""

import json
import random

import pytest

from kg2rdf import Vault
from kg2rdf.analysis import analyze
from kg2rdf.editing import rename
from tests.support import kg2rdf, typed_note

PROFILE = {"kg2rdf.toml": 'profile = "knowledge-graph"'}
TWINS = {"m/b.md": typed_note("method:b"), "t/b.md": typed_note("term:b")}


def found(root, **options):
    return [(f.path, f.code, f.severity) for f in Vault(root, **options).validate()]


def rows(root, *keys, **options):
    listed = json.loads(Vault(root).export("json", **options))
    return [tuple(row[key] for key in keys) for row in listed]


def used(root):
    return sorted(row["path"] for row in Vault(root).query("SELECT ?path { ?a rel:uses/kg:path ?path }"))


def using(name, target_id):
    return typed_note("concept:a", ("uses", name, {"target_id": target_id}))


@pytest.mark.parametrize("path", ["_t.md", "x/_t.md", "logs/t.md", "x/tmp/y/t.md", "exports/b.md"])
def test_a_file_that_is_passed_over_has_no_findings_or_edges(make_vault, engine, path):
    files = {
        "a.md": using("b", "term:b"),
        "x/y/b.md": typed_note("term:b"),
        path: typed_note("term:b", ("nope", "gone"), ("part_of", "a"), aliases=["b"], part_of="[[a]]"),
        path.replace(".md", "2.md"): "---\na: b: c\n---\n",
    }
    assert (path, "KG323", "ERROR") in found(make_vault(files, "plain"), engine=engine)
    root = make_vault(files | PROFILE)
    assert found(root, engine=engine) == []
    assert rows(root, "source_path", "target_path") == [("a.md", "x/y/b.md")]
    report = analyze(Vault(root))
    assert (report.graph_notes, report.edge_count) == (2, 1)


def test_validate_says_what_it_left_out_and_which_ontology_it_found(make_vault):
    place = ".skills/knowledge-graph/references/edge-ontology.yaml"
    top = make_vault(
        {"v/kg2rdf.toml": PROFILE["kg2rdf.toml"], "v/_t.md": "", "v/a.md": "", place: "fields: {}"}
    )
    told = kg2rdf("validate", cwd=top / "v").stderr
    assert "Checked 1 note" in told and "The profile left out 1 note" in told
    assert f"The ontology is ../{place}." in told


def test_it_is_still_a_target(make_vault):
    files = PROFILE | {"_index.md": typed_note("concept:index"), "a.md": using("_index", "concept:index")}
    root = make_vault(files | {"old.md": typed_note("concept:old", ("uses", "_index", {"target_id": "x:y"}))})
    assert found(root) == [("old.md", "KG332", "ERROR")]
    assert rows(root, "target_path") == [("_index.md",)] * 2


@pytest.mark.parametrize("path", ["Logs/t.md", "catalog/t.md", "_x/t.md", "log.md", "t_.md"])
def test_a_near_miss_is_checked(make_vault, path):
    root = make_vault(PROFILE | {path: typed_note("term:b", ("nope", "t"))})
    assert (path, "KG323", "ERROR") in found(root)


def test_source_is_the_title_under_the_profile(make_vault):
    files = {
        "a.md": typed_note("concept:a", ("uses", "b.md"), title="Alpha"),
        "b.md": "---\ntitle: Beta\n---",
    }
    assert rows(make_vault(files, "plain"), "source", "target") == [("a", "b.md")]
    assert rows(make_vault(files | PROFILE), "source", "target") == [("Alpha", "b")]
    assert ("Beta", "used_by") in rows(make_vault(files | PROFILE), "source", "edge_type", infer=True)


@pytest.mark.parametrize(
    ("other", "name"),
    [
        (TWINS, "b"),
        (TWINS, "B.md"),
        (TWINS | {"m/b.md": "No id."}, "b"),
        ({"m/k.md": typed_note("method:k"), "t/b.md": typed_note("term:b", aliases=["k"])}, "k"),
        (
            {"m/k.md": typed_note("method:k", title="K K"), "t/b.md": typed_note("term:b", aliases=["k k"])},
            "K K",
        ),
    ],
)
def test_target_id_chooses_among_the_notes_that_a_name_fits(make_vault, engine, other, name):
    root = make_vault(other | {"m/a.md": using(name, "term:b")})
    assert found(root, engine=engine) == [("m/a.md", "KG331", "WARN")]
    assert rows(root, "target_path") == [("t/b.md",)]
    linked = Vault(root).query("SELECT ?path { ?a kg:linksTo/kg:path ?path }")
    assert used(root) == [row["path"] for row in linked] == ["t/b.md"]


def test_one_name_can_lead_to_two_notes(make_vault):
    both = typed_note("concept:a", *(("uses", "b", {"target_id": kind}) for kind in ("term:b", "method:b")))
    root = make_vault(TWINS | {"a.md": both})
    assert {code for _, code, _ in found(root)} == {"KG331"}
    assert used(root) == ["m/b.md", "t/b.md"]


@pytest.mark.parametrize(
    ("files", "name", "severity"),
    [
        (TWINS, "m/b", "ERROR"),
        (TWINS | {"b.md": typed_note("concept:b")}, "b", "ERROR"),
        ({"x/m/b.md": typed_note("method:b")}, "m/b", "WARN"),
        ({"c.md": "No id.", "t/b.md": typed_note("term:b")}, "c", "WARN"),
        ({"c.md": "No id."}, "c", None),
    ],
)
def test_a_target_id_that_is_not_the_targets(make_vault, engine, files, name, severity):
    root = make_vault(files | {"a.md": using(name, "term:b")})
    assert found(root, engine=engine) == [("a.md", "KG332", severity)] * bool(severity)


@pytest.mark.parametrize(
    ("old", "new", "goal"),
    [
        ("t/b", "t/c.md", "t/c.md"),
        ("m/b", "m/c.md", "t/b.md"),
        ("m/b", "./", "t/b.md"),
        ("t", "u", "u/b.md"),
        ("m/a", "t/a.md", "t/b.md"),
    ],
)
def test_a_rename_keeps_the_note_that_target_id_chose(make_vault, old, new, goal):
    root = make_vault(TWINS | {"m/a.md": using("b", "term:b")})
    rename(Vault(root), old, new)
    assert used(root) == [goal]
    assert {code for _, code, _ in found(root)} <= {"KG331"}


@pytest.mark.parametrize("target", ["[[b]] (section 2)", "see [[b#Intro|it]].", "`[[b]]`"])
def test_words_beside_a_target(make_vault, engine, target):
    note = typed_note("concept:a", related=["[[b]]"], relationships=[{"type": "uses", "target": target}])
    root = make_vault({"a.md": note, "b.md": ""})
    assert (found(root, engine=engine), used(root)) == ([], ["b.md"])
    assert rows(root, "target", "target_path") == [("b", "b.md")]
    (root.parent / "all.ttl").write_text(Vault(root).export("turtle"))
    (copy := root.parent / "copy").mkdir()
    assert kg2rdf("import", root.parent / "all.ttl", "--root", copy, "--into", ".").returncode == 0
    assert target in (copy / "a.md").read_text()
    rename(Vault(root), "b", "c")
    assert (found(root), used(root)) == ([], ["c.md"])


def test_words_beside_an_item_of_related(make_vault):
    files = {"a.md": typed_note("concept:a", ("uses", "b"), related=["[[b]] (section 2)"]), "b.md": ""}
    assert found(make_vault(files, "plain")) == [("a.md", "KG202", "WARN")]
    assert found(make_vault(files | PROFILE)) == []


@pytest.mark.parametrize("value", ["", "[]", "{}", "''", "~", "false", "0"])
@pytest.mark.parametrize("key", ["relationships", "related"])
def test_nothing_under_a_list(make_vault, key, value):
    note = typed_note("concept:a").replace("\n---", f"\n{key}: {value}\n---")
    assert found(make_vault({"a.md": note})) == []


@pytest.mark.parametrize("seed", range(12))
def test_a_target_id_is_an_error_only_where_the_name_leaves_no_doubt(make_vault, seed):
    """The scripts take a path from the root, or else the one note that has the name as file name, title or alias."""
    rng, words = random.Random(seed), ["b", "c", "d", "e"]
    paths = sorted({rng.choice(["", "m/", "t/", "x/m/"]) + rng.choice(words) for _ in range(6)})
    ids = {path: rng.choice([f"term:{n}"] * 3 + [None]) for n, path in enumerate(paths)}
    labels = {path: rng.choice([None, None, *words, "f"]) for path in paths}
    files, errors = {}, []
    for path in paths:
        fields = {rng.choice(["title", "aliases"]): labels[path]}
        plain = f"---\n{json.dumps(fields)}\n---\n"
        files[f"{path}.md"] = typed_note(ids[path], **fields) if ids[path] else plain
    for number in range(30):
        name, wanted = rng.choice([*words, *paths, "f", "m/b"]), f"term:{rng.randrange(6)}"
        source = rng.choice(["", "m/"]) + f"s{number}.md"
        files[source] = typed_note(f"concept:s{number}", ("uses", name, {"target_id": wanted}))
        fits = [name] if name in paths else [p for p in paths if name in (p.rpartition("/")[2], labels[p])]
        if len(fits) == 1 and ids[fits[0]] not in (None, wanted):
            errors.append(source)
    assert [path for path, _, severity in found(make_vault(files)) if severity == "ERROR"] == sorted(errors)
