"""Phrases, words to leave out, folders, spelling hints, and how far and how fresh a search is."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.search import index, search
from tests.support import EXAMPLE, kg2rdf, typed_note, write_files


@pytest.mark.parametrize(
    ("text", "phrase", "near_miss"),
    [
        ("The Dead  Letter office", "dead letter", "dead letters, a letter dead, undead letter"),
        ("a **dead**\nletter", "dead-letter", "dead and letter"),
        ("a [[mail|dead]] letter", "a dead letter", "the dead letter"),
        ("to be or not to be", "not to be", "not be to"),
        ("Ein Café Noir", "cafe noir", "cafés noir"),
        ("我们研究知识图谱的方法", "知识图谱", "知识 和 识图 和 图谱"),
        ("使用Python编程", "用python编", "用编python"),
        ("x AND y", '"x" AND y*', "y and x"),
    ],
)
def test_a_phrase_is_its_words_in_a_row(vault_of, text, phrase, near_miss):
    vault = vault_of({"a.md": f"{near_miss}\n\n{text}", "b.md": near_miss})
    assert [(hit.path, hit.line) for hit in search(vault, "", phrases=phrase)] == [("a.md", 3)]


def test_a_phrase_stays_within_a_value_and_narrows_the_words(vault_of, paths):
    vault = vault_of(
        {
            "a.md": "---\nx: dead\ny: letter\n---\nheron",
            "b.md": "---\nx: a dead letter\n---\n[[a]]",
            "c.md": "dead letter, grey heron",
        }
    )
    assert paths(vault, "heron", phrases="dead letter") == ["c.md", "b.md"]
    assert paths(vault, "", phrases=["dead letter", "grey heron"]) == ["c.md"]
    assert search(vault, "heron", phrases="letter dead").hints[0].startswith('No note has the phrase "letter')


def test_a_word_is_left_out_in_any_form_and_several_as_a_phrase(vault_of, paths):
    files = {"a.md": "heron nests [[d]]", "b.md": "heron, grey sky", "c.md": "grey heron", "d.md": "nest"}
    vault = vault_of(files)
    assert sorted(paths(vault, "heron", without="Nesting")) == ["b.md", "c.md"]
    assert paths(vault, "heron", without=["grey heron", "nest"]) == ["b.md"]
    with pytest.raises(Kg2rdfError, match="holds no word"):
        search(vault, "heron", without="++")


def test_folders_narrow_and_list(vault_of, paths):
    vault = vault_of(dict.fromkeys(["birds/a.md", "birds/old/b.md", "birds2/c.md", "d.md"], "heron"))
    assert paths(vault, "heron", folders="Birds/") == ["birds/a.md", "birds/old/b.md"]
    assert paths(vault, "", folders=["./birds/old", vault.root / "birds2"]) == [
        "birds/old/b.md",
        "birds2/c.md",
    ]
    assert len(paths(vault, "heron", folders=".")) == 4
    found = search(vault, "heron", folders=["birds2", "birds/olt"])
    assert (len(found), found.hints) == (
        1,
        ('No note is in the folder "birds/olt". Did you mean "birds/old"?',),
    )


def test_a_spelling_comes_from_the_notes_as_they_are(vault_of):
    vault = vault_of({"a.md": "heron héros", "b.md": "heron", "c.md": "Мы говорили о керамике"})
    assert search(vault, "herom").hints == ('No note has the word "herom". Did you mean "heron"?',)
    assert search(vault, "кирамике").hints[0].endswith('"керамике"?')
    assert search(vault, "zebra").hints == search(vault, "heron", tags=()).hints == ()
    write_files(vault.root, {"a.md": "héros", "b.md": ""})
    assert search(vault, "herom").hints[0].endswith('"héros"?')


@pytest.fixture(scope="module")
def lovelace():
    return Vault(EXAMPLE, cache=False)


@settings(max_examples=40)
@given(st.text(max_size=6) | st.text('"*()OR \x00\ud800猫½´\u200c', max_size=6))
def test_no_phrase_is_syntax(lovelace, noise):
    phrase = f"punched {noise} cards"
    having = {hit.path for hit in search(lovelace, "", phrases=phrase, limit=99)}
    assert having.isdisjoint(hit.path for hit in search(lovelace, "cards", without=phrase, limit=99))


CHAIN = {
    "a.md": typed_note("t:a", ("uses", "b"), body="heron"),
    "b.md": typed_note("t:b", ("uses", "c")),
    "c.md": typed_note("t:c", ("uses", "d")),
    "d.md": typed_note("t:d", ("uses", "b")),
    "e.md": "[[d]]",
}


def test_the_depth_is_how_far_edges_and_links_are_followed(vault_of, paths):
    vault = vault_of(CHAIN)
    found = [
        "".join(path[0] for path in paths(vault, "heron", traverse_depth=n)) for n in (0, None, 2, 10**9)
    ]
    assert found == ["a", "ab", "abcd", "abcde"]
    assert search(vault, "heron", traverse_depth=2).results[2].via == "b.md"
    write_files(vault.root, {"kg2rdf.toml": 'profile = "knowledge-graph"'})
    assert len(paths(vault, "heron")) == 4


def test_without_an_update_the_index_answers_as_it_is(vault_of, paths):
    vault = vault_of({"a.md": "heron"})
    assert paths(vault, "heron", update=False) == ["a.md"]
    (vault.root / "a.md").rename(vault.root / "b.md")
    assert paths(vault, "heron", update=False) == ["a.md"]
    index(vault)
    assert paths(vault, "heron", update=False) == ["b.md"]


def test_the_options_on_the_command_line(make_vault):
    root = make_vault(
        {"d/a.md": "grey heron [[c]]", "d/b.md": "grey heron nest", "d/c.md": "", "e.md": "grey heron"}
    )
    options = ("--phrase", "grey heron", "--without", "nest", "--folder", "d")
    assert [
        hit["path"] for hit in json.loads(kg2rdf("search", *options, "--json", cwd=root).stdout)["results"]
    ] == ["d/a.md"]
    done = kg2rdf("search", "heron", "--no-update", "--traverse-depth", 0, "--json", cwd=root)
    report = json.loads(done.stdout)
    assert (report["query"], len(report["results"]), done.stderr) == ("heron", 3, "")
    assert 'Did you mean "heron"?' in kg2rdf("search", "herno", cwd=root).stderr
    assert "4 new or changed" in kg2rdf("index", "--force", cwd=root).stdout


def test_a_note_that_is_left_out_brings_in_no_neighbour(vault_of, paths):
    vault = vault_of({"a.md": "heron and crane [[b]]", "b.md": "reeds", "c.md": "heron [[d]]", "d.md": "mud"})
    assert paths(vault, "heron", without="cranes") == ["c.md", "d.md"]
    assert paths(vault, "", folders=".", without=["crane", "mud"]) == ["b.md", "c.md"]


def test_a_hint_says_when_only_deprecated_notes_match(vault_of):
    vault = vault_of({"lib/_idx.md": typed_note("term:idx", kg={"status": "deprecated"}), "b.md": "reeds"})
    hints = ("--include-deprecated would show 1 deprecated note.",)
    assert search(vault, "idx").hints == search(vault, "", folders="lib").hints == hints
    assert search(vault, "idx", without="term").hints == search(vault, "idx reeds").hints == ()
    assert len(search(vault, "idx", include_deprecated=True)) == 1


def test_a_target_id_chooses_the_neighbour(vault_of, paths):
    source = typed_note("claim:s", ("supports", "Same", {"target_id": "claim:b"}), body="heron")
    notes = {"a/Same.md": typed_note("claim:a", body="reeds"), "b/Same.md": typed_note("claim:b", body="mud")}
    vault = vault_of({**notes, "s.md": source})
    found = [paths(vault, word) for word in ("heron", "mud", "reeds")]
    assert found == [["s.md", "b/Same.md"], ["b/Same.md", "s.md"], ["a/Same.md"]]
