"""Where `target_id`, words beside a link and passed-over files meet the other commands."""

import json

import pytest

from kg2rdf import Vault
from kg2rdf.analysis import analyze
from kg2rdf.editing import rename
from kg2rdf.schema import learn
from kg2rdf.search import regress
from tests.profile.test_notes import PROFILE, TWINS, found, rows, used, using
from tests.support import kg2rdf, typed_note, write_files


def worded(text, target_id="term:b", **fields):
    entry = {"type": "uses", "target": text, "target_id": target_id}
    return typed_note("concept:a", **{"related": [text], "relationships": [entry]} | fields)


def triples(root, **options):
    return set(Vault(root, **options).export("nt").splitlines())


def public(root):
    done = kg2rdf("export", "--public", "--base", "https://e.org/", "--format", "nt", cwd=root)
    assert done.returncode == 0, done.stderr
    return done.stdout


def imported(root, into):
    (file := root.parent / "all.ttl").write_text(Vault(root).export("turtle"))
    assert kg2rdf("import", file, "--root", into, "--into", ".").returncode == 0
    return into


@pytest.mark.parametrize("key", ["title", "aliases"])
def test_a_title_or_alias_wins_over_a_file_in_a_scratch_folder(make_vault, key):
    files = {"logs/d.md": "", "b.md": typed_note("term:b", **{key: "d"}), "a.md": using("d", "")}
    root = make_vault(PROFILE | files | {"c.md": using("d", "term:x").replace("concept:a", "concept:c")})
    assert rows(root, "target_path") == [("b.md",)] * 2
    assert found(root) == [("c.md", "KG332", "ERROR")]


@pytest.mark.parametrize("name", ["l", "logs/l"])
def test_a_target_id_is_no_error_for_a_note_that_the_scripts_cannot_see(make_vault, name):
    root = make_vault(PROFILE | {"logs/l.md": typed_note("term:l"), "a.md": using(name, "term:x")})
    assert found(root) == [("a.md", "KG332", "WARN")]


def test_target_id_can_choose_an_underscore_file(make_vault):
    files = {"t/b.md": typed_note("term:b"), "_b.md": typed_note("term:u", title="b")}
    root = make_vault(PROFILE | files | {"a.md": using("b", "term:u")})
    assert (found(root), used(root)) == ([("a.md", "KG331", "WARN")], ["_b.md"])


def test_of_several_underscore_files_a_link_means_the_one_beside_it(make_vault):
    root = make_vault(PROFILE | {"m/_i.md": "", "t/_i.md": "", "t/a.md": using("_i", "")})
    assert (found(root), used(root)) == ([], ["t/_i.md"])


def test_the_cache_follows_an_id_that_a_passed_over_file_loses_and_regains(make_vault):
    root = make_vault(PROFILE | {"_copy.md": typed_note("term:b"), "a.md": using("_copy", "")})
    triples(root)
    write_files(root, {"b.md": typed_note("term:b")})
    assert (triples(root), used(root)) == (triples(root, cache=False), ["_copy.md"])
    (root / "b.md").unlink()
    assert triples(root) == triples(root, cache=False)


@pytest.mark.parametrize("profile", [{}, PROFILE])
@pytest.mark.parametrize("item", ["[[b]] (why)", "[[B.md]]"])
def test_an_item_of_related_links_only_to_the_chosen_note(make_vault, profile, item):
    root = make_vault(profile | TWINS | {"m/a.md": worded("[[b]]", related=[item])})
    assert [row["path"] for row in Vault(root).query("SELECT ?path { ?a kg:linksTo/kg:path ?path }")] == [
        "t/b.md"
    ]
    rename(Vault(root), "t/b", "t/c.md")
    assert {code for _, code, _ in found(root)} <= {"KG202"}


def test_a_context_follows_target_id(make_vault):
    context = {
        "kg2rdf.toml": 'context = "c.jsonld"',
        "c.jsonld": '{"@context": {"uses": "https://e.org/uses"}}',
    }
    root = make_vault(context | TWINS | {"m/a.md": using("b", "term:b")})
    query = "SELECT ?path { ?a <https://e.org/uses>/kg:path ?path }"
    assert [row["path"] for row in Vault(root).query(query)] == ["t/b.md"]
    assert "<https://e.org/uses> <https://e.org/term:b>" in public(root)


@pytest.mark.parametrize("context", ["", 'context = "c.jsonld"\n'])
@pytest.mark.parametrize("profile", ["", PROFILE["kg2rdf.toml"] + "\n"])
def test_nothing_of_a_withheld_note_is_published(make_vault, profile, context):
    files = {
        "kg2rdf.toml": profile + context + '[publish]\nmatch = {folder = "m"}',
        "c.jsonld": '{"@context": {"uses": "https://e.org/uses"}}',
        "m/b.md": typed_note("method:b"),
        "t/b.md": typed_note("term:secret"),
        "t/secret plan.md": typed_note("term:plan"),
        "m/a.md": worded("[[b]] (the secret one)", "term:secret"),
        "m/c.md": worded("[[m/b]], not [[secret plan]]", "method:b").replace("concept:a", "concept:c"),
    }
    text = public(make_vault(files))
    assert "secret" not in text and "term:plan" not in text
    assert [line.split()[0] for line in text.splitlines() if "uses>" in line] == ["<https://e.org/concept:c>"]


def test_a_passed_over_file_is_published_without_a_type(make_vault):
    text = public(make_vault(PROFILE | {"_t.md": typed_note("method:t")}))
    assert '"_t"' in text and "#type>" not in text


@pytest.mark.parametrize("profile", [{}, PROFILE])
def test_import_keeps_the_words_beside_a_link(make_vault, profile):
    root = make_vault(profile | {"a.md": worded("[[b]] (why)"), "b.md": typed_note("term:b")})
    text = (imported(root, make_vault(profile | {"z.md": ""}, "copy")) / "a.md").read_text()
    assert (text.count("[[b]] (why)"), text.count("[[")) == (2, 2)


def test_import_respells_a_link_among_words(make_vault):
    root = make_vault({"a.md": worded("see [[b#Top|it]]", ""), "b.md": typed_note("term:b")})
    copy = imported(root, make_vault({"b.md": typed_note("method:b")}, "copy"))
    assert used(copy) == ["b 2.md"]
    assert (copy / "a.md").read_text().count("see [[b 2#Top|it]]") == 2


def test_import_gives_a_passed_over_file_its_keys_back(make_vault):
    note = typed_note("term:t", ("uses", "b"), part_of="[[b]]", valid_from="soon")
    root = make_vault(PROFILE | {"_t.md": note, "b.md": ""})
    text = (imported(root, make_vault(PROFILE, "copy")) / "_t.md").read_text()
    assert "::" not in text and 'part_of: "[[b]]"' in text


def test_learn_leaves_out_what_is_passed_over(make_vault):
    root = make_vault(PROFILE | {"_t.md": "---\njunk: 1\n---\n", "a.md": "---\nsize: 1\n---\n"})
    learned = learn(Vault(root))
    assert (learned.notes, "junk" in learned.text) == (1, False)
    assert "Left out 1 note that the profile passes over." in learned.remarks


def test_analyze_ranks_missing_targets_under_the_profile(make_vault):
    edges = ("uses", "gone"), ("part_of", "gone"), ("uses", "b"), ("uses", "x", {"target_id": "term:x"})
    files = {"a.md": typed_note("concept:a", *edges), "b.md": typed_note("term:b")}
    files |= {"c.md": typed_note("term:z"), "d.md": typed_note("term:y")}
    assert analyze(Vault(make_vault(files, "plain"))).top_incoming == (("term:b", 1),)
    report = analyze(Vault(root := make_vault(files | PROFILE)))
    assert report.top_incoming == (("gone", 2), ("term:b", 1), ("term:x", 1))
    assert report.orphan_nodes == ("term:y", "term:z")
    assert "gone" in kg2rdf("analyze", cwd=root).stdout


def test_a_copy_does_not_answer_for_expect_node(make_vault):
    files = {"b.md": typed_note("term:b"), "exports/b.md": typed_note("term:b", body="Okapi.")}
    root = make_vault(PROFILE | files)
    (cases := root.parent / "cases.yaml").write_text("cases: [{query: okapi, expect_node: 'term:b'}]")
    assert not regress(Vault(root), cases).passed


def test_ontology_show_lists_the_rules_for_keys(make_vault):
    root = make_vault(PROFILE)
    shown = " ".join(kg2rdf("ontology", "show", cwd=root).stdout.split())
    assert "kg.recorded_at date error" in shown
    one = " ".join(kg2rdf("ontology", "show", "mechanism", cwd=root).stdout.split())
    assert "coefficient number error requires: coefficient_source" in one and "recorded_at" not in one
    listed = json.loads(kg2rdf("ontology", "show", "--json", cwd=root).stdout)["key_rules"]
    assert "valid_from" in [rule["key"] for rule in listed]
