"""The commands, as a user runs them."""

import json

from kg2rdf import Vault
from kg2rdf.search import search
from tests.support import EXAMPLE, kg2rdf, write_files


def test_search_prints_what_the_python_call_returns():
    done = kg2rdf("search", "punched", "cards", "--limit", 2, "--json", cwd=EXAMPLE / "people")
    report = json.loads(done.stdout)
    assert report == search(Vault(EXAMPLE), "punched cards", limit=2).to_json()
    assert list(report["results"][0]) == ["path", "title", "score", "snippet", "line"]
    text = kg2rdf("search", "Laplace", "--explain", "--root", EXAMPLE).stdout
    assert text.startswith("1. Mary Somerville  people/Mary Somerville.md:")
    assert "score 1.000 = text 1.000" in text


def test_no_match_is_an_empty_list_and_no_words_is_bad_usage():
    done = kg2rdf("search", '"zebra*', "--json", "--root", EXAMPLE)
    assert (done.returncode, json.loads(done.stdout)["results"]) == (0, [])
    assert kg2rdf("search", "--root", EXAMPLE).returncode == 2


def test_a_word_may_start_with_a_hyphen():
    done = kg2rdf("search", "-holes", "--stiff", "--json", "--root", EXAMPLE)
    assert json.loads(done.stdout)["results"][0]["title"] == "Punched cards"
    assert "--stiff is not an option" in done.stderr
    assert kg2rdf("search", "-h").stdout.startswith("Usage:")


def test_index_feedback_and_regress(make_vault, tmp_path):
    root = make_vault({"kg2rdf.toml": "", "d/a.md": "heron", "d/b.md": "heron"})
    assert "2 notes" in kg2rdf("index", "--db", tmp_path / "i.db", cwd=root).stdout
    assert (tmp_path / "i.db").exists()

    give = ("feedback", "--query", "heron", "--event", "read", "--success", "--path")
    assert [kg2rdf(*give, path, cwd=root / "d").returncode for path in ("d/b.md", "b.md")] == [0, 0]
    refused = kg2rdf(*give, "d/bb.md", cwd=root)
    assert (refused.returncode, 'Did you mean "d/b.md"?' in refused.stderr) == (2, True)
    assert kg2rdf("search", "heron", cwd=root).stdout.startswith("1. b ")

    cases = "cases:\n- {query: heron, path: d/b.md, top: 1}\n- {query: egret, path: d/a.md, kind: blocked}"
    write_files(root, {"cases.yaml": cases, "bad.yaml": "cases: 3"})
    done = kg2rdf("regress", "cases.yaml", cwd=root)
    assert done.returncode == 1
    assert 'cases.yaml:2: "heron" fails: rank 2 is outside top 1' in done.stdout
    assert '"egret" is blocked' in done.stdout
    assert kg2rdf("regress", "bad.yaml", cwd=root).returncode == 2


def test_a_type_or_tag_that_no_note_has_is_named(tmp_path):
    vault = Vault(
        write_files(tmp_path, {"A.md": "---\ntype: book\ntags: [genre/sf]\n---\nSand"}), cache=False
    )
    assert search(vault, "sand", type="books", tags="#genres").to_json()["hints"] == [
        'No note has the type "books". Did you mean "book"?',
        'No note has the tag "genres". Did you mean "genre"?',
    ]
    assert "hints" not in search(vault, "zebra", type="Book", tags="genre").to_json()
    assert 'Did you mean "book"?' in kg2rdf("search", "sand", "--type", "books", cwd=tmp_path).stderr
