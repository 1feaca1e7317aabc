"""Today's code opens the files that each release wrote or read, and they have the effect that they had."""

import json
import tomllib

import pytest
import rdflib

from kg2rdf import Kg2rdfError, Vault, analysis, paper, search
from tests.release.record import EXPORTS, JOURNAL, PYTHON, apply_first_proposal, notes_of, this_python
from tests.release.support import git, read, repository, run, run_json, sample, unpack
from tests.server.support import serving
from tests.support import write_files


@pytest.fixture
def stored(release):
    return release / "stored"


@pytest.fixture
def root(tmp_path):
    return sample("vault", tmp_path)


@pytest.fixture
def configured(stored, tmp_path):
    """A vault whose kg2rdf.toml has every key."""
    baseline = read(stored / "configured-baseline.json")
    return write_files(sample("configured", tmp_path), {"own/baseline.json": baseline})


def quads(text):
    return set(rdflib.Dataset().parse(data=text, format="trig").quads())


@pytest.mark.parametrize("name", EXPORTS)
def test_the_released_triples_are_still_exported(name, stored, tmp_path):
    released = quads(read(stored / f"{name}.trig"))
    assert len(released) > 100
    assert not released - quads(run(EXPORTS[name], sample(name, tmp_path)))


def test_a_released_export_is_imported(stored, tmp_path):
    (root := tmp_path / "empty").mkdir()
    write_files(tmp_path, {"old.trig": read(stored / "vault.trig")})
    run("import ../old.trig --into .", root, [0])
    assert Vault(root).explain("person:ada", "authored", "work:notes").holds


def test_a_baseline_still_hides_its_findings_and_no_others(stored, tmp_path):
    baseline = read(stored / "baseline.json")
    root = write_files(sample("faulty", tmp_path), {"old.json": baseline, "New.md": "[[Nothing]]"})
    codes = ",".join({finding["code"] for finding in json.loads(baseline)})
    found = run_json(f"validate --links --select {codes} --baseline old.json", root)
    assert [finding["path"] for finding in found] == ["New.md"], found


def test_an_ontology_with_every_key_still_reasons(tmp_path):
    root = sample("faulty", tmp_path)
    run("ontology check", root, [0])
    for pattern in (
        "note:place:town rel:home_of note:author:writer",
        "note:author:writer a type:Person, schema:Person ; rel:knows_of ?x ; schema:knowsAbout ?x",
        "note:place:village a schema:Place ; rel:inside note:place:town ; schema:containedInPlace ?x",
        "note:place:county rel:near note:place:village",
    ):
        assert Vault(root).query(f"ASK {{ {pattern} }}"), pattern


def test_the_files_of_init_still_set_a_vault_up(stored, root):
    write_files(root, unpack(stored / "init.txt") | {"drafts/Draft.md": ""})
    run("ontology check", root, [0])
    assert run_json("doctor", root)["ok"]
    assert Vault(root).explain("Carriage", "part_of", "Engine").holds
    assert Vault(root).query("ASK { <https://example.org/new/person:ada> a type:Person }")
    assert not Vault(root).query("ASK { ?note kg:path 'drafts/Draft.md' }")


def test_the_settings_of_validation_and_reading_take_effect(configured):
    write_files(configured, {"New.md": "[[Nothing]]"})
    found = run_json("validate", configured, [1])  # There are only warnings, so 1 shows `strict`.
    assert {finding["severity"] for finding in found} == {"WARN"}
    assert {(finding["code"], finding["path"]) for finding in found} == {
        *(("KG002", f"limits/{name}.md") for name in ("Aliased", "Deep", "Long", "Wide")),
        ("KG520", "New.md"),
        ("OWN1", "Town.md"),
    }


def test_the_settings_of_the_graph_take_effect(configured, monkeypatch):
    monkeypatch.delenv("KG2RDF_CACHE_DIR")
    vault = Vault(configured)
    assert vault.query("ASK { <https://example.org/notes/place:town> rel:within ?county }")
    assert any((configured / ".own-cache").iterdir())
    assert len(analysis.analyze(vault).conflicts.opposing_polarity) == 1

    stats = analysis.stats(vault)
    assert [(found.path, found.size) for found in stats.maps] == [("Index.md", 1)]
    assert stats.oldest.date == "1999-01-01"
    assert {note.path for note in analysis.orphans(vault).orphans} == {"Dry.md", "Town.md", "Wet.md"}
    assert [len(pair.terms) for pair in analysis.synthesis(vault).pairs] == [3]
    write_files(configured, {f"{name}.md": "#weaving" for name in ("Silk", "Wool", "Flax")})
    assert analysis.write_hub(vault, "weaving", dry_run=True).path.startswith("maps/")
    write_files(configured, {f"{step}.md": "[[Silk]]" for step in range(260)})  # More than a sample takes.
    assert analysis.bridges(Vault(configured, cache=False)).sampled


def test_the_limit_on_reasoning_takes_effect(configured):
    write_files(configured, {f"{step}.md": f"up:: [[{step + 1}]]" for step in range(40)})
    write_files(configured, {"own/ontology.yaml": "edges: {inside: {transitive: true}}"})
    with pytest.raises(Kg2rdfError, match="transitive_pairs"):
        Vault(configured).query("ASK { ?part rel:inside ?whole }")


def test_the_settings_of_search_and_the_server_take_effect(configured):
    with pytest.raises(Kg2rdfError, match="no-such-model"):
        search.search(Vault(configured), "town", semantic=True)
    with serving(configured) as served:  # Only the server reads [serve], and it refuses a key that it lacks.
        assert served.get("ASK { ?town rel:inside ?county }").json()["boolean"]


def test_the_settings_of_a_paper_take_effect(configured, tmp_path):
    settings = read(configured / "kg2rdf.toml")
    (book := sample("book", tmp_path)).joinpath("kg2rdf.toml").unlink()

    def report(**options):
        return paper.analyze(book, proposals=True, **options).to_json()

    usual, given = report(), report(thresholds=tomllib.loads(settings)["paper"])
    write_files(book, {"kg2rdf.toml": settings[settings.index("[paper]") :]})
    assert report() == given != usual


def test_the_feedback_log_still_lifts_a_note_and_is_only_added_to(stored, root):
    log = read(stored / "feedback.jsonl")
    vault = Vault(write_files(root, {".kg/kg2rdf-feedback.jsonl": log}))
    (root / "Notes.md").rename(root / "Moved.md")  # The log knows the note by its id too.
    hits = search.search(vault, "punched cards", explain=True)
    assert [hit.path for hit in hits if hit.explain.get("feedback")] == ["Moved.md"]
    search.feedback(vault, "engine", "machines/Engine.md")
    assert read(root / ".kg/kg2rdf-feedback.jsonl").splitlines()[:-1] == log.splitlines()


def test_saved_rankings_still_guard_a_case(stored, root):
    write_files(root.parent, {"saved.json": (saved := read(stored / "rankings.json"))})
    report = run_json("regress cases.yaml --compare ../saved.json", root, [0])
    assert report["mrr_before"] == json.loads(saved)["mrr"]
    write_files(root, {"cases.yaml": "cases: [{query: arithmetic unit, path: machines/Mill.md, top: 5}]"})
    run("regress cases.yaml", root, [0])
    assert len(run_json("regress cases.yaml --compare ../saved.json", root, [1])["dropped"]) == 2


def test_a_rendered_block_is_kept_makes_no_links_and_is_updated(stored, root):
    note, rendered = root / "machines/Carriage.md", read(stored / "rendered.md")
    write_files(root, {"machines/Carriage.md": rendered})
    run("render", root)
    assert read(note) == rendered
    assert not Vault(root).query(
        "ASK { [] kg:path 'machines/Carriage.md' ; kg:linksTo note:artifact:engine }"
    )
    (root / "machines/Engine.md").rename(root / "machines/Motor.md")
    write_files(root, {"machines/Mill.md": "part_of:: [[Motor]]"})
    run("render", root)
    assert read(note) == rendered.replace("[[Engine]]\n- [[Mill]]", "[[Mill]]\n- [[Motor]]") != rendered


def test_copies_of_queries_with_computed_input_still_answer(stored, root):
    pair = {"a": "Ada", "b": "Charles"}
    parameters = {"graph/path": pair, "graph/strength": pair, "graph/traverse": {"note": "Ada"}}
    copies = unpack(stored / "copied-queries.txt")
    assert copies
    for name, text in copies.items():
        write_files(root.parent, {"copy.rq": text})
        assert Vault(root).query(root.parent / "copy.rq", parameters.get(name)), name


@pytest.fixture
def hooked(stored, make_vault):
    root = repository(make_vault({"Note.md": "Text."}))
    for name in ("pre-commit", "post-checkout"):
        write_files(root / ".git/hooks", {name: read(stored / name).replace(PYTHON, this_python())})
        (root / ".git/hooks" / name).chmod(0o755)
    return root


def test_an_installed_hook_blocks_a_bad_commit_and_passes_a_good_one(hooked):
    git(write_files(hooked, {"Bad.md": "---\nkg: text\n---\n"}), "add", ".")
    refused = git(hooked, "commit", "-m", "Bad", check=False)
    assert refused.returncode and "KG101" in refused.stdout + refused.stderr
    git(write_files(hooked, {"Bad.md": "Mended."}), "commit", "-am", "Good")
    # The other hook runs this in the background, where a failure would not be seen.
    run(read(hooked / ".git/hooks/post-checkout").partition("else kg2rdf ")[2].splitlines()[0], hooked, [0])


def test_installed_hooks_are_recognised(hooked):
    assert {check["name"]: check["status"] for check in run_json("doctor", hooked)["checks"]}["hooks"] == "ok"
    assert {hook["action"] for hook in run_json("hook install --dry-run", hooked)["hooks"]} <= {
        "unchanged",
        "updated",
    }
    assert [hook["action"] for hook in run_json("hook uninstall", hooked)["hooks"]] == ["removed"] * 2
    assert not any((hooked / ".git/hooks" / name).exists() for name in ("pre-commit", "post-checkout"))


def test_an_interrupted_apply_is_finished(stored, tmp_path):
    book = write_files(sample("book", tmp_path), {JOURNAL: read(stored / "apply-journal.json")})
    before = notes_of(book)
    assert run_json("paper apply . P1", book, [0])["resumed"]
    assert notes_of(book) == before | unpack(stored / "applied.txt") != before
    assert not (book / JOURNAL).exists()


def test_the_reorganization_map_is_added_to(stored, tmp_path):
    book = write_files(sample("book", tmp_path), unpack(stored / "applied.txt"))
    before = read(path := book / "docs/reorganization-map.md")
    apply_first_proposal(book)
    assert read(path).startswith(f"{before}| ")
