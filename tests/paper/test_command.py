"""`kg2rdf paper` as it is typed."""

import json
import os
import pty
import subprocess

import pytest

from kg2rdf import paper
from tests.paper.books import BOOK, FOLIO, snapshot, write_folio
from tests.support import COMMAND, copy_vault, kg2rdf, write_files


def test_analyze_in_each_format():
    done = kg2rdf("paper", "analyze", FOLIO, "--proposals", "--json")
    assert done.returncode == 0 and json.loads(done.stdout) == paper.analyze(FOLIO, proposals=True).to_json()
    done = kg2rdf("paper", "analyze", BOOK, "--proposals", "--strict")
    assert done.returncode == 1 and "energy 329 → 323" in done.stdout and "H6 LOW" in done.stdout
    done = kg2rdf("paper", "analyze", "book", "--root", BOOK.parent, "--md", "--set", "max_section_blocks=17")
    assert "## H5 LOW: Dense sections (2)" in done.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["analyze", FOLIO / "docs"], "web.tex or content.tex"),
        (["analyze", FOLIO / "nowhere"], "no such folder"),
        (["apply", FOLIO], "needs a terminal"),
        (["impact", FOLIO, "thm:lagrang"], 'Did you mean "thm:lagrange"'),
        (
            ["impact", FOLIO, "def:group", "--formal", FOLIO / "folio.ts"],
            "folio.ts:1: The file of formal edges is not",
        ),
        (["analyze", FOLIO, "--status", FOLIO / "docs/audits/lean-atlas-deps.json"], "must be shaped"),
    ],
)
def test_bad_input_exits_2(arguments, message):
    done = kg2rdf("paper", *arguments)
    assert done.returncode == 2 and message in done.stderr


def test_impact_names_the_relation():
    found = json.loads(kg2rdf("paper", "impact", FOLIO, "thm:lagrange", "--json").stdout)["impacted"]
    relations = {item["label"]: item["relation"] for item in found}
    assert [relations[label] for label in ("prf:lagrange", "lem:p-fixed", "cor:order-divides")] == [
        "editorial",
        "formal",
        "both",
    ]
    assert "lem:p-fixed" not in kg2rdf("paper", "impact", FOLIO, "thm:lagrange", "--kind", "editorial").stdout


def test_a_chain_of_both_relations_is_mixed(tmp_path):
    write_folio(tmp_path, [[list("abc")]], {"c": ["b"]})
    write_files(
        tmp_path,
        {"deps.json": '{"decls": {"b": {"value_deps": ["helper"]}, "helper": {"type_deps": ["a"]}}}'},
    )
    found = paper.impact(tmp_path, "a", formal=tmp_path / "deps.json").impacted
    assert [(item.label, item.relation, item.via) for item in found] == [
        ("b", "formal", "a"),
        ("c", "mixed", "b"),
    ]


def test_apply_check_and_draw(tmp_path):
    folder, output = copy_vault(FOLIO, tmp_path / "book"), tmp_path / "out"
    assert '+        "coset",' in kg2rdf("paper", "apply", folder, "P3", "--dry-run").stdout
    assert kg2rdf("paper", "check", folder).returncode == 1
    done = kg2rdf("paper", "draw", folder, "--output", output, env={"PATH": ""})
    assert done.returncode == 0 and "install graphviz" in done.stderr
    assert kg2rdf("paper", "draw", folder, "--output", output, "--check", env={"PATH": ""}).returncode == 0
    assert "forward references 28 25" in " ".join(kg2rdf("paper", "apply", folder, "P3").stdout.split())
    assert kg2rdf("paper", "draw", folder, "--output", output, "--check", env={"PATH": ""}).returncode == 1


def test_the_menu(tmp_path):
    folder = copy_vault(BOOK, tmp_path / "book")
    keyboard, terminal = pty.openpty()
    os.write(keyboard, b"what\n11\nactions\n1\nElements\n\nr\nP1\nd\n")
    done = subprocess.run(
        [*COMMAND, "paper", "apply", folder], stdin=terminal, capture_output=True, text=True, timeout=120
    )
    os.close(keyboard)
    os.close(terminal)
    assert done.returncode == 0 and "from 1 to 13" in done.stderr
    assert "needs, later: def:orbit" in done.stdout
    manifest = snapshot(folder)["book.md"].decode()
    assert "## Elements\n" in manifest and "## Subgroups\n" in manifest and "The four-group" not in manifest
