"""Which files the index holds, and how it stays right."""

import contextlib
import json
import os
import sqlite3
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.search import database, index, search, sync
from kg2rdf.search.database import index_path, index_problem
from tests.support import EXAMPLE, program, shared, typed_note, write_files


def file_of(vault):
    return index_path(vault.session.settings(), None)


def test_dot_folders_are_skipped_except_skills(vault_of, paths):
    names = [
        "a.md",
        ".skills/s/SKILL.md",
        ".trash/a.md",
        ".skills/.old/a.md",
        "node_modules/a.md",
        "out/a.md",
    ]
    vault = vault_of(dict.fromkeys([*names, "a.txt"], "heron"), exclude=["out"])
    assert sorted(paths(vault, "heron")) == [".skills/s/SKILL.md", "a.md"]


IGNORING = {
    ".gitignore": "private/\n*.tmp.md\n!keep.tmp.md\n",
    **dict.fromkeys(["a.md", "private/b.md", "é.tmp.md", "keep.tmp.md", "new/d.tmp.md", "new/e.md"], "heron"),
}


@pytest.mark.parametrize("repository", [".", "..", None])
def test_what_git_ignores_is_skipped(vault_of, paths, repository):
    vault, git = vault_of(IGNORING), program("git")
    if repository:
        subprocess.run([git, "init", "-q", vault.root / repository], check=True)
    assert sorted(paths(vault, "heron")) == ["a.md", "keep.tmp.md", "new/e.md"]
    (vault.root / ".gitignore").write_text("a.md\n")
    found = paths(vault, "heron")
    assert len(found) == 5
    assert "a.md" not in found


def test_a_tracked_file_is_not_ignored(vault_of, paths):
    vault = vault_of(IGNORING)
    for command in (["init", "-q"], ["add", "-f", "private/b.md"]):
        subprocess.run([program("git"), *command], cwd=vault.root, check=True)
    assert "private/b.md" in paths(vault, "heron")


@pytest.mark.parametrize("place", ["work", "work/deep/vault"])
def test_a_vault_that_is_ignored_whole_is_searched(tmp_path, paths, caplog, place):
    write_files(tmp_path, {".gitignore": "work/\n", f"{place}/a.md": "heron"})
    subprocess.run([program("git"), "init", "-q", tmp_path], check=True)
    assert paths(Vault(tmp_path / place), "heron") == ["a.md"]
    assert not caplog.text


def test_an_unreadable_folder_is_a_warning(vault_of, paths, monkeypatch, caplog):
    vault, scandir = vault_of({"a.md": "heron", "shut/b.md": "heron"}), os.scandir

    def refusing(path):  # permissions do not stop root, whom tests may run as
        if os.fsdecode(path).endswith("shut"):
            raise PermissionError(13, "Permission denied")
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    assert paths(vault, "heron") == ["a.md"]
    assert "shut is not searched: the folder cannot be read" in caplog.text


def test_odd_files_stop_nothing(vault_of, paths, caplog):
    vault = vault_of(
        {
            "kg2rdf.toml": "[limits]\nnote_bytes = 90000",
            "wide.md": "heron".encode("utf-16"),
            "old.md": "héron".encode("cp1252"),
            "nul.md": b"\x00\x01 heron",
            "many.md": "# h\n" * 5000 + "heron",
            "big heron.md": "x" * 90001,
            os.fsdecode(b"\xff.md"): "heron",
            "empty.md": "",
            ".md": "heron",
        }
    )
    assert len(paths(vault, "heron")) == 7
    assert "big heron.md is searched by its name only" in caplog.text


@pytest.mark.parametrize("cache", [True, False])
def test_only_changed_files_are_read(vault_of, paths, monkeypatch, cache):
    monkeypatch.setattr(sync, "trusted", lambda stamp, _: stamp)
    vault, read, load = vault_of({"a.md": "one", "b.md": "two", "c.md": "three"}, cache=cache), [], sync.load
    assert index(vault).to_json() == {"notes": 3, "chunks": 6, "updated": 3, "removed": 0}
    monkeypatch.setattr(
        sync, "load", lambda root, path, limits: read.append(path) or load(root, path, limits)
    )
    (vault.root / "a.md").write_text("changed")
    (vault.root / "c.md").unlink()
    assert paths(vault, "changed one three") == ["a.md"]
    assert read == ["a.md"]
    assert paths(vault, "one") == []
    assert (index(vault).updated, index(vault, rebuild=True).updated) == (0, 2)
    assert sorted(os.listdir(vault.root)) == ["a.md", "b.md"]


def test_an_edit_that_keeps_size_and_time_is_seen(vault_of, paths):
    vault = vault_of({"a.md": "heron"})
    index(vault)
    before = (vault.root / "a.md").stat()
    (vault.root / "a.md").write_text("stork")
    os.utime(vault.root / "a.md", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert paths(vault, "stork") == ["a.md"]


PIECES = [
    "heron ",
    "storks ",
    "é猫犬 ",
    "[[a]] ",
    "[[Bird]] ",
    "[[b|c]]",
    "\n# heron\n",
    "\n",
    "part_of:: [[b]]\n",
]
HEADS = ["", "---\naliases: [Bird]\n---\n", "---\nx: y: z\n---\n", typed_note("t:new", ("uses", "a"))]
HEADS += [typed_note("t:old", kg={"deprecated_by": "t:new"})]
TEXTS = st.builds(
    str.__add__, st.sampled_from(HEADS), st.lists(st.sampled_from(PIECES), max_size=6).map("".join)
)


@settings(max_examples=20)
@given(
    st.lists(
        st.tuples(st.sampled_from(["a.md", "b.md", "d/a.md", "c.md"]), st.none() | TEXTS),
        min_size=4,
        max_size=12,
    )
)
def test_an_updated_index_answers_as_a_new_one_does(edits):
    with tempfile.TemporaryDirectory() as folder:
        vault = Vault(folder, cache=False)
        for name, text in edits:
            Path(folder, name).unlink(missing_ok=True) if text is None else write_files(
                Path(folder), {name: text}
            )
            index(vault)
        fresh = Vault(folder, cache=False)
        for words in ("heron stork", "bird", "猫犬"):
            assert search(vault, words, explain=True) == search(fresh, words, explain=True)


def links_of(vault):
    def job(catalog):
        path = {note: facts.path for note, facts in catalog.notes.items()}
        out = {(path[a], path[b]): typed for a in path for b, typed in catalog.links_from(a).items()}
        assert out == {(path[a], path[b]): typed for b in path for a, typed in catalog.links_to(b).items()}
        return out

    return sync.with_index(vault, None, job)


def pairs_of(vault, pattern):
    text = f"SELECT ?x ?y {{ {pattern} ?a kg:path ?x . ?b kg:path ?y FILTER(?a != ?b) }}"
    return {(row["x"], row["y"]) for row in vault.query(text, infer=False)}


def test_links_and_typed_edges_are_those_of_the_graph():
    vault = Vault(EXAMPLE, cache=False)
    links = links_of(vault)
    assert set(links) == pairs_of(vault, "?a kg:linksTo ?b .")
    assert {pair for pair in links if links[pair]} == pairs_of(vault, "?e kg:source ?a ; kg:target ?b .")


def test_links_are_those_of_the_graph_in_awkward_vaults(tmp_path):
    cases = json.loads(shared("data", "link-cases.json").read_text(encoding="utf-8"))
    for number, case in enumerate(cases["cases"] if isinstance(cases, dict) else cases):
        files = {
            name: text.encode(case.get("encoding", {}).get(name, "utf-8"))
            for name, text in case["files"].items()
        }
        vault = Vault(write_files(tmp_path / str(number), files), cache=False)
        assert set(links_of(vault)) == {(a, b) for a, b in case["links"] if a != b}, case


DAMAGES = {
    "overwritten": lambda data: b"not a database" * 500,
    "cut short": lambda data: data[: len(data) // 2],
    "blanked": lambda data: data[:8192] + bytes(len(data) - 8192),
}


@pytest.mark.parametrize("damage", DAMAGES)
@pytest.mark.parametrize("named", [False, True])
def test_a_damaged_index_is_rebuilt_with_a_notice(vault_of, paths, caplog, tmp_path, damage, named):
    vault = vault_of({"a.md": "heron"})
    db = tmp_path / "new" / "index" if named else None
    index(vault, db=db)
    file = db or file_of(vault)
    file.write_bytes(DAMAGES[damage](file.read_bytes()))
    assert paths(vault, "heron", db=db) == ["a.md"]
    assert paths(vault, "heron", db=db) == ["a.md"]
    assert caplog.text.count("damaged, and is being rebuilt") == 1


@pytest.mark.parametrize("damage", DAMAGES)
def test_health_is_told_without_changing_anything(vault_of, damage):
    vault = vault_of({"a.md": "heron"})
    assert index_problem(vault) is None
    file = file_of(vault)
    assert not file.exists()
    index(vault)
    assert index_problem(vault) is None
    file.write_bytes(damaged := DAMAGES[damage](file.read_bytes()))
    assert "kg2rdf index --rebuild" in index_problem(vault)
    assert file.read_bytes() == damaged


def test_an_index_of_another_version_is_rebuilt_quietly(vault_of, monkeypatch, caplog):
    vault = vault_of({"a.md": "heron"})
    index(vault)
    monkeypatch.setattr(database, "_code", lambda: b"another version")
    assert index(vault).updated == 1
    assert not caplog.text


def test_db_never_replaces_a_file_that_is_not_an_index(vault_of, tmp_path):
    vault = vault_of({"a.md": "heron"})
    with contextlib.closing(sqlite3.connect(tmp_path / "accounts.db")) as other:
        other.execute("CREATE TABLE meta(x)")
    for file in (vault.root / "a.md", tmp_path / "accounts.db"):
        before = file.read_bytes()
        with pytest.raises(Kg2rdfError, match="not a search index"):
            index(vault, db=file, rebuild=True)
        assert file.read_bytes() == before
    for place, message in (
        (tmp_path, "must be a file"),
        (vault.root / "a.md" / "x", "Cannot keep the index"),
    ):
        with pytest.raises(Kg2rdfError, match=message):
            index(vault, db=place)


def test_a_cache_that_cannot_be_used_gives_way_to_memory(vault_of, paths, tmp_path, caplog):
    (tmp_path / "file").write_text("")
    assert paths(vault_of({"a.md": "heron"}, cache_dir=tmp_path / "file"), "heron") == ["a.md"]
    assert "Working in memory" in caplog.text


@pytest.mark.parametrize("cache", [True, False])
def test_threads_share_a_vault(vault_of, paths, caplog, cache):
    vault = vault_of({}, cache=cache)

    def write_and_find(number):
        write_files(vault.root, {f"{number}.md": f"word{number}"})
        return paths(vault, f"word{number}")

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(write_and_find, range(18))) == [[f"{number}.md"] for number in range(18)]
    assert not caplog.text


@pytest.mark.parametrize(("end", "found"), [("<!-- kg2rdf:end -->", []), ("", ["a.md"])])
def test_only_a_whole_rendered_block_is_left_out(vault_of, paths, end, found):
    vault = vault_of({"a.md": f"<!-- kg2rdf:begin -->\nheron\n{end}\nstork\n"})
    assert paths(vault, "heron") == found
    assert [hit.line for hit in search(vault, "stork")] == [4]
