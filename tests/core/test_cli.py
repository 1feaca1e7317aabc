"""How every command behaves at a terminal and on bad options."""

import csv
import io
import json
import os
import subprocess
import sys

import pytest

from kg2rdf import Vault, __version__
from kg2rdf.cli import console
from tests.support import COMMAND, kg2rdf, typed_note


def test_version_and_completion():
    assert kg2rdf("--version").stdout == f"kg2rdf {__version__}\n"
    words = {"_KG2RDF_COMPLETE": "complete_bash", "COMP_WORDS": "kg2rdf val", "COMP_CWORD": "1"}
    assert kg2rdf(env=words).stdout.split() == ["validate"]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["valdate"], 'Did you mean "validate"'),
        (["validate", "--root", "nowhere"], "nowhere: The vault root does not exist"),
        (["validate", "--engine", "turbo"], "fast or reference"),
        (["validate", "--ontology", "nope.yaml"], "nope.yaml: Cannot read the ontology"),
        (["export", "--base", "not an iri"], "cannot start an IRI"),
        (["export", "--format", "csv", "--with-shapes"], "cannot hold"),
        (["export", "--output", "."], "Cannot write"),
    ],
)
def test_bad_usage_exits_2(make_vault, arguments, words):
    done = kg2rdf(*arguments, cwd=make_vault({"a.md": ""}))
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr


@pytest.mark.parametrize(("no_color", "coloured"), [("", True), ("1", False)])
def test_colour_at_a_terminal_and_never_from_a_note(make_vault, no_color, coloured):
    root = make_vault({"a.md": "\x1b]0;title\x07 \x1b[8m [[nothing]]"})
    screen, terminal = pytest.importorskip("pty").openpty()
    env = os.environ | {"NO_COLOR": no_color, "TERM": "xterm"}
    subprocess.run([*COMMAND, "validate", "--links", "--root", root], stdout=terminal, env=env, check=True)
    shown = os.read(screen, 65536)
    os.close(screen)
    os.close(terminal)
    assert (b"\x1b[1m" in shown) is coloured
    assert b"\x1b]" not in shown
    assert b"\x1b[8m" not in shown


@pytest.mark.parametrize("terminal", [True, False])
def test_progress_goes_only_to_a_terminal(monkeypatch, terminal):
    stream = io.StringIO()
    stream.isatty = lambda: terminal
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(console.progress, "due", 0)
    console.progress("Reading notes", 1200, 5000)
    console.progress.clear()
    assert ("Reading notes 1,200/5,000" in stream.getvalue()) is terminal


def test_a_failed_export_leaves_the_old_file(make_vault, tmp_path):
    root, output = make_vault({"bell.md": '---\ntitle: "a\\u0007"\n---\n'}), tmp_path / "out.rdf"
    output.write_text("old")
    done = kg2rdf("export", "--root", root, "--output", output)
    assert (done.returncode, output.read_text()) == (2, "old")
    assert "bell.md" in done.stderr


def test_the_edge_list(make_vault):
    first = ("utilizes", "B", {"evidence": ["z", "[[B]]"], "confidence": "=1+1", "start": 1842})
    legacy = '---\nrelationships: ["#frobs [[Gone]]"]\n---\n'
    vault = Vault(
        make_vault({"d/A.md": typed_note("concept:a", first), "B.md": typed_note("org:b"), "e.md": legacy})
    )
    header, *rows = csv.reader(io.StringIO(vault.export("csv")))
    assert " ".join(header) == (
        "source_path source source_id source_type edge_type target target_id target_path "
        "confidence status start end evidence legacy"
    )
    assert rows == [
        [
            "d/A.md",
            "A",
            "concept:a",
            "concept",
            "uses",
            "B",
            "org:b",
            "B.md",
            "'=1+1",
            "",
            "1842",
            "",
            "z; [[B]]",
            "false",
        ],
        ["e.md", "e", "", "", "frobs", "Gone", "", "", "", "", "", "", "", "true"],
    ]
    assert json.loads(vault.export("json")) == [
        json.loads(line) for line in vault.export("jsonl").splitlines()
    ]
    assert [row["edge_type"] for row in json.loads(vault.export("json", infer=True)) if row["inferred"]] == [
        "used_by"
    ]
