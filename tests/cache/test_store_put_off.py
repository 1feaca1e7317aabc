"""On a large vault, `validate` and `export` do without the store while they can. Whoever needs one gets it."""

import errno
import random
import subprocess

import pytest

from kg2rdf import Vault
from kg2rdf.session.building import export_batch, on_disk
from kg2rdf.session.cache import stores
from kg2rdf.setup.staged import warm
from tests.cache.test_updates import ASKS, change
from tests.publishing.vaults import with_context
from tests.support import program, typed_note, write_files

NOTES = {
    "a.md": typed_note("concept:a", ("born_in", "b"), ("part_of", "a"), ("uses", "gone")),
    "b.md": typed_note("concept:b", body="[[nobody]]"),
}


@pytest.fixture(autouse=True)
def any_vault_is_large(monkeypatch):
    monkeypatch.setattr(stores, "LARGE_VAULT", 0)


@pytest.fixture
def vault(make_vault, tmp_path):
    return Vault(make_vault(NOTES), cache_dir=tmp_path / "cache")


def has_store(vault):
    return any(vault.session.settings().cache_dir.glob("*/store"))


def test_the_same_question_reads_no_note_and_writes_no_store(vault, monkeypatch):
    first = vault.validate()
    assert {finding.code for finding in first} == {"KG330", "KG510", "KG511", "KG512"}
    (vault.root / "b.md").touch()
    monkeypatch.setattr(on_disk, "build", None)
    assert vault.validate() == first
    assert not has_store(vault)


@pytest.mark.parametrize("ask", [*ASKS[::2], lambda vault: list(vault.query("SELECT ?t { ?n rel:uses ?t }"))])
def test_another_question_has_the_store_written(vault, ask):
    vault.validate()
    assert ask(vault) == ask(Vault(vault.root, cache=False))
    assert has_store(vault)


def test_an_edit_has_the_store_written_once(vault, monkeypatch):
    vault.validate(["b.md"])
    for text in (typed_note("place:b"), typed_note("person:b")):
        write_files(vault.root, {"b.md": text})
        assert vault.validate() == Vault(vault.root, cache=False).validate()
        monkeypatch.setattr(on_disk, "build", None)


@pytest.mark.parametrize("seed", range(2))
def test_random_changes_give_what_a_clean_build_gives(tmp_path, seed):
    rng, root = random.Random(seed), write_files(tmp_path / "vault", NOTES)
    for step in range(5):
        change(rng, root)
        kept = Vault(root, cache_dir=tmp_path / f"cache {step}")
        for ask in (rng.choice(ASKS[:2]), *rng.sample(ASKS, 2)):
            assert ask(kept) == ask(Vault(root, cache=False)), f"step {step}"
            if rng.random() < 0.3:
                change(rng, root)


def test_a_job_that_runs_again_gives_its_notice_once(vault, caplog):
    (vault.root / "empty").mkdir()
    vault.validate()
    vault.validate(["empty"], links=True)
    assert caplog.messages == ["There are no notes to check in empty."]


@pytest.mark.parametrize("cache", [True, False])
def test_a_first_validate_tells_of_a_slip_in_a_rule(make_vault, caplog, cache):
    rule = "CONSTRUCT { ?a rel:related_to ?a } WHERE { ?a rel:hours 1 }"
    files = {"a.md": "---\nhours: 1\n---", "r.rq": rule, "kg2rdf.toml": 'rules = ["r.rq"]'}
    Vault(make_vault(files), cache=cache).validate()
    assert caplog.messages == [
        "r.rq:1: No note has rel:hours, and nothing gives it. Did you mean field:hours?"
    ]


def test_the_same_question_under_a_context_writes_no_store(make_vault, tmp_path):
    vault = Vault(make_vault(NOTES | with_context({"p": "e:p"})), cache_dir=tmp_path / "cache")
    assert vault.validate() == vault.validate()
    assert not has_store(vault)


def test_a_store_that_cannot_be_written_is_not_called_damaged(vault, monkeypatch, caplog):
    def no_room(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    vault.validate()
    monkeypatch.setattr(on_disk, "build_on_disk", no_room)
    assert vault.validate(links=True) == Vault(vault.root, cache=False).validate(links=True)
    assert ["Working in memory" in message for message in caplog.messages] == [True]


ODD_VALUES = r"""---
n: [007, 1.10, 1e3, -0.0, +5, 123456789012345678901234567890, TRUE]
when: [2020-01-02T03:04:05.600+00:00, 2020-01-02, 2020-01-02 03:04]
text: ["tab\t", "quote\" \\ \n \r", "\x7f \x01 \b \f \u2028 \uffff 😀", {inner: [1.50]}]
---
[[a]] [[no "such" \note]] ![[é.png]]
"""
CONTEXT = {"n": {"@id": "e:n", "@type": "xsd:byte"}, "text": {"@id": "e:t", "@language": "en-GB"}}


@pytest.mark.parametrize("context", [{}, with_context(CONTEXT)])
@pytest.mark.parametrize("format", ["nt", "turtle", "csv"])
def test_an_export_needs_no_store_and_has_the_stores_literals(vault, format, context):
    write_files(vault.root, {"odd é.md": ODD_VALUES} | context)
    vault.validate()
    assert vault.export(format) == vault.export(format) == Vault(vault.root, cache=False).export(format)
    assert not has_store(vault)


def test_an_export_during_which_a_note_is_edited_is_of_one_moment(vault, monkeypatch):
    before, start = vault.export("nt", infer=True), export_batch.Workers
    next(vault.session.settings().cache_dir.glob("*/exported.nt")).unlink()
    monkeypatch.setattr(
        export_batch, "Workers", lambda files: write_files(vault.root, {"b.md": "[[a]]"}) and start(files)
    )
    assert vault.export("nt", infer=True) == before
    assert vault.export("nt", infer=True) == Vault(vault.root, cache=False).export("nt", infer=True) != before


def test_warming_builds_the_vault_and_the_hooks_copy_once_each(vault, monkeypatch):
    for words in (["init", "-q"], ["add", "."]):
        subprocess.run([program("git"), *words], cwd=vault.root, check=True)
    roots, build = [], on_disk.build
    monkeypatch.setattr(
        on_disk, "build", lambda files, *rest: roots.append(files.settings.root) or build(files, *rest)
    )
    warm(vault)
    assert len(roots) == len(set(roots)) == len(list(vault.session.settings().cache_dir.glob("*/store"))) == 2
