"""Generated and real vaults, against their answer keys and against plain pySHACL and rdflib."""

import json
from collections import Counter

import pyshacl
import pytest
import rdflib

from kg2rdf import Kg2rdfError, Vault
from kg2rdf.session.building import workers
from tests.support import generated_vault, kg2rdf, shared

SH = rdflib.SH


@pytest.mark.parametrize("seed", [1, 2, 3, 4, 5])
def test_findings_are_the_answer_key(tmp_path, seed):
    key = generated_vault(tmp_path, 300, seed)
    done = kg2rdf("validate", "--root", tmp_path, "--json")
    assert done.returncode == 1
    assert (
        sorted([f["code"], f["path"]] for f in json.loads(done.stdout) if f["code"] < "KG500")
        == key["findings"]
    )
    assert len(json.loads(Vault(tmp_path).export("json"))) == key["typed_edges"]


@pytest.mark.parametrize("shipped", [True, False])
def test_a_clean_vault_has_none_under_either_ontology(tmp_path, shipped):
    ontology = None if shipped else shared("data", "edge-ontology.yaml")
    generated_vault(tmp_path, 300, 6, clean=True)
    assert Vault(tmp_path, ontology=ontology).validate() == []


def test_workers_give_what_one_process_gives(tmp_path, monkeypatch):
    """These are new interpreters. tests/session/test_forks.py has the forks."""
    monkeypatch.setattr(workers, "can_fork", lambda: False)
    generated_vault(tmp_path, 450)
    alone = Vault(tmp_path, cache=False).export("nt")
    monkeypatch.setattr(workers, "NOTES_PER_WORKER", 100)
    monkeypatch.setattr(workers, "cores", lambda: 3)
    monkeypatch.setattr(workers.NoteBatch, "read", None)  # only a worker can have read them
    assert Vault(tmp_path, cache=False).export("nt") == alone


def kill_a_worker_before(step, monkeypatch):
    original = getattr(workers.Workers, step)

    def after_a_death(self, *arguments):
        process = next(iter(self._workers))
        process.kill()
        process.wait()
        return original(self, *arguments)

    monkeypatch.setattr(workers, "NOTES_PER_WORKER", 10)
    monkeypatch.setattr(workers, "cores", lambda: 2)
    monkeypatch.setattr(workers.Workers, step, after_a_death)


def test_one_process_takes_over_from_a_worker_that_ends_while_reading(tmp_path, monkeypatch):
    generated_vault(tmp_path, 100)
    alone = Vault(tmp_path, cache=False).export("nt")
    kill_a_worker_before("identities", monkeypatch)
    assert Vault(tmp_path, cache=False).export("nt") == alone


def test_a_worker_that_ends_later_is_an_error_and_not_half_a_graph(tmp_path, monkeypatch):
    generated_vault(tmp_path, 100)
    kill_a_worker_before("chunks", monkeypatch)
    with pytest.raises(Kg2rdfError, match="ended early"):
        Vault(tmp_path, cache=False).export("nt")


@pytest.mark.parametrize("seed", [7, 8])
def test_the_engines_agree(tmp_path, seed):
    generated_vault(tmp_path, 100, seed)
    fast, reference = Vault(tmp_path), Vault(tmp_path, engine="reference")
    assert fast.validate() == reference.validate() != []
    assert fast.export("nq", infer=True) == reference.export("nq", infer=True)


@pytest.mark.parametrize("extras", [{}, {"infer": True, "vocabulary": True}])
def test_plain_pyshacl_reaches_the_same_results_from_the_export(tmp_path, extras):
    generated_vault(tmp_path, 100, 9)
    graph = rdflib.Graph().parse(data=Vault(tmp_path).export(shapes=True, **extras))
    ours = rdflib.Graph().parse(data=kg2rdf("validate", "--root", tmp_path, "--format", "turtle").stdout)

    def results(report):
        keys = (SH.focusNode, SH.sourceShape, SH.value, SH.resultSeverity, SH.sourceConstraintComponent)
        return Counter(tuple(report.value(r, key) for key in keys) for r in report.objects(None, SH.result))

    assert results(pyshacl.validate(graph)[1]) == results(ours)
    assert results(ours).total() >= 8


def test_the_methodology_vault():
    vault = Vault(shared("data", "vaults", "methodology"))
    assert list(vault.query("SELECT (COUNT(*) AS ?n) { ?a a kg:Note }")) == [{"n": 249}]
    assert list(vault.query("SELECT (COUNT(*) AS ?n) { ?a kg:linksTo/a kg:Note }")) == [{"n": 3649}]
    assert len(vault.validate(select=["KG002"])) == 3
    turtle, jsonld = (
        set(rdflib.Graph().parse(data=vault.export(a), format=b))
        for a, b in [("turtle", "ttl"), ("jsonld", "json-ld")]
    )
    assert turtle == jsonld == set(vault.graph())
