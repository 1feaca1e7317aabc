"""What is searched, and how it ranks."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.core.notes.mask import RENDER_BEGIN, RENDER_END
from kg2rdf.search import search
from tests.support import EXAMPLE, typed_note

FILLER = "Other matters take up the rest of this note. " * 3


def explained(vault, words, **options):
    return {hit.path: hit.explain for hit in search(vault, words, explain=True, **options)}


@pytest.mark.parametrize(
    ("name", "frontmatter"),
    [
        ("z.md", "title: Grey heron"),
        ("z grey heron.md", "title: Wader"),
        ("z.md", "aliases: [Grey heron]"),
        ("z.md", "kg: {id: 'bird:heron'}"),
    ],
)
def test_a_word_of_the_identity_chunk_beats_many_in_a_body(vault_of, paths, name, frontmatter):
    vault = vault_of({name: f"---\n{frontmatter}\n---\n{FILLER}", "a.md": "heron " * 30})
    assert paths(vault, "heron") == [name, "a.md"]


def test_an_exact_name_beats_a_better_text_match(vault_of, paths):
    vault = vault_of(
        {"Mill.md": FILLER, "Mill wheel.md": "# Mill\nThe mill turns the mill.", "Milla.md": "x"}
    )
    assert paths(vault, "mill") == ["Mill.md", "Mill wheel.md"]
    parts = explained(vault, "mill")
    assert parts["Mill.md"]["text"] < parts["Mill wheel.md"]["text"]


def test_names_that_differ_only_in_symbols_are_told_apart(vault_of, paths):
    vault = vault_of({"C.md": "", "C++.md": "", "🌱.md": "", "The Who.md": ""})
    assert [paths(vault, name)[0] for name in ("c", "c++", "🌱", "the who")] == [
        "C.md",
        "C++.md",
        "🌱.md",
        "The Who.md",
    ]


@pytest.mark.parametrize(
    "aliases",
    [
        '["doubt direction (retired name, see compass.md)"]',
        "[doubt direction (retired name, see compass.md)]",
        '["doubt (retired (for good) name, see compass.md) direction"]',
        '["doubt direction（retired name, see compass.md）"]',
        '["doubt direction (retired name, see compass.md"]',
    ],
)
def test_a_parenthetical_is_body_text_and_no_part_of_the_name(vault_of, paths, aliases):
    vault = vault_of({"a.md": f"---\naliases: {aliases}\n---\n", "z brass compass box lid.md": FILLER})
    assert explained(vault, "doubt direction")["a.md"]["name"] == 1.5
    assert paths(vault, "retired") == ["a.md"]
    assert "name" not in explained(vault, "retired name see compass md")["a.md"]
    assert paths(vault, "compass") == ["z brass compass box lid.md", "a.md"]


def test_brackets_within_a_word_are_part_of_the_name(vault_of):
    assert explained(vault_of({"a.md": "---\naliases: [f(x)]\n---\n"}), "f(x)")["a.md"]["name"] == 1.5


def test_a_tag_weighs_as_body_text_and_not_as_a_title(vault_of, paths):
    vault = vault_of(
        {
            "a.md": f"---\ntags: [heron, kg/bird]\n---\n{FILLER}",
            "b.md": f"heron {FILLER}",
            "z heron by the river.md": FILLER,
        }
    )
    assert paths(vault, "heron") == ["z heron by the river.md", "a.md", "b.md"]
    parts = explained(vault, "heron")
    assert parts["a.md"] == pytest.approx(parts["b.md"], abs=0.02)
    assert paths(vault, "bird") == []


@pytest.mark.parametrize("key", ["description", "cause", "effect", "author"])
def test_frontmatter_is_searched_and_its_line_given(vault_of, key):
    [hit] = search(vault_of({"a.md": f"---\nyear: 1\n{key}: heavy rainfall\n---\nText."}), "rainfall")
    assert (hit.snippet, hit.line) == ("heavy rainfall", 3)


def test_a_description_outweighs_body_text(vault_of, paths):
    vault = vault_of(
        {"a.md": f"---\nx: rain\n---\n{FILLER}", "z.md": f"---\ndescription: rain\n---\n{FILLER}"}
    )
    assert paths(vault, "rain") == ["z.md", "a.md"]


def test_frontmatter_that_does_not_parse_is_still_searched(vault_of):
    [hit] = search(vault_of({"a.md": "---\nx: 1\ndescription: rain: heavy\n---\nText."}), "heavy")
    assert (hit.snippet, hit.line) == ("rain: heavy", 3)


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_each_section_is_a_chunk_and_a_note_comes_once(vault_of, ending):
    text = (
        "---\nx: 1\n---\nLead apple.\n\n## One\n\napple\n\n## Two pears\n\nFirst.\nAn apple and a **plum**.\n"
    )
    vault = vault_of({"a.md": text.replace("\n", ending)})
    found = {
        words: [(h.line, h.snippet) for h in search(vault, words)] for words in ("lead", "apple plum", "pear")
    }
    assert found == {
        "lead": [(4, "Lead apple.")],
        "apple plum": [(13, "An apple and a plum.")],
        "pear": [(10, "Two pears: First. An apple and a plum.")],
    }


def test_a_snippet_is_short_and_shows_the_match(vault_of):
    [hit] = search(vault_of({"a.md": f"{FILLER * 9}The [[x|needles]] lie here. {FILLER * 9}"}), "needle")
    assert "The needles lie here." in hit.snippet
    assert len(hit.snippet) <= 202


def test_a_rendered_block_is_not_searched(vault_of, paths):
    vault = vault_of({"a.md": f"{RENDER_BEGIN}\nheron\n{RENDER_END}\nstork"})
    assert paths(vault, "heron") == []
    assert search(vault, "stork").results[0].line == 4


def test_words_that_stand_together_rank_higher(vault_of, paths):
    vault = vault_of({"a.md": "dead one two three four letter", "z.md": "one two three four dead letter"})
    assert paths(vault, "dead letter") == ["z.md", "a.md"]


RETIRED = {
    "old.md": typed_note("term:old", kg={"deprecated_by": "term:mid"}, body="phlogiston"),
    "mid.md": typed_note("term:mid", kg={"status": "deprecated", "deprecated_by": "term:new"}),
    "new.md": typed_note("term:new", body="oxygen"),
    "gone.md": typed_note("term:gone", kg={"status": "deprecated"}, body="phlogiston"),
    "aside.md": f"phlogiston {FILLER}",
}


def test_a_deprecated_note_is_hidden_and_lifts_its_current_successor(vault_of, paths):
    vault = vault_of(RETIRED)
    assert [(hit.path, hit.via) for hit in search(vault, "phlogiston")] == [
        ("new.md", "old.md"),
        ("aside.md", None),
    ]
    shown = {hit.path: hit.deprecated for hit in search(vault, "phlogiston", include_deprecated=True)}
    assert shown == {"old.md": True, "gone.md": True, "new.md": False, "aside.md": False}


def test_successors_that_loop_or_lead_nowhere_lift_nothing(vault_of, paths):
    chain = {"a": "term:b", "b": "term:a", "c": "term:lost"}
    files = {
        f"{n}.md": typed_note(f"term:{n}", kg={"deprecated_by": by}, body="ether") for n, by in chain.items()
    }
    assert paths(vault_of(files), "ether") == []


@pytest.mark.parametrize(
    "edge",
    [
        'relationships: [{type: part_of, target: "[[z]]"}]',
        'relationships: ["#part_of [[z]]"]',
        'Part of: "[[z]]"',
    ],
)
def test_a_typed_edge_passes_on_more_than_a_link(vault_of, edge):
    files = {"m.md": f"---\n{edge}\n---\nheron\n\n[[b]]", "z.md": "", "b.md": "", "c.md": "[[m]]", "d.md": ""}
    found = [(hit.path, hit.via) for hit in search(vault_of(files), "heron")]
    assert found == [("m.md", None), ("z.md", "m.md"), ("b.md", "m.md"), ("c.md", "m.md")]


def test_the_words_around_a_link_lift_its_target(vault_of, paths):
    vault = vault_of(
        {"map.md": "- [[a]] eats seeds\n- [[z]] wades in rivers\n- `[[a]]` wades", "a.md": "", "z.md": ""}
    )
    assert paths(vault, "wading") == ["map.md", "z.md", "a.md"]


def test_a_near_copy_gives_way_to_something_new(vault_of, paths):
    text = "The heron, a tall heron, stands in the shallows of the river and waits for fish to come near."
    other = "A nest of the heron lies high in a tree, and is used again for many years by a pair."
    vault = vault_of({"a.md": text, "b.md": text + " Still.", "c.md": other + " Heron chicks grow."})
    assert paths(vault, "heron") == ["a.md", "c.md", "b.md"]


def test_the_parts_add_up_to_the_score():
    found = search(Vault(EXAMPLE), "who wrote the first program", explain=True)
    assert {"text", "phrase", "successor", "graph", "context"} <= {
        part for hit in found for part in hit.explain
    }
    assert [sum(hit.explain.values()) for hit in found] == pytest.approx(
        [hit.score for hit in found], abs=1e-5
    )
    assert [hit.score for hit in found] == sorted((hit.score for hit in found), reverse=True)


def test_tags_and_type_narrow_the_results_and_list_without_words(vault_of, paths):
    vault = vault_of(
        {
            "a.md": "---\ntags: [Client/Acme, tool/x]\ntype: Call\n---\nplan",
            "b.md": "plan #client/other",
            "c.md": typed_note("work:c", body="plan #clientele", type="call"),
        }
    )
    assert sorted(paths(vault, "plan", tags="#client")) == ["a.md", "b.md"]
    assert paths(vault, "plan", tags=["client", "tool/x"]) == ["a.md"]
    assert paths(vault, "plan", type="call") == ["a.md"]
    assert paths(vault, "plan", type="work", limit=1) == ["c.md"]
    assert paths(vault, "", tags="client") == ["a.md", "b.md"]
    with pytest.raises(Kg2rdfError, match="1 or more"):
        search(vault, "plan", limit=0)


@pytest.mark.parametrize(
    ("text", "words", "other"),
    [
        ("Le café est fermé", "CAFE", "cafard"),
        ("plain cafe", "cafe\u0301", "caf"),
        ("Łódź, Tromsø", "lodz", "loz"),
        ("Die Straße", "strasse", "strase"),
        ("Ελληνικά κείμενα", "ελληνικα", "ελλη"),
        ("Зелёная ёлка", "елка", "полка"),
        ("שָׁלוֹם עולם", "שלום", "של"),
        ("ﬁne ＡＢＣ", "abc", "ab"),
        ("यह हिन्दी भाषा है", "भाषा", "भेष"),
        ("我们研究知识图谱的方法", "知识图谱", "识知"),
        ("我们研究知识图谱的方法", "图谱", "图书"),
        ("我家的猫很好", "猫", "狗"),
        ("明日は東京タワーに行きます", "タワー", "京都"),
        ("使用Python编程", "python", "pyth"),
        ("ฉันชอบกินข้าวผัด", "ข้าว", "แมว"),
        ("나는 서울에서 산다", "서울", "부산"),
    ],
)
def test_accents_fold_and_scripts_without_spaces_are_searchable(vault_of, paths, text, words, other):
    vault = vault_of({"n1.md": f"First line.\n{text}", "n2.md": "Nothing here."})
    assert [(hit.path, hit.line, hit.snippet) for hit in search(vault, words)] == [("n1.md", 2, text)]
    assert paths(vault, other) == []


@pytest.fixture(scope="module")
def lovelace():
    return Vault(EXAMPLE, cache=False)


SYNTAX = st.sampled_from(
    ["AND", "OR", "NOT", "NEAR(", *"\"'*:^-+(){},\\\x00\ud800\u0301\u200d", " ", "text:", "猫"]
)


@settings(max_examples=80)
@given(st.lists(SYNTAX | st.text(max_size=4), max_size=8).map("".join))
@example("x" * 100_000)
def test_no_query_text_is_syntax(lovelace, noise):
    found = search(lovelace, f"Laplace {noise}", limit=50)
    assert "people/Mary Somerville.md" in [hit.path for hit in found]
    assert all(hit.line >= 1 for hit in search(lovelace, noise))
