"""A session that is told what changed, or given unsaved text, answers as a clean build would."""

import copy
import os
import pickle
import random
import shutil

import pytest

from kg2rdf import Kg2rdfError, Vault, analysis
from kg2rdf.session import files
from kg2rdf.session.building import workers
from tests.cache.test_updates import ASKS, FOLDERS, NAMES, change, some_note
from tests.support import typed_note, write_files

PATHS = "SELECT ?path { ?note kg:path ?path } ORDER BY ?path"


def paths(vault):
    return [row["path"] for row in vault.query(PATHS)]


def contents(root):
    return {p.relative_to(root).as_posix(): p.read_bytes() for p in root.rglob("*") if p.is_file()}


@pytest.mark.parametrize("seed", range(2))
def test_refreshing_the_changed_paths_gives_what_a_clean_build_gives(tmp_path, seed):
    rng, kept = random.Random(seed), Vault(tmp_path)
    kept.session.refresh()
    for step in range(25):
        before = contents(tmp_path)
        for _ in range(rng.choice([1, 3])):
            change(rng, tmp_path)
        kept.session.refresh({path for path, _ in before.items() ^ contents(tmp_path).items()})
        ask = rng.choice(ASKS)
        assert ask(kept) == ask(Vault(tmp_path, cache=False)), f"step {step}"


@pytest.mark.parametrize("seed", range(2))
def test_unsaved_text_gives_what_saving_it_would(tmp_path, seed):
    rng, root, saved = random.Random(seed), tmp_path / "vault", tmp_path / "saved"
    root.mkdir()
    for _ in range(12):
        change(rng, root)
    on_disk, kept, unsaved = contents(root), Vault(root), {}
    for step in range(15):
        path = rng.choice([*unsaved, f"{rng.choice(FOLDERS)}{rng.choice(NAMES)}.md"])
        unsaved[path] = some_note(rng) if rng.random() < 0.75 else None
        kept.session.lay_over(path, unsaved[path])
        shutil.rmtree(saved, ignore_errors=True)
        write_files(saved, on_disk | {path: text for path, text in unsaved.items() if text is not None})
        if (root / ".obsidian").is_dir():  # it counts even if it is empty
            (saved / ".obsidian").mkdir(exist_ok=True)
        ask = rng.choice(ASKS)
        assert ask(kept) == ask(Vault(saved, cache=False)), f"step {step}"
    assert contents(root) == on_disk


def test_named_notes_are_refreshed_without_a_scan(make_vault, monkeypatch):
    vault = Vault(make_vault({"a.md": "", "gone.md": "", "x/b.md": ""}), exclude=["private"])
    vault.session.refresh()
    assert paths(vault) == ["a.md", "gone.md", "x/b.md"]
    write_files(vault.root, dict.fromkeys(["x/new.md", "unnamed.md", ".trash/c.md", "private/d.md"], ""))
    (vault.root / "gone.md").unlink()
    assert paths(vault) == ["a.md", "gone.md", "x/b.md"]

    real = os.scandir
    monkeypatch.setattr(files, "scan", None)
    monkeypatch.setattr(os, "scandir", lambda at: None if b"vault" in os.fsencode(at)[-6:] else real(at))
    vault.session.refresh(["x/new.md", "gone.md", ".trash/c.md", "private/d.md", "never there.md"])
    assert paths(vault) == ["a.md", "x/b.md", "x/new.md"]
    monkeypatch.undo()
    vault.session.refresh()
    assert "unnamed.md" in paths(vault)


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda thing: pickle.loads(pickle.dumps(thing))])
def test_a_vault_and_its_analysis_can_be_copied(make_vault, copied):
    chain = {"a": "b", "b": "c"}
    notes = {
        f"{a}.md": f"---\nkg: {{id: 'claim:{a}', deprecated_by: 'claim:{b}'}}\n---\n"
        for a, b in chain.items()
    }
    vault = Vault(
        make_vault(notes | {"c.md": typed_note("claim:c"), "x/d.md": ""}), exclude=["x"], cache=False
    )
    assert paths(copied(vault)) == paths(vault) == paths(copied(vault)) == ["a.md", "b.md", "c.md"]
    found = analysis.analyze(vault)
    assert found.conflicts.supersession_chains
    assert copied(found) == found


def test_many_new_notes_take_one_scan(make_vault):
    """Comparing each with every listed path would be quadratic. Only a scan finds the note that is not named."""
    vault = Vault(make_vault({"a.md": ""}))
    vault.session.refresh()
    named = [f"{number}.md" for number in range(20)]
    write_files(vault.root, dict.fromkeys([*named, "unnamed.md"], ""))
    vault.session.refresh(named)
    assert paths(vault) == sorted([*named, "a.md", "unnamed.md"])


@pytest.mark.parametrize("named", [["x", "y"], ["x"], ["y"]])
def test_a_moved_folder_takes_its_notes_along(make_vault, named):
    vault = Vault(make_vault({"x/a.md": ""}))
    vault.session.refresh()
    (vault.root / "x").rename(vault.root / "y")
    vault.session.refresh(named)
    assert paths(vault) == ["y/a.md"]


def test_a_note_whose_name_changes_only_in_case_is_listed_once(make_vault):
    """Where the file system ignores case, the old name still seems to exist."""
    vault = Vault(make_vault({"a.md": ""}))
    vault.session.refresh()
    (vault.root / "a.md").rename(vault.root / "A.md")
    vault.session.refresh(["A.md"])
    assert paths(vault) == ["A.md"]


@pytest.mark.parametrize("path", ["../outside.md", "again/a.md", "x/../a.md", "./a.md", "/a.md", "x//b.md"])
def test_a_path_that_a_scan_would_not_list_adds_no_note(make_vault, path):
    root = make_vault({"a.md": "", "x/b.md": "", "../outside.md": ""})
    (root / "again").symlink_to(root)
    vault = Vault(root)
    vault.session.refresh()
    vault.session.refresh([path])
    assert paths(vault) == ["a.md", "x/b.md"]


@pytest.mark.parametrize("path", ["a.txt", "./a.md", "/a.md", "x/../a.md", "x//a.md"])
def test_unsaved_text_needs_a_notes_path(make_vault, path):
    with pytest.raises(Kg2rdfError, match="path from the root"):
        Vault(make_vault({})).session.lay_over(path, "")


def test_unsaved_text_reaches_workers_and_findings_and_never_the_cache(make_vault, tmp_path, monkeypatch):
    monkeypatch.setattr(workers, "NOTES_PER_WORKER", 1)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    vault = Vault(make_vault({"a.md": "", "b.md": ""}), cache_dir=tmp_path / "cache")
    vault.session.lay_over("a.md", typed_note("concept:a", ("usez", "b")))
    [finding] = vault.validate()
    assert (finding.code, "usez" in finding.text) == ("KG323", True)
    assert not (tmp_path / "cache").exists()


def test_a_broken_configuration_is_an_error_until_it_is_mended(make_vault):
    vault = Vault(make_vault({"a.md": "", "b.md": ""}))
    vault.session.refresh()
    (vault.root / "kg2rdf.toml").write_text("exclude = ")
    for attempt in (lambda: vault.session.refresh(["kg2rdf.toml"]), vault.validate):
        with pytest.raises(Kg2rdfError, match="TOML"):
            attempt()
    (vault.root / "kg2rdf.toml").write_text('exclude = ["b.md"]')
    vault.session.refresh(["kg2rdf.toml"])
    assert paths(vault) == ["a.md"]
