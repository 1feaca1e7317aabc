"""Feedback: what it changes, and that its log is never lost."""

import json
import subprocess
import sys

import pytest

from kg2rdf import Kg2rdfError
from kg2rdf.search import feedback, index, search
from kg2rdf.search.learning import LOG
from tests.support import kg2rdf, typed_note

NOTES = {
    "a.md": "The grey heron wades. River",
    "b.md": typed_note("bird:b", body="The grey heron nests up high. River"),
    "c.md": "Stork",
}


@pytest.fixture
def vault(vault_of):
    return vault_of(NOTES)


def test_a_result_that_helped_rises_for_that_query_and_those_like_it(vault, paths):
    feedback(vault, "grey heron", "b.md")
    assert paths(vault, "grey heron") == ["a.md", "b.md"]
    feedback(vault, "grey heron", "b.md", success=True)
    for words in ("grey heron", "Herons, grey", "heron"):
        assert paths(vault, words) == ["b.md", "a.md"]
    assert paths(vault, "river") == paths(vault, "grey heron", feedback=False) == ["a.md", "b.md"]
    assert paths(vault, "stork") == ["c.md"]


def test_the_rise_is_bounded(vault_of, paths):
    vault = vault_of({**NOTES, "Heron.md": ""})
    feedback(vault, "heron", "b.md", success=True)
    (vault.root / LOG).write_bytes((vault.root / LOG).read_bytes() * 2000)
    first, second, _ = search(vault, "heron", explain=True)
    assert (first.path, second.path, second.explain["feedback"]) == ("Heron.md", "b.md", 0.5)


def test_feedback_follows_an_id_through_a_rename(vault, paths):
    feedback(vault, "heron", vault.root / "b.md", success=True)
    (vault.root / "b.md").rename(vault.root / "z.md")
    assert paths(vault, "heron") == ["z.md", "a.md"]


def test_any_indexed_path_will_do_and_no_other(vault_of):
    vault = vault_of({".skills/s/SKILL.md": "x", ".trash/a.md": "x", "a.txt": "x", "heron.md": ""})
    for path in (".trash/a.md", "a.txt", "herron.md", "../heron.md"):
        with pytest.raises(Kg2rdfError, match="not in the search index"):
            feedback(vault, "x", path)
    with pytest.raises(Kg2rdfError, match="Unknown event"):
        feedback(vault, "x", "heron.md", event="liked")
    with pytest.raises(Kg2rdfError, match="query is empty"):
        feedback(vault, " ", "heron.md")
    assert not (vault.root / ".kg").exists()
    assert feedback(vault, "x", "./.skills/s/SKILL.md").path == ".skills/s/SKILL.md"


def test_the_log_outlives_a_rebuild_and_a_damaged_index(vault_of, paths, tmp_path):
    vault, db = vault_of({**NOTES, ".kg/theirs.db": "theirs"}), tmp_path / "index.db"
    record = feedback(vault, 'heron "\n\u2028', "b.md", success=True, db=db)
    log = (vault.root / LOG).read_bytes()
    assert json.loads(log) == record.to_json() | {"version": 1}
    index(vault, rebuild=True, db=db)
    db.write_bytes(b"damaged")
    assert paths(vault, "heron", db=db)[0] == "b.md"
    assert ((vault.root / LOG).read_bytes(), (vault.root / ".kg/theirs.db").read_text()) == (log, "theirs")


def test_lines_that_cannot_be_read_are_kept_and_skipped(vault_of, paths, caplog):
    odd = b'{"version": 2, "query": "heron", "path": "a.md", "success": true}\n[]\n\xff\n{"version": 1, "que'
    vault = vault_of({**NOTES, LOG: odd})
    feedback(vault, "heron", "b.md", success=True)
    assert paths(vault, "heron") == ["b.md", "a.md"]
    assert (vault.root / LOG).read_bytes().startswith(odd + b"\n")
    assert f"{LOG}:1: Skipped 4 lines" in caplog.text


def test_a_log_that_cannot_be_written_is_an_error(vault_of, paths):
    vault = vault_of({**NOTES, ".kg": "a file"})
    with pytest.raises(Kg2rdfError, match="Cannot record"):
        feedback(vault, "heron", "b.md")
    assert paths(vault, "stork") == ["c.md"]


WRITER = """
import sys, kg2rdf, kg2rdf.search
vault = kg2rdf.Vault(sys.argv[1], cache=False)
for n in range(30):
    kg2rdf.search.feedback(vault, f"{sys.argv[2]} {n} " + "long " * 3000, "a.md")
"""


def test_writers_at_once_lose_nothing(vault):
    writers = [subprocess.Popen([sys.executable, "-c", WRITER, vault.root, name]) for name in "xyz"]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    lines = filter(None, (vault.root / LOG).read_text().splitlines())
    assert len({json.loads(line)["query"] for line in lines}) == 90


@pytest.mark.parametrize(
    ("given", "change"),
    [
        ({"event": "test_pass"}, 0.25),
        ({"event": "test_pass", "failure": True}, 0),
        ({"event": "read", "failure": True}, 0),
        ({"event": "test_fail", "failure": True}, -0.125),
        ({"event": "requery"}, -0.125),
    ],
)
def test_what_each_event_does(vault, given, change):
    feedback(vault, "heron", "a.md", **given)
    [hit] = [hit for hit in search(vault, "heron", explain=True) if hit.path == "a.md"]
    assert hit.explain.get("feedback", 0) == change
    line = json.loads((vault.root / LOG).read_text())
    assert (line["version"], line["success"], line.get("failure")) == (1, False, given.get("failure"))


def test_a_failure_on_the_command_line(vault):
    give = ("feedback", "--query", "heron", "--path", "a.md", "--event", "test_fail", "--failure")
    for wrong in (["--success"], ["--metadata-json", "[1]"], ["--metadata-json", '{"a": NaN}']):
        assert kg2rdf(*give, *wrong, cwd=vault.root).returncode == 2
    done = kg2rdf(*give, "--command", "pytest", "--metadata-json", '{"run": 3}', cwd=vault.root)
    assert "a.md will fall" in done.stdout
    line = json.loads((vault.root / LOG).read_text())
    assert (line["command"], line["metadata"]) == ("pytest", {"run": 3})
