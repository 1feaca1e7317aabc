"""Files of other kinds, which `[search] files` and the profile add to the notes."""

import json
import os
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import Kg2rdfError
from kg2rdf.base.settings import load_settings
from kg2rdf.search import feedback, reach, regress, search
from kg2rdf.search.files import file_entry
from kg2rdf.search.searching import hits_of
from kg2rdf.search.settings import search_settings
from kg2rdf.setup.starter import init
from tests.support import write_files

PROFILE = {"kg2rdf.toml": 'profile = "knowledge-graph"\n'}
KINDS = ["py", "sh", "html", "txt", "yaml", "yml", "json", "jsonl", "CSV"]


def test_the_setting_names_the_kinds_and_the_profile_has_its_own(vault_of, paths):
    vault = vault_of({f"a.{kind}": "heron" for kind in [*KINDS, "md", "rs"]})
    for config, expected in {
        "": ["md"],
        PROFILE["kg2rdf.toml"]: [*KINDS, "md"],
        '[search]\nfiles = [".rs", "*.csv", "md"]': ["CSV", "md", "rs"],
        PROFILE["kg2rdf.toml"] + "[search]\nfiles = []": ["md"],
    }.items():
        write_files(vault.root, {"kg2rdf.toml": config})
        assert sorted(paths(vault, "heron")) == sorted(f"a.{kind}" for kind in expected)
    write_files(vault.root, {"kg2rdf.toml": '[search]\nfiles = ["src/*"]'})
    with pytest.raises(Kg2rdfError, match=r"kg2rdf\.toml:2: .* is not the ending"):
        search(vault, "heron")


@pytest.mark.parametrize(
    ("name", "text", "line", "snippet"),
    [
        ("a.py", "import os\n\n\ndef count_herons(**all):\n", 4, "def count_herons(**all):"),
        ("a.py", "def f():\n\f\n    # heron\n", 3, "# heron"),
        ("a.sh", "x\r\n" * 500 + "echo `heron`\r\n", 501, "echo `heron`"),
        ("a.yaml", "---\nbirds:\n- heron\n", 3, "- heron"),
        ("a.json", '{\n"a": "grey\\nh\\u00e9ron"}', 2, '"a": "grey héron"}'),
        (
            "a.html",
            "<style>\n.heron {}\n</style><p\nid=heron>A <b>h</b>&eacute;ron<td>&amp; R&D",
            4,
            "A héron & R&D",
        ),
        ("a.txt", "x\nheron".encode("utf-16"), 2, "heron"),
    ],
)
def test_a_hit_has_the_line_of_the_file(vault_of, name, text, line, snippet):
    [hit] = search(vault_of({**PROFILE, name: text}), "heron")
    assert hit.to_json() == {
        "path": name,
        "title": name,
        "score": 1,
        "snippet": snippet,
        "line": line,
        "file": True,
    }


def test_a_page_has_its_title(vault_of):
    [hit] = search(
        vault_of({**PROFILE, "a.html": "<title>Grey\nherons</title><svg><title>x</title>"}), "heron"
    )
    assert hit.title == "Grey herons"


def test_only_the_start_of_a_large_file_is_searched_and_that_is_said(vault_of, paths, caplog):
    vault = vault_of({**PROFILE, "big.csv": "цапля,b\n" + "я,я\n" * 20_000 + "stork\n"})
    assert (paths(vault, "цапля"), paths(vault, "stork")) == (["big.csv"], [])
    assert "Only the start of 1 large file is searched: big.csv" in caplog.text
    write_files(vault.root, {"kg2rdf.toml": PROFILE["kg2rdf.toml"] + "[search]\ndata_bytes = 999999"})
    assert [hit.line for hit in search(vault, "stork")] == [20_002]


def test_what_is_no_text_or_is_not_the_users_is_left_out(vault_of, paths, caplog, tmp_path_factory):
    ours = {"kg2rdf.toml": PROFILE["kg2rdf.toml"] + 'baseline = "known.json"', ".gitignore": "out/"}
    hidden = dict.fromkeys(
        ["known.json", ".kg/a.jsonl", ".secret.json", "out/a.py", ".skills/s/a.py"], "heron"
    )
    vault = vault_of({**ours, **hidden, "blob.txt": b"\x89PNG\0\0\0 heron"})
    (vault.root / "link.txt").symlink_to(write_files(tmp_path_factory.mktemp("out"), {"a": "heron"}) / "a")
    if hasattr(os, "mkfifo"):
        os.mkfifo(vault.root / "pipe.txt")
    assert (paths(vault, "heron"), paths(vault, "blob")) == ([".skills/s/a.py"], ["blob.txt"])
    assert "blob.txt is searched by its name only: it is not text" in caplog.text
    assert "link.txt is not searched: the symlink leads out of the vault" in caplog.text


def test_a_saved_ranking_does_not_answer_its_own_queries(vault_of, paths):
    vault = vault_of(
        {
            **PROFILE,
            "a.py": "heron",
            "cases.yaml": json.dumps({"cases": [{"query": "heron", "path": "a.py"}]}),
        }
    )
    assert regress(vault, vault.root / "cases.yaml", save=vault.root / "saved.json").mrr == 1
    assert "saved.json" not in paths(vault, "heron")


def test_a_file_is_no_note_to_links_queries_or_reach(vault_of, paths):
    vault = vault_of(
        {**PROFILE, "tool.py": "heron [[b]]", "a.md": "heron [[tool]] [[tool.py]]", "b.md": "x " * 20}
    )
    assert paths(vault, "heron") == ["a.md", "tool.py"]
    assert paths(vault, "heron", notes_only=True) == [path for path, _ in hits_of(vault, "heron")] == ["a.md"]
    assert [seed.path for seed in reach(vault, "heron").seeds] == ["a.md"]
    feedback(vault, "heron", "tool.py", event="test_pass")
    assert {hit.path: hit.explain for hit in search(vault, "heron", explain=True)}["tool.py"]["feedback"] > 0


NOISE = [
    "<p>",
    "<!-- x\n-->",
    "<a\nb='\n'>",
    "&#10;",
    "\\u000a",
    "\\ud800",
    "def f():\n",
    "\n" * 45,
    "\r\n",
    "\u2028",
    "é",
    " ",
]


@settings(max_examples=60)
@given(st.sampled_from(KINDS), st.lists(st.sampled_from(NOISE), max_size=8).map("".join))
def test_every_line_keeps_its_number(kind, before):
    chunk = file_entry(f"a.{kind}", f"{before} heron".encode()).chunks[-1]
    row = chunk.text.partition("heron")[0].count("\n") + bool(chunk.heading)
    assert chunk.line + row == before.count("\n") + 1


def test_under_the_profile_a_link_passes_over_a_scratch_copy(vault_of, paths):
    vault = vault_of({**PROFILE, "a.md": "heron [[Marsh]]", "tmp/Marsh.md": "x", "places/Marsh.md": "y"})
    assert paths(vault, "heron") == ["a.md", "places/Marsh.md"]


@pytest.mark.parametrize("theirs", [False, True])
def test_init_shows_the_kinds_that_hold_by_default(tmp_path, theirs):
    skill = {".skills/knowledge-graph/references/edge-ontology.yaml": "edges: {}"}
    init(write_files(tmp_path, skill if theirs else {}))
    [shown] = re.findall(r"(?m)^# files = (.*)", (tmp_path / "kg2rdf.toml").read_text(encoding="utf-8"))
    assert json.loads(shown) == list(search_settings(load_settings(tmp_path)).files)
    assert ("py" in shown) == theirs
