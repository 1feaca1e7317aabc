"""What the cache keeps of analyses and exports never changes an answer."""

import datetime
import os
import pickle
import random
import subprocess
import zlib

import pytest

from kg2rdf import Kg2rdfError, Vault, analysis
from kg2rdf.analysis import notegraph, overview, remembering, summary
from kg2rdf.core.store.oxigraph import OxigraphDataset
from kg2rdf.session.building import build
from kg2rdf.session.cache import answers, state
from tests.analysis.test_query_files import edit  # noqa: F401
from tests.cache.test_updates import NAMES, change, some_name
from tests.support import program, typed_note

FILES = {
    "a.md": typed_note("concept:a", ("contradicts", "b"), ("part_of", "b")),
    "b.md": typed_note("concept:b", ("part_of", "a"), body="[[a]] [[a]]"),
    "c.md": "[[a]]",
}
TABLES = ['[graph]\nunlisted_folders = ["x"]', '[graph]\nmap_type = "person"', 'ignore = ["KG3"]', ""]

ASKS = [
    lambda vault: analysis.analyze(vault).to_json(),
    lambda vault: analysis.analyze(vault, "x").to_json(),
    lambda vault: analysis.stats(vault),
    lambda vault: analysis.stats(vault, edges="typed"),
    lambda vault: analysis.stats(vault, folder="x"),
    *(analysis.orphans, analysis.density, analysis.clusters, analysis.connectivity, analysis.hubs),
    lambda vault: analysis.bridges(vault, limit=1),
    lambda vault: analysis.bridges(vault, limit=3),
    analysis.synthesis,
    lambda vault: vault.export(),
    lambda vault: vault.export("nt", infer=True, vocabulary=True),
]


@pytest.fixture
def cache(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("KG2RDF_CACHE_DIR", str(folder := tmp_path_factory.mktemp("cache")))
    return folder


@pytest.fixture
def root(make_vault, cache):
    return make_vault(FILES)


def outcome(ask, vault):
    try:
        return ask(vault)
    except Kg2rdfError as error:
        return str(error)


def forbid_work(patch):
    for module, name in ((notegraph.NoteGraph, "__init__"), (OxigraphDataset, "dump")):
        patch.setattr(module, name, None)


@pytest.mark.parametrize("seed", range(int(os.environ.get("KG2RDF_TEST_SEEDS", "2"))))
def test_random_changes_give_what_no_cache_gives(tmp_path, cache, seed):
    rng = random.Random(seed)
    for _ in range(12):
        change(rng, tmp_path)
    asks = [ASKS[0], ASKS[2], ASKS[-2], *rng.sample(ASKS, 3)]
    for step in range(10):
        if (roll := rng.random()) < 0.1:
            (tmp_path / "kg2rdf.toml").write_text(rng.choice(TABLES))
        elif roll < 0.25:
            (tmp_path / "own.base").write_text(f'filters: a == link("{rng.choice(NAMES)}")')
        elif roll < 0.35:
            (tmp_path / "c.md").write_text(f"---\ncreated: 2020-01-1{step % 10}\n---\n[[{some_name(rng)}]]")
        elif roll < 0.9:
            change(rng, tmp_path)
        clean = Vault(tmp_path, cache=False)
        for ask in rng.sample(asks, 4):
            wanted = outcome(ask, clean)
            assert [outcome(ask, Vault(tmp_path)) for _ in range(2)] == [wanted] * 2, f"step {step}"


@pytest.mark.parametrize("ask", [ask for ask in ASKS[:-1] if ask not in (ASKS[1], ASKS[4])])
def test_the_second_run_does_no_work(root, ask, monkeypatch):
    first = ask(Vault(root))
    forbid_work(monkeypatch)
    assert ask(Vault(root)) == first


def test_an_export_reads_only_what_was_edited_until_that_is_much(root, monkeypatch):
    Vault(root).export()
    (root / "c.md").write_text("[[b]] [[gone]]")
    wanted = Vault(root, cache=False).export()
    with monkeypatch.context() as patch:
        forbid_work(patch)
        assert Vault(root).export() == wanted
    monkeypatch.setattr(state, "MOST_CHANGES", 0)
    (root / "c.md").unlink()
    assert Vault(root).export() == Vault(root, cache=False).export()


@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:-9], lambda data: data.replace(b"a.md", b"z.md")]
)
def test_a_damaged_file_is_not_used(root, cache, damage):
    asks = ASKS[0], ASKS[2], ASKS[-2]
    wanted = [ask(Vault(root)) for ask in asks]
    files = [*cache.glob("*/answers/*"), *cache.glob("*/exported.nt")]
    assert len(files) == 3
    for file in files:
        file.write_bytes(damage(file.read_bytes()))
    assert [ask(Vault(root)) for ask in asks] == wanted


def test_an_export_killed_before_it_saved_the_state(root, cache):
    Vault(root).export()
    (root / "c.md").write_text("[[b]]")
    Vault(root).validate()
    (saved,) = cache.glob("*/state")
    before, wanted = saved.read_bytes(), Vault(root).export()
    saved.write_bytes(before)
    assert Vault(root).export() == wanted == Vault(root, cache=False).export()


def test_a_file_that_cannot_be_written_stops_nothing(root, cache, caplog):
    Vault(root).validate()
    (folder,) = cache.iterdir()
    (folder / "answers").write_text("")
    (folder / "exported.nt").mkdir()
    for ask in (ASKS[2], ASKS[-2]):
        assert ask(Vault(root)) == ask(Vault(root, cache=False))
    assert not caplog.messages


def test_only_the_products_own_records_are_loaded(root, cache):
    wanted = analysis.density(Vault(root))
    (file,) = cache.glob("*/answers/*")
    body = pickle.dumps(datetime.date(2020, 1, 1))
    file.write_bytes(bytes.fromhex(file.name) + zlib.crc32(body).to_bytes(4) + body)
    assert analysis.density(Vault(root)) == wanted


def test_the_answers_are_bounded(root, cache, monkeypatch):
    monkeypatch.setattr(answers, "MOST_ANSWERS", 3)
    for limit in range(1, 7):
        analysis.bridges(Vault(root), limit=limit)
    sizes = [file.stat().st_size for file in cache.glob("*/answers/*")]
    assert len(sizes) == 3
    monkeypatch.setattr(answers, "MOST_BYTES", 2 * max(sizes))
    analysis.bridges(Vault(root), limit=9)
    assert len(list(cache.glob("*/answers/*"))) == 2


def test_an_edited_query_counts(root, edit):  # noqa: F811
    assert (analysis.stats(Vault(root)).folders, len(analysis.analyze(Vault(root)).conflicts)) == ({"": 3}, 2)
    edit("graph/stats", 'STRBEFORE(?path, "/")', '"all"')
    assert analysis.stats(Vault(root)).folders == {"all": 3}
    edit("unresolved_contradicts", "WHERE {", "WHERE { FILTER (false)")
    assert len(analysis.analyze(Vault(root)).conflicts) == 1


def test_a_query_that_reads_the_clock_or_a_files_time_is_run_each_time(root, edit):  # noqa: F811
    edit("graph/stats", 'STRBEFORE(?path, "/")', "STRUUID()")
    assert analysis.stats(Vault(root)).folders != analysis.stats(Vault(root)).folders
    edit("graph/stats", "BIND (STRUUID()", "?note kg:modified ?time BIND (STR(?time)")
    before = analysis.stats(Vault(root)).folders
    os.utime(root / "c.md", (1e9, 1e9))
    assert before != analysis.stats(Vault(root)).folders == analysis.stats(Vault(root, cache=False)).folders


def test_changed_code_counts(root, monkeypatch):
    analysis.density(Vault(root))
    monkeypatch.setattr(overview, "ratio", lambda *_: 7)
    monkeypatch.setattr(remembering, "_own_code", list)
    assert analysis.density(Vault(root)).density == 7


def test_a_notice_is_given_on_every_run(root, caplog):
    for _ in range(2):
        analysis.stats(Vault(root), tag="none")
    assert caplog.text.count("No note has that") == 2
    (root / "bad.canvas").write_text("{")
    told_once = Vault(root)
    for vault in (told_once, told_once, Vault(root)):
        analysis.stats(vault)
    assert caplog.text.count("bad.canvas") == 2


def test_a_note_that_is_edited_during_the_run(root, cache, monkeypatch):
    figures = summary._figures

    def edit_first(graph, within):
        (root / "a.md").write_text("")
        graph.vault.facts("a.md")
        (root / "a.md").write_text(FILES["a.md"])
        return figures(graph, within)

    monkeypatch.setattr(summary, "_figures", edit_first)
    analysis.analyze(Vault(root))
    assert not list(cache.glob("*/answers/*"))


def test_an_ontology_that_is_edited_during_the_run_and_put_back(root, monkeypatch):
    ontology, first = root / "edge-ontology.yaml", "version: 1\nextends: shipped\n"
    ontology.write_text(first)
    compile_model = build.compile_model

    def edit_first(settings):
        ontology.write_text(first + "node_types:\n  draft: {match: {}}\n")
        return compile_model(settings)

    with monkeypatch.context() as patch:
        patch.setattr(build, "compile_model", edit_first)
        ASKS[0](Vault(root))
    Vault(root).validate()
    ontology.write_text(first)
    assert ASKS[0](Vault(root)) == ASKS[0](Vault(root, cache=False))


@pytest.mark.skipif(os.name == "nt", reason="Windows cannot delete the working directory")
def test_a_working_directory_that_is_gone(root, tmp_path_factory, monkeypatch, caplog):
    monkeypatch.chdir(gone := tmp_path_factory.mktemp("gone"))
    gone.rmdir()
    assert "--root" in str(ASKS[0](Vault(root)))
    assert not caplog.messages


def test_suggested_commands_suit_the_working_directory(root, monkeypatch):
    assert "--root" in str(analysis.analyze(Vault(root)).to_json())
    monkeypatch.chdir(root)
    assert "--root" not in str(analysis.analyze(Vault(root)).to_json())


def test_own_checks_follow_outside_data(root):
    (root / "kg2rdf.toml").write_text('checks = ["listed.rq"]\ndata = ["more.nt"]')
    (root / "listed.rq").write_text("SELECT ?value { ?thing <urn:x:p> ?value }")
    for value in ("one", "other"):
        (root / "more.nt").write_text(f'<urn:x:s> <urn:x:p> "{value}" .\n')
        assert [row.value for row in analysis.analyze(Vault(root)).conflicts.listed] == [value]


def test_a_commit_gives_dates(root):
    git = [program("git"), "-C", root, "-c", "user.name=A", "-c", "user.email=a@example.org"]
    assert analysis.stats(Vault(root)).oldest is None
    for words in (["init"], ["add", "."], ["commit", "-m", "Add", "--date", "2020-02-02T12:00:00Z"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    assert analysis.stats(Vault(root)).oldest.date == "2020-02-02"
