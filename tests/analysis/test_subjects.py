"""What is no subject: states among the topics of `hubs`, and generic words in `synthesis`. And a cluster's order."""

import json
import random
import shlex

import pytest

from kg2rdf import Vault, analysis
from kg2rdf.core.store.named import named_query
from tests.analysis.test_advice import run
from tests.analysis.test_graph import linking, titles

SUBJECTS = ("astronomy", "baking", "chess")


def garden(states, seed=1):
    """Notes that link within their subject. Each has one of the states, by lot, and may lack its subject's tag."""
    rng, files = random.Random(seed), {}
    for subject in SUBJECTS:
        for n in range(30):
            links = " ".join(f"[[{subject[0]}{n // 15 * 15 + rng.randrange(15)}]]" for _ in range(3))
            files[f"{subject[0]}{n}.md"] = f"#{subject} #{rng.choice(states)} {links}"
    return files


def tagged(tag, frontmatter=""):
    return {f"{tag[-1]}{n}.md": f"---\n{frontmatter}\n---\n#{tag}" for n in range(3)}


def hubs(root, **options):
    found = analysis.hubs(Vault(root, cache=False, **options))
    return {hub.topic for hub in found.missing}, {state.topic: state.reason for state in found.states}


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(
    "states", [("keimling", "knospe", "immergrün"), ("этап/идея", "этап/готово"), ("下書き", "完成")]
)
def test_states_are_found_in_any_language(make_vault, states, seed):
    topics, left_out = hubs(make_vault(garden(states, seed)))
    assert topics == set(SUBJECTS)
    assert {left_out[state] for state in states} == {"tags on notes with little else in common"}


@pytest.mark.parametrize(
    "tag",
    [
        "seedling",
        "Evergreen",
        "to-read",
        "🌱",
        "0🌲",
        "status/open",
        "meetings",
        "state/open",
        "needs-work",
        "to-process",
    ],
)
def test_usual_states_need_no_evidence(make_vault, engine, tag):
    topics, left_out = hubs(make_vault(tagged(tag) | tagged("optics/x")), engine=engine)
    assert topics == {"optics/x"} and tag.lower() in left_out


@pytest.mark.parametrize("seed", range(3))
def test_subjects_stay_where_links_follow_no_tag(make_vault, seed):
    rng = random.Random(seed)
    files = {
        f"n{n}.md": f"#{SUBJECTS[n % 3]} #seedling [[n{rng.randrange(45)}]] [[n{rng.randrange(45)}]]"
        for n in range(45)
    }
    assert hubs(make_vault(files))[0] == set(SUBJECTS)


@pytest.mark.parametrize(
    "files",
    [
        tagged("seeds"),
        tagged("archives"),
        tagged("🍞"),
        tagged("cooking", "type: recipe"),
        {f"{title}.md": "#evergreen" for title in ("Evergreen oaks", "Holly", "Yew")},
    ],
)
def test_a_subject_that_looks_like_a_state_stays(make_vault, files):
    topics, left_out = hubs(make_vault(files))
    assert len(topics) == 1 and not left_out


def test_the_vaults_fields_tell_states_and_forms(make_vault):
    files = tagged("entwurf") | tagged("protokoll") | tagged("lab-notes", "type: daily")
    files |= tagged("testing", "status: fertig") | {f"m{n}.md": "[[On Track]]" for n in range(3)}
    files["one.md"] = "---\nstatus: [Entwurf, on-track, testing]\ntype: Protokoll\n---\n"
    assert hubs(make_vault(files)) == (
        {"testing"},
        {
            "entwurf": "values of status",
            "On Track": "values of status",
            "protokoll": "values of type",
            "lab-notes": "other names for a type",
        },
    )


def test_settings_overrule(make_vault):
    settings = '[graph]\nsubjects = ["#Seedling", "room/attic"]\nstate_tags = ["room"]\n'
    root = make_vault(
        tagged("seedling") | tagged("room/hall") | tagged("room/attic") | {"kg2rdf.toml": settings}
    )
    assert hubs(root) == (
        {"seedling", "room/attic"},
        dict.fromkeys(["room", "room/hall"], "listed in state_tags"),
    )


def test_a_state_hides_no_subject_on_the_same_notes(make_vault):
    root = make_vault({f"n{n}.md": "#draft #optics" for n in range(3)})
    assert hubs(root)[0] == {"optics"}
    assert "Usual words for a state: draft" in run("graph", "hubs", "--root", str(root))
    assert len(analysis.write_hub(Vault(root), "draft", dry_run=True).members) == 3


def test_the_suggested_commands_run_as_pasted(make_vault):
    root = make_vault({f"-in/n{n}.md": "#optics" for n in range(3)} | {"out.md": "#optics"}, "my vault")
    for words in (["strength", "n0"], ["hubs", "--folder", "-in"]):
        last = run("graph", *words, "--root", str(root)).splitlines()[-1]
        done = run(*shlex.split(last.partition(": kg2rdf ")[2]))
    assert "with 3 links" in done and (root / "optics.md").exists()


def described(*descriptions):
    return {f"n{n}.md": f"---\ndescription: {text}\n---\n" for n, text in enumerate(descriptions)}


THINGS = ("Ofen", "Zelt", "Kanu", "Harfe", "Mond", "Brot", "Bienen Honig Waben", "Waben Honig Bienen")


@pytest.mark.parametrize(
    ("wording", "things", "generic"),
    [
        ("This guide page explains {}", THINGS[4:], {"guide", "page", "explains"}),
        ("Diese Anleitung erklärt ausführlich {}", THINGS, {"anleitung", "erklärt", "ausführlich"}),
        (
            "{} zu dem, was es ist, {} Anleitung {} erklärt {} Seite",
            THINGS,
            {"anleitung", "erklärt", "seite"},
        ),
    ],
)
def test_wording_pairs_no_notes(make_vault, engine, wording, things, generic):
    root = make_vault(described(*(wording.replace("{}", thing) for thing in things)))
    found = analysis.synthesis(Vault(root, engine=engine, cache=False))
    assert [set(pair.terms) for pair in found.pairs] == [{"bienen", "honig", "waben"}]
    assert {item.term for item in found.generic} == generic


@pytest.mark.parametrize("word", ["page", "cover", "information"])
def test_a_word_for_a_note_counts_where_it_is_the_subject(make_vault, word):
    root = make_vault(
        described(f"How it is that a kernel finds a {word} table", f"All of the table and kernel {word}")
    )
    assert [set(pair.terms) for pair in analysis.synthesis(Vault(root)).pairs] == [{"kernel", "table", word}]


def test_generic_terms_are_named_and_can_be_kept(make_vault):
    root = make_vault(described("A guide page that explains tents", "This page explains a guide to kilns"))
    text = run("graph", "synthesis", "--root", str(root))
    assert "No two unlinked notes" in text and "note is or does: explains, guide, page" in text
    (root / "kg2rdf.toml").write_text('[graph]\nsubjects = ["Guides", "page", "explains"]\n')
    assert len(analysis.synthesis(Vault(root)).pairs) == 1


def test_a_clusters_most_central_members_come_first(make_vault, engine):
    root = make_vault(linking(a="z", b="z y", c="z y a", y="z", z="", out1="out2", out2=""))
    cluster = analysis.clusters(Vault(root, engine=engine)).clusters[0]
    assert (titles(cluster.members), cluster.weights) == (["z", "y", "a", "c", "b"], (4, 2, 1, 0, 0))
    assert cluster.centre == cluster.members[0]
    assert "    4  z\n    2  y\n" in run("graph", "clusters", "--root", str(root))
    as_json = json.loads(run("graph", "clusters", "--root", str(root), "--json"))["clusters"][0]
    assert [note["title"] for note in as_json["members"]] == titles(cluster.members)


def test_older_copies_of_the_queries_still_run(make_vault):
    vault = Vault(make_vault(tagged("draft") | linking(a="b", b="")))
    old = "# @computed louvain\nSELECT ?path { VALUES (?note ?path ?cluster ?label ?size) { } FILTER (?size > 1) }"
    assert len(vault.query(old)) == 2
    lines = named_query("graph/hubs").text.splitlines()
    old = "\n".join(line for line in lines if "MINUS" not in line and "@computed states" not in line)
    assert [row["topic"] for row in vault.query(old).titled()] == ["draft"]
